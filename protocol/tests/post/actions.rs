//! What the post logs for analysts.

use bastide_protocol::{Game, Tick};
use bastide_testkit::well::Command;

use crate::host::{Host, TICK, TURN, proposal, tally, well};

fn numbered_seats<G: Game>(host: &Host<G>) -> Vec<(u64, u32)> {
    host.actions.iter().map(|it| (it.number, it.action.seat.0)).collect()
}

#[test]
fn a_move_made_on_a_timeout_is_no_action() {
    let mut host = tally(2, 10);
    host.play(0, 1);
    host.wait(TURN);
    host.play(0, 1);
    host.play(1, 1);
    assert_eq!(numbered_seats(&host), [(1, 0), (2, 0), (3, 1)]);
}

#[test]
fn a_crash_loses_the_actions_of_the_moves_that_it_loses_and_no_others() {
    let mut host = tally(2, 10);
    host.play(0, 1);
    host.post.propose(proposal(1, 1, 2)).unwrap();
    host.crash();
    host.play(1, 3);
    assert_eq!(numbered_seats(&host), [(1, 0), (2, 1)]);
}

#[test]
fn the_numbers_go_on_from_a_snapshot() {
    let mut host = well(1);
    (0..20).for_each(|_| host.wait(TICK));
    host.play(0, Command::Dip);
    host.compact();
    host.crash();
    host.play(0, Command::Dip);
    assert_eq!(numbered_seats(&host), [(1, 0), (2, 0)]);
    assert_eq!(host.actions[0].tick, Some(Tick(20)));
}
