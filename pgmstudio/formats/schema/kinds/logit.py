"""The record of a logit."""

from typing import ClassVar, Literal, Self

from pgmstudio.formats.numbers.tables import Family
from pgmstudio.formats.schema.kinds import named
from pgmstudio.formats.schema.kinds.base import KindRecord
from pgmstudio.model.kinds import Kind
from pgmstudio.model.kinds.logit import Logit


class LogitRecord(KindRecord, tag="logit", kw_only=True):
    """With odds ratios, `base` has the probabilities at the baselines. With weights it has the intercepts."""

    saves: ClassVar[type[Kind]] = Logit

    scale: Literal["odds ratios", "weights"]
    reference: str
    base: list[float]
    baselines: dict[str, str]
    effects: dict[str, list[list[float]]]

    @classmethod
    def of(cls, kind: Kind, family: Family) -> Self:
        assert isinstance(kind, Logit)
        baselines = zip(family.parents, family.states, kind.baselines, strict=False)
        return cls(
            scale="odds ratios" if kind.ratios else "weights",
            reference=family.states[-1][kind.reference],
            base=kind.base.tolist(),
            baselines={parent: states[baseline] for parent, states, baseline in baselines},
            effects=named.written_blocks(family, kind.blocks),
        )

    def to_kind(self, family: Family) -> Logit:
        baselines = named.by_parent(family, self.baselines, "a baseline")
        return Logit(
            named.checked_blocks(family, self.effects, "effects"),
            named.checked_row(family, self.base, "base"),
            named.state_index(family, self.reference),
            tuple(named.state_index(family, state, axis) for axis, state in enumerate(baselines)),
            self.scale == "odds ratios",
        )
