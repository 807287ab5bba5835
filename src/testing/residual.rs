//! Holds a constraint's residual to its `check`.

use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::instance::Instance;
use super::report::Counterexample;
use crate::model::Constraint;

const ASSIGNMENTS: usize = 64;

/// Feeds it some of the instance's assignments, from first to last and in one other order.
pub(super) fn verify(
    constraint: &dyn Constraint,
    instance: &Instance,
    random: &mut ChaCha8Rng,
) -> Result<(), Counterexample> {
    let domains = &instance.domains;
    let bounds: Vec<_> =
        instance.arguments.iter().map(|&argument| (domains.min(argument), domains.max(argument))).collect();
    let mut orders = [(); 2].map(|()| (0..bounds.len()).collect::<Vec<_>>());
    orders[1].shuffle(random);
    for order in orders.iter().filter(|order| !order.is_empty()) {
        let Some(residual) = constraint.residual(order, &bounds) else { continue };
        for assignment in instance.assignments().choose_multiple(random, ASSIGNMENTS) {
            let (values, mut state) = (instance.arguments_in(assignment), vec![0; residual.words()]);
            let accepts =
                order.iter().enumerate().all(|(step, &place)| residual.assign(step, values[place], &mut state));
            if accepts != constraint.check(&values) {
                let verdict = if accepts { "accepts" } else { "refuses" };
                return Err(Counterexample(format!(
                    "unlike `check`, the residual {verdict} {values:?} in the order {order:?}"
                )));
            }
        }
    }
    Ok(())
}
