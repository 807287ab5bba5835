//! Repairs a draft: changes it near a fault, and keeps each change that leaves it little worse. This is local search
//! by threshold accepting (Dueck and Scheuer, Journal of Computational Physics 90, 1990).

use std::cmp::Ordering;
use std::sync::Arc;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::draft::{Change, Complete, Draft, SharedLayout, State};
use super::effort::Effort;
use super::fault::{Aim, Bound, Fault, Kind, ease, fault_of};
use super::thinning::Thinning;
use super::workshop::Workshop;
use crate::diagnostic::{Error, Result};
use crate::lang::Cell;
use crate::model::Value;
use crate::puzzle::hint::{Grader, Level};

const CHANGES: [Change; 3] = [Change::Layout, Change::Solution, Change::Clues];
/// For each cell, the changes that are tried for one puzzle, and those without progress before a fresh start.
const CHANGES_PER_CELL: usize = 200;
const PATIENCE_PER_CELL: usize = 3;
/// A smaller board counts as having this many cells.
const FEWEST_CELLS: usize = 16;
/// The most by which a change may make a fault greater. One change in four may do so at all.
const THRESHOLD: f64 = 1.5;
/// What each change without progress adds to that, so that the search leaves a dead end.
const WARMING: f64 = 0.15;
/// How often clues are exchanged to make a puzzle harder, and how many at a time.
const EXCHANGES: usize = 8;
const CLUES_EXCHANGED: usize = 4;
const ANY_FAULT: Bound = (Kind::Misshapen, f64::INFINITY);

/// A puzzle as it is printed, and the one with all its clues.
pub(super) struct Finished {
    pub values: Vec<Value>,
    pub complete: Arc<Complete>,
}

struct Repair<'a, 'e> {
    workshop: &'a Workshop,
    effort: &'a mut Effort<'e>,
    aim: Aim,
    /// How many have been tried, exchanges of clues too.
    changes: usize,
    /// For each kind of change, how often it was tried, and how often it made a fault smaller.
    record: [(u32, u32); CHANGES.len()],
}

pub(super) fn make(workshop: &Workshop, shared: &SharedLayout, effort: &mut Effort<'_>) -> Result<Finished> {
    let cells = (workshop.size.0 * workshop.size.1).max(FEWEST_CELLS);
    let mut repair = Repair { workshop, effort, aim: Aim::Unique, changes: 0, record: Default::default() };
    let (mut current, mut best) = (None::<(Draft, Fault)>, None::<(Draft, Fault)>);
    let (mut least, mut stalled) = (ANY_FAULT, 0);
    while repair.changes < CHANGES_PER_CELL * cells {
        repair.changes += 1;
        stalled += 1;
        if stalled > PATIENCE_PER_CELL * cells {
            (current, least, stalled, repair.aim) = (None, ANY_FAULT, 0, Aim::Unique);
        }
        let (change, draft, bound) = match &current {
            None => (None, Draft::new(workshop, shared, repair.effort)?, ANY_FAULT),
            Some((draft, fault)) => repair.change(draft, fault, stalled)?,
        };
        let Some(draft) = draft else { continue };
        let fault = match repair.finish(&draft, bound)? {
            Ok(finished) => return Ok(finished),
            Err(fault) => fault,
        };
        let gravity = (fault.kind, fault.extent);
        if let (Some(change), Some((_, before))) = (change, &current) {
            repair.record[change].1 += u32::from(gravity < (before.kind, before.extent));
        }
        if gravity < least {
            (least, stalled) = (gravity, 0);
        }
        if best.as_ref().is_none_or(|(_, best)| gravity < (best.kind, best.extent)) {
            best = Some((draft.clone(), fault.clone()));
        }
        if gravity <= bound {
            repair.aim = match fault.kind {
                Kind::TooEasy => Aim::Harder,
                Kind::TooHard if workshop.ceiling() == Some(Level::Easy) => Aim::Easier,
                _ => repair.aim,
            };
            current = Some((draft, fault));
        }
    }
    Err(no_luck(workshop, best))
}

