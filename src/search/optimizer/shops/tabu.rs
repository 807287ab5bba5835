//! Tabu search on the critical path (Nowicki and Smutnicki, 1996), with the moves and estimates of
//! Balas and Vazacopoulos ("Guided local search with shifting bottleneck for job shop scheduling", 1998).
//!
//! A move takes a task to or from an end of its block: a run of critical tasks on one machine.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::schedule::Schedule;

/// For how many steps two tasks may not return to their old order.
const TENURE: std::ops::Range<u64> = 6..14;
/// After this many steps without a gain, it goes back to the best schedule.
const PATIENCE: u64 = 20_000;
/// The work of a step for each task, and of an estimate for each task that it moves.
const STEP_WORK: u64 = 2;
const ESTIMATE_WORK: u64 = 2;

/// The first or the last of some neighbours in the critical path goes to their other end.
#[derive(Clone, Copy)]
struct Move {
    first: usize,
    last: usize,
    is_forward: bool,
}

pub(super) struct Tabu<'a> {
    current: Schedule<'a>,
    pub best: Schedule<'a>,
    /// By task, and by the place of another on its machine: until which step the first may not overtake.
    forbidden: Vec<Vec<u64>>,
    places: Vec<usize>,
    steps: u64,
    last_gain: u64,
    path: Vec<usize>,
    /// The tasks of a move in their new order, and their new heads.
    moved: Vec<usize>,
    heads: Vec<i64>,
    pub work: u64,
}

impl<'a> Tabu<'a> {
    pub fn new(start: Schedule<'a>) -> Tabu<'a> {
        let tasks = &start.shop.tasks;
        let mut sizes = vec![0; tasks.len()];
        let mut places = Vec::new();
        for task in tasks {
            places.push(sizes[task.machine]);
            sizes[task.machine] += 1;
        }
        let forbidden = tasks.iter().map(|task| vec![0; sizes[task.machine]]).collect();
        let (steps, last_gain, path, moved, heads, work) = Default::default();
        Tabu { current: start.clone(), best: start, forbidden, places, steps, last_gain, path, moved, heads, work }
    }

    pub fn go_to(&mut self, schedule: Schedule<'a>) {
        (self.current, self.best, self.last_gain) = (schedule.clone(), schedule, self.steps);
    }

    pub fn step(&mut self, random: &mut ChaCha8Rng) {
        self.steps += 1;
        self.work += STEP_WORK * self.places.len() as u64;
        self.find_critical_path(random);
        let moves = self.moves();
        let mut chosen = (i64::MAX, 0, moves.choose(random).copied());
        for &candidate in &moves {
            let estimate = self.estimate(candidate);
            let is_tabu =
                || self.overtakings(candidate).any(|(one, other)| self.forbidden[one][self.places[other]] > self.steps);
            if estimate <= chosen.0 && (estimate < self.best.makespan || !is_tabu()) {
                let ties = if estimate == chosen.0 { chosen.1 + 1 } else { 1 };
                chosen = (estimate, ties, if random.random_ratio(1, ties) { Some(candidate) } else { chosen.2 });
            }
        }
        let has_moved = chosen.2.is_some_and(|chosen| self.make(chosen, random));
        if has_moved && self.current.makespan <= self.best.makespan {
            self.last_gain = if self.current.makespan < self.best.makespan { self.steps } else { self.last_gain };
            self.best.clone_from(&self.current);
        } else if !has_moved || self.steps - self.last_gain > PATIENCE {
            self.go_to(self.best.clone());
        }
    }

    fn find_critical_path(&mut self, random: &mut ChaCha8Rng) {
        let (schedule, tasks) = (&self.current, &self.current.shop.tasks);
        let is_last = |&task: &usize| schedule.heads[task] + tasks[task].delivery == schedule.makespan;
        let mut last = (0..tasks.len()).filter(is_last).choose(random);
        self.path.clear();
        while let Some(task) = last {
            self.path.push(task);
            let on_machine = schedule.previous[task].map(|before| (before, tasks[before].duration));
            let arcs = tasks[task].predecessors.iter().copied().chain(on_machine);
            let tight = arcs.filter(|&(before, gap)| schedule.heads[before] + gap == schedule.heads[task]);
            last = tight.map(|arc| arc.0).choose(random);
        }
        self.path.reverse();
    }

    /// Those that surely make no cycle.
    fn moves(&self) -> Vec<Move> {
        let (mut moves, mut first) = (Vec::new(), 0);
        for block in self.path.chunk_by(|&one, &other| self.current.next[one] == Some(other)) {
            let last = first + block.len() - 1;
            let spans =
                (first + 1..=last).map(|inner| (first, inner)).chain((first + 1..last).map(|inner| (inner, last)));
            for (first, last) in spans {
                let ways = &[true, false][..if last == first + 1 { 1 } else { 2 }];
                moves.extend(
                    ways.iter().map(|&is_forward| Move { first, last, is_forward }).filter(|&way| self.is_safe(way)),
                );
            }
            first = last + 1;
        }
        moves
    }

    /// A path from one task to another would show in their heads and tails.
    fn is_safe(&self, Move { first, last, is_forward }: Move) -> bool {
        let (schedule, tasks, first, last) =
            (&self.current, &self.current.shop.tasks, self.path[first], self.path[last]);
        let are_apart = |from: usize, to: usize| {
            from != to && (schedule.heads[from] >= schedule.heads[to] || schedule.tails[from] <= schedule.tails[to])
        };
        if is_forward {
            tasks[first].successors.iter().all(|&(after, _)| are_apart(after, last))
        } else {
            tasks[last].predecessors.iter().all(|&(before, _)| are_apart(first, before))
        }
    }

    /// The pairs whose first task gets ahead of the second.
    fn overtakings(&self, Move { first, last, is_forward }: Move) -> impl Iterator<Item = (usize, usize)> + '_ {
        let pair = move |place: usize| if is_forward { (place + 1, first) } else { (last, place) };
        (first..last).map(pair).map(|(one, other)| (self.path[one], self.path[other]))
    }

