//! How often each value occurs: the global cardinality constraint.
//!
//! Sums give the counts. The propagator adds Régin's flow (AAAI 1996), which has domain strength for
//! the counts' bounds. It keeps an assignment within those bounds; a variable may move to another
//! value only if a chain of other moves leads from there back to its own. A run costs O(nk + k²).

use std::sync::Arc;

use super::redundant::redundant;
use super::scheduling::of_length;
use super::watch_all;
use crate::engine::{Atom, Cost, Domains, Outcome, Propagator, Var, Wake, bits};
use crate::model::{Constraint, Expr, Registry, Value, ValueSet, checked_length, common_enumeration};

/// The nodes of the flow are bits of a word: the values, one for all other values, and the sink.
const SINK: usize = 63;

pub(super) fn register(registry: &mut Registry) {
    registry.define("cardinality(xs, values, counts)", "values[i] occurs counts[i] times", |arguments| {
        let (entries, values) = (arguments.list(0)?, arguments.each(1, Value::constant_code)?);
        common_enumeration(arguments.entries(0)?.items.iter().chain(&arguments.entries(1)?.items))?;
        checked_length([entries.len(), values.len(), 2])?;
        let counts = of_length(arguments.list(2)?, 2, values.len())?;
        Ok(Expr::cardinality(entries, values.into_iter().zip(counts)))
    });
}

impl Expr {
    /// True if each value occurs among the entries as often as its count says. Other values are free.
    pub fn cardinality(
        entries: impl IntoIterator<Item = impl Into<Expr>>,
        counts: impl IntoIterator<Item = (i64, impl Into<Expr>)>,
    ) -> Expr {
        let entries: Vec<Expr> = entries.into_iter().map(Into::into).collect();
        let mut counts: Vec<(i64, Expr)> = counts.into_iter().map(|(value, count)| (value, count.into())).collect();
        let mut parts: Vec<Expr> = entries.iter().map(Expr::is_defined).collect();
        parts.extend(
            counts
                .iter()
                .map(|(value, count)| Expr::sum(entries.iter().map(|entry| entry.equals(*value))).equals(count)),
        );
        counts.sort_by_key(|count| count.0);
        counts.dedup_by_key(|count| count.0);
        let (values, counts): (Vec<i64>, Vec<Expr>) = counts.into_iter().unzip();
        let listed: ValueSet = values.iter().copied().collect();
        let surely = entries.iter().filter(|entry| listed.covers(entry.bounds().0, entry.bounds().1)).count();
        parts.push(Expr::sum(&counts).is_in(surely as i64..=entries.len() as i64));
        if (3..SINK).contains(&values.len()) {
            parts.push(redundant(Cardinality(values), entries.iter().chain(&counts)));
        }
        Expr::all(parts)
    }
}

/// Distinct values. Its arguments are the entries, and then the counts.
struct Cardinality(Vec<i64>);

impl Constraint for Cardinality {
    fn check(&self, values: &[i64]) -> bool {
        let (entries, counts) = values.split_at(values.len() - self.0.len());
        self.0
            .iter()
            .zip(counts)
            .all(|(value, &count)| entries.iter().filter(|&entry| entry == value).count() as i64 == count)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let (entries, counts) = arguments.split_at(arguments.len() - self.0.len());
        let masks_of = |&entry: &Var| {
            domains.extent(entry).is_narrow().then(|| {
                let mut masks: Vec<u64> = self.0.iter().map(|&value| domains.equal(entry, value).mask()).collect();
                masks.push(!masks.iter().fold(0, |listed, mask| listed | mask));
                masks
            })
        };
        Some(Box::new(Flow {
            masks: entries.iter().map(masks_of).collect::<Option<_>>()?,
            entries: entries.to_vec(),
            counts: counts.to_vec(),
            assigned: vec![0; entries.len()],
            options: vec![0; entries.len()],
        }))
    }
}

#[derive(Clone)]
struct Flow {
    entries: Vec<Var>,
    counts: Vec<Var>,
    /// By entry and node, the bits of the entry's word that the node stands for.
    masks: Arc<[Vec<u64>]>,
    /// Each entry's node. It is kept from run to run, and repaired.
    assigned: Vec<usize>,
    /// The nodes that each entry can still take.
    options: Vec<u64>,
}

/// Which moves are possible.
struct Residual {
    arcs: [u64; 64],
    /// The nodes with too many entries, and those with too few.
    overfull: u64,
    short: u64,
}

