//! Numbers packed into bits, the most significant first.

use crate::SectionError;

/// So many bits fit a word together with the byte that is begun.
const AT_ONCE: u32 = 56;

/// Appends bits to a buffer. Unused bits of the last byte are zero.
pub(super) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    length: usize,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { length: bytes.len() * 8, bytes }
    }

    /// The bits in the buffer.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Takes back all that was written since the buffer had `length` bits.
    pub fn truncate(&mut self, length: usize) {
        self.length = length;
        self.bytes.truncate(length.div_ceil(8));
        if let Some(last) = self.bytes.last_mut() {
            *last &= 0xff << (length.wrapping_neg() % 8);
        }
    }

    /// Writes `items` in order while they end within `end` bits, and gives how many did.
    pub fn fill<T>(
        &mut self,
        end: usize,
        items: &[T],
        mut write: impl FnMut(&mut Self, &T),
    ) -> usize {
        let fits = |item: &&T| {
            let before = self.length;
            write(self, item);
            let fits = self.length <= end;
            if !fits {
                self.truncate(before);
            }
            fits
        };
        items.iter().take_while(fits).count()
    }

    /// Appends the first `count` bits of `bytes`.
    pub fn append(&mut self, mut bytes: &[u8], mut count: usize) {
        while count > 0 {
            let taken = count.min(AT_ONCE as usize);
            let padded = || std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
            let word = u64::from_be_bytes(bytes.first_chunk().copied().unwrap_or_else(padded));
            self.few_bits(word >> (64 - taken), taken as u32);
            (bytes, count) = (&bytes[taken / 8..], count - taken);
        }
    }

    /// The last `count` bits of `value`, with zeros before them if it has too few.
    pub fn bits(&mut self, value: u64, count: u32) {
        match count {
            0 => {}
            1..=AT_ONCE => self.few_bits(value, count),
            _ => {
                self.bits(value >> AT_ONCE, count - AT_ONCE);
                self.few_bits(value, AT_ONCE);
            }
        }
    }

    #[inline]
    fn few_bits(&mut self, value: u64, count: u32) {
        let (first, used) = (self.length / 8, self.length % 8);
        let begun = self.bytes.get(first).copied().unwrap_or(0);
        let word = u64::from(begun) << 56 | value << (64 - count) >> used;
        self.length += count as usize;
        self.bytes.truncate(first);
        self.bytes.extend_from_slice(&word.to_be_bytes());
        self.bytes.truncate(self.length.div_ceil(8));
    }

    pub fn flag(&mut self, flag: bool) {
        self.bits(flag.into(), 1);
    }

    /// An exponential Golomb code: `order + 1` bits below `2^order`, two more for each doubling.
    pub fn unsigned(&mut self, value: u32, order: u32) {
        let code = u64::from(value) + (1 << order);
        self.bits(code, 2 * code.ilog2() + 1 - order);
    }

    /// Numbers 0, -1, 1, -2, 2 and so on as unsigned 0, 1, 2, 3, 4.
    pub fn signed(&mut self, value: i32, order: u32) {
        self.unsigned(((value << 1) ^ (value >> 31)).cast_unsigned(), order);
    }
}

/// Reads what a [`Writer`] wrote.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// Whether only the last byte's padding is left.
    pub fn is_done(&self) -> bool {
        let left = self.bytes.len() * 8 - self.at;
        left < 8 && self.bytes.last().is_none_or(|last| last & ((1 << left) - 1) == 0)
    }

    pub fn flag(&mut self) -> Result<bool, SectionError> {
        let byte = self.bytes.get(self.at / 8).ok_or(SectionError::Truncated)?;
        let flag = byte & (0x80 >> (self.at % 8)) != 0;
        self.at += 1;
        Ok(flag)
    }

    pub fn bits(&mut self, count: u32) -> Result<u64, SectionError> {
        (0..count).try_fold(0, |value, _| Ok(value << 1 | u64::from(self.flag()?)))
    }

    pub fn unsigned(&mut self, order: u32) -> Result<u32, SectionError> {
        let mut width = order;
        while !self.flag()? {
            width += 1;
            if width > 32 {
                return Err(SectionError::OutOfRange);
            }
        }
        let code = 1 << width | self.bits(width)?;
        u32::try_from(code - (1 << order)).map_err(|_| SectionError::OutOfRange)
    }

    pub fn signed(&mut self, order: u32) -> Result<i32, SectionError> {
        let folded = self.unsigned(order)?;
        Ok((folded >> 1).cast_signed() ^ -(folded & 1).cast_signed())
    }
}
