//! Tells one round of an engine's propagation as the work of the model's own rules, one rule at a time.
//!
//! On the way to a fixpoint, exactly the engine's removals are told. On the way to a dead end, the rules run
//! until one of them fails, which need not be where the engine noticed.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::tracer::Tracer;
use super::witnesses::Witnesses;
use crate::engine::{Limits, Stopped};
use crate::model::ValueSet;
use crate::search::candidates::Candidates;

/// Two rules can move each other's bounds for ever, so each runs at most this often in a round.
const MOST_RUNS: u32 = 64;
/// The most rules among which a few are looked for that do something together.
const MOST_JOINED: usize = 32;
/// The most values of a variable, or variables of a rule, that are tested one by one.
const MOST_PROBED: usize = 64;

pub(super) struct Retelling<'r, 'a> {
    pub tracer: Tracer<'a>,
    pub witnesses: &'r mut Witnesses<'a>,
    /// As far as they have been told.
    pub candidates: &'r mut Candidates,
    pub limits: &'r Limits,
    pub depth: usize,
    /// The values that the engine has removed, and that are still to be told.
    pub untold: BTreeMap<usize, ValueSet>,
    /// Whether the engine has met a dead end.
    pub fails: bool,
    /// The variables that choices have fixed, which are not said to run out.
    pub chosen: Vec<usize>,
    pub agenda: Agenda,
}

/// The rules that are still to run.
#[derive(Default)]
pub(super) struct Agenda {
    queue: VecDeque<usize>,
    queued: FxHashSet<usize>,
    runs: FxHashMap<usize, u32>,
}

impl Agenda {
    pub fn add(&mut self, rule: usize) {
        let runs = self.runs.entry(rule).or_default();
        if *runs < MOST_RUNS && self.queued.insert(rule) {
            *runs += 1;
            self.queue.push_back(rule);
        }
    }

    fn next(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|rule| _ = self.queued.remove(rule))
    }
}

impl Retelling<'_, '_> {
    /// Tells what single rules do. True if that ends in a dead end.
    pub fn run_rules(&mut self) -> Result<bool, Stopped> {
        while let Some(rule) = self.agenda.next() {
            if !self.fails && !self.witnesses.scope(rule).iter().any(|variable| self.untold.contains_key(variable)) {
                continue;
            }
            let testimony = self.witnesses.ask(&[rule], |variable| self.candidates.of(variable), self.limits)?;
            let name = self.names(&[rule]);
            for (variable, kept) in testimony.kept {
                let open = if self.fails { Some(self.candidates.of(variable)) } else { self.untold.get(&variable) };
                let lost = open.map_or(ValueSet::default(), |open| open.without(&kept));
                if self.remove(variable, &lost, &name) {
                    return Ok(true);
                }
            }
            if self.fails && !testimony.can_hold {
                return self.blame(rule, &name).and(Ok(true));
            }
        }
        Ok(false)
    }

    /// Tells of some values that no rule removes by itself. `otherwise` is named if no few rules do.
    /// True if the variable runs out.
    pub fn remove_jointly(&mut self, variable: usize, lost: &ValueSet, otherwise: &str) -> Result<bool, Stopped> {
        let is_few = lost.size() <= MOST_PROBED as u64;
        let pieces: Vec<ValueSet> =
            if is_few { lost.values().map(ValueSet::only).collect() } else { vec![lost.clone()] };
        let Some(rules) = self.rules_against(variable, &pieces[0])? else {
            return Ok(self.remove(variable, lost, otherwise));
        };
        let mut refuted = ValueSet::default();
        for piece in &pieces {
            if self.refute(&rules, variable, piece)? {
                refuted = refuted.union(piece);
            }
        }
        Ok(self.remove(variable, &refuted, &self.names(&rules)))
    }

