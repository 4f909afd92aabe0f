//! Tests of the bike's physics.

use std::{f32::consts::TAU, sync::Arc};

use bastide_netcode::{Controls, Course, Pose, Terrain};
use bastide_protocol::{Dice, Seed};
use rapier3d::{math::Vector, prelude::Ray};
use serde_json::json;

use super::{GRAVITY_MPS2, Input, STEP_S, Spot, World, ground, saved, tuning::WHEEL};

const OPEN: Input = Input { steer: 0.0, throttle: 1.0, brake: 0.0, lean: 0.0 };
const WEST: Spot = Spot { at: [20.0, 150.0], yaw: 0.0 };

/// A field of 400 by 300 m, with a ring for a path and a track of this width.
fn field(width_m: f32, height: impl Fn(f32, f32) -> f32) -> Arc<Course> {
    let heights = (0..801 * 601).map(|at| height((at % 801) as f32 / 2.0, (at / 801) as f32 / 2.0));
    let terrain = Terrain::new(801, 0.5, &heights.collect::<Vec<_>>()).unwrap();
    let angles = (0..160).map(|index| index as f32 / 160.0 * TAU);
    let path = angles.map(|angle| [200.0 + 100.0 * angle.cos(), 150.0 + 100.0 * angle.sin()]);
    Arc::new(Course::new(terrain, path.collect(), json!({ "width_m": width_m })).unwrap())
}

/// A field that is all track.
fn ground(height: impl Fn(f32, f32) -> f32) -> Arc<Course> {
    field(1000.0, height)
}

fn flat() -> Arc<Course> {
    ground(|_, _| 0.0)
}

fn moguls() -> Arc<Course> {
    ground(|x, y| 3.0 * (x / 9.0).sin() * (y / 7.0).cos() + 0.25 * (x * 1.3 + y * 0.4).sin())
}

/// A ramp at x = 60 that rises 2 m and drops to the flat.
fn kicker() -> Arc<Course> {
    ground(|x, _| if (50.0..=60.0).contains(&x) { 0.02 * (x - 50.0).powi(2) } else { 0.0 })
}

/// One bike that already moves.
fn moving(course: &Arc<Course>, spot: Spot, speed_mps: f32) -> World {
    let mut world = World::new(course, &[spot]);
    launch(&mut world, 0, speed_mps);
    world
}

fn launch(world: &mut World, bike: usize, speed_mps: f32) {
    let mut state = *world.bike(bike);
    state.frame.velocity = state.frame.attitude().forward * speed_mps;
    world.put(bike, state);
}

fn ride(world: &mut World, input: Input, steps: u32) -> Pose {
    world.steer(0, input);
    (0..steps).for_each(|_| world.step());
    world.sample(0).pose
}

fn speed(pose: &Pose) -> f32 {
    Vector::from(pose.velocity).length()
}

/// Rides with the throttle holding a speed.
fn cruise(world: &mut World, steer: f32, speed_mps: f32, steps: u32) -> Pose {
    for _ in 0..steps {
        let throttle = 0.3 + speed_mps - speed(&world.sample(0).pose);
        ride(world, Input { steer, throttle, ..OPEN }, 1);
    }
    world.sample(0).pose
}

/// The radius of the path over the next half second, positive to the right.
fn radius_m(world: &mut World, steer: f32, speed_mps: f32) -> f32 {
    let before = Vector::from(world.sample(0).pose.velocity).truncate();
    let after = Vector::from(cruise(world, steer, speed_mps, 50).velocity).truncate();
    after.length() * 0.5 / after.angle_to(before)
}

fn random_input(dice: &mut Dice) -> Input {
    let [steer, throttle, brake, lean] = [(); 4].map(|()| dice.unit() as f32);
    let (steer, lean) = (steer * 3.0 - 1.5, lean * 3.0 - 1.5);
    Input { steer, throttle: throttle * 3.0, brake: brake * 5.0 - 4.0, lean }
}

/// Eight bikes, close together on rough ground.
fn pack(course: &Arc<Course>) -> World {
    let spot = |bike| Spot { at: [200.0, 150.0 + bike as f32], yaw: -0.1 * bike as f32 };
    World::new(course, &(0..8).map(spot).collect::<Vec<_>>())
}

/// A step of the pack, whose riders now and then change their minds, or are picked up.
fn scramble(world: &mut World, dice: &mut Dice) {
    for bike in 0..8 {
        if dice.below(40) == 0 {
            world.steer(bike, random_input(dice));
        }
        if world.crashed(bike) && dice.below(100) == 0 {
            let [x, y, _] = world.sample(bike).pose.position;
            world.respawn(bike, Spot { at: [x, y], yaw: dice.unit() as f32 * TAU });
        }
    }
    world.step();
}

