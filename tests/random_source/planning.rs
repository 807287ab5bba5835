//! Random uses of the planning constraints, each with its meaning spelled out moment by moment.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::problem::Problem;
use crate::term::{Term, listed};

const TASKS: usize = 4;
/// Every time and coordinate lies in here.
const MOMENTS: std::ops::Range<i64> = -1..7;

pub fn planning(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let places: Vec<Term> = (0..TASKS).map(|_| problem.variable(random.random_range(0..=1)..=4)).collect();
    let spares: Vec<Term> = (0..2).map(|_| problem.variable(0..=random.random_range(1..=3))).collect();
    let mut amounts = |count: usize, most: i64| -> Vec<Term> {
        let amount = |_| match random.random_range(0..10) {
            0 | 1 => spares.choose(random).unwrap().clone(),
            2 => spares[0].plus(-1),
            _ => Term::constant(random.random_range(0..=most)),
        };
        (0..count).map(amount).collect()
    };
    let [lengths, needs, heights] = [(); 3].map(|()| amounts(TASKS, 2));
    let (capacity, totals) = (amounts(1, 2)[0].plus(1), amounts(3, 2));
    let present: Vec<Term> = heights.iter().map(|height| height.relation("!=", &Term::constant(2))).collect();
    let condition = match random.random_range(0..6) {
        0 => call("no_overlap", &[&places, &lengths], |lists| fits(lists[0], lists[1], &[1; TASKS], 1, &[1; TASKS])),
        1 => call("no_overlap", &[&places, &lengths, &present], |lists| {
            fits(lists[0], lists[1], &[1; TASKS], 1, lists[2])
        }),
        2 => call("cumulative", &[&places, &lengths, &needs, &[capacity], &present], |lists| {
            fits(lists[0], lists[1], lists[2], lists[3][0], lists[4])
        }),
        3 => call("no_overlap_2d", &[&places, &needs, &lengths, &heights], |lists| {
            let covers =
                |one: usize, x, y| runs(lists[0][one], lists[2][one], x) && runs(lists[1][one], lists[3][one], y);
            let is_free = |x, y| (0..TASKS).filter(|&one| covers(one, x, y)).count() <= 1;
            lists[2].iter().chain(lists[3]).all(|&side| side >= 0)
                && MOMENTS.into_iter().all(|x| MOMENTS.into_iter().all(|y| is_free(x, y)))
        }),
        4 => call("bin_packing", &[&places, &lengths, &[&spares[..], &totals[..2]].concat()], |lists| {
            let load =
                |bin: i64| (0..TASKS).filter(|&item| lists[0][item] == bin).map(|item| lists[1][item]).sum::<i64>();
            !lists[0].contains(&0) && (1..).zip(lists[2]).all(|(bin, &total)| load(bin) == total)
        }),
        _ => {
            call("cardinality", &[&places, &[1, 2, random.random_range(2..=4)].map(Term::constant), &totals], |lists| {
                let count = |value: &i64| lists[0].iter().filter(|&entry| entry == value).count() as i64;
                lists[1].iter().map(count).eq(lists[2].iter().copied())
            })
        }
    };
    problem.require(match random.random_range(0..6) {
        0 => condition.negated(),
        1 => condition.relation("<->", &spares[1].relation(">", &Term::constant(0))),
        _ => condition,
    });
    problem.objective = random.random_bool(0.3).then(|| (false, Term::sum(&places)));
    problem
}

/// A list of one entry is written as that entry.
fn call(name: &str, lists: &[&[Term]], meaning: impl Fn(&[&[i64]]) -> bool + 'static) -> Term {
    let texts: Vec<String> =
        lists.iter().map(|list| if let [only] = list { only.text.clone() } else { listed(list) }).collect();
    let lengths: Vec<usize> = lists.iter().map(|list| list.len()).collect();
    Term::predicate(format!("{name}({})", texts.join(", ")), &lists.concat(), move |mut values| {
        meaning(&lengths.iter().map(|&length| values.split_off(..length).unwrap()).collect::<Vec<_>>())
    })
}

fn runs(start: i64, length: i64, moment: i64) -> bool {
    (start..start + length).contains(&moment)
}

fn fits(starts: &[i64], lengths: &[i64], needs: &[i64], capacity: i64, present: &[i64]) -> bool {
    let tasks = || (0..TASKS).filter(|&task| present[task] == 1);
    let load =
        |moment| tasks().filter(|&task| runs(starts[task], lengths[task], moment)).map(|task| needs[task]).sum::<i64>();
    tasks().all(|task| lengths[task] >= 0 && needs[task] >= 0)
        && MOMENTS.into_iter().all(|moment| load(moment) <= capacity)
}
