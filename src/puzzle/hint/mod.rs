//! The easiest next deduction, and the few rules and clues that force it.
//!
//! Every rule is compiled behind a switch (a selector literal), so a deduction made with some switches
//! on follows from those rules alone. Earlier steps are facts that need no reason. The method is that of
//! Bogaerts, Gamba and Guns, "A framework for step-wise explaining how to solve constraint satisfaction
//! problems", Artificial Intelligence 300, 2021.

mod deducer;
mod inference;
mod prober;
mod report;
mod tutor;

pub(super) use deducer::rate;
pub use report::{Hint, HintStatus, Hints};
