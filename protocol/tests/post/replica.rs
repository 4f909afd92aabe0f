//! A replica that is handed updates late, twice, or from the wrong owner.

use bastide_protocol::{Body, Digest, Encoding, Payload, Replica, ReplicaError, Seq};

use crate::{
    host::{Host, tally},
    tally::{Event, Tally},
};

fn following(host: &Host<Tally>) -> Replica<Tally> {
    let mut replica = Replica::default();
    replica.handle_update(&host.update(None, None)).unwrap();
    replica
}

#[test]
fn a_gap_is_reported_and_healed_by_asking_again() {
    let mut host = tally(2, 10);
    let mut replica = following(&host);
    let missed = host.play(0, 1);
    host.play(1, 2);
    let ahead = host.update(None, Some(missed));
    assert_eq!(replica.handle_update(&ahead), Err(ReplicaError::Gap));
    assert_eq!(Replica::<Tally>::default().handle_update(&ahead), Err(ReplicaError::Gap));
    assert_eq!(replica.handle_update(&host.update(None, replica.last())).unwrap().len(), 2);
    assert_eq!(replica.view().unwrap().scores, [1, 2]);
}

#[test]
fn repeated_and_overlapping_updates_give_each_entry_once() {
    let mut host = tally(2, 10);
    let mut replica = following(&host);
    host.play(0, 1);
    let first = host.update(None, Some(Seq(1)));
    host.play(1, 2);
    let both = host.update(None, Some(Seq(1)));
    let fresh = [&first, &first, &both, &first].map(|it| replica.handle_update(it).unwrap().len());
    assert_eq!((fresh, replica.view()), ([1, 0, 1, 0], Some(&host.view(None))));
    assert_eq!(replica.clocks(), both.clocks);
}

#[test]
fn an_owner_that_was_replaced_is_not_heard() {
    let (mut old, mut new) = (tally(2, 10), tally(2, 10));
    new.crash();
    let mut replica = following(&new);
    old.play(0, 3);
    assert_eq!(replica.handle_update(&old.update(None, Some(Seq(1)))), Err(ReplicaError::OldEpoch));
    assert_eq!(replica.view().unwrap().scores, [0, 0]);
}

#[test]
fn a_new_owner_whose_store_was_restored_from_a_backup_takes_the_replica_back() {
    let mut host = tally(2, 10);
    let backup = host.log.clone();
    host.play(0, 3);
    let mut replica = following(&host);
    host.log = backup;
    host.crash();
    let resumed = host.update(None, replica.last());
    replica.handle_update(&resumed).unwrap();
    host.play(0, 1);
    replica.handle_update(&host.update(None, Some(resumed.upto))).unwrap();
    assert_eq!(replica.view().unwrap().scores, [1, 0]);
}

#[test]
fn an_update_that_breaks_the_rules_is_not_applied_even_in_part() {
    let mut host = tally(2, 10);
    let mut replica = following(&host);
    host.play(0, 1);
    host.play(1, 2);
    let honest = host.update(None, replica.last());
    let mut broken = honest.clone();
    broken.entries[1].body =
        Body::Happened(Payload::new(Encoding::Binary, &Event::Added(9)).unwrap());
    assert!(matches!(replica.handle_update(&broken), Err(ReplicaError::Rules(_))));
    replica.handle_update(&honest).unwrap();
    assert_eq!(replica.view().unwrap().scores, [1, 2]);
}

#[test]
fn a_seed_that_was_not_the_one_promised_is_reported_every_time() {
    let mut host = tally(2, 1);
    let mut replica = following(&host);
    host.play(0, 1);
    let mut update = host.update(None, replica.last());
    let Body::Ended { seed, .. } = &mut update.entries[1].body else { panic!("not over") };
    *seed = Digest([0; 32]);
    for _ in 0..2 {
        assert_eq!(replica.handle_update(&update), Err(ReplicaError::WrongSeed));
    }
    assert_eq!(replica.standings(), None);
}
