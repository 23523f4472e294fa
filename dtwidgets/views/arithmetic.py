"""A node's impurity and its split's score, worked out with the real counts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtwidgets.engine.impurity import Criterion
from dtwidgets.engine.model import At, TreeModel
from dtwidgets.engine.node import Node
from dtwidgets.engine.tree import Tree
from dtwidgets.views import wording
from dtwidgets.views.markup import escape, tag
from dtwidgets.views.rules import one_tree
from dtwidgets.views.wording import amount, capitalised, number

MOST_BRANCHES, MOST_TERMS = 12, 5
_FRACTION = re.compile(r"(?<![\d.])(\d+)/(\d+)")


@dataclass(frozen=True)
class Step:
    subject: str
    detail: str
    working: str  # numbers and signs only, so that its fractions can be typeset
    result: str


@dataclass(frozen=True)
class Arithmetic:
    """Shows itself in a notebook. The last step is the conclusion."""

    steps: Sequence[Step]

    def __repr__(self) -> str:
        return "\n".join(
            f"{step.subject}{f' ({step.detail})' if step.detail else ''}: "
            + " = ".join(filter(None, [step.working, step.result]))
            for step in self.steps
        )

    def _repr_html_(self) -> str:
        left = "text-align:left"
        rows = (
            tag(
                "tr",
                tag("th", escape(step.subject), style=left),
                tag("td", escape(step.detail), style=left),
                tag("td", step.working, " = " * bool(step.working), tag("b", escape(step.result)), style=left),
            )
            for step in self.steps
        )
        return tag("table", *rows, cls="mathjax_ignore")

    def html(self) -> str:
        """For a widget, whose style sheet stacks the fractions."""
        rows = (
            tag(
                "tr",
                tag("th", escape(step.subject), tag("small", " ", escape(step.detail)), scope="row"),
                tag(
                    "td",
                    _FRACTION.sub(
                        r'<span class="dtw-frac"><span>\1</span><i>/</i><span>\2</span></span>', step.working
                    ),
                    " = " * bool(step.working),
                    tag("b", escape(step.result)),
                ),
            )
            for step in self.steps
        )
        return tag("table", *rows, cls="dtw-arithmetic mathjax_ignore")


def arithmetic(tree: TreeModel, at: At = ()) -> Arithmetic:
    """The working behind a node's numbers.

    >>> import dtwidgets as dt
    >>> arithmetic(dt.Tree(dt.load("play_tennis"), "play", "gini"))
    Gini here (5 No, 9 Yes): 1 − (5/14)² − (9/14)² = 0.459
    """
    node, scoring = one_tree(tree).node(at), tree.scoring
    measure = capitalised(scoring.measure)
    if node.is_leaf:
        return Arithmetic([*_mean_steps(node), _impurity_step(f"{measure} here", node), *_cv_steps(node)])
    children = [tree.node_by_id(child) for child in node.child_ids[:MOST_BRANCHES]]
    steps = [_impurity_step(f"{measure} before", node)]
    steps += [_impurity_step(wording.shortened(wording.answer(child, 4), 40), child) for child in children]
    after = number(max(node.impurity - node.gain, 0) if node.gain < node.impurity * (1 - 1e-12) else 0)
    weighted = (f"{child.n_rows}/{node.n_rows} × {number(child.impurity)}" for child in children)
    steps.append(Step(f"{measure} after", "weighted by rows", joined(" + ", weighted, len(node.child_ids)), after))
    gain_name = "Gain" if scoring.name == "gain_ratio" else capitalised(scoring.score_name)
    steps.append(Step(gain_name, "before − after", f"{number(node.impurity)} − {after}", number(node.gain)))
    if scoring.name == "gain_ratio":
        sizes = tree.node_rows[node.child_ids.start : node.child_ids.stop]
        information = number(node.split_information)
        steps.append(Step("Split information", "entropy of branch sizes", class_working(scoring, sizes), information))
        steps.append(Step("Gain ratio", "", f"{number(node.gain)} ÷ {information}", number(node.score)))
    return Arithmetic(steps)


def joined(sign: str, terms: Iterable[str], total: int) -> str:
    """The first few of `total` terms."""
    shown = [term for term, _ in zip(terms, range(MOST_TERMS), strict=False)]
    return sign.join(shown + ["…"] * (total > len(shown)))


def class_working(scoring: Criterion, counts: Any) -> str:
    """Entropy or Gini impurity, term by term."""
    present = [round(count) for count in counts if round(count)]
    total = sum(present)
    if scoring.measure == "Gini":
        return "1 − " + joined(" − ", (f"({count}/{total})²" for count in present), len(present))
    working = "−" + joined(" − ", (f"{count}/{total} log₂ {count}/{total}" for count in present), len(present))
    terms = (number(-count / total * np.log2(count / total)) for count in present)
    return f"{working} = {joined(' + ', terms, len(present))}" if len(present) > 1 else working


def _targets(node: Node) -> list[float]:
    tree = node.tree
    return tree.data.y[tree.positions(node)[:MOST_TERMS]].tolist() if isinstance(tree, Tree) else []


def _signed(value: float) -> str:
    return f"({amount(value)})" if value < 0 else amount(value)


def _impurity_step(subject: str, node: Node) -> Step:
    if not node.tree.is_regression:
        return Step(
            subject, wording.contents(node, 4), class_working(node.tree.scoring, node.stats), number(node.impurity)
        )
    shown = _targets(node)[: MOST_TERMS if node.n_rows <= 3 else 2]
    squares = joined(" + ", (f"({amount(value)} − {_signed(node.mean)})²" for value in shown), node.n_rows)
    working = f"[{squares}] ÷ {node.n_rows}"
    detail = f"{wording.counted(node.n_rows, 'row')}, mean {amount(node.mean)}"
    return Step(subject, detail, f"√({working})" if node.tree.criterion == "sdr" else working, number(node.impurity))


def _mean_steps(node: Node) -> list[Step]:
    if not node.tree.is_regression:
        return []
    total = joined(" + ", map(_signed, _targets(node)), node.n_rows)
    return [Step("Mean", "the prediction", f"({total}) ÷ {node.n_rows}", amount(node.mean))]


def _cv_steps(node: Node) -> list[Step]:
    if not node.tree.is_regression:
        return []
    return [Step("CV", "SD ÷ mean", f"{number(node.sd)} ÷ {amount(abs(node.mean))}", wording.percent(node.cv))]
