"""Counts with Ganak on a direct encoding, and prints the count and the seconds that it took.

Usage: ganak_grids.py dominoes|hard_squares|colourings SIDE
"""

import sys
import time
from itertools import combinations

from pyganak import Counter

Clauses = list[list[int]]
Edges = list[tuple[int, int]]
COLOURS = 3


def exactly_one(literals: list[int]) -> Clauses:
    return [literals, *([-one, -other] for one, other in combinations(literals, 2))]


def dominoes(cells: range, edges: Edges) -> Clauses:
    covers = ([number for number, edge in enumerate(edges, 1) if cell in edge] for cell in cells)
    return [clause for cover in covers for clause in exactly_one(cover)]


def hard_squares(cells: range, edges: Edges) -> Clauses:
    return [[-1 - one, -1 - other] for one, other in edges]


def colourings(cells: range, edges: Edges) -> Clauses:
    colours = [[1 + cell * COLOURS + colour for colour in range(COLOURS)] for cell in cells]
    apart = [[-own, -same] for one, other in edges for own, same in zip(colours[one], colours[other])]
    return apart + [clause for own in colours for clause in exactly_one(own)]


def main() -> None:
    encode = {"dominoes": dominoes, "hard_squares": hard_squares, "colourings": colourings}[sys.argv[1]]
    side = int(sys.argv[2])
    cells = range(side * side)
    edges = [(cell, cell + 1) for cell in cells if (cell + 1) % side] + [(cell - side, cell) for cell in cells[side:]]
    counter = Counter()
    counter.add_clauses(encode(cells, sorted(edges)))
    start = time.perf_counter()
    print(counter.count(), time.perf_counter() - start)


if __name__ == "__main__":
    main()
