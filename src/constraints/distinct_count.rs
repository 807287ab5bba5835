//! How many different values a list holds: the field's `nvalue`, by decomposition.

use crate::model::{Expr, Registry, ValueSet, checked_length};

/// Values are counted one by one if there are no more than a few, and this many for each entry.
const FEW_VALUES: u64 = 64;
const VALUES_PER_ENTRY: u64 = 4;

pub(super) fn register(registry: &mut Registry) {
    registry.define("distinct_count(xs...)", "how many different values the entries have", |arguments| {
        let entries = arguments.list(0)?;
        let values = ValueSet::from_ranges(entries.iter().map(Expr::bounds));
        // Counting values prunes better; counting first occurrences works for domains of any width.
        let count = if values.size() <= VALUES_PER_ENTRY * entries.len() as u64 + FEW_VALUES {
            checked_length([values.size() as usize, entries.len(), 2])?;
            Expr::sum(values.values().map(|value| Expr::any(entries.iter().map(|entry| entry.equals(value)))))
        } else {
            checked_length([entries.len(), entries.len(), 2])?;
            let is_first = |(place, entry): (usize, &Expr)| {
                Expr::all(entries[..place].iter().map(|earlier| entry.differs(earlier)))
            };
            Expr::sum(entries.iter().enumerate().map(is_first))
        };
        Ok(count.only_if(entries.iter().filter_map(|entry| entry.condition().cloned())))
    });
}
