//! Random games, played without listing their moves.

use bastide_protocol::Dice;

use crate::{
    Illegal, Options, Position, Tile,
    board::MAX_GAPS,
    deck::Deck,
    moves::{Checked, Choices},
    shape::{Shape, bits},
};

/// One whole random game under the default options, final scoring included.
///
/// ```
/// let mut dice = bastide_protocol::Seed::from_number(1).dice(0);
/// assert!(bastide_carcassonne::playout(2, &mut dice)?.is_over());
/// # Ok::<(), bastide_carcassonne::Illegal>(())
/// ```
pub fn playout(players: u32, dice: &mut Dice) -> Result<Position, Illegal> {
    let mut position = Position::new(players, Options::default())?;
    position.play_out(dice)?;
    Ok(position)
}

impl Position {
    /// Plays on at random to the end, with the remaining tiles in an order that `dice` chooses.
    ///
    /// Each distinct placement is equally likely, and then each thing to do with a piece, and doing nothing.
    /// From a hand, the oldest tile that fits is laid. It fails only if the game is already over.
    pub fn play_out(&mut self, dice: &mut Dice) -> Result<(), Illegal> {
        let (deck, mut before) = (Deck::shuffled(self, dice), [0; MAX_GAPS]);
        if self.options().secret_tiles() > 0 && !self.is_over() {
            deck.advance(self)?;
            while let Some(tile) = self.playable().into_iter().find(|&tile| self.fits(tile)) {
                self.play_at_random(tile, dice, &mut before);
                deck.advance(self)?;
            }
            return Ok(());
        }
        let mut tiles = deck.left(self).iter();
        loop {
            if let Some(tile) = self.hand() {
                self.play_at_random(tile, dice, &mut before);
            }
            let Some(&tile) = tiles.next() else { return self.finish() };
            self.draw(tile)?;
        }
    }

    /// `tile` fits somewhere. `before` is room to count the placements before each gap.
    fn play_at_random(&mut self, tile: Tile, dice: &mut Dice, before: &mut [u16; MAX_GAPS]) {
        let openings = self.board.openings();
        // Counted without a branch: whether a gap takes the tile cannot be predicted.
        let mut total = 0;
        for (opening, before) in openings.iter().zip(&mut *before) {
            *before = total;
            total += u16::from(NIBBLE_BITS[usize::from(opening.need.rotations(tile) & 15)]);
        }
        let chosen = dice.below(total.into()) as u16;
        let index = before[..openings.len()].partition_point(|&before| before <= chosen) - 1;
        let opening = &openings[index];
        let mut rotations = bits(opening.need.rotations(tile));
        let rot = rotations.nth((chosen - before[index]).into()).unwrap_or_default();

        let shape = Shape::of(tile, rot);
        let Choices(choices) = self.choices(opening, shape);
        let bit = match choices {
            0 => None,
            _ => bits(choices).nth(dice.below(choices.count_ones() + 1) as usize),
        };
        let claim = bit.and_then(|bit| Choices::claim(bit, shape));
        let recall =
            if bit == Some(Choices::RECALL) { self.recallable(opening).ok() } else { None };
        self.commit(Checked { tile, opening: index, rot, claim, recall }, None);
    }
}

/// Baseline x86-64 has no instruction that counts bits.
const NIBBLE_BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
