//! Every layer of a sweep at once, with the number of completions of each state.
//!
//! That makes it an AND/OR decision diagram (Mateescu, Dechter and Marinescu, 2008), from which the
//! solution of any rank can be read, and the number of solutions with each literal.

use num_bigint::BigUint;
use num_integer::Integer;

use super::layer::Keys;
use super::meter::{Halt, Meter, Metered};
use super::schedule::{Schedule, Successors};
use super::symmetry::{Classes, Merger};
use super::trials::{MOST_BUILDING, Means, Trials};

/// A diagram without symmetry is far quicker to use, so it gets this many times the count's work first,
/// unless the count itself needed isomorphisms.
const PATIENCE: u64 = 8;
const LEAST_PATIENCE: u64 = 1 << 25;
/// What a state's numbers take, with their allocations.
const BYTES_PER_NUMBER: usize = 56;

pub(super) struct Diagram<'a> {
    pub schedule: Schedule<'a>,
    /// By node.
    levels: Vec<Level>,
    memory_left: usize,
}

#[derive(Default)]
struct Level {
    keys: Keys,
    /// Where each key is.
    addresses: Vec<u32>,
    /// Only the representatives of these have arcs.
    classes: Option<Classes>,
    completions: Vec<BigUint>,
}

/// The arcs from one state: for each its value, and then its state in each child's level.
#[derive(Default)]
struct Arcs {
    successors: Successors,
    key: Vec<u64>,
    found: Vec<usize>,
}

impl Level {
    fn representative(&self, state: usize) -> usize {
        self.classes.as_ref().map_or(state, |classes| classes.representatives[state])
    }

    fn representatives(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.keys.iter().enumerate().filter(|&(state, _)| self.representative(state) == state)
    }
}

