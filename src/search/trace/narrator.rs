//! Follows a search that runs on an engine, and tells it in terms of the model.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::event::{Event, EventKind, listed};
use super::retelling::{Agenda, Retelling};
use super::tracer::{Reason, Tracer, verb};
use super::witnesses::{Witnesses, values_of};
use crate::compile::Plan;
use crate::engine::{Atom, Cause, Domains, Engine, Stopped, Test, Var, bits};
use crate::model::{Evaluator, ValueSet};
use crate::search::candidates::Candidates;

pub(in crate::search) struct Narrator<'a> {
    tracer: Tracer<'a>,
    plan: &'a Plan,
    /// For an engine variable, the first model variable that it stands for.
    names: FxHashMap<u32, (usize, Var)>,
    witnesses: Witnesses<'a>,
    /// As far as they have been told.
    candidates: Candidates,
    depth: usize,
    /// The depth and the variable of each choice in force that fixed one.
    chosen: Vec<(usize, usize)>,
    agenda: Agenda,
    /// Whether the current branch has been said to end, in a dead end or a solution.
    is_closed: bool,
    has_learned: bool,
}

impl<'a> Narrator<'a> {
    pub fn new(tracer: Tracer<'a>, plan: &'a Plan) -> Narrator<'a> {
        let views = plan.variables.iter().zip(&plan.views);
        let (depth, chosen, agenda, is_closed, has_learned) = Default::default();
        Narrator {
            tracer,
            plan,
            names: views.rev().map(|(&variable, &view)| (view.index, (variable, view))).collect(),
            witnesses: Witnesses::new(tracer.model, &plan.variables),
            candidates: Candidates::declared(tracer.model),
            depth,
            chosen,
            agenda,
            is_closed,
            has_learned,
        }
    }

    pub fn start(&mut self) {
        self.tracer.start(&self.plan.variables);
        (self.candidates, self.depth, self.is_closed) = (Candidates::declared(self.tracer.model), 0, false);
        self.chosen.clear();
        (0..self.witnesses.count()).for_each(|rule| self.agenda.add(rule));
    }

    /// Tells of an atom that the search itself asserts, with `depth` choices in force.
    pub fn choice(&mut self, kind: EventKind, atom: Atom, depth: usize, engine: &Engine) {
        match kind {
            EventKind::StepBack if !self.is_closed => {
                self.tracer.broken(self.depth, &self.tracer.names([Reason::Objective]))
            }
            EventKind::Learn if !self.is_closed => self.tracer.broken(self.depth, self.unnamed_rules()),
            _ => {}
        }
        self.return_to(depth);
        self.depth += usize::from(kind == EventKind::Try);
        (self.is_closed, self.has_learned) = (false, self.has_learned || kind == EventKind::Learn);
        let Some(&(variable, view)) = self.names.get(&atom.index) else {
            return self.tracer.say(kind, depth, &format!("{} a part of a rule", verb(kind)));
        };
        let before = self.candidates.of(variable);
        let left = before.intersection(&allowed_by(atom, view, &engine.domains));
        let lost = Some(listed(self.tracer.model, variable, &before.without(&left)));
        self.tracer.tell(Event { lost, ..self.tracer.choice(kind, depth, variable, &left) });
        self.chosen.extend((kind == EventKind::Try && left.size() == 1).then_some((self.depth, variable)));
        self.candidates.set(self.depth, variable, left);
        self.witnesses.on(variable).iter().for_each(|&rule| self.agenda.add(rule));
    }

    /// Tells what propagation has removed since the last choice, and whether it met a dead end.
    pub fn consequences(&mut self, consistent: bool, depth: usize, engine: &Engine) {
        if depth < self.depth || self.is_closed {
            self.tracer.say(EventKind::Restart, depth, "start again, with what was learned");
        }
        self.return_to(depth);
        self.is_closed = !consistent;
        // At a limit the trace breaks off, and the search soon does too.
        let _ = self.retell(!consistent, engine);
    }

    pub fn solution(&mut self, engine: &Engine) {
        self.tracer.say(EventKind::Solution, self.depth, "solution");
        self.is_closed = true;
        let model = self.tracer.model;
        if let (Some(_), Some(objective)) = (&self.plan.objective, model.objective()) {
            let (cost, mut values) = (objective.cost(), Vec::new());
            self.plan.read(&engine.domains, &mut values);
            let best = Evaluator::default().total(&cost, &values);
            // With further objectives, a better solution may tie in the first.
            self.witnesses.demand(if model.objectives.len() > 1 { cost.at_most(best) } else { cost.less_than(best) });
        }
    }

    fn return_to(&mut self, depth: usize) {
        self.depth = depth;
        self.candidates.undo_to(depth);
        self.chosen.retain(|&(own, _)| own <= depth);
    }

    fn unnamed_rules(&self) -> &'static str {
        if self.has_learned { "several rules together, or what was learned" } else { "several rules together" }
    }

    fn retell(&mut self, fails: bool, engine: &Engine) -> Result<(), Stopped> {
        let (untold, unnamed) = (self.untold(engine), self.unnamed_rules());
        let mut agenda = std::mem::take(&mut self.agenda);
        agenda.add(self.witnesses.count() - 1);
        untold.keys().flat_map(|&variable| self.witnesses.on(variable)).for_each(|&rule| agenda.add(rule));
        let mut retelling = Retelling {
            tracer: self.tracer,
            witnesses: &mut self.witnesses,
            candidates: &mut self.candidates,
            limits: &engine.limits,
            depth: self.depth,
            untold,
            fails,
            chosen: self.chosen.iter().map(|&(_, variable)| variable).collect(),
            agenda,
        };
        while !retelling.run_rules()? {
            let Some((variable, lost, cause)) = earliest(&retelling.untold, &self.names, &engine.domains) else {
                return if fails { retelling.fail_jointly(unnamed) } else { Ok(()) };
            };
            let is_assumed = cause == Some(Cause::Decision) && self.plan.objective.is_none();
            let otherwise = if is_assumed { &self.tracer.names([Reason::Assumed]) } else { unnamed };
            if retelling.remove_jointly(variable, &lost, otherwise)? {
                break;
            }
        }
        Ok(())
    }

    /// The values that the engine has removed, and that the trace still shows.
    fn untold(&self, engine: &Engine) -> BTreeMap<usize, ValueSet> {
        if self.plan.engine.is_refuted() {
            return BTreeMap::new();
        }
        let views = self.plan.variables.iter().zip(&self.plan.views);
        let lost = views.map(|(&own, &view)| (own, self.candidates.of(own).without(&values_of(&engine.domains, view))));
        lost.filter(|(_, lost)| !lost.is_empty()).collect()
    }
}

