import math
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pgmstudio as pgm
from pgmstudio.analysis.reports import tables as report_tables
from pgmstudio.analysis.reports.pages import _segments
from pgmstudio.model import Network, Node, Role, Table, edits
from pgmstudio.model.node import Advice
from pgmstudio.model.table import Mark

SHOCK = {"BP": "Low", "CVP": "Low", "HRBP": "High"}
AWKWARD = ["<b>", "a & b", "{{x}}", "</section><script>", '"><img src=x>']


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.pieces = [], [], []
        self.feed(html[html.index("<body>") :])
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.pieces.append(data)


def named(word):
    """The word is in every place that holds a user's text."""
    prose = {"description": word, "source": word}
    ill = Node(word, (f"{word} 1", "No"), (), Table([0.2, 0.8]), role=Role.DIAGNOSIS, **prose)
    sign = Node(
        "Sign", (word, "No"), (word,), Table([[0.9, 0.1], [0.3, 0.7]]), f"{word} 2", role=Role.FINDING
    )
    test = replace(sign, name="Test", title=f"{word} 3")
    return Network((replace(ill, faults=ill.states[:1]), sign, test), word, **prose)


def consultation(net, findings, target=None):
    return Page(pgm.consultation_report(pgm.compile(net), findings, target))


@pytest.mark.parametrize("word", AWKWARD)
@pytest.mark.parametrize(
    "report",
    [
        lambda word: Page(pgm.model_report(named(word))),
        lambda word: consultation(named(word), {"Sign": word}),
    ],
)
def test_names_stay_text(word, report):
    page, plain = report(word), report("WORD")
    assert (page.tags, page.links) == (plain.tags, [])
    assert page.text.count(word) == plain.text.count("WORD") > 5


def test_a_model_report_has_every_row_and_its_sources():
    text = Page(pgm.model_report(named("Flu"))).text
    assert "Flu Flu No Flu 1 90% 10% No 30% 70%" in text
    assert "Source: Flu" in text
    assert "Cut short" not in text and "not finished" not in text


def test_open_rows_are_counted_and_marked():
    net = edits.set_rows(edits.add_node(named("Flu"), "New"), "Sign", [1], [[0.5, 0.1]])
    net = net.with_nodes([replace(net["Test"], distribution=net["Test"].distribution.with_mark(Mark.REVIEW))])
    warning = "It has 1 row not adding up, 1 row without numbers, 2 rows to review."
    text = Page(pgm.model_report(net)).text
    assert warning in text and warning in consultation(net, {}).text
    assert "30% 70% old numbers" in text and "50% 50% placeholder" in text and "90% 10% to review" in text


def test_the_largest_tables_are_cut_and_say_so(monkeypatch):
    monkeypatch.setattr(report_tables, "MAX_REPORT_CELLS", 400)
    wide = Node("Wide", tuple(map(str, range(150))), (), Table(np.full(150, 1 / 150)))
    long = Node("Long", ("a", "b"), ("Wide",), Table(np.full((150, 2), 0.5)))
    text = Page(pgm.model_report(named("Flu").with_nodes([wide, long]))).text
    assert "Cut short for size: 2 tables" in text
    assert "120 of 150 rows" in text and "100 of 150 states" in text
    assert text.count("0.667%") == 100


@given(st.floats(0, 1))
def test_figures_are_close_and_never_pass_for_certainty(probability):
    text = report_tables.figure(probability)
    assert (text in ("0", "100")) == (probability in (0, 1))
    rest = min(probability, 1 - probability)
    assert math.isclose(float(text.lstrip("<>")) / 100, probability, abs_tol=max(rest / 100, 1.1e-10))


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_bars_are_to_scale(start, end, tick):
    pixels = [part for part, width in _segments(start, end, tick) for _ in range(width)]
    assert len(pixels) == 220
    assert pixels.count("fill") == pytest.approx(220 * abs(end - start), abs=3)
    assert pixels.index("tick") == pytest.approx(220 * tick, abs=2.5)


def test_the_alarm_consultation():
    text = consultation(pgm.load("alarm"), SHOCK).text
    assert "Blood pressure: Low" in text
    assert "Hypovolemia 20.0% 82.4%" in text and "Cardiac output 0.397" in text
    assert "Exact" in text and "Beinlich" in text
    assert "guess" not in text and "Interventions" not in text


def test_the_target_chooses_the_reasons_and_the_tests():
    text = consultation(pgm.load("alarm"), SHOCK, "LVFailure").text
    assert "Reasons: LV failure" in text and "Next tests: LV failure" in text


def test_interventions_stand_apart():
    text = consultation(named("Flu"), {"Sign": pgm.Do("Flu")}).text
    assert "Interventions" in text and "Flu 2: forced to Flu" in text and "20.0% 20.0%" in text


def test_advice_appears_past_its_threshold():
    net = named("Flu")
    net = net.with_nodes([replace(net["Flu"], advice={"Flu 1": Advice(0.4, "Rest <now>")})])
    # 0.2 · 0.9 / (0.2 · 0.9 + 0.8 · 0.3)
    assert "42.9%. Rest <now>" in consultation(net, {"Sign": "Flu"}).text
    assert "Rest <now>" not in consultation(net, {}).text
    assert "from 40%: Rest <now>" in Page(pgm.model_report(net)).text


def test_a_conflict_is_reported():
    net, sure = named("Flu"), Table([[0.999, 0.001], [0.001, 0.999]])
    net = net.with_nodes(replace(net[name], distribution=sure) for name in ("Sign", "Test"))
    assert "findings conflict" in consultation(net, {"Sign": "Flu", "Test": "No"}).text
    assert "conflict" not in consultation(net, {"Sign": "Flu", "Test": "Flu"}).text


def test_a_model_report_holds_no_saved_case():
    net = replace(named("Flu"), cases=(pgm.Case("Bed 4", {"Sign": "No"}),))
    assert "Bed 4" not in pgm.model_report(net)


def test_guessed_roles_are_called_a_guess():
    net = named("Flu")
    net = net.with_nodes(replace(node, role=None, faults=()) for node in net)
    assert "only a guess" in consultation(net, {"Sign": "Flu"}).text


def test_an_empty_model_has_both_reports():
    assert "0 nodes" in Page(pgm.model_report(Network())).text
    assert "no diagnosis" in consultation(Network(), {}).text
