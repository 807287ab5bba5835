"""Job shops and tours beside one worker of CP-SAT, and models whose bounds could creep."""

import json
import re
import sys

from .challenge import SECONDS, Answer, contradicts
from .harness import PEERS, Bench, duration, require, row, run_once, table, timed

CREEPING = ["cycle_under_or", "max_min", "remainders", "short_staffed", "spread"]


def run(bench: Bench) -> None:
    table(f"Job shops and tours, {SECONDS} s each", "Instance", "Optimum", "csp", "Above it", "CP-SAT")
    for path in sorted((bench.data / "planning").glob("*.csp")):
        optimum = int(re.findall(r"expect optimum (\d+)", path.read_text())[0])
        result = run_once([bench.csp, "solve", path, "--format", "json", "--time-limit", SECONDS])
        lines = [json.loads(line) for line in result.output.splitlines()]
        cost = min(line["objective"] for line in lines if line.get("objective") is not None)
        ours = Answer(cost, lines[-1]["status"] == "optimal", result.seconds)
        peer = json.loads(run_once([sys.executable, PEERS / "cpsat_planning.py", path, SECONDS]).output)
        published = Answer(optimum, True, 0)
        require(not contradicts(ours, published) and not contradicts(published, ours), f"{path.stem}: {ours}")
        theirs = Answer(peer["objective"], peer["proved"], peer["seconds"])
        row(path.stem, str(optimum), str(ours), f"{cost / optimum - 1:.1%}", str(theirs))
    table("Bounds that could creep", "Model", "csp")
    for name in CREEPING:
        result = timed(bench.csp, "test", bench.data / "speed" / f"{name}.csp", limit=SECONDS)
        require("1 passed" in result.output, name)
        row(name, duration(result.seconds))
