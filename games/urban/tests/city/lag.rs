//! Fights over slow links: rewinding, answers to a first blow, and arbitration.

use bastide_netcode::{Orders, RealTime};
use bastide_protocol::{Audience, Game, Seat, Seed};
use bastide_urban::{
    Event, FIRST_AGENT, Input, Order, SQUAD, Scenario, Script, Task, Urban, Vec2, scenario::Items,
};

use crate::play::{Play, drawn, go, scenario};

const IDS: [u32; 3] = [FIRST_AGENT, FIRST_AGENT + SQUAD, FIRST_AGENT + 2 * SQUAD];

fn attack(seat: usize) -> Input {
    Input::of([Order::new(Task::Attack(IDS[seat]))])
}

fn hold() -> Input {
    Input::of([Order::default()])
}

fn rules(name: &str, damage: u8) -> Scenario {
    let mut rules = scenario(name, 0);
    rules.items = Items::default();
    for role in &mut rules.roles {
        (role.squad, role.weapon.damage, role.weapon.at_will) = (1, damage, false);
    }
    rules
}

/// Seats with these lags in an open yard, with the first two so far apart and any third out of their way.
fn yard(seed: u64, damage: u8, lags_ms: &[u64], apart_m: f32) -> Play {
    let map = drawn(40, 40, |_, _| false);
    let mut play = Play::seeded(&map, rules("roam", damage), lags_ms.len() as u32, seed);
    let places = [Vec2::new(10.0, 20.0), Vec2::new(10.0 + apart_m, 20.0), Vec2::new(10.0, 24.0)];
    for ((seat, &lag_ms), to) in (0..).zip(lags_ms).zip(places) {
        play.set_lag(seat, lag_ms);
        play.inputs.insert(seat, go(to));
    }
    play.run(15);
    play
}

fn steps(play: &mut Play, count: u32) {
    (0..count).for_each(|_| play.step());
}

fn strikes(play: &Play, seat: u32) -> usize {
    let own = play.actions.iter().filter(|it| it.seat == Seat(seat));
    own.filter(|it| ["attack", "shoot"].contains(&it.name)).count()
}

fn beaten(play: &Play) -> Vec<u32> {
    let seat =
        |event: &Event| if let Event::Beaten { seat, .. } = event { Some(seat.0) } else { None };
    play.events.iter().filter_map(seat).collect()
}

fn scripts(play: &Play) -> Vec<Script> {
    let script = |it: &Event| if let Event::Arbitrated(it) = it { Some(it.clone()) } else { None };
    play.events.iter().filter_map(script).collect()
}

/// Whether seat 0 strikes, if its order comes so many steps after seat 1 has run out of its reach.
fn strikes_late(lags_ms: [u64; 2], late_steps: u32) -> bool {
    let mut play = yard(1, 20, &lags_ms, 1.5);
    play.inputs.insert(1, go(Vec2::new(38.0, 20.0)));
    play.until(2, |play| play.at(0).distance(play.at(1)) > 2.5);
    steps(&mut play, late_steps);
    play.inputs.insert(0, attack(1));
    steps(&mut play, 20);
    strikes(&play, 0) > 0
}

#[test]
fn an_order_to_attack_is_judged_by_what_its_seat_saw() {
    assert!(strikes_late([300, 30], 6));
    assert!(!strikes_late([300, 30], 7), "it had seen the other leave");
    assert!(!strikes_late([30, 300], 6), "the other's lag is not its own");
    assert!(!strikes_late([0, 0], 0));
}

#[test]
fn no_lag_rewinds_further_than_the_bound() {
    assert!(strikes_late([1000, 30], 7));
    assert!(!strikes_late([1000, 30], 8));
}

#[test]
fn giving_the_order_again_and_again_does_not_quicken_a_weapon() {
    let mut play = yard(1, 1, &[350, 30], 1.5);
    for step in 0..280 {
        play.inputs.insert(0, if step % 2 == 0 { attack(1) } else { hold() });
        play.inputs.insert(1, if step % 3 == 0 { attack(0) } else { hold() });
        play.step();
    }
    let counts = [0, 1].map(|seat| strikes(&play, seat));
    assert!(counts.iter().all(|count| (18..=20).contains(count)), "{counts:?} in 20 periods");
}

/// Who is downed, if seat 1 answers so many steps after seat 0's first blow, and one hit is enough.
fn downed_by_one_blow(seed: u64, lags_ms: [u64; 2], late_steps: u32) -> Vec<u32> {
    let mut play = yard(seed, 100, &lags_ms, 1.0);
    play.inputs.insert(0, attack(1));
    steps(&mut play, late_steps);
    play.inputs.insert(1, attack(0));
    steps(&mut play, 10);
    let mut seats = beaten(&play);
    seats.sort_unstable();
    seats
}

#[test]
fn an_answer_to_a_first_blow_counts_as_struck_with_it_whichever_link_is_the_slow_one() {
    let seed = (1..20).find(|&seed| downed_by_one_blow(seed, [0, 0], 0) == [0, 1]).unwrap();
    assert_eq!(downed_by_one_blow(seed, [0, 0], 7), [1]);
    assert_eq!(downed_by_one_blow(seed, [30, 30], 7), [1]);
    assert_eq!(downed_by_one_blow(seed, [30, 300], 7), [0, 1]);
    assert_eq!(
        downed_by_one_blow(seed, [300, 30], 7),
        [0, 1],
        "so feigning helps the opponent too"
    );
    assert_eq!(downed_by_one_blow(seed, [30, 1000], 17), [1]);
}

