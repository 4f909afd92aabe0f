//! Real extracts and benchmark grids, from the folder that `REFERENCE_DATA` names.

use bastide_urban::{
    Map,
    map::{problems, route::shortest_m},
};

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
