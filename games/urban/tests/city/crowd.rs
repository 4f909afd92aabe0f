use bastide_protocol::{Game, Seed};
use bastide_urban::{Urban, Vec2};

use crate::play::{Play, TOWN, drawn, scenario};

fn places(play: &Play) -> Vec<Vec2> {
    play.city.citizens().map(|citizen| citizen.position.into()).collect()
}

fn mean_speed_mps(play: &Play) -> f32 {
    let speeds = play.city.citizens().map(|citizen| Vec2::from(citizen.velocity).length());
    let moving: Vec<_> = speeds.filter(|&speed| speed > 0.0).collect();
    moving.iter().sum::<f32>() / moving.len() as f32
}

#[test]
fn citizens_visit_services_and_keep_out_of_walls_and_of_each_other() {
    let mut play = Play::new(&TOWN, scenario("roam", 1000), 1);
    let (mut served, mut touching) = (std::collections::HashSet::new(), 0);
    for _ in 0..60 {
        play.run(3);
        let places = places(&play);
        assert!(places.iter().all(|&at| !TOWN.grid().ground(at).is_solid()));
        let is_touched =
            |at: &&Vec2| places.iter().filter(|it| it.distance(**at) < 0.3).count() > 1;
        touching += places.iter().filter(is_touched).count();
        for citizen in play.city.citizens().filter(|citizen| citizen.velocity == [0.0; 2]) {
            let mut services = TOWN.details().services.iter();
            served.extend(
                services
                    .any(|it| it.at.distance(citizen.position.into()) < 6.0)
                    .then_some(citizen.id),
            );
        }
    }
    assert!(served.len() > 400, "{}", served.len());
    assert!(touching < 60, "{touching} of 60,000");
    assert!((1.25..1.45).contains(&mean_speed_mps(&play)));
}

#[test]
fn a_dense_crowd_is_slower_and_does_not_clot() {
    let mut play = Play::new(&drawn(60, 30, |_, _| false), scenario("roam", 2700), 1);
    play.run(60);
    assert!((0.3..1.05).contains(&mean_speed_mps(&play)), "{}", mean_speed_mps(&play));
    let places = places(&play);
    let company = |at: &Vec2| places.iter().filter(|it| it.distance(*at) < 2.0).count();
    let densest = places.iter().map(company).max().unwrap() as f32 / (4.0 * std::f32::consts::PI);
    assert!(densest < 5.4, "{densest}");
}

/// This is what lets the city be cut into regions. The neighbour table has another size too.
#[test]
fn a_citizen_walks_alike_whoever_else_is_far_away() {
    let [mut few, mut many] = [40, 99].map(|count| Play::new(&TOWN, scenario("roam", count), 1));
    let mut undisturbed = [true; 40];
    for _ in 0..600 {
        let all = places(&many);
        for id in 0..40 {
            let disturbs = |other: usize| {
                !undisturbed.get(other).unwrap_or(&false) && all[other].distance(all[id]) < 6.0
            };
            undisturbed[id] &= !(0..99).any(disturbs);
        }
        [&mut few, &mut many].into_iter().for_each(Play::step);
    }
    let (few, many) = (places(&few), places(&many));
    assert!(undisturbed.iter().filter(|it| **it).count() > 15);
    assert!((0..40).all(|id| !undisturbed[id] || few[id] == many[id]));
}

#[test]
fn a_restored_city_has_everyone_where_they_were_and_goes_on() {
    let mut play = Play::new(&TOWN, scenario("roam", 300), 2);
    let goal = TOWN.details().districts[3].at;
    play.inputs.insert(1, crate::play::go(goal));
    play.run(10);
    let (before, at) = (places(&play), play.at(1));
    play.city = Urban::restore(
        &play.options,
        &Seed::from_number(1),
        Urban::VERSION,
        &play.city.save().unwrap(),
    )
    .unwrap();
    assert!(places(&play) == before && play.at(1) == at);
    play.until(400, |play| play.at(1).distance(goal) < 1.0);
    assert!(mean_speed_mps(&play) > 1.2);
}
