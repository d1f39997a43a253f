"""Cubic Bézier splines. Points are complex numbers, so that the formulas read as they are written."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QPainterPath

#: The 3k + 1 control points of k pieces.
Spline = Sequence[complex]
Region = Callable[[complex], bool]

_BISECTIONS = 14


def line(start: complex, end: complex) -> Spline:
    third = (end - start) / 3
    return start, start + third, end - third, end


def cut_end(spline: Spline, inside: Region) -> Spline:
    """The spline up to where it enters the region in which it ends. Empty if it is all inside."""
    last = len(spline) - 4
    while last >= 0 and inside(spline[last]):
        last -= 3
    if last < 0:
        return ()
    a, b, c, d = piece = spline[last : last + 4]
    linear, square, cube = 3 * (b - a), 3 * (a - 2 * b + c), d - a + 3 * (b - c)
    outer, inner = 0.0, 1.0
    for _ in range(_BISECTIONS):
        t = (outer + inner) / 2
        outer, inner = (outer, t) if inside(a + t * (linear + t * (square + t * cube))) else (t, inner)
    return *spline[:last], *_first_part(piece, outer)


def painter_path(spline: Spline) -> QPainterPath:
    path = QPainterPath()
    if spline:
        path.moveTo(spline[0].real, spline[0].imag)
    for a, b, c in zip(spline[1::3], spline[2::3], spline[3::3], strict=True):
        path.cubicTo(a.real, a.imag, b.real, b.imag, c.real, c.imag)
    return path


def _first_part(piece: Spline, t: float) -> Spline:
    """De Casteljau's subdivision."""
    a, b, c, d = piece
    ab, bc, cd = a + (b - a) * t, b + (c - b) * t, c + (d - c) * t
    abc, bcd = ab + (bc - ab) * t, bc + (cd - bc) * t
    return a, ab, abc, abc + (bcd - abc) * t
