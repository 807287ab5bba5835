//! Counts by sweeping through the variables, a layer of states at a time.
//!
//! Along the tree's heaviest path this is the transfer-matrix method, or frontier-based search (Kawahara
//! et al., "Frontier-based search for enumerating all constrained subgraphs with compressed
//! representation", 2017). Smaller components that split off are counted apart, once for each of their
//! states, as in AND/OR search with caching (Dechter and Mateescu, "AND/OR search spaces for graphical
//! models", 2007).
//!
//! A layer that outgrows its room is swept on before it is complete, and then filled afresh. States
//! that come twice are then worked on twice, and the count is the same.

use num_bigint::BigUint;

use super::layer::{Keys, Layer, number_of};
use super::meter::{Halt, Meter, Metered};
use super::schedule::{Schedule, Successors};
use super::symmetry::{Merger, Sorter};
use crate::model::with_stack;
use crate::search::Statistics;

/// A new layer may take one part in this many of the memory that is free.
const SHARE_OF_FREE_MEMORY: usize = 3;
const WORK_PER_LAYER: usize = 60;
const WORK_PER_COMPONENT: usize = 50;
/// What choosing the heaviest states costs for each.
const WORK_PER_RANKING: usize = 12;

/// What to do about a layer that is too large.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excess {
    /// Keep this many states, the heaviest, which gives a lower bound: a beam search.
    Drop(usize),
    /// Halt if it does not fit in memory.
    Refuse,
    /// Sweep it on in pieces.
    Divide,
}

/// The counts of one component, by its state.
#[derive(Default)]
struct Memo {
    keys: Keys,
    counts: Vec<BigUint>,
}

