//! Text with expressions in braces.

use super::builder::Builder;
use super::parser::parse_expression;
use super::tree::{Expression, ExpressionKind, Template};
use crate::diagnostic::{Result, Span};
use crate::model::Value;

impl Builder<'_> {
    /// The text of a `rule` or a `require`, where all braces hold expressions.
    pub fn template(&mut self, quoted: &Span) -> Result<Template> {
        split(quoted, |hole| parse_expression(hole, self.symbols).map(Some))
    }

    /// Makes templates of the texts that a `show` prints. Those that it only passes to a function or an
    /// operator stay as they are, and so do braces that hold no expression or a mere constant.
    pub fn find_holes(&mut self, shown: &mut Expression) {
        match &mut shown.kind {
            ExpressionKind::Literal(Value::Text(_)) => {
                let text = shown.span.text();
                let Some((start, end)) = text.find('"').zip(text.rfind('"')) else { return };
                let hole = |hole: &Span| {
                    let expression = parse_expression(hole, self.symbols).ok();
                    Ok(expression.filter(|expression| !matches!(expression.kind, ExpressionKind::Literal(_))))
                };
                if let Ok(template) = split(&shown.span.part(start, end + 1), hole)
                    && template.len() > 1
                {
                    shown.kind = ExpressionKind::Template(template);
                }
            }
            ExpressionKind::Tuple(items) | ExpressionKind::List(items) | ExpressionKind::Record(_, items) => {
                items.iter_mut().for_each(|item| self.find_holes(item));
            }
            ExpressionKind::Comprehension(item, _) => self.find_holes(item),
            ExpressionKind::Choice(branches, otherwise) => {
                branches.iter_mut().for_each(|(_, branch)| self.find_holes(branch));
                self.find_holes(otherwise);
            }
            _ => {}
        }
    }

    /// The same for a part of a `say`, which passes its texts to functions.
    pub fn find_holes_in_saying(&mut self, saying: &mut Expression) {
        match &mut saying.kind {
            ExpressionKind::Call(_, arguments) => arguments.iter_mut().for_each(|argument| self.find_holes(argument)),
            _ => self.find_holes(saying),
        }
    }
}

/// Braces for whose inside `parse` has no expression are part of the text.
fn split(quoted: &Span, mut parse: impl FnMut(&Span) -> Result<Option<Expression>>) -> Result<Template> {
    let mut rest = &quoted.text()[1..quoted.text().len() - 1];
    let (mut template, mut piece) = (Vec::new(), String::new());
    while let Some((before, opened)) = rest.split_once('{')
        && let Some((inside, after)) = opened.split_once('}')
    {
        piece += before;
        match parse(&quoted.around(inside))? {
            Some(hole) => template.push((std::mem::take(&mut piece), Some(hole))),
            None => piece.extend(["{", inside, "}"]),
        }
        rest = after;
    }
    template.push((piece + rest, None));
    Ok(template)
}
