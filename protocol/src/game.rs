//! The trait [`Game`], which the rules of a game implement.

use std::{fmt::Debug, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::{Action, Seat, Seed, Tick, Usage};

/// A value that can travel and be stored, in both encodings.
///
/// The binary encoding does not describe itself, so such a type cannot use serde's `flatten`,
/// `untagged`, `tag` or `skip_serializing_if`.
pub trait Data: Serialize + DeserializeOwned + Clone + Debug + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Clone + Debug + Send + Sync + 'static> Data for T {}

/// Rules that came with a later version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The first version whose clients know them.
    pub version: u32,
    /// Words that follow "is played with".
    pub rules: &'static str,
}

/// The rules of a game. The implementing type is the whole truth of one match, secrets included,
/// and lives only on the server; it should not implement `Serialize`.
///
/// State changes in two steps. [`decide`](Self::decide), [`chance`](Self::chance),
/// [`admit`](Self::admit) and [`retire`](Self::retire) only look, and say which event follows.
/// [`apply`](Self::apply) then makes it so, in live play and in recovery alike. All of it must be
/// deterministic. The post copies the state once for each commit.
pub trait Game: Clone + Send + Sync + 'static {
    /// The name on the command line, on the wire and in SQL.
    const NAME: &'static str;
    /// The version of the stored events and saved state. Each match records it.
    const VERSION: u32;
    /// The oldest version whose events and saved state this code still reads rightly. A match of an
    /// older one, or of a newer, is left as it is stored.
    const OLDEST_VERSION: u32 = Self::VERSION;
    /// Whether each match has [`scenery`](Self::scenery).
    const HAS_SCENERY: bool = false;
    /// The names of its [`actions`](Self::actions): single words in lower case. A later release may
    /// add one, and never changes what one means.
    const ACTIONS: &'static [&'static str] = &[];

    /// What the creator of a match may choose. Travels and is stored as a JSON object.
    type Options: Data + Default;
    /// What a seat proposes.
    type Command: Data + PartialEq;
    /// What the log holds.
    type Event: Data;
    /// What one seat, or a spectator, knows.
    type View: Data;

    /// How many may play with these options, or what is wrong with the options.
    fn seating(options: &Self::Options) -> Result<Seating, RuleError>;

    /// What is wrong with these options for a new match, though a stored one may have them.
    fn check_new(_options: &Self::Options) -> Result<(), RuleError> {
        Ok(())
    }

    /// What a client must know to take part in a match with these options, if the first version of the protocol
    /// is not enough. The server refuses any other client.
    fn requirement(_options: &Self::Options) -> Option<Requirement> {
        None
    }

    /// The state before the first event. `seats` is within [`seating`](Self::seating).
    fn new(options: &Self::Options, seats: u32, seed: &Seed) -> Result<Self, RuleError>;

    /// The seats that the match waits for. Their clocks run.
    fn due(&self) -> Vec<Seat>;

    /// The event that `command` causes, or the rule that it breaks.
    fn decide(&self, seat: Seat, command: &Self::Command) -> Result<Self::Event, RuleError>;

    /// A legal command for a due seat whose time ran out. It must not betray a secret.
    fn fallback(&self, seat: Seat) -> Option<Self::Command>;

    /// The event that comes next without any seat acting, such as a draw or the final scoring.
    fn chance(&self) -> Option<Self::Event>;

    /// Changes the state. An error means that the event does not belong here: a damaged log.
    fn apply(&mut self, event: &Self::Event) -> Result<(), RuleError>;

    /// Whether the game has reached its end. Asked only when no chance event is waiting.
    fn is_over(&self) -> bool;

    /// The score of `seat` now. Higher is better.
    fn score(&self, seat: Seat) -> i64;

    /// What `seat` knows, or a spectator if it is `None`.
    fn view(&self, seat: Option<Seat>) -> Self::View;

    /// Brings a view past an event of its audience, to what [`view`](Self::view) would give.
    fn observe(view: &mut Self::View, event: &Self::Event) -> Result<(), RuleError>;

    /// The commands open to `seat`, from its own view.
    fn legal(view: &Self::View, seat: Seat) -> Vec<Self::Command>;

    /// The element of [`legal`](Self::legal) that does what a seat did by `event`. Only a game that accepts
    /// several spellings of one command needs this. `view` is from before the event.
    fn usual_command(_view: &Self::View, _event: &Self::Event) -> Option<Self::Command> {
        None
    }

    /// A short word for the event, stored as `commands.kind`.
    fn kind(event: &Self::Event) -> &'static str;

    /// The side that `seat` plays for, or `None` if it plays for itself. Allies win, lose and are
    /// rated together.
    fn side(_options: &Self::Options, _seat: Seat) -> Option<u32> {
        None
    }

    /// The name of the part that `seat` plays, if seats differ in more than their order. Analysts compare
    /// results by it.
    fn role(_options: &Self::Options, _seat: Seat) -> Option<String> {
        None
    }

    /// Whether `seat` has played to its end, though others may play on. It then keeps its place, and
    /// its resignation changes nothing.
    fn has_finished(&self, _seat: Seat) -> bool {
        false
    }

    /// Whether the [`score`](Self::score) of `seat` is a result. If it only serves to rank the seat,
    /// as for a rider who did not finish, none is stored or shown.
    fn has_score(&self, _seat: Seat) -> bool {
        true
    }

    /// Who is told of the event.
    fn audience(_event: &Self::Event) -> Audience {
        Audience::Everyone
    }

    /// The event, if any, that brings a new seat into a running match with open [`Seating`].
    fn admit(&self, _seat: Seat) -> Option<Self::Event> {
        None
    }

    /// The event, if any, that takes a seat out when it resigns, leaves or forfeits. If the seat
    /// is still [`due`](Self::due) afterwards, the post plays its fallback at once.
    fn retire(&self, _seat: Seat) -> Option<Self::Event> {
        None
    }

    /// Where chat carries only so far: the event of `seat` speaking, whose audience hears the line.
    /// The line itself stays out of the log. With `None` the whole match hears it.
    fn speak(&self, _seat: Seat) -> Option<Self::Event> {
        None
    }

    /// The time between ticks, or `None` for a game of turns. A ticking game must implement
    /// [`save`](Self::save) and [`restore`](Self::restore), or it is refused.
    fn tick_period(_options: &Self::Options) -> Option<Duration> {
        None
    }

    /// Moves provisional state on by one step, outside the log, and returns what must be logged.
    /// The post then applies those events, and commits them with the saved state.
    fn tick(&mut self, _tick: Tick) -> Vec<Self::Event> {
        Vec::new()
    }

    /// What seats do by `event`, which is about to be applied. It is not asked of a move that the
    /// post made for a seat.
    fn actions(&self, _event: &Self::Event) -> Vec<Action> {
        Vec::new()
    }

    /// What seats did in the last [`tick`](Self::tick) that no event tells.
    fn tick_actions(&self) -> &[Action] {
        &[]
    }

    /// How much each of the scenery's services has been used so far. It is stored now and then.
    fn usage(&self) -> Vec<Usage> {
        Vec::new()
    }

    /// Whether a match with these options hides what its seats do. Its actions are then kept from
    /// analysts until it is over, and its traffic out of the metrics.
    fn is_secret(_options: &Self::Options) -> bool {
        false
    }

    /// Whether it would help a player to know the seed beforehand, as it does with a shuffled deck. If not, a
    /// tournament may use one seed for several games between the same entrants.
    fn hides_chance(_options: &Self::Options) -> bool {
        true
    }

    /// The large fixed data that these options stand for, such as a track, unless the match's
    /// creator uploads some. It is stored with the match, so it may differ in a later release.
    fn scenery(_options: &Self::Options) -> Result<Option<Vec<u8>>, RuleError> {
        Ok(None)
    }

    /// Checks a match's scenery, which anyone may have made, and puts it into a field of the
    /// options that serde skips. [`new`](Self::new) and [`restore`](Self::restore) get those.
    fn furnish(_options: &mut Self::Options, _scenery: &[u8]) -> Result<(), RuleError> {
        Err(RuleError::new(format!("{} has no scenery", Self::NAME)))
    }

    /// Gives `options` the scenery that `from` was furnished with, so that matches share one copy.
    /// With `false` each is furnished by itself.
    fn share_scenery(_options: &mut Self::Options, _from: &Self::Options) -> bool {
        false
    }

    /// About how much memory a match with these furnished options needs.
    fn footprint(_options: &Self::Options) -> Footprint {
        Footprint::default()
    }

    /// If a match with open seating may stand still while nobody is in it: how long until it is then
    /// ended, by the event from [`close`](Self::close).
    fn idle_limit(_options: &Self::Options) -> Option<Duration> {
        None
    }

    /// The event, if any, that ends a match which has been empty for its idle limit.
    fn close(&self) -> Option<Self::Event> {
        None
    }

    /// The time that a seat set in this event, such as a lap's. The best for each scenery are kept.
    fn timing(_event: &Self::Event) -> Option<(Seat, Duration)> {
        None
    }

    /// The state as bytes for the store, or `None` if the log is short enough to replay.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// Whether a ticking game must be saved together with an event that no tick has caused, such as a seat's
    /// arrival. It need not if the event has the same effect on the state of up to a second earlier, which is
    /// where a crash then applies it. That spares a large world a save for each player who comes.
    fn needs_save(_event: &Self::Event) -> bool {
        true
    }

    /// A copy that is only ever asked for [views](Self::view). A ticking game makes one for each commit, so a
    /// large one should leave out what no view shows.
    fn clone_for_views(&self) -> Self {
        self.clone()
    }

    /// The state that [`save`](Self::save) wrote when [`VERSION`](Self::VERSION) was `version`.
    fn restore(
        _options: &Self::Options,
        _seed: &Seed,
        _version: u32,
        _saved: &[u8],
    ) -> Result<Self, RuleError> {
        Err(RuleError::new(format!("{} saves no state", Self::NAME)))
    }
}

