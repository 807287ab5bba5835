//! Weighted sums, kept within bounds or away from one value.

mod bounds;
mod congruences;
mod except;
mod incremental;
mod precedences;

pub(crate) use bounds::{Linear, Term, range_of};
pub(crate) use congruences::{Congruence, Congruences};
pub(crate) use except::LinearExcept;
pub(crate) use incremental::LongSum;
pub(crate) use precedences::{Precedence, Precedences};
