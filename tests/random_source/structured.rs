//! Random problems with the structures that the compiler and the searches look for.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::nested::{COMPARISONS, is_circuit};
use crate::problem::Problem;
use crate::term::{Term, listed};

fn some(terms: &[Term], count: usize, random: &mut ChaCha8Rng) -> Vec<Term> {
    terms.choose_multiple(random, count).cloned().collect()
}

fn binary(variables: &[Term], random: &mut ChaCha8Rng) -> Term {
    let pair = some(variables, 2, random);
    let (operator, constant) = (COMPARISONS.choose(random).unwrap(), Term::constant(random.random_range(1..=3)));
    match random.random_range(0..4) {
        0 => pair[0].relation("!=", &pair[1].plus(random.random_range(-2..=2))),
        1 => pair[0].arithmetic("-", &pair[1]).absolute().relation(operator, &constant),
        2 => pair[0].arithmetic("*", &pair[1]).arithmetic("mod", &Term::constant(4)).relation("!=", &constant),
        _ => pair[0].relation(operator, &pair[1].plus(random.random_range(-1..=1))),
    }
}

fn require_pairwise(problem: &mut Problem, terms: &[Term], share: f64, random: &mut ChaCha8Rng) {
    for (place, one) in terms.iter().enumerate() {
        for other in terms[..place].iter().filter(|_| random.random_bool(share)) {
            problem.require(one.relation("!=", other));
        }
    }
}

/// For the dense kernel, in each width of lane, and for the engine beside it.
pub fn permutation(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (length, low, step) =
        (random.random_range(4..=6), random.random_range(-3..=1), *[1, 1, 5, 11].choose(random).unwrap());
    let variables: Vec<_> = (0..length).map(|_| problem.variable((0..length).map(|rank| low + rank * step))).collect();
    problem.require(Term::all_different(&variables));
    for _ in 0..random.random_range(1..=6) {
        problem.require(binary(&variables, random));
    }
    if random.random() {
        let total = Term::constant(3 * low + step * random.random_range(3..=9));
        problem.require(Term::sum(&some(&variables, 3, random)).relation(COMPARISONS.choose(random).unwrap(), &total));
    }
    if low == 1 && step == 1 {
        problem.require(Term::predicate(format!("circuit({})", listed(&variables)), &variables, is_circuit));
    }
    problem
}

pub fn colouring(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (colours, shifts) = (random.random_range(3..=4), random.random_range(0..=1));
    let mut terms = Vec::new();
    for _ in 0..random.random_range(4..=7) {
        let shift = random.random_range(0..=shifts);
        terms.push(problem.variable(1..=colours + i64::from(random.random_bool(0.2))).plus(shift));
    }
    require_pairwise(&mut problem, &terms, 0.7, random);
    problem.hidden = random.random_range(0..=1);
    problem
}

/// Cages over a 4×4 Latin square, with the sums of a planted solution or nearly so.
pub fn killer(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let mut digits = *[[1, 2, 3, 4], [-1, 0, 1, 2], [1, 2, 4, 7]].choose(random).unwrap();
    let spare = random.random_bool(0.15).then_some(digits[3] + 1);
    let cells: Vec<_> = (0..16).map(|_| problem.variable(digits.into_iter().chain(spare))).collect();
    digits.shuffle(random);
    let planted: Vec<i64> = (0..16).map(|cell| digits[(cell / 4) ^ (cell % 4)]).collect();
    for line in 0..4 {
        problem.require(Term::all_different(&cells[line * 4..][..4]));
        problem.require(Term::all_different(&cells[line..].iter().step_by(4).cloned().collect::<Vec<_>>()));
    }
    let mut free = [true; 16];
    for first in 0..16 {
        let members = [0, 1, 2, 4, 5].map(|step| first + step).into_iter();
        let members = members.filter(|&cell| cell < 16 && free[cell] && (cell == first || random.random_bool(0.4)));
        let members: Vec<usize> = members.collect();
        members.iter().for_each(|&cell| free[cell] = random.random_bool(0.05));
        if members.is_empty() || spare.is_none() && random.random_bool(0.25) {
            continue;
        }
        let cage: Vec<_> = members.iter().map(|&cell| cells[cell].clone()).collect();
        let mut sum = Term::sum(&cage);
        if random.random_bool(0.15) {
            sum = sum.arithmetic(["+", "-"].choose(random).unwrap(), &cells[random.random_range(0..=first)]);
        }
        let total = sum.value(&planted).unwrap() + i64::from(random.random_bool(0.03));
        problem.require(sum.relation(["==", "==", "==", "==", "<="].choose(random).unwrap(), &Term::constant(total)));
        if Term::all_different(&cage).holds(&planted) && random.random() {
            problem.require(Term::all_different(&cage));
        }
    }
    problem
}

