//! The wire format of players' inputs.

use bastide_protocol::limits;
use serde::{Deserialize, Serialize};

use crate::cursor::{Cursor, Malformed, put_block};

/// One of the two forms in which inputs travel: [`Controls`] or [`Orders`]. The default is what a
/// seat does when nothing has been heard from it.
pub trait Steering: Wire + Clone + Default + PartialEq + Send + 'static {}

impl Steering for Controls {}
impl Steering for Orders {}

pub trait Wire: Sized {
    /// Whether it changes so seldom that it is sent and recorded only then.
    const STANDING: bool;

    /// What it will be read as.
    fn as_read(&self) -> Self;

    /// Appends all of it, or what differs from `later`. Gives four bits that say which.
    fn write(&self, later: Option<&Self>, bytes: &mut Vec<u8>) -> u8;

    fn read(later: Option<(&Self, u8)>, cursor: &mut Cursor) -> Result<Self, Malformed>;
}

/// Four axes from -127 to 127, whose meaning is the game's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls(pub [i8; 4]);

impl Wire for Controls {
    const STANDING: bool = false;

    fn as_read(&self) -> Self {
        Self(self.0.map(|axis| axis.max(-127)))
    }

    fn write(&self, later: Option<&Self>, bytes: &mut Vec<u8>) -> u8 {
        let changed = (0..4).filter(|&axis| later.is_none_or(|it| it.0[axis] != self.0[axis]));
        changed.fold(0, |bits, axis| {
            bytes.push(self.0[axis].cast_unsigned());
            bits | 1 << axis
        })
    }

    fn read(later: Option<(&Self, u8)>, cursor: &mut Cursor) -> Result<Self, Malformed> {
        let (mut controls, bits) = later.map_or((Self::default(), 15), |(it, bits)| (*it, bits));
        for axis in (0..4).filter(|axis| bits & (1 << axis) != 0) {
            controls.0[axis] = cursor.byte()?.cast_signed();
        }
        Ok(controls.as_read())
    }
}

/// All that a seat wants done, in bytes whose meaning is the game's. It says the whole of it each
/// time, so a lost one does no harm. Only the first [`limits::ORDERS_BYTES`] travel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Orders(pub Vec<u8>);

impl Wire for Orders {
    const STANDING: bool = true;

    fn as_read(&self) -> Self {
        Self(self.0[..self.0.len().min(limits::ORDERS_BYTES)].to_vec())
    }

    fn write(&self, later: Option<&Self>, bytes: &mut Vec<u8>) -> u8 {
        let changed = later != Some(self);
        if changed {
            put_block(bytes, &self.0);
        }
        changed.into()
    }

    fn read(later: Option<(&Self, u8)>, cursor: &mut Cursor) -> Result<Self, Malformed> {
        match later {
            Some((later, 0)) => Ok(later.clone()),
            _ => match cursor.block()? {
                block if block.len() <= limits::ORDERS_BYTES => Ok(Self(block.to_vec())),
                _ => Err(Malformed("its orders are too long")),
            },
        }
    }
}
