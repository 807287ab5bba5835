//! The dense kernel's tables.
//!
//! A *literal* is a variable with a value. A *lane* is a set of literals of which exactly one
//! holds: the values of a variable, the homes of a value in a permutation, or Booleans that add up
//! to one. The state of a search is all lanes side by side, with a bit for each literal that is
//! still possible. Lanes are `packed` if they all fit in a word, and else `wide`.

mod block;
mod elimination;
mod filters;
mod lane_sum;
mod masks;
mod packed;
mod request;
mod sums;
mod tables;
mod wide;

pub(crate) use block::Block;
pub(crate) use filters::{Filters, LaneFilter};
pub(crate) use lane_sum::LaneSum;
pub(crate) use packed::{Lanes, MOST_LANES};
pub(super) use request::Request;
pub(crate) use sums::Sums;
pub(crate) use tables::{Packed, Side, Tables};
pub(crate) use wide::WideLanes;
