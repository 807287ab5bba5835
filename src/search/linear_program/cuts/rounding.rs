//! Mixed-integer rounding (Marchand and Wolsey, 2001) of single rows, and of the tableau's rows, which
//! gives Gomory's cuts.
//!
//! Floating point only chooses the multiples. The rows are added and rounded in integers, so a cut is exact.

use num_integer::Integer;

use crate::search::linear_program::program::{Program, Sum};
use crate::search::linear_program::simplex::Simplex;

/// The tableau's rows tried in a round, those furthest from a whole number first.
const MOST_TABLEAU_ROWS: usize = 40;
/// A fraction must be this far from a whole number.
const LEAST_FRACTION: f64 = 0.03;
/// What 1 is scaled to in the tableau. It has many divisors, so most multiples come out whole.
const TABLEAU_UNIT: i128 = 720_720 << 10;
const LARGEST_MULTIPLE: f64 = 1e4;
/// What 1 is scaled to in a cut.
const CUT_UNIT: i128 = 840;
/// A longer cut would slow each pivot by more than it is worth.
const LONGEST: usize = 200;
/// Factors and bounds stay below this, so that their products do not overflow.
const LARGEST: i128 = 1 << 50;

/// A whole number that is never negative: how far a column or a row is from the end that it is nearest.
struct Slack {
    /// Counted on from the columns, for a row.
    variable: usize,
    /// The slack is `sign * (variable - end)`.
    sign: i128,
    end: i128,
    range: Option<i128>,
}

/// Sums that are at most 0.
pub(super) fn separate(program: &Program, simplex: &mut Simplex) -> Vec<Sum> {
    let fraction = |column: usize| (simplex.value(column) - simplex.value(column).round()).abs();
    let mut trials = Vec::new();
    for row in simplex.tight_rows() {
        let fractional = program.rows[row].terms.iter().filter(|term| fraction(term.0) > LEAST_FRACTION);
        let mut divisors: Vec<i128> =
            fractional.map(|term| i128::from(term.1).abs()).filter(|&size| size > 1).collect();
        divisors.sort_unstable();
        divisors.dedup();
        let sign = if simplex.is_high(row) { 1 } else { -1 };
        trials.extend(divisors.into_iter().rev().take(3).map(|divisor| (vec![(row, sign)], divisor)));
    }
    let mut columns: Vec<usize> = simplex.basic_columns().to_vec();
    columns.retain(|&column| fraction(column) > LEAST_FRACTION);
    columns.sort_by(|&one, &other| fraction(other).total_cmp(&fraction(one)));
    for column in columns.into_iter().take(MOST_TABLEAU_ROWS) {
        let multiples = simplex.isolating(column);
        if multiples.iter().all(|multiple| multiple.1.abs() < LARGEST_MULTIPLE) {
            let scaled = |(row, multiple): (usize, f64)| (row, (multiple * TABLEAU_UNIT as f64).round() as i128);
            trials.push((multiples.into_iter().map(scaled).collect(), TABLEAU_UNIT));
        }
    }
    let mut cuts = Vec::new();
    for (multiples, divisor) in trials {
        simplex.work += multiples.iter().map(|&(row, _)| 20 * program.rows[row].terms.len() as u64).sum::<u64>();
        cuts.extend(round(&multiples, divisor, program, simplex).filter(|cut| cut.0.len() <= LONGEST));
    }
    cuts
}

/// Divides a sum of rows, with their slacks, by `divisor`, and rounds it.
fn round(multiples: &[(usize, i128)], divisor: i128, program: &Program, simplex: &Simplex) -> Option<Sum> {
    // Each row's terms, less its activity, add up to 0.
    let (mut equation, columns) = (Sum::default(), program.columns.len());
    for &(row, multiple) in multiples {
        equation
            .0
            .extend(program.rows[row].terms.iter().map(|&(column, factor)| (column, multiple * i128::from(factor))));
        equation.0.push((columns + row, -multiple));
    }
    equation.merge();
    let (mut terms, mut total) = (Vec::new(), 0i128);
    for (variable, factor) in equation.0 {
        if factor.abs() >= LARGEST {
            return None;
        }
        let slack = slack_of(variable, program, simplex)?;
        total -= factor * slack.end;
        terms.extend((slack.range != Some(0)).then_some((factor * slack.sign, slack)));
    }
    let (quotient, remainder) = total.div_mod_floor(&divisor);
    if !(LEAST_FRACTION..1.0 - LEAST_FRACTION).contains(&(remainder as f64 / divisor as f64)) {
        return None;
    }
    // A factor may be rounded up while all that this can add stays below 1, since the cut's sum is whole.
    let (mut cut, width) = (Sum(Vec::new(), -CUT_UNIT * quotient), divisor - remainder);
    let mut allowance = width - 1;
    for (factor, slack) in terms {
        let (whole, part) = factor.div_mod_floor(&divisor);
        let (mut rounded, lost) = (CUT_UNIT * (whole * width + (part - remainder).max(0))).div_mod_floor(&width);
        if let Some(added) = slack.range.map(|range| range * (width - lost))
            && lost > width - width / CUT_UNIT
            && added <= allowance
        {
            (rounded, allowance) = (rounded + 1, allowance - added);
        }
        let factor = Some(rounded * slack.sign).filter(|factor| factor.abs() < LARGEST)?;
        cut.1 -= factor * slack.end;
        match slack.variable.checked_sub(columns) {
            Some(row) => {
                cut.0.extend(program.rows[row].terms.iter().map(|&(column, own)| (column, factor * i128::from(own))))
            }
            None => cut.0.push((slack.variable, factor)),
        }
    }
    cut.merge();
    let common = cut.0.iter().fold(0, |common, term| term.1.gcd(&common)).max(1);
    cut.0.iter_mut().for_each(|term| term.1 /= common);
    Some(Sum(cut.0, -(-cut.1).div_euclid(common)))
}

fn slack_of(variable: usize, program: &Program, simplex: &Simplex) -> Option<Slack> {
    let (low, high, is_high) = match variable.checked_sub(program.columns.len()) {
        Some(row) => {
            (program.rows[row].low.map(i128::from), program.rows[row].high.map(i128::from), simplex.is_high(row))
        }
        None => {
            let (low, high) = simplex.bounds(variable);
            (Some(low as i128), Some(high as i128), 2.0 * simplex.value(variable) > low + high)
        }
    };
    let (sign, end) = if is_high { (-1, high?) } else { (1, low?) };
    let range = low.zip(high).map(|(low, high)| high - low);
    (end.abs() < LARGEST).then_some(Slack { variable, sign, end, range })
}