#[test]
fn with_no_input_at_speed_it_rights_itself_and_runs_straight() {
    let course = flat();
    for speed_mps in [10.0, 18.0, 28.0] {
        let mut world = moving(&course, WEST, speed_mps);
        let mut nudged = *world.bike(0);
        nudged.frame.spin = Vector::new(1.0, 0.0, 0.3);
        world.put(0, nudged);
        let settled = ride(&mut world, Input::default(), 150);
        let later = ride(&mut world, Input::default(), 200);
        assert!(later.roll.abs() < 0.005 && speed(&later) > 3.0, "{later:?}");
        assert!(settled.yaw.abs() < 0.05 && (later.yaw - settled.yaw).abs() < 0.005, "{later:?}");
    }
}

#[test]
fn the_roll_of_a_steady_turn_balances_the_turn() {
    let course = flat();
    for speed_mps in [5.0, 10.0, 16.0, 24.0] {
        for steer in [-1.0, -0.3, 0.6, 1.0] {
            let mut world = moving(&course, Spot { at: [100.0, 150.0], yaw: 0.0 }, speed_mps);
            let pose = cruise(&mut world, steer, speed_mps, 300);
            let radius_m = radius_m(&mut world, steer, speed_mps);
            let balanced = (speed(&pose).powi(2) / (GRAVITY_MPS2 * radius_m)).atan();
            let case = format!("{speed_mps} m/s, steer {steer}: {} and {balanced}", pose.roll);
            assert!(pose.roll / steer > 0.5 && (pose.roll / balanced - 1.0).abs() < 0.1, "{case}");
        }
    }
}

#[test]
fn a_turn_begins_with_counter_steer() {
    let course = flat();
    for speed_mps in [8.0, 15.0, 25.0] {
        let mut world = moving(&course, WEST, speed_mps);
        let early = cruise(&mut world, 1.0, speed_mps, 6);
        assert!(early.looks[2] < 0 && early.yaw > 0.0 && early.roll > 0.0, "{early:?}");
        let late = cruise(&mut world, 1.0, speed_mps, 100);
        assert!(late.looks[2] > 0 && late.yaw < -0.2 && late.position[1] < 149.0, "{late:?}");
    }
}

#[test]
fn flight_is_ballistic_whatever_the_rider_does() {
    let mut world = moving(&kicker(), WEST, 18.0);
    while !world.sample(0).airborne {
        cruise(&mut world, 0.0, 18.0, 1);
    }
    let start = world.bike(0).frame;
    ride(&mut world, Input { steer: 1.0, lean: -1.0, ..OPEN }, 100);
    assert!(world.sample(0).airborne);
    let parabola = start.centre + start.velocity - Vector::Z * GRAVITY_MPS2 / 2.0;
    // Stepping lags a parabola by g·t·dt/2.
    let miss_m = world.bike(0).frame.centre.distance(parabola);
    assert!(miss_m < GRAVITY_MPS2 * STEP_S * 0.55, "{miss_m}");
}

#[test]
fn an_ordinary_jump_lands_itself_and_a_nose_dive_is_a_crash() {
    let course = kicker();
    let jump = |lean: f32| {
        let mut world = moving(&course, WEST, 16.0);
        while !world.sample(0).airborne {
            cruise(&mut world, 0.0, 16.0, 1);
        }
        let pitch = ride(&mut world, Input { lean, ..OPEN }, 80).pitch;
        ride(&mut world, Input { lean, ..OPEN }, 400);
        (pitch, world)
    };
    let [(back, _), (level, landed), (forward, mut dived)] = [-1.0, 0.0, 1.0].map(jump);
    assert!(back > level + 0.4 && forward < level - 0.4, "{back} {level} {forward}");
    assert_eq!([landed.crashed(0), dived.crashed(0)], [false, true]);
    let wreck = dived.sample(0).pose;
    assert!(wreck.looks[4] == 1 && speed(&wreck) < 1.0, "{wreck:?}");
    dived.respawn(0, WEST);
    assert!(speed(&ride(&mut dived, OPEN, 100)) > 5.0 && !dived.crashed(0));
}

#[test]
fn it_reaches_28_mps_on_the_track_and_half_that_beside_it() {
    let top = |course| speed(&ride(&mut World::new(&course, &[WEST]), OPEN, 1000));
    let (on, off) = (top(flat()), top(field(0.0, |_, _| 0.0)));
    assert!((27.0..29.0).contains(&on) && (11.0..15.0).contains(&off), "{on} {off}");
}

