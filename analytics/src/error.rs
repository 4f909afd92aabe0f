//! The errors of training and of reading a model.

use crate::limits::{NAME_CHARS, ROW_ACTIONS, SYMBOLS, TYPES};

/// Something about the rows, or about a model's file, that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rows use too many different actions.
    #[error("there are more than {SYMBOLS} different actions")]
    Symbols,
    /// The rows have too many different labels.
    #[error("there are more than {TYPES} different labels")]
    Types,
    /// A row is too long.
    #[error("a row has more than {ROW_ACTIONS} actions")]
    Length,
    /// The name of an action or a label is too long. This is its start.
    #[error("{0:?}… is longer than {NAME_CHARS} characters, which no action or label may be")]
    Name(String),
    /// There are not two types to tell apart, but this many.
    #[error("types are learned from rows with actions under at least 2 labels, and there are {0}")]
    TooFewTypes(usize),
    /// The rows are too few, or too much alike, for this many clusters.
    #[error("the rows do not make {0} clusters: too few of them differ")]
    TooFewRows(usize),
    /// No row could be tested.
    #[error("nothing can be tested: that takes rows with labels, and 2 players of each type")]
    NothingToTest,
    /// The parameters are not those of a model.
    #[error("it is no model of player types: {0}")]
    Malformed(String),
    /// The model's file has this version, which a newer release wrote.
    #[error("the model has the version {0}, which needs a newer release")]
    Version(u32),
}
