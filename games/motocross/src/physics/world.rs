//! Steps the bikes on a course, in rapier.

use std::sync::Arc;

use bastide_netcode::{Course, EntityId, Sample, Station};
use bastide_protocol::RuleError;
use rapier3d::{
    math::Vector,
    prelude::{
        ColliderBuilder, ColliderHandle, Group, InteractionGroups, MassProperties, PhysicsWorld,
        RigidBodyBuilder, RigidBodyHandle, SharedShape,
    },
};

use super::{
    GRAVITY_MPS2, Input, STEP_S,
    bike::Bike,
    frame::{Frame, Wrench},
    ground, saved,
    tuning::{BUILD, LIMITS, MASS_KG},
};

const GROUND: Group = Group::GROUP_1;
const RIDING: Group = Group::GROUP_2;
const WRECK: Group = Group::GROUP_3;
const WRECK_FRICTION: f32 = 1.0;
const WRECK_SPIN_DAMPING: f32 = 2.0;
/// A shorter hop than this does not count as flight.
const FLIGHT_S: f32 = 0.045;
/// Only another bike changes a ridden bike's velocity by this much more than its own forces do.
const TOUCH_MPS: f32 = 0.1;

pub(crate) struct BikeStatus {
    pub flies: bool,
    /// Whether another bike pushed it in the last step.
    pub touched: bool,
    pub off_track: bool,
    pub speed_mps: f32,
}

/// Where a bike is put down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// East and north. A place beyond the terrain is moved to its edge.
    pub at: [f32; 2],
    /// The heading, anticlockwise from east.
    pub yaw: f32,
}

impl Spot {
    /// The spot at a station, facing along the path.
    pub fn on(course: &Course, station: Station) -> Self {
        let [east, north] = course.direction(station.along_m);
        Self { at: course.place(station), yaw: north.atan2(east) }
    }
}

#[derive(Clone)]
struct Entry {
    bike: Bike,
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// The velocity that this step gives the bike unless it hits something.
    unhindered: Vector,
    touched: bool,
}

/// Bikes on a course. The same calls always give the same result.
///
/// Bikes are numbered as in the `starts` of [`new`](Self::new), and any other number panics.
pub struct World {
    course: Arc<Course>,
    width_m: f32,
    rapier: PhysicsWorld,
    entries: Vec<Entry>,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let rapier = PhysicsWorld {
            gravity: self.rapier.gravity,
            integration_parameters: self.rapier.integration_parameters,
            islands: self.rapier.islands.clone(),
            broad_phase: self.rapier.broad_phase.clone(),
            narrow_phase: self.rapier.narrow_phase.clone(),
            bodies: self.rapier.bodies.clone(),
            colliders: self.rapier.colliders.clone(),
            ..PhysicsWorld::default()
        };
        Self { course: self.course.clone(), rapier, entries: self.entries.clone(), ..*self }
    }
}

fn groups(own: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(own).with_filter(meets)
}

impl World {
    /// A bike at rest on each of `starts`.
    pub fn new(course: &Arc<Course>, starts: &[Spot]) -> Self {
        let mut rapier = PhysicsWorld { gravity: Vector::Z * -GRAVITY_MPS2, ..Default::default() };
        rapier.integration_parameters.dt = STEP_S;
        rapier.integration_parameters.num_solver_iterations = 1;
        rapier.integration_parameters.max_ccd_substeps = 0;
        let terrain = ground::heightfield(course.terrain()).friction(WRECK_FRICTION);
        rapier.insert_collider(terrain.collision_groups(groups(GROUND, WRECK)), None);

        let width_m = ground::width_m(course);
        let mut world = Self { course: course.clone(), width_m, rapier, entries: Vec::new() };
        for (bike, spot) in starts.iter().enumerate() {
            let mass = MassProperties::new(Vector::ZERO, MASS_KG, BUILD.inertia_kgm2.into());
            let body =
                RigidBodyBuilder::dynamic().can_sleep(false).gyroscopic_forces_enabled(false);
            let collider = ColliderBuilder::default().mass_properties(mass);
            let (body, collider) = world.rapier.insert(body, collider);
            let unhindered = Vector::ZERO;
            world.entries.push(Entry {
                bike: Bike::default(),
                body,
                collider,
                unhindered,
                touched: false,
            });
            world.respawn(bike, *spot);
        }
        world
    }

