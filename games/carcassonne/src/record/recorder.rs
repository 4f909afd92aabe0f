//! Plays moves through the rules and writes down what follows from them.

use bastide_protocol::{Digest, Seed};

use super::{Entry, Record, RecordError, VERSION};
use crate::{Draw, Farms, Kind, Move, Options, Position, Tile, deck::Deck, shape::Shape};

pub(super) struct Recorder {
    position: Position,
    /// The order that the tiles must come in, if the seed is known.
    deck: Option<Deck>,
    record: Record,
}

impl Recorder {
    pub fn new(
        players: u32,
        farms: Farms,
        seed_hash: Option<Digest>,
        seed: Option<Digest>,
    ) -> Result<Self, RecordError> {
        let options = Options::default().with_farms(farms);
        let position = Position::new(players, options).map_err(RecordError::new)?;
        let secret = seed.map(|seed| Seed::from_bytes(seed.0));
        if let (Some(secret), Some(hash)) = (&secret, seed_hash)
            && secret.hash() != hash
        {
            return Err(RecordError::new("the SHA-256 of `seed` is not `seed_hash`"));
        }
        let record = Record {
            version: VERSION,
            id: None,
            style: None,
            players,
            farms,
            tags: None,
            seed_hash,
            seed,
            moves: Vec::new(),
            final_scores: None,
            farm_scores: None,
        };
        Ok(Self { deck: secret.map(|secret| Deck::of(&position, &secret)), position, record })
    }

    pub fn len(&self) -> usize {
        self.record.moves.len()
    }

    /// Draws `tile` and places it, or discards it if `placed` is `None`.
    pub fn push(&mut self, tile: Tile, placed: Option<Move>) -> Result<&Entry, RecordError> {
        let position = &mut self.position;
        if position.tiles_left() == 0 {
            return Err(RecordError::new("all 71 tiles have already been drawn"));
        }
        let dealt = self.deck.as_ref().and_then(|deck| deck.top(position));
        if let Some(dealt) = dealt.filter(|&dealt| dealt != tile) {
            return Err(RecordError::new(format!("`seed` deals tile {dealt} here, not {tile}")));
        }
        let player = position.turn();
        let cells = position.gaps().filter(|gap| gap.takes(tile)).count() as u32;
        let spots = match (position.draw(tile).map_err(RecordError::new)?, placed) {
            (Draw::Held, Some(step)) => Some(place(position, tile, &step)?),
            (Draw::Discarded, None) => None,
            (Draw::Held, None) => {
                let why = format!("tile {tile} fits on the board, so it cannot be discarded");
                return Err(RecordError::new(why));
            }
            (Draw::Discarded, Some(_)) => {
                let why = format!("tile {tile} fits nowhere, so it must be discarded");
                return Err(RecordError::new(why));
            }
        };
        let (scores, supply) = (position.scores().to_vec(), position.supply().to_vec());
        Ok(self.record.moves.push_mut(Entry { player, tile, placed, cells, spots, scores, supply }))
    }

    /// The record, with the final scoring if no tile is left.
    pub fn finish(mut self) -> Record {
        if self.position.finish().is_ok() {
            let mut farm_scores = vec![0; self.position.scores().len()];
            for scoring in self.position.final_scoring().iter().filter(|s| s.kind == Kind::Field) {
                scoring.seats.iter().for_each(|seat| farm_scores[seat.index()] += scoring.points);
            }
            self.record.final_scores = Some(self.position.scores().to_vec());
            self.record.farm_scores = Some(farm_scores);
        }
        self.record
    }
}

/// Plays `step`, and counts the segments that could have taken a follower.
fn place(position: &mut Position, tile: Tile, step: &Move) -> Result<u32, RecordError> {
    let checked = position.check(step).map_err(|illegal| {
        let (cell, rot) = (step.cell(), step.rot);
        RecordError::new(format!("tile {tile} at {cell}, rot {rot}, is illegal: {illegal}"))
    })?;
    let opening = &position.board.openings()[checked.opening];
    let spots = position.spots(opening, Shape::of(tile, step.rot)).count_ones();
    position.commit(checked, None);
    Ok(spots)
}
