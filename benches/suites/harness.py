"""Building the programs, timing whole processes, and printing tables."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from argparse import Namespace
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benches" / "peers"
BUILT = ROOT / "target" / "peers"

Word = str | Path | int | float


@dataclass
class Run:
    seconds: float
    output: str
    finished: bool


def require(condition: bool, what: str) -> None:
    if not condition:
        raise SystemExit(f"wrong answer: {what}")


def run_once(command: list[Word], stdin: Path | None = None, limit: float = 600) -> Run:
    with open(stdin or os.devnull) as source:
        start = time.perf_counter()
        words = [str(word) for word in command]
        with subprocess.Popen(words, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            # A timeout on the wait itself would poll, and so round the time up.
            timer = threading.Timer(limit, process.kill)
            timer.start()
            output = process.communicate()[0]
            seconds = time.perf_counter() - start
            timer.cancel()
    return Run(seconds, output.decode(), seconds < limit)


def timed(*command: Word, stdin: Path | None = None, limit: float = 600, budget: float = 1.5) -> Run:
    """The fastest of up to seven runs: as many as fit in the budget of seconds."""
    runs = [run_once(list(command), stdin, limit)]
    while len(runs) < 7 and sum(run.seconds for run in runs) < budget:
        runs.append(run_once(list(command), stdin, limit))
    return min(runs, key=lambda run: run.seconds)


def in_turns(commands: list[list[Word]], stdin: Path | None = None, budget: float = 5) -> list[Run]:
    """Each command's fastest of up to 15 runs, taken in turns so that noise falls on all alike."""
    rounds = [[run_once(command, stdin) for command in commands]]
    while len(rounds) < 15 and sum(run.seconds for runs in rounds for run in runs) < budget:
        rounds.append([run_once(command, stdin) for command in commands])
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def faster(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    verdict = "met" if theirs / ours >= target else "**missed**"
    row(work, duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.3g}× as fast", f"{target:g}×: {verdict}")


def within(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    verdict = "met" if ours / theirs <= target else "**missed**"
    ratio = f"{ours / theirs:.2f}× the time"
    row(work, duration(ours), f"{peer}: {duration(theirs)}", ratio, f"{target:g}×: {verdict}")


def flatten(library: Path, sources: list[Path], output: Path) -> Path:
    """Compiles MiniZinc with a library of global constraints.

    The library is given as a solver's, since the standard one would hide a folder given with -I.
    """
    solver = {
        "id": "org.bench",
        "name": "bench",
        "version": "1",
        "mznlib": str(library),
        "executable": [sys.executable],
    }
    (output.parent / "bench.msc").write_text(json.dumps(solver))
    command = ["minizinc", "-c", "--solver", "org.bench", "--no-output-ozn", "-o", str(output), *map(str, sources)]
    subprocess.run(
        command, check=True, stderr=subprocess.DEVNULL, env={**os.environ, "MZN_SOLVER_PATH": str(output.parent)}
    )
    return output


def sudoku_houses(side: int) -> list[list[int]]:
    box, cells = isqrt(side), range(side * side)
    labels = [(cell // side, cell % side, cell // side // box * box + cell % side // box) for cell in cells]
    return [[cell for cell in cells if labels[cell][kind] == house] for kind in range(3) for house in range(side)]


def verify_sudokus(puzzles: list[str], output: str, verdict: str = "unique") -> None:
    houses, lines = sudoku_houses(isqrt(len(puzzles[0]))), output.splitlines()
    require(len(lines) == len(puzzles), "a line for each puzzle")
    for puzzle, line in zip(puzzles, lines):
        found, solution = line.split("\t")
        require(found == verdict and all(clue in (".", "0", digit) for clue, digit in zip(puzzle, solution)), line)
        require(all(len({solution[cell] for cell in house}) == len(house) for house in houses), line)


class Bench:
    def __init__(self, arguments: Namespace, scratch: Path) -> None:
        self.scratch = scratch
        self.data: Path = arguments.data.resolve()
        self.limit: float = arguments.limit
        self.challenge: Path | None = arguments.challenge
        self.cspuz: Path | None = arguments.cspuz
        csp: Path | None = arguments.csp
        if csp is None:
            subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
        self.csp = (csp or ROOT / "target" / "release" / "csp").resolve()
        BUILT.mkdir(parents=True, exist_ok=True)

    def file(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def sudokus(self, name: str, count: int | None = None) -> list[str]:
        return (self.data / "sudoku" / name).read_text().split()[:count]

    def sudoku_file(self, puzzles: list[str]) -> Path:
        return self.file("sudokus.txt", "\n".join(puzzles) + "\n")

    def megabytes(self, *command: Word) -> float:
        """The peak resident memory of a run."""
        report = self.scratch / "memory"
        run_once(["time", "-f", "%M", "-o", report, *command])
        return int(report.read_text().split()[-1]) / 1024

    def compiled(self, source: str, compiler: str, *flags: str) -> Path:
        binary = BUILT / Path(source).stem
        if not binary.exists():
            subprocess.run([compiler, "-O3", PEERS / source, "-o", binary, *flags], check=True)
        return binary

    def example(self, name: str) -> Path:
        subprocess.run(["cargo", "build", "--release", "--locked", "--quiet", "--example", name], cwd=ROOT, check=True)
        return ROOT / "target" / "release" / "examples" / name

    def sudoku_crate(self) -> Path:
        """Its manifest is kept under another name, so that the repository holds no third package."""
        folder = BUILT / "sudoku_crate"
        binary = folder / "target" / "release" / "sudoku_crate"
        if not binary.exists():
            shutil.copytree(PEERS / "sudoku_crate", folder, dirs_exist_ok=True)
            (folder / "Cargo.toml").write_text((folder / "Cargo.toml.in").read_text() + "\n[workspace]\n")
            native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
            subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=folder, env=native, check=True)
        return binary

    def flatzinc(self, model: Path, data: str, solver: str) -> Path:
        """Compiles a model for a solver, with its all-different passed on whole."""
        output = self.scratch / f"{model.stem}-{solver}.fzn"
        flatten(ROOT / "benches" / "families" / solver, [model, self.file("data.dzn", data)], output)
        if solver == "pumpkin":
            # It searches freely, but cannot read this annotation.
            output.write_text(output.read_text().replace("dom_w_deg", "first_fail"))
        return output
