//! Random conditions on cells that must differ, most of which a planted solution meets.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::problem::Problem;
use crate::term::{Term, listed};

fn extreme(name: &'static str, terms: &[Term]) -> Term {
    Term::function(format!("{name}({})", listed(terms)), terms, move |values| {
        if name == "max" { values.iter().copied().max() } else { values.iter().copied().min() }
    })
}

/// Some of the numbers that variant sudokus give as clues about a line.
fn clue(line: &[Term], planted: &[i64], random: &mut ChaCha8Rng) -> Term {
    let (constant, places) = (Term::constant, 0..line.len());
    let sum = |terms: &mut dyn Iterator<Item = Term>| Term::sum(&terms.collect::<Vec<_>>());
    let digit = constant(line.choose(random).unwrap().value(planted).unwrap());
    let operator = ["==", "==", "<", ">=", "!="].choose(random).unwrap();
    match random.random_range(0..9) {
        0 => sum(&mut places.skip(1).map(|place| line[place].relation(">", &extreme("max", &line[..place])))),
        1 => sum(&mut places
            .map(|place| constant(place as i64).relation("<", &line[0]).choose(line[place].clone(), constant(0)))),
        2 => extreme("max", line).arithmetic("-", &extreme("min", line)),
        3 => line[0].clone().index(line.to_vec()),
        4 => Term::sum(line)
            .arithmetic(["mod", "div"].choose(random).unwrap(), &constant(*[-3, 4].choose(random).unwrap())),
        5 => sum(&mut line.iter().map(|cell| cell.relation(operator, &digit))),
        6 => sum(&mut line[1..].iter().map(|cell| line[0].relation(operator, cell))),
        7 => {
            line[0].arithmetic(["*", "/", "mod"].choose(random).unwrap(), &line[1]).arithmetic("-", &line[2]).absolute()
        }
        _ => {
            sum(&mut line.iter().map(|cell| cell.arithmetic("*", &constant(*[1, 1, 1, -1, 2].choose(random).unwrap()))))
        }
    }
}

fn require_near(problem: &mut Problem, clue: &Term, planted: &[i64], random: &mut ChaCha8Rng) {
    let value = clue.value(planted).unwrap_or(0) + i64::from(random.random_bool(0.03));
    problem.require(clue.relation(["==", "==", "==", "<=", ">="].choose(random).unwrap(), &Term::constant(value)));
}

/// A variable for each planted value, which keeps this share of the other digits.
fn cells(problem: &mut Problem, planted: &[i64], digits: &[i64], share: f64, random: &mut ChaCha8Rng) -> Vec<Term> {
    let mut cell = |&value: &i64| {
        problem.variable(digits.iter().copied().filter(|&digit| digit == value || random.random_bool(share)))
    };
    planted.iter().map(&mut cell).collect()
}

/// One all-different, with more values than a diagram tracks, and perhaps a sandwich's hidden ends.
pub fn line(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (length, low) = (random.random_range(4..=7), *[1, 1, 0, -2].choose(random).unwrap());
    let digits: Vec<i64> = (low..).take(length + random.random_range(0..=2)).collect();
    let mut planted = digits.clone();
    planted.shuffle(random);
    planted.truncate(length);
    let mut line = cells(&mut problem, &planted, &digits, 2.5 / length as f64, random);
    problem.require_different(&Vec::from_iter(random.random_range(0..=1)..length));
    for _ in 0..random.random_range(1..=3) {
        line.shuffle(random);
        let clue = clue(&line[..random.random_range(3..=length)], &planted, random);
        require_near(&mut problem, &clue, &planted, random);
    }
    if random.random_bool(0.3) {
        let end = problem.variable(1..=length as i64);
        let top = extreme("max", &line);
        planted.push(1 + line.iter().position(|cell| cell.value(&planted) == top.value(&planted)).unwrap() as i64);
        problem.require(end.clone().index(line.clone()).relation(["==", "<="].choose(random).unwrap(), &top));
        let before = (1..)
            .zip(&line)
            .map(|(place, cell)| Term::constant(place).relation("<", &end).choose(cell.clone(), Term::constant(0)));
        require_near(&mut problem, &Term::sum(&before.collect::<Vec<_>>()), &planted, random);
        problem.hidden = 1;
    }
    problem
}

