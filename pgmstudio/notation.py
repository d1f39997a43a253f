"""Numbers and lists as people read them. A probability that is not exactly 0 or 1 never prints as one."""

import math
from collections.abc import Iterable
from typing import Self

#: The legend for arcs in `Node.undecided`.
UNDECIDED_ARC = "Related, but the data cannot tell which causes which"


class Approximate(float):
    """A probability that is an estimate. It carries that with it, so that whatever prints it says so."""

    #: The half-width of its 95% error bar, if the method gives one.
    error: float | None

    def __new__(cls, value: float, error: float | None = None) -> Self:
        made = super().__new__(cls, value)
        made.error = error
        return made


def approximate(numbers: Iterable[float]) -> bool:
    return any(isinstance(number, Approximate) for number in numbers)


def percent(probability: float, decimals: int = 1) -> str:
    """Without the sign: “82.4”, “<0.1”, “>99.9”, “≈82”, and a bare “0” or “100” only where that is exact."""
    if isinstance(probability, Approximate):
        return f"≈{100 * probability:.{1 if 0.0005 <= probability < 0.0995 else 0}f}"
    if probability <= 0:
        return "0"
    if probability >= 1:
        return "100"
    step = 10.0**-decimals
    # A tie goes to the even digit whatever the last bits say, so 7.35 and 92.65 stay put and add up to 100.
    steps = round(round(100 * float(probability) / step, 9), 0)
    text = f"{steps * step:.{decimals}f}"
    if float(text) == 0:
        return f"<{step:.{decimals}f}"
    if float(text) == 100:
        return f">{100 - step:.{decimals}f}"
    return text


def from_log(log_probability: float) -> str:
    """Two significant digits of a probability that may be too small for a float: “0.085”, “3.1e-912”."""
    power = log_probability / math.log(10)
    if abs(power) < 1e-12:
        return "1"
    if abs(power) < 4:
        text = f"{10**power:.2g}"
        return ">0.99" if text == "1" and power < 0 else text
    mantissa, carry = f"{10 ** (power - math.floor(power)):.1e}".split("e")
    return f"{mantissa}e{math.floor(power) + int(carry)}"


def rounded(value: float, sd: float) -> float:
    """Without the digits that are small beside a standard deviation, which would itself keep two."""
    return round(float(value), 1 - math.floor(math.log10(sd))) + 0.0 if sd else float(f"{value:.12g}")


def counted(count: int, noun: str) -> str:
    """“1 node”, “1,041 nodes”."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], most: int | None = None, last: str = " and ") -> str:
    """“a, b and c” or, past the `most` that are named, “a, b and 3 more”."""
    every = list(items)
    if most is not None and len(every) > most:
        every[most:], last = [f"{len(every) - most:,} more"], " and "
    return last.join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def quoted(names: Iterable[str], most: int | None = 12) -> str:
    """Users' own names, each in quotation marks: “a”, “b” and 3 more."""
    return listed((f"“{name}”" for name in names), most, ", ")


def inert(text: str) -> str:
    """For a spreadsheet, which would run a name that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
