//! Chooses the conditions that become filters, and those that share a diagram.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagrams::Compiler;
use super::tallies::Count;
use crate::compile::houses::Houses;
use crate::constraints::filter::{Cell, Diagram, Filter, Rule};
use crate::engine::{Domains, Limits, Stopped, Var};
use crate::model::{Expr, Kind, Role};

const LARGEST_EXPRESSION: u32 = 2000;
const MOST_CELLS: usize = 64;
/// Conditions on so few cells share a diagram in any order. Those on fewer than three are clauses.
const FEW_CELLS: usize = 4;
/// Variables outside every all-different, such as the ends of a sandwich.
const MOST_HELPERS: usize = 2;

#[derive(Default)]
pub(in crate::compile) struct SideConditions {
    diagrams: Vec<(Vec<Cell>, Arc<Diagram>)>,
    counts: Vec<Count>,
}

/// Conditions, by their places in the list, and their open variables in the order of a diagram.
#[derive(Clone)]
struct Bundle {
    conditions: Vec<usize>,
    variables: Vec<Var>,
}

struct Selector<'a> {
    domains: &'a Domains,
    view_of: &'a dyn Fn(usize) -> Var,
    /// By variable: whether it must differ from some other.
    is_cell: Vec<bool>,
}

impl SideConditions {
    /// Takes from the list the conditions that filters will enforce.
    pub fn take_from(
        conditions: &mut Vec<&Expr>,
        view_of: &dyn Fn(usize) -> Var,
        domains: &Domains,
        limits: &Limits,
    ) -> Result<SideConditions, Stopped> {
        let mut found = SideConditions::default();
        let mut selector = Selector { domains, view_of, is_cell: vec![false; domains.variable_count()] };
        for variable in conditions.iter().flat_map(|condition| differing(condition)).filter_map(Expr::as_variable) {
            let cell = view_of(variable);
            selector.is_cell[cell.slot()] = domains.extent(cell).is_narrow();
        }
        if !selector.is_cell.contains(&true) {
            return Ok(found);
        }
        let (mut is_taken, mut candidates) = (vec![false; conditions.len()], Vec::new());
        for (place, condition) in conditions.iter().enumerate() {
            if condition.size() > LARGEST_EXPRESSION || !is_nonlinear(condition) {
                continue;
            }
            limits.check()?;
            if let Some(count) = selector.count(condition) {
                found.counts.push(count);
                is_taken[place] = true;
            } else if let Some(variables) = selector.scope(condition) {
                candidates.push(Bundle { conditions: vec![place], variables });
            }
        }
        selector.drop_those_on_helpers(&mut candidates);
        let mut compiler = Compiler::new(domains, view_of);
        let mut compile = |bundle: &Bundle| {
            let members: Vec<&Expr> = bundle.conditions.iter().map(|&place| conditions[place]).collect();
            let Some(diagram) = compiler.compile(&members, &bundle.variables) else { return false };
            bundle.conditions.iter().for_each(|&place| is_taken[place] = true);
            found.diagrams.push(diagram);
            true
        };
        for (whole, members) in selector.bundle(candidates) {
            limits.check()?;
            if whole.variables.len() > 2 && !compile(&whole) && members.len() > 1 {
                members.iter().filter(|member| member.variables.len() > 2).for_each(|member| _ = compile(member));
            }
        }
        let mut is_taken = is_taken.into_iter();
        conditions.retain(|_| is_taken.next() == Some(false));
        Ok(found)
    }

    /// The filters, now that all the all-differents are known.
    pub fn into_filters(self, groups: &[Vec<Var>], domains: &Domains) -> Vec<Filter> {
        if self.diagrams.is_empty() && self.counts.is_empty() {
            return Vec::new();
        }
        let houses = Houses::new(groups, domains);
        let diagrams = self.diagrams.into_iter().map(|(cells, diagram)| {
            let differ = |one: Var, other: Var| {
                houses.differ(one, other) || domains.bits(one, cells[0].1) & domains.bits(other, cells[0].1) == 0
            };
            let clashes = |&place: &usize| cells[place + 1..].iter().any(|later| !differ(cells[place].0, later.0));
            let distinct_from = (0..cells.len()).rfind(clashes).map_or(0, |place| place + 1);
            Filter { cells, rule: Rule::Diagram { diagram, distinct_from } }
        });
        diagrams.chain(self.counts.iter().map(|count| count.filter(&houses, domains))).collect()
    }
}

/// What an all-different or a disequality is stated on.
fn differing(condition: &Expr) -> &[Expr] {
    match condition.kind() {
        Kind::Holds(..) => condition.as_all_different().unwrap_or_default(),
        Kind::Member(operand, set) if matches!(set.ranges(), [(i64::MIN, -1), (1, i64::MAX)]) => match operand.kind() {
            Kind::Linear { factors, operands, constant: 0 } if factors[..] == [1, -1] => operands,
            _ => &[],
        },
        _ => &[],
    }
}

