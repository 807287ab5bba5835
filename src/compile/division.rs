//! Flattens a division of a wide variable by a constant into a sum, which prunes and explains better.

use super::flat::Flat;
use super::flattener::{Flattener, Form, Meaning};
use crate::constraints::{Congruence, Congruences, Division, Part, as_division};
use crate::engine::{Atom, Piece, Var};
use crate::model::{Function, ValueSet};

/// With a divisor up to this, its product with a quotient fits in 64 bits.
const LARGEST_DIVISOR: i64 = 1 << 33;

impl Flattener<'_> {
    /// The quotient or remainder in `dividend == divisor * quotient + remainder`, if this is such a call.
    pub fn divide(&mut self, function: &dyn Function, arguments: &[Var]) -> Option<Var> {
        let ((part, rounding), &[dividend, divisor]) = (as_division(function)?, arguments) else { return None };
        let modulus = self.flat.domains.value(divisor).filter(|divisor| (2..=LARGEST_DIVISOR).contains(divisor))?;
        let (min, max) = self.flat.bounds(dividend);
        if self.flat.is_narrow(dividend) || rounding == Division::TowardsZero && min < 0 {
            return None;
        }
        let quotient = self.share(Meaning::Quotient(dividend, modulus), |this, _| {
            this.flat.domains.add_variable(min.div_euclid(modulus), max.div_euclid(modulus))
        });
        let remainder = self.share(Meaning::Remainder(dividend, modulus), |this, _| {
            let remainder = this.flat.domains.add_variable(0, modulus - 1);
            let terms = vec![(-1, Var::plain(dividend.index)), (modulus, quotient), (1, remainder)];
            this.confine_form(Form { terms, constant: -i128::from(dividend.offset) }, &ValueSet::only(0), Atom::TRUE);
            this.flat.congruences.push(Congruence { dividend, modulus, remainder });
            remainder
        });
        Some(match part {
            Part::Quotient => quotient,
            Part::Remainder => remainder,
        })
    }
}

/// Gives each variable with several remainders a propagator that combines them.
pub(super) fn combine_remainders(flat: &mut Flat) {
    flat.congruences.sort_by_key(|congruence| congruence.dividend.index);
    for group in flat.congruences.chunk_by(|one, other| one.dividend.index == other.dividend.index) {
        if group.len() > 1 {
            flat.redundant.push(Piece::required(Box::new(Congruences(group.to_vec()))));
        }
    }
}
