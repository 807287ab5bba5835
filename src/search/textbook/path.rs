//! The choices on the way down a backtracking search.
//!
//! A recursive search cannot pause at a solution, so it returns, and later *replays* the way to that solution
//! in silence before it goes on.

use std::ops::ControlFlow::{self, Break, Continue};

use rand_chacha::ChaCha8Rng;

use super::network::{Halt, Network};
use super::value_order::Untried;
use super::variable_order::pick;
use crate::model::ValueSet;
use crate::search::branching::seeded;
use crate::search::method::{Pick, Try};
use crate::search::searcher::Settings;
use crate::search::trace::{EventKind, Reason};

struct Choice {
    variable: usize,
    /// The value being tried, and the others. Before the first there is neither.
    tried: Option<(i64, Untried)>,
}

pub(super) struct Path {
    choices: Vec<Choice>,
    pick: Pick,
    order: Try,
    random: Option<ChaCha8Rng>,
    /// Only solutions that cost less are reported.
    pub cost_to_beat: Option<i64>,
    /// While this is set, solutions are counted here instead of ending the search.
    pub count: Option<u64>,
}

impl Path {
    pub fn new(settings: &Settings<'_>) -> Path {
        let (pick, order) = (settings.pick, settings.order);
        Path { choices: Vec::new(), pick, order, random: settings.seed.map(seeded), cost_to_beat: None, count: None }
    }

    /// None if every variable has a value.
    pub fn next_variable(&mut self, network: &mut Network<'_>) -> Option<usize> {
        if !network.is_replaying {
            self.choices.push(Choice { variable: pick(network, self.pick)?, tried: None });
        }
        self.choices.get(network.depth()).map(|choice| choice.variable)
    }

    /// The next value to try for the current variable, or `None` when it is time to step back.
    pub fn next_value(&mut self, network: &mut Network<'_>) -> ControlFlow<Halt, Option<i64>> {
        let Choice { variable, tried } = &mut self.choices[network.depth()];
        if network.is_replaying {
            return Continue(tried.as_ref().map(|(value, _)| *value));
        }
        network.check_limits()?;
        let mut untried = match tried.take() {
            Some((_, untried)) => untried,
            None => Untried::new(network, *variable, self.order)?,
        };
        if let Some(value) = untried.take(self.random.as_mut()) {
            *tried = Some((value, untried));
            return Continue(Some(value));
        }
        self.choices.pop();
        if let (Some(previous), Some(tracer)) = (self.choices.last(), network.tracer()) {
            tracer.step_back(network.depth() - 1, previous.variable);
        }
        Continue(None)
    }

    pub fn report_solution(&mut self, network: &mut Network<'_>) -> ControlFlow<Halt> {
        if std::mem::take(&mut network.is_replaying) {
            return Continue(());
        }
        if self.cost_to_beat.is_some_and(|best| network.cost() >= best) {
            network.statistics.failures += 1;
            network.tracer().inspect(|tracer| tracer.broken(network.depth(), &tracer.names([Reason::Objective])));
            return Continue(());
        }
        network.tracer().inspect(|tracer| tracer.say(EventKind::Solution, network.depth(), "solution"));
        // Other values of the hidden variables would give the same solution again.
        for (_, untried) in self.choices[network.problem.visible..].iter_mut().flat_map(|choice| &mut choice.tried) {
            *untried = Untried::Set(ValueSet::default());
        }
        if let Some(count) = &mut self.count {
            *count += 1;
            return Continue(());
        }
        network.is_replaying = true;
        Break(Halt::Solution)
    }
}
