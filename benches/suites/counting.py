"""Counts that cannot be listed, beside Graphillion and Ganak."""

import re
import sys
from pathlib import Path

from .harness import PEERS, Bench, Word, duration, require, row, run_once, table, timed, within

MOST_SECONDS, MOST_MEGABYTES = 10, 2048
PEER_SECONDS, PEER_KILOBYTES = 120, 3_000_000
LOOPS = {10: 27359264067916806101, 12: 109331355810135629946698361371}
SUDOKU_GRIDS = 6670903752021072936960
HOUR = 3600


def count(bench: Bench, *model: Word) -> list[Word]:
    return [bench.csp, "count", *model, "--threads", 1]


def published(model: Path) -> int:
    return int(re.findall(r"expect (\d+) solutions", model.read_text())[0])


def beside(work: str, command: list[Word], expected: int, name: str, peer: list[Word], target: float) -> None:
    """The peer has one thread and a cap on its memory, and its time is only that of its count."""
    ours = timed(*command)
    require(int(ours.output) == expected, work)
    capped = f'ulimit -v {PEER_KILOBYTES}; OMP_NUM_THREADS=1 exec "$@"'
    theirs = run_once(["sh", "-c", capped, "sh", sys.executable, *peer], limit=PEER_SECONDS)
    if answer := re.search(r"^(\d+) (\S+)$", theirs.output, re.MULTILINE):
        require(int(answer[1]) == expected, f"{name} on {work}")
        within(work, ours.seconds, name, float(answer[2]), target)
    else:
        require(theirs.seconds > 1, f"{name} did not start")
        within(work, ours.seconds, f"{name}, unfinished", theirs.seconds, target)


def run(bench: Bench) -> None:
    folder = bench.data / "counting"
    table("Counting", "Model", "csp", "Memory", "Target")
    for model in sorted(folder.glob("*.csp")):
        ours, megabytes = timed(*count(bench, model)), bench.megabytes(*count(bench, model))
        require(int(ours.output) == published(model), model.name)
        verdict = "met" if ours.seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES else "**missed**"
        row(f"`{model.stem}`", duration(ours.seconds), f"{megabytes:.0f} MB", f"10 s and 2 GB: {verdict}")

    table("Counting beside specialists", "Work", "csp", "Peer", "Ratio", "Target")
    for side, expected in LOOPS.items():
        source = f"var across[1..{side}, 2..{side}], down[2..{side}, 1..{side}] in bool; single_loop(across, down)"
        command, peer = count(bench, bench.file("loops.csp", source)), PEERS / "graphillion_loops.py"
        beside(f"Loops on {side}×{side} points", command, expected, "Graphillion", [peer, side], 2)
    for name, side in [("dominoes", 12), ("hard_squares", 12), ("colourings", 10)]:
        model, peer = folder / f"{name}.csp", PEERS / "ganak_grids.py"
        beside(f"`{name}`, {side}×{side}", count(bench, model), published(model), "Ganak", [peer, name, side], 1)


def sudoku_grids(bench: Bench) -> None:
    table("Every sudoku grid", "Work", "csp", "Target")
    ours = run_once(count(bench, "sudoku", "--no-clues"), limit=HOUR)
    require(not ours.finished or int(ours.output) == SUDOKU_GRIDS, "sudoku grids")
    time, verdict = (duration(ours.seconds), "met") if ours.finished else ("unfinished", "**missed**")
    row("`csp count sudoku --no-clues`", time, f"1 hour: {verdict}")
