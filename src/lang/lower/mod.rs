//! Runs a program: unrolls its loops, works out its constants, and builds the model.

mod declaration;
mod expression;
mod given;
mod index;
mod operator;
mod scope;
mod statement;

use rustc_hash::FxHashMap;

use super::program::{Program, parameters_named};
use super::syntax::{Expression, Pattern, StatementKind};
use crate::diagnostic::{Error, Result, limit};
use crate::engine::Limits;
use crate::model::{Expr, Model, Registry, Value};
use scope::Scopes;

/// What replaces a parameter's own value.
#[derive(Clone)]
pub(super) enum Replacement<'p> {
    Expression(&'p Expression),
    Value(Value),
}

/// What to do with `given` lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Givens {
    Keep,
    Skip,
    /// Skip them and `require` lines, and let shapes disagree.
    Survey,
}

type Identity = (usize, u32);

pub(super) struct Options<'p> {
    /// By the identity of the parameter's name.
    pub replacements: FxHashMap<Identity, Replacement<'p>>,
    pub givens: Givens,
    pub generating: bool,
    pub limits: &'p Limits,
}

/// Who is reading parameters, which decides whether they can hold clues.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Rules,
    Require,
    Show,
}

/// The current round of a loop.
struct Round<'p> {
    pattern: &'p Pattern,
    value: Value,
    number: usize,
}

struct Lowering<'p> {
    program: &'p Program,
    registry: &'p Registry,
    options: Options<'p>,
    model: Model,
    scopes: Scopes<'p>,
    reader: Reader,
    /// Left as they are by an error, which is then told their values.
    rounds: Vec<Round<'p>>,
    calls: usize,
    blocks: usize,
    /// The `rule` around the current statement.
    rule: Option<usize>,
    named_rules: FxHashMap<(Identity, String), usize>,
    parameters: FxHashMap<Identity, usize>,
    /// For a parameter that a `given` reads: the same shape, holding each entry's place.
    places: FxHashMap<usize, Value>,
    finished_files: Vec<bool>,
    work: u64,
    next_check: u64,
    operations_at_start: u64,
}

const WORK_BETWEEN_CHECKS: u64 = 2048;

pub(super) fn lower<'p>(program: &'p Program, registry: &'p Registry, options: Options<'p>) -> Result<Model> {
    let mut lowering = Lowering {
        program,
        registry,
        options,
        model: Model::new(),
        scopes: Scopes::default(),
        reader: Reader::Rules,
        rounds: Vec::new(),
        calls: 0,
        blocks: 0,
        rule: None,
        named_rules: FxHashMap::default(),
        parameters: FxHashMap::default(),
        places: FxHashMap::default(),
        finished_files: vec![false; program.files.len()],
        work: 0,
        next_check: 0,
        operations_at_start: Expr::operations_made(),
    };
    let outcome = (0..program.files.len())
        .rev()
        .try_for_each(|file| lowering.apply_sets(file))
        .and_then(|()| lowering.file(program.main()));
    match (outcome, lowering.loop_values()) {
        (Ok(()), _) => Ok(lowering.model),
        (Err(error), values) if values.is_empty() || error.stopped().is_some() => Err(error),
        (Err(error), values) => Err(error.followed_by(&format!(", when {values}"))),
    }
}

impl<'p> Lowering<'p> {
    /// Works out a file's `set` lines before any file runs, in a scope that holds only those of
    /// its earlier constants that need nothing from elsewhere. Outer files come first, and win.
    fn apply_sets(&mut self, file: usize) -> Result<()> {
        let (program, contents) = (self.program, &self.program.files[file]);
        let Some(last) =
            contents.statements.iter().rposition(|statement| matches!(statement.kind, StatementKind::Set(..)))
        else {
            return Ok(());
        };
        let offered = program.parameters(contents.uses.iter().map(|&(_, used)| used));
        let outer = self.scopes.enter_file(program.files.len() + file);
        let mut seen = FxHashMap::default();
        for statement in &contents.statements[..=last] {
            match &statement.kind {
                StatementKind::Set(name, expression) => {
                    if let Some(first) = seen.insert(name.symbol, &name.span) {
                        return Err(Error::new(format!("`{}` is set twice", name.text()))
                            .at(&name.span)
                            .labelled(first, "first set here"));
                    }
                    let targets = parameters_named(&offered, name.text()).map_err(|error| error.at(&name.span))?;
                    let value = self.evaluate(expression)?;
                    for target in targets {
                        self.options
                            .replacements
                            .entry(target.span.identity())
                            .or_insert_with(|| Replacement::Value(value.clone()));
                    }
                }
                StatementKind::Param(..)
                | StatementKind::Let { .. }
                | StatementKind::Def(_)
                | StatementKind::Enum(..) => {
                    let mark = self.scopes.mark();
                    if self.statement(statement).is_err() {
                        self.scopes.release(mark);
                        (self.rounds, self.calls) = (Vec::new(), 0);
                    }
                }
                _ => {}
            }
        }
        self.scopes.release(outer);
        Ok(())
    }

    /// Runs a file, unless it has run already.
    fn file(&mut self, file: usize) -> Result<()> {
        if !std::mem::replace(&mut self.finished_files[file], true) {
            let outer = self.scopes.enter_file(file);
            self.program.files[file].statements.iter().try_for_each(|statement| self.statement(statement))?;
            self.scopes.release(outer);
        }
        Ok(())
    }

    /// Whether `set` lines are being worked out.
    fn is_drafting(&self) -> bool {
        self.scopes.file() >= self.program.files.len()
    }

    /// Counts work, and refuses to go past the limits.
    #[inline]
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.work = self.work.saturating_add(steps as u64);
        if self.work < self.next_check { Ok(()) } else { self.check_limits() }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<()> {
        self.options.limits.check()?;
        if self.work > limit::WORK {
            return Err(Error::new(format!("unrolling this file takes more than the limit of {} steps", limit::WORK)));
        }
        if Expr::operations_made() - self.operations_at_start + self.model.clues.len() as u64 > limit::MODEL_SIZE {
            return Err(Error::new(format!("this model has more operations than the limit of {}", limit::MODEL_SIZE)));
        }
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        Ok(())
    }

    /// Such as `i = 2, line #3`: a value that mentions variables is known by its round.
    fn loop_values(&self) -> String {
        let describe = |Round { pattern, value, number }: &Round<'_>| match value.is_constant() && value.weight() <= 8 {
            true => format!("{} = {}", pattern.span().text(), value.brief()),
            false => format!("{} #{number}", pattern.span().text()),
        };
        self.rounds[self.rounds.len().saturating_sub(8)..].iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}
