"""The only dialog boxes: for choosing files, and before losing work."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

#: The name of each kind of file, with its extensions, dots included.
FileKinds = Mapping[str, Sequence[str]]


def choose_file(parent: QWidget, title: str, kinds: FileKinds, then: Callable[[Path], None]) -> None:
    dialog = _file_dialog(parent, title, [*_filters(kinds), "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def choose_destination(
    parent: QWidget, title: str, kinds: FileKinds, stem: str, then: Callable[[Path], None]
) -> None:
    """A name typed without an extension gets that of the chosen kind."""
    filters = _filters(kinds)
    dialog = _file_dialog(parent, title, list(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(filters.values())))
    dialog.selectFile(stem)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def ask(parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """The first answer is the default, and Cancel is always there."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "pgmstudio", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {box.addButton(text, QMessageBox.ButtonRole.AcceptRole): act for text, act in answers.items()}
    box.setDefaultButton(next(iter(buttons)))
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(
        lambda: next((act() for b, act in buttons.items() if b is box.clickedButton()), None)
    )
    box.open()


def fit_to_screen(page: QWidget, size: QSize, over: QWidget) -> None:
    """Centre a window over another, no larger than the screen and with its title bar in reach."""
    # `move` places the title bar, which the size leaves out, so room for it is kept at the bottom.
    room = over.screen().availableGeometry().adjusted(10, 10, -10, -50)
    page.resize(size.boundedTo(room.size()))
    corner = over.window().geometry().center() - page.rect().center()
    left = max(room.left(), min(corner.x(), room.right() - page.width()))
    page.move(left, max(room.top(), min(corner.y(), room.bottom() - page.height())))


def _filters(kinds: FileKinds) -> dict[str, str]:
    """Qt's filter for each kind, with the kind's usual extension."""
    return {
        f"{name} ({' '.join(f'*{extension}' for extension in extensions)})": extensions[0]
        for name, extensions in kinds.items()
    }


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.fileSelected.connect(lambda chosen: QSettings().setValue("folder", str(Path(chosen).parent)))
    return dialog
