//! What is sent under fog, by the real post, tick server and cockpits.

use std::time::Duration;

use bastide_netcode::{
    EntityId, Pose, PredictionClient, RealTime, ReplayPlayer, TickServer, region::Sharding,
};
use bastide_protocol::{
    Detail, Encoding, Game, Logged, MatchId, Post, Proposal, Seat, Seed, Setup, Snapshot, Viewer,
};
use bastide_urban::{
    Command, Event, FIRST_AGENT, FIRST_ITEM, Input, Map, Options, Order, SQUAD, TICK, Task, Urban,
    Vec2, scenario::Mode,
};

use crate::play::{Play, TOWN, drawn, go, scenario};

const RED: u32 = FIRST_AGENT + SQUAD;
const GREEN: u32 = RED + SQUAD;
/// Blue, Red, a spectator, and Green if it plays.
const SEATS: [Option<Seat>; 4] = [Some(Seat(0)), Some(Seat(1)), None, Some(Seat(2))];
const SPECTATOR: usize = 2;

struct Watcher {
    prediction: PredictionClient<Urban>,
    viewer: Viewer,
    input: Input,
    /// Every datagram and every update that it was sent, and the regions once a second.
    heard: Vec<Vec<u8>>,
}

struct Mission {
    setup: Setup<Options>,
    post: Post<Urban>,
    tick_server: TickServer<Urban>,
    seats: u32,
    watchers: Vec<Watcher>,
    stored: (Vec<Logged<Event>>, Option<Snapshot>),
    now: Duration,
}

/// It cuts even a small crowd into regions.
fn tick_server(options: &Options) -> TickServer<Urban> {
    let mut tick_server = TickServer::new(options, Urban::policy(), false).unwrap();
    tick_server.share_out(Sharding::default().with_hot_load(100), None);
    tick_server
}

fn place(poses: &[(EntityId, Pose)], id: u32) -> Option<Vec2> {
    let (_, Pose { position: [x, y, _], .. }) = poses.iter().find(|it| it.0.0 == id)?;
    Some(Vec2::new(*x, *y))
}

impl Mission {
    fn new(fog: bool) -> Self {
        Self::on(&TOWN, 2, fog)
    }

    /// Agents strike only when told to, and too weakly to down anyone, which all would be told of.
    fn on(map: &Map, seats: u32, fog: bool) -> Self {
        let mut rules = scenario("escort", 400);
        let Mode::Mission(mission) = &mut rules.mode else { unreachable!() };
        (mission.fog, mission.distance_m) = (fog, 250.0);
        rules.view_m = 400.0;
        for role in &mut rules.roles {
            (role.weapon.at_will, role.weapon.damage) = (false, 1);
        }
        let options = Options::on(map.clone(), rules);
        let setup = Setup::new(MatchId::from_bits(1), options, seats, Seed::from_number(1));
        let tick_server = tick_server(&setup.options);
        let (post, (watchers, stored, now)) =
            (Post::start(setup.clone()).unwrap(), Default::default());
        let mut mission = Self { setup, post, tick_server, seats, watchers, stored, now };
        mission.connect();
        mission.step();
        for seat in (0..seats).map(Seat) {
            let command = Some(Command::Ready);
            mission
                .post
                .propose(Proposal { seat, id: 1, turn: None, command, reasons: None })
                .unwrap();
        }
        mission
    }

    /// Everyone connects anew, with nothing, and asks for all that there is.
    fn connect(&mut self) {
        let mut before = std::mem::take(&mut self.watchers).into_iter();
        for (key, seat) in (0..=self.seats.into()).zip(SEATS) {
            self.tick_server.watch(key, seat, 0, Detail::Truth);
            let prediction =
                PredictionClient::new(&self.setup.options, seat, 0, Detail::Truth, false).unwrap();
            let mut viewer = Viewer::new(seat, Encoding::Json);
            viewer.views = true;
            let (input, heard) = before.next().map(|it| (it.input, it.heard)).unwrap_or_default();
            self.watchers.push(Watcher { prediction, viewer, input, heard });
        }
    }

    fn crash(&mut self) {
        let (entries, snapshot) = &self.stored;
        self.post = Post::recover(self.setup.clone(), snapshot.as_ref(), entries.clone(), self.now)
            .unwrap();
        self.tick_server = tick_server(&self.setup.options);
        self.connect();
    }

