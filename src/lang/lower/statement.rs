//! Statements, blocks and loops.

use super::{Givens, Lowering, Reader, Round};
use crate::diagnostic::{Error, Result, Span, limit};
use crate::lang::syntax::{Block, Expression, Loop, Name, Statement, StatementKind, Template};
use crate::model::{Expectation, Expr, Rule, Show, ShowOption, Value, range_length, with_stack};

impl<'p> Lowering<'p> {
    pub(super) fn statement(&mut self, statement: &'p Statement) -> Result<()> {
        with_stack(|| self.run(statement)).map_err(|error| error.at(&statement.span))
    }

    fn run(&mut self, Statement { kind, span }: &'p Statement) -> Result<()> {
        match kind {
            StatementKind::Param(..) | StatementKind::Use(_) | StatementKind::Set(..) if self.blocks > 0 => {
                return Err(Error::new("`param`, `use` and `set` cannot stand inside a block"));
            }
            StatementKind::Param(name, default) => self.param(name, default)?,
            StatementKind::Let { pattern, indices, value } => self.let_(pattern, indices, value)?,
            StatementKind::Def(def) => self.scopes.define(def)?,
            StatementKind::Enum(name, members) => self.enum_(name, members)?,
            StatementKind::Var { hidden, declarators, domain } => self.var(*hidden, declarators, domain)?,
            StatementKind::For(loops, block) => self.repeat(loops, &mut |this| this.block(block))?,
            StatementKind::If(branches, otherwise) => self.if_(branches, otherwise)?,
            StatementKind::Rule(name, block) => self.rule(name, block, span)?,
            StatementKind::Given { subject, value } => self.given(subject, value)?,
            StatementKind::Require(..) if self.options.givens == Givens::Survey => {}
            StatementKind::Require(condition, message) => {
                self.read_as(Reader::Require, |this| this.require(condition, message.as_ref()))?
            }
            StatementKind::Objective { maximize, value } => self.objective(*maximize, value, span)?,
            StatementKind::Show(value, options) => self.read_as(Reader::Show, |this| this.show(value, options))?,
            StatementKind::ExpectSolutions(count) => self.expect(Expectation::Solutions(count.clone()), span),
            StatementKind::ExpectOptimum(value) => {
                let optimum = self.evaluate_as(value, Value::integer)?;
                self.expect(Expectation::Optimum(optimum), span);
            }
            StatementKind::Use(target) => {
                let uses = &self.program.files[self.scopes.file()].uses;
                let (_, used) = uses[uses.partition_point(|&(start, _)| start < target.start)];
                self.file(used)?;
                self.scopes.import(used);
            }
            StatementKind::Set(..) => {}
            StatementKind::Constraint(condition) => {
                let condition = self.evaluate_as(condition, Value::condition)?;
                self.constrain(condition, span);
            }
        }
        self.spend(1 + self.scopes.local_count() / 16)
    }

    fn block(&mut self, block: &'p Block) -> Result<()> {
        let outer = self.scopes.enter_block();
        self.blocks += 1;
        block.iter().try_for_each(|statement| self.statement(statement))?;
        self.blocks -= 1;
        self.scopes.release(outer);
        Ok(())
    }

