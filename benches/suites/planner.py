"""Large inputs: naming the rules that collide in a roster, and the memory for a big FlatZinc file."""

import json
from random import Random

from .harness import Bench, duration, require, row, table, timed

ROSTER = """
param most: list
param day_off: list
enum Shift { early, late, night, off }
var shift[1..30, 1..28] in Shift
for d in 1..28 {
  rule "early" { count(s == early for s in shift[.., d]) >= 6 }
  rule "late" { count(s == late for s in shift[.., d]) >= 5 }
  rule "night" { count(s == night for s in shift[.., d]) >= 3 }
}
for p in 1..30 {
  rule "most" { count(s != off for s in shift[p, ..]) <= most[p] }
  rule "day off" { shift[p, day_off[p]] == off }
  for d in 1..27 { rule "rest" { shift[p, d] == night -> shift[p, d + 1] == night or shift[p, d + 1] == off } }
  for d in 1..23 { rule "break" { count(shift[p, k] != off for k in d..d + 5) <= 5 } }
}
"""


def blame(bench: Bench, work: str, most: list[int], day_off: list[int], culprit: str) -> None:
    settings = ["--set", f"most={most}", "--set", f"day_off={day_off}"]
    ours = timed(bench.csp, "check", bench.file("roster.csp", ROSTER), *settings, "--format", "json")
    require({rule["text"] for rule in json.loads(ours.output)["conflict"]} == {"early", "late", "night", culprit}, work)
    row(work, duration(ours.seconds), f"10 s: {'met' if ours.seconds < 10 else '**missed**'}")


def chain(length: int) -> str:
    """FlatZinc with sums, reified comparisons and clauses among neighbours, made around a hidden solution."""
    random = Random(1)
    values = [random.randint(0, 20) for _ in range(length)]
    names = [f"X_INTRODUCED_{number}_" for number in range(2 * length)]
    x, b = names[:length], names[length:]
    lines = ["array [1..2] of int: C = [1,-1];", *(f"var 0..20: {name};" for name in x)]
    lines += [f"var bool: {name} ::var_is_introduced :: is_defined_var;" for name in b]
    lines.append(f"array [1..{length}] of var int: x:: output_array([1..{length}]) = [{','.join(x)}];")
    for i in range(length):
        j, k = (i + 1) % length, (i + 7) % length
        most, gap = values[i] + 2 * values[j] + 3 * values[k] + 9, values[i] - values[k]
        lines.append(f"constraint int_lin_le([1,2,3],[{x[i]},{x[j]},{x[k]}],{most});")
        lines.append(f"constraint int_lin_le_reif(C,[{x[i]},{x[k]}],{gap},{b[i]}):: defines_var({b[i]});")
        lines.append(f"constraint bool_clause([{b[i]}],[{b[j]}]);")
        if values[i] != values[j]:
            lines.append(f"constraint int_lin_ne(C,[{x[i]},{x[j]}],0);")
    return "\n".join(lines) + "\nsolve satisfy;\n"


def run(bench: Bench) -> None:
    table("Large inputs", "Work", "csp", "Target")
    blame(bench, "Blame a 30×28 roster that is short of people", [12] * 30, [p % 28 + 1 for p in range(30)], "most")
    blame(bench, "The same, with too many off on one day", [20] * 30, [12] * 17 + [3] * 13, "day off")
    used = bench.megabytes(bench.csp, "fzn", "-t", 10_000, bench.file("chain.fzn", chain(127_000)))
    row("Memory for 62 MB of FlatZinc, in 10 s", f"{used:.0f} MB", f"366 MB: {'met' if used <= 366 else '**missed**'}")
