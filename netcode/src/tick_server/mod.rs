//! The server's side of a real-time match: inputs in, beats run, frames and reels out.

mod buffer;
mod frame_builder;
mod mirror;
mod regions;
mod rtt;
mod speaking;
mod watch;

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{Detail, Post, RuleError, Seat};
use buffer::InputBuffer;
use frame_builder::FrameBuilder;
use mirror::Mirrors;
pub use mirror::{Mirror, MirrorAddress};
use watch::{Frames, Watch};

use crate::{
    DatagramError, RealTime, Reel, ReplicationSender, datagram,
    reckoning::Policy,
    reel::Recorder,
    region::{RegionCounts, Sharding},
    relay::{RelayCoordinator, RelayCounts},
    tick_rate::{TickRate, duration, micros},
    uplink::Report,
};

/// A beat that begins to run later than this after its time is late.
const LATE: Duration = Duration::from_millis(10);
/// How long a fast match waits for a seat before it goes on without it.
const PATIENCE: Duration = Duration::from_secs(5);
/// An input for a beat further ahead than this is dropped.
const HORIZON_US: i64 = 1_500_000;
/// Of 2,000 bytes a second, this leaves a tenth to the command stream and to QUIC's own packets.
const ALLOWANCE_BYTES_PER_S: u32 = 1800;

/// What a [`TickServer`] has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickCounts {
    /// The ticks that have run.
    pub ticks: u64,
    /// Those of them whose beat ran over 10 ms after its time. A fast match has none.
    pub late_ticks: u64,
    /// The ticks' worth of time that was given up after hitches.
    pub skipped_ticks: u64,
    /// The inputs that were expected: one for each beat and each seat that is being steered.
    /// Standing orders are expected at no beat in particular.
    pub inputs: u64,
    /// Those of them that were not there when their beat ran.
    pub missing_inputs: u64,
    /// The inputs that came after their beat.
    pub late_inputs: u64,
    /// The inputs that were dropped for being too far ahead.
    pub early_inputs: u64,
    /// The datagrams that were dropped with a [`DatagramError`].
    pub dropped_datagrams: u64,
    /// The contracts that reckoning published.
    pub contracts: u64,
    /// The frames that were given out.
    pub frames: u64,
    /// Their bytes.
    pub frame_bytes: u64,
    /// How the world was cut.
    pub regions: RegionCounts,
    /// What went by relay.
    pub relay: RelayCounts,
}

/// Where the match stood when it was last looked at.
#[derive(Clone, Copy)]
struct Progress {
    /// The next beat to run.
    beat: u64,
    /// When it runs, unless the match is fast.
    due_us: i64,
    /// When the watches last had their turn.
    spoke_us: i64,
}

/// The movement of one match, as a state machine beside its [`Post`].
///
/// Call [`handle_time`](Self::handle_time) and [`poll_timeout`](Self::poll_timeout) in place of the
/// post's own, and then send what [`poll_frame`](Self::poll_frame) gives. `now` is the post's time.
///
/// The ticks of a beat run together, at the time of the last of them.
pub struct TickServer<G: RealTime> {
    tick_rate: TickRate,
    fast: bool,
    allowance_bytes_per_s: u32,
    /// `None` until the match's first entries are committed.
    progress: Option<Progress>,
    replication: G::ReplicationSender,
    /// One for each seat in play.
    buffers: BTreeMap<Seat, InputBuffer<G::Controls>>,
    watches: BTreeMap<u64, Watch<G::ReplicationSender>>,
    serial: u64,
    /// At most one for each watch: the newest wins.
    frames: BTreeMap<u64, Vec<u8>>,
    mirrors: Mirrors,
    turns: speaking::Turns,
    recorder: Recorder<G::ReplicationSender>,
    /// Until the game has taken it.
    sharding: Option<Sharding>,
    coordinator: Option<RelayCoordinator>,
    counts: TickCounts,
    is_secret: bool,
}

