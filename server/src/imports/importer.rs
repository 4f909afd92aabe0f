//! What a game provides so that people can make its tracks or maps from their own files.

use std::{collections::BTreeMap, error::Error, fmt::Display, str::FromStr};

use bastide_protocol::{
    Reason,
    api::{ImportRefusal, ImportSetting},
};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

/// A game's way to make a scenery from files that people send.
#[derive(Clone)]
pub struct Importer {
    /// Which files to give, as a sentence.
    pub files: &'static str,
    /// The most files that one import has.
    pub most_files: u8,
    /// The settings that it reads.
    pub settings: Vec<ImportSetting>,
    /// Makes the scenery. An error's text may ask for a setting as `--KEY`, which people then read as
    /// that setting's label.
    pub read: fn(&ImportRequest) -> Result<Imported, Box<dyn Error>>,
}

/// The files and settings of one import.
#[derive(Default)]
pub struct ImportRequest {
    /// What to call the result, if the user has said.
    pub name: Option<String>,
    /// At least one, in the order in which they were sent.
    pub files: Vec<ImportFile>,
    pub(super) settings: BTreeMap<String, String>,
}

/// A file that was sent.
pub struct ImportFile {
    /// Its name on the sender's machine.
    pub name: String,
    /// Its content.
    pub bytes: Bytes,
}

/// What an importer made.
#[derive(Serialize, Deserialize)]
pub struct Imported {
    /// What it is called.
    pub name: String,
    /// Its size and contents, in a line.
    pub summary: String,
    /// What was changed or left out, a line each.
    pub notes: Vec<String>,
    /// The bytes that a match is played on.
    #[serde(with = "base64_text")]
    pub scenery: Vec<u8>,
    /// A PNG picture from above.
    #[serde(with = "base64_text")]
    pub preview: Vec<u8>,
}

impl ImportRequest {
    /// A setting's value, unless it was left out or empty.
    pub fn setting<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>, String> {
        self.setting_by(key, str::parse)
    }

    /// The same, as `parse` reads it.
    pub fn setting_by<T, E: Display>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        let value = self.settings.get(key).map(|text| parse(text));
        value.transpose().map_err(|why| format!("--{key}: {why}"))
    }
}

impl Importer {
    /// The text with each `--KEY` replaced by its setting's label, and those keys.
    pub(super) fn reword(&self, text: &str) -> (String, Vec<String>) {
        let (mut parts, mut keys) = (text.split("--"), Vec::new());
        let mut reworded = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let end = part.find(|it: char| !it.is_ascii_alphanumeric() && it != '-');
            let (key, rest) = part.split_at(end.unwrap_or(part.len()));
            match self.settings.iter().find(|it| it.key == key) {
                Some(setting) => {
                    reworded.extend(["“", &setting.label, "”", rest]);
                    keys.extend((!keys.contains(&setting.key)).then(|| setting.key.clone()));
                }
                None => reworded.extend(["--", part]),
            }
        }
        (reworded, keys)
    }

    pub(super) fn refusal(&self, reason: Reason, why: &str) -> ImportRefusal {
        let (message, settings) = self.reword(why);
        ImportRefusal { reason, message, settings }
    }
}

mod base64_text {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(<&str>::deserialize(from)?).map_err(Error::custom)
    }
}
