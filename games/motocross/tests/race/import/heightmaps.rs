//! Text grids, pictures, SRTM tiles and archives.

use png::{BitDepth, ColorType};

use super::*;

/// The slope, with `word` for each cell that `is_gap`.
fn holed(header: &str, word: &str, is_gap: fn(usize) -> bool) -> String {
    grid(header, |index, it| if is_gap(index) { 7777.0 } else { it }).replace("7777", word)
}

#[test]
fn a_gap_in_any_spelling_is_harmless_away_from_the_line_and_refused_under_it() {
    let (line, bare) = (plain(&oval()), HEADER.replace("NODATA_value -99\n", ""));
    let expected = import(slope(), &line).unwrap();
    let declared = ["null", "NaN", "-9999.0", "-3.4028234663852886e+38", "0", "void", "nodata"];
    let declared = declared.map(|it| (format!("{bare}NODATA_value {it}\n"), it));
    let undeclared = ["nan", "-nan", "NULL", "*", "-9999", "-999", "-3.4e38", "32767", "-1.#IND"];
    for (header, word) in declared.into_iter().chain(undeclared.map(|it| (bare.clone(), it))) {
        let track = import(holed(&header, word, |it| it < 3), &line).unwrap();
        assert!(difference_m(&track, &expected) < 0.001, "{word}");
        let under = import(holed(&header, word, |it| it < 400), &line);
        assert_refused(under, "no data under the line for 141 m, beginning near 166, 100");
    }
    let zeros = holed(&bare, "0", |it| it < 400);
    assert_refused(import_with(zeros, &line, |it| it.no_data = Some(0.0)), "no data");
}

#[test]
fn a_small_gap_under_the_line_is_filled_and_reported_but_not_two_halves_at_the_finish() {
    let filled_m = |is_gap| {
        imported(holed(HEADER, "-99", is_gap), plain(&oval()), |_| {}).map(|it| it.filled_m.round())
    };
    assert_eq!(filled_m(|_| false), Ok(0.0));
    assert_eq!(filled_m(|it| it > 800 && it % 40 == 22), Ok(5.0));
    assert_refused(filled_m(|it| it > 800 && (16..24).contains(&(it % 40))), "no data");
}

#[test]
fn grass_grids_xyz_grids_and_archives_read_as_the_esri_grid_does() {
    let line = table(&oval(), |_, x, y| format!("{},{}\n", x + 2667400.0, y + 6478700.0));
    let grass =
        "north: 6478850\nsouth: 6478700\neast: 2667600\nwest: 2667400\nrows: 30\ncols: 40\n";
    let xyz = |separator: &str| -> String {
        let row = |(index, cm): (usize, u16)| {
            let [x, y] = [2667402.5 + (index % 40 * 5) as f64, 6478847.5 - (index / 40 * 5) as f64];
            format!("{x}{separator}{y}{separator}{}\n", f32::from(cm) / 100.0)
        };
        slope_cm().enumerate().map(row).collect()
    };
    let expected = import(slope(), &line).unwrap();
    for (index, map) in [
        holed(grass, "*", |it| it == 0).into_bytes(),
        grid(&format!("{grass}multiplier: 0.5\n"), |_, it| 2.0 * it).into(),
        format!("A hill\n\n{}", slope()).replace('\n', "\r").into(),
        xyz(" ").into(),
        format!("X,Y,Z\n{}", xyz(",")).into(),
        xyz(";").replace('.', ",").lines().rev().collect::<Vec<_>>().join("\n").into(),
        xyz(",")
            .lines()
            .fold("id,x,y,\"Z (m)\"\n,,\n".to_owned(), |all, it| all + "a b," + it + ",\n")
            .into(),
        gzip(slope().as_bytes()),
        zip(&[("hill.prj", b"PROJCS"), ("data/hill.ASC", slope().as_bytes())]),
    ]
    .into_iter()
    .enumerate()
    {
        assert!(difference_m(&import(map, &line).unwrap(), &expected) < 0.001, "map {index}");
    }
    assert_refused(import(zip(&[("a.asc", b""), ("b.tif", b"")]), &line), "both \"a.asc\" and");
    assert_refused(import(&gzip(slope().as_bytes())[..300], &line), "cannot be unpacked");
    assert_refused(import("0 0 1\n7 3 1\n10 10 1\n11.5 4.4 1\n", &line), "regular grid");
}

/// A picture of 40 by 30 whose level rises by one every third row, to the north.
fn picture(
    (colour, depth): (ColorType, BitDepth),
    pixel: impl Fn(usize, u8) -> Vec<u8>,
    set: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 40, 30);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    set(&mut encoder);
    let samples: Vec<_> = (0..1200).flat_map(|it| pixel(it, 9 - (it / 120) as u8)).collect();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    bytes
}