#[test]
fn it_stands_on_a_slope_with_the_brake_on_and_turns_at_walking_pace() {
    let mut world = World::new(&ground(|x, y| 0.25 * x + 0.15 * y), &[WEST]);
    let pose = ride(&mut world, Input { brake: 1.0, ..Input::default() }, 500);
    assert!((pose.position[0] - 20.0).hypot(pose.position[1] - 150.0) < 0.2, "{pose:?}");

    let mut world = World::new(&flat(), &[WEST]);
    cruise(&mut world, -1.0, 1.2, 200);
    let radius_m = radius_m(&mut world, -1.0, 1.2);
    assert!((-4.0..-2.0).contains(&radius_m), "{radius_m}");
}

#[test]
fn leaning_back_under_throttle_holds_a_wheelie() {
    let course = flat();
    let pitch = |lean| ride(&mut World::new(&course, &[WEST]), Input { lean, ..OPEN }, 180).pitch;
    assert!(pitch(0.0) < 0.1 && (0.25..0.8).contains(&pitch(-1.0)), "{}", pitch(-1.0));
}

#[test]
fn whoops_can_be_ridden_at_any_speed() {
    let course = ground(|x, _| if x > 40.0 { 0.2 - 0.2 * (x * TAU / 4.0).cos() } else { 0.0 });
    for speed_mps in [4.0, 8.0, 12.0, 16.0, 20.0] {
        let mut world = moving(&course, Spot { at: [30.0, 150.0], yaw: 0.2 }, speed_mps);
        let pose = cruise(&mut world, 0.0, speed_mps, 400);
        assert!(!world.crashed(0) && (pose.yaw - 0.2).abs() < 0.25, "{speed_mps}: {pose:?}");
        assert!(speed(&pose) > speed_mps / 2.0, "{speed_mps}: {pose:?}");
    }
}

#[test]
fn a_berm_allows_a_tighter_turn() {
    let bowl = ground(|x, y| 0.45 * (x - 200.0).hypot(y - 150.0));
    let [banked, level] = [bowl, flat()].map(|course| {
        let mut world = moving(&course, Spot { at: [200.0, 161.0], yaw: 0.0 }, 14.0);
        cruise(&mut world, 1.0, 14.0, 150);
        radius_m(&mut world, 1.0, 14.0)
    });
    assert!((0.4..0.8).contains(&(banked / level)), "{banked} {level}");
}

#[test]
fn a_held_bike_stays_until_it_is_let_go() {
    let mut world = World::new(&ground(|x, y| 0.1 * (y - x)), &[WEST]);
    world.hold(0, true);
    let pose = ride(&mut world, Input { steer: 1.0, ..OPEN }, 1000);
    assert!((pose.position[0] - 20.0).abs() < 0.05 && pose.yaw.abs() < 0.02, "{pose:?}");
    world.hold(0, false);
    assert!(ride(&mut world, OPEN, 100).position[0] > 23.0);
}

#[test]
fn bikes_push_each_other_and_a_hard_hit_fells_both() {
    let course = flat();
    let shunt = |speed_mps: f32, prepare: fn(&mut World)| {
        let mut world = World::new(&course, &[WEST, Spot { at: [24.0, 150.0], yaw: 0.0 }]);
        launch(&mut world, 0, speed_mps);
        prepare(&mut world);
        ride(&mut world, Input::default(), 100);
        (world.sample(1).pose.position[0] > 24.3, [0, 1].map(|bike| world.crashed(bike)))
    };
    assert_eq!(shunt(6.0, |_| ()), (true, [false; 2]));
    assert_eq!(shunt(20.0, |_| ()), (true, [true; 2]));
    assert_eq!(shunt(20.0, |world| world.ghost(1, true)), (false, [false; 2]));
    assert_eq!(shunt(20.0, |world| world.remove(1)), (false, [false; 2]));
}

#[test]
fn the_same_inputs_give_the_same_hash_also_in_a_clone() {
    let course = moguls();
    let run = |seed: u64, cloning: bool| {
        let (mut world, mut dice) = (pack(&course), Seed::from_number(seed).dice(0));
        for step in 0..1500 {
            scramble(&mut world, &mut dice);
            if cloning && step % 100 == 0 {
                world = world.clone();
            }
        }
        world.state_hash()
    };
    assert_eq!(run(1, false), run(1, false));
    assert_eq!(run(1, false), run(1, true));
    assert_ne!(run(1, false), run(2, false));
}

