//! Draws the solution of a puzzle to be: anywhere, or close to an earlier one.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::effort::Effort;
use super::variables::{cell_of, cells_of};
use super::workshop::check_shape;
use crate::compile::{Job, Plan};
use crate::diagnostic::{Error, Result};
use crate::engine::{Atom, Limits};
use crate::lang::{Cell, Part, distance};
use crate::model::{Array, Expr, Model, Value};
use crate::search::{Auto, Learner, Searcher, Settings, Step};

/// The work after which a draw first starts again.
const FIRST_RESTART: u64 = 4_000_000;
/// The work of one search near an earlier solution, and of one for a conflict.
const NEARBY_WORK: u64 = 2_000_000;
/// The variables up to one of these numbers of steps from a cell are drawn again.
const REACHES: [u64; 5] = [0, 0, 1, 1, 2];
/// How far a variable that has no cell may seem to be.
const FAR: u64 = 20;
const MOST_CONFLICTS: usize = 40;

pub(super) struct Sampler {
    pub model: Model,
    plan: Plan,
}

pub(super) enum Drawn {
    Solution(Vec<i64>),
    Impossible,
    /// The work allowed did not settle it.
    Unknown,
}

impl Sampler {
    /// The recipe's wishes hold, unless they plainly leave no solution, as on a tiny board.
    pub fn new(mut model: Model, pictures: &[(String, Arc<Array>)], limits: &Limits) -> Result<Sampler> {
        for (name, entries) in pictures {
            picture(&model, name, entries)?.into_iter().for_each(|condition| model.require(condition));
        }
        let wishes = model.wishes.iter().flat_map(|wish| wish.condition.conjuncts());
        let mut plan = Job::new(&model, model.conditions().into_iter().chain(wishes).collect()).compile(limits)?;
        if !model.wishes.is_empty() {
            let mut search = Learner::new(&plan, &Settings::default());
            search.start(&[], limits);
            if search.advance(NEARBY_WORK)? == Step::Exhausted {
                plan = Job::new(&model, model.conditions()).compile(limits)?;
            }
        }
        Ok(Sampler { model, plan })
    }

    /// An unlucky start can cost many times the usual, so a slow search gives way to a new one.
    pub fn draw(&self, starts: u32, effort: &mut Effort<'_>) -> Result<Drawn> {
        for start in 0..starts {
            let mut search = Auto::new(&self.plan, &effort.settings());
            let step = effort.search(&mut search, &[], FIRST_RESTART.saturating_mul(2u64.saturating_pow(start)))?;
            effort.statistics += search.statistics();
            match step {
                Step::Solution => return Ok(Drawn::Solution(search.values().to_vec())),
                Step::Exhausted => return Ok(Drawn::Impossible),
                Step::Paused => {}
            }
        }
        Ok(Drawn::Unknown)
    }

    /// A solution that keeps the earlier values, but for those near a cell and those that stand in their way.
    pub fn redraw(
        &self,
        earlier: &[Option<i64>],
        cell: Cell,
        must_change: bool,
        effort: &mut Effort<'_>,
    ) -> Result<Drawn> {
        let (Plan { engine, views, .. }, random) = (&self.plan, &mut effort.random);
        let domains = &engine.domains;
        let is_open = |&variable: &usize| earlier[variable].is_some() && !domains.is_fixed(views[variable]);
        let mut remoteness = |variable| {
            cell_of(&self.model, variable).map_or_else(|| random.random_range(0..FAR), |own| distance(own, cell))
        };
        let mut held: Vec<(u64, usize)> =
            (0..views.len()).filter(is_open).map(|variable| (remoteness(variable), variable)).collect();
        held.shuffle(random);
        held.sort_by_key(|&(remoteness, _)| Reverse(remoteness));
        let reach = held.last().map_or(0, |nearest| nearest.0) + REACHES[random.random_range(0..REACHES.len())];
        let freed = held.split_off(held.partition_point(|&(remoteness, _)| remoteness > reach));

        let as_before = |&(_, variable): &(u64, usize)| domains.equal(views[variable], earlier[variable].unwrap_or(0));
        let change = freed.choose_weighted(random, |&(remoteness, _)| 1 + reach - remoteness).ok();
        let change = change.filter(|_| must_change).map(|variable| !as_before(variable));
        let mut assumptions: Vec<Atom> = change.into_iter().chain(held.iter().map(as_before)).collect();
        let mut any_value =
            |variable: usize| random.random_range(domains.min(views[variable])..=domains.max(views[variable]));
        let mut first_tried: Vec<i64> =
            (0..views.len()).map(|own| earlier[own].unwrap_or_else(|| any_value(own))).collect();
        if must_change {
            freed.iter().for_each(|&(_, variable)| first_tried[variable] = any_value(variable));
        }

        let mut learner = Learner::new(&self.plan, &effort.settings());
        let drawn = loop {
            learner.prefer(&first_tried);
            match effort.search(&mut learner, &assumptions, NEARBY_WORK)? {
                Step::Solution => break Drawn::Solution(values_of(&learner)),
                Step::Paused => break Drawn::Unknown,
                Step::Exhausted => {}
            }
            let mut core: Vec<usize> = learner.core().iter().map(|&place| place as usize).collect();
            core.retain(|&place| place >= usize::from(change.is_some()));
            core.sort_unstable();
            core.dedup();
            if core.is_empty() {
                break Drawn::Impossible;
            }
            core[core.len() / 2..].iter().rev().for_each(|&place| _ = assumptions.remove(place));
        };
        effort.statistics += learner.statistics();
        Ok(drawn)
    }

