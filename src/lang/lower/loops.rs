//! The rounds of `for`, in statements and in comprehensions.

use std::fmt::Write;

use super::index;
use super::state::{Lowering, Round};
use crate::diagnostic::{Result, limit};
use crate::lang::syntax::{Expression, Loop};
use crate::model::{Expr, Row, Value, checked_length, range_length, with_stack};

/// Of loops nested deeper, a message names the innermost.
const MOST_ROUNDS_NAMED: usize = 8;
/// A value with more entries is known by its round.
const HEAVIEST_NAMED: usize = 8;

/// Runs in each round, under the `where` conditions that depend on variables.
type Body<'a, 'p> = dyn FnMut(&mut Lowering<'p>, &[Expr]) -> Result<()> + 'a;

/// A function of a list that can leave an entry out by putting a neutral one in its place.
#[derive(Clone, Copy)]
pub(super) enum Aggregate {
    Sum,
    /// `count` too.
    Any,
    All,
}

impl Aggregate {
    pub fn named(function: &str) -> Option<Aggregate> {
        match function {
            "sum" => Some(Aggregate::Sum),
            "count" | "any" => Some(Aggregate::Any),
            "all" => Some(Aggregate::All),
            _ => None,
        }
    }

    /// The entry where the guard holds, and elsewhere the neutral one.
    fn guarded(self, guard: &Expr, entry: &Value) -> Result<Value> {
        let expr = match self {
            Aggregate::Any => guard & entry.condition()?,
            Aggregate::All => guard.implies(entry.condition()?),
            Aggregate::Sum if entry.is_condition() => guard & entry.condition()?,
            Aggregate::Sum if entry.is_constant() => Expr::weighted_sum([(entry.integer()?, guard.clone())]),
            Aggregate::Sum => return entry.number().and(index::select(guard, &[Value::Integer(0), entry.clone()])),
        };
        Value::computed(expr, None, false)
    }
}

impl<'p> Lowering<'p> {
    /// Only for an aggregate may a `where` depend on variables.
    pub(super) fn comprehension(
        &mut self,
        item: &'p Expression,
        loops: &'p [Loop],
        aggregate: Option<Aggregate>,
    ) -> Result<Value> {
        let mut items = Vec::new();
        self.rounds_of(loops, aggregate.map(|_| &[][..]), &mut |this, guards| {
            let mut value = this.evaluate(item)?;
            if let (Some(aggregate), [_, ..]) = (aggregate, guards) {
                let guard = Expr::all(guards);
                value = (value.map_entries(&mut |entry| aggregate.guarded(&guard, entry)))
                    .map_err(|error| error.at(&item.span))?;
            }
            items.push(value);
            checked_length([items.len()]).map(drop)
        })?;
        Value::list(items).within_limits()
    }

    /// Runs `body` for each round of the loops.
    pub(super) fn repeat(&mut self, loops: &'p [Loop], mut body: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.rounds_of(loops, None, &mut |this, _| body(this))
    }

    /// Without `guards`, every `where` must be constant.
    fn rounds_of(&mut self, loops: &'p [Loop], guards: Option<&[Expr]>, body: &mut Body<'_, 'p>) -> Result<()> {
        let Some((Loop { pattern, source, filter }, inner)) = loops.split_first() else {
            return body(self, guards.unwrap_or_default());
        };
        let items = self.evaluate(source)?;
        let mut round = |this: &mut Self, (number, value)| {
            this.spend(1)?;
            this.in_round(Round { pattern, value, number }, |this| match (filter, guards) {
                (Some(filter), Some(outer)) => match this.truth(filter)? {
                    Value::Boolean(false) => Ok(()),
                    Value::Term(guard, _) => this.rounds_of(inner, Some(&[outer, &[guard]].concat()), body),
                    _ => this.rounds_of(inner, guards, body),
                },
                (Some(filter), None) if !this.constant_truth(filter)? => Ok(()),
                _ => this.rounds_of(inner, guards, body),
            })
        };
        with_stack(|| match items {
            Value::Range(low, high) if range_length(low, high) as u64 > limit::WORK => {
                self.spend(usize::MAX).map_err(|error| error.at(&source.span))
            }
            Value::Range(low, high) => {
                (1..).zip((low..=high).map(Value::Integer)).try_for_each(|next| round(self, next))
            }
            Value::Array(array) => (1..).zip(array.items.iter().cloned()).try_for_each(|next| round(self, next)),
            other => Err(other.mismatch("a list or a range to loop over").at(&source.span)),
        })
    }

    pub(super) fn in_round(&mut self, round: Round<'p>, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.scopes.enter_block();
        self.bind(round.pattern, round.value.clone())?;
        self.rounds.push(round);
        body(self)?;
        self.rounds.pop();
        self.scopes.release(outer);
        Ok(())
    }

    /// Such as `i = 2, line #3, p = staff.csv, row 4`.
    pub(super) fn loop_values(&self) -> String {
        let mut text = String::new();
        for Round { pattern, value, number } in &self.rounds[self.rounds.len().saturating_sub(MOST_ROUNDS_NAMED)..] {
            text.extend([if text.is_empty() { "" } else { ", " }, pattern.span().text()]);
            if let Some(row) = row_of(value) {
                _ = write!(text, " = {row}");
            } else if value.is_constant() && value.weight() <= HEAVIEST_NAMED {
                text += " = ";
                value.push_brief(&mut text);
            } else {
                text.extend([" #", itoa::Buffer::new().format(*number)]);
            }
        }
        text
    }

    /// The rows of data that the loops are at.
    pub(super) fn rows(&self) -> Vec<Row> {
        self.rounds.iter().filter_map(|round| row_of(&round.value)).cloned().collect()
    }
}

fn row_of(value: &Value) -> Option<&Row> {
    if let Value::Record(record) = value { record.row.as_ref() } else { None }
}