impl<G: RealTime> TickServer<G> {
    /// The tick server of a new or a recovered match. `options` are [furnished](bastide_protocol::Game::furnish).
    /// If it is `fast`, a beat runs as soon as every seat has answered the one before.
    pub fn new(options: &G::Options, policy: Policy, fast: bool) -> Result<Self, RuleError> {
        let (tick_rate, replication) =
            (TickRate::of::<G>(options)?, G::replication(options, policy)?);
        Ok(Self {
            tick_rate,
            fast,
            allowance_bytes_per_s: ALLOWANCE_BYTES_PER_S,
            progress: None,
            buffers: BTreeMap::new(),
            watches: BTreeMap::new(),
            serial: 0,
            frames: BTreeMap::new(),
            mirrors: Mirrors::default(),
            turns: Default::default(),
            recorder: Recorder::new(tick_rate, G::seating(options)?.open),
            replication,
            sharding: None,
            coordinator: None,
            counts: TickCounts::default(),
            is_secret: G::is_secret(options),
        })
    }

    /// Sets the UDP payload beyond which a watch gets a frame at every other beat only, unless it
    /// gets exact poses. It is 1,800 bytes a second at first.
    pub fn set_allowance(&mut self, bytes_per_s: u32) {
        self.allowance_bytes_per_s = bytes_per_s;
    }

    /// Starts a watch, in place of any that has this `key`. A seat's newest watch steers it.
    pub fn watch(&mut self, key: u64, seat: Option<Seat>, channel: u8, detail: Detail) {
        let builder = FrameBuilder::new(&self.replication, seat, channel, detail);
        self.add_watch(key, Frames::Here(builder.into()), seat, channel, detail);
    }

    /// The same for a client whose frames a [`Mirror`] is to build, if one can.
    pub fn watch_by_mirror(
        &mut self,
        key: u64,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
        address: MirrorAddress,
    ) {
        match self.replication.can_be_mirrored() && !self.fast && detail != Detail::Truth {
            true => self.add_watch(key, Frames::Mirrored(address, None), seat, channel, detail),
            false => self.watch(key, seat, channel, detail),
        }
    }

    /// The updates for the mirrors, each with its mirror. None may be lost, and they must keep their order.
    pub fn take_mirror_updates(&mut self) -> Vec<(u64, Vec<u8>)> {
        std::mem::take(&mut self.mirrors.updates)
    }

    fn add_watch(
        &mut self,
        key: u64,
        frames: Frames<G::ReplicationSender>,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
    ) {
        self.unwatch(key);
        self.serial += 1;
        self.watches.insert(key, Watch::new(frames, seat, channel, detail, self.serial));
        if let Some(seat) = seat {
            self.hand_over(seat);
        }
    }

    /// Ends a watch, if there is one.
    pub fn unwatch(&mut self, key: u64) {
        self.frames.remove(&key);
        if let Some(Watch { seat: Some(seat), steers: true, .. }) = self.watches.remove(&key) {
            self.hand_over(seat);
        }
    }

    /// Takes a whole datagram, channel included. In a fast match it may make a beat due at once.
    pub fn handle_datagram(
        &mut self,
        key: u64,
        bytes: &[u8],
        now: Duration,
    ) -> Result<(), DatagramError> {
        self.receive(key, bytes, micros(now)).inspect_err(|_| self.counts.dropped_datagrams += 1)
    }

    /// Takes the round trip that a watch's transport has measured. The game is told of no greater
    /// [lag](RealTime::set_lag), whatever the client reports, and of none until this has been called.
    pub fn handle_round_trip(&mut self, key: u64, round_trip: Duration) {
        if let Some(watch) = self.watches.get_mut(&key) {
            watch.rtt.transport = round_trip;
        }
    }

    /// When [`handle_time`](Self::handle_time) next has something to do. It may be in the past.
    pub fn poll_timeout(&self, post: &Post<G>) -> Option<Duration> {
        let beat_at = self.beat_at(post);
        let own = beat_at.map(|at| at.min(self.speech_at()));
        own.into_iter().chain(post.turn_timeout()).min()
    }

