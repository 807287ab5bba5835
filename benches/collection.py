#!/usr/bin/env python3
"""Checks published puzzles with the binary in $CSP, and prints a JSON line for each.

FOLDER holds a file GENRE.json for each genre, as SmilingWayne/puzzlekit-dataset writes them. A line has the
genre, the puzzle's id, the status from `csp check`, and whether it is unique and matches the published
solution. A puzzle that is refused has the status `invalid`. A summary goes to standard error.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from published.answers import Grid
from published.genres import GENRES
from published.problems import Problem

TIME_LIMIT = 10


def lines_of(text: str) -> Grid:
    """Some entries go on with sections such as `[moves]`, or with the page that they were taken from."""
    lines = [line.split() for line in text.strip().splitlines()]
    end = next((place for place, line in enumerate(lines) if line and line[0].startswith(("[", "unit"))), len(lines))
    return lines[:end]


def source_of(genre: str, text: str) -> str:
    ours, names, _, *steps = GENRES[genre]
    (height, width, *words), *lines = lines_of(text)
    problem = Problem(int(height), int(width), words, lines)
    for name in names.split():
        problem.take(name)
    for step in steps:
        step(problem)
    return problem.source(ours)


def check(source: str) -> dict[str, Any]:
    command = [os.environ.get("CSP", "csp"), "check", "-", "--format", "json", "--time-limit", str(TIME_LIMIT)]
    run = subprocess.run(command, input=source, capture_output=True, text=True, encoding="utf-8", check=False)
    report: dict[str, Any] = json.loads(run.stdout or "{}")
    return report if "status" in report else {"status": "invalid", "error": run.stderr.strip() or report}


def verdict(genre: str, puzzle: dict[str, str]) -> dict[str, Any]:
    try:
        source = source_of(genre, puzzle["problem"])
    except (ValueError, IndexError, KeyError) as error:
        return {"status": "invalid", "matches": False, "error": f"the entry cannot be read: {error!r}"}
    start = time.perf_counter()
    report = check(source)
    line = {"status": report["status"], "matches": False, "seconds": round(time.perf_counter() - start, 3)}
    published = [row for row in lines_of(puzzle.get("solution", ""))[1:] if row]
    if "error" in report:
        line["error"] = report["error"]
    elif not published:
        line["error"] = "no solution is published"
    elif report["status"] == "unique":
        try:
            line["matches"] = GENRES[genre][2](report["solutions"][0], published)
        except (ValueError, IndexError) as error:
            line["error"] = f"the published solution cannot be read: {error!r}"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("genres", nargs="*", help="only these, by the data's names")
    arguments = parser.parse_args()
    tallies: dict[str, list[bool]] = {}
    for path in sorted(arguments.folder.rglob("*.json")):
        genre = path.stem.removesuffix("_dataset")
        if genre not in GENRES or (arguments.genres and genre not in arguments.genres):
            continue
        for name, puzzle in json.loads(path.read_text(encoding="utf-8"))["data"].items():
            line = verdict(genre, puzzle)
            tallies.setdefault(genre, []).append(line["matches"])
            print(json.dumps({"genre": genre, "id": name} | line), flush=True)
    if not tallies:
        parser.error(f"{arguments.folder} has no puzzle of a supported genre")
    good, total = sum(map(sum, tallies.values())), sum(map(len, tallies.values()))
    short = [f"{genre} {sum(tally)}/{len(tally)}" for genre, tally in tallies.items() if not all(tally)]
    print(f"{len(tallies)} genres: {good} of {total} are unique and match", *short, sep="\n  ", file=sys.stderr)


if __name__ == "__main__":
    main()
