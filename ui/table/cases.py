"""Words for the cases behind a table's rows, and the lock that keeps a table from being fitted."""

from pgmstudio.errors import StudioError
from pgmstudio.learning import is_locked, table_intervals
from pgmstudio.model import Table, edits, entry
from pgmstudio.model.table import TALLIES
from pgmstudio.notation import counted, percent

from ..session import Session

LOCK_TIP = "A locked table keeps its numbers when the model is fitted to data. You can still type in it."


def toggle_lock(session: Session, name: str) -> None:
    lock = not is_locked(session.network[name])
    session.edit(
        "lock table" if lock else "unlock table",
        lambda network: edits.update_node(network, name, locked=lock),
    )


def cases_text(cases: float) -> str:
    """Weighted rows and EM give fractions of cases."""
    return f"{cases:,.0f}" if cases >= 100 or cases == round(cases) else f"{cases:.3g}"


def counts_reading(text: str, states: tuple[str, ...]) -> str:
    """How half-typed counts are understood, or else what to type."""
    try:
        counts = entry.read_counts(text, len(states))
    except StudioError:
        return f"Type how many cases had each state, with commas between: {', '.join(states)}."
    parts = ", ".join(f"{state} {count:,.0f}" for state, count in zip(states, counts, strict=True))
    return f"{counted(int(counts.sum()), 'case')}: {parts}. A later fit adds to them."


def cases_behind(table: Table, row: int) -> str:
    """For a cell: “120”, or “≈ 96.5” where EM had a part."""
    seen, inferred = _tallies(table, row)
    return f"≈ {seen + inferred:,.0f}" if inferred else cases_text(seen)


def cases_tip(table: Table, row: int) -> str:
    seen, inferred = _tallies(table, row)
    if not seen + inferred:
        return "No case stands behind this row."
    more = f", and about {inferred:,.0f} more with gaps (EM)" if inferred else ""
    if inferred and table.worth is not None:
        more += f". Together they are worth about {table.worth.item(row):,.0f} without gaps"
    return f"Cases behind this row: {cases_text(seen)}{more}."


def interval_tip(table: Table, row: int, state: int) -> list[str]:
    """A line with the cell's interval, if cases stand behind it."""
    if not any(_tallies(table, row)):
        return []
    counts, inferred, imagined = (getattr(table, name).item(row) for name in TALLIES)
    worth = None if table.worth is None else table.worth.item(row)
    alone = Table(table.rows[row], counts=counts, inferred=inferred, imagined=imagined, worth=worth)
    low, high = (percent(bound[state]) for bound in table_intervals(alone))
    return [f"95% {'credible' if imagined else 'confidence'} interval: {low}% to {high}%"]


def _tallies(table: Table, row: int) -> tuple[float, float]:
    assert table.counts is not None and table.inferred is not None
    return table.counts.item(row), table.inferred.item(row)
