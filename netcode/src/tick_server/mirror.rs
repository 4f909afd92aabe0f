//! Builds frames on another node than the match's, from a copy of its contracts.
//!
//! Telling each client what is near it is most of what a crowded match costs. With a mirror on each node that
//! has many of its clients, the match's own node tells each contract once for each node. It still takes every input,
//! and keeps the time.

use std::collections::{BTreeMap, HashMap};

use bastide_protocol::{Area, Detail, Encoding, RuleError, Seat};
use serde::{Deserialize, Serialize};

use super::{
    TickCounts,
    frame_builder::{FrameBuilder, Moment, Standing},
};
use crate::{
    Listener, RealTime, ReplicationSender, datagram, downlink::Timing, reckoning::Policy,
    replication::Mirrored, tick_rate::TickRate, uplink::Report,
};

/// Who builds a watch's frames, and for whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MirrorAddress {
    /// The caller's name for the [`Mirror`].
    pub mirror: u64,
    /// What the mirror's caller names the client.
    pub client: u64,
}

/// A watch as it is at one beat.
#[derive(Serialize, Deserialize)]
pub(super) struct Briefing {
    pub serial: u64,
    pub client: u64,
    pub channel: u8,
    pub seat: Option<Seat>,
    pub detail: Detail,
    pub standing: Standing,
    pub timing: Option<Timing>,
    pub correction: Option<Vec<u8>>,
    /// If they have changed, the areas to which its frames are confined.
    pub areas: Option<Option<Vec<Area>>>,
}

/// From a tick server to a mirror, followed by the contracts. Only nodes of one release exchange these.
#[derive(Serialize, Deserialize)]
struct Update {
    /// Whether it builds on no earlier one.
    is_first: bool,
    beat: u64,
    now_us: i64,
    wait_ms: u32,
    allowance_bytes_per_s: u32,
    /// Of all the mirror's watches.
    briefings: Vec<Briefing>,
}

/// A tick server's side of its mirrors.
#[derive(Default)]
pub(super) struct Mirrors {
    /// What each has of the contracts.
    known: BTreeMap<u64, Mirrored>,
    pub updates: Vec<(u64, Vec<u8>)>,
}

impl Mirrors {
    /// Makes an update for each mirror that has any of `briefings`, and forgets the others.
    pub fn update<N: ReplicationSender>(
        &mut self,
        moment: &Moment<N>,
        briefings: BTreeMap<u64, Vec<Briefing>>,
    ) {
        self.known.retain(|mirror, _| briefings.contains_key(mirror));
        let &Moment { beat, now_us, wait_ms, allowance_bytes_per_s, replication, .. } = moment;
        for (mirror, briefings) in briefings {
            let is_first = !self.known.contains_key(&mirror);
            let listener = |it: &Briefing| (Listener::of(it.seat), it.detail == Detail::Exact);
            let listeners: Vec<_> = briefings.iter().map(listener).collect();
            let contracts = replication.export(self.known.entry(mirror).or_default(), &listeners);
            let update =
                Update { is_first, beat, now_us, wait_ms, allowance_bytes_per_s, briefings };
            let head = Encoding::Binary.encode(&update).expect("numbers and lists of them");
            let bytes = [&(head.len() as u32).to_le_bytes()[..], &head, &contracts].concat();
            self.updates.push((mirror, bytes));
        }
    }
}

struct MirroredWatch<N: ReplicationSender> {
    briefing: Briefing,
    builder: FrameBuilder<N>,
}

/// The other end of [`TickServer::watch_by_mirror`](super::TickServer::watch_by_mirror), as a state machine.
///
/// Give it every update in order, and its clients' datagrams, which the tick server must get as well. After the
/// latest update, send what [`frames`](Self::frames) gives.
pub struct Mirror<G: RealTime> {
    options: G::Options,
    policy: Policy,
    tick_rate: TickRate,
    replication: G::ReplicationSender,
    /// The latest update, without its briefings.
    update: Option<Update>,
    /// By client and channel.
    watches: HashMap<(u64, u8), Box<MirroredWatch<G::ReplicationSender>>>,
    counts: TickCounts,
}

