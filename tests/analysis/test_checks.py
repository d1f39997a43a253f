import json
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given

import pgmstudio as pgm
from pgmstudio.analysis.checks.drafts import add_proposed, propose, saves_case, with_expectation
from pgmstudio.cli.app import run
from pgmstudio.errors import ModelError
from pgmstudio.model import Check, Expect, Role, edits
from tests.networks import marginals, networks

LUNG = Check(Expect.RANGE, "lung", ("yes",), "Breathless smoker", 0.7, 0.75)
XRAY = Check(Expect.RAISES, "lung", ("yes",), finding=("xray", "yes"))
APART = Check(Expect.INDEPENDENT, nodes=("xray", "dysp"), given=("either",))


def asia(*checks):
    return replace(pgm.load("asia"), checks=checks)


def outcomes(net):
    return pgm.run_checks(pgm.compile(net))


@pytest.mark.parametrize(
    "name", ["alarm", "asia", "burglary", "car-starts", "flu", "medical-noisy-or", "pump-reliability"]
)
def test_every_sample_has_checks_and_passes_them(name):
    found = outcomes(pgm.load(name))
    assert len(found) >= 3
    assert [each.sentence for each in found if not each.passed] == []


def test_in_alarm_low_venous_pressure_raises_hypovolemia():
    assert Check(Expect.RAISES, "Hypovolemia", ("True",), finding=("CVP", "Low")) in pgm.load("alarm").checks


@given(networks(min_size=2, max_size=4))
def test_never_agrees_with_enumeration_over_every_set_of_findings(net):
    target, sign, *others = net.nodes
    net = net.with_nodes(replace(node, role=Role.FINDING) for node in (sign, *others))
    finding = (sign.name, sign.states[0])
    moves = []
    for states in product(*((None, *node.states) for node in others)):
        seen = {node.name: state for node, state in zip(others, states, strict=True) if state}
        before, after = (marginals(net, each)[target.name][0] for each in (seen, seen | dict([finding])))
        moves.append(after - before)
    kinds = (Expect.NEVER_LOWERS, Expect.NEVER_RAISES, Expect.RAISES)
    checks = [Check(kind, target.name, target.states[:1], finding=finding) for kind in kinds]
    found = [each.passed for each in outcomes(replace(net, checks=checks))]
    assert found == [min(moves) > -1e-12, max(moves) < 1e-12, moves[0] > 1e-12]


def test_never_gives_a_counter_example_and_claims_no_more_than_it_tried():
    quake = Check(Expect.NEVER_LOWERS, "Burglary", ("True",), finding=("Earthquake", "True"))
    (found,) = outcomes(replace(pgm.load("burglary"), checks=[quake]))
    assert not found.passed and found.counter_example == {"JohnCalls": "True"}
    assert "John calls" in found.result and found.result.endswith("it falls from 1.6% to 0.3%.")
    (never,) = (each for each in outcomes(pgm.load("alarm")) if each.check.expect is Expect.NEVER_LOWERS)
    assert "any one of the 15 other tests" in never.result and "not tried" in never.result


def test_failures_say_what_was_found():
    first = Check(Expect.FIRST, "bronc", ("yes",), "Breathless smoker")
    found = outcomes(asia(replace(LUNG, high=0.7237), first, replace(APART, given=())))
    assert not any(each.passed for each in found)
    assert found[0].result == "It is 72.371%, which is too high."
    assert found[1].result == "It is 71.4%, behind Lung cancer at 72.4%."
    assert "This trail is open" in found[2].result


def test_a_tie_does_not_rank_first():
    net = replace(pgm.load("alarm"), checks=[Check(Expect.FIRST, "Hypovolemia", ("True",))])
    (found,) = outcomes(net)
    assert not found.passed and "level with" in found.result


def test_checks_follow_renames():
    net = asia(LUNG, XRAY, APART)
    for name in ("lung", "xray", "either"):
        net = edits.rename_state(edits.rename_node(net, name, name.upper()), name.upper(), "yes", "ja")
    net = edits.reorder_states(edits.rename_case(net, "Breathless smoker", "B"), "LUNG", ["no", "ja"])
    assert net.checks[0] == replace(LUNG, node="LUNG", states=("ja",), case="B")
    assert net.checks[1].finding == ("XRAY", "ja") and net.checks[2].given == ("EITHER",)
    assert all(each.passed for each in outcomes(net))


def merged(net, name, state, into):
    return edits.merge_state(edits.add_state(net, name, "odd"), name, state, into, lambda _: np.ones(3) / 3)


def without(net, name):
    return edits.remove_nodes(net, [name], pgm.query(net).vector)


