"""Which models were open lately. Only their paths are remembered."""

from PySide6.QtCore import QSettings

KEPT = 10


def recent_models() -> list[str]:
    """Paths and names of examples, the latest first."""
    stored = QSettings().value("recent", [], list)
    return [str(source) for source in stored] if isinstance(stored, list) else []


def remember(source: str) -> None:
    QSettings().setValue("recent", list(dict.fromkeys([source, *recent_models()]))[:KEPT])


def forget_all() -> None:
    QSettings().setValue("recent", recent_models()[:1])
