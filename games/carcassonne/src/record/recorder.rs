//! Plays moves through the rules and writes down what follows from them.

use bastide_protocol::{Digest, Seed};

use super::{Entry, OtherSpots, Record, RecordError, VERSION};
use crate::{
    Draw, Expansion, Goods, Kind, Move, Options, Piece, Position, Tile,
    deck::{Chance, Deck},
    moves::Choices,
    shape::Shape,
};

pub(super) struct Recorder {
    position: Position,
    /// The order that the tiles must come in, if the seed is known.
    deck: Option<Deck>,
    record: Record,
}

impl Recorder {
    pub fn new(
        players: u32,
        options: Options,
        seed_hash: Option<Digest>,
        seed: Option<Digest>,
    ) -> Result<Self, RecordError> {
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
            sets: options.expansions,
            players,
            farms: options.farms,
            hand: options.hand,
            next_tile: options.next_tile,
            tags: None,
            seed_hash,
            seed,
            moves: Vec::new(),
            final_scores: None,
            farm_scores: None,
            goods_scores: None,
        };
        Ok(Self { deck: secret.map(|secret| Deck::of(&position, &secret)), position, record })
    }

    pub fn len(&self) -> usize {
        self.record.moves.len()
    }

    /// Refuses a tile that the seed does not bring here, if the seed is known.
    fn check_deal(&mut self, tile: Tile, is_placed: bool) -> Result<(), RecordError> {
        let Some(deck) = &self.deck else { return Ok(()) };
        while let Some(Chance::Deal(seat, tile)) = deck.next(&self.position) {
            self.position.receive(seat, tile).map_err(RecordError::new)?;
        }
        let why = match deck.next(&self.position) {
            Some(Chance::Draw(dealt)) if dealt != tile => {
                format!("`seed` deals tile {dealt} here, not {tile}")
            }
            None if !is_placed => {
                "`seed` deals a hand here with a tile that fits, so none is discarded".into()
            }
            None if !self.position.playable().contains(&tile) => {
                format!("`seed` deals a hand here without tile {tile}")
            }
            _ => return Ok(()),
        };
        Err(RecordError::new(why))
    }

    /// Draws `tile` and places it, or discards it if `placed` is `None`.
    pub fn push(&mut self, tile: Tile, placed: Option<Move>) -> Result<&Entry, RecordError> {
        if self.position.tiles_left() == 0 {
            return Err(RecordError::new(format!(
                "all {} tiles have already been drawn",
                self.len()
            )));
        }
        self.check_deal(tile, placed.is_some())?;
        let (before, position) = (self.position.state, &mut self.position);
        let (player, extra) = (position.turn(), position.is_extra_turn());
        let cells = position.gaps().filter(|gap| gap.takes(tile)).count() as u32;
        let rotations = river_rotations(position, tile);
        let choices = match (position.draw(tile).map_err(RecordError::new)?, placed) {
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
        let count = |piece| choices.map(|it| it.spots(piece).count_ones());
        let [_, big, abbot, builder, pig] = Piece::ALL.map(|piece| count(piece).unwrap_or(0));
        let recall = choices.map_or(0, |it| (it.0 >> Choices::RECALL) as u32);
        let moved =
            |&piece: &Piece| position.state.stock[piece as usize] != before.stock[piece as usize];
        let taken =
            |&goods: &Goods| position.state.tokens[goods as usize] != before.tokens[goods as usize];
        Ok(self.record.moves.push_mut(Entry {
            player,
            extra,
            tile,
            placed,
            cells,
            rotations,
            spots: count(Piece::Follower),
            other_spots: OtherSpots { big, abbot, builder, pig, recall },
            scores: position.scores().into(),
            supply: position.supply().into(),
            pieces: Piece::ALL
                .into_iter()
                .skip(1)
                .filter(moved)
                .map(|it| (it, position.stock(it).into()))
                .collect(),
            goods: Goods::ALL
                .into_iter()
                .filter(taken)
                .map(|it| (it, position.tokens(it).into()))
                .collect(),
        }))
    }

    /// The record, with the final scoring if no tile is left.
    pub fn finish(mut self) -> Record {
        if self.position.finish().is_ok() {
            let (scored, seats) = (self.position.final_scoring(), self.position.scores().len());
            let part = |kind| {
                let mut points = vec![0; seats];
                for scoring in scored.iter().filter(|it| it.kind == kind) {
                    scoring.seats.iter().for_each(|seat| points[seat.index()] += scoring.points);
                }
                points
            };
            self.record.final_scores = Some(self.position.scores().to_vec());
            self.record.farm_scores = Some(part(Kind::Field));
            self.record.goods_scores =
                self.record.sets.has(Expansion::Traders).then(|| part(Kind::Goods));
        }
        self.record
    }
}

/// Every rotation in which `tile` continues the river, also those that repeat another.
fn river_rotations(position: &Position, tile: Tile) -> Vec<u8> {
    let openings = position.board.openings().iter().filter(|_| tile.is_river());
    let lowest = openings.fold(0, |all, opening| all | opening.need.rotations(tile));
    (0..4).filter(|rot| lowest >> (rot % Shape::of(tile, 0).period) & 1 == 1).collect()
}

/// Plays `step`, and gives what the player could have done with the tile laid so.
fn place(position: &mut Position, tile: Tile, step: &Move) -> Result<Choices, RecordError> {
    let checked = position.check(step).map_err(|illegal| {
        let (cell, rot) = (step.cell(), step.rot);
        RecordError::new(format!("tile {tile} at {cell}, rot {rot}, is illegal: {illegal}"))
    })?;
    let opening = &position.board.openings()[checked.opening];
    let choices = position.choices(opening, Shape::of(tile, step.rot));
    position.commit(checked, None);
    Ok(choices)
}
