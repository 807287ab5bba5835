//! The state of a residual, read as bytes.

pub(super) struct Bytes<'a>(pub &'a mut [u64]);

impl Bytes<'_> {
    pub fn len(&self) -> usize {
        self.0.len() * 8
    }

    #[inline]
    pub fn get(&self, place: usize) -> usize {
        (self.0[place / 8] >> (place % 8 * 8)) as u8 as usize
    }

    #[inline]
    pub fn set(&mut self, place: usize, byte: usize) {
        let (word, shift) = (&mut self.0[place / 8], place % 8 * 8);
        *word = *word & !(0xff << shift) | (byte as u64) << shift;
    }

    #[inline]
    pub fn replace(&mut self, old: usize, new: usize) {
        for word in self.0.iter_mut() {
            *word = u64::from_le_bytes(word.to_le_bytes().map(|byte| if byte == old as u8 { new as u8 } else { byte }));
        }
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }
}
