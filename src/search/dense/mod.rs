//! The dense kernel: forward checking in vector registers. `compile::lanes` describes its tables.

mod avx2;
mod board;
mod choice;
mod kernel;
mod lane_set;
mod pass;
mod portable;
mod side;
mod simd;
mod sums;
mod wavefront;

use super::searcher::{Searcher, Settings};
use crate::compile::{Lanes, Plan};
use kernel::Kernel;
use simd::Simd;

/// The kernel for this processor. Every choice visits the same nodes.
pub(super) fn dense_searcher<'a>(
    plan: &'a Plan,
    lanes: &'a Lanes,
    settings: &Settings<'_>,
) -> Box<dyn Searcher + Send + 'a> {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = avx2::Avx2::detect() {
        return with_instructions(simd, plan, lanes, settings);
    }
    with_instructions(portable::Portable, plan, lanes, settings)
}

fn with_instructions<'a>(
    simd: impl Simd,
    plan: &'a Plan,
    lanes: &'a Lanes,
    settings: &Settings<'_>,
) -> Box<dyn Searcher + Send + 'a> {
    match lanes.width {
        16 => Box::new(Kernel::<_, 16>::new(simd, plan, lanes, settings)),
        32 => Box::new(Kernel::<_, 32>::new(simd, plan, lanes, settings)),
        _ => Box::new(Kernel::<_, 64>::new(simd, plan, lanes, settings)),
    }
}

#[cfg(test)]
mod tests;
