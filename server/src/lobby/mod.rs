//! Making and finding matches.

pub(crate) mod entering;
pub(crate) mod friends;
pub(crate) mod invitations;
pub(crate) mod matchmaker;
pub(crate) mod messages;
pub(crate) mod queue;

use std::sync::Arc;

use bastide_protocol::{
    Epoch, GameClock, MatchId, MatchInfo, MatchSpec, OnlineBot, Options, Overview, ParseClockError,
    Player, PlayerId, PlayerKind, Reason, Rejection, Reply, Seat, Seating, Seed, Status, Unrated,
    limits::{LISTED_MATCHES, LISTED_OWN_MATCHES, MAX_TURN_MS, MIN_TURN_MS},
};
use bastide_store::{
    self as store, Change, Filter, NodeId, Record, Store, Write, rating::Skill, secret,
};

use self::messages::Messages;
use crate::{
    accounts::Accounts,
    cluster::Cluster,
    matches::{
        Matches, Origin,
        presence::Account,
        request::{ABORTED_BY_ADMIN, MatchAction, MatchRequest, SeatingAction},
        responder::Responder,
    },
    ops::{Ops, STOPPING, shares::pool::Claim, unavailable},
};

pub(crate) fn created(info: MatchInfo) -> Reply {
    Reply::Created { match_id: info.id, code: info.code }
}

/// A match that is yet to be stored, and its place among those that its creator may have.
pub(crate) type Draft = (Record, Claim);

/// Who may sit in a new match.
pub(crate) enum Seats {
    /// Whoever may see it.
    Open,
    /// The players of the match whose rematch it is.
    Rematch(MatchId, Vec<PlayerId>),
    /// These, who are seated by the commit that makes it, so that no crash leaves a seat to strangers.
    Filled(Vec<Account>),
}

pub(crate) struct Lobby {
    ops: Arc<Ops>,
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
    pub messages: Messages,
}

impl Lobby {
    pub fn new(
        ops: Arc<Ops>,
        store: Store,
        cluster: Arc<Cluster>,
        matches: Arc<Matches>,
        accounts: Arc<Accounts>,
    ) -> Arc<Self> {
        let messages =
            Messages::new(store.clone(), cluster.clone(), matches.clone(), accounts.clone());
        Arc::new(Self { ops, store, cluster, matches, accounts, messages })
    }

    /// Stores a new match and starts its actor.
    pub async fn create(
        &self,
        (draft, place): Draft,
        seats: Seats,
    ) -> Result<MatchInfo, Rejection> {
        let (rematch_of, guests, seated) = match seats {
            Seats::Open => (None, None, Vec::new()),
            Seats::Rematch(of, players) => (Some(of), Some(players), Vec::new()),
            Seats::Filled(accounts) => (None, None, accounts),
        };
        let mut record = Box::new(Record { rematch_of, ..draft });
        // A quick match has been placed already.
        let own = self.cluster.own();
        let is_placed = guests.is_some()
            || record.transient
            || (!seated.is_empty() && record.fixture.is_none());
        let owner = if is_placed { own } else { self.place() };
        let (mut info, mut write) = (record.info.clone(), Write::new(record.info.id, record.epoch));
        write.changes.push(Change::Created(record.clone()));
        write.changes.extend(self.cluster.is_shared.then_some(Change::Leased(owner)));
        write.changes.extend(record.transient.then_some(Change::Transient));
        write.is_patient =
            record.fixture.is_some() && seated.iter().all(|it| it.player.kind.is_bot());
        for (seat, who) in (0..).map(Seat).zip(&seated) {
            write.changes.push(self.matches.games.rules(&info.game)?.seat(
                &info.options,
                who,
                seat,
            ));
        }
        let turn = self.ops.shares.new_matches.turn(record.payer).await?;
        let verdict = self.matches.commit(write).await.map_err(|_| unavailable(STOPPING))?;
        drop(turn);
        let changes = verdict.map_err(|error| {
            tracing::warn!(?error, "a new match was not stored");
            Reason::Internal.because("the database refused the match")
        })?;
        for change in changes {
            if let Change::Seated(occupant, _) = change {
                info.seats.push(occupant);
            }
        }
        record.info.seats.clone_from(&info.seats);
        if owner == own {
            self.matches.start(info.id, Origin::Created { record, place, guests, owner: own });
        } else {
            self.matches.hand_to(owner, info.id);
        }
        Ok(info)
    }

    /// The node for a new match.
    pub fn place(&self) -> NodeId {
        let (load, matches) = (self.ops.load.forecast(), self.ops.shares.matches.held() as u32);
        self.cluster.members.borrow().place(u64::from_le_bytes(secret::random()), load, matches)
    }

    /// The bots that take challenges, at any node, once for each of their games.
    pub fn offers(&self) -> Vec<(Player, String)> {
        let mut offers = self.matches.presence.offers();
        offers
            .extend(self.cluster.members.borrow().others().flat_map(|it| it.report.offers.clone()));
        offers.sort_by_cached_key(|(bot, game)| {
            (bot.kind != PlayerKind::HouseBot, bot.id, game.clone())
        });
        offers.dedup_by(|a, b| (a.0.id, &a.1) == (b.0.id, &b.1));
        offers
    }

