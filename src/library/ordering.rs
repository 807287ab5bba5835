//! Sorting a list, and dropping its repeats.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::identity::Identity;
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Expr, Registry, Value, common_enumeration};

/// The sorting network for this many variables has about 50,000 comparators.
const MOST_VARIABLES_SORTED: usize = 2000;

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("sort(xs, keys?)", "the items in ascending order, or in that of their keys", sort);
    registry.define_value("unique(xs)", "the items of a constant list, without repeats", |arguments| {
        let (list, mut seen) = (arguments.read(0, Value::array)?, FxHashSet::default());
        if !arguments.are_constant() {
            return Err(Error::new("`unique` needs constants")
                .in_argument(0)
                .with_help("for variables there are `all_different` and `distinct_count`"));
        }
        Ok(Value::list(list.items.iter().filter(|item| seen.insert(Identity::of(item))).cloned()))
    });
}

fn sort(arguments: &Arguments<'_>) -> Result<Value> {
    let by = usize::from(arguments.has(1));
    let (list, keys) = (arguments.read(0, Value::array)?, arguments.read(by, Value::array)?);
    if keys.items.len() != list.items.len() {
        return Err(Error::new("there must be a key for each item").in_argument(by));
    }
    if arguments.value(by)?.is_constant() {
        let order = merge_sort((0..keys.items.len()).collect(), &keys.items).map_err(|error| error.in_argument(by))?;
        return Ok(Value::list(order.into_iter().map(|place| list.items[place].clone())));
    }
    if arguments.has(1) {
        return Err(Error::new("expected constant keys, but these depend on a variable").in_argument(1));
    }
    let (entries, enumeration) = (arguments.list(0)?, common_enumeration(&list.items)?);
    if entries.len() > MOST_VARIABLES_SORTED {
        return Err(Error::new(format!("this sorts more variables than the limit of {MOST_VARIABLES_SORTED}")));
    }
    let are_conditions = list.items.iter().all(Value::is_condition);
    let term =
        |entry: Expr| Value::computed(if are_conditions { entry.equals(1) } else { entry }, enumeration.clone(), false);
    sorting_network(entries).into_iter().map(term).collect::<Result<Vec<_>>>().map(Value::list)
}

/// Stable, and unlike the standard library's sorts, able to stop at keys that have no order.
fn merge_sort(mut places: Vec<usize>, keys: &[Value]) -> Result<Vec<usize>> {
    if places.len() < 2 {
        return Ok(places);
    }
    let mut later = merge_sort(places.split_off(places.len() / 2), keys)?.into_iter().peekable();
    let mut merged = Vec::new();
    for place in merge_sort(places, keys)? {
        while let Some(&next) = later.peek()
            && keys[next].order(&keys[place])? == Ordering::Less
        {
            merged.extend(later.next());
        }
        merged.push(place);
    }
    merged.extend(later);
    Ok(merged)
}

/// Batcher's odd-even merge sort ("Sorting networks and their applications", 1968): O(n log² n) comparators.
fn sorting_network(mut entries: Vec<Expr>) -> Vec<Expr> {
    let levels = entries.len().next_power_of_two().ilog2();
    for run in (0..levels).map(|level| 1usize << level) {
        for gap in (0..=run.ilog2()).rev().map(|level| 1usize << level) {
            for low in gap % run..entries.len().saturating_sub(gap) {
                let (high, is_compared) = (low + gap, (low - gap % run) % (2 * gap) < gap);
                if is_compared && low / (2 * run) == high / (2 * run) {
                    let pair = [entries[low].clone(), entries[high].clone()];
                    (entries[low], entries[high]) = (Expr::min(&pair), Expr::max(&pair));
                }
            }
        }
    }
    entries
}
