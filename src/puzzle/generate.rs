//! Makes puzzles: draws a solution, derives every clue from it, and drops clues while it stays the
//! only one. A clue that was needed once stays needed, so one pass leaves a minimal puzzle.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::hint::{Lesson, Tutor, difficulty};
use super::oracle::{ClueSlots, Filled, Rivals, subject_of};
use super::symmetry::Symmetry;
use crate::compile::{Job, Plan};
use crate::diagnostic::{Error, Result};
use crate::engine::Limits;
use crate::lang::Specification;
use crate::model::{Evaluator, Model, Parameter, Value};
use crate::search::{Auto, Searcher, Settings, Statistics, Step};

/// Solutions drawn for one puzzle before giving up.
const MOST_DRAWS: usize = 1000;
/// The work after which a draw first starts again.
const FIRST_PATIENCE: u64 = 8_000_000;

/// A parameter, and a place in it.
type Entry = (usize, usize);
/// Entries that stay or go together, with their values.
type Group = Vec<(Entry, i64)>;

/// Where an entry is read.
#[derive(Default)]
struct Uses {
    slots: Vec<usize>,
    /// The clues of the drawing model that say what it holds.
    sources: Vec<usize>,
}

pub(crate) struct Generator<'a> {
    puzzle: &'a Specification,
    /// With blank clue parameters, as a solver sees it and as it is while a solution is drawn.
    pub blank: Model,
    drawing: Model,
    drawing_plan: Plan,
    slots: ClueSlots,
    /// The entries that stay or go together.
    orbits: Vec<Vec<Entry>>,
    entries: BTreeMap<Entry, Uses>,
    difficulty: Option<RangeInclusive<f64>>,
    limits: &'a Limits,
}

pub(crate) struct Generated<'a> {
    /// Each clue parameter with its new value.
    pub clues: Vec<(&'a Parameter, Value)>,
    pub solution: Vec<i64>,
    pub difficulty: Option<f64>,
}

