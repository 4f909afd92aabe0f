//! Prints a seat's orders for `export --seat`, each with what the seat sensed.

use anyhow::Result;
use bastide_cli::{StoredMatch, output};
use bastide_netcode::{RealTime, Reel, ReplayPlayer};
use bastide_protocol::Seat;
use bastide_urban::Urban;
use serde_json::json;

pub fn print(stored: &StoredMatch<Urban>, reel: &Reel, seat: Seat) -> Result<()> {
    // Of the view a seat senses the layout and the start, which never change.
    let (options, view) = (&stored.options, stored.saved_view()?);
    let mut replay = ReplayPlayer::new(&reel.frames, Urban::scene(options)?)?;
    let mut senses = Urban::predictor(options, seat)?;
    for (tick, orders) in reel.inputs(seat)? {
        Urban::correct(&mut senses, tick, &[])?;
        let poses = Urban::noticed(&senses, replay.seek(tick.0 as f64)?, tick);
        let mut seen = Urban::sense(&senses, &view, &poses);
        seen.apply_fog(options.furnished()?, &view.scenario);
        let input = Urban::input(orders);
        output::line(json!({"type": "tick", "tick": tick, "view": seen, "input": input}))?;
    }
    Ok(())
}