/// A Latin square: its planted values, its cells, and its rows and columns.
fn latin(
    problem: &mut Problem,
    side: usize,
    share: f64,
    random: &mut ChaCha8Rng,
) -> (Vec<i64>, Vec<Term>, Vec<Vec<Term>>) {
    let [rows, columns] = [(); 2].map(|()| rand::seq::index::sample(random, side, side).into_vec());
    let planted: Vec<i64> =
        (0..side * side).map(|cell| 1 + ((rows[cell / side] + columns[cell % side]) % side) as i64).collect();
    let cells = cells(problem, &planted, &Vec::from_iter(1..=side as i64), share, random);
    let mut lines = Vec::new();
    for (first, step) in (0..side).flat_map(|line| [(line * side, 1), (line, side)]) {
        let numbers: Vec<usize> = (first..).step_by(step).take(side).collect();
        problem.require_different(&numbers);
        lines.push(numbers.iter().map(|&number| cells[number].clone()).collect());
    }
    (planted, cells, lines)
}

/// Too many cells for the kernel's small sums, so that cages and clues become filters.
pub fn square(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (planted, cells, lines) = latin(&mut problem, 6, 0.6, random);
    let mut free = [true; 36];
    for first in 0..36 {
        let members = [0, 1, 2, 6].map(|step| first + step).into_iter();
        let members: Vec<usize> = members.filter(|&cell| cell < 36 && free[cell] && random.random_bool(0.7)).collect();
        if free[first] && members.len() > 1 {
            members.iter().for_each(|&cell| free[cell] = false);
            let cage: Vec<Term> = members.iter().map(|&cell| cells[cell].clone()).collect();
            let clue = if cage.len() > 2 && random.random_bool(0.2) {
                clue(&cage, &planted, random)
            } else {
                Term::sum(&cage)
            };
            require_near(&mut problem, &clue, &planted, random);
        }
    }
    for _ in 0..random.random_range(0..=3) {
        let clue = clue(lines.choose(random).unwrap(), &planted, random);
        require_near(&mut problem, &clue, &planted, random);
    }
    if random.random() {
        let (total, operator) = (problem.variable(3..=11), ["==", "<="].choose(random).unwrap());
        for line in lines.choose_multiple(random, 2) {
            problem.require(Term::sum(&line[..2]).relation(operator, &total.arithmetic("+", &line[2])));
        }
        problem.hidden = 1;
    }
    problem
}

/// Counts of the lines that come before one line, or equal it, and counts of each digit in a list.
pub fn ranks(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (planted, cells, mut lines) = latin(&mut problem, 4, 0.85, random);
    lines.extend(lines.clone().into_iter().map(|line| line.into_iter().rev().collect()));
    lines.retain(|_| random.random_bool(0.9));
    for _ in 0..random.random_range(1..=3) {
        let (pivot, kind) = (lines.choose(random).unwrap(), random.random_range(0..4));
        let compare = |line: &Vec<Term>| {
            let (own, other, both) = (listed(line), listed(pivot), [&line[..], pivot].concat());
            match kind {
                0 => Term::predicate(format!("lex_lt({own}, {other})"), &both, |all| all[..4] < all[4..]),
                1 => Term::predicate(format!("lex_le({other}, {own})"), &both, |all| all[4..] <= all[..4]),
                2 => Term::predicate(format!("({own} == {other})"), &both, |all| all[..4] == all[4..]),
                _ => Term::predicate(format!("({own} != {other})"), &both, |all| all[..4] != all[4..]),
            }
        };
        require_near(&mut problem, &Term::sum(&lines.iter().map(compare).collect::<Vec<_>>()), &planted, random);
    }
    let circles: Vec<Term> = cells.choose_multiple(random, 7).cloned().collect();
    for digit in (1..=random.random_range(0..=4)).map(Term::constant) {
        let count = Term::sum(&circles.iter().map(|cell| cell.relation("==", &digit)).collect::<Vec<_>>());
        require_near(&mut problem, &count, &planted, random);
    }
    problem
}
