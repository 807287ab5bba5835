//! Makes puzzles: draws a solution, derives every clue from it, and drops clues while it stays the
//! only one. A clue that was needed once stays needed, so one pass leaves a minimal puzzle.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::definition::Puzzle;
use super::generated::{Generated, Recipe};
use super::hint::rate;
use super::oracle::{Filled, SwitchableClues, UniquenessOracle, subject_of};
use super::ordered::in_order;
use super::symmetry::Symmetry;
use crate::compile::{Job, Plan};
use crate::diagnostic::{Error, Result};
use crate::model::{Constant, Evaluator, Model, Value};
use crate::search::{Auto, Searcher, Settings, Solution, Statistics, Step};

/// Solutions drawn for one puzzle before giving up.
const MOST_DRAWS: usize = 1000;
/// The work after which a draw first starts again.
const FIRST_RESTART: u64 = 8_000_000;

/// A parameter, and a place in it.
type Entry = (usize, usize);
/// Entries that stay or go together, with their values.
type Group = Vec<(Entry, i64)>;

/// Where an entry is read.
#[derive(Default)]
struct Uses {
    /// Among the switchable clues.
    positions: Vec<usize>,
    /// The clues of the drawing model that say what it holds.
    sources: Vec<usize>,
}

/// Makes puzzles that have one solution, and no clue to spare.
///
/// It fills the parameters that only `given` lines read, as `clues` in `given cell = clues`.
#[must_use]
pub struct Generator {
    puzzle: Puzzle,
    /// With blank clue parameters, as a solver sees it and as it is while a solution is drawn.
    blank: Arc<Model>,
    drawing: Model,
    drawing_plan: Plan,
    switchable: SwitchableClues,
    /// The entries that stay or go together.
    orbits: Vec<Vec<Entry>>,
    entries: BTreeMap<Entry, Uses>,
    difficulty: Option<RangeInclusive<f64>>,
}

/// The place of each clue parameter with its new value, and the only solution.
type Candidate = (Vec<(usize, Value)>, Vec<i64>);

impl Puzzle {
    /// A generator of new clues for these rules.
    pub fn generator(&self) -> Result<Generator> {
        Generator::new(self)
    }
}

impl Generator {
    fn new(puzzle: &Puzzle) -> Result<Generator> {
        let (specification, limits) = (puzzle.specification()?, &puzzle.limits);
        let (blank, drawing) = (Arc::new(specification.blank(false)?), specification.blank(true)?);
        let entry_of = |model: &Model, clue: usize| {
            let (parameter, place) = model.clues[clue].origin?;
            let name = model.parameters[parameter].name.identity();
            Some((blank.parameters.iter().position(|own| own.name.identity() == name && own.holds_clues())?, place))
        };
        let switchable = SwitchableClues::new(&blank, |clue| entry_of(&blank, clue).is_some(), true, limits)?;
        if switchable.clues.is_empty() {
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
        for (position, &clue) in switchable.clues.iter().enumerate() {
            entries.entry(entry_of(&blank, clue).unwrap_or_default()).or_default().positions.push(position);
        }
        for clue in 0..drawing.clues.len() {
            if let Some(uses) = entry_of(&drawing, clue).and_then(|entry| entries.get_mut(&entry)) {
                uses.sources.push(clue);
            }
        }
        let drawing_plan = Job::new(&drawing, drawing.conditions()).compile(limits)?;
        let orbits = entries.keys().map(|&entry| vec![entry]).collect();
        Ok(Generator {
            puzzle: puzzle.clone(),
            blank,
            drawing,
            drawing_plan,
            switchable,
            orbits,
            entries,
            difficulty: None,
        })
    }

    /// Gives the pattern of clues a symmetry. Clues that it carries to each other then stay or go together.
    pub fn symmetry(self, symmetry: Symmetry) -> Result<Generator> {
        let shapes = self.blank.parameters.iter().map(|parameter| parameter.value.rectangular());
        let shapes: Vec<Vec<usize>> =
            shapes.map(|array| array.map(|array| array.lengths()).unwrap_or_default()).collect();
        let mut orbits: BTreeMap<Entry, Vec<Entry>> = BTreeMap::new();
        for &(parameter, place) in self.entries.keys() {
            let representative = symmetry.representative(&shapes[parameter], place)?;
            orbits.entry((parameter, representative)).or_default().push((parameter, place));
        }
        Ok(Generator { orbits: orbits.into_values().collect(), ..self })
    }

    /// Keeps only puzzles whose difficulty, as [`Puzzle::all_hints`] gives it, is in this range.
    pub fn difficulty(self, range: RangeInclusive<f64>) -> Generator {
        Generator { difficulty: Some(range), ..self }
    }

    /// The first puzzle in the series of a seed. It is the same on every machine.
    pub fn generate(&self, seed: u64) -> Result<Generated> {
        self.numbered(seed, 0)
    }

    /// Gives `each` the first `count` puzzles in the series of a seed, in order. An error from it ends the series.
    pub fn series(&self, seed: u64, count: u64, each: impl FnMut(Generated) -> Result<()> + Send) -> Result<()> {
        let (threads, mut indices) = (self.puzzle.threads.min(count.try_into().unwrap_or(usize::MAX)), 0..count);
        in_order(threads, || (), |()| indices.next(), |(), index| self.numbered(seed, index), each).map(drop)
    }

    /// `index` counts from 0.
    fn numbered(&self, seed: u64, index: u64) -> Result<Generated> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        let (mut ratings, mut statistics) = (Vec::new(), Statistics::default());
        for _ in 0..MOST_DRAWS {
            let Some((clues, values)) = self.attempt(&mut random, &mut statistics)? else { continue };
            let recipe =
                Recipe { rules: self.puzzle.clone(), blank: Arc::clone(&self.blank), clues, seed, number: index + 1 };
            if recipe.clues.iter().any(|&(parameter, _)| self.blank.parameters[parameter].checked) {
                recipe.model().map_err(|error| error.followed_by(", which a generated puzzle does not meet"))?;
            }
            if let Some(wanted) = &self.difficulty {
                ratings.push(rate(&recipe.model()?, &values, &self.puzzle.limits)?);
                if !wanted.contains(&ratings[ratings.len() - 1]) {
                    continue;
                }
            }
            let name = |parameter: usize| self.blank.parameters[parameter].name.text().to_owned();
            let clues = recipe.clues.iter().map(|(parameter, value)| (name(*parameter), Constant::of(value)));
            let clues = Constant::Record(clues.collect());
            let solution = Solution { model: Arc::clone(&self.blank), values }.visible();
            return Ok(Generated { clues, solution, difficulty: ratings.pop(), statistics, recipe });
        }
        ratings.sort_by(f64::total_cmp);
        Err(no_luck(&ratings))
    }

