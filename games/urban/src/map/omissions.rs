//! What an import left out, and why.

use std::{collections::BTreeMap, fmt};

/// A cause for which something in a file is not on its map. As text it names what is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Omission {
    /// A sea or a lake has too little shore in the file to tell where it is.
    Water,
    /// A sea or a lake has a gap in its shore, which was guessed.
    Shores,
    /// A way or a multipolygon has none of its nodes in the file.
    NoPlaces,
    /// A way or a multipolygon lacks some of its nodes or members.
    Parts,
    /// It is under ground or indoors.
    Underground,
    /// A wall or a fence is too thin for the map's cells.
    Barriers,
    /// A service is too far from the streets.
    FarServices,
    /// The map has as many services as it may.
    SurplusServices,
    /// The file has a later version of the element.
    OldVersions,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Water => "seas or lakes with too little of their shore in the file",
            Self::Shores => "parts of shores that the file lacks, which were guessed",
            Self::NoPlaces => "ways and areas whose nodes are not in the file",
            Self::Parts => "parts of ways and areas whose nodes or members are not all in the file",
            Self::Underground => "ways and areas that are under ground or indoors",
            Self::Barriers => "walls and fences, which are too thin for cells of this size",
            Self::FarServices => "services that are too far from the streets",
            Self::SurplusServices => "services beyond the most that a map may have",
            Self::OldVersions => "old versions of elements that the file also has a later one of",
        })
    }
}

/// How many things an import left out, by cause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Omissions(BTreeMap<Omission, usize>);

impl Omissions {
    pub(super) fn add(&mut self, cause: Omission, count: usize) {
        if count > 0 {
            *self.0.entry(cause).or_default() += count;
        }
    }

    /// Each cause for which anything was left out, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (Omission, usize)> {
        self.0.iter().map(|(&cause, &count)| (cause, count))
    }
}
