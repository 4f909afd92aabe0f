//! Turn clocks, forfeits and ticks.

use std::time::Duration;

use bastide_protocol::{Body, Proposal, Reason, Retirement, Seat, Seq};
use bastide_testkit::well::Command;

use crate::{
    host::{TICK, TURN, proposal, refusal, tally, well},
    tally::Event,
};

const MOMENT: Duration = Duration::from_millis(1);
const TIMED_OUT: Body<Event> = Body::Moved { seat: Seat(0), timeout: true, event: Event::Added(1) };

#[test]
fn the_fallback_is_played_when_the_clock_runs_out_and_no_sooner() {
    let mut host = tally(2, 10);
    assert_eq!(host.post.poll_timeout(), Some(TURN));
    host.wait(TURN - MOMENT);
    assert_eq!(host.update(None, None).clocks[0].remaining_ms, 1);
    assert_eq!(host.bodies(Seq(1)), []);
    host.wait(MOMENT);
    assert_eq!(host.bodies(Seq(1)), [TIMED_OUT]);
}

#[test]
fn a_turn_that_is_given_up_counts_as_a_timeout() {
    let mut host = tally(2, 10);
    host.post.propose(Proposal { command: None, ..proposal(0, 1, 0) }).unwrap();
    host.commit();
    assert_eq!(host.bodies(Seq(1)), [TIMED_OUT]);
}

#[test]
fn no_clock_runs_while_a_move_waits_for_the_store() {
    let mut host = tally(2, 10);
    host.post.propose(proposal(0, 1, 2)).unwrap();
    assert_eq!(host.post.poll_timeout(), None);
    host.wait(5 * TURN);
    assert_eq!((host.post.committed(), host.post.poll_timeout()), (Seq(2), Some(6 * TURN)));
}

#[test]
fn the_third_timeout_in_a_row_forfeits_whatever_the_score() {
    let mut host = tally(2, 100);
    for moves in [true, false, false, true, false, false] {
        if moves {
            host.play(0, 3);
        } else {
            host.wait(TURN);
        }
        host.play(1, 1);
    }
    let before = host.post.committed();
    host.wait(TURN);
    let forfeit = Body::Retired { seat: Seat(0), why: Retirement::Forfeited };
    assert_eq!(host.bodies(before)[..2], [TIMED_OUT, forfeit]);
    assert_eq!(host.result(), Some(vec![(11, 2), (6, 1)]));
    assert_eq!((host.post.poll_timeout(), host.update(None, None).clocks), (None, vec![]));
}

#[test]
fn a_delay_puts_back_clocks_and_ticks() {
    let (mut turns, mut ticks) = (tally(2, 10), well(1));
    turns.post.delay(TURN);
    ticks.post.delay(TURN);
    turns.wait(TURN);
    assert_eq!((turns.post.committed(), turns.post.poll_timeout()), (Seq(1), Some(2 * TURN)));
    assert_eq!(ticks.post.poll_timeout(), Some(TURN + TICK));
}

#[test]
fn ticks_change_the_state_outside_the_log_until_something_happens() {
    let mut host = well(1);
    let start = host.post.committed();
    assert_eq!(refusal(host.post.propose(proposal(0, 1, Command::Dip))), Reason::Illegal);
    (0..99).for_each(|_| host.wait(TICK));
    assert_eq!(host.post.committed(), start);
    host.wait(TICK);
    assert_eq!((host.post.committed(), host.view(None).round), (start.next(), 1));
}

#[test]
fn a_long_hitch_is_skipped_and_not_raced_through() {
    let mut host = well(1);
    host.wait(1000 * TICK);
    assert_eq!((host.view(None).round, host.post.poll_timeout()), (0, Some(1001 * TICK)));
}
