//! Connectivity, loops, paths and regions, on any graph.

mod connected;
mod cycles;
mod division;
mod frontier;
mod islands;
mod mates;
mod network;
mod paths;
mod pieces;
mod reach;
mod region_sum;
mod single_loop;
mod tiling;
mod walk;

pub(crate) use islands::Islands;

use crate::model::Registry;

pub(super) fn register(registry: &mut Registry) {
    connected::register(registry);
    cycles::register(registry);
    division::register(registry);
    islands::register(registry);
    paths::register(registry);
    region_sum::register(registry);
    single_loop::register(registry);
    tiling::register(registry);
}

#[cfg(test)]
mod tests;
