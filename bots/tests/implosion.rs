//! The map from a city's streets to a space without obstacles.

use bastide_bots::urban::{Implosion, ImplosionError, Style, trial};
use bastide_protocol::{Dice, Seed};
use bastide_urban::{Map, Options, Scenario, Vec2};

/// Cells of a metre, with a wall wherever `is_wall` says of a column and a row from the south.
fn drawn([width, height]: [i32; 2], mut is_wall: impl FnMut(i32, i32) -> bool) -> Map {
    let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
    for y in (0..height).rev() {
        text.extend((0..width).map(|x| if is_wall(x, y) { '@' } else { '.' }).chain(['\n']));
    }
    Map::import(text.as_bytes(), "drawn", None).unwrap()
}

/// A cup that is open to the west.
fn cup() -> Map {
    let within = |x, y, [left, right, low, high]: [i32; 4]| {
        (left..right).contains(&x) && (low..high).contains(&y)
    };
    drawn([80, 60], |x, y| within(x, y, [20, 50, 15, 45]) && !within(x, y, [20, 48, 17, 43]))
}

fn somewhere(map: &Map, dice: &mut Dice) -> Vec2 {
    let grid = map.grid();
    let mut points = std::iter::repeat_with(|| {
        Vec2::new(dice.unit() as f32, dice.unit() as f32) * grid.extent_m()
    });
    points.find(|&it| grid.is_free(it) && map.network().is_in_streets(it)).unwrap()
}

fn assert_joins(map: &Map, implosion: &Implosion, [from, to]: [Vec2; 2]) {
    let path = implosion.path(from, to).unwrap_or_else(|| panic!("no path from {from} to {to}"));
    assert_eq!([path[0], path[path.len() - 1]], [from, to]);
    for &[a, b] in path.array_windows() {
        assert_eq!(map.grid().reach(a, b), b, "a wall is crossed between {from} and {to}");
    }
}

fn assert_sound(map: &Map, pairs: usize) -> Implosion {
    let (implosion, mut dice) = (Implosion::of(map).unwrap(), Seed::from_number(1).dice(0));
    assert_eq!(implosion.folds(), 0);
    (0..pairs)
        .for_each(|_| assert_joins(map, &implosion, [(); 2].map(|()| somewhere(map, &mut dice))));
    implosion
}

#[test]
fn every_point_of_a_town_comes_back_from_its_image_and_no_path_crosses_a_wall() {
    let (map, mut dice) = (Map::named("millbrook").unwrap(), Seed::from_number(2).dice(0));
    let implosion = assert_sound(&map, 1000);
    for _ in 0..2000 {
        let point = somewhere(&map, &mut dice);
        match implosion.implode(point) {
            Some(image) => assert!(implosion.explode(image).unwrap().distance(point) < 1e-3),
            None => assert_eq!(map.grid().room_m(point), 0.0, "{point} has no image"),
        }
    }
}

#[test]
fn a_straight_line_of_images_is_an_unbroken_curve_and_is_the_path() {
    let (map, [from, to]) = (cup(), [Vec2::new(40.3, 31.7), Vec2::new(70.1, 28.4)]);
    let implosion = Implosion::of(&map).unwrap();
    let [start, goal] = [from, to].map(|it| implosion.implode(it).unwrap());
    let at = |share: f64| implosion.explode(start.lerp(goal, share)).unwrap();
    // Halving a stretch for long enough brings its ends together only if there is no jump in it.
    let (mut stretches, mut curve) = (vec![[0.0, 1.0]], vec![from]);
    while let Some([early, late]) = stretches.pop() {
        if at(early).distance(at(late)) < 0.05 {
            curve.push(at(late));
        } else {
            assert!(late - early > 1e-12, "it jumps at {}", at(early));
            stretches.extend([[early.midpoint(late), late], [early, early.midpoint(late)]]);
        }
    }
    assert!(curve.iter().all(|&it| map.grid().is_free(it)));
    for corner in implosion.path(from, to).unwrap() {
        assert!(curve.iter().any(|it| it.distance(corner) < 0.5), "{corner} is off the curve");
    }
}

