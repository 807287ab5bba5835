//! The cache: states, each stored whole and once, with a number of any size for each.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use num_bigint::BigUint;

/// What a key costs in the index, which is between half full and full.
const INDEX_BYTES: usize = 10;

/// Distinct lists of words, numbered in order of arrival.
#[derive(Default)]
pub(super) struct Keys {
    /// Each key follows a word with its number and its length.
    words: Vec<u64>,
    /// Where each key's first word is.
    index: HashTable<u32>,
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

#[inline]
fn entry_at(words: &[u64], start: u32) -> (usize, &[u64]) {
    let header = words[start as usize];
    ((header >> 32) as usize, &words[start as usize + 1..][..header as u32 as usize])
}

/// Keys are a word or two long, for which this beats a call to `memcmp`.
#[inline]
fn same(one: &[u64], other: &[u64]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one == other)
}

impl Keys {
    /// The most memory that one set of keys can address, with a margin.
    pub const MOST_BYTES: u64 = 1 << 34;

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.len() * INDEX_BYTES
    }

    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let start = self.index.find(hash(key), |&start| same(entry_at(&self.words, start).1, key))?;
        Some(entry_at(&self.words, *start).0)
    }

    /// The key's number, which is the next one if the key is new.
    #[inline]
    pub fn insert(&mut self, key: &[u64]) -> usize {
        let (number, words) = (self.len(), &mut self.words);
        let matches = |&start: &u32| same(entry_at(words, start).1, key);
        match self.index.entry(hash(key), matches, |&start| hash(entry_at(words, start).1)) {
            Entry::Occupied(entry) => entry_at(words, *entry.get()).0,
            Entry::Vacant(entry) => {
                entry.insert(words.len() as u32);
                words.push((number as u64) << 32 | key.len() as u64);
                words.extend(key.iter().copied());
                number
            }
        }
    }

    /// Where each key is, in order.
    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        let mut next = 0;
        (0..self.len()).map(move |_| {
            let after = next + 1 + self.at(next).len() as u32;
            std::mem::replace(&mut next, after)
        })
    }

    #[inline]
    pub fn at(&self, address: u32) -> &[u64] {
        entry_at(&self.words, address).1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.addresses().map(|address| self.at(address))
    }
}

/// States, each with its weight: the number of partial solutions that lead to it.
#[derive(Default)]
pub(super) struct Layer {
    pub keys: Keys,
    /// Every weight has this many digits in base 2⁶⁴, the least first.
    digits: usize,
    weights: Vec<u64>,
}

impl Layer {
    pub fn only(key: &[u64]) -> Layer {
        let mut layer = Layer::default();
        layer.add(key, &[1]);
        layer
    }

    /// Room for about as many states as `other` has.
    pub fn sized_like(other: &Layer) -> Layer {
        let keys =
            Keys { words: Vec::with_capacity(other.keys.words.len()), index: HashTable::with_capacity(other.len()) };
        Layer { keys, digits: other.digits, weights: Vec::with_capacity(other.weights.len()) }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + size_of_val(&self.weights[..])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        self.keys.iter().zip(self.weights.chunks(self.digits.max(1)))
    }

    #[inline]
    pub fn add(&mut self, key: &[u64], weight: &[u64]) {
        if weight.len() > self.digits {
            self.widen(weight.len());
        }
        let start = self.keys.insert(key) * self.digits;
        if start == self.weights.len() {
            self.weights.extend(weight.iter().copied());
            return self.weights.resize(start + self.digits, 0);
        }
        let mut carry = 0;
        for (place, digit) in self.weights[start..][..self.digits].iter_mut().enumerate() {
            let sum = u128::from(*digit) + u128::from(weight.get(place).copied().unwrap_or(0)) + carry;
            (*digit, carry) = (sum as u64, sum >> 64);
        }
        if carry > 0 {
            let number = start / self.digits;
            self.widen(self.digits + 1);
            self.weights[(number + 1) * self.digits - 1] = 1;
        }
    }

    #[cold]
    fn widen(&mut self, digits: usize) {
        let padding = std::iter::repeat_n(0, digits - self.digits);
        let weights = self.weights.chunks(self.digits.max(1));
        self.weights = weights.flat_map(|weight| weight.iter().copied().chain(padding.clone())).collect();
        self.digits = digits;
    }

    /// The `count` states of greatest weight.
    pub fn heaviest(&self, count: usize) -> Layer {
        let mut states: Vec<_> = self.iter().collect();
        states.sort_by(|one, other| other.1.iter().rev().cmp(one.1.iter().rev()));
        states.into_iter().take(count).collect()
    }
}

impl<'a> FromIterator<(&'a [u64], &'a [u64])> for Layer {
    fn from_iter<States: IntoIterator<Item = (&'a [u64], &'a [u64])>>(states: States) -> Layer {
        let mut layer = Layer::default();
        states.into_iter().for_each(|(key, weight)| layer.add(key, weight));
        layer
    }
}

pub(super) fn number_of(weight: &[u64]) -> BigUint {
    BigUint::new(weight.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect())
}
