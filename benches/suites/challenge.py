"""MiniZinc Challenge instances, scored as the Challenge does, beside one worker of CP-SAT.

Each solver gets the model compiled with its own global constraints, and searches freely. csp's clock
covers its whole process; CP-SAT's starts when its reader, which is slow Python, has finished.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from .harness import PEERS, ROOT, Bench, flatten, require, row, run_once, table

SECONDS = 10
CP_SAT = PEERS / "cpsat_flatzinc"
LIBRARY = ROOT / "src" / "flatzinc" / "mznlib"


@dataclass
class Answer:
    # 0 for a solution of a problem with no objective, and else signed so that less is better.
    cost: int | None
    proved: bool
    seconds: float

    def __str__(self) -> str:
        found = "no solution" if self.cost is None else str(abs(self.cost))
        return f"{found}, proved in {self.seconds:.2f} s" if self.proved else found


def read_answer(flatzinc: Path, output: str, seconds: float) -> Answer:
    goal = flatzinc.read_text().rstrip().rsplit("\n", 1)[-1]
    found = "----------" in output
    complete = "==========" in output or "UNSATISFIABLE" in output
    if not found or goal.endswith("satisfy;"):
        return Answer(0 if found else None, found or complete, seconds)
    objective = int(re.findall(r"^(?:_objective = |%%%mzn-stat: objective=)(-?\d+)", output, re.MULTILINE)[-1])
    return Answer(-objective if " maximize " in goal else objective, complete, seconds)


def our_answer(csp: Path, flatzinc: Path) -> Answer:
    result = run_once([csp, "fzn", "-f", "-s", "-t", SECONDS * 1000, flatzinc])
    require("=====" in result.output or "-----" in result.output, f"csp refused {flatzinc.name}")
    return read_answer(flatzinc, result.output, result.seconds)


def their_answer(flatzinc: Path) -> Answer | None:
    output = run_once([sys.executable, CP_SAT / "solve.py", flatzinc, SECONDS]).output
    seconds = re.findall(r"solveTime=([\d.]+)", output)
    return read_answer(flatzinc, output, float(seconds[0])) if seconds else None


def contradicts(proof: Answer, other: Answer) -> bool:
    return proof.proved and other.cost is not None and (proof.cost is None or other.cost < proof.cost)


def score(ours: Answer, theirs: Answer) -> float:
    """The better answer takes the point. Equal proofs split it by time, and other ties in half."""
    if ours.proved and theirs.proved:
        return theirs.seconds / (ours.seconds + theirs.seconds)
    ranks = [(answer.proved, answer.cost is not None, -(answer.cost or 0)) for answer in (ours, theirs)]
    return 0.5 if ranks[0] == ranks[1] else float(ranks[0] > ranks[1])


def run(bench: Bench) -> None:
    if bench.challenge is None:
        print("\nThe MiniZinc Challenge was left out: name its folder with --challenge.")
        return
    table(f"MiniZinc Challenge, {SECONDS} s each", "Problem", "csp", "CP-SAT", "csp's score")
    scores = []
    for line in (bench.data / "challenge.tsv").read_text().splitlines()[1:]:
        sources = [bench.challenge / path for path in line.split()]
        ours = our_answer(bench.csp, flatten(LIBRARY, sources, bench.scratch / "csp.fzn"))
        theirs = their_answer(flatten(CP_SAT / "mznlib", sources, bench.scratch / "cpsat.fzn"))
        name = str(sources[0].parent.relative_to(bench.challenge))
        if theirs is None:
            row(name, str(ours), "not read", "left out")
            continue
        require(not contradicts(ours, theirs) and not contradicts(theirs, ours), f"{line}: {ours} beside {theirs}")
        scores.append(score(ours, theirs))
        row(name, str(ours), str(theirs), f"{scores[-1]:.2f}")
    row(f"All {len(scores)}", "", "", f"{sum(scores) / len(scores):.0%}")
