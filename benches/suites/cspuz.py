"""Published puzzles as puzz.link links, uniqueness proved, beside semiexp/cspuz_core's `run_solver`."""

import json
from pathlib import Path
from statistics import geometric_mean

from collection import source_of
from published.genres import GENRES

from .harness import Bench, duration, require, row, run_once, table, timed

LIMIT = 20
WORST_RATIO = 2
SHARE_AHEAD = 0.9


def links(bench: Bench, path: Path) -> list[str]:
    """Those of a genre's puzzles that a link can hold."""
    puzzles = json.loads(path.read_text(encoding="utf-8"))["data"].values()
    sources = (bench.file("published.csp", source_of(path.stem, puzzle["problem"])) for puzzle in puzzles)
    written = [run_once([bench.csp, "solve", source, "--format", "link"]).output.strip() for source in sources]
    return [link for link in written if "puzz.link" in link]


def times(bench: Bench, peer: Path, link: str) -> tuple[float, float] | None:
    """Ours and the peer's, where an unfinished run counts as the limit. `None` if the peer finds no answer.

    It cannot read some genres' links, and misreads a creek that is not square.
    """
    theirs = timed(peer, link, limit=LIMIT, budget=0.1)
    if theirs.finished and not theirs.output.lower().endswith("unique\n"):
        return None
    ours = timed(bench.csp, "check", link, "--format", "json", "--threads", 1, limit=LIMIT, budget=0.1)
    if ours.finished and theirs.finished:
        require((json.loads(ours.output)["status"] == "unique") == theirs.output.endswith(": Unique\n"), link)
    return ours.seconds, theirs.seconds


def run(bench: Bench) -> None:
    if bench.cspuz is None:
        print("\ncspuz_core was left out: name its `run_solver` with --cspuz.")
        return
    table("Each genre beside cspuz_core", "Genre", "csp", "cspuz_core", "Ratio")
    ratios = {}
    for path in sorted(path for path in (bench.data / "collection").glob("*.json") if path.stem in GENRES):
        if pairs := [pair for link in links(bench, path) if (pair := times(bench, bench.cspuz, link))]:
            genre, (ours, theirs) = GENRES[path.stem][0], map(sum, zip(*pairs))
            ratios[genre] = ours / theirs
            row(f"{len(pairs)} `{genre}`", duration(ours), duration(theirs), f"{ours / theirs:.2f}× the time")

    ahead = sum(ratio < 1 for ratio in ratios.values())
    behind = [f"{genre} {ratio:.1f}×" for genre, ratio in ratios.items() if ratio >= 1]
    table("Published puzzles beside cspuz_core", "Measure", "csp", "Target")
    row("Geometric mean of the genres", f"{geometric_mean(ratios.values()):.2f}× the time", "")
    verdict = "met" if ahead >= SHARE_AHEAD * len(ratios) else "**missed**"
    row("Genres ahead", f"{ahead} of {len(ratios)}", f"{SHARE_AHEAD:.0%}: {verdict}")
    verdict = "met" if max(ratios.values()) <= WORST_RATIO else "**missed**"
    row("Genres behind", ", ".join(behind), f"{WORST_RATIO}×: {verdict}")
