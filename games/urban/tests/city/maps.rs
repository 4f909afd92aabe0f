use std::io::{Read, Write};

use bastide_protocol::Seed;
use bastide_urban::{
    Map, Vec2,
    map::route::shortest_m,
    map::{Ground, problems},
};

use crate::play::{TOWN, drawn};

#[test]
fn a_seed_always_grows_the_same_town_with_all_that_a_town_needs() {
    assert!(Map::named("1").unwrap().grid() == TOWN.grid());
    for seed in 2..8 {
        let map = Map::named(&seed.to_string()).unwrap();
        let (it, network) = (map.details(), map.network());
        assert!(map.grid() != TOWN.grid());
        assert!(it.buildings > 500 && it.services.len() > 100 && it.windows.len() > 10, "{seed}");
        assert!(it.districts.len() >= 15, "{seed}");
        assert!(
            [true, false].iter().all(|&locked| it.doors.iter().any(|door| door.locked == locked))
        );
        // The bridges join both banks.
        let places = it.services.iter().map(|it| it.at).chain(it.districts.iter().map(|it| it.at));
        assert!(places.into_iter().all(|at| network.is_in_streets(at)), "{seed}");
        assert!(it.doors.iter().all(|door| network.is_in_streets(door.inside) != door.locked));
    }
}

#[test]
fn a_map_comes_back_whole_from_its_file() {
    let bytes = TOWN.to_bytes();
    let back = Map::import(&bytes, "ignored", None).unwrap();
    assert_eq!(back.details(), TOWN.details());
    assert!(back.grid() == TOWN.grid() && back.to_bytes() == bytes);
    assert!(back.picture().starts_with(b"\x89PNG"));
}

