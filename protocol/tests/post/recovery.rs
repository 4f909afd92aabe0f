//! Going on from what the store holds.

use bastide_protocol::{Logged, Post, Seat, Seq, Snapshot};
use bastide_testkit::well::Command;

use crate::{
    host::{Host, TICK, TURN, proposal, tally, well},
    tally::{Event, Rules, Tally},
};

#[test]
fn a_move_that_was_not_stored_is_gone_and_can_be_made_again() {
    let mut host = tally(2, 10);
    let seq = host.post.propose(proposal(0, 1, 3));
    host.crash();
    assert_eq!(host.view(None).scores, [0, 0]);
    assert_eq!(host.post.propose(proposal(0, 1, 3)), seq);
    host.commit();
    assert_eq!(host.view(None).scores, [3, 0]);
}

#[test]
fn a_move_that_was_stored_but_never_confirmed_counts_once() {
    let mut host = tally(2, 10);
    let seq = host.post.propose(proposal(0, 1, 3));
    host.store();
    host.crash();
    host.play(1, 1);
    assert_eq!(host.post.propose(proposal(0, 1, 3)), seq);
    host.commit();
    assert_eq!(host.view(None).scores, [3, 1]);
}

#[test]
fn a_retry_counts_once_when_only_a_snapshot_remembers_it() {
    let mut host = well(1);
    let seq = host.post.propose(proposal(0, 1, Command::Shout(1)));
    host.commit();
    host.compact();
    assert!(host.log.is_empty());
    host.crash();
    assert_eq!(host.post.propose(proposal(0, 1, Command::Shout(1))), seq);
    assert!(host.post.poll_commit().is_none());
}

#[test]
fn downtime_is_charged_to_no_clock_but_earlier_timeouts_still_count() {
    let mut host = tally(2, 100);
    for _ in 0..2 {
        host.wait(TURN);
        host.play(1, 1);
    }
    host.now += 10 * TURN;
    host.crash();
    assert_eq!(host.post.poll_timeout(), Some(host.now + TURN));
    host.wait(TURN);
    assert_eq!(host.result(), Some(vec![(3, 2), (2, 1)]));
}

#[test]
fn a_long_game_of_turns_goes_on_from_a_snapshot_and_the_entries_after_it() {
    let mut host = tally(2, 602);
    for turn in 0..600 {
        host.play(turn % 2, 2);
    }
    host.compact();
    assert!((1..600).contains(&host.log.len()));
    host.crash();
    host.play(0, 1);
    host.play(1, 3);
    assert_eq!(host.result(), Some(vec![(601, 2), (603, 1)]));
}

#[test]
fn a_crash_rewinds_a_ticking_game_by_less_than_a_second() {
    let mut host = well(1);
    (0..99).for_each(|_| host.wait(TICK));
    host.crash();
    (0..20).for_each(|_| host.wait(TICK));
    assert_eq!(host.view(None).round, 1);
}

#[test]
fn a_crash_does_not_bring_those_who_left_an_open_match_into_its_result() {
    let results = [false, true].map(|crashes| {
        let mut host = Host::<Tally>::new(Rules { moves: 2, open: true }, 3).committed();
        host.post.retire(Seat(2)).unwrap();
        host.play(0, 1);
        if crashes {
            host.crash();
        }
        host.play(1, 2);
        host.result().unwrap()
    });
    assert_eq!(results, [[(1, 2), (2, 1)]; 2]);
}

#[test]
fn a_damaged_log_is_refused() {
    let mut host = tally(2, 10);
    host.play(0, 1);
    host.play(1, 1);
    let damages: [fn(&mut Vec<Logged<Event>>); 5] = [
        |log| log.clear(),
        |log| drop(log.remove(0)),
        |log| drop(log.remove(1)),
        |log| log.push(log[2].clone()),
        |log| log[2].entry = log[2].entry.try_map(|_| Ok::<_, ()>(Event::Added(9))).unwrap(),
    ];
    for damage in damages {
        let mut log = host.log.clone();
        damage(&mut log);
        let recovered = Post::<Tally>::recover(host.setup.clone(), None, log.clone(), host.now);
        assert!(recovered.is_err(), "{log:?}");
    }
}

#[test]
fn a_snapshot_of_the_first_version_is_read_and_one_of_a_newer_is_refused() {
    let host = tally(2, 10);
    let recover = |version: u32| {
        let post = format!(
            r#"{{"version": {version}, "game_version": 1, "remembered": {{"0": [[7, 2]]}},
                "book": {{"last": 2, "tick": 0, "next_seat": 2, "turns_changed": 2, "ended": false,
                    "seats": [{{"seat": 0, "turn": null, "strikes": 0, "retired_at": null}},
                              {{"seat": 1, "turn": 2, "strikes": 0, "retired_at": null}}]}}}}"#
        );
        let snapshot = Snapshot { seq: Seq(2), post, game: vec![2, 3, 0, 2, 1, 0, 9, 0] };
        Post::<Tally>::recover(host.setup.clone(), Some(&snapshot), Vec::new(), host.now)
    };
    let mut post = recover(1).unwrap();
    assert_eq!(post.propose(proposal(0, 7, 3)), Ok(Seq(2)));
    assert_eq!(post.propose(proposal(1, 7, 3)), Ok(Seq(3)));
    assert_eq!(recover(2).err().unwrap().to_string(), "the snapshot was saved by a newer release");
}
