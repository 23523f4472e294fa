"""What a model predicts over a plane of two attributes or, in regression, along one."""

from collections.abc import Hashable

import numpy as np

from dtwidgets.engine.model import Predictor, TreeModel
from dtwidgets.engine.node import Node
from dtwidgets.engine.runs import group_starts, sizes_of
from dtwidgets.engine.table import Table
from dtwidgets.engine.tree import Tree
from dtwidgets.views import palette
from dtwidgets.views.chart import Chart, Plot, Range, padded
from dtwidgets.views.sketches import evenly_picked
from dtwidgets.views.wording import amount, counted, label, shortened

MOST_EDGES, MOST_STEPS, MOST_POINTS, SHADES, LEGEND_WIDTH = 70, 400, 400, 8, 104


def regions(tree: Tree, x: Hashable, y: Hashable | None = None) -> Chart:
    """The tree's answers over two numeric attributes; in regression, `x` alone gives the step function."""
    across, up = tree.schema.position(x), None if y is None else tree.schema.position(y)
    if up is None and not tree.is_regression:
        raise ValueError("Name two numeric attributes. One is enough only in regression.")
    for position in (across, up):
        if position is not None and tree.data.is_nominal[position]:
            raise ValueError(f"{tree.schema.attributes[position].name!r} is nominal, so it can't be an axis.")
    return regions_chart(tree, tree.data, across, up, size=(560, 320))


def regions_chart(
    model: Predictor,
    data: Table,
    across: int,
    up: int | None,
    lit: Node | None = None,
    size: tuple[int, int] = (480, 210),
    legend: bool = True,
) -> Chart:
    """Attributes that are on neither axis are held at values typical of the lit node, or of the table."""
    everything = np.arange(len(data))
    rows = lit.tree.positions(lit) if lit and isinstance(lit.tree, Tree) else everything
    columns, picked = data.schema.attributes, evenly_picked(len(data), MOST_POINTS)
    x_edges = _edges(model, across, padded(data.known_numbers(across)), MOST_STEPS if up is None else MOST_EDGES)
    y_edges = np.array(padded(data.y)) if up is None else _edges(model, up, padded(data.known_numbers(up)), MOST_EDGES)
    grid_x, grid_y = (axis.ravel() for axis in np.meshgrid(_centres(x_edges), _centres(y_edges)))
    axes = {up: grid_y, across: grid_x}
    values = [axes[at] if at in axes else np.full(len(grid_x), _typical(data, at, rows)) for at in model.nodes.asked]
    matrix = np.stack(values) if values else np.zeros((1, len(grid_x)))
    answers = model.answers_for(matrix)

    names = label(columns[across].name), label(data.schema.target if up is None else columns[up].name)
    n_answers = counted(len(np.unique(answers)), "different answer")
    chart = Chart(
        *size, f"Predictions of {label(data.schema.target)}, with {names[0]} across and {names[1]} up: {n_answers}"
    )
    right = LEGEND_WIDTH if legend and up is not None else 10
    plot = chart.plot((x_edges[0], x_edges[-1]), (y_edges[0], y_edges[-1]), left=52, right=right)
    plot.y_axis(names[1])
    plot.x_axis(names[0], columns[across])
    x, is_lit = data.values_at(across, picked), np.isin(picked, rows)
    if up is None:
        _points(plot, x, data.y[picked], is_lit, "●", palette.colour(0))
        plot.line(x_edges.repeat(2)[1:-1], answers.repeat(2), palette.colour(1), 2.5)
    else:
        entries = _plane(plot, data, (x_edges, y_edges), answers, (x, data.values_at(up, picked), picked), is_lit)
        chart.legend(entries * legend, size[0] - right + 10, 20)
    if lit and lit.parent and isinstance(model, TreeModel):
        stops = model.nodes.route(matrix)[0]
        inside = (model.nodes.below([lit.id])[stops] | (stops == lit.id)).reshape(len(y_edges) - 1, -1)
        lines, cells = inside.any(axis=1).nonzero()[0], inside.any(axis=0).nonzero()[0]
        if len(cells):
            box = x_edges[cells[0]], x_edges[cells[-1] + 1], y_edges[lines[0]], y_edges[lines[-1] + 1]
            plot.boxes(*box, palette.ACCENT, outline=True)
    return chart


def _edges(model: Predictor, position: int, span: Range, most: int) -> np.ndarray:
    """The model's own thresholds, which make the picture exact, unless they are too many."""
    questions = model.nodes.questions
    cuts = np.unique(questions.threshold[questions.attribute == position])
    cuts = cuts[(span[0] < cuts) & (cuts < span[1])]
    return np.linspace(*span, most) if len(cuts) > most else np.array([span[0], *cuts, span[1]])


def _centres(edges: np.ndarray) -> np.ndarray:
    return edges[:-1] / 2 + edges[1:] / 2


def _typical(data: Table, position: int, rows: np.ndarray) -> float:
    values = data.values_at(position, rows)
    if data.is_nominal[position]:
        return float(np.bincount(values.astype(int)).argmax())
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan


def _points(plot: Plot, x: np.ndarray, y: np.ndarray, is_lit: np.ndarray, mark: str, colour: str) -> None:
    size = 15 if len(x) < 15 else 9
    for chosen, opacity in ((~is_lit, 0.25), (is_lit, 0.9)):
        plot.marks(x[chosen], y[chosen], mark, colour, size, opacity)


def _plane(
    plot: Plot,
    data: Table,
    edges: tuple[np.ndarray, np.ndarray],
    answers: np.ndarray,
    points: tuple[np.ndarray, np.ndarray, np.ndarray],
    is_lit: np.ndarray,
) -> list[tuple[str, str, str]]:
    """Paint the cells and the points, and return the legend's entries."""
    (x_edges, y_edges), (x, y, picked), classes = edges, points, data.schema.classes
    low, high = float(data.y.min()), float(data.y.max())
    kinds = answers if len(classes) else np.rint((answers - low) / ((high - low) or 1) * SHADES).astype(int)
    line, cell = np.divmod(np.arange(len(kinds)), len(x_edges) - 1)
    starts = group_starts(line, kinds)  # neighbours with one answer make one box
    widths = sizes_of(starts, len(kinds))
    for kind in np.unique(kinds).tolist():
        first, width = starts[kinds[starts] == kind], widths[kinds[starts] == kind]
        paint = (palette.colour(kind), 0.24) if len(classes) else (palette.colour(0), 0.05 + 0.8 * kind / SHADES)
        plot.boxes(
            x_edges[cell[first]], x_edges[cell[first] + width], y_edges[line[first]], y_edges[line[first] + 1], *paint
        )
    if not len(classes):
        _points(plot, x, y, is_lit, "•", palette.INK)
        return [("□", palette.colour(0), f"faint: {amount(low)}"), ("■", palette.colour(0), f"full: {amount(high)}")]
    for index in np.unique(data.y[picked]).tolist():
        chosen = data.y[picked] == index
        _points(plot, x[chosen], y[chosen], is_lit[chosen], palette.mark(index), palette.colour(index))
    return [
        (palette.mark(index), palette.colour(index), shortened(label(name), 13))
        for index, name in enumerate(classes[:12])
    ]
