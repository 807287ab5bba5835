//! The interface between the engine and the algorithms that prune.

use super::extent::Extent;
use super::{Domains, Explanation, Var};

/// The domains leave no way to satisfy a constraint. Only [`Domains`] makes one.
#[derive(Debug)]
pub struct Conflict(pub(super) ());

/// The result of narrowing domains.
pub type Outcome = Result<(), Conflict>;

/// The changes to a variable after which a propagator runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wake {
    /// One value is left.
    Fixed = 1,
    /// The least value rose.
    Min = 2,
    /// The greatest value fell.
    Max = 4,
    /// Either bound moved.
    Bounds = 6,
    /// Any value was removed.
    Any = 8,
}

impl Wake {
    #[inline]
    pub(super) fn raised_by(before: &Extent, after: &Extent) -> u8 {
        Wake::Any as u8
            | (u8::from(after.is_fixed()) * Wake::Fixed as u8)
            | (u8::from(after.min != before.min) * Wake::Min as u8)
            | (u8::from(after.max != before.max) * Wake::Max as u8)
    }
}

/// What a run of a propagator costs. Cheaper ones run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cost {
    /// A glance at each variable.
    Low,
    /// A pass over values or tuples.
    Medium,
    /// A walk through a graph, or worse.
    High,
}

/// Removes values that cannot be part of a solution of one constraint.
///
/// Each search thread works on its own clone, so `self` may hold scratch space. It is not restored
/// when search steps back.
pub trait Propagator: dyn_clone::DynClone + Send + Sync {
    /// Every variable that this reads or narrows, and when it wants to run again.
    fn watches(&self) -> Vec<(Var, Wake)>;

    /// Narrows the domains. It must never remove a value that some solution uses.
    fn propagate(&mut self, domains: &mut Domains) -> Outcome;

    /// Gives facts that were true before a removal or a failure, and that force it.
    ///
    /// The default names the whole domain of every watched variable, which is always sound. Fewer
    /// facts let clause learning rule out more.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        why.because_of_everything();
    }

    /// What a run costs.
    fn cost(&self) -> Cost {
        Cost::Medium
    }

    /// Whether a second run straight after the first would always do nothing.
    fn is_idempotent(&self) -> bool {
        false
    }
}

dyn_clone::clone_trait_object!(Propagator);
