//! Files of the kinds that were once misread, or refused for the wrong cause.

use super::*;

fn case(folder: &str, map: &str, line: &str, set: fn(&mut Settings)) -> Result<Track, String> {
    let [map, line] = [map, line].map(|it| fixture(&format!("cases/{folder}/{it}")));
    import_with(map, line, set)
}

fn lap_m(track: Result<Track, String>) -> f32 {
    track.unwrap().course().length_m().round()
}

#[test]
fn null_away_from_the_line_is_harmless() {
    assert_eq!(lap_m(case("heightmap-null", "a.asc", "line.csv", |_| {})), 544.0);
}

#[test]
fn a_grey_picture_saved_as_rgba_is_read() {
    let set = |it: &mut Settings| (it.cell_m, it.level_m) = (Some(10.0), Some(0.25));
    assert_eq!(lap_m(case("heightmap-png-kinds", "a.png", "line.csv", set)), 544.0);
}

#[test]
fn a_transparent_level_is_no_data() {
    let [png, grid] = ["a.png", "a.ref.asc"]
        .map(|it| case("heightmap-png-nodata", it, "line.csv", |it| it.cell_m = Some(10.0)));
    assert_eq!(png, grid);
    assert_refused(png, "no data under the line for 90 m, beginning near 189, 182");
}

#[test]
fn a_spreadsheets_error_is_refused_with_its_row() {
    assert_refused(case("line-error-cell", "hill.asc", "a.csv", |_| {}), "line 5: \"#N/A\"");
}

#[test]
fn columns_are_found_by_their_headings() {
    for folder in ["line-wrong-columns", "line-wrong-columns-refused"] {
        let [found, right] = ["a.csv", "ref.csv"].map(|it| case(folder, "hill.asc", it, |_| {}));
        assert_eq!(found.unwrap(), right.unwrap(), "{folder}");
    }
}

#[test]
fn a_line_in_degrees_asks_for_the_maps_place_and_is_read_with_it() {
    for line in ["a.gpx", "b.csv"] {
        let error = case("line-gps", "hill.asc", line, |_| {}).unwrap_err();
        let offered = error.split("--south-west ").nth(1).unwrap().split([',', ' ']);
        let offered: Vec<f64> = offered.take(2).map(|it| it.parse().unwrap()).collect();
        for corner in [[8.5, 47.3], [offered[0], offered[1]]] {
            let [map, line] = ["hill.asc", line].map(|it| fixture(&format!("cases/line-gps/{it}")));
            let lap_m = lap_m(import_with(map, line, |it| it.south_west = Some(corner)));
            assert!((lap_m - 544.0).abs() < 5.0, "{lap_m}");
        }
    }
}
