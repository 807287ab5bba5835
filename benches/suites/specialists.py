"""Queens, sudoku and classic counts, beside hand-written solvers and Gecode."""

from random import Random

from .harness import PEERS, Bench, Word, duration, faster, in_turns, require, row, table, timed, verify_sudokus, within

GECODE_LIBRARIES = [f"-lgecode{part}" for part in ("minimodel", "search", "int", "kernel", "support")]
ONE_THREAD = ("--threads", "1")


def two_threads(command: list[Word]) -> None:
    """Two separate runs at once show how much the machine's second core can give."""
    twice: list[Word] = ["sh", "-c", '"$@" > /dev/null & "$@"; wait', "sh", *command, *ONE_THREAD]
    one, two, separate = in_turns([[*command, *ONE_THREAD], [*command, "--threads", 2], twice], budget=25)
    require(one.output == two.output == separate.output, "two threads")
    faster("The same on two threads", two.seconds, "one thread", one.seconds, 1.8)
    ceiling = f"{2 * one.seconds / separate.seconds:.3g}× the work"
    row("Two separate runs at once", duration(separate.seconds), f"one run: {duration(one.seconds)}", ceiling, "")


def queens(bench: Bench) -> None:
    gecode = timed(bench.compiled("gecode_peer.cc", "c++", *GECODE_LIBRARIES), "queens", 14)
    ours = timed(bench.csp, "count", "eight_queens", "--set", "n=14", *ONE_THREAD)
    require(ours.output == gecode.output == "365596\n", "14 queens")
    faster("Count 14 queens", ours.seconds, "Gecode, C++", gecode.seconds, 20)

    count: list[Word] = [bench.csp, "count", "eight_queens", "--set", "n=15"]
    peer = bench.compiled("queens_bitboard.c", "cc", "-march=native")
    bitboard, ours = in_turns([[peer, 15], [*count, *ONE_THREAD]], budget=7)
    require(ours.output == bitboard.output == "2279184\n", "15 queens")
    within("Count 15 queens", ours.seconds, "bitboard in C", bitboard.seconds, 1)
    two_threads(count)

    minizinc = timed("minizinc", "--solver", "gecode", "-D", "n=8", PEERS / "minizinc" / "queens.mzn")
    ours = timed(bench.csp, "solve", "eight_queens")
    require(ours.output.count("♛") == 8 and "----------" in minizinc.output, "8 queens")
    faster("Solve 8 queens", ours.seconds, "MiniZinc", minizinc.seconds, 20)


def disguised(puzzle: str, random: Random) -> str:
    """An equivalent sudoku, with its bands, stacks, rows and columns shuffled and its digits relabelled."""

    def lines() -> list[int]:
        return [3 * band + line for band in random.sample(range(3), 3) for line in random.sample(range(3), 3)]

    rows, columns = lines(), lines()
    labels = str.maketrans("123456789", "".join(random.sample("123456789", 9)))
    return "".join(puzzle[9 * r + c] for r in rows for c in columns).translate(labels)


def batch(bench: Bench, work: str, puzzles: list[str]) -> list[Word]:
    path = bench.sudoku_file(puzzles)
    command: list[Word] = [bench.csp, "batch", "sudoku", path]
    crate, ours = in_turns([[bench.sudoku_crate()], [*command, *ONE_THREAD]], path, 10)
    require(int(crate.output) == len(puzzles), work)
    verify_sudokus(puzzles, ours.output)
    within(work, ours.seconds, "`sudoku` crate", crate.seconds, 1)
    return command


def sudoku(bench: Bench) -> None:
    random = Random(1)
    for name, count in [("hardest_1905_11plus.txt", 10000), ("17clue.txt", None), ("top1465.txt", None)]:
        puzzles = bench.sudokus(name, count)
        command = batch(bench, f"Batch, {len(puzzles):,} of `{name}`", puzzles)
        if count:
            two_threads(command)
        batch(bench, "Those, shuffled and relabelled", [disguised(puzzle, random) for puzzle in puzzles])
    memory = bench.megabytes(bench.csp, "batch", "sudoku", bench.data / "sudoku" / "17clue.txt", *ONE_THREAD)
    row("Memory for `17clue.txt`", f"{memory:.0f} MB", "", "", f"20 MB: {'met' if memory < 20 else '**missed**'}")


def classics(bench: Bench) -> None:
    counts = [("langford", "langford", 11, 35584), ("costas", "costas", 11, 4368), ("magic_square", "magic", 4, 7040)]
    for genre, model, size, count in counts:
        gecode = timed("fzn-gecode", "-a", bench.flatzinc(PEERS / "minizinc" / f"{model}.mzn", f"n={size};", "gecode"))
        ours = timed(bench.csp, "count", genre, "--set", f"n={size}", *ONE_THREAD)
        require(int(ours.output) == gecode.output.count("----------") == count, genre)
        faster(f"Count `{genre}`, n = {size}", ours.seconds, "Gecode", gecode.seconds, 5)
    gecode = timed("fzn-gecode", bench.flatzinc(PEERS / "minizinc" / "golomb.mzn", "n=10;", "gecode"))
    ours = timed(bench.csp, "solve", "golomb", "--set", "n=10")
    require("55\nThis is optimal" in ours.output and "55]" in gecode.output and "=====" in gecode.output, "Golomb")
    faster("Prove `golomb`, n = 10", ours.seconds, "Gecode", gecode.seconds, 5)


def run(bench: Bench) -> None:
    table("Specialists and classics", "Work", "csp", "Peer", "Ratio", "Target")
    queens(bench)
    sudoku(bench)
    classics(bench)
