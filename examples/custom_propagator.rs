//! A constraint that prunes and explains itself, verified by the harness and then put to use.

use csp::propagation::{Domains, Explanation, Outcome, Propagator, Var, Wake};
use csp::testing::Harness;
use csp::{Constraint, Expr, Loader, Registry, Solver};

/// At most `times` of the arguments equal `value`.
#[derive(Clone, Copy)]
struct AtMost {
    value: i64,
    times: usize,
}

impl Constraint for AtMost {
    fn check(&self, values: &[i64]) -> bool {
        values.iter().filter(|&&value| value == self.value).count() <= self.times
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(Quota { rule: *self, variables: arguments.to_vec() }))
    }
}

/// Once the quota is used up, the value leaves every open variable.
#[derive(Clone)]
struct Quota {
    rule: AtMost,
    variables: Vec<Var>,
}

impl Propagator for Quota {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.variables.iter().map(|&variable| (variable, Wake::Fixed)).collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let AtMost { value, times } = self.rule;
        let used = self.variables.iter().filter(|&&variable| domains.value(variable) == Some(value)).count();
        if used > times {
            return domains.fail();
        }
        for &variable in &self.variables {
            if used == times && !domains.is_fixed(variable) {
                domains.remove(variable, value)?;
            }
        }
        Ok(())
    }

    /// Only the variables that had the value are to blame.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        for &variable in &self.variables {
            if why.value(variable) == Some(self.rule.value) {
                why.because_of(variable);
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = Harness::new(0..=5).values(0..=2).verify(AtMost { value: 1, times: 2 })?;
    println!("verified {} prunings and {} explanations", report.prunings, report.explanations);

    let mut registry = Registry::standard();
    registry.define("at_most(xs, value, times)", "at most that many entries have the value", |arguments| {
        let times = usize::try_from(arguments.integer(2)?)
            .map_err(|_| csp::Error::new("the number of times cannot be negative").in_argument(2))?;
        Ok(Expr::holds(AtMost { value: arguments.integer(1)?, times }, arguments.list(0)?))
    });
    let model = Loader::new(&registry).text("var die[1..5] in 1..6; at_most(die, 6, 2)")?;
    println!("{} throws of five dice have at most two sixes", Solver::new(&model).count()?);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
