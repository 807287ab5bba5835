//! The tools of a setter: batches, checking, hints and generating. None of them knows a genre.

mod batch;
mod check;
mod clue_files;
mod conflict;
mod generate;
mod hint;
mod oracle;
mod ordered;
mod symmetry;

pub(crate) use batch::{Batch, Judgement};
pub(crate) use check::{Verdict, distinguishing_clue, redundant_clues, two_solutions};
pub(crate) use clue_files::ClueTarget;
pub(crate) use conflict::{Conflict, find_conflict};
pub(crate) use generate::{Generated, Generator};
pub(crate) use hint::{Hint, Lesson, Reasoning, Tutor, difficulty};
pub(crate) use ordered::in_order;
pub(crate) use symmetry::Symmetry;
