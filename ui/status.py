"""The status bar: the size of the model, the probability of the findings, and work under way."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from pgmstudio.errors import ImpossibleFindings
from pgmstudio.model.findings import interventions
from pgmstudio.notation import counted

from .controls import button
from .fields.partition import PartitionLabel
from .jobs import Job
from .session import Session
from .text import describe, label, literal

# Also how long a job must run before it is shown.
POLL_MS = 150
FINDINGS_WIDTH = 340
_WIDTH_STEP = 24
_METHOD_TIP = "Whether the bars are exact, approximate or out of date"


class StatusBar(QStatusBar):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent, sizeGripEnabled=False)
        self._session = session
        self.counts, self.findings, self.method, self.activity = (label(kind="muted") for _ in range(4))
        describe(self.counts, "Size of the model", "Parameters are the table entries that are free to choose")
        describe(self.findings, "Findings", "How likely the model finds this case: P(evidence)")
        describe(self.method, "Method", _METHOD_TIP)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(140)
        self._bar.hide()
        describe(self._bar, "Progress", "How far the work has come")
        self.stop = button("Stop", "Stop this work; nothing is changed", self._stop, "switch")
        self.stop.hide()
        self.partition = PartitionLabel(session)
        for part in (self.counts, self.partition, self.method, self.findings):
            part.setContentsMargins(10, 2, 4, 2)
            self.addWidget(part)
        self.partition.hide()
        # An estimate's long standing must not widen the window.
        self.method.setMinimumWidth(1)
        # A label that changed its size would lay the whole window out again on every click.
        self.findings.setFixedSize(FINDINGS_WIDTH, self.counts.sizeHint().height())
        for widget in (self.activity, self._bar, self.stop):
            self.addPermanentWidget(widget)
        self.setContentsMargins(0, 0, 10, 0)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_activity)
        session.jobs.changed.connect(self._jobs_changed)
        session.changed.connect(self._show_counts)
        session.reasoner.changed.connect(self._show_answer)
        self._show_counts()

    def _show_counts(self) -> None:
        net = self._session.network
        if net.undirected:
            noun = "link" if net.lattice or all(len(node.parents) == 2 for node in net.factors) else "factor"
            sizes = ((len(net.variables), "variable"), (len(net.factors), noun))
        else:
            sizes = ((len(net.variables), "node"), (len(net.arcs), "arc"))
        self.counts.setText(
            " · ".join(counted(*size) for size in (*sizes, (net.free_parameters, "parameter")))
        )
        # Its width changes in steps, so that most edits leave the window's layout alone.
        needed = self.counts.sizeHint()
        self.counts.setFixedSize(needed.width() + -needed.width() % _WIDTH_STEP, needed.height())

    def _show_answer(self) -> None:
        reasoner, forced = self._session.reasoner, len(interventions(self._session.findings))
        count = len(self._session.findings) - forced
        findings = counted(count, "finding") if count else "No findings"
        if not reasoner.fresh:
            # As with the bars, a moment's wait is not shown: a new word would lay the window out again.
            method = "Updating…" if reasoner.dimmed else self.method.text()
        elif reasoner.beliefs is None:
            method = "No answer"
            findings += ", impossible" if isinstance(reasoner.failure, ImpossibleFindings) else ""
        else:
            method, chance = reasoner.beliefs.standing, reasoner.beliefs.chance_of_findings
            findings += f", probability {chance}" if count and chance else ""
        self.findings.setText(f"{findings} · {counted(forced, 'intervention')}" if forced else findings)
        self.method.setText(method)
        remark = reasoner.beliefs.remark if reasoner.fresh and reasoner.beliefs is not None else ""
        self.method.setToolTip(literal(remark or _METHOD_TIP))

    def _job(self) -> Job | None:
        return next((job for job in reversed(self._session.jobs.active) if job.label), None)

    def _jobs_changed(self) -> None:
        if self._job() is None:
            self._poll.stop()
            self._show_activity()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_activity(self) -> None:
        job = self._job()
        self.activity.setText(f"{job.label}…" if job else "")
        self._bar.setVisible(job is not None)
        self.stop.setVisible(job is not None and job.stoppable)
        if job is not None:
            self._bar.setMaximum(0 if job.fraction is None else 100)
            self._bar.setValue(round(100 * (job.fraction or 0)))

    def _stop(self) -> None:
        if (job := self._job()) is not None and job.stoppable:
            self._session.jobs.stop(job)
