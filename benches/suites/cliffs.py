"""Other spellings of the same puzzles, and sizes just past a word boundary."""

from .harness import Bench, Word, in_turns, require, table, timed, verify_sudokus, within

QUEENS = {
    "pairwise": """var q[1..14] in 1..14
        for i in 1..14, j in 1..i - 1 { q[i] != q[j]; abs(q[i] - q[j]) != i - j }""",
    "shifted, renamed and reordered": """var dame[0..13] in -20..-7
        all_different(dame[k] - k for k in 0..13); all_different(k + dame[k] for k in 0..13); all_different(dame)""",
}
CELLS = "param clues = blanks(9, 9)\nvar g[1..9, 1..9] in 1..9\ngiven g = clues\n"
HOUSES = "boxes(g, 3, 3) ++ columns(g) ++ rows(g)"
SUDOKUS = {
    "pairwise": (f"{CELLS}for h in {HOUSES}, i in 1..9, j in 1..i - 1 {{ h[i] != h[j] }}", 1.5),
    "renamed and reordered": (f"{CELLS}for h in {HOUSES} {{ all_different(h) }}", 1.5),
    # These hold in every sudoku, so the answers stay the same; the solver cannot see that at once.
    "with one more sum": (f"{CELLS}for h in {HOUSES} {{ all_different(h) }}\nsum(g[5, ..]) == 45", 5),
    "with one more predicate": (
        (
            f"{CELLS}for h in {HOUSES} {{ all_different(h) }}\n"
            "def spread(a, b, c) = (a - b) * (b - c) * (a - c) != 0\nspread(g[5, 1], g[5, 5], g[5, 9])"
        ),
        5,
    ),
}
# The example program adds `zigzag` as a plain Rust closure. This use of it holds in every sudoku too.
ZIGZAG = "use sudoku\nzigzag(cell[5, c] + 9 * (c mod 2) for c in 1..9)"
PATHS = "var x[1..{length}] in 1..{values}\nfor i in 1..{length}, j in 1..i - 1 {{ abs(x[i] - x[j]) > {gap} }}"


def run(bench: Bench) -> None:
    table("No cliffs", "Work", "csp", "Beside", "Ratio", "Target")
    count: list[Word] = [bench.csp, "count", "--threads", 1]
    for spelling, source in QUEENS.items():
        commands = [[*count, "eight_queens", "--set", "n=14"], [*count, bench.file("queens.csp", source)]]
        bundled, ours = in_turns(commands, budget=2)
        require(ours.output == "365596\n", spelling)
        within(f"14 queens, {spelling}", ours.seconds, "bundled", bundled.seconds, 1.5)

    puzzles = bench.sudokus("hardest_1905_11plus.txt", 2000)
    path = bench.sudoku_file(puzzles)
    for spelling, (source, target) in SUDOKUS.items():
        models: list[Word] = ["sudoku", bench.file("sudoku.csp", source)]
        bundled, ours = in_turns([[bench.csp, "batch", model, path, "--threads", 1] for model in models], budget=2)
        verify_sudokus(puzzles, ours.output)
        within(f"2,000 hard sudokus, {spelling}", ours.seconds, "bundled", bundled.seconds, target)

    extended: list[Word] = [bench.example("custom_constraint"), "batch"]
    models = ["sudoku", bench.file("zigzag.csp", ZIGZAG)]
    bundled, ours = in_turns([[*extended, model, path, "--threads", 1] for model in models], budget=2)
    verify_sudokus(puzzles, ours.output)
    within("2,000 hard sudokus, with a user's constraint in Rust", ours.seconds, "bundled", bundled.seconds, 5)

    for values, length, gap in [(16, 7, 0), (63, 4, 5), (64, 4, 5)]:
        each = []
        for size in (values, values + 1):
            model = bench.file("spaced.csp", PATHS.format(length=length, values=size, gap=gap))
            ours = timed(bench.csp, "count", model, "--threads", 1, budget=0.5)
            # Taking the gaps out leaves arrangements of distinct values.
            expected = 1
            for taken in range(length):
                expected *= size - gap * (length - 1) - taken
            require(int(ours.output) == expected, f"{size} values")
            each.append(ours.seconds / expected * 1e6)
        within(f"A million solutions over {values + 1} values", each[1], f"{values} values", each[0], 3)
