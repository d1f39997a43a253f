from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from pgmstudio.ui import theme


def inks(window):
    roles = QPalette.ColorRole.WindowText, QPalette.ColorRole.Base, QPalette.ColorRole.Button
    return [[each.palette().color(role).name() for role in roles] for each in window.findChildren(QWidget)]


def test_a_change_of_theme_reaches_shown_and_hidden_widgets_as_a_full_restyling_would(studio, qapp, qtbot):
    studio.open("asia")
    studio.session.select([studio.session.network.names[0]])
    for title in studio.window.panel:
        studio.window.show_panel(title)
    studio.settle()
    light = inks(studio.window)
    try:
        theme.apply(qapp, dark=True)
        qtbot.wait(2 * theme._TURNS * theme._TURN_MS)
        changed = inks(studio.window)
        qapp.setStyleSheet("")
        theme.apply(qapp, dark=True)
        qapp.processEvents()
        assert changed == inks(studio.window) != light
    finally:
        theme.apply(qapp, dark=False)
