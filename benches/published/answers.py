"""Whether a solution, as `csp` prints it in JSON, is the published one, which is a grid of tokens."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

Entry = TypeVar("Entry")
Grid = list[list[str]]
Solution = dict[str, Any]
Answer = Callable[[Solution, Grid], bool]


def tokens(grid: list[list[Entry]]) -> Iterator[tuple[int, int, Entry]]:
    return ((row, column, token) for row, line in enumerate(grid) for column, token in enumerate(line))


def cells(variable: str, agrees: Callable[[Any, str], bool]) -> Answer:
    def answer(solution: Solution, grid: Grid) -> bool:
        ours = solution[variable]
        same_shape = [len(line) for line in ours] == [len(line) for line in grid]
        return same_shape and all(agrees(ours[row][column], token) for row, column, token in tokens(grid))

    return answer


def marked(marks: str, variable: str = "shaded") -> Answer:
    """The true cells are those with one of these characters."""
    return cells(variable, lambda value, token: value == (token in marks))


def coded(codes: str, first: int = 0) -> Answer:
    """The tokens, set apart by spaces, stand for the values from `first` up; any other for 0."""
    values = {token: value for value, token in enumerate(codes.split(), first)}
    return cells("cell", lambda value, token: value == values.get(token, 0))


def named(names: Mapping[str, str]) -> Answer:
    """Each value of an enum has its token."""
    return cells("cell", lambda value, token: names.get(value, value.lower()) == token)


def edges(is_true: Callable[[Grid, int, int, str], int]) -> Answer:
    """`is_true` tells of the edge from a row and column to the east or the south."""

    def answer(solution: Solution, grid: Grid) -> bool:
        ways = [(solution["across"], "e"), (solution["down"], "s")]
        return all(
            value == is_true(grid, row, column, way) for ours, way in ways for row, column, value in tokens(ours)
        )

    return answer


def at(grid: Grid, row: int, column: int) -> str:
    return grid[row][column] if 0 <= row < len(grid) and 0 <= column < len(grid[row]) else "-"


def beyond(grid: Grid, row: int, column: int, way: str) -> str:
    return at(grid, row + (way == "s"), column + (way == "e"))


def bridges(grid: Grid, row: int, column: int, way: str) -> int:
    """The bridges show in the water at either end of an edge."""
    counts = {"1": 1, "2": 2} if way == "e" else {"a": 1, "b": 2}
    return max(counts.get(token, 0) for token in (at(grid, row, column), beyond(grid, row, column, way)))


def corners(solution: Solution, grid: Grid) -> bool:
    """Each cell has a bit for each of its filled corners."""
    ours = solution["circle"]
    return all(
        int(token) == 8 * ours[r][c] + ours[r][c + 1] + 2 * ours[r + 1][c + 1] + 4 * ours[r + 1][c]
        for r, c, token in tokens(grid)
    )


def both(one: Answer, other: Answer) -> Answer:
    return lambda solution, grid: one(solution, grid) and other(solution, grid)


SHADED = marked("x")
NUMBERS = cells("cell", lambda value, token: value == (int(token) if token.isdigit() else 0))
# Where we have 0 the data repeats a clue, and where we repeat a number the data has it once.
NUMBERS_BETWEEN_CLUES = cells("cell", lambda value, token: value == 0 or str(value) == token)
NUMBERS_WHERE_SHOWN = cells("cell", lambda value, token: token in ("-", str(value)))
LINES = edges(lambda grid, row, column, way: way in at(grid, row, column))
LINES_AND_SHADED = both(LINES, SHADED)
REGIONS = edges(lambda grid, row, column, way: at(grid, row, column) == beyond(grid, row, column, way) != "-")
INSIDE = edges(lambda grid, r, c, way: (at(grid, r, c) == "x") != (at(grid, r - (way == "e"), c - (way == "s")) == "x"))
DOORS = edges(lambda grid, row, column, way: not int(at(grid, row, column)) & (4 if way == "e" else 2))
BRIDGES = edges(bridges)
PAIRS = both(
    cells("letter", lambda value, token: str(value) == token[0]),
    cells("digit", lambda value, token: str(value) == token[1]),
)
