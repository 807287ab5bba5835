//! Where variables lie on the board, and which of two models' variables are the same.

use crate::lang::{Cell, cells_in};
use crate::model::{Declaration, Model, Value, keys_at};

/// The first position among a variable's indices.
pub(super) fn cell_of(model: &Model, variable: usize) -> Option<Cell> {
    let declaration = model.declaration_of(variable);
    cells_in(&Value::tuple(keys_at(&declaration.axes, variable - declaration.first))).first().copied()
}

pub(super) fn cells_of(model: &Model, variables: impl IntoIterator<Item = usize>) -> Vec<Cell> {
    variables.into_iter().filter_map(|variable| cell_of(model, variable)).collect()
}

/// For each variable of a model, the value of its namesake in a solution of another.
pub(super) fn carried(from: &Model, solution: &[i64], to: &Model) -> Vec<Option<i64>> {
    let mut values = vec![None; to.variable_count()];
    for (rank, own) in to.declarations.iter().enumerate() {
        let length = own.terms().len();
        let is_namesake = |other: &&Declaration| other.name == own.name && other.terms().len() == length;
        let same_rank = from.declarations.get(rank).filter(is_namesake);
        if let Some(other) = same_rank.or_else(|| from.declarations.iter().find(is_namesake)) {
            (0..length).for_each(|place| values[own.first + place] = Some(solution[other.first + place]));
        }
    }
    values
}

/// The same, with 0 for a hidden variable that has no namesake.
pub(super) fn carried_visible(from: &Model, solution: &[i64], to: &Model) -> Vec<i64> {
    carried(from, solution, to).into_iter().map(Option::unwrap_or_default).collect()
}
