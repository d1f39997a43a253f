"""One self-contained HTML document, of a consultation or of a model.

A diagram is given as SVG, because drawing needs Qt. It is embedded as an image, in which nothing can run.
Empty bytes leave only its heading, for a caller that draws the diagram itself.
"""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from dataclasses import replace
from datetime import datetime
from functools import cache
from importlib.resources import files
from itertools import pairwise

from jinja2 import Environment, FunctionLoader, StrictUndefined

from pgmstudio.analysis.checks.claims import summary
from pgmstudio.analysis.checks.running import Outcome, run_checks, untested
from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.analysis.consultation.diagnosis import (
    UNEXPLAINED,
    Consultation,
    advice,
    diagnose,
    differential,
)
from pgmstudio.analysis.consultation.explanation import explain
from pgmstudio.analysis.reports.tables import figure, printed_tables
from pgmstudio.analysis.roles import likely_faults, roles_of
from pgmstudio.errors import TooLarge
from pgmstudio.inference import Engine, compile
from pgmstudio.model import Findings, Network, Node, Table
from pgmstudio.model.findings import describe, interventions, observations
from pgmstudio.model.intervals import wording
from pgmstudio.model.problems import Kind, Problem, ProblemFinder
from pgmstudio.notation import counted, percent
from pgmstudio.progress import Progress, portion, unwatched

MAX_NODES = 2_000
#: In pixels.
_BAR, _TICK = 220, 2


def model_report(
    net: Network,
    *,
    diagram: bytes | None = None,
    name: str = "",
    engine: Engine | None = None,
    progress: Progress = unwatched,
) -> str:
    """Diagram, open problems, checks, tables and sources. It holds no findings and no saved cases.

    `name` stands in for a model without a title. `engine`, if given, is that of `net`.
    """
    net.require_plain("The report of a model", "It has no tables of probabilities to print.")
    tables = printed_tables(net, net.nodes[:MAX_NODES], portion(progress, 0, 0.5))
    checks = _checked(net, engine, portion(progress, 0.5, 1)) if net.checks else []
    unset = net.unset_notice({})
    return _page(
        "model", net, name, diagram=diagram, checks=checks, tables=tables, max_nodes=MAX_NODES, unset=unset
    )


def consultation_report(
    engine: Engine,
    findings: Findings,
    target: str | None = None,
    *,
    states: tuple[str, ...] = (),
    diagram: bytes | None = None,
    name: str = "",
    progress: Progress = unwatched,
) -> str:
    """Findings, differential and advice, with reasons and tests for `target` or the leading diagnosis.

    `states` picks one diagnosis of a target that holds several.
    """
    engine.network.require_discrete("The report of a consultation")
    net = engine.network
    lines = [line for line in differential(engine, findings, progress) if line.node == target]
    picked = next((line for line in lines if line.states == states and len(lines) > 1), None)
    beliefs = engine.best_query(findings, progress)
    # Nothing in an undirected model suggests diagnoses, so without any its report gives the beliefs.
    plain = net.undirected and target is None and not roles_of(net).faults
    if plain:
        standing = "" if beliefs.exact else f"{beliefs.standing}."
        result = Consultation((), advice(engine, findings), (), (), "", False, beliefs.exact, standing)
    else:
        result = diagnose(engine, findings, picked or target, progress=progress)
    reasons, clash, caveat = None, None, result.caveat
    if result.exact:
        try:
            clash = conflict(engine, findings, progress=progress)
            if findings and result.targets:
                node = net[result.targets[0]]
                states = states or next(
                    (line.states for line in result.diagnoses if line.node == node.name), ()
                )
                reasons = explain(engine, findings, node.name, states or likely_faults(node)[:1], progress)
        except TooLarge as error:
            caveat = f"{UNEXPLAINED} {error}"
    return _page(
        "consultation",
        net,
        name,
        diagram=diagram,
        seen=[describe(net[each], finding) for each, finding in observations(findings).items()],
        forced=[describe(net[each], finding) for each, finding in interventions(findings).items()],
        beliefs=beliefs,
        plain=plain,
        unset=net.unset_notice(findings),
        conflict=clash,
        caveat=caveat,
        result=result,
        reasons=reasons,
    )


def _checked(net: Network, engine: Engine | None, progress: Progress) -> list[Outcome]:
    """With the cases known by number only, since a name may be a patient's."""
    numbers = {case.name: f"no. {place}" for place, case in enumerate(net.cases, 1)}
    cases = (replace(case, name=numbers[case.name]) for case in net.cases)
    checks = (
        check if check.case is None else replace(check, case=numbers.get(check.case, "deleted"))
        for check in net.checks
    )
    net = replace(net, cases=tuple(cases), checks=tuple(checks))
    try:
        return run_checks(engine.for_network(net) if engine else compile(net), progress)
    except TooLarge as error:
        return [untested(net, check, str(error)) for check in net.checks]


def _page(kind: str, net: Network, name: str, **content: object) -> str:
    problems = ProblemFinder().problems(net)
    now = datetime.now().astimezone()
    template = _templates().get_template(f"report-{kind}.html")
    return template.render(
        net=net,
        name=net.title or name or "Untitled model",
        made=f"{now.day} {now:%B %Y, %H:%M %Z}",
        problems=problems,
        open_rows=_open_rows(problems),
        **content,
    )


@cache
def _templates() -> Environment:
    folder = files("pgmstudio.resources")
    templates = Environment(
        loader=FunctionLoader(lambda name: folder.joinpath(name).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(facts=_facts, segments=_segments, summary=summary, wording=wording)
    templates.filters.update(
        base64=lambda data: b64encode(data).decode(),
        counted=counted,
        figure=figure,
        percent=lambda probability: f"{percent(probability)}%",
    )
    return templates


def _open_rows(problems: list[Problem]) -> list[str]:
    """Each kind of problem, with its rows counted over all tables."""
    totals = Counter[Kind]()
    for problem in problems:
        totals[problem.kind] += problem.count
    whole = Counter(problem.summary for problem in problems if not problem.count)
    return [
        *(Problem(kind, "", 0, count).summary for kind, count in totals.items() if count),
        *(f"{counted(count, 'node')} with {summary}" for summary, count in whole.items()),
    ]


def _facts(node: Node) -> list[str]:
    """What a node's heading says after its label."""
    facts = [node.name] if node.name != node.label else []
    if node.decision:
        facts.append("decision")
    if node.role is not None:
        facts.append(node.role.value)
    if node.faults:
        facts.append(f"fault: {' or '.join(node.faults)}")
    if node.cost is not None:
        facts.append(f"cost {node.cost:,.10g}")
    if not isinstance(own := node.distribution, Table):
        facts.append(f"{own.title}, {counted(own.free_parameters, 'free parameter')}")
        facts += ["fitted to data"] * own.fitted
    elif (counts := own.counts) is not None:
        stated = own.stated_cells().sum()
        if own.fitted:
            facts.append(f"fitted to data ({counted(round(counts.sum() - stated), 'complete case')})")
        if stated:
            facts.append(f"{counted(round(stated), 'case')} typed as counts")
    return facts


def _segments(start: float, end: float, tick: float | None) -> list[tuple[str, int]]:
    """A bar as runs of track, fill and tick, each with its width in pixels."""
    low, high = sorted((round(start * _BAR), round(end * _BAR)))
    mark = range(0) if tick is None else range(at := round(tick * (_BAR - _TICK)), at + _TICK)
    edges = sorted({0, low, high, mark.start, mark.stop, _BAR})
    return [
        ("tick" if left in mark else "fill" if low <= left < high else "track", right - left)
        for left, right in pairwise(edges)
    ]