    fn step(&mut self) {
        self.now += TICK;
        let Self { post, tick_server, watchers, stored, now, .. } = self;
        tick_server.handle_time(post, *now).unwrap();
        if let Some(commit) = post.poll_commit() {
            stored.0.extend(commit.entries);
            stored.1 = commit.snapshot;
            post.handle_committed(*now);
        }
        while let Some((key, frame)) = tick_server.poll_frame() {
            watchers[key as usize].prediction.handle_datagram(&frame, *now).unwrap();
            watchers[key as usize].heard.push(frame);
        }
        for (key, Watcher { prediction, viewer, input, heard }) in (0..).zip(watchers) {
            if post.has_news(viewer) {
                let update = post.announce(viewer, *now).unwrap().unwrap();
                viewer.after = Some(update.upto);
                heard.push(Encoding::Json.encode(&update).unwrap());
            }
            if post.tick().0.is_multiple_of(20) {
                heard.push(Encoding::Json.encode(&tick_server.regions(post)).unwrap());
            }
            // An input is due just before its beat.
            let late = *now + TICK * 9 / 10;
            if prediction.poll_beat(late).is_some() {
                prediction.handle_input(Urban::controls(input), late);
            }
            prediction
                .poll_datagram(late)
                .inspect(|it| tick_server.handle_datagram(key, it, late).unwrap());
        }
    }

    fn run(&mut self, seconds: u32) {
        (0..20 * seconds).for_each(|_| self.step());
    }

    /// All that a watcher has, so many ticks from now.
    fn poses(&self, watcher: usize, later: f64) -> Vec<(EntityId, Pose)> {
        self.watchers[watcher].prediction.reckoned(self.post.tick().0 as f64 + later)
    }

    /// Where it has an agent then.
    fn shown(&self, watcher: usize, id: u32, later: f64) -> Option<Vec2> {
        place(&self.poses(watcher, later), id)
    }

    fn citizens(&self, watcher: usize) -> Vec<(EntityId, Pose)> {
        self.poses(watcher, 0.0).into_iter().filter(|(id, _)| id.0 < FIRST_ITEM).collect()
    }
}

/// Two missions in which Red goes to different havens, while Blue tries to find it by orders.
fn twins(fog: bool) -> [Mission; 2] {
    [0, 1].map(|haven| {
        let mut mission = Mission::new(fog);
        let layout = Play::new(&TOWN, mission.setup.options.resolved().unwrap(), 2)
            .city
            .view(None)
            .progress
            .layout;
        mission.watchers[1].input = go(layout.unwrap().havens[haven]);
        mission.watchers[0].input =
            Input::of([Task::Attack(RED), Task::Follow(RED + 1), Task::Head(1.0)].map(Order::new));
        mission
    })
}

#[test]
fn worlds_that_differ_only_in_the_unseen_send_a_seat_the_same_also_on_resume() {
    for fog in [true, false] {
        let [a, b] = twins(fog).map(|mut mission| {
            mission.run(15);
            mission.connect();
            mission.run(10);
            mission.crash();
            mission.run(10);
            mission
        });
        assert!(a.shown(1, RED, 0.0).unwrap().distance(b.shown(1, RED, 0.0).unwrap()) > 30.0);
        assert!(a.watchers[0].heard.len() > 600 && a.shown(0, FIRST_AGENT, 0.0).is_some());
        assert_eq!(a.watchers[0].heard == b.watchers[0].heard, fog);
    }
}

#[test]
fn neither_blue_nor_a_spectator_is_ever_told_where_red_waits() {
    let [a, b] = twins(true).map(|mut mission| {
        mission.watchers[0].input = Input::default();
        mission.run(60);
        mission.connect();
        mission.run(5);
        mission.crash();
        mission.run(5);
        mission
    });
    assert!(a.shown(1, RED, 0.0).unwrap().distance(b.shown(1, RED, 0.0).unwrap()) > 30.0);
    assert!(a.watchers[0].heard == b.watchers[0].heard);
    assert!(a.watchers[SPECTATOR].heard == b.watchers[SPECTATOR].heard);
}

