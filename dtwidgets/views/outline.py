"""Which part of a large tree to show."""

import heapq
from collections.abc import Mapping

from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.node import Node

BRANCHES_AT_FIRST = 12

# For the id of each node on show, the ids of its children on show.
Outline = dict[int, list[int]]


def outline(
    tree: TreeModel, max_nodes: int | None, branches: Mapping[int, int] | None = None, reveal: Node | None = None
) -> Outline:
    """Open the nodes with the most rows first, until `max_nodes` are on show.

    `branches` says for some nodes how many branches to show whatever the room, and `reveal` is always shown.
    """
    branches = branches or {}
    on_the_way = {node.parent.id: node.id for node in (reveal.lineage if reveal else []) if node.parent}
    all_fit = max_nodes is None or len(tree.nodes) <= max_nodes
    room = len(tree.nodes) if all_fit or max_nodes is None else max_nodes - 1
    shown: Outline = {}
    waiting = [(0.0, 0)]
    while waiting:
        _, node = heapq.heappop(waiting)
        children = tree.node_by_id(node).child_ids
        count = len(children) if all_fit else min(len(children), BRANCHES_AT_FIRST)
        if count > room:
            count = room = 0
        room -= count
        if node in on_the_way and not count:
            count = BRANCHES_AT_FIRST
        shown[node] = list(children[: branches.get(node, count)])
        if node in on_the_way and on_the_way[node] not in shown[node]:
            shown[node].append(on_the_way[node])
        for child in shown[node]:
            heapq.heappush(waiting, (-tree.node_rows[child], child))
    return shown
