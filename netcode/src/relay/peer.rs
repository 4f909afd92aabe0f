//! A relaying client's state machine.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{CodecError, Digest, Encoding, MatchId, RegionId, RuleError, Tick};

use super::{
    MOST_FAN_OUT, PeerLink, Refusal, Ticket, VerifiedChunks,
    chunk::ChunkVerifier,
    cliques::{Sight, SuperNodeState},
    subscription::{LAG_US, Source, Subscription},
    wire::{self, Note, Notice, VERSION},
};
use crate::{
    PredictionClient, RealTime, ReplicationReceiver,
    tick_rate::{TickRate, duration, micros},
};

/// Orders for more links than this are ignored.
const MOST_LINES: usize = 2 * MOST_FAN_OUT as usize;

/// How a [`Relay`] stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RelayStats {
    /// The regions that it has by relay just now.
    pub regions: u32,
    /// The region whose super-node it is.
    pub super_node_of: Option<RegionId>,
    /// The peers that it feeds.
    pub feeds: u32,
    /// The chunks that it has refused.
    pub refusals: u64,
    /// How often a region's updates have ceased.
    pub losses: u64,
}

/// One seat's part in passing a match's movement on. `now` is the time since any fixed moment.
///
/// Send the server what [`poll_note`](Self::poll_note) gives, and keep a link open for each of the
/// [`lines`](Self::lines). The end that is fed first says what it [wants](Self::wanted).
pub struct Relay {
    match_id: MatchId,
    tick_us: i64,
    sight: Box<Sight>,
    verifier: Option<ChunkVerifier>,
    verified: Arc<VerifiedChunks>,
    /// The newest tick that the server has told of directly.
    direct: Option<Tick>,
    subscriptions: BTreeMap<RegionId, Subscription>,
    lines: BTreeMap<Ticket, PeerLink>,
    super_node_state: Option<SuperNodeState>,
    notes: VecDeque<Note>,
    stats: RelayStats,
}

impl Relay {
    /// A volunteer whose key has this `fingerprint`. `options` are [furnished](bastide_protocol::Game::furnish).
    pub fn new<G: RealTime>(
        options: &G::Options,
        match_id: MatchId,
        fingerprint: Digest,
    ) -> Result<Self, RuleError> {
        let scene = G::scene(options)?;
        Ok(Self {
            match_id,
            tick_us: micros(TickRate::of::<G>(options)?.tick_period).max(1),
            sight: Box::new(move |from, to| scene.is_clear(from, to)),
            verifier: None,
            verified: Arc::default(),
            direct: None,
            subscriptions: BTreeMap::new(),
            lines: BTreeMap::new(),
            super_node_state: None,
            notes: [Note::Volunteer { version: VERSION, fingerprint }].into(),
            stats: RelayStats::default(),
        })
    }

    /// Shares the checking of signatures with other relays.
    pub fn with_verified(self, verified: Arc<VerifiedChunks>) -> Self {
        Self { verified, ..self }
    }

    /// Takes what the server has sent.
    pub fn handle_notices(&mut self, bytes: &[u8], now: Duration) -> Result<(), CodecError> {
        for notice in Encoding::Binary.decode::<Vec<Notice>>(bytes)? {
            self.handle_notice(notice, micros(now));
        }
        self.handle_time(now);
        Ok(())
    }

    /// Takes a chunk that came over a link. After a refusal the link is no longer among the lines.
    pub fn handle_chunk(
        &mut self,
        ticket: Ticket,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), Refusal> {
        let line = self.lines.get(&ticket).filter(|line| !line.feeds);
        let region = line.ok_or(Refusal::Stray)?.region;
        let outcome = self.receive(region, bytes, micros(now));
        if outcome.is_err() {
            self.stats.refusals += 1;
            self.lines.remove(&ticket);
            self.subscriptions.entry(region).or_default().distrust();
        }
        self.handle_time(now);
        outcome
    }

