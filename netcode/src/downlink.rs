//! The datagram from the server.

use std::f32::consts::TAU;

use crate::{
    EntityId, Pose,
    cursor::{Cursor, Malformed, put_block, put_varint},
    datagram::{span_byte, span_us},
};

const WAIT: u8 = 1;
const TIMING: u8 = 2;
const CORRECTION: u8 = 4;
const OWN: u8 = 8;
const TRUTH: u8 = 16;

const STEPS_PER_M: f32 = 512.0;
const STEPS_PER_MPS: f32 = 128.0;
const STEPS_PER_RADIAN: f32 = 65536.0 / TAU;

/// What the server has measured of a client's link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Timing {
    pub round_trip_us: i64,
    /// How long before a beat's frame would arrive the client should turn to that beat's input.
    pub lead_us: i64,
}

/// The match at the beginning of one beat, as one watch is told of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame<'a> {
    pub beat: u64,
    /// How long the match will stand still before this beat begins.
    pub wait_ms: u32,
    pub timing: Option<Timing>,
    pub correction: Option<&'a [u8]>,
    /// The own entity, and how many beats ago its latest input was meant for (0 if it had none).
    pub own: Option<(Pose, u32)>,
    pub truth: Option<Vec<(EntityId, Pose)>>,
    pub section: &'a [u8],
}

impl<'a> Frame<'a> {
    pub fn write(&self, channel: u8) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(96 + self.section.len());
        bytes.extend([channel, 0]);
        put_varint(&mut bytes, self.beat);
        if self.wait_ms > 0 {
            bytes[1] |= WAIT;
            put_varint(&mut bytes, self.wait_ms);
        }
        if let Some(timing) = self.timing {
            bytes[1] |= TIMING;
            bytes.extend([timing.round_trip_us, timing.lead_us].map(span_byte));
        }
        if let Some(correction) = self.correction {
            bytes[1] |= CORRECTION;
            put_block(&mut bytes, correction);
        }
        if let Some((pose, input_age)) = &self.own {
            bytes[1] |= OWN;
            put_pose(&mut bytes, pose);
            put_varint(&mut bytes, *input_age);
        }
        if let Some(truth) = &self.truth {
            bytes[1] |= TRUTH;
            bytes.push(truth.len() as u8);
            for (id, pose) in truth {
                put_varint(&mut bytes, id.0);
                put_pose(&mut bytes, pose);
            }
        }
        bytes.extend(self.section);
        bytes
    }

    pub fn read(mut cursor: Cursor<'a>) -> Result<Self, Malformed> {
        let flags = cursor.byte()?;
        if flags >= TRUTH << 1 {
            return Err(Malformed("it has a part that is unknown"));
        }
        let mut frame = Self { beat: cursor.beat()?, ..Self::default() };
        if flags & WAIT != 0 {
            frame.wait_ms = cursor.varint()?;
        }
        if flags & TIMING != 0 {
            let [round_trip_us, lead_us] = cursor.array()?.map(span_us);
            frame.timing = Some(Timing { round_trip_us, lead_us });
        }
        if flags & CORRECTION != 0 {
            frame.correction = Some(cursor.block()?);
        }
        if flags & OWN != 0 {
            frame.own = Some((read_pose(&mut cursor)?, cursor.varint()?));
        }
        if flags & TRUTH != 0 {
            let count = cursor.byte()?;
            let entity = |_| Ok((EntityId(cursor.varint()?), read_pose(&mut cursor)?));
            frame.truth = Some((0..count).map(entity).collect::<Result<_, _>>()?);
        }
        frame.section = cursor.0;
        Ok(frame)
    }
}

fn put_pose(bytes: &mut Vec<u8>, pose: &Pose) {
    for metres in pose.position {
        let steps = (metres * STEPS_PER_M).round() as i32;
        put_varint(bytes, ((steps << 1) ^ (steps >> 31)) as u32);
    }
    let speeds = pose.velocity.map(|speed| (speed * STEPS_PER_MPS).round() as i16);
    // The second cast wraps an angle into half a turn each way.
    let angles = [pose.yaw, pose.pitch, pose.roll];
    let angles = angles.map(|angle| (angle * STEPS_PER_RADIAN).round() as i64 as i16);
    bytes.extend(speeds.into_iter().chain(angles).flat_map(i16::to_le_bytes));
    bytes.extend(pose.looks.map(i8::cast_unsigned));
}

fn read_pose(cursor: &mut Cursor) -> Result<Pose, Malformed> {
    let mut pose = Pose::default();
    for metres in &mut pose.position {
        let folded = cursor.varint()?;
        *metres = ((folded >> 1) as i32 ^ -((folded & 1) as i32)) as f32 / STEPS_PER_M;
    }
    for speed in &mut pose.velocity {
        *speed = f32::from(i16::from_le_bytes(cursor.array()?)) / STEPS_PER_MPS;
    }
    for angle in [&mut pose.yaw, &mut pose.pitch, &mut pose.roll] {
        *angle = f32::from(i16::from_le_bytes(cursor.array()?)) / STEPS_PER_RADIAN;
    }
    pose.looks = cursor.array()?.map(u8::cast_signed);
    Ok(pose)
}
