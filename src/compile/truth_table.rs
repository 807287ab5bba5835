//! Turns a comparison of a sum of a few Booleans into clauses: its prime implicates (Quine, "The
//! problem of simplifying truth functions", 1952), on which unit propagation is domain consistent.

use super::flattener::{Flattened, Flattener, Implicate, Table};
use crate::engine::{Atom, bits};
use crate::model::{Expr, Kind, ValueSet};

const MOST_BOOLEANS: usize = 5;

impl Flattener<'_> {
    /// The inputs, if this is a sum of a few Booleans.
    pub fn few_booleans(&mut self, sum: &Expr) -> Flattened<Option<Vec<Atom>>> {
        let operands = sum.kind().operands();
        let suits = matches!(sum.kind(), Kind::Linear { .. })
            && operands.len() <= MOST_BOOLEANS
            && operands.iter().all(|operand| operand.bounds() == (0, 1));
        suits.then(|| operands.iter().map(|operand| self.atom(operand)).collect()).transpose()
    }

    /// `guard -> sum in set`
    pub fn add_truth_table(&mut self, sum: &Expr, inputs: &[Atom], set: &ValueSet, guard: Atom) {
        let table = truth_table(sum, set);
        for &(used, negated) in &*self.implicates.entry(table).or_insert_with(|| prime_implicates(table)) {
            let atoms = bits::ones(used.into()).map(|input| inputs[input].signed(negated >> input & 1 == 0));
            self.flat.add_clause(atoms.chain([!guard]).collect::<Vec<_>>());
        }
    }

    pub fn truth_table_atom(&mut self, sum: &Expr, inputs: &[Atom], set: &ValueSet) -> Atom {
        let truth = self.flat.new_boolean();
        self.add_truth_table(sum, inputs, set, truth);
        self.add_truth_table(sum, inputs, &set.complement(), !truth);
        truth
    }
}

fn truth_table(sum: &Expr, set: &ValueSet) -> Table {
    let Kind::Linear { factors, constant, .. } = sum.kind() else { unreachable!("only sums have few Booleans") };
    let value = |row: u64| bits::ones(row).fold(*constant, |total, input| total.wrapping_add(factors[input]));
    (factors.len(), (0..1 << factors.len()).fold(0, |table, row| table | u32::from(set.contains(value(row))) << row))
}

/// The shortest clauses that a truth table implies. Unit propagation on them misses nothing.
fn prime_implicates((inputs, table): Table) -> Vec<Implicate> {
    let rows = 0..1u32 << inputs;
    let excludes = |used: u32, values: u32| rows.clone().all(|row| row & used != values || table >> row & 1 == 0);
    let is_prime = |&(used, values): &Implicate| {
        excludes(used, values)
            && (0..inputs)
                .map(|input| !(1 << input))
                .all(|rest| used & rest == used || !excludes(used & rest, values & rest))
    };
    rows.clone()
        .flat_map(|used| rows.clone().filter(move |values| values & !used == 0).map(move |values| (used, values)))
        .filter(is_prime)
        .collect()
}