#[test]
fn random_inputs_never_give_nan_or_put_a_bike_through_the_ground() {
    let course = moguls();
    let mut crashed = 0;
    for seed in 0..4 {
        let (mut world, mut dice) = (pack(&course), Seed::from_number(seed).dice(0));
        for _ in 0..4000 {
            scramble(&mut world, &mut dice);
            for bike in (0..8).map(|bike| world.bike(bike)) {
                saved::bits(bike, |bits| assert!(f32::from_bits(bits).is_finite(), "seed {seed}"));
                assert!(bike.frame.velocity.length() < 40.0, "seed {seed}: {bike:?}");
                let above = |arm| ground::clearance_m(course.terrain(), bike.frame.centre + arm);
                let hubs = [0, 1].map(|wheel| above(bike.hub(wheel, &bike.frame.attitude())));
                assert!(above(Vector::ZERO) > 0.0, "seed {seed}: {bike:?}");
                let sunk = hubs.iter().any(|hub_m| *hub_m < -WHEEL.radius_m / 2.0);
                assert!(bike.crashed || !sunk, "seed {seed}: {hubs:?} {bike:?}");
                crashed += u32::from(bike.crashed);
            }
        }
    }
    assert!(crashed > 0);
}

#[test]
fn the_edge_of_the_terrain_stops_a_bike() {
    let mut world = World::new(&flat(), &[Spot { at: [380.0, 150.0], yaw: 0.0 }]);
    assert!(ride(&mut world, OPEN, 500).position[0] < 400.5);
}

#[test]
fn the_heightfield_is_the_terrain() {
    let course = ground(|x, y| (x * 7.3 + y * y).sin());
    let collider = ground::heightfield(course.terrain()).build();
    let mut dice = Seed::from_number(0).dice(0);
    for _ in 0..200 {
        let [x, y] = [400.0, 300.0].map(|side| dice.unit() as f32 * side);
        let ray = Ray::new(Vector::new(x, y, 5.0), -Vector::Z);
        let depth_m = collider.shape().cast_ray(collider.position(), &ray, 10.0, true).unwrap();
        assert!((5.0 - depth_m - course.terrain().height([x, y])).abs() < 0.002, "{x} {y}");
    }
}

#[test]
fn a_loaded_bike_tracks_the_original_for_half_a_second() {
    let course = moguls();
    let mut dice = Seed::from_number(3).dice(0);
    let [mut original, mut copy] = [(); 2].map(|()| World::new(&course, &[WEST]));
    let mut misses_m = Vec::new();
    while misses_m.len() < 200 {
        copy.load(0, &original.save(0)).unwrap();
        let input = random_input(&mut dice);
        let [a, b] = [&mut original, &mut copy].map(|world| ride(world, input, 50).position);
        if original.crashed(0) {
            original.respawn(0, Spot { at: [200.0, 150.0], yaw: dice.unit() as f32 * TAU });
        } else {
            misses_m.push(Vector::from(a).distance(b.into()));
        }
    }
    misses_m.sort_by(f32::total_cmp);
    assert!(misses_m[100] < 0.005 && misses_m[197] < 0.05, "{misses_m:?}");
}

#[test]
fn damaged_bytes_are_refused_or_ride_on_safely() {
    let mut world = moving(&moguls(), WEST, 10.0);
    let good = world.save(0);
    assert_eq!(good.len(), saved::BYTES);
    assert!((0..good.len()).all(|length| world.load(0, &good[..length]).is_err()));
    assert!(world.load(0, &[2]).unwrap_err().to_string().contains("newer release"));
    let mut dice = Seed::from_number(4).dice(0);
    let mut loaded = 0;
    for _ in 0..500 {
        let mut bytes = good.clone();
        (0..5).for_each(|_| bytes[dice.below(good.len() as u32) as usize] = dice.below(256) as u8);
        if world.load(0, &bytes).is_ok() {
            loaded += 1;
            (0..30).for_each(|_| world.step());
            world.load(0, &world.save(0)).unwrap_or_else(|error| panic!("{bytes:?}: {error}"));
        }
    }
    assert!((50..450).contains(&loaded), "{loaded}");
}

#[test]
fn inputs_are_clamped_and_missing_fields_are_zero() {
    let wild = Input { steer: -7.0, throttle: f32::NAN, brake: -1.0, lean: 0.5 };
    assert_eq!(Controls::from(wild), Controls([-127, 0, 0, 64]));
    assert_eq!(Input::from(Controls([-128, 127, -5, 0])), Input { steer: -1.0, ..OPEN });
    assert_eq!(serde_json::from_str::<Input>(r#"{"throttle":1}"#).unwrap(), OPEN);
}
