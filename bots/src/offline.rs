//! A real-time match with no server. Each seat senses what it would on a perfect link.

use bastide_netcode::{
    Listener, RealTime, ReplicationReceiver, ReplicationSender, reckoning::Policy,
};
use bastide_protocol::{
    MatchId, MatchInfo, Options, PlayerId, RuleError, Seat, Seed, Status, Tick, limits,
};

/// What a driver is told of a match that has no server.
pub(crate) fn describe<G: RealTime>(
    options: &G::Options,
    size: u32,
) -> Result<MatchInfo, RuleError> {
    let open = G::seating(options)?.open;
    let options = Options::of(options).map_err(RuleError::new)?;
    let info = MatchInfo::new(MatchId::from_bits(0), G::NAME, options, size, PlayerId(0));
    Ok(MatchInfo { status: Status::Running, fast: true, open, ..info })
}

/// What one seat's client would hold.
struct SeatState<G: RealTime> {
    feed: <G::ReplicationSender as ReplicationSender>::Feed,
    scene: <G::ReplicationSender as ReplicationSender>::Scene,
    predictor: G::Predictor,
    standing: G::Input,
    /// Whether its scene has the news of this beat.
    is_told: bool,
}

/// A match that moves on only when it is told to. At each beat, [`observe`](Self::observe) and
/// [`steer`](Self::steer) the seats, and then [`advance`](Self::advance).
pub struct OfflineMatch<G: RealTime> {
    game: G,
    info: MatchInfo,
    tick: Tick,
    /// `None` if nobody has anything to be told.
    replicator: Option<G::ReplicationSender>,
    is_replicated: bool,
    seats: Vec<SeatState<G>>,
    /// What seats have caused since the last tick.
    spoken: Vec<G::Event>,
}

impl<G: RealTime> OfflineMatch<G> {
    /// A match in which every seat is ready. `options` are furnished. Movement is told as closely as
    /// `policy` says, and with `None` not at all, which is quicker for a seat that is alone in its world.
    pub fn new(
        options: &G::Options,
        policy: Option<Policy>,
        size: u32,
        seed: &Seed,
    ) -> Result<Self, RuleError> {
        let seating = G::seating(options)?;
        if !(seating.min..=seating.max).contains(&size) {
            let (name, min, max) = (G::NAME, seating.min, seating.max);
            return Err(RuleError::new(format!("{name} has {min} to {max} seats, not {size}")));
        }
        let replicator = G::replication(options, policy.unwrap_or_default())?;
        let seats = (0..size).map(Seat).map(|seat| {
            Ok(SeatState {
                feed: replicator.feed(Listener::Seat(seat)),
                scene: G::scene(options)?,
                predictor: G::predictor(options, seat)?,
                standing: G::Input::default(),
                is_told: false,
            })
        });
        let mut new = Self {
            game: G::new(options, size, seed)?,
            info: describe::<G>(options, size)?,
            tick: Tick(0),
            seats: seats.collect::<Result<_, RuleError>>()?,
            replicator: policy.map(|_| replicator),
            is_replicated: false,
            spoken: Vec::new(),
        };
        for seat in new.game.due() {
            if let Some(ready) = G::legal(&new.game.view(Some(seat)), seat).first() {
                let event = new.game.decide(seat, ready)?;
                new.settle(vec![event], &mut |_, _| ())?;
            }
        }
        Ok(new)
    }

    /// The whole truth, secrets included.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// What a [`Driver`](crate::Driver) is to be started with.
    pub fn info(&self) -> &MatchInfo {
        &self.info
    }

    /// The last tick that has run.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What `seat` senses now.
    pub fn observe(&mut self, seat: Seat) -> Result<G::Observation, RuleError> {
        let (tick, no_seat) = (self.tick, || RuleError::new(format!("there is no seat {seat}")));
        let own = self.seats.get_mut(seat.index()).ok_or_else(no_seat)?;
        if let Some(replicator) = self.replicator.as_mut().filter(|_| !own.is_told) {
            if !std::mem::replace(&mut self.is_replicated, true) {
                self.game.replicate(tick, replicator);
            }
            let mut section = Vec::new();
            replicator.write(&mut own.feed, tick, 1, limits::DATAGRAM_BYTES, &mut section);
            G::ReplicationSender::handle_ack(&mut own.feed, tick);
            own.scene.handle_section(tick, &section).map_err(RuleError::new)?;
            own.is_told = true;
        }
        G::correct(&mut own.predictor, tick, &self.game.correction(seat).ok_or_else(no_seat)?)?;
        let others = G::noticed(&own.predictor, &own.scene, tick);
        Ok(G::sense(&own.predictor, &self.game.view(Some(seat)), &others))
    }

    /// Sets what `seat` does from now on.
    pub fn steer(&mut self, seat: Seat, input: G::Input) {
        let Some(own) = self.seats.get_mut(seat.index()) else { return };
        own.standing = G::completed(input, &own.standing);
        self.game.steer(seat, G::controls(&own.standing));
        self.spoken.extend(G::speech(&own.standing).and_then(|_| self.game.speak(seat)));
    }

    /// Runs one beat, unless the match ends first. `note` sees each event before it is applied.
    pub fn advance(&mut self, mut note: impl FnMut(&G, &G::Event)) -> Result<(), RuleError> {
        for _ in 0..G::TICKS_PER_BEAT {
            if self.game.is_over() {
                break;
            }
            self.tick.0 += 1;
            let mut events = std::mem::take(&mut self.spoken);
            events.extend(self.game.tick(self.tick));
            self.settle(events, &mut note)?;
            self.is_replicated = false;
            self.seats.iter_mut().for_each(|seat| seat.is_told = false);
        }
        Ok(())
    }

    /// Applies events, and all that follows from them.
    fn settle(
        &mut self,
        events: Vec<G::Event>,
        note: &mut impl FnMut(&G, &G::Event),
    ) -> Result<(), RuleError> {
        let mut events = events.into_iter();
        while let Some(event) = events.next().or_else(|| self.game.chance()) {
            note(&self.game, &event);
            self.game.apply(&event)?;
        }
        Ok(())
    }
}
