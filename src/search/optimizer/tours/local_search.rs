//! Iterated local search for a short tour (Martin, Otto and Felten, 1991).
//!
//! A kick swaps stretches of the tour (the double bridge). Then 2-opt, which reverses a stretch, and
//! Or-3opt, which swaps two neighbouring ones, repair it around the cities whose arcs have changed
//! (Johnson and McGeoch, "The traveling salesman problem: a case study in local optimization", 1997).

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::compile::Tour;
use crate::search::branching::seeded;

/// A new arc must go to one of this many nearest cities.
const NEIGHBOURS: usize = 10;
const LONGEST_KICKED: usize = 50;
/// The cost of an arc that cannot be taken. It is more than that of any real tour.
const FORBIDDEN: i64 = 1 << 48;
/// After this many kicks for each city without a gain, a worse tour is accepted.
const STALLS_PER_CITY: u64 = 2;

pub(super) struct LocalSearch<'a> {
    tour: &'a Tour,
    pub is_symmetric: bool,
    nearest: Vec<Vec<usize>>,
    order: Vec<usize>,
    positions: Vec<usize>,
    cost: i64,
    best: (i64, Vec<usize>),
    /// The cities around which a move may gain.
    active: Vec<usize>,
    stalls: u64,
    random: ChaCha8Rng,
    pub kicks: u64,
    pub work: u64,
}

