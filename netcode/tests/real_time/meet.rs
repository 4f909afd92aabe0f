//! The fixture: a match of Rink, its store, and clients behind links.

use std::time::Duration;

use bastide_netcode::{
    Conditions, Controls, EntityId, Link, Pose, PredictionClient, RealTime, Reel, TickServer,
    reckoning::Policy,
};
use bastide_protocol::{
    Body, Detail, Game, Logged, MatchId, Post, Seat, Seed, Setup, Snapshot, Tick,
};
use bastide_testkit::rink::{self, Event, Observation, Options, Rink, View};

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn perfect() -> Conditions {
    Conditions::default()
}

/// 150 ms round trip, and 5% lost in bursts.
pub fn bad() -> Conditions {
    Conditions::new(ms(150), 0.05)
}

/// A fixed delay, and nothing else.
pub fn slow(round_trip_ms: u64) -> Conditions {
    let mut conditions = perfect();
    conditions.delay = ms(round_trip_ms / 2);
    conditions
}

/// A match of `ticks` with its course.
pub fn options(ticks: u64) -> Options {
    let mut options = Options { ticks, lap_m: 125.0, ..Options::default() };
    let scenery = Rink::scenery(&options).unwrap().unwrap();
    Rink::furnish(&mut options, &scenery).unwrap();
    options
}

