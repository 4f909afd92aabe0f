//! Motocross on the command line.

use std::path::Path;

use anyhow::{Context, Result};
use bastide_bots::{
    Contestant, Exec,
    motocross::{Imitation, Line, Neural, Persona, Weights},
};
use bastide_motocross::{Input, Motocross, Observation, Track, View, track::TrackError};
use bastide_netcode::{Reel, reckoning::Policy};
use bastide_protocol::{Game, Options, Seat, Tick, limits};
use bastide_server::Builder;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Offered, is_file};
use crate::{
    export::Stored,
    model::{self, Model},
    place::{read_bytes, read_text},
};

const WEIGHTS_BYTES: u64 = 1 << 20;

/// A line of `export --seat`, which `train rider` reads.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "tick")]
pub struct Beat {
    pub tick: Tick,
    pub view: Observation,
    pub input: Input,
}

/// The track that a user names: a built-in one, a seed, or a file.
pub fn track(name: &str) -> Result<Track> {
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
pub fn weights(file: &Path) -> Result<Weights> {
    let text = read_text(file, WEIGHTS_BYTES)?;
    Weights::from_json(&text).with_context(|| file.display().to_string())
}

/// Minutes, seconds and hundredths.
fn clock(time_ms: u32) -> String {
    format!("{}:{:02}.{:02}", time_ms / 60_000, time_ms / 1000 % 60, time_ms / 10 % 100)
}

impl Offered for Motocross {
    const HOUSE: &[(&str, &str)] = &[
        ("Easy rider", "line:easy"),
        ("Line rider", "line"),
        ("Neural rider", "neural"),
        ("Bruiser", "bruiser"),
    ];
    /// Each seat runs its own bike's physics.
    const HOUSE_SEATS: usize = 64;
    const TYPES: &str = include_str!("../types/motocross.json");
    const MODELS: &str =
        "line, line:easy, neural, neural:FILE, cruiser, racer, daredevil, bruiser, imitation:FILE";
    const SCORE: (&str, f64) = ("race time in s", -0.001);

    fn host(builder: Builder) -> Builder {
        builder.real_time::<Self>(Policy::default())
    }

    fn exec(program: Exec) -> Contestant<Self> {
        Contestant::driver(program)
    }

    fn model(spec: &str) -> Result<Option<Model<Self>>> {
        if let Some(&(name, persona)) = Persona::NAMED.iter().find(|(name, _)| *name == spec) {
            return Ok(Some(Model::new(name, move |seed| {
                Ok(Contestant::driver(persona.rider(seed)))
            })));
        }
        let neural = |name, weights: Weights| {
            Model::new(name, move |_| Ok(Contestant::driver(Neural::new(weights.clone()))))
        };
        Ok(Some(match spec.split_once(':').unwrap_or((spec, "")) {
            ("line", "") => Model::new(spec, |_| Ok(Contestant::driver(Line::default()))),
            ("line", "easy") => Model::new(spec, |_| Ok(Contestant::driver(Line::easy()))),
            ("neural", "") => neural(spec, Weights::default()),
            ("neural", file) => {
                let weights = weights(Path::new(file))?;
                let content = weights.to_json();
                neural("neural:custom", weights).told_apart_by(spec, content.as_bytes())
            }
            ("imitation", file) => {
                let (learned, text) = model::load(file, model::IMITATION, Imitation::from_json)?;
                Model::new("imitation", move |_| Ok(Contestant::driver(learned.rider())))
                    .told_apart_by(spec, text.as_bytes())
            }
            _ => return Ok(None),
        }))
    }

    fn own_files(options: &mut Options) -> Result<Option<Vec<u8>>> {
        let name = options.read::<bastide_motocross::Options>().map(|it| it.track);
        let Some(file) = name.ok().filter(|name| is_file(name, Track::NAMES)) else {
            return Ok(None);
        };
        let track = track(&file)?;
        options.set("track", track.details().name.as_str());
        Ok(Some(track.course().to_bytes()))
    }

    fn outcome(view: &View, seat: Seat, _score: i64) -> (String, Map<String, Value>) {
        let rider = view.riders.get(seat.index()).cloned().unwrap_or_default();
        let time = rider.race_ms.map_or("did not finish".into(), clock);
        let best = rider.laps_ms.iter().min().map(|&lap| format!(" (best lap {})", clock(lap)));
        let fields = [
            ("race_ms", json!(rider.race_ms)),
            ("laps_ms", json!(rider.laps_ms)),
            ("crashes", json!(rider.crashes)),
        ];
        let fields = fields.into_iter().map(|(key, value)| (key.into(), value));
        (time + &best.unwrap_or_default(), fields.collect())
    }

    fn decisions(
        stored: &Stored<Self>,
        reel: &Reel,
        seat: Seat,
        mut line: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        beats(stored, reel, seat, |beat| line(serde_json::to_string(&beat)?))
    }
}

/// Gives `each` every beat at which a seat rode.
pub fn beats(
    stored: &Stored<Motocross>,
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
    // A rider senses nothing of the timing board, so any view will do.
    for decision in reel.decisions::<Motocross>(&stored.options, seat, |_| end.clone())? {
        let (tick, view, input) = decision?;
        // At the gate, and past the finish, the bike ignores its rider.
        if tick >= starts && finish.is_none_or(|finish| tick < finish) {
            each(Beat { tick, view, input })?;
        }
    }
    Ok(())
}
