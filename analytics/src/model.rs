//! A model of player types: its file, and classifying a player with it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Hmm, Symbol, Thresholds, calibration::Calibration, corpus::Names, limits, name_key,
};

/// The name of the type when the evidence is too little.
pub const UNKNOWN: &str = "unknown";

const VERSION: u32 = 1;
/// A type is named when it is twice as likely as a blind guess would be, or else this likely.
const SURE_ENOUGH: f64 = 0.6;

/// One type of a [`Model`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerType {
    /// Its label.
    pub name: String,
    /// The rows that it was trained on.
    pub rows: usize,
    /// The iterations of Baum-Welch that this took.
    pub iterations: u32,
    /// The runs of actions that set it apart, the most telling first.
    pub telling: Vec<String>,
    /// How it plays. Its most visited state comes first.
    pub hmm: Hmm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct File {
    version: u32,
    note: String,
    alphabet: Vec<String>,
    thresholds: Option<Thresholds>,
    calibration: Calibration,
    least_actions: usize,
    types: Vec<PlayerType>,
}

/// A hidden Markov model for each type, over one alphabet of actions.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    file: File,
    alphabet: Names,
}

/// What a model makes of a player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// The type that fits best.
    pub likeliest: &'a PlayerType,
    /// The odds that it is the right one.
    pub confidence: f64,
    /// Whether the evidence is enough to name it.
    pub is_known: bool,
    /// How many of the actions are in the model's alphabet.
    pub actions: usize,
    /// The odds of every type, in the model's order.
    pub odds: Vec<f64>,
}

impl<'a> Verdict<'a> {
    /// The type's name, or [`UNKNOWN`].
    pub fn name(&self) -> &'a str {
        if self.is_known { &self.likeliest.name } else { UNKNOWN }
    }
}

/// How many of the names differ in more than letter case.
fn spellings<'a>(names: impl IntoIterator<Item = &'a String>) -> usize {
    names.into_iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>().len()
}

impl Model {
    pub(crate) fn new(
        alphabet: &[String],
        types: Vec<PlayerType>,
        thresholds: Option<Thresholds>,
        calibration: Calibration,
        least_actions: usize,
    ) -> Result<Self, Error> {
        let (note, alphabet) =
            (String::new(), alphabet.iter().map(|name| name_key(name)).collect());
        Self::checked(File {
            version: VERSION,
            note,
            alphabet,
            thresholds,
            calibration,
            least_actions,
            types,
        })
    }

    fn checked(mut file: File) -> Result<Self, Error> {
        let (mut alphabet, mut labels) = (Names::default(), Names::default());
        let symbol = |name: &String| alphabet.intern(name, limits::SYMBOLS, Error::Symbols);
        let symbols = file.alphabet.iter().map(symbol).collect::<Result<Vec<_>, _>>()?;
        for own in &file.types {
            labels.intern(&own.name, limits::TYPES, Error::Types)?;
        }
        let types = spellings(file.types.iter().map(|own| &own.name));
        let flaw = if file.types.len() > limits::TYPES {
            return Err(Error::Types);
        } else if types < file.types.len().max(2) || labels.find(UNKNOWN).is_some() {
            "it needs 2 or more types with names of their own, other than `unknown`"
        } else if spellings(&file.alphabet) < symbols.len()
            || file.types.iter().any(|own| own.hmm.symbols() != symbols.len())
        {
            "its emissions do not fit its alphabet"
        } else if ![file.calibration.weight, file.calibration.saturation]
            .iter()
            .all(|it| (1e-6..=1e6).contains(it))
        {
            "its calibration is out of range"
        } else if labels.all.iter().chain([&file.note]).any(|text| text.contains('\0')) {
            "a name or its note holds a NUL"
        } else {
            // Earlier releases took an action in two Unicode forms for two.
            if alphabet.all.len() < symbols.len() {
                file.types.iter_mut().for_each(|own| own.hmm.merge_symbols(&symbols));
                file.alphabet.clone_from(&alphabet.all);
            }
            return Ok(Self { file, alphabet });
        };
        Err(Error::Malformed(flaw.into()))
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let malformed = |error: serde_json::Error| Error::Malformed(error.to_string());
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            ..=VERSION => Self::checked(serde_json::from_str(text).map_err(malformed)?),
            newer => Err(Error::Version(newer)),
        }
    }

    /// Its file, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.file).expect("a model holds only numbers and text")
    }

    /// The same model, with a line for people on what it was trained on.
    pub fn with_note(mut self, note: &str) -> Self {
        self.file.note = note.replace('\0', "");
        self
    }

    /// That line.
    pub fn note(&self) -> &str {
        &self.file.note
    }

    /// The actions that it knows, in the order of its symbols.
    pub fn alphabet(&self) -> &[String] {
        &self.file.alphabet
    }

    /// Its types.
    pub fn types(&self) -> &[PlayerType] {
        &self.file.types
    }

    /// The thresholds of its feature mapping, if it started from one.
    pub fn thresholds(&self) -> Option<Thresholds> {
        self.file.thresholds
    }

    /// With fewer known actions than this, a player's type is unknown.
    pub fn least_actions(&self) -> usize {
        self.file.least_actions
    }

    /// Its symbol for an action. One that it never saw gets a symbol that is no evidence.
    pub fn symbol(&self, action: &str) -> Symbol {
        self.alphabet.find(action).map_or(Symbol::MAX, |index| index as Symbol)
    }

    /// The type of the player who made these sequences, such as one for each match.
    pub fn classify<'a, S: IntoIterator<Item = &'a str>>(
        &self,
        sequences: impl IntoIterator<Item = S>,
    ) -> Verdict<'_> {
        let encode = |actions: S| actions.into_iter().map(|action| self.symbol(action)).collect();
        self.judge(&sequences.into_iter().map(encode).collect::<Vec<Vec<_>>>())
    }

    pub(crate) fn judge(&self, sequences: &[Vec<Symbol>]) -> Verdict<'_> {
        let File { types, calibration, least_actions, .. } = &self.file;
        let actions = sequences.iter().flatten().filter(|&&symbol| symbol != Symbol::MAX).count();
        let under = |own: &PlayerType| sequences.iter().map(|it| own.hmm.log_likelihood(it)).sum();
        let odds = calibration.odds(&types.iter().map(under).collect::<Vec<_>>(), actions);
        let best =
            (0..odds.len()).fold(0, |best, next| if odds[next] > odds[best] { next } else { best });
        let is_sure = odds[best] >= SURE_ENOUGH.min(2.0 / types.len() as f64);
        let is_known = is_sure && actions >= *least_actions;
        Verdict { likeliest: &types[best], confidence: odds[best], is_known, actions, odds }
    }
}
