//! The store against plain sets, and learning against brute force.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Copy, Debug)]
enum Test {
    AtLeast,
    AtMost,
    Equal,
    Unequal,
}

/// A variable's number, and what is said of it.
type Statement = (usize, Test, i64);

fn statements(variables: usize, values: impl Strategy<Value = i64>) -> impl Strategy<Value = Statement> {
    (
        0..variables,
        prop::sample::select(&[Test::AtLeast, Test::AtMost, Test::Equal, Test::Unequal, Test::Unequal][..]),
        values,
    )
}

fn atom((_, test, value): Statement, variable: Var, domains: &Domains) -> Atom {
    match test {
        Test::AtLeast => domains.at_least(variable, value),
        Test::AtMost => domains.at_most(variable, value),
        Test::Equal => domains.equal(variable, value),
        Test::Unequal => !domains.equal(variable, value),
    }
}

fn holds((_, test, operand): Statement, value: i64) -> bool {
    match test {
        Test::AtLeast => value >= operand,
        Test::AtMost => value <= operand,
        Test::Equal => value == operand,
        Test::Unequal => value != operand,
    }
}

/// Counts its fixed variables in trailed memory, and retires at two.
#[derive(Clone)]
struct Counter {
    watched: Vec<Var>,
    fixed: Var,
}

impl Propagator for Counter {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.watched.iter().map(|&variable| (variable, Wake::Fixed)).collect()
    }

    fn tracks(&self) -> usize {
        self.watched.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        while let Some(position) = domains.changed() {
            domains.remember(0, domains.recall(0) + u64::from(domains.is_fixed(self.watched[position])));
        }
        domains.set_min(self.fixed, domains.recall(0) as i64)?;
        if domains.recall(0) == 2 { domains.entailed() } else { Ok(()) }
    }
}

#[test]
fn trailed_memory_and_entailment_are_undone() {
    let mut domains = Domains::new();
    let (watched, fixed) = ([(); 3].map(|()| domains.add_variable(0, 1)), domains.add_variable(0, 9));
    let counter = Piece::required(Box::new(Counter { watched: watched.to_vec(), fixed }));
    let mut engine = Engine::new(domains, vec![counter], Limits::default());
    assert_eq!(engine.propagate(), Ok(true));
    for _ in 0..2 {
        for (variable, expected) in watched.into_iter().zip([1, 2, 2]) {
            engine.open_level();
            engine.domains.decide(engine.domains.equal(variable, 1), 0).unwrap();
            assert_eq!((engine.propagate(), engine.domains.min(fixed)), (Ok(true), expected));
        }
        engine.undo_to(0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    /// Each step narrows a word, a bitmap or a hash set, and may first step back.
    #[test]
    fn domains_behave_as_sets(steps in prop::collection::vec((statements(3, -8..72i64), 0..40usize), 0..40)) {
        let (mut domains, ranges) = (Domains::new(), [-3..=60, -5..=130, -2..=9000]);
        let variables = ranges.clone().map(|range| domains.add_variable(range.start() - 7, range.end() - 7).shifted(7).unwrap());
        let mut levels = vec![ranges.map(BTreeSet::from_iter)];
        for (statement, level) in steps {
            domains.undo_to(level);
            levels.truncate(level + 1);
            let (variable, mut sets) = (variables[statement.0], levels[levels.len() - 1].clone());
            let (atom, before) = (atom(statement, variable, &domains), sets[statement.0].len());
            sets[statement.0].retain(|&value| holds(statement, value));
            prop_assert_eq!(domains.is_true(atom), sets[statement.0].len() == before);
            prop_assert_eq!(domains.is_false(atom), sets[statement.0].is_empty());
            if !domains.is_false(atom) {
                domains.open_level();
                domains.decide(atom, 0).unwrap();
                prop_assert!(domains.values(variable).eq(sets[statement.0].iter().copied()));
                prop_assert!(sets[statement.0].first() == Some(&domains.min(variable)));
                prop_assert!(sets[statement.0].last() == Some(&domains.max(variable)));
                levels.push(sets);
            }
        }
    }

    /// Two of the four variables are wide, though only four of their values are left.
    #[test]
    fn learning_keeps_every_solution(clauses in prop::collection::vec(prop::collection::vec(statements(4, 0..4i64), 2..4), 10..40)) {
        let mut domains = Domains::new();
        let variables = [3, 3, 99, 99].map(|most| domains.add_variable(0, most));
        let mut engine = Engine::new(domains, Vec::new(), Limits::default());
        variables.iter().for_each(|&variable| engine.add_clause(vec![engine.domains.at_most(variable, 3)]));
        for clause in &clauses {
            engine.add_clause(clause.iter().map(|&statement| atom(statement, variables[statement.0], &engine.domains)).collect());
        }
        let satisfies = |values: &[i64; 4]| clauses.iter().all(|clause| clause.iter().any(|&statement| holds(statement, values[statement.0])));
        let solutions: Vec<[i64; 4]> = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3)).filter(satisfies).collect();
        let mut analysis = Analysis::default();
        let found = loop {
            if engine.propagate().unwrap() {
                let Some(&open) = variables.iter().find(|&&variable| !engine.domains.is_fixed(variable)) else {
                    break Some(variables.map(|variable| engine.domains.min(variable)));
                };
                engine.open_level();
                engine.domains.decide(engine.domains.at_most(open, engine.domains.min(open)), 0).unwrap();
            } else if engine.domains.level() > 0 && analysis.analyse(&mut engine) {
                let Learned { clause, level, lbd, .. } = &analysis.learned;
                let admits = |values: &[i64; 4]| clause.iter().any(|&atom| engine.domains.admits(atom, values[atom.slot() - 1]));
                prop_assert!(solutions.iter().all(admits));
                engine.undo_to(*level);
                engine.learn(clause, *lbd);
            } else {
                break None;
            }
        };
        prop_assert_eq!(found, solutions.iter().copied().min());
    }
}
