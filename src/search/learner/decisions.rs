//! What a learner decides next: the variable by VSIDS or by the model's advice, and the value by
//! phase saving (Pipatsrisawat and Darwiche, SAT 2007) or by the best solution (Demirović, Chu and
//! Stuckey, "Solution-based phase saving for CP", CP 2018).

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::vsids::Vsids;
use crate::compile::Plan;
use crate::engine::{Atom, Domains, Event, Learned, Test, Var, Wake};
use crate::search::branching::{Adviser, choose_value, default_order, seeded};

/// How much more each conflict counts than the one before.
const GROWTH: f64 = 1.0 / 0.93;
/// A conflict counts for less with a wide variable: deciding a Boolean often settles a billion of its values.
const WIDE_BUMP: f64 = 0.25;
/// This many of the most active variables are compared by their activity per value.
const CONTENDERS: usize = 31;
/// The compiler's own variables follow from the model's, so they need no decisions. A wider one gets
/// none, because few of its values may be reachable and each of the rest would cost a conflict.
const WIDEST_AUXILIARY: u64 = 1 << 12;
/// Until conflicts say otherwise, the model's own variables come first, by less than one conflict's worth.
const FIRST_ACTIVITY: f64 = 1e-3;

pub(super) struct Decider<'a> {
    plan: &'a Plan,
    vsids: Vsids,
    adviser: Adviser<'a>,
    is_decidable: Vec<bool>,
    /// The value that each variable last had, or has in the solution that guides the search.
    saved: Vec<Option<i64>>,
    is_guided: bool,
    /// For a wide variable, the bound that last took part in a conflict.
    splits: Vec<Atom>,
    is_random: bool,
    random: ChaCha8Rng,
}

impl<'a> Decider<'a> {
    pub fn new(plan: &'a Plan, seed: Option<u64>) -> Decider<'a> {
        let (domains, mut random) = (&plan.engine.domains, seeded(seed.unwrap_or(0)));
        let variables = || (0..domains.variable_count() as u32).map(Var::plain);
        let saved: Vec<Option<i64>> = variables().map(|variable| plan.preferred(variable)).collect();
        let mut is_decidable: Vec<bool> =
            variables().map(|variable| domains.size(variable) <= WIDEST_AUXILIARY).collect();
        let mut activities = vec![0.0; saved.len()];
        for (rank, &variable) in plan.visible.iter().chain(&plan.hidden).enumerate() {
            let tie_break = if seed.is_some() { random.random() } else { rank as f64 / saved.len() as f64 };
            let size = if saved[variable.slot()].is_some() { 1 } else { domains.size(variable) };
            activities[variable.slot()] = FIRST_ACTIVITY / (size as f64 + tie_break);
            is_decidable[variable.slot()] = true;
        }
        Decider {
            plan,
            vsids: Vsids::new(activities),
            adviser: Adviser::new(&plan.phases),
            is_decidable,
            splits: vec![Atom::TRUE; saved.len()],
            saved,
            is_guided: false,
            is_random: seed.is_some(),
            random,
        }
    }

    /// Makes room for a variable that the plan does not have.
    pub fn add_variable(&mut self) {
        self.vsids.add_variable();
        self.is_decidable.push(true);
        self.saved.push(None);
        self.splits.push(Atom::TRUE);
    }

    pub fn is_guided(&self) -> bool {
        self.is_guided
    }

    /// Tries these values of the engine's variables first, from now on.
    pub fn guide(&mut self, assignment: &[i64]) {
        self.saved.iter_mut().zip(assignment).for_each(|(saved, &value)| *saved = Some(value));
        self.is_guided = true;
    }

    /// Tries this value first, until the variable has had another.
    pub fn prefer(&mut self, variable: Var, value: i64) {
        self.saved[variable.slot()] = Some(variable.inward(value));
    }

    /// Call this before the levels above `level` are undone.
    pub fn undo_to(&mut self, level: usize, domains: &Domains) {
        for event in domains.events_above(level).iter().filter(|event| event.raises & Wake::Fixed as u8 != 0) {
            let saved = &mut self.saved[event.atom.slot()];
            if !self.is_guided || saved.is_none() {
                *saved = Some(domains.min(event.atom.variable()));
            }
            self.vsids.insert(event.atom.index);
        }
        self.adviser.undo_to(level);
    }

    /// Call this when variables that were fixed at the root are open again.
    pub fn reopen(&mut self, domains: &Domains) {
        let open = (0..self.saved.len() as u32).filter(|&index| !domains.is_fixed(Var::plain(index)));
        open.for_each(|index| self.vsids.insert(index));
        self.adviser = Adviser::new(&self.plan.phases);
    }

    pub fn reward(&mut self, learned: &Learned, domains: &Domains) {
        for &Event { atom, .. } in learned.involved.iter().map(|&place| domains.event(place)) {
            if atom.test == Test::Within {
                self.vsids.bump(atom.index, 1.0)
            } else {
                self.vsids.bump_once(atom.index, WIDE_BUMP)
            }
        }
        for &atom in learned.clause.iter().filter(|atom| atom.test != Test::Within) {
            self.splits[atom.slot()] = atom;
        }
        self.vsids.age(GROWTH);
    }

    /// An open atom that changes one domain in one event, or `None` at a solution.
    pub fn choose(&mut self, domains: &Domains, takes_advice: bool, work: &mut u64) -> Option<Atom> {
        let weight = |variable: Var| self.vsids.activity(variable.index) + f64::MIN_POSITIVE.sqrt();
        let advice = if takes_advice { self.adviser.next(domains, weight, |_| true, work) } else { None };
        let (variable, order) = match advice {
            Some(advice) => advice,
            None => {
                let branches = |index: u32| match Var::plain(index) {
                    variable if !self.is_decidable[index as usize] || domains.is_fixed(variable) => None,
                    variable => Some(if domains.extent(variable).is_narrow() { domains.size(variable) } else { 2 }),
                };
                let variable = Var::plain(self.vsids.best(CONTENDERS, branches)?);
                if let Some(atom) = self.towards_saved(variable, domains) {
                    return Some(atom);
                }
                (variable, default_order(self.plan, variable, self.is_random))
            }
        };
        first_step(choose_value(variable, order, domains, &mut self.random), domains)
    }

    fn towards_saved(&self, variable: Var, domains: &Domains) -> Option<Atom> {
        let saved = self.saved[variable.slot()]?;
        if domains.extent(variable).is_narrow() {
            return domains.contains(variable, saved).then(|| domains.equal(variable, saved));
        }
        let split = self.splits[variable.slot()];
        if !domains.is_true(split) && !domains.is_false(split) {
            return first_step(split.signed(domains.admits(split, saved)), domains);
        }
        first_step(domains.equal(variable, saved.clamp(domains.min(variable), domains.max(variable))), domains)
    }
}

/// A wide variable gets its value from each side in turn.
fn first_step(atom: Atom, domains: &Domains) -> Option<Atom> {
    atom.steps().find(|&step| !domains.is_true(step))
}
