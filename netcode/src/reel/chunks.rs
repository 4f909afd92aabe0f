//! The container of both halves of a reel: chunks of records, each of one beat.

use super::ReelError;
use crate::cursor::{Cursor, put_block, put_varint};

const VERSION: u8 = 1;

/// A stretch of a match, from the beginning of beat `first` to the beginning of beat `last`.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// Whether it knows nothing of the contracts before.
    pub fresh: bool,
    pub ticks_per_beat: u64,
    pub first: u64,
    pub last: u64,
}

impl Span {
    pub fn chunk(&self, records: &[u8]) -> Vec<u8> {
        let mut bytes = vec![VERSION, self.fresh.into(), self.ticks_per_beat as u8];
        for number in [self.first, self.last - self.first] {
            put_varint(&mut bytes, number);
        }
        put_block(&mut bytes, records);
        bytes
    }
}

/// Each chunk's span and records. A chunk must begin where the one before it ended.
pub(super) fn chunks(bytes: &[u8]) -> Result<Vec<(Span, Cursor<'_>)>, ReelError> {
    let (mut cursor, mut chunks) = (Cursor(bytes), Vec::<(Span, Cursor)>::new());
    while !cursor.is_empty() {
        if cursor.byte()? != VERSION {
            return Err(ReelError::Version);
        }
        let (fresh, ticks_per_beat) = (cursor.byte()? != 0, cursor.byte()?.into());
        let first = cursor.beat()?;
        let span = Span { fresh, ticks_per_beat, first, last: first + u64::from(cursor.varint()?) };
        if chunks.last().map_or(!fresh, |(before, _)| before.last != first) {
            return Err(ReelError::Gap);
        }
        chunks.push((span, Cursor(cursor.block()?)));
    }
    Ok(chunks)
}

/// Reads the beat with which a record begins.
pub(super) fn record_beat(span: &Span, records: &mut Cursor) -> Result<u64, ReelError> {
    let beat = span.first + u64::from(records.varint()?);
    (beat <= span.last).then_some(beat).ok_or(ReelError::Malformed("a record is out of its chunk"))
}
