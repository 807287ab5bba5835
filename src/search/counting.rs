//! Counting: independent parts multiply, and a long count is cut into cubes for threads or machines.

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

use super::auto::Auto;
use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use super::textbook::Textbook;
use crate::compile::{Job, Plan};
use crate::engine::{Atom, Stopped, Var};
use crate::model::{Expr, Model};

/// Enough cubes that threads finish together, and shares come out even.
const CUBES_PER_SHARE: usize = 256;
const MOST_CUBES: usize = 1 << 18;
/// Work between two looks at whether a count should be cut up.
const PROBE: u64 = 200_000;
/// Work after which a count with few solutions is cut up, if depth-first search is doing well.
const PATIENCE: u64 = 20_000_000;

/// A number of solutions, of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub(crate) value: BigUint,
    pub(crate) stopped: Option<Stopped>,
    pub(crate) statistics: Statistics,
}

impl Count {
    /// The number, if it is exact and fits.
    pub fn exact(&self) -> Option<u128> {
        u128::try_from(&self.value).ok().filter(|_| self.stopped.is_none())
    }

    /// What cut the count short, so that it is only a lower bound.
    pub fn stopped(&self) -> Option<Stopped> {
        self.stopped
    }

    /// How much searching it took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

/// The number, with "at least" before it if it is not exact.
impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.stopped.is_some() { "at least " } else { "" }, self.value)
    }
}

/// One of several disjoint shares of some work, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub number: usize,
    pub count: usize,
}

impl Part {
    pub const WHOLE: Part = Part { number: 0, count: 1 };

    pub fn includes(self, item: usize) -> bool {
        item % self.count == self.number
    }
}

pub(super) struct Counter<'a> {
    pub settings: Settings<'a>,
    pub threads: usize,
    /// Told the share of the count that is done.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
}

/// What has been counted so far.
#[derive(Default)]
struct Tally {
    solutions: u64,
    statistics: Statistics,
}

impl Counter<'_> {
    pub fn count(&self, model: &Model, part: Part) -> Count {
        let mut count = Count { value: 1u8.into(), stopped: None, statistics: Statistics::default() };
        if self.settings.search.is_textbook() {
            let mut tally = Tally::default();
            let stopped = self.count_by_textbook(model, part, &mut tally).err();
            return Count { value: tally.solutions.into(), stopped, statistics: tally.statistics };
        }
        let mut components = components(model);
        // The largest comes last: it is the one to share out, and any other may end the count at 0.
        components.sort_by_key(|(variables, conditions)| (!conditions.is_empty(), variables.len()));
        let last = components.len() - 1;
        let mut factors = Vec::new();
        for (place, (variables, conditions)) in components.into_iter().enumerate() {
            let mut tally = Tally::default();
            if place < last && conditions.is_empty() {
                let size = |&variable: &usize| model.declaration_of(variable).domain.size();
                tally.solutions = variables
                    .iter()
                    .map(|variable| if model.is_visible(*variable) { size(variable) } else { size(variable).min(1) })
                    .product();
            } else {
                let plan = Job::over(model, variables, conditions).compile(&self.settings.limits);
                count.stopped = plan
                    .and_then(|plan| self.count_plan(&plan, if place == last { part } else { Part::WHOLE }, &mut tally))
                    .err();
            }
            count.statistics += tally.statistics;
            // Until every part is known to have a solution, nothing is known of the whole.
            if tally.solutions == 0 || count.stopped.is_some() && place < last {
                return Count { value: 0u8.into(), ..count };
            }
            factors.push(tally.solutions);
        }
        Count { value: product(&factors), ..count }
    }

    fn count_by_textbook(&self, model: &Model, part: Part, tally: &mut Tally) -> Result<(), Stopped> {
        let mut search = Textbook::new(model, false, &self.settings)?;
        search.keep_share(part.number as u64, part.count as u64);
        let outcome = search.count_rest(&mut tally.solutions);
        tally.statistics = search.statistics();
        outcome
    }

    fn count_plan(&self, plan: &Plan, part: Part, tally: &mut Tally) -> Result<(), Stopped> {
        if part == Part::WHOLE {
            let mut search = Auto::new(plan, &self.settings);
            let finished = self.probe(&mut search, &mut tally.solutions);
            tally.statistics = search.statistics();
            if finished? {
                return Ok(());
            }
        }
        let cubes = cubes(plan, (CUBES_PER_SHARE * part.count).min(MOST_CUBES), &self.settings)?;
        let cubes: Vec<_> =
            cubes.into_iter().enumerate().filter(|&(number, _)| part.includes(number)).map(|(_, cube)| cube).collect();
        let (next, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let (mut search, mut solutions) = (Auto::new(plan, &self.settings).without_learning(), 0);
            let outcome = std::iter::from_fn(|| cubes.get(next.fetch_add(1, Ordering::Relaxed))).try_for_each(|cube| {
                search.start(cube, &self.settings.limits);
                search.count_rest(&mut solutions)?;
                self.report((finished.fetch_add(1, Ordering::Relaxed) + 1) as f64 / cubes.len() as f64);
                Ok(())
            });
            (solutions, search.statistics(), outcome)
        };
        let results: Vec<_> = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..self.threads.min(cubes.len())).map(|_| scope.spawn(work)).collect();
            let own = work();
            helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .chain([own])
                .collect()
        });
        results.iter().for_each(|result| tally.statistics += result.1);
        tally.solutions = tally.solutions.max(results.iter().map(|result| result.0).sum());
        results.into_iter().try_for_each(|result| result.2)
    }

    /// Counts on one thread, with learning at hand. False if it is better to start again with cubes.
    fn probe(&self, search: &mut Auto<'_>, solutions: &mut u64) -> Result<bool, Stopped> {
        let may_cut = self.settings.tracer.is_none() && self.settings.search != Search::Learn;
        search.start(&[], &self.settings.limits);
        let (start, mut look) = (search.work(), search.work() + PROBE);
        loop {
            match search.advance(look)? {
                Step::Solution => *solutions += 1,
                Step::Exhausted => return Ok(true),
                Step::Paused if may_cut && search.progress() < 0.2 && search.has_settled(look - start > PATIENCE) => {
                    return Ok(false);
                }
                Step::Paused => {
                    look = search.work() + PROBE;
                    self.report(search.progress());
                }
            }
        }
    }

    fn report(&self, done: f64) {
        self.progress.iter().for_each(|progress| progress(done));
    }
}

