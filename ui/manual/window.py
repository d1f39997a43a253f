"""The manual's window: the list of pages, a search box, and the page."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from pgmstudio.notation import counted

from .. import theme
from ..controls import across, button, down, lay_out_page
from ..dialogs import fit_to_screen
from ..text import describe, label, literal
from .pages import INDEX, Page, contents, text_of
from .reader import Reader

_FILE = Qt.ItemDataRole.UserRole


def show_manual(window: QWidget, file: str | None = None) -> None:
    """Without a page, the manual comes back where it was left."""
    manual = window.findChild(Manual) or Manual(window)
    if manual.isHidden():
        fit_to_screen(manual, QSize(1200, min(860, window.height() - 40)), window)
    manual.show()
    if file or not manual.reader.file:
        manual.reader.turn_to(file or INDEX)
    manual.raise_()
    manual.activateWindow()
    manual.reader.setFocus()


class Manual(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Manual – pgmstudio")
        self.reader = Reader()
        self.back = button("Back", "Return to where you were (Alt+Left)", self.reader.go_back)
        self.search = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        describe(self.search, "Find in the manual", "List the pages that have these words (Ctrl+F)")
        self.pages = QListWidget()
        self.pages.setObjectName("contents")
        describe(self.pages, "Pages", "The pages of the manual, by topic")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._items: dict[str, QListWidgetItem] = {}
        self._groups: list[tuple[QListWidgetItem, list[Page]]] = []
        self._list_pages()
        self._lay_out()

        self.pages.currentItemChanged.connect(self._choose)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.reader.turned.connect(self._refresh)
        self.reader.declined.connect(
            lambda link: self.message.setText(f"This link leads out of the manual, and is not opened: {link}")
        )
        for text, keys, act in (
            ("Back", "Alt+Left", self.reader.go_back),
            ("Find", "Ctrl+F", self._start_search),
            ("Find next", "F3", self._find_next),
            ("Close", "Escape", self.close),
            ("Close", "Ctrl+W", self.close),
        ):
            self.addAction(text, QKeySequence(keys), act)

    def _list_pages(self) -> None:
        self._add(Page("Contents", INDEX, "Every page, by topic"))
        for group, pages in contents().items():
            heading = QListWidgetItem(group, self.pages)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(theme.font(12, QFont.Weight.Bold))
            heading.setSizeHint(QSize(0, 38))
            heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            self._groups.append((heading, pages))
            for page in pages:
                self._add(page)

    def _add(self, page: Page) -> None:
        item = self._items[page.file] = QListWidgetItem(page.title, self.pages)
        item.setData(_FILE, page.file)
        item.setSizeHint(QSize(0, 26))
        item.setToolTip(literal(page.topic))

    def _lay_out(self) -> None:
        self.pages.setFixedWidth(250)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search.setFixedWidth(250)
        reading = down(across(self.back, (self.message, 1)), self.reader)
        lay_out_page(self, across(down(self.search, self.pages), (reading, 1)))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.data(_FILE):
            self.reader.turn_to(item.data(_FILE))
            self.reader.find(self._sought())

    def _refresh(self) -> None:
        with QSignalBlocker(self.pages):
            self.pages.setCurrentItem(self._items[self.reader.file])
        self.back.setEnabled(bool(self.reader.trail))
        self._count()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _sought(self) -> str:
        return " ".join(self.search.text().split())

    def _listed(self) -> list[str]:
        return [file for file, item in self._items.items() if not item.isHidden()]

    def _filter(self) -> None:
        sought = self._sought().casefold()
        with QSignalBlocker(self.pages):
            for file, item in self._items.items():
                item.setHidden(sought not in " ".join(text_of(file).casefold().split()))
            for heading, pages in self._groups:
                heading.setHidden(all(self._items[page.file].isHidden() for page in pages))
        self._refresh()

    def _count(self) -> None:
        count = len(self._listed())
        found = f"Found on {counted(count, 'page')}. Enter goes to the next place."
        self.message.setText("" if not self._sought() else found if count else "No page has these words.")

    def _find_next(self) -> None:
        """On through this page, and then through the other pages that are listed."""
        sought, listed, here = self._sought(), self._listed(), self.reader.file
        if sought and listed and not self.reader.find(sought):
            self.reader.turn_to(listed[(listed.index(here) + 1) % len(listed) if here in listed else 0])
            self.reader.find(sought)
