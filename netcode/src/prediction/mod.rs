//! A client's side of a real-time match: frames in, its own entity predicted, inputs out.

mod clock;
mod input_sender;
mod own_entity;

use std::time::Duration;

use bastide_protocol::{Detail, RuleError, Seat, Tick};
use input_sender::InputSender;
use own_entity::Prediction;

use crate::{
    DatagramError, EntityId, Pose, RealTime, ReplicationReceiver, ReplicationSender, datagram,
    downlink::Frame,
    tick_rate::{TickRate, duration, micros},
};

/// What a [`PredictionClient`] has counted and been told.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PredictionStats {
    /// The frames that have arrived.
    pub frames: u64,
    /// Their bytes.
    pub frame_bytes: u64,
    /// The inputs that were given.
    pub inputs: u64,
    /// The corrections that were compared with a prediction. A fast match has none.
    pub corrections: u64,
    /// How far they moved the own entity, in all.
    pub total_error_m: f64,
    /// The furthest that one of them moved it.
    pub worst_error_m: f32,
    /// The usual round trip, once the server has measured it.
    pub round_trip: Option<Duration>,
    /// The time from asking for an input to hearing what came of it.
    pub lead: Duration,
}

/// One watch of a real-time match, as a state machine. `now` is the time since any fixed moment.
///
/// After each datagram, and at [`poll_timeout`](Self::poll_timeout): if
/// [`poll_beat`](Self::poll_beat) asks for an input, make one from the
/// [`observation`](Self::observation) and give it to [`handle_input`](Self::handle_input); then
/// send what [`poll_datagram`](Self::poll_datagram) gives. Each new watch needs a new prediction client.
pub struct PredictionClient<G: RealTime> {
    tick_rate: TickRate,
    entity: Option<EntityId>,
    channel: u8,
    fast: bool,
    input_sender: InputSender<G::Controls>,
    scene: Option<<G::ReplicationSender as ReplicationSender>::Scene>,
    own_entity: Option<Prediction<G>>,
    own: Option<(Tick, Pose)>,
    truth: Option<(Tick, Vec<(EntityId, Pose)>)>,
    stats: PredictionStats,
}

impl<G: RealTime> PredictionClient<G> {
    /// The prediction client of a watch that was asked for with this `seat`, `channel` and `detail`.
    /// `options` are [furnished](bastide_protocol::Game::furnish), and `fast` is whether the match is.
    pub fn new(
        options: &G::Options,
        seat: Option<Seat>,
        channel: u8,
        detail: Detail,
        fast: bool,
    ) -> Result<Self, RuleError> {
        let mut prediction = Self::blind(options, seat, channel, fast)?;
        prediction.scene = Some(G::scene(options)?);
        if let (Some(seat), Detail::Predicted) = (seat, detail) {
            prediction.own_entity =
                Some(Prediction::new(prediction.tick_rate, G::predictor(options, seat)?));
        }
        Ok(prediction)
    }

    /// A prediction client that keeps time, acknowledges and sends inputs, but neither predicts nor reckons.
    /// It costs the server as much as any other, so it serves to make load.
    pub fn blind(
        options: &G::Options,
        seat: Option<Seat>,
        channel: u8,
        fast: bool,
    ) -> Result<Self, RuleError> {
        let tick_rate = TickRate::of::<G>(options)?;
        Ok(Self {
            tick_rate,
            entity: seat.map(|seat| G::entity(options, seat)),
            channel,
            fast,
            input_sender: InputSender::new(tick_rate, seat.is_some(), fast),
            scene: None,
            own_entity: None,
            own: None,
            truth: None,
            stats: PredictionStats::default(),
        })
    }

    /// Takes a whole datagram, channel included.
    pub fn handle_datagram(&mut self, bytes: &[u8], now: Duration) -> Result<(), DatagramError> {
        let frame = Frame::read(datagram::open(bytes, self.channel)?)?;
        let (tick, now_us) = (self.tick_rate.tick(frame.beat), micros(now));
        self.stats.frames += 1;
        self.stats.frame_bytes += bytes.len() as u64;
        if !frame.section.is_empty() && !self.input_sender.acks.contains(frame.beat) {
            if let Some(scene) = &mut self.scene {
                let read = scene.handle_section(tick, frame.section);
                read.map_err(|error| DatagramError::Unreadable(RuleError::new(error)))?;
            }
            self.input_sender.acks.insert(frame.beat);
        }
        if let Some(correction) = frame.correction {
            self.correct(tick, correction, now_us).map_err(DatagramError::Unreadable)?;
        }
        self.input_sender.handle_frame(&frame, now_us);
        if self.input_sender.newest == Some(frame.beat) {
            self.own = frame.own.map(|(pose, _)| (tick, pose));
            self.truth = frame.truth.map(|poses| (tick, poses));
        }
        Ok(())
    }

