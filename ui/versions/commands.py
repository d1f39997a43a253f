"""The commands that compare the open model with another version."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import needs
from ..actions import Command

if TYPE_CHECKING:
    from ..window import MainWindow
    from .page import VersionsPage


def versions_page(window: MainWindow) -> VersionsPage:
    from .page import TITLE, VersionsPage

    window.commit_typing()
    return window.workbench.open_page(TITLE, lambda: VersionsPage(window))


def version_commands(window: MainWindow) -> list[Command]:
    page = partial(versions_page, window)
    return [
        Command("compare-saved", "Compare with the saved version", lambda: page().use_saved(),
                "See what has changed since the model was opened or last saved (diff)",
                needs=needs.tables),
        Command("compare-file", "Compare with another file…",
                lambda: window.file.choose(lambda path: page().use_file(path)),
                "See how this model differs from another version of it (diff)", needs=needs.tables),
    ]  # fmt: skip
