//! Implements [`Game`] for Carcassonne.

use bastide_protocol::{Action, Game, RuleError, Seat, Seating, Seed};

use crate::{Event, MAX_PLAYERS, MIN_PLAYERS, Move, Options, Position, actions, deck::Deck};

/// A match: the public position and the secret deck. It cannot be serialized:
///
/// ```compile_fail
/// fn send(game: &bastide_carcassonne::Carcassonne) {
///     serde_json::to_string(game);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Carcassonne {
    position: Position,
    deck: Deck,
}

impl Carcassonne {
    /// What everyone can see.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

impl Game for Carcassonne {
    const NAME: &'static str = "carcassonne";
    const VERSION: u32 = 1;
    const ACTIONS: &'static [&'static str] = actions::ALPHABET;

    type Options = Options;
    type Command = Move;
    type Event = Event;
    type View = Position;

    fn seating(_options: &Options) -> Result<Seating, RuleError> {
        Ok(Seating::fixed(MIN_PLAYERS as u32, MAX_PLAYERS as u32))
    }

    fn new(options: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        let position = Position::new(seats, *options)?;
        Ok(Self { deck: Deck::of(&position, seed), position })
    }

    fn due(&self) -> Vec<Seat> {
        self.position.hand().map(|_| self.position.turn()).into_iter().collect()
    }

    fn decide(&self, seat: Seat, command: &Move) -> Result<Event, RuleError> {
        let tile = self.position.hand_of(seat)?;
        let scored = self.position.preview(command)?;
        let Move { x, y, rot, follower } = *command;
        Ok(Event::Placed { seat, tile, x, y, rot, follower, scored })
    }

    /// The placement nearest to the start tile, which keeps the board compact.
    fn fallback(&self, seat: Seat) -> Option<Move> {
        let bare = Self::legal(&self.position, seat).into_iter().filter(|m| m.follower.is_none());
        bare.min_by_key(|step| (step.x.pow(2) + step.y.pow(2), step.cell(), step.rot))
    }

    fn chance(&self) -> Option<Event> {
        let (position, seat) = (&self.position, self.position.turn());
        if position.is_over() || position.hand().is_some() {
            return None;
        }
        Some(match self.deck.top(position) {
            Some(tile) if position.fits(tile) => Event::Drawn { seat, tile },
            Some(tile) => Event::Discarded { seat, tile },
            None => Event::FinalScoring { scored: position.final_scoring() },
        })
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        if let Event::Drawn { tile, .. } | Event::Discarded { tile, .. } = *event
            && self.deck.top(&self.position) != Some(tile)
        {
            return Err(RuleError::new(format!("tile {tile} is not the next in the deck")));
        }
        self.position.observe(event)
    }

    fn is_over(&self) -> bool {
        self.position.is_over()
    }

    fn score(&self, seat: Seat) -> i64 {
        self.position.scores().get(seat.index()).map_or(0, |&score| score.into())
    }

    fn view(&self, _seat: Option<Seat>) -> Position {
        self.position.clone()
    }

    fn observe(view: &mut Position, event: &Event) -> Result<(), RuleError> {
        view.observe(event)
    }

    fn legal(view: &Position, seat: Seat) -> Vec<Move> {
        if seat == view.turn() { view.legal() } else { Vec::new() }
    }

    fn usual_command(view: &Position, event: &Event) -> Option<Move> {
        let &Event::Placed { x, y, rot, follower, .. } = event else { return None };
        view.usual_spelling(&Move { x, y, rot, follower }).ok()
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        let &Event::Placed { seat, tile, x, y, rot, follower, .. } = event else {
            return Vec::new();
        };
        let names = actions::of(&self.position, tile, &Move { x, y, rot, follower }).into_iter();
        names.map(|name| Action::new(seat, name).at([x as f32, y as f32])).collect()
    }

    fn kind(event: &Event) -> &'static str {
        match event {
            Event::Drawn { .. } => "drawn",
            Event::Discarded { .. } => "discarded",
            Event::Placed { .. } => "placed",
            Event::FinalScoring { .. } => "final_scoring",
        }
    }
}
