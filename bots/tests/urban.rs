//! The city's players, in matches with no server.

use std::collections::BTreeMap;

use bastide_bots::urban::{CityBot, Imitation, MonsterPack, Outcome, Style, field_trial, trial};
use bastide_protocol::{Seat, Seed};
use bastide_urban::{Event, Item, Map, Options, Scenario, estimate::Estimator};

fn options(map: Map, scenario: &str) -> Options {
    let mut options = Options::on(map, Scenario::named(scenario).unwrap());
    options.citizens = Some(0);
    options
}

fn play(options: &Options, styles: &[Style], seed: u64) -> Outcome {
    trial(options, styles, &Seed::from_number(seed)).unwrap()
}

#[test]
fn a_squad_finds_its_way_through_a_field_of_dead_ends() {
    // Cups that are open to the west and to the east by turns, each with a narrow mouth.
    let cell = |x: i32, y: i32| {
        let (along, across) = (if y / 40 % 2 == 0 { x % 50 } else { 49 - x % 50 }, y % 40);
        let is_cup = (6..44).contains(&along) && (3..37).contains(&across);
        let is_hollow = (8..42).contains(&along) && (5..35).contains(&across);
        if is_cup && !is_hollow && !(along < 8 && (17..23).contains(&across)) { '@' } else { '.' }
    };
    let rows: String =
        (0..160).flat_map(|y| (0..300).map(move |x| cell(x, y)).chain(['\n'])).collect();
    let grid = format!("type octile\nheight 160\nwidth 300\nmap\n{rows}");
    let mut options = options(Map::import(grid.as_bytes(), "cups", None).unwrap(), "escort");
    options
        .rules
        .iter_mut()
        .flat_map(|rules| &mut rules.roles)
        .for_each(|role| role.weapon.damage = 0);
    for seed in 0..3 {
        let outcome = play(&options, &[Style::Squad, Style::Squad], seed);
        assert_eq!((outcome.home(), outcome.stuck), (6, 0), "seed {seed}");
    }
}

#[test]
fn a_mission_is_fought_and_repeats_from_its_seed() {
    let options = options(Map::named("millbrook").unwrap(), "escort");
    let [first, again] =
        [(); 2].map(|()| play(&options, &[Style::Beeline, Style::Squad, Style::Squad], 1));
    assert!(first.events.iter().any(|event| matches!(event, Event::Downed { by: Seat(1), .. })));
    assert_eq!(first.events, again.events);
}

#[test]
fn squads_fare_well_and_badly_where_the_estimate_says_so() {
    let mut options = options(Map::named("millbrook").unwrap(), "escort");
    options.fair = false;
    let scenario = options.resolved().unwrap();
    let estimator = Estimator::new(options.furnished().unwrap(), &scenario, 3).unwrap();
    let estimate = |seed| estimator.estimate(&estimator.layout(&Seed::from_number(seed), false));
    let mut seeds = Vec::from_iter((1..=40).map(|seed| (seed, estimate(seed).unwrap())));
    seeds.sort_by(|a, b| a.1.home.total_cmp(&b.1.home));
    let played = |seeds: &[(u64, _)]| {
        Vec::from_iter(seeds.iter().map(|(seed, _)| play(&options, &[Style::Squad; 3], *seed)))
    };
    let (worst, best) = (played(&seeds[..4]), played(&seeds[36..]));
    let [few, many] = [&worst, &best].map(|it| it.iter().map(Outcome::home).sum::<usize>());
    assert!(many >= few + 8, "{many} and {few} of 24");
    let played_s: f32 = best.iter().map(|it| it.time_s).sum();
    let estimated_s: f32 = seeds[36..].iter().map(|it| it.1.time_s).sum();
    assert!((played_s / estimated_s - 1.0).abs() < 0.1, "{played_s} and {estimated_s}");
}

