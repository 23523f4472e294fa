"""The `dtwidgets` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

DEFAULT_FOLDER = Path("my-lessons")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    words = list(sys.argv[1:] if arguments is None else arguments)
    # JupyterLab's options take values that argparse would mistake for DIR.
    first_option = next((place for place, word in enumerate(words) if word.startswith("-")), len(words))
    for_jupyter = words[first_option:] if words[:1] == ["lab"] and not {"-h", "--help"} & set(words) else []
    options = parser.parse_args(words[: len(words) - len(for_jupyter)])
    options.for_jupyter = for_jupyter
    try:
        return int(options.run(options))
    except (ValueError, OSError) as error:
        print(f"dtwidgets: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dtwidgets", description="Learn and teach decision trees.")
    parser.add_argument("--version", action="version", version=version("dtwidgets"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser(
        "lab", help="open your own copy of the lessons", epilog="Options after DIR go to JupyterLab."
    )
    lab.add_argument("folder", nargs="?", type=Path, default=DEFAULT_FOLDER, metavar="DIR")
    lab.set_defaults(run=_lab)

    init = commands.add_parser("init", help="copy the lessons to a folder; never overwrites")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    release = commands.add_parser("release", help="make student notebooks from solved ones")
    add = release.add_argument
    add("sources", nargs="*", type=Path, metavar="SOLVED", help="notebooks or folders (lessons/solutions)")
    add("--out", type=Path, metavar="DIR", help="where to write (the folder above `solutions`)")
    add("--refresh", action="store_true", help="also run the solved notebooks and store their outputs")
    add("--check", action="store_true", help="write nothing; fail if a student notebook is out of date")
    add("--homework", action="store_true", help="need an id, give no hints and only record answers")
    add("--term", default="", metavar="WORD", help="a word that gives every id new questions")
    add("--nbgrader", action="store_true", help="write source notebooks for nbgrader")
    add("--include", action="append", default=[], type=Path, metavar="FILE", help="copy this file too")
    release.set_defaults(run=_release)
    return parser


def _init(options: argparse.Namespace) -> int:
    from dtwidgets.grading.handout import copy_lessons, student_notebooks

    copied = len(copy_lessons(options.folder))
    kept = len(student_notebooks()) - copied
    print(f"Lessons in {options.folder}: {copied} copied, {kept} already there and left alone.", flush=True)
    return 0


def _lab(options: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    from dtwidgets.grading.handout import student_notebooks

    _init(options)
    defaults = {
        "--ip": "127.0.0.1",
        "--ServerApp.root_dir": str(options.folder.resolve()),
        "--LabApp.default_url": f"/lab/tree/{quote(student_notebooks()[0].name)}",
    }
    # Jupyter refuses an option that is given twice.
    given = {word.partition("=")[0].replace("--ServerApp.ip", "--ip") for word in options.for_jupyter}
    ours = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    LabApp.launch_instance([*ours, *options.for_jupyter])
    return 0


def _release(options: argparse.Namespace) -> int:
    from dtwidgets.grading.release import Release, refresh, solved_notebooks

    notebooks = solved_notebooks(options.sources or [Path("lessons/solutions")])
    release = Release(options.out, options.homework, options.nbgrader, options.term, options.include)
    if options.check:
        stale = [solved for solved in notebooks if not release.is_current(solved)]
        for solved in stale:
            print(f"{release.target(solved)} is out of date. Run: dtwidgets release {solved}")
        print(f"{len(notebooks) - len(stale)} of {len(notebooks)} student notebooks are up to date.")
        return 1 if stale else 0
    for solved in notebooks:
        if options.refresh:
            refresh(solved)
        print(f"Wrote {release.write(solved)}", flush=True)
    return 0
