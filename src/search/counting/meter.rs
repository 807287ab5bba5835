//! Keeps a piece of counting within its allowance of work.

use crate::engine::{Limits, Stopped};

/// Work between two looks at the limits.
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;

/// Why a piece of counting was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// It needs more work than it was allowed.
    Spent,
    /// It needs more memory than it was allowed.
    Full,
    Stopped(Stopped),
}

impl Halt {
    /// For work that had no other way to go on.
    pub fn stopped(self) -> Stopped {
        match self {
            Halt::Spent | Halt::Full => Stopped::Cache,
            Halt::Stopped(stopped) => stopped,
        }
    }
}

pub(super) type Metered<T> = Result<T, Halt>;

#[derive(Clone)]
pub(super) struct Meter<'a> {
    limits: &'a Limits,
    allowed: u64,
    spent: u64,
    next_check: u64,
}

impl<'a> Meter<'a> {
    pub fn new(limits: &'a Limits, allowed: u64) -> Meter<'a> {
        Meter { limits, allowed, spent: 0, next_check: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Metered<()> {
        self.spent += work as u64;
        if self.spent >= self.next_check { self.check() } else { Ok(()) }
    }

    /// Pays for work before it is done, and pays nothing if it is too much.
    pub fn afford(&mut self, work: usize) -> Metered<()> {
        if work as u64 > self.left() { Err(Halt::Spent) } else { self.spend(work) }
    }

    #[cold]
    fn check(&mut self) -> Metered<()> {
        self.next_check = self.spent + WORK_BETWEEN_CHECKS;
        self.limits.check().map_err(Halt::Stopped)?;
        if self.spent > self.allowed { Err(Halt::Spent) } else { Ok(()) }
    }
}
