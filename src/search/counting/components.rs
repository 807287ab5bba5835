//! Finds the parts of a model that can be counted apart.

use crate::engine::Partition;
use crate::model::{Expr, Model};

/// The sets of variables that no condition links, each with its conditions. One has no variables.
pub(super) fn components(model: &Model) -> Vec<(Vec<usize>, Vec<Expr>)> {
    let (nowhere, mut linked) = (model.variable_count(), Partition::default());
    linked.reset(nowhere + 1);
    let mut anchored = vec![(nowhere, true.into())];
    for condition in model.conditions() {
        let variables = condition.variables();
        variables.windows(2).for_each(|pair| _ = linked.merge(pair[0], pair[1]));
        anchored.push((variables.first().copied().unwrap_or(nowhere), condition));
    }
    let mut components = vec![(Vec::new(), Vec::new()); nowhere + 1];
    (0..nowhere).for_each(|variable| components[linked.leader(variable)].0.push(variable));
    anchored.into_iter().for_each(|(anchor, condition)| components[linked.leader(anchor)].1.push(condition));
    components.retain(|(variables, conditions)| !variables.is_empty() || !conditions.is_empty());
    components
}
