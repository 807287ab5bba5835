//! Builds statements.

use std::sync::LazyLock;

use pest::iterators::Pair;

use super::builder::{Builder, Children, distinct_names};
use super::complaint;
use super::grammar::Rule;
use super::parser::parse_expression;
use super::tree::*;
use crate::data::Shape;
use crate::diagnostic::{Error, Result, Span, limit, text};

/// The most digits in the count of an `expect`, which take quadratic time to read.
const LONGEST_COUNT: usize = 100_000;

impl Builder<'_> {
    pub fn block(&mut self, pair: Pair<'_, Rule>) -> Result<Block> {
        let mut parts = Children::of(pair);
        let statement = |pair: Pair<'_, Rule>| Ok(Statement { span: self.span(&pair), kind: self.statement(pair)? });
        std::iter::from_fn(|| parts.take_any()).map(statement).collect()
    }

    /// What follows the name of a `def`.
    pub fn function(&mut self, parts: &mut Children<'_>) -> Result<Function> {
        let parameters = Children::of(parts.take()).take_all(Rule::pattern, |pattern| self.pattern(pattern))?;
        Ok(Function { parameters, body: self.expression(parts.take())? })
    }

    fn statement(&mut self, pair: Pair<'_, Rule>) -> Result<StatementKind> {
        if pair.as_rule() == Rule::expression {
            return Ok(StatementKind::Constraint(self.expression(pair)?));
        }
        let (kind, span, mut parts) = (pair.as_rule(), self.span(&pair), Children::of(pair));
        Ok(match kind {
            Rule::param => StatementKind::Param(Param {
                name: self.name(parts.take()),
                shape: parts.take_if(Rule::shape).map(|shape| self.shape(shape)).transpose()?,
                default: parts.take_any().map(|default| self.expression(default)).transpose()?,
            }),
            Rule::set => StatementKind::Set(self.name(parts.take()), self.expression(parts.take())?),
            Rule::let_ => StatementKind::Let {
                pattern: self.pattern(parts.take())?,
                indices: parts.take_all(Rule::binder, |binder| self.binder(binder))?,
                value: self.expression(parts.take())?,
            },
            Rule::def => {
                let (name, function) = (self.name(parts.take()), self.function(&mut parts)?);
                StatementKind::Def(Def { name, function: LazyLock::new(Box::new(|| function)) })
            }
            Rule::enum_ => match (self.name(parts.take()), parts.take_if(Rule::expression)) {
                (name, Some(list)) => StatementKind::EnumOf(name, self.expression(list)?),
                (name, None) => StatementKind::Enum(name, parts.take_all(Rule::name, |name| Ok(self.name(name)))?),
            },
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
            Rule::rule_ => StatementKind::Rule(self.template(&self.span(&parts.take()))?, self.block(parts.take())?),
            Rule::given => given(self.expression(parts.take())?)?,
            Rule::require => StatementKind::Require(
                self.expression(parts.take())?,
                parts.take_any().map(|text| self.template(&self.span(&text))).transpose()?,
            ),
            Rule::advise => StatementKind::Advise(self.template(&self.span(&parts.take()))?),
            Rule::prefer => StatementKind::Prefer(Box::new(self.prefer(&span, parts)?)),
            Rule::objective => StatementKind::Objective {
                maximize: parts.take().as_rule() == Rule::maximize,
                values: parts.take_all(Rule::expression, |value| self.expression(value))?,
            },
            Rule::show => self.show(parts)?,
            Rule::say => {
                let mut sayings = parts.take_all(Rule::expression, |saying| self.expression(saying))?;
                sayings.iter_mut().for_each(|saying| self.find_holes_in_saying(saying));
                StatementKind::Say(sayings)
            }
            Rule::expect => match parts.take_if(Rule::number) {
                Some(count) if count.as_str().len() > LONGEST_COUNT => {
                    return Err(Error::new("this count is too long").at(&self.span(&count)));
                }
                Some(count) => {
                    StatementKind::ExpectSolutions(count.as_str().parse().expect("the grammar allows only digits"))
                }
                None => StatementKind::ExpectOptimum(self.expression(parts.take())?),
            },
            Rule::generate => StatementKind::Generate(Box::new(self.generate(parts)?)),
            Rule::assign => StatementKind::Assign(self.assignment(span.text().starts_with("reveal"), parts)?),
            Rule::use_ => StatementKind::Use(self.span(&parts.take())),
            _ => unreachable!("the grammar has no statement {kind:?}"),
        })
    }

    fn shape(&mut self, pair: Pair<'_, Rule>) -> Result<Shape> {
        let (span, mut parts) = (self.span(&pair), Children::of(pair));
        let kind = self.span(&parts.take());
        let columns = parts.take_all(Rule::name, |name| Ok(self.span(&name)))?;
        match (kind.text(), columns.is_empty()) {
            ("list", true) => Ok(Shape::List),
            ("grid", true) => Ok(Shape::Grid),
            ("table", false) => Ok(Shape::Table(distinct_names(&columns)?)),
            _ => Err(Error::new(format!("`{}` is not a shape", span.summary()))
                .at(&span)
                .with_help("the shapes are `list`, `grid` and `table(name, wage)`; a single value needs none")),
        }
    }

    fn prefer(&mut self, span: &Span, mut parts: Children<'_>) -> Result<Prefer> {
        let keyword = self.symbols.name(span.part(0, "prefer".len()));
        let (condition, mut cost) = (self.expression(parts.take())?, None);
        for (name, value) in parts.take_all(Rule::option, |option| self.option(option))? {
            if name.text() != "cost" || cost.replace(value).is_some() {
                return Err(Error::new("`prefer` takes one option, `cost`")
                    .at(&name.span)
                    .with_any_help(text::suggestion(name.text(), ["cost"])));
            }
        }
        let may_be_name = span.text()[keyword.text().len()..].trim_start().starts_with(['(', '[', '-']);
        let as_constraint = if may_be_name { parse_expression(span, self.symbols).ok() } else { None };
        Ok(Prefer { keyword, condition, cost, as_constraint })
    }

    fn show(&mut self, mut parts: Children<'_>) -> Result<StatementKind> {
        let mut value = self.expression(parts.take())?;
        let mut options = parts.take_all(Rule::option, |option| self.option(option))?;
        self.find_holes(&mut value);
        options.iter_mut().for_each(|(_, option)| self.find_holes(option));
        Ok(StatementKind::Show(value, options))
    }

    fn declarator(&mut self, pair: Pair<'_, Rule>) -> Result<(Name, Vec<Expression>)> {
        let mut parts = Children::of(pair);
        Ok((self.name(parts.take()), parts.take_all(Rule::expression, |index| self.expression(index))?))
    }

    pub fn option(&mut self, pair: Pair<'_, Rule>) -> Result<(Name, Expression)> {
        let mut parts = Children::of(pair);
        Ok((self.name(parts.take()), self.expression(parts.take())?))
    }

    pub fn pattern(&mut self, pair: Pair<'_, Rule>) -> Result<Pattern> {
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
