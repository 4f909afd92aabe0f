use bastide_netcode::{Orders, RealTime};
use bastide_protocol::{Audience, Game, Seat};
use bastide_urban::{
    Command, Event, FIRST_AGENT, Input, Item, Order, SQUAD, Sheet, Task, Urban, Vec2,
    scenario::Mode,
};

use crate::play::{Play, TOWN, drawn, go, scenario};

fn sheet(play: &Play, seat: u32) -> Sheet {
    play.city.view(Some(Seat(seat))).sheet.unwrap()
}

/// A yard with so many coins and potions, and nothing else.
fn yard(side_m: i32, coins: u32, potions: u32, seats: u32) -> Play {
    let mut rules = scenario("roam", 0);
    let items = &mut rules.items;
    (items.food, items.keys, items.coins, items.potions, items.return_s) =
        (0, 0, coins, potions, 9000.0);
    Play::new(&drawn(side_m, side_m, |_, _| false), rules, seats)
}

fn sweep(play: &mut Play, side_m: i32, seats: u32) {
    for row in 0..side_m {
        let to = Vec2::new(if row % 2 == 0 { 0.5 } else { side_m as f32 - 0.5 }, row as f32 + 0.5);
        play.inputs.extend((0..seats).map(|seat| (seat, go(to))));
        play.run(6);
    }
}

#[test]
fn each_item_goes_to_one_of_those_who_reach_it_together() {
    let mut play = yard(12, 40, 0, 4);
    sweep(&mut play, 12, 4);
    assert_eq!((0..4).map(|seat| sheet(&play, seat).coins).sum::<u32>(), 40);
}

#[test]
fn a_locked_door_takes_a_key_going_in_and_none_coming_out() {
    let items = Vec::from_iter(Play::new(&TOWN, scenario("roam", 0), 1).city.items());
    let has_treasure = |inside| {
        items
            .iter()
            .any(|&(item, at)| item == Item::Treasure && TOWN.network().are_joined(at, inside))
    };
    let door =
        *TOWN.details().doors.iter().find(|it| it.locked && has_treasure(it.inside)).unwrap();
    let deep = door.inside + (door.inside - door.outside);
    for keys in [0, 2000] {
        let mut rules = scenario("roam", 0);
        rules.items.keys = keys;
        let mut play = Play::new(&TOWN, rules, 1);
        play.walk(0, door.outside);
        play.run(1);
        let Sheet { keys: carried, treasures, .. } = sheet(&play, 0);
        play.inputs.insert(0, go(deep));
        play.run(5);
        assert_eq!(TOWN.network().is_in_streets(play.at(0)), keys == 0);
        if keys > 0 {
            assert_eq!(
                (sheet(&play, 0).keys + 1, sheet(&play, 0).treasures),
                (carried, treasures + 1)
            );
            play.walk(0, TOWN.details().districts[0].at);
            let unlocked = play.events.iter().filter(|it| matches!(it, Event::Unlocked { .. }));
            assert_eq!(unlocked.count(), 1);
            assert!(sheet(&play, 0).districts.contains(&0));
        }
    }
}

#[test]
fn a_fight_hurts_a_potion_heals_and_the_beaten_come_back() {
    let mut play = yard(12, 0, 5, 2);
    play.inputs.insert(1, go(Vec2::splat(0.5)));
    sweep(&mut play, 12, 1);
    let (seat, by) = if sheet(&play, 0).potions > 0 { (0, 1) } else { (1, 0) };
    let mut drinking = Input::of([Order::default()]);
    drinking.drink = true;
    play.inputs = [(seat, drinking)].into();
    play.run(2);
    assert!(
        !play.events.contains(&Event::Drank { seat: Seat(seat) }),
        "a whole agent does not drink"
    );
    play.inputs.insert(by, Input::of([Order::new(Task::Attack(FIRST_AGENT + seat * SQUAD))]));
    let beaten = Event::Beaten { seat: Seat(seat), by: Seat(by) };
    play.until(40, |play| play.events.contains(&beaten));
    assert_eq!((sheet(&play, seat).potions, sheet(&play, by).downs), (0, 1));
    assert_eq!(play.city.agents().count(), 1);
    play.until(6, |play| play.city.agents().count() == 2);
}

#[test]
fn chat_reaches_those_nearby_and_scores_only_now_and_then() {
    let mut play = yard(100, 0, 0, 3);
    for (seat, x) in [(0, 10.0), (1, 35.0), (2, 90.0)] {
        play.walk(seat, Vec2::new(x, 50.0));
    }
    let hearers = |play: &Play, seat| Urban::audience(&play.city.speak(Seat(seat)).unwrap());
    assert_eq!(hearers(&play, 0), Audience::Seats(vec![Seat(0), Seat(1)]));
    assert_eq!(hearers(&play, 2), Audience::Seats(vec![Seat(2)]));
    for seat in [0, 0, 2] {
        play.log(play.city.speak(Seat(seat)).unwrap());
    }
    assert_eq!([0, 1, 2].map(|seat| sheet(&play, seat).greetings), [1, 0, 0]);
}

