"""How soon the real window shows a lattice's probabilities, and the longest that it is held meanwhile.

Times are in milliseconds, once a smaller lattice has loaded the kernels. “Longest step” is the processor
time of the window's longest stretch of work, and “longest wait” adds the time lost to other threads.
"""

import os
import time
from collections.abc import Callable, Iterator

from benchmarks.harness import figure, options, print_table


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[16, 100])
    sides = parser.parse_args().sides
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QLineEdit

    from pgmstudio.model import Network
    from pgmstudio.ui.application import prepare
    from pgmstudio.ui.lattice.view import LatticeView
    from pgmstudio.ui.opening import Origin
    from pgmstudio.ui.window import MainWindow

    app = QApplication([])
    prepare(app)
    window = MainWindow()
    window.show()
    session = window.session

    def timed(act: Callable[[], object]) -> list[str]:
        start, before, steps, waits = time.perf_counter(), session.document, [], []
        # The last turn paints the answer.
        turns_left = 2
        while turns_left:
            began, used = time.perf_counter(), time.thread_time()
            act()
            steps.append(time.thread_time() - used)
            waits.append(time.perf_counter() - began)
            act = app.processEvents
            turns_left -= session.document is not before and session.reasoner.fresh
            time.sleep(0.002)
        beliefs = session.reasoner.beliefs
        assert beliefs is not None, session.reasoner.failure
        spans = max(steps), max(waits), time.perf_counter() - start
        return [*(figure(1000 * span) for span in spans), beliefs.method]

    def entering(field: QLineEdit, text: str) -> Callable[[], object]:
        field.selectAll()
        QTest.keyClicks(field, text)
        return lambda: QTest.keyClick(field, Qt.Key.Key_Return)

    def rows(side: int) -> Iterator[list[str]]:
        window.commands["new-lattice"].trigger()
        fields = window.workbench.currentWidget().fields
        entering(fields["Rows"], str(side))
        yield [f"{side} × {side}: generate and show", *timed(entering(fields["Columns"], str(side)))]
        view = window.findChild(LatticeView)
        yield [f"{side} × {side}: enter a finding", *timed(lambda: QTest.keyClick(view.beliefs, "2"))]
        yield [f"{side} × {side}: change the temperature", *timed(entering(view.temperature.number, "3"))]
        window.file.replace(Network(), Origin(Network()))

    measured = [row for side in (4, 50, *sides) for row in rows(side)][6:]
    print_table(["Lattice", "Longest step", "Longest wait", "First probabilities", "Method"], measured)
    window.close_without_asking()


if __name__ == "__main__":
    main()
