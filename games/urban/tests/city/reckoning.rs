//! The city as a receiver has it.

use std::collections::{BTreeMap, VecDeque};

use bastide_netcode::{
    EntityId, Listener, Pose, RealTime, ReplicationReceiver, ReplicationSender,
    reckoning::{
        Contracts,
        crowd::{CrowdReplicator, Feed, Scene},
    },
};
use bastide_protocol::{Game, Seat, Seed, Tick};
use bastide_urban::{FIRST_AGENT, Input, Map, Order, Task, Urban, Vec2};
use serde_json::json;

use crate::play::{Play, TOWN, drawn, go, scenario};

fn flat(pose: &Pose) -> Vec2 {
    Vec2::new(pose.position[0], pose.position[1])
}

/// The first seat's connection.
struct Wire {
    replicator: CrowdReplicator,
    feed: Feed,
    scene: Scene,
    bytes: usize,
}

impl Wire {
    fn new(play: &Play, contracts: Contracts) -> Self {
        let replicator =
            Urban::replication(&play.options, Urban::policy().with_contracts(contracts)).unwrap();
        let (feed, scene) =
            (replicator.feed(Listener::Seat(Seat(0))), Urban::scene(&play.options).unwrap());
        Self { replicator, feed, scene, bytes: 0 }
    }

    fn write(&mut self, play: &Play, budget_bytes: usize) -> Vec<u8> {
        let mut section = Vec::new();
        play.city.replicate(play.tick, &mut self.replicator);
        self.replicator.write(&mut self.feed, play.tick, 6, budget_bytes, &mut section);
        assert!(section.len() <= budget_bytes);
        self.bytes += section.len();
        section
    }

    fn deliver(&mut self, tick: Tick, section: &[u8]) {
        self.scene.handle_section(tick, section).unwrap();
        CrowdReplicator::handle_ack(&mut self.feed, tick);
    }

    fn carry(&mut self, play: &Play, budget_bytes: usize) {
        let section = self.write(play, budget_bytes);
        self.deliver(play.tick, &section);
    }

    /// How far off each citizen within `range_m` of the seat is, which is infinite if it is unknown.
    fn errors_m(&self, play: &Play, range_m: f32) -> Vec<f32> {
        let seen: BTreeMap<_, _> = self.scene.reckoned(play.tick.0 as f64).into_iter().collect();
        let near =
            play.city.citizens().filter(|it| play.at(0).distance(it.position.into()) < range_m);
        near.map(|it| {
            seen.get(&it.id).map_or(f32::INFINITY, |pose| flat(pose).distance(it.position.into()))
        })
        .collect()
    }
}

fn walking(citizens: u32) -> Play {
    let mut play = Play::new(&TOWN, scenario("roam", citizens), 1);
    play.inputs.insert(0, Input::of([Order::new(Task::Go(TOWN.details().districts[0].at))]));
    play.run(5);
    play
}

#[test]
fn routes_keep_all_in_view_within_the_tolerance_for_half_the_bytes_of_lines() {
    let mut play = walking(3000);
    let mut wires = [Contracts::Linear, Contracts::All].map(|it| Wire::new(&play, it));
    for step in 0..2400 {
        play.step();
        for wire in &mut wires {
            // The first view is paid for once, and so is not counted.
            wire.bytes *= usize::from(step > 40);
            wire.carry(&play, 1100);
            if play.tick.0 > 120 && play.tick.0.is_multiple_of(20) {
                assert!(wire.errors_m(&play, 118.0).iter().all(|&error_m| error_m < 0.6));
            }
        }
    }
    let known = wires[1].scene.reckoned(play.tick.0 as f64);
    assert!(known.iter().all(|(_, pose)| flat(pose).distance(play.at(0)) < 135.0));
    assert!(2 * wires[1].bytes < wires[0].bytes, "{} and {}", wires[1].bytes, wires[0].bytes);
}

