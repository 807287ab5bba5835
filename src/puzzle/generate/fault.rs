//! How far a draft is from being a puzzle, and where it falls short.

use super::board::with_clues;
use super::draft::{Complete, State};
use super::effort::Effort;
use super::sampler::values_of;
use super::variables::cells_of;
use super::workshop::Workshop;
use crate::compile::{Job, Plan};
use crate::diagnostic::Result;
use crate::lang::{Cell, Flaw, Reveal};
use crate::puzzle::hint::{Grader, Level};
use crate::search::{Learner, Searcher, Settings, Step};

/// The work allowed for finding the other solutions of a draft.
const JUDGING_WORK: u64 = 6_000_000;
/// A variable in which solutions differ counts as 1, and each doubling of the values that propagation leaves a
/// variable as this much. Where solutions differ everywhere, only that tells a better draft from a worse.
const WEIGHT_OF_DOUBT: f64 = 0.5;

/// From the least grave.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Kind {
    TooEasy,
    TooHard,
    Ambiguous,
    Flawed,
    Unsolvable,
    Misshapen,
}

#[derive(Clone)]
pub(super) struct Fault {
    pub kind: Kind,
    pub extent: f64,
    /// A cell may be named many times.
    pub cells: Vec<Cell>,
}

/// The gravest fault that is of any interest.
pub(super) type Bound = (Kind, f64);

/// What a repair is heading for. Once a unique draft has missed its level, the way may lead through ambiguous ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Unique,
    Easier,
    /// Towards drafts in which propagation leaves much open, but solutions differ little.
    Harder,
}

/// `None` if the drawn solution is the only one, and is found within the ceiling. Of a fault beyond the bound,
/// the extent may be too small, but is beyond it too.
pub(super) fn fault_of(
    workshop: &Workshop,
    state: &State,
    aim: Aim,
    bound: Bound,
    effort: &mut Effort<'_>,
) -> Result<Option<Fault>> {
    let of_flaws = |kind, flaws: &[Flaw]| Ok(Some(Fault { kind, extent: flaws.len() as f64, cells: flaws.concat() }));
    let puzzle = match state {
        State::Misshapen(flaws) => return of_flaws(Kind::Misshapen, flaws),
        State::Unsolvable(flaws) => return of_flaws(Kind::Unsolvable, flaws),
        State::Flawed(flaws) => return of_flaws(Kind::Flawed, flaws),
        State::Complete(puzzle) if is_given_away(puzzle) => return Ok(None),
        State::Complete(puzzle) => puzzle,
    };
    let (model, clues) = (&puzzle.board.model, puzzle.clues().cloned().collect::<Vec<Reveal>>());
    let plan = Job { dense: false, ..Job::new(model, puzzle.board.conditions(&clues)) }.compile(effort.limits)?;
    let choices = |variable: usize| plan.engine.domains.size(plan.views[variable]);
    let open: Vec<usize> = (0..plan.views.len()).filter(|&own| model.is_visible(own) && choices(own) > 1).collect();
    let doubt = WEIGHT_OF_DOUBT * open.iter().map(|&variable| doublings(choices(variable))).sum::<f64>();
    let fault = match aim {
        Aim::Unique => ambiguity(puzzle, &plan, open, (Kind::Ambiguous, doubt), bound, effort)?,
        Aim::Easier if (Kind::TooHard, doubt) > bound => {
            Some(Fault { kind: Kind::TooHard, extent: doubt, cells: Vec::new() })
        }
        Aim::Easier => None,
        Aim::Harder => {
            let ease = (Kind::TooEasy, ease(open.len()));
            ambiguity(puzzle, &plan, open, ease, bound, effort)?
        }
    };
    match (fault, workshop.ceiling()) {
        (None, Some(level)) => excess(workshop, puzzle, level, doubt, effort),
        (fault, _) => Ok(fault),
    }
}

/// The extent to which a puzzle is too easy, if easy reasoning leaves so many variables open.
pub(super) fn ease(open: usize) -> f64 {
    -WEIGHT_OF_DOUBT * open as f64
}

fn is_given_away(puzzle: &Complete) -> bool {
    let model = &puzzle.board.model;
    let mut is_open: Vec<bool> = (0..model.variable_count()).map(|variable| model.is_visible(variable)).collect();
    puzzle.clues().filter_map(|clue| puzzle.board.variable_of(clue)).for_each(|variable| is_open[variable] = false);
    !is_open.contains(&true)
}

/// Asks for solutions that differ where none has so far, until there is none. Each variable in which one does adds
/// to the extent of a fault.
fn ambiguity(
    puzzle: &Complete,
    plan: &Plan,
    mut agreed: Vec<usize>,
    (kind, mut extent): Bound,
    bound: Bound,
    effort: &mut Effort<'_>,
) -> Result<Option<Fault>> {
    let (Plan { engine, views, .. }, solution) = (plan, &puzzle.solution);
    let (mut learner, mut differing) = (Learner::new(plan, &Settings::default()), Vec::new());
    while !agreed.is_empty() && (differing.is_empty() || (kind, extent) <= bound) {
        learner.add_clause(agreed.iter().map(|&own| !engine.domains.equal(views[own], solution[own])).collect());
        let work = JUDGING_WORK.saturating_sub(learner.work());
        let (step, before) = (effort.search(&mut learner, &[], work)?, agreed.len());
        match step {
            Step::Exhausted => break,
            Step::Paused => differing.append(&mut agreed),
            Step::Solution => {
                let other = values_of(&learner);
                differing.extend(agreed.extract_if(.., |&mut variable| other[variable] != solution[variable]));
            }
        }
        extent += (before - agreed.len()) as f64;
    }
    effort.statistics += learner.statistics();
    Ok((!differing.is_empty()).then(|| Fault { kind, extent, cells: cells_of(&puzzle.board.model, differing) }))
}

/// Close to the logarithm, and exact, so that it is the same on every machine.
fn doublings(count: u64) -> f64 {
    f64::from(count.ilog2()) + count as f64 / (1u64 << count.ilog2()) as f64 - 1.0
}

/// What the reasoning of a level leaves open.
fn excess(
    workshop: &Workshop,
    puzzle: &Complete,
    level: Level,
    doubt: f64,
    effort: &mut Effort<'_>,
) -> Result<Option<Fault>> {
    let model = workshop.model(&with_clues(&puzzle.values, puzzle.clues()))?;
    let clues: Vec<usize> = model.supplied_clues().collect();
    let open = Grader::new(&model, effort.limits)?.left_open(level, &clues, &puzzle.solution)?;
    let extent = doubt + open.len() as f64;
    Ok((!open.is_empty()).then(|| Fault { kind: Kind::TooHard, extent, cells: cells_of(&model, open) }))
}
