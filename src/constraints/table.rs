//! A list of allowed tuples, propagated with a bit for each tuple.
//!
//! This is Compact-Table (Demeulenaere et al., "Compact-Table: efficiently filtering table constraints
//! with reversible sparse bit-sets", 2016), without its residues. It is domain consistent. A run costs
//! O(values × tuples / 64).

use std::sync::Arc;

use super::residuals::Trie;
use super::watch_all;
use crate::diagnostic::{Error, Result};
use crate::engine::{Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Interval, Registry, Residual, Value, common_enumeration};

/// Values between a column's own are removed one by one only across gaps this small.
const WIDEST_GAP: u64 = 256;
/// Larger tables are only checked, not compacted.
const MOST_WORDS: usize = 1 << 25;

pub(super) fn register(registry: &mut Registry) {
    registry.define("table(xs, tuples)", "the entries, in order, are one of the tuples", |arguments| {
        let entries = match arguments.value(0)? {
            Value::Tuple(tuple) => Arc::clone(tuple),
            _ => arguments.entries(0)?,
        };
        let exprs = entries
            .items
            .iter()
            .map(Value::scalar)
            .collect::<Result<Vec<_>>>()
            .map_err(|error| error.in_argument(0))?;
        Ok(Expr::holds(Table::new(arguments.read(1, |tuples| read_tuples(tuples, &entries.items))?), exprs))
    });
}

fn read_tuples(tuples: &Value, entries: &[Value]) -> Result<Vec<Vec<i64>>> {
    let read = |tuple: &[Value]| {
        if tuple.len() != entries.len() {
            return Err(Error::new(format!(
                "a tuple has {} values, but there are {} entries",
                tuple.len(),
                entries.len()
            )));
        }
        let code = |(value, entry): (&Value, &Value)| common_enumeration([entry, value]).and(value.constant_code());
        tuple.iter().zip(entries).map(code).collect()
    };
    let array = tuples.array()?;
    match &array.axes[..] {
        [_, columns] => array.items.chunks(columns.length.max(1)).map(read).collect(),
        _ => (array.items.iter())
            .map(|item| if let Value::Tuple(tuple) = item { read(&tuple.items) } else { read(&item.array()?.items) })
            .collect(),
    }
}

pub(crate) struct Table {
    /// Sorted.
    tuples: Vec<Vec<i64>>,
}

impl Table {
    pub fn new(mut tuples: Vec<Vec<i64>>) -> Table {
        tuples.sort_unstable();
        Table { tuples }
    }
}

impl Constraint for Table {
    fn check(&self, values: &[i64]) -> bool {
        self.tuples.binary_search_by(|tuple| tuple[..].cmp(values)).is_ok()
    }

    fn residual(&self, order: &[usize], _: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(Trie::along(order, &self.tuples)))
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let possible =
            |tuple: &&[i64]| tuple.iter().zip(arguments).all(|(&value, &argument)| domains.contains(argument, value));
        let tuples: Vec<&[i64]> = self.tuples.iter().map(Vec::as_slice).filter(possible).collect();
        CompactTable::new(arguments.to_vec(), &tuples).map(|table| Box::new(table) as _)
    }
}

struct Column {
    /// Ascending.
    values: Vec<i64>,
    /// For each value, the tuples that have it.
    supports: Vec<u64>,
}

/// Memory holds the dead tuples, then for each column one more than its values last seen.
#[derive(Clone)]
struct CompactTable {
    variables: Vec<Var>,
    columns: Arc<[Column]>,
    tuple_count: usize,
    words: usize,
    live: Vec<u64>,
    scratch: Vec<u64>,
}