/// Whether a condition is more than a constraint on sums of variables.
fn is_nonlinear(condition: &Expr) -> bool {
    let is_plain = |expr: &Expr| matches!(expr.kind(), Kind::Variable(_) | Kind::Constant(_));
    let is_linear = |expr: &Expr| match expr.kind() {
        Kind::Linear { operands, .. } => operands.iter().all(is_plain),
        _ => is_plain(expr),
    };
    match condition.kind() {
        Kind::Not(inner) => is_nonlinear(inner),
        kind => !kind.operands().iter().all(is_linear),
    }
}

fn has_function(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Apply(..)) || expr.kind().operands().iter().any(has_function)
}

impl Selector<'_> {
    /// A count on cells. One on a few cells is better off in a diagram, with others on the same.
    fn count(&self, condition: &Expr) -> Option<Count> {
        let count = Count::of(condition, self.view_of, self.domains)?;
        let is_on_cells = count.variables().all(|cell| self.is_cell[cell.slot()] || self.domains.is_fixed(cell));
        (is_on_cells && count.lists.len() * count.pivot.len() > FEW_CELLS).then_some(count)
    }

    /// A condition's open variables, if they are cells but for a few helpers. Those that choose
    /// among others come first, and the rest as they are written.
    fn scope(&self, condition: &Expr) -> Option<Vec<Var>> {
        let mut variables = Vec::new();
        self.collect(condition, true, &mut variables);
        self.collect(condition, false, &mut variables);
        let helpers = self.helpers(&variables).count();
        // A helper without a function is a mere switch, which clauses and sums serve better.
        let suits = helpers == 0 || helpers <= MOST_HELPERS && has_function(condition);
        (suits && variables.len() > 1 && (1..=MOST_CELLS).contains(&(variables.len() - helpers))).then_some(variables)
    }

    fn helpers(&self, variables: &[Var]) -> impl Iterator<Item = Var> {
        variables.iter().copied().filter(|variable| !self.is_cell[variable.slot()])
    }

    /// A condition that is mostly on helpers stays only if each of them serves one that is mostly on cells.
    fn drop_those_on_helpers(&self, candidates: &mut Vec<Bundle>) {
        let on_cells = candidates.iter().filter(|own| self.helpers(&own.variables).count() * 2 < own.variables.len());
        let serving: FxHashSet<Var> = on_cells.flat_map(|own| self.helpers(&own.variables)).collect();
        candidates.retain(|own| self.helpers(&own.variables).all(|helper| serving.contains(&helper)));
    }

    fn collect(&self, expr: &Expr, indices_only: bool, found: &mut Vec<Var>) {
        match expr.kind() {
            Kind::Variable(variable) if !indices_only => {
                let cell = Var::plain((self.view_of)(*variable as usize).index);
                if !self.domains.is_fixed(cell) && !found.contains(&cell) {
                    found.push(cell);
                }
            }
            Kind::Apply(function, operands) if function.role() == Role::Element => {
                self.collect(&operands[0], false, found);
                operands[1..].iter().for_each(|item| self.collect(item, indices_only, found));
            }
            kind => kind.operands().iter().for_each(|operand| self.collect(operand, indices_only, found)),
        }
    }

    /// Joins each condition to a longer one in whose order it can be read. Returns each bundle with
    /// its members.
    fn bundle(&self, mut candidates: Vec<Bundle>) -> Vec<(Bundle, Vec<Bundle>)> {
        candidates.sort_by_key(|candidate| Reverse(candidate.variables.len()));
        let mut bundles: Vec<(Bundle, Vec<Bundle>)> = Vec::new();
        let mut bundles_at: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
        for candidate in candidates {
            let near = bundles_at.get(&candidate.variables[0]).into_iter().flatten().rev().take(MOST_CELLS);
            match near.copied().find(|&number| self.joins(&candidate.variables, &bundles[number].0.variables)) {
                Some(number) => {
                    bundles[number].0.conditions.extend(&candidate.conditions);
                    bundles[number].1.push(candidate);
                }
                None => {
                    candidate
                        .variables
                        .iter()
                        .for_each(|&cell| bundles_at.entry(cell).or_default().push(bundles.len()));
                    bundles.push((candidate.clone(), vec![candidate]));
                }
            }
        }
        bundles
    }

    /// Whether a condition has a helper of the bundle's, or goes through the same first cells.
    fn joins(&self, own: &[Var], bundle: &[Var]) -> bool {
        let agree_on = |length: usize| own[..length].iter().all(|cell| bundle[..length].contains(cell));
        let is_inside = own.iter().all(|cell| bundle.contains(cell));
        let has_helper = own.iter().any(|cell| !self.is_cell[cell.slot()]);
        is_inside && (has_helper || bundle.len() <= FEW_CELLS)
            || agree_on(own.len()) && (own.len() <= FEW_CELLS || agree_on(own.len() / 2))
    }
}
