"""The joint distribution as a product of the nodes' tables, and how many numbers that saves."""

import math
from dataclasses import dataclass

from pgmstudio.model import Network

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Factor:
    node: str
    #: Such as “P(Alarm | Burglary, Earthquake)”.
    text: str
    parameters: int


@dataclass(frozen=True)
class Factorisation:
    """Parameters are the free ones: the last number of a row follows from the others."""

    #: Parents come before their children.
    factors: tuple[Factor, ...]
    parameters: int
    #: Those of one table over all the nodes. Show it with `readable`: it can have thousands of digits.
    #: None if a node is continuous.
    joint_parameters: int | None

    #: Whether the factors are potentials, whose product must be divided by the partition function.
    undirected: bool = False

    def __str__(self) -> str:
        return " × ".join(factor.text for factor in self.factors) + " / Z" * self.undirected


def factorisation(net: Network) -> Factorisation:
    net.require_static("The factorisation")
    factors = []
    for node in (net[name] for name in net.order):
        given = ", ".join(net[parent].label for parent in node.parents)
        text = f"P({node.label} | {given})" if given else f"P({node.label})"
        if net.undirected:
            text = f"φ({given or node.label})"
        factors.append(Factor(node.name, text, node.distribution.free_parameters))
    joint = None if net.continuous else math.prod(len(node.states) for node in net) - 1
    return Factorisation(tuple(factors), net.free_parameters, joint, net.undirected)


def readable(count: int) -> str:
    """“31”, “1,048,575”, “about 1.7 × 10¹⁶”."""
    if count < 10**12:
        return f"{count:,}"
    power, fraction = divmod(math.log10(count), 1)
    mantissa, carry = f"{10**fraction:.1e}".split("e")
    return f"about {mantissa} × 10{str(int(power) + int(carry)).translate(_SUPERSCRIPTS)}"
