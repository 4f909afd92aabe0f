//! Unpacks a file within limits, and hands it to the reader of its format.

use std::{
    cell::Cell,
    io::{self, BufReader, Read},
};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

use super::{element::Sink, error::ExtractError, json, pbf, xml};

pub(super) const UNPACKED_BYTES: u64 = 4 << 30;
/// The most bytes from one element to the next, all of which a parser may hold in memory.
const ELEMENT_BYTES: u64 = 64 << 20;
/// A format is told from this many bytes.
const HEAD_BYTES: u64 = 4096;

/// The unpacked bytes. A parser hides why its input failed, so the cause is kept here.
struct Limited<'a> {
    unpacked: Box<dyn Read + 'a>,
    packing: &'static str,
    total_bytes: u64,
    element_bytes: &'a Cell<u64>,
    failure: Option<ExtractError>,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let failure = match self.unpacked.read(buffer) {
            Err(why) => ExtractError::damaged(self.packing, why),
            Ok(count) => {
                self.total_bytes += count as u64;
                self.element_bytes.update(|bytes| bytes + count as u64);
                if self.total_bytes > UNPACKED_BYTES {
                    ExtractError::UnpacksTooFar(UNPACKED_BYTES)
                } else if self.element_bytes.get() > ELEMENT_BYTES {
                    ExtractError::ElementTooLarge(ELEMENT_BYTES)
                } else {
                    return Ok(count);
                }
            }
        };
        self.failure.get_or_insert(failure);
        Err(io::ErrorKind::Other.into())
    }
}

fn parse(mut source: impl Read, take: Sink) -> Result<(), ExtractError> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(|_| ExtractError::Unknown)?;
    let whole = BufReader::new(head.as_slice().chain(source));
    if pbf::is_pbf(&head) {
        return pbf::read(whole, take);
    }
    let text = encoding_rs::UTF_8.decode(&head).0;
    match text.trim_start_matches([' ', '\t', '\r', '\n', '\0']).chars().next() {
        Some('<') => xml::read(whole, take),
        Some('{') => json::read(whole, take),
        _ => Err(match head[..] {
            [] => ExtractError::OtherKind("an empty file"),
            [b'P', b'K', 3, 4, ..] => ExtractError::OtherPacking("zip"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => ExtractError::OtherPacking("xz"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => ExtractError::OtherPacking("zstd"),
            [0xff, 0xe0, 4, b'o', b'5', ..] => ExtractError::OtherKind("an o5m file"),
            _ => ExtractError::Unknown,
        }),
    }
}

/// Hands `take` each element of a file.
pub(super) fn read(bytes: &[u8], take: Sink) -> Result<(), ExtractError> {
    let (packing, unpacked): (_, Box<dyn Read>) = match bytes {
        [0x1f, 0x8b, ..] => ("gzip file", Box::new(MultiGzDecoder::new(bytes))),
        [b'B', b'Z', b'h', ..] => ("bzip2 file", Box::new(MultiBzDecoder::new(bytes))),
        _ => ("file", Box::new(bytes)),
    };
    let element_bytes = &Cell::new(0);
    let mut source = Limited { unpacked, packing, total_bytes: 0, element_bytes, failure: None };
    let parsed = parse(&mut source, &mut |element| {
        element_bytes.set(0);
        take(element)
    });
    source.failure.map_or(parsed, Err)
}
