//! Who is told what, and when.

use bastide_protocol::{Body, Encoding, Payload, Seat, Seq, Update, limits};
use bastide_testkit::well::{Command, Event};

use crate::{
    host::{Host, proposal, tally, viewer, well},
    tally::{Rules, Tally},
};

fn buckets(update: &Update) -> Vec<Seat> {
    let events = update.entries.iter().filter_map(|entry| entry.body.event());
    let bucket = |event: &Payload| match event.decode().unwrap() {
        Event::Bucket { seat, .. } => Some(seat),
        _ => None,
    };
    events.filter_map(bucket).collect()
}

#[test]
fn nothing_is_announced_before_it_is_committed() {
    let mut host = Host::<Tally>::new(Rules::default(), 2);
    host.store();
    assert_eq!(host.post.announce(&viewer(None, None), host.now), Ok(None));
    assert!(!host.post.has_news(&viewer(None, None)));
    host.commit();

    let before = host.update(None, None);
    let seq = host.post.propose(proposal(0, 1, 3)).unwrap();
    assert_eq!(host.update(None, None), before);
    host.store();
    assert_eq!(host.update(None, None), before);
    assert!(!host.post.has_news(&viewer(None, Some(before.upto))));

    host.post.handle_committed(host.now);
    assert!(host.post.has_news(&viewer(None, Some(before.upto))));
    assert_eq!((host.post.committed(), host.view(None).scores), (seq, vec![3, 0]));
}

#[test]
fn a_commit_announces_its_own_entries_and_not_those_that_came_meanwhile() {
    let mut host = well(1);
    let first = host.post.propose(proposal(0, 1, Command::Shout(1))).unwrap();
    host.store();
    let second = host.post.propose(proposal(0, 2, Command::Shout(1))).unwrap();
    assert!(host.post.poll_commit().is_none(), "one commit at a time");
    host.post.handle_committed(host.now);
    assert_eq!(host.update(None, None).upto, first);
    host.commit();
    assert_eq!(host.update(None, None).upto, second);
}

#[test]
fn catching_up_respects_audiences_also_after_a_crash() {
    let mut host = well(2);
    for _ in 0..2 {
        for after in [None, Some(Seq(0))] {
            assert_eq!(buckets(&host.update(Some(0), after)), [Seat(0)]);
            assert_eq!(buckets(&host.update(Some(1), after)), [Seat(1)]);
            assert_eq!(buckets(&host.update(None, after)), []);
        }
        assert!(host.view(Some(0)).bucket.is_some() && host.view(None).bucket.is_none());
        host.crash();
    }
}

#[test]
fn an_entry_for_another_seat_is_no_news() {
    let host = well(2);
    let before_the_last_bucket = Some(Seq(host.post.committed().0 - 1));
    assert!(host.post.has_news(&viewer(Some(1), before_the_last_bucket)));
    assert!(!host.post.has_news(&viewer(Some(0), before_the_last_bucket)));
}

#[test]
fn a_viewer_who_is_too_far_behind_gets_a_view() {
    let mut host = well(1);
    let start = host.post.committed();
    for _ in 0..limits::CATCH_UP_ENTRIES {
        host.play(0, Command::Shout(0));
    }
    let update = host.update(None, Some(start));
    assert_eq!((update.entries.len(), update.view), (limits::CATCH_UP_ENTRIES, None));
    host.play(0, Command::Shout(0));
    assert!(host.update(None, Some(start)).view.is_some());
}

#[test]
fn a_viewer_without_the_rules_gets_the_view_and_its_legal_commands() {
    let host = tally(2, 10);
    let legal = |seat| {
        let mut viewer = viewer(seat, Some(host.post.committed()));
        (viewer.views, viewer.encoding) = (true, Encoding::Json);
        let update = host.post.announce(&viewer, host.now).unwrap().unwrap();
        assert_eq!(update.view.unwrap().decode(), Ok(host.view(seat)));
        serde_json::to_string(&update.legal).unwrap()
    };
    assert_eq!([Some(0), Some(1), None].map(legal), ["[1,2,3]", "[]", "null"]);
}

#[test]
fn the_seed_is_promised_at_the_start_and_shown_only_at_the_end() {
    let mut host = tally(2, 2);
    let seed = host.setup.seed.clone();
    let shows_seed = |host: &Host<Tally>| {
        let bytes = Encoding::Binary.encode(&host.update(Some(0), None)).unwrap();
        bytes.windows(32).any(|window| window == seed.reveal().0)
    };
    assert_eq!(host.bodies(Seq(0)), [Body::Started { seats: 2, seed_hash: seed.hash() }]);
    host.play(0, 1);
    assert!(!shows_seed(&host));
    host.play(1, 1);
    assert!(shows_seed(&host));
}
