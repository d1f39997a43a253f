"""The rows of the chart. Each paints a stretch of steps, and says in words what one step holds.

A lane is painted as columns, one to a step or, where steps outnumber pixels, one to a pixel.
`edges` are the steps at which the columns begin, and the one at which the last ends.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from pgmstudio.model import Indexes, Node
from pgmstudio.model.state_words import usual_state
from pgmstudio.notation import percent

from .. import theme

Array = NDArray[Any]
#: Each entry is a text, with the colour of its swatch.
Key = list[tuple[str, QColor]]
_MOST_STATES_READ_OUT = 4


def state_colours(node: Node) -> list[QColor]:
    """The usual state is quiet, so that others stand out."""
    scheme = theme.colours()
    named = [scheme.border, scheme.diagnosis, scheme.accent, scheme.success, scheme.forced, scheme.warning]
    more = [QColor.fromHsvF(0.618 * at % 1, 0.5, 0.8) for at in range(len(node.states) - len(named))]
    quiet, *loud = [*map(QColor, named), *more][: len(node.states)]
    place = usual_state(node.states)
    return [*loud[:place], quiet, *loud[place:]]


def pooled(how: np.ufunc, values: Array, edges: Indexes) -> Array:
    """Each column's steps, reduced along the last axis. Columns past the values' end are NaN."""
    starts = edges[:-1][edges[:-1] < values.shape[-1]]
    result = np.full((*values.shape[:-1], len(edges) - 1), np.nan)
    if len(starts):
        part = values[..., edges[0] : edges[-1]]
        result[..., : len(starts)] = how.reduceat(part, starts - edges[0], axis=-1, dtype=float)
    return result


def averaged(values: Array, edges: Indexes) -> Array:
    means: Array = pooled(np.add, values, edges) / np.maximum(np.diff(np.minimum(edges, values.shape[-1])), 1)
    return np.nan_to_num(means)


def shares(codes: Array, states: int, edges: Indexes) -> Array:
    """The part of each column's steps that are in each state."""
    part, sizes = codes[edges[0] : edges[-1]], np.diff(np.minimum(edges, len(codes)))
    bins = np.repeat(np.arange(len(sizes)) * (states + 1) + 1, sizes) + np.maximum(part, -1)
    counts = np.bincount(bins, minlength=len(sizes) * (states + 1)).reshape(-1, states + 1)
    return counts[:, 1:].T / np.maximum(sizes, 1)


def _paint_pixels(painter: QPainter, room: QRectF, pixels: Array) -> None:
    data = np.ascontiguousarray(pixels, np.uint32)
    height, width = data.shape
    painter.drawImage(room, QImage(data.data, width, height, 4 * width, QImage.Format.Format_ARGB32))


def _paint_stacked(painter: QPainter, room: QRectF, node: Node, parts: Array) -> None:
    """The last state lies at the bottom."""
    rows = max(1, round(room.height()))
    levels = (np.arange(rows, 0, -1)[:, None] - 0.5) / rows
    passed = np.zeros((rows, parts.shape[1]), np.intp)
    for top in np.cumsum(parts[::-1], axis=0):
        passed += levels > top
    palette = [colour.rgba() for colour in reversed(state_colours(node))]
    _paint_pixels(painter, room, np.array([*palette, 0])[passed])


def _chances(node: Node, chances: Array) -> str:
    likeliest = sorted(np.argsort(-chances, kind="stable")[:_MOST_STATES_READ_OUT])
    return ", ".join(f"{node.state_labels[at]} {percent(chances[at])}%" for at in likeliest)


@dataclass(frozen=True, eq=False)
class Lane:
    node: Node
    #: Whether it takes a share of any spare height.
    stretches: ClassVar[bool] = False

    @property
    def title(self) -> str:
        return self.node.label

    @property
    def height(self) -> int:
        return 56

    def key(self) -> Key:
        return []

    def paint(self, painter: QPainter, room: QRectF, edges: Indexes) -> list[tuple[float, str]]:
        """Returns the ticks of its scale, each with its height as a fraction."""
        raise NotImplementedError

    def read(self, step: int) -> str:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Stack(Lane):
    """A discrete node's probabilities, with axes `(state, step)`."""

    beliefs: Array
    stretches = True

    def key(self) -> Key:
        return list(zip(self.node.state_labels, state_colours(self.node), strict=True))

    def paint(self, painter: QPainter, room: QRectF, edges: Indexes) -> list[tuple[float, str]]:
        _paint_stacked(painter, room, self.node, averaged(self.beliefs, edges))
        return [(0, "0%"), (0.5, "50%"), (1, "100%")]

    def read(self, step: int) -> str:
        return f"{self.title}: {_chances(self.node, self.beliefs[:, step])}"


@dataclass(frozen=True, eq=False)
class Strip(Lane):
    """One state at each step, in the colours of the stack above it."""

    meaning: str
    codes: Array

    @property
    def title(self) -> str:
        return self.meaning.capitalize()

    @property
    def height(self) -> int:
        return 13

    def paint(self, painter: QPainter, room: QRectF, edges: Indexes) -> list[tuple[float, str]]:
        _paint_stacked(painter, room, self.node, shares(self.codes, len(self.node.states), edges))
        return []

    def read(self, step: int) -> str:
        known = step < len(self.codes) and self.codes[step] >= 0
        return f"{self.meaning}: {self.node.state_labels[self.codes[step]]}" if known else ""


