"""The automatic search beside the better of the two that it chooses between."""

from pathlib import Path

from .harness import Bench, Word, require, table, timed, within

LIMIT = 3
TARGET = 3
# The harder puzzles of each kind, by their paths in the data folder.
FAMILIES = {
    "Killers": ["variants/killer_tarek_*.csp", "genres/killer/wecoc_*.csp"],
    "Other sums": ["variants/arrow_slow.csp", "variants/little_killer_*.csp", "variants/region_sum_*.csp"],
    "Side conditions": ["variants/lunchbox_*.csp", "variants/full_rank_*.csp", "variants/skyscraper*.csp"],
    "Conflicts": ["variants/extra_region_16x16_*.csp", "variants/thermo_*.csp"],
    "Kakuro": ["genres/kakuro/*.csp"],
    "Nonograms": ["genres/nonogram/mzn_*.csp"],
    "Nurikabe": ["genres/nurikabe/*.csp"],
    "Slitherlink": ["genres/slitherlink/*.csp"],
}


def seconds(bench: Bench, path: Path, search: str, limit: float) -> float:
    command: list[Word] = [bench.csp, "check", path, "--search", search]
    done = timed(*command, limit=limit, budget=0.05)
    require(not done.finished or done.output.startswith("Unique"), f"{path} by {search}")
    return min(done.seconds, limit)


def run(bench: Bench) -> None:
    table("`auto` on each family's worst puzzle", "Puzzle", "csp", "Beside", "Ratio", "Target")
    for family, patterns in FAMILIES.items():
        results = []
        for path in sorted(path for pattern in patterns for path in bench.data.glob(pattern)):
            ours = seconds(bench, path, "auto", LIMIT)
            # A search that takes longer than this is not the better one by enough to matter.
            best, search = min((seconds(bench, path, search, 2 * ours), search) for search in ("propagate", "learn"))
            results.append((ours / best, path.stem, ours, search, best))
        _, name, ours, search, best = max(results)
        within(f"{family}: `{name}`", ours, f"`{search}`", best, TARGET)
