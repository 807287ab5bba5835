//! Statements and blocks.

use super::state::{Givens, Lowering, Reader, Stated};
use crate::diagnostic::{Error, Result, Span, text};
use crate::lang::syntax::{Block, Expression, Statement, StatementKind, Template};
use crate::model::{Expectation, Expr, Premise, Rule, Value, with_stack};

/// The room that is set aside for a value in a rule's name.
const HOLE_BYTES: usize = 8;

impl<'p> Lowering<'p> {
    /// Runs a file, unless it has run already.
    pub(super) fn file(&mut self, file: usize) -> Result<()> {
        if !std::mem::replace(&mut self.finished_files[file], true) {
            let outer = self.scopes.enter_file(file);
            self.statements(&self.program.files[file].statements)?;
            self.scopes.release(outer);
        }
        Ok(())
    }

    fn statements(&mut self, block: &'p Block) -> Result<()> {
        block.iter().try_for_each(|statement| self.recovering(statement, |this| this.statement(statement)))
    }

    pub(super) fn statement(&mut self, statement: &'p Statement) -> Result<()> {
        let follows_recipe = self.following.is_some() && !self.is_drafting();
        with_stack(|| if follows_recipe { self.run_if_due(statement) } else { self.run(statement) })
            .map_err(|error| error.at(&statement.span))
    }

    pub(super) fn run(&mut self, Statement { kind, span }: &'p Statement) -> Result<()> {
        let stated = self.stated.take();
        match kind {
            StatementKind::Param(..) | StatementKind::Use(_) | StatementKind::Set(..) if self.blocks > 0 => {
                return Err(Error::new("`param`, `use` and `set` cannot stand inside a block"));
            }
            _ if self.solution.is_some() && !bears_on_shows(kind) => {}
            StatementKind::Param(param) => self.param(param)?,
            StatementKind::Let { pattern, indices, value } => self.let_(pattern, indices, value)?,
            StatementKind::Def(def) => self.scopes.define(def)?,
            StatementKind::Enum(name, members) => self.enum_(name, members)?,
            StatementKind::EnumOf(name, list) => self.enum_of(name, list)?,
            StatementKind::Var { hidden, declarators, domain } => self.var(*hidden, declarators, domain)?,
            StatementKind::For(loops, block) => self.repeat(loops, |this| this.block(block))?,
            StatementKind::If(branches, otherwise) => self.if_(branches, otherwise)?,
            StatementKind::Rule(name, block) => self.rule(name, block, span)?,
            StatementKind::Given { subject, value } => {
                let first = self.model.clues.len();
                self.given(subject, value)?;
                self.stated = Some(Stated::Clues(first..self.model.clues.len()));
            }
            StatementKind::Say(sayings) if self.is_hinting() => {
                self.stated = stated;
                self.say(sayings, span)?;
            }
            StatementKind::Say(_) => {}
            StatementKind::Require(..) if matches!(self.options.givens, Givens::Survey | Givens::Draft) => {}
            StatementKind::Require(condition, message) => {
                self.read_as(Reader::Require, |this| this.require(condition, message.as_ref()))?
            }
            StatementKind::Advise(advice) => {
                let advice = self.read_as(Reader::Aside, |this| this.fill(advice))?;
                self.model.advice.insert(text::printable(&advice));
            }
            StatementKind::Prefer(prefer) => self.prefer(prefer, span)?,
            StatementKind::Objective { maximize, values } => self.objective(*maximize, values, span)?,
            StatementKind::Show(value, options) => self.read_as(Reader::Show, |this| this.show(value, options))?,
            StatementKind::ExpectSolutions(count) => self.expect(Expectation::Solutions(count.clone()), span)?,
            StatementKind::ExpectOptimum(value) => {
                let optimum = self.evaluate_as(value, |optimum| match optimum {
                    Value::Array(values) => values.items.iter().map(Value::integer).collect(),
                    _ => Ok(vec![optimum.integer()?]),
                })?;
                self.expect(Expectation::Optimum(optimum), span)?;
            }
            StatementKind::Use(target) => {
                let uses = &self.program.files[self.scopes.file()].uses;
                let (_, used) = uses[uses.partition_point(|&(start, _)| start < target.start)];
                self.file(used)?;
                self.scopes.import(used, true);
            }
            StatementKind::Generate(_) if self.blocks > 0 => {
                return Err(Error::new("`generate` cannot stand inside a block"));
            }
            StatementKind::Set(..) | StatementKind::Generate(_) => {}
            StatementKind::Assign(assignment) => self.assign(assignment)?,
            StatementKind::Constraint(condition) => self.constraint(condition, span)?,
        }
        self.spend(1 + self.scopes.local_count() / 16)
    }

