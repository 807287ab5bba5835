//! Depth-first search with full propagation.
//!
//! It branches on the variable with the fewest values for its failure weight (dom/wdeg).
//! Visible variables come first, and one completion of the hidden ones is enough.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::branching::{Adviser, Progress, choose_value, default_order, seeded, share_of};
use super::searcher::{Searcher, Settings, Statistics, Step};
use super::trace::{EventKind, Narrator};
use super::weights::FailureWeights;
use crate::compile::Plan;
use crate::engine::{Atom, Engine, Limits, Stopped, Var};

/// Only this many open variables compete, so that a choice stays cheap in a huge model.
const MOST_CANDIDATES: usize = 1024;
/// The candidates looked at on one way down, which a larger model spreads more thinly.
const MOST_LOOKS: usize = 20_000_000;
/// A failure of a wider constraint says little about any of its variables.
const WIDEST_BLAMED: usize = 32;
/// How much more each failure counts than the one before.
const GROWTH: f64 = 1.01;

/// A choice whose other branch is still to come.
struct Frame {
    atom: Atom,
    first_open: usize,
    on_hidden: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Propagating,
    AtSolution,
    Failed,
}

pub(super) struct DepthFirst<'a> {
    plan: &'a Plan,
    engine: Engine,
    frames: Vec<Frame>,
    state: State,
    /// Visible variables, then hidden ones. Those before `first_open` are fixed.
    order: Vec<Var>,
    first_open: usize,
    is_visible: Vec<bool>,
    /// Each variable's first place in the order, which breaks ties.
    ranks: Vec<u32>,
    weights: FailureWeights,
    suspects: Vec<Var>,
    adviser: Adviser<'a>,
    bound: Atom,
    progress: Progress,
    seed: Option<u64>,
    random: ChaCha8Rng,
    narrator: Option<Narrator<'a>>,
    statistics: Statistics,
    own_work: u64,
}

