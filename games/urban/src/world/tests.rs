//! The crowd against measurements of real ones, and against the ant model. `--nocapture` prints the
//! figures.

use bastide_protocol::Seed;
use glam::{Vec2, vec2};

use super::{Citizen, Setting, World, citizen::character, trip::Trip};
use crate::{Map, Scenario, map::Trade, scenario::Boost};

struct Town {
    setting: Setting,
    world: World,
}

impl Town {
    fn new(map: &Map, citizens: u32, seed: u64, change: impl FnOnce(&mut Scenario)) -> Self {
        let mut scenario = Scenario::named("roam").unwrap();
        (scenario.citizens, scenario.items) = (citizens, Default::default());
        change(&mut scenario);
        let setting = Setting::new(map.clone(), scenario, &Seed::from_number(seed)).unwrap();
        Self { world: World::new(&setting), setting }
    }

    /// Citizens who stand in loose rows in a box, and are each sent on their way.
    fn lined_up(
        map: &Map,
        (count, seed): (u32, u64),
        [corner, extent]: [Vec2; 2],
        send: impl Fn(&mut Citizen, &Setting),
    ) -> Self {
        let mut town = Self::new(map, count, seed, |_| {});
        let across = (extent.y * (count as f32 / extent.element_product()).sqrt()).round() as u32;
        let cell = extent / vec2(count as f32 / across as f32, across as f32);
        let dice = &mut Seed::from_number(seed).dice(0);
        for (id, citizen) in (0..).zip(&mut town.world.regions.all_mut()[0].citizens) {
            let astray = [(); 2].map(|()| dice.between([0.3, 0.7]));
            let at = corner
                + (vec2((id / across) as f32, (id % across) as f32) + Vec2::from(astray)) * cell;
            *citizen = Citizen::waking(id, at, [0; 4]);
            citizen.wake(&town.setting, 0);
            send(citizen, &town.setting);
        }
        town
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| drop(self.world.advance(&self.setting, None, true)));
    }
}

#[test]
fn speed_falls_with_density_by_weidmanns_curve() {
    let map = Map::drawn((vec2(200.0, 8.0), 0.5), |_| false, &[]);
    let errors = [0.5, 1.0, 1.5, 2.0, 2.5, 3.0].map(|density: f32| {
        let (count, corridor) = ((density * 8.0 * 100.0) as u32, [Vec2::ZERO, vec2(100.0, 8.0)]);
        let mut town = Town::lined_up(&map, (count, 1), corridor, |citizen, setting| {
            citizen.walk(vec![vec2(199.0, citizen.body().at.y)], character(setting, citizen.id).0);
        });
        town.run(100);
        // For 15 s, in 30 m that neither end of the crowd reaches.
        let mut speeds = Vec::new();
        for _ in 0..30 {
            town.run(10);
            let bodies = town.world.citizens().map(Citizen::body);
            speeds.extend(
                bodies.filter(|it| (40.0..70.0).contains(&it.at.x)).map(|it| it.velocity.x),
            );
        }
        let density = speeds.len() as f32 / 30.0 / (30.0 * 8.0);
        let speed = speeds.iter().sum::<f32>() / speeds.len() as f32;
        let weidmann = 1.34 * (1.0 - (-1.913 * (1.0 / density - 1.0 / 5.4)).exp());
        println!("{density:.2} a m²: {speed:.2} m/s, and Weidmann has {weidmann:.2}");
        speed / weidmann - 1.0
    });
    assert!(errors.iter().all(|error| error.abs() < 0.25), "{errors:?}");
}