impl Residual {
    /// The nodes that can be reached from some, and the way back from each.
    fn search(&self, from: u64) -> (u64, [u8; 64]) {
        let (mut reached, mut frontier, mut previous) = (from, from, [u8::MAX; 64]);
        while frontier != 0 {
            for node in bits::ones(std::mem::take(&mut frontier)) {
                let new = self.arcs[node] & !reached;
                bits::ones(new).for_each(|next| previous[next] = node as u8);
                (reached, frontier) = (reached | new, frontier | new);
            }
        }
        (reached, previous)
    }
}

impl Flow {
    fn residual(&self, domains: &Domains) -> Residual {
        let (mut residual, mut loads) = (Residual { arcs: [0; 64], overfull: 0, short: 0 }, [0; 64]);
        for (&node, &options) in self.assigned.iter().zip(&self.options) {
            residual.arcs[node] |= options;
            loads[node] += 1;
        }
        let bounds = self.counts.iter().map(|&count| (domains.min(count), domains.max(count))).chain([(0, i64::MAX)]);
        for (node, ((least, most), load)) in bounds.zip(loads).enumerate() {
            residual.arcs[node] |= u64::from(load < most) << SINK;
            residual.arcs[SINK] |= u64::from(load > least) << node;
            residual.overfull |= u64::from(load > most) << node;
            residual.short |= u64::from(load < least) << node;
        }
        residual
    }

    /// No move leaves these nodes, so no more entries can go there: either they are full, or the
    /// other nodes need every entry that is not confined to them.
    fn forbid(&self, closed: u64, effects: Vec<Atom>, domains: &mut Domains) -> Outcome {
        let mut facts = Vec::new();
        for (entry, &node) in self.assigned.iter().enumerate() {
            if closed >> node & 1 == 1 {
                facts.push(self.is_among(entry, closed));
            }
        }
        for (node, &count) in self.counts.iter().enumerate() {
            match (closed >> SINK == 1, closed >> node & 1 == 1) {
                (false, true) => facts.push(domains.at_most(count, domains.max(count))),
                (true, false) => facts.push(domains.at_least(count, domains.min(count))),
                _ => {}
            }
        }
        domains.assert_because(effects, &facts)
    }

    fn is_among(&self, entry: usize, nodes: u64) -> Atom {
        let mask = bits::ones(nodes & !(1 << SINK)).fold(0, |mask, node| mask | self.masks[entry][node]);
        Atom::within(self.entries[entry].index, mask)
    }

    /// Moves one entry along each arc of the way to `node`.
    fn augment(&mut self, mut node: usize, previous: &[u8; 64]) {
        while previous[node] != u8::MAX {
            let from = usize::from(previous[node]);
            let mover = (0..self.entries.len())
                .find(|&entry| self.assigned[entry] == from && self.options[entry] >> node & 1 == 1);
            mover.into_iter().for_each(|entry| self.assigned[entry] = node);
            node = from;
        }
    }
}

impl Propagator for Flow {
    fn watches(&self) -> Vec<(Var, Wake)> {
        [watch_all(&self.entries, Wake::Any), watch_all(&self.counts, Wake::Bounds)].concat()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        for (entry, &variable) in self.entries.iter().enumerate() {
            let (word, nodes) = (domains.extent(variable).bits, self.masks[entry].iter().enumerate());
            self.options[entry] = nodes.fold(0, |options, (node, mask)| options | u64::from(mask & word != 0) << node);
            if self.options[entry] >> self.assigned[entry] & 1 == 0 {
                self.assigned[entry] = self.options[entry].trailing_zeros() as usize;
            }
        }
        let mut residual = self.residual(domains);
        while residual.overfull | residual.short != 0 {
            let (from, to) =
                if residual.overfull != 0 { (residual.overfull, 1 << SINK) } else { (1 << SINK, residual.short) };
            let (reached, previous) = residual.search(from);
            if reached & to == 0 {
                return self.forbid(reached, vec![Atom::FALSE], domains);
            }
            self.augment((reached & to).trailing_zeros() as usize, &previous);
            domains.spend(self.entries.len());
            residual = self.residual(domains);
        }
        domains.spend(self.counts.len() * (self.entries.len() + self.counts.len()));
        for node in 0..=self.counts.len() {
            let closed = residual.search(1 << node).0;
            let strays = (0..self.entries.len())
                .filter(|&entry| closed >> self.assigned[entry] & 1 == 0 && self.options[entry] & closed != 0);
            let effects: Vec<Atom> =
                strays.map(|entry| !self.is_among(entry, closed)).filter(|&effect| !domains.is_true(effect)).collect();
            if !effects.is_empty() {
                self.forbid(closed, effects, domains)?;
            }
        }
        Ok(())
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