    /// The course that the bikes are on.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// Sets what a rider does from the next step on, rounded as it is on the wire.
    pub fn steer(&mut self, bike: usize, input: Input) {
        self.entries[bike].bike.controls = input.into();
    }

    /// Keeps a bike where it is and deaf to its rider, as behind the gate, or lets it go.
    pub fn hold(&mut self, bike: usize, held: bool) {
        self.entries[bike].bike.held = held;
    }

    /// Lets a bike pass through others, or makes it solid again.
    pub fn ghost(&mut self, bike: usize, ghost: bool) {
        if std::mem::replace(&mut self.entries[bike].bike.ghost, ghost) != ghost {
            self.reshape(bike);
        }
    }

    /// Takes a bike out for good. The others keep their numbers, and it keeps its last state.
    pub fn remove(&mut self, bike: usize) {
        self.rapier.bodies[self.entries[bike].body].set_enabled(false);
    }

    /// Stands a bike on a spot, at rest and no longer crashed. It stays held, or a ghost.
    pub fn respawn(&mut self, bike: usize, spot: Spot) {
        let Bike { controls, held, ghost, .. } = self.entries[bike].bike;
        let mut standing = Bike { controls, held, ghost, ..Bike::standing(&self.course, spot) };
        standing.locate(&self.course, self.width_m);
        self.confine(&mut standing);
        self.put(bike, standing);
    }

    /// Whether the rider is down. The bike then tumbles, through other bikes, until it is respawned.
    pub fn crashed(&self, bike: usize) -> bool {
        self.entries[bike].bike.crashed
    }

    /// Where a bike is. Its position is midway between the tyres' contact patches, and its velocity
    /// that of the centre of mass. Its looks are the front and the rear compression (0 to 127), the
    /// handlebar (hundredths of a radian to the right), the rider's lean (-127 to 127, forward) and
    /// the state: 0 riding, 1 crashed, 2 a ghost.
    pub fn sample(&self, bike: usize) -> Sample {
        let state = &self.entries[bike].bike;
        Sample::new(EntityId(bike as u32), state.pose(self.course.terrain()))
            .airborne(!state.crashed && state.air_s > FLIGHT_S)
    }

    /// A bike's position, east and north.
    pub(crate) fn place(&self, bike: usize) -> [f32; 2] {
        let [x, y, _] = self.sample(bike).pose.position;
        [x, y]
    }

    /// How a bike is going.
    pub(crate) fn status(&self, bike: usize) -> BikeStatus {
        let Entry { bike, touched, .. } = &self.entries[bike];
        let (flies, speed_mps) = (bike.air_s > FLIGHT_S, bike.frame.velocity.length());
        BikeStatus { flies, touched: *touched, off_track: bike.off_track, speed_mps }
    }

    /// A bike's state in 52 bytes, of which the first is a version. It includes the rider's input,
    /// and whether the bike is held or a ghost.
    pub fn save(&self, bike: usize) -> Vec<u8> {
        saved::write(&self.entries[bike].bike, &self.course)
    }

    /// Sets a bike to what [`save`](Self::save) wrote. After an error nothing has changed.
    pub fn load(&mut self, bike: usize, bytes: &[u8]) -> Result<(), RuleError> {
        saved::read(bytes, &self.course).map(|state| self.put(bike, state))
    }

    /// A hash (FNV-1a) of every bike's exact state.
    #[cfg(test)]
    pub(super) fn state_hash(&self) -> u64 {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for entry in &self.entries {
            saved::bits(&entry.bike, |bits| {
                for byte in bits.to_le_bytes() {
                    hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                }
            });
        }
        hash
    }

    /// Moves everything on by 10 ms.
    pub fn step(&mut self) {
        (0..self.entries.len()).for_each(|bike| self.push(bike));
        self.rapier.step();
        (0..self.entries.len()).for_each(|bike| self.follow(bike));
    }

    pub(super) fn bike(&self, bike: usize) -> &Bike {
        &self.entries[bike].bike
    }

