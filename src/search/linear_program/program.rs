//! Writes a plan's relaxation as a linear program: columns with bounds, and rows without guards.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::compile::{Objective, Plan};
use crate::engine::{Atom, Domains, Quantity, Row, Test, Var, bits};

/// A row whose terms could add up to more than this is left out, since floating point would round it.
const LARGEST_ACTIVITY: u128 = 1 << 50;

/// Factors of columns, by their numbers.
pub(super) type Terms = Vec<(usize, i64)>;

/// `low <= sum of terms <= high`
pub(super) struct Constraint {
    pub terms: Terms,
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Constraint {
    /// The Euclidean length of its factors.
    pub fn length(&self) -> f64 {
        self.terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt()
    }
}

/// Every solution of the plan meets all of its rows.
pub(super) struct Program {
    pub columns: Vec<Quantity>,
    pub rows: Vec<Constraint>,
    /// These and the constant add up to no more than the objective's variable.
    pub costs: Terms,
    pub constant: i128,
}

/// Terms, and a constant.
#[derive(Clone, Default)]
pub(super) struct Sum(pub Vec<(usize, i128)>, pub i128);

impl Sum {
    /// Leaves one term for each column, in order.
    pub fn merge(&mut self) {
        self.0.sort_unstable();
        let merged = self.0.chunk_by(|one, other| one.0 == other.0);
        self.0 =
            merged.map(|same| (same[0].0, same.iter().map(|term| term.1).sum())).filter(|term| term.1 != 0).collect();
    }
}

struct Builder<'a> {
    domains: &'a Domains,
    program: Program,
    numbers: FxHashMap<Quantity, usize>,
    /// For a narrow variable, the classes of values that no atom tells apart. Each is a column.
    classes: BTreeMap<u32, Vec<u64>>,
}

impl Program {
    pub fn new(plan: &Plan, objective: Option<&Objective>) -> Program {
        let program = Program { columns: Vec::new(), rows: Vec::new(), costs: Vec::new(), constant: 0 };
        let (domains, numbers, classes) = (&plan.engine.domains, FxHashMap::default(), BTreeMap::new());
        let mut builder = Builder { domains, program, numbers, classes };
        let rows = || plan.relaxation.iter().filter(|row| !domains.is_false(row.guard));
        for row in rows() {
            let quantities = row.terms.iter().map(|term| term.1).chain([Quantity::Truth(row.guard)]);
            quantities.for_each(|quantity| builder.split_classes(quantity));
        }
        let costs = objective.map_or(&[][..], |objective| &objective.quantities);
        costs.iter().for_each(|&(_, quantity)| builder.split_classes(quantity));
        rows().for_each(|row| builder.add_row(row));
        let mut cost = Sum(Vec::new(), objective.map_or(0, |objective| objective.constant));
        costs.iter().for_each(|&(factor, quantity)| builder.add_term(&mut cost, factor.into(), quantity));
        cost.merge();
        builder.program.costs = cost.0.into_iter().map(|(column, factor)| (column, factor as i64)).collect();
        builder.program.constant = cost.1;
        builder.link_classes();
        builder.link_wide_atoms();
        builder.program
    }

    /// `low <= sum <= high` as a row, unless it always holds or is too large.
    pub fn constraint(
        &self,
        mut sum: Sum,
        low: Option<i128>,
        high: Option<i128>,
        domains: &Domains,
    ) -> Option<Constraint> {
        sum.merge();
        let (least, most) = self.range_of(&sum, domains)?;
        let low = low.filter(|&low| low > least).map(|low| (low.min(most) - sum.1) as i64);
        let high = high.filter(|&high| high < most).map(|high| (high.max(least) - sum.1) as i64);
        let terms: Terms = sum.0.into_iter().map(|(column, factor)| (column, factor as i64)).collect();
        (!terms.is_empty() && (low.is_some() || high.is_some())).then_some(Constraint { terms, low, high })
    }

    fn range_of(&self, sum: &Sum, domains: &Domains) -> Option<(i128, i128)> {
        let (mut least, mut most, mut magnitude) = (sum.1, sum.1, 0u128);
        for &(column, factor) in &sum.0 {
            let (min, max) = self.columns[column].bounds(domains);
            let (one, other) = (factor.checked_mul(min.into())?, factor.checked_mul(max.into())?);
            magnitude = magnitude.saturating_add(one.unsigned_abs().max(other.unsigned_abs()));
            (least, most) = (least.checked_add(one.min(other))?, most.checked_add(one.max(other))?);
        }
        (magnitude <= LARGEST_ACTIVITY).then_some((least, most))
    }
}