impl CompactTable {
    pub fn new(variables: Vec<Var>, tuples: &[&[i64]]) -> Option<CompactTable> {
        let words = tuples.len().div_ceil(64).max(1);
        let column = |position: usize| {
            let mut values: Vec<i64> = tuples.iter().map(|tuple| tuple[position]).collect();
            values.sort_unstable();
            values.dedup();
            let mut supports =
                vec![0; Some(values.len() * words).filter(|&size| size * variables.len() <= MOST_WORDS)?];
            for (number, tuple) in tuples.iter().enumerate() {
                supports[values.partition_point(|&value| value < tuple[position]) * words + number / 64] |=
                    1 << (number % 64);
            }
            Some(Column { values, supports })
        };
        let columns = (0..variables.len()).map(column).collect::<Option<_>>()?;
        Some(CompactTable {
            variables,
            columns,
            tuple_count: tuples.len(),
            words,
            live: vec![0; words],
            scratch: vec![0; words],
        })
    }

    fn all_tuples(&self, word: usize) -> u64 {
        !crate::engine::bits::from_position(self.tuple_count as i64 - word as i64 * 64)
    }
}

impl Column {
    fn entries(&self, words: usize) -> impl Iterator<Item = (i64, &[u64])> {
        self.values.iter().copied().zip(self.supports.chunks_exact(words))
    }

    /// Removes the values that no tuple has.
    fn confine(&self, variable: Var, domains: &mut Domains) -> Outcome {
        domains.set_min(variable, self.values[0])?;
        domains.set_max(variable, self.values[self.values.len() - 1])?;
        let gaps = self.values.windows(2).filter(|pair| pair[1].abs_diff(pair[0]) <= WIDEST_GAP);
        gaps.flat_map(|pair| pair[0] + 1..pair[1]).try_for_each(|value| domains.remove(variable, value))
    }
}

fn overlap(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

impl Propagator for CompactTable {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let (words, fresh) = (self.words, domains.recall(self.words) == 0);
        for word in 0..words {
            self.live[word] = self.all_tuples(word) & !domains.recall(word);
        }
        for (position, (column, &variable)) in self.columns.iter().zip(&self.variables).enumerate() {
            let seen = 1 + column.values.iter().filter(|&&value| domains.contains(variable, value)).count() as u64;
            if seen != domains.recall(words + position) {
                domains.remember(words + position, seen);
                self.scratch.fill(0);
                for (_, support) in column.entries(words).filter(|&(value, _)| domains.contains(variable, value)) {
                    self.scratch.iter_mut().zip(support).for_each(|(all, word)| *all |= word);
                }
                self.live.iter_mut().zip(&self.scratch).for_each(|(live, word)| *live &= word);
            }
        }
        if self.live.iter().all(|&word| word == 0) {
            domains.note(self.variables.len() as u32);
            return domains.fail();
        }
        self.live.iter().enumerate().for_each(|(word, live)| domains.remember(word, !live));
        for (position, (column, &variable)) in (0..).zip(self.columns.iter().zip(&self.variables)) {
            domains.note(position);
            if fresh {
                column.confine(variable, domains)?;
            }
            let mut supported = None;
            for (value, support) in column.entries(words) {
                if !domains.contains(variable, value) {
                    continue;
                }
                if overlap(support, &self.live) {
                    supported = Some((supported.map_or(value, |(least, _)| least), value));
                } else {
                    domains.remove(variable, value)?;
                }
            }
            if let Some((least, greatest)) = supported {
                domains.set_min(variable, least)?;
                domains.set_max(variable, greatest)?;
            }
        }
        Ok(())
    }

    /// Names absent values until every tuple that could support the removed ones is dead.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        for word in 0..self.words {
            self.live[word] = if target == self.variables.len() { self.all_tuples(word) } else { 0 };
        }
        for column in self.columns.get(target).into_iter() {
            for (_, support) in
                column.entries(self.words).filter(|&(value, _)| why.removes(self.variables[target], value))
            {
                self.live.iter_mut().zip(support).for_each(|(live, word)| *live |= word);
            }
        }
        for (column, &variable) in self.columns.iter().zip(&self.variables) {
            for (value, support) in column.entries(self.words) {
                if overlap(support, &self.live) && !why.contains(variable, value) {
                    why.because_not(variable, value);
                    self.live.iter_mut().zip(support).for_each(|(live, word)| *live &= !word);
                }
            }
        }
    }
}