    fn arrange(&mut self, Move { first, last, is_forward }: Move) {
        self.moved.clear();
        self.moved.extend_from_slice(&self.path[first..=last]);
        if is_forward { self.moved.rotate_left(1) } else { self.moved.rotate_right(1) }
    }

    /// The longest path through the moved tasks, if no other head or tail changed.
    fn estimate(&mut self, candidate: Move) -> i64 {
        self.arrange(candidate);
        self.work += 8 + ESTIMATE_WORK * self.moved.len() as u64;
        let (schedule, tasks) = (&self.current, &self.current.shop.tasks);
        let mut free = schedule.previous[self.path[candidate.first]].map_or(i64::MIN, |before| schedule.end(before));
        self.heads.clear();
        for &task in &self.moved {
            self.heads.push(free.max(schedule.job_head(task)));
            free = free.max(schedule.job_head(task)) + tasks[task].duration;
        }
        let (mut tail, mut longest) =
            (schedule.next[self.path[candidate.last]].map_or(i64::MIN, |after| schedule.tails[after]), i64::MIN);
        for (&task, &head) in self.moved.iter().zip(&self.heads).rev() {
            tail = schedule.job_tail(task).max(tail + tasks[task].duration);
            longest = longest.max(head + tail);
        }
        longest
    }

    fn make(&mut self, chosen: Move, random: &mut ChaCha8Rng) -> bool {
        let until = self.steps + random.random_range(TENURE.start..TENURE.end);
        for (one, other) in self.overtakings(chosen).collect::<Vec<_>>() {
            self.forbidden[other][self.places[one]] = until;
        }
        self.arrange(chosen);
        self.current.reorder(&self.path[chosen.first..=chosen.last], &self.moved);
        self.current.evaluate()
    }
}
