//! Random grid puzzles: connectivity, loops, regions and runs, plain and under logic.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::nested::COMPARISONS;
use crate::problem::Problem;
use crate::term::{Term, listed};

fn nested(cells: &[Term], width: usize) -> String {
    format!("[{}]", cells.chunks(width).map(listed).collect::<Vec<_>>().join(", "))
}

/// The nodes that `start` reaches.
fn piece(start: usize, count: usize, joined: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut inside = vec![start];
    while let Some(next) =
        (0..count).find(|next| !inside.contains(next) && inside.iter().any(|&node| joined(node, *next)))
    {
        inside.push(next);
    }
    inside
}

fn region(values: &[i64], width: usize, start: usize) -> Vec<usize> {
    piece(start, values.len(), |one, other| {
        values[one] == values[other]
            && (one / width).abs_diff(other / width) + (one % width).abs_diff(other % width) == 1
    })
}

fn trues(values: &[i64]) -> Vec<usize> {
    (0..values.len()).filter(|&place| values[place] == 1).collect()
}

fn connected(cells: &[Term], width: usize, size: Option<usize>) -> Term {
    let text = format!("connected({}{})", nested(cells, width), size.map_or(String::new(), |size| format!(", {size}")));
    Term::predicate(text, cells, move |values| {
        let trues = trues(values);
        size.is_none_or(|size| size == trues.len())
            && trues.first().is_none_or(|&first| region(values, width, first).len() == trues.len())
    })
}

/// Over the twelve edges of a lattice of 3×3 points.
fn lattice(edges: &[Term], is_loop: bool) -> Term {
    const ENDS: [[usize; 2]; 12] =
        [[0, 1], [1, 2], [3, 4], [4, 5], [6, 7], [7, 8], [0, 3], [1, 4], [2, 5], [3, 6], [4, 7], [5, 8]];
    let name = if is_loop { "single_loop" } else { "connected_edges" };
    Term::predicate(format!("{name}({}, {})", nested(&edges[..6], 2), nested(&edges[6..], 3)), edges, move |values| {
        let ends: Vec<_> = trues(values).into_iter().map(|edge| ENDS[edge]).collect();
        let meet = |one: usize, other: usize| ends[one].iter().any(|point| ends[other].contains(point));
        let degree = |point| ends.iter().filter(|ends| ends.contains(point)).count();
        if ends.is_empty() {
            return !is_loop;
        }
        piece(0, ends.len(), meet).len() == ends.len()
            && (!is_loop || ends.iter().flatten().all(|point| degree(point) == 2))
    })
}

fn runs(cells: &[Term], lengths: Vec<usize>) -> Term {
    Term::predicate(format!("runs({}, {lengths:?})", listed(cells)), cells, move |values| {
        values.split(|&value| value == 0).map(<[i64]>::len).filter(|&length| length > 0).eq(lengths.iter().copied())
    })
}

fn region_sum(cells: &[Term], weights: &[Term], start: usize) -> Term {
    let text =
        format!("region_sum({}, {}, ({}, {}))", nested(cells, 3), nested(weights, 3), start / 3 + 1, start % 3 + 1);
    Term::function(text, &[cells, weights].concat(), move |values| {
        let (cells, weights) = values.split_at(values.len() / 2);
        Some(region(cells, 3, start).into_iter().map(|cell| weights[cell]).sum())
    })
}

pub fn shading(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let mut cells: Vec<_> = (0..12).map(|_| problem.variable(0..=1).relation("==", &Term::constant(1))).collect();
    for _ in 0..random.random_range(0..3) {
        let other = cells.choose(random).unwrap().clone();
        cells[random.random_range(0..12)] = if random.random() { other.negated() } else { other };
    }
    let rule = |random: &mut ChaCha8Rng| match random.random_range(0..5) {
        0 => connected(&cells, 4, None),
        1 => connected(&cells, 3, Some(random.random_range(0..8))),
        2 => runs(&cells, (0..random.random_range(1..4)).map(|_| random.random_range(1..4)).collect()),
        _ => lattice(&cells, random.random_bool(0.7)),
    };
    problem.require(
        runs(&cells[2..8], vec![random.random_range(1..3)]).relation("or", &cells[0].relation("and", &cells[9])),
    );
    problem.require(match random.random_range(0..4) {
        0 => rule(random).relation(["or", "xor", "and"].choose(random).unwrap(), &rule(random)),
        1 => rule(random).relation("and", &rule(random).negated()),
        _ => rule(random),
    });
    problem.hidden = random.random_range(0..=3);
    problem
}

pub fn regions(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let cells: Vec<_> = (0..6).map(|_| problem.variable(1..=3)).collect();
    if random.random() {
        // The row may lie outside the grid, and so may the column.
        let indices =
            [cells.choose(random).unwrap().clone(), cells.choose(random).unwrap().plus(random.random_range(-1..=1))];
        let text = format!("{}[{}, {}]", nested(&cells, 3), indices[0].text, indices[1].text);
        let entry = Term::function(text, &[&indices[..], &cells].concat(), |all| {
            (all[0] <= 2 && (1..=3).contains(&all[1])).then(|| all[2 + ((all[0] - 1) * 3 + all[1] - 1) as usize])
        });
        let test = entry.relation(COMPARISONS.choose(random).unwrap(), &Term::constant(2));
        problem.require(if random.random() { test.negated() } else { test });
    }
    for _ in 0..random.random_range(1..=3) {
        let weights: Vec<_> = match random.random_range(0..5) {
            0 => cells.clone(),
            1 => (0..6).map(|_| Term::constant(random.random_range(-1..=2))).collect(),
            2 => (0..6).map(|_| Term::constant(random.random_range(0..=2))).collect(),
            _ => vec![Term::constant(1); 6],
        };
        let total = if random.random_bool(0.7) { cells.choose(random).unwrap().clone() } else { Term::constant(3) };
        let operator = if random.random() { "==" } else { COMPARISONS.choose(random).unwrap() };
        problem.require(region_sum(&cells, &weights, random.random_range(0..6)).relation(operator, &total));
    }
    problem
}