    /// Where rules that have no solution go wrong: the cells of one rule from each of some conflicts, without which
    /// the rest have one.
    pub fn conflicts(&self, effort: &mut Effort<'_>) -> Result<Vec<Vec<Cell>>> {
        let switched: Vec<Vec<Expr>> =
            self.model.conditions_by_rule().into_iter().filter(|own| !own.is_empty()).collect();
        let scopes: Vec<Vec<usize>> = switched.iter().map(|conditions| Expr::all(conditions).variables()).collect();
        let plan = Job { switched, dense: false, ..Job::new(&self.model, Vec::new()) }.compile(effort.limits)?;
        let (mut learner, mut conflicts) = (Learner::new(&plan, &effort.settings()), Vec::new());
        let mut rules: Vec<usize> = (0..scopes.len()).collect();
        // A rule about the whole board is seldom the one to blame.
        rules.shuffle(&mut effort.random);
        rules.sort_by_key(|&rule| scopes[rule].len() * 2 < self.model.variable_count());
        while conflicts.len() < MOST_CONFLICTS {
            let switches: Vec<Atom> = rules.iter().map(|&rule| plan.switches[rule]).collect();
            let last = match effort.search(&mut learner, &switches, NEARBY_WORK)? {
                Step::Solution => break,
                Step::Exhausted => learner.core().iter().max().map(|&place| place as usize),
                Step::Paused => rules.len().checked_sub(1),
            };
            let Some(last) = last else { break };
            conflicts.push(cells_of(&self.model, scopes[rules.remove(last)].iter().copied()));
        }
        effort.statistics += learner.statistics();
        Ok(conflicts)
    }
}

pub(super) fn values_of(searcher: &impl Searcher) -> Vec<i64> {
    let mut values = Vec::new();
    searcher.read(&mut values);
    values
}

/// The conditions that some fixed entries put on a visible variable. Of a condition, a blank is false.
fn picture(model: &Model, name: &str, entries: &Array) -> Result<Vec<Expr>> {
    let Some(declaration) = model.declarations.iter().find(|declaration| declaration.name == name) else {
        return Err(Error::new(format!("`{name}` cannot be fixed, because it depends on what is yet to be made")));
    };
    check_shape(name, entries, &Array::new(declaration.axes.clone(), declaration.terms().to_vec()))?;
    let mut conditions = Vec::new();
    for (place, (term, entry)) in declaration.terms().iter().zip(&entries.items).enumerate() {
        let member = |text: &str| term.enumeration()?.members().iter().position(|member| member == text);
        let value = match entry {
            _ if Part::is_any_clue(entry) => continue,
            _ if term.is_condition() => Some(i64::from(!entry.is_blank() && entry.code() != Some(0))),
            Value::Blank => continue,
            Value::Text(text) => member(text).map(|position| position as i64 + 1),
            _ => entry.code(),
        };
        let Some(value) = value.filter(|&value| declaration.domain.contains(value)) else {
            let error =
                Error::new(format!("{} cannot be {}", declaration.name_of(declaration.first + place), entry.brief()));
            return Err(entries.spans.get(place).into_iter().fold(error, Error::at));
        };
        conditions.push(term.scalar()?.equals(value));
    }
    Ok(conditions)
}
