"""From a published problem to the parameters of a genre."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .answers import Grid, at, tokens

SIDES = ("top", "bottom", "left", "right")


@dataclass
class Problem:
    """The first line holds the size, and perhaps more words."""

    height: int
    width: int
    words: list[str]
    lines: Grid
    grids: dict[str, Grid] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)

    def take(self, name: str) -> None:
        """Reads a side or a grid. `clues+` has a row more than the size says, and `clues-` a row fewer."""
        count = 1 if name in SIDES else self.height + name.count("+") - name.count("-")
        taken, self.lines = self.lines[:count], self.lines[count:]
        taken = [["." if token in ("-", "–") else token for token in line] for line in taken]
        if name in SIDES:
            self.values[name] = listed(taken[0] if taken else [])
        else:
            self.grids[name.rstrip("+-")] = taken or self.blanks()

    def blanks(self) -> Grid:
        return [["."] * self.width for _ in range(self.height)]

    def rewrite(self, name: str, change: Callable[[str], str], source: str = "") -> None:
        self.grids[name] = [[change(token) or "." for token in line] for line in self.grids[source or name]]

    def source(self, genre: str) -> str:
        grids = {name: "grid {\n" + "\n".join(map(" ".join, grid)) + "\n}" for name, grid in self.grids.items()}
        return f"use {genre}\n" + "".join(f"set {name} = {value}\n" for name, value in (grids | self.values).items())


Step = Callable[[Problem], None]


def listed(line: list[str]) -> str:
    entries = ("blank" if token == "." else token if token.isdigit() else f'"{token.upper()}"' for token in line)
    return f"[{', '.join(entries)}]"


def spell(pairs: str, name: str = "clues") -> Step:
    """Replaces whole tokens, given as `theirs=ours`."""
    table = dict(pair.split("=") for pair in pairs.split())
    return lambda problem: problem.rewrite(name, lambda token: table.get(token, token))


def rewrite(change: Callable[[str], str], name: str = "clues", source: str = "") -> Step:
    return lambda problem: problem.rewrite(name, change, source)


def rename(**names: str) -> Step:
    return lambda problem: problem.values.update({ours: problem.values.pop(theirs) for theirs, ours in names.items()})


def setting(name: str, value: Callable[[Problem], object]) -> Step:
    return lambda problem: problem.values.update({name: str(value(problem)).lower()})


def word(name: str) -> Step:
    return setting(name, lambda problem: problem.words[0])


def holes(name: str, token: str) -> Step:
    """Moves a token's positions to the parameter `holes`."""

    def step(problem: Problem) -> None:
        problem.values["holes"] = str([(r + 1, c + 1) for r, c, own in tokens(problem.grids[name]) if own == token])
        spell(f"{token}=.", name)(problem)

    return step


def sudoku_boxes(problem: Problem) -> None:
    box = max(
        side for side in range(1, problem.height + 1) if side * side <= problem.height and problem.height % side == 0
    )
    problem.values |= {"box": str(box), "box_width": str(problem.height // box)}


def nonogram(problem: Problem) -> None:
    runs = [listed([token for token in line if token not in ("0", "-")]) for line in problem.lines]
    for name, part in (("column_runs", runs[: problem.width]), ("row_runs", runs[problem.width :])):
        problem.values[name] = f"[{', '.join(part)}]"


def kakuro(token: str) -> str:
    return {".": "#", "0": "."}.get(token, token.replace(",", "\\"))


def without_clues(problem: Problem) -> None:
    del problem.grids["clues"]


def magnets(problem: Problem) -> None:
    """A grid of clues comes first, if there is one."""
    clues, problem.lines = problem.lines[: -problem.height], problem.lines[-problem.height :]
    problem.grids["clues"] = clues or problem.blanks()
    problem.take("rooms")


def bosanowa(problem: Problem) -> None:
    """A dot is a hole, and a dash an empty cell."""
    problem.grids["clues"] = problem.lines
    spell(".=x -=.")(problem)


def bars(token: str) -> str:
    return "s" * bool(int(token) & 2) + "e" * bool(int(token) & 1)


def grand_tour(problem: Problem) -> None:
    """Each cell has a bit for each given side; our clues stand on the points."""
    theirs = problem.grids["clues"]

    def point(r: int, c: int) -> str:
        own, above, before = (int(at(theirs, *p).strip("-.") or 0) for p in ((r, c), (r - 1, c), (r, c - 1)))
        return "s" * bool(own & 4 or before & 1) + "e" * bool(own & 8 or above & 2) or "."

    problem.grids["clues"] = [[point(r, c) for c in range(problem.width + 1)] for r in range(problem.height + 1)]


def thermometers(problem: Problem) -> None:
    """A cell such as 4.2 is the second of the fourth thermometer."""
    tubes: dict[int, list[tuple[int, int]]] = {}
    for (tube, _), place in sorted(
        (tuple(map(int, token.split("."))), (r + 1, c + 1)) for r, c, token in tokens(problem.grids.pop("clues"))
    ):
        tubes.setdefault(tube, []).append(place)
    problem.values["thermometers"] = str(list(tubes.values()))


def pills(problem: Problem) -> int:
    """The pills' numbers add up to those above the grid."""
    return int((2 * sum(map(int, problem.values["top"].strip("[]").split(",")))) ** 0.5)


def four_or_five(problem: Problem) -> int:
    """The data does not say which few puzzles have regions of four, but some cannot have regions of five."""
    return 4 if problem.height * problem.width % 5 else 5


def letters_in_a_region(problem: Problem) -> int:
    """A full grid has each letter in each region. In any other, the regions are as long as a side."""
    letters = {token for _, _, token in tokens(problem.grids["clues"])}
    return problem.width if "." in letters else len(letters)


def without_frame(problem: Problem) -> None:
    problem.grids["clues"] = [line[1:-1] for line in problem.grids["clues"][1:-1]]


def lit_sides(token: str) -> str:
    bits = {"n": 8, "e": 1, "s": 2, "w": 4}
    return "".join(side for side, bit in bits.items() if int(token) & bit) or "o" if token.isdigit() else token


def letter_and_digit(token: str) -> str:
    return (" ABCDEFGHI"[int(token[0])] + token[1]).strip(" 0")
