"""Which part of a large tree to show."""

import heapq
from collections.abc import Iterable, Mapping

from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.node import Node

BRANCHES_AT_FIRST, DEEPEST_PATH = 12, 40

# For the id of each node on show, the ids of its children on show.
Outline = dict[int, list[int]]


def outline(
    tree: TreeModel, max_nodes: int | None, branches: Mapping[int, int] | None = None, reveal: Iterable[Node] = ()
) -> Outline:
    """Open the nodes with the most rows first, until `max_nodes` are on show.

    `branches` says for some nodes how many branches to show whatever the room, and those in `reveal` are always shown.
    """
    branches = branches or {}
    on_the_way: dict[int, set[int]] = {}
    for step in (step for node in reveal for step in node.lineage):
        if step.parent:
            on_the_way.setdefault(step.parent.id, set()).add(step.id)
    all_fit = max_nodes is None or len(tree.nodes) <= max_nodes
    room = len(tree.nodes) if all_fit or max_nodes is None else max_nodes - 1
    shown: Outline = {}
    waiting = [(0.0, 0, 0, 0)]
    while waiting:
        *_, node = heapq.heappop(waiting)
        children = tree.node_by_id(node).child_ids
        count = len(children) if all_fit else min(len(children), BRANCHES_AT_FIRST)
        if count > room:
            count = room = 0
        room -= count
        if node in on_the_way:
            count = count or BRANCHES_AT_FIRST
        shown[node] = sorted({*children[: branches.get(node, count)], *on_the_way.get(node, ())})
        for place, child in enumerate(shown[node]):
            heapq.heappush(waiting, (-tree.node_rows[child], len(shown), place, child))
    return shown


def within_sight(node: Node) -> Node:
    """As far along a row's path as is worth unfolding."""
    return node.lineage[min(node.depth, DEEPEST_PATH)]
