"""Time each feature beside its peer, in one run. Start it with `python run.py bench`."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

SECTIONS = ("trees", "forests", "shapes", "memory", "drawing", "clicks", "streams", "marking", "waits")


def report(work, peer, ours, theirs=None):
    versus = f"{peer} | {theirs * 1000:,.1f} | {theirs / ours:.2f}×" if theirs else "| |"
    print(f"| {work} | {ours * 1000:,.1f} | {versus} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--table", nargs=2, action="append", metavar=("PATH", "TARGET"), help="time your own table")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the size of the largest generated table")
    options = parser.parse_args()
    if strays := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(strays)}")

    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "DTWIDGETS_AUTOSAVE": "off"}
    sys.path.insert(0, str(Path(__file__).parents[1]))
    print("| work | ours, ms | peer | peer, ms | speed |\n|---|---|---|---|---|")
    for section in options.sections or SECTIONS * (not options.table):
        home = {"drawing": "waits", "clicks": "clicks", "streams": "waits", "marking": "waits", "waits": "waits"}
        getattr(import_module(f"benchmarks.{home.get(section, 'trees')}"), section)(report, options.rows)
    for path, target in options.table or ():
        import_module("benchmarks.trees").own_table(report, path, target)


if __name__ == "__main__":
    main()