    /// Tells of a dead end that no rule meets by itself.
    pub fn fail_jointly(&mut self, otherwise: &str) -> Result<(), Stopped> {
        let latest = self.candidates.changed().next().or(self.witnesses.scope(0).first().copied());
        let rules = match latest {
            Some(variable) => self.rules_against(variable, &self.candidates.of(variable).clone())?,
            None => None,
        };
        self.tracer.broken(self.depth, &rules.map_or(otherwise.to_owned(), |rules| self.names(&rules)));
        Ok(())
    }

    /// True if the variable runs out.
    fn remove(&mut self, variable: usize, lost: &ValueSet, rule: &str) -> bool {
        if lost.is_empty() {
            return false;
        }
        let left = self.candidates.of(variable).without(lost);
        self.tracer.removal(self.depth, variable, [lost, &left], None, rule);
        let untold = self.untold.remove(&variable).map(|untold| untold.without(lost));
        self.untold.extend(untold.filter(|untold| !untold.is_empty()).map(|untold| (variable, untold)));
        self.witnesses.on(variable).iter().for_each(|&rule| self.agenda.add(rule));
        let runs_out = left.is_empty();
        self.candidates.set(self.depth, variable, left);
        if runs_out {
            self.tracer.ran_out(self.depth, variable, rule);
        }
        runs_out
    }

    /// Looks for the variable that a failing rule leaves no value. Each gets its declared values back, the
    /// earliest to change first, unless the rule could then hold. The latest of the others has run out.
    fn blame(&mut self, rule: usize, name: &str) -> Result<(), Stopped> {
        let (scope, mut seen) = (self.witnesses.scope(rule).to_vec(), FxHashSet::default());
        let changed = self.candidates.changed().filter(|&own| scope.binary_search(&own).is_ok() && seen.insert(own));
        let (suspects, mut cleared): (Vec<usize>, Vec<usize>) = (changed.take(MOST_PROBED).collect(), Vec::new());
        for &suspect in suspects.iter().rev() {
            cleared.push(suspect);
            let declared = |own| &self.tracer.model.declaration_of(own).domain;
            let relaxed = |own| if cleared.contains(&own) { declared(own) } else { self.candidates.of(own) };
            if self.witnesses.ask(&[rule], relaxed, self.limits)?.can_hold {
                cleared.pop();
            }
        }
        let latest = suspects.into_iter().find(|own| !cleared.contains(own) && !self.chosen.contains(own));
        let open: Vec<usize> = scope.into_iter().filter(|&own| self.candidates.of(own).size() > 1).collect();
        match (latest, &open[..]) {
            (Some(variable), _) | (None, &[variable]) => {
                self.remove(variable, &self.candidates.of(variable).clone(), name);
            }
            _ => self.tracer.broken(self.depth, name),
        }
        Ok(())
    }

    /// Some rules that fail if the variable has one of these values. None of them can be left out.
    fn rules_against(&mut self, variable: usize, values: &ValueSet) -> Result<Option<Vec<usize>>, Stopped> {
        let near: Vec<usize> = self.witnesses.on(variable).iter().copied().take(MOST_JOINED).collect();
        for &rule in &near {
            if self.refute(&[rule], variable, values)? {
                return Ok(Some(vec![rule]));
            }
        }
        let all = self.witnesses.count();
        let mut rules = if all <= MOST_JOINED { (0..all).collect() } else { near };
        if !self.refute(&rules, variable, values)? {
            return Ok(None);
        }
        for place in (0..rules.len()).rev() {
            let fewer = [&rules[..place], &rules[place + 1..]].concat();
            if !fewer.is_empty() && self.refute(&fewer, variable, values)? {
                rules = fewer;
            }
        }
        Ok(Some(rules))
    }

    fn refute(&mut self, rules: &[usize], variable: usize, values: &ValueSet) -> Result<bool, Stopped> {
        let supposed = |own| if own == variable { values } else { self.candidates.of(own) };
        Ok(!self.witnesses.ask(rules, supposed, self.limits)?.can_hold)
    }

    fn names(&self, rules: &[usize]) -> String {
        self.tracer.names(rules.iter().map(|&rule| self.witnesses.reason(rule)))
    }
}