#[test]
fn a_silent_seat_leaves_the_streets_with_no_clock_and_comes_back_to_what_it_had() {
    let mut play = yard(12, 30, 5, 1);
    sweep(&mut play, 12, 1);
    let (had, at) = (sheet(&play, 0), play.at(0));
    play.inputs.clear();
    play.until(31, |play| sheet(play, 0).away);
    play.run(900);
    assert_eq!((play.city.agents().count(), play.city.due()), (0, Vec::new()));
    assert_eq!(play.city.view(None).progress.away, Some([Seat(0)].into()));
    assert_eq!(play.city.decide(Seat(0), &Command::Ready), Ok(Event::Ready { seat: Seat(0) }));

    play.inputs.insert(0, Input::default());
    play.run(1);
    assert!(had.coins > 0 && had.potions > 0 && play.at(0).distance(at) < 1.0);
    assert_eq!(sheet(&play, 0), had);
    assert_eq!(play.events.iter().filter(|it| matches!(it, Event::Ready { .. })).count(), 1);
}

#[test]
fn in_a_city_that_is_nearly_full_the_longest_absent_is_put_on_the_clock_and_an_empty_one_closes() {
    let mut rules = scenario("roam", 0);
    let Mode::Open(open) = &mut rules.mode else { panic!() };
    (open.seats, open.empty_s) = (3, 20.0);
    let mut play = Play::new(&drawn(12, 12, |_, _| false), rules, 3);
    for seat in [1, 0] {
        play.inputs.remove(&seat);
        play.until(31, |play| sheet(play, seat).away);
    }
    assert_eq!(
        (play.city.due(), play.city.fallback(Seat(1))),
        (vec![Seat(1)], Some(Command::Wait))
    );
    play.log(play.city.retire(Seat(1)).unwrap());
    assert_eq!(play.city.due(), []);

    [0, 2].into_iter().for_each(|seat| play.log(play.city.retire(Seat(seat)).unwrap()));
    play.run(19);
    assert!(!play.city.is_over());
    play.until(2, |play| play.city.is_over());
}

#[test]
fn each_view_follows_from_the_events_of_its_audience() {
    let mut play = yard(12, 30, 5, 3);
    let seats = [None, Some(Seat(0)), Some(Seat(2))];
    let mut views = seats.map(|seat| play.city.view(seat));
    sweep(&mut play, 12, 3);
    play.inputs.retain(|&seat, _| seat == 0);
    play.run(31);
    play.log(play.city.retire(Seat(2)).unwrap());
    assert!(play.events.iter().any(|it| matches!(it, Event::Found { item: Item::Coin, .. })));
    for (view, seat) in views.iter_mut().zip(seats) {
        let told = play.events.iter().filter(|event| Urban::audience(event).includes(seat));
        told.for_each(|event| Urban::observe(view, event).unwrap());
        assert_eq!(*view, play.city.view(seat));
    }
}

#[test]
fn any_bytes_are_orders_and_leave_nobody_in_a_wall() {
    let mut play = Play::new(&TOWN, scenario("escort", 0), 3);
    let mut dice = bastide_protocol::Seed::from_number(5).dice(0);
    play.run(4);
    for tick in 100..2000 {
        let bytes = (0..dice.below(61))
            .map(|_| [0, 1, 4, 9, 234, dice.below(256)][dice.below(6) as usize] as u8);
        play.city.steer(Seat(tick % 3), Orders(bytes.collect()));
        play.city.tick(bastide_protocol::Tick(tick.into()));
        assert!(play.city.agents().all(|agent| TOWN.network().is_in_streets(agent.at)));
    }
}

/// The names of a seat's actions since the last call, with each run of one name as one.
fn done(play: &mut Play, seat: u32) -> Vec<&'static str> {
    let own = play.actions.extract_if(.., |it| it.seat == Seat(seat));
    let mut names: Vec<_> = own.map(|it| it.name).collect();
    assert!(names.iter().all(|name| Urban::ACTIONS.contains(name)));
    names.dedup();
    names
}

#[test]
fn walking_and_fighting_are_logged_where_they_happen_and_standing_only_for_a_while() {
    let mut play = yard(80, 0, 0, 2);
    play.run(60);
    assert_eq!(play.actions.iter().filter(|it| it.name == "idle").count(), 2 * 3);
    play.walk(0, Vec2::splat(2.0));
    play.actions.clear();
    play.inputs.insert(0, Input::of([Order::new(Task::Go(Vec2::new(2.0, 78.0)))]));
    play.run(16);
    assert!(play.actions.iter().all(|it| (it.place.unwrap()[0] - 2.0).abs() < 1.0));
    assert_eq!(done(&mut play, 0).last(), Some(&"walk"));

    play.inputs.insert(0, Input::of([Order::new(Task::Attack(FIRST_AGENT + SQUAD))]));
    play.until(60, |play| play.actions.iter().any(|it| it.name == "fall"));
    let killer = done(&mut play, 0);
    assert!(
        killer.contains(&"chase") && killer.contains(&"attack") && killer.ends_with(&["defeat"]),
        "{killer:?}"
    );
    assert_eq!(done(&mut play, 1), ["fall"]);
}
