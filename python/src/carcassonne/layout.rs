//! The two forms of the arrays: that of the base game, and a larger one for expansions and secret tiles.

use bastide_carcassonne::{MAX_PLAYERS, MAX_TILES, Options, Tile};

use crate::arrays::{Shape, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Base,
    Extended,
}

const BASE_TILES: usize = 72;
const BASE_TYPES: usize = 24;
const HAND: usize = 3;

const GAME: &[&str] =
    &["players", "turn", "farms", "tiles_left", "tile", "north", "east", "south", "west"];
const SEAT: &[&str] = &["present", "score", "supply"];
const TILE: &[&str] =
    &["tile", "x", "y", "rot", "north", "east", "south", "west", "owner", "kind", "spot"];
const GAP: &[&str] = &["present", "x", "y", "north", "east", "south", "west"];

const BASE: Shape = Shape {
    tables: &[
        Table { name: "", rows: 1, columns: GAME },
        Table { name: "seats", rows: MAX_PLAYERS, columns: SEAT },
        Table { name: "deck", rows: BASE_TYPES, columns: &["left"] },
        Table { name: "tiles", rows: BASE_TILES, columns: TILE },
        Table { name: "gaps", rows: Layout::Base.gaps(), columns: GAP },
    ],
    mask: Layout::Base.gaps() * 4 * Layout::Base.spots(),
    action: 1,
};

const EXTENDED: Shape = Shape {
    tables: &[
        Table { name: "", rows: 1, columns: GAME },
        Table { name: "seats", rows: MAX_PLAYERS, columns: SEAT },
        Table { name: "deck", rows: Tile::ALL.len(), columns: &["left"] },
        Table { name: "tiles", rows: MAX_TILES, columns: TILE },
        Table { name: "gaps", rows: Layout::Extended.gaps(), columns: GAP },
        Table { name: "", rows: 1, columns: &["river", "inns", "traders", "abbot", "extra_turn"] },
        Table {
            name: "holdings",
            rows: MAX_PLAYERS,
            columns: &["big", "abbot", "builder", "pig", "wine", "grain", "cloth", "tiles"],
        },
        Table { name: "hand", rows: HAND, columns: &["tile", "north", "east", "south", "west"] },
    ],
    mask: HAND * Layout::Extended.gaps() * 4 * Layout::Extended.spots(),
    action: 1,
};

impl Layout {
    /// The smallest that holds a game with these options.
    pub fn of(options: Options) -> Self {
        if options.is_base_game() { Self::Base } else { Self::Extended }
    }

    /// By the name that Python gives it.
    pub fn named(name: &str) -> Option<Self> {
        let names = [("carcassonne", Self::Base), ("carcassonne_extended", Self::Extended)];
        names.into_iter().find_map(|(known, layout)| (known == name).then_some(layout))
    }

    pub fn shape(self) -> Shape {
        if self == Self::Base { BASE } else { EXTENDED }
    }

    /// Four around the start tile, and at most two more for each tile after it.
    pub const fn gaps(self) -> usize {
        2 * [BASE_TILES, MAX_TILES][self as usize] + 2
    }

    /// What a player can do after laying a tile. The base game's come first.
    pub const fn spots(self) -> usize {
        [14, 43][self as usize]
    }
}
