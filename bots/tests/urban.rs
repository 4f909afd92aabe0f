//! The city's players, in matches with no server.

use bastide_bots::urban::{Outcome, Style, trial};
use bastide_protocol::{Seat, Seed};
use bastide_urban::{Event, Item, Map, Options, Scenario};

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
