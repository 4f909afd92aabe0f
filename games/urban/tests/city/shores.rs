//! Seas, lakes and the ways across them, however an extract cuts them.

use bastide_urban::{
    Map, Vec2,
    map::{Ground, Omission},
};

use crate::osm::{Osm, area_m2, bbox, cells, ground, import, ring};

const COAST: &str = "natural=coastline";
const LAKE: &str = "natural=water";

/// Checks that there is water where `is_water` says and nowhere else, but for half a percent.
#[track_caller]
fn assert_water(map: &Map, is_water: impl Fn(Vec2) -> bool) {
    let wrong = cells(map)
        .filter(|&(at, it)| it != Ground::Bridge && (it == Ground::Water) != is_water(at));
    let (wrong, all) = (wrong.count(), cells(map).count());
    assert!(200 * wrong < all, "{wrong} of {all} cells");
}

fn is_in(at: Vec2, [west, south, east, north]: [i32; 4]) -> bool {
    (west..east).contains(&(at.x as i32)) && (south..north).contains(&(at.y as i32))
}

/// A line from west to east, 150 m from the south.
fn shore(from: i32, to: i32) -> Vec<[i32; 2]> {
    (from..=to).step_by(20).map(|x| [x, 150]).collect()
}

#[test]
fn a_coast_that_ends_short_of_the_edge_goes_straight_on() {
    for (from, to) in [(-100, 500), (20, 380), (-100, 220), (120, 280), (0, 400)] {
        for is_stated in [true, false] {
            let mut osm = Osm::town();
            osm.bounds = osm.bounds.filter(|_| is_stated);
            osm.way(&shore(from, to), COAST);
            let (map, omissions) = osm.import();
            assert_water(&map, |at| at.y < if is_stated { 150.0 } else { 155.0 });
            assert_eq!(omissions.is_empty(), to == 500 || to == 400 && is_stated, "{from}");
        }
    }
}

#[test]
fn a_coast_in_unordered_reversed_repeated_and_missing_pieces_is_one() {
    let mut osm = Osm::town();
    for (from, to) in [(300, 500), (-100, 40), (200, 240), (80, 200), (80, 200)] {
        osm.way(&shore(from, to), COAST);
    }
    osm.way(&[[80, 150], [40, 150]], COAST);
    osm.remove(&[[120, 150], [160, 150], [360, 150]]);
    let (map, omissions) = osm.import();
    assert_water(&map, |at| at.y < 150.0);
    assert_eq!(omissions, [(Omission::Shores, 1)]);
}

#[test]
fn a_coast_that_was_clipped_where_it_leaves_and_returns_has_no_short_cut() {
    let mut osm = Osm::town();
    let west = [[-50, 350], [2, 350], [100, 350], [100, 390], [100, 398]];
    osm.way(&[&shore(-100, 380)[..], &[[398, 150], [900, 150], [900, 900]]].concat(), COAST);
    osm.way(&[[100, 900]].into_iter().chain(west.into_iter().rev()).collect::<Vec<_>>(), COAST);
    osm.nodes.retain(|_, (at, _)| at.iter().all(|it| (0.0..0.00362).contains(it)));
    assert_water(&osm.import().0, |at| at.y < 150.0 || is_in(at, [0, 350, 100, 401]));
}

#[test]
fn islands_are_land_whole_or_not() {
    let (big, small) = ([-200, 200, 600, 600], [100, 40, 200, 120]);
    for missing in [&[][..], &[[200, 80]]] {
        let mut osm = Osm::town();
        osm.way(&ring(big), COAST);
        osm.way(&[[100, 40], [200, 40], [200, 80], [200, 120], [100, 120], [100, 40]], COAST);
        osm.remove(missing);
        assert_water(&osm.import().0, |at| at.y < 200.0 && !is_in(at, small));
    }
}

#[test]
fn a_box_that_no_shore_crosses_is_all_land_or_all_water() {
    let lake = [[-9000, 150], [9000, 150], [9000, -9000], [-9000, -9000], [-9000, 150]];
    for (line, tags) in [(&lake[..2], COAST), (&lake, LAKE)] {
        let mut osm = Osm::town();
        osm.way(line, tags);
        let cut = |area| import(osm.xml(false), Some(&bbox(area)));
        assert_eq!(area_m2(&cut([100, 250, 300, 350]).unwrap().0, Ground::Water), 0.0);
        assert_water(&cut([0, 10, 100, 100]).unwrap().0, |_| true);
        assert_water(&cut([100, 100, 300, 350]).unwrap().0, |at| at.y < 50.0);
        let error = cut([100, 10, 300, 100]).unwrap_err();
        assert!(error.contains("nobody could walk in it: 100% is water"), "{error}");
    }
}

