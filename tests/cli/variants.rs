//! Each kind of variant sudoku against its rule, written again here and tried on all 288 small sudokus.

use crate::{count, csp, refused};

struct Sudoku([[i32; 4]; 4]);

/// A cell as two digits, row and column: 23 is `(2, 3)`.
type Cell = usize;

impl Sudoku {
    fn at(&self, cell: Cell) -> i32 {
        self.0[cell / 10 - 1][cell % 10 - 1]
    }

    fn of<const N: usize>(&self, cells: [Cell; N]) -> [i32; N] {
        cells.map(|cell| self.at(cell))
    }

    /// Whether every two cells that are one of the steps apart pass a test, but for one pair.
    fn pairs(&self, steps: &[usize], except: (Cell, Cell), test: impl Fn(i32, i32) -> bool) -> bool {
        let mut pairs = cells().flat_map(|cell| steps.iter().map(move |step| (cell, cell + step)));
        pairs.all(|(p, q)| (p, q) == except || cells().all(|cell| cell != q) || test(self.at(p), self.at(q)))
    }
}

fn cells() -> impl Iterator<Item = Cell> {
    (1..=4).flat_map(|row| (1..=4).map(move |column| 10 * row + column))
}

fn differ(digits: &[i32]) -> bool {
    (0..digits.len()).all(|i| !digits[..i].contains(&digits[i]))
}

fn latin_squares() -> Vec<Sudoku> {
    let rows: Vec<[i32; 4]> =
        (0..256).map(|code| [0, 2, 4, 6].map(|shift| (code >> shift & 3) + 1)).filter(|row| differ(row)).collect();
    let mut squares = vec![Vec::<[i32; 4]>::new()];
    for _ in 0..4 {
        let longer = squares.iter().flat_map(|square| rows.iter().map(move |row| [&square[..], &[*row]].concat()));
        let is_latin =
            |square: &Vec<[i32; 4]>| (0..4).all(|c| differ(&square.iter().map(|row| row[c]).collect::<Vec<_>>()));
        squares = longer.filter(is_latin).collect();
    }
    squares.into_iter().map(|square| Sudoku(square.try_into().unwrap())).collect()
}

fn between_extremes(line: [i32; 4]) -> i32 {
    let [low, high] =
        [line.iter().min(), line.iter().max()].map(|end| line.iter().position(|x| Some(x) == end).unwrap());
    line[low.min(high) + 1..low.max(high)].iter().sum()
}

const NONE: (Cell, Cell) = (0, 0);
const BENT: [Cell; 3] = [12, 23, 34];

type Rule = fn(&Sudoku) -> bool;

