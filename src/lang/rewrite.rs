//! The values that a main file spells out, and its text with another value in place of one.

use super::program::parameters_named;
use super::specification::Specification;
use super::syntax::{Expression, ExpressionKind, Param, Statement, StatementKind};
use crate::diagnostic::{Error, Result};
use crate::model::Value;

/// A parameter's default, a `set`, or a literal that is given to something, with its name.
fn definition(statement: &Statement) -> Option<(&str, &Expression)> {
    match &statement.kind {
        StatementKind::Param(Param { name, default: Some(value), .. }) | StatementKind::Set(name, value) => {
            Some((name.text(), value))
        }
        StatementKind::Given { .. } => given_literal(statement),
        _ => None,
    }
}

fn given_literal(statement: &Statement) -> Option<(&str, &Expression)> {
    let StatementKind::Given { subject, value } = &statement.kind else { return None };
    matches!(value.kind, ExpressionKind::Literal(Value::Array(_))).then(|| (subject.span.text(), value))
}

fn constant(expression: &Expression) -> Option<&Value> {
    if let ExpressionKind::Literal(value) = &expression.kind { Some(value) } else { None }
}

impl Specification {
    /// The names that `--set` takes.
    pub fn parameter_names(&self) -> Vec<&str> {
        self.program().parameters([self.program().main()]).into_iter().map(|name| name.text()).collect()
    }

    /// The literal that the main file gives to a name.
    pub fn literal(&self, name: &str) -> Option<&Value> {
        self.statements()
            .iter()
            .filter_map(definition)
            .find(|(own, _)| *own == name)
            .and_then(|(_, value)| constant(value))
    }

    /// The grids that the main file gives as clues without a parameter, each under the text of what it is given to.
    pub fn given_grids(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.statements().iter().filter_map(given_literal).filter_map(|(name, value)| Some((name, constant(value)?)))
    }

    /// The main file's text, with an expression as the value of a parameter or in place of a given grid.
    pub fn rewritten(&self, name: &str, expression: &str) -> Result<String> {
        let statements = self.statements();
        if let Some((_, value)) = statements.iter().filter_map(definition).find(|(own, _)| *own == name) {
            return self.spliced(value.span.start, value.span.end, expression);
        }
        parameters_named(&self.program().parameters([self.program().main()]), name)?;
        let declares = |own: &&Statement| matches!(&own.kind, StatementKind::Param(param) if param.name.text() == name);
        if let Some(declaration) = statements.iter().find(declares) {
            let end = declaration.span.start + declaration.span.text().trim_end().len() as u32;
            return self.spliced(end, end, &format!(" = {expression}"));
        }
        let last = statements.iter().rfind(|own| matches!(own.kind, StatementKind::Use(_) | StatementKind::Set(..)));
        let end = last.map_or(0, |last| last.span.end);
        // A comment stays with its own line.
        let rest = self.source().text[end as usize..].lines().next().unwrap_or("");
        let end = if rest.trim_start().starts_with('#') { end + rest.len() as u32 } else { end };
        self.spliced(end, end, &format!("\nset {name} = {expression}"))
    }

    /// The main file's text, with other text in place of some bytes.
    pub fn spliced(&self, start: u32, end: u32, replacement: &str) -> Result<String> {
        if self.series_length() > 1 {
            return Err(Error::new("this file holds several puzzles").with_help("keep only the one to change"));
        }
        let text = &self.source().text;
        Ok([&text[..start as usize], replacement, &text[end as usize..]].concat())
    }

    fn statements(&self) -> &[Statement] {
        &self.program().files[self.program().main()].statements
    }
}
