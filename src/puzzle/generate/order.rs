//! What a setter asks for.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::symmetry::Symmetry;
use crate::model::Array;
use crate::puzzle::hint::Level;

#[derive(Clone, Default)]
pub(super) struct Order {
    /// In rows and columns.
    pub size: Option<(usize, usize)>,
    pub symmetry: Option<Symmetry>,
    pub level: Option<Level>,
    pub difficulty: Option<RangeInclusive<f64>>,
    /// Entries of parameters and of visible variables, by their names.
    pub fixed: Vec<(String, Arc<Array>)>,
}
