//! VSIDS (Moskewicz et al., "Chaff", DAC 2001): variables in order of their failure weights, here
//! called activities. Each operation takes O(log n).

use crate::search::weights::FailureWeights;

const ABSENT: u32 = u32::MAX;

/// A binary heap whose keys can rise.
pub(super) struct Vsids {
    activities: FailureWeights,
    heap: Vec<u32>,
    places: Vec<u32>,
    /// The number of conflicts so far, and for each variable, the last that `bump_once` counted.
    conflicts: u32,
    counted: Vec<u32>,
}

impl Vsids {
    /// Starts with every variable queued.
    pub fn new(activities: Vec<f64>) -> Vsids {
        let count = activities.len();
        let (places, counted) = (vec![ABSENT; count], vec![0; count]);
        let mut vsids =
            Vsids { activities: FailureWeights::new(activities), heap: Vec::new(), places, conflicts: 1, counted };
        (0..count as u32).for_each(|variable| vsids.insert(variable));
        vsids
    }

    pub fn add_variable(&mut self) {
        self.activities.push();
        self.places.push(ABSENT);
        self.counted.push(0);
        self.insert(self.places.len() as u32 - 1);
    }

    #[inline]
    pub fn activity(&self, variable: u32) -> f64 {
        self.activities.all()[variable as usize]
    }

    #[inline]
    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.sift_up(self.heap.len() - 1, variable);
        }
    }

    #[inline]
    pub fn bump(&mut self, variable: u32, share: f64) {
        self.activities.bump(variable as usize, share);
        if self.places[variable as usize] != ABSENT {
            self.sift_up(self.places[variable as usize] as usize, variable);
        }
    }

    /// Like `bump`, but at most once for each conflict.
    #[inline]
    pub fn bump_once(&mut self, variable: u32, share: f64) {
        if std::mem::replace(&mut self.counted[variable as usize], self.conflicts) != self.conflicts {
            self.bump(variable, share);
        }
    }

    /// Ends a conflict.
    pub fn age(&mut self, growth: f64) {
        self.activities.age(growth);
        self.conflicts = self.conflicts.wrapping_add(1);
    }

    /// Of the `contenders` at the top of the heap, the one with the most activity for each of its
    /// branches. A variable with none is closed, and leaves the queue on reaching the top.
    pub fn best(&mut self, contenders: usize, branches: impl Fn(u32) -> Option<u64>) -> Option<u32> {
        while branches(*self.heap.first()?).is_none() {
            self.places[self.heap.swap_remove(0) as usize] = ABSENT;
            self.sift_down(*self.heap.first()?);
        }
        let contenders = if branches(self.heap[0]) == Some(2) { 1 } else { contenders };
        let rated = self
            .heap
            .iter()
            .take(contenders)
            .filter_map(|&variable| Some((self.activity(variable) / branches(variable)? as f64, variable)));
        rated.min_by(|one, other| other.0.total_cmp(&one.0)).map(|(_, variable)| variable)
    }

    fn put(&mut self, place: usize, variable: u32) {
        (self.heap[place], self.places[variable as usize]) = (variable, place as u32);
    }

    fn sift_up(&mut self, mut place: usize, variable: u32) {
        while place > 0 && self.activity(self.heap[(place - 1) / 2]) < self.activity(variable) {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, variable);
    }

    fn sift_down(&mut self, variable: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(place * 2 + 1) {
            let child = place * 2
                + 1
                + usize::from(
                    self.heap.get(place * 2 + 2).is_some_and(|&right| self.activity(right) > self.activity(left)),
                );
            if self.activity(self.heap[child]) <= self.activity(variable) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, variable);
    }
}
