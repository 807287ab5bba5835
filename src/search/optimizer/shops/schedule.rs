//! An order of the tasks on each machine, and the longest paths through it.

use crate::compile::Shop;

#[derive(Clone)]
pub(super) struct Schedule<'a> {
    pub shop: &'a Shop,
    /// By task: the one before it on its machine, and the one after.
    pub previous: Vec<Option<usize>>,
    pub next: Vec<Option<usize>>,
    /// The earliest start, and the longest path from the start to the objective.
    pub heads: Vec<i64>,
    pub tails: Vec<i64>,
    pub makespan: i64,
    /// Each task comes after all that it waits for.
    order: Vec<usize>,
    waiting: Vec<usize>,
}

impl<'a> Schedule<'a> {
    /// The order in which tasks with these starts run.
    pub fn new(shop: &'a Shop, starts: &[i64]) -> Option<Schedule<'a>> {
        let count = shop.tasks.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&task| (shop.tasks[task].machine, starts[task]));
        let (mut previous, mut next) = (vec![None; count], vec![None; count]);
        for pair in order.windows(2).filter(|pair| shop.tasks[pair[0]].machine == shop.tasks[pair[1]].machine) {
            (next[pair[0]], previous[pair[1]]) = (Some(pair[1]), Some(pair[0]));
        }
        let (heads, tails, waiting) = (vec![0; count], vec![0; count], vec![0; count]);
        let mut schedule = Schedule { shop, previous, next, heads, tails, makespan: 0, order, waiting };
        schedule.evaluate().then_some(schedule)
    }

    /// A task's head, but for its machine.
    #[inline]
    pub fn job_head(&self, task: usize) -> i64 {
        let task = &self.shop.tasks[task];
        task.predecessors.iter().fold(task.release, |head, &(before, gap)| head.max(self.heads[before] + gap))
    }

    #[inline]
    pub fn job_tail(&self, task: usize) -> i64 {
        let task = &self.shop.tasks[task];
        task.successors.iter().fold(task.delivery, |tail, &(after, gap)| tail.max(self.tails[after] + gap))
    }

    #[inline]
    pub fn end(&self, task: usize) -> i64 {
        self.heads[task] + self.shop.tasks[task].duration
    }

    /// Gives some neighbours on one machine another order. `old` is the one that they have.
    pub fn reorder(&mut self, old: &[usize], new: &[usize]) {
        let (mut before, after) = (self.previous[old[0]], self.next[old[old.len() - 1]]);
        for task in new.iter().copied().map(Some).chain([after]) {
            if let Some(task) = task {
                self.previous[task] = before;
            }
            if let Some(before) = before {
                self.next[before] = task;
            }
            before = task;
        }
    }

    /// Finds the heads and tails in O(n), by Kahn's topological sort. False if there is a cycle.
    pub fn evaluate(&mut self) -> bool {
        let tasks = &self.shop.tasks;
        self.order.clear();
        for (number, task) in tasks.iter().enumerate() {
            self.waiting[number] = task.predecessors.len() + usize::from(self.previous[number].is_some());
            self.order.extend((self.waiting[number] == 0).then_some(number));
        }
        for place in 0..tasks.len() {
            let Some(&task) = self.order.get(place) else { return false };
            self.heads[task] = self.job_head(task).max(self.previous[task].map_or(i64::MIN, |before| self.end(before)));
            for after in tasks[task].successors.iter().map(|arc| arc.0).chain(self.next[task]) {
                self.waiting[after] -= 1;
                if self.waiting[after] == 0 {
                    self.order.push(after);
                }
            }
        }
        self.makespan = i64::MIN;
        for &task in self.order.iter().rev() {
            let on_machine = self.next[task].map_or(i64::MIN, |after| self.tails[after] + tasks[task].duration);
            self.tails[task] = self.job_tail(task).max(on_machine);
            self.makespan = self.makespan.max(self.heads[task] + self.tails[task]);
        }
        true
    }
}