#[test]
fn a_receiver_catches_up_after_loss_and_reordering_and_never_shows_anyone_in_a_wall() {
    for contracts in [Contracts::Linear, Contracts::All] {
        let (mut play, mut dice) = (walking(6000), Seed::from_number(2).dice(0));
        let (mut wire, mut on_the_way) = (Wire::new(&play, contracts), VecDeque::new());
        for step in 0..1000 {
            play.step();
            let (section, is_bad) = (wire.write(&play, 1100), step < 960);
            on_the_way.extend((!is_bad || dice.below(10) > 3).then_some((play.tick, section)));
            while on_the_way.len() > 4 * usize::from(is_bad) {
                let (tick, section) =
                    on_the_way.remove(dice.below(on_the_way.len() as u32) as usize).unwrap();
                wire.deliver(tick, &section);
            }
            // Also if nothing more were ever heard.
            let far = wire.scene.reckoned((play.tick.0 + 300 * (step % 7)) as f64);
            for (id, pose) in wire.scene.poses(play.tick.0 as f64).iter().chain(&far) {
                // A line may touch the very corner of a wall.
                let is_solid = |off: f32| TOWN.grid().ground(flat(pose) + off).is_solid();
                assert!(
                    !(is_solid(0.001) && is_solid(-0.001)),
                    "{contracts:?}: {id:?} is {pose:?}"
                );
            }
        }
        assert!(wire.errors_m(&play, 118.0).iter().all(|&error_m| error_m < 0.6));
    }
}

#[test]
fn a_view_that_does_not_fit_is_told_agents_first_and_then_from_near_to_far() {
    let mut play = walking(6000);
    let mut wire = Wire::new(&play, Contracts::All);
    for _ in 0..10 {
        play.step();
        wire.carry(&play, 200);
    }
    assert!(wire.scene.reckoned(0.0).iter().any(|(id, _)| *id == EntityId(FIRST_AGENT)));
    assert!(wire.errors_m(&play, 25.0).iter().all(|it| it.is_finite()));
    assert!(wire.errors_m(&play, 118.0).iter().filter(|it| it.is_infinite()).count() > 200);
}

#[test]
fn a_bot_senses_the_same_without_reckoning_the_citizens_who_are_far_off() {
    let mut play = walking(3000);
    let mut wire = Wire::new(&play, Contracts::All);
    let mut senses = Urban::predictor(&play.options, Seat(0)).unwrap();
    let (mut sensed, mut counts) = (0, [0; 2]);
    for _ in 0..600 {
        play.step();
        wire.carry(&play, 1100);
        Urban::correct(&mut senses, play.tick, &[]).unwrap();
        let view = play.city.view(Some(Seat(0)));
        let all = wire.scene.reckoned(play.tick.0 as f64);
        let few = Urban::noticed(&senses, &wire.scene, play.tick);
        let seen = Urban::sense(&senses, &view, &all);
        assert_eq!(json!(Urban::sense(&senses, &view, &few)), json!(seen));
        (sensed, counts) =
            (sensed + seen.citizens.len(), [counts[0] + few.len(), counts[1] + all.len()]);
    }
    assert!(sensed > 100 && 2 * counts[0] < counts[1], "{sensed} sensed, {counts:?} reckoned");
}

/// A squad that follows its leader round a wall, among citizens.
fn procession() -> (Map, Play) {
    let map = drawn(90, 40, |x, y| (40..44).contains(&x) && y < 34);
    let mut rules = scenario("escort", 25);
    rules.roles.iter_mut().for_each(|role| role.weapon.at_will = false);
    let mut play = Play::new(&map, rules, 2);
    let across = Vec2::new(if play.at(0).x < 42.0 { 50.0 } else { 34.0 }, 3.0);
    let mut orders = [Order::new(Task::Follow(FIRST_AGENT)); 6];
    orders[0] = Order::new(Task::Go(across));
    play.inputs = [(0, Input::of(orders)), (1, go(play.at(0)))].into();
    (map, play)
}

