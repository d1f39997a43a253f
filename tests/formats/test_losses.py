"""What does not carry over is said: on reading, on saving and on the command line."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import pgmstudio as pgm
from pgmstudio.analysis.reports.pages import consultation_report, model_report
from pgmstudio.cli import main
from pgmstudio.errors import BadRows, FileError, LossyFormat, NotCarriedOver
from pgmstudio.formats import FORMATS, files, load, losses, native, read, save
from pgmstudio.formats.comparison import differences
from pgmstudio.model import Do, Mark, Network, Node, Table, edits
from tests.formats.features import FEATURES, everything, plain
from tests.formats.models import rain

READ_BACK = [known for known in FORMATS if known.loads and known.writable]
each_ending = pytest.mark.parametrize("ending", [known.extensions[0] for known in READ_BACK])
DIAGRAM = """<smile version="1.0" id="n"><nodes>
<cpt id="Sky"><state id="dark"/><state id="clear"/><probabilities>0.3 0.7</probabilities></cpt>
<decision id="Take"><state id="yes"/><state id="no"/><parents>Sky</parents></decision>
<cpt id="Wet"><state id="yes"/><state id="no"/><parents>Take</parents>
<probabilities>0.1 0.9 0.6 0.4</probabilities></cpt>
<utility id="Joy"><parents>Wet</parents><utilities>0 1</utilities></utility>
</nodes></smile>"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("diagram.xdsl").write_text(DIAGRAM)


@pytest.fixture
def run(capsys):
    return lambda line: (main(line.split()), *capsys.readouterr())


def verdict(net, known):
    if losses(net, f"a{known.extensions[0]}"):
        return "no"
    without_ours = known.dumps(net).replace(b"pgmstudio", b"elsewhere")
    return "private" if differences(net, files.parse(without_ours).network) else "yes"


