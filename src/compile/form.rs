//! Flattens sums.

use super::flattener::{Flattened, Flattener, Form, Meaning};
use crate::constraints::{Term, range_of};
use crate::engine::{Atom, LARGEST_VALUE, Var};
use crate::model::{Expr, Interval, Kind, ValueSet};

impl Form {
    pub fn negated(&self) -> Form {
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
        let mut form = Form { terms: Vec::with_capacity(operands.len()), constant: constant.into() };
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
        if min + 1 == max
            && self.flat.is_narrow(variable)
            && let Some(view) = variable.shifted(-min)
        {
            return (view, atom.mask() & domains.equal(variable, max).mask() != 0);
        }
        let canonical = atom.min(!atom);
        let truth = self.share_boolean(Meaning::Truth(canonical), |this, truth| {
            this.flat.add_clause([!truth, canonical]);
            this.flat.add_clause([truth, !canonical]);
            this.flat.indicators.insert(truth.index, canonical);
        });
        (truth.variable(), canonical == atom)
    }

    pub fn range_of(&self, form: &Form) -> (i128, i128) {
        let (low, high) = range_of(form.terms.iter().copied(), &self.flat.domains);
        (low + form.constant, high + form.constant)
    }

    pub fn bounds_of(&self, form: &Form) -> Interval {
        let (low, high) = self.range_of(form);
        let clamp = |end: i128| end.clamp((-LARGEST_VALUE).into(), LARGEST_VALUE.into()) as i64;
        (clamp(low), clamp(high))
    }

    pub fn variable_of_form(&mut self, form: Form) -> Var {
        let view = match form.terms[..] {
            [] => Some(self.flat.constant(form.constant as i64)),
            [(1, variable)] => form.constant.try_into().ok().and_then(|offset| variable.shifted(offset)),
            _ => None,
        };
        view.unwrap_or_else(|| self.share(Meaning::Sum(form.clone()), |this, _| this.define_sum(&form)))
    }

    fn define_sum(&mut self, form: &Form) -> Var {
        let (low, high) = self.bounds_of(form);
        let sum = self.flat.domains.add_variable(low, high);
        let terms = form.terms.iter().copied().chain([(-1, sum)]).collect();
        self.confine_form(Form { terms, constant: form.constant }, &ValueSet::only(0), Atom::TRUE);
        sum
    }
}
