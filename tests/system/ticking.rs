//! What the city will need, on the ticking test game: ticks, audiences, open seats and snapshots.

use bastide_protocol::{Body, MatchSpec, Reason, Seat, Status};
use bastide_testkit::well::{Command, Event, Well};

use crate::support::{Db, Rig, assert_refused, on_each_database, until, until_over};

on_each_database!(
    seats_come_and_go_and_each_learns_only_its_own_secret,
    a_long_log_is_compacted_and_the_match_resumes_from_its_snapshot,
);

async fn seats_come_and_go_and_each_learns_only_its_own_secret(db: Db) {
    let rig = Rig::start(db).await;
    let (first, second, third) = (rig.guest("A").await, rig.guest("B").await, rig.guest("C").await);
    let mut spec = MatchSpec::new("well", 1);
    spec.options.set("max_seats", 2);
    let (id, _) = first.create(spec).await.unwrap();
    let leaver = first.sit::<Well>(id).await;
    second.join(id, None, None).await.unwrap();
    assert_refused(third.join(id, None, None).await, Reason::Taken);
    leaver.leave().await.unwrap();
    assert_eq!(third.join(id, None, None).await, Ok(Seat(2)));

    // After a restart the audiences come from the database.
    let rig = rig.restart(async |_| {}).await;
    for (user, seat) in [(&second, Some(Seat(1))), (&third, Some(Seat(2))), (&first, None)] {
        let mut table = user.follow::<Well>(id, seat, None).await.unwrap();
        let entries = until(&mut table, |table| table.replica().view().is_some()).await;
        let buckets = entries.iter().filter_map(|entry| match entry.body {
            Body::Happened(Event::Bucket { seat, .. }) => Some(seat),
            _ => None,
        });
        assert_eq!(buckets.collect::<Vec<_>>(), Vec::from_iter(seat));
        assert_eq!(table.replica().view().unwrap().bucket.is_some(), seat.is_some());
        assert!(table.info().seats.iter().map(|it| it.seat.0).eq([1, 2]));
    }
    assert_eq!(rig.db.count("seats WHERE retired = 'resigned'").await, 1);
}

async fn a_long_log_is_compacted_and_the_match_resumes_from_its_snapshot(db: Db) {
    let rig = Rig::with(db, |config| {
        (config.matches.log_entries_kept, config.matches.resume_grace_ms) = (1024, 0);
    })
    .await;
    let user = rig.guest("Digger").await;
    // Every tick overflows the well, and so is an entry.
    let mut spec = MatchSpec::new("well", 1);
    for (option, value) in [("tick_ms", 1), ("depth", 0), ("rounds", 3000)] {
        spec.options.set(option, value);
    }
    let mut table = user.sit::<Well>(user.create(spec).await.unwrap().0).await;
    table.propose(Some(Command::Shout(3)), None).await.unwrap();
    until(&mut table, |table| table.replica().view().is_some_and(|view| view.round > 1500)).await;

    let rig =
        rig.restart(async |db| assert_eq!(db.count("commands WHERE seq < 100").await, 0)).await;

    until_over(&mut table).await;
    assert_eq!(
        (table.info().status, table.replica().view().unwrap().round),
        (Status::Finished, 3000)
    );
    assert!((1024..1200).contains(&rig.db.count("commands").await));
}
