//! Finds the hidden variables that only say where a value is, such as `low` in `xs[low] == min(xs)`.
//!
//! If the entries all differ, such a variable has one value for each assignment of the visible
//! ones. So search may branch on it as if it were visible, and still finds no solution twice.

use super::houses::Houses;
use super::job::Job;
use crate::engine::{Domains, Var};
use crate::model::{Expr, Kind, Role};

/// The entries of a longer list take too long to compare in pairs.
const LONGEST_LIST: usize = 64;

pub(super) fn positions(
    job: &Job<'_>,
    view_of: &dyn Fn(usize) -> Var,
    houses: &Houses<'_>,
    domains: &Domains,
) -> Vec<Var> {
    let is_visible = |expr: &Expr| expr.variables().into_iter().all(|variable| job.model.is_visible(variable));
    let differ = |one: Var, other: Var| {
        let base = domains.min(one);
        houses.differ(one, other)
            || domains.extent(one).is_narrow() && domains.bits(one, base) & domains.bits(other, base) == 0
    };
    let position = |condition: &Expr| {
        let Kind::Member(operand, allowed) = condition.kind() else { return None };
        let terms = match operand.kind() {
            Kind::Linear { operands, .. } => &operands[..],
            _ => std::slice::from_ref(operand),
        };
        let (place, (index, items)) =
            terms.iter().enumerate().find_map(|(place, term)| Some((place, lookup(term)?)))?;
        let cells: Vec<Var> = items.iter().map(|item| item.as_variable().map(view_of)).collect::<Option<_>>()?;
        let is_determined = allowed.size() == 1
            && items.iter().chain(&terms[..place]).chain(&terms[place + 1..]).all(is_visible)
            && cells.iter().enumerate().all(|(count, &one)| cells[..count].iter().all(|&other| differ(one, other)));
        is_determined.then(|| Var::plain(view_of(index).index))
    };
    job.conditions.iter().filter_map(position).collect()
}

/// The variable that picks an item, another one for each of its values, and the items.
fn lookup(term: &Expr) -> Option<(usize, &[Expr])> {
    let Kind::Apply(function, operands) = term.kind() else { return None };
    let (index, items) = operands.split_first()?;
    let is_inside = index.bounds().0 >= 0 && index.bounds().1 < items.len() as i64;
    if function.role() != Role::Element || !is_inside || items.len() > LONGEST_LIST {
        return None;
    }
    let variable = match index.kind() {
        Kind::Linear { operands, .. } if operands.len() == 1 => &operands[0],
        _ => index,
    };
    Some((variable.as_variable()?, items))
}