impl<'a> DepthFirst<'a> {
    pub fn new(plan: &'a Plan, settings: &Settings<'a>) -> DepthFirst<'a> {
        let mut is_visible = vec![plan.objective.is_some(); plan.engine.domains.variable_count()];
        plan.visible.iter().for_each(|variable| is_visible[variable.slot()] = true);
        let mut ranks = vec![0; is_visible.len()];
        (0..).zip(plan.visible.iter().chain(&plan.hidden)).for_each(|(rank, variable)| ranks[variable.slot()] = rank);
        DepthFirst {
            plan,
            engine: plan.engine.clone(),
            frames: Vec::new(),
            state: State::Failed,
            order: Vec::new(),
            first_open: 0,
            ranks,
            weights: FailureWeights::new(vec![0.0; is_visible.len()]),
            suspects: Vec::new(),
            adviser: Adviser::new(if plan.is_free { &[] } else { &plan.phases }),
            is_visible,
            bound: Atom::TRUE,
            progress: Progress::default(),
            seed: settings.seed,
            random: seeded(0),
            narrator: settings.tracer.map(|tracer| Narrator::new(tracer, plan)),
            statistics: Statistics::default(),
            own_work: 0,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The best open variable among the first `end` of the order.
    fn most_constrained(&mut self, end: usize) -> Option<Var> {
        let domains = &self.engine.domains;
        let mut best = (f64::INFINITY, 0, None);
        let (mut place, candidates) = (self.first_open, (MOST_LOOKS / end.max(1)).clamp(1, MOST_CANDIDATES));
        while place < end.min(self.first_open + candidates) {
            let variable = self.order[place];
            if domains.is_fixed(variable) {
                self.order.swap(place, self.first_open);
                self.first_open += 1;
            } else {
                let score = domains.size(variable) as f64 / self.weights.smoothed(variable.slot());
                if score <= best.0 {
                    let tie_break =
                        if self.seed.is_some() { self.random.random() } else { self.ranks[variable.slot()] };
                    if (score, tie_break) < (best.0, best.1) {
                        best = (score, tie_break, Some(variable));
                    }
                }
            }
            place += 1;
            self.own_work += 1;
        }
        best.2
    }

    fn choose(&mut self) -> Option<Atom> {
        let plan = self.plan;
        for (visible_only, end) in [(true, plan.visible.len()), (false, self.order.len())] {
            let eligible = |variable: Var| !visible_only || self.is_visible[variable.slot()];
            let weight = |variable: Var| self.weights.smoothed(variable.slot());
            let advice = self.adviser.next(&self.engine.domains, weight, eligible, &mut self.own_work);
            let choice = advice.or_else(|| {
                let variable = self.most_constrained(end)?;
                Some((variable, default_order(plan, variable, self.seed.is_some())))
            });
            if let Some((variable, order)) = choice {
                let domains = &self.engine.domains;
                if let Some(value) = plan.preferred(variable).filter(|&value| domains.contains(variable, value)) {
                    return Some(domains.equal(variable, value));
                }
                return Some(choose_value(variable, order, &self.engine.domains, &mut self.random));
            }
        }
        None
    }

    fn descend(&mut self, atom: Atom) {
        self.progress.descend(share_of(atom, &self.engine.domains));
        self.narrator
            .iter_mut()
            .for_each(|narrator| narrator.choice(EventKind::Try, atom, self.frames.len(), &self.engine));
        self.frames.push(Frame { atom, first_open: self.first_open, on_hidden: !self.is_visible[atom.slot()] });
        self.statistics.nodes += 1;
        self.engine.open_level();
        self.engine.domains.decide(atom, 0).expect("a choice is open");
    }

    /// Turns to the other branch of the latest choice. False if there is none.
    fn backtrack(&mut self) -> bool {
        self.progress.finish_branch();
        while self.frames.pop_if(|frame| frame.on_hidden && self.state == State::AtSolution).is_some() {
            self.progress.finish_branch();
        }
        let Some(frame) = self.frames.pop() else { return false };
        self.first_open = frame.first_open;
        self.engine.undo_to(self.frames.len() + 1);
        self.adviser.undo_to(self.frames.len() + 1);
        self.narrator
            .iter_mut()
            .for_each(|narrator| narrator.choice(EventKind::StepBack, !frame.atom, self.frames.len(), &self.engine));
        let domains = &mut self.engine.domains;
        let consistent = domains.decide(!frame.atom, 0).and_then(|()| domains.decide(self.bound, 0)).is_ok();
        self.state = if consistent { State::Propagating } else { State::Failed };
        true
    }

    fn blame(&mut self) {
        self.statistics.failures += 1;
        self.engine.suspects(WIDEST_BLAMED, &mut self.suspects);
        self.suspects.iter().for_each(|variable| self.weights.bump(variable.slot(), 1.0));
        self.weights.age(GROWTH);
        if let Some(frame) = self.frames.last() {
            self.weights.bump(frame.atom.slot(), 1.0);
        }
    }
}

impl Searcher for DepthFirst<'_> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        self.narrator.iter_mut().for_each(Narrator::start);
        self.engine.restart(limits);
        self.progress.restart();
        self.frames.clear();
        self.order.clear();
        self.order.extend(self.plan.visible.iter().chain(&self.plan.hidden));
        self.weights.reset(std::iter::repeat(0.0));
        self.adviser.undo_to(0);
        (self.first_open, self.bound) = (0, Atom::TRUE);
        self.random = seeded(self.seed.unwrap_or(0));
        let consistent = assumptions.iter().all(|&atom| self.engine.domains.decide(atom, 0).is_ok());
        self.state = if consistent { State::Propagating } else { State::Failed };
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        while self.work() < until {
            if self.state != State::Propagating {
                if !self.backtrack() {
                    return Ok(Step::Exhausted);
                }
                continue;
            }
            let consistent = self.engine.propagate()?;
            self.narrator
                .iter_mut()
                .for_each(|narrator| narrator.consequences(consistent, self.frames.len(), &self.engine));
            if !consistent {
                self.blame();
                self.state = State::Failed;
            } else if let Some(atom) = self.choose() {
                self.descend(atom);
            } else {
                self.narrator.iter_mut().for_each(|narrator| narrator.solution(&self.engine));
                self.state = State::AtSolution;
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn read(&self, values: &mut Vec<i64>) {
        self.plan.read(&self.engine.domains, values);
    }

    fn work(&self) -> u64 {
        self.engine.work() + self.own_work
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn cost(&self) -> i64 {
        self.plan.cost(&self.engine.domains)
    }

    fn require_better(&mut self, cost: i64, _: &[i64]) {
        self.bound = self
            .plan
            .objective
            .as_ref()
            .map_or(Atom::TRUE, |objective| !self.engine.domains.at_least(objective.variable, cost));
        if self.state == State::Propagating && self.engine.domains.decide(self.bound, 0).is_err() {
            self.state = State::Failed;
        }
    }

    fn progress(&self) -> f64 {
        self.progress.done()
    }
}