    fn block(&mut self, block: &'p Block) -> Result<()> {
        let outer = self.scopes.enter_block();
        self.blocks += 1;
        self.statements(block)?;
        self.blocks -= 1;
        self.scopes.release(outer);
        Ok(())
    }

    pub(super) fn constant_truth(&mut self, condition: &'p Expression) -> Result<bool> {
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

    fn rule(&mut self, template: &'p Template, block: &'p Block, span: &Span) -> Result<()> {
        let name = self.read_as(Reader::Aside, |this| this.fill(template))?;
        let next = self.model.rules.len();
        let rule = *self.named_rules.entry((span.identity(), name.clone())).or_insert(next);
        if rule == next {
            self.model.rules.push(Rule { name: Some(name), span: Some(span.clone()), ..Rule::default() });
            if self.is_hinting() && self.model.has_board() {
                let spoken = self.read_as(Reader::Say, |this| this.fill(template))?;
                self.model.wording.premises.entry(Premise::Rule(rule)).or_default().name = Some(spoken);
            }
        }
        self.note_rows(rule, rule == next);
        let outer = self.rule.replace(rule);
        self.block(block)?;
        (self.rule, self.stated) = (outer, Some(Stated::Rule(rule)));
        self.spend(16)
    }

    /// Of a rule that many rounds add to, the rows are those that all the rounds share.
    fn note_rows(&mut self, rule: usize, is_new: bool) {
        let rows = self.rows();
        let own = &mut self.model.rules[rule].rows;
        if is_new {
            *own = rows;
        } else {
            own.retain(|row| rows.iter().any(|other| other.span.identity() == row.span.identity()));
        }
    }

    /// The `rule` around a statement, or else a new one that is known by the statement's text.
    pub(super) fn current_rule(&mut self, span: &Span) -> usize {
        self.rule.unwrap_or_else(|| {
            let (loop_values, rows) = (self.loop_values(), self.rows());
            self.model.rules.push(Rule { name: None, loop_values, span: Some(span.clone()), rows });
            self.model.rules.len() - 1
        })
    }

    pub(super) fn constraint(&mut self, condition: &'p Expression, span: &Span) -> Result<()> {
        let condition = self.evaluate_as(condition, Value::condition)?;
        self.constrain(condition, span)
    }

    pub(super) fn constrain(&mut self, condition: Expr, span: &Span) -> Result<()> {
        if condition.as_constant() == Some(1) {
            return Ok(());
        }
        let (rule, before) = (self.current_rule(span), self.model.requirements.len());
        self.model.require_as(rule, condition);
        self.spend(8 + self.model.requirements.len() - before)
    }

    pub(super) fn require(&mut self, condition: &'p Expression, message: Option<&'p Template>) -> Result<()> {
        if self.constant_truth(condition)? {
            return Ok(());
        }
        let message = message.map_or(Ok("a requirement is not met".to_owned()), |message| self.fill(message))?;
        let place: String = self.rows().last().map(|row| format!("{row}: ")).unwrap_or_default();
        // The author's message says the rest.
        self.rounds.clear();
        Err(Error::new(place + &message).labelled(&condition.span, "this is required"))
    }

    fn fill(&mut self, template: &'p Template) -> Result<String> {
        let mut text = String::with_capacity(template.iter().map(|(piece, _)| piece.len() + HOLE_BYTES).sum());
        for (piece, hole) in template {
            text += piece;
            if let Some(hole) = hole {
                match self.constant(hole)? {
                    value if self.reader == Reader::Say => text += &value.spoken(),
                    value => value.push_plain(&mut text),
                }
            }
        }
        self.spend(text.len() / 8).and(Ok(text))
    }

    fn expect(&mut self, expectation: Expectation, span: &Span) -> Result<()> {
        if self.scopes.file() == self.program.main() {
            self.model.expectations.push((expectation, span.clone()));
        }
        self.spend(64)
    }
}

/// Whether a statement is a `show`, holds one, or may declare what one reads.
fn bears_on_shows(kind: &StatementKind) -> bool {
    let in_block = |block: &Block| {
        let is_local = |kind: &StatementKind| matches!(kind, StatementKind::Let { .. } | StatementKind::Def(_));
        block.iter().any(|inner| !is_local(&inner.kind) && with_stack(|| bears_on_shows(&inner.kind)))
    };
    match kind {
        StatementKind::For(_, block) | StatementKind::Rule(_, block) => in_block(block),
        StatementKind::If(branches, otherwise) => {
            branches.iter().any(|(_, block)| in_block(block)) || in_block(otherwise)
        }
        StatementKind::Given { .. } | StatementKind::Require(..) | StatementKind::Constraint(_) => false,
        StatementKind::Say(_) => false,
        StatementKind::Advise(_) | StatementKind::Prefer(_) | StatementKind::Objective { .. } => false,
        _ => true,
    }
}
