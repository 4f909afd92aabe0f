//! A city with so many players that they take turns, some of them served by a mirror.

use std::{collections::BTreeMap, time::Duration};

use bastide_netcode::{Mirror, MirrorAddress, PredictionClient, RealTime, TickServer};
use bastide_protocol::{Detail, Dice, MatchId, Post, Seat, Seed, Setup};
use bastide_urban::{FIRST_AGENT, FIRST_ITEM, Input, Options, Order, SQUAD, Task, Urban, Vec2};

use crate::play::{drawn, scenario};

const STEP: Duration = Duration::from_millis(50);
const SEATS: u32 = 80;
const SIDE_M: f32 = 200.0;
const VIEW_M: f32 = 60.0;

struct Player {
    prediction: PredictionClient<Urban>,
    input: Input,
    frames: u32,
}

/// The odd seats are the mirror's.
struct City {
    now: Duration,
    post: Post<Urban>,
    tick_server: TickServer<Urban>,
    mirror: Mirror<Urban>,
    players: BTreeMap<u64, Player>,
    dice: Dice,
}

fn setup() -> Setup<Options> {
    let mut rules = scenario("roam", 400);
    (rules.sight_m, rules.view_m) = (VIEW_M, VIEW_M);
    let map = drawn(SIDE_M as _, SIDE_M as _, |_, _| false);
    Setup::new(MatchId::from_bits(7), Options::on(map, rules), SEATS, Seed::from_number(1))
}

impl City {
    fn new() -> Self {
        let options = setup().options;
        let mut tick_server = TickServer::new(&options, Urban::policy(), false).unwrap();
        let player = |seat| {
            let (key, seat, detail) = (u64::from(seat), Some(Seat(seat)), Detail::Predicted);
            match key % 2 {
                0 => tick_server.watch(key, seat, 0, detail),
                _ => tick_server.watch_by_mirror(
                    key,
                    seat,
                    0,
                    detail,
                    MirrorAddress { mirror: 9, client: key },
                ),
            }
            let prediction = PredictionClient::new(&options, seat, 0, detail, false).unwrap();
            (key, Player { prediction, input: Input::of([Order::default()]), frames: 0 })
        };
        let players = (0..SEATS).map(player).collect();
        let mirror = Mirror::new(&options, Urban::policy()).unwrap().unwrap();
        let (post, dice) = (Post::start(setup()).unwrap(), Seed::from_number(2).dice(0));
        Self { now: Duration::ZERO, post, tick_server, mirror, players, dice }
    }

    /// Everyone runs about, over links that lose this share of the datagrams.
    fn run(&mut self, seconds: u32, loss: f32) {
        let Self { now, post, tick_server, mirror, players, dice } = self;
        for _ in 0..20 * seconds {
            *now += STEP;
            for (&key, Player { prediction, input, .. }) in &mut *players {
                if dice.chance(0.01) {
                    let to = Vec2::from([0, 1].map(|_| dice.between([5.0, SIDE_M - 5.0])));
                    let mut order = Order::new(Task::Go(to));
                    order.run = dice.chance(0.5);
                    *input = Input::of([order]);
                }
                if prediction.poll_beat(*now).is_some() {
                    prediction.handle_input(Urban::controls(input), *now);
                }
                if let Some(report) = prediction.poll_datagram(*now).filter(|_| !dice.chance(loss))
                {
                    tick_server.handle_datagram(key, &report, *now).unwrap();
                    mirror.handle_datagram(key, &report);
                }
            }
            post.poll_commit();
            post.handle_committed(*now);
            tick_server.handle_time(post, *now).unwrap();
            let mut frames = Vec::from_iter(std::iter::from_fn(|| tick_server.poll_frame()));
            assert!(
                frames.iter().all(|(key, _)| key % 2 == 0),
                "the mirror's frames are not built twice"
            );
            for (_, update) in tick_server.take_mirror_updates() {
                mirror.handle_update(&update).unwrap();
                frames.extend(mirror.frames());
            }
            frames.sort();
            for (key, frame) in frames.into_iter().filter(|_| !dice.chance(loss)) {
                let player = players.get_mut(&key).unwrap();
                player.prediction.handle_datagram(&frame, *now).unwrap();
                player.frames += 1;
            }
        }
    }