impl<'a> LocalSearch<'a> {
    pub fn new(tour: &'a Tour, seed: u64) -> LocalSearch<'a> {
        let count = tour.successors.len();
        let by_cost = |from: usize| {
            let mut others: Vec<usize> = (0..count).filter(|&to| tour.costs[from * count + to].is_some()).collect();
            others.sort_by_key(|&to| tour.costs[from * count + to]);
            others
        };
        let mut nearest: Vec<Vec<usize>> = (0..count).map(by_cost).collect();
        let (mut order, mut is_visited) = (vec![0], vec![false; count]);
        while order.len() < count {
            is_visited[order[order.len() - 1]] = true;
            order.extend(nearest[order[order.len() - 1]].iter().copied().chain(0..count).find(|&to| !is_visited[to]));
        }
        nearest.iter_mut().for_each(|others| *others = others[..NEIGHBOURS.min(others.len())].to_vec());
        let mut search = LocalSearch {
            tour,
            is_symmetric: (0..count * count)
                .all(|arc| tour.costs[arc] == tour.costs[arc % count * count + arc / count]),
            nearest,
            order: Vec::new(),
            positions: vec![0; count],
            cost: 0,
            best: (i64::MAX, Vec::new()),
            active: Vec::new(),
            stalls: 0,
            random: seeded(seed),
            kicks: 0,
            work: 0,
        };
        search.replace(order);
        search
    }

    /// The best tour's cost, unless it takes a forbidden arc.
    pub fn cost(&self) -> Option<i64> {
        (self.best.0 < FORBIDDEN / 2).then_some(self.best.0)
    }

    pub fn order(&self) -> &[usize] {
        &self.best.1
    }

    /// Goes on from this tour.
    pub fn replace(&mut self, order: Vec<usize>) {
        self.active.clone_from(&order);
        self.set_order(order);
        self.descend();
    }

    pub fn kick(&mut self) {
        let (before, cost_before, count) = (self.order.clone(), self.cost, self.order.len());
        let mut order = before.clone();
        order.rotate_left(self.random.random_range(0..count));
        let [a, b, c] = [(); 3].map(|()| self.random.random_range(1..=LONGEST_KICKED.min((count - 1) / 3)));
        self.active =
            [1, a + 1, a + b + 1, a + b + c + 1].iter().flat_map(|&cut| [order[cut - 1], order[cut % count]]).collect();
        order[1..=a + b + c].rotate_right(c);
        order[c + 1..=a + b + c].rotate_right(b);
        self.set_order(order);
        self.descend();
        self.kicks += 1;
        self.stalls = if self.cost < cost_before { 0 } else { self.stalls + 1 };
        if self.stalls > STALLS_PER_CITY * count as u64 {
            self.stalls = 0;
        } else if self.cost > cost_before {
            self.set_order(before);
        }
    }

    fn set_order(&mut self, order: Vec<usize>) {
        self.order = order;
        self.order.iter().enumerate().for_each(|(position, &city)| self.positions[city] = position);
        self.cost = self.order.iter().map(|&city| self.arc(city, self.step(city, true))).sum();
        self.work += self.order.len() as u64;
    }

    #[inline]
    fn arc(&self, from: usize, to: usize) -> i64 {
        self.tour.costs[from * self.order.len() + to].unwrap_or(FORBIDDEN)
    }

    /// The next city, or the one before.
    #[inline]
    fn step(&self, city: usize, is_forward: bool) -> usize {
        let (position, last) = (self.positions[city], self.order.len() - 1);
        self.order[match is_forward {
            true if position == last => 0,
            true => position + 1,
            false => position.checked_sub(1).unwrap_or(last),
        }]
    }

    /// How many steps forward it is from one city to the other.
    #[inline]
    fn distance(&self, from: usize, to: usize) -> usize {
        let (from, to) = (self.positions[from], self.positions[to]);
        if to >= from { to - from } else { to + self.order.len() - from }
    }

    fn descend(&mut self) {
        while let Some(city) = self.active.pop() {
            self.work += 4 * NEIGHBOURS as u64;
            _ = self.is_symmetric && (self.two_opt(city, true) || self.two_opt(city, false)) || self.or_opt(city);
        }
        if self.cost < self.best.0 {
            self.best = (self.cost, self.order.clone());
        }
    }

    /// `a b … c d` becomes `a c … b d`.
    fn two_opt(&mut self, a: usize, is_forward: bool) -> bool {
        let b = self.step(a, is_forward);
        for &c in self.nearest[a].iter().take_while(|&&c| self.arc(a, c) < self.arc(a, b)) {
            let d = self.step(c, is_forward);
            let gain = self.arc(a, b) + self.arc(c, d) - self.arc(a, c) - self.arc(b, d);
            if gain > 0 {
                let (first, last) = if is_forward { (b, c) } else { (c, b) };
                self.rearrange([first, last], gain, <[usize]>::reverse);
                self.active.extend([a, b, c, d]);
                return true;
            }
        }
        false
    }

    /// `a b … c d … e f` becomes `a d … e b … c f`.
    fn or_opt(&mut self, a: usize) -> bool {
        let b = self.step(a, true);
        for &d in self.nearest[a].iter().take_while(|&&d| self.arc(a, d) < self.arc(a, b)) {
            let c = self.step(d, false);
            let saved = self.arc(a, b) - self.arc(a, d) + self.arc(c, d);
            for &f in self.nearest[c].iter().take_while(|&&f| self.arc(c, f) < saved) {
                let e = self.step(f, false);
                let gain = saved - self.arc(c, f) + self.arc(e, f) - self.arc(e, b);
                if gain > 0 && self.distance(b, f) > self.distance(b, d) {
                    let length = self.distance(b, d);
                    self.rearrange([b, e], gain, |stretch| stretch.rotate_left(length));
                    self.active.extend([a, b, c, d, e, f]);
                    return true;
                }
            }
        }
        false
    }

    /// Changes the order of the stretch from one city to another.
    fn rearrange(&mut self, [first, last]: [usize; 2], gain: i64, change: impl FnOnce(&mut [usize])) {
        let length = self.distance(first, last) + 1;
        self.order.rotate_left(self.positions[first]);
        change(&mut self.order[..length]);
        self.order.iter().enumerate().for_each(|(position, &city)| self.positions[city] = position);
        self.cost -= gain;
        self.work += 10 + self.order.len() as u64 / 3;
    }
}
