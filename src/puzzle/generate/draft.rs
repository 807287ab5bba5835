//! A puzzle with all its clues, made afresh or from another by one change near a cell.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rand::Rng;

use super::board::{Board, clues_of, entries_of, readers, with_clues};
use super::effort::Effort;
use super::sampler::{Drawn, Sampler};
use super::variables::carried;
use super::workshop::Workshop;
use crate::diagnostic::{Error, Result};
use crate::lang::{Cell, Dice, Flaw, Followed, Part, Reveal, Stage};
use crate::model::Value;

/// How often the search for a solution starts again before a random layout is given up.
const STARTS_PER_LAYOUT: u32 = 3;

/// What the recipe sets before there is a solution.
pub(super) struct Layout {
    values: Vec<Value>,
    sampler: Sampler,
    /// Only if the recipe reads nothing off a solution.
    board: OnceLock<Arc<Board>>,
}

/// The layout of all puzzles, if the recipe has no random choice to make for it.
pub(super) type SharedLayout = OnceLock<Arc<Layout>>;

/// A puzzle that has at least the solution that was drawn for it.
pub(super) struct Complete {
    /// The parts, without the clues below.
    pub values: Vec<Value>,
    /// Clues that must stay, and groups that stay or go together.
    pub firm: Vec<Reveal>,
    pub groups: Vec<Vec<Reveal>>,
    /// It has all that the recipe reveals.
    pub board: Arc<Board>,
    pub solution: Vec<i64>,
}

/// How far a draft has come.
#[derive(Clone)]
pub(super) enum State {
    /// The layout breaks a `require` of the recipe.
    Misshapen(Vec<Flaw>),
    /// The layout allows no solution, for conflicts at these places.
    Unsolvable(Vec<Flaw>),
    /// The clues break a `require` of the recipe, or are not those that the setter fixed.
    Flawed(Vec<Flaw>),
    Complete(Arc<Complete>),
}

#[derive(Clone)]
pub(super) struct Draft {
    pub dice: Dice,
    /// The latest layout that had a solution, and that solution.
    drawn: Option<(Arc<Layout>, Vec<i64>)>,
    pub state: State,
    /// What the recipe says of the first flaw.
    pub complaint: Option<Arc<Error>>,
}

/// What can be chosen again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Layout,
    Solution,
    Clues,
}

impl Complete {
    pub fn clues(&self) -> impl Iterator<Item = &Reveal> {
        self.firm.iter().chain(self.groups.iter().flatten())
    }

    fn is_same(&self, other: &Complete) -> bool {
        let [one, other] = [self, other].map(|own| with_clues(&own.values, own.clues()));
        are_same(&one, &other)
    }
}

fn are_same(one: &[Value], other: &[Value]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.same_constant(other))
}

impl Draft {
    /// `None` if no solution of a random layout was found in good time.
    pub fn new(workshop: &Workshop, shared: &SharedLayout, effort: &mut Effort<'_>) -> Result<Option<Draft>> {
        let dice = Dice::new(effort.random.random());
        let draft = Draft { dice, drawn: None, state: State::Misshapen(Vec::new()), complaint: None };
        match shared.get() {
            Some(layout) => draft.solved(workshop, Arc::clone(layout), (1, 1), effort),
            None => draft.laid_out(workshop, shared, (1, 1), effort),
        }
    }

    pub fn allows(&self, change: Change) -> bool {
        let has_solution = matches!(self.state, State::Flawed(_) | State::Complete(_));
        match change {
            Change::Layout => self.dice.has_choices(false),
            Change::Solution => has_solution,
            Change::Clues => has_solution && self.dice.has_choices(true),
        }
    }

