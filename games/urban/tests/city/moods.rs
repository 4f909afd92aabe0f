//! What stirs a crowd. `--nocapture` prints the figures.

use bastide_protocol::{Game, Seat};
use bastide_urban::{
    Event, FIRST_AGENT, Headcount, Input, Order, Scenario, Task, Vec2,
    moods::{Behaviour, Moods, Sense},
    scenario::Mode,
};

use crate::play::{Play, TOWN, drawn, go, scenario};

fn crowd(play: &Play) -> impl Iterator<Item = (Vec2, Behaviour)> {
    play.city.citizens().map(|it| (it.position.into(), Behaviour::of(it.looks)))
}

fn count(play: &Play) -> Headcount {
    Headcount::of(crowd(play).map(|(_, behaviour)| behaviour))
}

fn speech() -> Input {
    let mut input = Input::default();
    input.wave = true;
    input
}

/// A square with one leader, and stewards who have gone to its corner.
fn square(suggestibility: [u8; 2], seed: u64) -> Play {
    let (mut rules, mut moods) = (scenario("protest", 500), Moods::default());
    moods.nature.insert(Sense::Suggestibility, suggestibility);
    (rules.moods, rules.roles[0].squad) = (Some(moods), 1);
    let mut play = Play::seeded(&drawn(140, 140, |_, _| false), rules, 2, seed);
    play.inputs.insert(1, go(Vec2::splat(2.0)));
    play.run(25);
    play
}

/// The most who riot at once in the next 80 s.
fn worst_riot(play: &mut Play) -> u32 {
    let second = |_| {
        play.run(1);
        count(play).rioting
    };
    (0..80).map(second).max().unwrap()
}

#[test]
fn an_inciter_spreads_aggression_among_the_suggestible_and_not_in_a_calm_crowd() {
    for seed in 1..=5 {
        let cases = [([45, 60], speech()), ([45, 60], Input::default()), ([5, 25], speech())];
        let [incited, left_alone, calm] = cases.map(|(suggestibility, input)| {
            let mut play = square(suggestibility, seed);
            play.inputs.insert(0, input);
            worst_riot(&mut play)
        });
        println!("rioters: {incited}; with no inciter {left_alone}; among the stolid {calm}");
        assert!(incited > 40 && left_alone == 0 && calm == 0);
    }
}

#[test]
fn the_crowd_sorts_itself_by_risk_and_each_count_scores() {
    let mut play = square([15, 60], 1);
    play.inputs.insert(0, speech());
    let mut distances = [const { Vec::new() }; 6];
    for _ in 0..70 {
        play.run(1);
        crowd(&play).for_each(|(at, it)| distances[it as usize].push(at.distance(play.at(0))));
    }
    let [calm, _, _, watching, chanting, rioting] =
        distances.map(|all| all.iter().sum::<f32>() / all.len() as f32);
    assert!(
        [rioting, chanting, watching, calm].is_sorted(),
        "{rioting} {chanting} {watching} {calm}"
    );

    let mut scores = [0; 2];
    for event in &play.events {
        let Event::Counted { crowd } = event else { continue };
        let points = &play.options.resolved().unwrap().protest().unwrap().points.clone();
        scores[0] += i64::from(crowd.watching + 2 * crowd.chanting);
        scores[1] +=
            i64::from(points.peace - points.unrest * (crowd.rioting + crowd.fleeing) as i32).max(0);
    }
    assert!(scores[0] > 500 && scores[1] > 500);
    assert_eq!([0, 1].map(|seat| play.city.score(Seat(seat))), scores);
}

#[test]
fn stewards_among_the_crowd_keep_it_from_rioting() {
    let [unguarded, guarded] = [false, true].map(|guards| {
        let mut play = square([15, 60], 1);
        let post = |turn: f32| Order::new(Task::Go(play.at(0) + Vec2::from_angle(turn) * 8.0));
        let posts = Input::of([0.0, 1.6, 3.1, 4.7].map(|it| post(it).running(true)));
        play.inputs.extend(guards.then_some((1, posts)));
        play.run(25);
        play.inputs.insert(0, speech());
        worst_riot(&mut play)
    });
    assert!(guarded * 3 < unguarded * 2, "{guarded} against {unguarded}");
}

#[test]
fn panic_spreads_from_a_fight_and_then_fades() {
    for seed in 1..=5 {
        let [caught, alone] = [true, false].map(|is_catching| {
            let (mut rules, mut moods) = (scenario("roam", 1500), Moods::default());
            moods.rules.retain(|rule| is_catching || !rule.when.contains_key(&Sense::Fleeing));
            rules.moods = Some(moods);
            let mut play = Play::seeded(&drawn(140, 140, |_, _| false), rules, 2, seed);
            play.walk(1, play.at(0) + 2.0);
            play.run(5);
            assert_eq!(count(&play), Headcount::default());
            play.inputs.insert(1, Input::of([Order::new(Task::Attack(FIRST_AGENT))]));
            let mut fled = [false; 1500];
            for second in 0..120 {
                play.inputs.extend((second == 4).then(|| (1, Input::of([Order::default()]))));
                play.run(1);
                fled.iter_mut()
                    .zip(crowd(&play))
                    .for_each(|(fled, it)| *fled |= it.1 == Behaviour::Fleeing);
            }
            assert!(
                crowd(&play).all(|(_, it)| it == Behaviour::Calm),
                "seed {seed}: {:?}",
                count(&play)
            );
            fled.iter().filter(|&&fled| fled).count()
        });
        println!("fled: {caught}; if panic were not catching, {alone}");
        assert!(alone > 20 && 2 * caught > 3 * alone);
    }
}

#[test]
fn citizens_flee_from_a_missions_fight_unless_there_is_fog() {
    let [mut clear, mut foggy] = [false, true].map(|fog| {
        let mut rules = scenario("escort", 200);
        let Mode::Mission(mission) = &mut rules.mode else { unreachable!() };
        mission.fog = fog;
        let mut play = Play::new(&drawn(80, 80, |_, _| false), rules, 2);
        play.inputs.insert(1, go(play.at(0)));
        play
    });
    clear.until(60, |play| count(play).fleeing > 5);
    foggy.until(60, |play| {
        assert_eq!(count(play), Headcount::default());
        play.city.is_over()
    });
}

#[test]
fn a_town_left_alone_stays_calm_and_counts_its_services_use() {
    let mut play = Play::new(&TOWN, scenario("roam", 1500), 1);
    play.run(120);
    assert_eq!(count(&play), Headcount::default());
    let visits: u64 = play.city.usage().iter().map(|it| it.visits).sum();
    assert!(visits > 100, "{visits}");
}

#[test]
fn a_fault_in_the_moods_is_named() {
    let text = [Scenario::text("roam").unwrap(), Moods::TEXT].concat();
    assert_eq!(Scenario::from_toml(&text).unwrap().moods, Some(Moods::default()));
    for (from, to, cause) in [
        ("jam = \"any\"", "jam = \"some\"", "there is no set \"some\""),
        ("jam = \"any\"", "rain = \"any\"", "unknown variant `rain`"),
        ("{ energy = -6 }", "{ jam = -6 }", "only the four emotions"),
        ("[25, 50, 100, 100]", "[50, 25, 100, 100]", "the set \"fair\" must rise"),
        ("[45, 85]", "[85, 45]", "`nature` must rise"),
        ("pace = 2.5", "pace = nan", "pace is NaN"),
        ("room = [8, 32]", "room = [8, 4]", "the greatest room is 4"),
    ] {
        let error = Scenario::from_toml(&text.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
