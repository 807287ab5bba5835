//! Random problems for lanes of more than a word.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::problem::Problem;
use crate::term::Term;

/// Options that each cover a few items, most of which must be covered exactly once.
pub fn exact_cover(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let mut items = vec![Vec::new(); random.random_range(3..=5)];
    let options: Vec<Term> = (0..random.random_range(8..=12)).map(|_| problem.variable(0..=1)).collect();
    for option in &options {
        let taken = option.relation("==", &Term::constant(i64::from(random.random_bool(0.95))));
        items.iter_mut().filter(|_| random.random_bool(0.45)).for_each(|item| item.push(taken.clone()));
    }
    for item in items.iter().filter(|item| !item.is_empty()) {
        problem.require(Term::sum(item).relation(["==", "==", "==", "<="].choose(random).unwrap(), &Term::constant(1)));
    }
    for _ in 0..random.random_range(0..=2) {
        let pair: Vec<&Term> = options.choose_multiple(random, 2).collect();
        problem.require(pair[0].relation(["<=", "==", "!="].choose(random).unwrap(), pair[1]));
    }
    problem
}

/// A few variables whose values are far apart, with conditions on two at a time.
pub fn wide_conflicts(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (low, step) = (random.random_range(-70..=0), *[1, 20, 20].choose(random).unwrap());
    let (length, size) = if step == 1 { (2, random.random_range(64..=70)) } else { (4, random.random_range(5..=6)) };
    let variables: Vec<Term> = (0..length).map(|_| problem.variable((0..size).map(|rank| low + rank * step))).collect();
    let shifted = variables.iter().map(|variable| variable.plus(step * i64::from(random.random_bool(0.2))));
    problem.require(Term::all_different(&shifted.collect::<Vec<_>>()));
    for _ in 0..random.random_range(1..=4) {
        let pair: Vec<&Term> = variables.choose_multiple(random, 2).collect();
        let gap = pair[0].arithmetic("-", pair[1]).absolute();
        problem.require(match random.random_range(0..4) {
            0 => gap.relation(">", &Term::constant(random.random_range(10..=50))),
            1 => gap.arithmetic("mod", &Term::constant(7)).relation("<", &Term::constant(5)),
            2 => pair[0].relation("<", pair[1]),
            _ => {
                let is_low = variables.iter().map(|variable| variable.relation("<", &Term::constant(low + 25)));
                Term::sum(&is_low.collect::<Vec<_>>())
                    .relation(["==", "<="].choose(random).unwrap(), &Term::constant(1))
            }
        });
    }
    problem
}
