//! Encodes an observation as the network's inputs. Changing them needs a new version of the weights.

use bastide_motocross::{Neighbour, Observation};

/// The inputs that are the same in a mirror.
pub const EVEN: usize = 23;
/// The inputs that change sign in a mirror. They follow the others.
pub const ODD: usize = 27;
pub const INPUTS: usize = EVEN + ODD;
/// No input is larger, so that a strange sight does not give a wild answer.
const MOST: f32 = 4.0;
/// Another rider counts less and less up to this far ahead, behind and beside.
const REACH_M: [f32; 3] = [14.0, 3.5, 3.5];

pub type Features = [f32; INPUTS];

/// The inputs, each of about unit size.
pub fn features(seen: &Observation) -> Features {
    let mark = |index: usize| seen.ahead.get(index).copied().unwrap_or_default();
    let grade = |index: usize| {
        let (near, far) = (mark(index), mark(index + 1));
        6.0 * (far.up_m - near.up_m) / (far.distance_m - near.distance_m)
    };
    let bearing = |index: usize| 2.5 * mark(index).left_m / mark(index).distance_m;
    let ([crowd, near, closing], [beside, squeezed, crossing]) = traffic(seen);
    let across = seen.left_m / (seen.width_m / 2.0);
    let own = [
        (seen.speed_mps - 15.0) / 4.0,
        (1.0 - seen.speed_mps / 8.0).max(0.0) * 3.0,
        seen.climb_mps / 3.0,
        seen.pitch * 4.0,
        seen.height_m,
        f32::from(seen.airborne),
        2.0 * (seen.compression[0] + seen.compression[1]) - 1.3,
        seen.pitch_rate / 2.0,
    ];
    let even = own.into_iter().chain((0..12).map(grade)).chain([crowd, near, closing]);
    let own =
        [seen.drift_mps, seen.roll * 1.5, seen.roll_rate / 2.0, across * 2.0, seen.heading * 4.0];
    let odd = (own.into_iter())
        .chain([0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(|index| mark(index).curvature * 20.0))
        .chain([3, 5, 7, 9].map(bearing))
        .chain([0, 4, 7].map(|index| mark(index).bank * 5.0))
        .chain([beside, squeezed, crossing]);
    let mut inputs = [0.0; INPUTS];
    for (input, value) in inputs.iter_mut().zip(even.chain(odd)) {
        *input = if value.is_nan() { 0.0 } else { value.clamp(-MOST, MOST) };
    }
    inputs
}

/// How far a rider is to the left of the arc that the bike is on, so that a turn hides nobody.
pub fn beside_m(seen: &Observation, rider: &Neighbour) -> f32 {
    rider.left_m - seen.yaw_rate / seen.speed_mps.max(3.0) * rider.forward_m.powi(2) / 2.0
}

/// The other riders, as sums in which the near ones count most: even inputs, and odd ones.
fn traffic(seen: &Observation) -> ([f32; 3], [f32; 3]) {
    let (mut even, mut odd) = ([0.0; 3], [0.0; 3]);
    for rider in &seen.riders {
        let beside_m = beside_m(seen, rider);
        let lengthwise = (rider.forward_m / REACH_M[0]).max(-rider.forward_m / REACH_M[1]);
        let weight = (1.0 - lengthwise).max(0.0) * (1.0 - beside_m.abs() / REACH_M[2]).max(0.0);
        let (ahead, side) =
            ((rider.forward_m / 2.0).clamp(0.0, 1.0), (beside_m * 2.0).clamp(-1.0, 1.0));
        let closing = (-rider.forward_mps / 3.0).max(0.0);
        let parts = [ahead, 2.0 * ahead * weight.powi(2), ahead * closing];
        even.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
        let parts = [side * closing, 2.0 * side * weight, rider.left_mps / 3.0];
        odd.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
    }
    (even, odd)
}