impl<G: RealTime> Mirror<G> {
    /// One that knows nothing yet, or `None` if the match's movement cannot be mirrored. `options` are
    /// [furnished](bastide_protocol::Game::furnish).
    pub fn new(options: &G::Options, policy: Policy) -> Result<Option<Self>, RuleError> {
        let (tick_rate, replication) =
            (TickRate::of::<G>(options)?, G::replication(options, policy)?);
        let (options, update, watches, counts) =
            (options.clone(), None, HashMap::new(), TickCounts::default());
        let mirror = Self { options, policy, tick_rate, replication, update, watches, counts };
        Ok(mirror.replication.can_be_mirrored().then_some(mirror))
    }

    /// Takes the next update. After an error it must not be used again.
    pub fn handle_update(&mut self, bytes: &[u8]) -> Result<(), RuleError> {
        let (head, contracts) = (bytes.split_first_chunk())
            .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize))
            .ok_or_else(|| RuleError::new("the update of a mirror is cut short"))?;
        let mut update: Update = Encoding::Binary.decode(head).map_err(RuleError::new)?;
        if update.is_first {
            self.replication = G::replication(&self.options, self.policy)?;
            self.watches.clear();
        } else if self.update.is_none() {
            return Err(RuleError::new("a mirror has missed its first update"));
        }
        self.replication.import(self.tick_rate.tick(update.beat), contracts)?;

        let mut earlier =
            std::mem::replace(&mut self.watches, HashMap::with_capacity(update.briefings.len()));
        for mut briefing in update.briefings.drain(..) {
            let (key, areas) = ((briefing.client, briefing.channel), briefing.areas.take());
            let mut watch =
                match earlier.remove(&key).filter(|it| it.briefing.serial == briefing.serial) {
                    Some(mut watch) => {
                        watch.briefing = briefing;
                        watch
                    }
                    None => {
                        let Briefing { seat, channel, detail, .. } = briefing;
                        let builder = FrameBuilder::new(&self.replication, seat, channel, detail);
                        Box::new(MirroredWatch { briefing, builder })
                    }
                };
            areas.into_iter().for_each(|areas| watch.builder.confine(areas));
            self.watches.insert(key, watch);
        }
        self.update = Some(update);
        Ok(())
    }

    /// Takes the acknowledgements out of a client's datagram. One that it cannot use is dropped.
    pub fn handle_datagram(&mut self, client: u64, bytes: &[u8]) {
        let watch = bytes.first().and_then(|&channel| self.watches.get_mut(&(client, channel)));
        if let Some(watch) = watch
            && let Ok(cursor) = datagram::open(bytes, watch.briefing.channel)
            && let Ok(report) = Report::<G::Controls>::read(cursor)
        {
            watch.builder.handle_acks(report.acks, &self.tick_rate);
        }
    }

    /// The frames as of the latest update, each with its client.
    pub fn frames(&mut self) -> Vec<(u64, Vec<u8>)> {
        let Some(Update { beat, now_us, wait_ms, allowance_bytes_per_s, .. }) = self.update else {
            return Vec::new();
        };
        let (tick_rate, replication) = (self.tick_rate, &self.replication);
        let moment = Moment {
            beat,
            now_us,
            wait_ms,
            fast: false,
            allowance_bytes_per_s,
            tick_rate,
            replication,
        };
        let frame = |watch: &mut Box<MirroredWatch<_>>| {
            let MirroredWatch { briefing: it, builder } = &mut **watch;
            Some((
                it.client,
                builder.frame(&moment, it.standing, || it.timing, |_| it.correction.clone())?,
            ))
        };
        let frames: Vec<_> = self.watches.values_mut().filter_map(frame).collect();
        self.counts.frames += frames.len() as u64;
        self.counts.frame_bytes += frames.iter().map(|it| it.1.len() as u64).sum::<u64>();
        frames
    }

    /// The frames and their bytes since the last call.
    pub fn take_counts(&mut self) -> TickCounts {
        std::mem::take(&mut self.counts)
    }
}
