//! How many conditions are true before the first false one: how far one sees along a line.
//!
//! The count is domain consistent, and a run costs O(n).

use std::sync::Arc;

use super::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Expr, Function, Interval, Registry};

pub(super) fn register(registry: &mut Registry) {
    registry.define("leading(conditions...)", "how many are true before the first false one", |arguments| {
        let mut conditions = arguments.conditions(0)?;
        if let Some(wall) = conditions.iter().position(|condition| condition.as_constant() == Some(0)) {
            conditions.truncate(wall);
        }
        Ok(Expr::apply(Leading, conditions))
    });
}

struct Leading;

impl Function for Leading {
    fn evaluate(&self, arguments: &[i64]) -> i64 {
        arguments.iter().take_while(|&&value| value == 1).count() as i64
    }

    fn bounds(&self, arguments: &[Interval]) -> (i128, i128) {
        let sure = arguments.iter().take_while(|(low, _)| *low == 1).count();
        (sure as i128, arguments.iter().take_while(|(_, high)| *high == 1).count() as i128)
    }

    fn propagator(self: Arc<Self>, arguments: &[Var], count: Var) -> Box<dyn Propagator> {
        Box::new(Prefix { conditions: arguments.to_vec(), count })
    }

    fn variant(&self) -> Option<u32> {
        Some(0)
    }
}

/// A note is a place in the list times 8, plus one of these.
const IN_RANGE: u32 = 0;
const STOPS_BY: u32 = 1;
const GOES_ON: u32 = 2;
const IS_PASSED: u32 = 3;
const IS_THE_STOP: u32 = 4;

#[derive(Clone)]
struct Prefix {
    conditions: Vec<Var>,
    count: Var,
}

impl Propagator for Prefix {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.conditions.iter().chain([&self.count]), Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        domains.note(IN_RANGE);
        domains.set_min(self.count, 0)?;
        domains.set_max(self.count, self.conditions.len() as i64)?;
        for (place, &condition) in (0..).zip(&self.conditions) {
            if place > domains.max(self.count) {
                break;
            }
            let note = place as u32 * 8;
            match domains.value(condition) {
                Some(0) => {
                    domains.note(note + STOPS_BY);
                    domains.set_max(self.count, place)?;
                }
                Some(_) => {
                    domains.note(note + GOES_ON);
                    domains.remove(self.count, place)?;
                }
                None if place < domains.min(self.count) => {
                    domains.note(note + IS_PASSED);
                    domains.set_min(condition, 1)?;
                }
                None => {}
            }
        }
        let Some(count) = domains.value(self.count) else { return Ok(()) };
        domains.note(count as u32 * 8 + IS_THE_STOP);
        self.conditions.get(count as usize).map_or(Ok(()), |&stop| domains.set_max(stop, 0))
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let place = why.note() as usize / 8;
        match why.note() % 8 {
            IN_RANGE => {}
            IS_PASSED => why.because_at_least(self.count, place as i64 + 1),
            IS_THE_STOP => why.because_of(self.count),
            _ => why.because_of(self.conditions[place]),
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
