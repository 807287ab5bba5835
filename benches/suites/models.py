"""The bundled planning models on random data of real sizes, and the reading of a long table."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from random import Random

from .harness import Bench, duration, require, row, run_once, table, timed

SECONDS = 5
LONG_TABLE = 100_000

Sheet = Iterable[Sequence[object]]
# Each parameter's rows, with their header, or its value.
Data = dict[str, list[Sequence[object]] | int]


def roster(random: Random) -> Data:
    nurses, days = [f"Nurse {number}" for number in range(30)], range(1, 29)
    contracts = [(16, 20), (16, 20), (12, 16), (8, 12)]
    asked = random.sample([(nurse, f"Feb {day}") for nurse in nurses for day in days], 260)
    kinds = ["off", "off", "early", "late", "night"]
    return {
        "staff": [("name", "min_shifts", "max_shifts"), *((nurse, *random.choice(contracts)) for nurse in nurses)],
        "need": [
            ("day", "early", "late", "night"),
            *((f"Feb {day}", *((5, 5, 3) if day % 7 in (0, 6) else (7, 6, 4))) for day in days),
        ],
        "requests": [
            ("name", "day", "shift", "cost"),
            *((*pair, "off", "") for pair in asked[:20]),
            *((*pair, random.choice(kinds), random.randint(1, 5)) for pair in asked[20:]),
        ],
    }


def round_robin(_: Random) -> Data:
    return {"teams": [(f"Team {number}",) for number in range(10)]}


def travelling_salesman(random: Random) -> Data:
    places = ((f"City {number}", random.randint(0, 1000), random.randint(0, 1000)) for number in range(100))
    return {"cities": [("name", "x", "y"), *places]}


def job_shop(random: Random) -> Data:
    steps = ((job, machine, random.randint(1, 99)) for job in range(15) for machine in random.sample(range(10), 10))
    return {"steps": [("job", "machine", "duration"), *steps]}


def project_scheduling(random: Random) -> Data:
    def earlier(task: int) -> str:
        return ", ".join(f"t{other}" for other in random.sample(range(task), min(task, random.randint(0, 2))))

    needs = [(f"t{task}", kind, random.randint(1, 8)) for task in range(60) for kind in random.sample("abcd", 2)]
    tasks = [(f"t{task}", random.randint(1, 10), earlier(task)) for task in range(60)]
    return {
        "tasks": [("name", "duration", "after"), *tasks],
        "resources": [("name", "capacity"), *((kind, 15) for kind in "abcd")],
        "needs": [("task", "resource", "amount"), *needs],
    }


def timetable(_: Random) -> Data:
    hours = {"maths": 5, "English": 5, "science": 4, "history": 3, "French": 3, "sport": 3, "art": 2, "music": 2}
    lessons = (
        (f"Class {number}", subject, f"{subject} {number // (24 // periods)}", periods)
        for number in range(16)
        for subject, periods in hours.items()
    )
    return {
        "lessons": [("class", "subject", "teacher", "periods"), *lessons],
        "away": [("teacher", "day"), ("art 0", "Mon"), ("music 1", "Fri"), ("sport 0", "Wed")],
        "periods": 7,
    }


def seating_plan(random: Random) -> Data:
    guests = [f"Guest {number}" for number in range(100)]
    pairs = ((*random.sample(guests, 2), random.choice([1, 2, 3, -5])) for _ in range(100))
    return {
        "guests": [("name", "party"), *((name, place // 2 if place < 60 else "") for place, name in enumerate(guests))],
        "tables": [("name", "seats"), *((number, 8) for number in range(13))],
        "pairs": [("guest", "other", "liking"), *pairs],
    }


def bin_packing(random: Random) -> Data:
    return {"items": [("name", "size"), *((item, random.randint(20, 100)) for item in range(120))], "capacity": 150}


def graph_colouring(random: Random) -> Data:
    edges = ((one, other) for one in range(125) for other in range(one) if random.random() < 0.2)
    return {"edges": [("one", "other"), *edges]}


MODELS: list[tuple[Callable[[Random], Data], str]] = [
    (roster, "30 nurses, 28 days, 260 requests"),
    (round_robin, "10 teams"),
    (travelling_salesman, "100 cities"),
    (job_shop, "15 jobs, 10 machines"),
    (project_scheduling, "60 tasks, 4 resources"),
    (timetable, "16 classes, 432 lessons"),
    (seating_plan, "100 guests, 100 pairs"),
    (bin_packing, "120 items"),
    (graph_colouring, "125 nodes, 1,550 edges or so"),
]


def setting(bench: Bench, name: str, value: Sheet | int) -> str:
    if isinstance(value, int):
        return f"--set={name}={value}"
    text = io.StringIO()
    csv.writer(text).writerows(value)
    return f"--set={name}=@{bench.file(f'{name}.csv', text.getvalue())}"


def run(bench: Bench) -> None:
    table(f"Bundled planning models, {SECONDS} s each", "Model", "Size", "Best", "Proved bound", "Time")
    for make, size in MODELS:
        settings = [setting(bench, name, value) for name, value in make(Random(1)).items()]
        result = run_once([bench.csp, "solve", make.__name__, *settings, "--format", "json", "--time-limit", SECONDS])
        *solutions, ending = map(json.loads, result.output.splitlines())
        best = solutions[-1]["objective"] if solutions else "none"
        row(f"`{make.__name__}`", size, str(best), str(ending.get("bound")), duration(result.seconds))

    table("Reading data", "File", "csp", "Target")
    people: list[Sequence[object]] = [(f"Person {number}", number, "") for number in range(LONG_TABLE)]
    model = bench.file("long.csp", "param staff: table(name, wage, day_off)\nshow sum(staff.wage)")
    result = timed(bench.csp, "solve", model, setting(bench, "staff", [("name", "wage", "day_off"), *people]))
    require(str(sum(range(LONG_TABLE))) in result.output, "the long table")
    row(f"{LONG_TABLE:,} rows", duration(result.seconds), f"1 s: {'met' if result.seconds <= 1 else '**missed**'}")
