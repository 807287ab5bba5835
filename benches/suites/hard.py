"""Hard instances as FlatZinc, beside Gecode and Pumpkin.

Each solver gets the same model with all-different passed on whole. csp and Pumpkin search freely;
Gecode follows the model's annotation. Compiling to FlatZinc is not timed. A run that does not finish
counts as the limit.
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from .harness import PEERS, ROOT, Bench, Word, duration, faster, require, row, run_once, table, timed

FAMILIES = ROOT / "benches" / "families"

Instance = tuple[str, Path, str]


def quasigroup(order: int, seed: int) -> str:
    """A random partial Latin square with 42% filled, which may have no completion."""
    choose, cells = random.Random(seed), [[0] * order for _ in range(order)]
    places = choose.sample([(r, c) for r in range(order) for c in range(order)], order * order * 42 // 100)
    for r, c in places:
        free = sorted(set(range(1, order + 1)) - set(cells[r]) - {line[c] for line in cells})
        cells[r][c] = choose.choice(free or [0])
    return f"n={order}; box=0; clue={[cell for line in cells for cell in line]};"


def graph(nodes: int, edges: int, colours: int, seed: int) -> str:
    pairs = random.Random(seed).sample([(a, b) for a in range(1, nodes + 1) for b in range(1, a)], edges)
    return f"n={nodes}; colours={colours}; m={edges}; one={[a for a, _ in pairs]}; other={[b for _, b in pairs]};"


def job_shop(size: int, seed: int) -> str:
    choose = random.Random(seed)
    machines = [machine for _ in range(size) for machine in choose.sample(range(size), size)]
    return f"n={size}; machine={machines}; length={[choose.randint(1, 99) for _ in machines]};"


def instances(bench: Bench) -> Iterator[Instance]:
    for name, count in [("25x25_gecode.txt", 6), ("25x25_lloyd_45pct.txt", 6)]:
        for puzzle in bench.sudokus(name, count):
            clues = [0 if cell == "." else int(cell, 36) for cell in puzzle]
            yield f"`{name}`", FAMILIES / "latin.mzn", f"n=25; box=5; clue={clues};"
    yield "Golomb 10", PEERS / "minizinc" / "golomb.mzn", "n=10;"
    for seed in (1, 2):
        yield "Quasigroup completion", FAMILIES / "latin.mzn", quasigroup(30, seed)
        yield "Job shop", FAMILIES / "job_shop.mzn", job_shop(10, seed)
        yield "Graph colouring", FAMILIES / "colouring.mzn", graph(150, 620 + 20 * seed, 4, seed)
    for groups, size, weeks in [(5, 3, 6), (4, 3, 5)]:
        yield "Social golfers", FAMILIES / "golfers.mzn", f"groups={groups}; size={size}; weeks={weeks};"
    for size in (9, 10):
        yield "Langford, unsolvable", PEERS / "minizinc" / "langford.mzn", f"n={size};"
    for size in (43, 44):
        yield "Schur partitions", FAMILIES / "schur.mzn", f"n={size}; colours=4;"


def answer(output: str, optimizing: bool) -> str | None:
    """What a run established: no solution, a solution, or the last number of the best one."""
    if "=====UNSATISFIABLE=====" in output:
        return "none"
    if optimizing:
        return re.findall(r"\d+", output)[-1] if "==========" in output else None
    return "some" if "----------" in output else None


def thousand_queens(bench: Bench) -> None:
    table("A first solution of 1,000 queens", "Work", "csp", "Peer", "Ratio", "Target")
    command: list[Word] = [bench.csp, "solve", "eight_queens", "--set", "n=1000", "--format", "json"]
    ours = timed(*command)
    queens = json.loads(ours.output.splitlines()[0])["solution"]["queen"]
    require(all(len({q + slope * r for r, q in enumerate(queens)}) == 1000 for slope in (-1, 0, 1)), "1,000 queens")
    gecode = timed("minizinc", "--solver", "gecode", "-D", "n=1000", PEERS / "minizinc" / "queens.mzn")
    require("----------" in gecode.output, "Gecode's 1,000 queens")
    faster("Time", ours.seconds, "Gecode through MiniZinc", gecode.seconds, 10)
    memory = bench.megabytes(*command[:-2])
    row(
        "Memory, with the board drawn", f"{memory:.0f} MB", "", "", f"139 MB: {'met' if memory < 139 else '**missed**'}"
    )


def run(bench: Bench) -> None:
    solvers: dict[str, list[Word]] = {
        "csp": [bench.csp, "fzn", "-f"],
        "gecode": ["fzn-gecode"],
        "pumpkin": ["pumpkin-solver", "-f"],
    }
    results: dict[str, list[dict[str, float]]] = {}
    for family, model, data in instances(bench):
        runs = {
            name: run_once([*command, bench.flatzinc(model, data, name)], limit=bench.limit)
            for name, command in solvers.items()
        }
        answers = {
            name: answer(done.output, "minimize" in model.read_text()) for name, done in runs.items() if done.finished
        }
        require(None not in answers.values() and len(set(answers.values())) <= 1, f"{family}: {answers}")
        results.setdefault(family, []).append({name: min(done.seconds, bench.limit) for name, done in runs.items()})
    table(f"Hard instances, {bench.limit:g} s each", "Family", "csp", "Gecode", "Pumpkin", "Beside the better peer")
    results["All"] = [times for family in results.values() for times in family]
    for family, rows in results.items():
        solved = {name: sum(times[name] < bench.limit for times in rows) for name in solvers}
        cells = [f"{solved[name]}/{len(rows)} in {duration(sum(times[name] for times in rows))}" for name in solvers]
        ratio = geometric_mean(min(times["gecode"], times["pumpkin"]) / times["csp"] for times in rows)
        row(family, *cells, f"{ratio:.3g}× as fast")
    thousand_queens(bench)
