#!/usr/bin/env python3
"""Times csp beside its peers, verifies every answer, and prints the tables of docs/performance.md.

Usage: benches/run.py DATA [SUITE...]

DATA is a folder with the public puzzle lists: docs/performance.md says which.
"""

import argparse
import tempfile
from pathlib import Path

from suites import (
    auto,
    challenge,
    cliffs,
    counting,
    covers,
    cspuz,
    genres,
    hard,
    hints,
    models,
    planner,
    planning,
    setter,
    specialists,
    variants,
)
from suites.harness import Bench

SUITES = {
    "specialists": specialists.run,
    "cliffs": cliffs.run,
    "genres": genres.run,
    "cspuz": cspuz.run,
    "variants": variants.run,
    "covers": covers.run,
    "auto": auto.run,
    "counting": counting.run,
    "hard": hard.run,
    "planning": planning.run,
    "models": models.run,
    "challenge": challenge.run,
    "setter": setter.run,
    "hints": hints.run,
    "planner": planner.run,
}
# These run only when they are named.
LONG_SUITES = {"sudoku_grids": counting.sudoku_grids}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES | LONG_SUITES))
    parser.add_argument("--csp", type=Path, help="time this binary instead of building one")
    parser.add_argument("--challenge", type=Path, help="a checkout of MiniZinc/mzn-challenge")
    parser.add_argument("--cspuz", type=Path, help="a release build of semiexp/cspuz_core's run_solver")
    parser.add_argument("--limit", type=float, default=3, help="seconds for each hard instance")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES | LONG_SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for name in arguments.suites or SUITES:
            (SUITES | LONG_SUITES)[name](bench)


if __name__ == "__main__":
    main()
