//! Imports of tracks, and what the tests of each kind of file share.

mod cases;
mod gdal;
mod heightmaps;
mod lines;
mod recordings;
mod tables;

use std::{f64::consts::TAU, io::Write, path::Path};

use bastide_motocross::{
    Track,
    track::{FeatureKind, Imported, RgbEncoding, Settings},
};
use bastide_netcode::Station;

use crate::tracks::clean_lap_s;

/// The map is 40 by 30 cells of 5 m.
const HEADER: &str =
    "ncols 40\nnrows 30\nxllcorner 2667400\nyllcorner 6478700\ncellsize 5\nNODATA_value -99\n";

/// A slope of 2% to the east and 10% to the north, in centimetres, the northern row first.
fn slope_cm() -> impl Iterator<Item = u16> {
    (0..30).rev().flat_map(|row| (0..40).map(move |column| 1000 + 10 * column + 50 * row))
}

fn grid(header: &str, cell: impl Fn(usize, f32) -> f32) -> String {
    let word = |(index, cm)| {
        format!(
            "{}{}",
            cell(index, f32::from(cm) / 100.0),
            [" ", "\n"][usize::from(index % 40 == 39)]
        )
    };
    header.to_owned() + &slope_cm().enumerate().map(word).collect::<String>()
}

fn slope() -> String {
    grid(HEADER, |_, height_m| height_m)
}

fn png(sides: [u32; 2], depth: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, sides[0], sides[1]);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    if !samples.is_empty() {
        writer.write_image_data(samples).unwrap();
    }
    drop(writer);
    bytes
}

/// Twelve points of an oval, anticlockwise from its southern side, in quarters of a metre.
fn oval() -> Vec<[f64; 2]> {
    let point = |angle: f64| [100.0 + 80.0 * angle.sin(), 75.0 - 45.0 * angle.cos()];
    (0..12).map(|it| point(f64::from(it) * TAU / 12.0).map(|it| (it * 4.0).round() / 4.0)).collect()
}

fn table(points: &[[f64; 2]], row: impl Fn(usize, f64, f64) -> String) -> String {
    points.iter().enumerate().map(|(index, &[x, y])| row(index, x, y)).collect()
}

fn plain(points: &[[f64; 2]]) -> String {
    table(points, |_, x, y| format!("{x},{y}\n"))
}

fn import(map: impl AsRef<[u8]>, line: impl AsRef<[u8]>) -> Result<Track, String> {
    import_with(map, line, |_| {})
}

fn import_with(
    map: impl AsRef<[u8]>,
    line: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Settings),
) -> Result<Track, String> {
    imported(map, line, set).map(|it| it.track)
}

fn imported(
    map: impl AsRef<[u8]>,
    line: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Settings),
) -> Result<Imported, String> {
    let mut settings = Settings::default();
    set(&mut settings);
    Track::import(map.as_ref(), line.as_ref(), &settings).map_err(|it| it.to_string())
}

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, cause: &str) {
    let error = outcome.expect_err(cause);
    assert!(error.contains(cause), "{cause}: {error}");
}

/// The most that two tracks differ in the rise of the land beside them, or a tenth of what they
/// differ in length if that is more.
fn difference_m(a: &Track, b: &Track) -> f32 {
    let rise_m = |track, lap| ground_m(track, lap, -20.0) - ground_m(track, 0.0, -20.0);
    let rises =
        (0..100).map(|it| it as f32 / 100.0).map(|it| (rise_m(a, it) - rise_m(b, it)).abs());
    rises.fold((a.course().length_m() - b.course().length_m()).abs() / 10.0, f32::max)
}

/// Where the south-west corner of [`slope`] is put on the globe.
const SOUTH_WEST: [f64; 2] = [-70.5, -33.4];

/// The longitudes and latitudes of points in metres from [`SOUTH_WEST`].
fn in_degrees(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    points
        .iter()
        .map(|[x, y]| [SOUTH_WEST[0] + x / 93_029.0, SOUTH_WEST[1] + y / 110_912.0])
        .collect()
}

