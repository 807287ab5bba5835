//! The scale of easy, medium and hard. It asks only whether a kind of reasoning solves a puzzle, and not
//! which step is the easiest, so it is quick enough to steer a generator.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::chain::{Chain, Reading};
use super::prober::{Goal, Prober, switches};
use super::tutor::Tutor;
use crate::diagnostic::{Error, Result};
use crate::engine::{Atom, Limits};
use crate::model::Model;
use crate::puzzle::definition::Puzzle;
use crate::puzzle::uniqueness::{TwoSolutions, Verdict};

/// The longest chain that a medium puzzle may need after a supposition.
const SHORT_CHAIN: usize = 6;
/// The same for a variable of more than two values, since its chain runs through pencil marks.
const SHORT_CHAIN_OF_MARKS: usize = 3;

/// How hard a puzzle is, by the reasoning that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Each value follows from one rule or clue, given what single rules and clues rule out. Nothing is supposed.
    Easy,
    /// It needs pencil marks that build on one another, or suppositions that fail within a few links.
    Medium,
    /// It needs longer chains, or cases.
    Hard,
}

impl Level {
    /// Its name in reports.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.word())
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(word: &str) -> Result<Level> {
        let found =
            [Level::Easy, Level::Medium, Level::Hard].into_iter().find(|own| own.word().eq_ignore_ascii_case(word));
        found.ok_or_else(|| Error::new("a level is easy, medium or hard"))
    }
}

impl Puzzle {
    /// How hard the puzzle is, if it has exactly one solution.
    pub fn level(&self) -> Result<Option<Level>> {
        let two = TwoSolutions::of(self.model()?, self.search, &self.limits)?;
        match (two.stopped, two.verdict()) {
            (Some(stopped), _) => Err(stopped.into()),
            (_, Verdict::Unique) => Grader::new(self.model()?, &self.limits)?.level(&two.found[0].values).map(Some),
            _ => Ok(None),
        }
    }
}

/// A puzzle compiled once, to be graded with any of its clues.
pub(in crate::puzzle) struct Grader {
    pub(super) tutor: Tutor,
}

impl Grader {
    pub fn new(model: &Model, limits: &Limits) -> Result<Grader> {
        Ok(Grader { tutor: Tutor::new(model, limits)? })
    }

    /// The level of the puzzle with all its clues, given its only solution.
    pub fn level(&self, solution: &[i64]) -> Result<Level> {
        let clues: Vec<usize> = self.tutor.model.supplied_clues().collect();
        for level in [Level::Easy, Level::Medium] {
            if self.left_open(level, &clues, solution)?.is_empty() {
                return Ok(level);
            }
        }
        Ok(Level::Hard)
    }

    /// The visible variables that the reasoning of a level leaves open, with only these of the model's clues.
    /// For `Hard`, a supposition's chain may have any length, but there are no cases.
    pub fn left_open(&self, level: Level, clues: &[usize], solution: &[i64]) -> Result<Vec<usize>> {
        self.left_open_within(level, SHORT_CHAIN, clues, solution)
    }

    /// How near a medium puzzle is to being hard: what stays open as its chains are held to shorter lengths.
    pub fn strain(&self, clues: &[usize], solution: &[i64]) -> Result<usize> {
        let mut strain = 0;
        for longest in 1..SHORT_CHAIN {
            match self.left_open_within(Level::Medium, longest, clues, solution)?.len() {
                0 => break,
                open => strain += longest * open,
            }
        }
        Ok(strain)
    }

    fn left_open_within(&self, level: Level, longest: usize, clues: &[usize], solution: &[i64]) -> Result<Vec<usize>> {
        let (tutor, clues) = (&self.tutor, clues.iter().collect::<FxHashSet<_>>());
        let is_on = |&reason: &usize| tutor.reasons[reason].clue.is_none_or(|clue| clues.contains(&clue));
        let reasons: Vec<usize> = (0..tutor.switchable).filter(is_on).collect();
        let background = tutor.background().filter(is_on).map(|reason| tutor.reasons[reason].switch);
        let mut prober = Prober::new(tutor, Vec::new(), background)?;
        match level {
            // With two values to a variable, there are no pencil marks.
            Level::Easy if prober.sizes.iter().all(|&size| size <= 2) => prober.try_out(&reasons)?,
            Level::Easy => place_singles(&mut prober, &reasons)?,
            _ => suppose(&mut prober, &reasons, solution, level, longest)?,
        }
        Ok(tutor.visible().filter(|&variable| prober.size_now(variable) > 1).collect())
    }
}

/// Places what one reason gives, alone or with the values that each other one rules out alone.
fn place_singles(prober: &mut Prober<'_>, reasons: &[usize]) -> Result<()> {
    let tutor = prober.tutor;
    let placed = |prober: &Prober<'_>, level: usize| -> Vec<Atom> {
        prober.placed_above(level).map(|(variable, value)| prober.atom(variable, value)).collect()
    };
    let room = |prober: &Prober<'_>, reason: usize| {
        let sizes = tutor.reasons[reason].variables.iter().map(|&variable| prober.size_now(variable) - 1);
        sizes.fold(0, u64::saturating_add)
    };
    // For each reason: what it rules out, and how many values its variables had to spare at the time.
    let mut marks: Vec<(Vec<Atom>, u64)> = vec![(Vec::new(), 0); reasons.len()];
    loop {
        let mut found = Vec::new();
        for (&reason, (ruled_out, room_then)) in reasons.iter().zip(&mut marks) {
            let room_now = room(prober, reason);
            if std::mem::replace(room_then, room_now) != room_now {
                prober.try_out(&[reason])?;
                *ruled_out = prober.changes_above(1).map(|(_, event)| event.atom).collect();
                found.extend(placed(prober, 1));
                prober.engine.undo_to(1);
            }
        }
        if found.is_empty() {
            prober.assume(marks.iter().flat_map(|(ruled_out, _)| ruled_out).map(|&atom| (atom, 0)))?;
            found = placed(prober, 1);
            for (&reason, &(_, room_then)) in reasons.iter().zip(&marks) {
                if room(prober, reason) != room_then {
                    prober.assume(switches(tutor, &[reason]))?;
                    found.extend(placed(prober, 2));
                    prober.engine.undo_to(2);
                }
            }
            prober.engine.undo_to(1);
        }
        if found.is_empty() {
            return Ok(());
        }
        prober.establish(found)?;
    }
}

/// Propagates, and rules out each wrong value whose supposition fails as soon as the level demands.
fn suppose(
    prober: &mut Prober<'_>,
    reasons: &[usize],
    solution: &[i64],
    level: Level,
    most_links: usize,
) -> Result<()> {
    let reading = Reading { floor: 2, ..Reading::WHOLE };
    prober.try_out(reasons)?;
    let mut has_gained = true;
    while std::mem::take(&mut has_gained) {
        for (variable, value) in prober.candidates() {
            let atom = prober.atom(variable, value);
            if solution[variable] == value || !prober.is_undecided(atom) {
                continue;
            }
            let is_binary = prober.tutor.model.declaration_of(variable).domain.size() == 2;
            let longest = most_links.min(if is_binary { SHORT_CHAIN } else { SHORT_CHAIN_OF_MARKS });
            let is_refuted = !prober.suppose(atom)?
                && (level == Level::Hard
                    || Chain::read(prober, Goal::Fails(atom), reading).length(prober.tutor.switchable) <= longest);
            prober.engine.undo_to(2);
            if is_refuted {
                has_gained = prober.engine.domains.assert_because([!atom], &[]).is_ok() && prober.engine.propagate()?;
            }
        }
    }
    Ok(())
}
