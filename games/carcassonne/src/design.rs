//! The terms in which [`designs`](crate::designs) describes a tile.

use crate::{Expansion, Goods, Kind, Point, Tile};

/// A type of tile, as it lies unturned.
#[derive(Debug)]
pub(crate) struct Design {
    pub copies: u8,
    pub set: Option<Expansion>,
    /// The type of which one copy leaves the deck for this one.
    pub replaces: Option<Tile>,
    /// The edges that the river joins.
    pub river: &'static [Point],
    pub segments: &'static [Segment],
}

pub(crate) const fn base(copies: u8, segments: &'static [Segment]) -> Design {
    Design { copies, set: None, replaces: None, river: &[], segments }
}

pub(crate) const fn garden(replaces: Tile, segments: &'static [Segment]) -> Design {
    Design { set: Some(Expansion::Abbot), replaces: Some(replaces), ..base(1, segments) }
}

pub(crate) const fn inns(copies: u8, segments: &'static [Segment]) -> Design {
    Design { set: Some(Expansion::Inns), ..base(copies, segments) }
}

pub(crate) const fn river(
    copies: u8,
    river: &'static [Point],
    segments: &'static [Segment],
) -> Design {
    Design { set: Some(Expansion::River), river, ..base(copies, segments) }
}

pub(crate) const fn traders(copies: u8, segments: &'static [Segment]) -> Design {
    Design { set: Some(Expansion::Traders), ..base(copies, segments) }
}

/// One connected piece of a tile.
#[derive(Debug)]
pub(crate) struct Segment {
    pub kind: Kind,
    /// Empty for a cloister, a garden, and a field that is enclosed on its tile.
    pub points: &'static [Point],
    pub pennant: bool,
    /// A city's cathedral, or a road's inn.
    pub landmark: bool,
    pub goods: Option<Goods>,
    /// The segments of the same tile that are cities beside this field.
    pub cities: &'static [u8],
}

pub(crate) const CLOISTER: Segment = Segment {
    kind: Kind::Cloister,
    points: &[],
    pennant: false,
    landmark: false,
    goods: None,
    cities: &[],
};

pub(crate) const GARDEN: Segment = Segment { kind: Kind::Garden, ..CLOISTER };

pub(crate) const fn city(points: &'static [Point]) -> Segment {
    Segment { kind: Kind::City, points, ..CLOISTER }
}

pub(crate) const fn road(points: &'static [Point]) -> Segment {
    Segment { kind: Kind::Road, points, ..CLOISTER }
}

pub(crate) const fn field(points: &'static [Point], cities: &'static [u8]) -> Segment {
    Segment { kind: Kind::Field, points, cities, ..CLOISTER }
}

impl Segment {
    pub const fn pennant(self) -> Self {
        Self { pennant: true, ..self }
    }

    pub const fn cathedral(self) -> Self {
        Self { landmark: true, ..self }
    }

    pub const fn inn(self) -> Self {
        Self { landmark: true, ..self }
    }

    pub const fn goods(self, goods: Goods) -> Self {
        Self { goods: Some(goods), ..self }
    }

    /// A number that two segments share exactly if they are of one kind and bear the same marks.
    pub const fn marks(&self) -> u8 {
        let goods = if let Some(goods) = self.goods { goods as u8 + 1 } else { 0 };
        self.kind as u8 | (self.pennant as u8) << 3 | (self.landmark as u8) << 4 | goods << 5
    }
}
