//! Small cities.

use bastide_client::Client;
use bastide_protocol::{Game, MatchId, MatchSpec};
use bastide_urban::{Map, Urban};

/// A grid with no walls, as Moving AI writes it.
pub fn yard(width: usize, height: usize) -> String {
    let rows = format!("{}\n", ".".repeat(width)).repeat(height);
    format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}")
}

/// Opens a square yard to roam in.
pub async fn open_yard(host: &Client, side_m: usize, citizens: u32) -> MatchId {
    let mut spec = MatchSpec::new(Urban::NAME, 1);
    spec.options.set("scenario", "roam");
    spec.options.set("citizens", citizens);
    let map = Map::import(yard(side_m, side_m).as_bytes(), "yard", None).unwrap().to_bytes();
    spec.scenery = Some(host.upload(Urban::NAME, &map).await.unwrap());
    host.create(spec).await.unwrap().0
}
