//! Every built-in propagator goes through the public harness.

use std::sync::Arc;

use super::filter::{DistinctSum, Filter, FilterPropagator, Rule};
use super::{Apart, Enforced, Linear, LinearExcept, SumOfTwo, Table, all_different_pieces};
use crate::engine::{Atom, Domains, Propagator, Var};
use crate::lang::Loader;
use crate::model::{Constraint, Expr, Kind, Registry};
use crate::testing::{Counterexample, Harness, Report, scaled};

type Built = Option<Box<dyn Propagator>>;

/// A meaning, and a propagator that is no constraint's own.
struct Paired<Check, Build>(Check, Build);

impl<Check, Build> Constraint for Paired<Check, Build>
where
    Check: Fn(&[i64]) -> bool + Send + Sync + 'static,
    Build: Fn(&[Var], &Domains) -> Built + Send + Sync + 'static,
{
    fn check(&self, values: &[i64]) -> bool {
        self.0(values)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Built {
        self.1(arguments, domains)
    }
}

fn paired(
    check: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
    build: impl Fn(&[Var], &Domains) -> Built + Send + Sync + 'static,
) -> impl Constraint {
    Paired(check, build)
}

fn harness(least: usize, most: usize) -> Harness {
    Harness::new(least..=most).rounds(scaled(150))
}

#[track_caller]
fn prunes(outcome: Result<Report, Counterexample>) -> Report {
    let report = outcome.unwrap();
    assert!(report.prunings > 0 && report.explanations > 0, "{report:?}");
    report
}

/// The constraints and functions that a call is made of, innermost last.
fn parts_of(source: &str) -> Vec<Expr> {
    let mut parts = Loader::new(&Registry::standard()).text(source).unwrap().conditions();
    let mut next = 0;
    while let Some(part) = parts.get(next).cloned() {
        parts.extend_from_slice(part.kind().operands());
        next += 1;
    }
    parts
}

/// Verifies each constraint in the source, and returns the last one's report.
pub(super) fn constraints(source: &str, adjust: impl Fn(Harness) -> Harness) -> Report {
    let reports = parts_of(source).into_iter().filter_map(|part| {
        let Kind::Holds(constraint, arguments) = part.kind() else { return None };
        Some(prunes(adjust(harness(arguments.len(), arguments.len())).verify_shared(constraint)))
    });
    reports.collect::<Vec<_>>().pop().expect("the source has a constraint")
}

/// Verifies the source's outermost function, with its result as a last argument.
pub(super) fn function(source: &str, adjust: impl Fn(Harness) -> Harness) -> Report {
    let (function, count) = (parts_of(source).iter())
        .find_map(|part| match part.kind() {
            Kind::Apply(function, arguments) => Some((Arc::clone(function), arguments.len())),
            _ => None,
        })
        .expect("the source has a function");
    let meaning = Arc::clone(&function);
    prunes(adjust(harness(count + 1, count + 1)).verify_alone(&paired(
        move |values| meaning.evaluate(&values[..count]) == values[count],
        move |arguments, _| Some(Arc::clone(&function).propagator(&arguments[..count], arguments[count])),
    )))
}

fn distinct<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len()).all(|place| !items[..place].contains(&items[place]))
}

/// What the compiler promises to the linear propagators.
fn are_separate(arguments: &[Var]) -> bool {
    distinct(arguments) && arguments.iter().all(|argument| argument.index != 0 && argument.offset == 0)
}

const FACTORS: [i64; 4] = [1, -2, 3, -1];

fn weighted(values: &[i64]) -> i128 {
    values.iter().zip(FACTORS).map(|(value, factor)| i128::from(value * factor)).sum()
}

/// The first argument is the guard, which holds unless it is 0.
fn guarded_terms(arguments: &[Var], domains: &Domains) -> Option<(Atom, Vec<(i64, Var)>)> {
    let terms = FACTORS.into_iter().zip(arguments[1..].iter().copied()).collect();
    are_separate(arguments).then(|| (!domains.equal(arguments[0], 0), terms))
}

#[test]
fn linear() {
    for (low, high) in [(Some(1), Some(1)), (None, Some(-1)), (Some(2), None), (Some(-2), Some(3))] {
        let within = move |sum| low.is_none_or(|low| low <= sum) && high.is_none_or(|high| sum <= high);
        prunes(harness(1, 5).values_at(0, 0..=1).verify_alone(&paired(
            move |values| values[0] == 0 || within(weighted(&values[1..])),
            move |arguments, domains| {
                guarded_terms(arguments, domains)
                    .map(|(guard, terms)| Box::new(Linear { terms, low, high, guard }) as _)
            },
        )));
    }
}

