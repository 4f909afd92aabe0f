//! A post with a list for a store, a spectator, and riders who follow the centre line.

use std::{
    sync::{LazyLock, MutexGuard},
    time::Duration,
};

use bastide_motocross::{Command, Event, Input, Motocross, Observation, Options, Track, View};
use bastide_netcode::{Pose, RealTime};
use bastide_protocol::{
    Body, Encoding, Game, Logged, MatchId, Post, PostError, Proposal, Seat, Seed, Setup, Snapshot,
    Standing, Tick, Viewer,
};

use crate::wired::{Wired, Wires, Wiring};

const TICK: Duration = Duration::from_millis(10);
pub static MEADOW: LazyLock<Track> = LazyLock::new(|| Track::named("meadow").unwrap());

pub fn laps(laps: u32) -> Options {
    Options::on(MEADOW.clone()).with_laps(laps)
}

/// Aims at the centre line a little way ahead, at `speed_mps` or what the next turn allows.
pub fn follow(seen: &Observation, speed_mps: f32) -> Input {
    let aim = seen.ahead.iter().find(|it| it.distance_m >= 3.0 + 0.45 * seen.speed_mps).unwrap();
    let curvature = 2.0 * aim.left_m / (aim.forward_m.powi(2) + aim.left_m.powi(2));
    let roll = (seen.speed_mps.max(4.0).powi(2) * curvature / 9.81).atan();
    let allowed =
        seen.ahead.iter().map(|it| (8.0 / it.curvature.abs() + 8.0 * it.distance_m).sqrt());
    let spare_mps = allowed.fold(speed_mps, f32::min) - seen.speed_mps;
    Input { steer: -roll / 0.87, throttle: spare_mps, brake: -spare_mps / 2.0, lean: 0.0 }
}

pub fn flat_out(_seat: usize, _seen: &Observation) -> Input {
    Input { throttle: 1.0, ..Input::default() }
}

pub struct Meeting {
    post: Post<Wired>,
    setup: Setup<Wiring>,
    /// What a spectator has made of the events.
    pub view: View,
    pub tick: Tick,
    pub log: Vec<Logged<Event>>,
    pub snapshot: Option<(Snapshot, Tick)>,
    predictor: bastide_motocross::Predictor,
    now: Duration,
}

impl Meeting {
    /// A race for which nobody is ready yet.
    pub fn new(options: Options, seats: u32) -> Self {
        let wiring = Wiring(options.clone(), Default::default());
        wiring.1.lock().unwrap().controls.resize(seats as usize, Default::default());
        let setup = Setup::new(MatchId::from_bits(1), wiring, seats, Seed::from_number(1));
        let mut meeting = Self {
            post: Post::start(setup.clone()).unwrap(),
            view: Motocross::new(&options, seats, &setup.seed).unwrap().view(None),
            predictor: Motocross::predictor(&options, Seat(0)).unwrap(),
            setup,
            tick: Tick(0),
            log: Vec::new(),
            snapshot: None,
            now: Duration::ZERO,
        };
        meeting.commit();
        meeting
    }

    /// A race whose countdown has just begun.
    pub fn started(options: Options, seats: u32) -> Self {
        let mut meeting = Self::new(options, seats);
        (0..seats).for_each(|seat| meeting.ready(seat).unwrap());
        meeting
    }

    pub fn ready(&mut self, seat: u32) -> Result<(), PostError> {
        let (id, command) = (self.log.len() as u64, Some(Command::Ready));
        self.post.propose(Proposal { seat: Seat(seat), id, turn: None, command, reasons: None })?;
        self.commit();
        Ok(())
    }

    pub fn retire(&mut self, seat: u32) {
        self.post.retire(Seat(seat)).unwrap();
        self.commit();
    }

    /// Stores what waits, and checks that the spectator still agrees with the server.
    fn commit(&mut self) {
        let Some(commit) = self.post.poll_commit() else { return };
        for event in commit.entries.iter().filter_map(|it| it.entry.body.event()) {
            let sent = Encoding::Binary.encode(event).unwrap();
            Motocross::observe(&mut self.view, &Encoding::Binary.decode(&sent).unwrap()).unwrap();
        }
        self.log.extend(commit.entries);
        self.snapshot = commit.snapshot.map(|it| (it, self.tick));
        self.post.handle_committed(self.now);
        let update = self.post.announce(&Viewer::new(None, Encoding::Binary), self.now);
        assert_eq!(update.unwrap().unwrap().view.unwrap().decode::<View>().unwrap(), self.view);
    }

    /// Runs for so many ticks, or to the end. At each beat `rider` steers each seat.
    pub fn ride(&mut self, ticks: u64, mut rider: impl FnMut(usize, &Observation) -> Input) {
        for _ in 0..ticks {
            if self.standings().is_some() {
                return;
            }
            let beat = self.tick.0.is_multiple_of(Motocross::TICKS_PER_BEAT.into());
            for seat in (0..self.setup.seats).map(Seat).filter(|_| beat) {
                let Some(correction) = self.wires().corrections[seat.index()].clone() else {
                    continue;
                };
                Motocross::correct(&mut self.predictor, self.tick, &correction).unwrap();
                let input =
                    rider(seat.index(), &Motocross::sense(&self.predictor, &self.view, &[]));
                self.wires().controls[seat.index()] = input.into();
            }
            self.now += TICK;
            self.tick.0 += 1;
            self.post.handle_time(self.now).unwrap();
            self.commit();
        }
    }

    /// Rides to the end, with each seat at its own speed.
    pub fn race(&mut self, speeds_mps: &[f32]) -> Vec<Standing> {
        self.ride(u64::MAX, |seat, seen| follow(seen, speeds_mps[seat]));
        self.standings().unwrap()
    }

    /// Forgets all that is not stored, and goes on in a new epoch.
    pub fn restart(&mut self) {
        let (snapshot, tick) = self.snapshot.as_ref().unwrap();
        self.setup.epoch.0 += 1;
        self.post =
            Post::recover(self.setup.clone(), Some(snapshot), self.log.clone(), self.now).unwrap();
        self.tick = *tick;
    }

    pub fn poses(&self) -> Vec<Pose> {
        self.wires().samples.iter().map(|it| it.pose).collect()
    }

    pub fn wires(&self) -> MutexGuard<'_, Wires> {
        self.setup.options.1.lock().unwrap()
    }

    pub fn events(&self, kind: &str) -> Vec<Event> {
        let events = self.log.iter().filter_map(|it| it.entry.body.event());
        events.filter(|it| Motocross::kind(it) == kind).cloned().collect()
    }

    pub fn standings(&self) -> Option<Vec<Standing>> {
        let Body::Ended { standings, .. } = &self.log.last()?.entry.body else { return None };
        Some(standings.clone())
    }
}

/// How far apart two poses are on the map.
pub fn apart_m(a: &Pose, b: &Pose) -> f32 {
    (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
}
