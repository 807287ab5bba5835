//! Finds the parts of a model that can be counted apart.

use crate::compile::{Job, Plan};
use crate::engine::{Limits, Partition, Stopped};
use crate::model::{Expr, Model};

/// Variables that no condition links to others, with their conditions.
#[derive(Clone)]
pub(super) struct Component<'a> {
    pub model: &'a Model,
    pub variables: Vec<usize>,
    pub conditions: Vec<Expr>,
}

impl Component<'_> {
    /// Its one variable, if that is in no condition.
    pub fn free_variable(&self) -> Option<usize> {
        self.conditions.is_empty().then(|| self.variables[0])
    }

    pub fn compile(&self, limits: &Limits) -> Result<Plan, Stopped> {
        Job::over(self.model, self.variables.clone(), self.conditions.clone()).compile(limits)
    }
}

/// The model as one component, so that a trace tells one search, of whole solutions.
pub(super) fn undivided(model: &Model) -> Vec<Component<'_>> {
    let conditions = model.conditions().into_iter().chain([true.into()]).collect();
    vec![Component { model, variables: (0..model.variable_count()).collect(), conditions }]
}

/// One of them has no variables. The largest comes last.
pub(super) fn components(model: &Model) -> Vec<Component<'_>> {
    let (nowhere, mut linked) = (model.variable_count(), Partition::default());
    linked.reset(nowhere + 1);
    let mut anchored = vec![(nowhere, true.into())];
    for condition in model.conditions() {
        let variables = condition.variables();
        variables.windows(2).for_each(|pair| _ = linked.merge(pair[0], pair[1]));
        anchored.push((variables.first().copied().unwrap_or(nowhere), condition));
    }
    let mut components = vec![Component { model, variables: Vec::new(), conditions: Vec::new() }; nowhere + 1];
    (0..nowhere).for_each(|variable| components[linked.leader(variable)].variables.push(variable));
    anchored.into_iter().for_each(|(anchor, condition)| components[linked.leader(anchor)].conditions.push(condition));
    components.retain(|component| !component.variables.is_empty() || !component.conditions.is_empty());
    components.sort_by_key(|component| (!component.conditions.is_empty(), component.variables.len()));
    components
}
