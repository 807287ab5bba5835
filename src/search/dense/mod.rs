//! The dense kernel: forward checking in vector registers. `compile::lanes` describes its tables.

mod avx2;
mod board;
mod choice;
mod filters;
mod kernel;
mod lane_set;
mod pass;
mod portable;
mod side;
mod simd;
mod sums;
mod wavefront;
mod weighted;
mod wide;

use super::searcher::{Searcher, Settings};
use crate::compile::{Plan, Tables};
use kernel::Kernel;
use simd::Simd;
use wide::WideKernel;

/// The kernel for this processor. Every choice visits the same nodes.
pub(super) fn dense_searcher<'a>(
    plan: &'a Plan,
    tables: &'a Tables,
    settings: &Settings<'_>,
) -> Box<dyn Searcher + Send + 'a> {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = avx2::Avx2::detect() {
        return with_instructions(simd, plan, tables, settings);
    }
    with_instructions(portable::Portable, plan, tables, settings)
}

fn with_instructions<'a>(
    simd: impl Simd,
    plan: &'a Plan,
    tables: &'a Tables,
    settings: &Settings<'_>,
) -> Box<dyn Searcher + Send + 'a> {
    let packed = match tables {
        Tables::Packed(packed) => packed,
        Tables::Wide(lanes) => return Box::new(WideKernel::new(simd, plan, lanes, settings)),
    };
    match packed.lanes.width {
        16 => Box::new(Kernel::<_, 16>::new(simd, plan, packed, settings)),
        32 => Box::new(Kernel::<_, 32>::new(simd, plan, packed, settings)),
        _ => Box::new(Kernel::<_, 64>::new(simd, plan, packed, settings)),
    }
}

#[cfg(test)]
mod tests;
