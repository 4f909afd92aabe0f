//! Real extracts and benchmark grids, from the folder that `REFERENCE_DATA` names.

use std::io::Read;

use bastide_protocol::Seed;
use bastide_urban::{
    Map, Vec2,
    map::{Grid, Ground, problems, route::shortest_m},
};
use glam::DVec2;

use crate::osm::{self, Osm, cells};

fn read(name: &str) -> Vec<u8> {
    let folder = std::env::var("REFERENCE_DATA").expect("REFERENCE_DATA names the folder");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn import(name: &str) -> Map {
    Map::import(&read(name), "map", None).unwrap()
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn helsinki_is_the_same_from_both_encodings_and_has_open_courtyards() {
    let map = import("osm/Helsinki.osm.pbf");
    assert!(map.to_bytes() == import("osm/Helsinki.osm.gz").to_bytes());
    let (it, network) = (map.details(), map.network());
    assert!((480..=500).contains(&it.buildings) && it.courtyards >= 67 && it.services.len() > 1000);
    // A closed yard is open ground that the streets do not reach.
    let yards = (0..network.count()).filter(|&node| !network.is_in_streets(network.place(node)));
    assert!(yards.count() > 500);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn monaco_and_west_oakland_import_and_fit_a_match() {
    for (name, buildings) in [("monaco.osm.pbf", 23_300..=23_373), ("West-Oakland.osm", 23..=23)] {
        let map = import(&format!("osm/{name}"));
        assert!(buildings.contains(&map.details().buildings), "{name}");
        assert!(map.to_bytes().len() <= bastide_protocol::limits::SCENERY_BYTES);
    }
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn a_cut_off_pbf_is_refused() {
    let bytes = read("osm/Helsinki.osm.pbf");
    for end in [40, 1000, bytes.len() / 2, bytes.len() - 1] {
        let error = Map::import(&bytes[..end], "map", None).unwrap_err().to_string();
        assert!(error.contains("cut off"), "{end}: {error}");
    }
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn every_route_is_as_short_as_the_benchmark_says() {
    let mut count = 0;
    for name in ["grids/Boston_0_256.map", "grids/Paris_1_256.map"] {
        let (map, text) = (import(name), String::from_utf8(read(&format!("{name}.scen"))).unwrap());
        let lengths = text.lines().skip(1).filter_map(|line| line.split_whitespace().last());
        for (problem, length) in problems(&text, map.grid()).unwrap().into_iter().zip(lengths) {
            let found = shortest_m(map.grid(), problem.start, problem.goal).unwrap();
            assert!((found - length.parse::<f64>().unwrap()).abs() < 1e-6, "{problem:?}");
            count += 1;
        }
    }
    assert_eq!(count, 2040);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn helsinki_as_overpass_gives_it_has_the_same_buildings() {
    let mut text = String::new();
    flate2::read::GzDecoder::new(&read("osm/Helsinki.osm.gz")[..])
        .read_to_string(&mut text)
        .unwrap();
    let (helsinki, expected) = (Osm::parse(&text), import("osm/Helsinki.osm.pbf"));
    for has_geometry in [false, true] {
        for text in [helsinki.xml(has_geometry), helsinki.json(has_geometry)] {
            let (map, _) = osm::import(text, None).unwrap();
            assert_eq!(map.details().buildings, expected.details().buildings);
            assert!(map.grid() == expected.grid(), "with geometry: {has_geometry}");
        }
    }
}

/// The metres in a degree of longitude and of latitude, in the middle of a box.
fn degree_m([low, high]: [DVec2; 2]) -> DVec2 {
    let middle = low.midpoint(high).y.to_radians();
    let squash = 1.0 - 0.006_694_38 * middle.sin().powi(2);
    DVec2::new(middle.cos(), 0.993_305_62 / squash) * 111_319.49 / squash.sqrt()
}

/// The share of the whole map's cells in a box whose middles are land or water as on the box's own
/// map. The whole map has these `corners`, and may have larger cells.
fn agreement(bytes: &[u8], whole: &Grid, corners: [DVec2; 2], [from, to]: [Vec2; 2]) -> f64 {
    let [a, b] = [from, to].map(|it| corners[0] + it.as_dvec2() / degree_m(corners));
    let scale = (degree_m([a, b]) / degree_m(corners)).as_vec2();
    let part = osm::import(bytes, Some(&format!("{},{},{},{}", a.x, a.y, b.x, b.y)));
    let is_water = |at: Vec2| match &part {
        Ok((map, _)) => map.grid().ground((at - from) * scale) == Ground::Water,
        Err(error) if error.contains("% is water") => true,
        Err(error) => panic!("{error}"),
    };
    let [first, end] = [whole.cell(from) + 1, whole.cell(to)];
    let cells =
        (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| whole.centre([x, y].into())));
    let same = cells.filter(|&at| is_water(at) == (whole.ground(at) == Ground::Water)).count();
    same as f64 / f64::from((end - first).element_product())
}

/// The agreements of 200 boxes of 150 to 400 m a side, of which three in four hold a shore.
fn agreements(name: &str, corners: [DVec2; 2]) -> Vec<f64> {
    let (bytes, whole) = (read(name), import(name));
    let (grid, extent_m) =
        (whole.grid(), ((corners[1] - corners[0]) * degree_m(corners)).as_vec2());
    assert!(extent_m.abs_diff_eq(grid.extent_m(), grid.cell_m()), "{extent_m}");
    let is_shore = |&(at, it): &(Vec2, Ground)| {
        it == Ground::Water && !matches!(grid.ground(at + 2.0), Ground::Water | Ground::Wall)
    };
    let shore: Vec<_> = cells(&whole).filter(is_shore).map(|(at, _)| at).collect();
    let of_seed = |seed: u64| {
        let mut dice = Seed::from_number(seed).dice(0);
        let [size, share, anywhere] =
            [(); 3].map(|()| Vec2::from([(); 2].map(|()| dice.unit() as f32)));
        let (size, on_shore) = (150.0 + 250.0 * size, shore[dice.below(shore.len() as _) as usize]);
        let held = if seed.is_multiple_of(4) { anywhere * extent_m } else { on_shore };
        let corner = (held - share * size).clamp(Vec2::ZERO, extent_m - size);
        agreement(&bytes, grid, corners, [corner, corner + size])
    };
    std::thread::scope(|scope| {
        let part =
            |first: u64| scope.spawn(move || (first..first + 50).map(of_seed).collect::<Vec<_>>());
        [0, 50, 100, 150].map(part).into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

fn assert_boxes_agree(name: &str, corners: [[f64; 2]; 2]) {
    let mut shares = agreements(name, corners.map(DVec2::from));
    shares.sort_by(f64::total_cmp);
    println!("{name}: the worst box agrees on {:.4}, the median on {:.4}", shares[0], shares[100]);
    assert!(shares[0] >= 0.99, "{:?}", &shares[..10]);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn boxes_of_monaco_have_the_water_of_the_whole() {
    assert_boxes_agree("osm/monaco.osm.pbf", [[7.349, 43.714_987_4], [7.491, 43.77]]);
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn boxes_of_helsinki_have_the_water_of_the_whole() {
    assert_boxes_agree(
        "osm/Helsinki.osm.pbf",
        [[24.935_176_2, 60.164_155], [24.953_414_5, 60.179_113]],
    );
}
