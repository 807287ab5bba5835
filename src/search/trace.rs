//! Tells a search step by step, in the model's own names.

use rustc_hash::FxHashMap;

use crate::compile::Plan;
use crate::engine::{Atom, Cause, Engine, Test, Var, bits};
use crate::model::Model;

const DEEPEST_INDENT: usize = 40;

/// Takes a trace a line at a time.
pub(super) type Sink<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Clone, Copy)]
pub(crate) struct Tracer<'a> {
    pub model: &'a Model,
    pub sink: Sink<'a>,
}

impl Tracer<'_> {
    pub fn say(&self, depth: usize, line: &str) {
        (self.sink)(&format!("{}{line}", "  ".repeat(depth.min(DEEPEST_INDENT))));
    }

    pub fn values(&self, variable: usize, values: impl IntoIterator<Item = i64>) -> String {
        let term = self.model.term(variable);
        values.into_iter().map(|value| term.with_number(value).to_string()).collect::<Vec<_>>().join(" ")
    }

    pub fn placement(&self, variable: usize, value: i64) -> String {
        format!("{} = {}", self.model.name_of(variable), self.values(variable, [value]))
    }
}

/// A tracer for searches that run on an engine.
pub(super) struct Narrator<'a> {
    tracer: Tracer<'a>,
    /// For an engine variable, the first model variable that it stands for.
    names: FxHashMap<u32, (usize, Var)>,
    /// How many events above the root have been told.
    told: usize,
}

impl<'a> Narrator<'a> {
    pub fn new(tracer: Tracer<'a>, plan: &Plan) -> Narrator<'a> {
        let views = || plan.variables.iter().copied().zip(plan.views.iter().copied());
        let domains = &plan.engine.domains;
        let told = if plan.engine.is_refuted() { 0 } else { plan.views.len() };
        for (variable, view) in views().take(told) {
            match domains.size(view) {
                size if size >= tracer.model.declaration_of(variable).domain.size() => {}
                1 => tracer.say(0, &format!("before any choice: {}", tracer.placement(variable, domains.min(view)))),
                _ if domains.extent(view).is_narrow() => {
                    tracer.say(
                        0,
                        &format!(
                            "before any choice: {} is one of {}",
                            tracer.model.name_of(variable),
                            tracer.values(variable, domains.values(view))
                        ),
                    );
                }
                _ => {}
            }
        }
        Narrator {
            tracer,
            names: views().rev().map(|(variable, view)| (view.index, (variable, view))).collect(),
            told: 0,
        }
    }

    fn describe(&self, atom: Atom, engine: &Engine) -> String {
        let Some(&(variable, view)) = self.names.get(&atom.index) else { return "a part of a rule".to_owned() };
        let (name, extent) = (self.tracer.model.name_of(variable), engine.domains.extent(view));
        let list = |mask: u64| {
            self.tracer
                .values(variable, bits::ones(mask & extent.bits).map(|bit| view.outward(extent.base + bit as i64)))
        };
        let relation = match atom.test {
            Test::Within if bits::is_single(atom.mask() & extent.bits) => {
                return format!("{name} = {}", list(atom.mask()));
            }
            Test::Within => return format!("{name} is one of {}", list(atom.mask())),
            Test::AtLeast => ">=",
            Test::AtMost => "<=",
            Test::Equal => "=",
            Test::Unequal => "!=",
        };
        format!("{name} {relation} {}", view.outward(atom.operand))
    }

    /// Call this before the atom is asserted.
    pub fn choice(&mut self, verb: &str, atom: Atom, depth: usize, engine: &Engine) {
        self.tracer.say(depth, &format!("{verb} {}", self.describe(atom, engine)));
        self.told = engine.domains.events_above(0).len();
    }

    /// Tells what propagation has removed since the last choice, and whether it met a dead end.
    pub fn consequences(&mut self, consistent: bool, depth: usize, engine: &Engine) {
        let events = engine.domains.events_above(0);
        let mut changes: Vec<Atom> = Vec::new();
        let mut places = FxHashMap::default();
        for event in events
            .iter()
            .skip(self.told)
            .filter(|event| event.cause != Cause::Decision && self.names.contains_key(&event.atom.index))
        {
            match places.get(&event.atom.index) {
                Some(&place) if event.atom.test == Test::Within => {
                    changes[place] = Atom::within(event.atom.index, event.atom.mask() & Atom::mask(changes[place]))
                }
                _ => {
                    places.insert(event.atom.index, changes.len());
                    changes.push(event.atom);
                }
            }
        }
        self.told = events.len();
        for atom in changes {
            let (variable, view) = self.names[&atom.index];
            let line = if atom.test == Test::Within {
                let lost =
                    bits::ones(!atom.mask()).map(|bit| view.outward(engine.domains.extent(view).base + bit as i64));
                let (lost, left) =
                    (self.tracer.values(variable, lost), self.tracer.values(variable, engine.domains.values(view)));
                format!("{} loses {lost}, leaving {left}", self.tracer.model.name_of(variable))
            } else {
                self.describe(atom, engine)
            };
            self.tracer.say(depth, &line);
        }
        if !consistent {
            let emptied = self.names.get(&engine.last_conflict().1.index).filter(|(_, view)| view.index != 0);
            let cause = emptied.map_or("a rule cannot be met".into(), |&(variable, _)| {
                format!("no value is left for {}", self.tracer.model.name_of(variable))
            });
            self.tracer.say(depth, &format!("dead end: {cause}"));
        }
    }

    pub fn say(&self, depth: usize, line: &str) {
        self.tracer.say(depth, line);
    }
}
