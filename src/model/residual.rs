//! What is left of a constraint once some of its arguments have values.

/// A constraint as a machine that reads its arguments one at a time, in an order that the counter
/// has chosen. [`Constraint::residual`](super::Constraint::residual) makes one.
///
/// The counter treats partial solutions as one if they leave equal states. So a state should hold
/// only what the remaining arguments depend on, and hold it in only one way.
///
/// ```
/// use csp::{Constraint, Expr, Model, Residual, Solver};
///
/// /// The bitwise exclusive or of the arguments is 0, as in a lost game of Nim.
/// struct Balanced;
///
/// impl Constraint for Balanced {
///     fn check(&self, heaps: &[i64]) -> bool {
///         heaps.iter().fold(0, |sum, heap| sum ^ heap) == 0
///     }
///
///     fn residual(&self, order: &[usize], _: &[(i64, i64)]) -> Option<Box<dyn Residual>> {
///         Some(Box::new(SumSoFar { heaps: order.len() }))
///     }
/// }
///
/// struct SumSoFar {
///     heaps: usize,
/// }
///
/// impl Residual for SumSoFar {
///     fn words(&self) -> usize {
///         1
///     }
///
///     fn assign(&self, step: usize, heap: i64, state: &mut [u64]) -> bool {
///         state[0] ^= heap as u64;
///         step + 1 < self.heaps || state[0] == 0
///     }
/// }
///
/// let mut model = Model::new();
/// let heaps = model.array("heap", 30, 0..=7);
/// model.require(Expr::holds(Balanced, heaps));
/// assert_eq!(Solver::new(&model).count()?.exact(), Some(8u128.pow(29)));
/// # Ok::<(), csp::Error>(())
/// ```
pub trait Residual: Send + Sync {
    /// The length of the state, which starts as zeros.
    fn words(&self) -> usize;

    /// Gives `value` to the argument at place `step` of the order. Returns false if the constraint can
    /// no longer hold. That may be noticed late, but after the last step the answer must be `check`'s.
    fn assign(&self, step: usize, value: i64, state: &mut [u64]) -> bool;
}