/// Few variables under many sums, some of them inside all-differents, which the kernel filters itself.
pub fn sums_and_differences(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let (length, low) = (random.random_range(4..=6), random.random_range(-4..=2));
    let step = *[1, 1, 1, 2, 5, 10].choose(random).unwrap();
    let mut planted: Vec<i64> = (0..length + random.random_range(0..=1)).map(|rank| low + rank * step).collect();
    let variables: Vec<_> = (0..length).map(|_| problem.variable(planted.clone())).collect();
    planted.shuffle(random);
    problem.require(Term::all_different(&variables));
    let sum = |random: &mut ChaCha8Rng| {
        let factors = *[&[1, 1][..], &[1, -1], &[1, 1, 1], &[1, -1, 2, -3], &[1, 1000, -999]].choose(random).unwrap();
        let terms = some(&variables, factors.len(), random).into_iter().zip(factors);
        Term::sum(&terms.map(|(term, &factor)| term.arithmetic("*", &Term::constant(factor))).collect::<Vec<_>>())
    };
    for _ in 0..random.random_range(2..=5) {
        let (one, other) = (sum(random), sum(random));
        let near = one.value(&planted).unwrap();
        let total = Term::constant(near + i64::from(random.random_bool(0.05)));
        problem.require(match random.random_range(0..6) {
            0 => Term::all_different(&[one, other, sum(random).plus(1), variables[0].clone()]),
            1 => one.relation("!=", &other),
            2 => one.relation(["<=", ">="].choose(random).unwrap(), &total),
            3 => {
                let allowed = [near - 3 * step, near, near + 1, near + 2 * step];
                Term::predicate(format!("({} in {allowed:?})", one.text), &[one], move |values| {
                    allowed.contains(&values[0])
                })
            }
            _ => one.relation("==", &total),
        });
    }
    problem
}

pub fn inequality_cycles(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let step = *[1, 30].choose(random).unwrap();
    let variables: Vec<_> =
        (0..random.random_range(2..=4)).map(|_| problem.variable((-2..=2).map(|rank| rank * step))).collect();
    for (place, one) in variables.iter().enumerate() {
        let next = variables[(place + 1) % variables.len()].plus(step * random.random_range(-1..=2));
        let factor = Term::constant(*[1, 1, 2, -1].choose(random).unwrap());
        let operator = ["<", "<=", "<=", "=="].choose(random).unwrap();
        let link = one.arithmetic("*", &factor).relation(operator, &next.arithmetic("*", &factor));
        problem.require(if random.random_bool(0.2) { link.relation("or", &binary(&variables, random)) } else { link });
    }
    problem
}

/// Whole ranges of more than a word, so that learning reasons over bounds and holes.
pub fn wide_ranges(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let mut variables = Vec::new();
    for _ in 0..4 {
        let low = random.random_range(-40..=0);
        variables.push(problem.variable(low..low + random.random_range(63..=80)));
    }
    for last in 1..4 {
        let other = variables[..last].choose(random).unwrap();
        let operator = ["+", "-", "*", "div", "mod"].choose(random).unwrap();
        let modulus = Term::constant(random.random_range(5..=9));
        let mixed = variables[last - 1].arithmetic(operator, &other.arithmetic("mod", &modulus).plus(-2));
        let gap = mixed.arithmetic("-", &variables[last]).absolute();
        problem.require(gap.relation(["==", "<="].choose(random).unwrap(), &Term::constant(1)));
    }
    problem.require(Term::all_different(&variables));
    problem.require(binary(&variables, random));
    problem.hidden = random.random_range(0..=2);
    if random.random() {
        problem.objective = Some((random.random(), variables[3].arithmetic("-", &variables[1])));
    }
    problem
}

/// Too large for brute force, and hard enough that depth-first search gets a learner's help.
pub fn hard_clauses(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let domains = [vec![0, 1, 2], vec![0, 1, 100]];
    let variables: Vec<_> = (0..40).map(|_| problem.variable(domains.choose(random).unwrap().clone())).collect();
    for _ in 0..195 {
        let literals = some(&variables, 3, random).into_iter().map(|variable| {
            variable.relation(["==", "!=", "<", ">=", ">", "<="].choose(random).unwrap(), &Term::constant(1))
        });
        problem.require(literals.reduce(|one, other| one.relation("or", &other)).unwrap());
    }
    problem.require(Term::sum(&variables).relation("<=", &Term::constant(900)));
    problem.hidden = 34;
    if random.random() {
        problem.objective = Some((random.random(), Term::sum(&variables[..20])));
    }
    problem
}

/// Too large for brute force. Each sum is at its limit in a hidden solution.
pub fn knapsacks(random: &mut ChaCha8Rng) -> Problem {
    let mut problem = Problem::default();
    let items: Vec<(Term, i64)> =
        (0..20).map(|item| (problem.variable(0..=1 + item / 18), random.random_range(0..=1))).collect();
    for operator in ["<=", "<=", ">=", ">=", "=="] {
        let weights: Vec<i64> = items.iter().map(|_| random.random_range(1..60)).collect();
        let terms: Vec<Term> =
            items.iter().zip(&weights).map(|(item, &weight)| item.0.arithmetic("*", &Term::constant(weight))).collect();
        let total = items.iter().zip(&weights).map(|(item, weight)| item.1 * weight).sum();
        problem.require(Term::sum(&terms).relation(operator, &Term::constant(total)));
    }
    problem
}
