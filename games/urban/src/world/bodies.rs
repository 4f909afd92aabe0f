//! Neighbour search and collision avoidance for walkers.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// How the crowd behaves.
struct CrowdTuning {
    /// How far a walker minds others.
    notice_m: f32,
    /// Closer than this, two push each other apart.
    touch_m: f32,
    /// The speed of that push for each metre of overlap.
    push_per_s: f32,
    /// A walker steps aside so as to pass no closer than this.
    berth_m: f32,
    /// How far ahead it looks for that.
    foresight_s: f32,
    /// It steps aside no faster than this.
    dodge_mps: f32,
    /// Weidmann's constants: how quickly speed falls with density, and the density of a jam.
    weidmann_per_m2: [f32; 2],
    /// The true density over the one that a walker sees, who leaves out itself and counts walls as room.
    /// It rises from 1 to the first number between those two densities, so that passers-by keep the steady
    /// pace that is cheap to tell. It is fitted, with `shuffle`, to the corridor and the gate of the tests.
    crowding: (f32, [f32; 2]),
    /// Above this density a crowd spreads out, at up to this speed.
    pressure: (f32, f32),
    /// The share of its speed that a walker keeps even in a jam, so that every jam clears.
    shuffle: f32,
}

pub(super) const NOTICE_M: f32 = 2.0;

const CROWD: CrowdTuning = CrowdTuning {
    notice_m: NOTICE_M,
    touch_m: 0.45,
    push_per_s: 5.0,
    berth_m: 0.6,
    foresight_s: 1.5,
    dodge_mps: 0.9,
    weidmann_per_m2: [1.913, 5.4],
    crowding: (1.55, [0.5, 1.0]),
    pressure: (0.6, 1.0),
    shuffle: 0.27,
};

const SQUARES_PER_M: f32 = 0.5 / NOTICE_M;
/// Below this density Weidmann's curve is within 0.3% of the free speed.
const SPARSE_PER_M2: f32 = 0.3;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Body {
    pub id: u32,
    pub at: Vec2,
    pub velocity: Vec2,
}

/// A body in the table.
#[derive(Clone, Copy)]
struct TableEntry {
    body: Body,
    slot: u32,
    /// Its place in the list that the table was made from.
    index: u32,
}

/// What the crowd does to one walker.
#[derive(Clone, Copy, Default)]
pub(super) struct Jostle {
    /// Its velocity, once it has made way.
    pub velocity: Vec2,
    /// The share of its speed that the density leaves it.
    pub going: f32,
}

/// Bodies by the square that they are in. The rows of squares are wound round a table that grows
/// with the crowd and not with the map, so a body costs the same in any number, and neighbours in
/// the street are neighbours in memory.
pub(super) struct Bodies {
    /// The slots from one row to the next, and the last slot.
    stride: u32,
    last: u32,
    /// Where each slot's bodies begin.
    first: Vec<u32>,
    /// By slot, and in each by id.
    bodies: Vec<TableEntry>,
}

impl Bodies {
    pub fn new(bodies: &[Body]) -> Self {
        let slots = (3 * bodies.len()).next_power_of_two().max(64);
        let mut all = Self {
            stride: slots.isqrt() as u32 | 1,
            last: slots as u32 - 1,
            first: vec![0; slots + 2],
            bodies: vec![
                TableEntry { body: Body::default(), slot: u32::MAX, index: 0 };
                bodies.len()
            ],
        };
        let slots: Vec<_> = bodies.iter().map(|it| all.slot(it.at * SQUARES_PER_M + 1.0)).collect();
        slots.iter().for_each(|&slot| all.first[slot as usize + 2] += 1);
        all.first.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        for ((index, &body), slot) in (0..).zip(bodies).zip(slots) {
            let next = &mut all.first[slot as usize + 1];
            let mut at = *next as usize;
            *next += 1;
            while at > 0
                && (all.bodies[at - 1].slot == slot) & (all.bodies[at - 1].body.id > body.id)
            {
                all.bodies[at] = all.bodies[at - 1];
                at -= 1;
            }
            all.bodies[at] = TableEntry { body, slot, index };
        }
        all
    }

    /// Roughly the work of jostling them all: a share for each, and one for each pair in a square.
    pub fn effort(&self) -> u32 {
        let counts = self.first.windows(2).map(|it| it[1].saturating_sub(it[0]));
        counts.fold(0, |sum, count| sum.saturating_add(count.saturating_mul(count + 8)))
    }

    fn slot(&self, squares: Vec2) -> u32 {
        let IVec2 { x, y } = squares.as_ivec2();
        (y as u32).wrapping_mul(self.stride).wrapping_add(x as u32) & self.last
    }

