"""Probabilities over time, from a table of steps."""

from os import PathLike

from pgmstudio.analysis.sequences.text import with_bare_values
from pgmstudio.data import Dataset
from pgmstudio.data.sequences import SequenceData, read_sequences, sequence_table
from pgmstudio.errors import ModelError
from pgmstudio.inference.temporal.dispatch import engine_for
from pgmstudio.inference.temporal.results import SequenceBeliefs
from pgmstudio.model import Network


def sequence(net: Network, data: SequenceData, *, ahead: int = 0, by: str | None = None) -> SequenceBeliefs:
    """Likelihood, filtering, smoothing, the most probable path, and a forecast for `ahead` more steps.

    `data` is a frame or a path with a row for each step, or lists by node, with None for a gap.
    `by` names the column that tells several sequences apart, if its heading is not a usual one.
    """
    require_temporal(net)
    if isinstance(data, str | PathLike | Dataset):
        data = with_bare_values(net, sequence_table(net, data))
    return SequenceBeliefs(net, read_sequences(net, data, by=by), engine_for, ahead)


def require_temporal(net: Network) -> None:
    if not net.temporal:
        raise ModelError(
            "A sequence needs a model that changes over time: draw an arc to the next step first."
        )
