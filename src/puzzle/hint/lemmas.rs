//! Finds the small lemma behind what a global rule has done, as "the loop cannot branch at r2c2" is behind
//! "there is one loop". Whichever propagator runs first gets the credit on the trail.

use super::chain::Grounds;
use super::tutor::{Reason, Tutor};
use crate::model::Evaluator;

/// A lemma is tried on all the values of at most this many variables.
const MOST_VARIABLES: usize = 4;

/// The grounds, with a lemma in place of a global rule if one fails whatever the unknown values are. `placed` is
/// a variable with the value that it is forced to; without it, the grounds are those of a conflict.
pub(super) fn plainest(
    tutor: &Tutor,
    grounds: &Grounds,
    placed: Option<(usize, i64)>,
    known: &[Option<i64>],
) -> Grounds {
    let mut grounds = grounds.clone();
    if grounds.was_tried || grounds.reasons.first().is_none_or(|&first| !tutor.reasons[first].is_global) {
        return grounds;
    }
    let is_candidate = |lemma: &Reason| {
        let is_condition = |&variable: &usize| tutor.model.term(variable).is_condition();
        lemma.is_lemma
            && lemma.variables.len() <= MOST_VARIABLES
            && lemma.variables.iter().all(is_condition)
            && placed.is_none_or(|(variable, _)| lemma.variables.contains(&variable))
    };
    let mut values = vec![0; known.len()];
    let mut always_fails = |lemma: &Reason| {
        (0..1 << lemma.variables.len()).all(|guesses: i64| {
            for (place, &variable) in lemma.variables.iter().enumerate() {
                let opposite = placed.filter(|placed| placed.0 == variable).map(|(_, value)| 1 - value);
                values[variable] = opposite.or(known[variable]).unwrap_or(guesses >> place & 1);
            }
            !lemma.conditions.iter().all(|condition| Evaluator::default().holds(condition, &values))
        })
    };
    let mut reasons = tutor.reasons[..tutor.switchable].iter();
    if let Some(lemma) = reasons.position(|lemma| is_candidate(lemma) && always_fails(lemma)) {
        grounds.reasons = vec![lemma];
    }
    grounds
}
