//! A bike's state as a few bytes: a version, flags, the controls, the centre of mass as three
//! floats, and the rest as whole numbers. All are little-endian.

use bastide_netcode::{Controls, Course};
use bastide_protocol::RuleError;
use rapier3d::math::{Rotation, Vector};

use super::{
    bike::{Bike, LONGEST_AIR_S},
    ground,
    tuning::{LEGS, STEERING, WHEEL},
};

const VERSION: u8 = 1;
/// The length of a saved state.
pub const BYTES: usize = 52;
/// No bike flies higher above the ground, or sinks deeper.
const CLEARANCE_M: std::ops::RangeInclusive<f32> = -1.0..=10_000.0;

/// A number that is saved in so many bytes, and the range that it is kept within.
struct Field<'a>(&'a mut f32, usize, [f32; 2]);

impl Field<'_> {
    /// The count of steps in the range. It is even, so the middle of the range is exact.
    fn steps(&self) -> f32 {
        ((1_u32 << (8 * self.1)) - 2) as f32
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let [low, high] = self.2;
        let level = (((*self.0 - low) / (high - low)).clamp(0.0, 1.0) * self.steps()).round();
        bytes.extend(&(level as u16).to_le_bytes()[..self.1]);
    }

    fn read(&mut self, bytes: &mut impl Iterator<Item = u8>) {
        let [low, high] = self.2;
        let level: u16 = bytes.take(self.1).zip([0, 8]).map(|(it, by)| u16::from(it) << by).sum();
        *self.0 = low + (high - low) * (f32::from(level) / self.steps()).min(1.0);
    }
}

/// Visits each quantised number, in the order of the format.
fn visit(bike: &mut Bike, length_m: f32, mut each: impl FnMut(Field<'_>)) {
    let about = |most: f32| [-most, most];
    let mut rotation = bike.frame.rotation.to_array();
    rotation.iter_mut().for_each(|part| each(Field(part, 2, about(1.0))));
    bike.frame.rotation = Rotation::from_array(rotation);
    for (vector, most) in [(&mut bike.frame.velocity, 100.0), (&mut bike.frame.spin, 50.0)] {
        vector.as_mut().iter_mut().for_each(|part| each(Field(part, 2, about(most))));
    }
    for wheel in &mut bike.wheels {
        each(Field(&mut wheel.compression_m, 1, [0.0, WHEEL.travel_m]));
        each(Field(&mut wheel.closing_mps, 1, about(12.0)));
    }
    each(Field(&mut bike.rise_m, 1, LEGS.reach_m));
    each(Field(&mut bike.rise_mps, 1, about(6.0)));
    each(Field(&mut bike.lean, 1, about(1.0)));
    each(Field(&mut bike.aim, 2, about(2.0)));
    each(Field(&mut bike.handlebar, 2, about(STEERING.lock)));
    each(Field(&mut bike.air_s, 1, [0.0, LONGEST_AIR_S]));
    each(Field(&mut bike.along_m, 2, [0.0, length_m]));
}

/// Every bit of the state, for a hash.
#[cfg(test)]
pub fn bits(bike: &Bike, mut each: impl FnMut(u32)) {
    visit(&mut { *bike }, 0.0, |field| each(field.0.to_bits()));
    bike.frame.centre.to_array().map(f32::to_bits).into_iter().for_each(&mut each);
    each(u32::from(flags(bike)));
}

fn flags(bike: &Bike) -> u8 {
    let flags = [bike.off_track, bike.crashed, bike.held, bike.ghost];
    flags.into_iter().zip(0..).map(|(flag, bit)| u8::from(flag) << bit).sum()
}

pub fn write(bike: &Bike, course: &Course) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(BYTES);
    bytes.extend([VERSION, flags(bike)]);
    bytes.extend(bike.controls.0.map(i8::cast_unsigned));
    bytes.extend(bike.frame.centre.to_array().into_iter().flat_map(f32::to_le_bytes));
    visit(&mut { *bike }, course.length_m(), |field| field.write(&mut bytes));
    bytes
}

pub fn read(bytes: &[u8], course: &Course) -> Result<Bike, RuleError> {
    if bytes.first().is_some_and(|version| *version > VERSION) {
        return Err(RuleError::new("the bike was saved by a newer release"));
    }
    let (BYTES, &[VERSION, flags, a, b, c, d, ref rest @ ..]) = (bytes.len(), bytes) else {
        return Err(RuleError::new(format!("a saved bike is {BYTES} bytes of version {VERSION}")));
    };
    let [off_track, crashed, held, ghost] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 == 1);
    let controls = Controls([a, b, c, d].map(u8::cast_signed));
    let mut bike = Bike { controls, off_track, crashed, held, ghost, ..Bike::default() };
    let (centre, rest) = rest.split_at(size_of::<[f32; 3]>());
    let centre = Vector::from([0, 1, 2].map(|axis| f32::from_le_bytes(centre.as_chunks().0[axis])));
    let mut rest = rest.iter().copied();
    visit(&mut bike, course.length_m(), |mut field| field.read(&mut rest));

    let [east, north] = course.terrain().extent_m();
    if !((0.0..=east).contains(&centre.x)
        && (0.0..=north).contains(&centre.y)
        && CLEARANCE_M.contains(&ground::clearance_m(course.terrain(), centre)))
    {
        return Err(RuleError::new("the saved bike is not on this course"));
    }
    if (bike.frame.rotation.length() - 1.0).abs() > 0.01 {
        return Err(RuleError::new("the saved bike's attitude is not a rotation"));
    }
    bike.frame.centre = centre;
    bike.frame.rotation = bike.frame.rotation.normalize();
    Ok(bike)
}
