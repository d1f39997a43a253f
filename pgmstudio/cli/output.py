"""What commands print: answers as lines, columns or JSON, and remarks and progress on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pgmstudio.progress import Progress, unwatched

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """On one line, with control characters spelt out so that the terminal does not obey them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def tell(*remarks: str) -> None:
    """Beside the answer, so that a program that reads the answer never meets them."""
    for remark in remarks:
        print(f"pgmstudio: {printable(remark)}", file=sys.stderr)


def aligned(rows: Iterable[Sequence[str]], *, figures: bool = False) -> Iterator[str]:
    """Rows as lines of columns. With `figures`, all columns but the first are set to the right."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        pairs = enumerate(zip(row, gaps, strict=True))
        yield "  ".join(gap + cell if figures and at else cell + gap for at, (cell, gap) in pairs).rstrip()


def print_json(answer: object) -> None:
    """Strict JSON, with null for a number that is not finite. It is indented for a person at a terminal."""
    import msgspec

    text = msgspec.json.encode(answer, enc_hook=lambda number: getattr(number, "item", number.__float__)())
    text = msgspec.json.format(text, indent=2 if sys.stdout.isatty() else 0)
    # ASCII passes through a pipe of any encoding.
    print(re.sub(r"[^\x00-~]", lambda found: json.dumps(found[0])[1:-1], text.decode()))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On standard error, only if someone is watching it, and gone when the work is done."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1)
        yield lambda fraction: bar.update(task, completed=fraction)
