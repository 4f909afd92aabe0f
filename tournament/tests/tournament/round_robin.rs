use bastide_tournament::{
    Attendance::{Active, Paused, Withdrawn},
    Format, Meeting, Next, System,
};

use crate::host::{Host, format, ranked};

fn host(cycles: u32, entrants: u32) -> Host {
    Host::new(format(System::RoundRobin { cycles }, 2), entrants)
}

fn meeting(round: u32, games: &[[u32; 2]]) -> Meeting {
    Meeting { round, games: games.iter().map(|game| game.to_vec()).collect() }
}

#[test]
fn a_cycle_takes_the_fewest_rounds_and_balances_seats() {
    for entrants in (2..20).chain([64, 65, 130]) {
        let mut host = host(1, entrants);
        let steps = (0..).take_while(|_| host.step(999, |_| ranked([0, 1]))).count();
        assert_eq!((steps as u32, host.next(1)), ((entrants - 1) | 1, Next::Over));
        assert!((0..entrants).map(|it| host.seats(it)).all(|it| it[0].abs_diff(it[1]) <= 1));
    }
}

#[test]
fn seats_alternate_between_cycles() {
    let mut host = host(2, 6);
    while host.step(1, |_| ranked([0, 1])) {}
    assert!((0..6).all(|entrant| host.seats(entrant) == [5, 5]));
}

#[test]
fn two_who_are_free_do_not_run_ahead_of_the_cycle() {
    let mut host = host(9, 4);
    host.add(0, &[0, 1]);
    host.play(0, &[2, 3], &ranked([0, 1]));
    assert_eq!(host.next(9), Next::Wait);
}

#[test]
fn simultaneous_entrants_fill_the_room_from_several_cycles() {
    let format = format(System::RoundRobin { cycles: 100_000 }, 2);
    let host = Host::new(Format { both_seats: true, is_simultaneous: true, ..format }, 2);
    let rounds = |room| Vec::from_iter(host.meetings(room).iter().map(|it| it.round));
    assert_eq!([rounds(0), rounds(1), rounds(7)], [&[][..], &[0], &[0, 1, 2]]);
}

#[test]
fn the_missing_game_of_a_stored_meeting_is_paired_alone() {
    let format = format(System::RoundRobin { cycles: 3 }, 2);
    let mut host = Host::new(Format { both_seats: true, is_simultaneous: true, ..format }, 2);
    for (round, game) in [(2, [1, 0]), (1, [0, 1]), (7, [0, 1]), (1, [1, 0]), (0, [0, 1])] {
        host.play(round, &game, &ranked([0, 1]));
    }
    while host.step(9, |_| ranked([0, 1])) {}
    let added: Vec<_> = host.games[5..].iter().map(|it| (it.round, it.entrants.clone())).collect();
    assert_eq!((added, host.next(9)), (vec![(0, vec![1, 0]), (2, vec![0, 1])], Next::Over));
}

#[test]
fn the_paused_are_waited_for_and_the_withdrawn_forfeit() {
    let mut host = host(1, 4);
    host.play(0, &[0, 1], &ranked([0, 1]));
    host.set(1, Paused);
    host.set(3, Withdrawn);
    while host.step(9, |_| ranked([0, 1])) {}
    assert_eq!(host.next(9), Next::Stalled(vec![meeting(0, &[[1, 2]])]));
    host.set(1, Withdrawn);
    assert_eq!(host.next(9), Next::Meetings(vec![meeting(0, &[[1, 2]])]));
    host.set(2, Paused);
    assert_eq!(host.next(9), Next::Stalled(vec![]));
    host.set(2, Withdrawn);
    assert_eq!(host.next(9), Next::Over);
    host.set(3, Active);
    assert_eq!(host.next(9), Next::Meetings(vec![meeting(0, &[[0, 3]])]));
}

#[test]
fn heats_cover_all_pairs_in_few_rounds() {
    for (entrants, seats, most_rounds) in [(8, 8, 1), (9, 3, 5), (16, 4, 8), (24, 8, 7)] {
        let mut host = Host::new(format(System::RoundRobin { cycles: 1 }, seats), entrants);
        let rounds = (0..).take_while(|_| host.step(0, |_| ranked(0..seats))).count();
        assert!(rounds <= most_rounds, "{entrants} entrants took {rounds} rounds");
    }
}
