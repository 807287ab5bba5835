//! A program written against release 0.1.0, which names every public item of it. It must work as it stands.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use csp::propagation::{Conflict, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use csp::testing::{Counterexample, Harness, Report};
use csp::{
    Arguments, Constraint, Count, Error, Expr, Limits, Loader, Model, Registry, Search, Solution, Solutions, Solver,
    Statistics, Stopped, ValueSet,
};

/// The first argument is less than the second.
struct Less;

impl Constraint for Less {
    fn check(&self, values: &[i64]) -> bool {
        values[0] < values[1]
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(Below(arguments[0], arguments[1])))
    }
}

#[derive(Clone)]
struct Below(Var, Var);

impl Propagator for Below {
    fn watches(&self) -> Vec<(Var, Wake)> {
        vec![(self.0, Wake::Min), (self.1, Wake::Max)]
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        domains.note(0);
        domains.set_max(self.0, domains.max(self.1) - 1)?;
        domains.note(1);
        domains.set_min(self.1, domains.min(self.0) + 1)
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        if why.note() == 0 {
            why.because_at_most(self.1, why.max(self.1));
        } else {
            why.because_at_least(self.0, why.min(self.0));
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }

    fn is_idempotent(&self) -> bool {
        false
    }
}

#[test]
#[expect(clippy::type_complexity, reason = "the types are what is tested")]
fn the_other_signatures_stand() {
    let _: [fn(&mut Domains, Var, i64) -> Result<(), Conflict>; 2] = [Domains::remove, Domains::fix];
    let _: fn(&mut Domains) -> Outcome = Domains::fail;
    let _ = |domains: &Domains, x: Var| -> (Option<i64>, bool, bool, Vec<i64>) {
        (domains.value(x), domains.is_fixed(x), domains.contains(x, 0), domains.values(x).collect())
    };
    let _ = |why: &mut Explanation<'_>, x: Var| -> (Option<i64>, bool) {
        why.because_not(x, 0);
        why.because_of(x);
        why.because_of_everything();
        (why.value(x), why.contains(x, 0))
    };
    let _ = |given: &Arguments<'_>| -> Result<(bool, i64, Vec<i64>, String, Vec<Expr>, Vec<Vec<Expr>>), Error> {
        Ok((given.has(0), given.integer(0)?, given.integers(0)?, given.text(0)?, given.conditions(0)?, given.rows(0)?))
    };
    let _ = ([Wake::Fixed, Wake::Bounds, Wake::Any], [Cost::Medium, Cost::High], Stopped::Memory);
    let _: fn(&Registry) -> std::process::ExitCode = csp::cli::run;

    fn shared<T: Send + Sync>() {}
    fn plain<T: Clone + std::fmt::Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    shared::<(Model, Expr, Registry, Error, Limits, Loader<'_>, Solver<'_>, Harness)>();
    plain::<(Solution, Count, Statistics, Search, Stopped, ValueSet, Report, Counterexample)>();
}

#[test]
fn a_model_is_built_and_solved() -> Result<(), Error> {
    let mut model = Model::new();
    let (xs, y) = (model.array("x", 3, 1..=3), model.variable("y", [2, 4, 8]));
    let (flag, half) = (model.boolean("flag"), model.hidden("half", (0..5).collect::<ValueSet>()));
    model.require(Expr::all_different(&xs) & (&half * 2).equals(&y) & xs[0].less_than(&xs[1]).implies(&flag));
    model.require(Expr::all([xs[0].differs(3), y.at_least(4) | !&flag, Expr::any([y.is_in(2..9)])]));
    model.require((-&y).abs().at_most(xs[2].pow(2) + 3) & Expr::sum(&xs).greater_than(y.modulo(3) - y.div_floor(2)));
    assert_eq!(model.variables("x").map(|found| found.len()), Some(3));

    let lines = Mutex::new(0);
    let sink = |_: &str| *lines.lock().unwrap() += 1;
    for search in [Search::Auto, Search::Backtrack, Search::Forward, Search::Propagate, Search::Learn] {
        let solver: Solver<'_> = Solver::new(&model).search(search).random(1).threads(1).trace(&sink);
        let mut solutions: Solutions<'_> = solver.solutions();
        assert_eq!(solutions.by_ref().collect::<Result<Vec<Solution>, Error>>()?.len(), 9);
        let Statistics { nodes, failures: _, learned: _, .. } = solutions.statistics();
        let count: Count = solver.count()?;
        assert_eq!((count.exact(), count.stopped(), count.to_string()), (Some(9), None, "9".to_owned()));
        assert!(nodes > 0 && count.statistics().nodes > 0);
    }
    assert!(*lines.lock().unwrap() > 0);

    let goal = flag.choose(&y, 0) + (&xs[0] - 1).element([0, 10]) + Expr::max(&xs) - Expr::min(&xs);
    model.minimize(&goal);
    model.maximize(&goal);
    let best = Solver::new(&model).solve()?.expect("a solution");
    assert_eq!((best.objective(), best.value(&goal), best[&y]), (Some(20), Some(20), 8));

    let limits = Limits::default().time(Duration::from_secs(60)).flag(Arc::new(AtomicBool::new(true)));
    assert_eq!(Solver::new(&model).limits(limits).solve().unwrap_err().stopped(), Some(Stopped::Limit));
    Ok(())
}

#[test]
fn the_language_is_extended() -> Result<(), Box<dyn std::error::Error>> {
    let harness = Harness::new(2..=2).values(0..=9).values_at(0, -3..=3).rounds(20).seed(1);
    let Report { prunings, explanations: _, missed: _, .. } = harness.verify(Less)?;
    assert!(prunings > 0);

    let mut registry = Registry::standard();
    registry.constraint("less", "in order", Less).define("first(xs, x)", "x is the first", |given| {
        let entries = given.list(0)?;
        let first = entries.first().ok_or_else(|| Error::new("no entries").with_help("add one").in_argument(0))?;
        Ok(Expr::holds(|values: &[i64]| values[0] == values[1], [first.clone(), given.expr(1)?]))
    });
    let loader = Loader::new(&registry).limits(Limits::default());
    let model = loader.text("var x[1..2] in 1..4; less(x); first(x, 2)")?;
    assert_eq!(Solver::new(&model).count()?.exact(), Some(2));
    let error = loader.text("\nfirst([], 1)").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("no entries"));
    assert!(miette::Diagnostic::help(&error).is_some());
    assert_eq!(Solver::new(&loader.set("box", "2").without_clues().open("sudoku")?).count()?.exact(), Some(288));
    Ok(())
}
