//! A user's constraint, added through the public API alone, works wherever a built-in does.

use csp::propagation::{Domains, Outcome, Propagator, Var, Wake};
use csp::testing::Harness;
use csp::{Constraint, Error, Expr, Loader, Model, Registry, Search, Solver};
use miette::Diagnostic;

const SEARCHES: [Search; 5] = [Search::Auto, Search::Propagate, Search::Learn, Search::Forward, Search::Backtrack];

/// Each argument exceeds the one before by at least this much. It prunes, but does not explain.
struct Spaced(i64);

impl Constraint for Spaced {
    fn check(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| pair[0] + self.0 <= pair[1])
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(PushUp(self.0, arguments.to_vec())))
    }
}

#[derive(Clone)]
struct PushUp(i64, Vec<Var>);

impl Propagator for PushUp {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.1.iter().map(|&variable| (variable, Wake::Min)).collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.1.windows(2).try_for_each(|pair| domains.set_min(pair[1], domains.min(pair[0]) + self.0))
    }
}

fn load(source: &str) -> Result<Model, Error> {
    let mut registry = Registry::standard();
    registry
        .constraint("palindrome", "reads the same backwards", |values: &[i64]| values.iter().eq(values.iter().rev()));
    registry.define("spaced(xs, gap)", "rises by at least the gap", |arguments| match arguments.integer(1)? {
        ..0 => Err(Error::new("a gap cannot be negative").in_argument(1)),
        gap => Ok(Expr::holds(Spaced(gap), arguments.list(0)?)),
    });
    Loader::new(&registry).text(source)
}

#[track_caller]
fn assert_count(source: &str, expected: u128) {
    let model = load(source).unwrap();
    for search in SEARCHES {
        assert_eq!(Solver::new(&model).search(search).count().unwrap().exact(), Some(expected), "{search:?}");
    }
}

#[test]
fn a_check_alone_works_under_every_search() {
    assert_count("var x[1..7] in 1..4; palindrome(x)", 256);
    assert_count("var a, b in 1..5; palindrome(a, b + 1)", 4);
    assert_count("var x[1..4] in 1..3; not palindrome(x)", 81 - 9);
    assert_count("var x[1..3], y[1..2] in 1..3; count(palindrome(x), palindrome(y)) == 1", 9 * 6 + 18 * 3);
}

#[test]
fn a_propagator_works_under_every_search() {
    // Taking the spare gaps out leaves any 4 of 7 values.
    assert_count("var x[1..4] in 1..10; spaced(x, 2)", 35);
    assert_count("var x[1..3] in 1..6; not spaced(x, 2)", 216 - 4);
    assert_count("var x[1..4] in 1..10; spaced(x, 2) or palindrome(x)", 35 + 100);
}

#[test]
fn a_propagator_passes_the_harness() {
    assert!(Harness::new(0..=4).rounds(100).verify(Spaced(2)).unwrap().prunings > 0);
}

#[test]
fn errors_point_at_the_argument() {
    let calls = [
        ("spaced(x, -3)", "-3", "a gap cannot be negative"),
        ("spaced(x, x[1])", "x[1]", "constant"),
        ("spaced(\"ab\", 1)", "\"ab\"", "list"),
        ("palindrome(x[1], \"ab\", x[2])", "\"ab\"", "text"),
        ("spaced(x)", "spaced(x)", "takes 2 arguments, not 1"),
    ];
    for (call, culprit, complaint) in calls {
        let error = load(&format!("var x[1..3] in 1..9\n{call}")).expect_err(call);
        assert!(error.to_string().contains(complaint), "{call}: {error}");
        assert_eq!(error.line(), Some(2));
        let label = error.labels().and_then(|mut labels| labels.next()).expect(call);
        let marked = error.source_code().unwrap().read_span(label.inner(), 0, 0).unwrap();
        let start = label.offset() - marked.span().offset();
        assert_eq!(String::from_utf8_lossy(&marked.data()[start..][..label.len()]), culprit);
    }
}

#[test]
fn a_clone_shares_only_the_variables_from_before_it() {
    let mut model = Model::new();
    let shared = model.variable("shared", 1..=3);
    let solution = Solver::new(&model).solve().unwrap().unwrap();
    let mut clone = model.clone();
    let (own, other) = (model.variable("own", 1..=2), clone.variable("other", 5..=9));
    assert_eq!(solution.value(&own), None);

    clone.require(shared.less_than(&other - 5));
    assert_eq!(Solver::new(&clone).count().unwrap().exact(), Some(6));
    model.require(shared.less_than(&other - 5));
    assert!(Solver::new(&model).count().unwrap_err().to_string().contains("another model"));
}