    /// `None` if the change comes to nothing.
    pub fn changed(
        &self,
        workshop: &Workshop,
        change: Change,
        cell: Cell,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Draft>> {
        let seed = effort.random.random();
        let dice = match change {
            Change::Solution => self.dice.reseeded(seed),
            _ => self.dice.shaken(change == Change::Clues, cell, seed),
        };
        let draft = Draft { dice, drawn: self.drawn.clone(), state: self.state.clone(), complaint: None };
        let changed = match (change, &self.drawn) {
            (Change::Clues, Some((layout, solution))) => {
                Some(draft.clued(workshop, layout, solution.clone(), effort)?)
            }
            (Change::Solution, Some((layout, earlier))) => {
                let earlier: Vec<Option<i64>> = earlier.iter().copied().map(Some).collect();
                let Drawn::Solution(solution) = layout.sampler.redraw(&earlier, cell, true, effort)? else {
                    return Ok(None);
                };
                Some(draft.clued(workshop, layout, solution, effort)?)
            }
            _ => draft.laid_out(workshop, &SharedLayout::new(), cell, effort)?,
        };
        Ok(changed.filter(|changed| match (&self.state, &changed.state) {
            (State::Complete(before), State::Complete(after)) => !before.is_same(after),
            _ => true,
        }))
    }

    fn flawed(self, state: State, complaint: Option<Error>) -> Draft {
        Draft { state, complaint: complaint.map(Arc::new), ..self }
    }

    fn laid_out(
        self,
        workshop: &Workshop,
        shared: &SharedLayout,
        cell: Cell,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Draft>> {
        let Followed { values, dice, flaws, complaint, .. } =
            workshop.follow(Stage::Layout, &workshop.initial, self.dice)?;
        if !flaws.is_empty() {
            return Ok(Some(Draft { dice, ..self }.flawed(State::Misshapen(flaws), complaint)));
        }
        let values: Vec<Value> =
            workshop.parts.iter().zip(&values).map(|(part, own)| part.with_fixed_entries(own)).collect();
        let has_solution = matches!(self.state, State::Flawed(_) | State::Complete(_));
        if has_solution && self.drawn.as_ref().is_some_and(|(layout, _)| are_same(&layout.values, &values)) {
            return Ok(None);
        }
        let Followed { model, dice, .. } = workshop.follow(Stage::Draw, &values, dice)?;
        let sampler = Sampler::new(model, &workshop.pictures, effort.limits)?;
        let mut layout = Arc::new(Layout { values, sampler, board: OnceLock::new() });
        if !dice.has_choices(false) {
            layout = Arc::clone(shared.get_or_init(|| layout));
        }
        Draft { dice, ..self }.solved(workshop, layout, cell, effort)
    }

    fn solved(
        self,
        workshop: &Workshop,
        layout: Arc<Layout>,
        cell: Cell,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Draft>> {
        let (sampler, is_random) = (&layout.sampler, self.dice.has_choices(false));
        let drawn = match &self.drawn {
            Some((before, earlier)) => {
                sampler.redraw(&carried(&before.sampler.model, earlier, &sampler.model), cell, false, effort)?
            }
            None => sampler.draw(if is_random { STARTS_PER_LAYOUT } else { u32::MAX }, effort)?,
        };
        match drawn {
            Drawn::Solution(solution) => self.clued(workshop, &layout, solution, effort).map(Some),
            Drawn::Impossible if !is_random => Err(no_solution(workshop)),
            Drawn::Impossible if self.drawn.is_none() => {
                Ok(Some(self.flawed(State::Unsolvable(sampler.conflicts(effort)?), None)))
            }
            _ => Ok(None),
        }
    }

    fn clued(
        self,
        workshop: &Workshop,
        layout: &Arc<Layout>,
        drawn: Vec<i64>,
        effort: &mut Effort<'_>,
    ) -> Result<Draft> {
        let mut draft = Draft { drawn: Some((Arc::clone(layout), drawn.clone())), ..self };
        let (drawing, mut values, mut revealed) = (&layout.sampler.model, layout.values.clone(), Vec::new());
        let board = if workshop.reads_solution() {
            let followed = workshop.follow(Stage::Clues(&drawn), &values, draft.dice)?;
            (values, revealed, draft.dice) = (followed.values, followed.reveals, followed.dice);
            let flaws = [followed.flaws, unfixed(workshop, &layout.values, &values)].concat();
            if !flaws.is_empty() {
                return Ok(draft.flawed(State::Flawed(flaws), followed.complaint));
            }
            revealed = shown(workshop, &values, revealed.into_iter().map(|clue| (clue, false)).collect())?;
            Arc::new(Board::new(workshop, &with_clues(&values, &revealed))?)
        } else if let Some(board) = layout.board.get() {
            Arc::clone(board)
        } else {
            let board = Arc::new(Board::new(workshop, &values)?);
            Arc::clone(layout.board.get_or_init(|| board))
        };
        let Some(solution) = board.solution(drawing, &drawn, effort)? else {
            let complaint = Error::new("the solution that was drawn breaks the puzzle that the recipe makes of it");
            return Ok(draft.flawed(State::Flawed(vec![Vec::new()]), Some(complaint)));
        };
        // A `given` may depend on `generating`, which only the model for drawing knows of.
        let given = match workshop.reads_solution() {
            true => clues_of(&board.model, &board.readers, &solution),
            false => clues_of(drawing, &readers(workshop, drawing), &drawn),
        };
        let given = given.into_iter().filter(|(clue, _)| !board.readers_of(clue).is_empty()).collect();
        let clues = [revealed, shown(workshop, &values, given)?].concat();
        let flaws = missing(workshop, &with_clues(&values, &clues));
        if !flaws.is_empty() {
            return Ok(draft.flawed(State::Flawed(flaws), Some(unmet())));
        }
        let (firm, spare): (Vec<Reveal>, Vec<Reveal>) = clues.into_iter().partition(|clue| is_firm(workshop, clue));
        let groups = orbits(workshop, &values, spare)?;
        draft.state = State::Complete(Arc::new(Complete { values, firm, groups, board, solution }));
        Ok(draft)
    }
}

fn fixed_entry<'a>(workshop: &'a Workshop, clue: &Reveal) -> Option<&'a Value> {
    workshop.parts[clue.part].fixed.as_ref()?.items.get(clue.place?).filter(|entry| !entry.is_blank())
}

/// Whether the setter has said where the clues of a part stand.
fn has_pattern(part: &Part) -> bool {
    part.fixed.as_ref().is_some_and(|fixed| fixed.items.iter().any(Part::is_any_clue))
}

fn is_firm(workshop: &Workshop, clue: &Reveal) -> bool {
    fixed_entry(workshop, clue).is_some() || workshop.recipe.kept.contains(&workshop.parts[clue.part].name)
}

/// Those of some clues that the setter's pattern and symmetry allow. Each comes with whether it repeats another.
fn shown(workshop: &Workshop, values: &[Value], mut clues: Vec<(Reveal, bool)>) -> Result<Vec<Reveal>> {
    let mut is_about_rooms = vec![false; values.len()];
    clues.iter().for_each(|(clue, is_repeat)| is_about_rooms[clue.part] |= is_repeat);
    clues.retain(|(clue, is_repeat)| match fixed_entry(workshop, clue) {
        Some(entry) => Part::is_any_clue(entry) || workshop.parts[clue.part].holds_clues,
        None => !is_repeat && !has_pattern(&workshop.parts[clue.part]),
    });
    let is_exempt = |clue: &Reveal| is_about_rooms[clue.part] || is_firm(workshop, clue);
    let (mut shown, spare): (Vec<Reveal>, Vec<Reveal>) = clues.into_iter().map(|(clue, _)| clue).partition(is_exempt);
    let symmetry = workshop.order.symmetry.unwrap_or_default();
    for orbit in orbits(workshop, values, spare)? {
        let (lengths, place) = (lengths_of(&values[orbit[0].part]), orbit[0].place.unwrap_or(0));
        if symmetry.orbit(&lengths, place)?.len() <= orbit.len() {
            shown.extend(orbit);
        }
    }
    Ok(shown)
}

fn lengths_of(value: &Value) -> Vec<usize> {
    value.rectangular().map(|array| array.lengths()).unwrap_or_default()
}

/// The clues that the symmetry carries to one another.
fn orbits(workshop: &Workshop, values: &[Value], clues: Vec<Reveal>) -> Result<Vec<Vec<Reveal>>> {
    let Some(symmetry) = workshop.order.symmetry else { return Ok(clues.into_iter().map(|clue| vec![clue]).collect()) };
    let shapes: Vec<Vec<usize>> = values.iter().map(lengths_of).collect();
    let mut orbits: BTreeMap<(usize, usize), Vec<Reveal>> = BTreeMap::new();
    for (number, clue) in clues.into_iter().enumerate() {
        let first = symmetry.orbit(&shapes[clue.part], clue.place.unwrap_or(number))?[0];
        orbits.entry((clue.part, first)).or_default().push(clue);
    }
    Ok(orbits.into_values().collect())
}

/// The cells of the fixed entries for which `is_wrong` holds, given the part, the fixed entry and its own.
fn wrong_entries(workshop: &Workshop, values: &[Value], is_wrong: impl Fn(usize, &Value, &Value) -> bool) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (number, (part, value)) in workshop.parts.iter().zip(values).enumerate() {
        let Some(fixed) = &part.fixed else { continue };
        let width = fixed.axes.last().map_or(1, |axis| axis.length);
        for (place, (fixed, own)) in fixed.items.iter().zip(entries_of(value)).enumerate() {
            if is_wrong(number, fixed, &own) {
                flaws.push(vec![((place / width + 1) as i64, (place % width + 1) as i64)]);
            }
        }
    }
    flaws
}