def carried():
    """The table in the manual, as `losses` finds it."""
    rows = [["Carries", *(known.name for known in READ_BACK[1:])]]
    for feature, change in FEATURES.items():
        rows.append([feature, *(verdict(change(plain()), known) for known in READ_BACK[1:])])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def test_the_manual_says_what_each_format_carries():
    assert carried() in (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")


@pytest.mark.parametrize("known", [each for each in FORMATS if each.lossless], ids=lambda known: known.name)
def test_lossless_formats_keep_their_word_without_reading_back(known, monkeypatch):
    net = replace(everything(), omitted=["Left out: utilities."])
    assert files.parse(known.dumps(net)).network == net
    monkeypatch.delattr(files, "parse")
    assert save(net, f"a{known.extensions[0]}") == []


@pytest.mark.parametrize("feature", [each for each in FEATURES if each != "Any text as a name"])
def test_no_loss_goes_unnoticed(feature):
    net = FEATURES[feature](plain())
    assert differences(net, net) == []
    assert differences(net, plain())


def test_losses_are_grouped_and_short():
    gate = FEATURES["Noisy-OR"](plain())
    assert differences(gate, edits.to_table(gate, "E")) == ["Written out as a plain table: Noisy-OR (“E”)."]
    coloured = plain().with_nodes(replace(node, colour="#000000") for node in plain())
    assert differences(coloured, plain()) == ["Not kept: colours (“A”, “B”, “C” and 5 more)."]
    assert differences(
        rain(), edits.rename_state(edits.rename_node(rain(), "Rain", "R"), "R", "no", "n")
    ) == [
        "Changed: names of nodes, to identifiers that the format allows (“Rain”).",
        "Changed: names of states, to identifiers that the format allows (“Rain”).",
    ]


@each_ending
def test_a_file_is_known_by_content_whatever_its_text_says(ending):
    decoys = 'x\nnetwork n {\nvariable v {\nnet {\nbnet b {\n<smile <BIF // ~->[DNET-1]->~ "'
    save(replace(rain(), description=decoys), f"a{ending}", allow_loss=True)
    assert ending in read(Path(f"a{ending}").rename("a.txt")).format.extensions


@each_ending
def test_bad_rows_are_named_or_repaired(ending, run):
    save(rain(), path := Path(f"a{ending}"), allow_loss=True)
    path.write_text(re.sub(r"0\.8\b", "0.3", path.read_text()))
    with pytest.raises(BadRows, match=r"(“Wet” for Rain = no|“1” for 0 = 1) adds up to 0\.5"):
        load(path)
    assert "--repair" in run(f"query {path}")[2]
    status, _, told = run(f"convert {path} b.json --repair")
    assert (status, "marked for review" in told) == (0, True)
    table = load("b.json").nodes[1].distribution
    assert table.rows == pytest.approx(np.array([[0.9, 0.1], [0.4, 0.6]]))
    assert table.marked_rows(Mark.REVIEW).tolist() == [1]


@pytest.mark.parametrize(
    ("rows", "mended"),
    [
        ("", [0.5, 0.5]),
        ("(no) 1;", [0.5, 0.5]),
        ("(no) 20, 80;", [0.2, 0.8]),
        ("(no) 1, 0; (no) 0, 1;", [0, 1]),
    ],
)
def test_each_kind_of_bad_row_is_mended_alone(rows, mended):
    save(rain(), path := Path("a.bif"))
    path.write_text(path.read_text().replace("(no) 0.2, 0.8;", rows))
    with pytest.raises(BadRows, match="“Wet” for Rain = no"):
        read(path)
    assert read(path, repair=True).network["Wet"].distribution == Table([[0.9, 0.1], mended], [[0], [1]])


def test_a_lossy_save_needs_leave(run, monkeypatch):
    save(everything(), "a.json")
    forgetful = replace(FORMATS[0], lossless=False, dumps=lambda net: native.dumps(replace(net, checks=())))
    monkeypatch.setattr(files, "format_of_name", lambda path: forgetful)
    with pytest.raises(LossyFormat, match="Not kept: checks"):
        save(everything(), "a.net")
    status, _, told = run("convert a.json a.net")
    assert (status, "checks" in told, "--allow-loss" in told, Path("a.net").exists()) == (
        2,
        True,
        True,
        False,
    )
    status, _, told = run("convert a.json a.net --allow-loss")
    assert (status, "checks" in told, len(load("a.net"))) == (0, True, len(everything()))


def test_what_was_not_read_is_never_overwritten():
    Path("new.json").write_text(newer := '{"format": "pgmstudio", "version": 2}')
    for name, cause, content in [("diagram.xdsl", "Joy", DIAGRAM), ("new.json", "version 2", newer)]:
        with pytest.raises(FileError, match=f"Not overwritten.*{cause}"):
            save(rain(), name, allow_loss=True)
        assert Path(name).read_text() == content


def test_omissions_are_told_and_stay_with_the_model(run):
    with pytest.warns(NotCarriedOver, match="utilities"):
        save(load("diagram.xdsl"), "a.json")
    for command in ("query a.json --json", "convert diagram.xdsl b.json", "check diagram.xdsl"):
        assert run(command)[2].count("Not used here: utilities (“Joy”)") == 1


def test_a_decision_is_no_chance(run):
    _, out, told = run("query diagram.xdsl")
    assert ("a decision, not set: yes, no" in out, "50.0" in out, "“Take”" in told) == (True, False, True)
    assert json.loads(run("query diagram.xdsl --json")[1])["unset_decisions"] == ["Take"]
    assert "not set" not in "".join(run("query diagram.xdsl -e Take=no")[1:])
    net = read("diagram.xdsl").network
    engine = pgm.compile(net)
    assert all(
        text in model_report(net) for text in ("Decisions not set", "Not used here", "no probabilities")
    )
    assert "Decisions not set" in consultation_report(engine, {"Wet": "yes"})
    assert "Decisions not set" not in consultation_report(engine, {"Take": "yes"})


@pytest.mark.parametrize("finding", ["yes", Do("yes")])
def test_setting_a_decision_says_nothing_of_its_parents(finding):
    policy = Node("Take", ("yes", "no"), ("Rain",), Table([[1.0, 0], [0, 1]]), decision=True)
    net = edits.add_state(Network([rain()["Rain"], policy]), "Take", "later")
    assert pgm.compile(net).query({"Take": finding})["Rain"]["yes"] == pytest.approx(0.3)
    assert not edits.set_rows(net, "Take", [0], [1, 0, 0])["Take"].decision


@pytest.mark.parametrize("ending", [".xdsl", ".net", ".dne", ".bif", ".xml"])
@pytest.mark.parametrize("title", ["Rain", "unknown", "UNTITLED"])
def test_a_save_that_is_not_read_back_loses_nothing(ending, title):
    places = {"Loose": None, "Under": (10, 20), "Over": (10, 20)}
    nodes = [Node(name, ("yes", "no"), (), Table([0.3, 0.7]), position=at) for name, at in places.items()]
    assert save(net := Network(nodes, title), f"a{ending}") == []
    assert differences(net, load(f"a{ending}")) == []


@each_ending
def test_a_lone_state_that_is_certain_only_within_rounding_opens_again(ending):
    save(Network([Node("Site", ("here",), (), Table([1 - 1e-12]))]), f"a{ending}", allow_loss=True)
    assert load(f"a{ending}").nodes[0].distribution.rows.tolist() == [[pytest.approx(1)]]
