//! A match's secret, and the chance that is drawn from it.

use std::fmt;

use rand_chacha::{
    ChaCha20Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::Digest;

/// The 256 bits from which all chance in a match comes.
///
/// It has no serde implementation, so no message can hold it, or anything that contains it:
///
/// ```compile_fail
/// serde_json::to_string(&bastide_protocol::Seed::from_number(1));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// A seed of these bits: fresh ones from the operating system, or revealed ones.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The seed that a caller means by a number: the SHA-256 of its eight little-endian bytes.
    pub fn from_number(number: u64) -> Self {
        Self(Digest::of(number.to_le_bytes()).0)
    }

    /// The SHA-256 of the seed, which is announced when the match starts.
    pub fn hash(&self) -> Digest {
        Digest::of(self.0)
    }

    /// The seed as a value that can be sent. Only the end of a match may call for this.
    pub fn reveal(&self) -> Digest {
        Digest(self.0)
    }

    /// Chance for one `purpose`. Different purposes give independent sequences.
    pub fn dice(&self, purpose: u64) -> Dice {
        let mut generator = ChaCha20Rng::from_seed(self.0);
        generator.set_stream(purpose);
        Dice(generator)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

/// ChaCha20 with the seed as its key and the purpose as its 64-bit nonce.
///
/// The ways of drawing are written out here and never change, because stored matches and outside
/// checkers depend on them.
#[derive(Clone)]
pub struct Dice(ChaCha20Rng);

impl Dice {
    /// A fair number in `0..bound`: the first little-endian word of the key stream that lies below
    /// the greatest multiple of `bound` that is at most 2³², modulo `bound`.
    ///
    /// # Panics
    /// If `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        let excess = bound.wrapping_neg() % bound;
        loop {
            let word = self.0.next_u32();
            if word <= u32::MAX - excess {
                return word % bound;
            }
        }
    }

    /// A number in `0.0..1.0`, from the high 53 bits of the next 64.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number from `low` to `high`, by one [`unit`](Self::unit).
    pub fn between(&mut self, [low, high]: [f32; 2]) -> f32 {
        low + (high - low) * self.unit() as f32
    }

    /// True with these odds, by one [`unit`](Self::unit).
    pub fn chance(&mut self, odds: impl Into<f64>) -> bool {
        self.unit() < odds.into()
    }

    /// Fisher–Yates: for `i` from the last index down to 1, swaps `i` and `below(i + 1)`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i as u32 + 1) as usize);
        }
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len() as u32) as usize])
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Dice(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_chacha20s_key_stream() {
        // RFC 8439, appendix A.1, vector 1 begins 76 b8 e0 ad a0 f1 3d 90.
        let mut dice = Seed::from_bytes([0; 32]).dice(0);
        assert_eq!(dice.below(1 << 31), 0xade0_b876 % (1 << 31));
        assert_eq!(dice.below(1000), 0x903d_f1a0 % 1000);
    }

    #[test]
    fn every_order_is_about_as_likely() {
        let mut dice = Seed::from_number(1).dice(0);
        let mut counts = std::collections::HashMap::new();
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            dice.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
