"""Colours, type and icons. Light and dark follow the system unless the user picks one."""

import json
from dataclasses import asdict, dataclass
from functools import cache, partial
from importlib.resources import files
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from string import Template

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from pgmstudio.model import Role

FONT_FAMILIES = ["Inter", "Segoe UI", ".AppleSystemUIFont", "Noto Sans", "Liberation Sans", "DejaVu Sans"]
#: Hidden widgets take a new theme after the window has shown it, in a few turns.
_TURNS, _TURN_MS = 3, 100
_POLISHED = Qt.WidgetAttribute.WA_WState_Polished
_ICON_SIZES = (16, 24, 32, 48)
_ICON_COLOURS = {QIcon.Mode.Normal: "#7b879b", QIcon.Mode.Disabled: "#507b879b"}


@dataclass(frozen=True)
class Colours:
    canvas: str
    surface: str
    #: Buttons, table headers and the tracks of bars.
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    accent_soft: str
    on_accent: str
    arc: str
    #: The header and the bars of a node with a finding.
    observed: str
    observed_soft: str
    on_observed: str
    #: Stands in for `observed` where the finding is an intervention.
    forced: str
    diagnosis: str
    diagnosis_soft: str
    neutral: str
    neutral_soft: str
    warning: str
    warning_soft: str
    error: str
    error_soft: str
    success: str

    def of_role(self, role: Role | None) -> tuple[str, str]:
        """The colour of a node's bars, and that of its header."""
        if role is Role.DIAGNOSIS:
            return self.diagnosis, self.diagnosis_soft
        if role is Role.FINDING:
            return self.accent, self.accent_soft
        return self.neutral, self.neutral_soft


LIGHT = Colours(
    canvas="#f5f6f8",
    surface="#ffffff",
    raised="#eff1f5",
    border="#d9dee7",
    text="#1c2430",
    muted="#636f83",
    accent="#2166c9",
    accent_soft="#e4edfb",
    on_accent="#ffffff",
    arc="#949eb0",
    observed="#1c2430",
    observed_soft="#e1e6ef",
    on_observed="#ffffff",
    forced="#6b35b8",
    diagnosis="#c25618",
    diagnosis_soft="#fdeee3",
    neutral="#66738a",
    neutral_soft="#eef0f4",
    warning="#8f6200",
    warning_soft="#fdf3d3",
    error="#bd2431",
    error_soft="#fde8e9",
    success="#1d7a46",
)
DARK = Colours(
    canvas="#1a1e25",
    surface="#242933",
    raised="#313845",
    border="#3e4756",
    text="#e6eaf1",
    muted="#9ba6b8",
    accent="#68a3f5",
    accent_soft="#273c5c",
    on_accent="#0d1624",
    arc="#6c778a",
    observed="#e6eaf1",
    observed_soft="#3a4354",
    on_observed="#141820",
    forced="#c3a2f5",
    diagnosis="#ef9157",
    diagnosis_soft="#4a3326",
    neutral="#98a5bb",
    neutral_soft="#343b49",
    warning="#e8bd55",
    warning_soft="#463c1f",
    error="#f58a91",
    error_soft="#4e282d",
    success="#6bd097",
)

_current = LIGHT


def colours() -> Colours:
    """Read at paint time. A widget hears of a new theme through a `PaletteChange` event."""
    return _current


def font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    chosen = QFont(FONT_FAMILIES)
    chosen.setPixelSize(pixels)
    chosen.setWeight(weight)
    return chosen


@cache
def icon(name: str) -> QIcon:
    """A Material Design icon, in a grey that suits both themes."""
    family, codes = _icon_font()
    made, lettering = QIcon(), QFont(family)
    for size, (mode, colour) in product(_ICON_SIZES, _ICON_COLOURS.items()):
        picture = QPixmap(size, size)
        picture.fill(Qt.GlobalColor.transparent)
        lettering.setPixelSize(round(0.875 * size))
        with QPainter(picture) as painter:
            painter.setFont(lettering)
            painter.setPen(QColor(colour))
            painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        made.addPixmap(picture, mode)
    return made


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """Its family and its codes by name. QtAwesome ships it, but is slow to import."""
    package = find_spec("qtawesome")
    assert package is not None and package.origin is not None
    fonts = Path(package.origin).with_name("fonts")
    font_file, codes = (next(fonts.glob(f"materialdesignicons6-*.{kind}")) for kind in ("ttf", "json"))
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font_file)))
    return families[0], json.loads(codes.read_bytes())


def is_chosen(choice: str) -> bool:
    return QSettings().value("theme", "system") == choice


def choose(choice: str) -> None:
    """Remember and apply system, light or dark."""
    QSettings().setValue("theme", choice)
    if isinstance(app := QApplication.instance(), QApplication):
        apply(app)


def apply(app: QApplication, dark: bool | None = None) -> None:
    global _current
    if dark is None:
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = is_chosen("dark") or (is_chosen("system") and system_is_dark)
    _current = DARK if dark else LIGHT
    app.setFont(font(13))
    if is_change := bool(app.styleSheet()):
        # The style forgets its widgets, or a new sheet would restyle each of them once for every ancestor.
        app.style().unpolish(app)
    folder = Path(str(files("pgmstudio.resources")))
    sheet = Template((folder / "studio.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(_current), folder=folder.as_posix()))
    app.setPalette(_palette(_current))
    if is_change:
        polished = [each for each in app.allWidgets() if each.testAttribute(_POLISHED)]
        _recolour([each for each in polished if each.isVisible()])
        hidden = [each for each in polished if not each.isVisible()]
        for turn in range(_TURNS):
            QTimer.singleShot(_TURN_MS * (turn + 1), app, partial(_recolour, hidden[turn::_TURNS]))


def _recolour(widgets: list[QWidget]) -> None:
    """The themes differ in colour alone, so nothing needs to be laid out again."""
    style = QApplication.style()
    for widget in filter(isValid, widgets):
        style.polish(widget)
        QWidget.update(widget)


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.raised), QColor(scheme.surface))
    text_roles = (role.WindowText, role.Text, role.ButtonText)
    for colour, roles in (
        (scheme.surface, (role.Window, role.Base)),
        (scheme.raised, (role.Button, role.AlternateBase)),
        (scheme.text, text_roles),
        (scheme.muted, (role.PlaceholderText,)),
        (scheme.accent, (role.Highlight, role.Link, role.Accent)),
        (scheme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.arc))
    return palette
