//! Making and finding matches.

pub(crate) mod matchmaker;
pub(crate) mod messages;
pub(crate) mod queue;

use std::sync::Arc;

use bastide_protocol::{
    Epoch, MatchId, MatchInfo, MatchSpec, Occupant, OnlineBot, Player, PlayerId, PlayerKind,
    Reason, Rejection, Reply, Seat, Seed, Status, Unrated,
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
        request::{ABORTED_BY_ADMIN, MatchAction, MatchRequest, SeatingAction, belongs, players},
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
        let owner = if guests.is_some() || !seated.is_empty() { own } else { self.place() };
        let (info, mut write) = (record.info.clone(), Write::new(record.info.id, record.epoch));
        write.changes.push(Change::Created(record.clone()));
        write.changes.extend(self.cluster.is_shared.then_some(Change::Leased(owner)));
        for (seat, who) in (0..).map(Seat).zip(&seated) {
            let occupant =
                who.occupant(seat, self.matches.games.rules(&info.game)?.side(&info.options, seat));
            write.changes.push(Change::Seated(occupant));
        }
        let turn = self.ops.shares.new_matches.turn(record.payer).await?;
        let verdict = self.matches.commit(write).await.map_err(|_| unavailable(STOPPING))?;
        drop(turn);
        let changes = verdict.map_err(|error| {
            tracing::warn!(?error, "a new match was not stored");
            Reason::Internal.because("the database refused the match")
        })?;
        for change in changes {
            if let Change::Seated(occupant) = change {
                record.info.seats.push(occupant);
            }
        }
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

    pub async fn invite(
        &self,
        who: &Account,
        match_id: MatchId,
        to: PlayerId,
        seat: Option<Seat>,
    ) -> Result<(), Rejection> {
        let record = self.matches.record(match_id).await?;
        let info = &record.info;
        if !belongs(info, who.player.id) {
            return Err(Reason::Forbidden.because("only its creator and its players may invite"));
        }
        if info.status != Status::Waiting && !(info.status == Status::Running && info.open) {
            return Err(Reason::Taken.because("the match has no seat to offer"));
        }
        if seat.is_some_and(|seat| seat.0 >= info.size || info.occupant(seat).is_some()) {
            return Err(Reason::Taken.because("that seat is not free"));
        }
        // Someone who is muted may still challenge a bot.
        let from = match self.offers().iter().any(|(bot, _)| bot.id == to) {
            true => self.ops.rates.messages.spend(who.payer()).map(|()| who.player.clone())?,
            false => self.accounts.writer(who).await?,
        };
        self.messages.send_invitation(&from, to, info, seat, record.rematch_of).await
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

    fn describe(&self, spec: MatchSpec, creator: &Account) -> Result<Record, Rejection> {
        let rules = self.matches.games.rules(&spec.game)?;
        let checked = rules.check(&spec.options);
        let (options, seating) =
            checked.map_err(|why| Reason::Invalid.because(format_args!("bad option: {why}")))?;
        if !(seating.min.max(1)..=seating.max).contains(&spec.seats) {
            let (game, min, max) = (&spec.game, seating.min.max(1), seating.max);
            return Err(
                Reason::Invalid.because(format_args!("{game} is for {min} to {max} players"))
            );
        }
        let turn_ms = spec.turn_ms.unwrap_or(self.ops.config.matches.turn_ms);
        if !(MIN_TURN_MS..=MAX_TURN_MS).contains(&turn_ms) {
            let why = format_args!("a turn lasts from {MIN_TURN_MS} to {MAX_TURN_MS} ms");
            return Err(Reason::Invalid.because(why));
        }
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
            transient: false,
            payer: creator.payer(),
        })
    }

    /// Seats a player on the server's own initiative.
    pub async fn seat(&self, who: &Account, info: &MatchInfo, seat: Seat) -> Result<(), Rejection> {
        let join =
            SeatingAction::Join { who: who.clone(), seat: Some(seat), code: info.code.clone() };
        self.reseat(info.id, join).await
    }

    async fn reseat(&self, match_id: MatchId, action: SeatingAction) -> Result<(), Rejection> {
        let (answer, outcome) = Responder::awaited();
        self.matches.send(match_id, MatchRequest { action: MatchAction::Seating(action), answer });
        outcome.await.map(drop)
    }

    /// An admin can also abort a match that this server cannot replay, and that so has no actor.
    pub async fn abort(&self, who: &Account, match_id: MatchId) -> Result<(), Rejection> {
        let admin = self.accounts.current(who).await?.admin;
        match self.reseat(match_id, SeatingAction::Abort { player: who.player.id, admin }).await {
            Err(refusal) if admin && refusal.reason == Reason::Version => {
                let epoch = self.store.take_over(match_id).await.map_err(store::rejection)?;
                let changes = vec![Change::Aborted { reason: ABORTED_BY_ADMIN.into() }];
                let verdict = self.matches.commit(Write { changes, ..Write::new(match_id, epoch) });
                verdict.await.ok().and_then(Result::ok).map(drop).ok_or(refusal)
            }
            outcome => outcome,
        }
    }

    /// Everyone moves one seat on, so that someone else begins.
    pub async fn rematch(&self, who: &Arc<Account>, of: MatchId) -> Result<Reply, Rejection> {
        let earlier = self.matches.record(of).await?.info;
        if !earlier.seats.iter().any(|occupant| occupant.player.id == who.player.id) {
            return Err(Reason::NotSeated.because("only its players may ask for a rematch"));
        }
        if !earlier.status.is_over() || earlier.seed_hash.is_none() || earlier.open {
            let why = "a rematch follows a match of fixed seats that was played and is over";
            return Err(Reason::NotRunning.because(why));
        }
        for player in players(&earlier) {
            self.messages.require_present(player).await?;
        }
        let existing = async || self.store.rematch(of).await.map_err(store::rejection);
        let found = existing().await?;
        let is_new = found.is_none();
        let sequel = match found {
            Some(record) => record.info,
            None => {
                let is_person =
                    |it: &Occupant| !it.player.kind.is_bot() && it.player.id != who.player.id;
                // Someone who is muted may still challenge bots, and accept an offer.
                if earlier.seats.iter().any(is_person) {
                    self.accounts.writer(who).await?;
                }
                let mut spec = MatchSpec::new(&earlier.game, earlier.size);
                (spec.options, spec.turn_ms) = (earlier.options.clone(), Some(earlier.turn_ms));
                (spec.private, spec.scenery) = (earlier.code.is_some(), earlier.scenery);
                let draft = self.draft(spec, who).await?;
                match self.create(draft, Seats::Rematch(of, players(&earlier))).await {
                    Ok(info) => info,
                    // Another of its players may have asked in the same moment.
                    Err(refusal) => existing().await?.ok_or(refusal)?.info,
                }
            }
        };
        let places =
            earlier.seats.iter().map(|it| (it.player.id, Seat((it.seat.0 + 1) % earlier.size)));
        let (own, others): (Vec<_>, Vec<_>) =
            places.partition(|&(player, _)| player == who.player.id);
        for (_, seat) in own {
            self.seat(who, &sequel, seat).await?;
        }
        // Leaving the seat and asking again must not send the offer anew.
        let is_first = is_new && sequel.creator == who.player.id;
        for (player, seat) in others.into_iter().filter(|_| is_first) {
            self.messages
                .send_invitation(&who.player, player, &sequel, Some(seat), Some(of))
                .await?;
        }
        Ok(created(sequel))
    }

    /// The player's own matches that are not over, and then the public ones.
    pub async fn list_matches(
        &self,
        viewer: Option<PlayerId>,
    ) -> Result<Vec<MatchInfo>, Rejection> {
        let list = async |player, limit| {
            let games = self.matches.games.names().map(|game| game.to_string()).collect();
            let filter =
                Filter { games, player, viewer, limit, in_play: true, ..Filter::default() };
            self.store.matches(filter).await.map_err(store::rejection)
        };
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
