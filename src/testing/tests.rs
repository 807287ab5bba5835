//! The harness catches each kind of mistake, and passes the propagator that has none.

use super::Harness;
use crate::engine::{Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    None,
    PrunesTooMuch,
    AssumesOneWord,
    KeepsStateWhenSteppingBack,
    OmitsAFact,
    GivesAFalseFact,
}

/// `x <= y`
impl Constraint for Mistake {
    fn check(&self, values: &[i64]) -> bool {
        values[0] <= values[1]
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(AtMost { mistake: *self, x: arguments[0], y: arguments[1], ceiling: i64::MAX }))
    }
}

#[derive(Clone)]
struct AtMost {
    mistake: Mistake,
    x: Var,
    y: Var,
    ceiling: i64,
}

impl Propagator for AtMost {
    fn watches(&self) -> Vec<(Var, Wake)> {
        vec![(self.y, Wake::Max)]
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.ceiling = match self.mistake {
            Mistake::PrunesTooMuch => domains.max(self.y) - 1,
            Mistake::AssumesOneWord => domains.max(self.y).min(domains.min(self.x) + 63),
            Mistake::KeepsStateWhenSteppingBack => domains.max(self.y).min(self.ceiling),
            _ => domains.max(self.y),
        };
        domains.set_max(self.x, self.ceiling)
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        match self.mistake {
            Mistake::OmitsAFact => {}
            Mistake::GivesAFalseFact => why.because_at_most(self.y, why.max(self.y) - 1),
            _ => why.because_at_most(self.y, why.max(self.y)),
        }
    }
}

fn complaint(mistake: Mistake) -> String {
    Harness::new(2..=2).verify(mistake).unwrap_err().to_string()
}

#[test]
fn passes_a_sound_propagator_and_sees_that_it_is_weak() {
    let report = Harness::new(2..=2).verify(Mistake::None).unwrap();
    assert!(report.prunings > 0 && report.explanations > 0 && report.missed > 0, "{report:?}");
}

#[test]
fn catches_wrong_pruning() {
    for mistake in [Mistake::PrunesTooMuch, Mistake::AssumesOneWord, Mistake::KeepsStateWhenSteppingBack] {
        let complaint = complaint(mistake);
        assert!(complaint.contains("loses the solution") && complaint.contains("domain: x1 in ["), "{complaint}");
    }
}

#[test]
fn catches_wrong_explanations() {
    assert!(complaint(Mistake::OmitsAFact).contains("is too weak"));
    assert!(complaint(Mistake::GivesAFalseFact).contains("was not yet true"));
}

#[test]
fn catches_a_lone_propagator_that_accepts_too_much() {
    struct Lax;
    impl Constraint for Lax {
        fn check(&self, values: &[i64]) -> bool {
            values[0] < values[1]
        }

        fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
            Mistake::None.propagator(arguments, domains)
        }
    }
    assert!(Harness::new(2..=2).verify_alone(&Lax).unwrap_err().to_string().contains("is no solution"));
}

#[test]
fn a_check_alone_passes_and_reports_no_pruning() {
    let report = Harness::new(0..=4).verify(|values: &[i64]| values.iter().sum::<i64>() % 3 == 1).unwrap();
    assert!(report.prunings == 0 && report.explanations > 0, "{report:?}");
}

#[test]
fn catches_a_residual_that_disagrees_with_check() {
    struct Even;
    impl Constraint for Even {
        fn check(&self, values: &[i64]) -> bool {
            values.iter().sum::<i64>() % 2 == 0
        }

        fn residual(&self, _: &[usize], _: &[(i64, i64)]) -> Option<Box<dyn crate::Residual>> {
            Some(Box::new(Even))
        }
    }
    impl crate::Residual for Even {
        fn words(&self) -> usize {
            0
        }

        fn assign(&self, _: usize, value: i64, _: &mut [u64]) -> bool {
            value % 2 == 0
        }
    }
    assert!(Harness::new(1..=1).verify(Even).is_ok());
    assert!(Harness::new(2..=2).verify(Even).unwrap_err().to_string().contains("the residual refuses"));
}
