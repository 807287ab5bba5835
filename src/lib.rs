//! A constraint solver for puzzles, with a small text language.
//!
//! Build a [`Model`] in Rust, or read one from `.csp` source with a [`Loader`], and give it to a
//! [`Solver`]. Eight queens:
//!
//! ```
//! use csp::{Expr, Model, Solver};
//!
//! let mut model = Model::new();
//! let queens = model.array("queen", 8, 1..=8);
//! for slope in [-1, 0, 1] {
//!     model.require(Expr::all_different((0..).zip(&queens).map(|(row, queen)| queen + slope * row)));
//! }
//! let solver = Solver::new(&model);
//! let solutions = solver.solutions().collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(solutions.len(), 92);
//! assert!((1..=8).contains(&solutions[0][&queens[0]]));
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! A [`Puzzle`] does all that the `csp` command can: it also checks, gives hints, generates and draws.
//!
//! A new type of constraint is a [`Constraint`] in a [`Registry`]. It can add pruning through
//! [`propagation`].

#[cfg(feature = "cli")]
pub mod cli;
mod compile;
mod constraints;
mod data;
mod diagnostic;
pub mod editor;
mod engine;
mod flatzinc;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod lang;
mod library;
mod links;
mod model;
mod puzzle;
mod render;
mod search;
pub mod testing;

pub use constraints::Task;
pub use diagnostic::Error;
pub use engine::{Limits, Stopped};
pub use flatzinc::FlatZinc;
pub use lang::{Genre, Loader};
pub use links::Import;
pub use model::{Arguments, Constraint, Expr, Model, Registry, Residual, ValueSet};
pub use puzzle::{Batch, Entries, Generator, Level, Puzzle, Symmetry};
pub use render::Drawing;
pub use search::{Assumed, Best, Count, Marginals, Pick, Search, Solution, Solutions, Solver, Statistics, Try};
#[cfg(feature = "pdf")]
pub use {puzzle::Booklet, render::Paper};

/// What a [`Puzzle`] answers. Each report is serialised as the `csp` command's JSON.
pub mod report {
    pub use crate::model::{Constant, Synopsis};
    pub use crate::puzzle::{
        Answer, BatchSummary, BrokenWish, Check, Citation, CitationKind, Conclusion, DataRow, Generated, Hint,
        HintStatus, Hints, Judgement, Shortage, SolveStatus, Solved, Test, TestStatus, Trace, Verdict,
    };
    pub use crate::render::{Field, Panel, Place, PlaceKind, Shown};
    pub use crate::search::{Event, EventKind, Remaining};
}

/// What a [`Constraint`] needs in order to prune and to explain itself.
pub mod propagation {
    pub use crate::engine::{Conflict, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
}

/// Runs the examples of the manual's page on Rust.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

#[cfg(all(doctest, feature = "pdf"))]
#[doc = include_str!("../docs/printing.md")]
struct Printing;