fn import_on_globe(line: impl AsRef<[u8]>) -> Result<Track, String> {
    import_with(slope(), line, |it| it.south_west = Some(SOUTH_WEST))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn ground_m(track: &Track, lap: f32, left_m: f32) -> f32 {
    let course = track.course();
    course.terrain().height(course.place(Station { along_m: lap * course.length_m(), left_m }))
}

#[test]
fn a_track_follows_the_land_on_a_bed_that_is_level_across() {
    let track = import(slope(), plain(&oval())).unwrap();
    assert!((track.course().length_m() - 400.0).abs() < 5.0);
    assert!(
        (ground_m(&track, 0.5, 20.0) - ground_m(&track, 0.0, 20.0) - 5.0).abs() < 0.1,
        "north is up"
    );
    assert!(
        (ground_m(&track, 0.25, 20.0) - ground_m(&track, 0.75, 20.0) - 2.4).abs() < 0.1,
        "east is right"
    );
    // The land rises 0.8 m to the left here, and the slight bank a little to the right.
    assert!((0.0..0.3).contains(&(ground_m(&track, 0.0, -4.0) - ground_m(&track, 0.0, 4.0))));
    clean_lap_s(&track, 18.0);
}

#[test]
fn a_cliff_is_graded_into_a_slope_that_can_be_ridden() {
    let cliff = grid(HEADER, |index, _| if index % 40 < 26 { 0.0 } else { 12.0 });
    let track = import_with(cliff, plain(&oval()), |it| it.jumps = false).unwrap();
    assert!(track.details().features.iter().all(|it| it.kind == FeatureKind::Berm));
    let heights_m: Vec<_> = (0..400).map(|it| ground_m(&track, it as f32 / 400.0, 0.0)).collect();
    assert!(heights_m.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.25));
    clean_lap_s(&track, 18.0);
}

#[test]
fn a_line_reads_the_same_however_it_was_saved() {
    let (points, expected) = (oval(), import(slope(), plain(&oval())));
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let texts = [
        format!(
            "\u{feff}My track, 2nd try\r\n\r\nX (m);Y (m)\r\n{};\r\n",
            table(&points, |_, x, y| format!("{x};{y}\r\n").replace('.', ","))
        ),
        format!(
            "name,northing,easting\n{}",
            table(&points, |it, x, y| format!("\"p, {it}\",{y},{x}\n\n"))
        ),
        format!("# a remark\n{}", table(&points, |it, x, y| format!("  {it}   {x}  {y} 7\n"))),
        table(&points, |_, x, y| format!("{},{}\n", x + 2667400.0, y + 6478700.0)),
        plain(&[&points[..], &points[..1]].concat()),
    ];
    for text in texts {
        assert_eq!(import(slope(), &text), expected, "{text}");
    }
    assert_eq!(
        import(slope(), utf16(format!("\u{feff}x\ty\n{}", plain(&points).replace(',', "\t")))),
        expected
    );
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let line = table(&oval(), |_, x, y| format!("{},{}\n", x + 2667400.0, y + 6478700.0));
    let expected = import(slope(), &line).unwrap();
    let centred =
        "NROWS\t30\r\nNCOLS 40\r\nXLLCENTER 2667402.5\r\nYLLCENTER 6478702.5\r\nDX 5\r\nDY 5\r\n";
    assert_eq!(import(grid(centred, |_, it| it).replace('.', ","), &line).unwrap(), expected);

    let samples: Vec<_> = slope_cm().flat_map(u16::to_be_bytes).collect();
    let mut settings = Settings::default();
    (settings.cell_m, settings.origin) = (Some(5.0), Some([2667400.0, 6478700.0]));
    let from_png =
        Track::import(&png([40, 30], png::BitDepth::Sixteen, &samples), line.as_bytes(), &settings)
            .unwrap()
            .track;
    let holed =
        import(grid(HEADER, |index, it| if index % 97 == 50 { -99.0 } else { it }), &line).unwrap();
    for lap in (0..100).map(|it| it as f32 / 100.0) {
        let rise_m = |track| ground_m(track, lap, 9.0) - ground_m(track, 0.0, 0.0);
        assert!((rise_m(&from_png) - rise_m(&expected)).abs() < 0.01);
        assert!((rise_m(&holed) - rise_m(&expected)).abs() < 1.0);
    }
}

