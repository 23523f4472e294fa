"""Set up what is needed in .venv/, then open the lessons or run the checks. Needs only Python and pip.

python run.py lab [DIR]     open the lessons in JupyterLab
python run.py test [ARGS]   run the tests and check every notebook; ARGS go to pytest
python run.py lint          run ruff and mypy
python run.py bench [ARGS]  time each feature beside its peer
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# For each task: its environment, the extras that it needs, and its commands for `python -m`.
TASKS = {
    "lab": ("lab", "", ["dtwidgets lab"]),
    "test": ("dev", "[test,lint]", ["pytest --nbval --nbval-current-env -n 2 --dist loadscope"]),
    "lint": ("dev", "[test,lint]", ["ruff check .", "ruff format --check .", "mypy"]),
    "bench": ("bench", "[test,bench]", ["tests.benchmarks.run"]),
}


def prepared(name: str, extras: str) -> Path:
    """The Python of an environment that has the project installed as pyproject.toml now describes it."""
    home = ROOT / ".venv" / name
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp, wanted = home / "installed", str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing into {home}. This takes a minute or two, once.", flush=True)
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT, check=True)
        stamp.write_bytes(wanted)
    return python


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"dtwidgets needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in TASKS:
        sys.exit(__doc__)
    task, *more = arguments
    name, extras, commands = TASKS[task]
    try:
        python = prepared(name, extras)
        path = {"PATH": f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
        for command in commands:
            process = subprocess.Popen(
                [python, "-m", *command.split(), *more], cwd=None if task == "lab" else ROOT, env=os.environ | path
            )
            while process.returncode is None:
                try:
                    process.wait()
                except KeyboardInterrupt:  # the command gets it too, and decides for itself whether to stop
                    continue
            if process.returncode:
                return process.returncode
    except subprocess.CalledProcessError as error:
        return error.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
