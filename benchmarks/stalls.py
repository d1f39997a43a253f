"""How long each feature takes in the real window, and the longest that the window stands still meanwhile.

Each size runs in a fresh process, so every step is a first use. Times are in milliseconds. A row of several
steps gives the longest of each time. With `--size`, each step has a row, in which “Own step” is the
processor time of the window's longest turn: the rest of a stall is spent waiting for other threads.
The system's file dialogs are left out, and questions get their last answer.
"""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

import pgmstudio as pgm
from benchmarks.first_use import Watched, keep_settings_in, watch
from benchmarks.harness import figure, options, print_table
from pgmstudio.model import edits
from pgmstudio.ui import dialogs
from pgmstudio.ui.application import start
from pgmstudio.ui.warming import Preloader

#: The model of each size, and its rows of data, which are always ALARM's.
SIZES = {"usual": ("ALARM", 10_000), "tenfold": ("10 ALARMs", 100_000), "large": ("munin", 1_000_000)}
#: Commands that open a page, or change what the canvas shows.
PAGES = (
    *("compare-saved", "compare-cases", "best-explanations", "joint-table", "sensitivity", "tune"),
    *("factorisation", "moral-graph", "junction-tree", "compare-methods", "learning-curve"),
)
#: Later rows build on these, so they are never left out.
ALWAYS = (
    *("Open", "Select a node", "Select an arc", "Select all", "Add a node", "Copy all"),
    *("Open ALARM again", "Sample", "Export data as CSV", "Import CSV"),
)
#: The rows of the summary that gather several steps, with a pattern for the start of their labels.
FOLDED = {
    "Open or close a model": "Open|Close the model",
    "Select": "Select",
    "Convert to a gate": "Convert to a gate",
    "Add or remove an arc": "(Add|Remove) an arc",
    "Add or remove a node": "(Add|Remove) a node|Undo$",
    "Copy and paste all": "Copy all|Paste all|Undo the paste",
    "Change the theme": "Theme",
    "Show a panel or tab": "Panel|Tab",
    "Arc widths by influence": "Arc widths",
    "Save a case, and compare cases": "Save a case|Page: Compare cases",
    "Export a picture": "Export a picture",
    "Save and reopen": "Save as",
    "Export data as CSV or Parquet": "Export data as (CSV|Parquet)",
    "Show or close the data": "(Show|Close) the data",
    "Fit": "Fit",
    "Validate": "Validate",
    "Learn": "Learn",
}
LIMIT_MS = 50
Rows = Iterator[tuple[str, Callable[[], object]]]


class Step(NamedTuple):
    subject: str
    label: str
    times: Watched
    remarks: tuple[str, ...]

    @property
    def feature(self) -> str:
        folded = (feature for feature, start in FOLDED.items() if re.match(start, self.label))
        return next(folded, self.label.removeprefix("Page: ").removesuffix("…"))


