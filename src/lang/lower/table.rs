//! `let name[i in …] = …`. A huge table is worked out only when it is read, and if only a `show`
//! reads it, only from a solution: a million constants are far smaller than a million terms.

use std::rc::Rc;

use super::scope::{Meaning, Table};
use super::state::{Lowering, Reader, Round};
use crate::diagnostic::{Error, Result};
use crate::lang::syntax::{Expression, Pattern};
use crate::model::{Array, Axis, Value, checked_length, keys_at, with_stack};

/// A table with more entries is postponed.
const MOST_ENTRIES_AT_ONCE: usize = 1 << 18;

type Sets<'p> = [(&'p Pattern, Vec<Axis>)];

impl<'p> Lowering<'p> {
    pub(super) fn table(&mut self, pattern: &'p Pattern, sets: &Sets<'p>, entry: &'p Expression) -> Result<()> {
        match pattern {
            Pattern::Name(name) if self.blocks == 0 && entry_count(sets)? > MOST_ENTRIES_AT_ONCE => {
                let table = Table { sets: sets.to_vec(), entry, view: self.scopes.so_far(), value: Default::default() };
                self.scopes.declare(name, Meaning::Postponed(Rc::new(table)))
            }
            _ => {
                let value = self.tabulate(sets, entry)?;
                self.bind(pattern, value)
            }
        }
    }

    /// The value of a postponed table. A `show` that has no solution yet gets an error, which defers it.
    pub(super) fn read_table(&mut self, table: &Table<'p>) -> Result<Value> {
        let address = std::ptr::from_ref(table.entry);
        match (table.value.get(), &mut self.observer) {
            (Some(value), None) => return Ok(value.clone()),
            (Some(value), Some(observer)) => return observer.constant(value),
            (None, Some(observer)) if observer.tables.contains_key(&address) => {
                return Ok(observer.tables[&address].clone());
            }
            (None, None) if self.reader == Reader::Show => {
                return Err(Error::new("this table is too large to show before there is a solution"));
            }
            (None, _) => {}
        }
        let outer = self.scopes.enter(table.view);
        let reader = if self.observer.is_some() { self.reader } else { Reader::Rules };
        let value = self.read_as(reader, |this| this.tabulate(&table.sets, table.entry))?;
        self.scopes.release(outer);
        match &mut self.observer {
            Some(observer) => _ = observer.tables.insert(address, value.clone()),
            None => _ = table.value.set(value.clone()),
        }
        Ok(value)
    }

    fn tabulate(&mut self, sets: &Sets<'p>, entry: &'p Expression) -> Result<Value> {
        let mut items = Vec::with_capacity(entry_count(sets)?);
        self.add_entries(sets, entry, &mut items)?;
        Value::from(Array::new(sets.iter().flat_map(|(_, axes)| axes.clone()).collect(), items)).within_limits()
    }

    fn add_entries(&mut self, sets: &Sets<'p>, entry: &'p Expression, items: &mut Vec<Value>) -> Result<()> {
        let Some(((pattern, axes), inner)) = sets.split_first() else {
            items.push(self.evaluate(entry)?);
            return self.spend(2);
        };
        for place in 0..axes.iter().map(|axis| axis.length).product() {
            let index = if let [axis] = &axes[..] { axis.key(place) } else { Value::tuple(keys_at(axes, place)) };
            self.spend(1)?;
            self.in_round(Round { pattern, value: index, number: place + 1 }, |this| {
                with_stack(|| this.add_entries(inner, entry, items))
            })?;
        }
        Ok(())
    }
}

fn entry_count(sets: &Sets<'_>) -> Result<usize> {
    checked_length(sets.iter().flat_map(|(_, axes)| axes).map(|axis| axis.length))
}
