//! What is known while a program runs.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Inspection;
use super::observer::Observer;
use super::scope::{Binding, Key, Scopes};
use crate::data::{Data, Remarks};
use crate::diagnostic::{Error, Result, Span, limit};
use crate::engine::{Limits, Stopped};
use crate::lang::program::Program;
use crate::lang::recipe::{Flaw, Reveal, Run};
use crate::lang::syntax::{Expression, Pattern, Symbol};
use crate::model::{Definition, Expr, Model, Registry, Value};

const WORK_BETWEEN_CHECKS: u64 = 2048;
/// More would bury the result.
const MOST_WARNINGS: usize = 20;

/// What replaces a parameter's own value.
#[derive(Clone)]
pub(in crate::lang) enum Replacement<'p> {
    Expression(&'p Expression),
    Value(Value),
    Data(Data),
}

/// What to do with `given` lines.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lang) enum Givens {
    Keep,
    Skip,
    /// Skip them and `require` lines, and let shapes disagree.
    Survey,
    /// Keep them, but skip `require` lines.
    Draft,
}

type Identity = (usize, u32);

pub(in crate::lang) struct Options<'p> {
    /// By the identity of the parameter's name.
    pub replacements: FxHashMap<Identity, Replacement<'p>>,
    pub givens: Givens,
    pub generating: bool,
    pub limits: &'p Limits,
}

/// Who is reading parameters, which decides whether they can hold clues.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    Rules,
    Require,
    Show,
    Say,
    /// A rule's name, or a default of which only the shape is wanted.
    Aside,
}

/// What a statement has stated, for a `say` after it to word.
#[derive(Clone)]
pub(super) enum Stated {
    Rule(usize),
    Clues(Range<usize>),
}

/// The current round of a loop.
pub(super) struct Round<'p> {
    pub pattern: &'p Pattern,
    pub value: Value,
    pub number: usize,
}

/// An expression's latest value.
pub(super) struct Memo {
    /// Every name in the expression, with what it meant.
    pub names: Vec<(Key, Option<Binding>)>,
    pub reader: Reader,
    pub value: Value,
    pub patience: usize,
}

/// How far a recipe has been followed.
pub(super) struct Following<'p> {
    pub run: Run<'p>,
    /// Present while the recipe's own statements run: the innermost of them.
    pub statement: Option<&'p Span>,
    /// The part that is being set whole.
    pub target: Option<usize>,
    /// Entries that have been set, but cannot be read yet: the part, the place and the value.
    pub written: Vec<(usize, usize, Value)>,
    pub reveals: Vec<Reveal>,
    pub flaws: Vec<Flaw>,
    pub complaint: Option<Error>,
    /// The latest error is about a name that is pending.
    pub met_pending: bool,
}

pub(super) struct Lowering<'p> {
    pub program: &'p Program,
    pub registry: &'p Registry,
    /// What the registry has for each name that has been called.
    pub library: FxHashMap<Symbol, Option<&'p Definition>>,
    pub options: Options<'p>,
    /// Present if the program runs only to show it.
    pub solution: Option<&'p [i64]>,
    /// Present while variables stand for their values.
    pub observer: Option<Observer<'p>>,
    /// Present if the program runs only to be checked for an editor.
    pub inspection: Option<Inspection>,
    /// Present if the program runs for a generator.
    pub following: Option<Following<'p>>,
    pub model: Model,
    pub scopes: Scopes<'p>,
    pub reader: Reader,
    /// Left as they are by an error, which is then told their values.
    pub rounds: Vec<Round<'p>>,
    pub calls: usize,
    pub blocks: usize,
    /// The `rule` around the current statement.
    pub rule: Option<usize>,
    /// Of the last statement but for `say` lines.
    pub stated: Option<Stated>,
    pub named_rules: FxHashMap<(Identity, String), usize>,
    pub parameters: FxHashMap<Identity, usize>,
    /// For a parameter that a `given` reads: the same shape, holding each entry's place.
    pub places: FxHashMap<usize, Value>,
    pub finished_files: Vec<bool>,
    /// The first `prefer` that has run.
    pub first_wish: Option<&'p Span>,
    /// By the address of their expressions.
    pub memos: FxHashMap<*const Expression, Memo>,
    pub remarks: Remarks,
    /// The latest error is about a name, so no values of the variables would mend it.
    pub met_unknown_name: bool,
    warned: FxHashSet<Identity>,
    work: u64,
    next_check: u64,
    operations_at_start: u64,
}