#[test]
fn a_follower_is_foretold_to_go_where_its_leader_goes() {
    let (_, mut play) = procession();
    let (mut wire, mut bent) = (Wire::new(&play, Contracts::All), 0);
    for _ in 0..500 {
        play.step();
        wire.carry(&play, 1100);
        let [now, later] = [0, 2000].map(|ticks| {
            let poses = wire.scene.reckoned((play.tick.0 + ticks) as f64);
            [0, 3].map(|member| {
                flat(&poses.iter().find(|it| it.0.0 == FIRST_AGENT + member).unwrap().1)
            })
        });
        bent += u32::from(now[0].distance(later[0]) > 10.0 && later[0].distance(later[1]) < 2.5);
    }
    assert!(bent > 200, "a follower is foretold to arrive with its leader at {bent} ticks");
}

#[test]
fn no_bytes_make_a_scene_panic() {
    let (play, mut dice) = (walking(0), Seed::from_number(6).dice(0));
    let (mut scene, mut read) = (Urban::scene(&play.options).unwrap(), 0);
    for tick in 0..20_000 {
        let mut bytes: Vec<_> = (0..dice.below(14)).map(|_| dice.below(256) as u8).collect();
        bytes.iter_mut().take(1).for_each(|first| *first = 0xc0);
        read += u32::from(scene.handle_section(Tick(tick), &bytes).is_ok());
        assert!(scene.poses(tick as f64).iter().all(|(_, pose)| flat(pose).is_finite()));
    }
    assert!(read > 1600, "{read}");
}

/// The browser's tests read the same file. `UPDATE_GENERATED=1` writes it anew.
#[test]
fn sections_and_orders_mean_what_they_always_did() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/city/vectors.json");
    let drawn = |scene: &mut Scene, tick: u64| -> Vec<_> {
        let poses = scene.poses(tick as f64 + 2.5).into_iter();
        poses.map(|(id, it)| (id.0, (flat(&it) * 100.0).round().as_ivec2())).collect()
    };
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        let (map, mut play) = procession();
        let (mut wire, mut frames) = (Wire::new(&play, Contracts::All), Vec::new());
        while play.tick.0 < 400 && !play.city.is_over() {
            play.step();
            let section = wire.write(&play, 1100);
            wire.deliver(play.tick, &section);
            let poses = Some(drawn(&mut wire.scene, play.tick.0))
                .filter(|_| play.tick.0.is_multiple_of(40));
            frames.push(json!([hex::encode(section), poses]));
        }
        let tasks = [
            Task::Hold,
            Task::Go(Vec2::new(300.25, 7.0)),
            Task::Head(std::f32::consts::PI),
            Task::Follow(60_008),
            Task::Attack(70_000),
        ];
        let mut input = Input::of(tasks.map(|task| Order::new(task).running(task != Task::Hold)));
        input.wave = true;
        let orders = hex::encode(Urban::controls(&input).0);
        let vectors = json!({"map": hex::encode(map.to_bytes()), "frames": frames, "input": input, "orders": orders});
        std::fs::write(path, format!("{vectors}\n")).unwrap();
    }
    let vectors: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let bytes = |value: &serde_json::Value| hex::decode(value.as_str().unwrap()).unwrap();
    let map = Map::from_bytes(&bytes(&vectors["map"])).unwrap();
    let mut scene = Scene::new(map.grid().clone(), bastide_urban::TICK);
    for (tick, frame) in (1..).zip(vectors["frames"].as_array().unwrap()) {
        scene.handle_section(Tick(tick), &bytes(&frame[0])).unwrap();
        let poses = json!(drawn(&mut scene, tick));
        assert!(frame[1].is_null() || frame[1] == poses, "at tick {tick}");
    }
    let input: Input = serde_json::from_value(vectors["input"].clone()).unwrap();
    assert_eq!(Urban::input(bastide_netcode::Orders(bytes(&vectors["orders"]))), input);
}