#[test]
fn linear_except() {
    prunes(harness(1, 5).values_at(0, 0..=1).verify_alone(&paired(
        |values| values[0] == 0 || weighted(&values[1..]) != 1,
        |arguments, domains| {
            guarded_terms(arguments, domains)
                .map(|(guard, terms)| Box::new(LinearExcept { terms, except: 1, guard }) as _)
        },
    )));
}

#[test]
fn sum_of_two() {
    prunes(harness(3, 3).verify_alone(&paired(
        |values| values[0] + values[1] - values[2] == 1,
        |arguments, domains| {
            let variables = arguments.try_into().ok().filter(|_| are_separate(arguments))?;
            SumOfTwo::new(variables, 1, domains).map(|sum| Box::new(sum) as _)
        },
    )));
}

#[test]
fn distinct_sum() {
    // A total, an outsider, then the cells.
    let constraint = || {
        paired(
            |values| distinct(&values[1..]) && values[2..].iter().sum::<i64>() == values[0],
            |arguments, _| {
                let cells = arguments[2..].iter().chain(&arguments[..1]).map(|&cell| (cell, 0)).collect();
                let rule = Rule::Sum(DistinctSum::new([(1, arguments.len() - 2), (-1, 1)], 0, 0));
                are_separate(arguments)
                    .then(|| Box::new(FilterPropagator::new(Filter { cells, rule }, vec![arguments[1]])) as _)
            },
        )
    };
    prunes(harness(4, 5).values(0..=20).verify(constraint()));
    prunes(harness(4, 5).values(1..=6).values_at(0, 6..=11).verify(constraint()));
}

#[test]
fn apart() {
    prunes(harness(1, 4).verify(paired(
        |values| !values[1..].contains(&values[0]),
        |arguments, _| Some(Box::new(Apart { variable: arguments[0], others: arguments[1..].to_vec() })),
    )));
}

#[test]
fn all_different() {
    let piece = |place: usize| {
        paired(distinct, move |arguments, domains| {
            Some(all_different_pieces(arguments, domains).remove(place).propagator)
        })
    };
    for values in [-300..=300, 1..=4, 0..=5] {
        prunes(harness(0, 5).values(values.clone()).verify_alone(&piece(0)));
        prunes(harness(0, 5).values(values).verify(piece(1)));
    }
    constraints("var x[1..4] in 0..9; all_different(x)", |harness| harness);
    constraints("var x[1..4] in 0..9; all_different_except(x, 0)", |harness| harness);
}

#[test]
fn all_different_at_bounds_strength() {
    // A far constant keeps the others from sharing a word.
    let bounds = paired(distinct, |arguments, domains| {
        let members = [arguments, &[Var::ZERO.shifted(1000)?]].concat();
        Some(all_different_pieces(&members, domains).remove(1).propagator)
    });
    prunes(harness(2, 5).values(0..=5).verify_alone(&bounds));
    prunes(harness(2, 5).verify_alone(&bounds));
}

#[test]
fn all_different_matches_across_words() {
    // Constants take most of the values, which leaves a few on each side of a word's end.
    let check = |values: &[i64]| distinct(values) && values.iter().all(|value| !(1..=62).contains(value));
    let matching = paired(check, |arguments, domains| {
        let constants = (1..=62).filter_map(|value| Var::ZERO.shifted(value));
        let members: Vec<Var> = arguments.iter().copied().chain(constants).collect();
        Some(all_different_pieces(&members, domains).remove(1).propagator)
    });
    prunes(harness(2, 4).values(-1..=66).verify(matching));
}

#[test]
fn table_prunes_all_that_it_can() {
    let triples = (0..343).map(|code| vec![code / 49 - 2, code / 7 % 7 - 2, code % 7 - 2]);
    let mut tuples: Vec<_> = triples.filter(|tuple| (tuple[0] * tuple[1] + tuple[2]) % 3 == 1).collect();
    tuples.extend([vec![63, 0, -62], vec![1, 64, 200], vec![0, 0, 62]]);
    assert_eq!(prunes(harness(3, 3).verify(Table::new(tuples))).missed, 0);
    harness(0, 0).verify(Table::new(vec![Vec::new()])).unwrap();
    harness(0, 2).verify(Table::new(Vec::new())).unwrap();
}

