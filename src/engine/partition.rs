//! Numbers from 0, sorted into sets that only ever merge.

/// A union-find forest. Each set is led by its least member.
#[derive(Clone, Default)]
pub(crate) struct Partition(Vec<u32>);

impl Partition {
    /// Starts again, with each of the numbers below `count` in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline]
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// False if the two were in one set already.
    #[inline]
    pub fn merge(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other)] = one.min(other) as u32;
        one != other
    }
}
