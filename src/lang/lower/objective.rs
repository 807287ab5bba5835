//! `minimize`, `maximize` and `prefer`.

use super::state::Lowering;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::syntax::{Expression, Prefer};
use crate::model::{Expr, Value, Wish};

impl<'p> Lowering<'p> {
    pub(super) fn objective(&mut self, maximize: bool, values: &'p [Expression], span: &Span) -> Result<()> {
        if self.model.objective().is_some() {
            return Err(Error::new("a model has at most one `minimize` or `maximize`")
                .with_help("list the objectives in order of importance, as in `minimize cost, -worth`"));
        }
        for value in values {
            let objective = self.evaluate_as(value, |value| (-value.scalar()?).checked().and(value.scalar()))?;
            self.constrain(objective.is_defined(), span)?;
            self.model.add_objective(objective, maximize);
        }
        Ok(())
    }

    pub(super) fn prefer(&mut self, prefer: &'p Prefer, span: &'p Span) -> Result<()> {
        let is_name = [false, true].iter().any(|&function| self.scopes.find(prefer.keyword.symbol, function).is_some())
            || self.registry.get(prefer.keyword.text()).is_some();
        if is_name && let Some(constraint) = &prefer.as_constraint {
            return self.constraint(constraint, span);
        }
        let condition = self.evaluate_as(&prefer.condition, Value::condition)?;
        let cost = prefer.cost.as_ref().map_or(Ok(1), |cost| {
            self.evaluate_as(cost, |cost| match cost.integer()? {
                cost @ 0.. => Ok(cost),
                cost => Err(Error::new(format!("the cost {cost} is negative")).with_help("prefer the opposite")),
            })
        })?;
        self.first_wish.get_or_insert(span);
        if condition.as_constant() != Some(1) {
            let rule = self.current_rule(span);
            self.model.wishes.push(Wish { rule, condition, cost });
        }
        self.spend(8)
    }

    /// Wishes matter less than any stated objective.
    pub(super) fn minimize_broken_wishes(&mut self) -> Result<()> {
        let Some(span) = self.first_wish else { return Ok(()) };
        let broken = Expr::weighted_sum(self.model.wishes.iter().map(|wish| (wish.cost, !&wish.condition)));
        self.model.add_objective(broken.checked().map_err(|error| error.at(span))?, false);
        Ok(())
    }
}