#[test]
fn element() {
    function("var i in 1..3; var x[1..3] in 0..9; x[i] == 2", |harness| harness);
    function("var i in 1..3; var x[1..3] in 0..9; x[i] == 2", |harness| harness.values_at(0, -1..=3));
}

#[test]
fn extremes() {
    for call in ["min(x)", "max(x)", "max([x[1]])"] {
        function(&format!("var x[1..3] in 0..9; {call} == 2"), |harness| harness);
    }
}

#[test]
fn arithmetic() {
    for call in ["abs(x)", "x * y", "x div y", "x mod y"] {
        function(&format!("var x, y in -5..5; {call} == 2"), |harness| harness);
    }
    function("var x, y in -5..5; x ^ y == 2", |harness| harness.values_at(1, -2..=5));
}

#[test]
fn lexical_order() {
    for name in ["lex_le", "lex_lt"] {
        let source = format!("var x[1..3], y[1..3] in 0..9; {name}(x, y)");
        constraints(&source, |harness| harness);
        constraints(&source, |harness| harness.values(0..=2));
    }
}

#[test]
fn circuit() {
    for length in [2, 4, 5] {
        let source = format!("var x[0..{length} - 1] in 0..9; circuit(x)");
        constraints(&source, |harness| harness.values(0..=length - 1));
    }
    constraints("var x[0..3] in 0..9; circuit(x)", |harness| harness.values(-1..=4));
}

/// Verifies the constraints of a call on four tasks, whose arguments are starts, durations and needs in turn.
fn schedule(call: &str, needs: std::ops::RangeInclusive<i64>) {
    for (starts, durations) in [(0..=5, 1..=2), (-2..=4, 0..=3), (0..=7, 2..=3)] {
        constraints(&format!("var s[1..4], d[1..4], r[1..4], c in 0..9; {call}"), |harness| {
            (0..4).fold(harness.values(1..=3), |harness, task| {
                let harness = harness.values_at(3 * task, starts.clone()).values_at(3 * task + 1, durations.clone());
                harness.values_at(3 * task + 2, needs.clone())
            })
        });
    }
}

#[test]
fn edge_finding() {
    schedule("no_overlap(s, d)", 1..=1);
    schedule("no_overlap(s, d)", 0..=1);
}

#[test]
fn timetable() {
    schedule("cumulative(s, d, r, c)", 0..=2);
}

#[test]
fn bin_packing() {
    let source = "var bin[1..4] in 1..3; var load[1..2] in 0..20; bin_packing(bin, [2, 5, 5, 0], load)";
    constraints(source, |harness| harness.values(0..=2).values_at(4, 0..=12).values_at(5, -1..=9));
}

#[test]
fn cardinality() {
    let source = "var x[1..4], n[1..3] in 0..9; cardinality(x, [1, 2, 4], n)";
    constraints(source, |harness| (4..7).fold(harness.values(1..=4), |harness, count| harness.values_at(count, 0..=2)));
    constraints(source, |harness| harness.values(0..=3));
}

#[test]
fn lazy_all_different() {
    for values in [-300..=300, 1..=4, 0..=5] {
        let lazy = paired(distinct, |arguments, _| Some(Box::new(super::all_different::Lazy::new(arguments))));
        prunes(harness(0, 5).values(values).verify(lazy));
    }
}

#[test]
fn automata_prune_all_that_they_can() {
    for pattern in ["0* 1{2} (0|2)+", "(. [^1])* 1? 2*", "(0 1 | 2){1,3} .{0,70}"] {
        let source = format!("var x[1..4] in 0..9; regular(x, \"{pattern}\")");
        assert_eq!(constraints(&source, |harness| harness).missed, 0);
    }
    assert_eq!(constraints("var x[1..8] in bool; runs(x, [2, 1])", |harness| harness.values(0..=1)).missed, 0);
}

#[test]
fn leading() {
    function("var x[1..5] in bool; leading(x) == 2", |harness| harness.values(0..=1).values_at(5, -1..=6));
}

#[test]
fn negated_constraint() {
    prunes(harness(0, 4).verify_alone(&paired(
        |values| !distinct(values),
        |arguments, domains| {
            let constraint = Arc::new(distinct::<i64>);
            Some(Box::new(Enforced::new(constraint, arguments.to_vec(), false, Atom::TRUE, domains)))
        },
    )));
}