impl<'a> Diagram<'a> {
    /// For a network that has variables and solutions, in the order that counted them.
    pub fn new(trials: &'a Trials, means: Means<'_>) -> Metered<Diagram<'a>> {
        let patience = trials.spent.saturating_mul(PATIENCE).max(LEAST_PATIENCE);
        Diagram::build(trials, Merger::default(), if trials.is_symmetric { 0 } else { patience }, means)
            .or_else(|_| Diagram::build(trials, Merger::lavish(patience), u64::MAX, means))
    }

    pub fn build(trials: &'a Trials, mut merger: Merger, allowed: u64, means: Means<'_>) -> Metered<Diagram<'a>> {
        let schedule =
            Schedule::new(&trials.network, trials.best_order(), &mut Meter::new(means.limits, MOST_BUILDING))?;
        let mut levels: Vec<Level> = schedule.stages.iter().map(|_| Level::default()).collect();
        let (mut meter, mut arcs) = (Meter::new(means.limits, allowed), Arcs::default());
        let mut memory_left = (means.memory as u64).min(Keys::MOST_BYTES) as usize;
        levels[0].keys.insert(&schedule.start());
        for node in 0..levels.len() {
            let mut level = std::mem::take(&mut levels[node]);
            level.addresses = level.keys.addresses().collect();
            level.classes = merger.classify(&schedule, node, &level.keys, memory_left / 2, &mut meter)?;
            memory_left = memory_left.saturating_sub(level.classes.as_ref().map_or(0, Classes::bytes));
            for (_, state) in level.representatives() {
                meter.spend(schedule.expand(node, state, &mut arcs.successors)?)?;
                for (_, successor) in arcs.successors.iter() {
                    for &child in &schedule.tree.nodes[node].children {
                        schedule.project(child, successor, &mut arcs.key);
                        let keys = &mut levels[child].keys;
                        let bytes = |keys: &Keys| keys.bytes() + keys.len() * BYTES_PER_NUMBER;
                        let before = bytes(keys);
                        keys.insert(&arcs.key);
                        memory_left = memory_left.checked_sub(bytes(keys) - before).ok_or(Halt::Full)?;
                    }
                }
            }
            levels[node] = level;
        }
        let mut diagram = Diagram { schedule, levels, memory_left };
        diagram.count_completions(&mut Meter::new(means.limits, u64::MAX))?;
        Ok(diagram)
    }

    pub fn count(&self) -> &BigUint {
        self.completions((0, 0))
    }

    fn count_completions(&mut self, meter: &mut Meter<'_>) -> Metered<()> {
        let mut arcs = Arcs::default();
        for node in (0..self.levels.len()).rev() {
            let (level, mut completions) = (&self.levels[node], vec![BigUint::ZERO; self.levels[node].keys.len()]);
            for (state, key) in level.representatives() {
                completions[state] = self.arcs(node, key, &mut arcs, meter)?.map(|arc| self.through(node, arc)).sum();
            }
            self.levels[node].completions = completions;
        }
        Ok(())
    }

    fn arcs<'s>(
        &self,
        node: usize,
        key: &[u64],
        arcs: &'s mut Arcs,
        meter: &mut Meter<'_>,
    ) -> Metered<std::slice::Chunks<'s, usize>> {
        let children = self.children(node);
        meter.spend(self.schedule.expand(node, key, &mut arcs.successors)?)?;
        arcs.found.clear();
        for (value, successor) in arcs.successors.iter() {
            arcs.found.push(value);
            for &child in children {
                self.schedule.project(child, successor, &mut arcs.key);
                arcs.found.push(self.levels[child].keys.find(&arcs.key).expect("every successor was stored"));
            }
        }
        Ok(arcs.found.chunks(1 + children.len()))
    }

    fn children(&self, node: usize) -> &[usize] {
        &self.schedule.tree.nodes[node].children
    }

    fn targets<'s>(&'s self, node: usize, arc: &'s [usize]) -> impl Iterator<Item = (usize, usize)> + 's {
        self.children(node).iter().copied().zip(arc[1..].iter().copied())
    }

    fn completions(&self, (node, state): (usize, usize)) -> &BigUint {
        &self.levels[node].completions[self.levels[node].representative(state)]
    }

    /// The completions that begin with an arc.
    fn through(&self, node: usize, arc: &[usize]) -> BigUint {
        let mut factors = self.targets(node, arc).map(|target| self.completions(target));
        let first = factors.next().map_or_else(|| 1u8.into(), BigUint::clone);
        factors.fold(first, |product, factor| product * factor)
    }

    fn is_visible(&self, node: usize) -> bool {
        !self.schedule.network.variables[self.schedule.tree.nodes[node].variable].is_hidden
    }

    /// The visible literals of the solution with this rank, by their numbers in the schedule.
    pub fn solution(&self, rank: BigUint, meter: &mut Meter<'_>) -> Metered<Vec<usize>> {
        let (mut literals, mut arcs) = (Vec::new(), Arcs::default());
        // States that were left for their representatives, each with the literals that came before it.
        let mut detours = Vec::new();
        let mut pending = vec![(0, 0, rank)];
        while let Some((node, state, mut rank)) = pending.pop() {
            let (level, representative) = (&self.levels[node], self.levels[node].representative(state));
            detours.extend((representative != state).then_some((node, state, literals.len())));
            for arc in self.arcs(node, level.keys.at(level.addresses[representative]), &mut arcs, meter)? {
                let count = self.through(node, arc);
                if rank >= count {
                    rank -= count;
                    continue;
                }
                literals.extend(self.is_visible(node).then(|| self.schedule.first_literals[node] + arc[0]));
                for (child, target) in self.targets(node, arc) {
                    let own;
                    (rank, own) = rank.div_rem(self.completions((child, target)));
                    pending.push((child, target, own));
                }
                break;
            }
        }
        for (node, state, start) in detours.into_iter().rev() {
            let (range, images) = (self.schedule.literals_under(node), self.images(node, state));
            for literal in literals[start..].iter_mut().filter(|literal| range.contains(literal)) {
                *literal = range.start + images[*literal - range.start] as usize;
            }
        }
        Ok(literals)
    }

    fn images(&self, node: usize, state: usize) -> &[u32] {
        self.levels[node].classes.as_ref().map_or(&[], |classes| &classes.images[state])
    }

    /// For each literal, by its number in the schedule, the solutions that have it. Hidden ones are arbitrary.
    pub fn marginals(&self, meter: &mut Meter<'_>) -> Metered<Vec<BigUint>> {
        if self.levels.iter().any(|level| level.classes.is_some()) {
            self.marginals_upwards(meter)
        } else {
            self.marginals_downwards(meter)
        }
    }

    /// The solutions through an arc are its completions times the ways to fill in all that lies outside.
    fn marginals_downwards(&self, meter: &mut Meter<'_>) -> Metered<Vec<BigUint>> {
        let (mut marginals, mut arcs) = (vec![BigUint::ZERO; self.schedule.literals_under(0).len()], Arcs::default());
        let mut outside = vec![Vec::new(); self.levels.len()];
        outside[0].push(BigUint::from(1u8));
        for (node, level) in self.levels.iter().enumerate() {
            for &child in self.children(node) {
                outside[child] = vec![BigUint::ZERO; self.levels[child].keys.len()];
            }
            let states = level.keys.iter().zip(std::mem::take(&mut outside[node]));
            for (key, ways) in states.filter(|state| state.1 > BigUint::ZERO) {
                for arc in self.arcs(node, key, &mut arcs, meter)? {
                    let solutions = self.through(node, arc) * &ways;
                    if solutions == BigUint::ZERO {
                        continue;
                    }
                    for (child, target) in self.targets(node, arc) {
                        match self.children(node) {
                            [_] => outside[child][target] += &ways,
                            _ => outside[child][target] += &solutions / self.completions((child, target)),
                        }
                    }
                    marginals[self.schedule.first_literals[node] + arc[0]] += solutions;
                }
            }
        }
        Ok(marginals)
    }

    /// A symmetry renames the literals below it, so each state needs marginals of its own.
    fn marginals_upwards(&self, meter: &mut Meter<'_>) -> Metered<Vec<BigUint>> {
        let (mut marginals, mut arcs) = (vec![Vec::<Vec<BigUint>>::new(); self.levels.len()], Arcs::default());
        for (node, level) in self.levels.iter().enumerate().rev() {
            let range = self.schedule.literals_under(node);
            if level.representatives().count().saturating_mul(range.len() * BYTES_PER_NUMBER * 2) > self.memory_left {
                return Err(Halt::Full);
            }
            marginals[node].resize(level.keys.len(), Vec::new());
            for (state, key) in level.representatives().filter(|state| level.completions[state.0] > BigUint::ZERO) {
                let mut own = vec![BigUint::ZERO; range.len()];
                for arc in self.arcs(node, key, &mut arcs, meter)? {
                    let solutions = self.through(node, arc);
                    if solutions == BigUint::ZERO {
                        continue;
                    }
                    meter.spend(range.len() * 8)?;
                    for (child, target) in self.targets(node, arc) {
                        let (others, images) =
                            (&solutions / self.completions((child, target)), self.images(child, target));
                        let below = &mut own[self.schedule.first_literals[child] - range.start..];
                        for (literal, count) in
                            marginals[child][self.levels[child].representative(target)].iter().enumerate()
                        {
                            below[images.get(literal).map_or(literal, |&image| image as usize)] += count * &others;
                        }
                    }
                    own[arc[0]] += if self.is_visible(node) { solutions } else { BigUint::ZERO };
                }
                marginals[node][state] = own;
            }
            self.children(node).iter().for_each(|&child| marginals[child] = Vec::new());
        }
        Ok(marginals.swap_remove(0).swap_remove(0))
    }
}