#[test]
fn after_a_late_answer_the_dice_say_who_strikes_first() {
    let answerer_leads = |seed: &u64| {
        let mut play = yard(*seed, 1, &[30, 300], 1.0);
        play.inputs.insert(0, attack(1));
        steps(&mut play, 7);
        play.inputs.insert(1, attack(0));
        play.until(1, |play| strikes(play, 0) + strikes(play, 1) == 3);
        let leads = strikes(&play, 1) == 2;
        play.step();
        assert_eq!([0, 1].map(|seat| strikes(&play, seat)), [2, 2]);
        leads
    };
    let count = (1..=100).filter(answerer_leads).count();
    assert!((35..=65).contains(&count), "{count}");
}

fn charging(seed: u64, lags_ms: &[u64]) -> Play {
    let mut play = yard(seed, 34, lags_ms, 20.0);
    play.inputs.extend([(0, attack(1)), (1, attack(0))]);
    play
}

fn until_scripted(play: &mut Play) -> Script {
    play.until(10, |play| !scripts(play).is_empty());
    scripts(play).remove(0)
}

#[test]
fn a_fight_over_a_slow_link_is_settled_before_it_begins_and_ends_as_it_would_have() {
    for seed in 1..=10 {
        let [mut slow, mut quick] = [[30, 600], [0, 0]].map(|lags_ms| charging(seed, &lags_ms));
        let script = until_scripted(&mut slow);
        assert!(script.blows[0].tick.0 >= slow.tick.0 + 13, "the slow screen has it in time");
        let event = Event::Arbitrated(script.clone());
        assert_eq!(Urban::audience(&event), Audience::Seats(vec![Seat(0), Seat(1)]));

        // Neither can back out of what it has been told.
        slow.inputs.extend([(0, go(Vec2::ZERO)), (1, hold())]);
        for play in [&mut slow, &mut quick] {
            let left = script.ends.0 + 5 - play.tick.0;
            steps(play, left as u32);
        }
        let told: Vec<_> = (0..2).filter(|&seat| script.downs(IDS[seat as usize])).collect();
        assert_eq!((&beaten(&slow), &beaten(&quick)), (&told, &told), "seed {seed}");
        assert_eq!(strikes(&slow, 0) + strikes(&slow, 1), script.blows.len());
    }
}

#[test]
fn nothing_is_settled_within_the_bound_or_for_one_who_has_not_chosen_to_fight() {
    let mut within = charging(1, &[350, 350]);
    let mut unwilling = charging(1, &[600, 600]);
    unwilling.inputs.insert(1, hold());
    for play in [&mut within, &mut unwilling] {
        play.until(30, |play| !beaten(play).is_empty());
        assert_eq!(scripts(play), []);
    }
}

#[test]
fn a_client_that_cannot_read_a_script_is_never_sent_one() {
    let mut play = charging(1, &[600, 600]);
    let Orders(mut released) = Urban::controls(&attack(0));
    released[0] = 1;
    for _ in 0..300 {
        play.city.steer(Seat(0), Urban::controls(&attack(1)));
        play.city.steer(Seat(1), Orders(released.clone()));
        play.tick.0 += 1;
        play.city.tick(play.tick).into_iter().for_each(|event| play.log(event));
    }
    assert_eq!((beaten(&play).is_empty(), scripts(&play)), (false, vec![]));
}

#[test]
fn a_script_is_played_to_its_end_after_a_restart() {
    let mut play = charging(2, &[600, 600]);
    let script = until_scripted(&mut play);
    let saved = play.city.save().unwrap();
    play.city =
        Urban::restore(&play.options, &Seed::from_number(2), Urban::VERSION, &saved).unwrap();
    play.inputs.clear();
    play.until(7, |play| play.tick.0 == script.ends.0 + 5);
    assert_eq!(strikes(&play, 0) + strikes(&play, 1), script.blows.len());
    assert!(script.downs(IDS[beaten(&play)[0] as usize]));
}

#[test]
fn a_script_is_called_off_when_a_third_strikes_or_one_of_the_two_leaves() {
    for leaves in [false, true] {
        let mut play = charging(2, &[600, 600, 30]);
        let script = until_scripted(&mut play);
        match leaves {
            true => play.log(Event::Left { seat: Seat(1), score: 0 }),
            false => drop(play.inputs.insert(2, Input::of([attack(0).orders[0].running(true)]))),
        }
        play.until(3, |play| scripts(play).len() == 2);
        let off = scripts(&play).remove(1);
        assert_eq!((off.agents, off.blows, play.tick < script.ends), (script.agents, vec![], true));
        play.inputs.insert(0, go(Vec2::new(2.0, 2.0)));
        play.step();
        assert_eq!(play.city.agents().next().unwrap().goal, Some(Vec2::new(2.0, 2.0)));
    }
}

#[test]
fn under_fog_no_script_comes_before_the_two_see_each_other() {
    let map = drawn(120, 30, |x, y| x == 20 && y > 3);
    let mut rules = rules("escort", 25);
    rules.roles.swap(0, 2);
    let mut play = Play::new(&map, rules, 3);
    (0..2).for_each(|seat| play.set_lag(seat, 600));
    play.walk(0, Vec2::new(17.0, 20.0));
    play.walk(1, Vec2::new(24.0, 20.0));
    play.inputs.extend([(0, attack(1)), (1, attack(0))]);
    play.run(5);
    assert_eq!(scripts(&play), []);

    play.walk(0, Vec2::new(23.0, 2.0));
    play.inputs.insert(0, attack(1));
    until_scripted(&mut play);
}
