"""Small SVG charts. They take a millisecond to draw and follow the theme, so they can keep up with a drag."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dtwidgets.engine.schema import Attribute
from dtwidgets.views import palette, wording
from dtwidgets.views.markup import escape, tag

Range = tuple[float, float]


def padded(values: Any, share: float = 0.04) -> Range:
    """The range of the finite values with a margin, and never empty."""
    values = np.asarray(values, dtype=float)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    margin = (high * share - low * share) or max(abs(low) * share, 0.5)
    return low - margin, high + margin


def round_numbers(span: Range, about: int, whole: bool = False) -> list[float]:
    rough = (span[1] - span[0]) / about
    if not 0 < rough < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999), whole)
    return [step * index for index in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


class Chart:
    """A canvas of plots. Shows itself in a notebook, and reads as its description."""

    def __init__(self, width: int, height: int, description: str) -> None:
        self.width, self.height, self.description = width, height, description
        self.parts: list[str] = []

    def plot(self, x: Range, y: Range, left: int = 46, top: int = 8, right: int = 10, bottom: int = 34) -> "Plot":
        return Plot(self, x, y, (left, self.width - right), (self.height - bottom, top))

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", colour: str = palette.MUTED, more: str = ""
    ) -> None:
        self.parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}"{more}>{escape(text)}</text>'
        )

    def legend(self, entries: Iterable[tuple[str, str, str]], x: float, y: float, across: bool = False) -> None:
        """Entries are (mark, colour, name)."""
        for mark, colour, name in entries:
            self.text(x, y, mark, colour=colour)
            self.text(x + 14, y, name, colour=palette.INK)
            x, y = (x + 26 + 6 * len(name), y) if across else (x, y + 15)

    def svg(self, **attributes: Any) -> str:
        size = {"viewBox": f"0 0 {self.width} {self.height}", "width": self.width, "height": self.height}
        look = {"font_family": "Arial, Liberation Sans, sans-serif", "font_size": 11, "cls": "dtw-chart"}
        paper = f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>'
        named = {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria_label": self.description}
        return tag("svg", paper, *self.parts, **(size | look | named | attributes))

    def html(self, **attributes: Any) -> str:
        return palette.themed(self.svg(**attributes))

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self.description, "image/svg+xml": self.svg()}


class Plot:
    """A part of a chart, drawn on in the data's own units."""

    def __init__(self, chart: Chart, x: Range, y: Range, across: Range, up: Range) -> None:
        self.chart, self.x_range, self.y_range, self.across, self.up = chart, x, y, across, up

    def x(self, value: Any) -> Any:
        return _scaled(value, self.x_range, self.across)

    def y(self, value: Any) -> Any:
        return _scaled(value, self.y_range, self.up)

    def x_axis(self, title: str, column: Attribute | None = None, whole: bool = False) -> None:
        is_time = column is not None and column.kind != "number"
        floor, ticks = self.up[0], (self.across[1] - self.across[0]) / (150 if is_time else 60)
        self.line(self.x_range, [self.y_range[0]] * 2, palette.LINE, 1)
        for value in round_numbers(self.x_range, max(2, round(ticks)), whole):
            self.chart.parts.append(f'<path d="M{self.x(value):.1f} {floor}v4" stroke="{palette.LINE}"/>')
            text = wording.reading(column, value)[:10] if column and is_time else _tick(value)
            self.chart.text(self.x(value), floor + 15, text, "middle")
        self.chart.text(sum(self.across) / 2, floor + 29, wording.shortened(title, 50), "middle", palette.INK)

    def y_axis(self, title: str, write: Callable[[float], str] | None = None) -> None:
        for value in round_numbers(self.y_range, max(2, round((self.up[0] - self.up[1]) / 32))):
            self.line(self.x_range, [value] * 2, palette.LINE, 0.35)
            self.chart.text(self.across[0] - 4, self.y(value) + 4, (write or _tick)(value), "end")
        x, y = max(self.across[0] - 40, 10), sum(self.up) / 2
        turned = f' transform="rotate(-90 {x} {y:.1f})"'
        self.chart.text(x, y, wording.shortened(title, 30), "middle", palette.INK, turned)

    def line(self, x: Any, y: Any, colour: str, width: float = 2, dashed: bool = False) -> None:
        points = " ".join(f"{across:.1f},{up:.1f}" for across, up in self._points(x, y))
        look = f'stroke="{colour}" stroke-width="{width}"' + ' stroke-dasharray="5 3"' * dashed
        self.chart.parts.append(f'<polyline points="{points}" fill="none" stroke-linejoin="round" {look}/>')

    def marks(self, x: Any, y: Any, mark: str, colour: str, size: float = 10, opacity: float = 1) -> None:
        points = self._points(x, y)
        texts = "".join(f'<text x="{across:.1f}" y="{up + size * 0.3:.1f}">{mark}</text>' for across, up in points)
        look = f'fill="{colour}" fill-opacity="{opacity}" font-size="{size}"'
        self.chart.parts.append(f'<g text-anchor="middle" aria-hidden="true" {look}>{texts}</g>')

    def boxes(self, x0: Any, x1: Any, y0: Any, y1: Any, colour: str, opacity: float = 1, outline: bool = False) -> None:
        corners = zip(
            *(
                side.tolist()
                for side in np.broadcast_arrays(*map(np.atleast_1d, (self.x(x0), self.x(x1), self.y(y0), self.y(y1))))
            ),
            strict=True,
        )
        path = "".join(
            f"M{left:.1f} {low:.1f}H{right:.1f}V{high:.1f}H{left:.1f}z" for left, right, low, high in corners
        )
        look = f'fill="none" stroke="{colour}" stroke-width="2.5"' if outline else f'fill="{colour}"'
        self.chart.parts.append(f'<path d="{path}" {look} opacity="{opacity:.2f}"/>')

    def _points(self, x: Any, y: Any) -> list[tuple[float, float]]:
        points = np.column_stack(np.broadcast_arrays(self.x(np.atleast_1d(x)), self.y(np.atleast_1d(y))))
        return points[np.isfinite(points).all(axis=1)].tolist()


def _scaled(value: Any, source: Range, target: Range) -> Any:
    share = (np.asarray(value, dtype=float) - source[0]) / ((source[1] - source[0]) or 1)
    return target[0] + share * (target[1] - target[0])


def _tick(value: float) -> str:
    return f"{value / 1000:.10g}k" if 10_000 <= abs(value) < 1e7 else f"{value + 0.0:.6g}"