pub fn distance_m(a: &Pose, b: &Pose) -> f32 {
    (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
}

pub fn pose_of(poses: &[(EntityId, Pose)], id: u32) -> Pose {
    poses.iter().find(|pose| pose.0 == EntityId(id)).expect("the entity is there").1
}

pub struct Client {
    pub prediction: PredictionClient<Rink>,
    pub up: Link<Vec<u8>>,
    pub down: Link<Vec<u8>>,
    pub bot: fn(Tick, &Observation) -> rink::Input,
    /// How long the bot takes over an input.
    pub thinking: Duration,
    answer: Option<(Duration, Controls)>,
    pub sensed: Vec<(Tick, Observation)>,
    pub given: Vec<(Tick, Controls)>,
    /// Every frame that the tick server gave for it, lost or not.
    pub frames: Vec<Vec<u8>>,
    pub reports: usize,
}

impl Client {
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    fn poll_timeout(&self) -> Option<Duration> {
        let links = [self.up.poll_timeout(), self.down.poll_timeout()];
        let own = [self.prediction.poll_timeout(), self.answer.map(|answer| answer.0)];
        links.into_iter().chain(own).flatten().min()
    }

    fn handle_time(&mut self, now: Duration) {
        while let Some(frame) = self.down.poll(now) {
            self.prediction.handle_datagram(&frame, now).unwrap();
        }
        if let Some(tick) = self.prediction.poll_beat(now) {
            let observation = self.prediction.observation(&View::default());
            let input = observation.as_ref().map(|observation| (self.bot)(tick, observation));
            let controls = input.map_or(Controls([30, 100, 0, 0]), |it| Rink::controls(&it));
            self.sensed.extend(observation.map(|observation| (tick, observation)));
            self.given.push((tick, controls));
            self.answer = Some((now + self.thinking, controls));
        }
        if let Some((_, controls)) = self.answer.take_if(|answer| answer.0 <= now) {
            self.prediction.handle_input(controls, now);
        }
        if let Some(report) = self.prediction.poll_datagram(now) {
            self.reports += 1;
            self.up.send(now, report);
        }
    }
}

/// A client's key is its index, and its channel one more.
pub struct Meet {
    pub setup: Setup<Options>,
    pub post: Post<Rink>,
    pub tick_server: TickServer<Rink>,
    pub clients: Vec<Client>,
    pub log: Vec<Logged<Event>>,
    pub reel: Reel,
    pub now: Duration,
    /// The seed of the links that are made from now on.
    pub seed: u64,
    snapshot: Option<Snapshot>,
    fast: bool,
    /// How far the server's clock is behind, for its pauses.
    paused_for: Duration,
}

impl Meet {
    pub fn new(options: Options, seats: u32, fast: bool) -> Self {
        let tick_server = TickServer::new(&options, Policy::default(), fast).unwrap();
        let setup = Setup::new(MatchId::from_bits(1), options, seats, Seed::from_number(1));
        let mut meet = Self {
            post: Post::start(setup.clone()).unwrap(),
            setup,
            tick_server,
            clients: Vec::new(),
            log: Vec::new(),
            reel: Reel::default(),
            now: ms(77_777),
            seed: 1,
            snapshot: None,
            fast,
            paused_for: Duration::ZERO,
        };
        meet.commit();
        meet
    }

    /// A match with a predicting bot in each seat.
    pub fn riding(options: Options, seats: u32, fast: bool, conditions: Conditions) -> Self {
        let mut meet = Self::new(options, seats, fast);
        for seat in 0..seats {
            meet.join(Some(seat), Detail::Predicted, conditions);
        }
        meet
    }

    pub fn join(&mut self, seat: Option<u32>, detail: Detail, conditions: Conditions) -> usize {
        let (key, seat) = (self.clients.len(), seat.map(Seat));
        let channel = key as u8 + 1;
        self.tick_server.watch(key as u64, seat, channel, detail);
        let dice = |way| Seed::from_number(self.seed).dice(2 * key as u64 + way);
        self.clients.push(Client {
            prediction: PredictionClient::new(
                &self.setup.options,
                seat,
                channel,
                detail,
                self.fast,
            )
            .unwrap(),
            up: Link::new(conditions, dice(0)),
            down: Link::new(conditions, dice(1)),
            bot: |_, observation| rink::drive(observation),
            thinking: Duration::ZERO,
            answer: None,
            sensed: Vec::new(),
            given: Vec::new(),
            frames: Vec::new(),
            reports: 0,
        });
        key
    }

    pub fn server_now(&self) -> Duration {
        self.now - self.paused_for
    }

    pub fn is_over(&self) -> bool {
        self.log.last().is_some_and(|last| matches!(last.entry.body, Body::Ended { .. }))
    }

    /// Plays on for a time, or to the end of the match.
    pub fn run(&mut self, time: Duration) {
        let until = self.now + time;
        while !self.is_over() {
            let server = self.tick_server.poll_timeout(&self.post).map(|at| at + self.paused_for);
            let next = self.clients.iter().filter_map(Client::poll_timeout).chain(server).min();
            self.now = next.unwrap_or(until).clamp(self.now, until);
            self.serve();
            self.clients.iter_mut().for_each(|client| client.handle_time(self.now));
            if self.now == until {
                break;
            }
        }
    }

    /// Plays to the end of the match, and gives the time that it took.
    pub fn finish(&mut self) -> Duration {
        let start = self.now;
        self.run(Duration::from_secs(3600));
        assert!(self.is_over());
        self.now - start
    }

    /// The server does nothing for a time, while its clock runs.
    pub fn hitch(&mut self, time: Duration) {
        for _ in 0..time.as_millis() {
            self.now += ms(1);
            self.clients.iter_mut().for_each(|client| client.handle_time(self.now));
        }
    }

    /// The server's clock stands still for a time.
    pub fn pause(&mut self, time: Duration) {
        for _ in 0..time.as_millis() {
            self.paused_for += ms(1);
            self.hitch(ms(1));
            self.receive();
        }
    }

    /// The server starts again from its store, with no clients, and waits for them for `grace`.
    pub fn crash(&mut self, grace: Duration) {
        let (setup, now) = (self.setup.clone(), self.server_now());
        self.tick_server = TickServer::new(&setup.options, Policy::default(), self.fast).unwrap();
        self.post = Post::recover(setup, self.snapshot.as_ref(), self.log.clone(), now).unwrap();
        self.post.delay(grace);
        self.clients.clear();
    }

    /// The times of a seat's laps.
    pub fn laps(&self, seat: u32) -> Vec<Duration> {
        let timings = self.log.iter().filter_map(|it| Rink::timing(it.entry.body.event()?));
        timings.filter(|timing| timing.0 == Seat(seat)).map(|timing| timing.1).collect()
    }

    fn receive(&mut self) {
        let server_now = self.server_now();
        for (key, client) in (0..).zip(&mut self.clients) {
            while let Some(report) = client.up.poll(self.now) {
                // Drops show in the tick server's counts.
                self.tick_server.handle_datagram(key, &report, server_now).ok();
            }
        }
    }

    fn serve(&mut self) {
        self.receive();
        let server_now = self.server_now();
        self.tick_server.handle_time(&mut self.post, server_now).unwrap();
        while let Some((key, frame)) = self.tick_server.poll_frame() {
            let Some(client) = self.clients.get_mut(key as usize) else { continue };
            client.frames.push(frame.clone());
            client.down.send(self.now, frame);
        }
        self.commit();
    }

    fn commit(&mut self) {
        let Some(commit) = self.post.poll_commit() else { return };
        self.log.extend(commit.entries);
        self.snapshot = commit.snapshot;
        self.reel.append(&self.tick_server.take_reel().unwrap_or_default());
        self.post.handle_committed(self.server_now());
    }
}
