"""One set of colours and marks for every tree, table and plot."""

import re

# Okabe and Ito's colour-blind-safe colours, then three more. Each class also has a mark of its own.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bd1e", "#8a6fd1", "#a6761d", "#888888")
MARKS = "●■▲▼◆★►◄✚"

INK, MUTED, LINE, PAPER, ACCENT = "#1f2933", "#5b6672", "#b4bcc5", "#ffffff", "#6d3fc0"
_THEMED = {INK: "ink", MUTED: "muted", LINE: "line", PAPER: "paper", ACCENT: "accent"}
_THEMED_PAINT = re.compile(f'(?<=fill=")({"|".join(_THEMED)})(?=")|(?<=stroke=")({"|".join(_THEMED)})(?=")')


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def mark(index: int) -> str:
    return MARKS[index % len(MARKS)]


def themed(svg: str) -> str:
    """The SVG with its neutral colours taken from the notebook's theme."""
    return _THEMED_PAINT.sub(lambda paint: f"var(--dtw-{_THEMED[paint[0]]})", svg)