#[test]
fn each_type_leads_in_its_own_pastime_and_none_keeps_to_it() {
    let mut options = options(Map::named("millbrook").unwrap(), "roam");
    options.time_limit_s = Some(420);
    let types = [Style::Killer, Style::Achiever, Style::Explorer, Style::Socialiser];
    let mut counts = [[0; 4]; 4];
    for event in play(&options, &types.repeat(4), 1).events {
        let (pastime, seat) = match event {
            Event::Beaten { by, .. } => (0, by),
            Event::Found { seat, item: Item::Coin | Item::Treasure | Item::Key } => (1, seat),
            Event::Discovered { seat, .. } => (2, seat),
            Event::Greeted { seat, .. } => (3, seat),
            _ => continue,
        };
        counts[pastime][seat.index() % 4] += 1;
    }
    for (own, by_type) in counts.iter().enumerate() {
        let others = (0..4).filter(|&other| other != own).map(|other| by_type[other]);
        assert!((1..by_type[own]).contains(&others.max().unwrap()), "{counts:?}");
    }
}

#[test]
fn in_a_protest_each_side_does_better_for_reading_the_crowd() {
    let mut options = options(Map::named("millbrook").unwrap(), "protest");
    (options.citizens, options.time_limit_s) = (Some(2000), Some(90));
    let [both, idle_leaders, idle_stewards] =
        [[Style::Squad; 2], [Style::Beeline, Style::Squad], [Style::Squad, Style::Beeline]]
            .map(|styles| play(&options, &styles, 1).scores);
    assert!(both[0] > idle_leaders[0], "{both:?} {idle_leaders:?}");
    assert!(both[1] > idle_stewards[1], "{both:?} {idle_stewards:?}");
}

#[test]
fn monsters_fight_people_and_their_pack_counts_how_that_ends() {
    let mut options = options(Map::named("millbrook").unwrap(), "roam");
    options.time_limit_s = Some(200);
    let pack = MonsterPack::new(&Seed::from_number(1), 200);
    let player = |seat| match (seat, Seed::from_number(seat)) {
        (..4, seed) => pack.monster(&seed),
        (_, seed) => CityBot::new(Style::Killer, &seed),
    };
    let outcome = field_trial(&options, (0..8).map(player).collect(), &Seed::from_number(1));
    let mut wins = 0;
    for event in outcome.unwrap().events {
        let Event::Beaten { seat, by: Seat(..4) } = event else { continue };
        assert!(seat.0 >= 4, "a monster downed its kin");
        wins += 1;
    }
    let fights = pack.fights();
    assert!(wins > 0 && fights.won.abs_diff(wins) <= 2 && fights.parted > 0, "{wins} {fights:?}");
}

#[test]
fn an_imitation_does_what_its_player_did() {
    let mut options = options(Map::named("millbrook").unwrap(), "roam");
    options.time_limit_s = Some(240);
    // The even seats play in one style, and the odd in another.
    let counts = |outcome: &Outcome, parity| {
        let mut counts = BTreeMap::<String, u64>::new();
        let own = outcome.actions.iter().filter(|it| it.seat.0 % 2 == parity);
        own.for_each(|it| *counts.entry(it.name.into()).or_default() += 1);
        counts
    };
    let played = play(&options, &[Style::Killer, Style::Socialiser].repeat(3), 1);
    let twins = [0, 1].map(|parity| Imitation::learn(&counts(&played, parity)).unwrap());
    assert_eq!(Imitation::from_json(&twins[0].to_json()).unwrap(), twins[0]);
    let players = (0..6).map(|seat| twins[seat % 2].player(&Seed::from_number(seat as u64)));
    let replayed = field_trial(&options, players.collect(), &Seed::from_number(2)).unwrap();
    let did = |word, parity| counts(&replayed, parity).remove(word).unwrap_or(0);
    assert!(did("chase", 0) > 2 * did("chase", 1) && did("chat", 1) > 2 * did("chat", 0));
    assert!(Imitation::learn(&BTreeMap::new()).unwrap_err().to_string().contains("30 actions"));
}