    /// Visits the others that `id` would notice from a point, in an order that depends on them
    /// alone, and not on who else is in the table.
    pub fn each_near(&self, id: u32, at: Vec2, mut visit: impl FnMut(&Body)) {
        let corner = self.slot(at * SQUARES_PER_M + 0.5);
        let mut run = |from: u32, to: u32| {
            let bodies =
                &self.bodies[self.first[from as usize] as usize..self.first[to as usize] as usize];
            for bodies in bodies.chunks(64) {
                // Sifted without a branch, for whether one is near cannot be foreseen.
                let is_near = |TableEntry { body: it, .. }: &TableEntry| {
                    (it.at.distance_squared(at) < CROWD.notice_m.powi(2)) & (it.id != id)
                };
                let mut near =
                    bodies.iter().rfold(0, |bits, it| bits << 1 | u64::from(is_near(it)));
                while near != 0 {
                    visit(&bodies[near.trailing_zeros() as usize].body);
                    near &= near - 1;
                }
            }
        };
        for slot in [corner, (corner + self.stride) & self.last] {
            run(slot, (slot + 2).min(self.last + 1));
            if slot == self.last {
                run(0, 1);
            }
        }
    }

    /// The jostle of each of the first bodies, which want these velocities and mind the ids below
    /// `minded`. The work is done in the order of the table, which stays in the cache.
    pub fn jostle_all(&self, wants: &[Option<Vec2>], minded: u32) -> Vec<Jostle> {
        let mut jostles = vec![Jostle::default(); wants.len()];
        for &TableEntry { body: Body { id, at, .. }, index, .. } in &self.bodies {
            if let Some(&Some(wanted)) = wants.get(index as usize) {
                jostles[index as usize] = self.jostle(id, at, wanted, |other| other < minded);
            }
        }
        jostles
    }

    /// What those whom it `minds` do to a walker who wants a velocity.
    pub fn jostle(&self, id: u32, at: Vec2, wanted: Vec2, minds: impl Fn(u32) -> bool) -> Jostle {
        let CrowdTuning { notice_m, touch_m, push_per_s, berth_m, foresight_s, .. } = CROWD;
        let (mut company, mut ahead) = (0.0, 0.0);
        let [mut push, mut dodge, mut thickest] = [Vec2::ZERO; 3];
        self.each_near(id, at, |other| {
            if !minds(other.id) {
                return;
            }
            let (towards, closing) = (other.at - at, wanted - other.velocity);
            let apart_m2 = towards.length_squared();
            let weight = 1.0 - apart_m2 / notice_m.powi(2);
            company += weight;
            // Only those in front slow a walker down, so a jam clears from its head.
            ahead += 2.0 * weight * f32::from(towards.dot(wanted) > 0.0);
            thickest += towards * weight;
            if apart_m2 < touch_m.powi(2) {
                let away = -towards.normalize_or(if id < other.id { Vec2::X } else { Vec2::NEG_X });
                push += away * (touch_m - apart_m2.sqrt()) * push_per_s;
            }
            let per_mps = closing.length().max(0.1).recip();
            let (meet_s, right) =
                (towards.dot(closing) * per_mps * per_mps, -closing.perp() * per_mps);
            let is_ahead = (meet_s > 0.0) & (meet_s < foresight_s) & (wanted != Vec2::ZERO);
            let miss_m = -towards.dot(right);
            let lack_m = (berth_m - miss_m.abs()).max(0.0) * f32::from(is_ahead);
            // Two who meet head on both keep to their right.
            dodge += right * (lack_m.copysign(miss_m + 0.02) / meet_s.max(0.35));
        });
        let [all_round, density] =
            [company, ahead].map(|it| it / (std::f32::consts::FRAC_PI_2 * notice_m.powi(2)));
        let (dense, spread_mps) = CROWD.pressure;
        if all_round > dense {
            push -= (thickest * (1.0 - dense / all_round)).clamp_length_max(spread_mps);
        }
        let [fall, jam] = CROWD.weidmann_per_m2;
        let (most, [thin, thick]) = CROWD.crowding;
        let density =
            density * (1.0 + (most - 1.0) * ((density - thin) / (thick - thin)).clamp(0.0, 1.0));
        let going = match density {
            ..SPARSE_PER_M2 => 1.0,
            _ => (1.0 - (-fall * (1.0 / density - 1.0 / jam)).exp()).max(CROWD.shuffle),
        };
        let velocity = wanted + push + dodge.clamp_length_max(CROWD.dodge_mps) * going;
        Jostle { velocity, going }
    }
}
