"""What a model does not use goes back to its program, until an edit makes it untrue."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmstudio.analysis.versions import compare
from pgmstudio.errors import FileError, LossyFormat
from pgmstudio.formats import FORMATS, dne, losses, read, save, unseen, xdsl
from pgmstudio.formats.comparison import differences
from pgmstudio.formats.files import parse
from pgmstudio.graph.layout import drawn
from pgmstudio.model import Network, Node, Role, Table, edits
from pgmstudio.model.kinds.gate import Gate
from tests.formats.models import rich_networks


def icon(name, box):
    look = (
        '<interior color="e5f6f7" /><outline color="000080" /><font color="000000" name="Arial" size="8" />'
    )
    return f'<node id="{name}"><name>{name}</name>{look}<position>{box}</position></node>'


GENIE = f"""<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="Farm" numsamples="10000" discsamples="10000"><nodes>
<cpt id="Rain"><state id="Yes" /><state id="No" /><probabilities>0.3 0.7</probabilities></cpt>
<cpt id="Wet"><state id="Yes" /><state id="No" /><parents>Rain</parents>
  <probabilities>1 0 0 1</probabilities></cpt>
<cpt id="Crop"><state id="Good" /><state id="Poor" /><parents>Wet</parents>
  <probabilities>0.9 0.1 0.4 0.6</probabilities></cpt>
<utility id="Gain"><parents>Crop</parents><utilities>700 150</utilities></utility>
<mau id="Total"><parents>Gain</parents><weights>2</weights></mau>
</nodes><extensions><genie version="1.0" app="GeNIe" name="Farm">
{icon("Rain", "40 20 120 60")}{icon("Total", "400 20 480 60")}
<submodel id="Field"><name>The field</name><position>40 200 140 260</position><window>1 2 300 400</window>
  {icon("Wet", "10 10 90 50")}
  <textbox><caption>Clay soil</caption><font color="000000" name="Arial" size="8" />
    <position>300 10 400 30</position></textbox>
  <submodel id="Row"><name>Row</name><position>10 100 90 150</position>
    {icon("Crop", "30 30 110 70")}{icon("Gain", "30 130 110 170")}</submodel>
