//! Variables as propagators see them, and the statements that clauses are made of.

/// A variable of the search, as a propagator sees it.
///
/// It may stand for a constant or for another variable plus an offset, and the same variable may
/// occur twice in one constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub(crate) index: u32,
    pub(crate) offset: i32,
}

/// The largest magnitude of a variable's value. The margin keeps offsets and `± 1` in 64 bits.
pub(crate) const LARGEST_VALUE: i64 = i64::MAX - (1 << 34);

impl Var {
    /// The constant 0, which every store holds first.
    pub(crate) const ZERO: Var = Var::plain(0);

    pub(crate) const fn plain(index: u32) -> Var {
        Var { index, offset: 0 }
    }

    /// This variable plus a constant, if the offset stays small. It can always be negated.
    pub(crate) fn shifted(self, by: i64) -> Option<Var> {
        let offset = i32::try_from(by.checked_add(self.offset.into())?).ok()?;
        (offset != i32::MIN).then_some(Var { offset, ..self })
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.index as usize
    }

    /// The stored value that this variable shows as `value`.
    #[inline]
    pub(crate) fn inward(self, value: i64) -> i64 {
        value.saturating_sub(self.offset.into())
    }

    /// The value that this variable shows for a stored one.
    #[inline]
    pub(crate) fn outward(self, value: i64) -> i64 {
        value + i64::from(self.offset)
    }
}

/// What an atom says. A narrow variable uses `Within` alone, and a wide one the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Test {
    Within,
    AtLeast,
    AtMost,
    Equal,
    Unequal,
}

/// A statement about one variable, which its domain makes true, false or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Atom {
    pub index: u32,
    pub test: Test,
    /// A value, or for `Within` a mask over the variable's word.
    pub operand: i64,
}

impl Atom {
    pub const TRUE: Atom = Atom::within(0, u64::MAX);
    pub const FALSE: Atom = Atom::within(0, 0);

    #[inline]
    pub const fn new(index: u32, test: Test, operand: i64) -> Atom {
        Atom { index, test, operand }
    }

    #[inline]
    pub const fn within(index: u32, mask: u64) -> Atom {
        Atom::new(index, Test::Within, mask as i64)
    }

    #[inline]
    pub fn mask(self) -> u64 {
        self.operand as u64
    }

    #[inline]
    pub fn slot(self) -> usize {
        self.index as usize
    }

    pub fn variable(self) -> Var {
        Var::plain(self.index)
    }

    /// This atom if `positive`, else its negation.
    pub fn signed(self, positive: bool) -> Atom {
        if positive { self } else { !self }
    }

    /// Atoms that together say the same, each of which changes a domain in a single event.
    pub fn steps(self) -> impl Iterator<Item = Atom> {
        let with = |test| Atom { test, ..self };
        match self.test {
            Test::Equal => [Some(with(Test::AtLeast)), Some(with(Test::AtMost))],
            _ => [Some(self), None],
        }
        .into_iter()
        .flatten()
    }
}

impl std::ops::Not for Atom {
    type Output = Atom;

    #[inline]
    fn not(self) -> Atom {
        let (test, operand) = match self.test {
            Test::Within => (Test::Within, !self.operand),
            Test::AtLeast => (Test::AtMost, self.operand - 1),
            Test::AtMost => (Test::AtLeast, self.operand + 1),
            Test::Equal => (Test::Unequal, self.operand),
            Test::Unequal => (Test::Equal, self.operand),
        };
        Atom::new(self.index, test, operand)
    }
}
