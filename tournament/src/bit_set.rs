//! A set of small numbers, a bit each.

use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct BitSet(Vec<u64>);

impl BitSet {
    pub fn insert(&mut self, number: usize) {
        self.0.resize(self.0.len().max(number / 64 + 1), 0);
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: usize) {
        if let Some(word) = self.0.get_mut(number / 64) {
            *word &= !(1 << (number % 64));
        }
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Raises by one every number from this one up.
    pub fn shift_from(&mut self, number: usize) {
        let (mut kept, mut carry) = ((1_u64 << (number % 64)) - 1, 0);
        for word in self.0.iter_mut().skip(number / 64) {
            (*word, carry) = (*word & kept | (*word & !kept) << 1 | carry, *word >> 63);
            kept = 0;
        }
        if carry == 1 {
            self.0.push(1);
        }
    }

    /// The least number in the range that is in both sets.
    pub fn first_shared(&self, other: &Self, range: Range<usize>) -> Option<usize> {
        let mut mask = u64::MAX << (range.start % 64);
        for index in range.start / 64..range.end.div_ceil(64).min(self.0.len()).min(other.0.len()) {
            let shared = self.0[index] & other.0[index] & mask;
            if shared != 0 {
                return Some(index * 64 + shared.trailing_zeros() as usize)
                    .filter(|&it| it < range.end);
            }
            mask = u64::MAX;
        }
        None
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut set = Self::default();
        numbers.into_iter().for_each(|number| set.insert(number));
        set
    }
}