/// The experiment of doi:10.34735/ped.2018.1: a gate 0.5 m wide and 1.1 m long, before which 75
/// people wait in a space 5.6 m wide. They passed at 1.15 a second.
#[test]
fn seventy_five_pass_a_narrow_gate_as_people_do_and_lose_patience() {
    let (gate, exit) = (vec2(50.0, 5.05), vec2(5.0, 5.0));
    let is_wall = |at: Vec2| match at - gate {
        off if off.x > 0.0 => !(-2.85..2.75).contains(&off.y),
        off => off.x > -1.1 && off.y.abs() > 0.25,
    };
    let map = Map::drawn((vec2(62.0, 10.0), 0.1), is_wall, &[(Trade::Food, exit)]);
    let flows = [1, 2, 3, 4, 5].map(|seed| {
        let waiting = [gate + vec2(0.3, -2.7), vec2(5.0, 5.4)];
        let mut town = Town::lined_up(&map, (75, seed), waiting, |citizen, setting| {
            citizen.set_out(&Trip { to: exit, centre: Some(0) }, setting, 0);
        });
        let (mut passed, mut is_irritated) = ([None; 75], false);
        while passed.contains(&None) {
            assert!(town.world.step < 3000, "a deadlock with seed {seed}");
            town.run(1);
            for (passed, citizen) in passed.iter_mut().zip(town.world.citizens()) {
                let is_through = citizen.body().at.x < gate.x - 0.5;
                *passed = passed.or(is_through.then_some(town.world.step));
                is_irritated |= citizen.mood.swing[2] > 500;
            }
        }
        assert!(is_irritated);
        74.0 / ((town.world.step - passed.iter().min().unwrap().unwrap()) as f32 * super::STEP_S)
    });
    println!("through the gate, a second: {flows:.2?}");
    assert!(flows.iter().all(|flow| (0.8..=1.5).contains(flow)), "{flows:?}");
}

/// Twelve services in a ring, two of each trade.
fn fair() -> Map {
    use Trade::*;
    let trades = [Food, Commerce, Health, Culture, Transport, Street].repeat(2);
    let at = |index: usize| Vec2::from_angle((30.0 * index as f32).to_radians()) * 80.0 + 100.0;
    let services: Vec<_> =
        trades.into_iter().enumerate().map(|(index, it)| (it, at(index))).collect();
    Map::drawn((Vec2::splat(200.0), 1.0), |_| false, &services)
}

#[test]
fn a_stronger_pheromone_draws_more_of_those_who_prefer_it() {
    let map = fair();
    // The seconds that a citizen spends at the first place to eat: one who likes food, and one who does not.
    let stays = |strength, seed| {
        let mut town = Town::new(&map, 300, seed, |it| {
            (it.services.room, it.services.boosts) =
                ([60, 60], vec![Boost { service: 0, strength }]);
        });
        let likes: Vec<_> = (0..300).map(|id| character(&town.setting, id).1[0] > 0.25).collect();
        let mut stays = [0.0; 2];
        for _ in 0..400 {
            town.run(20);
            for citizen in town.world.citizens().filter(|it| it.host() == Some(0)) {
                let likes_it = likes[citizen.id as usize];
                let peers = likes.iter().filter(|&&it| it == likes_it).count();
                stays[usize::from(!likes_it)] += 1.0 / peers as f32;
            }
        }
        stays
    };
    // Few stay, and they stay long, so one seed alone says little.
    let [plain, strong] = [1.0, 3.0].map(|strength| {
        (1..=12).map(|seed| Vec2::from(stays(strength, seed))).sum::<Vec2>() / 12.0
    });
    println!("seconds there, of those who like it and of the rest: {plain:.1}, then {strong:.1}");
    assert!(strong.x > 1.5 * plain.x && plain.x > 2.0 * plain.y && strong.x > 2.0 * strong.y);
    assert!(strong.x - plain.x > strong.y - plain.y);
}

#[test]
fn an_overfull_centre_grows_and_sheds_its_visitors() {
    let map = fair();
    let [roomy, small] = [[40, 90], [6, 10]].map(|room| {
        let mut town = Town::new(&map, 600, 1, |it| {
            (it.services.room, it.services.boosts) =
                (room, vec![Boost { service: 0, strength: 5.0 }]);
        });
        let count = |_| {
            town.run(100);
            town.world.centres[0]
        };
        (0..120).map(count).skip(30).collect::<Vec<_>>()
    });
    let mean =
        |all: &[super::Centre]| all.iter().map(|it| f32::from(it.present)).sum::<f32>() / 90.0;
    println!("visitors with room for 90: {:.1}, and for 10: {:.1}", mean(&roomy), mean(&small));
    assert!(mean(&roomy) > 30.0);
    assert!(small.iter().any(|it| it.room == 10) && small.iter().any(|it| it.appeal < 50));
    assert!(mean(&small) < 12.0);
}
