//! Each game's plugin and its own subcommands.

pub mod carcassonne;
pub mod motocross;
pub mod urban;

use std::path::Path;

use anyhow::{Context, Result};
use bastide_bots::{BotError, Contestant, ModelError};
use bastide_cli::{BotFactory, files::read_text};
use bastide_protocol::{Game, Seed, api::ImportSetting, limits};

const MODEL_BYTES: u64 = 1 << 20;
/// The longer side of the picture that shows what an import made.
const PREVIEW_PX: f32 = 900.0;
const IMITATION_HINT: &str = "after `imitation:` comes a file from `bastide train imitate`";

/// Whether an option's value is meant as a file, rather than as one of `own` names or a seed.
fn is_file(name: &str, own: &[&str]) -> bool {
    let is_own = own.iter().any(|it| it.eq_ignore_ascii_case(name)) || name.parse::<u64>().is_ok();
    !is_own && (name.contains(['/', '\\', '.']) || Path::new(name).exists())
}

/// The bot that `named` knows as `name`, if it does. `seat` gives it its runner.
fn built_in<G: Game, B: 'static>(
    name: &str,
    named: fn(&str, &Seed) -> Option<B>,
    seat: fn(B) -> Contestant<G>,
) -> Option<BotFactory<G>> {
    named(name, &Seed::from_number(0))?;
    let own = name.to_string();
    let make = move |seed: &Seed| named(&own, seed).map(seat).ok_or(BotError::new("it is unknown"));
    Some(BotFactory::new(name, make))
}

/// What a trained bot's file holds, and its text. `hint` says where such a file comes from.
fn read_model<T>(
    file: &str,
    hint: &'static str,
    read: fn(&str) -> Result<T, ModelError>,
) -> Result<(T, String)> {
    let text = read_text(Path::new(file), MODEL_BYTES).context(hint)?;
    Ok((read(&text).with_context(|| file.to_string())?, text))
}

/// A file's name without its folder and its endings.
fn label(file: &str) -> String {
    let stem = Path::new(file).file_prefix().unwrap_or_default().to_string_lossy();
    stem.chars().take(limits::NAME_CHARS).collect()
}

fn setting(key: &str, label: &str, hint: &str, choices: &[&str]) -> ImportSetting {
    let choices = choices.iter().map(|&choice| choice.into()).collect();
    ImportSetting { key: key.into(), label: label.into(), hint: hint.into(), choices }
}
