//! The last look at a batch's solutions, which come too fast for walking expressions.

use crate::model::{Evaluator, Expr, Model, ValueSet};

/// Does what `Model::verify` does. It shares nothing with the compiled plan or the search.
pub(super) struct Checker {
    /// For each variable, the values from 0 to 63 that it may have, as bits.
    small_values: Vec<u64>,
    /// The variables that may have other values too, with their domains.
    wide: Vec<(usize, ValueSet)>,
    /// The all-differents over variables that have only small values.
    all_different: Vec<Vec<u32>>,
    others: Vec<Expr>,
}

/// Space that is kept from one check to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pub evaluator: Evaluator,
    bits: Vec<u64>,
}

impl Checker {
    pub fn new(model: &Model, conditions: Vec<Expr>) -> Checker {
        let domain = |variable: usize| &model.declaration_of(variable).domain;
        let is_small = |variable: usize| domain(variable).bounds().is_none_or(|(low, high)| low >= 0 && high < 64);
        let variables = 0..model.variable_count();
        let mut checker = Checker {
            small_values: variables.clone().map(|variable| small_values(domain(variable))).collect(),
            wide: variables.filter(|&own| !is_small(own)).map(|own| (own, domain(own).clone())).collect(),
            all_different: Vec::new(),
            others: Vec::new(),
        };
        for condition in conditions {
            match all_different_variables(&condition) {
                Some(scope) if scope.iter().all(|&own| is_small(own as usize)) => checker.all_different.push(scope),
                _ => checker.others.push(condition),
            }
        }
        checker
    }

    pub fn accepts(&self, values: &[i64], Scratch { evaluator, bits }: &mut Scratch) -> bool {
        bits.clear();
        let bit = |(&value, &allowed): (&i64, &u64)| if (0..64).contains(&value) { allowed & 1 << value } else { 0 };
        bits.extend(values.iter().zip(&self.small_values).map(bit));
        for (variable, domain) in &self.wide {
            bits[*variable] = domain.contains(values[*variable]).into();
        }
        let are_distinct = |scope: &Vec<u32>| {
            let union = scope.iter().fold(0, |union, &variable| union | bits[variable as usize]);
            union.count_ones() as usize == scope.len()
        };
        !bits.contains(&0)
            && self.all_different.iter().all(are_distinct)
            && self.others.iter().all(|condition| evaluator.holds(condition, values))
    }
}

/// The values from 0 to 63 of a domain, as bits.
pub(super) fn small_values(domain: &ValueSet) -> u64 {
    (0..64).filter(|&value| domain.contains(value)).fold(0, |bits, value| bits | 1 << value)
}

fn all_different_variables(condition: &Expr) -> Option<Vec<u32>> {
    condition.as_all_different()?.iter().map(|member| Some(member.as_variable()? as u32)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_meaning_of_the_rules() {
        let mut model = Model::new();
        let (small, wide) = (model.array("small", 3, [0, 1, 3, 63]), model.variable("wide", [-1, 1, 64]));
        model.require(Expr::all_different(&small));
        model.require(Expr::all_different([&small[0], &wide]));
        model.require(small[1].less_than(&small[2]));
        let (checker, mut scratch) = (Checker::new(&model, model.conditions()), Scratch::default());
        assert_eq!(checker.all_different.len(), 1);
        let (tried, mut accepted) = ([-1, 0, 1, 2, 3, 63, 64, 65], 0);
        for number in 0..8usize.pow(4) {
            let values = [0, 3, 6, 9].map(|shift| tried[number >> shift & 7]);
            let expected = model.verify(&values, &model.conditions()).is_ok();
            assert_eq!(checker.accepts(&values, &mut scratch), expected, "{values:?}");
            accepted += usize::from(expected);
        }
        assert_eq!(accepted, 33);
    }
}