    /// Checks a new match and its scenery. It may be given up at any point.
    pub async fn draft(&self, spec: MatchSpec, creator: &Account) -> Result<Draft, Rejection> {
        let (mut record, payer) = (self.describe(spec, creator)?, creator.payer());
        let place = self.ops.shares.matches.claim(payer, 1)?;
        if let Some(trouble) = self.matches.trouble() {
            return Err(unavailable(trouble));
        }
        self.ops.rates.matches.spend(payer)?;
        let info = &mut record.info;
        if info.scenery.is_none() {
            info.scenery =
                self.matches.sceneries.make_scenery(&info.game, &info.options, payer).await?;
        }
        // A waiting match holds no scenery, so this only shows that it can be read.
        self.matches.sceneries.check_scenery(info, payer).await?;
        Ok((record, place))
    }

    /// The same for a match with the default options, on a scenery that the lobby offers if there is one.
    pub async fn draft_offered(
        &self,
        spec: MatchSpec,
        creator: &Account,
    ) -> Result<Draft, Rejection> {
        // An admin's choice that does not work must not stop every quick match.
        if let Some(offered) = self.on_offered_scenery(&spec).await
            && let Ok(draft) = self.draft(offered, creator).await
        {
            return Ok(draft);
        }
        self.draft(spec, creator).await
    }

    /// `None` unless the default scenery is hidden, and another is offered.
    async fn on_offered_scenery(&self, spec: &MatchSpec) -> Option<MatchSpec> {
        self.matches.games.rules(&spec.game).ok().filter(|it| it.has_scenery())?;
        let hidden = self.store.service_state().await.ok()?.hidden_sceneries(&spec.game);
        let defaults = serde_json::to_value(self.check_options(spec).ok()?.0).ok()?;
        let (key, _) = defaults
            .as_object()?
            .iter()
            .find(|(_, it)| hidden.names.iter().any(|name| *it == name))?;
        let mut offered = spec.clone();
        if let Some(name) = hidden.instead {
            offered.options.set(key, name);
        } else {
            let upload = self.store.shared_sceneries(&spec.game).await.ok()?.into_iter().next()?;
            offered.options.set(key, upload.name);
            offered.scenery = Some(upload.scenery);
        }
        Some(offered)
    }

    /// A new match's options with their defaults filled in, and the seating that they give.
    pub fn check_options(&self, spec: &MatchSpec) -> Result<(Options, Seating), Rejection> {
        let bad = |why: &dyn std::fmt::Display| {
            Reason::Invalid.because(format_args!("bad option: {why}"))
        };
        let rules = self.matches.games.rules(&spec.game)?;
        // A game may have a `clock` of its own.
        let is_ours = |_: &_| {
            let defaults = rules.check(&Options::default());
            !defaults.is_ok_and(|it| it.0.get(GameClock::OPTION).is_some())
        };
        let clock = spec.options.get(GameClock::OPTION).filter(is_ours);
        if let Some(clock) = clock {
            let text = clock.as_str().ok_or(ParseClockError::Malformed);
            text.and_then(str::parse::<GameClock>).map_err(|why| bad(&why))?;
        }
        let (mut options, seating) = rules.check(&spec.options).map_err(|why| bad(&why))?;
        if let Some(clock) = clock {
            if rules.is_real_time() || seating.open {
                return Err(bad(&"a clock is for games of turns with fixed seats"));
            }
            options.set(GameClock::OPTION, clock.clone());
        }
        Ok((options, seating))
    }

    /// The same with its time for each turn, once its seats are checked too.
    pub fn check(&self, spec: &MatchSpec) -> Result<(Options, Seating, u32), Rejection> {
        let (options, seating) = self.check_options(spec)?;
        if !(seating.min.max(1)..=seating.max).contains(&spec.seats) {
            let (game, min, max) = (&spec.game, seating.min.max(1), seating.max);
            return Err(
                Reason::Invalid.because(format_args!("{game} is for {min} to {max} players"))
            );
        }
        let turn_ms = spec.turn_ms.or(options.clock().map(|_| MAX_TURN_MS));
        let turn_ms = turn_ms.unwrap_or(self.ops.config.matches.turn_ms);
        if !(MIN_TURN_MS..=MAX_TURN_MS).contains(&turn_ms) {
            let why = format_args!("a turn lasts from {MIN_TURN_MS} to {MAX_TURN_MS} ms");
            return Err(Reason::Invalid.because(why));
        }
        Ok((options, seating, turn_ms))
    }

