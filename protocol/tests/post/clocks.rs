//! Turn clocks, forfeits and ticks.

use std::time::Duration;

use bastide_protocol::{Body, GameClock, Post, Proposal, Reason, Retirement, Seat, Seq};
use bastide_testkit::well::Command;

use crate::{
    host::{Host, TICK, TURN, proposal, refusal, tally, well},
    tally::{Event, Rules, Tally},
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

fn with_clock(clock: &str) -> Host<Tally> {
    let mut host = Host::<Tally>::new(Rules { moves: 10, open: false }, 2);
    host.setup.clock = Some(clock.parse().unwrap());
    host.post = Post::start(host.setup.clone()).unwrap();
    host.committed()
}

fn seconds_left(host: &Host<Tally>) -> Vec<u64> {
    host.post.seat_times(host.now).iter().map(|it| it.time_left.unwrap().as_secs()).collect()
}

#[test]
fn a_move_costs_its_time_and_earns_the_increment_and_a_missed_turn_earns_none() {
    let mut host = with_clock("2+5");
    host.wait(Duration::from_secs(20));
    host.play(0, 1);
    assert_eq!(seconds_left(&host), [105, 120]);
    host.wait(TURN);
    assert_eq!(seconds_left(&host), [105, 60]);
}

#[test]
fn a_seat_whose_time_is_spent_forfeits_at_once() {
    let mut host = with_clock("0.5+5");
    assert_eq!(host.update(None, None).clocks[0].remaining_ms, 30_000);
    host.wait(Duration::from_secs(30) - MOMENT);
    assert_eq!(host.bodies(Seq(1)), []);
    host.wait(MOMENT);
    let bodies = host.bodies(Seq(1));
    assert_eq!(bodies[0], Body::Retired { seat: Seat(0), why: Retirement::Forfeited });
    assert!(matches!(bodies[1..], [Body::Ended { .. }]));
    assert_eq!(seconds_left(&host), [0, 30]);
}

#[test]
fn a_delay_costs_a_game_clock_nothing_and_gives_it_nothing() {
    let mut host = with_clock("1+0");
    host.post.delay(Duration::from_secs(10));
    host.wait(Duration::from_secs(4));
    host.play(0, 1);
    assert_eq!(seconds_left(&host), [60, 60]);
}

#[test]
fn only_a_clock_within_its_limits_is_read() {
    assert!(" 0.5 + 2 ".parse::<GameClock>().is_ok());
    for bad in ["10", "10+", "ten+5", "0+5", "-1+0", "1+-1", "NaN+0", "inf+0", "20161+0", "1+86401"]
    {
        assert!(bad.parse::<GameClock>().is_err(), "{bad}");
    }
}
