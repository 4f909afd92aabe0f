//! Names for matches, players, seats and positions in a log.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

macro_rules! number {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
        )]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

number! {
    /// A place in a match, counted from 0. Once a match runs, a number is never given out again.
    Seat(u32)
}
number! {
    /// The number of an entry in its log. The first is 1, so 0 means "before everything".
    Seq(u64)
}
number! {
    /// One of a match's logs. A board game has only [`Stream::MAIN`].
    Stream(u32)
}
number! {
    /// Rises each time a log gets a new owner. Writes and updates of an older one are refused.
    Epoch(u64)
}
number! {
    /// A step of a ticking game, counted from 1.
    Tick(u64)
}
number! {
    /// A region of a match's world, for as long as its borders stay. It means nothing after a restart.
    RegionId(u32)
}
number! {
    /// An account.
    PlayerId(u64)
}

impl Seat {
    /// The seat as an index into per-seat lists.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Epoch {
    /// A restore from a backup raises the epoch of a running match by at least this.
    pub const SKIPPED_BY_RESTORE: u64 = 1_000_000;
}

impl Seq {
    /// The number after this one.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Stream {
    /// The log that every match has.
    pub const MAIN: Self = Self(0);
}

/// A match: ten letters and digits in text, JSON and SQL, and 50 bits in the binary encoding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct MatchId(u64);

/// Crockford's alphabet, which leaves out the letters that are misread.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LETTERS: usize = 10;

impl MatchId {
    /// The id made of the low 50 bits of `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits & ((1 << (5 * LETTERS)) - 1))
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text: [u8; LETTERS] =
            std::array::from_fn(|i| ALPHABET[(self.0 >> (5 * (LETTERS - 1 - i))) as usize & 31]);
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not a [`MatchId`].
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("a match id is ten letters and digits, such as 3k9d0v7qzm")]
#[non_exhaustive]
pub struct ParseMatchIdError;

impl FromStr for MatchId {
    type Err = ParseMatchIdError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.len() != LETTERS {
            return Err(ParseMatchIdError);
        }
        text.bytes().try_fold(Self(0), |id, letter| {
            let digit = ALPHABET.iter().position(|&known| known == letter.to_ascii_lowercase());
            Ok(Self(id.0 << 5 | digit.ok_or(ParseMatchIdError)? as u64))
        })
    }
}

impl Serialize for MatchId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for MatchId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            u64::deserialize(deserializer).map(Self::from_bits)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_id_reads_back_in_either_case() {
        let id = MatchId::from_bits(0xdead_beef_1234_5678);
        assert_eq!(id.to_string().parse(), Ok(id));
        assert_eq!(id.to_string().to_uppercase().parse(), Ok(id));
    }

    #[test]
    fn other_text_is_no_match_id() {
        for text in ["", "short", "0123456789a", "012345678u", "01234567é"] {
            assert_eq!(text.parse::<MatchId>(), Err(ParseMatchIdError), "{text}");
        }
    }
}
