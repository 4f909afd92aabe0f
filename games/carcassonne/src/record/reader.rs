//! Parses records of games, and checks them against the rules.

use serde::Serialize;

use serde_json::{Deserializer, Value, json, value::RawValue};

use super::{
    GAME_BYTES, Record, RecordError,
    RecordErrorKind::{Syntax, TooLarge, Version},
    VERSION,
    object::Object,
    recorder::Recorder,
};
use crate::{Follower, Move, Options};

const COUNT: &str = "a whole number, 0 or more";
const PER_SEAT: &str = "a list with a whole number for each seat";
const FLAG: &str = "true or false";
const HEX: &str = "64 hexadecimal digits";

/// Plays each game in `text` through the rules, and gives it with every computed field filled in.
///
/// The games are JSON objects, one after another or in an array, in any layout. A game needs only
/// `players` and `moves`, and may stop early. One that is illegal, or gives a computed field
/// wrongly, is an error, and reading goes on with the next. Text that is not JSON ends the
/// reading with an error, and so does text without any game.
///
/// The text may hold any number of games, each of at most [`GAME_BYTES`]. Nothing in a game nests
/// deeper than a move's `goods` do; a value that goes deeper is refused, however deep it goes.
pub fn read(text: &str) -> impl Iterator<Item = Result<Record, RecordError>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let mut games = values.flat_map(unpack).enumerate().peekable();
    let empty = games.peek().is_none().then(|| Err(RecordError::new("the file holds no game")));
    let mut lines = Lines { rest: text, line: 1 };
    let games = games.map(move |(index, game)| {
        let ordinal = format!("number {}", index + 1);
        let game = game.map_err(|error| not_json(&error, text).in_game(&ordinal))?;
        let mut id = None;
        replay(game, &mut id).map_err(|error| {
            error.in_game(id.unwrap_or_else(|| format!("{ordinal} (line {})", lines.of(game))))
        })
    });
    empty.into_iter().chain(games)
}

/// The games in one value at the top of the text.
fn unpack(value: serde_json::Result<&RawValue>) -> Vec<serde_json::Result<&RawValue>> {
    match value.as_ref().ok().and_then(|&raw| list(raw)) {
        Some(games) => games.into_iter().map(Ok).collect(),
        None => vec![value],
    }
}

fn list(raw: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(raw.get()).ok()
}

/// Quotes the text at which the parser stopped, which shows a comment, a NaN or a stray mark.
fn not_json(error: &serde_json::Error, text: &str) -> RecordError {
    const SHOWN: usize = 16;
    if error.is_eof() {
        return RecordError::of(Syntax, format!("the text is cut short: {error}"));
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    let found: String = rest.chars().take(SHOWN).collect();
    RecordError::of(Syntax, format!("not valid JSON: {error}, at {found:?}"))
}

/// Counts lines as the reading moves on, so that many bad games cost one pass over the text.
struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl Lines<'_> {
    /// The line on which `part` begins. It borrows from the text, after every earlier part.
    fn of(&mut self, part: &RawValue) -> usize {
        let passed;
        (passed, self.rest) =
            self.rest.split_at(part.get().as_ptr().addr() - self.rest.as_ptr().addr());
        self.line += passed.matches('\n').count();
        self.line
    }
}

/// Sets `id` as soon as it is known, so that an error can use it.
fn replay(raw: &RawValue, id: &mut Option<String>) -> Result<Record, RecordError> {
    if raw.get().len() > GAME_BYTES {
        let why = format!("a game may be at most {GAME_BYTES} bytes long");
        return Err(RecordError::of(TooLarge, why));
    }
    let mut game = Object::parse(raw, "a game")?;
    *id = game.take_as("id", "text", |id| match id {
        Value::String(id) => Some(id),
        other => other.as_number().map(ToString::to_string),
    })?;
    // Before any other key, since a newer format may have changed them all.
    let version = game.take_as("version", "1 or more", |v| v.as_u64().filter(|&v| v > 0))?;
    if let Some(newer) = version.filter(|&version| version > VERSION.into()) {
        let why = format!("the record has version {newer}, and this program reads up to {VERSION}");
        return Err(RecordError::of(Version, why));
    }
    let players = game.take("players", "a number from 2 to 6")?;
    let farms = game.name("farms", "modern, first-edition or off")?.unwrap_or_default();
    let names = "a list of river, inns, traders and abbot";
    let sets = match game.take("sets", names)? {
        None => game.take("expansions", names)?,
        sets => sets,
    };
    let options = Options::default()
        .with_farms(farms)
        .with_expansions(sets.unwrap_or_default())
        .with_hand(game.take("hand", "1 or 3")?.unwrap_or_default())
        .with_next_tile(game.take("next_tile", FLAG)?.unwrap_or_default());
    let (style, tags) = (game.take("style", "text")?, game.take("tags", "a list of text")?);
    let (seed_hash, seed) = (game.take("seed_hash", HEX)?, game.take("seed", HEX)?);
    let final_scores = game.take("final_scores", PER_SEAT)?;
    let farm_scores = game.take("farm_scores", PER_SEAT)?;
    let goods_scores = game.take("goods_scores", PER_SEAT)?;
    let moves = game.raw("moves")?;
    game.finish()?;

    let mut recorder = Recorder::new(needed("players", players)?, options, seed_hash, seed)?;
    let moves = list(needed("moves", moves)?);
    let moves = moves.ok_or_else(|| RecordError::new("`moves` must be a list"))?;
    for (index, entry) in moves.into_iter().enumerate() {
        replay_entry(entry, &mut recorder).map_err(|error| error.at_index(index))?;
    }
    let record = Record { id: id.clone(), style, tags, ..recorder.finish() };
    let (made, all) = (record.moves.len(), options.deck_size());
    let early = format!("the game is not over after {made} of its {all} moves");
    agree_if_any("final_scores", final_scores, &record.final_scores, &early)?;
    agree_if_any("farm_scores", farm_scores, &record.farm_scores, &early)?;
    let no_goods = if made < all as usize { &early } else { "`traders` is not among the `sets`" };
    agree_if_any("goods_scores", goods_scores, &record.goods_scores, no_goods)?;
    Ok(record)
}

