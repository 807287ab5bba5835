"""Whole paths of hints, and the scale of difficulty beside the levels of Simon Tatham's collection."""

import json
import shutil
from statistics import StatisticsError, correlation, mean, median
from typing import Any

from .harness import Bench, Word, duration, require, row, run_once, table

TARGET_SECONDS = 5
TARGET_CORRELATION = 0.7
SEEDS = [1, 2, 3]
NINES = "sudoku sudoku_x jigsaw killer kenken futoshiki skyscrapers variant_sudoku"
TENS = "akari binairo fillomino hashi hidato hitori kakuro masyu minesweeper nonogram nurikabe slitherlink"
SIZES = dict.fromkeys(NINES.split(), 9) | dict.fromkeys([*TENS.split(), "star_battle", "tents"], 10)

OUR_LEVELS = ["easy", "medium", "hard"]
PUZZLES_AT_A_LEVEL = 20
# Every game that csp reads and that has levels: its parameters, and the letter of each level from the easiest.
TATHAM = {
    "solo": ("3x3d", "tbiaeu"),
    "keen": ("6d", "enhxu"),
    "towers": ("5d", "ehxu"),
    "unequal": ("5d", "tekxr"),
    "dominosa": ("6d", "tbhe"),
    "loopy": ("7x7t0d", "enth"),
    "lightup": ("10x10b20s4d", "012"),
    "bridges": ("10x10i30e10m2d", "012"),
    "unruly": ("10x10d", "ten"),
    "pearl": ("8x8d", "et"),
    "singles": ("8x8d", "ek"),
    "tents": ("10x10d", "et"),
    "magnets": ("6x5d", "et"),
}


def whole_path(bench: Bench, *puzzle: Word) -> tuple[float, dict[str, Any]]:
    run = run_once([bench.csp, "hint", *puzzle, "--all", "--format", "json"])
    summary: dict[str, Any] = json.loads(run.output.splitlines()[-1])
    require(summary["status"] == "solved", f"hints for {puzzle}")
    return run.seconds, summary


def rank_correlation(one: list[float], other: list[float]) -> float:
    """Spearman's, with ties at their mean rank. It is 0 if either side is constant."""

    def ranks(values: list[float]) -> list[float]:
        ordered = sorted(values)
        return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]

    try:
        return correlation(ranks(one), ranks(other))
    except StatisticsError:
        return 0


def speed(bench: Bench) -> None:
    title = "All hints for published and generated puzzles of 9×9 or 10×10"
    table(title, "Genre", "Puzzles", "Median steps", "Median", "Slowest", f"{TARGET_SECONDS} s")
    for genre, size in sorted(SIZES.items()):
        folder = bench.data / "genres" / genre
        paths = sorted([*folder.glob("09x09*.csp"), *folder.glob("10x10*.csp")])
        for seed in SEEDS:
            made = run_once([bench.csp, "generate", genre, "--size", size, "--seed", seed])
            paths.append(bench.file(f"{genre}-{seed}.csp", made.output))
        times, summaries = zip(*[whole_path(bench, path) for path in paths])
        steps = median(summary["hints"] for summary in summaries)
        verdict = "met" if max(times) < TARGET_SECONDS else "**missed**"
        row(genre, str(len(paths)), f"{steps:.0f}", duration(median(times)), duration(max(times)), verdict)


def scale(bench: Bench) -> None:
    title = f"Rank correlation with Tatham's levels, on {PUZZLES_AT_A_LEVEL} puzzles at each"
    table(title, "Game", "Mean difficulty at each level", "Of the difficulty", "Of easy, medium and hard")
    found = []
    for game, (parameters, letters) in TATHAM.items():
        program = shutil.which(f"sgt-{game}") or f"/usr/games/sgt-{game}"
        graded = []
        for letter in letters:
            ids = run_once([program, "--generate", PUZZLES_AT_A_LEVEL, f"{parameters}{letter}#1"]).output.split()
            require(len(ids) == PUZZLES_AT_A_LEVEL, f"{game} {parameters}{letter}")
            graded.append([whole_path(bench, f"{game}:{game_id}")[1] for game_id in ids])
        theirs = [float(level) for level, summaries in enumerate(graded) for _ in summaries]
        ours = [summary for summaries in graded for summary in summaries]
        by_number = rank_correlation(theirs, [summary["difficulty"] for summary in ours])
        by_level = rank_correlation(theirs, [OUR_LEVELS.index(summary["level"]) for summary in ours])
        found.append((by_number, by_level))
        means = ", ".join(f"{mean(summary['difficulty'] for summary in summaries):.1f}" for summaries in graded)
        row(f"{game} `{parameters}`", means, f"{by_number:.2f}", f"{by_level:.2f}")
    counts = [sum(value >= TARGET_CORRELATION for value in column) for column in zip(*found)]
    verdicts = [f"{count} of {len(found)}; 6: {'met' if count >= 6 else '**missed**'}" for count in counts]
    row(f"At {TARGET_CORRELATION} or more", "", *verdicts)


def run(bench: Bench) -> None:
    speed(bench)
    scale(bench)
