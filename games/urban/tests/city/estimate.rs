//! A mission's estimate, and the fair layouts that it chooses.

use bastide_protocol::{Game, Seed};
use bastide_urban::{
    Layout, Map, Options, Scenario, Urban, Vec2,
    estimate::{Estimate, EstimateError, Estimator},
    scenario::{Mission, Mode},
};

use crate::play::{TOWN, drawn, scenario};

fn escort(change: impl FnOnce(&mut Scenario)) -> Scenario {
    let mut escort = scenario("escort", 0);
    change(&mut escort);
    escort
}

fn mission(scenario: &mut Scenario) -> &mut Mission {
    let Mode::Mission(mission) = &mut scenario.mode else { panic!("it is no mission") };
    mission
}

fn estimates(map: &Map, scenario: &Scenario, seats: u32, fair: bool) -> Vec<Estimate> {
    let estimator = Estimator::new(map, scenario, seats).unwrap();
    let layouts = (1..=8).map(|seed| estimator.layout(&Seed::from_number(seed), fair));
    layouts.map(|layout| estimator.estimate(&layout).unwrap()).collect()
}

fn unweighed(seats: u32, change: impl FnOnce(&mut Scenario)) -> Estimate {
    Estimate::mean(&estimates(&TOWN, &escort(change), seats, false))
}

#[test]
fn whatever_helps_red_brings_fewer_home() {
    let usual = unweighed(3, |_| {});
    let harder = [
        ("no guards", unweighed(2, |_| {})),
        ("damage", unweighed(3, |it| it.roles[1].weapon.damage = 50)),
        ("reach", unweighed(3, |it| it.roles[1].weapon.reach_m = 60.0)),
        ("slow travellers", unweighed(3, |it| it.roles[0].walk_mps = 1.0)),
        ("time", unweighed(3, |it| it.time_limit_s = 280)),
        ("no fog", unweighed(3, |it| mission(it).fog = false)),
        ("one haven", unweighed(3, |it| mission(it).havens = 1)),
    ];
    for (what, estimate) in harder {
        assert!(estimate.home < usual.home - 0.1 && estimate.win < usual.win, "{what}");
    }
    assert!(unweighed(3, |it| it.roles[1].squad = 4).home > usual.home + 0.5);
}

#[test]
fn against_no_fire_all_get_home_in_the_time_that_the_way_takes_unless_that_is_too_long() {
    let corridor = drawn(2000, 6, |_, _| false);
    let estimator =
        Estimator::new(&corridor, &escort(|it| it.roles[1].weapon.damage = 0), 2).unwrap();
    let over = |way_m: f32| {
        let layout = Layout::new(Vec2::new(10.0, 3.0), vec![Vec2::new(10.0 + way_m, 3.0)]);
        estimator.estimate(&layout).unwrap()
    };
    let (near, far) = (over(412.0), over(1900.0));
    assert!(near.home > 5.99 && near.win > 0.99, "{}", near.home);
    assert!((near.time_s - 200.0).abs() < 15.0, "{}", near.time_s);
    assert!(far.late > 5.9 && far.win < 0.02, "{}", far.late);
}

#[test]
fn losses_fall_at_the_only_bridge_and_a_way_round_saves_most() {
    // A wall across the map, with a gap where the interceptors wait, and perhaps one far from them.
    let estimate = |has_way_round: bool| {
        let is_gap = |y| (20..30).contains(&y) || (has_way_round && (110..120).contains(&y));
        let map = drawn(420, 140, |x, y| (100..385).contains(&x) && !is_gap(y));
        let layout = Layout::new(Vec2::new(20.0, 60.0), vec![Vec2::new(405.0, 66.0)]);
        Estimator::new(&map, &escort(|_| {}), 3).unwrap().estimate(&layout).unwrap()
    };
    let (forced, free) = (estimate(false), estimate(true));
    let in_gap = forced.places.iter().filter(|it| (100.0..385.0).contains(&it.at.x));
    assert!(in_gap.map(|it| it.lost).sum::<f32>() > 0.8 * forced.downed());
    assert!(forced.home < 1.0 && free.home > forced.home + 1.0, "{} {}", forced.home, free.home);
}

