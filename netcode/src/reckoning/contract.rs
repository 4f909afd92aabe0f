//! A contract as it travels: a kind and rows of three whole numbers.

use std::array::from_fn;

use super::bits::{Reader, Writer};
use crate::SectionError;

/// The largest number in a row, which a 32-bit float still holds exactly.
const LARGEST: i32 = 1 << 24;
const DEGREE: f32 = std::f32::consts::PI / 180.0;

/// What a contract says of its entity. The numbers are those on the wire, where 0 is a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Hold = 1,
    Linear = 2,
    Curved = 3,
    Flies = 4,
    Rides = 5,
}

/// The unit of each number of a row, and the order of its code.
type Layout = [(f32, u32); 3];

/// The rows of a [`Coast`](super::coast::Coast). What a walker leaves at zero shares rows, since a
/// row of zeros takes one bit.
const COAST: [Layout; 5] = [
    [(1.0 / 32.0, 14), (1.0 / 32.0, 14), (DEGREE, 8)],
    [(1.0 / 32.0, 3), (DEGREE, 4), (DEGREE, 5)],
    [(1.0 / 32.0, 8), (1.0 / 32.0, 8), (2.0 * DEGREE, 4)],
    [(1.0 / 16.0, 5), (8.0 * DEGREE, 2), (8.0 * DEGREE, 2)],
    [(DEGREE / 2.0, 6), (1.0 / 8.0, 5), (1.0 / 4.0, 4)],
];
/// The two rows of the first, the second and each later knot of a [`Ride`](super::ride::Ride).
const RIDE: [[[u32; 3]; 2]; 3] =
    [[[14, 6, 2], [3, 2, 4]], [[7, 3, 1], [2, 2, 2]], [[2, 2, 1], [2, 2, 2]]];
const RIDE_UNITS: [f32; 2] = [1.0 / 16.0, 2.0 * DEGREE];

impl Kind {
    pub fn from_number(number: u64) -> Result<Self, SectionError> {
        [Self::Hold, Self::Linear, Self::Curved, Self::Flies, Self::Rides]
            .into_iter()
            .find(|kind| *kind as u64 == number)
            .ok_or(SectionError::Newer)
    }

    /// How many rows it has, unless the contract says.
    pub fn rows(self) -> Option<usize> {
        match self {
            Self::Hold => Some(2),
            Self::Linear | Self::Flies => Some(4),
            Self::Curved => Some(5),
            Self::Rides => None,
        }
    }

    fn layout(self, row: usize) -> Layout {
        match self {
            Self::Rides => RIDE[(row / 2).min(2)][row % 2].map(|it| (RIDE_UNITS[row % 2], it)),
            _ => COAST[row],
        }
    }

    pub fn quantise(self, row: usize, values: [f32; 3]) -> [i32; 3] {
        let layout = self.layout(row);
        from_fn(|at| ((values[at] / layout[at].0).round() as i32).clamp(-LARGEST, LARGEST))
    }

    pub fn values(self, row: usize, numbers: [i32; 3]) -> [f32; 3] {
        let layout = self.layout(row);
        from_fn(|at| numbers[at] as f32 * layout[at].0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Contract {
    pub kind: Kind,
    /// Flips at each teleport, so that a receiver sees one even if it missed the first update.
    pub leap: bool,
    pub looks: [i8; 5],
    pub rows: Vec<[i32; 3]>,
}

impl Contract {
    /// Writes all but the kind.
    pub fn write(&self, writer: &mut Writer) {
        writer.flag(self.leap);
        let [shown @ .., state] = self.looks;
        writer.signed(state.into(), 0);
        writer.flag(shown != [0; 4]);
        if shown != [0; 4] {
            writer.bits(u32::from_be_bytes(shown.map(i8::cast_unsigned)).into(), 32);
        }
        if self.kind.rows().is_none() {
            writer.bits(self.rows.len() as u64 / 2 - 2, 4);
        }
        for (index, row) in self.rows.iter().enumerate() {
            writer.flag(*row != [0; 3]);
            if *row != [0; 3] {
                for (number, (_, order)) in row.iter().zip(self.kind.layout(index)) {
                    writer.signed(*number, order);
                }
            }
        }
    }

    pub fn read(kind: Kind, reader: &mut Reader) -> Result<Self, SectionError> {
        let leap = reader.flag()?;
        let state = i8::try_from(reader.signed(0)?).map_err(|_| SectionError::OutOfRange)?;
        let shown = if reader.flag()? { reader.bits(32)? as u32 } else { 0 };
        let [a, b, c, d] = shown.to_be_bytes().map(u8::cast_signed);
        let count = match kind.rows() {
            Some(count) => count,
            None => (reader.bits(4)? as usize + 2) * 2,
        };
        let mut rows = vec![[0; 3]; count];
        for (index, row) in rows.iter_mut().enumerate() {
            if reader.flag()? {
                for (number, (_, order)) in row.iter_mut().zip(kind.layout(index)) {
                    *number = reader.signed(order)?;
                }
            }
        }
        if !rows.as_flattened().iter().all(|number| (-LARGEST..=LARGEST).contains(number)) {
            return Err(SectionError::OutOfRange);
        }
        Ok(Self { kind, leap, looks: [a, b, c, d, state], rows })
    }
}
