//! Opens up an objective into the sum that it is made of.

use std::collections::BTreeMap;

use super::flat::Flat;
use crate::constraints::{Linear, Term};
use crate::engine::{Atom, Domains, Quantity, Var};

/// A term is not opened if that makes a factor larger than this.
const LARGEST_FACTOR: i128 = 1 << 53;
/// Nor is the objective, if the magnitudes of its terms could add up to more than this.
const LARGEST_SUM: u128 = 1 << 61;

/// A variable to make as small as possible. It is at least the sum of the terms and the constant.
#[derive(Clone)]
pub(crate) struct Objective {
    pub variable: Var,
    /// Over distinct variables without offsets.
    pub terms: Vec<Term>,
    pub constant: i128,
    /// The same terms as the linear relaxation knows them.
    pub quantities: Vec<(i64, Quantity)>,
    /// The variable, and the partial sums between it and its terms.
    pub sums: Vec<Var>,
}

impl Objective {
    pub(super) fn new(variable: Var, flat: &Flat) -> Objective {
        let objective = Objective::opened(variable, flat);
        let quantities = objective.terms.iter().map(|&(factor, term)| (factor, flat.relaxed(Quantity::Value(term))));
        Objective { quantities: quantities.collect(), ..objective }
    }

    fn whole(variable: Var) -> Objective {
        let (terms, constant) = (vec![(1, Var::plain(variable.index))], variable.offset.into());
        Objective { variable, terms, constant, quantities: Vec::new(), sums: Vec::new() }
    }

    /// Substitutes, again and again, the sum that defines a term's variable.
    fn opened(variable: Var, flat: &Flat) -> Objective {
        let (plain, domains) = (Var::plain(variable.index), &flat.domains);
        let mut definitions: BTreeMap<Var, Vec<&Linear>> = BTreeMap::new();
        for linear in flat.parts.linears.iter().chain(&flat.short_sums).filter(|linear| linear.guard == Atom::TRUE) {
            let defined = linear.terms.iter().find(|term| term.1 == plain).or_else(|| defined_by(linear, domains));
            if let Some(&(1 | -1, defined)) = defined {
                definitions.entry(defined).or_default().push(linear);
            }
        }
        let mut objective = Objective::whole(variable);
        let (mut factors, mut pending) = (BTreeMap::from([(plain, 1i128)]), vec![plain]);
        while let Some(sum) = pending.pop() {
            let (Some(&factor), Some(candidates)) = (factors.get(&sum), definitions.remove(&sum)) else { continue };
            // Of several inequalities, none says what the variable is.
            let Some(linear) = candidates.iter().find(|linear| linear.total().is_some() || candidates.len() == 1)
            else {
                continue;
            };
            let own = linear.terms.iter().find(|term| term.1 == sum).map_or(1, |term| i128::from(term.0));
            let (multiple, limit) = (factor * own, if factor * own > 0 { linear.low } else { linear.high });
            let others = || {
                linear
                    .terms
                    .iter()
                    .filter(|term| term.1 != sum)
                    .map(|&(part, other)| (-multiple * i128::from(part), other))
            };
            let fits = others().all(|(part, other)| (part + factors.get(&other).unwrap_or(&0)).abs() < LARGEST_FACTOR);
            let Some(constant) = limit.and_then(|limit| limit.checked_mul(multiple)?.checked_add(objective.constant))
            else {
                continue;
            };
            if fits && constant.abs() < LARGEST_FACTOR << 16 {
                factors.remove(&sum);
                objective.sums.push(sum);
                objective.constant = constant;
                for (part, other) in others() {
                    *factors.entry(other).or_insert(0) += part;
                    pending.push(other);
                }
            }
        }
        objective.terms =
            factors.into_iter().filter(|term| term.1 != 0).map(|(term, factor)| (factor as i64, term)).collect();
        let magnitude = |&(factor, term): &Term| {
            u128::from(factor.unsigned_abs())
                * u128::from(domains.min(term).unsigned_abs().max(domains.max(term).unsigned_abs()))
        };
        if objective.terms.iter().map(magnitude).fold(objective.constant.unsigned_abs(), u128::saturating_add)
            > LARGEST_SUM
        {
            return Objective::whole(variable);
        }
        objective
    }
}

/// The term of an equation that is at least as wide as any other, and so is taken for their sum.
fn defined_by<'a>(linear: &'a Linear, domains: &Domains) -> Option<&'a Term> {
    let width =
        |&(factor, variable): &Term| domains.max(variable).abs_diff(domains.min(variable)) * factor.unsigned_abs();
    let widest = linear.terms.iter().max_by_key(|term| (width(term), term.0.abs() == 1))?;
    (linear.total().is_some() && width(widest) > 1).then_some(widest)
}