fn replay_entry(raw: &RawValue, recorder: &mut Recorder) -> Result<(), RecordError> {
    let mut given = Object::parse(raw, "a move")?;
    let tile = given.name("tile", "a letter from A to X, or an expansion's tile such as RV02")?;
    let discard = given.take("discard", FLAG)?.unwrap_or(false);
    let (recall, extra) =
        (given.take("recall", FLAG)?.unwrap_or(false), given.take("extra", FLAG)?);
    let coordinate = "a whole number within reach of the board";
    let (x, y) = (given.take("x", coordinate)?, given.take("y", coordinate)?);
    let rot = given.take("rot", "0 to 3 quarter turns")?;
    let follower = given.raw("follower")?.map(follower).transpose()?;
    let player = given.take("player", COUNT)?;
    let (cells, spots) = (given.take("cells", COUNT)?, given.take("spots", COUNT)?);
    let (scores, supply) = (given.take("scores", PER_SEAT)?, given.take("supply", PER_SEAT)?);
    let rotations = given.take("rotations", "a list of quarter turns")?;
    let other_spots = given
        .take("other_spots", "an object with numbers for big, abbot, builder, pig and recall")?;
    let pieces = given.take("pieces", "an object with lists for big, abbot, builder and pig")?;
    let goods = given.take("goods", "an object with lists for wine, grain and cloth")?;
    given.finish()?;

    let placed = if !discard {
        Some(Move {
            recall,
            ..Move::new(needed("x", x)?, needed("y", y)?, needed("rot", rot)?, follower)
        })
    } else if x.is_some() || y.is_some() || rot.is_some() || follower.is_some() || recall {
        return Err(RecordError::new(
            "a discard cannot have `x`, `y`, `rot`, `follower` or `recall`",
        ));
    } else {
        None
    };
    let entry = recorder.push(needed("tile", tile)?, placed)?;
    agree("player", player, &entry.player.0)?;
    agree("cells", cells, &entry.cells)?;
    agree_if_any("spots", spots, &entry.spots, "the tile was discarded")?;
    agree("extra", extra, &entry.extra)?;
    agree("rotations", rotations, &entry.rotations)?;
    agree("other_spots", other_spots, &entry.other_spots)?;
    agree("pieces", pieces, &entry.pieces)?;
    agree("goods", goods, &entry.goods)?;
    agree("scores", scores, &entry.scores)?;
    agree("supply", supply, &entry.supply)
}

fn follower(raw: &RawValue) -> Result<Follower, RecordError> {
    let mut given = Object::parse(raw, "a follower")?;
    let kind = given.name("kind", "city, road, field, cloister or garden")?;
    let piece = given.name("piece", "big, abbot, builder or pig")?.unwrap_or_default();
    let at = given.name("at", "an edge such as N, or a half-edge such as NNE")?;
    given.finish()?;
    Ok(Follower { kind: needed("kind", kind)?, at, piece })
}

fn needed<T>(key: &str, value: Option<T>) -> Result<T, RecordError> {
    value.ok_or_else(|| RecordError::new(format!("`{key}` is missing")))
}

fn agree<T: PartialEq + Serialize>(
    key: &str,
    given: Option<T>,
    actual: &T,
) -> Result<(), RecordError> {
    match given.filter(|given| given != actual) {
        Some(given) => {
            let [given, actual] =
                [&given, actual].map(|it| json!(it).to_string().replace(',', ", "));
            Err(RecordError::new(format!("`{key}` is {given}, but the rules give {actual}")))
        }
        None => Ok(()),
    }
}

/// Like [`agree`], for a field that may have no value, for the reason `absent`.
fn agree_if_any<T: PartialEq + Serialize>(
    key: &str,
    given: Option<T>,
    actual: &Option<T>,
    absent: &str,
) -> Result<(), RecordError> {
    match (given, actual) {
        (given, Some(actual)) => agree(key, given, actual),
        (Some(_), None) => Err(RecordError::new(format!("`{key}` is given, but {absent}"))),
        (None, None) => Ok(()),
    }
}