/// Where derived entries are not the fixed ones. Those that the layout had already may have gained detail.
fn unfixed(workshop: &Workshop, before: &[Value], after: &[Value]) -> Vec<Flaw> {
    wrong_entries(workshop, after, |part, fixed, own| {
        let is_due = workshop.parts[part].is_derived && before[part].is_all_blank();
        is_due && !fixed.is_blank() && !Part::is_any_clue(fixed) && !fixed.same_constant(own)
    })
}

/// Where the clues do not have the setter's pattern.
fn missing(workshop: &Workshop, values: &[Value]) -> Vec<Flaw> {
    let has_pattern: Vec<bool> = workshop.parts.iter().map(has_pattern).collect();
    wrong_entries(workshop, values, |part, fixed, own| has_pattern[part] && fixed.is_blank() != own.is_blank())
}

fn unmet() -> Error {
    Error::new("the clues cannot have the fixed pattern")
}

fn no_solution(workshop: &Workshop) -> Error {
    match (workshop.order.fixed.is_empty(), workshop.recipe.usual_size, workshop.size) {
        (false, ..) => Error::new("the rules have no solution with the fixed entries"),
        (_, Some(_), (rows, columns)) => {
            Error::new(format!("the rules and their recipe have no solution at {rows}×{columns}, even without clues"))
        }
        _ => Error::new("the rules have no solution, even without clues").with_help("`csp check --no-clues` shows why"),
    }
}
