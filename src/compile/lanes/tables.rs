//! All that the dense kernel is given.

use super::filters::Filters;
use super::packed::Lanes;
use super::sums::Sums;
use super::wide::WideLanes;
use crate::engine::Engine;

pub(crate) enum Tables {
    Packed(Box<Packed>),
    Wide(Box<WideLanes>),
}

/// Lanes, and what their masks cannot hold. With `sums`, there are neither `filters` nor a `side`.
pub(crate) struct Packed {
    pub lanes: Lanes,
    pub sums: Option<Sums>,
    pub filters: Option<Filters>,
    pub side: Option<Side>,
}

/// An engine for the constraints that the kernel cannot run itself.
#[derive(Clone)]
pub(crate) struct Side {
    pub engine: Engine,
    /// The lanes of the variables that they mention.
    pub lanes: Vec<usize>,
}

impl Packed {
    /// Whether the masks alone decide which assignments are solutions.
    pub fn is_all_in_masks(&self) -> bool {
        self.sums.is_none() && self.side.is_none() && self.filters.as_ref().is_none_or(|all| all.filters.is_empty())
    }
}