/// The memory that a match needs, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// For its scenery, which it may share with others.
    pub scenery: usize,
    /// For all else.
    pub state: usize,
}

/// How many seats a match has, and whether that can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Seating {
    /// The fewest seats with which a match starts.
    pub min: u32,
    /// The most seats that are taken at one time.
    pub max: u32,
    /// Whether players come and go while the match runs.
    pub open: bool,
}

impl Seating {
    /// The seats are filled before the start, and the match ends when only one is left in play.
    pub const fn fixed(min: u32, max: u32) -> Self {
        Self { min, max, open: false }
    }

    /// Players may join and leave a running match.
    pub const fn open(min: u32, max: u32) -> Self {
        Self { min, max, open: true }
    }
}

/// Who may learn of an entry, live or when catching up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Every seat and every spectator.
    Everyone,
    /// These seats alone. An empty list keeps the entry on the server.
    Seats(Vec<Seat>),
}

impl Audience {
    /// Whether `viewer` (a spectator if `None`) belongs to it.
    pub fn includes(&self, viewer: Option<Seat>) -> bool {
        match self {
            Self::Everyone => true,
            Self::Seats(seats) => viewer.is_some_and(|seat| seats.contains(&seat)),
        }
    }
}

/// A broken rule, in words that a player can read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);

impl RuleError {
    /// An error that says `why`.
    pub fn new(why: impl std::fmt::Display) -> Self {
        Self(why.to_string())
    }
}