/// `L` stands for the line `BENT`.
#[rustfmt::skip]
const KINDS: &[(&str, Rule)] = &[
    ("extra_regions = [L]", |s| differ(&s.of(BENT))),
    ("falling_diagonal = true", |s| differ(&s.of([11, 22, 33, 44]))),
    ("diagonals = true", |s| differ(&s.of([11, 22, 33, 44])) && differ(&s.of([14, 23, 32, 41]))),
    ("windoku = true", |s| differ(&s.of([22, 23, 32, 33]))),
    ("disjoint_groups = true", |s| [11, 12, 21, 22].iter().all(|p| differ(&s.of([0, 2, 20, 22].map(|step| p + step))))),
    ("anti_knight = true", |s| s.pairs(&[8, 12, 19, 21], NONE, |a, b| a != b)),
    ("anti_king = true", |s| s.pairs(&[9, 11], NONE, |a, b| a != b)),
    ("anti_consecutive = true", |s| s.pairs(&[1, 10], NONE, |a, b| (a - b).abs() != 1)),
    ("global_entropy = true", |s| [12, 21, 22, 23, 32].iter().all(|p| [3, 4].iter().all(|d| s.of([0, 1, 10, 11].map(|step| p + step)).contains(d)) && s.of([0, 1, 10, 11].map(|step| p + step)).iter().any(|&x| x < 3))),
    ("global_modular = true", |s| [12, 21, 22, 23, 32].iter().all(|p| (0..3).all(|rest| s.of([0, 1, 10, 11].map(|step| p + step)).iter().any(|x| x % 3 == rest)))),
    ("cages = [(7, L), (blank, [(2, 2), (3, 3)])]", |s| differ(&s.of(BENT)) && s.of(BENT).iter().sum::<i32>() == 7 && s.at(22) != s.at(33)),
    ("odd_cells = [(1, 1), (2, 3)]; set even_cells = [(3, 2)]", |s| s.of([11, 23, 32]).map(|x| x % 2) == [1, 1, 0]),
    ("maximums = [(1, 1), (1, 2)]; set minimums = [(4, 3)]", |s| s.at(11) > s.at(21) && s.at(12) > s.at(13).max(s.at(22)) && s.of([42, 33, 44]).iter().all(|&x| x > s.at(43))),
    ("counting_circles = L", |s| s.of(BENT).iter().all(|x| s.of(BENT).iter().filter(|&y| x == y).count() as i32 == *x)),
    ("column_indexers = [(2, 1)]; set row_indexers = [(3, 2)]", |s| s.at(20 + s.at(21) as usize) == 1 && s.at(10 * s.at(32) as usize + 2) == 3),
    ("box_indexers = [(1, 4)]", |s| s.of([13, 14, 23, 24])[s.at(14) as usize - 1] == 2),
    ("pencilmarks = [([1, 3, 4], (2, 2))]", |s| s.at(22) != 2),
    ("quadruples = [([1, 1, 2], (2, 2))]", |s| [(1, 2), (2, 1)].iter().all(|&(d, times)| s.of([22, 23, 32, 33]).iter().filter(|&&x| x == d).count() >= times)),
    ("clones = [([(1, 1), (1, 2)], [(3, 3), (3, 4)])]", |s| s.of([11, 12]) == s.of([33, 34])),
    ("white_dots = [((1, 1), (1, 2)), ((2, 2), (3, 2), 2)]", |s| (s.at(11) - s.at(12)).abs() == 1 && (s.at(22) - s.at(32)).abs() == 2),
    ("black_dots = [((1, 1), (1, 2)), ((2, 2), (3, 2), 3)]", |s| [2, 8].contains(&(s.at(11) * s.at(12))) && s.at(22) * s.at(32) == 3),
    ("v_marks = [((1, 2), (1, 3))]; set strict_xv = true", |s| s.at(12) + s.at(13) == 5 && s.pairs(&[1, 10], (12, 13), |a, b| a + b != 5)),
    ("strict_xv = true", |s| s.pairs(&[1, 10], NONE, |a, b| a + b != 5)),
    ("greater_than = [((1, 2), (1, 1)), ((1, 3), (1, 2))]", |s| s.of([11, 12, 13]).is_sorted()),
    ("thermometers = [L]", |s| s.of(BENT).is_sorted() && differ(&s.of(BENT))),
    ("slow_thermometers = [L]", |s| s.of(BENT).is_sorted()),
    ("arrows = [L]", |s| s.at(12) == s.at(23) + s.at(34)),
    ("pill_arrows = [([(1, 1), (1, 2)], [(2, 2), (2, 3), (3, 3), (3, 4), (4, 4)])]", |s| 10 * s.at(11) + s.at(12) == s.of([22, 23, 33, 34, 44]).iter().sum::<i32>()),
    ("double_arrows = [L]", |s| s.at(23) == s.at(12) + s.at(34)),
    ("between_lines = [L]", |s| (s.at(12) - s.at(23)) * (s.at(23) - s.at(34)) > 0),
    ("lockout_lines = [L]", |s| (s.at(12) - s.at(34)).abs() >= 2 && (s.at(12) - s.at(23)) * (s.at(23) - s.at(34)) < 0),
    ("whispers = [L, (3, [(4, 1), (4, 2)])]", |s| s.of(BENT).windows(2).all(|w| (w[0] - w[1]).abs() >= 2) && (s.at(41) - s.at(42)).abs() == 3),
    ("renbans = [L]", |s| differ(&s.of(BENT)) && [6, 24].contains(&s.of(BENT).iter().product())),
    ("nabners = [[(2, 2), (3, 3)]]", |s| (s.at(22) - s.at(33)).abs() > 1),
    ("palindromes = [L]", |s| s.at(12) == s.at(34)),
    ("zippers = [L]", |s| s.at(23) == s.at(12) + s.at(34)),
    ("region_sum_lines = [[(1, 1), (1, 2), (1, 3), (2, 2)]]", |s| s.at(11) + s.at(12) == s.at(13) && s.at(13) == s.at(22)),
    ("entropic_lines = [L]", |s| differ(&s.of(BENT).map(|x| x.max(2)))),
    ("modular_lines = [(2, L)]", |s| s.of(BENT).windows(2).all(|w| (w[0] + w[1]) % 2 == 1)),
    ("sum_lines = [(3, L)]", |s| [[1, 1, 1], [1, 2, 3], [2, 1, 3], [3, 1, 2], [3, 2, 1], [3, 3, 3]].contains(&s.of(BENT))),
    ("lunchboxes = [(2, [(1, 2), (2, 3), (3, 3), (4, 4)])]", |s| differ(&s.of([12, 23, 33, 44])) && between_extremes(s.of([12, 23, 33, 44])) == 2),
    ("little_killers = [(6, (0, 1), (1, 1))]", |s| s.of(BENT).iter().sum::<i32>() == 6),
    ("sandwiches = [(5, (0, 2)), (0, (3, 0))]", |s| between_extremes(s.of([12, 22, 32, 42])) == 5 && between_extremes(s.of([31, 32, 33, 34])) == 0),
    ("x_sums = [(6, (2, 5))]", |s| s.of([24, 23, 22, 21])[..s.at(24) as usize].iter().sum::<i32>() == 6),
    ("skyscrapers = [(2, (5, 1))]", |s| (1..4).filter(|&i| s.of([41, 31, 21, 11])[..i].iter().all(|&x| x < s.of([41, 31, 21, 11])[i])).count() == 1),
    ("hidden_skyscrapers = [(2, (1, 0))]", |s| s.of([11, 12, 13, 14]).windows(2).find(|w| w[0] > w[1]).is_some_and(|w| w[1] == 2)),
    ("numbered_rooms = [(3, (1, 0))]", |s| s.at(10 + s.at(11) as usize) == 3),
    ("full_ranks = [(2, (1, 0))]", |s| {
        let lines = (1..=4).flat_map(|i| [[1, 2, 3, 4].map(|j| 10 * i + j), [1, 2, 3, 4].map(|j| 10 * j + i)]);
        let numbers: Vec<[i32; 4]> = lines.flat_map(|[a, b, c, d]| [s.of([a, b, c, d]), s.of([d, c, b, a])]).collect();
        numbers.iter().filter(|&&x| x < numbers[0]).count() == 1 && numbers.iter().filter(|&&x| x == numbers[0]).count() == 1
    }),
    ("thermometers = [L]; set diagonals = true; set odd_cells = [(4, 1)]", |s| s.of(BENT).is_sorted() && differ(&s.of(BENT)) && s.at(41) % 2 == 1 && differ(&s.of([11, 22, 33, 44])) && differ(&s.of([14, 23, 32, 41]))),
];

