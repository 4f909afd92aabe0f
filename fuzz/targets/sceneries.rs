//! Maps of every kind, and tracks.

#![no_main]

use std::sync::LazyLock;

use bastide_motocross::Track;
use bastide_urban::Map;

static TRACK: LazyLock<Vec<u8>> = LazyLock::new(|| Track::generate(1).course().to_bytes());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Map::import(bytes, "fuzz", None);
    let _ = Track::from_bytes(bytes);
    // A whole track is too long to be found by chance, so a short input says how to damage one.
    if let Some(blows) = bytes.strip_prefix(b"T").filter(|it| it.len() <= 12) {
        let mut track = TRACK.clone();
        for &[low, high, byte] in blows.as_chunks().0 {
            let at = usize::from(u16::from_le_bytes([low, high])) % track.len();
            track[at] = byte;
        }
        let _ = Track::from_bytes(&track);
    }
});
