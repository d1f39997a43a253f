"""Findings as they are typed after -e and --do, and written in a findings file."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pgmstudio.cli.output import tell
from pgmstudio.errors import FileError, ModelError, StudioError
from pgmstudio.formats.uai.evidence import is_evidence, read_evidence
from pgmstudio.model import Do, Finding, Findings, Network, Node, RuledOut
from pgmstudio.model.findings import describe, likelihood, observed_state, observed_value
from pgmstudio.model.intervals import looks_numeric, read_measurement
from pgmstudio.storage.reading import decoded, naming, read_bytes

_SIGN = re.compile("!=|=|~")
_SYNTAX = "Write NAME=STATE, NAME=NUMBER, NAME!=STATE or NAME~0.8:0.2."


class _Pairs(list[tuple[str, Any]]):
    """A JSON object with its repeated keys kept, so that a contradiction is not settled by the last word."""


def gather(
    net: Network,
    typed: Iterable[str] | None,
    files: Iterable[Path] | None,
    forced: Iterable[str] | None = None,
    case: str | None = None,
) -> Findings:
    findings: dict[str, Finding] = {}
    if case is not None:
        saved = net.case(spelt(case, [each.name for each in net.cases]))
        findings.update(saved.findings)
        if saved.lost:
            tell(saved.warning)
    for path in files or ():
        with naming(path):
            _read(net, decoded(read_bytes(path)), findings)
    for text in typed or ():
        _add(findings, *_parsed(net, text))
    for text in forced or ():
        node, finding = _parsed(net, text)
        if (state := observed_value(finding) if node.continuous else observed_state(node, finding)) is None:
            raise ModelError(f"“{text}” is not an intervention. Write --do NAME=STATE.")
        _add(findings, node, Do(state))
    if notice := net.unset_notice(findings):
        tell(f"{notice} Set one with -e NAME=STATE.")
    return findings


def _read(net: Network, text: str, findings: dict[str, Finding]) -> None:
    if not text.strip():
        # A failed export leaves one, and the priors would pass for this case's beliefs.
        raise FileError("The file is empty. For a case without findings, write {}.")
    if (is_json := text.lstrip().startswith("{")) or is_evidence(text):
        for node, finding in _from_json(net, text) if is_json else read_evidence(net, text):
            _add(findings, node, finding)
        return
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                _add(findings, *_parsed(net, line))
        except StudioError as error:
            raise FileError(f"Line {number}: {error}") from None


def _from_json(net: Network, text: str) -> Iterator[tuple[Node, Finding]]:
    try:
        # States are text, so a number is kept as it was written.
        pairs = json.loads(text, object_pairs_hook=_Pairs, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise FileError(f"Line {error.lineno}: The JSON is broken: {error.msg}.") from None
    except RecursionError:
        raise FileError("The JSON is nested too deep.") from None
    for name, value in pairs:
        node = named(net, name)
        match value:
            case None:
                pass
            case str() | bool():
                yield node, _seen(node, str(value))
            case _Pairs([("not", list(states))]):
                yield node, RuledOut(*(_state(node, str(state)) for state in states))
            case _Pairs([("do", str() | bool() as state)]) if node.states != ("do",):
                yield node, Do((_seen if node.continuous else _state)(node, str(state)))
            case _Pairs():
                yield node, _weighted(node, [(_state(node, state), str(weight)) for state, weight in value])
            case _:
                raise FileError(f'The finding for “{name}” must be a state, weights or {{"not": [states]}}.')


def _parsed(net: Network, text: str) -> tuple[Node, Finding]:
    """Names and states may hold the signs too, so each sign is tried as the one that parts them."""
    splits = [(text[: sign.start()], sign[0], text[sign.end() :]) for sign in _SIGN.finditer(text)]
    splits += [(f"{name}!", "=", value) for name, sign, value in splits if sign == "!="]
    if not splits:
        raise ModelError(f"“{text}” is not a finding. {_SYNTAX}")
    readings, errors = [], []
    for name, sign, value in [split for split in splits if _alike(split[0], net.names)] or splits[:1]:
        try:
            node = named(net, name)
            readings.append((node, _finding(node, sign, value)))
        except ModelError as error:
            errors.append(error)
    if len(readings) > 1:
        meanings = " or ".join(f"“{describe(*reading)}”" for reading in readings)
        raise ModelError(f"“{text}” could mean {meanings}. Give it in a JSON file with --findings.")
    if not readings:
        raise errors[0]
    return readings[0]


def _finding(node: Node, sign: str, value: str) -> Finding:
    if node.continuous and sign != "=":
        raise ModelError(f"“{node.name}” is continuous, so its finding is a number. Write NAME=NUMBER.")
    if sign != "~":
        return _seen(node, value) if sign == "=" else RuledOut(_state(node, value))
    if len(weights := value.split(":")) != len(node.states):
        raise ModelError(
            f"The likelihood for “{node.name}” needs a weight for each of {':'.join(node.states)}."
        )
    return _weighted(node, list(zip(node.states, weights, strict=True)))


def _weighted(node: Node, pairs: Sequence[tuple[str, str]]) -> Finding:
    weights: dict[str, float] = {}
    for state, weight in pairs:
        if state in weights:
            raise ModelError(f"The likelihood for “{node.name}” gives “{state}” twice.")
        try:
            weights[state] = float(weight)
        except ValueError:
            raise ModelError(f"The weight “{weight}” for “{node.name}” is not a number.") from None
    likelihood(node, weights)
    return weights


def _seen(node: Node, text: str) -> str | float:
    """A state or, if none has that name, a measurement."""
    if not ((node.continuous or node.intervals) and looks_numeric(text)) or _alike(text, node.states):
        return _state(node, text)
    value = read_measurement(text, node.unit)
    likelihood(node, value)
    return value


def _state(node: Node, text: str) -> str:
    return node.states[node.index(spelt(text, node.states))]


def _alike(text: str, choices: Sequence[str]) -> list[str]:
    """The choices that the text can stand for. Blanks around it and letter case count only to break a tie."""
    for exact in (text, text.strip()):
        if exact in choices:
            return [exact]
    return [choice for choice in choices if choice.strip().casefold() == text.strip().casefold()]


def named(net: Network, text: str) -> Node:
    return net.variable(spelt(text, net.names))


def spelt(text: str, choices: Sequence[str]) -> str:
    """As the model spells it or, if the model has no such name, as typed, for the model to refuse."""
    alike = _alike(text, choices)
    if len(alike) > 1:
        raise ModelError(f"“{text}” could be “{alike[0]}” or “{alike[1]}”. Type it exactly.")
    return alike[0] if alike else text.strip()


def _add(findings: dict[str, Finding], node: Node, new: Finding) -> None:
    match findings.setdefault(node.name, new), new:
        case RuledOut() as old, RuledOut() as more:
            findings[node.name] = RuledOut(*old.states, *more.states)
        case (str() | float() as seen, RuledOut() as out) | (RuledOut() as out, str() | float() as seen) if (
            observed_state(node, seen) not in out.states
        ):
            findings[node.name] = seen
        case (float(value), str(state)) | (str(state), float(value)) if node.state_at(value) == state:
            findings[node.name] = value
        case old, _ if old != new:
            raise ModelError(f"“{describe(node, old)}” and “{describe(node, new)}” cannot both be entered.")
