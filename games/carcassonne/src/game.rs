//! Implements [`Game`] for Carcassonne.

use bastide_protocol::{Action, Audience, Dice, Game, Requirement, RuleError, Seat, Seating, Seed};

use crate::{
    Event, Illegal, MAX_PLAYERS, MIN_PLAYERS, Move, Options, Position, Tile, actions,
    deck::{Chance, Deck},
};

/// A match: the position with every hand, and the secret deck. It cannot be serialized:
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
    /// A game to play on from `position` without a server. What the position has not seen is dealt by `dice`,
    /// but for the tiles that come `first`.
    pub fn dealt(mut position: Position, dice: &mut Dice, first: &[Tile]) -> Result<Self, Illegal> {
        let mut deck = Deck::shuffled(&position, dice);
        deck.stack(first)?;
        deck.advance(&mut position)?;
        Ok(Self { position, deck })
    }

    /// Makes a move in such a game, and goes on to the next turn or the end.
    pub fn play(&mut self, step: &Move) -> Result<(), Illegal> {
        self.position.play(step)?;
        self.deck.advance(&mut self.position)
    }

    /// The table, and the secret tiles of all seats if there are any. A seat may be shown only its [view](Game::view).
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

    fn requirement(options: &Options) -> Option<Requirement> {
        let rules = if options.expansions.is_empty() { "secret tiles" } else { "expansions" };
        (!options.is_base_game()).then_some(Requirement { version: 2, rules })
    }

    fn new(options: &Options, seats: u32, seed: &Seed) -> Result<Self, RuleError> {
        let position = Position::new(seats, *options)?;
        Ok(Self { deck: Deck::of(&position, seed), position })
    }

    fn due(&self) -> Vec<Seat> {
        let waits = !self.is_over() && self.deck.next(&self.position).is_none();
        waits.then(|| self.position.turn()).into_iter().collect()
    }

    fn decide(&self, seat: Seat, command: &Move) -> Result<Event, RuleError> {
        Ok(self.position.place(seat, command)?.1)
    }

    /// The oldest tile that fits, as near to the start tile as it can go, which keeps the board compact.
    fn fallback(&self, seat: Seat) -> Option<Move> {
        let legal = Self::legal(&self.position, seat);
        let tile = legal.first()?.tile;
        let bare =
            legal.into_iter().filter(|it| it.follower.is_none() && !it.recall && it.tile == tile);
        bare.min_by_key(|step| (step.x.pow(2) + step.y.pow(2), step.cell(), step.rot))
    }

    fn chance(&self) -> Option<Event> {
        let (position, seat) = (&self.position, self.position.turn());
        Some(match self.deck.next(position)? {
            Chance::Deal(seat, tile) => Event::Dealt { seat, tile },
            Chance::Draw(tile) if position.fits(tile) => Event::Drawn { seat, tile },
            Chance::Draw(tile) => Event::Discarded { seat, tile },
            Chance::End => Event::FinalScoring { scored: position.final_scoring() },
        })
    }

    fn apply(&mut self, event: &Event) -> Result<(), RuleError> {
        let told = match *event {
            Event::Drawn { tile, .. } | Event::Discarded { tile, .. } => Some(Chance::Draw(tile)),
            Event::Dealt { seat, tile } => Some(Chance::Deal(seat, tile)),
            Event::FinalScoring { .. } => Some(Chance::End),
            Event::Placed { .. } => None,
        };
        if told != self.deck.next(&self.position) {
            return Err(RuleError::new("the event is not what the deck brings next"));
        }
        self.position.observe(event)
    }

    fn is_over(&self) -> bool {
        self.position.is_over()
    }

    fn score(&self, seat: Seat) -> i64 {
        self.position.scores().get(seat.index()).map_or(0, |&score| score.into())
    }

    fn view(&self, seat: Option<Seat>) -> Position {
        self.position.seen_by(seat)
    }

    fn audience(event: &Event) -> Audience {
        match *event {
            Event::Dealt { seat, .. } => Audience::Seats(vec![seat]),
            _ => Audience::Everyone,
        }
    }

    fn observe(view: &mut Position, event: &Event) -> Result<(), RuleError> {
        view.observe(event)
    }

    fn legal(view: &Position, seat: Seat) -> Vec<Move> {
        if seat == view.turn() { view.legal() } else { Vec::new() }
    }

    fn usual_command(view: &Position, event: &Event) -> Option<Move> {
        view.usual_spelling(&event.step()?).ok()
    }

    fn actions(&self, event: &Event) -> Vec<Action> {
        let (Some(step), seat) = (event.step(), self.position.turn()) else { return Vec::new() };
        let names = actions::of(&self.position, &step).into_iter();
        names.map(|name| Action::new(seat, name).at([step.x as f32, step.y as f32])).collect()
    }

    fn kind(event: &Event) -> &'static str {
        match event {
            Event::Drawn { .. } => "drawn",
            Event::Discarded { .. } => "discarded",
            Event::Placed { .. } => "placed",
            Event::FinalScoring { .. } => "final_scoring",
            Event::Dealt { .. } => "dealt",
        }
    }
}
