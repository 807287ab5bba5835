//! Builds a `generate` statement.

use pest::iterators::Pair;

use super::builder::{Builder, Children};
use super::grammar::Rule;
use super::tree::*;
use crate::diagnostic::{Error, Result, text};
use crate::model::Value;

impl Builder<'_> {
    pub fn generate(&mut self, mut parts: Children<'_>) -> Result<Generate> {
        let dimensions = self.span(&parts.take());
        let length = |digits: &str| digits.parse().map_err(|_| Error::new("this size is too large").at(&dimensions));
        let (rows, columns) = dimensions.text().split_once('x').unwrap_or((dimensions.text(), dimensions.text()));
        let mut generate = Generate {
            usual_size: (length(rows)?, length(columns)?),
            is_square: !dimensions.text().contains('x'),
            size_names: parts.take_if(Rule::pattern).map(|pattern| self.pattern(pattern)).transpose()?,
            kept: Vec::new(),
            is_minimal: None,
            layout: Vec::new(),
            clues: Vec::new(),
        };
        for (name, value) in parts.take_all(Rule::option, |option| self.option(option))? {
            generate.take_option(&name, value)?;
        }
        if let Some(block) = parts.take_if(Rule::block) {
            generate.layout = self.recipe_block(block, false)?;
        }
        if let Some(then) = parts.take_any() {
            generate.clues = self.recipe_block(Children::of(then).take(), true)?;
        }
        Ok(generate)
    }

    pub fn assignment(&mut self, reveals: bool, mut parts: Children<'_>) -> Result<Assignment> {
        let name = self.name(parts.take());
        let subscripts = parts.take_if(Rule::subscripts).map(|pair| self.subscripts(pair)).transpose()?;
        let mut value = self.expression(parts.take())?;
        self.find_holes(&mut value);
        Ok(Assignment { name, subscripts: subscripts.unwrap_or_default(), value, reveals })
    }

    fn recipe_block(&mut self, pair: Pair<'_, Rule>, has_solution: bool) -> Result<Block> {
        let block = self.block(pair)?;
        self.adapted(block, has_solution)
    }

    /// Refuses what cannot stand in a recipe, and makes each `set` an assignment.
    fn adapted(&mut self, block: Block, has_solution: bool) -> Result<Block> {
        use StatementKind::*;
        let adapt = |Statement { kind, span }| {
            let refusal = |message: &str| Err(Error::new(message).at(&span));
            let kind = match kind {
                Set(name, mut value) => {
                    self.find_holes(&mut value);
                    Assign(Assignment { name, subscripts: Vec::new(), value, reveals: false })
                }
                For(loops, block) => For(loops, self.adapted(block, has_solution)?),
                If(branches, otherwise) => {
                    let branch = |(condition, block)| Ok((condition, self.adapted(block, has_solution)?));
                    If(branches.into_iter().map(branch).collect::<Result<_>>()?, self.adapted(otherwise, has_solution)?)
                }
                Assign(Assignment { reveals: true, .. }) if !has_solution => {
                    return refusal("`reveal` needs a solution, so it belongs after `then`");
                }
                Constraint(_) | Prefer(_) | Var { .. } if has_solution => {
                    return refusal("the solution is drawn already, so this belongs before `then`");
                }
                Assign(_) | Constraint(_) | Prefer(_) | Var { .. } | Let { .. } | Def(_) | Require(..) => kind,
                _ => return refusal("this statement cannot stand inside `generate`"),
            };
            Ok(Statement { kind, span })
        };
        block.into_iter().map(adapt).collect()
    }
}

impl Generate {
    fn take_option(&mut self, name: &Name, value: Expression) -> Result<()> {
        let is_name = |item: &Expression| matches!(item.kind, ExpressionKind::Name(_));
        match (name.text(), &value.kind) {
            ("keep", ExpressionKind::List(items)) if items.iter().all(is_name) => {
                self.kept.extend(items.iter().map(|item| item.span.clone()));
            }
            ("minimal", ExpressionKind::Literal(Value::Boolean(truth))) => self.is_minimal = Some(*truth),
            ("keep", _) => return Err(Error::new("`keep` takes a list of parameters' names").at(&value.span)),
            ("minimal", _) => return Err(Error::new("`minimal` is true or false").at(&value.span)),
            (other, _) => {
                return Err(Error::new("the options of `generate` are `keep` and `minimal`")
                    .at(&name.span)
                    .with_any_help(text::suggestion(other, ["keep", "minimal"])));
            }
        }
        Ok(())
    }
}
