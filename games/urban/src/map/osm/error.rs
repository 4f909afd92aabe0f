//! Why an extract is refused.

use super::Bounds;
use crate::map::MapError;

const KINDS: &str = "an OpenStreetMap extract (PBF, XML or Overpass JSON), a Moving AI grid or a map \
                     from `bastide map import`";

/// Text that came from the file is quoted with its control characters spelled out.
#[derive(Debug, thiserror::Error)]
pub(super) enum ExtractError {
    #[error("it is not {KINDS}")]
    Unknown,
    #[error("it is {0}, not {KINDS}")]
    OtherKind(&'static str),
    #[error("it is packed as {0}; unpack it first, for only gzip and bzip2 are read")]
    OtherPacking(&'static str),
    #[error("it is a file of changes, not an extract; apply it to one with `osmium apply-changes`")]
    Changes,
    #[error("the {format} is cut off or damaged: {why}")]
    Damaged { format: &'static str, why: String },
    #[error("it declares the encoding {0:?}, which is not known; save it as UTF-8")]
    UnknownEncoding(String),
    #[error("it is not {0} text throughout; save it as UTF-8")]
    WrongEncoding(&'static str),
    #[error("the PBF file needs {0:?}, which is not read; rewrite it with `osmium cat`")]
    Feature(String),
    #[error("the server cut its answer short, and says: {0:?}")]
    Remark(String),
    #[error("it unpacks to more than the limit of {} GiB", .0 >> 30)]
    UnpacksTooFar(u64),
    #[error("one of its elements or blocks is larger than the limit of {} MiB", .0 >> 20)]
    ElementTooLarge(u64),
    #[error("it has over {limit} {what}; choose a smaller part with --bbox or `osmium extract`")]
    TooMany { what: &'static str, limit: usize },
    #[error(
        "its ways have no outlines, as after Overpass's `out center`, `out tags` or `out ids`; \
         ask for `out geom`"
    )]
    NoOutlines,
    #[error(
        "it lacks the nodes of its ways; ask Overpass for `out geom`, or for `(._;>;); out body`"
    )]
    NoNodes,
    #[error(
        "its ways have no tags, as after Overpass's `out skel`; ask for `out body` or `out geom`"
    )]
    NoTags,
    #[error("it has no streets or buildings; check the area and the query that it was made with")]
    NoStreets,
    /// Only this format has no end that shows it to be whole.
    #[error("it has no streets or buildings; is it cut off?")]
    NoStreetsInPbf,
    #[error(
        "it has no streets or buildings in that box, which is WEST,SOUTH,EAST,NORTH{}",
        .0.map_or(String::new(), |it| format!("; the file covers {it}"))
    )]
    NoStreetsInBox(Option<Bounds>),
    #[error(
        "nobody could walk in it: {water}% is water and {buildings}% buildings, which leaves \
         {open_m2:.0} m² of open ground; choose another part with --bbox"
    )]
    NoGround { water: usize, buildings: usize, open_m2: f32 },
    #[error(
        "nobody could walk in it: its streets lead to less than {0} m² of ground; choose another \
         part with --bbox"
    )]
    Enclosed(f32),
    #[error(
        "nobody could walk in it: {0}% of its streets are under water. A coastline must have the \
         sea on its right, and a lake must have its islands as inner rings"
    )]
    Flooded(usize),
}

impl ExtractError {
    pub fn damaged(format: &'static str, why: impl ToString) -> Self {
        Self::Damaged { format, why: excerpt(&why.to_string()).replace(char::is_control, " ") }
    }

    /// Fails if a server's remark says that its answer is not whole. Others are only advice.
    pub fn check_remark(remark: &str) -> Result<(), Self> {
        let lower = remark.to_lowercase();
        match ["error", "timed out", "out of memory"].iter().any(|it| lower.contains(it)) {
            true => Err(Self::Remark(excerpt(remark))),
            false => Ok(()),
        }
    }
}

/// As much of a text from the file as a message quotes.
pub(super) fn excerpt(text: &str) -> String {
    text.trim().chars().take(300).collect()
}

impl From<ExtractError> for MapError {
    fn from(error: ExtractError) -> Self {
        Self::new(error)
    }
}
