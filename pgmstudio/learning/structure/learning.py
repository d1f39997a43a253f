"""From a table of cases to a fitted network."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from pgmstudio.data import Data, Dataset, data_notes, observe
from pgmstudio.errors import StudioError
from pgmstudio.learning.parameters.fitting import fit
from pgmstudio.learning.structure.finding import OnBestArcs, search_graph
from pgmstudio.learning.structure.methods import DEFAULT_METHOD
from pgmstudio.learning.structure.preparation import lone_values, prepare, repeated_columns
from pgmstudio.model import Network
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.model.network import Arc
from pgmstudio.progress import Progress, portion, unwatched

_FEW_CASES = 50


@dataclass(frozen=True)
class Learned:
    network: Network
    #: In natural logarithms, and higher is better. With gaps it is always the BIC of what was seen.
    score: float
    #: By column, why it made no node.
    left_aside: Mapping[str, str]
    notes: tuple[str, ...]
    #: The cases, with their columns matched to the network's nodes.
    dataset: Dataset

    @property
    def arcs(self) -> tuple[Arc, ...]:
        return self.network.arcs

    @property
    def undecided(self) -> tuple[Arc, ...]:
        """The arcs whose direction the data cannot tell."""
        return tuple((parent, node.name) for node in self.network for parent in node.undecided)


def learn(
    data: Data,
    *,
    network: Network | None = None,
    method: str = DEFAULT_METHOD,
    score: str = "bic",
    target: str | None = None,
    knowledge: Knowledge | None = None,
    from_present: bool = False,
    ignore: Iterable[str] = (),
    seed: int = 0,
    progress: Progress = unwatched,
    on_best: OnBestArcs | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Learned:
    """Learn the arcs and fit the tables. The nodes are those of `network`, or else are made from the columns.

    `from_present` starts the search from the network's arcs. Once `stop()` is true, a search ends with its
    best graph so far, which is then fitted.
    """
    if network is not None:
        network.require_plain("Learning the graph")
    dataset = Dataset.of(data, progress=portion(progress, 0, 0.05))
    for column in [ignore] if isinstance(ignore, str) else ignore:
        dataset = dataset.with_choices(dataset.choices.with_column(column, None))
    left_aside: Mapping[str, str] = {}
    new_nodes = network is None
    if network is None:
        prepared = prepare(dataset, progress=portion(progress, 0.05, 0.1))
        network, dataset, left_aside = prepared.network, prepared.dataset, prepared.left_aside
        notes = [*prepared.warnings, *prepared.notes]
    else:
        notes = data_notes(network, dataset)
    knowledge = network.knowledge if knowledge is None else knowledge
    for name in (target, *knowledge.names):
        if name is not None and name in left_aside:
            raise StudioError(f"The column “{name}” was left aside. {left_aside[name]}")
    cases = observe(network, dataset, portion(progress, 0.1, 0.15))
    if new_nodes:
        notes += lone_values(network, cases)
    found = search_graph(
        network, cases, method=method, score=score, target=target, knowledge=knowledge,
        from_present=from_present, seed=seed, progress=portion(progress, 0.15, 0.85), on_best=on_best,
        stop=stop,
    )  # fmt: skip
    recipe = {"method": method, "score": score} | ({"target": target} if target else {})
    rewired = replace(found.applied_to(network), knowledge=knowledge, learned_with=recipe)
    fitted = fit(
        rewired, cases, afresh=True, keep_locked=True, seed=seed, progress=portion(progress, 0.85, 1)
    )
    notes += [*repeated_columns(network, cases), *found.notes, *fitted.notes]
    if cases.cases < _FEW_CASES:
        notes.append(f"With only {cases.cases:g} cases, arcs may well be missing or due to chance.")
    if found.score is None and score != "bic":
        notes.append("As the data have gaps, the score given is the BIC of what was seen.")
    value = -fitted.bic / 2 if found.score is None else found.score
    return Learned(fitted.network, value, left_aside, tuple(notes), dataset)
