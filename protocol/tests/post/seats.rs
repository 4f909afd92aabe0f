//! Seats that come and go.

use bastide_protocol::{Body, Reason, Seat};
use bastide_testkit::well::{Command, Event};

use crate::host::{proposal, refusal, tally, well};

#[test]
fn a_seat_joins_a_running_match_and_plays() {
    let mut host = well(1);
    let before = host.post.committed();
    assert_eq!(host.post.admit(), Ok((Seat(1), before.next())));
    host.commit();
    let arrival = [Body::Joined(Seat(1)), Body::Happened(Event::Arrived(Seat(1)))];
    assert_eq!(host.bodies(before)[..2], arrival);
    assert!(host.view(Some(1)).bucket.is_some());
    host.play(1, Command::Shout(1));
}

#[test]
fn a_full_match_admits_nobody_until_someone_leaves_and_never_under_the_old_number() {
    let mut host = well(4);
    assert_eq!(refusal(host.post.admit()), Reason::Taken);
    host.post.retire(Seat(3)).unwrap();
    host.commit();
    host.crash();
    assert_eq!(host.post.admit().unwrap().0, Seat(4));
    assert_eq!(refusal(host.post.propose(proposal(3, 1, Command::Dip))), Reason::NotSeated);
}

#[test]
fn a_match_with_fixed_seats_admits_nobody() {
    assert_eq!(refusal(tally(2, 10).post.admit()), Reason::Taken);
}

#[test]
fn an_open_match_outlives_its_last_player() {
    let mut host = well(1);
    host.post.retire(Seat(0)).unwrap();
    assert_eq!(host.post.admit().unwrap().0, Seat(1));
}

#[test]
fn the_post_moves_for_a_seat_that_resigned_and_later_leavers_rank_higher() {
    let mut host = tally(3, 100);
    host.play(0, 3);
    host.post.retire(Seat(0)).unwrap();
    assert_eq!(refusal(host.post.retire(Seat(0))), Reason::NotSeated);
    host.play(1, 2);
    host.play(2, 1);
    assert_eq!(host.update(None, None).clocks[0].seat, Seat(1));
    host.post.retire(Seat(1)).unwrap();
    host.commit();
    assert_eq!(host.result(), Some(vec![(4, 3), (2, 2), (1, 1)]));
}

#[test]
fn equal_scores_share_a_rank() {
    let mut host = tally(3, 3);
    for (seat, points) in [(0, 3), (1, 1), (2, 3)] {
        host.play(seat, points);
    }
    assert_eq!(host.result(), Some(vec![(3, 1), (1, 3), (3, 1)]));
}
