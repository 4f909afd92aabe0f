//! What datagrams of both directions share. `docs/real-time.md` gives the bytes.

use bastide_protocol::{RuleError, limits};

use crate::cursor::{Cursor, Malformed};

/// Round trips and leads travel as one byte of these.
const SPAN_UNIT_US: i64 = 4000;

/// Why a datagram was dropped. None of these harms the match or the watch.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DatagramError {
    /// It belongs to another watch, perhaps an earlier one.
    #[error("the datagram belongs to no running watch")]
    Stray,
    /// It is longer than [`limits::DATAGRAM_BYTES`].
    #[error("a datagram is at most {} bytes", limits::DATAGRAM_BYTES)]
    TooLong,
    /// Its watch has sent more than [`limits::DATAGRAMS_PER_SECOND`].
    #[error("a watch sends at most {} datagrams a second", limits::DATAGRAMS_PER_SECOND)]
    TooMany,
    /// It does not keep to the format.
    #[error("the datagram is malformed: {0}")]
    Malformed(&'static str),
    /// The game could not read its correction, or the scene its contracts.
    #[error("the datagram's movement is unreadable: {0}")]
    Unreadable(RuleError),
}

impl From<Malformed> for DatagramError {
    fn from(Malformed(why): Malformed) -> Self {
        Self::Malformed(why)
    }
}

/// What follows the first byte of a datagram on `channel`.
pub(crate) fn open(bytes: &[u8], channel: u8) -> Result<Cursor<'_>, DatagramError> {
    if bytes.len() > limits::DATAGRAM_BYTES {
        return Err(DatagramError::TooLong);
    }
    bytes.strip_prefix(&[channel]).map(Cursor).ok_or(DatagramError::Stray)
}

pub(crate) fn span_byte(span_us: i64) -> u8 {
    ((span_us + SPAN_UNIT_US / 2) / SPAN_UNIT_US).clamp(0, 255) as u8
}

pub(crate) fn span_us(byte: u8) -> i64 {
    i64::from(byte) * SPAN_UNIT_US
}

/// A set of beats, which remembers the 32 up to its newest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Beats {
    pub newest: u64,
    /// Bit `i` stands for beat `newest - i`.
    pub bits: u32,
}

impl Beats {
    fn bit(&self, beat: u64) -> u32 {
        self.newest.checked_sub(beat).filter(|&age| age < 32).map_or(0, |age| 1 << age)
    }

    pub fn contains(&self, beat: u64) -> bool {
        self.bits & self.bit(beat) != 0
    }

    /// Whether `beat` is new to the set. One that is too old to tell is not.
    pub fn insert(&mut self, beat: u64) -> bool {
        if beat > self.newest {
            let bits = self.bits.unbounded_shl((beat - self.newest).min(32) as u32);
            *self = Self { newest: beat, bits };
        }
        let before = self.bits;
        self.bits |= self.bit(beat);
        self.bits != before
    }
}
