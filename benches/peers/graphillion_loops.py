"""Counts the loops on SIDE × SIDE points with Graphillion, and prints the count and the seconds that it took."""

import sys
import time

from graphillion import GraphSet


def main() -> None:
    side = int(sys.argv[1])
    # Row by row, which keeps its frontier narrow.
    edges = [
        (point, other)
        for point in range(side * side)
        for other in (point + 1, point + side)
        if other < side * side and (other == point + side or other % side != 0)
    ]
    start = time.perf_counter()
    GraphSet.set_universe(edges, traversal="as-is")
    print(GraphSet.cycles().len(), time.perf_counter() - start)


if __name__ == "__main__":
    main()
