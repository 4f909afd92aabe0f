//! Reading and writing the numbers of datagrams and reels.

/// What is wrong with some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

const CUT_SHORT: Malformed = Malformed("it is cut short");

/// The bytes that are still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (array, rest) = self.0.split_first_chunk().ok_or(CUT_SHORT)?;
        self.0 = rest;
        Ok(*array)
    }

    pub fn byte(&mut self) -> Result<u8, Malformed> {
        self.array().map(|[byte]| byte)
    }

    /// At most 32 bits, seven to a byte, the lowest first.
    pub fn varint(&mut self) -> Result<u32, Malformed> {
        self.below(1 << 32).map(|value| value as u32)
    }

    /// The number of a beat. An open match would pass 32 bits in a few years, and these in a thousand.
    pub fn beat(&mut self) -> Result<u64, Malformed> {
        self.below(1 << 40)
    }

    fn below(&mut self, limit: u64) -> Result<u64, Malformed> {
        let mut value = 0;
        for shift in (0..limit.ilog2()).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value)
                    .filter(|&it| it < limit)
                    .ok_or(Malformed("a number is too large"));
            }
        }
        Err(Malformed("a number is too large"))
    }

    /// Bytes behind their length.
    pub fn block(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.varint()? as usize;
        self.0.split_off(..length).ok_or(CUT_SHORT)
    }
}

pub(crate) fn put_varint(bytes: &mut Vec<u8>, value: impl Into<u64>) {
    let mut value = value.into();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

pub(crate) fn put_block(bytes: &mut Vec<u8>, block: &[u8]) {
    put_varint(bytes, block.len() as u64);
    bytes.extend(block);
}
