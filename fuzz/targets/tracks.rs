//! The heightmaps and the centre lines that tracks are imported from.

#![no_main]

use bastide_motocross::{Track, track::Settings};

const MAP: &[u8] = b"ncols 2 nrows 2 xllcorner 0 yllcorner 0 cellsize 150\n1 2 3 4";
const LINE: &[u8] = b"20,20\n80,20\n50,80\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut settings = Settings::default();
    settings.level_m = Some(0.01);
    let _ = Track::import(bytes, LINE, &settings);
    settings.south_west = Some([8.5, 47.3]);
    let _ = Track::import(MAP, bytes, &settings);
});
