//! Items in bins (Shaw, "A constraint for bin packing", CP 2004).
//!
//! Sums give each load and their total. The propagator adds that a load must be a sum of some of the
//! sizes that may still join it, by dynamic programming (Trick, 2003): O(items × load / 64) for each bin.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::constraints::redundant::redundant;
use crate::constraints::scheduling::amounts;
use crate::constraints::watch_all;
use crate::engine::{Atom, Cost, Domains, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Registry, checked_length};

/// Sums of sizes are not listed beyond this.
const LARGEST_SUM: i64 = 1 << 14;

pub(in crate::constraints) fn register(registry: &mut Registry) {
    registry.define("bin_packing(bins, sizes, loads)", "each load is the sum of the sizes in its bin", |arguments| {
        let (bins, loads, first) = (arguments.list(0)?, arguments.list(2)?, arguments.first_index(2)?);
        checked_length([bins.len(), loads.len(), 2])?;
        let sizes = amounts(arguments, 1, bins.len())?;
        Ok(Expr::bin_packing(bins.into_iter().map(|bin| bin - first).zip(sizes), loads))
    });
}

impl Expr {
    /// True if each load is the sum of the sizes in its bin. An item is a bin, counted from 0, and a size.
    pub fn bin_packing(
        items: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>,
        loads: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Expr {
        let (bins, sizes): (Vec<Expr>, Vec<Expr>) =
            items.into_iter().map(|(bin, size)| (bin.into(), size.into())).unzip();
        let loads: Vec<Expr> = loads.into_iter().map(Into::into).collect();
        let mut parts: Vec<Expr> = bins.iter().map(|bin| bin.is_in(0..loads.len() as i64)).collect();
        for (number, load) in (0i64..).zip(&loads) {
            parts.push(Expr::sum(bins.iter().zip(&sizes).map(|(bin, size)| size * bin.equals(number))).equals(load));
        }
        parts.push(Expr::sum(&loads).equals(Expr::sum(&sizes)));
        let constants = sizes.iter().map(|size| size.as_constant().filter(|size| (0..=LARGEST_SUM).contains(size)));
        if let Some(sizes) = constants.collect() {
            parts.push(redundant(BinPacking(sizes), bins.iter().chain(&loads)));
        }
        Expr::all(parts)
    }
}

/// The sizes. Its arguments are each item's bin, and then the loads.
struct BinPacking(Arc<[i64]>);

impl Constraint for BinPacking {
    fn check(&self, values: &[i64]) -> bool {
        let (bins, loads) = values.split_at(self.0.len());
        let load_of =
            |number: i64| bins.iter().zip(&*self.0).filter(|item| *item.0 == number).map(|item| item.1).sum::<i64>();
        (0..).zip(loads).all(|(number, &load)| load == load_of(number))
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        let (bins, loads) = arguments.split_at(self.0.len());
        Some(Box::new(SubsetSums {
            items: bins.iter().copied().zip(self.0.iter().copied()).collect(),
            loads: loads.to_vec(),
        }))
    }
}

#[derive(Clone)]
struct SubsetSums {
    items: Vec<(Var, i64)>,
    loads: Vec<Var>,
}

impl SubsetSums {
    fn tighten(&self, number: i64, load: Var, domains: &mut Domains) -> Outcome {
        let packed: i64 =
            self.items.iter().filter(|item| domains.value(item.0) == Some(number)).map(|item| item.1).sum();
        let (low, high) = (domains.min(load).max(packed) - packed, domains.max(load).saturating_sub(packed));
        if !(low..=LARGEST_SUM).contains(&high) {
            return Ok(());
        }
        let (mut sums, all) = (BigUint::from(1u8), (BigUint::from(2u8) << high) - 1u8);
        for &(bin, size) in &self.items {
            if domains.is_fixed(bin) || !domains.contains(bin, number) {
                continue;
            }
            sums = (&sums << size | sums) & &all;
            domains.spend(10 + high as usize / 64);
            if sums.bit(low as u64) && sums.bit(high as u64) {
                return Ok(());
            }
        }
        let least = (low..=high).find(|&sum| sums.bit(sum as u64)).unwrap_or(high + 1);
        let most = sums.bits() as i64 - 1;
        let places = self.items.iter().filter(|item| item.1 > 0).map(|item| domains.equal(item.0, number));
        let known = places.filter(|&there| domains.is_true(there) || domains.is_false(there));
        let facts: Vec<Atom> = known.map(|there| there.signed(domains.is_true(there))).collect();
        let (from, until) = (domains.at_least(load, domains.min(load)), domains.at_most(load, packed + high));
        domains.assert_because([domains.at_least(load, packed + least)], &[&facts[..], &[from]].concat())?;
        domains.assert_because([domains.at_most(load, packed + most)], &[&facts[..], &[until]].concat())
    }
}

impl Propagator for SubsetSums {
    fn watches(&self) -> Vec<(Var, Wake)> {
        [watch_all(self.items.iter().map(|item| &item.0), Wake::Any), watch_all(&self.loads, Wake::Bounds)].concat()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        domains.spend(self.items.len() * self.loads.len());
        (0..).zip(&self.loads).try_for_each(|(number, &load)| self.tighten(number, load, domains))
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