/// A balanced product keeps the big multiplications few.
fn product(factors: &[u64]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        &[only] => only.into(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

/// The sets of variables that no condition links, each with its conditions. One has no variables.
fn components(model: &Model) -> Vec<(Vec<usize>, Vec<Expr>)> {
    fn leader(leaders: &mut [usize], mut variable: usize) -> usize {
        while leaders[variable] != variable {
            leaders[variable] = leaders[leaders[variable]];
            variable = leaders[variable];
        }
        variable
    }
    let nowhere = model.variable_count();
    let mut leaders: Vec<usize> = (0..=nowhere).collect();
    let mut anchored = Vec::new();
    for condition in model.conditions() {
        let variables = condition.variables();
        for pair in variables.windows(2) {
            let (one, other) = (leader(&mut leaders, pair[0]), leader(&mut leaders, pair[1]));
            leaders[one.max(other)] = one.min(other);
        }
        anchored.push((variables.first().copied().unwrap_or(nowhere), condition));
    }
    let mut components = vec![(Vec::new(), Vec::new()); nowhere + 1];
    (0..nowhere).for_each(|variable| components[leader(&mut leaders, variable)].0.push(variable));
    anchored.into_iter().for_each(|(anchor, condition)| components[leader(&mut leaders, anchor)].1.push(condition));
    components[nowhere].1.push(true.into());
    components.retain(|(variables, conditions)| !variables.is_empty() || !conditions.is_empty());
    components
}

/// Disjoint sets of assumptions that cover every solution, found breadth first. They depend on
/// nothing but the plan and `wanted`.
fn cubes(plan: &Plan, wanted: usize, settings: &Settings<'_>) -> Result<Vec<Vec<Atom>>, Stopped> {
    let mut engine = plan.engine.clone();
    engine.limits.clone_from(&settings.limits);
    let (mut open, mut complete) = (VecDeque::from([Vec::new()]), Vec::new());
    for _ in 0..wanted * 16 {
        let wants_more = open.len() + complete.len() < wanted;
        let Some(cube) = wants_more.then(|| open.pop_front()).flatten() else { break };
        engine.undo_to(0);
        engine.open_level();
        if cube.iter().any(|&atom| engine.domains.decide(atom, 0).is_err()) || !engine.propagate()? {
            continue;
        }
        let domains = &engine.domains;
        let candidates = plan.visible.iter().copied().filter(|&variable| !domains.is_fixed(variable));
        let branches = |variable: Var| match (domains.min(variable), domains.max(variable)) {
            _ if domains.extent(variable).is_narrow() => {
                domains.values(variable).map(|value| domains.equal(variable, value)).collect()
            }
            (min, max) => [true, false]
                .map(|low| domains.at_most(variable, min + (max.abs_diff(min) / 2) as i64).signed(low))
                .to_vec(),
        };
        match candidates.min_by_key(|&variable| domains.size(variable)).map(branches) {
            Some(atoms) => open.extend(atoms.into_iter().map(|atom| [&cube[..], &[atom]].concat())),
            None => complete.push(cube),
        }
    }
    Ok(open.into_iter().chain(complete).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Loader, Registry, Solver};

    const SOURCES: [(&str, u128); 4] = [
        ("var q[1..8] in 1..8; all_different(q); different_diagonals(q)", 92),
        ("var x, y in 0..99; hidden var h in 0..9; x + y <= h; var free in 1..3", 165),
        ("var x, y in 1..3", 9),
        ("var x in 1..1", 1),
    ];

    #[test]
    fn shares_add_up() {
        for (source, expected) in SOURCES {
            let model = Loader::new(&Registry::standard()).text(source).unwrap();
            for search in [Search::Auto, Search::Propagate, Search::Learn, Search::Forward] {
                let solver = Solver::new(&model).search(search).threads(2);
                for count in [2, 5] {
                    let share = |number| solver.count_part(Part { number, count }, None).unwrap().exact().unwrap();
                    assert_eq!((0..count).map(share).sum::<u128>(), expected, "{source} under {search:?}");
                }
            }
        }
    }

    #[test]
    fn each_solution_lies_in_one_cube() {
        for (source, _) in SOURCES {
            let model = Loader::new(&Registry::standard()).text(source).unwrap();
            let solver = Solver::new(&model);
            let plan = solver.plan().unwrap();
            let cubes = cubes(plan, 40, &Settings::default()).unwrap();
            for solution in solver.solutions() {
                let mut domains = plan.engine.domains.clone();
                for (&view, value) in plan.views.iter().zip(solution.unwrap().values) {
                    domains.fix(view, value).unwrap();
                }
                assert_eq!(cubes.iter().filter(|cube| cube.iter().all(|&atom| domains.is_true(atom))).count(), 1);
            }
        }
    }
}
