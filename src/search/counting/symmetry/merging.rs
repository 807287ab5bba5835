//! Merges the states of a layer whose remainders are isomorphic, where that is worth its cost.
//!
//! The idea is symmetric component caching (van Bremen et al., "Symmetric component caching for model
//! counting on combinatorial instances", 2021).

use rand::seq::SliceRandom;

use super::remainder::Remainder;
use crate::search::branching::seeded;
use crate::search::counting::layer::{Keys, Layer};
use crate::search::counting::meter::{Meter, Metered};
use crate::search::counting::schedule::Schedule;

/// A smaller layer is left to grow first.
const FEWEST_STATES: usize = 4;
/// A sample has this many times the square root of the states. By the birthday paradox, if classes have
/// `r` states each, it then has about `4.5 * (r - 1)` repeats.
const SAMPLE: usize = 3;
const ENOUGH_REPEATS: usize = 6;
/// More than the turns and flips of a board can give in the first few rows.
const GOOD_GAIN: f64 = 100.0;
/// About the least that a form costs, for each edge.
const WORK_PER_EDGE: usize = 10;
/// Where merging is free of charge, samples get one part in this many of all other work.
const SAMPLING_SHARE: u64 = 16;

/// The states of a layer, sorted into classes of equally many completions.
pub(in crate::search::counting) struct Classes {
    /// By state.
    pub representatives: Vec<usize>,
    /// By state, what each literal under the node becomes when a completion of its representative is made
    /// one of its own. It is empty for a representative.
    pub images: Vec<Vec<u32>>,
}

impl Classes {
    pub fn bytes(&self) -> usize {
        self.images.iter().map(|images| size_of::<(usize, Vec<u32>)>() + size_of_val(&images[..])).sum()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Terms {
    #[default]
    Fixed,
    /// The credit grows with other work, so that merging can at worst double the time.
    Matched,
    /// Only samples draw on the credit, which grows slowly with other work.
    Lavish,
}

#[derive(Clone, Default)]
pub(in crate::search::counting) struct Merger {
    /// The work that it may spend.
    credit: u64,
    terms: Terms,
    spent: u64,
    spent_on_samples: u64,
    /// The logarithm of the product of the factors by which layers have shrunk.
    gain: f64,
}

impl Merger {
    pub fn with_credit(credit: u64) -> Merger {
        Merger { credit, ..Merger::default() }
    }

    pub fn lavish(credit: u64) -> Merger {
        Merger { credit, terms: Terms::Lavish, ..Merger::default() }
    }

    pub fn matched() -> Merger {
        Merger { terms: Terms::Matched, ..Merger::default() }
    }

    pub fn has_paid(&self) -> bool {
        self.gain > GOOD_GAIN.ln()
    }

    fn affords(&self, work: usize, meter: &Meter<'_>) -> bool {
        let (used, earned) = match self.terms {
            Terms::Fixed => (self.spent, 0),
            Terms::Matched => (self.spent, meter.spent() - self.spent),
            Terms::Lavish => (self.spent_on_samples, (meter.spent() - self.spent_on_samples) / SAMPLING_SHARE),
        };
        used + work as u64 <= self.credit + earned
    }

    /// The layer at a node, with one state for each class that was found. Forms may take `room` bytes.
    pub fn merge(
        &mut self,
        schedule: &Schedule<'_>,
        node: usize,
        layer: Layer,
        room: usize,
        meter: &mut Meter<'_>,
    ) -> Metered<Layer> {
        let mut repeats = Vec::new();
        self.find_repeats(schedule, node, &layer.keys, room, meter, |state, first, _, _| repeats.push((state, first)))?;
        if repeats.is_empty() {
            return Ok(layer);
        }
        self.gain += (layer.len() as f64 / (layer.len() - repeats.len()) as f64).ln();
        let mut states: Vec<_> = layer.iter().collect();
        repeats.into_iter().for_each(|(state, first)| states[state].0 = states[first].0);
        Ok(states.into_iter().collect())
    }

    /// The classes that `merge` would find, if any has several states.
    pub fn classify(
        &mut self,
        schedule: &Schedule<'_>,
        node: usize,
        keys: &Keys,
        room: usize,
        meter: &mut Meter<'_>,
    ) -> Metered<Option<Classes>> {
        let (mut classes, literals) = (None, schedule.literals_under(node).len());
        let mut images_left = room / size_of::<u32>();
        self.find_repeats(schedule, node, keys, room, meter, |state, first, own, firsts| {
            let Some(left) = images_left.checked_sub(literals) else { return };
            let apart = || Classes { representatives: (0..keys.len()).collect(), images: vec![Vec::new(); keys.len()] };
            let (classes, mut images) = (classes.get_or_insert_with(apart), vec![0; literals]);
            firsts.iter().zip(own).for_each(|(&literal, &image)| images[literal as usize] = image);
            (classes.representatives[state], classes.images[state], images_left) = (first, images, left);
        })?;
        Ok(classes)
    }

    /// Tells `repeat` of a state, of an earlier one that it is isomorphic to, and of their literals, matched up.
    fn find_repeats(
        &mut self,
        schedule: &Schedule<'_>,
        node: usize,
        keys: &Keys,
        room: usize,
        meter: &mut Meter<'_>,
        mut repeat: impl FnMut(usize, usize, &[u32], &[u32]),
    ) -> Metered<()> {
        let network = schedule.network;
        let setting_up = (network.exclusions.len() + network.gates.len() + network.variables.len()) * WORK_PER_EDGE;
        let sample = (SAMPLE * keys.len().isqrt()).min(keys.len());
        if keys.len() < FEWEST_STATES || !self.affords(setting_up * sample, meter) {
            return Ok(());
        }
        self.pay(setting_up, true, meter)?;
        let Some(mut remainder) = Remainder::new(schedule, node) else { return Ok(()) };
        let mut states: Vec<_> = keys.iter().enumerate().filter(|state| state.1.len() == schedule.words).collect();
        states.shuffle(&mut seeded(0));
        let (mut forms, mut firsts) = (Keys::default(), Vec::<(usize, Vec<u32>)>::new());
        let (mut form, mut literals, mut cost) = (Vec::new(), Vec::new(), remainder.size() * WORK_PER_EDGE);
        for (done, (state, key)) in states.into_iter().enumerate() {
            let (is_sample, repeats) = (done < sample, done - firsts.len());
            let is_hopeless = done == sample && repeats < ENOUGH_REPEATS || done == sample * 2 / 3 && repeats == 0;
            let must_pay = is_sample || self.terms != Terms::Lavish;
            if is_hopeless || forms.bytes() > room || must_pay && !self.affords(cost, meter) {
                break;
            }
            cost = remainder.write_form(key, &mut form, &mut literals);
            self.pay(cost, is_sample, meter)?;
            match firsts.get(forms.insert(&form)) {
                Some((first, first_literals)) => repeat(state, *first, &literals, first_literals),
                None => firsts.push((state, literals.clone())),
            }
        }
        Ok(())
    }

    fn pay(&mut self, work: usize, is_sample: bool, meter: &mut Meter<'_>) -> Metered<()> {
        self.spent += work as u64;
        self.spent_on_samples += if is_sample { work as u64 } else { 0 };
        meter.spend(work)
    }
}
