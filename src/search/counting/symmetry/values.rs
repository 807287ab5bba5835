//! Interchangeable values, such as the colours of a map.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Partition, bits};
use crate::search::counting::meter::{Meter, Metered};
use crate::search::counting::network::{Literal, Network};
use crate::search::counting::schedule::Schedule;

const WORK_PER_LITERAL: usize = 30;

/// A run of values. Permuting them in all of some variables at once maps the network onto itself.
pub(in crate::search::counting) struct Interchangeable {
    count: usize,
    /// The run's first value in each of those variables.
    firsts: Vec<Literal>,
}

impl Interchangeable {
    /// Tries to swap each value with the next, in each set of variables that exclusions link.
    pub fn find(network: &Network, meter: &mut Meter<'_>) -> Metered<Vec<Interchangeable>> {
        let mut linked = Partition::default();
        linked.reset(network.variables.len());
        for pair in network.exclusions.iter().flat_map(|literals| literals.windows(2)) {
            linked.merge(pair[0].variable, pair[1].variable);
        }
        let mut holders = BTreeMap::<(usize, i64), Holders<'_>>::new();
        let excluding: BTreeSet<usize> = network.exclusions.iter().flatten().map(|literal| literal.variable).collect();
        for variable in excluding {
            let values = &network.variables[variable].values;
            meter.spend(values.len() * WORK_PER_LITERAL)?;
            for (value, &number) in values.iter().enumerate() {
                holders
                    .entry((linked.leader(variable), number))
                    .or_default()
                    .literals
                    .push(Literal { variable, value });
            }
        }
        let mut key_of =
            |Literal { variable, value }| (linked.leader(variable), network.variables[variable].values[value]);
        for literals in &network.exclusions {
            meter.spend(literals.len() * WORK_PER_LITERAL)?;
            let mut keys: Vec<_> = literals.iter().copied().map(&mut key_of).collect();
            keys.dedup();
            keys.into_iter().for_each(|key| holders.entry(key).or_default().exclusions.push(literals));
        }
        for (variable, results) in network.gates.iter().flat_map(|gate| gate.unary_inputs()) {
            meter.spend(results.len() * WORK_PER_LITERAL)?;
            for value in (1..results.len()).filter(|&value| results[value] != results[value - 1]) {
                holders.entry(key_of(Literal { variable, value })).and_modify(|own| own.differs_in_a_gate = true);
            }
        }
        let holders: Vec<Holders<'_>> = holders.into_values().collect();
        let runs = holders.chunk_by(|one, next| one.swaps_with(next, network));
        let runs = runs.filter(|run| run.len() > 1 && !run[0].exclusions.is_empty());
        Ok(runs.map(|run| Interchangeable { count: run.len(), firsts: run[0].literals.clone() }).collect())
    }
}

/// Where one value occurs.
#[derive(Default)]
struct Holders<'a> {
    literals: Vec<Literal>,
    exclusions: Vec<&'a Vec<Literal>>,
    /// From the value before it.
    differs_in_a_gate: bool,
}

impl Holders<'_> {
    fn swaps_with(&self, next: &Holders<'_>, network: &Network) -> bool {
        let successors = self.literals.iter().map(|&literal| Literal { value: literal.value + 1, ..literal });
        if next.differs_in_a_gate
            || !successors.eq(next.literals.iter().copied())
            || self.literals.iter().any(|literal| network.size(literal.variable) > 64)
        {
            return false;
        }
        let swap =
            |literal: &Literal| match (self.literals.binary_search(literal), next.literals.binary_search(literal)) {
                (Ok(place), _) => next.literals[place],
                (_, Ok(place)) => self.literals[place],
                _ => *literal,
            };
        self.exclusions.iter().chain(&next.exclusions).all(|literals| {
            let mut image: Vec<Literal> = literals.iter().map(swap).collect();
            image.sort_unstable();
            network.exclusions.binary_search(&image).is_ok()
        })
    }
}

/// Renames interchangeable values in the order of their first removal, so that symmetric states are equal.
pub(in crate::search::counting) struct Sorter {
    /// By node.
    matrices: Vec<Vec<Matrix>>,
}

/// The bits of a state with a row for each variable, and a column for each value of a run.
struct Matrix {
    columns: usize,
    /// Each a word, and the shift of its first column.
    rows: Vec<(usize, u32)>,
    /// By word, the bits of the first column.
    first_column: Vec<u64>,
}

impl Sorter {
    pub fn new(runs: &[Interchangeable], schedule: &Schedule<'_>) -> Sorter {
        let mut matrices: Vec<Vec<Matrix>> = schedule.stages.iter().map(|_| Vec::new()).collect();
        for run in runs {
            let mut by_node = BTreeMap::new();
            let mut firsts = run.firsts.clone();
            firsts.sort_by_key(|first| schedule.tree.places[first.variable]);
            for Literal { variable, value } in firsts {
                let own = schedule.tree.places[variable];
                let Some(removed) = schedule.stages[own].removed else { continue };
                for node in schedule.narrowed_at(own) {
                    let empty = || Matrix { columns: run.count, rows: Vec::new(), first_column: schedule.start() };
                    let matrix = by_node.entry(node).or_insert_with(empty);
                    matrix.rows.push((removed.word, removed.shift + value as u32));
                    matrix.first_column[removed.word] |= removed.bit(value).1;
                }
            }
            by_node.into_iter().for_each(|(node, matrix)| matrices[node].push(matrix));
        }
        Sorter { matrices }
    }

    /// Returns the work that it took.
    #[inline]
    pub fn sort(&self, node: usize, key: &mut [u64]) -> usize {
        let length = key.len();
        let matrices = self.matrices[node].iter().filter(|matrix| matrix.first_column.len() == length);
        matrices.map(|matrix| matrix.sort(key)).sum()
    }
}

impl Matrix {
    /// Sorts the columns into descending dictionary order, a row at a time.
    fn sort(&self, state: &mut [u64]) -> usize {
        // Each class holds columns that are equal so far, and is filed under its first place in the order.
        let mut classes = [0; 64];
        classes[0] = bits::up_to_position(self.columns as i64 - 1);
        let (mut tied, mut work) = (1u64, 0);
        for &(word, shift) in &self.rows {
            let row = state[word] >> shift;
            for place in bits::ones(tied) {
                let (set, clear) = (classes[place] & row, classes[place] & !row);
                if set != 0 && clear != 0 {
                    let later = place + set.count_ones() as usize;
                    (classes[place], classes[later]) = (set, clear);
                    tied = tied & !(1 << place) | u64::from(!bits::is_single(set)) << place;
                    tied |= u64::from(!bits::is_single(clear)) << later;
                }
                work += 1;
            }
            if tied == 0 {
                break;
            }
        }
        let mut sources = [0u8; 64];
        let order = classes[..self.columns].iter().flat_map(|&class| bits::ones(class));
        sources.iter_mut().zip(order).for_each(|(source, column)| *source = column as u8);
        if !sources[..self.columns].is_sorted() {
            for (word, &first) in state.iter_mut().zip(&self.first_column) {
                let before = *word;
                for (place, &source) in sources[..self.columns].iter().enumerate() {
                    *word = *word & !(first << place) | (before >> source & first) << place;
                }
            }
        }
        work + self.columns * (2 + state.len() / 2)
    }
}
