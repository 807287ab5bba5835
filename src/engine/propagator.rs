//! The interface between the engine and the algorithms that prune.

use super::atom::Var;
use super::domains::{Domains, Outcome};
use super::event::Wake;
use super::explanation::Explanation;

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
/// when search steps back; what is given to [`Domains::remember`] is.
pub trait Propagator: dyn_clone::DynClone + Send + Sync {
    /// Every variable that this reads or narrows, and when it wants to run again.
    fn watches(&self) -> Vec<(Var, Wake)>;

    /// For an incremental propagator: how many of its watches, from the first, it wants to hear
    /// about through [`Domains::changed`].
    fn tracks(&self) -> usize {
        0
    }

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
