//! A random walk through the search tree of one instance, watched by brute force.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::instance::Instance;
use super::report::{Counterexample, Report};
use crate::engine::{Atom, Cause, Engine, Event, Limits, Piece, Propagator, Test, Var};
use crate::model::Constraint;

const STEPS: usize = 24;
/// How many of the changes on the trail are questioned after each choice.
const MOST_QUESTIONS: usize = 8;

type Verdict<T = ()> = Result<T, String>;

pub(super) struct Trial<'a> {
    instance: &'a Instance,
    /// A value for each variable.
    solutions: Vec<Vec<i64>>,
    engine: Engine,
    /// Each variable's values after the first propagation, from which the trail starts.
    root: Vec<Vec<i64>>,
    choices: Vec<Atom>,
    report: Report,
}

impl<'a> Trial<'a> {
    pub fn new(instance: &'a Instance, constraint: &dyn Constraint, propagator: Box<dyn Propagator>) -> Trial<'a> {
        let (mut solutions, guard) = (instance.assignments(), instance.guard);
        solutions.retain(|values| {
            !instance.admits(guard, values[guard.slot()]) || constraint.check(&instance.arguments_in(values))
        });
        let engine = Engine::new(instance.domains.clone(), vec![Piece::required(propagator)], Limits::default());
        Trial { instance, solutions, engine, root: Vec::new(), choices: Vec::new(), report: Report::default() }
    }

    pub fn run(mut self, random: &mut ChaCha8Rng) -> Result<Report, Counterexample> {
        self.walk(random).map(|()| self.report).map_err(|fault| {
            Counterexample(format!("{fault}\n{}\n  choices: {}", self.instance.show(), self.show_atoms(&self.choices)))
        })
    }

    fn walk(&mut self, random: &mut ChaCha8Rng) -> Verdict {
        if !self.propagate()? {
            return Ok(());
        }
        let values_of = |slot| self.engine.domains.values(Var::plain(slot)).collect();
        self.root = (0..self.instance.values.len() as u32).map(values_of).collect();
        // The number of choices in force before each level.
        let mut levels = Vec::new();
        for _ in 0..STEPS {
            levels.push(self.choices.len());
            self.engine.open_level();
            // Several changes may come before the propagator runs, as they do among other constraints.
            for _ in 0..*[1, 1, 2, 3].choose(random).expect("there are counts") {
                let Some(choice) = self.choose(random) else { break };
                self.choices.push(choice);
                self.engine.domains.decide(choice, 0).expect("a choice is open");
            }
            let consistent = self.propagate()?;
            self.question(consistent, random)?;
            if !consistent || self.open().next().is_none() || random.random_bool(0.1) {
                let level = random.random_range(0..levels.len());
                self.choices.truncate(levels[level]);
                levels.truncate(level);
                self.engine.undo_to(level);
            }
        }
        Ok(())
    }

    fn variables(&self) -> impl Iterator<Item = Var> + use<> {
        (1..self.instance.values.len() as u32).map(Var::plain)
    }

    fn open(&self) -> impl Iterator<Item = Var> {
        self.variables().filter(|&variable| !self.engine.domains.is_fixed(variable))
    }

    fn choose(&self, random: &mut ChaCha8Rng) -> Option<Atom> {
        let (domains, variable) = (&self.engine.domains, self.open().choose(random)?);
        let value = domains.values(variable).choose(random)?;
        let bound = domains.at_least(variable, value.max(domains.min(variable) + 1));
        Some(
            if random.random_bool(0.6) { domains.equal(variable, value) } else { bound }
                .signed(random.random_bool(0.6)),
        )
    }

    fn all_hold(&self, atoms: &[Atom], solution: &[i64]) -> bool {
        atoms.iter().all(|&atom| self.instance.admits(atom, solution[atom.slot()]))
    }

    fn show_atoms(&self, atoms: &[Atom]) -> String {
        let shown: Vec<_> =
            atoms.iter().map(|&atom| self.instance.show_atom(atom)).filter(|text| text != "true").collect();
        if shown.is_empty() { "none".to_owned() } else { shown.join(", ") }
    }

    /// Propagates, and compares the domains with the solutions that the choices leave.
    fn propagate(&mut self) -> Verdict<bool> {
        let size =
            |trial: &Trial<'_>| trial.variables().map(|variable| trial.engine.domains.size(variable)).sum::<u64>();
        let (size_before, was_open) = (size(self), self.open().next().is_some());
        let consistent = self.engine.propagate().map_err(|_| "the propagator does not come to rest")?;
        self.report.prunings += u64::from(size(self) < size_before || was_open && !consistent);
        let domains = &self.engine.domains;
        let live: Vec<_> = self.solutions.iter().filter(|solution| self.all_hold(&self.choices, solution)).collect();
        let is_kept =
            |solution: &[i64]| self.variables().all(|variable| domains.contains(variable, solution[variable.slot()]));
        if let Some(lost) = live.iter().find(|solution| !consistent || !is_kept(solution)) {
            return Err(format!("the propagator loses the solution {:?}", self.instance.arguments_in(lost)));
        }
        if consistent && live.is_empty() && self.open().next().is_none() {
            let values: Vec<_> = self.instance.arguments.iter().map(|&argument| domains.min(argument)).collect();
            return Err(format!("{values:?} is accepted, but is no solution"));
        }
        let has_unused = |variable: Var| {
            domains.values(variable).any(|value| live.iter().all(|solution| solution[variable.slot()] != value))
        };
        self.report.missed += u64::from(consistent && self.variables().any(has_unused));
        Ok(consistent)
    }

    /// Asks why, as learning would: long after the change, and perhaps about only a part of it.
    fn question(&mut self, consistent: bool, random: &mut ChaCha8Rng) -> Verdict {
        let (events, mut facts) = (self.engine.domains.events_above(0).to_vec(), Vec::new());
        if !consistent {
            self.engine.explain_conflict(&mut facts);
            self.judge(&facts, Atom::FALSE, &events)?;
        }
        let inferred = events.iter().enumerate().filter(|(_, event)| event.cause != Cause::Decision);
        for (place, event) in inferred.choose_multiple(random, MOST_QUESTIONS) {
            for effect in [event.atom, part_of(event, random)] {
                facts.clear();
                self.engine.explain((event.cause, event.note), effect, place, &mut facts);
                self.judge(&facts, effect, &events[..place])?;
            }
        }
        Ok(())
    }

    /// The facts must have held after the `earlier` events, and must force the effect.
    fn judge(&mut self, facts: &[Atom], effect: Atom, earlier: &[Event]) -> Verdict {
        self.report.explanations += 1;
        let instance = self.instance;
        let subject = || if effect == Atom::FALSE { "a failure".to_owned() } else { instance.show_atom(effect) };
        for &fact in facts {
            let events = earlier.iter().filter(|event| event.atom.index == fact.index);
            let was_left = |value| events.clone().all(|event| instance.admits(event.atom, value));
            if self.root[fact.slot()].iter().any(|&value| !instance.admits(fact, value) && was_left(value)) {
                return Err(format!(
                    "the explanation of {} gives {}, which was not yet true",
                    subject(),
                    instance.show_atom(fact)
                ));
            }
        }
        match self
            .solutions
            .iter()
            .find(|solution| !self.all_hold(&[effect], solution) && self.all_hold(facts, solution))
        {
            Some(solution) => Err(format!(
                "the explanation of {} is too weak: the solution {:?} agrees with its facts\n  facts: {}",
                subject(),
                instance.arguments_in(solution),
                self.show_atoms(facts)
            )),
            None => Ok(()),
        }
    }
}

/// Something that an event made true, and that was not true before it.
fn part_of(event: &Event, random: &mut ChaCha8Rng) -> Atom {
    let operand = match event.atom.test {
        Test::Within => {
            let some = event.removed() & random.random::<u64>();
            !(if some == 0 { 1 << event.removed().ilog2() } else { some }) as i64
        }
        Test::AtLeast => random.random_range(event.before.min + 1..=event.atom.operand),
        Test::AtMost => random.random_range(event.atom.operand..event.before.max),
        Test::Equal | Test::Unequal => event.atom.operand,
    };
    Atom { operand, ..event.atom }
}
