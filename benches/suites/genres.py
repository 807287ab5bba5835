"""Published pencil puzzles, uniqueness proved, beside CP-SAT's time inside its solver."""

import json
import sys
from pathlib import Path

from .harness import PEERS, Bench, duration, faster, require, row, run_once, table, timed

START_ALLOWANCE = 0.003


def check(bench: Bench, path: Path) -> float:
    ours = timed(bench.csp, "check", path, "--format", "json", budget=0.02)
    answer = json.loads(ours.output)
    require(answer["status"] == "unique", str(path))
    require(answer["solutions"] == [json.loads(path.with_suffix(".json").read_text())], str(path))
    return ours.seconds


def run(bench: Bench) -> None:
    folder = bench.data / "genres"
    verdicts = dict(line.split("\t")[:2] for line in (folder / "cpsat.tsv").read_text().splitlines()[1:])
    table("Pencil puzzles", "Genre", "csp", "Peer", "Ratio", "Target")
    ours_in_all = theirs_in_all = 0.0
    for genre in sorted({name.split("/")[0] for name in verdicts}):
        names = [name for name, verdict in verdicts.items() if name.startswith(f"{genre}/") and verdict == "unique"]
        paths = [folder / f"{name}.csp" for name in names]
        peer = run_once([sys.executable, PEERS / "cpsat_genres.py", *paths])
        lines = [line.split("\t") for line in peer.output.splitlines()]
        require(len(lines) == len(paths) and all(line[3] == "agrees" for line in lines), f"CP-SAT on {genre}")
        ours, theirs = sum(check(bench, path) for path in paths), sum(float(line[2]) for line in lines)
        faster(f"{len(paths)} `{genre}`", ours, "CP-SAT + 3 ms a file", theirs + START_ALLOWANCE * len(paths), 1)
        ours_in_all, theirs_in_all = ours_in_all + ours, theirs_in_all + theirs
    faster("All", ours_in_all, "CP-SAT", theirs_in_all, 10)

    table("Puzzles that CP-SAT leaves open after 10 s", "Puzzle", "csp", "Target")
    for name in [name for name, verdict in verdicts.items() if verdict == "unknown"]:
        seconds, target = check(bench, folder / f"{name}.csp"), 1 if name.startswith("killer") else 5
        row(f"`{name}`", duration(seconds), f"{target} s: {'met' if seconds <= target else '**missed**'}")