    /// Runs `body` for each round of the loops.
    pub(super) fn repeat(&mut self, loops: &'p [Loop], body: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let Some((Loop { pattern, source, filter }, inner)) = loops.split_first() else { return body(self) };
        let items: Box<dyn Iterator<Item = Value>> = match self.evaluate(source)? {
            Value::Range(low, high) if range_length(low, high) as u64 > limit::WORK => {
                return self.spend(usize::MAX).map_err(|error| error.at(&source.span));
            }
            Value::Range(low, high) => Box::new((low..=high).map(Value::Integer)),
            Value::Array(array) => Box::new((0..array.items.len()).map(move |place| array.items[place].clone())),
            other => return Err(other.mismatch("a list or a range to loop over").at(&source.span)),
        };
        for (number, value) in (1..).zip(items) {
            self.spend(1)?;
            self.in_round(Round { pattern, value, number }, |this| {
                let wanted = filter.as_ref().map_or(Ok(true), |filter| this.constant_truth(filter))?;
                if wanted { with_stack(|| this.repeat(inner, body)) } else { Ok(()) }
            })?;
        }
        Ok(())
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

    fn constant_truth(&mut self, condition: &'p Expression) -> Result<bool> {
        self.evaluate_as(condition, |value| match value {
            Value::Boolean(truth) => Ok(*truth),
            _ => Err(value.condition().err().unwrap_or_else(|| {
                Error::new("this condition must be constant, but it depends on a variable")
                    .with_help("for a rule that holds under a condition, write `condition -> rule`")
            })),
        })
    }

    fn if_(&mut self, branches: &'p [(Expression, Block)], otherwise: &'p Block) -> Result<()> {
        for (condition, block) in branches {
            if self.constant_truth(condition)? {
                return self.block(block);
            }
        }
        self.block(otherwise)
    }

    fn rule(&mut self, name: &'p Template, block: &'p Block, span: &Span) -> Result<()> {
        let name = self.read_as(Reader::Show, |this| this.fill(name))?;
        let rule = *self.named_rules.entry((span.identity(), name.clone())).or_insert_with(|| {
            self.model.rules.push(Rule { name: Some(name), span: Some(span.clone()), ..Rule::default() });
            self.model.rules.len() - 1
        });
        let outer = self.rule.replace(rule);
        self.block(block)?;
        self.rule = outer;
        self.spend(16)
    }

    fn constrain(&mut self, condition: Expr, span: &Span) {
        if condition.as_constant() == Some(1) {
            return;
        }
        let rule = self.rule.unwrap_or_else(|| {
            self.model.rules.push(Rule {
                loop_values: self.loop_values(),
                span: Some(span.clone()),
                ..Rule::default()
            });
            self.model.rules.len() - 1
        });
        let before = self.model.requirements.len();
        self.model.require_as(rule, condition);
        self.work += 8 + (self.model.requirements.len() - before) as u64;
    }

    fn require(&mut self, condition: &'p Expression, message: Option<&'p Template>) -> Result<()> {
        if self.constant_truth(condition)? {
            return Ok(());
        }
        let message = message.map_or(Ok("a requirement is not met".to_owned()), |message| self.fill(message))?;
        // The author's message says what it needs to.
        self.rounds.clear();
        Err(Error::new(message).labelled(&condition.span, "this is required"))
    }

    fn fill(&mut self, template: &'p Template) -> Result<String> {
        let mut text = String::new();
        for (piece, hole) in template {
            text += piece;
            if let Some(hole) = hole {
                text += &self.constant(hole)?.plain();
            }
        }
        self.spend(text.len() / 8).and(Ok(text))
    }

    fn objective(&mut self, maximize: bool, value: &'p Expression, span: &Span) -> Result<()> {
        if self.model.objective().is_some() {
            return Err(Error::new("a model has at most one objective")
                .with_help("combine the two, as in `minimize 100 * first + second`"));
        }
        let objective = self.evaluate_as(value, |value| (-value.scalar()?).checked().and(value.scalar()))?;
        self.constrain(objective.is_defined(), span);
        self.model.optimize(objective, maximize);
        Ok(())
    }

    fn show(&mut self, value: &'p Expression, options: &'p [(Name, Expression)]) -> Result<()> {
        let mut show = Show {
            value: self.evaluate(value)?,
            span: value.span.clone(),
            options: Vec::new(),
            file: self.scopes.file(),
            is_text: false,
            deferred: false,
        };
        for (name, option) in options {
            show.options.push(ShowOption {
                name: name.span.clone(),
                value: self.evaluate(option)?,
                span: option.span.clone(),
            });
        }
        let weight = show.options.iter().map(|option| option.value.weight()).sum::<usize>() + show.value.weight();
        // A variant that shows the same thing again replaces its genre's picture.
        self.model.shows.retain(|earlier| earlier.file == show.file || earlier.span.text() != show.span.text());
        self.model.shows.push(show);
        self.spend(weight + self.model.shows.len())
    }

    fn expect(&mut self, expectation: Expectation, span: &Span) {
        if self.scopes.file() == self.program.main() {
            self.model.expectations.push((expectation, span.clone()));
            self.work += 64;
        }
    }

    fn read_as<T>(&mut self, reader: Reader, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.reader, reader);
        let result = work(self);
        self.reader = outer;
        result
    }
}
