//! The FlatZinc front end: makes a model from what MiniZinc compiles, and prints its solutions.

mod builtins;
mod call;
mod definitions;
#[cfg(feature = "cli")]
mod install;
mod instance;
mod lower;
mod parser;
mod phases;
mod program;
mod term;
mod tokens;

#[cfg(feature = "cli")]
pub(crate) use install::install;
pub use instance::FlatZinc;
