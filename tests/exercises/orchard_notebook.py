"""The solved notebook of the orchard lesson."""

import shutil
from pathlib import Path

import nbformat
from nbformat import v4

MODULE = Path(__file__).with_name("orchard.py")

ENTROPY = """def entropy(labels):
    # BEGIN SOLUTION
    shares = [n / len(labels) for n in Counter(labels).values()]
    return -sum(p * math.log2(p) for p in shares)
    # END SOLUTION


lesson["write_entropy"].check(entropy)"""

GAIN = """def gain(table, attribute):
    # BEGIN SOLUTION
    left = sum(len(rows) * dt.entropy(rows["ripe"]) for _, rows in table.groupby(attribute))
    return dt.entropy(table["ripe"]) - left / len(table)
    # END SOLUTION


lesson["write_gain"].check(gain)"""

CELLS = {
    "first": 'import dtwidgets as dt\n\nlesson = dt.Lesson("orchard", student="")',
    "imports": "import math\nfrom collections import Counter",
    "demo": 'dt.Tree(dt.load("play_tennis"), "play").candidates()',
    "ask-root_gain": 'lesson["root_gain"]',
    "root_gain": """table = lesson["root_gain"].table
answer = dt.Tree(table, table.columns[-1]).split(table.columns[0]).node().gain  # solution
lesson["root_gain"].check(answer)""",
    "hint": 'lesson["root_gain"].hint()',
    "ask-best_root": 'lesson["best_root"]',
    "best_root": """table = lesson["best_root"].table
answer = dt.Tree(table, table.columns[-1]).best_attributes()[0]  # solution
lesson["best_root"].check(answer)""",
    "ask-write_entropy": 'lesson["write_entropy"]',
    "write_entropy": ENTROPY,
    "ask-write_gain": 'lesson["write_gain"]',
    "write_gain": GAIN,
    "ask-id3_tree": 'lesson["id3_tree"]',
    "id3_tree": """# BEGIN SOLUTION
lesson["id3_tree"].builder.tree = lesson["id3_tree"].builder.tree.prune().grow()
# END SOLUTION
lesson["id3_tree"].check()""",
    "ask-stump": 'lesson["stump"]',
    "stump": """lesson["stump"].builder.tree = lesson["stump"].builder.tree.prune().grow(max_depth=1)  # solution
lesson["stump"].check()""",
    "progress": "lesson.progress()",
}


def solved_notebook():
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    cells = [v4.new_code_cell(code, id=name) for name, code in CELLS.items()]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write_solutions(folder):
    """Make `folder`/solutions, and return the path of its notebook."""
    (folder / "solutions").mkdir(parents=True)
    shutil.copy(MODULE, folder / "solutions")
    nbformat.write(solved_notebook(), folder / "solutions" / "orchard.ipynb")
    return folder / "solutions" / "orchard.ipynb"