impl Builder<'_> {
    fn column(&mut self, quantity: Quantity) -> usize {
        *self.numbers.entry(quantity).or_insert_with(|| {
            self.program.columns.push(quantity);
            self.program.columns.len() - 1
        })
    }

    fn is_boolean(&self, variable: Var) -> bool {
        self.domains.max(variable).abs_diff(self.domains.min(variable)) <= 1
    }

    fn split_classes(&mut self, quantity: Quantity) {
        let Quantity::Truth(atom) = quantity else { return };
        if atom.test == Test::Within && !self.is_boolean(atom.variable()) {
            let all = self.domains.extent(atom.variable()).bits;
            let classes = self.classes.entry(atom.index).or_insert_with(|| vec![all]);
            *classes = classes.iter().flat_map(|class| [class & atom.mask(), class & !atom.mask()]).collect();
            classes.retain(|&class| class != 0);
        }
    }

    /// Adds `factor * quantity` to a sum.
    fn add_term(&mut self, sum: &mut Sum, factor: i128, quantity: Quantity) {
        let (min, max) = quantity.bounds(self.domains);
        match quantity {
            _ if min == max => sum.1 += factor * i128::from(min),
            Quantity::Value(variable) => {
                sum.0.push((self.column(Quantity::Value(Var::plain(variable.index))), factor));
                sum.1 += factor * i128::from(variable.offset);
            }
            Quantity::Truth(atom) if self.is_boolean(atom.variable()) => {
                let (low, high) = (self.domains.min(atom.variable()), self.domains.max(atom.variable()));
                let (slope, zero) = if self.domains.admits(atom, high) { (factor, low) } else { (-factor, high) };
                self.add_term(sum, slope, Quantity::Value(atom.variable()));
                sum.1 -= slope * i128::from(zero);
            }
            Quantity::Truth(atom) if atom.test == Test::Within => {
                let classes = self.classes[&atom.index].iter();
                let (inside, outside): (Vec<u64>, Vec<u64>) = classes.partition(|&class| class & atom.mask() != 0);
                let is_direct = inside.len() <= outside.len();
                for class in if is_direct { inside } else { outside } {
                    let column = self.column(Quantity::Truth(Atom::within(atom.index, class)));
                    sum.0.push((column, if is_direct { factor } else { -factor }));
                }
                sum.1 += if is_direct { 0 } else { factor };
            }
            Quantity::Truth(atom) if matches!(atom.test, Test::AtMost | Test::Unequal) => {
                self.add_term(sum, -factor, Quantity::Truth(!atom));
                sum.1 += factor;
            }
            Quantity::Truth(_) => sum.0.push((self.column(quantity), factor)),
        }
    }

    /// A guard becomes a term large enough to lift the row where it is false ("big M").
    fn add_row(&mut self, row: &Row) {
        let mut sum = Sum::default();
        row.terms.iter().for_each(|&(factor, quantity)| self.add_term(&mut sum, factor.into(), quantity));
        if self.domains.is_true(row.guard) {
            return self.add_constraint(sum, row.low, row.high);
        }
        let Some((least, most)) = self.program.range_of(&sum, self.domains) else { return };
        if let Some(low) = row.low.filter(|&low| low > least) {
            let mut lifted = sum.clone();
            self.add_term(&mut lifted, low - least, Quantity::Truth(!row.guard));
            self.add_constraint(lifted, Some(low), None);
        }
        if let Some(high) = row.high.filter(|&high| high < most) {
            self.add_term(&mut sum, high - most, Quantity::Truth(!row.guard));
            self.add_constraint(sum, None, Some(high));
        }
    }

    fn add_constraint(&mut self, sum: Sum, low: Option<i128>, high: Option<i128>) {
        self.program.rows.extend(self.program.constraint(sum, low, high, self.domains));
    }

    /// A narrow variable is in one class, and between that class's least and greatest values.
    fn link_classes(&mut self) {
        for (index, classes) in std::mem::take(&mut self.classes) {
            let base = self.domains.extent(Var::plain(index)).base;
            let choice = |class: u64| {
                let values = || bits::ones(class).map(|bit| base + bit as i64);
                (Atom::within(index, class), values().min().unwrap_or(base), values().max().unwrap_or(base))
            };
            self.link(Var::plain(index), classes.into_iter().map(choice).collect(), true);
        }
    }

    fn link_wide_atoms(&mut self) {
        let mut values: BTreeMap<Var, Vec<(Atom, i64, i64)>> = BTreeMap::new();
        for quantity in self.program.columns.clone() {
            let Quantity::Truth(atom) = quantity else { continue };
            let (terms, operand) = (vec![(1, Quantity::Value(atom.variable()))], i128::from(atom.operand));
            if atom.test == Test::Equal {
                values.entry(atom.variable()).or_default().push((atom, atom.operand, atom.operand));
            } else if atom.test == Test::AtLeast {
                self.add_row(&Row { terms: terms.clone(), low: Some(operand), high: None, guard: atom });
                self.add_row(&Row { terms, low: None, high: Some(operand - 1), guard: !atom });
            }
        }
        for (variable, choices) in values {
            let are_all = choices.len() as u64 == self.domains.size(variable);
            self.link(variable, choices, are_all);
        }
    }

    /// At most one of the atoms holds, or exactly one, and each confines the variable to a range.
    fn link(&mut self, variable: Var, choices: Vec<(Atom, i64, i64)>, are_all: bool) {
        let columns: Vec<usize> = choices.iter().map(|choice| self.column(Quantity::Truth(choice.0))).collect();
        let count = Sum(columns.iter().map(|&column| (column, 1)).collect(), 0);
        self.add_constraint(count, are_all.then_some(1), Some(1));
        let Some(&value) = self.numbers.get(&Quantity::Value(variable)) else { return };
        let (min, max) = (i128::from(self.domains.min(variable)), i128::from(self.domains.max(variable)));
        let (mut above, mut below) = (Sum(vec![(value, 1)], 0), Sum(vec![(value, 1)], 0));
        for (&column, &(_, least, most)) in columns.iter().zip(&choices) {
            above.0.push((column, min - i128::from(least)));
            below.0.push((column, max - i128::from(most)));
        }
        if are_all && choices.iter().all(|choice| choice.1 == choice.2) {
            return self.add_constraint(above, Some(min), Some(min));
        }
        self.add_constraint(above, Some(min), None);
        self.add_constraint(below, None, Some(max));
    }
}
