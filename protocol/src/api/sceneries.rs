//! What the HTTP API takes and answers about people's own tracks and maps.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Reason};

/// `GET /api/sceneries/GAME`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SceneryList {
    /// Those that the caller has saved, by name.
    pub own: Vec<SavedScenery>,
    /// Those that admins share with everyone, by name.
    pub shared: Vec<SavedScenery>,
    /// The names of the built-in ones that the lobby leaves out.
    pub hidden: Vec<String>,
    /// The most that an account may save, of all games together.
    pub most_saved: u32,
    /// What an import takes, or `None` if the game has no importer.
    pub import: Option<ImportForm>,
}

/// A track or a map that an account keeps under a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SavedScenery {
    /// Its hash, for a match's `scenery`.
    pub scenery: Digest,
    /// What players see it called.
    pub name: String,
    /// Whether the lobby lists it for everyone.
    pub shared: bool,
    /// When it was saved, in milliseconds since 1970.
    pub created_at_ms: u64,
}

/// The body of `PUT /api/sceneries/GAME/HASH`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SaveScenery {
    /// What to call it.
    pub name: String,
    /// Whether to list it for everyone, which only an admin may.
    #[serde(default)]
    pub shared: bool,
}

/// What `POST /api/imports/GAME` takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImportForm {
    /// Which files to give, as a sentence.
    pub files: String,
    /// The most files.
    pub most_files: u8,
    /// The most bytes of all files together.
    pub most_bytes: u32,
    /// The settings, all of which may be left out.
    pub settings: Vec<ImportSetting>,
}

/// A field of an import. Its value is text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImportSetting {
    /// The field's name in the request.
    pub key: String,
    /// What people and refusals call it.
    pub label: String,
    /// What to put in it.
    pub hint: String,
    /// The values that it may have, or none if any text will do.
    pub choices: Vec<String>,
}

/// The answer to an import that worked. The scenery is kept for a day unless it is saved or played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImportReport {
    /// The hash of what was made.
    pub scenery: Digest,
    /// A name to suggest for it.
    pub name: String,
    /// Its size and contents, in a line.
    pub summary: String,
    /// What was changed or left out, a line each.
    pub notes: Vec<String>,
    /// A picture from above, as a `data:` URL.
    pub preview: String,
}

/// The answer to an import whose files or settings will not do. It is also a rejection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImportRefusal {
    /// `invalid`, or `too_large` if it needs more time or memory than an import may have.
    pub reason: Reason,
    /// What is wrong, for people.
    pub message: String,
    /// The keys of the settings that the message asks for.
    pub settings: Vec<String>,
}
