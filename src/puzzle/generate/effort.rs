//! What the making of one puzzle carries along.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::search::{Searcher, Settings, Statistics, Step};

pub(super) struct Effort<'a> {
    pub random: ChaCha8Rng,
    pub statistics: Statistics,
    pub limits: &'a Limits,
}

impl Effort<'_> {
    /// For one puzzle in the series of a seed.
    pub fn new(seed: u64, index: u64, limits: &Limits) -> Effort<'_> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index);
        Effort { random, statistics: Statistics::default(), limits }
    }

    /// For a search whose choices are random.
    pub fn settings(&mut self) -> Settings<'static> {
        Settings { seed: Some(self.random.random()), ..Settings::default() }
    }

    /// Looks for one solution, with this much work at most.
    pub fn search(&self, searcher: &mut impl Searcher, assumptions: &[Atom], work: u64) -> Result<Step> {
        self.limits.check()?;
        searcher.start(assumptions, self.limits);
        Ok(searcher.advance(searcher.work().saturating_add(work))?)
    }
}
