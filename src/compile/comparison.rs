//! Flattens sums, and comparisons of them.

use super::flatten::{Flattened, Flattener, Meaning};
use crate::constraints::{Linear, LinearExcept, Term};
use crate::engine::{Atom, LARGEST_VALUE, Var};
use crate::model::{Expr, Interval, Kind, ValueSet};

/// A longer sum is split into partial sums, so that one change does not revisit every term.
const LONGEST_SUM: usize = 512;
const PARTIAL_SUM: usize = 64;
/// An inequality between two variables with more values than this is not worth its clauses.
const MOST_ORDERED_VALUES: u64 = 32;

/// A sum over distinct open variables without offsets, in order. Its value fits in 64 bits.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Form {
    terms: Vec<Term>,
    constant: i128,
}

impl Form {
    fn negated(&self) -> Form {
        Form {
            terms: self.terms.iter().map(|&(factor, variable)| (-factor, variable)).collect(),
            constant: -self.constant,
        }
    }
}

impl Flattener<'_> {
    pub fn form(&mut self, expr: &Expr) -> Flattened<Form> {
        let (factors, operands, constant) = match expr.kind() {
            Kind::Linear { factors, operands, constant } => (&factors[..], &operands[..], *constant),
            _ => (&[1][..], std::slice::from_ref(expr), 0),
        };
        let mut form = Form { terms: Vec::new(), constant: constant.into() };
        let mut views = Vec::with_capacity(operands.len());
        for (&factor, operand) in factors.iter().zip(operands) {
            if operand.is_boolean() {
                let truth = self.atom(operand)?;
                let (variable, positive) = self.indicator(truth);
                form.constant += if positive { 0 } else { i128::from(factor) };
                views.push((if positive { factor } else { -factor }, variable));
            } else {
                views.push((factor, self.variable(operand)?));
            }
        }
        views.sort_by_key(|(_, view)| view.index);
        let mut copies = Vec::new();
        for (factor, view) in views {
            let plain = Var::plain(view.index);
            let earlier = form.terms.last().filter(|term| term.1 == plain).map(|term| term.0);
            match (
                self.flat.domains.value(view),
                factor.checked_add(earlier.unwrap_or(0)).filter(|&merged| self.fits((merged, plain))),
            ) {
                (Some(value), _) => form.constant += i128::from(factor) * i128::from(value),
                (None, Some(merged)) => {
                    form.constant += i128::from(factor) * i128::from(view.offset);
                    form.terms.truncate(form.terms.len() - usize::from(earlier.is_some()));
                    form.terms.push((merged, plain));
                }
                (None, None) => copies
                    .push((factor, self.define_sum(&Form { terms: vec![(1, plain)], constant: view.offset.into() }))),
            }
        }
        form.terms.retain(|&(factor, _)| factor != 0);
        form.terms.extend(copies);
        Ok(form)
    }

    fn fits(&self, (factor, variable): Term) -> bool {
        let (min, max) = self.flat.bounds(variable);
        factor.checked_mul(min).and(factor.checked_mul(max)).and(factor.checked_neg()).is_some()
    }

    /// A 0/1 variable that is 1 where the atom is true, or with `false`, where it is not.
    fn indicator(&mut self, atom: Atom) -> (Var, bool) {
        let (domains, variable) = (&self.flat.domains, atom.variable());
        if domains.is_true(atom) || domains.is_false(atom) {
            return (Var::ZERO, domains.is_false(atom));
        }
        let (min, max) = self.flat.bounds(variable);
        if let Some(view) = variable.shifted(-min).filter(|_| min + 1 == max && self.flat.is_narrow(variable)) {
            return (view, atom.mask() & domains.equal(variable, max).mask() != 0);
        }
        let canonical = atom.min(!atom);
        let truth = self.share_boolean(Meaning::Truth(canonical), |this, truth| {
            this.flat.add_clause([!truth, canonical]);
            this.flat.add_clause([truth, !canonical]);
        });
        (truth.variable(), canonical == atom)
    }

    fn range_of(&self, terms: &[Term], constant: i128) -> (i128, i128) {
        terms.iter().fold((constant, constant), |(low, high), &(factor, variable)| {
            let ends =
                [self.flat.domains.min(variable), self.flat.domains.max(variable)].map(|end| i128::from(factor * end));
            (low + ends[0].min(ends[1]), high + ends[0].max(ends[1]))
        })
    }

    fn bounds_of(&self, form: &Form) -> Interval {
        let (low, high) = self.range_of(&form.terms, form.constant);
        let clamp = |end: i128| end.clamp((-LARGEST_VALUE).into(), LARGEST_VALUE.into()) as i64;
        (clamp(low), clamp(high))
    }

    pub fn variable_of_form(&mut self, form: Form) -> Var {
        let offset = i32::try_from(form.constant).ok().map(i64::from);
        match (&form.terms[..], offset) {
            ([], _) => self.flat.constant(form.constant as i64),
            (&[(1, variable)], Some(offset)) => Var { offset: offset as i32, ..variable },
            _ => self.share(Meaning::Sum(form.clone()), |this, _| this.define_sum(&form)),
        }
    }

    fn define_sum(&mut self, form: &Form) -> Var {
        let (low, high) = self.bounds_of(form);
        let sum = self.flat.domains.add_variable(low, high);
        let terms = form.terms.iter().copied().chain([(-1, sum)]).collect();
        self.confine_form(Form { terms, constant: form.constant }, &ValueSet::only(0), Atom::TRUE);
        sum
    }

    /// `guard -> operand in set`
    pub fn enforce_comparison(&mut self, operand: &Expr, set: &ValueSet, guard: Atom) -> Flattened<()> {
        if let Some(inputs) = self.few_booleans(operand)? {
            self.add_truth_table(operand, &inputs, set, guard);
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
    fn confine_form(&mut self, mut form: Form, set: &ValueSet, guard: Atom) {
        let (min, max) = self.range_of(&form.terms, form.constant);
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
                let total = allowed
                    .values()
                    .next()
                    .filter(|_| allowed.size() == 1)
                    .map(|total| i128::from(total) - form.constant);
                self.flat.short_sums.extend(total.map(|_| Linear {
                    terms: form.terms,
                    low: total,
                    high: total,
                    guard,
                }));
            }
            (_, &[(low, high)]) => {
                self.shorten(&mut form);
                let divisor =
                    form.terms.iter().fold(0, |divisor, term| greatest_common_divisor(divisor, term.0.unsigned_abs()));
                form.terms.iter_mut().for_each(|term| term.0 /= divisor as i64);
                let low =
                    (i128::from(low) > min).then(|| -(form.constant - i128::from(low)).div_euclid(divisor.into()));
                let high =
                    (i128::from(high) < max).then(|| (i128::from(high) - form.constant).div_euclid(divisor.into()));
                match low.zip(high) {
                    Some((low, high)) if low > high => self.flat.add_clause([!guard]),
                    _ => self.flat.linears.push(Linear { terms: form.terms, low, high, guard }),
                }
            }
            _ if gaps_only && forbidden.size() <= 2 => {
                self.shorten(&mut form);
                for value in forbidden.values() {
                    let except = i128::from(value) - form.constant;
                    self.flat.excepts.push(LinearExcept { terms: form.terms.clone(), except, guard });
                }
            }
            _ => {
                let sum = self.variable_of_form(form);
                self.flat.confine(sum, set, guard);
            }
        }
    }

    /// Records `sign * (one - other) + constant != gap` as differing pairs, if it can.
    fn add_pairs(&mut self, form: &Form, gaps: &ValueSet, guard: Atom, (sign, one, other): (i64, Var, Var)) -> bool {
        let pair = |gap: i64| {
            Some((one, other.shifted(((i128::from(gap) - form.constant) * i128::from(sign)).try_into().ok()?)?))
        };
        let pairs =
            (guard == Atom::TRUE && gaps.size() <= 2).then(|| gaps.values().map(pair).collect::<Option<Vec<_>>>());
        pairs.flatten().map(|pairs| self.flat.pairs.extend(pairs)).is_some()
    }

    fn suits_clauses(&self, variables: [Var; 2], allowed: &ValueSet, gaps_only: bool, guard: Atom) -> bool {
        let sizes = variables.map(|variable| self.flat.domains.size(variable));
        let needs_values = allowed.size() == 1 || allowed.ranges().len() > 1 && !gaps_only;
        variables.iter().all(|&variable| self.flat.is_narrow(variable))
            && (needs_values
                || sizes[0].min(sizes[1]) <= 2
                || guard == Atom::TRUE && sizes[0].max(sizes[1]) <= MOST_ORDERED_VALUES)
    }

    fn shorten(&mut self, form: &mut Form) {
        while form.terms.len() > LONGEST_SUM {
            let fits = |chunk: &[Term]| matches!(self.range_of(chunk, 0), (low, high) if low.abs().max(high.abs()) <= LARGEST_VALUE.into());
            if !form.terms.chunks(PARTIAL_SUM).all(fits) {
                return;
            }
            form.terms = form
                .terms
                .chunks(PARTIAL_SUM)
                .map(|chunk| (1, self.define_sum(&Form { terms: chunk.to_vec(), constant: 0 })))
                .collect();
        }
    }
}

fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
