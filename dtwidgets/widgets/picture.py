"""The tree picture inside a widget: what is selected, and what is folded."""

import re
from collections.abc import Callable, Hashable
from typing import Any

from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.node import Node
from dtwidgets.views import palette, wording
from dtwidgets.views.drawing import Drawing
from dtwidgets.views.markup import escape, tag
from dtwidgets.views.outline import outline, within_sight
from dtwidgets.widgets.controls import button

MOST_SHOWN_WHOLE, NODES_WHEN_FOLDED, MORE_BRANCHES = 40, 15, 24

# A node's place among its siblings, for each step from the root. Unlike an id, it outlives edits elsewhere.
Address = tuple[int, ...]


def address_of(node: Node) -> Address:
    return tuple(step.id - step.parent.child_ids.start for step in node.lineage if step.parent)


def _written(address: Address) -> str:
    return "/" + "/".join(map(str, address))


def _read(text: str) -> Address:
    return tuple(int(step) for step in text.split("/") if step)


class Picture:
    def __init__(self, tree_of: Callable[[], TreeModel], nodes_when_folded: int = NODES_WHEN_FOLDED) -> None:
        self._tree_of, self._nodes_when_folded = tree_of, nodes_when_folded
        self.address: Address = ()
        self._branches: dict[Address, int] = {}
        self._shown: dict[int, list[int]] = {}
        self._drawn: tuple[TreeModel | None, object, str] = None, None, ""

    def node_at(self, address: Address) -> Node:
        """The node there or, if the tree has lost it, its nearest ancestor."""
        node = self._tree_of().node()
        for step in address:
            if step >= len(node.child_ids):
                break
            node = node.tree.node_by_id(node.child_ids[step])
        return node

    @property
    def selected(self) -> Node:
        return self.node_at(self.address)

    def select(self, node: Node) -> None:
        self.address = address_of(node)

    def room(self, tree: TreeModel) -> int:
        """How many nodes to show before the user unfolds any."""
        return MOST_SHOWN_WHOLE if len(tree.nodes) <= MOST_SHOWN_WHOLE else self._nodes_when_folded

    def reset(self) -> None:
        self.address, self._branches = (), {}

    def unfold(self, node: Node) -> None:
        self._branches[address_of(node)] = MORE_BRANCHES

    def do_select(self, address: str) -> None:
        self.select(self.node_at(_read(address)))

    def do_move(self, key: str) -> None:
        node = self.selected
        if key == "ArrowUp":
            self.select(node.parent or node)
        elif key == "ArrowDown":
            self.select(self.node_at((*address_of(node), 0)))
        else:
            level = [other for other in map(node.tree.node_by_id, self._shown) if other.depth == node.depth]
            level.sort(key=address_of)
            place = level.index(node) + (1 if key == "ArrowRight" else -1) if node in level else 0
            self.select(level[min(max(place, 0), len(level) - 1)])

    def do_fold(self, address: str | None) -> None:
        node = self.node_at(_read(address)) if address else self.selected
        self.select(node)
        if self._shown.get(node.id):
            self._branches[self.address] = 0
        elif not node.is_leaf:
            self.unfold(node)

    def do_more(self, address: str) -> None:
        node = self.node_at(_read(address))
        self._branches[address_of(node)] = len(self._shown.get(node.id, ())) + MORE_BRANCHES

    def html(self, lit: Node | None = None, look: Hashable = None, **options: Any) -> str:
        """`options` go to Drawing, and `look` changes whenever they would draw the same tree differently."""
        tree, selected = self._tree_of(), self.selected
        branches = {
            node.id: count
            for address, count in self._branches.items()
            if (node := self.node_at(address)).depth == len(address)
        }
        self._shown = outline(tree, self.room(tree), branches, [selected, within_sight(lit) if lit else selected])
        key = (self._shown, lit and lit.id, look)
        if self._drawn[0] is not tree or self._drawn[1] != key:
            self._drawn = tree, key, _clickable(Drawing(tree, self._shown, lit, **options))
        chosen = f'data-action="select" data-value="{_written(address_of(selected))}"'
        svg = self._drawn[2].replace(
            f'{chosen} tabindex="-1" aria-pressed="false"', f'{chosen} tabindex="0" aria-pressed="true"'
        )
        fold = "Fold" if self._shown[selected.id] or selected.is_leaf else "Unfold"
        tools = [
            button(fold, "fold", enabled=not selected.is_leaf, title="Hide or show what is below the selected node"),
            tag("button", "−", type="button", data_zoom="out", aria_label="Zoom out"),
            tag("button", "+", type="button", data_zoom="in", aria_label="Zoom in"),
            tag("button", "Fit", type="button", data_zoom="fit", title="Show the whole tree"),
        ]
        canvas = tag("div", svg, cls="dtw-canvas", role="group", aria_label="Tree. Arrow keys move between its nodes.")
        return tag("div", canvas, tag("div", *tools * (len(tree.nodes) > 3), cls="dtw-zoom"), cls="dtw-picture")


def _clickable(drawing: Drawing) -> str:
    def attributes(kind: str, node: Node) -> str:
        address = _written(address_of(node))
        if kind == "more":
            return (
                f' role="button" data-action="more" data-value="{address}" tabindex="0" aria-label="Show more branches"'
            )
        if kind != "node":
            return ' aria-hidden="true"'
        state = "" if drawing.is_done(node) or not node.is_leaf else "Still mixed."
        name = f"{wording.condition(node, most=4) or 'Root'}: {wording.summary(node, drawing.formulas)}"
        name = escape(" ".join(filter(None, [name, drawing.remark(node), state])))
        chosen = f'data-action="select" data-value="{address}" tabindex="-1" aria-pressed="false"'
        return f' role="button" {chosen} aria-label="{name}"><title>{name}</title'

    return re.sub(
        r' (width|height)="[\d.]+pt"', "", palette.themed(drawing.annotated_svg(attributes)), count=2
    ).replace("<svg ", '<svg role="none" ', 1)
