//! Variables ordered by how much they have taken part in recent conflicts.

const ABSENT: u32 = u32::MAX;

/// A binary heap whose keys can rise.
pub(super) struct Activity {
    scores: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    /// Starts with every variable queued.
    pub fn new(scores: Vec<f64>) -> Activity {
        let mut activity = Activity { places: vec![ABSENT; scores.len()], scores, increment: 1.0, heap: Vec::new() };
        (0..activity.scores.len() as u32).for_each(|variable| activity.insert(variable));
        activity
    }

    pub fn score(&self, variable: u32) -> f64 {
        self.scores[variable as usize]
    }

    #[inline]
    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.sift_up(self.heap.len() - 1, variable);
        }
    }

    #[inline]
    pub fn bump(&mut self, variable: u32) {
        self.scores[variable as usize] += self.increment;
        if self.places[variable as usize] != ABSENT {
            self.sift_up(self.places[variable as usize] as usize, variable);
        }
    }

    /// Makes later bumps count for more.
    pub fn decay(&mut self, factor: f64) {
        self.increment /= factor;
        if self.increment > 1e100 {
            self.scores.iter_mut().for_each(|score| *score /= self.increment);
            self.increment = 1.0;
        }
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
            .filter_map(|&variable| Some((self.score(variable) / branches(variable)? as f64, variable)));
        rated.min_by(|one, other| other.0.total_cmp(&one.0)).map(|(_, variable)| variable)
    }

    fn put(&mut self, place: usize, variable: u32) {
        (self.heap[place], self.places[variable as usize]) = (variable, place as u32);
    }

    fn sift_up(&mut self, mut place: usize, variable: u32) {
        while place > 0 && self.score(self.heap[(place - 1) / 2]) < self.score(variable) {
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
                + usize::from(self.heap.get(place * 2 + 2).is_some_and(|&right| self.score(right) > self.score(left)));
            if self.score(self.heap[child]) <= self.score(variable) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, variable);
    }
}
