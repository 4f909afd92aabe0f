//! The course of a turn: drawing a tile, laying it, paying for what it completes, and passing on.

use crate::{
    Bonus, Expansion, Feature, Illegal, Move, Piece, Position, Scoring, Tile, board::Laid,
    moves::Checked, scoring::Award, segments::SegmentId,
};

/// What became of a tile that was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// It is in the player's hand.
    Held,
    /// It fits nowhere and has left the game. The same player draws again.
    Discarded,
}

/// Where the breakdowns of a move's scores go, if anyone wants them.
type Scored<'a> = Option<&'a mut Vec<Scoring>>;

impl Position {
    /// Whether `tile` can be the next that is shown, or why not.
    #[inline]
    pub fn check_draw(&self, tile: Tile) -> Result<(), Illegal> {
        if self.is_over() {
            Err(Illegal::Over)
        } else if self.hand().is_some() {
            Err(Illegal::HandFull)
        } else if self.held(self.turn()) > 0 {
            self.check_held(tile)
        } else if !self.options().expansions.brings(tile.set()) {
            Err(tile.set().map_or(Illegal::NoneLeft(tile), |set| Illegal::TileNotInPlay(tile, set)))
        } else if self.left(tile) == 0 {
            Err(Illegal::NoneLeft(tile))
        } else {
            self.check_pile(tile)
        }
    }

    /// Shows `tile`, from the deck or from the secret tiles of the seat to move. It must be placed next or, if
    /// it fits nowhere, leaves the game.
    pub fn draw(&mut self, tile: Tile) -> Result<Draw, Illegal> {
        self.check_draw(tile)?;
        self.show(tile);
        if self.fits(tile) {
            self.state.hand = Some(tile);
            return Ok(Draw::Held);
        }
        let (state, laid) = (&mut self.state, self.board.laid().len() as u8);
        let index = usize::from(state.discarded_len);
        state.discarded[index] = tile;
        state.discarded_at[index] = if state.options.is_base_game() { 0 } else { laid };
        state.discarded_len += 1;
        self.refill();
        if self.is_out_of_tiles(self.turn()) {
            self.pass_turn();
        }
        Ok(Draw::Discarded)
    }

    #[inline]
    fn show(&mut self, tile: Tile) {
        if self.held(self.turn()) > 0 {
            self.give_up(tile);
        }
        let (state, index) = (&mut self.state, tile as usize);
        state.left[index] -= 1;
        state.left_total -= 1;
        state.copies_left.remove(tile, state.left[index]);
        state.kinds_left[index / 64] ^= u64::from(state.left[index] == 0) << (index % 64);
    }

    /// Lays the tile, scores what it completes, and passes the turn unless the builder earns another.
    pub fn play(&mut self, step: &Move) -> Result<(), Illegal> {
        self.check(step).map(|checked| self.commit(checked, None))
    }

    /// What `step` would score, feature by feature. Features without a follower are left out.
    pub fn preview(&self, step: &Move) -> Result<Vec<Scoring>, Illegal> {
        self.after(step).map(|(_, scored)| scored)
    }

    /// The position that `step` leads to, and what it scores.
    pub(crate) fn after(&self, step: &Move) -> Result<(Self, Vec<Scoring>), Illegal> {
        let checked = self.check(step)?;
        let (mut next, mut scored) = (self.clone(), Vec::new());
        next.commit(checked, Some(&mut scored));
        Ok((next, scored))
    }

    pub(crate) fn commit(&mut self, step: Checked, mut scored: Scored) {
        if self.state.hand.take().is_none() {
            self.show(step.tile);
        }
        let ((follower, standing), recall) = (step.claim.unzip(), step.recall.is_some());
        let laid =
            Laid { follower, standing, recall, ..Laid::new(step.tile, step.rot, self.state.turn) };
        let laid = self.board.lay(step.opening, laid);
        let mut again = false;
        if self.options().expansions.has(Expansion::Traders) {
            again = !self.state.extra && self.extends_builder(&laid);
            self.take_goods(&laid);
        }
        if let Some(follower) = follower {
            let (piece, seat) = (follower.piece as usize, usize::from(laid.seat));
            self.state.stock[piece][seat] -= 1;
            self.state.standing[piece][seat] = laid.manned();
        }
        if let Some(abbot) = step.recall {
            self.score(abbot, Some(Bonus::Recall), &mut scored);
        }
        for id in laid.first..self.board.segments.len() {
            self.settle(id, &mut scored);
        }
        for index in 0..self.board.surrounded().len() {
            self.settle(self.board.surrounded()[index].1, &mut scored);
        }
        self.refill();
        if again && self.tiles_left() > 0 && !self.is_out_of_tiles(self.turn()) {
            self.state.extra = true;
        } else {
            self.pass_turn();
        }
    }

    #[inline]
    fn pass_turn(&mut self) {
        self.state.extra = false;
        loop {
            let next = self.state.turn + 1;
            self.state.turn = if next == self.state.players { 0 } else { next };
            if !self.is_out_of_tiles(self.turn()) {
                return;
            }
        }
    }

    /// Scores the feature of `id` if it is claimed and complete.
    #[inline]
    fn settle(&mut self, id: SegmentId, scored: &mut Scored) {
        let feature = Feature::of(&self.board, id);
        if feature.is_claimed() && feature.is_complete() {
            self.score(feature.root, None, scored);
        }
    }

    /// Pays for the feature with this root as it lies, and sends its pieces home.
    fn score(&mut self, root: SegmentId, bonus: Option<Bonus>, scored: &mut Scored) {
        let (feature, state) = (Feature::of(&self.board, root), &mut self.state);
        let award = Award::of(feature);
        award.pay(&mut state.scores);
        if let Some(scored) = scored {
            let explained = award.explain(feature);
            scored.extend(explained.map(|it| Scoring {
                complete: true,
                bonus: bonus.or(it.bonus),
                ..it
            }));
        }
        self.board.vacate(root, |piece: Piece, seat| {
            state.stock[piece as usize][seat] += 1;
            state.standing[piece as usize][seat] = None;
        });
    }

    /// Does the final scoring, once no tile is left. The pieces stay where they stand.
    pub fn finish(&mut self) -> Result<(), Illegal> {
        if self.is_over() {
            return Err(Illegal::Over);
        } else if self.hand().is_some() || self.tiles_left() > 0 {
            return Err(Illegal::NotOver);
        }
        self.state.scores = self.projected();
        self.state.over = true;
        Ok(())
    }
}