impl<'a> Generator<'a> {
    pub fn new(
        puzzle: &'a Specification,
        symmetry: Symmetry,
        difficulty: Option<RangeInclusive<f64>>,
        limits: &'a Limits,
    ) -> Result<Generator<'a>> {
        let (blank, drawing) = (puzzle.blank(false)?, puzzle.blank(true)?);
        let entry_of = |model: &Model, clue: usize| {
            let (parameter, place) = model.clues[clue].origin?;
            let name = model.parameters[parameter].name.identity();
            Some((blank.parameters.iter().position(|own| own.name.identity() == name && own.holds_clues())?, place))
        };
        let slots = ClueSlots::new(&blank, |clue| entry_of(&blank, clue).is_some(), true, limits)?;
        if slots.clues.is_empty() {
            return Err(nothing_to_generate(&blank));
        }
        let layout = |model: &Model| -> Vec<_> {
            model.visible_declarations().map(|declaration| (declaration.first, declaration.terms().len())).collect()
        };
        if layout(&blank) != layout(&drawing) {
            return Err(Error::new("the visible variables must not depend on `generating`")
                .with_help("declare them before any `if generating` that adds variables"));
        }
        let mut entries: BTreeMap<Entry, Uses> = BTreeMap::new();
        for (slot, &clue) in slots.clues.iter().enumerate() {
            entries.entry(entry_of(&blank, clue).unwrap_or_default()).or_default().slots.push(slot);
        }
        for clue in 0..drawing.clues.len() {
            if let Some(uses) = entry_of(&drawing, clue).and_then(|entry| entries.get_mut(&entry)) {
                uses.sources.push(clue);
            }
        }
        let mut orbits: BTreeMap<Entry, Vec<Entry>> = BTreeMap::new();
        for &(parameter, place) in entries.keys() {
            let lengths =
                blank.parameters[parameter].value.rectangular().map(|array| array.lengths()).unwrap_or_default();
            orbits.entry((parameter, symmetry.representative(&lengths, place)?)).or_default().push((parameter, place));
        }
        let drawing_plan = Job::new(&drawing, drawing.conditions()).compile(limits)?;
        Ok(Generator {
            puzzle,
            blank,
            drawing,
            drawing_plan,
            slots,
            orbits: orbits.into_values().collect(),
            entries,
            difficulty,
            limits,
        })
    }

    /// The puzzle with this number in the series of a seed.
    pub fn generate(&self, seed: u64, number: u64, statistics: &mut Statistics) -> Result<Generated<'_>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number);
        let mut ratings = Vec::new();
        for _ in 0..MOST_DRAWS {
            let Some(mut generated) = self.attempt(&mut random, statistics)? else { continue };
            if generated.clues.iter().any(|(parameter, _)| parameter.checked) {
                self.model(&generated)
                    .map_err(|error| error.followed_by(", which a generated puzzle does not meet"))?;
            }
            let Some(wanted) = &self.difficulty else { return Ok(generated) };
            let model = self.model(&generated)?;
            let tutor = Tutor::new(&model, self.limits)?;
            let rating = difficulty(&Lesson::new(&tutor, vec![generated.solution.clone()])?.path()?);
            generated.difficulty = Some(rating);
            if wanted.contains(&rating) {
                return Ok(generated);
            }
            ratings.push(rating);
        }
        ratings.sort_by(f64::total_cmp);
        Err(no_luck(&ratings))
    }

    pub fn model(&self, generated: &Generated<'_>) -> Result<Model> {
        self.puzzle.generated(&generated.clues)
    }

    /// An unlucky start can cost many times the usual, so a slow search gives way to a new one.
    fn draw(&self, random: &mut ChaCha8Rng, statistics: &mut Statistics) -> Result<Vec<i64>> {
        let mut patience = FIRST_PATIENCE;
        loop {
            let settings = Settings { seed: Some(random.random()), ..Settings::default() };
            let mut search = Auto::new(&self.drawing_plan, &settings);
            search.start(&[], self.limits);
            let step = search.advance(search.work().saturating_add(patience))?;
            *statistics += search.statistics();
            match step {
                Step::Solution => return Ok(search.values().to_vec()),
                Step::Paused => patience = patience.saturating_mul(2),
                Step::Exhausted => {
                    return Err(Error::new("the rules have no solution, even without clues")
                        .with_help("`csp check --no-clues` shows why"));
                }
            }
        }
    }

    /// `None` if even all the clues do not make the drawn solution unique.
    fn attempt(&self, random: &mut ChaCha8Rng, statistics: &mut Statistics) -> Result<Option<Generated<'_>>> {
        let mut solution = self.draw(random, statistics)?;
        let mut groups = self.clues_of(&solution);
        groups.shuffle(random);
        // Clues that give a variable away go first, which leaves more of the genre's own kind.
        let gives_away = |entry: &Entry| self.blank.clues[self.slots.clues[self.entries[entry].slots[0]]].variable();
        groups.sort_by_key(|group| gives_away(&group[0].0).is_some());
        solution.resize(self.blank.variable_count(), 0);
        let mut rivals = Rivals::new(&self.slots, &solution, self.limits);
        let kept = self.thin_out(groups, &mut rivals)?;
        *statistics += rivals.statistics();
        Ok(kept.map(|kept| Generated { clues: self.parameters(&kept), solution, difficulty: None }))
    }

    /// For each orbit, the entries that a solution gives a value.
    fn clues_of(&self, solution: &[i64]) -> Vec<Group> {
        let mut evaluator = Evaluator::default();
        let mut value_of = |entry: &Entry| {
            let subjects = self.entries[entry].sources.iter().map(|&clue| subject_of(&self.drawing, clue));
            let mut values = subjects.map(|subject| evaluator.value(&subject, solution));
            let first = values.next().flatten()?;
            values.all(|other| other == Some(first)).then_some((*entry, first))
        };
        let groups = self.orbits.iter().map(|orbit| orbit.iter().filter_map(&mut value_of).collect::<Group>());
        groups.filter(|group| !group.is_empty()).collect()
    }

    /// Drops each group, from the last, that leaves no rival. `None` if there is one from the start.
    fn thin_out(&self, mut groups: Vec<Group>, rivals: &mut Rivals<'_>) -> Result<Option<BTreeMap<Entry, i64>>> {
        let fill = |&(entry, value): &(Entry, i64)| self.entries[&entry].slots.iter().map(move |&slot| (slot, value));
        let mut filled: Vec<Vec<Filled>> = groups.iter().map(|group| group.iter().flat_map(fill).collect()).collect();
        if rivals.exist(filled.iter().flatten().copied(), &[])? {
            return Ok(None);
        }
        for place in (0..groups.len()).rev() {
            let dropped = std::mem::take(&mut filled[place]);
            if rivals.exist(filled.iter().flatten().copied(), &dropped)? {
                filled[place] = dropped;
            } else {
                groups[place].clear();
            }
        }
        Ok(Some(groups.into_iter().flatten().collect()))
    }

    /// Each clue parameter, with these entries and blanks.
    fn parameters(&self, kept: &BTreeMap<Entry, i64>) -> Vec<(&Parameter, Value)> {
        let written = |entry: Entry| match kept.get(&entry) {
            Some(&value) => self.drawing.clues[self.entries[&entry].sources[0]].subject.with_number(value),
            None => Value::Blank,
        };
        let entries = |number: usize| (0..).map(move |place| written((number, place)));
        let parameters = self.blank.parameters.iter().enumerate().filter(|(_, parameter)| parameter.holds_clues());
        parameters.map(|(number, parameter)| (parameter, parameter.value.refilled(&mut entries(number)))).collect()
    }
}

/// `ratings` are those of the puzzles that were made, ascending.
fn no_luck(ratings: &[f64]) -> Error {
    let Some((least, most)) = ratings.first().zip(ratings.last()) else {
        let cause = format!("with every clue given, each of {MOST_DRAWS} solutions had a rival");
        return Error::new(format!("these rules seem to allow no unique puzzle: {cause}"))
            .with_help("add a `given` that says more about the solution");
    };
    let count = ratings.len();
    Error::new(format!("none of {count} minimal puzzles had that difficulty; they ranged from {least} to {most}"))
}

fn nothing_to_generate(model: &Model) -> Error {
    let help = "a generator fills parameters that only `given` reads, whole or by index, as in `given cell = clues`";
    match (model.parameters.iter().find(|parameter| parameter.given), model.clues.first()) {
        (Some(parameter), _) => Error::new(format!(
            "`{}` cannot be generated, because its values also shape the rules",
            parameter.name.text()
        ))
        .at(&parameter.name),
        (None, Some(clue)) => Error::new(
            "this `given` cannot be written back, because its right side is not a parameter or an entry of one",
        )
        .at(&clue.span),
        (None, None) => Error::new("there is nothing to generate, because no `given` reads a parameter"),
    }
    .with_help(help)
}
