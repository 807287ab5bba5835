//! What a model's structure says about the order in which to search.

use std::cmp::Reverse;

use crate::constraints::Linear;
use crate::engine::Var;

/// Search finds its own way through a shorter equation.
const LONG_EQUATION: usize = 256;

/// Puts the heavy terms of long equations first, as in making change: only the light ones can make up
/// what is left over.
pub(super) fn heaviest_first(variables: &mut [Var], linears: &[Linear], variable_count: usize) {
    let mut weights = Vec::new();
    for linear in linears.iter().filter(|linear| linear.total().is_some() && linear.terms.len() >= LONG_EQUATION) {
        weights.resize(variable_count, 1);
        for &(factor, variable) in &linear.terms {
            weights[variable.slot()] = factor.unsigned_abs().max(weights[variable.slot()]);
        }
    }
    if !weights.is_empty() {
        variables.sort_by_key(|variable| Reverse(weights[variable.slot()]));
    }
}
