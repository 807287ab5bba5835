//! Flattens comparisons of sums.

use num_integer::Integer;

use super::flattener::{Flattened, Flattener, Form, Meaning};
use crate::constraints::{Linear, LinearExcept};
use crate::engine::{Atom, Quantity, Row, Var};
use crate::model::{Expr, Interval, Kind, ValueSet};

/// An inequality between two variables with more values than this is not worth its clauses.
const MOST_ORDERED_VALUES: u64 = 32;

impl Flattener<'_> {
    /// `guard -> operand in set`
    pub fn enforce_comparison(&mut self, operand: &Expr, set: &ValueSet, guard: Atom) -> Flattened<()> {
        if let Some(inputs) = self.few_booleans(operand)? {
            self.add_truth_table(operand, &inputs, set, guard);
            if let Kind::Linear { factors, constant, .. } = operand.kind()
                && inputs.len() > 2
            {
                let terms = factors.iter().copied().zip(inputs.into_iter().map(Quantity::Truth));
                self.record_row(terms.collect(), (*constant).into(), set, guard);
            }
            return Ok(());
        }
        if guard == Atom::TRUE && self.adopt_result(operand, set)? {
            return Ok(());
        }
        let form = self.form(operand)?;
        self.confine_form(form, set, guard);
        Ok(())
    }

    /// In `f(x) == z`, the function can write straight to `z`. True if it now does.
    fn adopt_result(&mut self, operand: &Expr, set: &ValueSet) -> Flattened<bool> {
        let Some((value, _)) = set.bounds().filter(|(low, high)| low == high) else { return Ok(false) };
        let is_new_call = |expr: &Expr| matches!(expr.kind(), Kind::Apply(..)) && !self.has_variable(expr);
        let (call, offered) = match operand.kind() {
            _ if is_new_call(operand) => (operand, self.flat.constant(value)),
            Kind::Linear { factors, operands, constant }
                if matches!(factors[..], [1, -1] | [-1, 1]) && value == *constant =>
            {
                let Some(place) = operands.iter().position(is_new_call) else { return Ok(false) };
                (&operands[place], self.variable(&operands[1 - place])?)
            }
            _ => return Ok(false),
        };
        let Kind::Apply(function, arguments) = call.kind() else { return Ok(false) };
        Ok(!self.has_variable(call) && self.apply(call, function, arguments, Some(offered))? == offered && {
            self.flat.confine(offered, &ValueSet::between(call.bounds().0, call.bounds().1), Atom::TRUE);
            true
        })
    }

    pub fn comparison_atom(&mut self, operand: &Expr, set: &ValueSet) -> Flattened<Atom> {
        if let Some(inputs) = self.few_booleans(operand)? {
            return Ok(self.truth_table_atom(operand, &inputs, set));
        }
        // One Boolean serves a comparison, its mirror image and its negation.
        let (mut form, mut set) = (self.form(operand)?, set.clone());
        if form.terms.first().is_some_and(|term| term.0 < 0) {
            (form, set) = (form.negated(), set.preimage(-1, 0));
        }
        let (low, high) = self.bounds_of(&form);
        if set.covers(low, high) || !set.meets(low, high) {
            return Ok(Atom::TRUE.signed(set.contains(low)));
        }
        if let [(factor, variable)] = form.terms[..]
            && let Some(atom) = self.flat.atom_in(variable, &set.preimage(factor, form.constant))
        {
            return Ok(atom);
        }
        let positive = !set.contains(i64::MIN);
        let set = if positive { set } else { set.complement() };
        let truth = self.share_boolean(Meaning::Comparison(form.clone(), set.clone()), |this, truth| {
            this.confine_form(form.clone(), &set, truth);
            this.confine_form(form, &set.complement(), !truth);
        });
        Ok(truth.signed(positive))
    }

    /// `guard -> form in set`, by the cheapest means that prunes well.
    pub fn confine_form(&mut self, form: Form, set: &ValueSet, guard: Atom) {
        let (min, max) = self.range_of(&form);
        let reachable = ValueSet::between(min.max(i64::MIN.into()) as i64, max.min(i64::MAX.into()) as i64);
        let (allowed, forbidden) = (set.intersection(&reachable), set.complement().intersection(&reachable));
        let is_gap = |&(low, high): &Interval| low == high && min < low.into() && max > high.into();
        let gaps_only = forbidden.ranges().iter().all(is_gap);
        match (&form.terms[..], allowed.ranges()) {
            _ if forbidden.is_empty() => {}
            (_, []) => self.flat.add_clause([!guard]),
            (&[(factor, variable)], _) => self.flat.confine(variable, &set.preimage(factor, form.constant), guard),
            (&[(sign @ (1 | -1), one), (other_sign, other)], _)
                if sign + other_sign == 0
                    && gaps_only
                    && self.add_pairs(&form, &forbidden, guard, (sign, one, other)) => {}
            (&[(first, one), (second, other)], _) if self.suits_clauses([one, other], &allowed, gaps_only, guard) => {
                let sum = |x: i64, y: i64| (i128::from(first * x) + i128::from(second * y) + form.constant) as i64;
                self.flat.relate([one, other], guard, |x, y| allowed.contains(sum(x, y)));
                if self.job.cost.is_some() {
                    let terms = vec![(first, Quantity::Value(one)), (second, Quantity::Value(other))];
                    self.record_row(terms, form.constant, set, guard);
                }
                if let Some((total, _)) = allowed.bounds().filter(|(low, high)| low == high && guard == Atom::TRUE) {
                    self.flat.short_sums.push(Linear::equation(form.terms, i128::from(total) - form.constant));
                }
            }
            (_, &[(low, high)]) => {
                let (low, high) = (i128::from(low), i128::from(high));
                self.add_linear(form, (low > min).then_some(low), (high < max).then_some(high), guard);
            }
            _ if gaps_only && forbidden.size() <= 2 => {
                for value in forbidden.values() {
                    let except = i128::from(value) - form.constant;
                    self.flat.parts.excepts.push(LinearExcept { terms: form.terms.clone(), except, guard });
                }
            }
            _ => {
                let sum = self.variable_of_form(form);
                self.flat.confine(sum, set, guard);
            }
        }
    }

    /// Keeps the linear form of `guard -> terms + constant in set`, which clauses enforce.
    fn record_row(&mut self, terms: Vec<(i64, Quantity)>, constant: i128, set: &ValueSet, guard: Atom) {
        let Some((low, high)) = set.bounds() else { return };
        let limit = |end: i64, open: i64| (end != open).then_some(i128::from(end) - constant);
        self.flat.rows.push(Row { terms, low: limit(low, i64::MIN), high: limit(high, i64::MAX), guard });
    }

    /// `guard -> low <= form <= high`, with the factors' common divisor taken out.
    fn add_linear(&mut self, mut form: Form, low: Option<i128>, high: Option<i128>, guard: Atom) {
        let divisor = form.terms.iter().fold(0, |divisor, term| divisor.gcd(&term.0.unsigned_abs())) as i64;
        form.terms.iter_mut().for_each(|term| term.0 /= divisor);
        let low = low.map(|low| -(form.constant - low).div_euclid(divisor.into()));
        let high = high.map(|high| (high - form.constant).div_euclid(divisor.into()));
        match low.zip(high) {
            Some((low, high)) if low > high => self.flat.add_clause([!guard]),
            _ => self.flat.parts.linears.push(Linear { terms: form.terms, low, high, guard }),
        }
    }

    /// Records `sign * (one - other) + constant != gap` as differing pairs, if it can.
    fn add_pairs(&mut self, form: &Form, gaps: &ValueSet, guard: Atom, (sign, one, other): (i64, Var, Var)) -> bool {
        let pair = |gap: i64| {
            Some((one, other.shifted(((i128::from(gap) - form.constant) * i128::from(sign)).try_into().ok()?)?))
        };
        let pairs =
            (guard == Atom::TRUE && gaps.size() <= 2).then(|| gaps.values().map(pair).collect::<Option<Vec<_>>>());
        pairs.flatten().map(|pairs| self.flat.parts.pairs.extend(pairs)).is_some()
    }

    fn suits_clauses(&self, variables: [Var; 2], allowed: &ValueSet, gaps_only: bool, guard: Atom) -> bool {
        let sizes = variables.map(|variable| self.flat.domains.size(variable));
        let needs_values = allowed.size() == 1 || allowed.ranges().len() > 1 && !gaps_only;
        variables.iter().all(|&variable| self.flat.is_narrow(variable))
            && (needs_values
                || sizes[0].min(sizes[1]) <= 2
                || guard == Atom::TRUE && sizes[0].max(sizes[1]) <= MOST_ORDERED_VALUES)
    }
}