#[test]
fn a_lake_that_lacks_members_is_on_the_side_without_streets() {
    // The town is on a peninsula, which a straight line between the ends would flood.
    let around = [[-50, 900], [-50, 150], [450, 150], [450, 900]];
    for mut line in [shore(-100, 500), shore(40, 360), around.into()] {
        for _ in 0..2 {
            line.reverse();
            let mut osm = Osm::town();
            let (outer, island) = (osm.way(&line, ""), osm.way(&ring([100, 40, 200, 120]), ""));
            osm.multipolygon(&[outer, 900], &[island, 901], LAKE);
            assert_water(&osm.import().0, |at| at.y < 150.0 && !is_in(at, [100, 40, 200, 120]));
        }
    }
}

#[test]
fn a_pond_that_lacks_a_side_stays_a_pond() {
    let mut osm = Osm::town();
    let outer = osm.way(&ring([150, 80, 250, 180])[..4], "");
    osm.multipolygon(&[outer, 900], &[], LAKE);
    let (map, omissions) = osm.import();
    assert_water(&map, |at| is_in(at, [150, 80, 250, 180]));
    assert_eq!(omissions, [(Omission::Shores, 1)]);
}

#[test]
fn a_river_is_between_its_banks_though_its_ends_are_missing() {
    let mut osm = Osm::town();
    osm.way(&[[20, 20], [380, 20]], "highway=residential");
    let banks = [osm.way(&shore(-100, 500), ""), osm.way(&[[-30, 80], [440, 80]], "")];
    osm.multipolygon(&[banks[0], 900, banks[1], 901], &[], "waterway=riverbank");
    assert_water(&osm.import().0, |at| (80.0..150.0).contains(&at.y));
}

#[test]
fn an_island_in_a_lake_is_land_however_it_is_mapped() {
    let (lake, island) = ([50, 20, 350, 180], [100, 40, 200, 120]);
    for (outer, inner, relation) in [
        ("", "", Some(LAKE)),
        (LAKE, "", Some("")),
        (LAKE, "place=islet", Some(LAKE)),
        (LAKE, "place=islet", None),
    ] {
        let mut osm = Osm::town();
        let (outer, inner) = (osm.way(&ring(lake), outer), osm.way(&ring(island), inner));
        relation.into_iter().for_each(|tags| osm.multipolygon(&[outer], &[inner], tags));
        assert_water(&osm.import().0, |at| is_in(at, lake) && !is_in(at, island));
    }
    let mut osm = Osm::town();
    let inner = osm.way(&ring([-50, 150, 450, 450]), "");
    osm.multipolygon(&[900], &[inner], LAKE);
    assert_water(&osm.import().0, |at| at.y < 150.0);
}

#[test]
fn a_scrap_of_coast_floods_no_town() {
    let mut osm = Osm::town();
    osm.way(&[[220, 150], [200, 150]], COAST);
    let (map, omissions) = osm.import();
    assert_eq!(area_m2(&map, Ground::Water), 0.0);
    assert_eq!(omissions, [(Omission::Water, 1)]);
}

#[test]
fn a_town_under_water_is_refused() {
    let mut osm = Osm::town();
    osm.way(&[[500, 150], [-100, 150]], COAST);
    let error = import(osm.xml(false), None).unwrap_err();
    assert!(error.contains("% of its streets are under water"), "{error}");
}

#[test]
fn piers_fords_and_causeways_cross_water_and_tunnels_do_not() {
    let mut osm = Osm::town();
    osm.way(&ring([20, 80, 380, 120]), LAKE);
    osm.way(&[[20, 40], [380, 40]], "waterway=stream");
    osm.way(&[[20, 20], [380, 20]], "waterway=stream tunnel=culvert");
    osm.node([160, 100], "ford=yes");
    let ways = [
        (40, "man_made=pier", Ground::Bridge),
        (80, "highway=track ford=yes", Ground::Road),
        (120, "highway=path embankment=yes", Ground::Path),
        (160, "highway=track", Ground::Road),
        (200, "highway=track tunnel=yes", Ground::Water),
    ];
    ways.iter().for_each(|&(x, tags, _)| _ = osm.way(&[[x, 30], [x, 100], [x, 130]], tags));
    let (map, _) = osm.import();
    for (x, tags, expected) in ways {
        assert_eq!([40, 110].map(|y| ground(&map, [x, y])), [expected; 2], "{tags}");
    }
    assert_eq!(ground(&map, [300, 20]), Ground::Paving);
}

#[test]
fn only_what_is_wholly_under_ground_is_left_out() {
    for (tags, expected) in [
        ("building=yes layer=-1", Ground::Building),
        ("building=yes building:levels=3 building:levels:underground=2", Ground::Building),
        ("building=yes level=-1;0", Ground::Building),
        ("building=yes level=-1;-2", Ground::Paving),
        ("building=yes location=underground", Ground::Paving),
        ("building=parking parking=underground layer=-1", Ground::Paving),
        ("amenity=parking parking=underground", Ground::Paving),
        ("landuse=reservoir covered=yes", Ground::Paving),
    ] {
        let mut osm = Osm::town();
        osm.way(&ring([50, 50, 100, 100]), tags);
        assert_eq!(ground(&osm.import().0, [75, 75]), expected, "{tags}");
    }
}
