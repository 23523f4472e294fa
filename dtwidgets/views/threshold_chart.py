"""A numeric split: the node's rows along the attribute, above the gain of every threshold."""

import numpy as np

from dtwidgets.engine.node import Node
from dtwidgets.engine.tree import Tree
from dtwidgets.views import palette, wording
from dtwidgets.views.chart import Chart, Plot, padded
from dtwidgets.views.sketches import bin_edges, evenly_picked, histograms, known_points, lane_colour, lanes_of

WIDTH, HEIGHT, LEFT, ROWS_HEIGHT = 660, 204, 92, 92
MOST_POINTS, BINS = 300, 60


def threshold_chart(tree: Tree, node: Node, cuts: np.ndarray, gains: np.ndarray, is_whole: bool) -> tuple[Chart, Plot]:
    """The chart, and the plot that gives its x scale. Unless the curve `is_whole`, its points stay unjoined."""
    x, y = known_points(tree, node, node.position)
    name, span = wording.label(node.attribute), padded(x)
    gain_name = "gain" if tree.criterion == "gain_ratio" else tree.scoring.score_name
    chart = Chart(WIDTH, HEIGHT, f"The rows along {name}, and the {gain_name} of each threshold")
    threshold = float(np.clip(node.threshold or 0, *span))
    if tree.is_regression:
        _points_and_means(chart.plot(span, padded(y, 0.08), LEFT, bottom=HEIGHT - ROWS_HEIGHT), node, x, y, threshold)
    else:
        _histograms(chart, span, node, x, y)

    curve = chart.plot(span, (0, max(gains.max(initial=0), node.gain) * 1.15 or 1), LEFT, ROWS_HEIGHT + 10)
    curve.y_axis(gain_name)
    curve.x_axis(name, node.column)
    shown = _peaks(gains)
    if is_whole:
        curve.line(cuts[shown], gains[shown], palette.MUTED, 1.5)
    if not is_whole or len(cuts) <= 40:
        curve.marks(cuts[shown], gains[shown], "●", palette.MUTED, 9)
    across = curve.x(threshold)
    chart.parts.append(
        f'<path d="M{across:.1f} 4V{curve.up[0]}" stroke="{palette.ACCENT}" stroke-width="2"/>'
        f'<rect x="{across - 9:.1f}" y="{ROWS_HEIGHT - 3}" width="18" height="13" rx="4" fill="{palette.ACCENT}"/>'
    )
    chart.text(across, ROWS_HEIGHT + 7, "↔", "middle", palette.PAPER)
    curve.marks(threshold, node.gain, "●", palette.ACCENT, 18)
    return chart, curve


def _peaks(gains: np.ndarray) -> np.ndarray:
    """Few enough points to draw, without losing a peak."""
    if len(gains) <= MOST_POINTS:
        return np.arange(len(gains))
    size = -(-len(gains) // MOST_POINTS)
    groups = np.pad(gains, (0, -len(gains) % size), constant_values=-1).reshape(-1, size)
    return groups.argmax(axis=1) + size * np.arange(len(groups))


def _histograms(chart: Chart, span: tuple[float, float], node: Node, x: np.ndarray, y: np.ndarray) -> None:
    lanes = lanes_of(node, 5)
    edges = bin_edges(x, x.min(), BINS)
    counts = histograms(x, y, lanes, edges)
    width = min(edges[1] - edges[0], (span[1] - span[0]) / 20)
    # Each bar stands at the mean of its rows, so that a lone value is on its true side of the threshold.
    bins = edges[1:-1].searchsorted(x)
    centres = np.bincount(bins, x, len(edges) - 1) / np.maximum(counts.sum(axis=0), 1)
    plot = chart.plot(span, (-len(lanes), 0), LEFT, bottom=HEIGHT - ROWS_HEIGHT + 4)
    for lane, classes in enumerate(lanes):
        floor, used = -lane - 1, counts[lane] > 0
        tops = floor + np.maximum(0.88 * counts[lane][used] / counts.max(), 0.08)
        plot.line(span, [floor, floor], palette.LINE, 0.6)
        plot.boxes(centres[used] - 0.4 * width, centres[used] + 0.4 * width, floor, tops, lane_colour(classes))
        name = wording.label(node.tree.classes[classes[0]]) if len(classes) == 1 else "others"
        mark = palette.mark(classes[0]) if len(classes) == 1 else "○"
        chart.legend([(mark, lane_colour(classes), wording.shortened(name, 12))], 4, plot.y(floor) - 3)


def _points_and_means(plot: Plot, node: Node, x: np.ndarray, y: np.ndarray, threshold: float) -> None:
    plot.y_axis(wording.shortened(wording.label(node.tree.target), 16))
    picked = evenly_picked(len(x), MOST_POINTS)
    plot.marks(x[picked], y[picked], "●", palette.colour(0), 9, 0.6)
    sides = (plot.x_range[0], threshold), (threshold, plot.x_range[1])
    for child, side in zip(node.children, sides, strict=True):
        plot.line(side, [child.mean] * 2, palette.colour(1), 3)
