//! Fitting things in: items into bins, and rectangles into the plane.

pub(super) mod bins;
pub(super) mod rectangles;