    /// Runs the beats that are due, or one of them if the match is fast, and the post's turn
    /// clocks. An error is the game's, and the post must not be used again.
    pub fn handle_time(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError> {
        if self.beat_at(post).is_some() {
            let mut speaks = self.speech_at() <= now;
            if self.progress.is_none() {
                self.sample(post);
            }
            while self.beat_at(post).is_some_and(|at| at <= now) {
                self.run_beat(post, now)?;
                speaks = true;
                if self.fast {
                    break;
                }
            }
            self.note_progress(post, now, speaks);
        }
        post.handle_turns(now)
    }

    /// The next datagram to send, and the key of its watch.
    pub fn poll_frame(&mut self) -> Option<(u64, Vec<u8>)> {
        let (key, bytes) = self.frames.pop_first()?;
        self.counts.frames += 1;
        self.counts.frame_bytes += bytes.len() as u64;
        Some((key, bytes))
    }

    /// What was recorded since the last call, if anything. Call it whenever the post gives a
    /// snapshot, and store both together: then the chunks join up, also across a crash.
    pub fn take_reel(&mut self) -> Option<Reel> {
        self.recorder.take()
    }

    /// What was counted since the last call. A [secret](bastide_protocol::Game::is_secret) match leaves out its
    /// contracts, frames and hand-overs: a server publishes the counts, and these tell when a hidden
    /// entity moves and how many others are near it.
    pub fn take_counts(&mut self) -> TickCounts {
        let mut counts = std::mem::take(&mut self.counts);
        if self.is_secret {
            (counts.contracts, counts.frames, counts.frame_bytes) = (0, 0, 0);
            counts.regions.hand_overs = 0;
        }
        let relay = self.coordinator.as_mut().map(|it| std::mem::take(&mut it.counts));
        TickCounts { relay: relay.unwrap_or_default(), ..counts }
    }

    fn hand_over(&mut self, seat: Seat) {
        self.dismiss_relay(seat);
        let mut rivals: Vec<_> =
            self.watches.values_mut().filter(|watch| watch.seat == Some(seat)).collect();
        let newest = rivals.iter().map(|watch| watch.serial).max();
        rivals.iter_mut().for_each(|watch| watch.steers = Some(watch.serial) == newest);
        if let Some(buffer) = self.buffers.get_mut(&seat) {
            buffer.change_hands();
        }
    }

    fn receive(&mut self, key: u64, bytes: &[u8], now_us: i64) -> Result<(), DatagramError> {
        let watch = self.watches.get_mut(&key).ok_or(DatagramError::Stray)?;
        let cursor = datagram::open(bytes, watch.channel)?;
        if !watch.admit(now_us) {
            return Err(DatagramError::TooMany);
        }
        let report = Report::<G::Controls>::read(cursor)?;
        let (Some(progress), tick_rate) = (self.progress, self.tick_rate) else { return Ok(()) };
        watch.handle_acks(report.acks, &tick_rate);
        let time_us = tick_rate.time_us(progress.beat + 1) - (progress.due_us - now_us);
        if !self.fast {
            let trip_ms = (time_us.div_euclid(1000) as u16).wrapping_sub(report.stamp_ms);
            watch.rtt.handle_round_trip(i64::from(trip_ms.cast_signed()) * 1000);
        }
        let steered = watch.seat.filter(|_| watch.steers);
        let Some(buffer) = steered.and_then(|seat| self.buffers.get_mut(&seat)) else {
            return Ok(());
        };
        buffer.lag = watch.rtt.lag();
        for (beat, controls) in report.inputs {
            if tick_rate.time_us(beat) - tick_rate.time_us(progress.beat) > HORIZON_US {
                self.counts.early_inputs += 1;
            } else if buffer.offer(beat, controls) {
                self.counts.late_inputs += u64::from(beat < progress.beat);
                watch
                    .rtt
                    .handle_needed_lead(report.lead_us + time_us - tick_rate.time_us(beat + 1));
            }
        }
        Ok(())
    }

    /// The ticks that the next beat has left.
    fn ticks_left(&self, post: &Post<G>) -> u32 {
        G::TICKS_PER_BEAT - (post.tick().0 % self.tick_rate.ticks_per_beat) as u32
    }

    /// The time of the next beat's last tick.
    fn scheduled_at(&self, post: &Post<G>) -> Option<Duration> {
        Some(post.next_tick()? + self.tick_rate.tick_period * (self.ticks_left(post) - 1))
    }

    /// When the next beat runs. A fast match with nobody to wait for keeps to real time.
    fn beat_at(&self, post: &Post<G>) -> Option<Duration> {
        let (scheduled, beat) = (self.scheduled_at(post)?, self.tick_rate.beat_after(post.tick()));
        if !self.fast {
            return Some(scheduled);
        }
        let buffers = post.seats_in_play().filter_map(|seat| self.buffers.get(&seat));
        let answers = buffers.filter(|buffer| buffer.is_awaited()).map(|buffer| buffer.has(beat));
        Some(match answers.min() {
            Some(true) => Duration::ZERO,
            Some(false) => scheduled + PATIENCE,
            None => scheduled,
        })
    }

    /// When the watches get a turn though no beat has run: for greetings, heartbeats and repeats.
    fn speech_at(&self) -> Duration {
        let wait_us = self.tick_rate.beat_us * if self.fast { 1 } else { 2 };
        self.progress.map_or(Duration::ZERO, |progress| duration(progress.spoke_us + wait_us))
    }

    fn run_beat(&mut self, post: &mut Post<G>, now: Duration) -> Result<(), RuleError> {
        let (first, period) = (post.tick(), self.tick_rate.tick_period);
        let late = !self.fast && self.scheduled_at(post).is_some_and(|at| at + LATE < now);
        self.steer(post);
        let skipped = post.run_ticks(self.ticks_left(post), now)?;
        let ticks = post.tick().0 - first.0;
        self.counts.ticks += ticks;
        if self.fast {
            post.set_next_tick(now + period);
        } else if late {
            self.counts.late_ticks += ticks;
            self.counts.skipped_ticks += (skipped.as_nanos() / period.as_nanos()) as u64;
        }
        // The end of the match may cut its last beat short.
        if post.tick().0.is_multiple_of(self.tick_rate.ticks_per_beat) {
            self.sample(post);
            self.tend_regions(post, now);
        }
        Ok(())
    }

    fn steer(&mut self, post: &mut Post<G>) {
        let beat = self.tick_rate.beat_after(post.tick());
        self.count_seats(post);
        for (&seat, buffer) in &mut self.buffers {
            let missing = !buffer.has(beat);
            if buffer.is_steered() && !self.tick_rate.standing {
                self.counts.inputs += 1;
                self.counts.missing_inputs += u64::from(missing);
            }
            buffer.silent |= missing && buffer.embodied;
            let controls = buffer.take(beat, &self.tick_rate);
            if !buffer.has_played && controls != G::Controls::default() {
                buffer.has_played = true;
                post.note_steering(seat);
            }
            if !self.tick_rate.standing || controls != buffer.applied {
                self.recorder.steering(beat, seat, &controls, || post.game().correction(seat));
                buffer.applied = controls.clone();
            }
            post.game_mut().set_lag(seat, buffer.lag);
            post.game_mut().steer(seat, controls);
        }
    }

    /// Gives each seat in play a buffer, and lets go of the controls of those that have left.
    fn count_seats(&mut self, post: &mut Post<G>) {
        if !post.seats_in_play().eq(self.buffers.keys().copied()) {
            let mut left = std::mem::take(&mut self.buffers);
            let keep = |seat| (seat, left.remove(&seat).unwrap_or_default());
            self.buffers = post.seats_in_play().map(keep).collect();
            left.into_keys().for_each(|seat| post.game_mut().steer(seat, Default::default()));
        }
    }

    fn sample(&mut self, post: &mut Post<G>) {
        let beat = self.tick_rate.beat_after(post.tick());
        self.count_seats(post);
        let published = self.replication.contracts();
        post.game().replicate(self.tick_rate.tick(beat), &mut self.replication);
        self.counts.contracts += self.replication.contracts() - published;
        self.recorder.frame(beat, &self.replication);
        if self.fast {
            for (&seat, buffer) in &mut self.buffers {
                buffer.embodied = post.game().correction(seat).is_some();
            }
        }
    }

    fn note_progress(&mut self, post: &Post<G>, now: Duration, speaks: bool) {
        let (beat, now_us) = (self.tick_rate.beat_after(post.tick()), micros(now));
        let due_us = self.scheduled_at(post).map_or(now_us, micros);
        let spoke_us = self.progress.filter(|_| !speaks).map_or(now_us, |it| it.spoke_us);
        self.progress = Some(Progress { beat, due_us, spoke_us });
        if speaks && post.tick() == self.tick_rate.tick(beat) {
            self.speak(post, now);
        }
    }
}
