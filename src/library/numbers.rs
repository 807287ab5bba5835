//! Square roots and primes.

use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Expr, Registry, Value, ValueSet};

/// A variable's square root is a sum with a term for each value that it may have.
const MOST_ROOTS: u64 = 100_000;
/// The primes of a narrower span are listed, so that they prune. Those of a wider one are only checked.
const WIDEST_LISTED: u64 = 100_000;
/// With these bases, the Miller-Rabin test is exact for all numbers of 64 bits.
const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

pub(super) fn register(registry: &mut Registry) {
    registry.define("isqrt(x)", "the square root, rounded down", square_root);
    registry.define("is_prime(x)", "x is a prime number", |arguments| {
        let number = arguments.read(0, Value::number)?;
        let (low, high) = number.bounds();
        Ok(if low.abs_diff(high) <= WIDEST_LISTED {
            number.is_in((low..=high).filter(|&value| is_prime(value)).collect::<ValueSet>())
        } else {
            Expr::holds(|values: &[i64]| is_prime(values[0]), [number])
        })
    });
}

fn square_root(arguments: &Arguments<'_>) -> Result<Expr> {
    let number = arguments.read(0, Value::number)?;
    let (low, high) = number.bounds();
    if arguments.are_constant() && low < 0 {
        return Err(Error::new(format!("{low} has no square root")).in_argument(0));
    }
    let (least, greatest) = (low.max(0).isqrt(), high.max(0).isqrt());
    if least.abs_diff(greatest) > MOST_ROOTS {
        return Err(Error::new(format!("this root could have more values than the limit of {MOST_ROOTS}"))
            .with_help("give it a variable `r`, with `r * r <= x < (r + 1) * (r + 1)`"));
    }
    let squares_reached = (least + 1..=greatest).map(|root| number.at_least(root * root));
    Ok((Expr::sum(squares_reached) + least).only_if([number.at_least(0)]))
}

/// The Miller-Rabin test (Rabin, "Probabilistic algorithm for testing primality", 1980): O(log n) products.
fn is_prime(number: i64) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else { return false };
    if let Some(&factor) = WITNESSES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return number == factor;
    }
    let (modulus, twos) = (u128::from(number), (number - 1).trailing_zeros());
    let odd = (number - 1) >> twos;
    let passes = |&witness: &u64| {
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let first = bits.fold(1, |power, bit| power * power % modulus * if bit { witness.into() } else { 1 } % modulus);
        let mut squares = std::iter::successors(Some(first), |power| Some(power * power % modulus)).take(twos as usize);
        first == 1 || squares.any(|power| power == modulus - 1)
    };
    WITNESSES.iter().all(passes)
}
