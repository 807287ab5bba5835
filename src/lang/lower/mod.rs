//! Runs a program: unrolls its loops, works out its constants, and builds the model.

mod call;
mod chain;
mod declaration;
mod expression;
mod findings;
mod given;
mod index;
mod inspect;
mod loops;
mod memo;
mod objective;
mod observer;
mod operator;
mod parameter;
mod random;
mod recipe;
mod run;
mod say;
mod scope;
mod show;
mod state;
mod statement;
mod table;

pub(crate) use findings::{Finding, Trouble};
pub(super) use inspect::inspect;
pub(super) use recipe::follow;
pub(super) use run::lower;
pub(super) use state::{Givens, Options, Replacement};
