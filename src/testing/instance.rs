//! Random domains and arguments, few enough for brute force.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine::{Atom, Domains, Var};

const MOST_ASSIGNMENTS: usize = 4096;
/// Around the width of a word, where a domain changes its representation.
const SPANS: [i64; 5] = [63, 64, 65, 66, 200];

pub(super) struct Instance {
    pub domains: Domains,
    /// The values of each variable, ascending. The first variable is the constant 0.
    pub values: Vec<Vec<i64>>,
    pub arguments: Vec<Var>,
    /// The constraint need hold only where this does.
    pub guard: Atom,
}

/// Values near 0 or near the start of the range, so that different arguments' values meet.
fn draw_values(range: &RangeInclusive<i64>, scattered: bool, random: &mut ChaCha8Rng) -> Vec<i64> {
    let (least, most) = (*range.start(), *range.end());
    if most - least < 16 && random.random_bool(0.8) {
        return range.clone().collect();
    }
    let low = (0.clamp(least, most) + random.random_range(-3..=2)).clamp(least, most);
    let mut values: Vec<i64> = (low..low + random.random_range(1..=7)).collect();
    values.retain(|&value| value == low || random.random_bool(0.8));
    let (span, last) = (*SPANS.choose(random).expect("there are spans"), values[values.len() - 1]);
    match random.random_range(0..6) {
        _ if !scattered => {}
        0 => values.extend([low + span - 2, low + span - 1]),
        1 => values.insert(0, last + 1 - span),
        2 => values = (low..low + span).collect(),
        3 => values.extend((0..2).map(|_| random.random_range(range.clone()))),
        _ => {}
    }
    values.retain(|value| range.contains(value));
    values.sort_unstable();
    values.dedup();
    values
}

impl Instance {
    /// An argument for each range, with values inside it.
    pub fn draw(ranges: &[RangeInclusive<i64>], guarded: bool, random: &mut ChaCha8Rng) -> Instance {
        let mut instance =
            Instance { domains: Domains::new(), values: vec![vec![0]], arguments: Vec::new(), guard: Atom::TRUE };
        let (scattered, tangled) = (random.random_bool(0.4), random.random_bool(0.5));
        for range in ranges {
            let argument = instance.draw_argument(range, scattered, tangled, random);
            instance.arguments.push(argument);
        }
        instance.thin(random);
        for slot in 1..instance.values.len() {
            instance.declare(slot, scattered && random.random_bool(0.3));
        }
        if guarded {
            let own = if random.random_bool(0.3) { instance.arguments.choose(random).copied() } else { None };
            let variable = own.unwrap_or_else(|| {
                instance.values.push(vec![0, 1]);
                instance.domains.add_variable(0, 1)
            });
            instance.guard = !instance.domains.equal(variable, instance.domains.min(variable));
        }
        instance
    }

    fn draw_argument(
        &mut self,
        range: &RangeInclusive<i64>,
        scattered: bool,
        tangled: bool,
        random: &mut ChaCha8Rng,
    ) -> Var {
        let values = draw_values(range, scattered, random);
        let offset = if tangled && random.random() { random.random_range(-2..=2) } else { 0 };
        let repeated = self.arguments.choose(random).and_then(|earlier| earlier.shifted(offset));
        let fits =
            |argument: &Var| self.values[argument.slot()].iter().all(|&value| range.contains(&argument.outward(value)));
        match (random.random_range(0..8), repeated.filter(fits)) {
            (0, _) if tangled => Var { index: 0, offset: values[0] as i32 },
            (1 | 2, Some(argument)) if tangled => argument,
            _ => {
                self.values.push(values.iter().map(|value| value - offset).collect());
                Var { index: self.values.len() as u32 - 1, offset: offset as i32 }
            }
        }
    }

    /// Drops values until brute force is quick.
    fn thin(&mut self, random: &mut ChaCha8Rng) {
        while self.values.iter().fold(1usize, |product, values| product.saturating_mul(values.len())) > MOST_ASSIGNMENTS
        {
            let slot = random.random_range(0..self.values.len());
            let values = &mut self.values[slot];
            if values.len() > 2 || values.len() == 2 && random.random_bool(0.01) {
                values.remove(random.random_range(0..values.len()));
            }
        }
    }

    /// A variable that begins `vast` keeps the representation of a wide one.
    fn declare(&mut self, slot: usize, vast: bool) {
        let values = &self.values[slot];
        let (low, high, margin) = (values[0], values[values.len() - 1], if vast { 1_000_000_000 } else { 0 });
        // Holes are made one by one, so a longer gap is cut off with what lies beyond it.
        let high = values.windows(2).find(|pair| pair[1] - pair[0] > 1000).map_or(high, |pair| pair[0]);
        let variable = self.domains.add_variable(low - margin, high + margin);
        let mut holes = (low..high).filter(|value| values.binary_search(value).is_err());
        (self.domains.set_min(variable, low))
            .and_then(|()| self.domains.set_max(variable, high))
            .and_then(|()| holes.try_for_each(|hole| self.domains.remove(variable, hole)))
            .expect("a value is left");
        self.values[slot].retain(|&value| value <= high);
    }

    /// No guard, and no variable twice.
    pub fn is_plain(&self) -> bool {
        self.guard == Atom::TRUE
            && self.arguments.iter().filter(|argument| argument.index != 0).count() + 1 == self.values.len()
    }

    /// Every way to give each variable a value.
    pub fn assignments(&self) -> Vec<Vec<i64>> {
        self.values.iter().fold(vec![Vec::new()], |starts, values| {
            starts.iter().flat_map(|start| values.iter().map(|&value| [&start[..], &[value]].concat())).collect()
        })
    }

    pub fn arguments_in(&self, assignment: &[i64]) -> Vec<i64> {
        self.arguments.iter().map(|argument| argument.outward(assignment[argument.slot()])).collect()
    }

    /// Whether an atom is true when its variable has this value.
    pub fn admits(&self, atom: Atom, value: i64) -> bool {
        self.domains.admits(atom, value)
    }

    pub fn show_atom(&self, atom: Atom) -> String {
        let values: Vec<_> = self.values[atom.slot()].iter().filter(|&&value| self.admits(atom, value)).collect();
        if atom.index == 0 { (!values.is_empty()).to_string() } else { format!("x{} in {values:?}", atom.index) }
    }

    pub fn show(&self) -> String {
        let argument = |argument: &Var| match *argument {
            Var { index: 0, offset } => offset.to_string(),
            Var { index, offset: 0 } => format!("x{index}"),
            Var { index, offset } => format!("x{index}{offset:+}"),
        };
        let mut text = format!("  arguments: [{}]", self.arguments.iter().map(argument).collect::<Vec<_>>().join(", "));
        for (slot, values) in self.values.iter().enumerate().skip(1) {
            text += &format!("\n  domain: x{slot} in {values:?}");
        }
        if self.guard != Atom::TRUE {
            text += &format!("\n  enforced only if: {}", self.show_atom(self.guard));
        }
        text
    }
}
