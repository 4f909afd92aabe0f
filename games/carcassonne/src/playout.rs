//! Random games, played without listing their moves.

use bastide_protocol::Dice;

use crate::{
    Draw, Illegal, Options, Position, Tile,
    board::MAX_GAPS,
    deck::Deck,
    moves::Checked,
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
    /// Each distinct placement is equally likely, and then each free segment and "no follower"
    /// are. It fails only if the game is already over.
    pub fn play_out(&mut self, dice: &mut Dice) -> Result<(), Illegal> {
        let deck = Deck::shuffled(self, dice);
        if let Some(tile) = self.hand() {
            self.play_at_random(tile, dice);
        }
        while let Some(tile) = deck.top(self) {
            if self.draw(tile)? == Draw::Held {
                self.play_at_random(tile, dice);
            }
        }
        self.finish()
    }

    /// `tile` is in hand, so it fits somewhere.
    fn play_at_random(&mut self, tile: Tile, dice: &mut Dice) {
        let openings = self.board.openings();
        // Counted without a branch: whether a gap takes the tile cannot be predicted.
        let mut before = [0u16; MAX_GAPS];
        let mut total = 0;
        for (opening, before) in openings.iter().zip(&mut before) {
            *before = total;
            total += u16::from(NIBBLE_BITS[usize::from(opening.need.rotations(tile) & 15)]);
        }
        let chosen = dice.below(total.into()) as u16;
        let index = before[..openings.len()].partition_point(|&before| before <= chosen) - 1;
        let opening = &openings[index];
        let mut rotations = bits(opening.need.rotations(tile));
        let rot = rotations.nth((chosen - before[index]).into()).unwrap_or_default();

        let shape = Shape::of(tile, rot);
        let spots = self.spots(opening, shape);
        let segment = match spots.count_ones() {
            0 => None,
            free => bits(spots).nth(dice.below(free + 1) as usize),
        };
        let claim = segment.map(|segment| (shape.name(segment), segment));
        self.commit(Checked { tile, opening: index, rot, claim }, None);
    }
}

/// Baseline x86-64 has no instruction that counts bits.
const NIBBLE_BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
