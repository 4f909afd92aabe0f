//! One hill as GDAL writes it, with lines that PROJ placed. `fixtures/gdal/make.py` makes them.

use super::*;

fn import_fixture(name: &str, set: impl FnOnce(&mut Settings)) -> Result<Track, String> {
    let lines: serde_json::Value = serde_json::from_slice(&fixture("gdal/lines.json")).unwrap();
    let line = format!("lon,lat\n{}", lines[name].as_str().unwrap().replace(' ', "\n"));
    import_with(fixture(&format!("gdal/{name}")), line, set)
}

/// The hill and the line in plain metres.
fn expected() -> Track {
    let height_m = |index: usize| {
        let (x, y) = ((index % 60) as f64 * 5.0 - 147.5, 147.5 - (index / 60) as f64 * 5.0);
        format!("{} ", 4.0 * (x / 35.0).sin() + 3.0 * (y / 30.0).cos() + y / 50.0)
    };
    let heights: String = (0..3600).map(height_m).collect();
    let map = format!("ncols 60 nrows 60 xllcorner -150 yllcorner -150 cellsize 5\n{heights}");
    let angles = (0..12).map(|it| f64::from(it) * TAU / 12.0);
    let line: Vec<_> = angles.map(|it| [80.0 * it.sin(), -45.0 * it.cos()]).collect();
    import(map, plain(&line)).unwrap()
}

/// Half a cell's shift makes a difference of a metre.
fn assert_are_the_hill(names: &str, set: impl Fn(&mut Settings)) {
    let expected = expected();
    for name in names.split_whitespace() {
        let track = import_fixture(name, &set).unwrap_or_else(|why| panic!("{name}: {why}"));
        let difference_m = difference_m(&track, &expected);
        assert!(difference_m < 0.2, "{name} differs by {difference_m} m");
    }
}

#[test]
fn a_geotiff_reads_the_same_however_its_cells_are_stored() {
    let names = "strips.tif lzw-tiles.tif deflate-big.tif int16.tif uint16.tif int32.tif cloud.tif \
                 bands.tif planes.tif point.tif turned.tif south-up.tif";
    assert_are_the_hill(names, |_| {});
}

#[test]
fn a_line_in_degrees_finds_its_place_in_any_coordinate_system() {
    let names = "degrees.tif degrees.asc antimeridian.tif nad83.tif web-mercator.tif utm-south.tif \
                 britain.tif switzerland.tif netherlands.tif france.tif europe.tif new-zealand.tif \
                 feet.tif feet-band.tif";
    assert_are_the_hill(names, |_| {});
}

#[test]
fn what_a_file_does_not_say_is_asked_for() {
    type Set = fn(&mut Settings);
    let cases: [(&str, &str, Set); 5] = [
        ("feet-unsaid.tif", "--level-m 0.3048", |it| it.level_m = Some(0.3048)),
        ("britain.asc", "--crs", |it| it.crs = Some("EPSG:27700".into())),
        ("no-code.tif", "no EPSG code", |it| {
            it.crs = Some("+proj=tmerc +lon_0=8 +x_0=1000 +datum=WGS84".into());
        }),
        ("terrarium.tif", "--rgb", |it| it.rgb = Some(RgbEncoding::Terrarium)),
        ("terrain-rgb.tif", "--rgb", |it| it.rgb = Some(RgbEncoding::TerrainRgb)),
    ];
    for (name, cause, set) in cases {
        assert_refused(import_fixture(name, |_| {}), cause);
        assert_are_the_hill(name, set);
    }
}

#[test]
fn a_geotiff_that_cannot_work_is_refused_with_its_cause() {
    assert_refused(import_fixture("zstd.tif", |_| {}), "compressed with ZSTD");
    assert_refused(import_fixture("sparse.tif", |_| {}), "no data under the line");
    assert_refused(import_fixture("sparse.tif", |_| {}), "near longitude 8.49");
    assert_refused(import_fixture("strips.tif", |it| it.south_west = Some([8.0, 47.0])), "its own");
    assert_refused(import_fixture("strips.tif", |it| it.crs = Some("EPSG:1".into())), "EPSG:1 ");
    assert_refused(import_fixture("strips.tif", |it| it.crs = Some("2000".into())), "+towgs84");
    let elsewhere = import(fixture("gdal/britain.tif"), fixture("cases/line-gps/a.gpx"));
    assert_refused(
        elsewhere,
        "line 3: the point at longitude 8.503533, latitude 47.301081 is outside",
    );
}

#[test]
fn a_damaged_geotiff_never_panics_and_a_cut_one_is_refused() {
    let (whole, line) = (fixture("gdal/int16.tif"), plain(&oval()));
    assert!(import(&whole, &line).is_ok());
    assert_refused(import(&whole[..whole.len() / 2], &line), "cut off");
    for at in (4..420).step_by(3) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x93;
        let _ = import(damaged, &line);
    }
}
