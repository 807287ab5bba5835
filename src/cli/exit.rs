//! The exit codes.

pub(super) const YES: u8 = 0;
pub(super) const NO: u8 = 1;
pub(super) const BAD_INPUT: u8 = 2;
pub(super) const STOPPED: u8 = 3;
