//! Cuts a conflict down to a minimal one: a minimal unsatisfiable subset (MUS).
//!
//! This is deletion by progression (Marques-Silva, Janota and Belov, "Minimal sets over monotone
//! predicates in Boolean formulae", CAV 2013), with clause-set refinement. It takes O(k log(1 + n/k))
//! trials to leave k items of n.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// A part of `conflict`, in the same order, from which no item can be dropped. Earlier items are
/// kept in preference to later ones.
///
/// `refute` is given a subset. It returns those of its items that it showed to conflict, which may
/// be all of them, or `None` if it showed no conflict. If it gives up on some subsets, the result
/// still conflicts, but may not be minimal.
pub(crate) fn minimal_conflict<Item: Copy + Eq + Hash, Failure>(
    mut conflict: Vec<Item>,
    mut refute: impl FnMut(&[Item]) -> Result<Option<Vec<Item>>, Failure>,
) -> Result<Vec<Item>, Failure> {
    // The items from `untried` on are needed. The `stride` before them are dropped on trial.
    let (mut untried, mut stride) = (conflict.len(), 1);
    // After a failed trial, a needed item is known to be among this many, and is found by bisection.
    let mut suspects: Option<usize> = None;
    while untried > 0 {
        let dropped = suspects.map_or(stride, |suspects| suspects / 2).min(untried);
        if dropped == 0 {
            (untried, stride, suspects) = (untried - 1, 1, None);
            continue;
        }
        let trial = [&conflict[..untried - dropped], &conflict[untried..]].concat();
        let Some(core) = refute(&trial)? else {
            suspects = Some(dropped);
            continue;
        };
        (conflict, untried, stride) = (trial, untried - dropped, dropped * 2);
        suspects = suspects.map(|suspects| suspects - dropped);
        if core.len() < conflict.len() {
            let core: FxHashSet<Item> = core.into_iter().collect();
            untried = conflict[..untried].iter().filter(|item| core.contains(item)).count();
            conflict.retain(|item| core.contains(item));
            (stride, suspects) = (1, None);
        }
    }
    Ok(conflict)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::minimal_conflict;

    #[test]
    fn the_result_is_one_of_the_minimal_conflicts() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for round in 0..2000 {
            let mut subset = || (0..20).filter(|_| random.random_ratio(1, 5)).collect::<Vec<u8>>();
            let conflicts = [subset(), subset(), subset()];
            let within =
                |items: &[u8]| conflicts.iter().find(|conflict| conflict.iter().all(|item| items.contains(item)));
            let refute = |items: &[u8]| {
                let core = within(items).map(|core| if round % 2 == 0 { core.clone() } else { items.to_vec() });
                Ok::<_, Infallible>(core)
            };
            let Ok(found) = minimal_conflict((0..20).collect(), refute);
            assert_eq!(within(&found), Some(&found));
            for place in 0..found.len() {
                assert_eq!(within(&[&found[..place], &found[place + 1..]].concat()), None);
            }
        }
    }

    #[test]
    fn a_small_conflict_among_many_items_takes_few_trials() {
        let (needed, mut trials) = ([7, 40_000, 99_000], 0);
        let Ok(found) = minimal_conflict((0..100_000).collect(), |items: &[u32]| {
            trials += 1;
            Ok::<_, Infallible>(needed.iter().all(|item| items.contains(item)).then(|| items.to_vec()))
        });
        assert_eq!(found, needed);
        assert!(trials <= 4 * 2 * 17, "{trials}");
    }
}
