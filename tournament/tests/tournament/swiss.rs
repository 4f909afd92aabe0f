use bastide_tournament::{
    Attendance::{Active, Paused},
    Entrant, Next,
    Outcome::{Absent, Unopposed},
    System,
};

use crate::host::{Host, dice, format, ranked};

fn host(rounds: u32, entrants: u32) -> Host {
    Host::new(format(System::Swiss { rounds }, 2), entrants)
}

fn pairing(host: &Host) -> Vec<Vec<Entrant>> {
    host.meetings(0).into_iter().flat_map(|meeting| meeting.games).collect()
}

/// An entrant's past, read from the stored games.
#[derive(Default)]
struct Past {
    opponents: Vec<Entrant>,
    seats: Vec<i32>,
    byes: u32,
    halves: u32,
}

impl Past {
    fn of(host: &Host, entrant: Entrant) -> Self {
        let mut past = Self::default();
        for game in &host.games {
            let Some(seat) = game.entrants.iter().position(|&it| it == entrant) else { continue };
            past.halves += (2.0 * bastide_tournament::points(&game.outcomes)[seat]) as u32;
            match game.outcomes[seat] {
                Unopposed => past.byes += 1,
                Absent => {}
                _ => {
                    past.opponents.push(game.entrants[1 - seat]);
                    past.seats.push([1, -1][seat]);
                }
            }
        }
        past
    }

    fn minds(&self, seat: i32) -> bool {
        let balance: i32 = self.seats.iter().sum();
        balance * seat >= 2 || balance.abs() < 2 && self.seats.ends_with(&[seat, seat])
    }
}

/// The repeats, the earlier byes of whoever gets one, whether a seat is out of turn, and the bye's score.
type Faults = [u32; 4];

fn faults(pasts: &[Past], game: &[Entrant]) -> Faults {
    let first = &pasts[game[0] as usize];
    let Some(&second) = game.get(1) else { return [0, first.byes, 0, first.halves] };
    let is_out_of_turn = first.minds(1) || pasts[second as usize].minds(-1);
    [first.opponents.contains(&second).into(), 0, is_out_of_turn.into(), 0]
}

fn add(a: Faults, b: Faults) -> Faults {
    [a[0] + b[0], a[1] + b[1], a[2] | b[2], a[3] + b[3]]
}

/// The least faults of any way to pair the rest.
fn least_faults(pasts: &[Past], rest: &[Entrant], so_far: Faults) -> Faults {
    let Some((&own, others)) = rest.split_first() else { return so_far };
    let paired = others.iter().map(|&other| {
        let rest: Vec<_> = others.iter().copied().filter(|&it| it != other).collect();
        least_faults(
            pasts,
            &rest,
            add(so_far, faults(pasts, &[own, other]).min(faults(pasts, &[other, own]))),
        )
    });
    let bye = (rest.len() % 2 == 1)
        .then(|| least_faults(pasts, others, add(so_far, faults(pasts, &[own]))));
    paired.chain(bye).min().unwrap()
}

#[test]
fn no_pairing_has_fewer_repeats_second_byes_or_seats_out_of_turn() {
    for seed in 0..400 {
        let (dice, entrants) = (&mut dice(seed), 2 + seed as u32 % 9);
        let mut host = host(12, entrants);
        for _ in 0..12 {
            (0..entrants).for_each(|it| {
                host.set(it, if it > 1 && dice.chance(0.1) { Paused } else { Active })
            });
            let pasts: Vec<_> = (0..entrants).map(|it| Past::of(&host, it)).collect();
            let active: Vec<_> = (0..entrants).filter(|&it| host.is_active(it)).collect();
            let found = pairing(&host).iter().map(|game| faults(&pasts, game)).fold([0; 4], add);
            let least = least_faults(&pasts, &active, [0; 4]);
            let compared = if least[0] == 0 { 4 } else { 1 };
            assert_eq!(found[..compared], least[..compared], "seed {seed}");
            host.step(0, |_| match dice.chance(0.05) {
                true => vec![Unopposed, Absent],
                false => ranked([dice.below(3), dice.below(3)]),
            });
        }
        assert_eq!(host.next(0), Next::Over);
    }
}

#[test]
fn a_large_field_has_no_repeat_second_bye_or_seat_out_of_turn() {
    for entrants in [33, 100, 151, 200] {
        let (mut host, dice) = (host(15, entrants), &mut dice(1));
        for _ in 0..15 {
            let pasts: Vec<_> = (0..entrants).map(|it| Past::of(&host, it)).collect();
            assert!(pairing(&host).iter().all(|game| faults(&pasts, game)[..3] == [0; 3]));
            host.step(0, |game| ranked(game.iter().map(|it| it / 20 + dice.below(4))));
        }
    }
}

#[test]
fn the_top_half_of_a_score_group_meets_its_bottom_half() {
    assert_eq!(pairing(&host(3, 5)), [&[0, 2][..], &[3, 1], &[4]]);
    let mut host = host(3, 8);
    host.step(0, |game| ranked(game.to_vec()));
    // 0 and 2 had the first seat, and 1 and 3 the second. Each gets the other now.
    assert_eq!(pairing(&host), [[3, 0], [1, 2], [4, 7], [6, 5]]);
}

#[test]
fn a_round_waits_for_the_resting_and_needs_two() {
    assert_eq!(host(3, 4).tournament.next(&|entrant| entrant == 3, 9), Next::Wait);
    assert_eq!(host(3, 1).next(9), Next::Stalled(vec![]));
}
