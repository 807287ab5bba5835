//! Turns floating-point multipliers into an inequality that holds exactly (Neumaier and Shcherbina,
//! "Safe bounds in linear and mixed-integer linear programming", 2004).
//!
//! Any multiples of true rows add up to a true inequality, so rounding them can only weaken it.

use super::program::Program;
use crate::compile::Objective;
use crate::engine::{Inequality, Quantity};

/// What the largest multiplier is scaled to. Rows are below 2^50, so the sum stays within 127 bits.
const PRECISION: f64 = (1u64 << 48) as f64;

/// The sum of these multiples of rows and, if it is given, of the objective's own inequality.
pub(super) fn combine(program: &Program, multiples: &[(usize, f64)], objective: Option<&Objective>) -> Inequality {
    let least = if objective.is_some() { 1.0 } else { f64::MIN_POSITIVE };
    let scale = (PRECISION / multiples.iter().map(|multiple| multiple.1.abs()).fold(least, f64::max)).floor();
    let (mut factors, mut sum) = (vec![0i128; program.columns.len()], Inequality::default());
    for &(row, multiple) in multiples {
        let (row, multiple) = (&program.rows[row], (multiple * scale).clamp(-PRECISION, PRECISION).round() as i128);
        let Some(end) = (if multiple > 0 { row.low } else { row.high }) else { continue };
        row.terms.iter().for_each(|&(column, factor)| factors[column] -= multiple * i128::from(factor));
        sum.most -= multiple * i128::from(end);
    }
    if let Some(objective) = objective {
        let scale = scale as i128;
        program.costs.iter().for_each(|&(column, cost)| factors[column] += scale * i128::from(cost));
        sum.most -= scale * program.constant;
        match program.columns.iter().position(|&column| column == Quantity::Value(objective.variable)) {
            Some(column) => factors[column] -= scale,
            None => sum.terms.push((-scale, Quantity::Value(objective.variable))),
        }
    }
    sum.terms.extend(factors.into_iter().zip(program.columns.iter().copied()));
    sum.terms.retain(|term| term.0 != 0);
    sum
}
