//! Playing: entering answers on a puzzle's own picture.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::definition::Puzzle;
use super::entries::Entries;
use crate::diagnostic::{Error, Result};
use crate::model::{Evaluator, Expr, Model, Value, ValueSet};
use crate::render::{AnswerSheet, Drawing, Slot};
use crate::search::Solver;

impl Puzzle {
    /// The puzzle with a player's entries. Its [panels](Drawing::panels) have a field for each answer.
    ///
    /// ```
    /// use csp::{Entries, Loader, Puzzle, Registry, report::Panel};
    ///
    /// let queens = Puzzle::open(&Loader::new(&Registry::standard()).set("n", "4"), "eight_queens")?;
    /// let panels = queens.answer_sheet(&Entries::default())?.panels();
    /// let Panel::Picture { places, .. } = &panels[1] else { panic!("the board is below the list") };
    /// let mut entries = Entries::default();
    /// for square in [1, 7, 8, 14] {
    ///     entries = queens.enter(&entries, &places[square].fields[0].key, "♛")?;
    /// }
    /// assert!(queens.is_solved_by(&entries)?);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn answer_sheet(&self, entries: &Entries) -> Result<Drawing> {
        let model = self.model()?;
        let mut drawing = AnswerSheet::new(model, &entries.allowed(model))?.drawing;
        drawing.list_undrawn_clues(model);
        Ok(drawing)
    }

    /// The entries with a text written in the field of the answer sheet that has this key. An empty text clears it.
    pub fn enter(&self, entries: &Entries, key: &str, text: &str) -> Result<Entries> {
        let model = self.model()?;
        let mut allowed = entries.allowed(model);
        let slots = AnswerSheet::new(model, &allowed)?.slots;
        let slot =
            slots.iter().find(|slot| slot.key == key).ok_or_else(|| Error::new("the board has no such field"))?;
        let before = allowed.remove(&slot.variable).unwrap_or_else(|| slot.domain.clone());
        // Values that are ruled out one at a time add up, but a value that is placed replaces them.
        let others = match slot.chosen(&before) {
            None if text.is_empty() && slot.choices.iter().any(|choice| choice.values.size() > 1) => before,
            _ if before.size() == 1 => slot.domain.clone(),
            Some(choice) => before.union(&slot.domain.intersection(&choice.values.complement())),
            None if text.is_empty() => slot.domain.clone(),
            None => before,
        };
        if !text.is_empty() {
            let values = values_written(model, slot, text)?;
            let left = others.intersection(&values);
            allowed.insert(slot.variable, if left.is_empty() { values } else { left });
        } else if others != slot.domain {
            allowed.insert(slot.variable, others);
        }
        Ok(Entries::new(model, &allowed))
    }

    /// Whether the entries are a solution, whatever the objective. Places where nothing is need no cross.
    pub fn is_solved_by(&self, entries: &Entries) -> Result<bool> {
        let model = self.model()?;
        let entered = entries.allowed(model);
        let Some(answers) = completed(&AnswerSheet::new(model, &entered)?.slots, &entered) else { return Ok(false) };
        if breaks_a_rule(model, &answers) {
            return Ok(false);
        }
        let mut answered = Model::clone(model).without_objective();
        for (variable, values) in answers {
            answered.require(model.term(variable).scalar()?.is_in(values));
        }
        Ok(Solver::from(Arc::new(answered)).limits(self.limits.clone()).solve()?.is_some())
    }
}

fn values_written(model: &Model, slot: &Slot, text: &str) -> Result<ValueSet> {
    let labelled = slot.choices.iter().find(|choice| choice.label == text);
    if let Some(choice) = labelled.or_else(|| slot.choices.iter().find(|choice| choice.plain == text)) {
        return Ok(choice.values.clone());
    }
    let value = match model.term(slot.variable).enumeration() {
        Some(enumeration) => enumeration.member(&Value::Text(text.into())),
        None => Value::from_cell(text),
    };
    match value?.code() {
        Some(value) if slot.choices.is_empty() && slot.domain.contains(value) => Ok(ValueSet::only(value)),
        _ => Err(Error::new(format!("{} cannot go here", Value::Text(text.into()).brief()))),
    }
}

/// The values of the variables if every site without an entry is empty, unless some site cannot be.
fn completed(slots: &[Slot], entered: &BTreeMap<usize, ValueSet>) -> Option<BTreeMap<usize, ValueSet>> {
    let mut answers = entered.clone();
    for slot in slots {
        let own = entered.get(&slot.variable).unwrap_or(&slot.domain);
        if own.size() > 1 && slot.chosen(own).is_none() {
            let empty: ValueSet = slot
                .choices
                .iter()
                .filter(|choice| choice.is_empty)
                .flat_map(|choice| choice.values.values())
                .collect();
            let left = answers.get(&slot.variable).unwrap_or(own).intersection(&empty);
            if left.is_empty() {
                return None;
            }
            answers.insert(slot.variable, left);
        }
    }
    Some(answers)
}

/// Most positions fail on a rule whose variables all have values, and so need no compiling.
fn breaks_a_rule(model: &Model, answers: &BTreeMap<usize, ValueSet>) -> bool {
    let (mut values, mut known) = (vec![0; model.variable_count()], vec![false; model.variable_count()]);
    for (&variable, answer) in answers.iter().filter(|(_, answer)| answer.size() == 1) {
        (values[variable], known[variable]) = (answer.ranges()[0].0, true);
    }
    let is_decided = |condition: &&Expr| condition.variables().iter().all(|&variable| known[variable]);
    model.conditions().iter().filter(is_decided).any(|condition| !Evaluator::default().holds(condition, &values))
}
