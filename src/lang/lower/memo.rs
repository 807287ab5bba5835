//! Values that a loop would work out again in every round, such as `cells(g)`, are kept instead.
//!
//! Expressions have no effects, so one has the same value for as long as its names mean the same.

use super::scope::Key;
use super::state::{Lowering, Memo};
use crate::diagnostic::Result;
use crate::lang::syntax::{Expression, ExpressionKind};
use crate::model::Value;

/// An expression is given up on when it has changed this many times more often than it was reused.
const PATIENCE: usize = 8;

impl<'p> Lowering<'p> {
    pub(super) fn memoized(
        &mut self,
        expression: &'p Expression,
        evaluate: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if self.rounds.is_empty() || self.observer.is_some() {
            return evaluate(self);
        }
        let address = std::ptr::from_ref(expression);
        match self.memos.get_mut(&address) {
            Some(memo) if memo.patience == 0 => return evaluate(self),
            Some(memo)
                if memo.reader == self.reader
                    && memo.names.iter().all(|&(key, binding)| self.scopes.binding(key) == binding) =>
            {
                memo.patience += 1;
                return Ok(memo.value.clone());
            }
            _ => {}
        }
        let value = evaluate(self)?;
        let memo = self.memos.entry(address).or_insert_with(|| Memo {
            names: names_in(expression).into_iter().map(|key| (key, None)).collect(),
            reader: self.reader,
            value: Value::Blank,
            patience: PATIENCE,
        });
        memo.names.iter_mut().for_each(|(key, binding)| *binding = self.scopes.binding(*key));
        (memo.reader, memo.value, memo.patience) = (self.reader, value.clone(), memo.patience.saturating_sub(1));
        Ok(value)
    }
}

/// Those that it binds itself are included, which can only make a value seem stale.
fn names_in(expression: &Expression) -> Vec<Key> {
    let (mut names, mut pending) = (Vec::new(), vec![expression]);
    while let Some(expression) = pending.pop() {
        match &expression.kind {
            ExpressionKind::Name(symbol) => names.push((*symbol, false)),
            // An enum is a value that can be called.
            ExpressionKind::Call(name, _) => names.extend([(name.symbol, true), (name.symbol, false)]),
            _ => {}
        }
        pending.extend(expression.parts());
    }
    names.sort_unstable();
    names.dedup();
    names
}