fn import_picture(png: Vec<u8>) -> Result<Track, String> {
    import_with(png, plain(&oval()), |it| (it.cell_m, it.level_m) = (Some(5.0), Some(1.0)))
}

fn reversed_palette(encoder: &mut png::Encoder<&mut Vec<u8>>) {
    encoder.set_palette((0..10).rev().flat_map(|it| [it; 3]).collect::<Vec<u8>>());
}

#[test]
fn a_grey_picture_reads_the_same_in_every_kind_of_png() {
    use {BitDepth::*, ColorType::*};
    let expected = import(grid(HEADER, |it, _| (9 - it / 120) as f32), plain(&oval())).unwrap();
    for png in [
        picture((Grayscale, Four), |at, it| vec![it * 17; at % 2], |_| {}),
        picture((Grayscale, Eight), |_, it| vec![it], |_| {}),
        picture((Grayscale, Sixteen), |_, it| vec![0, it], |_| {}),
        picture((GrayscaleAlpha, Eight), |_, it| vec![it, 255], |_| {}),
        picture((GrayscaleAlpha, Sixteen), |_, it| vec![0, it, 255, 255], |_| {}),
        picture((Rgb, Eight), |_, it| vec![it; 3], |_| {}),
        picture((Rgb, Sixteen), |_, it| [0, it].repeat(3), |_| {}),
        picture((Rgba, Eight), |_, it| vec![it, it, it, 255], |_| {}),
        picture((Indexed, Eight), |_, it| vec![9 - it], reversed_palette),
    ] {
        assert_eq!(import_picture(png).unwrap(), expected);
    }
}

#[test]
fn what_is_transparent_has_no_height() {
    use {BitDepth::*, ColorType::*};
    let alpha = |level| if level == 7 { 0 } else { 255 };
    for png in [
        picture((Grayscale, Eight), |_, it| vec![it], |it| it.set_trns(vec![0, 7])),
        picture((Rgb, Eight), |_, it| vec![it; 3], |it| it.set_trns([0, 7].repeat(3))),
        picture((GrayscaleAlpha, Eight), |_, it| vec![it, alpha(it)], |_| {}),
        picture((Rgba, Eight), |_, it| vec![it, it, it, alpha(it)], |_| {}),
        picture(
            (Indexed, Eight),
            |_, it| vec![9 - it],
            |it| {
                reversed_palette(it);
                it.set_trns(vec![255, 255, 0]);
            },
        ),
    ] {
        assert_refused(import_picture(png), "no data under the line");
    }
}

#[test]
fn a_coloured_picture_is_refused_unless_its_encoding_is_named() {
    let png = picture((ColorType::Rgb, BitDepth::Eight), |_, it| vec![129, it, 0], |_| {});
    assert_refused(import_picture(png.clone()), "coloured picture");
    let set = |it: &mut Settings| (it.cell_m, it.rgb) = (Some(5.0), Some(RgbEncoding::Terrarium));
    let expected = import(grid(HEADER, |it, _| (9 - it / 120) as f32), plain(&oval())).unwrap();
    assert!(difference_m(&import_with(png, plain(&oval()), set).unwrap(), &expected) < 0.01);
}

#[test]
fn a_track_is_cut_from_a_whole_srtm_tile_that_its_name_places() {
    // A metre for each second of arc to the north, of 30.8 m, and the sea far from the line.
    let row = |row: i16| if row < 100 { i16::MIN } else { 3600 - row }.to_be_bytes().repeat(3601);
    let (tile, line) = ((0..3601).flat_map(row).collect::<Vec<_>>(), in_degrees(&oval()));
    let named = |tile: &[u8], name: &str| {
        import_with(tile, plain(&line), |it| it.heightmap_name = name.into())
    };
    let track = named(&tile, "s34w071.hgt").unwrap();
    let expected = import(grid(HEADER, |it, _| (it / 40) as f32 * -5.0 / 30.81), plain(&oval()));
    assert!(difference_m(&track, &expected.unwrap()) < 0.02);
    assert_eq!(named(&zip(&[("S34W071.hgt", &tile)]), "download.zip").unwrap(), track);
    assert_refused(named(&tile, "S33W071.hgt"), "outside the map");
    assert_refused(named(&tile, "hill.hgt"), "N47E008.hgt");
    assert_refused(named(&tile[..9000], "S34W071.hgt"), "9000 bytes");
}
