//! Variables, expressions, rules and clues; the `Constraint` trait; the registry.
//!
//! Front ends know only this module, and it knows nothing of search.

mod arguments;
mod array;
mod build;
mod clue;
mod clue_checks;
mod comparison;
mod constant;
mod constraint;
mod conversion;
mod definition;
mod display;
mod enumeration;
mod evaluate;
mod expr;
mod grid;
mod literal;
mod parts;
mod record;
mod registry;
mod residual;
mod set;
mod value;
mod wording;

pub use arguments::Arguments;
pub(crate) use array::{checked_length, keys_at};
pub(crate) use build::binary_operator;
pub(crate) use clue::{Clue, Given, Parameter};
pub use constant::Constant;
pub use constraint::Constraint;
pub(crate) use constraint::{Function, Interval, Role};
pub(crate) use conversion::common_enumeration;
pub use definition::Model;
pub(crate) use definition::{Remake, Sort};
pub(crate) use evaluate::{Evaluator, with_stack};
pub use expr::Expr;
pub(crate) use expr::Kind;
pub(crate) use grid::Grid;
pub(crate) use literal::literal;
pub(crate) use parts::*;
pub(crate) use registry::{Definition, Group};
pub use registry::{Registry, Synopsis};
pub use residual::Residual;
pub use set::ValueSet;
pub(crate) use value::{Array, Axis, Enumeration, Record, Row, Value, range_length};
pub(crate) use wording::{Naming, Phrasing};
