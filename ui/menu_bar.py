"""The menu bar: where each command stands, and the letter that chooses it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu

from .actions import Actions

#: Commands' keys with "|" for a separator, or a submenu's title and its keys.
Entry = str | tuple[str, str]

# fmt: off
MENUS: dict[str, Sequence[Entry]] = {
    "&File": (
        ("New", "new new-from-data new-field new-lattice | new-window"),
        "open examples recover | save save-as",
        ("Export", "report-consultation report-model export"),
        ("Compare versions", "compare-saved compare-file"),
        "| close-page close quit",
    ),
    "&Edit": (
        "undo redo | cut copy paste duplicate delete | rename edit-table",
        ("Colour", "colour-red colour-orange colour-yellow colour-green colour-blue colour-purple | "
                   "colour-none"),
        "| select-all find",
    ),
    "&View": (
        "fit zoom-in zoom-out zoom-100 |",
        ("Show", "compact influence uncertainty | factor-squares heat-map"),
        ("Theme", "theme-system theme-light theme-dark"),
        "| palette overview panels detach | next-area previous-area",
    ),
    "&Network": (
        "add-node add-child",
        ("Add other", "add-measurement add-factor add-note | draw-plate"),
        "| connect connect-next",
        ("Arc", "next-arc | reverse-arc reconnect-child reconnect-parent | "
                "confirm-direction require-arc forbid-arc"),
        "| arrange",
        ("Align", "align-left align-centre align-right | align-top align-middle align-bottom | "
                  "distribute-across distribute-down | align-grid snap"),
        "|",
        ("Convert", "make-continuous make-discrete spread-from-parent | unroll to-factor-graph"),
    ),
    "F&indings": (
        "add-finding enter-measurement uncertain-finding force-state | retract-finding clear-findings | "
        "save-case compare-cases",
    ),
    "&Data": (
        "import-data sample-cases export-data close-data | match-data show-data discretise | "
        "learn-graph review-graph fit-tables test-model | learning-curve predict",
    ),
    "&Analyse": (
        "diagnose explain",
        ("Questions", "best-explanations joint-table"),
        "timeline show-plate covariance | sensitivity tune show-checks add-check |",
        ("Graph", "light-connected light-ancestors light-descendants light-blanket | trails factorisation"),
        ("Structure", "moral-graph factor-graph junction-tree"),
        ("Method", "method_auto method_junction-tree method_cutset method_weighting method_gibbs "
                   "method_loopy | compare-methods"),
    ),
    "&Help": ("tutorial manual help | about",),
}
# fmt: on


def _parts(entries: Sequence[Entry]) -> Iterator[tuple[str, list[str]]]:
    """Each run of keys, with its submenu's title if it has one."""
    for entry in entries:
        title, keys = ("", entry) if isinstance(entry, str) else entry
        yield title, keys.split()


#: By a command's key: its menu, and its submenu if it has one.
PLACES = {
    key: (top.replace("&", ""), title) if title else (top.replace("&", ""),)
    for top, entries in MENUS.items()
    for title, keys in _parts(entries)
    for key in keys
    if key != "|"
}


def fill(tops: Sequence[QMenu], commands: Actions) -> None:
    for top, entries in zip(tops, MENUS.values(), strict=True):
        top.aboutToShow.connect(commands.refresh)
        _letter_while_open(top)
        for title, keys in _parts(entries):
            menu = _letter_while_open(top.addMenu(title)) if title else top
            for key in keys:
                if key == "|":
                    menu.addSeparator()
                else:
                    menu.addAction(commands[key])


class _KeepsLetters(QObject):
    """Many letters are the canvas's shortcuts too, which would otherwise swallow them."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        event.setAccepted(not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier)
        return event.isAccepted()


def _letter_while_open(menu: QMenu) -> QMenu:
    """Only then, as names change with the model, and the canvas's menu has letters for shortcuts."""
    menu.setToolTipsVisible(True)
    menu.installEventFilter(_KeepsLetters(menu))
    menu.aboutToShow.connect(partial(_give_letters, menu))
    menu.aboutToHide.connect(partial(_take_letters, menu))
    return menu


def _take_letters(menu: QMenu) -> None:
    for action in menu.actions():
        action.setText(re.sub("&(&?)", r"\1\1", action.text()))


def _give_letters(menu: QMenu) -> None:
    """Underline a different letter in each name: its shortcut's, its first, a word's first, or any."""
    _take_letters(menu)
    actions = [action for action in menu.actions() if action.text()]
    owners: dict[str, QAction] = {}

    def seat(action: QAction, tried: set[str]) -> bool:
        """If all its letters are taken, another name gives way."""
        letters = [letter for letter in _letters(action, "[A-Za-z]") if letter not in tried]
        for letter in sorted(letters, key=owners.__contains__):
            if letter not in owners or seat(owners[letter], tried | set(letters)):
                owners[letter] = action
                return True
        return False

    for pattern in ("", "^[A-Z]", r"\b(?!the\b)[A-Za-z](?=\w\w)"):
        for action in actions:
            for letter in _letters(action, pattern):
                if action not in owners.values():
                    owners.setdefault(letter, action)
    for action in actions:
        if action not in owners.values():
            seat(action, set())
    for letter, action in owners.items():
        text = action.text()
        where = rf"\b{letter}" if re.search(rf"(?i)\b{letter}", text) else letter
        action.setText(re.sub(f"(?i)(?={where})", "&", text, count=1))


def _letters(action: QAction, pattern: str) -> list[str]:
    """Those of its name that match or, without a pattern, its shortcut if that starts a word."""
    pattern = pattern or rf"(?i)\b{re.escape(action.shortcut().toString())}(?<=\b[a-z])(?=[a-z])"
    return [letter.lower() for letter in re.findall(pattern, action.text()) if len(letter) == 1]
