//! Connectivity, loops and regions on grids.

pub(super) mod connected;
mod lattice;
mod reach;
pub(super) mod region_sum;
pub(super) mod single_loop;
mod walk;
