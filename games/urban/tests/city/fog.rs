//! What is sent under fog, by the real post, stage and cockpits.

use std::time::Duration;

use bastide_protocol::{
    Encoding, Game, Logged, MatchId, Post, Proposal, Seat, Seed, Setup, Snapshot, Viewer,
    motion::{Cockpit, Detail, Pose, RealTime, Stage},
};
use bastide_urban::{
    Command, Event, FIRST_AGENT, Input, Options, Order, SQUAD, TICK, Task, Urban, Vec2,
    scenario::Mode,
};

use crate::play::{Play, TOWN, go, scenario};

const RED: u32 = FIRST_AGENT + SQUAD;
/// Blue, Red, and a spectator.
const SEATS: [Option<Seat>; 3] = [Some(Seat(0)), Some(Seat(1)), None];

struct Watcher {
    cockpit: Cockpit<Urban>,
    viewer: Viewer,
    input: Input,
    /// Every datagram and every update that it was sent.
    heard: Vec<Vec<u8>>,
}

struct Mission {
    setup: Setup<Options>,
    post: Post<Urban>,
    stage: Stage<Urban>,
    watchers: Vec<Watcher>,
    stored: (Vec<Logged<Event>>, Option<Snapshot>),
    now: Duration,
}

impl Mission {
    fn new(fog: bool) -> Self {
        let mut rules = scenario("escort", 400);
        let Mode::Mission(mission) = &mut rules.mode else { unreachable!() };
        (mission.fog, mission.distance_m, mission.spectator_delay_s) = (fog, 250.0, 20.0);
        rules.view_m = 400.0;
        rules.roles.iter_mut().for_each(|role| role.weapon.at_will = false);
        let setup = Setup::new(
            MatchId::from_bits(1),
            Options::on(TOWN.clone(), rules),
            2,
            Seed::from_number(1),
        );
        let stage = Stage::new(&setup.options, Urban::policy(), false).unwrap();
        let (post, (watchers, stored, now)) =
            (Post::start(setup.clone()).unwrap(), Default::default());
        let mut mission = Self { setup, post, stage, watchers, stored, now };
        mission.connect();
        mission.step();
        for seat in [Seat(0), Seat(1)] {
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
        for (key, seat) in (0..).zip(SEATS) {
            self.stage.watch(key, seat, 0, Detail::Truth);
            let cockpit = Cockpit::new(&self.setup.options, seat, 0, Detail::Truth, false).unwrap();
            let mut viewer = Viewer::new(seat, Encoding::Json);
            viewer.views = true;
            let (input, heard) = before.next().map(|it| (it.input, it.heard)).unwrap_or_default();
            self.watchers.push(Watcher { cockpit, viewer, input, heard });
        }
    }

    fn crash(&mut self) {
        let (entries, snapshot) = &self.stored;
        self.post = Post::recover(self.setup.clone(), snapshot.as_ref(), entries.clone(), self.now)
            .unwrap();
        self.stage = Stage::new(&self.setup.options, Urban::policy(), false).unwrap();
        self.connect();
    }

    fn step(&mut self) {
        self.now += TICK;
        let Self { post, stage, watchers, stored, now, .. } = self;
        stage.handle_time(post, *now).unwrap();
        if let Some(commit) = post.poll_commit() {
            stored.0.extend(commit.entries);
            stored.1 = commit.snapshot;
            post.handle_committed(*now);
        }
        while let Some((key, frame)) = stage.poll_frame() {
            watchers[key as usize].cockpit.handle_datagram(&frame, *now).unwrap();
            watchers[key as usize].heard.push(frame);
        }
        for (key, Watcher { cockpit, viewer, input, heard }) in (0..).zip(watchers) {
            if post.has_news(viewer) {
                let update = post.announce(viewer, *now).unwrap().unwrap();
                viewer.after = Some(update.upto);
                heard.push(Encoding::Json.encode(&update).unwrap());
            }
            // An input is due just before its beat.
            let late = *now + TICK * 9 / 10;
            if cockpit.poll_beat(late).is_some() {
                cockpit.handle_input(Urban::controls(input), late);
            }
            cockpit.poll_datagram(late).inspect(|it| stage.handle_datagram(key, it, late).unwrap());
        }
    }

    fn run(&mut self, seconds: u32) {
        (0..20 * seconds).for_each(|_| self.step());
    }

    /// Where a watcher has an agent, so many ticks from now.
    fn shown(&self, watcher: usize, id: u32, later: f64) -> Option<Vec2> {
        let poses = self.watchers[watcher].cockpit.reckoned(self.post.tick().0 as f64 + later);
        poses
            .iter()
            .find(|it| it.0.0 == id)
            .map(|(_, Pose { position: [x, y, _], .. })| Vec2::new(*x, *y))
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
fn a_spectator_is_told_late() {
    let [mut a, mut b] = twins(true);
    [&mut a, &mut b].into_iter().for_each(|mission| mission.run(10));
    let then = a.shown(1, RED, 0.0).unwrap();
    [&mut a, &mut b].into_iter().for_each(|mission| mission.run(12));
    assert!(a.watchers[2].heard == b.watchers[2].heard);
    a.run(8);
    assert!(a.shown(1, RED, 0.0).unwrap().distance(then) > 20.0);
    assert!(a.shown(2, RED, 0.0).unwrap().distance(then) < 1.2);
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
