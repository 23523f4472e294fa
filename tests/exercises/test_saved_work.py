"""Saved work in a real kernel, with cells sent as JupyterLab sends them."""

import json
import os
import shutil

import pytest
from exercises.orchard_notebook import MODULE
from jupyter_client.manager import start_new_kernel

from dtwidgets.exercises.record import MIME

# A new Lesson in an emptied registry knows only what a new kernel would.
RESTART = "import dtwidgets.exercises.saved_work as saved; saved._in_this_kernel.clear()"
CLICK = 'lesson["id3_tree"].builder.tree = lesson["id3_tree"].builder.tree.grow(max_depth={})'


class Notebook:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.run(f"import os; os.chdir({str(folder)!r})")

    def run(self, code, cell="other"):
        """The data of each output."""
        request = self.client.session.msg("execute_request", {"code": code, "silent": False}, metadata={"cellId": cell})
        self.client.shell_channel.send(request)
        outputs = []
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                assert message["msg_type"] != "error", "\n".join(message["content"]["traceback"])
                outputs += [message["content"]["data"]] if "display" in message["msg_type"] else []
                outputs += [message["content"]["data"]] if message["msg_type"] == "execute_result" else []
                if message["content"].get("execution_state") == "idle":
                    return outputs

    def open(self, student, name="lesson.ipynb", restart=True):
        self.name = name
        self.run(f"os.environ['JPY_SESSION_NAME'] = {name!r}; {RESTART * restart}")
        self.first = f"import dtwidgets as dt\nlesson = dt.Lesson('orchard', student={student!r})"
        if not (self.folder / name).exists():
            self.save([])
        return self.run(self.first, cell="first")[0]

    def record(self):
        return self.run("lesson.progress()")[0][MIME]

    def save(self, outputs=None):
        outputs = [{"output_type": "display_data", "data": {MIME: self.record()}}] if outputs is None else outputs
        cell = {"id": "first", "cell_type": "code", "source": self.first, "outputs": outputs}
        (self.folder / self.name).write_text(json.dumps({"cells": [cell]}))

    def depth(self):
        return int(self.run('lesson["id3_tree"].builder.tree.depth')[-1]["text/plain"])


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    shutil.copy(MODULE, home)
    manager, client = start_new_kernel(120, env=os.environ | {"DTWIDGETS_AUTOSAVE": "on", "PYTHONPATH": str(home)})
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def notebook(client, tmp_path):
    return Notebook(client, tmp_path)


@pytest.mark.parametrize("student", ["", "ada"])
def test_unsaved_clicks_survive_a_restart(notebook, student):
    notebook.open(student)
    notebook.run(CLICK.format(1))
    notebook.open(student)
    assert notebook.depth() == 1


@pytest.mark.parametrize(("first", "second"), [("ada", "bo"), ("", "")])
def test_a_second_student_in_the_folder_neither_gets_nor_destroys_the_firsts_work(notebook, first, second):
    notebook.open(first, "one.ipynb")
    notebook.run(CLICK.format(2))
    notebook.save()
    assert notebook.open(second, "two.ipynb")[MIME]["entries"] == []
    notebook.run(CLICK.format(1))
    notebook.open(first, "one.ipynb")
    assert (notebook.depth(), len(notebook.record()["entries"])) == (2, 1)


def test_a_late_id_is_told_and_destroys_nothing(notebook):
    assert "changed" not in notebook.open("")["text/plain"]
    notebook.run(CLICK.format(2) + '\nlesson["root_gain"].check(0.247)')
    assert "The questions changed" in notebook.open("ada", restart=False)["text/plain"]
    assert notebook.depth() == 0
    feedback = notebook.run('repr(lesson["root_gain"]); lesson["root_gain"].check(0.247)')[-1]
    assert "changed when you typed your id" in feedback["text/plain"]
    notebook.open("")
    assert notebook.depth() == 2


def test_the_checkpoint_brings_back_what_the_notebook_lost(notebook):
    notebook.open("ada")
    notebook.run(CLICK.format(2))
    notebook.save()
    (notebook.folder / ".ipynb_checkpoints").mkdir()
    (notebook.folder / "lesson.ipynb").rename(notebook.folder / ".ipynb_checkpoints/lesson-checkpoint.ipynb")
    shutil.rmtree(notebook.folder / ".dtwidgets")
    notebook.open("ada")
    assert notebook.depth() == 2


def test_a_damaged_autosave_file_is_set_aside_and_reported(notebook):
    notebook.open("ada")
    notebook.run(CLICK.format(1))
    (path,) = (notebook.folder / ".dtwidgets").iterdir()
    path.write_text("{cut")
    assert "could not be read" in notebook.open("ada")["text/plain"]
    assert [kept.read_text() for kept in path.parent.iterdir()] == ["{cut"]


def test_a_folder_that_cannot_be_written_is_reported_and_work_goes_on(notebook):
    (notebook.folder / ".dtwidgets").write_text("in the way")
    notebook.open("ada")
    outputs = notebook.run(CLICK.format(1))
    assert any("Autosave is off" in output["text/plain"] for output in outputs)
    assert len(notebook.record()["entries"]) == 1


def test_a_checked_function_is_recorded_with_its_helpers_and_imports(notebook):
    notebook.open("ada")
    notebook.run("from math import log2\ndef bits(p):\n    return -p * log2(p)")
    define = "def entropy(labels):\n    return sum(bits(labels.count(x) / len(labels)) for x in set(labels))"
    assert "Right" in notebook.run(f'{define}\nlesson["write_entropy"].check(entropy)')[-1]["text/plain"]
    names = {}
    exec(notebook.record()["entries"][0]["answer"]["source"], names)
    assert names["entropy"](["a", "b"]) == 1
    notebook.run("def bits(p):\n    return p")
    assert "changed since last check" in notebook.run("lesson.progress()")[0]["text/plain"]
