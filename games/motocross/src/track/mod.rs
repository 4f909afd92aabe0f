//! Tracks: built in, made from a seed, or laid over a heightmap.

mod details;
mod earthworks;
mod import;
mod layout;
mod line;
mod named;
mod obstacle;
mod picture;
mod seeded;
mod validation;

use std::{fmt, str::FromStr, sync::Arc};

use bastide_netcode::Course;
use bastide_protocol::RuleError;
use named::{CANYON, MEADOW, PINES};
use serde::Deserialize;

pub use details::{Details, Feature, FeatureKind, Gate, Theme};
pub use import::{HEIGHTMAP_BYTES, Imported, LINE_BYTES, RgbEncoding, Settings};

/// A course that is fit for a race. It is cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Track {
    course: Arc<Course>,
    details: Arc<Details>,
}

/// Why there is no track.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrackError {
    /// The text is neither a built-in track's name nor a seed.
    #[error("there is no track {0:?}; choose {names}, or a whole number as a seed", names = Track::NAMES.join(", "))]
    Unknown(String),
    /// The course breaks a rule that every track keeps.
    #[error("{0}")]
    Course(String),
    /// A setting of an import is out of range.
    #[error("{0}")]
    Settings(String),
    /// The heightmap cannot be read.
    #[error("the heightmap: {0}")]
    Heightmap(String),
    /// The centre line cannot be read, or no track can follow it.
    #[error("the centre line: {0}")]
    Line(String),
}

impl From<RuleError> for TrackError {
    fn from(error: RuleError) -> Self {
        Self::Course(error.to_string())
    }
}

impl Track {
    /// The built-in tracks, the easiest first.
    pub const NAMES: &[&str] = &[MEADOW.name, CANYON.name, PINES.name];

    /// The built-in track of that name.
    pub fn named(name: &str) -> Option<Self> {
        let design = [MEADOW, CANYON, PINES].into_iter().find(|it| it.name == name)?;
        Some(design.build().expect("a built-in track passes inspection"))
    }

    /// The track that this release makes from `seed`.
    pub fn generate(seed: u64) -> Self {
        seeded::generate(seed)
    }

    /// Checks a course that anyone may have made.
    pub fn from_course(course: Course) -> Result<Self, TrackError> {
        let details = Details::deserialize(course.details())
            .map_err(|error| TrackError::Course(format!("that is no motocross track: {error}")))?;
        validation::check(&course, &details).map_err(TrackError::Course)?;
        Ok(Self { course: Arc::new(course), details: Arc::new(details) })
    }

    /// Reads and checks a track's file, which is what [`Course::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TrackError> {
        Self::from_course(Course::from_bytes(bytes)?)
    }

    /// The same track under another name.
    pub fn renamed(&self, name: &str) -> Result<Self, TrackError> {
        let details = Details { name: name.into(), ..Details::clone(&self.details) };
        let details = serde_json::to_value(details).expect("numbers and text");
        let (terrain, path) = (self.course.terrain().clone(), self.course.path().to_vec());
        Self::from_course(Course::new(terrain, path, details)?)
    }

    /// The ground and the path.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// The name, the width, the checkpoints and the rest.
    pub fn details(&self) -> &Details {
        &self.details
    }
}

/// Reads a built-in track's name, or a seed.
impl FromStr for Track {
    type Err = TrackError;

    fn from_str(text: &str) -> Result<Self, TrackError> {
        let track = Self::named(text).or_else(|| text.parse().ok().map(Self::generate));
        track.ok_or_else(|| TrackError::Unknown(text.into()))
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Track").field("name", &self.details.name).finish_non_exhaustive()
    }
}
