"""The Validate page: how well the model predicts one node of the open cases."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from pgmstudio.data import DATA_FORMATS, Dataset, write_table
from pgmstudio.data.columns import assign
from pgmstudio.learning.structure.methods import DEFAULT_METHOD, method_named
from pgmstudio.learning.validation.prediction import Prediction, predict
from pgmstudio.learning.validation.targets import usual_positive, usual_target
from pgmstudio.learning.validation.validating import Validation, refitting, relearning, validate
from pgmstudio.learning.validation.verdict import beside_baseline, verdict
from pgmstudio.model import Network
from pgmstudio.model.document import Change
from pgmstudio.notation import counted
from pgmstudio.progress import Progress, portion

from ..controls import Column, Message, across, button, choice, down
from ..data.path import own_notes
from ..dialogs import choose_destination
from ..fitting.options import FitOptions
from ..session import Session
from ..task import Task
from ..text import describe, label
from .curves import Curves
from .figures import Figures

AS_IS = "The model as it is"
METHODS = {
    "10-fold cross-validation": partial(validate, folds=10),
    "5-fold cross-validation": partial(validate, folds=5),
    "Hold out 30% of the cases": partial(validate, hold_out=0.3),
    AS_IS: partial(validate, as_is=True),
}
NO_DATA = "Import data, to see how well the model predicts its cases or to save its predictions."
NO_NODES = "The model has no nodes yet. Make some from the columns, on the Columns page."
READY = (
    "Choose the node to predict, and press Validate. Cross-validation fits the tables to most of the cases "
    "and predicts the rest, in turn. Your model is not changed."
)
OUTDATED = "The model, the data or the way of fitting has changed. Press Validate again."
_METHOD_TIP = (
    "The first three fit the tables afresh by the Fit page's method, without the cases to be predicted. "
    "Take the model as it is only for cases that played no part in making it"
)
FLATTERED = (
    "The arcs were learned from data. If these are the same cases, the figures flatter the model: "
    "tick “Relearn the arcs”."
)


class ValidationPage(QWidget):
    def __init__(
        self,
        session: Session,
        import_data: Callable[[], object],
        fit_options: Callable[[], FitOptions | None],
    ) -> None:
        super().__init__()
        self._session, self._fit_options = session, fit_options
        #: The Fit page's choice when the last validation began, if that test fitted anything.
        self._fitted_with: dict[str, object] | None = None
        #: Always for the present model, cases and choices.
        self.result: Validation | None = None
        self._outdated = False
        self._rules = self._present_rules()
        self._learned = False
        self._chosen: str | None = None
        self._listed: tuple[Network, Dataset | None] | None = None
        self.target = choice("Target", "The node to predict from all the other columns of each case")
        self.target.setMinimumContentsLength(16)
        self.method = QComboBox()
        self.method.addItems(list(METHODS))
        describe(self.method, "Kind of validation", _METHOD_TIP)
        self.seed = QSpinBox(prefix="Shuffle ", maximum=9999)
        describe(self.seed, "Seed", "The random seed. Another number splits the cases in another way.")
        self.relearn = QCheckBox("Relearn the arcs")
        tip = "Learn the graph again in each fold, without the cases to be predicted, as is fair"
        describe(self.relearn, "Relearn the arcs", tip)
        self._task = Task(
            session, "Validate", "Predict each case, and compare. The model is not changed", self._start
        )
        self._predict = button(
            "Predict…",
            "Save the cases with the model's probabilities for the target beside them",
            self.predict,
        )
        self._import = button("Import data…", "Read cases from a spreadsheet", import_data, "primary")
        self.message = label(wrap=True)
        self.error = Message("error")
        self.warning, self.notes = Message("caution"), label(kind="muted", wrap=True)
        self.figures, self.curves = Figures(), Curves(session.jobs)
        self._controls, self._results = QWidget(), QWidget()
        self._arrange()
        self.target.activated.connect(self._choose_target)
        self.method.activated.connect(self._forget)
        self.relearn.clicked.connect(self._forget)
        self.seed.valueChanged.connect(self._forget)
        session.changed.connect(self._model_changed)
        session.data_changed.connect(self._outdate)
        self._task.changed.connect(self._refresh)
        self._refresh()

    def _arrange(self) -> None:
        options = label("Predict"), self.target, label("with"), self.method, self.seed, self.relearn
        across(*options, None, self._predict, self._task.button, on=self._controls)
        across((self.figures, 3), (self.curves, 4), on=self._results).setSpacing(24)
        top = self._controls, self.error, self.message, self.warning, across(self._import, None)
        body = Column("Validation")
        body.column.addLayout(down(*top, (self._results, 1), self.notes, (None, 0)))
        down(body, on=self)

    def showEvent(self, event: QShowEvent) -> None:
        if self._fitted_with not in (None, self._prior()):
            self._outdate()
        self._refresh()
        super().showEvent(event)

    def predict(self) -> None:
        net, data, target = self._session.network, self._session.data, self.target.currentData()
        if data is None or target is None:
            return

        def write(path: Path, progress: Progress) -> Prediction:
            data.check_destination(path)
            prediction = predict(net, data, [target], progress=portion(progress, 0, 0.7))
            write_table(prediction.frame, path, portion(progress, 0.7, 1))
            return prediction

        def tell(path: Path, prediction: Prediction) -> None:
            saved = f"Saved {counted(prediction.frame.height, 'row')} with predictions to {path.name}."
            self._session.tell(" ".join([saved, *prediction.warnings, *prediction.notes]))

        def start(path: Path) -> None:
            work, done = partial(write, path), partial(tell, path)
            self._session.jobs.submit(f"predict {path}", work, done, label="Predicting", stoppable=True)

        kinds = {name: kind.extensions for name, kind in DATA_FORMATS.items() if kind.writable}
        choose_destination(self, "Save predictions", kinds, f"{Path(data.name).stem} predictions", start)

    def _start(self) -> None:
        self.seed.interpretText()
        self._forget()
        if (data := self._session.data) is not None:
            method, net = METHODS[self.method.currentText()], self._session.network
            seed, prior = self.seed.value(), self._prior()
            self._fitted_with = None if self.method.currentText() == AS_IS else prior
            learner = refitting(seed=seed, **prior)
            if self._relearns():
                recipe = net.learned_with
                target = recipe["target"] if recipe.get("target") in net else self.target.currentData()
                learner = relearning(learner, self._graph_method(), target, seed, recipe.get("score", "bic"))
            test = partial(method, net, data, self.target.currentData(), seed=seed, learner=learner)

            def work(progress: Progress) -> Validation:
                result = test(progress=progress)
                # The scores remember their figures, so the GUI thread will only look them up.
                beside_baseline(result.scores)
                return result

            self._task.run("Validating", work, self._present)

    def _relearns(self) -> bool:
        return self.relearn.isChecked() and self.method.currentText() != AS_IS

    def _graph_method(self) -> str:
        return self._session.network.learned_with.get("method", DEFAULT_METHOD)

    def _present_rules(self) -> object:
        net = self._session.network
        return [node.locked for node in net], net.knowledge, net.learned_with

    def _prior(self) -> dict[str, Any]:
        options = self._fit_options()
        return options.prior() if options else {}

    def _method_wording(self, result: Validation) -> str:
        options = self._fit_options() if self._fitted_with else None
        wording = result.method + (f"; as on the Fit page: {options.wording()}." if options else ".")
        if self._relearns():
            title = method_named(self._graph_method()).title
            wording += f" Each fold learned its own arcs ({title}), so this judges the method, not your arcs."
        return wording

    def _present(self, result: Validation) -> None:
        self.result = result
        self.figures.present(result.scores)
        self.curves.present(result.scores, usual_positive(result.scores))
        self._refresh()

    def _choose_target(self) -> None:
        self._chosen = self.target.currentData()
        self._forget()
        recipe = self._session.network.learned_with
        # What a learned model is to predict is also its diagnosis, unless its graph was built around another.
        if recipe and not method_named(self._graph_method()).needs_target:
            aimed = {**recipe, "target": self._chosen}
            self._session.edit("choose the target", lambda net: replace(net, learned_with=aimed))

    def _model_changed(self, change: Change) -> None:
        before, self._rules = self._rules, self._present_rules()
        if change & Change.MODEL or before != self._rules:
            self._outdate()
        elif self.isVisible():
            self._list_targets()

    def _outdate(self) -> None:
        self._forget(outdated=self._outdated or self.result is not None or self._task.running)

    def _forget(self, *_: object, outdated: bool = False) -> None:
        self.result, self._outdated = None, outdated
        self._task.stop()
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        result, has_data = self.result, self._session.data is not None
        ready = has_data and len(self._session.network) > 0
        self._list_targets()
        net, fits = self._session.network, self.method.currentText() != AS_IS
        if (learned := bool(net.learned_with) or any(node.undecided for node in net)) != self._learned:
            self._learned = learned
            self.relearn.setChecked(learned)
        self.relearn.setEnabled(fits)
        flattered = [FLATTERED] if learned and fits and not self._relearns() else []
        advice = (OUTDATED if self._outdated else READY) if ready else NO_NODES if has_data else NO_DATA
        self.message.setText(
            verdict(result.scores) if result else "Validating…" if self._task.running else advice
        )
        self.warning.setText(" ".join([*flattered, *result.warnings]) if result else "")
        notes = [self._method_wording(result), *result.notes] if result else []
        self.notes.setText(" ".join(own_notes(notes, self._session.data)))
        self._controls.setVisible(ready)
        self._import.setVisible(not has_data)
        self._results.setVisible(result is not None)
        self.error.setText(self._task.error)
        self.setFocusProxy(self.target if ready else self._import)

    def _list_targets(self) -> None:
        net, data = self._session.network, self._session.data
        if self._listed is not None and self._listed[0] is net and self._listed[1] is data:
            return
        self._listed = net, data
        self.target.clear()
        if data is None or not len(net):
            return
        for node in net:
            self.target.addItem(node.label, node.name)
        kept = self.result.scores.target.name if self.result else self._chosen
        if kept is None or kept not in net:
            kept = usual_target(net, set(assign(net, data).nodes.values()))
        self.target.setCurrentIndex(net.names.index(kept))
