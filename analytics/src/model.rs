//! A model of player types: its file, and classifying a player with it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    Doubt, Error, Hmm, Symbol, Thresholds, UNKNOWN, Verdict,
    calibration::{Calibration, likeliest},
    corpus::Names,
    evidence::Evidence,
    fit::{self, Norms},
    frequencies::Frequencies,
    limits, name_key,
};

const VERSION: u32 = 2;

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
    /// Version 1 has neither of these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frequencies: Option<Frequencies>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    norms: Option<Norms>,
}

impl File {
    /// Whether the frequencies and the norms, if it has them, are for its types and symbols.
    fn has_sound_norms(&self, symbols: usize) -> bool {
        let types = self.types.len();
        self.frequencies.as_ref().is_none_or(|it| it.is_sound(types, symbols))
            && self.norms.as_ref().is_none_or(|it| it.is_sound(types) && self.frequencies.is_some())
    }
}

/// A hidden Markov model for each type, over one alphabet of actions.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    file: File,
    alphabet: Names,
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
        frequencies: Frequencies,
        norms: Option<Norms>,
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
            frequencies: Some(frequencies),
            norms,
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
        } else if !file.calibration.is_sound() {
            "its calibration is out of range"
        } else if !file.has_sound_norms(alphabet.all.len()) {
            "its frequencies or norms are out of range, or do not fit its types and alphabet"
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
    ///
    /// A sequence with no action of the alphabet is from another mode of the game, and is ignored.
    /// If most actions of the others are outside the alphabet, the player fits no type.
    pub fn classify<'a, S: IntoIterator<Item = &'a str>>(
        &self,
        sequences: impl IntoIterator<Item = S>,
    ) -> Verdict<'_> {
        let encode = |actions: S| actions.into_iter().map(|action| self.symbol(action)).collect();
        self.judge(&sequences.into_iter().map(encode).collect::<Vec<Vec<_>>>())
    }

    pub(crate) fn judge(&self, sequences: &[Vec<Symbol>]) -> Verdict<'_> {
        let File { types, calibration, least_actions, frequencies, norms, .. } = &self.file;
        let has_known = |sequence: &&[Symbol]| sequence.iter().any(|&it| it != Symbol::MAX);
        let sequences: Vec<_> = sequences.iter().map(Vec::as_slice).filter(has_known).collect();
        let hmms: Vec<_> = types.iter().map(|own| &own.hmm).collect();
        let evidence = Evidence::new(&hmms, frequencies.as_ref(), &sequences);
        let (odds, actions) = (calibration.odds(&evidence), evidence.actions);
        let best = likeliest(&odds);
        let (likeliest, confidence) = (&types[best], odds[best]);
        let fit = if actions == 0 {
            0.0
        } else {
            let foreign = sequences.iter().map(|it| it.len()).sum::<usize>() - actions;
            let fit = norms.as_ref().and_then(|norms| norms.fit(&evidence, best));
            fit.unwrap_or_else(|| fit::without_norm(&evidence, best, likeliest))
                .min(fit::ceiling(actions, foreign))
        };
        let doubt = Doubt::of(actions >= *least_actions, fit, confidence, types.len());
        Verdict { likeliest, confidence, fit, is_known: doubt.is_none(), doubt, actions, odds }
    }
}