</submodel></genie></extensions></smile>"""

NETICA = """// ~->[DNET-1]->~
bnet Farm {
visual V2 { defdispform = LABELBOX; nodefont = font {shape= "Arial"; size= 14;};
  NodeSet Weather {Color = 0x00ff8000;}; PrinterSetting A { landscape = TRUE; }; };
node Rate { kind = CONSTANT; discrete = FALSE; value = 0.9; visual V2 { center = (600, 60); }; };
node Rain { states = (Yes, No); probs = (0.3, 0.7); comment = "From the almanac";
  user U1 { station = "Kew"; }; visual V2 { center = (100, 60); height = 3; }; };
node Crop { states = (Good, Poor); parents = (Rain); probs = ((0.9, 0.1), (0.4, 0.6));
  equation = "p (Crop | Rain) = Rate"; visual V2 { center = (100, 260); }; };
node Sow { kind = DECISION; states = (Now, Later); parents = (Rain); functable = (Later, Now);
  visual V2 { center = (400, 60); }; };
node Gain { kind = UTILITY; discrete = FALSE; parents = (Sow); functable = (700, 150);
  visual V2 { center = (400, 260); }; };
NodeSet Weather {Nodes = (Rain);};
};"""


def shown(text):
    opened = parse(text.encode())
    assert opened.omitted == ()
    return drawn(opened.network, opened.foreign)


def facts(data):
    """Each attribute and text of an XDSL file with the path to it, but for our own and the probabilities."""

    def walk(each, path):
        path = f"{path}/{each.tag} {each.get('id', '')}".strip()
        if each.get("id") != "pgmstudio":
            yield from (f"{path} @{name}={value}" for name, value in each.items() if name != "app")
            if each.tag == "parameters":
                yield f"{path}: {[float(word) for word in each.text.split()]}"
            elif each.tag != "probabilities" and (text := " ".join((each.text or "").split())):
                yield f"{path}: {text}"
            for child in each:
                yield from walk(child, path)

    return set(walk(ElementTree.fromstring(data), ""))


def test_genie_gets_its_submodels_and_utilities_back():
    net = shown(GENIE)
    assert net.omitted == ("Not used here: utilities (“Gain”, “Total”).",)
    assert facts(data := xdsl.dumps(net)) == facts(GENIE)
    assert parse(data).network == net


def test_a_node_moves_within_its_submodel_and_a_heading_names_it():
    net = parse(GENIE.encode()).network
    x, y = net["Crop"].position
    notes = [replace(note, text=note.text.replace("The field", "Top field")) for note in net.notes]
    net = replace(edits.update_node(net, "Crop", position=(x + 50, y)), notes=notes)
    changed = {fact.partition("genie/")[2] for fact in facts(xdsl.dumps(net)) - facts(GENIE)}
    assert changed == {
        "submodel Field/name: Top field",
        "submodel Field/submodel Row/node Crop/position: 80 30 160 70",
    }
    far = edits.update_node(net, "Crop", position=(x - 900, y - 900))
    assert not re.search(rb"<position>[^<]*-", data := xdsl.dumps(far))
    assert differences(far, parse(data).network) == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda net: edits.add_state(net, "Crop", "Fair"),
        lambda net: net.with_nodes([net["Crop"].with_states(["Poor", "Good"])]),
        lambda net: replace(net, nodes=net.nodes[:2]),
        # GeNIe lists a gate's states from the most severe, which turns these round.
        lambda net: edits.update_node(net, "Crop", distribution=Gate.noisy_or([0.8], effect=1)),
    ],
)
def test_a_utility_never_goes_back_against_other_states(tmp_path, edit):
    (path := tmp_path / "farm.xdsl").write_text(GENIE)
    net = edit(shown(GENIE))
    with pytest.raises(LossyFormat, match=r"no longer fits.*utility “Gain”.*“Total”"):
        save(net, path)
    assert path.read_text() == GENIE
    save(net, path, allow_loss=True)
    assert not re.search("<utility|<mau", path.read_text())


def test_only_a_model_that_carries_them_may_replace_a_file_with_utilities(tmp_path):
    (path := tmp_path / "farm.xdsl").write_text(GENIE)
    with pytest.raises(FileError, match=r"Not overwritten.*Gain"):
        save(replace(shown(GENIE), verbatim={}), path)
    save(shown(GENIE), tmp_path / "farm.json")
    assert save(read(tmp_path / "farm.json").network, path) == []
    assert facts(path.read_bytes()) == facts(GENIE)
    assert (unseen(shown(GENIE), path), "not used here" in unseen(shown(GENIE), "a.net")) == ("", True)


def test_netica_gets_its_looks_equations_and_utilities_back():
    written = " ".join(dne.dumps(net := shown(NETICA)).decode().split())
    for part in (
        'nodefont = font { shape = "Arial"; size = 14; };',
        "PrinterSetting A { landscape = TRUE; };",
        "NodeSet Weather { Nodes = (Rain); };",
        'station = "Kew";',
        "center = (100, 60); height = 3;",
        "value = 0.9;",
        'equation = "p (Crop | Rain) = Rate";',
        "functable = (Later, Now);",
        "functable = (700, 150); visual V1 { center = (400, 260); };",
    ):
        assert part in written
    assert "Colour_" not in written
    assert losses(net, "a.dne") == []


@pytest.mark.parametrize(
    ("edit", "gone", "told"),
    [
        (
            lambda net: edits.update_node(net, "Crop", distribution=Table([[0.5, 0.5]] * 2)),
            "equation",
            "equation",
        ),
        (lambda net: replace(net, notes=()), "equation", "equation (“Crop”)"),
        (lambda net: replace(net, notes=[replace(net.notes[0], text="Rate = 1")]), "equation", "constants"),
        (lambda net: edits.add_state(net, "Sow", "Never"), "UTILITY", "utility “Gain”"),
        (lambda net: edits.add_state(net, "Rain", "Hail"), "functable = (Later", "stored choices (“Sow”)"),
    ],
)
def test_what_no_longer_fits_is_told_and_stays_behind(edit, gone, told):
    net = edit(shown(NETICA))
    assert gone.encode() not in dne.dumps(net)
    assert f"Netica's {told}" in " ".join(losses(net, "a.dne"))


def test_public_genie_files_lose_nothing(shared):
    compared = 0
    for path in (shared / "corpus" / "xdsl").iterdir():
        if b"<utility" in (data := path.read_bytes()) and b"<dynamic" not in data:
            lost = facts(data) - facts(xdsl.dumps(read(path).network))
            # A drawing that reaches left of the origin is shifted as a whole.
            assert not [fact for fact in lost if "/position" not in fact or "dasproj" not in path.name]
            compared += 1
    assert compared >= 6


AWKWARD = st.text() | st.text(' \\n"%{}()<>&;=/*\n\r\t\0é≥node')


@settings(max_examples=60)
@given(
    rich_networks(), st.lists(AWKWARD, min_size=3, max_size=3) | st.just([]), st.sampled_from([None, *Role])
)
def test_the_losses_that_are_known_beforehand_are_those_found_by_reading_back(rich, texts, role):
    words = dict(zip(("title", "description", "source"), texts, strict=False))
    tables = (Table(node.distribution.expanded().probabilities) for node in rich)
    nodes = [
        Node(n.name, n.states, n.parents, t, position=n.position, role=role, **words)
        for n, t in zip(rich, tables, strict=True)
    ]
    net = Network(nodes, **{"title": rich.title} | words)
    for known in FORMATS:
        if known.writable and known.loads:
            back = parse(known.dumps(net)).network
            assert losses(net, f"a{known.extensions[0]}") == differences(net, back), known.name


@pytest.mark.parametrize(
    ("text", "old", "new", "changes"),
    [
        (GENIE, "700 150", "700 151", [("changed", "GeNIe's utility “Gain”")]),
        (GENIE, "<name>Row</name>", "<name>Furrow</name>", [("changed", "GeNIe's submodel “Row”")]),
        (GENIE, "30 130 110 170", "50 140 130 180", []),
        (NETICA, "(700, 150)", "(700, 151)", [("changed", "Netica's utility “Gain”")]),
        (NETICA, "Rain) = Rate", "Rain) = 1 - Rate", [("changed", "Netica's equation")]),
        (NETICA, 'equation = "p (Crop | Rain) = Rate";', "", [("removed", "Netica's equation")]),
        (NETICA, "(400, 260)", "(420, 280)", []),
        (NETICA, "size= 14", "size= 9", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_versions_differ_by_what_they_carry_but_not_by_its_drawing(text, old, new, changes):
    assert old in text
    found = compare(shown(text), shown(text.replace(old, new))).changes
    assert [(change.how, change.what) for change in found] == changes
    assert all(change.old != change.new for change in found)


def test_versions_differ_by_a_nodes_submodel():
    moved = GENIE.replace(wet := icon("Wet", "10 10 90 50"), "").replace("<submodel", wet + "<submodel", 1)
    (change,) = compare(shown(GENIE), shown(moved)).changes
    assert (change.node, change.what, change.old, change.new) == ("Wet", "submodel", "Field", "")
