//! Turns a small group of conditions into one constraint, which prunes all that the group does by itself.

use std::sync::Arc;

use super::diagrams::Compiler;
use crate::constraints::filter::{Diagram, Filter, FilterPropagator, MOST_VALUES, Rule, Workspace};
use crate::engine::{Domains, Limits, Propagator, Stopped, Var};
use crate::model::{Constraint, Expr, Kind, Model};

const LARGEST_GROUP: u32 = 2000;
const MOST_VARIABLES: usize = 26;

/// For each group a diagram, if that is small and prunes more. With a group comes whether its variables all differ.
pub(crate) fn as_diagrams<'a>(
    model: &Model,
    groups: impl Iterator<Item = (&'a [Expr], bool)>,
    limits: &Limits,
) -> Result<Vec<Option<Expr>>, Stopped> {
    let mut domains = Domains::new();
    let mut view = |variable: usize| {
        let (low, high) = model.declaration_of(variable).domain.bounds()?;
        (high.abs_diff(low) < MOST_VALUES as u64).then(|| domains.add_variable(low, high))
    };
    let views: Vec<Option<Var>> = (0..model.variable_count()).map(&mut view).collect();
    let view_of = |variable: usize| views[variable].unwrap_or(Var::ZERO);
    let mut compiler = Compiler::new(&domains, &view_of);
    let mut compile = |conditions: &[Expr], differ: bool| {
        let variables = worthwhile_order(conditions)?;
        let cells: Vec<Var> = variables.iter().map(|&variable| views[variable]).collect::<Option<_>>()?;
        let (cells, diagram) = compiler.compile(&conditions.iter().collect::<Vec<_>>(), &cells)?;
        let arguments: Vec<Expr> = variables.iter().map(|&own| model.term(own).scalar().ok()).collect::<Option<_>>()?;
        Some(Expr::holds(Paths { diagram, base: cells[0].1, differ }, arguments))
    };
    groups.map(|(conditions, differ)| limits.check().map(|()| compile(conditions, differ))).collect()
}

/// The variables as they are written, unless the group is too large, or is pruned well as it is.
fn worthwhile_order(conditions: &[Expr]) -> Option<Vec<usize>> {
    let size = conditions.iter().map(Expr::size).fold(0, u32::saturating_add);
    if size > LARGEST_GROUP || conditions.iter().any(|condition| matches!(condition.kind(), Kind::Holds(..))) {
        return None;
    }
    let (mut variables, mut mentions, mut pending) = (Vec::new(), 0, conditions.iter().rev().collect::<Vec<_>>());
    while let Some(expr) = pending.pop() {
        pending.extend(expr.kind().operands().iter().rev());
        mentions += usize::from(expr.as_variable().is_some());
        variables.extend(expr.as_variable().filter(|variable| !variables.contains(variable)));
    }
    let is_pruned_well = mentions == variables.len() && conditions.iter().all(is_plain);
    ((2..=MOST_VARIABLES).contains(&variables.len()) && !is_pruned_well).then_some(variables)
}

/// Whether a condition is a literal, a clause, a count of literals, or an inequality between two variables.
fn is_plain(condition: &Expr) -> bool {
    let is_literal = |expr: &Expr| expr.as_membership().0.as_variable().is_some();
    let (subject, values) = condition.as_membership();
    match subject.kind() {
        Kind::Any(operands) | Kind::All(operands) => operands.iter().all(is_literal),
        Kind::Linear { factors, operands, .. } => {
            let is_count =
                operands.iter().all(Expr::is_boolean) && factors.iter().all(|own| own.abs() == factors[0].abs());
            operands.iter().all(is_literal)
                && (is_count || operands.len() == 2 && values.bounds().is_some_and(|(low, high)| low < high))
        }
        _ => is_literal(subject),
    }
}

/// The values, counted from `base`, are a path through the diagram.
struct Paths {
    diagram: Arc<Diagram>,
    base: i64,
    differ: bool,
}

impl Paths {
    fn filter(&self, cells: impl ExactSizeIterator<Item = Var>) -> Filter {
        let distinct_from = if self.differ { 0 } else { cells.len() };
        let rule = Rule::Diagram { diagram: Arc::clone(&self.diagram), distinct_from };
        Filter { cells: cells.map(|cell| (cell, self.base)).collect(), rule }
    }
}

impl Constraint for Paths {
    fn check(&self, values: &[i64]) -> bool {
        let mut workspace = Workspace::default();
        workspace.words.extend(values.iter().map(|value| 1 << (value - self.base)));
        let different = workspace.words.iter().fold(0, |all, word| all | word).count_ones() as usize;
        (!self.differ || different == values.len())
            && self.filter(values.iter().map(|_| Var::ZERO)).narrow(&mut workspace).is_some()
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(FilterPropagator::new(self.filter(arguments.iter().copied()), Vec::new())))
    }
}
