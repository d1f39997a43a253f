"""From XDSL to a network. Tables run with the node fastest and the first parent slowest."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from pgmstudio.errors import FileError, ModelError, suggest
from pgmstudio.formats.extras.private import Fields, pruned, with_rows
from pgmstudio.formats.numbers.tables import Family, in_bulk
from pgmstudio.formats.reading import Reading
from pgmstudio.formats.schema import conversion, records
from pgmstudio.formats.schema.records import NetworkRecord, NodeRecord, TableRecord
from pgmstudio.formats.text import xmltree
from pgmstudio.formats.text.xmltree import Element
from pgmstudio.formats.xdsl.definitions import KINDS, Definition
from pgmstudio.formats.xdsl.drawing import Sheet
from pgmstudio.formats.xdsl.dynamic import (
    Steps,
    check_dynamic,
    over_time,
    place_in_time,
    said_of_steps,
    with_steps,
)
from pgmstudio.formats.xdsl.extras import built, converted, extras_of, meaning, user_properties
from pgmstudio.formats.xdsl.gates import gate_of
from pgmstudio.formats.xdsl.markup import (
    element,
    id_of,
    kept,
    legal_id,
    numbers,
    opening_comments,
    prose_in,
    words,
)
from pgmstudio.formats.xdsl.parts import with_genie_parts
from pgmstudio.formats.xdsl.submodels import MAIN, flattened, submodels
from pgmstudio.graph.spread import MAX_SPREAD
from pgmstudio.limits import check_node_count, check_table_shape
from pgmstudio.model import Distribution, Network, Node, Point, Table
from pgmstudio.model.findings import likelihood
from pgmstudio.model.node import first_repeat

APP = "pgmstudio"
GENIE_ATTRIBUTES = {"faultnameformat": "", "arccolor": ""}
#: Says that the file had cases of its own, so the GeNIe that it goes back to knows them.
OWN_CASES = "xdsl cases"

_UTILITIES = ("UTILITY", "MAU", "MAUX")
_LACKING = {"EQUATION": "equation", "NOISYADDER": "noisy-adder", "DEMORGAN": "De Morgan"}
_READ = {
    "SMILE": ("PROPERTIES", "NODES", "DYNAMIC", "OBSERVATIONCOST", "CASES", "EXTENSIONS"),
    "EXTENSIONS": ("GENIE",),
    "GENIE": ("COMMENT", "NODE", "SUBMODEL", "TEXTBOX", "ARCCOMMENT", "PLATE"),
    "NODE": ("NAME", "INTERIOR", "OUTLINE", "FONT", "POSITION", "COMMENT", "BARCHART"),
    "CASE": ("COMMENT", "EVIDENCE"),
}
_IN_WORDS = {
    "ALGPARAMS": "settings of GeNIe's sampling",
    "DIAGAUTOFORMAT": "GeNIe's colours for roles",
    "STATE": "fault names, treatments and comments of states",
    "QUESTION": "questions",
    "LINK": "links to documents",
    "DEFCOMMENT": "comments in tables",
    "COSTCOMMENT": "comments on costs",
    "TARGET": "the targets of cases",
}


def loads(data: bytes, reading: Reading) -> Network:
    root = xmltree.parse(data)
    if root.tag != "SMILE":
        raise FileError(f"An XDSL file starts with <smile>, not <{root.tag.lower()}>.")
    check_dynamic(_part(root, "NODES"), _part(root, "DYNAMIC"))
    reading.foreign = True
    definitions, extras = _definitions(root, reading), extras_of(_part(root, "PROPERTIES"))
    origin = meaning(extras, "origin", None, tuple[float, float]) or (0, 0)
    origins = meaning(extras, "origins", None, dict[str, Point]) or {}
    sheet = flattened(_genie(root), {MAIN: origin} | origins)
    costs = _costs(root, definitions, reading)
    _omit_unread(root, sheet, definitions, reading)
    scale = meaning(extras, "scale", None, float) or 1
    sheet.spread(scale if 1 < scale <= MAX_SPREAD else 1)
    ids = {name: each.ids for name, each in definitions.items()}
    families = {name: _family(each, ids, reading) for name, each in definitions.items()}
    tables, nodes = _sound_tables(definitions, families), {}
    for name, each in definitions.items():
        with each.source.locating():
            icon = sheet.icons[name][1] if name in sheet.icons else {}
            given = tables.get(name) or _distribution(each.source, families[name], reading)
            nodes[name] = _node(each, definitions, each.fields(icon, costs.get(name)), given, reading)
    said: Fields = said_of_network(root, sheet) | {"cases": _cases(root, definitions, nodes, reading)}
    order = meaning(extras, "nodes", list(nodes), list[str]) or []
    steps = meaning(extras, "steps", None, Steps)
    listed = [nodes[name] for name in (order if sorted(order) == sorted(nodes) else nodes)]

    def make(fields: Fields) -> Network:
        return conversion.network_of(converted(fields | records.HEADER, NetworkRecord), listed)

    def later(source: Element, own: Definition, earlier: list[Definition]) -> Distribution:
        members = [*(definitions[name] for name in own.parents), *earlier, own]
        names = [*own.parents, *(f"{each.id} (t-1)" for each in earlier)]
        states = {name: each.ids for name, each in zip([*names, own.id], members, strict=True)}
        return _ordered(_distribution(source, Family(own.id, names, states, reading), reading), members)

    net = built(make, said, extras, reading.omit)
    unused = [each for each in _part(root, "NODES").children if id_of(each) not in definitions]
    names = {name: each.name for name, each in definitions.items()}
    net = with_genie_parts(net, _genie(root), sheet, unused, names)
    net = over_time(net, _part(root, "DYNAMIC"), definitions, later)
    return with_steps(net, steps) if steps else net


def root_attributes(title: str) -> dict[str, str]:
    """The usual values."""
    return {"id": legal_id(title), "numsamples": "10000", "discsamples": "10000", "rejectoutliers": ""}


def said_of_network(root: Element, sheet: Sheet) -> Fields:
    """All that the elements say of the network, but for its cases."""
    genie = _genie(root)
    title = genie.attributes.get("NAME") or root.attributes.get("ID", "")
    verbatim = kept(root, "smile", root_attributes(title)) | kept(genie, "genie", GENIE_ATTRIBUTES)
    verbatim |= user_properties(_part(root, "PROPERTIES")) | (
        {OWN_CASES: "true"} if root.all("CASES") else {}
    )
    verbatim |= opening_comments(root)
    verbatim |= said_of_steps(_part(root, "DYNAMIC"), _part(genie, "PLATE"))
    notes = [{key: value for key, value in note.items() if value != {}} for note in sheet.notes]
    return {"title": title, "description": prose_in(genie, "COMMENT"), "notes": notes, "verbatim": verbatim}


def _part(owner: Element, tag: str) -> Element:
    with owner.locating():
        return owner.one(tag) if owner.all(tag) else element(tag)


def _genie(root: Element) -> Element:
    return _part(_part(root, "EXTENSIONS"), "GENIE")


def _definitions(root: Element, reading: Reading) -> dict[str, Definition]:
    """A node that we lack takes its descendants along, which leaves the beliefs in all others right."""
    sources = _part(root, "NODES").children
    check_node_count(len(sources))
    children, lacking, ids = defaultdict(list), {}, []
    for source in sources:
        with source.locating():
            ids.append(name := id_of(source))
            if source.tag in _UTILITIES:
                reading.set_aside("utilities", name)
            elif place_in_time(source) == "terminal":
                lacking[name] = "terminal"
                reading.set_aside("nodes that follow only the last time step", name)
            elif source.tag not in KINDS:
                lacking[name] = _LACKING.get(source.tag, f"<{source.tag.lower()}>")
                reading.set_aside(f"{lacking[name]} nodes", name)
            else:
                for parent in words(source, "PARENTS"):
                    children[parent].append(name)
    if len(set(ids)) < len(ids):
        raise FileError(f"There are two nodes named “{first_repeat(ids)}”.")
    gone, waiting = set(lacking), list(lacking)
    while waiting:
        for child in children[waiting.pop()]:
            if child not in gone:
                reading.set_aside("nodes that depend on an unused one", child)
                gone.add(child)
                waiting.append(child)
    found = {}
    for name, source in zip(ids, sources, strict=True):
        if source.tag in KINDS and name not in gone:
            with source.locating():
                found[name] = Definition(source)
            if "POINTVALUES" in found[name].tags:
                reading.omit("the numbers that states stand for", name)
    if lacking and not found:
        name, kind = next(iter(lacking.items()))
        raise FileError(
            f"“{name}” is {'an' if kind[0] == 'e' else 'a'} {kind} node, which cannot be read yet. "
            "Without such nodes and those that depend on them, nothing is left."
        )
    return found


def _family(own: Definition, states: Mapping[str, list[str]], reading: Reading) -> Family:
    with own.source.locating():
        return Family(own.id, own.parents, states, reading)


def _sound_tables(definitions: Mapping[str, Definition], families: Mapping[str, Family]) -> dict[str, Table]:
    """Those of all chance nodes, or none if one of them has a fault."""
    chances = {name: each.source for name, each in definitions.items() if each.source.tag == "CPT"}
    runs = (words(source, "PROBABILITIES") for source in chances.values())
    return dict(zip(chances, in_bulk([families[name] for name in chances], runs), strict=False))


def _node(
    own: Definition, definitions: Mapping[str, Definition], said: Fields, read: Distribution, reading: Reading
) -> Node:
    parents = [definitions[name] for name in own.parents]
    members = [*parents, own]
    given = _ordered(read, members)
    names = [each.name for each in parents]
    if not (own.extras or said["intervals"]):
        # Only what was read from a private property needs a record to check it.
        fields = pruned(said)
        if "position" in fields:
            fields["position"] = tuple(map(float, fields["position"]))
        head = own.name, tuple(own.states), tuple(names)
        return (
            Node.bare(*head, given)
            if not fields and isinstance(given, Table)
            else Node(*head, given, **fields)
        )
    if "distribution" in own.extras:
        said = said | {"distribution": own.fingerprint(parents)}

    def make(fields: Fields) -> Node:
        saved = fields["distribution"] if isinstance(fields.get("distribution"), dict) else {}
        fixed = {"name": own.name, "states": own.states, "parents": names}
        record = converted(fields | fixed | {"distribution": with_rows(saved)}, NodeRecord)
        if not isinstance(record.distribution, TableRecord):
            named = Family(own.name, names, {each.name: each.states for each in members})
            return conversion.node_of(record, conversion.kind_of(record.distribution, named))
        if saved and isinstance(given, Table):
            return conversion.node_of(
                record, conversion.table_of(record.distribution, given.probabilities, own.name)
            )
        return conversion.node_of(record, given)

    return built(make, said, own.extras, lambda what: reading.omit(what, own.name))


def _distribution(source: Element, family: Family, reading: Reading) -> Distribution:
    if source.tag == "NOISYMAX":
        return gate_of(source, family, reading)
    if source.tag == "CPT":
        return family.table(family.from_run(words(source, "PROBABILITIES")))
    check_table_shape(family.name, family.shape)
    if source.tag == "DECISION":
        return Table(np.full(family.shape, 1 / family.width))
    results, index = words(source, "RESULTINGSTATES"), {state: k for k, state in enumerate(family.states[-1])}
    if strays := set(results) - index.keys():
        stray = min(strays)
        raise FileError(
            f"“{family.name}” results in “{stray}”, which is not its state.{suggest(stray, index)}"
        )
    if len(results) > family.height:
        raise FileError(f"“{family.name}” has {len(results):,} resulting states but needs {family.height:,}.")
    rows = np.zeros((len(results), family.width))
    rows[np.arange(len(results)), [index[state] for state in results]] = 1
    return family.table(family.from_run(rows.ravel().tolist()))


def _ordered(given: Distribution, members: list[Definition]) -> Distribution:
    """Undoes what the writer did to the states of the parents and of the node."""
    if all(each.states is each.ids for each in members):
        return given
    orders = [each.order for each in members]
    for axis, order in enumerate(orders[:-1]):
        given = given.with_parent_states(axis, order)
    if len(orders[-1]) == 1:
        return Table(np.ones((*given.shape[:-1], 1)))
    return given.with_state_order(orders[-1])


def _costs(root: Element, definitions: Mapping[str, Definition], reading: Reading) -> dict[str, float]:
    costs = {}
    for each in _part(root, "OBSERVATIONCOST").all("NODE"):
        with each.locating():
            values = set(numbers(each, "COST"))
            if id_of(each) not in definitions:
                reading.omit("the costs of unused nodes", id_of(each))
            elif len(values) > 1:
                reading.omit("costs that depend on other nodes", id_of(each))
            elif min(values, default=0) < 0:
                reading.omit("negative costs", id_of(each))
            elif values:
                costs[id_of(each)] = values.pop()
    return costs


def _cases(
    root: Element, definitions: Mapping[str, Definition], nodes: Mapping[str, Node], reading: Reading
) -> list[Fields]:
    cases: dict[str, Fields] = {}
    tried: dict[str, int] = defaultdict(lambda: 1)
    for case in _part(root, "CASES").all("CASE"):
        name = stem = case.attributes.get("NAME", "").strip() or "Case"
        while name in cases:
            tried[stem] += 1
            name = f"{stem} {tried[stem]}"
        findings: dict[str, str | float] = {}
        for evidence in case.all("EVIDENCE"):
            node, state = (evidence.attributes.get(key, "") for key in ("NODE", "STATE"))
            try:
                own = definitions[node]
                if place_in_time(own.source) == "plate":
                    # It may be for any step, and a case holds only the first.
                    raise KeyError(node)
                seen = own.states[own.order.index(own.ids.index(state))] if state else None
                likelihood(nodes[node], finding := seen or float(evidence.attributes["VALUE"]))
                findings[own.name] = finding
            except (KeyError, ValueError, ModelError):
                reading.omit(f"findings of the case “{name}”", node)
        _omit_children(case, reading)
        description = prose_in(case, "COMMENT")
        cases[name] = {"name": name, "findings": findings, "description": description}
    return list(cases.values())


def _omit_unread(
    root: Element, sheet: Sheet, definitions: Mapping[str, Definition], reading: Reading
) -> None:
    for owner in (root, _part(root, "EXTENSIONS"), _genie(root)):
        _omit_children(owner, reading)
    for name, (icon, _) in sheet.icons.items():
        if name in definitions:
            _omit_children(icon, reading, name)
    for model in (_genie(root), *(each for each, _ in submodels(_genie(root)))):
        for comment in model.all("ARCCOMMENT"):
            reading.omit("comments on the arcs into a node", comment.attributes.get("CHILD"))


def _omit_children(owner: Element, reading: Reading, node: str | None = None) -> None:
    for child in owner.children:
        if child.tag not in _READ[owner.tag]:
            reading.omit(_IN_WORDS.get(child.tag, f"GeNIe's <{child.tag.lower()}>"), node)
