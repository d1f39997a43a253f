import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow

from pgmstudio.model import Network, Node, Table
from pgmstudio.ui.actions import Actions
from pgmstudio.ui.canvas.commands import canvas_commands
from pgmstudio.ui.canvas.view import Canvas

LEFT = Qt.MouseButton.LeftButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
YES_NO = ("Yes", "No")


def clinic():
    """Flu → Fever → Sweat, and Cold on its own. The numbers are illustrative."""
    fever = Table([[0.1, 0.3, 0.6], [0.8, 0.15, 0.05]])
    sweat = Table([[0.05, 0.95], [0.4, 0.6], [0.9, 0.1]])
    return Network(
        (
            Node("Flu", YES_NO, (), Table([0.2, 0.8]), position=(0, 0)),
            Node("Cold", YES_NO, (), Table([0.3, 0.7]), title="Common cold", position=(300, 0)),
            Node("Fever", ("None", "Mild", "High"), ("Flu",), fever, position=(0, 180)),
            Node("Sweat", YES_NO, ("Fever",), sweat, position=(300, 340)),
        )
    )


def pixels_of(image, colour):
    """How many pixels have just this colour."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum())


class User:
    """A canvas with its commands in a bare window, worked by mouse and keys."""

    def __init__(self, qtbot, session, settle):
        self.session, self._settle = session, settle
        self.window = QMainWindow()
        self.canvas = Canvas(session)
        self.port = self.canvas.viewport()
        self.window.setCentralWidget(self.canvas)
        self.commands = Actions(self.window, session)
        self.commands.add(canvas_commands(self.canvas))
        self.notices = []
        session.notice.connect(lambda text, _: self.notices.append(text))
        session.changed.connect(lambda _: self.commands.refresh())
        session.selection_changed.connect(self.commands.refresh)
        qtbot.addWidget(self.window)
        self.window.resize(1100, 800)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.canvas.setFocus()

    @property
    def net(self):
        return self.session.network

    def open(self, net):
        self.session.open(net)
        self.settle()

    def settle(self):
        self._settle(self.session)

    def at(self, x, y):
        return self.canvas.mapFromScene(QPointF(x, y))

    def head(self, name):
        return self.canvas.header_point(name)

    def handle(self, name):
        rect = self.canvas.drawing.cards[name].rect
        return self.at(rect.center().x(), rect.bottom()) + QPoint(0, 6)

    def click(self, point, keys=PLAIN):
        QTest.mouseClick(self.port, LEFT, keys, point)

    def double_click(self, point):
        QTest.mouseDClick(self.port, LEFT, PLAIN, point)

    def hold(self, start, end, button=LEFT):
        QTest.mousePress(self.port, button, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(self.port, point)
            self.port.repaint()

    def release(self, point, button=LEFT):
        QTest.mouseRelease(self.port, button, PLAIN, point)

    def drag(self, start, end, button=LEFT):
        self.hold(start, end, button)
        self.release(end, button)

    def press(self, *keys):
        for each in keys:
            combination = QKeySequence(each)[0]
            QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def steps(self):
        """How many undo steps there are."""
        history, count = self.session.history, 0
        while history.undo_label is not None:
            history.undo()
            count += 1
        for _ in range(count):
            history.redo()
        return count

    def bar_pixels(self, name, state, colour):
        card = self.canvas.drawing.cards[name]
        row = self.canvas.to_view(card.row(card.node.index(state))).toRect().adjusted(-4, 0, 4, 0)
        return pixels_of(self.port.grab(row).toImage(), colour)


@pytest.fixture
def user(qtbot, session, settle):
    made = User(qtbot, session, settle)
    made.open(clinic())
    yield made
    QApplication.clipboard().clear()
