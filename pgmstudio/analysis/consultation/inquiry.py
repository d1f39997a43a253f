"""One hypothesis under parts of the findings: all that an explanation is made from."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from pgmstudio.analysis.wording.chance import Chance
from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model import Findings
from pgmstudio.progress import Progress

if TYPE_CHECKING:
    from pgmstudio.inference import Engine


class Inquiry:
    """`without` and `alone` each take a propagation per finding, and only when first read.

    They leave out the findings for which there is no answer: an observation may be possible only thanks to
    an intervention.
    """

    def __init__(
        self, engine: Engine, findings: Findings, name: str, states: str | Iterable[str], progress: Progress
    ) -> None:
        self.network, self.findings = engine.network, findings
        self.node = engine.network[name]
        self.states = self.node.chosen(states)
        self._chosen = [state in self.states for state in self.node.states]
        self._engine, self._progress, self._asked = engine, progress, 0
        self.prior, self.posterior = self.given(()), self.given(findings)

    def given(self, names: Iterable[str]) -> Chance:
        self._progress(min(self._asked / (3 * len(self.findings) + 2), 1))
        self._asked += 1
        beliefs = self._engine.exact_query({name: self.findings[name] for name in names})
        return Chance.of(beliefs.vector(self.node.name).tolist(), self._chosen)

    @cached_property
    def without(self) -> dict[str, Chance]:
        return self._each(
            (name, [other for other in self.findings if other != name]) for name in self.findings
        )

    @cached_property
    def alone(self) -> dict[str, Chance]:
        return self._each((name, [name]) for name in self.findings)

    def _each(self, parts: Iterable[tuple[str, list[str]]]) -> dict[str, Chance]:
        answers = {}
        for name, part in parts:
            try:
                answers[name] = self.given(part)
            except ImpossibleFindings:
                continue
        return answers