@pytest.mark.parametrize(
    ("check", "edit", "reason"),
    [
        (LUNG, lambda net: edits.add_node(without(net, "lung"), "lung", ("yes", "no")), "was deleted"),
        (APART, lambda net: without(net, "either"), "was deleted"),
        (APART, lambda net: edits.rename_node(without(net, "xray"), "dysp", "xray"), "was deleted"),
        (LUNG, lambda net: edits.add_case(edits.remove_case(net, LUNG.case), LUNG.case, {}), "was deleted"),
        (LUNG, lambda net: without(net, "dysp"), "findings of its case"),
        (LUNG, lambda net: merged(net, "lung", "odd", "yes"), "merged"),
        (XRAY, lambda net: merged(net, "xray", "yes", "odd"), "merged"),
        (XRAY, lambda net: edits.remove_state(net, "xray", "yes"), "removed"),
        (XRAY, lambda net: edits.remove_state(net, "lung", "no"), "always certain"),
        (LUNG, lambda net: edits.set_rows(net, "smoke", [0], [[0, 1]]), "impossible"),
        (replace(XRAY, node="lungs"), lambda net: net, "no node named"),
    ],
)
def test_a_meaningless_check_stays_and_fails_with_the_reason(check, edit, reason):
    (found,) = outcomes(edit(asia(check)))
    assert not found.passed and "cannot be tested" in found.result and reason in found.result


@pytest.mark.parametrize("ending", ["json", "bif", "xml"])
def test_checks_survive_every_format(tmp_path, ending):
    net = asia(*pgm.load("asia").checks, XRAY, replace(LUNG, low=0, high=0), APART.broken_by('a "b"; <c>'))
    net = edits.rename_node(net, "lung", "lung; “é” & co")
    pgm.save(net, tmp_path / f"a.{ending}")
    assert pgm.load(tmp_path / f"a.{ending}").checks == net.checks


@pytest.mark.parametrize("change", [{"low": 0.9}, {"high": float("nan")}, {"states": ()}, {"given": ("a",)}])
def test_a_malformed_check_is_refused(change):
    with pytest.raises(ModelError):
        replace(LUNG, **change)


@pytest.mark.parametrize("expect", Expect)
@pytest.mark.parametrize("findings", [{"xray": "yes"}, {"smoke": "no", "xray": "yes"}])
def test_findings_enter_the_model_only_when_that_was_announced(expect, findings):
    net, selected = asia(), ("lung", "tub")
    check = propose(pgm.compile(net), findings, selected, expect)
    added = add_proposed(net, check, findings)
    assert (added.cases != net.cases) == saves_case(net, findings, selected, expect)
    assert add_proposed(replace(added, checks=()), check, findings).cases == added.cases
    with pytest.raises(ModelError, match="already has"):
        add_proposed(added, check, findings)
    assert "cannot be tested" not in outcomes(added)[0].result


def test_any_kind_can_become_any_other():
    for one, other in combinations(Expect, 2):
        for first, second in ((one, other), (other, one)):
            check = with_expectation(asia(), with_expectation(asia(), LUNG, first), second)
            assert check.expect is second and "cannot be tested" not in outcomes(asia(check))[0].result


def test_the_report_lists_checks_without_naming_their_cases():
    net = edits.remove_case(asia(LUNG, replace(LUNG, case="Breathless traveller")), "Breathless traveller")
    page = pgm.model_report(net)
    assert "1 of 2 checks fails" in page and "It is 72.4%" in page and "Breathless s" not in page
    assert "traveller" not in page


def test_the_command_exits_with_1_on_failure(tmp_path, capsys):
    assert run(["check", "asia"]) == 0
    assert "All 4 checks pass." in capsys.readouterr().out
    pgm.save(asia(XRAY, replace(LUNG, high=0.71)), tmp_path / "a.json")
    assert run(["check", str(tmp_path / "a.json"), "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert not answer["passed"] and [each["passed"] for each in answer["checks"]] == [True, False]
    pgm.save(asia(), tmp_path / "a.json")
    with pytest.raises(ModelError, match="no checks"):
        run(["check", str(tmp_path / "a.json")])


def test_never_reports_the_probabilities_of_its_counter_example_and_passes_over_impossible_situations():
    roles = {"either": Role.FINDING, "tub": Role.FINDING, "lung": Role.FINDING}
    net = pgm.load("asia")
    net = net.with_nodes(replace(node, role=roles.get(node.name, Role.INTERMEDIATE)) for node in net)
    finding = ("tub", "yes")
    checks = [Check(Expect.NEVER_LOWERS, name, ("yes",), finding=finding) for name in ("smoke", "xray")]
    failed, held = outcomes(replace(net, checks=checks, cases=()))
    assert failed.counter_example == {"either": "yes"}
    before, after = (marginals(net, {"either": "yes"} | more)["smoke"][0] for more in ({}, dict([finding])))
    assert f"falls from {before:.1%} to {after:.1%}" in failed.result
    # Of nine situations, the three with “either: no” rule out tuberculosis.
    assert "It held in 6 possible situations" in held.result
