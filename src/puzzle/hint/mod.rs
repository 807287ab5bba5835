//! The easiest next deduction, the few rules and clues that force it, and how hard a puzzle is.
//!
//! Every rule is compiled behind a switch (a selector literal), so a deduction made with some switches
//! on follows from those rules alone. Earlier steps are facts that need no reason. The method is that of
//! Bogaerts, Gamba and Guns, "A framework for step-wise explaining how to solve constraint satisfaction
//! problems", Artificial Intelligence 300, 2021.

mod cases;
mod chain;
mod counts;
mod deducer;
mod direct;
mod grader;
mod indirect;
mod inference;
mod lemmas;
mod marks;
mod mistakes;
mod names;
mod prober;
mod report;
mod sentence;
mod tutor;
mod walk;

pub(super) use deducer::rate;
pub(super) use grader::Grader;
pub use grader::Level;
pub use report::{Conclusion, Hint, HintStatus, Hints};