    /// An unlucky start can cost many times the usual, so a slow search gives way to a new one.
    fn draw(&self, random: &mut ChaCha8Rng, statistics: &mut Statistics) -> Result<Vec<i64>> {
        let mut budget = FIRST_RESTART;
        loop {
            let settings = Settings { seed: Some(random.random()), ..Settings::default() };
            let mut search = Auto::new(&self.drawing_plan, &settings);
            search.start(&[], &self.puzzle.limits);
            let step = search.advance(search.work().saturating_add(budget))?;
            *statistics += search.statistics();
            match step {
                Step::Solution => return Ok(search.values().to_vec()),
                Step::Paused => budget = budget.saturating_mul(2),
                Step::Exhausted => {
                    return Err(Error::new("the rules have no solution, even without clues")
                        .with_help("`csp check --no-clues` shows why"));
                }
            }
        }
    }

    /// `None` if even all the clues do not make the drawn solution unique.
    fn attempt(&self, random: &mut ChaCha8Rng, statistics: &mut Statistics) -> Result<Option<Candidate>> {
        let mut solution = self.draw(random, statistics)?;
        self.drawing.verify(&solution, &self.drawing.conditions())?;
        let mut groups = self.clues_of(&solution);
        groups.shuffle(random);
        // Clues that give a variable away go first, which leaves more of the genre's own kind.
        let gives_away =
            |entry: &Entry| self.blank.clues[self.switchable.clues[self.entries[entry].positions[0]]].variable();
        groups.sort_by_key(|group| gives_away(&group[0].0).is_some());
        solution.resize(self.blank.variable_count(), 0);
        let mut oracle = UniquenessOracle::new(&self.switchable, &solution, &self.puzzle.limits);
        let kept = self.thin_out(groups, &mut oracle)?;
        *statistics += oracle.statistics();
        Ok(kept.map(|kept| (self.parameters(&kept), solution)))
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

    /// Drops each group, from the last, without which the solution stays unique. `None` if it never was.
    fn thin_out(
        &self,
        mut groups: Vec<Group>,
        oracle: &mut UniquenessOracle<'_>,
    ) -> Result<Option<BTreeMap<Entry, i64>>> {
        let fill = |&(entry, value): &(Entry, i64)| {
            self.entries[&entry].positions.iter().map(move |&position| (position, value))
        };
        let mut filled: Vec<Vec<Filled>> = groups.iter().map(|group| group.iter().flat_map(fill).collect()).collect();
        if oracle.has_another_solution(filled.iter().flatten().copied(), &[])? {
            return Ok(None);
        }
        for place in (0..groups.len()).rev() {
            let dropped = std::mem::take(&mut filled[place]);
            if oracle.has_another_solution(filled.iter().flatten().copied(), &dropped)? {
                filled[place] = dropped;
            } else {
                groups[place].clear();
            }
        }
        Ok(Some(groups.into_iter().flatten().collect()))
    }

    /// Each clue parameter, with these entries and blanks.
    fn parameters(&self, kept: &BTreeMap<Entry, i64>) -> Vec<(usize, Value)> {
        let written = |entry: Entry| match kept.get(&entry) {
            Some(&value) => self.drawing.clues[self.entries[&entry].sources[0]].subject.with_number(value),
            None => Value::Blank,
        };
        let entries = |number: usize| (0..).map(move |place| written((number, place)));
        let parameters = self.blank.parameters.iter().enumerate().filter(|(_, parameter)| parameter.holds_clues());
        parameters.map(|(number, parameter)| (number, parameter.value.refilled(&mut entries(number)))).collect()
    }
}

/// `ratings` are those of the puzzles that were made, ascending.
fn no_luck(ratings: &[f64]) -> Error {
    let Some((least, most)) = ratings.first().zip(ratings.last()) else {
        let cause = format!("with every clue given, none of {MOST_DRAWS} solutions was the only one");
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
