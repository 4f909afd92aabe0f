//! The city in many regions is the city in one.

use std::{collections::BTreeSet, sync::Arc};

use bastide_netcode::{
    RealTime,
    region::{Holder, RegionCounts, Sharding, Workers},
};
use bastide_protocol::{Area, Dice, Digest, Game, Seat, Seed};
use bastide_testkit::SimulatedTenants;
use bastide_urban::{Event, FIRST_AGENT, Input, Map, Order, SQUAD, Scenario, Task, Urban, Vec2};

use crate::play::{Play, TOWN, drawn, scenario};

struct Threads(usize);

impl Workers for Threads {
    fn count(&self) -> usize {
        self.0
    }

    fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            (1..self.0).for_each(|worker| drop(scope.spawn(move || job(worker))));
            job(0);
        });
    }
}

fn shard(play: &mut Play, hot_load: u32, workers: usize) {
    let sharding =
        Sharding::default().with_hot_load(hot_load).with_workers(Arc::new(Threads(workers)));
    play.city.region_tree().unwrap().set_sharding(sharding);
}

fn regions(play: &mut Play) -> Vec<(Area, u32, usize)> {
    play.city.region_tree().unwrap().regions().collect()
}

fn whim(dice: &mut Dice, play: &Play, seats: u32) -> Input {
    let agents: Vec<_> = play.city.agents().collect();
    let mut order = || {
        let near = dice.pick(&agents).map_or(Vec2::ZERO, |it| it.at);
        let id = FIRST_AGENT + dice.below(seats) * SQUAD;
        let task = match dice.below(6) {
            0 => Task::Head(dice.between([0.0, 6.0])),
            1 => Task::Follow(id),
            2 | 3 => Task::Attack(id),
            4 => Task::Go(
                dice.pick(&play.options.furnished().unwrap().details().doors)
                    .map_or(near, |it| it.inside),
            ),
            _ => Task::Go(near + Vec2::from_angle(dice.between([0.0, 6.0])) * 60.0),
        };
        Order::new(task).running(dice.chance(0.7))
    };
    let mut input = Input::of([(); 8].map(|()| order()));
    (input.wave, input.drink) = (dice.chance(0.3), true);
    input
}

/// Plays the same random orders in one region and in many, whose borders keep moving. What is saved
/// holds every citizen, item and agent once, so equal hashes mean that none is lost or doubled.
fn compare(map: &Map, rules: Scenario, seats: u32, seed: u64) -> Vec<Event> {
    let citizens = rules.citizens as usize;
    let [mut one, mut many] = [(); 2].map(|()| Play::new(map, rules.clone(), seats));
    let (mut dice, hash) =
        (Seed::from_number(seed).dice(0), |play: &Play| Digest::of(play.city.save().unwrap()));
    shard(&mut one, u32::MAX, 1);
    for (seat, lag_ms) in (0..seats).zip([600, 30, 300, 0].into_iter().cycle()) {
        [&mut one, &mut many].into_iter().for_each(|play| play.set_lag(seat, lag_ms));
    }
    for tick in 0..1500 {
        if tick % 250 == 0 {
            shard(&mut many, [15, 40, 5000, 10, 200, 25][tick / 250], 1 + dice.below(3) as usize);
        }
        for seat in 0..seats {
            if dice.below(60) == 0 {
                let mut input = whim(&mut dice, &one, seats);
                // The first two keep up a feud, so that there are fights to arbitrate.
                if seat < 2 {
                    input.orders[0].task = Task::Attack(FIRST_AGENT + (1 - seat) * SQUAD);
                }
                one.inputs.insert(seat, input.clone());
                many.inputs.insert(seat, input);
            }
        }
        one.step();
        many.step();
        assert_eq!(hash(&one), hash(&many), "seed {seed}, tick {tick}");
        assert!(many.city.citizens().map(|it| it.id.0 as usize).eq(0..citizens));
        assert!(many.city.agents().is_sorted_by(|a, b| a.id < b.id));
    }
    let counts = many.city.region_tree().unwrap().take_counts();
    assert!(counts.splits > 15 && counts.merges > 3 && counts.hand_overs > 500, "{counts:?}");
    assert_eq!(
        (regions(&mut one).len(), &one.events, &one.actions),
        (1, &many.events, &many.actions)
    );
    one.events
}

#[test]
fn a_crowded_yard_has_the_same_hash_in_many_regions_through_fights_and_finds() {
    for seed in 0..3 {
        let mut rules = scenario("roam", 400);
        rules.items.return_s = 5.0;
        let events = compare(&drawn(110, 90, |x, y| x % 20 > 16 && y % 15 > 5), rules, 24, seed);
        assert!(events.iter().any(|it| matches!(it, Event::Beaten { .. })));
        assert!(events.iter().any(|it| matches!(it, Event::Found { .. })));
        assert!(events.iter().any(|it| matches!(it, Event::Arbitrated(_))));
    }
}

#[test]
fn so_has_a_town_that_is_wider_than_anyone_sees() {
    let mut rules = scenario("roam", 800);
    rules.items.keys = 2000;
    let events = compare(&TOWN, rules, 60, 3);
    assert!(events.iter().any(|it| matches!(it, Event::Greeted { scores: true, .. })));
}

#[test]
fn so_has_a_protest() {
    let events =
        compare(&drawn(110, 90, |x, y| x % 20 > 16 && y % 15 > 5), scenario("protest", 400), 4, 5);
    assert!(events.iter().any(
        |it| matches!(it, Event::Counted { crowd } if crowd.watching > 0 && crowd.fleeing > 0)
    ));
}