/// The untold removal that the engine made first, since the others may follow from it. One that was made
/// in compiling has no cause.
fn earliest(
    untold: &BTreeMap<usize, ValueSet>,
    names: &FxHashMap<u32, (usize, Var)>,
    domains: &Domains,
) -> Option<(usize, ValueSet, Option<Cause>)> {
    let (&first, values) = untold.first_key_value()?;
    let recorded = domains.events_above(0).iter().find_map(|event| {
        let &(variable, view) = names.get(&event.atom.index)?;
        let lost = untold.get(&variable)?.without(&allowed_by(event.atom, view, domains));
        (!lost.is_empty()).then_some((variable, lost, Some(event.cause)))
    });
    recorded.or_else(|| Some((first, values.clone(), None)))
}

/// The values of a view for which an atom on its variable is true.
fn allowed_by(atom: Atom, view: Var, domains: &Domains) -> ValueSet {
    let operand = || atom.operand.saturating_add(view.offset.into());
    match atom.test {
        Test::Within => {
            bits::ones(atom.mask()).map(|bit| view.outward(domains.extent(view).base + bit as i64)).collect()
        }
        Test::AtLeast => ValueSet::between(operand(), i64::MAX),
        Test::AtMost => ValueSet::between(i64::MIN, operand()),
        Test::Equal => ValueSet::only(operand()),
        Test::Unequal => ValueSet::only(operand()).complement(),
    }
}