    fn describe(&self, spec: MatchSpec, creator: &Account) -> Result<Record, Rejection> {
        let rules = self.matches.games.rules(&spec.game)?;
        let (options, seating, turn_ms) = self.check(&spec)?;
        let info = MatchInfo {
            open: seating.open,
            id: MatchId::from_bits(u64::from_le_bytes(secret::random())),
            game: spec.game,
            options,
            status: Status::Waiting,
            size: spec.seats,
            seats: Vec::new(),
            creator: creator.player.id,
            slowed: None,
            tournament: None,
            turn_ms,
            code: spec.private.then(secret::code),
            unrated: (spec.seed.map(|_| Unrated::Seeded).or(spec.fast.then_some(Unrated::Fast)))
                .or(seating.open.then_some(Unrated::Open)),
            seed_hash: None,
            paused: None,
            abort_reason: None,
            created_at_ms: store::now_ms(),
            fast: spec.fast,
            scenery: spec.scenery,
        };
        Ok(Record {
            info,
            seed: spec.seed.map_or_else(|| Seed::from_bytes(secret::random()), Seed::from_number),
            epoch: Epoch(1),
            game_version: *rules.versions().end(),
            forfeit_after: self.ops.config.matches.forfeit_after.get(),
            rematch_of: None,
            entry_key: None,
            transient: false,
            payer: creator.payer(),
            fixture: None,
        })
    }

    /// Seats a player on the server's own initiative.
    pub async fn seat(
        &self,
        who: &Account,
        info: &MatchInfo,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let join = SeatingAction::Join { who: who.clone(), seat, code: info.code.clone() };
        self.reseat(info.id, join).await
    }

    pub async fn reseat(&self, match_id: MatchId, action: SeatingAction) -> Result<(), Rejection> {
        let (answer, outcome) = Responder::awaited();
        self.matches.send(match_id, MatchRequest { action: MatchAction::Seating(action), answer });
        outcome.await.map(drop)
    }

    /// An admin can also abort a match that this server cannot replay, and that so has no actor.
    pub async fn abort(
        &self,
        player: PlayerId,
        admin: bool,
        match_id: MatchId,
    ) -> Result<(), Rejection> {
        match self.reseat(match_id, SeatingAction::Abort { player, admin }).await {
            Err(refusal) if admin && refusal.reason == Reason::Version => {
                let epoch = self.store.take_over(match_id).await.map_err(store::rejection)?;
                let changes =
                    vec![Change::Aborted(store::AbortCause::Admin.because(ABORTED_BY_ADMIN))];
                let verdict = self.matches.commit(Write { changes, ..Write::new(match_id, epoch) });
                verdict.await.ok().and_then(Result::ok).map(drop).ok_or(refusal)
            }
            outcome => outcome,
        }
    }

    /// Refuses a person who would sit down with someone who has blocked them.
    pub async fn check_welcome(
        &self,
        player: PlayerId,
        match_id: MatchId,
    ) -> Result<(), Rejection> {
        match self.store.is_kept_out(match_id, player).await.map_err(store::rejection)? {
            true => Err(Reason::Forbidden.because("one of its players does not want to play you")),
            false => Ok(()),
        }
    }

    pub async fn overview(&self, player: PlayerId) -> Result<Overview, Rejection> {
        // First, so that a match which an answer has started or ended is shown as that left it.
        let invitations = self.store.invitations(player).await.map_err(store::rejection)?;
        let own = self.store.matches_of(player, LISTED_OWN_MATCHES).await;
        let mut matches = own.map_err(store::rejection)?;
        matches.retain(|it| self.matches.games.rules(&it.game).is_ok());
        let contacts = self.store.contacts(player).await.map_err(store::rejection)?;
        Ok(Overview { now_ms: store::now_ms(), matches, invitations, contacts })
    }

    async fn in_play(
        &self,
        viewer: Option<PlayerId>,
        player: Option<PlayerId>,
        limit: usize,
    ) -> Result<Vec<MatchInfo>, Rejection> {
        let games = self.matches.games.names().map(|game| game.to_string()).collect();
        let filter = Filter { games, player, viewer, limit, in_play: true, ..Filter::default() };
        self.store.matches(filter).await.map_err(store::rejection)
    }

    /// The player's own matches that are not over, and then the public ones.
    pub async fn list_matches(
        &self,
        viewer: Option<PlayerId>,
    ) -> Result<Vec<MatchInfo>, Rejection> {
        let list = |player, limit| self.in_play(viewer, player, limit);
        let mut matches =
            if viewer.is_some() { list(viewer, LISTED_OWN_MATCHES).await? } else { Vec::new() };
        let own: std::collections::HashSet<_> = matches.iter().map(|info| info.id).collect();
        matches.extend(
            list(None, LISTED_MATCHES).await?.into_iter().filter(|info| !own.contains(&info.id)),
        );
        Ok(matches)
    }

    /// House bots first, and otherwise the oldest.
    pub async fn list_bots(&self) -> Result<Vec<OnlineBot>, Rejection> {
        let mut offers = self.offers();
        offers.truncate(LISTED_MATCHES);
        let ids: Vec<_> = offers.iter().map(|(bot, _)| bot.id).collect();
        let ratings = self.store.ratings_of(&ids).await.map_err(store::rejection)?;
        let online = |(player, game): (Player, String)| {
            let rated = ratings.iter().find(|it| it.player.id == player.id && it.game == game);
            OnlineBot { player, game, rating: rated.map_or(Skill::NEW.shown(), |it| it.rating) }
        };
        Ok(offers.into_iter().map(online).collect())
    }
}
