"""An existing graph, held against data."""

from dataclasses import dataclass

from pgmstudio.data import Data, Dataset, data_notes, observe
from pgmstudio.errors import StudioError
from pgmstudio.learning.structure.claims import Claims, check_claims
from pgmstudio.learning.structure.holding import unseen
from pgmstudio.learning.structure.suggestions import Suggestion, review_notes, suggest_arcs
from pgmstudio.model import Network
from pgmstudio.progress import Progress, portion, unwatched


@dataclass(frozen=True)
class Review:
    suggestions: tuple[Suggestion, ...]
    claims: Claims
    notes: tuple[str, ...]


def review(net: Network, data: Data, *, score: str = "bic", progress: Progress = unwatched) -> Review:
    """The changes that the data suggest, and the independences that they reject."""
    net.require_plain("Reviewing the arcs")
    dataset = Dataset.of(data)
    observations = observe(net, dataset, portion(progress, 0, 0.1))
    if len(net) - len(unseen(net, observations)) < 2:
        raise StudioError("A review needs values for at least two nodes. Match the columns to nodes first.")
    return Review(
        suggest_arcs(net, observations, score, portion(progress, 0.1, 0.5)),
        check_claims(net, observations, progress=portion(progress, 0.5, 1)),
        (*data_notes(net, dataset), *review_notes(net, observations)),
    )