#[test]
fn near_points_have_near_images_and_all_of_an_obstacles_edge_has_one() {
    let implosion = Implosion::of(&cup()).unwrap();
    let image = |x: f32, y: f32| implosion.implode(Vec2::new(x, y)).unwrap();
    for step in 0..7000 {
        let x = 5.0 + step as f32 / 100.0;
        assert!(image(x, 10.0).distance(image(x + 0.01, 10.0)) < 0.005, "it jumps at {x}");
    }
    let &[cup] = implosion.obstacles() else { panic!("there is one obstacle") };
    for [x, y] in [[50.4001, 30.0], [47.5999, 30.0], [30.0, 14.5999], [19.5999, 44.0]] {
        assert!(image(x, y).distance(cup) < 0.01 * image(60.0, 30.0).distance(cup), "{x} {y}");
    }
    assert_eq!(implosion.implode(Vec2::new(49.0, 30.0)), None);
    assert_eq!(implosion.explode(cup + 3.0), None);
}

#[test]
fn it_leads_out_of_a_cup_in_which_a_plain_pull_is_trapped() {
    let (map, [from, to]) = (cup(), [Vec2::new(30.0, 25.0), Vec2::new(70.0, 30.0)]);
    let pulled =
        (0..2000).fold(from, |at, _| map.grid().slide(at, (to - at).clamp_length_max(0.5)));
    assert!(pulled.x < 48.0, "{pulled}");
    assert_joins(&map, &Implosion::of(&map).unwrap(), [from, to]);
}

#[test]
fn a_dead_end_thousands_of_times_longer_than_wide_does_not_fold() {
    // A block in the open, with one corridor that winds through all of it.
    let is_corridor = |x: i32, y: i32| {
        let turn = if y % 4 == 2 { 5 } else { 103 };
        (5..104).contains(&x) && y < 104 && (y % 2 == 1 || x == turn)
    };
    let in_block = |it| (4..105).contains(&it);
    let map = drawn([109, 109], |x, y| in_block(x) && in_block(y) && !is_corridor(x, y));
    let implosion = assert_sound(&map, 200);
    assert_joins(&map, &implosion, [Vec2::new(50.5, 103.5), Vec2::new(1.5, 107.5)]);
}

#[test]
fn odd_maps_are_imploded_too() {
    let mut dice = Seed::from_number(3).dice(0);
    for (map, obstacles) in [
        (drawn([1, 1], |_, _| false), Some(0)),
        (drawn([300, 1], |_, _| false), Some(0)),
        (drawn([200, 200], |_, _| false), Some(0)),
        (drawn([3, 3], |x, y| (x, y) == (1, 1)), Some(1)),
        // A river with one bridge, a fence from the edge, and cells that touch by their corners.
        (drawn([60, 60], |x, y| (25..35).contains(&y) && x != 50), Some(0)),
        (drawn([60, 60], |x, y| x == 30 && y < 58), Some(0)),
        (drawn([20, 20], |x, y| x == y && (3..17).contains(&x)), Some(1)),
        (drawn([80, 80], |_, _| dice.chance(0.35)), None),
    ] {
        let found = assert_sound(&map, 100).obstacles().len();
        assert!(obstacles.is_none_or(|it| it == found), "{found} obstacles, not {obstacles:?}");
    }
}

#[test]
fn there_is_no_path_to_a_wall_a_closed_yard_or_nowhere() {
    let map = drawn([40, 40], |x, y| (x - 20).abs().max((y - 20).abs()) == 5);
    let (implosion, from) = (Implosion::of(&map).unwrap(), Vec2::splat(3.0));
    for to in [Vec2::splat(15.5), Vec2::splat(20.5), Vec2::splat(-4.0), Vec2::NAN, Vec2::MAX] {
        assert_eq!(implosion.path(from, to), None, "{to}");
    }
    assert_joins(&map, &implosion, [from, from]);
}

#[test]
fn a_map_with_too_many_corners_is_refused() {
    let map = drawn([700, 700], |x, y| x % 2 == 1 && y % 2 == 1);
    assert_eq!(Implosion::of(&map).err(), Some(ImplosionError::TooManyCorners));
}

#[test]
fn an_imploding_squad_walks_otherwise_among_obstacles_and_gets_home() {
    let blocks = drawn([240, 160], |x, y| x % 20 > 7 && y % 20 > 7);
    let mut options = Options::on(blocks, Scenario::named("escort").unwrap());
    options.citizens = Some(0);
    let roles = options.rules.iter_mut().flat_map(|rules| &mut rules.roles);
    roles.for_each(|role| role.weapon.damage = 0);
    let [plain, imploding] = [Style::Squad, Style::Imploding]
        .map(|blue| trial(&options, &[blue, Style::Beeline], &Seed::from_number(1)).unwrap());
    assert_eq!(imploding.home(), 6);
    assert_ne!(imploding.spread_m, plain.spread_m);
}
