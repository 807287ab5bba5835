//! [`Puzzle`] and its reports: solving, batches, checking, hints and generating. None of it knows a genre.

mod answer;
mod batch;
#[cfg(feature = "pdf")]
mod booklet;
mod check;
mod checker;
mod citation;
mod clue_files;
mod conflict;
mod count;
mod definition;
mod entries;
mod expectations;
mod generate;
mod hint;
mod judge;
mod marginals;
mod oracle;
mod ordered;
mod play;
mod record;
mod series;
mod setting;
mod shortage;
mod solve;
mod start;
mod uniqueness;

pub use answer::{Answer, BrokenWish};
pub use batch::{Batch, BatchSummary};
#[cfg(feature = "pdf")]
pub use booklet::Booklet;
pub use check::Check;
pub use citation::{Citation, CitationKind, DataRow};
pub use definition::Puzzle;
pub use entries::Entries;
pub use expectations::{Test, TestStatus};
pub use generate::{Generated, Generator, Symmetry};
pub use hint::{Conclusion, Hint, HintStatus, Hints, Level};
pub use judge::Judgement;
pub use record::Trace;
pub use shortage::Shortage;
pub use solve::{SolveStatus, Solved};
pub use uniqueness::Verdict;
