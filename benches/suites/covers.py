"""Exact covers written as counts of Booleans, beside dancing links in C."""

from .harness import Bench, in_turns, require, table, within


def run(bench: Bench) -> None:
    table("Exact cover", "Work", "csp", "Peer", "Ratio", "Target")
    peer = bench.compiled("exact_cover.c", "cc")
    for model in sorted((bench.data / "speed").glob("pentomino_*.csp")):
        links, ours = in_turns([[peer], [bench.csp, "count", model, "--threads", 1]], model.with_suffix(".cover"))
        require(ours.output == links.output, model.name)
        within(f"Count `{model.stem}`", ours.seconds, "dancing links in C", links.seconds, 2)
