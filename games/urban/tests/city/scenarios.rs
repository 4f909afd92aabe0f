use bastide_protocol::{Encoding, Game, Seat, Seating, Seed};
use bastide_urban::{Event, Options, PointSource, Scenario, Script, Urban};

use crate::play::{Play, TOWN, drawn, go, scenario};

#[test]
fn a_changed_file_is_checked_and_its_fault_named() {
    let escort = Scenario::text("escort").unwrap();
    let saved = format!("\u{feff}{}", escort.replace('\n', "\r\n"));
    assert_eq!(Scenario::from_toml(&saved), Scenario::named("escort"));
    for (from, to, cause) in [
        ("squad = 3", "squad = 9", "squad is 9, and must be 1 to 8"),
        ("sight_m = 70", "sight_m = nan", "sight_m is NaN"),
        ("sight_m = 70", "sihgt_m = 70", "unknown field `sihgt_m`"),
        ("\"interceptor\"", "\"guard\"", "a traveller and an interceptor"),
        ("food = 40", "coins = 40", "no items but food"),
        ("time_limit_s = 600", "time_limit_s = 0", "time_limit_s is 0"),
        ("version = 1", "version = 2", "version"),
    ] {
        let error = Scenario::from_toml(&escort.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_spectator_delay_is_ignored_in_files_and_options_and_still_sent_to_clients() {
    let escort = Scenario::named("escort").unwrap();
    let text = Scenario::text("escort").unwrap();
    let file = text.replace("havens = 2", "havens = 2\nspectator_delay_s = 45");
    assert_eq!(Scenario::from_toml(&file).unwrap(), escort);

    let mut rules = serde_json::to_value(&escort).unwrap();
    let delay = &mut rules["mode"]["mission"]["spectator_delay_s"];
    assert_eq!(std::mem::replace(delay, 45.0.into()), 30.0);
    assert_eq!(serde_json::from_value::<Scenario>(rules).unwrap(), escort);

    let released = (true, 30f32, 560f32, 2u32, 12f32, [100i32, 50, 125, 10]);
    let bytes = Encoding::Binary.encode(&released).unwrap();
    assert_eq!(Encoding::Binary.encode(escort.mission().unwrap()).unwrap(), bytes);
    assert_eq!(Encoding::Binary.decode(&bytes).ok().as_ref(), escort.mission());
}

#[test]
fn the_scenario_decides_the_seating() {
    let seating = |json: &str| Urban::seating(&serde_json::from_str::<Options>(json).unwrap());
    assert_eq!(seating("{}"), Ok(Seating::fixed(2, 6)));
    assert_eq!(seating(r#"{"scenario": "roam", "map": 7}"#), Ok(Seating::open(1, 2500)));
    assert!(seating(r#"{"scenario": "../x.toml"}"#).is_err());
    assert!(seating(r#"{"citizens": 50001}"#).is_err());
}

#[test]
fn travellers_who_arrive_score_for_their_side_and_end_the_mission() {
    let mut rules = scenario("escort", 50);
    rules.roles.iter_mut().for_each(|role| role.weapon.damage = 0);
    let mut play = Play::new(&TOWN, rules, 3);
    play.inputs.insert(0, go(play.city.view(None).progress.layout.unwrap().havens[1]));
    play.until(400, |play| play.city.is_over());
    let arrivals = play.events.iter().filter_map(|event| match event {
        Event::Arrived { time_s, .. } => Some(100 + 50 * i64::from(600 - time_s) / 600),
        _ => None,
    });
    let agents: i64 = [0, 2]
        .map(|seat| i64::from(play.options.resolved().unwrap().role(Seat(seat)).squad))
        .iter()
        .sum();
    let blue = arrivals.clone().sum::<i64>() + 10 * agents;
    assert_eq!(
        (arrivals.count(), [0, 1, 2].map(|seat| play.city.score(Seat(seat)))),
        (6, [blue, 80, blue])
    );
}

#[test]
fn interceptors_score_for_travellers_who_are_downed_or_late() {
    let mut rules = scenario("escort", 0);
    rules.time_limit_s = 5;
    let mut late = Play::new(&TOWN, rules, 2);
    late.until(9, |play| play.city.is_over());
    assert_eq!([0, 1].map(|seat| late.city.score(Seat(seat))), [60, 6 * 125 + 80]);
    assert_eq!(tally(&late, PointSource::Lateness), (6, 6 * 125));

    let mut rules = scenario("escort", 0);
    rules.roles[0].weapon.at_will = false;
    let mut beaten = Play::new(&drawn(80, 80, |_, _| false), rules, 2);
    beaten.inputs.insert(1, go(beaten.at(0)));
    beaten.until(60, |play| play.city.is_over());
    assert_eq!([0, 1].map(|seat| beaten.city.score(Seat(seat))), [0, 6 * 125 + 80]);
    assert_eq!(tally(&beaten, PointSource::Interception), (6, 6 * 125));
}

/// The count and the points of a source.
fn tally(play: &Play, source: PointSource) -> (i64, i64) {
    let tallies = play.city.view(None).progress.points.unwrap();
    tallies.iter().find(|it| it.source == source).map(|it| (it.count, it.points)).unwrap()
}

#[test]
fn a_protests_points_add_up_by_source_and_unrest_takes_no_more_than_the_peace_gave() {
    let mut play = Play::new(&drawn(40, 40, |_, _| false), scenario("protest", 0), 2);
    for rioting in [10, 400] {
        let crowd =
            serde_json::json!({"watching": 7, "chanting": 3, "rioting": rioting, "fleeing": 5});
        play.log(Event::Counted { crowd: serde_json::from_value(crowd).unwrap() });
    }
    use PointSource::{Chanting, Peace, Unrest, Watching};
    let tallies = [Watching, Chanting, Peace, Unrest].map(|source| tally(&play, source));
    assert_eq!(tallies, [(14, 14), (6, 12), (2, 1000), (420, -530)]);
    assert_eq!([0, 1].map(|seat| play.city.score(Seat(seat))), [26, 470]);
}

#[test]
fn what_only_json_carries_is_restored_also_from_a_state_of_version_1() {
    for name in ["escort", "protest", "roam"] {
        let mut play = Play::new(&drawn(80, 80, |_, _| false), scenario(name, 5), 2);
        play.inputs.clear();
        play.run(31);
        let (saved, mut view) = (play.city.save().unwrap(), play.city.view(None));
        let restored = |version, saved: &[u8]| {
            Urban::restore(&play.options, &Seed::from_number(1), version, saved).unwrap().view(None)
        };
        assert_eq!(restored(Urban::VERSION, &saved), view);

        let no_scripts: [Script; 0] = [];
        let added =
            Encoding::Binary.encode(&(&view.progress.points, &no_scripts[..])).unwrap().len();
        assert_eq!(restored(2, &saved[..saved.len() - 1]), view);
        view.progress.points.take_if(|_| name == "protest");
        assert_eq!(restored(1, &saved[..saved.len() - added]), view);
    }
}
