//! What the files of trained models share: JSON with a version, read before all else.

use serde::{Deserialize, de::DeserializeOwned};

use crate::BotError;

/// The model in `text`, which must be of `version`. `what` names its kind for a message.
pub fn read<T: DeserializeOwned>(text: &str, version: u32, what: &str) -> Result<T, BotError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let malformed = |error| BotError::new(format_args!("that is not {what}: {error}"));
    match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
        given if given == version => serde_json::from_str(text).map_err(malformed),
        given => Err(BotError::new(format_args!(
            "it is of version {given}, and this release reads version {version}"
        ))),
    }
}

/// Fails unless the number called `name` is within its range.
pub fn within(name: &str, number: f32, [least, most]: [f32; 2]) -> Result<(), BotError> {
    let refusal = || BotError::new(format_args!("{name} is from {least} to {most}, not {number}"));
    (least..=most).contains(&number).then_some(()).ok_or_else(refusal)
}
