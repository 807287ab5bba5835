//! Builds statements.

use pest::iterators::Pair;

use super::complaint;
use super::parser::{Builder, Children, Rule, parse_expression};
use super::tree::*;
use crate::diagnostic::{Error, Result, Span, limit};

impl Builder<'_> {
    pub fn block(&mut self, pair: Pair<'_, Rule>) -> Result<Block> {
        let mut parts = Children::of(pair);
        let statement = |pair: Pair<'_, Rule>| Ok(Statement { span: self.span(&pair), kind: self.statement(pair)? });
        std::iter::from_fn(|| parts.take_any()).map(statement).collect()
    }

    fn statement(&mut self, pair: Pair<'_, Rule>) -> Result<StatementKind> {
        if pair.as_rule() == Rule::expression {
            return Ok(StatementKind::Constraint(self.expression(pair)?));
        }
        let (kind, mut parts) = (pair.as_rule(), Children::of(pair));
        Ok(match kind {
            Rule::param => StatementKind::Param(self.name(parts.take()), self.expression(parts.take())?),
            Rule::set => StatementKind::Set(self.name(parts.take()), self.expression(parts.take())?),
            Rule::let_ => StatementKind::Let {
                pattern: self.pattern(parts.take())?,
                indices: parts.take_all(Rule::binder, |binder| self.binder(binder))?,
                value: self.expression(parts.take())?,
            },
            Rule::def => StatementKind::Def(Def {
                name: self.name(parts.take()),
                parameters: Children::of(parts.take()).take_all(Rule::pattern, |pattern| self.pattern(pattern))?,
                body: self.expression(parts.take())?,
            }),
            Rule::enum_ => {
                StatementKind::Enum(self.name(parts.take()), parts.take_all(Rule::name, |name| Ok(self.name(name)))?)
            }
            Rule::var => StatementKind::Var {
                hidden: parts.take_if(Rule::hidden).is_some(),
                declarators: parts.take_all(Rule::declarator, |declarator| self.declarator(declarator))?,
                domain: self.expression(parts.take())?,
            },
            Rule::for_ => StatementKind::For(self.loops(parts.take())?, self.block(parts.take())?),
            Rule::if_ => {
                let mut branches = Vec::new();
                while let Some(condition) = parts.take_if(Rule::expression) {
                    branches.push((self.expression(condition)?, self.block(parts.take())?));
                }
                StatementKind::If(branches, parts.take_any().map_or(Ok(Vec::new()), |block| self.block(block))?)
            }
            Rule::rule_ => StatementKind::Rule(self.template(parts.take())?, self.block(parts.take())?),
            Rule::given => given(self.expression(parts.take())?)?,
            Rule::require => StatementKind::Require(
                self.expression(parts.take())?,
                parts.take_any().map(|text| self.template(text)).transpose()?,
            ),
            Rule::objective => StatementKind::Objective {
                maximize: parts.take().as_rule() == Rule::maximize,
                value: self.expression(parts.take())?,
            },
            Rule::show => StatementKind::Show(
                self.expression(parts.take())?,
                parts.take_all(Rule::option, |option| self.option(option))?,
            ),
            Rule::expect => match parts.take_if(Rule::number) {
                Some(count) if count.as_str().len() > 100_000 => {
                    return Err(Error::new("this count is too long").at(&self.span(&count)));
                }
                Some(count) => {
                    StatementKind::ExpectSolutions(count.as_str().parse().expect("the grammar allows only digits"))
                }
                None => StatementKind::ExpectOptimum(self.expression(parts.take())?),
            },
            Rule::use_ => StatementKind::Use(self.span(&parts.take())),
            _ => unreachable!("the grammar has no statement {kind:?}"),
        })
    }

    fn declarator(&mut self, pair: Pair<'_, Rule>) -> Result<(Name, Vec<Expression>)> {
        let mut parts = Children::of(pair);
        Ok((self.name(parts.take()), parts.take_all(Rule::expression, |index| self.expression(index))?))
    }

    fn option(&mut self, pair: Pair<'_, Rule>) -> Result<(Name, Expression)> {
        let mut parts = Children::of(pair);
        Ok((self.name(parts.take()), self.expression(parts.take())?))
    }

    fn pattern(&mut self, pair: Pair<'_, Rule>) -> Result<Pattern> {
        let (span, mut parts) = (self.span(&pair), Children::of(pair));
        Ok(match parts.take_if(Rule::name) {
            Some(name) => Pattern::Name(self.name(name)),
            None => Pattern::Tuple(parts.take_all(Rule::pattern, |part| self.pattern(part))?, span),
        })
    }

    fn binder(&mut self, pair: Pair<'_, Rule>) -> Result<(Pattern, Expression)> {
        let mut parts = Children::of(pair);
        Ok((self.pattern(parts.take())?, self.expression(parts.take())?))
    }

    pub fn loops(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Loop>> {
        let mut parts = Children::of(pair);
        let mut loops = Vec::new();
        while let Some(binder) = parts.take_any() {
            if loops.len() == limit::NESTING {
                return Err(complaint::too_deep(&self.span(&binder)));
            }
            let (pattern, source) = self.binder(binder)?;
            let filter =
                parts.take_if(Rule::filter).map(|filter| self.expression(Children::of(filter).take())).transpose()?;
            loops.push(Loop { pattern, source, filter });
        }
        Ok(loops)
    }

    fn template(&mut self, pair: Pair<'_, Rule>) -> Result<Template> {
        let quoted = self.span(&pair);
        let mut rest = Span { start: quoted.start + 1, end: quoted.end - 1, ..quoted };
        let mut template = Vec::new();
        while let Some((before, (inside, _))) =
            rest.text().split_once('{').and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            let start = rest.start + before.len() as u32 + 1;
            let hole = Span { start, end: start + inside.len() as u32, ..rest.clone() };
            template.push((before.to_owned(), Some(parse_expression(&hole, self.symbols)?)));
            rest.start = hole.end + 1;
        }
        template.push((rest.text().to_owned(), None));
        Ok(template)
    }
}

fn given(equation: Expression) -> Result<StatementKind> {
    match equation.kind {
        ExpressionKind::Chain(subject, mut rest) if matches!(rest[..], [(Operator::Equal, _)]) => {
            Ok(StatementKind::Given { subject: *subject, value: rest.remove(0).1 })
        }
        _ => Err(Error::new("a clue has the form `given EXPRESSION = CONSTANT`")
            .at(&equation.span)
            .with_help("put a condition in brackets, as in `given (x < y) = true`")),
    }
}
