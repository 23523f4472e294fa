import nbformat
from exercises.orchard_notebook import CELLS, write_solutions
from grading.classroom import POINTS
from grading.nbgrader_course import Course, work_through
from nbformat import v4


def test_real_nbgrader_marks_a_released_lesson_and_a_clicked_tree(tmp_path):
    course = Course(tmp_path / "course", write_solutions(tmp_path))
    assert not any(secret in course.released.read_text() for secret in ("log2", ".gain", "grow(", "marks()"))
    course.submit("solver", course.source)
    # This student types nothing, and only clicks one tree together and starts on the other.
    clicker = course.submit("clicker", course.released)
    first = nbformat.read(clicker, 4).cells[0]
    one_split = 'builder = lesson["id3_tree"].builder\nbuilder.tree = builder.tree.grow(max_depth=1)'
    count = "len(builder.tree.grow().splits)"
    clicks = [first, *map(v4.new_code_cell, (CELLS["stump"], one_split, count))]
    splits_needed = int(work_through(clicker, v4.new_notebook(cells=clicks)).cells[-1].outputs[0].data["text/plain"])

    course.finish(course.start("autograde", "unit"))
    nothing = dict.fromkeys(POINTS, 0)
    assert course.marks() == {"solver": POINTS, "clicker": nothing | {"stump": 1, "id3_tree": 3 * (1 / splits_needed)}}
