//! A puzzle's rules without the clues that `given` lines read, and those clues as a solution has them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::effort::Effort;
use super::variables::carried;
use super::workshop::Workshop;
use crate::compile::Job;
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::lang::Reveal;
use crate::model::{Array, Evaluator, Expr, Model, Parameter, Value};
use crate::puzzle::oracle::{SwitchableClues, subject_of};
use crate::search::{Auto, Settings, Step};

/// The work allowed for finding the variables that a drawn solution does not have.
const COMPLETING_WORK: u64 = 20_000_000;

/// A part, and a place in it.
pub(super) type Entry = (usize, usize);

pub(super) struct Board {
    pub model: Arc<Model>,
    /// The model's clues that read each entry.
    pub readers: BTreeMap<Entry, Vec<usize>>,
    switchable: OnceLock<SwitchableClues>,
}

impl Board {
    pub fn new(workshop: &Workshop, values: &[Value]) -> Result<Board> {
        let model = Arc::new(workshop.bare_model(values)?);
        Ok(Board { readers: readers(workshop, &model), model, switchable: OnceLock::new() })
    }

    pub fn switchable(&self, limits: &Limits) -> Result<&SwitchableClues> {
        if let Some(switchable) = self.switchable.get() {
            return Ok(switchable);
        }
        let mut is_read = vec![false; self.model.clues.len()];
        self.readers.values().flatten().for_each(|&clue| is_read[clue] = true);
        let switchable = SwitchableClues::new(&self.model, |clue| is_read[clue], true, limits)?;
        Ok(self.switchable.get_or_init(|| switchable))
    }

    /// The model's clues that read a clue's entry. One that the recipe reveals has none.
    pub fn readers_of(&self, clue: &Reveal) -> &[usize] {
        clue.place.and_then(|place| self.readers.get(&(clue.part, place))).map_or(&[], Vec::as_slice)
    }

    /// The variable that a clue gives away.
    pub fn variable_of(&self, clue: &Reveal) -> Option<usize> {
        self.readers_of(clue).first().and_then(|&reader| self.model.clues[reader].variable())
    }

    /// The rules, and what these clues say.
    pub fn conditions(&self, clues: &[Reveal]) -> Vec<Expr> {
        let mut conditions = self.model.conditions();
        for clue in clues {
            let said = |&reader: &usize| subject_of(&self.model, reader).equals(clue.value.code().unwrap_or(0));
            conditions.extend(self.readers_of(clue).iter().flat_map(|reader| said(reader).conjuncts()));
        }
        conditions
    }

    /// A solution whose visible variables are as in one of another model, as far as that has them.
    pub fn solution(&self, from: &Model, drawn: &[i64], effort: &mut Effort<'_>) -> Result<Option<Vec<i64>>> {
        let (model, mut conditions) = (&self.model, self.model.conditions());
        let mut known = carried(from, drawn, model);
        (0..known.len()).filter(|&variable| !model.is_visible(variable)).for_each(|variable| known[variable] = None);
        if let Some(values) = known.iter().copied().collect::<Option<Vec<i64>>>() {
            return Ok(model.verify(&values, &conditions).is_ok().then_some(values));
        }
        for (variable, value) in known.into_iter().enumerate() {
            conditions
                .extend(value.map(|value| model.term(variable).scalar().map(|own| own.equals(value))).transpose()?);
        }
        let plan = Job { dense: false, ..Job::new(model, conditions) }.compile(effort.limits)?;
        let mut search = Auto::new(&plan, &Settings::default());
        Ok((effort.search(&mut search, &[], COMPLETING_WORK)? == Step::Solution).then(|| search.values().to_vec()))
    }
}

/// The clues of a model that read each entry of the parts that hold clues.
pub(super) fn readers(workshop: &Workshop, model: &Model) -> BTreeMap<Entry, Vec<usize>> {
    let part_of = |parameter: &Parameter| {
        workshop
            .parts
            .iter()
            .position(|part| part.holds_clues && parameter.outermost && part.name == parameter.name.text())
    };
    let parts: Vec<Option<usize>> = model.parameters.iter().map(part_of).collect();
    let mut readers: BTreeMap<Entry, Vec<usize>> = BTreeMap::new();
    for (number, clue) in model.clues.iter().enumerate() {
        if let Some(entry) = clue.origin.and_then(|(parameter, place)| Some((parts[parameter]?, place))) {
            readers.entry(entry).or_default().push(number);
        }
    }
    readers
}

/// What a solution puts in each entry, and whether the entry before says the same: a room's clue may stand in any
/// of its cells, and goes in the first.
pub(super) fn clues_of(model: &Model, readers: &BTreeMap<Entry, Vec<usize>>, solution: &[i64]) -> Vec<(Reveal, bool)> {
    let mut evaluator = Evaluator::default();
    let mut clue_at = |(&(part, place), readers): (&Entry, &Vec<usize>)| {
        let mut values = readers.iter().map(|&reader| evaluator.value(&subject_of(model, reader), solution));
        let (first, value) = (readers[0], values.next().flatten()?);
        values.all(|other| other == Some(value)).then_some(())?;
        let is_repeat = first > 0
            && model.clues[first - 1].origin.map(|origin| origin.0) == model.clues[first].origin.map(|origin| origin.0)
            && looks_alike(&subject_of(model, first - 1), &subject_of(model, first))
            && evaluator.value(&subject_of(model, first - 1), solution) == Some(value);
        Some((Reveal { part, place: Some(place), value: model.clues[first].subject.with_number(value) }, is_repeat))
    };
    readers.iter().filter_map(&mut clue_at).collect()
}

/// Whether two expressions do the same kinds of things to the same variables.
fn looks_alike(one: &Expr, other: &Expr) -> bool {
    let outline = |expr: &Expr| {
        let kind = expr.kind();
        (std::mem::discriminant(kind), kind.operands().len(), expr.as_variable(), expr.bounds(), expr.size())
    };
    let mut pending = vec![(one, other)];
    while let Some((one, other)) = pending.pop() {
        if outline(one) != outline(other) {
            return false;
        }
        if one.address() != other.address() {
            pending.extend(one.kind().operands().iter().zip(other.kind().operands()));
            pending.extend(one.condition().zip(other.condition()));
        }
    }
    true
}

/// The parts' values with these clues in them.
pub(super) fn with_clues<'a>(values: &[Value], clues: impl IntoIterator<Item = &'a Reveal>) -> Vec<Value> {
    let mut own: Vec<Vec<&Reveal>> = vec![Vec::new(); values.len()];
    clues.into_iter().for_each(|clue| own[clue.part].push(clue));
    let filled = |(value, clues): (&Value, Vec<&Reveal>)| match clues.first() {
        None => value.clone(),
        Some(Reveal { place: None, .. }) => Array::list(clues.iter().map(|clue| clue.value.clone()).collect()).into(),
        Some(_) => {
            let mut entries = entries_of(value);
            clues.iter().for_each(|clue| entries[clue.place.unwrap_or(0)] = clue.value.clone());
            value.refilled(&mut entries.into_iter())
        }
    };
    values.iter().zip(own).map(filled).collect()
}

/// In the order in which `refilled` takes them.
pub(super) fn entries_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(array) | Value::Tuple(array) => array.items.iter().flat_map(entries_of).collect(),
        _ => vec![value.clone()],
    }
}