    /// When an input or a datagram is next due. It may be in the past. While an input is owed,
    /// only datagrams count.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let input_us = self.input_sender.input_us().filter(|_| self.can_steer());
        input_us.into_iter().chain(self.input_sender.report_us()).min().map(duration)
    }

    /// If an input is due, the tick after which it will apply. No other is due until it is given;
    /// the beats that pass meanwhile are left out, and the server holds the input before.
    pub fn poll_beat(&mut self, now: Duration) -> Option<Tick> {
        let beat = self.can_steer().then(|| self.input_sender.ask(micros(now)))??;
        Some(self.tick_rate.tick(beat))
    }

    /// What the seat senses at the tick that [`poll_beat`](Self::poll_beat) gave. `None` if no
    /// input is owed, or if the prediction client does not predict.
    pub fn observation(&mut self, view: &G::View) -> Option<G::Observation> {
        let tick = self.tick_rate.tick(self.input_sender.asked?);
        let predictor =
            self.own_entity.as_mut()?.at(tick, |beat| self.input_sender.controls(beat))?;
        Some(G::sense(predictor, view, &G::noticed(predictor, self.scene.as_ref()?, tick)))
    }

    /// Gives the input that [`poll_beat`](Self::poll_beat) asked for. With none owed, does nothing.
    pub fn handle_input(&mut self, controls: G::Controls, now: Duration) {
        let Some(beat) = self.input_sender.answer(&controls, micros(now)) else { return };
        self.stats.inputs += 1;
        if let Some(own_entity) = &mut self.own_entity {
            own_entity.handle_input_after(self.tick_rate.tick(beat));
        }
    }

    /// The datagram to send now, if there is one.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.input_sender.poll_report(micros(now)).map(|report| report.write(self.channel))
    }

    /// The server's time in ticks, once a frame has come. It stops a second after the newest.
    pub fn server_ticks(&self, now: Duration) -> Option<f64> {
        self.input_sender.server_us(micros(now)).map(|time_us| self.tick_rate.ticks(time_us))
    }

    /// What to draw, in the order of ids: for a prediction client that predicts, at the time that its inputs
    /// have reached, and otherwise at the server's.
    pub fn poses(&mut self, now: Duration) -> Vec<(EntityId, Pose)> {
        let (input_sender, now_us) = (&self.input_sender, micros(now));
        let time_us = self
            .own_entity
            .as_ref()
            .map_or(input_sender.server_us(now_us), |_| input_sender.steered_us(now_us));
        let (Some(time_us), Some(scene)) = (time_us, &mut self.scene) else { return Vec::new() };
        let ticks = self.tick_rate.ticks(time_us.max(0));
        let mut poses = scene.poses(ticks);
        let own = match &mut self.own_entity {
            Some(own_entity) => own_entity.drawn(ticks, |beat| input_sender.controls(beat), now_us),
            None => self.own.map(|(tick, mut pose)| {
                let ahead_s = (ticks - tick.0 as f64) * self.tick_rate.tick_period.as_secs_f64();
                (0..3).for_each(|axis| pose.position[axis] += pose.velocity[axis] * ahead_s as f32);
                pose
            }),
        };
        if let (Some(id), Some(pose)) = (self.entity, own) {
            let pose = Pose { position: scene.settle(pose.position), ..pose };
            poses.retain(|other| other.0 != id);
            poses.insert(poses.partition_point(|other| other.0 < id), (id, pose));
        }
        poses
    }

    /// Where their contracts have the others at a time in ticks, with no blending.
    pub fn reckoned(&self, ticks: f64) -> Vec<(EntityId, Pose)> {
        self.scene.as_ref().map(|scene| scene.reckoned(ticks)).unwrap_or_default()
    }

    /// The exact poses in the newest frame, and their tick, if the detail is [`Detail::Truth`].
    pub fn truth(&self) -> Option<(Tick, &[(EntityId, Pose)])> {
        self.truth.as_ref().map(|(tick, poses)| (*tick, poses.as_slice()))
    }

    /// The tick of the newest frame.
    pub fn tick(&self) -> Option<Tick> {
        self.input_sender.newest.map(|beat| self.tick_rate.tick(beat))
    }

    pub(super) fn scene_mut(
        &mut self,
    ) -> Option<&mut <G::ReplicationSender as ReplicationSender>::Scene> {
        self.scene.as_mut()
    }

    /// The figures so far.
    pub fn stats(&self) -> PredictionStats {
        let round_trip = self.input_sender.timing.map(|timing| duration(timing.round_trip_us));
        PredictionStats { round_trip, lead: duration(self.input_sender.lead_us), ..self.stats }
    }

    /// A prediction client that predicts has nothing to show before its first correction.
    fn can_steer(&self) -> bool {
        self.own_entity.as_ref().is_none_or(|own_entity| own_entity.corrected().is_some())
    }

    fn correct(&mut self, tick: Tick, bytes: &[u8], now_us: i64) -> Result<(), RuleError> {
        let Some(own_entity) = self.own_entity.as_mut().filter(|it| it.corrected() < Some(tick))
        else {
            return Ok(());
        };
        if self.fast {
            return own_entity.reset(tick, bytes);
        }
        let controls = |beat| self.input_sender.controls(beat);
        if let Some(error_m) = own_entity.reconcile(tick, bytes, controls, now_us)? {
            self.stats.corrections += 1;
            self.stats.total_error_m += f64::from(error_m);
            self.stats.worst_error_m = self.stats.worst_error_m.max(error_m);
        }
        Ok(())
    }
}
