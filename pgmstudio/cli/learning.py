"""The command that learns a model from cases."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from typer import Option

from pgmstudio.cli import data_options, options
from pgmstudio.cli.data_options import CaseFile, Texts
from pgmstudio.cli.output import print_json, progress_bar, say, tell
from pgmstudio.errors import FileError, StudioError
from pgmstudio.formats import load, losses, save
from pgmstudio.learning.structure.methods import DEFAULT_METHOD, METHODS, method_named
from pgmstudio.model import Network
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.notation import counted

_ARROW = "->|[:→,]"


@data_options.reads_cases
def learn(
    data: CaseFile,
    out: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Where to save the model.")],
    method: Annotated[str, Option(metavar="M", help=f"One of {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    score: Annotated[str, Option(metavar="S", help="bic or bdeu.")] = "bic",
    target: Annotated[
        str | None, Option(metavar="NAME", help="The node to predict, for naive-bayes and tan.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="For the search, and for filling gaps.")] = 0,
    require: Annotated[Texts, Option(metavar="PARENT:CHILD", help="An arc that must be there.")] = None,
    forbid: Annotated[Texts, Option(metavar="PARENT:CHILD", help="An arc that must not be there.")] = None,
    tier: Annotated[
        Texts, Option(metavar="NAME,NAME", help="Repeat it, earliest first. No arc leads to an earlier tier.")
    ] = None,
    max_parents: Annotated[int | None, Option(metavar="N", min=0, help="The most parents of a node.")] = None,
    start: Annotated[
        str | None,
        Option(metavar="MODEL", help="Use this model's nodes and knowledge, and start from its arcs."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn a model's arcs and tables from a file of cases."""
    from pgmstudio.data import data_notes
    from pgmstudio.learning.structure import learning

    chosen, net = method_named(method), None if start is None else load(start)
    # Before the work, which may be long. Only what can be learned again may be lost to another format.
    if lost := losses(net or Network(), out):
        raise FileError(f"{out}: Not written. {' '.join(lost)} Save it as .json.")
    dataset = data_options.load_dataset(net, data)
    dataset.check_destination(out)
    names, saved = (dataset.frame.columns, Knowledge()) if net is None else (net.names, net.knowledge)
    knowledge = Knowledge(
        (
            *saved.required,
            *(_arc(text, names, "--require PARENT:CHILD") for text in require or ()),
        ),
        (*saved.forbidden, *(_arc(text, names, "--forbid PARENT:CHILD") for text in forbid or ())),
        tuple(_tier(text, names) for text in tier) if tier else saved.tiers,
        saved.max_parents if max_parents is None else max_parents,
    )
    with progress_bar("Learning") as progress:
        result = learning.learn(
            dataset, network=net, method=method, score=score, target=target, knowledge=knowledge,
            from_present=net is not None and chosen.searches, seed=seed, progress=progress,
        )  # fmt: skip
    lost = save(result.network, out, allow_loss=True)
    told = [] if net is None else data_notes(net, dataset)
    remarks = [f"Left aside: “{column}”. {reason}" for column, reason in result.left_aside.items()]
    remarks += [note for note in result.notes if note not in told]
    if net is not None and not chosen.searches:
        remarks.append(f"{chosen.title} cannot start from a graph, so the model's arcs were not used.")
    for remark in (*remarks, *(f"{out}: {each}" for each in lost)):
        tell(remark)
    if as_json:
        fields = ("arcs", "score", "undecided", "left_aside", "notes")
        print_json({name: getattr(result, name) for name in fields})
        return
    size = f"{counted(len(result.arcs), 'arc')} among {counted(len(result.network), 'node')}"
    print(f"Learned {size}. Score {result.score:,.2f}; higher is better.")
    undecided = set(result.undecided)
    for arc in result.arcs:
        say(f"  {arc[0]} {'—' if arc in undecided else '→'} {arc[1]}")
    if undecided:
        print("— marks an arc whose direction the data cannot tell.")


def _arc(text: str, names: Collection[str], form: str) -> tuple[str, str]:
    """A name may itself hold a sign, so the split that gives the most known names wins."""
    ways = [(text[: sign.start()].strip(), text[sign.end() :].strip()) for sign in re.finditer(_ARROW, text)]
    if not ways:
        raise StudioError(f"“{text}” is not understood. Write {form}.")
    return max(ways, key=lambda way: sum(name in names for name in way))


def _tier(text: str, names: Collection[str]) -> tuple[str, ...]:
    return (text,) if text in names else tuple(filter(None, map(str.strip, text.split(","))))
