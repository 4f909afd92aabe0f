use std::collections::BTreeSet;

use bastide_tournament::{Next, System};

use crate::host::{Host, dice, format, ranked};

fn pairs(host: &Host) -> Vec<[u32; 2]> {
    let sorted = |it: &[u32]| [it[0].min(it[1]), it[0].max(it[1])];
    host.games.iter().map(|game| sorted(&game.entrants)).collect()
}

#[test]
fn winners_meet_winners() {
    let mut host = Host::new(format(System::Arena, 2), 4);
    (0..2).for_each(|_| _ = host.step(9, |game| ranked(game.to_vec())));
    assert_eq!(host.order(), [(0, 1), (1, 2), (2, 2), (3, 4)]);
    assert_eq!(Vec::from_iter(host.games.iter().map(|game| game.round)), [0, 1, 2, 3]);
}

#[test]
fn the_only_free_pair_meets_again() {
    let mut host = Host::new(format(System::Arena, 2), 4);
    host.add(0, &[0, 1]);
    host.play(1, &[2, 3], &ranked([0, 1]));
    assert_eq!((host.meetings(9)[0].games.clone(), host.next(0)), (vec![vec![3, 2]], Next::Wait));
}

#[test]
fn with_little_room_all_take_turns_and_change_opponents() {
    for (system, entrants) in [(System::Arena, 4), (System::Arena, 21), (System::Ladder, 21)] {
        let (mut host, dice) = (Host::new(format(system, 2), entrants), &mut dice(1));
        (0..400).for_each(|_| _ = host.step(1, |_| ranked([dice.below(9), dice.below(9)])));
        for entrant in 0..entrants {
            let is_in = |pair: &[u32; 2]| pair.contains(&entrant);
            assert!(pairs(&host).windows(entrants as usize).all(|it| it.iter().any(is_in)));
            let own: Vec<_> = pairs(&host).into_iter().filter(is_in).collect();
            assert!(own.windows(2).all(|it| it[0] != it[1]), "{system:?}");
        }
    }
}

#[test]
fn a_ladder_connects_everyone_through_near_opponents() {
    let mut host = Host::new(format(System::Ladder, 2), 40);
    (0..200).for_each(|_| _ = host.step(1, |_| ranked([0, 1])));
    assert!(pairs(&host).iter().all(|[a, b]| b - a <= 4));
    let mut reached = BTreeSet::from([0]);
    for pair in pairs(&host).repeat(40) {
        if pair.iter().any(|it| reached.contains(it)) {
            reached.extend(pair);
        }
    }
    assert_eq!(reached.len(), 40);
}

#[test]
fn a_ladder_lists_those_without_a_game_last() {
    let mut host = Host::new(format(System::Ladder, 2), 3);
    host.play(0, &[2, 1], &ranked([0, 1]));
    assert_eq!(host.order(), [(1, 1), (2, 2), (0, 3)]);
}