#[test]
fn square_corners_are_rounded() {
    let sides = [
        ([20.0, 20.0], [4.0, 0.0]),
        ([120.0, 20.0], [0.0, 4.0]),
        ([120.0, 120.0], [-4.0, 0.0]),
        ([20.0, 120.0], [0.0, -4.0]),
    ];
    let side = |([x, y], [east, north]): ([f64; 2], [f64; 2])| {
        (0..25).map(f64::from).map(move |it| [x + it * east, y + it * north])
    };
    let track =
        import(slope(), plain(&sides.into_iter().flat_map(side).collect::<Vec<_>>())).unwrap();
    assert!((0..400).all(|it| track.course().curvature(it as f32).abs() < 1.0 / 8.5));
}

#[test]
fn a_line_that_cannot_work_is_refused_with_its_cause() {
    for (line, cause) in [
        ("", "it is empty"),
        ("a few words", "no row with two numbers"),
        ("x,y\n", "a header and no points"),
        ("x,y\n20,\n30,\n", "line 2: \"\" is not a number, in column \"y\""),
        ("id,angle,xcoord\n1,2,3\n", "\"xcoord\" and none for the other"),
        ("20,20\n20,20\n90,20\n", "three points"),
        ("x,y\n20,20\n180,2o\n100,120\n", "line 3: \"2o\" is not a number"),
        ("2o,20\n180,20\n100,120\n50,100\n", "line 1: \"2o\""),
        ("20,20\n30,20\n30,30\n", "a lap is 150 to 5000 m"),
        ("20,20\n280,20\n100,120\n", "280, 20 is outside the map"),
        ("1e300,1e300\n-1e300,0\n5,1e200\n", "outside the map"),
        ("20,20\n180,130\n180,20\n20,130\n", "crosses itself near 98, 73"),
        ("20,30\n90,70\n130,73\n180,75\n130,77\n90,80\n20,120\n", "too tight"),
        (
            "20,30\n60,30\n100,70\n140,30\n180,30\n180,120\n140,120\n100,76\n60,120\n20,120\n",
            "of itself",
        ),
    ] {
        let error = import(slope(), line).unwrap_err();
        assert!(error.starts_with("the centre line") && error.contains(cause), "{line}: {error}");
    }
    let vast = slope().replace("cellsize 5", "cellsize 50");
    assert!(import(vast, "100,100\n1400,100\n750,1400\n").unwrap_err().contains("too large"));
}

#[test]
fn a_map_that_cannot_work_is_refused_with_its_cause() {
    let whole = png([40, 30], png::BitDepth::Sixteen, &[7; 2400]);
    for (map, cause) in [
        (b"II*\0".to_vec(), "cut off"),
        (b"GIF89a".to_vec(), "not a GeoTIFF, a PNG"),
        (png([1 << 20, 1 << 20], png::BitDepth::Sixteen, &[]), "1048576 by 1048576"),
        (png([40, 30], png::BitDepth::Eight, &[7; 1200]), "--level-m"),
        (whole[..50].to_vec(), "damaged"),
        (slope().replace("nrows 30", "nrows 31").into(), "1200 heights, not 40 by 31"),
        (slope().replace("nrows 30", "nrows 1e18").into(), "a side has 2 to 1000000 cells"),
        (slope().replace("cellsize 5", "cellsize 0.0003").into(), "0.0003 m wide"),
        (slope().replace("cellsize 5\n", "").into(), "no cellsize"),
        (slope().replacen("24.5 ", "high ", 1).into(), "line 7: \"high\""),
        (grid(HEADER, |index, it| if index < 400 { -99.0 } else { it }).into(), "no data"),
        (grid(HEADER, |_, it| 20.0 * it).into(), "too steep"),
    ] {
        let error = import(map, plain(&oval())).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
#[ignore = "needs REFERENCE_DATA"]
fn the_example_line_makes_a_track_on_both_maps_of_maungawhau() {
    let folder = Path::new(&std::env::var_os("REFERENCE_DATA").unwrap()).join("terrain");
    let line = include_str!("../../../../../examples/maungawhau-line.csv");
    let [fine, coarse] = ["maungawhau_1m_cm.png", "maungawhau_5m.asc"]
        .map(|name| import(std::fs::read(folder.join(name)).unwrap(), line).unwrap());
    for track in [&fine, &coarse] {
        let climb_m = ground_m(track, 0.47, 0.0) - ground_m(track, 0.0, 0.0);
        assert!((35.0..45.0).contains(&climb_m), "the summit is {climb_m} m above the reservoir");
    }
    assert!((clean_lap_s(&fine, 13.0) / clean_lap_s(&coarse, 13.0) - 1.0).abs() < 0.05);
}
