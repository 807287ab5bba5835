//! The random choices of a recipe. Each is remembered with its cells, so that a second run makes the same
//! ones, except where they have been shaken. This is the trace of a probabilistic program (Wingate,
//! Stuhlmüller and Goodman, AISTATS 2011).

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::cell::{Cell, distance};
use super::partition::{Pieces, Wanted, divide};
use crate::diagnostic::Result;

/// Where a choice is made: the identities of the statement and of the call, and what the choice is for.
pub(in crate::lang) type Site = ([(usize, u32); 2], String);

/// How many picks one shake may make again.
const MOST_SHAKEN: usize = 3;

#[derive(Clone)]
pub(crate) struct Dice {
    random: ChaCha8Rng,
    picks: FxHashMap<Site, Pick>,
    picks_made: usize,
    divisions: Vec<Division>,
    /// Whether new choices are made with a solution at hand.
    is_late: bool,
}

#[derive(Clone)]
struct Pick {
    roll: u32,
    cells: Vec<Cell>,
    is_late: bool,
    is_used: bool,
    /// An order that is the same on every machine.
    number: usize,
}

#[derive(Clone)]
struct Division {
    site: Site,
    pieces: Pieces,
    is_late: bool,
    shaken_at: Option<Cell>,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        let (picks, picks_made, divisions, is_late) = Default::default();
        Dice { random: ChaCha8Rng::seed_from_u64(seed), picks, picks_made, divisions, is_late }
    }

    /// Whether any choice was made after the solution was drawn, or before.
    pub fn has_choices(&self, is_late: bool) -> bool {
        self.picks.values().any(|pick| pick.is_late == is_late)
            || self.divisions.iter().any(|division| division.is_late == is_late)
    }

    /// The same choices so far, and others from here on.
    pub fn reseeded(&self, seed: u64) -> Dice {
        Dice { random: ChaCha8Rng::seed_from_u64(seed), ..self.clone() }
    }

    /// The same choices, but for some of one stage that are close to a cell.
    pub fn shaken(&self, is_late: bool, cell: Cell, seed: u64) -> Dice {
        let mut dice = self.reseeded(seed);
        let random = &mut dice.random;
        let mut picks: Vec<&mut Pick> =
            dice.picks.values_mut().filter(|pick| pick.is_late == is_late && pick.is_used).collect();
        let mut divisions: Vec<_> = dice.divisions.iter_mut().filter(|own| own.is_late == is_late).collect();
        if !divisions.is_empty() && (picks.is_empty() || random.random()) {
            divisions.shuffle(random);
            divisions[0].shaken_at = Some(cell);
            return dice;
        }
        picks.sort_by_key(|pick| pick.number);
        picks.shuffle(random);
        let reach = random.random_range(0..=2);
        let nearest = |own: &Cell| distance(*own, cell).max(reach);
        picks.sort_by_cached_key(|pick| pick.cells.iter().map(nearest).min().unwrap_or(reach));
        for pick in picks.into_iter().take(random.random_range(1..=MOST_SHAKEN)) {
            pick.roll = random.random();
        }
        dice
    }

    /// Begins a run of one stage, and forgets the picks that its last run had no use for.
    pub(in crate::lang) fn begin(&mut self, is_late: bool) {
        self.is_late = is_late;
        self.picks.retain(|_, pick| pick.is_late != is_late || std::mem::take(&mut pick.is_used));
    }

    /// A large random number, the same whenever this site asks.
    pub(in crate::lang) fn roll(&mut self, site: Site, cells: impl FnOnce() -> Vec<Cell>) -> usize {
        let pick = self.picks.entry(site).or_insert_with(|| {
            self.picks_made += 1;
            Pick {
                roll: self.random.random(),
                cells: cells(),
                is_late: self.is_late,
                is_used: true,
                number: self.picks_made,
            }
        });
        pick.is_used = true;
        pick.roll as usize
    }

    /// The pieces that this site had, mended where they no longer serve.
    pub(in crate::lang) fn divide(&mut self, site: Site, wanted: Wanted<'_>) -> Result<Pieces> {
        let place = self.divisions.iter().position(|division| division.site == site).unwrap_or_else(|| {
            self.divisions.push(Division { site, pieces: Pieces::new(), is_late: self.is_late, shaken_at: None });
            self.divisions.len() - 1
        });
        let division = &mut self.divisions[place];
        division.pieces = divide(wanted, &division.pieces, division.shaken_at.take(), &mut self.random)?;
        Ok(division.pieces.clone())
    }
}