#[test]
fn every_traveller_is_accounted_for_on_maps_of_any_shape() {
    let maps = [
        drawn(1, 1, |_, _| false),
        drawn(700, 1, |_, _| false),
        drawn(300, 300, |_, _| false),
        drawn(200, 200, |x, y| y % 4 == 3 && x != if y % 8 == 3 { 0 } else { 199 }),
        drawn(200, 200, |x, y| (x * x * 31 + y * y * 17 + x * y) % 7 < 2),
    ];
    for (index, map) in maps.iter().enumerate() {
        let scenario = escort(|it| mission(it).havens = 4 - index as u32 % 4);
        let estimator = Estimator::new(map, &scenario, 2 + index as u32).unwrap();
        let layout = estimator.layout(&Seed::from_number(1), true);
        let estimate = estimator.estimate(&layout).unwrap();
        let all = estimate.home + estimate.late + estimate.downed();
        assert!((all - estimate.travellers as f32).abs() < 0.01, "map {index}: {all}");
        assert!((0.0..=1.0).contains(&estimate.win), "map {index}");
        assert!((0.0..=600.1).contains(&estimate.time_s), "map {index}");
    }
}

#[test]
fn chosen_layouts_are_fair_for_the_seats_that_play_where_unweighed_ones_are_not() {
    let bias = |seats, fair| {
        let estimates = estimates(&TOWN, &escort(|_| {}), seats, fair);
        estimates.iter().map(|it| (it.win - 0.5).abs()).sum::<f32>() / estimates.len() as f32
    };
    assert!(bias(2, false) > 0.15 && bias(3, false) > 0.15);
    assert!(bias(2, true) < 0.08 && bias(3, true) < 0.05, "{} {}", bias(2, true), bias(3, true));
}

#[test]
fn where_the_streets_wind_the_havens_come_nearer() {
    // A serpentine, in which 200 m as the crow flies is 2 km on foot.
    let map = drawn(120, 400, |x, y| y % 10 == 9 && x / 10 != if y % 20 == 9 { 0 } else { 11 });
    let scenario = escort(|it| mission(it).distance_m = 250.0);
    let time_s = |fair| Estimate::mean(&estimates(&map, &scenario, 3, fair)).time_s;
    assert!(time_s(false) > 550.0 && time_s(true) < 450.0, "{} {}", time_s(false), time_s(true));
}

#[test]
fn a_match_gets_the_chosen_layout_unless_its_options_say_otherwise() {
    let mut options = Options::on(TOWN.clone(), escort(|_| {}));
    assert!(serde_json::to_value(&options).unwrap().get("fair").is_none());
    let estimator = Estimator::new(&TOWN, &escort(|_| {}), 3).unwrap();
    let mut starts = Vec::new();
    for (seed, fair) in
        (1..=6).flat_map(|it| [true, false].map(|fair| (Seed::from_number(it), fair)))
    {
        options.fair = fair;
        let layout = Urban::new(&options, 3, &seed).unwrap().view(None).progress.layout.unwrap();
        assert_eq!(layout, estimator.layout(&seed, fair));
        assert!((layout.havens[0].distance(layout.start) - 560.0).abs() < 30.0);
        starts.extend((!starts.contains(&layout.start)).then_some(layout.start));
    }
    assert!(starts.len() > 8);
    assert_eq!(serde_json::to_value(&options).unwrap()["fair"], false);
}

#[test]
fn what_cannot_be_estimated_is_refused() {
    let refusal = |name, seats| Estimator::new(&TOWN, &scenario(name, 0), seats).err();
    assert_eq!(refusal("protest", 2), Some(EstimateError::NoMission));
    assert_eq!(refusal("escort", 1), Some(EstimateError::Seats { fewest: 2, most: 6 }));
    let estimator = Estimator::new(&drawn(40, 40, |x, _| x == 30), &escort(|_| {}), 3).unwrap();
    let to = |havens| estimator.estimate(&Layout::new(Vec2::splat(5.0), havens)).err();
    assert_eq!(to(Vec::new()), Some(EstimateError::Havens(0)));
    for haven in [Vec2::new(30.5, 5.0), Vec2::new(35.0, 5.0), Vec2::splat(1e30), Vec2::NAN] {
        assert!(matches!(to(vec![haven]), Some(EstimateError::OffStreets { .. })), "{haven}");
    }
}