    /// When [`handle_time`](Self::handle_time) next has something to do.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.subscriptions.values().filter_map(Subscription::deadline_us).min().map(duration)
    }

    /// Notices which regions it has gained or lost.
    pub fn handle_time(&mut self, now: Duration) {
        let lag_ticks = (LAG_US / self.tick_us) as u64;
        let fresh = Tick(self.direct.map_or(u64::MAX, |tick| tick.0.saturating_sub(lag_ticks)));
        for (&region, subscription) in &mut self.subscriptions {
            if subscription.judge(fresh, micros(now)) {
                self.stats.losses +=
                    u64::from(!subscription.hears && subscription.source().is_some());
                self.notes.push_back(Note::Hears(region, subscription.hears));
            }
        }
        self.subscriptions.retain(|_, subscription| !subscription.is_spent(micros(now)));
    }

    /// Whether [`poll_note`](Self::poll_note) has anything.
    pub fn has_notes(&self) -> bool {
        !self.notes.is_empty()
    }

    /// The next note for the server. None may be lost, and they must keep their order.
    pub fn poll_note(&mut self) -> Option<Vec<u8>> {
        self.notes.pop_front().map(|note| wire::encode(&note))
    }

    /// The links that it should have.
    pub fn lines(&self) -> &BTreeMap<Ticket, PeerLink> {
        &self.lines
    }

    /// The issue of a region that it wants next, or 0 for any.
    pub fn wanted(&self, region: RegionId) -> u64 {
        self.subscriptions.get(&region).map_or(0, |subscription| subscription.history.next)
    }

    /// The next chunk for a peer who wants this issue, which is moved on.
    pub fn poll_chunk(&self, region: RegionId, wanted: &mut u64) -> Option<Arc<[u8]>> {
        self.subscriptions.get(&region).filter(|it| it.hears)?.history.read(wanted).cloned()
    }

    /// Gives the watch's prediction client what has come, and learns the time from it. Call it at each beat.
    pub fn show<G: RealTime>(&mut self, prediction: &mut PredictionClient<G>, now: Duration) {
        self.direct = prediction.tick();
        self.handle_time(now);
        if let Some(scene) = prediction.scene_mut() {
            for (&region, subscription) in &mut self.subscriptions {
                subscription.show(region, scene, micros(now));
            }
        }
    }

    /// The tick up to which it has news of everything that it shows.
    pub fn heard(&self) -> Option<Tick> {
        let direct = self.direct?;
        let relayed = self.subscriptions.values().filter_map(|it| it.heard(direct, self.tick_us));
        Some(relayed.min().unwrap_or(direct))
    }

    /// The figures so far.
    pub fn stats(&self) -> RelayStats {
        RelayStats {
            regions: self.subscriptions.values().filter(|it| it.hears).count() as u32,
            super_node_of: self
                .super_node_state
                .as_ref()
                .map(|super_node_state| super_node_state.region),
            feeds: self.lines.values().filter(|line| line.feeds).count() as u32,
            ..self.stats
        }
    }

    fn receive(&mut self, region: RegionId, bytes: &[u8], now_us: i64) -> Result<(), Refusal> {
        let chunk = self
            .verifier
            .as_ref()
            .and_then(|it| it.open(bytes, &self.verified))
            .ok_or(Refusal::Forged)?;
        let subscription = self.subscriptions.get_mut(&region).filter(|_| chunk.region == region);
        subscription.ok_or(Refusal::Stray)?.handle_chunk(&chunk, bytes, now_us)
    }

    fn subscribe(&mut self, region: RegionId, source: Source) {
        let subscription = self.subscriptions.entry(region).or_default();
        if let Some(Source::Peer(ticket)) = subscription.source() {
            self.lines.remove(&ticket);
        } else if subscription.hears {
            // It may have been struck off the list meanwhile, and then the server has forgotten.
            self.notes.push_back(Note::Hears(region, true));
        }
        subscription.set_source(Some(source));
    }

    fn unsubscribe(&mut self, region: RegionId, source: Source) {
        if let Some(it) =
            self.subscriptions.get_mut(&region).filter(|it| it.source() == Some(source))
        {
            it.set_source(None);
        }
    }

    fn handle_notice(&mut self, notice: Notice, now_us: i64) {
        match notice {
            Notice::Welcome(signing) => self.verifier = ChunkVerifier::new(signing, self.match_id),
            Notice::Appointed { region, fan_out, cliques } => {
                self.subscribe(region, Source::Server);
                self.notes.push_back(Note::Wants(region, self.wanted(region)));
                let fan_out = fan_out.min(MOST_FAN_OUT) as usize;
                self.super_node_state = Some(SuperNodeState {
                    region,
                    fan_out,
                    known_entities: BTreeMap::new(),
                    cliques,
                });
            }
            Notice::KnownEntities(changes) => {
                let Some(super_node_state) = &mut self.super_node_state else { return };
                for (seat, entry) in changes {
                    match entry {
                        Some(entry) => super_node_state.known_entities.insert(seat, entry),
                        None => super_node_state.known_entities.remove(&seat),
                    };
                }
                let before = super_node_state.cliques.clone();
                super_node_state.plan(&self.sight);
                if super_node_state.cliques != before {
                    self.notes.push_back(Note::Cliques(
                        super_node_state.region,
                        super_node_state.cliques.clone(),
                    ));
                }
            }
            Notice::Chunk(bytes) => {
                if let Some(region) =
                    self.super_node_state.as_ref().map(|super_node_state| super_node_state.region)
                {
                    self.stats.refusals += u64::from(self.receive(region, &bytes, now_us).is_err());
                }
            }
            Notice::Relieved => {
                if let Some(super_node_state) = self.super_node_state.take() {
                    self.unsubscribe(super_node_state.region, Source::Server);
                }
            }
            Notice::Link(line) if self.lines.len() < MOST_LINES => {
                if !line.feeds {
                    self.subscribe(line.region, Source::Peer(line.ticket));
                }
                self.lines.insert(line.ticket, line);
            }
            Notice::Link(_) => {}
            Notice::Unlink(ticket) => {
                if let Some(line) = self.lines.remove(&ticket) {
                    self.unsubscribe(line.region, Source::Peer(ticket));
                }
            }
        }
    }
}
