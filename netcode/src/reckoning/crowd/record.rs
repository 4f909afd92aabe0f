//! The records of a section: an id, a kind, and for all but a removal an age, looks and numbers.

use bastide_protocol::{Point, Tick};

use super::{
    contract::{CORNER_M, CORNERS, Contract, Motion, PLACE_M, REACH_M, SPEED_MPS},
    layer::Entity,
};
use crate::{
    EntityId, SectionError,
    reckoning::{
        bits::{Reader, Writer},
        geometry::{minus, plus},
        section,
    },
};

const KIND_BITS: u32 = 3;
const GONE: u64 = 0;
const HOLD: u64 = 1;
const LINEAR: u64 = 2;
const WALKS: u64 = 3;
const WALKS_ON: u64 = 4;
const FOLLOWS: u64 = 5;
const CORNER_BITS: u32 = CORNERS.ilog2();
/// The largest number, which a 32-bit float still holds exactly.
const LARGEST: u32 = 1 << 24;

/// A unit, and the order of the code of a number of them.
type Code = (f32, u32);

const ID_ORDER: u32 = 12;
const AGE_ORDER: u32 = 1;
const PLACE: Code = (PLACE_M, 14);
const NEARBY: Code = (PLACE_M, 7);
const LEG: Code = (CORNER_M, 7);
const VELOCITY: Code = (SPEED_MPS, 6);
const SPEED: Code = (SPEED_MPS, 7);
const REACH: Code = (CORNER_M, 7);

pub(super) enum Record {
    Gone,
    /// A contract, and its age in ticks.
    Whole(u32, Contract),
    /// It walks on through corners that the receiver has. It is `offset` from the next of them,
    /// after which there are `later` more.
    WalksOn {
        age: u32,
        looks: [i8; 5],
        speed_mps: f32,
        later: usize,
        offset: Point,
    },
}

fn put<const N: usize>(writer: &mut Writer, values: [f32; N], (unit, order): Code) {
    values.into_iter().for_each(|value| writer.signed((value / unit).round() as i32, order));
}

fn take<const N: usize>(reader: &mut Reader, code: Code) -> Result<[f32; N], SectionError> {
    let mut values = [0.0; N];
    for value in &mut values {
        let number = Some(reader.signed(code.1)?).filter(|it| it.unsigned_abs() <= LARGEST);
        *value = number.ok_or(SectionError::OutOfRange)? as f32 * code.0;
    }
    Ok(values)
}

pub(super) fn write_removal(writer: &mut Writer, id: EntityId) {
    writer.unsigned(id.0, ID_ORDER);
    writer.bits(GONE, KIND_BITS);
}

/// Writes an entity's contract for the frame of `tick`, or else the `rest` of its walk as of some tick.
pub(super) fn write_entity(
    writer: &mut Writer,
    entity: &Entity,
    rest: Option<(&Contract, Tick)>,
    tick: Tick,
    has_corners: bool,
) {
    let (contract, start) = rest.unwrap_or((&entity.contract, entity.start));
    let age = tick.0.saturating_sub(start.0).try_into().unwrap_or(u32::MAX);
    write(writer, entity.id, age, contract, has_corners && rest.is_some());
}

/// `has_corners` is whether the receiver is sure to have those of a walk.
pub(super) fn write(
    writer: &mut Writer,
    id: EntityId,
    age: u32,
    &Contract { from, looks, ref motion }: &Contract,
    has_corners: bool,
) {
    let kind = match motion {
        Motion::Hold => HOLD,
        Motion::Linear { .. } => LINEAR,
        Motion::Walks { .. } if has_corners => WALKS_ON,
        Motion::Walks { .. } => WALKS,
        Motion::Follows { .. } => FOLLOWS,
    };
    writer.unsigned(id.0, ID_ORDER);
    writer.bits(kind, KIND_BITS);
    writer.unsigned(age, AGE_ORDER);
    writer.flag(looks != [0; 5]);
    if looks != [0; 5] {
        looks.into_iter().for_each(|look| writer.signed(look.into(), 1));
    }
    if kind != WALKS_ON {
        put(writer, from, PLACE);
    }
    match *motion {
        Motion::Hold => {}
        Motion::Linear { velocity, reach_m } => {
            put(writer, velocity, VELOCITY);
            writer.flag(reach_m < REACH_M);
            if reach_m < REACH_M {
                put(writer, [reach_m], REACH);
            }
        }
        Motion::Walks { speed_mps, ref corners, next } => {
            put(writer, [speed_mps], SPEED);
            // Counted from the end, since a receiver is not sent the corners that are passed.
            writer.bits((corners.len() - next - 1) as u64, CORNER_BITS);
            put(writer, minus(from, corners[next]), NEARBY);
            if !has_corners {
                corners[next..].array_windows().for_each(|&[a, b]| put(writer, minus(b, a), LEG));
            }
        }
        Motion::Follows { leader, offset } => {
            writer.unsigned(id.0 - leader.0, 2);
            put(writer, offset, NEARBY);
        }
    }
}

fn read_record(reader: &mut Reader, id: EntityId) -> Result<Record, SectionError> {
    let kind = match reader.bits(KIND_BITS)? {
        GONE => return Ok(Record::Gone),
        kind @ ..=FOLLOWS => kind,
        _ => return Err(SectionError::Newer),
    };
    let (age, mut looks) = (reader.unsigned(AGE_ORDER)?, [0; 5]);
    if reader.flag()? {
        for look in &mut looks {
            *look = reader.signed(1)?.try_into().map_err(|_| SectionError::OutOfRange)?;
        }
    }
    let from = if kind == WALKS_ON { [0.0; 2] } else { take(reader, PLACE)? };
    let motion = match kind {
        HOLD => Motion::Hold,
        LINEAR => {
            let velocity = take(reader, VELOCITY)?;
            let [reach_m] = if reader.flag()? { take(reader, REACH)? } else { [REACH_M] };
            Motion::Linear { velocity, reach_m }
        }
        FOLLOWS => {
            let leader = id.0.checked_sub(reader.unsigned(2)?).ok_or(SectionError::OutOfRange)?;
            Motion::Follows { leader: EntityId(leader), offset: take(reader, NEARBY)? }
        }
        _ => {
            let ([speed_mps], later) = (take(reader, SPEED)?, reader.bits(CORNER_BITS)? as usize);
            let offset = take(reader, NEARBY)?;
            if kind == WALKS_ON {
                return Ok(Record::WalksOn { age, looks, speed_mps, later, offset });
            }
            let mut corners = vec![minus(from, offset)];
            for last in 0..later {
                corners.push(plus(corners[last], take(reader, LEG)?, 1.0));
            }
            Motion::Walks { speed_mps, corners: corners.into(), next: 0 }
        }
    };
    Ok(Record::Whole(age, Contract { from, looks, motion }))
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<(EntityId, Record)>, SectionError> {
    let (mut reader, mut records) = (section::open(bytes)?, Vec::new());
    while !reader.is_done() {
        let id = EntityId(reader.unsigned(ID_ORDER)?);
        records.push((id, read_record(&mut reader, id)?));
    }
    Ok(records)
}
