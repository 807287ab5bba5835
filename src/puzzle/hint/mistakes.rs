//! Tells a player's right entries from the wrong ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::chain::Chain;
use super::indirect::refutation;
use super::inference::{Finding, Inference, Reasoning};
use super::prober::{Goal, Prober};
use crate::diagnostic::Result;
use crate::model::{Model, ValueSet};
use crate::puzzle::definition::Puzzle;
use crate::puzzle::uniqueness::TwoSolutions;

/// Only so many wrong entries are tried for the plainest reason, and so many values of one are named.
const MOST_TRIED: usize = 16;

/// For some variables, the values that the player allows.
pub(super) type Entered = BTreeMap<usize, ValueSet>;

pub(super) struct Review {
    pub right: Entered,
    /// Each of these leaves no solution, given the right ones.
    pub wrong: Entered,
    /// One solution that the right ones leave, or two if there are several.
    pub solutions: Vec<Vec<i64>>,
}

impl Review {
    /// `solutions` has the puzzle's only one, or two of its several.
    pub fn of(puzzle: &Puzzle, entered: &Entered, solutions: Vec<Vec<i64>>) -> Result<Review> {
        let (right, wrong) = Default::default();
        let mut review = Review { right, wrong, solutions };
        for (&variable, values) in entered {
            let allows = |solution: &Vec<i64>| values.contains(solution[variable]);
            review.right.insert(variable, values.clone());
            let left = match &review.solutions[..] {
                solutions if solutions.iter().all(allows) => continue,
                [_] => Vec::new(),
                _ => solutions_with(puzzle, &review.right)?,
            };
            if left.is_empty() {
                review.wrong.extend(review.right.remove_entry(&variable));
            } else {
                review.solutions = left;
            }
        }
        Ok(review)
    }

    /// The step that names the wrong entries, beginning with the one that is plainest to see.
    pub fn correction(&self, prober: &mut Prober<'_>) -> Result<Inference> {
        let (switchable, mut best) = (prober.tutor.switchable, None::<((usize, i64), Chain)>);
        let single = |(&variable, values): (&usize, &ValueSet)| {
            values.values().next().filter(|_| values.size() == 1).map(|value| (variable, value))
        };
        for (variable, value) in self.wrong.iter().filter_map(single).take(MOST_TRIED) {
            if let Some(chain) = plainest_refutation(prober, variable, value)?
                && best.as_ref().is_none_or(|best| chain.length(switchable) < best.1.length(switchable))
            {
                best = Some(((variable, value), chain));
            }
        }
        let unexplained = Chain::default();
        let denials = |(&variable, values): (&usize, &ValueSet)| -> Vec<Finding> {
            let chain = best.as_ref().filter(|best| best.0.0 == variable).map_or(&unexplained, |best| &best.1);
            values.values().take(MOST_TRIED).map(|value| Finding::new((variable, value), false, chain)).collect()
        };
        let mut findings: Vec<Finding> = self.wrong.iter().flat_map(denials).collect();
        findings.sort_by_key(|found| best.as_ref().is_none_or(|best| best.0.0 != found.variable));
        let (supposed, chain) = best.map_or((None, unexplained), |((_, value), chain)| (Some(value), chain));
        Ok(Inference {
            findings,
            reasoning: Reasoning::Supposition,
            supposed,
            weight: chain.length(switchable),
            chain,
            rests_on_all: false,
        })
    }
}

/// By one of the variable's own reasons, if one is enough.
fn plainest_refutation(prober: &mut Prober<'_>, variable: usize, value: i64) -> Result<Option<Chain>> {
    let (tutor, goal) = (prober.tutor, Goal::Fails(prober.atom(variable, value)));
    let own = (0..tutor.switchable).filter(|&reason| tutor.reasons[reason].variables.contains(&variable));
    for reasons in own.map(|reason| vec![reason]).chain([(0..tutor.switchable).collect()]) {
        if prober.shows(goal, &reasons)? {
            let used = prober.blame(goal);
            return refutation(prober, variable, value, used);
        }
    }
    Ok(None)
}

fn solutions_with(puzzle: &Puzzle, entered: &Entered) -> Result<Vec<Vec<i64>>> {
    let mut model = Model::clone(puzzle.model()?);
    for (&variable, values) in entered {
        model.require(model.term(variable).scalar()?.is_in(values.clone()));
    }
    let two = TwoSolutions::of(&Arc::new(model), puzzle.search, &puzzle.limits)?;
    two.stopped
        .map_or(Ok(two.found.into_iter().map(|solution| solution.values).collect()), |stopped| Err(stopped.into()))
}