    /// Roughly where a bike is on the path, and its rates of roll, pitch and yaw.
    pub(crate) fn bearings(&self, bike: usize) -> (f32, [f32; 3]) {
        let Bike { frame, along_m, .. } = self.bike(bike);
        let attitude = frame.attitude();
        (*along_m, [attitude.ahead, attitude.across, Vector::Z].map(|axis| frame.spin.dot(axis)))
    }

    pub(super) fn put(&mut self, bike: usize, state: Bike) {
        let entry = &mut self.entries[bike];
        entry.bike = state;
        state.frame.impose(&mut self.rapier.bodies[entry.body]);
        self.reshape(bike);
    }

    /// Gives a bike the collider for its state. While it is ridden only its tyres meet the ground,
    /// and it meets other bikes level with its centre of mass, so that a nudge does not fell it.
    fn reshape(&mut self, bike: usize) {
        let Entry { bike, body, collider, .. } = &self.entries[bike];
        let (shape, groups, friction, damping) = if bike.crashed {
            let [x, y, z] = BUILD.wreck_m;
            (
                SharedShape::cuboid(x, y, z),
                groups(WRECK, GROUND),
                WRECK_FRICTION,
                WRECK_SPIN_DAMPING,
            )
        } else {
            let shape = SharedShape::capsule_x(BUILD.wheelbase_m / 2.0, BUILD.girth_m);
            (shape, groups(RIDING, if bike.ghost { Group::NONE } else { RIDING }), 0.0, 0.0)
        };
        let collider = &mut self.rapier.colliders[*collider];
        collider.set_shape(shape);
        collider.set_collision_groups(groups);
        collider.set_friction(friction);
        self.rapier.bodies[*body].set_angular_damping(damping);
    }

    /// Hands rapier the forces on a bike.
    fn push(&mut self, bike: usize) {
        let entry = &mut self.entries[bike];
        if entry.bike.crashed || !self.rapier.bodies[entry.body].is_enabled() {
            return;
        }
        let Wrench { force, torque } = entry.bike.ride(self.course.terrain());
        let body = &mut self.rapier.bodies[entry.body];
        body.apply_impulse(force * STEP_S, false);
        body.apply_torque_impulse(torque * STEP_S, false);
        entry.unhindered = body.linvel() + self.rapier.gravity * STEP_S;
        if entry.bike.crashed {
            self.reshape(bike);
        }
    }

    /// Takes over where rapier has moved a bike.
    fn follow(&mut self, bike: usize) {
        let Entry { bike: before, body, unhindered, .. } = self.entries[bike];
        if !self.rapier.bodies[body].is_enabled() {
            return;
        }
        let frame = Frame::of(&self.rapier.bodies[body]);
        let mut after = Bike { frame, ..before };
        if after.held {
            after.frame.centre = before.frame.centre.with_z(frame.centre.z);
            after.frame.velocity = Vector::Z * frame.velocity.z;
            after.frame.spin.z = 0.0;
        } else {
            let knock_mps = frame.velocity.distance(unhindered);
            after.crashed |= knock_mps > LIMITS.hit_mps;
            self.entries[bike].touched = knock_mps > TOUCH_MPS;
        }
        if self.confine(&mut after) || after.held {
            after.frame.impose(&mut self.rapier.bodies[body]);
        }
        // Once for each square metre is often enough, and needs no timer in the state.
        if after.frame.centre.truncate().floor() != before.frame.centre.truncate().floor() {
            after.locate(&self.course, self.width_m);
        }
        self.entries[bike].bike = after;
        if after.crashed != before.crashed {
            self.reshape(bike);
        }
    }

    /// Stops a bike at the edge of the terrain, and a wreck that is too fast for the heightfield
    /// at the ground. Returns whether it had to.
    fn confine(&self, bike: &mut Bike) -> bool {
        let terrain = self.course.terrain();
        let Frame { centre, velocity, .. } = &mut bike.frame;
        let inside = centre.truncate().clamp([0.0; 2].into(), terrain.extent_m().into());
        let floor_m = terrain.height(inside.into()) + LIMITS.clearance_m[1];
        let allowed = inside.extend(centre.z.max(floor_m));
        let inward = (allowed - *centre).normalize_or_zero();
        *velocity -= inward * velocity.dot(inward).min(0.0);
        std::mem::replace(centre, allowed) != allowed
    }
}