@dataclass(frozen=True, eq=False)
class Marks(Lane):
    """An observed discrete node, with a row for each state. Gaps and the forecast are shaded by belief."""

    codes: Array
    beliefs: Array | None

    @property
    def height(self) -> int:
        return min(11 * len(self.node.states), 99)

    def paint(self, painter: QPainter, room: QRectF, edges: Indexes) -> list[tuple[float, str]]:
        scheme, count = theme.colours(), len(self.node.states)
        seen = shares(self.codes, count, edges)
        layers = [(seen, scheme.observed)]
        if self.beliefs is not None:
            layers.append((averaged(self.beliefs, edges) * ~seen.any(axis=0), scheme.accent))
        for strength, colour in layers:
            alpha = np.round(255 * strength[::-1].clip(0, 1)).astype(np.uint32) << 24
            _paint_pixels(painter, room, alpha | QColor(colour).rgb() & 0xFFFFFF)
        named = list(enumerate(self.node.state_labels))[:: -(-11 * count // self.height)]
        return [((at + 0.5) / count, text) for at, text in named]

    def read(self, step: int) -> str:
        if self.beliefs is None or (step < len(self.codes) and self.codes[step] >= 0):
            return f"{self.title}: {self.node.state_labels[self.codes[step]]}"
        return f"{self.title} (not seen): {_chances(self.node, self.beliefs[:, step])}"


@dataclass(frozen=True, eq=False)
class Band(Lane):
    """A continuous node's mean and standard deviation, what was seen of it, and a sample's true values."""

    beliefs: Array
    seen: Array
    truth: Array | None
    stretches = True

    @property
    def title(self) -> str:
        return f"{self.node.label} ({self.node.unit})" if self.node.unit else self.node.label

    def key(self) -> Key:
        scheme = theme.colours()
        key = [("mean ± 2 sd", QColor(scheme.accent))] if self.beliefs[1].any() else []
        key += [] if np.isnan(self.seen).all() else [("observed", QColor(scheme.observed))]
        return key + ([] if self.truth is None else [("true path", QColor(scheme.diagnosis))])

    def paint(self, painter: QPainter, room: QRectF, edges: Indexes) -> list[tuple[float, str]]:
        scheme, (mean, sd) = theme.colours(), self.beliefs[:, edges[0] : edges[-1]]
        # Extremes, not averages, so that a single odd step shows at any scale.
        lows = pooled(np.fmin, mean - 2 * sd, edges - edges[0])
        highs = pooled(np.fmax, mean + 2 * sd, edges - edges[0])
        truth = np.full(len(lows), np.nan) if self.truth is None else pooled(np.add, self.truth, edges)
        truth /= np.diff(np.minimum(edges, len(self.seen))).clip(1)
        low, high = np.nanmin([lows, truth]), np.nanmax([highs, truth])
        margin = 0.06 * (high - low) or max(0.06 * abs(low), 0.5)
        low, high = low - margin, high + margin
        xs = room.left() + (np.arange(len(lows)) + 0.5) * room.width() / len(lows)

        def points(values: Array) -> list[QPointF]:
            ys = room.bottom() - (values - low) / (high - low) * room.height()
            return [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True) if y == y]

        smallest, largest = pooled(np.fmin, self.seen, edges), pooled(np.fmax, self.seen, edges)
        band = QColor(scheme.accent)
        band.setAlphaF(0.25)
        # Bars and hairlines: Qt is slow to fill or stroke a long, jagged outline.
        width = room.width() / len(lows)
        for top, bottom in zip(points(highs), points(lows), strict=True):
            left, right = round(top.x() - width / 2), round(top.x() + width / 2)
            painter.fillRect(QRectF(left, top.y(), right - left, bottom.y() - top.y()), band)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        means = averaged(self.beliefs[0], edges)
        painter.setPen(QColor(scheme.diagnosis))
        painter.drawPolyline(QPolygonF(points(truth)))
        if np.isnan(self.seen).all():
            painter.setPen(QColor(scheme.accent))
            painter.drawPolyline(QPolygonF(points(means)))
        else:
            painter.setPen(QPen(QColor(scheme.accent), 2))
            painter.drawPoints(QPolygonF(points(np.where(np.isnan(largest), means, np.nan))))
        size = 4 if width >= 4 else 2.5
        painter.setPen(QPen(QColor(scheme.observed), size, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(
            QPolygonF(points(smallest) + points(np.where(largest > smallest, largest, np.nan)))
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        return [
            ((tick - low) / (high - low), f"{tick:,.10g}") for tick in ticks(low, high, room.height() / 22)
        ]

    def read(self, step: int) -> str:
        if step < len(self.seen) and not np.isnan(self.seen[step]):
            return f"{self.node.label}: {self.seen[step]:.6g}"
        mean, sd = self.beliefs[:, step]
        true = f", true {self.truth[step]:.6g}" if self.truth is not None and step < len(self.truth) else ""
        return f"{self.node.label}: {mean:.6g} (sd {sd:.3g}){true}"


def ticks(low: float, high: float, most: float, finest: float = 0) -> list[float]:
    """Round numbers between two others. Allowing five makes sure of two, without which there is no scale."""
    rough = max((high - low) / max(most, 5), finest)
    power = 10.0 ** np.floor(np.log10(rough))
    stride = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [float(at * stride) for at in range(int(np.ceil(low / stride)), int(np.floor(high / stride)) + 1)]