impl<'p> Lowering<'p> {
    pub fn new(program: &'p Program, registry: &'p Registry, options: Options<'p>) -> Lowering<'p> {
        Lowering {
            program,
            registry,
            library: FxHashMap::default(),
            options,
            solution: None,
            observer: None,
            inspection: None,
            following: None,
            model: Model::new(),
            scopes: Scopes::default(),
            reader: Reader::Rules,
            rounds: Vec::new(),
            calls: 0,
            blocks: 0,
            rule: None,
            stated: None,
            named_rules: FxHashMap::default(),
            parameters: FxHashMap::default(),
            places: FxHashMap::default(),
            finished_files: vec![false; program.files.len()],
            first_wish: None,
            memos: FxHashMap::default(),
            remarks: Remarks::default(),
            met_unknown_name: false,
            warned: FxHashSet::default(),
            work: 0,
            next_check: 0,
            operations_at_start: Expr::operations_made(),
        }
    }

    pub fn finish(self, outcome: Result<()>) -> Result<Model> {
        match outcome {
            Ok(()) => Ok(self.model),
            Err(error) => Err(self.explained(error)),
        }
    }

    /// Tells an error its loops, and the data that it is about.
    pub fn explained(&self, error: Error) -> Error {
        self.remarks.trace(self.in_context(error))
    }

    /// Tells an error the values of the loops that it arose in.
    pub fn in_context(&self, error: Error) -> Error {
        if self.rounds.is_empty() || error.stopped().is_some() {
            return error;
        }
        error.followed_by(&format!(", when {}", self.loop_values()))
    }

    /// Does work that may fail, and leaves the blocks, loops and calls that it failed in.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (mark, rounds, calls) = (self.scopes.mark(), self.rounds.len(), self.calls);
        self.met_unknown_name = false;
        let outcome = work(self);
        if outcome.is_err() {
            self.scopes.release(mark);
            self.rounds.truncate(rounds);
            self.calls = calls;
        }
        outcome
    }

    pub fn read_as<T>(&mut self, reader: Reader, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.reader, reader);
        let result = work(self);
        self.reader = outer;
        result
    }

    /// Whether the model is being made for hints.
    pub fn is_hinting(&self) -> bool {
        self.program.wording.is_some()
    }

    /// Whether `set` lines are being worked out.
    pub fn is_drafting(&self) -> bool {
        self.scopes.file() >= self.program.files.len()
    }

    /// Warns once about each place.
    pub fn warn(&mut self, warning: Error) {
        let is_new = warning.span().is_none_or(|span| self.warned.insert(span.identity()));
        if is_new && self.model.warnings.len() < MOST_WARNINGS {
            self.model.warnings.push(Arc::new(warning));
        }
    }

    /// Counts work, and refuses to go past the limits.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.work = self.work.saturating_add(steps as u64);
        if self.work < self.next_check { Ok(()) } else { self.check_limits() }
    }

    /// Brings the next look at the limits nearer, since one call can make a great many operations.
    pub fn note_operations(&mut self, count: u64) {
        self.next_check = self.next_check.saturating_sub(count);
    }

    #[cold]
    pub fn check_limits(&mut self) -> Result<()> {
        self.options.limits.check()?;
        if self.work > limit::WORK {
            return Err(Error::new(format!("unrolling this file takes more than the limit of {} steps", limit::WORK)));
        }
        if Expr::operations_made() - self.operations_at_start + self.model.clues.len() as u64 > limit::MODEL_SIZE {
            return Err(Error::new(format!("this model has more operations than the limit of {}", limit::MODEL_SIZE)));
        }
        if self.inspection.as_ref().is_some_and(|inspection| self.work > inspection.budget) {
            return Err(Stopped::Limit.into());
        }
        self.next_check = self.work + WORK_BETWEEN_CHECKS;
        Ok(())
    }
}
