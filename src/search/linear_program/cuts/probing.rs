//! Probing (Savelsbergh, "Preprocessing and probing techniques for mixed integer programming problems",
//! 1994): assumes one literal, and notes what propagation does to the columns.
//!
//! It sees through every constraint, those without a linear relaxation too.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::engine::{Atom, Domains, Engine, Quantity, Stopped};
use crate::search::linear_program::program::{Program, Sum};
use crate::search::linear_program::simplex::Simplex;

const LOOKUP_WORK: u64 = 4;

/// How far a column is from one end of its range at the root. For a column with two values, it is a literal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Distance {
    pub column: usize,
    pub from_top: bool,
}

impl std::ops::Not for Distance {
    type Output = Distance;

    fn not(self) -> Distance {
        Distance { from_top: !self.from_top, ..self }
    }
}

pub(super) struct Prober {
    /// Each column, and its bounds when the probing began.
    columns: Vec<(Quantity, (i64, i64))>,
    /// By variable.
    columns_of: Vec<Vec<usize>>,
    /// For each literal that has been probed, the distances that it raises, in order.
    effects: FxHashMap<Distance, Vec<(Distance, u64)>>,
    /// What holds because its opposite failed.
    findings: Vec<Atom>,
    lookups: Cell<u64>,
}

impl Prober {
    pub fn new(program: &Program, domains: &Domains) -> Prober {
        let mut columns_of = vec![Vec::new(); domains.variable_count()];
        (0..).zip(&program.columns).for_each(|(column, quantity)| columns_of[quantity.variable().slot()].push(column));
        let columns = program.columns.iter().map(|&quantity| (quantity, quantity.bounds(domains))).collect();
        Prober { columns, columns_of, effects: FxHashMap::default(), findings: Vec::new(), lookups: Cell::new(0) }
    }

    pub fn is_literal(&self, distance: Distance) -> bool {
        let (_, (min, max)) = self.columns[distance.column];
        max.abs_diff(min) == 1
    }

    /// Its value in the relaxation's solution.
    pub fn value(&self, Distance { column, from_top }: Distance, simplex: &Simplex) -> f64 {
        let (_, (min, max)) = self.columns[column];
        if from_top { max as f64 - simplex.value(column) } else { simplex.value(column) - min as f64 }
    }

    pub fn add_term(&self, sum: &mut Sum, factor: i128, Distance { column, from_top }: Distance) {
        let (_, (min, max)) = self.columns[column];
        let (factor, end) = if from_top { (-factor, max) } else { (factor, min) };
        sum.0.push((column, factor));
        sum.1 -= factor * i128::from(end);
    }

    /// The engine must be at its root's fixpoint, and is left there.
    pub fn probe(&mut self, literal: Distance, engine: &mut Engine) -> Result<(), Stopped> {
        if self.effects.contains_key(&literal) {
            return Ok(());
        }
        let (quantity, (_, max)) = self.columns[literal.column];
        let atom = quantity.at_least(max, &engine.domains).signed(!literal.from_top);
        let (mut effects, is_open) = (Vec::new(), !engine.domains.is_false(atom));
        engine.open_level();
        if is_open && engine.domains.decide(atom, 0).is_ok() && engine.propagate()? {
            let mut changed: Vec<usize> =
                engine.domains.events_above(0).iter().map(|event| event.atom.slot()).collect();
            changed.sort_unstable();
            changed.dedup();
            for &column in changed.iter().flat_map(|&slot| &self.columns_of[slot]) {
                let (quantity, (least, most)) = self.columns[column];
                let (min, max) = quantity.bounds(&engine.domains);
                let moves = [(false, min.abs_diff(least)), (true, max.abs_diff(most))].into_iter();
                effects.extend(
                    moves.filter(|step| step.1 > 0).map(|(from_top, step)| (Distance { column, from_top }, step)),
                );
            }
        } else if is_open {
            self.findings.push(!atom);
        }
        engine.undo_to(0);
        effects.sort_unstable();
        self.effects.insert(literal, effects);
        Ok(())
    }

    /// It is empty until the literal has been probed.
    pub fn effects(&self, literal: Distance) -> &[(Distance, u64)] {
        self.effects.get(&literal).map_or(&[], Vec::as_slice)
    }

    /// Whether probing `literal` has made `other` false.
    pub fn rules_out(&self, literal: Distance, other: Distance) -> bool {
        self.lookups.set(self.lookups.get() + 1);
        self.effects(literal).binary_search_by_key(&!other, |effect| effect.0).is_ok()
    }

    /// The work of `rules_out` since it was last taken.
    pub fn work(&self) -> u64 {
        self.lookups.get() * LOOKUP_WORK
    }

    pub fn take_work(&mut self) -> u64 {
        self.lookups.take() * LOOKUP_WORK
    }

    /// True if there were any.
    pub fn assert_findings(&mut self, engine: &mut Engine) -> bool {
        let has_any = !self.findings.is_empty();
        self.findings.drain(..).for_each(|atom| engine.add_clause(vec![atom]));
        has_any
    }
}
