//! Random nested expressions over a few variables.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::problem::Problem;
use crate::term::{Term, are_distinct, listed};

pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

struct Writer<'a> {
    random: &'a mut ChaCha8Rng,
    variables: Vec<Term>,
}

pub fn small_domains(random: &mut ChaCha8Rng) -> Problem {
    problem(random, &[])
}

/// Domains with few values far apart, which no table and no single word can hold.
pub fn scattered_domains(random: &mut ChaCha8Rng) -> Problem {
    problem(random, &[62, 63, 64, 65, 200, 5000])
}

/// Values past 32 bits, and some whose products come close to 64.
pub fn huge_values(random: &mut ChaCha8Rng) -> Problem {
    problem(random, &[1 << 20, 1 << 31, 3_000_000_000, 1 << 61])
}

fn problem(random: &mut ChaCha8Rng, distances: &[i64]) -> Problem {
    let scattered = !distances.is_empty();
    let mut problem = Problem::default();
    let mut variables = Vec::new();
    for _ in 0..random.random_range(2..=4) {
        let low = random.random_range(-3..=1);
        let mut domain: Vec<i64> = (low..=low + random.random_range(1..=5)).collect();
        domain.retain(|&value| value == low || random.random_bool(0.85));
        if scattered && random.random_bool(0.7) {
            domain.push(low + distances.choose(random).unwrap());
        }
        if scattered && random.random_bool(0.3) {
            domain.insert(0, -distances[1] - 7);
        }
        variables.push(problem.variable(domain));
    }
    problem.hidden = if random.random_bool(0.3) { random.random_range(1..variables.len()) } else { 0 };
    let mut writer = Writer { random, variables };
    for _ in 0..writer.random.random_range(1..=2) {
        let depth = writer.random.random_range(1..=3);
        problem.require(writer.condition(depth));
    }
    if writer.random.random_bool(0.15) {
        let (subject, value) =
            (writer.variable().arithmetic("+", &writer.integer(1)), writer.random.random_range(-1..3));
        let text = format!("given {} = {value}", subject.text);
        problem.require(Term::predicate(text, &[subject], move |values| values[0] == value));
    }
    if writer.random.random_bool(0.25) {
        let operator = writer.pick(&["+", "-", "*"]);
        let term = writer.variable().arithmetic(operator, &writer.variable()).arithmetic("-", &writer.condition(1));
        problem.objective = Some((writer.random.random(), term));
    }
    problem
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(self.random).unwrap()
    }

    fn variable(&mut self) -> Term {
        self.variables.choose(self.random).unwrap().clone()
    }

    fn several(&mut self, depth: u32, write: fn(&mut Self, u32) -> Term) -> Vec<Term> {
        (0..self.random.random_range(1..=4)).map(|_| write(self, depth)).collect()
    }

    fn integer(&mut self, depth: u32) -> Term {
        if depth == 0 {
            return match self.random.random_range(0..6) {
                0 => Term::constant(self.random.random_range(-3..=4)),
                1 => self.variable().plus(self.random.random_range(-2..=2)),
                _ => self.variable(),
            };
        }
        let below = self.random.random_range(0..depth);
        match self.random.random_range(0..14) {
            0..=3 => self.integer(below).arithmetic(self.pick(&["+", "-", "*"]), &self.integer(below)),
            4 | 5 => self.mentioning(below).arithmetic(self.pick(&["/", "div", "mod"]), &self.divisor(below)),
            6 => {
                let exponent = self.mentioning(below).arithmetic("mod", &Term::constant(4)).plus(-1);
                self.variable().arithmetic("^", &exponent)
            }
            7 => self.integer(below).absolute(),
            8 => self.condition(below).choose(self.integer(below), self.integer(below)),
            9 => self.mentioning(below).index(self.several(below, Self::integer)),
            10 => {
                let conditions = self.several(below, Self::condition);
                Term::function(format!("count({})", listed(&conditions)), &conditions, |all| Some(all.iter().sum()))
            }
            _ => {
                let (name, apply) = self.pick::<(&str, fn(&[i64]) -> Option<i64>)>(&[
                    ("sum", |all| Some(all.iter().sum())),
                    ("min", |all| all.iter().copied().min()),
                    ("max", |all| all.iter().copied().max()),
                    ("distinct_count", |all| {
                        Some((0..all.len()).filter(|&at| !all[..at].contains(&all[at])).count() as i64)
                    }),
                ]);
                let entries = self.several(below, Self::integer);
                Term::function(format!("{name}({})", listed(&entries)), &entries, apply)
            }
        }
    }

    /// An integer that surely mentions a variable, so that it may be undefined without an error.
    fn mentioning(&mut self, depth: u32) -> Term {
        if depth == 0 { self.variable() } else { self.variable().arithmetic("-", &self.integer(depth)) }
    }

    fn divisor(&mut self, depth: u32) -> Term {
        if self.random.random_bool(0.3) {
            Term::constant(self.pick(&[-3, -1, 1, 2, 3]))
        } else {
            self.mentioning(depth)
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        let below = depth.saturating_sub(1);
        match self.random.random_range(0..if depth == 0 { 5 } else { 14 }) {
            0..=3 => self.integer(depth).relation(self.pick(&COMPARISONS), &self.integer(below)),
            4 => {
                let set: Vec<i64> = (-2..5).filter(|&value| value == 1 || self.random.random()).collect();
                let member = self.integer(depth);
                Term::predicate(format!("({} in {set:?})", member.text), &[member], move |all| set.contains(&all[0]))
            }
            5..=7 => {
                self.condition(below).relation(self.pick(&["and", "or", "xor", "->", "<->"]), &self.condition(below))
            }
            8 => self.condition(depth).negated(),
            9 => self.condition(below).choose(self.condition(below), self.condition(below)),
            _ => self.library(below),
        }
    }

    fn library(&mut self, depth: u32) -> Term {
        let (entries, others) = (self.several(depth, Self::integer), self.several(depth, Self::integer));
        let (list, length, both) = (listed(&entries), entries.len(), [&entries[..], &others].concat());
        match self.random.random_range(0..12) {
            0 => Term::predicate(format!("lex_le({list}, {})", listed(&others)), &both, move |all| {
                all[..length] <= all[length..]
            }),
            1 => Term::predicate(format!("lex_lt({list}, {})", listed(&others)), &both, move |all| {
                all[..length] < all[length..]
            }),
            2 => Term::predicate(format!("inverse({list}, {})", listed(&others)), &both, move |all| {
                let (forward, backward) = all.split_at(length);
                let undoes =
                    |one: &[i64], other: &[i64]| (1..).zip(one).all(|(from, &to)| entry(other, to) == Some(from));
                undoes(forward, backward) && undoes(backward, forward)
            }),
            3 => {
                let tuples: Vec<Vec<i64>> =
                    (0..12).map(|_| (0..length).map(|_| self.random.random_range(-1..3)).collect()).collect();
                Term::predicate(format!("table({list}, {tuples:?})"), &entries, move |all| {
                    tuples.iter().any(|tuple| tuple == all)
                })
            }
            4 => Term::predicate(format!("all_different_except({list}, 0)"), &entries, |all| {
                are_distinct(&all.iter().copied().filter(|&value| value != 0).collect::<Vec<_>>())
            }),
            5 => Term::predicate(format!("regular({list}, \"[^1]* (1 .)?\")"), &entries, |all| {
                all.iter().position(|&value| value == 1).is_none_or(|place| place + 2 == all.len())
            }),
            _ => {
                let (name, test) = self.pick::<(&str, fn(&[i64]) -> bool)>(&[
                    ("all_different", are_distinct),
                    ("all_different", are_distinct),
                    ("all_equal", |all| all.iter().all(|&value| value == all[0])),
                    ("increasing", <[i64]>::is_sorted),
                    ("strictly_increasing", |all| all.is_sorted() && are_distinct(all)),
                    ("circuit", is_circuit),
                ]);
                Term::predicate(format!("{name}({list})"), &entries, test)
            }
        }
    }
}

fn entry(list: &[i64], index: i64) -> Option<i64> {
    list.get(usize::try_from(index - 1).ok()?).copied()
}

pub fn is_circuit(successors: &[i64]) -> bool {
    let tour: Vec<i64> =
        std::iter::successors(Some(1), |&node| entry(successors, node)).take(successors.len() + 1).collect();
    tour.get(successors.len()) == Some(&1) && are_distinct(&tour[1..])
}