pub(super) struct Sweep<'a> {
    pub meter: Meter<'a>,
    pub merger: Merger,
    pub statistics: Statistics,
    /// Whether no state has been dropped.
    pub is_exact: bool,
    schedule: &'a Schedule<'a>,
    sorter: &'a Sorter,
    excess: Excess,
    /// By node, the states that wait there.
    waiting: Vec<Layer>,
    memos: Vec<Memo>,
    /// In bytes: the budget, what layers other than the newest take, and what the memos take.
    memory: usize,
    held: usize,
    remembered: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(
        schedule: &'a Schedule<'a>,
        sorter: &'a Sorter,
        excess: Excess,
        memory: usize,
        meter: Meter<'a>,
    ) -> Sweep<'a> {
        let waiting = schedule.stages.iter().map(|_| Layer::default()).collect();
        let memos = schedule.stages.iter().map(|_| Memo::default()).collect();
        let (merger, statistics, held, remembered) = Default::default();
        Sweep {
            meter,
            merger,
            statistics,
            is_exact: true,
            schedule,
            sorter,
            excess,
            waiting,
            memos,
            memory,
            held,
            remembered,
        }
    }

    /// The number of solutions that pass through a layer at a node.
    pub fn finish(&mut self, node: usize, layer: Layer) -> Metered<BigUint> {
        let mut total = BigUint::ZERO;
        self.put(node, layer);
        self.flush(node, &mut total)?;
        Ok(total)
    }

    /// Sweeps on all that waits at a node or further along its path.
    pub fn flush(&mut self, node: usize, total: &mut BigUint) -> Metered<()> {
        self.schedule.tree.heavy_path(node).try_for_each(|node| self.drain(node, total))
    }

    pub fn put(&mut self, node: usize, layer: Layer) {
        self.held += layer.bytes();
        self.waiting[node] = layer;
    }

    /// The states that wait at a node, made fewer by symmetry or by the beam.
    pub fn take(&mut self, node: usize) -> Metered<Layer> {
        let layer = self.take_whole(node);
        self.meter.spend(WORK_PER_LAYER)?;
        match self.excess {
            Excess::Drop(width) if layer.len() > width => {
                self.is_exact = false;
                self.meter.spend(layer.len() * WORK_PER_RANKING)?;
                Ok(layer.heaviest(width))
            }
            _ => self.merger.merge(self.schedule, node, layer, self.room(), &mut self.meter),
        }
    }

    fn take_whole(&mut self, node: usize) -> Layer {
        self.held -= self.waiting[node].bytes();
        std::mem::take(&mut self.waiting[node])
    }

    pub fn room(&self) -> usize {
        let free = self.memory.saturating_sub(self.held + self.remembered);
        ((free / SHARE_OF_FREE_MEMORY) as u64).min(Keys::MOST_BYTES) as usize
    }

    fn drain(&mut self, node: usize, total: &mut BigUint) -> Metered<()> {
        let layer = self.take(node)?;
        self.advance(node, &layer, total)
    }

    /// Adds the successors of some states to the next node's layer, or at the end of a path to `total`.
    pub fn advance(&mut self, node: usize, layer: &Layer, total: &mut BigUint) -> Metered<()> {
        let schedule = self.schedule;
        let (heavy, lights) = match schedule.tree.nodes[node].children.split_last() {
            Some((&heavy, lights)) => (Some(heavy), lights),
            None => (None, &[][..]),
        };
        let pending = heavy.map(|heavy| self.take_whole(heavy)).filter(|pending| pending.len() > 0);
        let mut next = pending.unwrap_or_else(|| Layer::sized_like(layer));
        let (mut successors, mut key, mut product) = (Successors::default(), Vec::new(), Vec::new());
        self.held += layer.bytes();
        for (state, weight) in layer.iter() {
            let mut work = schedule.expand(node, state, &mut successors)?;
            for (_, successor) in successors.iter() {
                if !lights.is_empty() {
                    self.held += next.bytes();
                    product = self.times_components(weight, lights, successor)?.to_u64_digits();
                    self.held -= next.bytes();
                }
                let weight = if lights.is_empty() { weight } else { &product };
                key.clear();
                if let Some(heavy) = heavy {
                    schedule.project(heavy, successor, &mut key);
                    work += self.sorter.sort(heavy, &mut key);
                }
                if !weight.is_empty() {
                    next.add(&key, weight);
                }
                work += weight.len() / 2;
            }
            self.statistics.nodes += 1;
            self.statistics.failures += u64::from(successors.len() == 0);
            self.meter.spend(work)?;
            if let Some(heavy) = heavy
                && next.bytes() > self.room()
            {
                if self.excess != Excess::Divide {
                    return Err(Halt::Full);
                }
                self.put(heavy, std::mem::take(&mut next));
                with_stack(|| self.drain(heavy, total))?;
            }
        }
        self.held -= layer.bytes();
        match heavy {
            Some(heavy) => self.put(heavy, next),
            None => next.iter().for_each(|(_, weight)| *total += number_of(weight)),
        }
        Ok(())
    }

    fn times_components(&mut self, weight: &[u64], components: &[usize], successor: &[u64]) -> Metered<BigUint> {
        let (mut product, mut key) = (number_of(weight), Vec::new());
        for &node in components {
            self.schedule.project(node, successor, &mut key);
            let work = self.sorter.sort(node, &mut key) + key.len() + product.bits() as usize / 64;
            self.meter.spend(WORK_PER_COMPONENT + work)?;
            let memo = &self.memos[node];
            match memo.keys.find(&key) {
                Some(number) => product *= &memo.counts[number],
                None => product *= self.count_component(node, &key)?,
            }
            if product == BigUint::ZERO {
                break;
            }
        }
        Ok(product)
    }

    fn count_component(&mut self, node: usize, key: &[u64]) -> Metered<BigUint> {
        let count = self.finish(node, Layer::only(key))?;
        if self.remembered > self.room() {
            self.memos.fill_with(Memo::default);
            self.remembered = 0;
        }
        let memo = &mut self.memos[node];
        let before = memo.keys.bytes();
        memo.keys.insert(key);
        memo.counts.push(count.clone());
        self.remembered += memo.keys.bytes() - before + size_of::<BigUint>() * 2 + count.bits() as usize / 8;
        Ok(count)
    }
}