impl Repair<'_, '_> {
    /// Which change was tried, what came of it, and the gravest fault with which that would be kept.
    fn change(
        &mut self,
        draft: &Draft,
        fault: &Fault,
        stalled: usize,
    ) -> Result<(Option<usize>, Option<Draft>, Bound)> {
        let (random, (rows, columns)) = (&mut self.effort.random, self.workshop.size);
        let anywhere: Cell = (random.random_range(1..=rows as i64), random.random_range(1..=columns as i64));
        let cell = fault.cells.choose(random).copied().unwrap_or(anywhere);
        let allowed: Vec<usize> = (0..CHANGES.len()).filter(|&change| draft.allows(CHANGES[change])).collect();
        let promise = |&change: &usize| f64::from(self.record[change].1 + 1) / f64::from(self.record[change].0 + 4);
        let Ok(&change) = allowed.choose_weighted(random, promise) else { return Ok((None, None, ANY_FAULT)) };
        let threshold = (THRESHOLD + stalled as f64 * WARMING).min(fault.extent.abs().max(THRESHOLD) * 2.0);
        let slack = if random.random_ratio(1, 4) { threshold * random.random::<f64>() } else { 0.0 };
        self.record[change].0 += 1;
        let changed = draft.changed(self.workshop, CHANGES[change], cell, self.effort)?;
        Ok((Some(change), changed, (fault.kind, fault.extent + slack)))
    }

    /// The puzzle that a draft makes, or why it makes none.
    fn finish(&mut self, draft: &Draft, bound: Bound) -> Result<std::result::Result<Finished, Fault>> {
        let complete = match (fault_of(self.workshop, &draft.state, self.aim, bound, self.effort)?, &draft.state) {
            (None, State::Complete(complete)) => complete,
            (fault, _) => return Ok(Err(fault.expect("an incomplete draft has a fault"))),
        };
        let finished = |own: &Thinning<'_>| Finished { values: own.values(), complete: Arc::clone(complete) };
        let mut thinning = Thinning::new(self.workshop, complete, self.effort)?;
        let Some(mut fault) = self.misfit(&thinning)? else { return Ok(Ok(finished(&thinning))) };
        for _ in 0..EXCHANGES {
            let Some(other) = thinning.exchanged(CLUES_EXCHANGED, self.effort)? else { break };
            self.changes += 1;
            match self.misfit(&other)? {
                None => return Ok(Ok(finished(&other))),
                Some(own) if (own.kind, own.extent) <= (fault.kind, fault.extent) => (thinning, fault) = (other, own),
                Some(_) => {}
            }
        }
        Ok(Err(fault))
    }

    /// How a puzzle misses the level that was asked for. One that is too easy is less so the more that simpler
    /// reasoning leaves open.
    fn misfit(&self, thinning: &Thinning<'_>) -> Result<Option<Fault>> {
        let Some(wanted) = self.workshop.order.level else { return Ok(None) };
        let (model, solution) = thinning.model()?;
        let (grader, clues) = (Grader::new(&model, self.effort.limits)?, model.supplied_clues().collect::<Vec<_>>());
        let level = grader.level(&solution)?;
        Ok(match level.cmp(&wanted) {
            Ordering::Less if level == Level::Easy => {
                Some(Fault { kind: Kind::TooEasy, extent: 0.0, cells: Vec::new() })
            }
            Ordering::Less => {
                let open =
                    grader.left_open(Level::Easy, &clues, &solution)?.len() + grader.strain(&clues, &solution)?;
                Some(Fault { kind: Kind::TooEasy, extent: ease(open), cells: Vec::new() })
            }
            Ordering::Equal => None,
            Ordering::Greater => Some(Fault { kind: Kind::TooHard, extent: 1.0, cells: Vec::new() }),
        })
    }
}

fn no_luck(workshop: &Workshop, best: Option<(Draft, Fault)>) -> Error {
    let (rows, columns) = workshop.size;
    let Some((draft, mut fault)) = best else { return Error::new("no solution of any layout was found in good time") };
    let level = workshop.order.level.or(workshop.ceiling()).unwrap_or(Level::Hard);
    fault.cells.sort_unstable();
    fault.cells.dedup();
    let places: Vec<String> = fault.cells.iter().take(6).map(|(row, column)| format!("r{row}c{column}")).collect();
    let near = if places.is_empty() { String::new() } else { format!(", near {}", places.join(", ")) };
    let (message, help) = match (fault.kind, &draft.complaint) {
        (Kind::TooEasy, _) => (format!("every puzzle that was found is easier than {level}"), "try a larger size"),
        (Kind::TooHard, _) => (format!("every puzzle that was found is harder than {level}"), "try a higher level"),
        (Kind::Ambiguous, _) => (
            format!("these rules seem to allow no unique puzzle: with every clue given, solutions still differ{near}"),
            if workshop.order.fixed.is_empty() {
                "add a `given` that says more about the solution"
            } else {
                "fix other entries there"
            },
        ),
        (Kind::Unsolvable, _) => {
            (format!("no layout of {rows}×{columns} was found that has a solution"), "try another size")
        }
        (_, Some(complaint)) => (format!("no puzzle was found: {}{near}", complaint.message()), "try another size"),
        (_, None) => (format!("no puzzle was found that has the fixed entries{near}"), "fix fewer entries"),
    };
    Error::new(message).with_help(help)
}
