//! Any game behind one type, so that the rest of the server is not generic.

pub(crate) mod post;
mod tick_server;

use std::{any::Any, collections::BTreeMap, ops::RangeInclusive, sync::Arc, time::Duration};

use bastide_netcode::{
    Mirror, RealTime, TickServer,
    reckoning::Policy,
    region::{Sharding, Tenant},
};
use bastide_protocol::{
    Footprint, Game, GameInfo, MatchId, Occupant, Options, Post, Reason, Rejection, Requirement,
    RuleError, Seat, Seating, Seed, Setup, Snapshot,
};
use bastide_store::{Change, Record, StoredEntry};

use self::{
    post::{AnyPost, Hosted},
    tick_server::{AnyMirror, Ticking},
};

/// So many watches take a millisecond or two in a crowd. Between them a match looks whether its next beat is due.
const FRAMES_AT_ONCE: usize = 192;

/// A match's options as its game's own type, with its scenery in them.
#[derive(Clone)]
pub(crate) struct LoadedOptions(Arc<dyn Any + Send + Sync>);

impl LoadedOptions {
    pub fn of<G: Game>(&self) -> Result<&G::Options, RuleError> {
        self.0.downcast_ref().ok_or_else(|| RuleError::new("the options are another game's"))
    }
}

/// The games that a server hosts, by name.
#[derive(Default)]
pub(crate) struct Games(pub BTreeMap<&'static str, Arc<dyn Rules>>);

impl Games {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Send {
        self.0.keys().copied()
    }

    pub fn rules(&self, game: &str) -> Result<&Arc<dyn Rules>, Rejection> {
        self.0.get(game).ok_or_else(|| {
            let hosted = Vec::from_iter(self.names()).join(", ");
            Reason::NotFound
                .because(format_args!("there is no game {game:.48?}; this server hosts {hosted}"))
        })
    }

    pub fn infos(&self) -> Vec<GameInfo> {
        let info = |(name, rules): (&&str, &Arc<dyn Rules>)| {
            let ((options, seating), real_time) =
                (rules.check(&Options::default()).ok()?, rules.is_real_time());
            Some(GameInfo { name: name.to_string(), options, seating, real_time })
        };
        self.0.iter().filter_map(info).collect()
    }
}

use super::presence::Account;

/// A role's name may come from a player's file, and is part of a key in the store.
const ROLE_CHARS: usize = 64;

/// A game that is hosted.
pub(crate) trait Rules: Send + Sync {
    /// Those that it can replay. New matches have the last.
    fn versions(&self) -> RangeInclusive<u32>;
    /// Starts and recovers a match that nobody plays, so that a game which cannot be hosted says so at once. One
    /// with scenery would take long, and is tried at each match's start alone.
    fn try_out(&self) -> Result<(), RuleError>;
    /// The change that gives `who` a seat, with its side and its role.
    fn seat(&self, options: &Options, who: &Account, seat: Seat) -> Change;
    /// A seat's side and its role.
    fn part(&self, options: &Options, seat: Seat) -> (Option<u32>, Option<String>);
    fn hides_chance(&self, options: &Options) -> bool;
    fn requirement(&self, options: &Options) -> Option<Requirement>;
    fn idle_limit(&self, options: &Options) -> Option<Duration>;
    fn footprint(&self, options: &LoadedOptions) -> Footprint;
    /// The options with the scenery of `from` in them, if the game can share one.
    fn share_scenery(
        &self,
        options: &Options,
        from: &LoadedOptions,
    ) -> Result<Option<LoadedOptions>, RuleError>;
    fn is_real_time(&self) -> bool;
    fn has_scenery(&self) -> bool;
    /// A new match's options with their defaults filled in, and the seating that they give.
    fn check(&self, options: &Options) -> Result<(Options, Seating), RuleError>;
    /// The scenery that the options stand for. It may take a while.
    fn scenery(&self, options: &Options) -> Result<Vec<u8>, RuleError>;
    /// It may take a while if there is scenery.
    fn furnish(
        &self,
        options: &Options,
        scenery: Option<&[u8]>,
    ) -> Result<LoadedOptions, RuleError>;
    fn start(
        &self,
        record: &Record,
        options: &LoadedOptions,
    ) -> Result<Box<dyn AnyPost>, RuleError>;
    fn recover(
        &self,
        record: &Record,
        options: &LoadedOptions,
        snapshot: Option<&Snapshot>,
        entries: Vec<StoredEntry>,
        now: Duration,
    ) -> Result<Box<dyn AnyPost>, RuleError>;
    fn tenant(
        &self,
        options: &LoadedOptions,
        seed: &Seed,
        sharding: Sharding,
    ) -> Result<Box<dyn Tenant>, RuleError>;
    /// What builds a match's frames on another node than its own, if anything can.
    fn mirror(&self, options: &LoadedOptions) -> Result<Option<Box<dyn AnyMirror>>, RuleError>;
}

pub(crate) fn of<G: Game>() -> Arc<dyn Rules> {
    Arc::new(RulesOf::<G> { tick_server: None, tenant: None, mirror: None })
}

pub(crate) fn of_real_time<G: RealTime>(policy: Policy) -> Arc<dyn Rules> {
    let tick_server = move |options: &G::Options, fast| {
        let mut tick_server = Box::new(TickServer::<G>::new(options, policy, fast)?);
        tick_server.set_frames_at_once(FRAMES_AT_ONCE);
        Ok(tick_server as _)
    };
    let mirror = move |options: &G::Options| {
        Ok(Mirror::<G>::new(options, policy)?.map(|mirror| Box::new(mirror) as _))
    };
    Arc::new(RulesOf::<G> {
        tick_server: Some(Box::new(tick_server)),
        tenant: Some(G::tenant),
        mirror: Some(Box::new(mirror)),
    })
}

/// Makes the tick server of a match, which is fast or not.
type MakeTickServer<G> =
    dyn Fn(&<G as Game>::Options, bool) -> Result<Box<dyn Ticking<G>>, RuleError> + Send + Sync;

type MakeTenant<G> =
    fn(&<G as Game>::Options, &Seed, Sharding) -> Result<Box<dyn Tenant>, RuleError>;

type MakeMirror<G> =
    dyn Fn(&<G as Game>::Options) -> Result<Option<Box<dyn AnyMirror>>, RuleError> + Send + Sync;

struct RulesOf<G: Game> {
    mirror: Option<Box<MakeMirror<G>>>,
    tick_server: Option<Box<MakeTickServer<G>>>,
    tenant: Option<MakeTenant<G>>,
}

impl<G: Game> RulesOf<G> {
    fn host(
        &self,
        record: &Record,
        options: &LoadedOptions,
        open: impl FnOnce(Setup<G::Options>) -> Result<Post<G>, RuleError>,
    ) -> Result<Box<dyn AnyPost>, RuleError> {
        let (info, options) = (&record.info, options.of::<G>()?);
        let tick_server =
            self.tick_server.as_ref().map(|make| make(options, info.fast)).transpose()?;
        let mut setup = Setup::new(info.id, options.clone(), info.size, record.seed.clone());
        setup.turn = Duration::from_millis(info.turn_ms.into());
        (setup.epoch, setup.forfeit_after) = (record.epoch, record.forfeit_after);
        setup.clock = info.options.clock();
        let time_left = |it: &Occupant| Some((it.seat, it.clock?.time_left_ms?));
        let time_left = info.seats.iter().filter_map(time_left);
        setup.time_left =
            time_left.map(|(seat, ms)| (seat, Duration::from_millis(ms.into()))).collect();
        Ok(Box::new(Hosted::new(open(setup)?, tick_server, G::is_secret(options))))
    }
}

impl<G: Game> Rules for RulesOf<G> {
    fn versions(&self) -> RangeInclusive<u32> {
        G::OLDEST_VERSION..=G::VERSION
    }

    fn try_out(&self) -> Result<(), RuleError> {
        let options = G::Options::default();
        let ticks = !G::HAS_SCENERY && G::tick_period(&options).is_some();
        let Some(seating) = G::seating(&options).ok().filter(|_| ticks) else { return Ok(()) };
        let setup =
            Setup::new(MatchId::from_bits(0), options, seating.min.max(1), Seed::from_number(0));
        let Some(commit) = Post::<G>::start(setup.clone())?.poll_commit() else { return Ok(()) };
        let recovered =
            Post::<G>::recover(setup, commit.snapshot.as_ref(), commit.entries, Duration::ZERO);
        let unfit = |why| {
            RuleError::new(format!("{} ticks, so it must `restore` what it saves: {why}", G::NAME))
        };
        recovered.map(drop).map_err(unfit)
    }

    fn seat(&self, options: &Options, who: &Account, seat: Seat) -> Change {
        let (side, role) = self.part(options, seat);
        Change::Seated(
            who.occupant(seat, side),
            role.map(|it| it.chars().take(ROLE_CHARS).collect()),
        )
    }

    fn part(&self, options: &Options, seat: Seat) -> (Option<u32>, Option<String>) {
        options.read().map(|it| (G::side(&it, seat), G::role(&it, seat))).unwrap_or_default()
    }

    fn hides_chance(&self, options: &Options) -> bool {
        options.read().ok().is_none_or(|it| G::hides_chance(&it))
    }

    fn requirement(&self, options: &Options) -> Option<Requirement> {
        G::requirement(&options.read().ok()?)
    }

    fn idle_limit(&self, options: &Options) -> Option<Duration> {
        G::idle_limit(&options.read().ok()?)
    }

    fn footprint(&self, options: &LoadedOptions) -> Footprint {
        options.of::<G>().map(G::footprint).unwrap_or_default()
    }

    fn share_scenery(
        &self,
        options: &Options,
        from: &LoadedOptions,
    ) -> Result<Option<LoadedOptions>, RuleError> {
        let mut typed: G::Options = options.read().map_err(RuleError::new)?;
        Ok(G::share_scenery(&mut typed, from.of::<G>()?).then(|| LoadedOptions(Arc::new(typed))))
    }

    fn is_real_time(&self) -> bool {
        self.tick_server.is_some()
    }

    fn has_scenery(&self) -> bool {
        G::HAS_SCENERY
    }

    fn check(&self, options: &Options) -> Result<(Options, Seating), RuleError> {
        let typed: G::Options = options.read().map_err(RuleError::new)?;
        G::check_new(&typed)?;
        Ok((Options::of(&typed).map_err(RuleError::new)?, G::seating(&typed)?))
    }

    fn scenery(&self, options: &Options) -> Result<Vec<u8>, RuleError> {
        let scenery = G::scenery(&options.read().map_err(RuleError::new)?)?;
        scenery.ok_or_else(|| RuleError::new("the match needs an uploaded scenery"))
    }

    fn furnish(
        &self,
        options: &Options,
        scenery: Option<&[u8]>,
    ) -> Result<LoadedOptions, RuleError> {
        let mut typed: G::Options = options.read().map_err(RuleError::new)?;
        scenery.map_or(Ok(()), |scenery| G::furnish(&mut typed, scenery))?;
        Ok(LoadedOptions(Arc::new(typed)))
    }

    fn start(
        &self,
        record: &Record,
        options: &LoadedOptions,
    ) -> Result<Box<dyn AnyPost>, RuleError> {
        self.host(record, options, Post::start)
    }

    fn recover(
        &self,
        record: &Record,
        options: &LoadedOptions,
        snapshot: Option<&Snapshot>,
        entries: Vec<StoredEntry>,
        now: Duration,
    ) -> Result<Box<dyn AnyPost>, RuleError> {
        let entries = entries.into_iter().map(StoredEntry::read).collect::<Result<_, _>>();
        let entries = entries.map_err(RuleError::new)?;
        self.host(record, options, |setup| Post::recover(setup, snapshot, entries, now))
    }

    fn tenant(
        &self,
        options: &LoadedOptions,
        seed: &Seed,
        sharding: Sharding,
    ) -> Result<Box<dyn Tenant>, RuleError> {
        let make = self.tenant.ok_or_else(|| RuleError::new("the game has no regions"))?;
        make(options.of::<G>()?, seed, sharding)
    }

    fn mirror(&self, options: &LoadedOptions) -> Result<Option<Box<dyn AnyMirror>>, RuleError> {
        self.mirror.as_ref().map_or(Ok(None), |make| make(options.of::<G>()?))
    }
}