class Tour:
    def __init__(self, folder: Path, patience: float) -> None:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        # The offscreen platform complains of every change of a window's least size.
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
        os.environ["XDG_DATA_HOME"] = str(folder)
        keep_settings_in(str(folder))
        self.folder = self.path = folder
        dialogs.choose_destination = dialogs.choose_file = lambda *given: given[-1](self.path)
        dialogs.ask = lambda *given: [*given[-1].values()][-1]()
        self.app = QApplication(["pgmstudio", "-style", "fusion"])
        self.window = window = start(self.app, None)
        self.session, self.remarks = window.session, []
        window.showNormal()
        window.resize(1920, 1080)
        self.session.notice.connect(lambda text, is_error: is_error and self.remarks.append(text))
        self.patience = QTimer(singleShot=True, interval=round(1000 * patience))
        self.patience.timeout.connect(self.stop)
        watch(lambda: None, lambda: not getattr(window.findChild(Preloader), "finished", False))

    def stop(self) -> None:
        for job in self.session.jobs.active:
            if job.stoppable:
                self.session.jobs.stop(job)
                self.remarks.append("stopped")

    def measure(self, label: str, act: Callable[[], object]) -> Watched:
        self.remarks.clear()
        if label not in ALWAYS:
            self.patience.start()
        # An edit's journal is written a second later, and would be charged to another row.
        self.window.recovery._timer.blockSignals(True)
        # A job that was stopped counts until it has really ended.
        runners = self.session.jobs, self.window.recovery.jobs
        watched = watch(act, lambda: any(jobs.active or jobs._running for jobs in runners), 30)
        self.patience.stop()
        return watched

    def run(self, key: str, file: str | Path = "") -> None:
        self.path = self.folder / file
        assert self.window.commands[key].isEnabled(), key
        self.window.commands[key].trigger()

    def press(self, text: str) -> None:
        buttons = self.window.workbench.currentWidget().findChildren(QAbstractButton)
        if found := [each for each in buttons if each.text().startswith(text) and each.isVisible()]:
            found[0].click()
        else:
            self.remarks.append(f"no {text} button")

    def close_pages(self) -> None:
        while page := self.window.workbench.currentWidget():
            self.window.workbench.close_page(page)

    def model_rows(self, source: Path) -> Rows:
        window, session, command = self.window, self.session, partial(partial, self.run)
        editing = window.canvas.editing
        yield "Open", command("open", source)
        net = session.network
        node = max(net, key=lambda node: (node.distribution.probabilities.size, node.name))
        name, parent = node.name, node.parents[0]
        leaf = next(each for each in reversed(net.names) if not net.children[each])
        uniform = [1 / len(node.states)] * len(node.states)
        yield "Select a node", partial(session.select, [name])
        yield "Enter a finding", partial(session.set_findings, "find", {leaf: net[leaf].states[0]})
        even = partial(edits.set_rows, name=name, rows=[0], values=[uniform])
        yield "Edit a table", partial(session.edit, "edit", even)
        yield "Journal the unsaved model", window.recovery._keep
        yield "Convert to a gate", partial(window.inspector.table.kind.choose, "Noisy-MAX")
        yield "Convert to a gate, and undo", lambda: name not in session.network.tables and session.undo()
        yield "Select an arc", partial(editing.selection.choose, arc=(parent, name))
        yield "Remove an arc", command("delete")
        yield "Add an arc", lambda: parent in session.network[name].parents or editing.connect((parent, name))
        yield "Add a node", command("add-node")
        yield "Add a node, and name it", lambda: QTest.keyClicks(editing.editor.field, "X\r")
        yield "Select a node", partial(session.select, [parent])
        yield "Remove a node", command("delete")
        yield "Undo", session.undo
        yield "Select all", command("select-all")
        yield "Copy all", command("copy")
        yield "Paste all", command("paste")
        yield "Undo the paste", lambda: len(session.network) > 1.5 * len(net) and session.undo()
        yield "Select a node", partial(session.select, [name])
        yield "Arrange", command("arrange")
        for theme in ("dark", "light"):
            yield f"Theme: {theme}", command(f"theme-{theme}")
        for title in window.panel:
            yield f"Panel: {title}", partial(window.show_panel, title)
        for index in (*range(1, window.inspector.count()), 0):
            yield f"Tab: {window.inspector.tabText(index)}", partial(window.inspector.setCurrentIndex, index)
        yield "Arc widths by influence", command("influence")
        yield "Arc widths plain again", command("influence")
        with_case = partial(edits.add_case, name="Timed", findings=session.findings)
        yield "Save a case", partial(session.edit, "save case", with_case)
        for key in PAGES:
            yield f"Page: {window.commands[key].text().replace('&', '')}", command(key)
            self.close_pages()
        for ending in ("png", "svg", "pdf"):
            yield f"Export a picture as {ending.upper()}", command("export", f"picture.{ending}")
        for kind, ending in (("consultation", "pdf"), ("model", "html"), ("model", "pdf")):
            yield f"Report: {kind} as {ending.upper()}", command(f"report-{kind}", f"{kind}.{ending}")
        for kind, ending in (("XMLBIF", "xml"), ("XDSL", "xdsl"), ("native", "json")):
            yield f"Save as {kind}", command("save-as", f"saved.{ending}")
            yield f"Save as {kind}, reopen", command("open", f"saved.{ending}")
        yield "Close the model", command("new")

    def data_rows(self, source: Path, count: int) -> Rows:
        command = partial(partial, self.run)
        yield "Open ALARM again", command("open", source)
        yield "Sample", command("sample-cases")
        self.window.workbench.currentWidget().rows.setValue(count)
        yield "Sample", partial(self.press, "Draw cases")
        yield "Export data as CSV", command("export-data", "data.csv")
        yield "Export data as Parquet", command("export-data", "data.parquet")
        yield "Export data as XLSX", command("export-data", "data.xlsx")
        yield "Import CSV", command("import-data", "data.csv")
        yield "Show the data", command("show-data")
        for verb, key in (("Fit", "fit-tables"), ("Validate", "test-model"), ("Learn", "learn-graph")):
            yield f"{verb}: open the page", command(key)
            yield verb, partial(self.press, verb)
            if verb != "Validate":
                yield f"{verb}: apply", partial(self.press, "Apply")
        yield "Review the graph", command("review-graph")
        yield "Close the data", command("close-data")


