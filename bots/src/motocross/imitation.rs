//! Learning a style of riding: the numbers with which `line` would most nearly have done what a rider
//! did. It keeps the skill of finding a line, and so rides tracks that the rider never saw.

use std::collections::BTreeMap;

use bastide_motocross::{Input, Observation, Track};
use serde::{Deserialize, Serialize};

use super::{
    LineRider,
    network::from_input,
    style::{STYLE, Style},
};
use crate::{
    BotError,
    learning::model_file::{self, Format, ModelError},
};

const FORMAT: Format =
    Format { version: 1, refusal: "that is not an imitation of a rider", subject: "it is" };
/// About twenty seconds of riding.
const FEWEST_BEATS: usize = 600;
/// At most so many beats of a race are compared.
const SAMPLED: usize = 1500;
/// The search's first step, as a share of each range. It is halved so many times.
const STEP: (f32, u32) = (0.25, 5);

type Field = fn(&mut Style) -> &mut f32;

/// What is learned, and its range.
const TRAITS: [(&str, Field, [f32; 2]); 8] = [
    ("top_mps", |it| &mut it.top_mps, [8.0, 30.0]),
    ("cornering", |it| &mut it.cornering, [0.3, 1.5]),
    ("braking_mps2", |it| &mut it.braking_mps2, [2.0, 16.0]),
    ("landing_mps", |it| &mut it.landing_mps, [3.0, 20.0]),
    ("stray_m", |it| &mut it.stray_m, [0.5, 8.0]),
    ("margin_m", |it| &mut it.margin_m, [0.0, 3.0]),
    ("elbow_m", |it| &mut it.elbow_m, [0.9, 2.5]),
    ("gap_m", |it| &mut it.gap_m, [2.0, 5.0]),
];

/// A rider, as learned from their races.
#[derive(Clone, Debug)]
pub struct Imitation(Style);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    rider: BTreeMap<String, f32>,
    rams: bool,
}

/// A track, and what a rider sensed and did at each beat on it.
type Race = (Track, Vec<(Observation, Input)>);

/// How far a style is from the riding. Wanting more than a control's stop is no error where the rider
/// was at that stop, so a keyboard's all or nothing fits too.
fn misfit(style: Style, races: &[Race]) -> f32 {
    let race = |(track, beats): &Race| {
        let line = LineRider::on(track, style);
        let sampled = beats.iter().step_by(beats.len() / SAMPLED + 1);
        let beat = |(seen, input): &(Observation, Input)| {
            let errors = line.wish(seen).into_iter().zip(from_input(*input)).map(|(wish, done)| {
                let is_beyond = done.abs() > 0.98 && wish / done > 1.0;
                if is_beyond { 0.0 } else { (wish - done).abs().ln_1p() }
            });
            errors.sum::<f32>()
        };
        sampled.filter(|(seen, _)| !seen.crashed).map(beat).sum::<f32>()
    };
    races.iter().map(race).sum()
}

/// Compass search: a step along each trait for as long as that helps, and then smaller steps.
fn fit(start: Style, races: &[Race]) -> (f32, Style) {
    let mut best = (misfit(start, races), start);
    for halvings in 0..=STEP.1 {
        for (_, field, [least, most]) in TRAITS.iter().cycle().take(2 * TRAITS.len()) {
            for sign in [1.0, -1.0] {
                let step = sign * STEP.0 * (most - least) / (1 << halvings) as f32;
                loop {
                    let mut tried = best.1;
                    *field(&mut tried) = (*field(&mut tried) + step).clamp(*least, *most);
                    match misfit(tried, races) {
                        error if error < best.0 => best = (error, tried),
                        _ => break,
                    }
                }
            }
        }
    }
    best
}

impl Imitation {
    /// From races: each a track, and what the rider sensed and did at each beat.
    pub fn learn(races: &[Race]) -> Result<Self, BotError> {
        let beats: usize = races.iter().map(|(_, beats)| beats.len()).sum();
        if beats < FEWEST_BEATS {
            return Err(BotError::new("it takes twenty seconds of a finished race to learn from"));
        }
        let (clean, ramming) =
            rayon::join(|| fit(STYLE, races), || fit(Style { rams: true, ..STYLE }, races));
        Ok(Self(if ramming.0 < clean.0 { ramming.1 } else { clean.1 }))
    }

    /// A rider like the one that was learned.
    pub fn rider(&self) -> LineRider {
        LineRider::with(self.0)
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, ModelError> {
        let File { mut rider, rams, .. } = FORMAT.read(text)?;
        let mut style = Style { rams, ..STYLE };
        for (name, field, range) in TRAITS {
            let number = rider
                .remove(name)
                .ok_or_else(|| ModelError::Malformed(format!("it lacks {name}")))?;
            model_file::within(name, number, range)?;
            *field(&mut style) = number;
        }
        match rider.keys().next() {
            Some(name) => Err(ModelError::Malformed(format!("a rider has no {name:.48?}"))),
            None => Ok(Self(style)),
        }
    }

    /// The imitation as JSON.
    pub fn to_json(&self) -> String {
        let mut style = self.0;
        let rider = TRAITS.map(|(name, field, _)| (name.into(), *field(&mut style))).into();
        let file = File { version: FORMAT.version, rider, rams: style.rams };
        serde_json::to_string_pretty(&file).expect("numbers") + "\n"
    }
}
