"""Generating, blaming and hinting."""

import json
import re
import shutil
from statistics import geometric_mean, mean, median

from .harness import ROOT, Bench, Run, Word, duration, faster, require, row, run_once, table, timed
from .hints import rank_correlation

LEVELS = ["simple", "easy", "intermediate", "expert"]
SEEDS = range(1, 6)
# The genres that are held to two seconds, by the side at which they are timed.
MAIN_GENRES = {
    9: "futoshiki hidato jigsaw kenken killer latin_square skyscrapers sudoku sudoku_x variant_sudoku",
    10: "akari binairo fillomino hashi hitori kakuro masyu minesweeper nonogram nurikabe slitherlink star_battle tents",
}
# Our genre and size, and the game in Simon Tatham's collection, at its hardest level. Its sizes are columns by rows.
TATHAM = [
    ("akari", "10", "lightup", "10x10b20s2d2"),
    ("binairo", "10", "unruly", "10x10udn"),
    ("dominosa", "7x8", "dominosa", "6de"),
    ("fillomino", "10", "filling", "10x10"),
    ("five_cells", "10", "palisade", "10x10n5"),
    ("futoshiki", "7", "unequal", "7dr"),
    ("galaxies", "10", "galaxies", "10x10du"),
    ("hashi", "10", "bridges", "10x10i30e10m2d2"),
    ("hitori", "10", "singles", "10x10dk"),
    ("jigsaw", "9", "solo", "9jdu"),
    ("kenken", "9", "keen", "9du"),
    ("killer", "9", "solo", "3x3ka"),
    ("kuromasu", "10", "range", "10x10"),
    ("magnets", "8", "magnets", "8x8dtS"),
    ("masyu", "10", "pearl", "10x10dt"),
    ("mosaic", "10", "mosaic", "10x10"),
    ("nonogram", "10", "pattern", "10x10"),
    ("shikaku", "10", "rect", "10x10"),
    ("skyscrapers", "6", "towers", "6du"),
    ("slant", "10", "slant", "10x10dh"),
    ("slitherlink", "10", "loopy", "10x10t0dh"),
    ("sudoku", "9", "solo", "3x3du"),
    ("sudoku_x", "9", "solo", "3x3xdu"),
    ("tents", "10", "tents", "10x10dt"),
]


def immediate(work: str, ours: Run) -> None:
    row(work, duration(ours.seconds), "", "", f"about 1 s: {'met' if ours.seconds < 1.5 else '**missed**'}")


def hint_path(bench: Bench, puzzle: str, budget: float) -> tuple[Run, float]:
    ours = timed(bench.csp, "hint", "sudoku", bench.file("one.txt", puzzle), "--all", "--format", "json", budget=budget)
    summary = json.loads(ours.output.splitlines()[-1])
    require(summary["status"] == "solved", puzzle)
    return ours, summary["difficulty"]


def generated(bench: Bench, genre: str, limit: float, *options: Word) -> float:
    """The time for some puzzles that `csp test` then finds unique, or the limit if there are none."""
    ours = run_once([bench.csp, "generate", genre, "--threads", 1, *options], limit=limit)
    if not ours.finished or not ours.output:
        return limit
    tested = run_once([bench.csp, "test", bench.file("made.csp", ours.output), "--format", "json"])
    require(json.loads(tested.output.splitlines()[0])["status"] == "passed", f"a generated {genre}")
    return ours.seconds


def every_genre(bench: Bench) -> None:
    table(f"Generating, for {len(SEEDS)} seeds", "Genre", "Size", "Median", "Slowest", "Under 2 s and 20 s")
    main = {genre: side for side, genres in MAIN_GENRES.items() for genre in genres.split()}
    for genre, side in sorted(main.items()):
        times = [generated(bench, genre, 20, "--size", side, "--seed", seed) for seed in SEEDS]
        verdict = "met" if median(times) < 2 and max(times) < 20 else "**missed**"
        row(genre, f"{side}×{side}", duration(median(times)), duration(max(times)), verdict)

    files = sorted((ROOT / "puzzles").glob("*.csp"))
    others = [file.stem for file in files if "\n# Family: " in file.read_text() and file.stem not in main]
    medians = {genre: median(generated(bench, genre, 10, "--seed", seed) for seed in SEEDS[:3]) for genre in others}
    slow = [genre for genre, seconds in medians.items() if seconds >= 10]
    table("The other genres at their usual sizes, by the median of 3 seeds", "Under 10 s", "Median", "80%", "Slower")
    verdict = "met" if len(slow) <= 0.2 * len(others) else "**missed**"
    row(f"{len(others) - len(slow)} of {len(others)}", duration(median(medians.values())), verdict, ", ".join(slow))


def beside_tatham(bench: Bench) -> None:
    count, ratios = len(SEEDS), []
    table(f"Generating beside Tatham's hardest level, a puzzle in {count}", "Genre", "Size", "csp", "Peer", "Ratio")
    for genre, size, game, level in TATHAM:
        program = shutil.which(f"sgt-{game}") or f"/usr/games/sgt-{game}"
        theirs = run_once([program, "--generate", count, f"{level}#1"])
        require(len(theirs.output.splitlines()) == count, f"{game} {level}")
        ours = generated(bench, genre, 20 * count, "--size", size, "-n", count, "--seed", 1)
        ratios.append(ours / theirs.seconds)
        peer = f"{game} {level}: {duration(theirs.seconds / count)}"
        row(genre, size, duration(ours / count), peer, f"{ratios[-1]:.2f}× the time")
    overall = geometric_mean(ratios)
    row("Geometric mean", "", "", "", f"{overall:.2f}× the time; 1×: {'met' if overall <= 1 else '**missed**'}")


def run(bench: Bench) -> None:
    every_genre(bench)
    beside_tatham(bench)

    table("A setter's tools", "Work", "csp", "Peer", "Ratio", "Target")
    qqwing = timed("qqwing", "--generate", 500, "--one-line")
    ours = timed(bench.csp, "generate", "sudoku", "-n", 500, "--seed", 1, "--format", "line", "--threads", 1)
    judged = run_once(["qqwing", "--solve", "--count-solutions", "--nosolution"], bench.file("made.txt", ours.output))
    require(judged.output.count("is unique") == 500 == len(qqwing.output.split()), "generated sudokus")
    faster("Generate 500 minimal sudokus", ours.seconds, "qqwing", qqwing.seconds, 5)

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
        "All hints for one of the hardest", hint_path(bench, bench.sudokus("hardest_1905_11plus.txt", 1)[0], 1)[0]
    )

    ratings = [[hint_path(bench, puzzle, 0)[1] for puzzle in puzzles] for puzzles in graded]
    table("Difficulty of 25 puzzles at each of qqwing's levels", *LEVELS, "Spearman's rank correlation")
    levels = [float(level) for level, rated in enumerate(ratings) for _ in rated]
    agreement = rank_correlation(levels, [rating for rated in ratings for rating in rated])
    row(*[f"{mean(rated):.2f}" for rated in ratings], f"{agreement:.2f}")
