//! Large neighbourhood search (Shaw, CP 1998): keeps most of a solution, and searches the rest briefly.
//!
//! Each kind of neighbourhood grows while its searches finish and shrinks while they do not. Where
//! what is kept rules out any improvement, some of what is to blame is let go (Prud'homme, Lorca and
//! Jussien, "Explanation-based large neighborhood search", Constraints 19, 2014).

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::neighbourhoods::{Kind, Neighbourhood, Neighbourhoods};
use super::strides::Strides;
use super::worker::{Incumbent, Worker};
use crate::compile::Plan;
use crate::engine::{Analysis, Atom, Domains, Snapshot, Stopped};
use crate::search::branching::seeded;
use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Settings, Statistics, Step};

/// The share of the variables that a kind frees at first, and the factor by which that changes.
const FIRST_SIZE: f64 = 0.1;
const RESIZING: f64 = 1.08;
/// The conflicts allowed in a neighbourhood. One more comes with each few searches that gain nothing.
const CONFLICTS: u64 = 50;
const STALLS_PER_CONFLICT: u64 = 20;
/// How often what is to blame is let go, before a neighbourhood is given up.
const RELEASES: usize = 3;
/// After this many searches without a gain, a solution that is only as good will sometimes do.
const STALLS_BEFORE_SIDEWAYS: u64 = 10;
const SIDEWAYS: f64 = 0.5;
/// How fast a kind's rate of success is forgotten, and how much it adds to the kind's priority.
const FORGETTING: f64 = 0.05;
const REWARD: f64 = 20.0;

/// How one kind of neighbourhood has fared.
struct Record {
    kind: Kind,
    size: f64,
    success: f64,
}

pub(super) struct Lns<'a> {
    plan: &'a Plan,
    learner: Learner<'a>,
    root: Snapshot,
    analysis: Analysis,
    neighbourhoods: Neighbourhoods<'a>,
    records: Vec<Record>,
    turns: Strides,
    /// The solution whose neighbours are searched.
    current: Incumbent,
    best_cost: i64,
    stalls: u64,
    random: ChaCha8Rng,
}

impl<'a> Lns<'a> {
    pub fn new(plan: &'a Plan, mut learner: Learner<'a>, settings: &Settings<'_>) -> Result<Lns<'a>, Stopped> {
        learner.root().propagate()?;
        let (neighbourhoods, mut turns) = (Neighbourhoods::new(plan), Strides::default());
        let records: Vec<Record> =
            neighbourhoods.kinds().map(|kind| Record { kind, size: FIRST_SIZE, success: 0.0 }).collect();
        records.iter().for_each(|_| turns.add(0.0));
        Ok(Lns {
            plan,
            root: learner.root().snapshot(),
            learner,
            analysis: Analysis::default(),
            neighbourhoods,
            records,
            turns,
            current: Incumbent { cost: i64::MAX, assignment: Vec::new() },
            best_cost: i64::MAX,
            stalls: 0,
            random: seeded(settings.seed.unwrap_or(0)),
        })
    }

    /// Searches one neighbourhood, and moves to the solution in it if there is one.
    fn step(&mut self) -> Result<(), Stopped> {
        let (number, work_before) = (self.turns.next(), self.work());
        let Record { kind, size, .. } = self.records[number];
        let neighbourhood = self.neighbourhoods.draw(kind, size, &self.current, &mut self.random);
        let is_sideways = self.stalls > STALLS_BEFORE_SIDEWAYS && self.random.random_bool(SIDEWAYS);
        let step = self.search(neighbourhood, is_sideways)?;
        let cost_before = self.current.cost;
        if step == Step::Solution {
            self.current = Incumbent::read(self.plan, &self.learner.engine().domains);
        }
        let (has_gained, work) = (self.current.cost < cost_before, self.work() - work_before);
        self.stalls = if has_gained { 0 } else { self.stalls + 1 };
        let record = &mut self.records[number];
        record.success += FORGETTING * (f64::from(has_gained) - record.success);
        match step {
            Step::Exhausted => record.size = (size * RESIZING).min(1.0),
            Step::Paused => record.size = size / RESIZING,
            Step::Solution => {}
        }
        self.turns.charge(number, work, 1.0 + REWARD * record.success);
        Ok(())
    }

    fn search(&mut self, neighbourhood: Neighbourhood, is_sideways: bool) -> Result<Step, Stopped> {
        self.learner.restore(&self.root);
        self.learner.guide(&self.current.assignment);
        self.learner.limit_cost(self.current.cost - i64::from(!is_sideways));
        if !self.keep(neighbourhood.kept, neighbourhood.freed.len())? {
            return Ok(Step::Exhausted);
        }
        if is_sideways {
            let domains = &self.learner.engine().domains;
            let open: Vec<Atom> = neighbourhood.freed.into_iter().filter(|&atom| !domains.is_true(atom)).collect();
            let Some(&changed) = open.choose(&mut self.random) else { return Ok(Step::Exhausted) };
            self.learner.add_clause(vec![!changed]);
        }
        self.learner.advance_within(u64::MAX, CONFLICTS + self.stalls / STALLS_PER_CONFLICT)
    }

    /// Makes the atoms hold at the root, but for a few, the first ones first. False if that fails.
    fn keep(&mut self, mut kept: Vec<Atom>, freed: usize) -> Result<bool, Stopped> {
        let engine = self.learner.root();
        if !engine.propagate()? {
            return Ok(false);
        }
        kept.retain(|&atom| !engine.domains.is_false(atom));
        for _ in 0..=RELEASES {
            engine.open_level();
            let are_decided = (0..).zip(&kept).all(|(place, &atom)| engine.domains.decide(atom, place).is_ok());
            if are_decided && engine.propagate()? {
                engine.commit();
                return Ok(true);
            }
            let mut blamed = self.analysis.blame_conflict(engine);
            blamed.sort_unstable();
            blamed.iter().take(1 + freed / 4).for_each(|&place| kept[place as usize] = Atom::TRUE);
            engine.undo_to(0);
        }
        Ok(false)
    }

    fn work(&self) -> u64 {
        self.learner.work() + self.neighbourhoods.work
    }
}

impl Worker for Lns<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        let until = self.work() + work;
        while self.work() < until {
            self.step()?;
            if self.current.cost < self.best_cost {
                self.best_cost = self.current.cost;
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn domains(&self) -> &Domains {
        &self.learner.engine().domains
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        (self.current, self.best_cost, self.stalls) = (incumbent.clone(), incumbent.cost, 0);
    }

    fn effort(&self) -> (u64, Statistics) {
        (self.work(), self.learner.statistics())
    }

    fn promise(&self) -> f64 {
        self.records.iter().map(|record| record.success).fold(0.0, f64::max)
    }
}