    /// How far off the players have those who are well within their views, the least first. Nobody may have
    /// anyone who is far beyond it, or who has left.
    fn errors_m(&self) -> Vec<f32> {
        let city = self.post.game();
        let citizens = city.citizens().map(|it| (it.id.0, Vec2::from(it.position)));
        let truth: BTreeMap<_, _> =
            citizens.chain(city.agents().map(|it| (it.id, it.at))).collect();
        let mut errors_m = Vec::new();
        for (&key, player) in &self.players {
            let eye = truth[&(FIRST_AGENT + key as u32 * SQUAD)];
            let poses = player.prediction.reckoned(self.post.tick().0 as f64).into_iter();
            let seen: BTreeMap<_, _> =
                poses.map(|(id, it)| (id.0, Vec2::from_slice(&it.position))).collect();
            for id in seen.keys().filter(|id| !(FIRST_ITEM..FIRST_AGENT).contains(id)) {
                assert!(truth[id].distance(eye) < VIEW_M + 22.0, "seat {key} has {id}");
            }
            for (id, at) in truth.iter().filter(|(_, at)| at.distance(eye) < VIEW_M - 8.0) {
                errors_m.push(
                    seen.get(id).unwrap_or_else(|| panic!("seat {key} lacks {id}")).distance(*at),
                );
            }
        }
        errors_m.sort_by(f32::total_cmp);
        errors_m
    }
}

#[test]
fn each_knows_its_surroundings_in_a_few_frames_a_second_from_the_match_or_a_mirror_after_losses() {
    let mut city = City::new();
    city.run(15, 0.2);
    for seat in [10, 11] {
        city.post.retire(Seat(seat)).unwrap();
        city.tick_server.unwatch(seat.into());
        city.players.remove(&seat.into());
    }
    city.run(5, 0.2);
    city.run(2, 0.0);
    city.players.values_mut().for_each(|player| player.frames = 0);
    for _ in 0..10 {
        city.run(1, 0.0);
        let errors_m = city.errors_m();
        let [p99_m, worst_m] =
            [errors_m.len() * 99 / 100, errors_m.len() - 1].map(|it| errors_m[it]);
        assert!(errors_m.len() > 5000 && p99_m < 0.9 && worst_m < 4.0, "{p99_m} {worst_m}");
    }
    let frames: u32 = city.players.values().map(|player| player.frames).sum();
    assert!(frames < 12 * 10 * SEATS, "{frames}");
}

#[test]
fn with_no_time_for_all_frames_the_watches_go_round() {
    let mut city = City::new();
    city.tick_server.set_frames_at_once(7);
    city.run(10, 0.0);
    assert!(city.players.values().all(|player| player.frames >= 15));

    let City { tick_server, post, now, .. } = &mut city;
    assert!(!tick_server.build_more_frames(post, *now + STEP), "the next beat goes first");
    let calls = std::iter::repeat_with(|| tick_server.build_more_frames(post, *now));
    assert_eq!(calls.take_while(|&did| did).count(), (SEATS as usize / 2 - 7).div_ceil(7));
}

#[test]
fn coming_and_going_save_no_world_and_outlast_a_crash() {
    let mut post = Post::<Urban>::start(setup()).unwrap();
    let (mut entries, mut snapshot) = (Vec::new(), None);
    let mut commit = |post: &mut Post<Urban>| {
        let commit = post.poll_commit().unwrap();
        post.handle_committed(Duration::ZERO);
        entries.extend(commit.entries);
        let saves = commit.snapshot.is_some();
        snapshot = commit.snapshot.or(snapshot.take());
        saves
    };
    assert!(commit(&mut post));
    post.run_ticks(20, Duration::ZERO).unwrap();
    assert!(commit(&mut post));
    post.run_ticks(3, Duration::ZERO).unwrap();
    let (seat, _) = post.admit().unwrap();
    assert!(!commit(&mut post));
    post.retire(Seat(3)).unwrap();
    assert!(!commit(&mut post));

    let recovered =
        Post::<Urban>::recover(setup(), snapshot.as_ref(), entries, Duration::ZERO).unwrap();
    let seats = |post: &Post<Urban>| Vec::from_iter(post.game().agents().map(|agent| agent.seat));
    assert!(seats(&recovered).contains(&seat) && !seats(&recovered).contains(&Seat(3)));
    assert_eq!((seats(&recovered), recovered.committed()), (seats(&post), post.committed()));
    assert!(recovered.seats_in_play().eq(post.seats_in_play()));
}
