//! Tasks that share a resource: `no_overlap` and `cumulative`.
//!
//! Two tasks that cannot run together get a Boolean for their order, which search decides and learns
//! from. The propagators add what no pair can see.

mod activity;
mod edge_finding;
mod timetable;

use super::redundant::redundant;
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Expr, Registry};
use edge_finding::Disjunctive;
use timetable::Cumulative;

/// With more tasks than this on one resource, their pairs take too much room.
const MOST_PAIRED: usize = 150;

pub(super) fn register(registry: &mut Registry) {
    registry.define("no_overlap(starts, durations, present?)", "the tasks run one at a time", |arguments| {
        Ok(Expr::no_overlap(read_tasks(arguments, 2)?))
    });
    let signature = "cumulative(starts, durations, needs, capacity, present?)";
    registry.define(signature, "the running tasks never need more than the capacity", |arguments| {
        let tasks = read_tasks(arguments, 4)?;
        let needs = amounts(arguments, 2, tasks.len())?;
        Ok(Expr::cumulative(tasks.into_iter().zip(needs), arguments.expr(3)?))
    });
}

fn read_tasks(arguments: &Arguments<'_>, presence: usize) -> Result<Vec<Task>> {
    let starts = arguments.list(0)?;
    let durations = amounts(arguments, 1, starts.len())?;
    let present =
        if arguments.has(presence) { arguments.conditions(presence)? } else { vec![true.into(); starts.len()] };
    let present = of_length(present, presence, starts.len())?;
    let parts = starts.into_iter().zip(durations).zip(present);
    Ok(parts.map(|((start, duration), present)| Task { start, duration, present }).collect())
}

/// An argument's entries, which must be one for each of `length` things.
pub(super) fn of_length<T>(entries: Vec<T>, position: usize, length: usize) -> Result<Vec<T>> {
    if entries.len() != length {
        let message = format!("this list has {} entries, but it goes with one of {length}", entries.len());
        return Err(Error::new(message).in_argument(position));
    }
    Ok(entries)
}

/// A list of durations, needs or sizes.
pub(super) fn amounts(arguments: &Arguments<'_>, position: usize, length: usize) -> Result<Vec<Expr>> {
    let amounts = of_length(arguments.list(position)?, position, length)?;
    match amounts.iter().position(|amount| amount.as_constant().is_some_and(i64::is_negative)) {
        Some(place) => Err(Error::new(format!("entry {} of this list is negative", place + 1)).in_argument(position)),
        None => Ok(amounts),
    }
}

/// Something that runs from its start for its duration, if it is present.
///
/// ```
/// use csp::{Expr, Model, Solver, Task};
///
/// let mut model = Model::new();
/// let starts = model.array("start", 3, 0..=4);
/// model.require(Expr::no_overlap(starts.iter().map(|start| Task::new(start, 2))));
/// assert_eq!(Solver::new(&model).count()?.to_string(), "6");
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Task {
    start: Expr,
    duration: Expr,
    present: Expr,
}

impl Task {
    /// A task that is present. One of duration 0 overlaps nothing, and none may be negative.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Task {
        Task { start: start.into(), duration: duration.into(), present: true.into() }
    }

    /// This task, left out where the condition is false.
    pub fn present_if(self, condition: impl Into<Expr>) -> Task {
        Task { present: self.present & condition.into(), ..self }
    }

    pub(super) fn precedes(&self, other: &Task) -> Expr {
        (&self.start + &self.duration).at_most(&other.start)
    }

    pub(super) fn duration(&self) -> &Expr {
        &self.duration
    }

    /// The length of all the time in which any of these could run.
    pub(super) fn span<'a>(tasks: impl Iterator<Item = &'a Task> + Clone) -> i64 {
        let first = tasks.clone().map(|task| task.start.bounds().0).min().unwrap_or(0);
        let last = tasks.map(|task| task.start.bounds().1.saturating_add(task.duration.bounds().1)).max().unwrap_or(0);
        last.saturating_sub(first).max(0)
    }
}

/// A task, and what it takes of the resource while it is present.
struct Use {
    task: Task,
    need: Expr,
}

impl Use {
    /// The least that it needs, if it needs anything.
    fn least(&self) -> i128 {
        self.need.bounds().0.max(1).into()
    }

    fn is_active(&self) -> Expr {
        &self.task.present & self.need.at_least(1) & self.task.duration.at_least(1)
    }
}

impl Expr {
    /// True if no two of the present tasks run at the same time.
    pub fn no_overlap(tasks: impl IntoIterator<Item = Task>) -> Expr {
        Expr::cumulative(tasks.into_iter().map(|task| (task, 1)), 1)
    }

    /// True if the tasks that run at any time, each with its need, take no more than the capacity.
    /// Neither a need nor the capacity may be negative.
    pub fn cumulative(tasks: impl IntoIterator<Item = (Task, impl Into<Expr>)>, capacity: impl Into<Expr>) -> Expr {
        let mut uses: Vec<Use> = tasks.into_iter().map(|(task, need)| Use { task, need: need.into() }).collect();
        let capacity: Expr = capacity.into();
        let mut parts = vec![capacity.at_least(0)];
        for one @ Use { task, need } in &uses {
            parts.push(task.present.implies(task.start.is_defined() & task.duration.at_least(0) & need.at_least(0)));
            parts.push(one.is_active().implies(need.at_most(&capacity)));
        }
        uses.retain(|one| one.is_active().as_constant() != Some(0));
        let (most, count) = (i128::from(capacity.bounds().1), uses.len());
        let pairs =
            || uses.iter().enumerate().flat_map(|(place, one)| uses[..place].iter().map(move |other| (other, one)));
        let is_exclusive = |(one, other): &(&Use, &Use)| one.least() + other.least() > most;
        if count <= MOST_PAIRED {
            parts.extend(pairs().filter(is_exclusive).map(|(one, other)| {
                Expr::any([
                    !one.is_active(),
                    !other.is_active(),
                    one.task.precedes(&other.task),
                    other.task.precedes(&one.task),
                ])
            }));
            let large: Vec<&Use> = uses.iter().filter(|one| 2 * one.least() > most).collect();
            if large.len() > 2 {
                let arguments =
                    large.iter().flat_map(|one| [one.task.start.total(), one.task.duration.total(), one.is_active()]);
                parts.push(redundant(Disjunctive, arguments));
            }
        }
        if count > MOST_PAIRED || !pairs().all(|pair| is_exclusive(&pair)) {
            let arguments = |one: &Use| {
                [one.task.start.total(), one.task.duration.total(), one.task.present.choose(one.need.total(), 0)]
            };
            parts.push(Expr::holds(Cumulative, uses.iter().flat_map(arguments).chain([capacity])));
        }
        Expr::all(parts)
    }
}