def tenfold(source: Path, folder: Path) -> Path:
    net = alarm = pgm.load(source)
    for _ in range(9):
        net = edits.paste(net, edits.Fragment(alarm, alarm.names))
    pgm.save(net.with_nodes(replace(node, position=None) for node in net), path := folder / "tenfold.json")
    return path


def steps(size: str, shared: Path, words: list[str], patience: float) -> Iterator[Step]:
    (title, count), alarm = SIZES[size], shared / "alarm.bif"
    with tempfile.TemporaryDirectory() as name:
        tour = Tour(folder := Path(name), patience)
        large = shared / "networks/munin.bif.gz"
        source = alarm if size == "usual" else large if size == "large" else tenfold(alarm, folder)
        for subject, rows in (
            (title, tour.model_rows(source)),
            (f"{count:,} rows", tour.data_rows(alarm, count)),
        ):
            for label, act in rows:
                wanted = not words or any(word.lower() in f"{subject}: {label}".lower() for word in words)
                if wanted or label in ALWAYS:
                    times = tour.measure(label, act)
                    yield Step(subject, label, times, tuple(dict.fromkeys(tour.remarks)))
        tour.window.close_without_asking()
        # The offscreen platform would destroy what was copied after Python has ended, and crash.
        tour.app.clipboard().clear()


def by_feature(size: str, shared: Path, words: list[str], patience: float) -> dict[str, list[Step]]:
    features: dict[str, list[Step]] = {}
    for step in steps(size, shared, words, patience):
        features.setdefault(step.feature, []).append(step)
    return features


def cell(folded: list[Step]) -> str:
    result, stall, _ = map(max, zip(*(step.times for step in folded), strict=True))
    remarks = "; ".join(dict.fromkeys(remark for step in folded for remark in step.remarks))
    return f"{result:,.0f} / {stall:,.0f}" + f" ({remarks})" * bool(remarks)


def summarise(shared: Path, words: list[str], patience: float) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        sizes = [fresh.submit(by_feature, size, shared, words, patience).result() for size in SIZES]
    features = dict.fromkeys(feature for size in sizes for feature in size)
    print_table(
        ("Result / longest stall, ms", *(f"{title}; {count:,} rows" for title, count in SIZES.values())),
        ([each, *(cell(size[each]) if each in size else "" for size in sizes)] for each in features),
    )
    over = (
        f"{sum(any(step.times.stall > LIMIT_MS for step in folded) for folded in size.values())} on {title}"
        for size, (title, _) in zip(sizes, SIZES.values(), strict=True)
    )
    print(f"\nRows with a stall over {LIMIT_MS} ms, of {len(features)}: {', '.join(over)}.")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows that have one of these words")
    parser.add_argument("--size", choices=SIZES, help="run only this size, and list every step")
    parser.add_argument("--patience", type=float, default=3, help="seconds after which Stop is pressed")
    given = parser.parse_args()
    asked = given.shared.absolute(), given.words, given.patience
    if given.size is None:
        summarise(*asked)
        return
    print_table(
        ("Feature", "Result", "Longest stall", "Own step", "Remarks"),
        (
            [f"{subject}: {label}", *map(figure, times), "; ".join(remarks)]
            for subject, label, times, remarks in steps(given.size, *asked)
        ),
    )


if __name__ == "__main__":
    main()
