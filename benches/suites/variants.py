"""Variant sudokus, uniqueness proved, beside the recorded times of Interactive Sudoku Solver (ISS).

Those times come from a run in which the bitboard loop counted 15 queens in 1.02 s, so they are scaled by
its time in this run. They leave out starting a process, for which each gets 3 ms.
"""

import csv
import json
from pathlib import Path
from statistics import geometric_mean

from .harness import Bench, duration, require, row, table, timed, within

BITBOARD_SECONDS = 1.02
START_ALLOWANCE = 0.003
LIMIT = 10


def check(bench: Bench, path: Path) -> float:
    ours = timed(bench.csp, "check", path, "--format", "json", limit=LIMIT, budget=0.1)
    if not ours.finished:
        return LIMIT
    answer, published = json.loads(ours.output), path.with_suffix(".json")
    require(answer["status"] == "unique", str(path))
    require(not published.exists() or answer["solutions"] == [json.loads(published.read_text())], str(path))
    return ours.seconds


def run(bench: Bench) -> None:
    folder = bench.data / "variants"
    scale = timed(bench.compiled("queens_bitboard.c", "cc", "-march=native"), 15, budget=3).seconds / BITBOARD_SECONDS
    kinds: dict[str, list[tuple[float, float]]] = {}
    for puzzle in csv.DictReader((folder / "times.tsv").read_text().splitlines(), delimiter="\t"):
        theirs = float(puzzle["iss_seconds"]) * scale + START_ALLOWANCE
        kinds.setdefault(puzzle["kind"], []).append((check(bench, folder / f"{puzzle['name']}.csp"), theirs))
    table("Variant sudokus, geometric means", "Kind", "csp", "Peer", "Ratio", "Target")
    everything = [pair for pairs in kinds.values() for pair in pairs]
    rows = [(f"{len(pairs)} `{kind}`", pairs, 5) for kind, pairs in kinds.items()]
    for work, pairs, target in [*rows, (f"All {len(everything)}", everything, 1)]:
        ours, theirs = (geometric_mean(times) for times in zip(*pairs))
        within(work, ours, "ISS", theirs, target)
    slowest = max(seconds for seconds, _ in everything)
    row("The slowest", duration(slowest), "", "", f"{LIMIT} s: {'met' if slowest < LIMIT else '**missed**'}")