#[test]
fn a_damaged_or_hostile_file_is_refused_with_its_cause() {
    let bytes = drawn(8, 8, |x, y| x == 3 && y == 3).to_bytes();
    assert!((0..bytes.len()).all(|end| Map::from_bytes(&bytes[..end]).is_err()));
    let mut json = String::new();
    flate2::read::GzDecoder::new(&bytes[14..]).read_to_string(&mut json).unwrap();
    let in_wall = r#""services":[{"trade":"food","name":null,"at":[3.5,3.5]}]"#;
    for (from, to, cause) in [
        ("[8,8]", "[8,9]", "do not fill"),
        ("[8,8]", "[2000000000,2000000000]", "cells; a map has"),
        ("[8,8]", "[-8,-8]", "cells; a map has"),
        ("\"cell_m\":1.0", "\"cell_m\":0.0", "a cell is"),
        ("\"services\":[]", in_wall, "inside a wall"),
        ("\"services\":[]", &in_wall.replace("3.5,3.5", "1e38,-1e38"), "inside a wall"),
        ("drawn", &"n".repeat(49), "a name is over"),
    ] {
        assert!(json.contains(from));
        let mut zip = flate2::write::GzEncoder::new(bytes[..14].to_vec(), Default::default());
        zip.write_all(json.replace(from, to).as_bytes()).unwrap();
        let error = Map::from_bytes(&zip.finish().unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{to}: {error}");
    }
    assert!(Map::from_bytes(b"bastide map 2\n").unwrap_err().to_string().contains("newer release"));
}

const GRID: &str = "type octile\nheight 3\nwidth 4\nmap\n.@..\n...@\n..@.\n";

#[test]
fn a_diagonal_step_needs_both_cells_beside_it() {
    let map = Map::import(GRID.as_bytes(), "grid", None).unwrap();
    let text = "version 1\n0\tmy map\t4\t3\t0\t0\t2\t0\t0\n0 m 4 3 0 1 1 2 0\n0 m 4 3 0 0 3 2 0\n0 m 4 3 0 0 9 9 0\n";
    let problems = problems(text, map.grid()).unwrap();
    let lengths: Vec<_> =
        problems.iter().map(|it| shortest_m(map.grid(), it.start, it.goal)).collect();
    assert_eq!(lengths, [Some(4.0), Some(2f64.sqrt()), None, None]);
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let read = |text: &str| Map::import(text.as_bytes(), "grid", None).map(|map| map.to_bytes());
    for text in [
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        format!("\u{feff}{GRID}\n\n"),
        GRID.to_uppercase().replace(' ', "\t"),
        format!("My map\n\n{}", GRID.replace("height 3\nwidth 4", "width 4\nheight 3")),
    ] {
        assert_eq!(read(&text), read(GRID), "{text}");
    }
    for (from, to, cause) in [
        ("...@\n", "...\n", "line 6 has 3 cells"),
        ("...@\n", "", "it has 2 rows"),
        ("...@", "..x@", "line 6: 'x' is not"),
        ("width 4", "width four", "line 3: the width"),
        ("width 4", "width 9000", "8000 a side"),
        (".", "@", "no ground"),
    ] {
        let error = read(&GRID.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn waypoints_join_what_the_cells_join_by_legs_that_can_be_walked() {
    let mut dice = Seed::from_number(3).dice(0);
    let walls: Vec<_> = (0..50 * 50).map(|_| dice.below(100) < 36).collect();
    let map = drawn(50, 50, |x, y| walls[(50 * y + x) as usize]);
    let (grid, mut joined) = (map.grid(), 0);
    for _ in 0..1500 {
        let [from, to] =
            [(); 2].map(|()| Vec2::from([(); 2].map(|()| dice.below(50) as f32 + 0.5)));
        let shortest_m = shortest_m(grid, grid.cell(from), grid.cell(to));
        let route = map.network().route(from, to);
        assert_eq!(route.is_some(), shortest_m.is_some(), "{from} to {to}");
        if let Some((corners, _)) = route {
            let line = [&[from], &corners[..]].concat();
            assert!(line.array_windows().all(|&[a, b]| grid.reach(a, b) == b), "{line:?}");
            joined += 1;
        }
    }
    assert!(joined > 100);
}

#[test]
fn nobody_slides_into_a_wall_or_through_a_diagonal_one() {
    let (map, mut dice) = (drawn(30, 30, |x, y| x == y), Seed::from_number(4).dice(0));
    let mut at = Vec2::new(20.5, 5.5);
    for _ in 0..50_000 {
        let step =
            Vec2::from([(); 2].map(|()| dice.unit() as f32 - 0.5)) * 2.0 + Vec2::new(-0.05, 0.05);
        at = map.grid().slide(at, step);
        assert!(at.x > at.y && !map.grid().ground(at).is_solid(), "{at}");
    }
    // Pressing east into the wall's other side carries one along it.
    let end = (0..200).fold(Vec2::new(2.5, 5.5), |at, _| map.grid().slide(at, Vec2::X * 0.1));
    assert!(end.y > 9.0, "{end}");
}

#[test]
fn one_sees_through_a_window_and_over_water_but_cannot_walk_there() {
    let (grid, door) = (TOWN.grid(), TOWN.details().doors.iter().find(|it| it.locked).unwrap());
    assert!(!grid.sees(door.outside, door.inside));
    let window = TOWN.details().windows[0];
    let ways =
        (0..16).map(|turn| Vec2::from_angle(turn as f32 / 16.0 * std::f32::consts::PI) * 2.0);
    let through = |way: Vec2| {
        grid.sees(window - way, window + way) && !grid.is_walkable(window - way, window + way)
    };
    assert!(grid.ground(window) == Ground::Window && ways.into_iter().any(through));
    let pond = Map::import(b"type octile\nheight 1\nwidth 3\nmap\n.W.", "pond", None).unwrap();
    let (a, b) = (Vec2::new(0.5, 0.5), Vec2::new(2.5, 0.5));
    assert!(pond.grid().sees(a, b) && pond.network().route(a, b).is_none());
}