/// Anyone can read the counts in a server's metrics.
#[test]
fn the_counts_do_not_tell_what_a_side_is_sent_under_fog() {
    for fog in [true, false] {
        let [a, b] = twins(fog).map(|mut mission| {
            mission.run(10);
            mission.tick_server.take_counts()
        });
        assert!(a.ticks >= 200);
        assert_eq!(a == b, fog);
    }
}

#[test]
fn a_spectator_has_the_citizens_alone_and_the_replay_has_the_agents_and_the_food() {
    let [mut mission, _] = twins(true);
    mission.run(40);
    let seen = mission.poses(SPECTATOR, 0.0);
    assert_eq!(seen.iter().map(|(id, _)| id.0).collect::<Vec<_>>(), Vec::from_iter(0..400));

    let reel = mission.tick_server.take_reel().unwrap();
    let scene = Urban::scene(&mission.setup.options).unwrap();
    let replayed = ReplayPlayer::new(&reel.frames, scene).unwrap().poses(f64::MAX).unwrap();
    for (watcher, id) in [(0, FIRST_AGENT), (1, RED)] {
        let at = mission.shown(watcher, id, 0.0).unwrap();
        assert!(place(&replayed, id).unwrap().distance(at) < 1.2);
    }
    assert_eq!(replayed.iter().filter(|(id, _)| id.0 >= FIRST_ITEM).count(), 40 + 6 + 8);
}

/// Green walks up to Red, far from Blue, and in one of two missions is shot at. A side always sees
/// its own fights, so of what Blue is told only the citizens can be compared.
#[test]
fn the_crowd_gives_a_fight_away_only_where_there_is_no_fog() {
    let field = drawn(260, 120, |_, _| false);
    for fog in [false, true] {
        let [peace, fight] = [Task::Hold, Task::Attack(GREEN)].map(|task| {
            let mut mission = Mission::on(&field, 3, fog);
            mission.run(1);
            let ambush = mission.shown(1, RED, 0.0).unwrap();
            mission.watchers[3].input = go(ambush);
            while mission.shown(3, GREEN, 0.0).unwrap().distance(ambush) > 10.0 {
                assert!(mission.now.as_secs() < 120, "Green does not get there");
                mission.step();
            }
            mission.watchers[1].input = Input::of([Order::new(task)]);
            mission.run(10);
            mission
        });
        let health = |mission: &Mission| {
            mission.poses(3, 0.0).iter().find(|(id, _)| id.0 == GREEN).unwrap().1.looks[0]
        };
        assert!(health(&fight) < health(&peace));
        for watcher in [0, SPECTATOR] {
            assert_eq!(peace.citizens(watcher) == fight.citizens(watcher), fog, "{watcher}");
        }
        assert_eq!(peace.watchers[SPECTATOR].heard == fight.watchers[SPECTATOR].heard, fog);
    }
}

#[test]
fn an_opponent_in_sight_gives_away_neither_its_goal_nor_its_leader() {
    let mut mission = Mission::new(true);
    mission.run(1);
    let start = mission.shown(0, FIRST_AGENT, 0.0).unwrap();
    let beyond = start + (start - mission.shown(1, RED, 0.0).unwrap()).perp() * 0.3;
    let mut orders = [Order::new(Task::Follow(RED)); 6];
    orders[0] = Order::new(Task::Go(start));
    let (mut sightings, mut foretold) = (0, 0);
    for _ in 0..3000 {
        if mission.shown(1, RED, 0.0).unwrap().distance(start) < 3.0 {
            orders[0] = Order::new(Task::Go(beyond));
        }
        mission.watchers[1].input = Input::of(orders);
        mission.step();
        for id in RED..RED + 6 {
            let bends = |watcher| {
                let [now, soon, later] =
                    [0.0, 20.0, 900.0].map(|it| mission.shown(watcher, id, it));
                Some((soon? - now?).perp_dot(later? - now?).abs() > 0.5)
            };
            let Some(bent) = bends(0) else { continue };
            assert!(!bent, "Blue is told that {id} will turn");
            sightings += 1;
            foretold += u32::from(bends(1).unwrap());
        }
    }
    assert!(sightings > 1000 && foretold > 100, "{sightings}, {foretold}");
}