#[test]
fn every_kind_has_the_solutions_that_its_rule_allows() {
    let mut sudokus = latin_squares();
    sudokus.retain(|s| [11, 13, 31, 33].iter().all(|p| differ(&s.of([0, 1, 10, 11].map(|step| p + step)))));
    assert_eq!(sudokus.len(), 288);
    for (line, rule) in KINDS {
        let source = format!("use variants\nset box = 2\nset {}", line.replace('L', "[(1, 2), (2, 3), (3, 4)]"));
        let objects = csp("solve - --all --format json", &source).objects();
        assert!(!objects.is_empty(), "{source}");
        let mut found: Vec<[[i32; 4]; 4]> = objects
            .iter()
            .filter_map(|object| serde_json::from_value(object["solution"]["cell"].clone()).ok())
            .collect();
        let mut allowed: Vec<[[i32; 4]; 4]> = sudokus.iter().filter(|&s| rule(s)).map(|s| s.0).collect();
        found.sort();
        allowed.sort();
        assert!(found == allowed, "{line}: {} solutions, but the rule allows {}", found.len(), allowed.len());
    }
}

#[test]
fn regions_take_the_place_of_boxes() {
    let regions = [[11, 12, 13, 21], [14, 22, 23, 24], [31, 32, 33, 41], [34, 42, 43, 44]];
    let allowed = latin_squares().iter().filter(|s| regions.iter().all(|&region| differ(&s.of(region)))).count();
    assert_eq!(count("use variants\nset regions = grid {\naaab\nabbb\ncccd\ncddd\n}"), allowed as u64);
}

#[test]
fn a_caption_tells_the_kinds_of_outside_clue_apart() {
    let drawn = |kinds: &str| csp("solve - --unsolved", format!("use variants; set box = 2; {kinds}")).out;
    assert!(drawn("set x_sums = [(6, (2, 5))]").ends_with("┘\nOutside: X-sum\n"));
    let both = drawn("set x_sums = [(6, (2, 5))]; set sandwiches = [(5, (2, 5))]");
    assert!(both.contains("│ S5 X6\n") && both.ends_with("S: sandwich sum\nX: X-sum\n"), "{both}");
}

#[test]
fn a_clue_off_the_grid_is_refused() {
    refused("use variants\nset renbans = [[(9, 9), (9, 10)]]", "is not a line of cells in the grid");
    refused("use variants\nset x_marks = [((1, 1), (1, 3))]", "(1, 1) and (1, 3) are not neighbours");
    refused("use variants\nset sandwiches = [(5, (1, 1))]", "(1, 1) is not just outside a row or column");
    refused("use variants\nset little_killers = [(5, (0, 3), (-1, 1))]", "does not lead diagonally into the grid");
}