#[test]
fn so_has_a_mission_under_fog() {
    let events =
        compare(&drawn(260, 120, |x, y| x % 20 > 16 && y % 15 > 5), scenario("escort", 400), 3, 4);
    assert!(events.iter().any(|it| matches!(it, Event::Downed { .. })));
}

/// Plays the same random orders in one region and across up to four nodes, which come and go. Faults
/// strike in the ticks that `is_risky` names, and `check` sees both cities after each tick.
fn span(seed: u64, is_risky: fn(u64) -> bool, check: fn(&Play, &Play)) -> RegionCounts {
    let (map, seats) = (drawn(110, 90, |x, y| x % 20 > 16 && y % 15 > 5), 16);
    let [mut one, mut many] = [(); 2].map(|()| Play::new(&map, scenario("roam", 300), seats));
    let (options, mut dice) = (one.options.clone(), Seed::from_number(seed).dice(0));
    let make = move || Urban::tenant(&options, &Seed::from_number(1), Sharding::default()).unwrap();
    let (tenants, mut most) =
        (Arc::new(SimulatedTenants::new(Seed::from_number(seed).dice(1), make)), 0);
    for tick in 1..=1500 {
        let phase = (tick as usize - 1) / 300;
        tenants.set([2, 3, 1, 0, 3][phase], if is_risky(tick) { 0.01 } else { 0.0 });
        let sharding = Sharding::default().with_hot_load([20, 100, 400, 30, 10][phase]);
        many.city.region_tree().unwrap().set_sharding(sharding.with_tenants(tenants.clone()));
        if dice.chance(0.3) {
            let (seat, input) = (dice.below(seats), whim(&mut dice, &one, seats));
            one.inputs.insert(seat, input.clone());
            many.inputs.insert(seat, input);
        }
        one.step();
        many.step();
        check(&one, &many);
        most = most
            .max(many.city.region_tree().unwrap().holders().collect::<BTreeSet<Holder>>().len());
    }
    let counts = many.city.region_tree().unwrap().take_counts();
    assert!(most == 4 && counts.merges > 0 && counts.leases > 20, "{most} nodes, {counts:?}");
    counts
}

fn is_the_same(one: &Play, many: &Play) {
    assert!(one.city.agents().eq(many.city.agents()), "tick {}", one.tick);
    assert!((&one.events, &one.actions) == (&many.events, &many.actions));
    if one.tick.0.is_multiple_of(5) {
        assert!(one.city.save() == many.city.save(), "tick {}", one.tick);
        assert!(one.city.citizens().eq(many.city.citizens()), "tick {}", one.tick);
    }
}

#[test]
fn a_city_across_nodes_is_the_city_in_one_region() {
    assert_eq!(span(0, |_| false, is_the_same).recalls, 0);
}

#[test]
fn so_it_is_when_nodes_fail_just_after_a_muster() {
    assert!(span(1, |tick| tick % 5 == 1, is_the_same).recalls > 5);
}

#[test]
fn nothing_is_lost_or_doubled_when_they_fail_at_any_time() {
    let is_whole = |one: &Play, many: &Play| {
        assert!(many.city.citizens().map(|it| it.id.0).eq(0..300));
        assert_eq!(many.city.item_count(), one.city.item_count());
        assert!(many.city.agents().is_sorted_by(|a, b| a.id < b.id));
        assert!((0..16).all(|seat| many.city.speak(Seat(seat)).is_some()), "an agent is lost");
    };
    assert!(span(2, |_| true, is_whole).recalls > 20);
}

#[test]
fn a_city_saved_in_many_regions_is_restored_whole() {
    let mut play = Play::new(&TOWN, scenario("roam", 500), 5);
    shard(&mut play, 40, 1);
    play.run(10);
    let saved = play.city.save().unwrap();
    let restored =
        Urban::restore(&play.options, &Seed::from_number(1), Urban::VERSION, &saved).unwrap();
    assert!(regions(&mut play).len() > 10 && restored.save().unwrap() == saved);
    assert!(restored.agents().eq(play.city.agents()));
}

#[test]
fn regions_settle_and_neighbours_have_different_workers() {
    let mut play = Play::new(&TOWN, scenario("roam", 3000), 1);
    shard(&mut play, 200, 6);
    play.run(10);
    let all = regions(&mut play);
    assert_eq!(all.iter().map(|it| it.1).sum::<u32>(), 3001);
    assert!(all.len() >= 15 && all.iter().all(|it| it.1 < 220));
    for (index, (a, _, worker)) in all.iter().enumerate() {
        for (b, ..) in all[..index].iter().filter(|it| it.2 == *worker) {
            let [x, y] =
                [0, 1].map(|axis| a.max[axis].min(b.max[axis]) - a.min[axis].max(b.min[axis]));
            assert!(x.min(y) < 0.0 || x.max(y) == 0.0, "{a:?} and {b:?}");
        }
    }
    shard(&mut play, 200, 1);
    let mut gone = Vec::new();
    for _ in 0..120 {
        let before = regions(&mut play);
        play.run(1);
        let after: Vec<_> = regions(&mut play).into_iter().map(|it| it.0).collect();
        assert!(after.iter().all(|area| !gone.contains(area)), "a border has come back");
        gone.extend(before.into_iter().map(|it| it.0).filter(|area| !after.contains(area)));
    }
}

#[test]
fn under_fog_the_loads_do_not_count_agents() {
    let mut play = Play::new(&TOWN, scenario("escort", 50), 3);
    play.run(5);
    assert_eq!(regions(&mut play)[0].1, 50);
}
