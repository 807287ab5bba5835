"""Generating, blaming and hinting."""

import json
import re
from statistics import correlation, mean

from .harness import Bench, Run, duration, faster, require, row, run_once, table, timed

LEVELS = ["simple", "easy", "intermediate", "expert"]


def immediate(work: str, ours: Run) -> None:
    row(work, duration(ours.seconds), "", "", f"about 1 s: {'met' if ours.seconds < 1.5 else '**missed**'}")


def hint_path(bench: Bench, puzzle: str, budget: float) -> tuple[Run, float]:
    ours = timed(bench.csp, "hint", "sudoku", bench.file("one.txt", puzzle), "--all", "--format", "json", budget=budget)
    summary = json.loads(ours.output.splitlines()[-1])
    require(summary["status"] == "solved", puzzle)
    return ours, summary["difficulty"]


def ranks(values: list[float]) -> list[float]:
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


def run(bench: Bench) -> None:
    table("A setter's tools", "Work", "csp", "Peer", "Ratio", "Target")
    qqwing = timed("qqwing", "--generate", 500, "--one-line")
    ours = timed(bench.csp, "generate", "sudoku", "-n", 500, "--seed", 1, "--format", "line", "--threads", 1)
    judged = run_once(["qqwing", "--solve", "--count-solutions", "--nosolution"], bench.file("made.txt", ours.output))
    require(judged.output.count("is unique") == 500 == len(qqwing.output.split()), "generated sudokus")
    faster("Generate 500 minimal sudokus", ours.seconds, "qqwing", qqwing.seconds, 5)

    ours = timed(bench.csp, "generate", "slitherlink", "--set", "clues=blanks(10, 10)", "--seed", 1)
    require(run_once([bench.csp, "count", bench.file("loop.csp", ours.output)]).output == "1\n", "slitherlink")
    immediate("Generate a 10×10 slitherlink", ours)

    layout, totals = min((bench.data / "genres" / "killer").glob("09x09*.csp")).read_text().split("set totals")
    mistyped = re.sub(r"\d+", lambda total: str(int(total[0]) + 1), totals, count=1)
    ours = timed(bench.csp, "check", bench.file("typo.csp", f"{layout}set totals{mistyped}"), "--format", "json")
    require([1, 1] in [suspect["at"] for suspect in json.loads(ours.output)["suspects"]], "the typo")
    immediate("Blame a mistyped killer total", ours)

    graded = [
        run_once(["qqwing", "--generate", 25, "--one-line", "--difficulty", level]).output.split() for level in LEVELS
    ]
    immediate("All hints for an easy sudoku", hint_path(bench, graded[1][0], 0.3)[0])
    immediate(
        "All hints for one of the hardest", hint_path(bench, bench.sudokus("hardest_1905_11plus.txt", 1)[0][0], 1)[0]
    )

    ratings = [[hint_path(bench, puzzle, 0)[1] for puzzle in puzzles] for puzzles in graded]
    table("Difficulty of 25 puzzles at each of qqwing's levels", *LEVELS, "Spearman's rank correlation")
    levels = [float(level) for level, rated in enumerate(ratings) for _ in rated]
    rank_correlation = correlation(ranks(levels), ranks([rating for rated in ratings for rating in rated]))
    row(*[f"{mean(rated):.2f}" for rated in ratings], f"{rank_correlation:.2f}")
