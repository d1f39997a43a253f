"""All that the Diagnosis panel shows, worked out on a worker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgmstudio.analysis.consultation.conflict import conflict
from pgmstudio.analysis.consultation.diagnosis import (
    LEADING,
    UNEXPLAINED,
    Consultation,
    Diagnosis,
    diagnose,
    differential,
)
from pgmstudio.analysis.consultation.explanation import summarise
from pgmstudio.analysis.sensitivity.leaning import warning_for
from pgmstudio.errors import TooLarge
from pgmstudio.model import Findings
from pgmstudio.notation import approximate
from pgmstudio.progress import Progress

if TYPE_CHECKING:
    from pgmstudio.inference import Engine


@dataclass(frozen=True)
class Answer:
    consultation: Consultation
    #: The line that the user picked, if it is still in the differential.
    picked: Diagnosis | None
    sentence: str
    warning: str


@dataclass(frozen=True)
class Question:
    node: str | None
    #: Which of the node's lines was picked, if it has several.
    states: tuple[str, ...]
    several: bool
    per_cost: bool

    def answer(self, engine: Engine, findings: Findings, progress: Progress) -> Answer:
        lines = differential(engine, findings, progress) if self.node else ()
        own = [line for line in lines if line.node == self.node]
        picked = own[0] if len(own) == 1 else next((line for line in own if line.states == self.states), None)
        if engine.network.continuous:
            consultation = diagnose(engine, findings, progress=progress)
            return Answer(consultation, picked, "", _approximation(consultation.diagnoses))
        target = picked if picked and len(own) > 1 else self.node
        consultation = diagnose(
            engine,
            findings,
            None if self.several else target,
            leading=LEADING if self.several else 1,
            per_cost=self.per_cost,
            progress=progress,
        )
        if consultation.caveat:
            return Answer(consultation, picked, "", consultation.caveat)
        subject = picked or next(iter(own or consultation.diagnoses), None)
        try:
            remarks = _remarks(engine, findings, subject, progress)
        except TooLarge as error:
            remarks = "", f"{UNEXPLAINED} {error}"
        return Answer(consultation, picked, *remarks)


def _approximation(lines: tuple[Diagnosis, ...]) -> str:
    warning = "These are approximate. Advice near its threshold may be wrongly given or left out."
    return warning if approximate(line.probability for line in lines) else ""


def _remarks(
    engine: Engine, findings: Findings, subject: Diagnosis | None, progress: Progress
) -> tuple[str, str]:
    """The sentence of reasons, and any warning."""
    sentence = (
        summarise(engine, findings, subject.node, subject.states, progress) if subject and findings else ""
    )
    clash = conflict(engine, findings, progress=progress)
    leaning = warning_for(engine, findings, subject.node, subject.states) if subject else ""
    return sentence, f"{clash.sentence if clash else ''} {leaning}".strip()
