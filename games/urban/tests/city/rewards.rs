//! Where an open city's coins, keys and treasure lie.

use bastide_urban::{Item, Map, Vec2, map::syntax::Radius};

use crate::play::{Play, TOWN, drawn, scenario};

fn places(map: &Map, keys: u32, seed: u64, item: Item) -> Vec<Vec2> {
    let mut rules = scenario("roam", 0);
    rules.items.keys = keys;
    let city = Play::seeded(map, rules, 1, seed).city;
    city.items().filter(|it| it.0 == item).map(|it| it.1).collect()
}

#[test]
fn coins_lie_on_integrated_streets_and_treasure_on_segregated_ones() {
    let (syntax, network) = (TOWN.syntax(), TOWN.network());
    let (quantiles, doors) = (syntax.quantiles(Radius::Global), &TOWN.details().doors);
    let rooms = Vec::from_iter(doors.iter().filter(|it| it.locked));
    let quantile = |&at: &Vec2| {
        let door = rooms.iter().find(|door| network.are_joined(door.inside, at));
        assert!(door.is_some() || network.is_in_streets(at), "nobody can get to {at}");
        quantiles[syntax.line_at(TOWN.grid(), door.map_or(at, |it| it.outside)).unwrap()]
    };
    let mean = |places: &[Vec2]| places.iter().map(quantile).sum::<f64>() / places.len() as f64;
    let [coins, keys, treasure] =
        [Item::Coin, Item::Key, Item::Treasure].map(|it| places(&TOWN, 30, 1, it));
    assert_eq!([coins.len(), keys.len(), treasure.len()], [220, 30, rooms.len()]);
    let means = [&coins, &keys, &treasure].map(|it| mean(it));
    assert!(
        means[0] > 0.7 && means[0] > means[1] && means[1] > means[2] && means[2] < 0.2,
        "{means:?}"
    );
    for door in rooms {
        let is_inside = |&at: &Vec2| network.are_joined(door.inside, at);
        assert!(
            coins.iter().chain(&treasure).any(is_inside),
            "a key is wasted at {}",
            door.outside
        );
    }
    assert_ne!(keys, places(&TOWN, 30, 2, Item::Key));
}

#[test]
fn treasure_lies_at_the_end_of_a_winding_track_and_not_halfway() {
    // A lattice, from whose east side a track winds north, east, south and east to (118, 11).
    let track = [
        (60..80, 30..33),
        (77..80, 30..55),
        (77..100, 52..55),
        (97..100, 10..55),
        (97..120, 10..13),
    ];
    let map = drawn(120, 63, |x, y| {
        let is_street = x < 63 && (x % 20 < 3 || y % 20 < 3);
        !is_street && !track.iter().any(|(xs, ys)| xs.contains(&x) && ys.contains(&y))
    });
    let treasure = places(&map, 5, 1, Item::Treasure);
    assert!(
        treasure.len() == 1 && treasure[0].distance(Vec2::new(118.5, 11.5)) < 1.5,
        "{treasure:?}"
    );
}
