//! The utility bot's weights: their presets, and reading them from TOML.

/// The factors by which [`Utility`](super::Utility) multiplies its reasons.
///
/// Every reason is measured in points, so 1 takes it at face value and 0 ignores it. The presets
/// were set by reasoning and trial matches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// Adding to a city, road or cloister that it holds.
    pub extend: f64,
    /// Claiming a new city, road or cloister.
    pub start: f64,
    /// Finishing a feature that pays it.
    pub finish: f64,
    /// The chance to join a rival's feature, less the rivals' chance to join its own.
    pub sneak: f64,
    /// What a move takes from the rivals, or gives them.
    pub block: f64,
    /// The points that it stands to lose on features that may never be finished.
    pub risk: f64,
    /// Having followers in hand, or soon back, while there are turns to use them.
    pub followers: f64,
    /// What its farmers can expect, which counts for more as the end nears.
    pub fields: f64,
    /// The points that it can expect for having the most goods.
    pub goods: f64,
    /// The extra turns of its builder, now and later.
    pub builder: f64,
    /// The most points that are added to a move at random, to make mistakes.
    pub noise: f64,
}

/// Why a text is not a set of weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The text is not TOML.
    #[error("the weights are not valid TOML: {0}")]
    Syntax(String),
    /// There is no weight of this name.
    #[error("unknown weight `{0}`; the weights are {names}", names = FIELDS.map(|it| it.0).join(", "))]
    Unknown(String),
    /// The value of this weight is not a number, not finite, or out of range.
    #[error("the weight `{0}` must be a number from -{LIMIT} to {LIMIT}, without quotes")]
    Value(String),
    /// The text sets nothing, which is more likely a failed save than a wish for the defaults.
    #[error("no weight is given; write lines such as `risk = 1.5`")]
    Empty,
    /// The text is longer than any set of weights.
    #[error("the weights may be at most {TEXT_BYTES} bytes long")]
    TooLong,
}

type Field = fn(&mut Weights) -> &mut f64;

const FIELDS: [(&str, Field); 11] = [
    ("extend", |it| &mut it.extend),
    ("start", |it| &mut it.start),
    ("finish", |it| &mut it.finish),
    ("sneak", |it| &mut it.sneak),
    ("block", |it| &mut it.block),
    ("risk", |it| &mut it.risk),
    ("followers", |it| &mut it.followers),
    ("fields", |it| &mut it.fields),
    ("goods", |it| &mut it.goods),
    ("builder", |it| &mut it.builder),
    ("noise", |it| &mut it.noise),
];

/// Far beyond any sensible weight, and far from overflow.
const LIMIT: f64 = 1000.0;

const TEXT_BYTES: usize = 64 * 1024;

impl Weights {
    /// Builds its own features, overlooks its rivals and often errs.
    pub fn easy() -> Self {
        Self::preset(include_str!("presets/easy.toml"))
    }

    /// Sound, but mild towards its rivals and a little careless.
    pub fn medium() -> Self {
        Self::preset(include_str!("presets/medium.toml"))
    }

    /// The strongest preset, and the default.
    pub fn hard() -> Self {
        Self::preset(include_str!("presets/hard.toml"))
    }

    /// Reads lines of `name = number`. A weight that is left out is that of [`hard`](Self::hard).
    ///
    /// The text is at most 64 KiB long and sets at least one weight. Tables and arrays are refused.
    pub fn from_toml(text: &str) -> Result<Self, WeightsError> {
        Self::hard().with(text)
    }

    fn preset(text: &str) -> Self {
        let unset = Self {
            extend: 0.0,
            start: 0.0,
            finish: 0.0,
            sneak: 0.0,
            block: 0.0,
            risk: 0.0,
            followers: 0.0,
            fields: 0.0,
            goods: 0.0,
            builder: 0.0,
            noise: 0.0,
        };
        unset.with(text).expect("the presets are compiled in, and tested")
    }

    fn with(mut self, text: &str) -> Result<Self, WeightsError> {
        if text.len() > TEXT_BYTES {
            return Err(WeightsError::TooLong);
        }
        let table: toml::Table = text.parse().map_err(|error| syntax(&error, text))?;
        if table.is_empty() {
            return Err(WeightsError::Empty);
        }
        for (name, value) in table {
            let Some(weight) = self.named(&name) else { return Err(WeightsError::Unknown(name)) };
            let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
            *weight = number.filter(|n| n.abs() <= LIMIT).ok_or(WeightsError::Value(name))?;
        }
        Ok(self)
    }

    fn named(&mut self, name: &str) -> Option<&mut f64> {
        FIELDS.into_iter().find(|it| it.0 == name).map(|(_, field)| field(self))
    }
}

/// The parser's complaint on one line, with the start of the line that it is about.
fn syntax(error: &toml::de::Error, text: &str) -> WeightsError {
    const SHOWN: usize = 40;
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let index = before.matches('\n').count();
    let line: String = text.lines().nth(index).unwrap_or_default().chars().take(SHOWN).collect();
    WeightsError::Syntax(format!("line {}, {line:?}: {}", index + 1, error.message()))
}

impl Default for Weights {
    fn default() -> Self {
        Self::hard()
    }
}
