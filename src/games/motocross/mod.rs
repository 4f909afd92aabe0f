//! Motocross's plugin, with its bots, tracks and results, and the subcommand `track`.

mod importer;
mod track;

use std::path::Path;

use anyhow::{Context, Result};
use bastide_bots::{
    Contestant,
    motocross::{Imitation, Neural, Weights, named},
};
use bastide_cli::{
    BotFactory, Outcome, Plugin, StoredMatch,
    files::{read_bytes, read_text},
    output,
    storage::Storage,
};
use bastide_motocross::{Input, Motocross, Observation, Track, View, track::TrackError};
use bastide_netcode::{Reel, reckoning::Policy};
use bastide_protocol::{Game, Options, Seat, Tick, limits};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{IMITATION_HINT, MODEL_BYTES, built_in, is_file, read_model};

const BOTS: &str =
    "line, line:easy, neural, neural:FILE, cruiser, racer, daredevil, bruiser, imitation:FILE";
/// Each seat runs its own bike's physics.
const HOUSE_SEATS: usize = 64;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make and draw motocross tracks
    #[command(subcommand)]
    Track(track::Action),
}

pub async fn run(Command::Track(action): Command, _: Storage) -> Result<()> {
    track::run(action)
}

pub fn plugin() -> Plugin<Motocross> {
    Plugin::real_time(Policy::default())
        .bots(BOTS, bot)
        .house_bots(&[
            ("Easy rider", "line:easy", HOUSE_SEATS),
            ("Line rider", "line", HOUSE_SEATS),
            ("Neural rider", "neural", HOUSE_SEATS),
            ("Bruiser", "bruiser", HOUSE_SEATS),
        ])
        .player_types(include_str!("../types/motocross.json"))
        .option_examples("laps=1, track=FILE, track={seed}")
        .option_files(option_files)
        .importer(importer::importer())
        .score_unit("race time in s", -0.001)
        .outcome(outcome)
        .decisions(|stored, reel, seat| {
            beats(stored, reel, seat, |beat| output::line(serde_json::to_string(&beat)?))
        })
}

/// A line of `export --seat`, which `train rider` reads.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "tick")]
pub struct Beat {
    pub tick: Tick,
    pub view: Observation,
    pub input: Input,
}

/// The track that a user names: a built-in one, a seed, or a file.
fn read_track(name: &str) -> Result<Track> {
    match name.parse() {
        Err(TrackError::Unknown(_)) if is_file(name, Track::NAMES) => {
            let bytes = read_bytes(Path::new(name), limits::SCENERY_BYTES as u64)?;
            Track::from_bytes(&bytes)
                .with_context(|| format!("{name} is not what `bastide track import` writes"))
        }
        track => Ok(track?),
    }
}

/// The weights that `train rider` wrote to a file.
pub fn read_weights(file: &Path) -> Result<Weights> {
    let text = read_text(file, MODEL_BYTES)?;
    Weights::from_json(&text).with_context(|| file.display().to_string())
}

/// Minutes, seconds and hundredths.
fn clock(time_ms: u32) -> String {
    format!("{}:{:02}.{:02}", time_ms / 60_000, time_ms / 1000 % 60, time_ms / 10 % 100)
}

fn bot(spec: &str) -> Result<Option<BotFactory<Motocross>>> {
    if let Some(bot) = built_in(spec, named, Contestant::driver) {
        return Ok(Some(bot));
    }
    Ok(Some(match spec.split_once(':').unwrap_or((spec, "")) {
        ("neural", file) => {
            let weights = read_weights(Path::new(file))?;
            let content = weights.to_json();
            let make = move |_: &_| Ok(Contestant::driver(Neural::new(weights.clone())));
            BotFactory::new("neural:custom", make).identified_by(spec, content.as_bytes())
        }
        ("imitation", file) => {
            let (learned, text) = read_model(file, IMITATION_HINT, Imitation::from_json)?;
            BotFactory::new("imitation", move |_| Ok(Contestant::driver(learned.rider())))
                .identified_by(spec, text.as_bytes())
        }
        _ => return Ok(None),
    }))
}

fn option_files(options: &mut Options) -> Result<Option<Vec<u8>>> {
    let name = options.read::<bastide_motocross::Options>().map(|it| it.track);
    let Some(file) = name.ok().filter(|name| is_file(name, Track::NAMES)) else {
        return Ok(None);
    };
    let track = read_track(&file)?;
    options.set("track", track.details().name.as_str());
    Ok(Some(track.course().to_bytes()))
}

fn outcome(view: &View, seat: Seat, _score: i64) -> Outcome {
    let rider = view.riders.get(seat.index()).cloned().unwrap_or_default();
    let time = rider.race_ms.map_or("did not finish".into(), clock);
    let best = rider.laps_ms.iter().min().map(|&lap| format!(" (best lap {})", clock(lap)));
    let fields =
        json!({"race_ms": rider.race_ms, "laps_ms": rider.laps_ms, "crashes": rider.crashes});
    (time + &best.unwrap_or_default(), fields)
}

/// Gives `each` every beat at which a seat rode.
pub fn beats(
    stored: &StoredMatch<Motocross>,
    reel: &Reel,
    seat: Seat,
    mut each: impl FnMut(Beat) -> Result<()>,
) -> Result<()> {
    let end = stored.view()?;
    let (Some(starts), Some(rider)) = (end.starts, end.riders.get(seat.index())) else {
        return Ok(());
    };
    let tick_ms = Motocross::tick_period(&stored.options).context("a race ticks")?.as_millis();
    let finish = rider.race_ms.map(|ms| Tick(starts.0 + u64::from(ms) / tick_ms as u64));
    let (mut board, mut events) = (stored.first_view()?, stored.events().peekable());
    let board_at = move |tick| {
        while let Some(event) = events.next_if(|event| event.tick() <= tick) {
            // They have all been observed once already.
            let _ = Motocross::observe(&mut board, event);
        }
        board.clone()
    };
    for decision in reel.decisions::<Motocross>(&stored.options, seat, board_at)? {
        let (tick, view, input) = decision?;
        // At the gate, and past the finish, the bike ignores its rider.
        if tick >= starts && finish.is_none_or(|finish| tick < finish) {
            each(Beat { tick, view, input })?;
        }
    }
    Ok(())
}
