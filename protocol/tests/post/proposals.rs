//! What the post accepts, and how often.

use bastide_protocol::{Proposal, Reason, Seq, limits};
use bastide_testkit::well::Command;

use crate::host::{proposal, refusal, tally, well};

#[test]
fn a_rejection_says_why_and_changes_nothing() {
    let mut host = tally(2, 10);
    assert_eq!(refusal(host.post.propose(proposal(0, 1, 9))), Reason::Illegal);
    assert_eq!(refusal(host.post.propose(proposal(1, 1, 2))), Reason::OutOfTurn);
    assert_eq!(refusal(host.post.propose(proposal(2, 1, 2))), Reason::NotSeated);
    assert!(host.post.poll_commit().is_none());
    assert_eq!(host.post.propose(proposal(0, 1, 2)), Ok(Seq(2)), "a refused id is free again");
}

#[test]
fn a_retry_counts_once_before_the_commit_after_it_and_after_the_end() {
    let mut host = tally(2, 3);
    let first = host.post.propose(proposal(0, 7, 3));
    assert_eq!(host.post.propose(proposal(0, 7, 3)), first);
    host.commit();
    host.play(1, 1);
    assert_eq!(host.post.propose(proposal(0, 7, 3)), first, "though the seat is due again");
    host.play(0, 1);
    assert_eq!(host.post.propose(proposal(0, 7, 3)), first);
    assert_eq!(refusal(host.post.propose(proposal(1, 8, 1))), Reason::NotRunning);
    assert_eq!(host.result(), Some(vec![(4, 1), (1, 2)]));
}

#[test]
fn each_seat_has_ids_of_its_own_and_the_latest_are_remembered() {
    let mut host = well(2);
    let mut shout = |seat, id| host.post.propose(proposal(seat, id, Command::Shout(1))).unwrap();
    let first = shout(0, 0);
    assert_eq!(shout(1, 0), first.next());
    for id in 1..limits::REMEMBERED_PROPOSALS {
        shout(0, id as u64);
    }
    assert_eq!(shout(0, 0), first);
}

#[test]
fn an_answer_to_a_turn_that_has_passed_is_refused() {
    let mut host = tally(2, 10);
    let turn = Some(host.update(None, None).clocks[0].turn);
    host.post.propose(Proposal { turn, ..proposal(0, 1, 1) }).unwrap();
    host.commit();
    host.play(1, 1);
    let late = Proposal { turn, ..proposal(0, 2, 1) };
    assert_eq!(refusal(host.post.propose(late)), Reason::OutOfTurn);
}

#[test]
fn a_turn_cannot_be_answered_before_it_is_committed() {
    let mut host = tally(2, 10);
    host.post.propose(proposal(0, 1, 1)).unwrap();
    assert_eq!(refusal(host.post.propose(proposal(1, 1, 1))), Reason::OutOfTurn);
}

#[test]
fn proposals_are_refused_while_too_many_wait_for_the_store() {
    let mut host = well(1);
    let mut answers = (0..10_000).map(|id| host.post.propose(proposal(0, id, Command::Shout(0))));
    assert_eq!(refusal(answers.find(Result::is_err).unwrap()), Reason::Unavailable);
    host.commit();
    host.play(0, Command::Shout(0));
}

#[test]
fn reasons_are_stored_with_the_move() {
    let mut host = tally(2, 10);
    host.post.propose(Proposal { reasons: Some("why not".into()), ..proposal(0, 5, 1) }).unwrap();
    host.commit();
    assert_eq!((host.log[1].proposal, host.log[1].reasons.as_deref()), (Some(5), Some("why not")));
}
