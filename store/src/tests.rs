//! Tests of group commit, on each database.

#[path = "../../tests/system/support/database.rs"]
mod database;

use bastide_protocol::{
    Action, BotModel, Digest, Epoch, LoggedAction, MatchId, MatchInfo, Occupant, Options, Player,
    PlayerKind, Seat, Seed, Seq, Status, tournament::TournamentStatus,
};
use database::{Db, on_each_database};
use futures_util::future::join_all;

use super::*;
use crate::rating::{Place, Skill};

on_each_database!(
    a_row_with_a_nul_in_a_name_harms_no_other_match_in_its_commit,
    a_write_that_is_made_again_changes_nothing,
    an_older_epoch_can_write_nothing,
    a_pairing_gets_one_match_and_a_replaced_director_stores_nothing,
    a_write_that_would_leave_a_hole_is_refused_alone,
    actions_are_filed_once_and_only_with_the_write_that_held_them,
    secret_actions_are_filed_when_their_match_is_over,
    a_result_and_its_ratings_are_stored_together_or_not_at_all,
    results_that_share_a_commit_are_rated_one_after_another,
);

struct Bench {
    store: Store,
    players: [Player; 2],
    _db: Db,
}

impl Bench {
    async fn new(db: Db) -> Self {
        let store = Database::new(db.url.as_deref(), db.data()).unwrap().open().await.unwrap();
        store.migrate().await.unwrap();
        let player = async |name| {
            store.sign_up(name, PlayerKind::Bot, Digest::of(name)).await.unwrap().player
        };
        Self { players: [player("a").await, player("b").await], store, _db: db }
    }

    /// All are waiting before the committer starts, and so share its first commit.
    async fn commit(
        &self,
        writes: impl IntoIterator<Item = Write>,
    ) -> Vec<Result<Vec<Change>, WriteError>> {
        let (committer, task) = Committer::new(self.store.clone());
        let receipts: Vec<_> = writes.into_iter().map(|write| committer.submit(write)).collect();
        drop(committer);
        task.await;
        join_all(receipts).await.into_iter().map(Result::unwrap).collect()
    }

    /// Makes match `number`, with two bots of this name in it and its first entry.
    fn opening(&self, number: u64, bot: &str) -> [Write; 2] {
        let (id, seed) = (MatchId::from_bits(number), Seed::from_number(number));
        let info = MatchInfo::new(id, "game", Options::default(), 2, self.players[0].id);
        let seated = (0..).zip(&self.players).map(|(seat, player)| {
            let bot = Some(BotModel { name: bot.into(), version: "1".into() });
            Change::Seated(Occupant::new(Seat(seat), player.clone(), bot, Skill::NEW.shown()), None)
        });
        let start = write(
            number,
            1,
            seated.chain([Change::Started { seed_hash: seed.hash(), unrated: None }]),
        );
        let (epoch, game_version, forfeit_after) = (Epoch(1), 1, 3);
        let record = Record {
            info,
            seed,
            epoch,
            game_version,
            forfeit_after,
            rematch_of: None,
            entry_key: None,
            transient: false,
            payer: Default::default(),
            fixture: None,
        };
        [Write { changes: vec![Change::Created(record.into())], ..Write::new(id, epoch) }, start]
    }

    async fn started(db: Db) -> Self {
        let bench = Self::new(db).await;
        for write in bench.opening(0, "bot") {
            bench.commit([write]).await.pop().unwrap().unwrap();
        }
        bench
    }

    async fn state(&self, number: u64) -> (Status, usize) {
        let id = MatchId::from_bits(number);
        let status = self.store.record(id).await.unwrap().unwrap().info.status;
        (status, self.store.entries(id, Seq(0), 100).await.unwrap().len())
    }
}

fn write(number: u64, seq: u64, changes: impl IntoIterator<Item = Change>) -> Write {
    let (seq, body) = (Seq(seq), "{}".into());
    let row = CommandRow {
        seq,
        kind: "k",
        seat: None,
        proposal: None,
        timeout: false,
        audience: None,
        body,
        reasons: None,
    };
    let changes = changes.into_iter().collect();
    Write { rows: vec![row], changes, ..Write::new(MatchId::from_bits(number), Epoch(1)) }
}

fn finished(seats: &[u32]) -> Change {
    let result =
        |&seat| SeatResult { seat: Seat(seat), score: Some(0), rank: seat + 1, ratings: None };
    Change::Finished { results: seats.iter().map(result).collect(), played: true }
}

async fn a_row_with_a_nul_in_a_name_harms_no_other_match_in_its_commit(db: Db) {
    let bench = Bench::new(db).await;
    let openings =
        (0..9).map(|number| bench.opening(number, if number == 5 { "nul\0" } else { "bot" }));
    let (creations, starts): (Vec<_>, Vec<_>) =
        openings.map(|[create, start]| (create, start)).unzip();
    assert!(bench.commit(creations).await.iter().all(Result::is_ok));

    for (number, verdict) in (0..).zip(bench.commit(starts).await) {
        let expected = if number == 5 { (Status::Waiting, 0) } else { (Status::Running, 1) };
        assert_eq!(matches!(verdict, Err(WriteError::Refused(_))), number == 5, "{verdict:?}");
        assert_eq!(bench.state(number).await, expected);
    }
}

async fn a_write_that_is_made_again_changes_nothing(db: Db) {
    let bench = Bench::new(db).await;
    let life = || bench.opening(0, "bot").into_iter().chain([write(0, 2, [finished(&[0, 1])])]);
    for (first, again) in life().zip(life()) {
        let verdicts =
            [bench.commit([first]).await, bench.commit([again]).await].map(|it| format!("{it:?}"));
        assert!(verdicts[0].starts_with("[Ok") && verdicts[0] == verdicts[1], "{verdicts:?}");
    }
    assert_eq!(bench.state(0).await, (Status::Finished, 2));
    assert_eq!(bench.store.ratings(bench.players[0].id).await.unwrap()[0].matches, 1);
}

async fn a_pairing_gets_one_match_and_a_replaced_director_stores_nothing(db: Db) {
    let bench = Bench::new(db).await;
    let rules = serde_json::json!({
        "game": "game", "system": "swiss", "options": {}, "turn_ms": 100, "open_to": "both", "seats": 2,
        "both_seats": false, "arrival_s": 60, "rest_s": 0,
    });
    let new = NewTournament {
        id: "cup",
        title: "Cup",
        rules: &serde_json::from_value(rules).unwrap(),
        payer: Payer::default(),
        code: None,
        is_listed: true,
        status: TournamentStatus::Running,
        starts_at_ms: None,
        node: None,
    };
    let store = &bench.store;
    assert!(
        store.hold_tournament(&new).await.unwrap() && !store.hold_tournament(&new).await.unwrap()
    );
    // The second is the first again, as after a lost reply.
    for (number, attempt, is_stored) in [(0, 0, true), (0, 0, true), (1, 0, false), (2, 1, true)] {
        let [mut create, _] = bench.opening(number, "bot");
        let Change::Created(record) = &mut create.changes[0] else { panic!() };
        record.fixture = Some(Fixture {
            tournament: "cup".into(),
            pairing: 0,
            attempt,
            arrival: Default::default(),
        });
        assert_eq!(bench.commit([create]).await[0].is_ok(), is_stored);
        assert_eq!(store.record(MatchId::from_bits(number)).await.unwrap().is_some(), is_stored);
    }
    let epochs =
        [store.take_tournament("cup").await.unwrap(), store.take_tournament("cup").await.unwrap()];
    let info = store.tournament("cup").await.unwrap().unwrap().info;
    for (epoch, is_stored) in epochs.into_iter().zip([false, true]) {
        assert_eq!(
            store.advance_tournament(("cup", epoch), &info, &Step::default()).await.unwrap(),
            is_stored
        );
    }
}

async fn an_older_epoch_can_write_nothing(db: Db) {
    let bench = Bench::started(db).await;
    let epoch = bench.store.take_over(MatchId::from_bits(0)).await.unwrap();
    let abort = Write {
        rows: Vec::new(),
        ..write(0, 2, [Change::Aborted(crate::AbortCause::Failed.because("late"))])
    };

    let verdicts = bench
        .commit([Write { epoch, ..write(0, 2, []) }, write(0, 2, []), write(0, 3, []), abort])
        .await;

    let errors: Vec<_> = verdicts.into_iter().map(Result::err).collect();
    assert_eq!(
        errors,
        [None, Some(WriteError::Fenced), Some(WriteError::Fenced), Some(WriteError::Fenced)]
    );
    assert_eq!(bench.state(0).await, (Status::Running, 2));
}

async fn a_write_that_would_leave_a_hole_is_refused_alone(db: Db) {
    let bench = Bench::started(db).await;
    let verdicts = bench.commit([write(0, 3, []), write(7, 2, [])]).await;
    assert!(verdicts.iter().all(|it| matches!(it, Err(WriteError::Lost))), "{verdicts:?}");
    let verdicts = bench.commit([write(0, 4, []), write(0, 2, [])]).await;
    assert!(matches!(verdicts[..], [Err(WriteError::Lost), Ok(_)]), "{verdicts:?}");
    assert_eq!(bench.state(0).await, (Status::Running, 2));
}

async fn a_result_and_its_ratings_are_stored_together_or_not_at_all(db: Db) {
    let bench = Bench::started(db).await;
    let [_, bad] = bench.opening(0, "nul\0");
    let changes = [finished(&[0, 1])].into_iter().chain(bad.changes);

    assert!(bench.commit([write(0, 2, changes)]).await[0].is_err());

    assert_eq!(bench.state(0).await, (Status::Running, 1));
    assert_eq!(bench.store.ratings(bench.players[0].id).await.unwrap(), []);
}

async fn results_that_share_a_commit_are_rated_one_after_another(db: Db) {
    let bench = Bench::new(db).await;
    let (creations, starts): (Vec<_>, Vec<_>) =
        (0..3).map(|number| bench.opening(number, "bot").into()).unzip();
    bench.commit(creations).await;
    bench.commit(starts).await;

    let verdicts = bench.commit((0..3).map(|number| write(number, 2, [finished(&[0, 1])]))).await;

    let mut skills = vec![Skill::NEW; 2];
    for verdict in verdicts {
        let Change::Finished { results, .. } = verdict.unwrap().remove(0) else { panic!() };
        let after = crate::rating::after(&skills, &[1, 2].map(|rank| Place { rank, side: None }));
        let moved = |seat: usize| Some([skills[seat].shown(), after[seat].shown()]);
        assert_eq!([results[0].ratings, results[1].ratings], [moved(0), moved(1)]);
        skills = after;
    }
    let winner = bench.store.ratings(bench.players[0].id).await.unwrap().remove(0);
    assert_eq!((winner.matches, winner.wins, winner.rating), (3, 3, skills[0].shown()));
}

impl Bench {
    /// A write of match 0 with one entry and one action, both of this number.
    async fn acting(&self, number: u64, secret: bool) -> Write {
        let info = self.store.record(MatchId::from_bits(0)).await.unwrap().unwrap().info;
        let action =
            LoggedAction::new(number, None, Action::new(Seat(1), "act").at([0.1, f32::NAN]));
        Write { actions: Actions::of(&info, secret, vec![action]), ..write(0, number, []) }
    }

    async fn filed(&self) -> Vec<(i64,)> {
        self.store.file_actions().await.unwrap();
        self.store
            .read()
            .await
            .unwrap()
            .all("SELECT number FROM actions ORDER BY 1", &[])
            .await
            .unwrap()
    }
}

async fn actions_are_filed_once_and_only_with_the_write_that_held_them(db: Db) {
    let bench = Bench::started(db).await;
    for _ in 0..2 {
        bench.commit([bench.acting(2, false).await]).await;
        assert_eq!(bench.filed().await, [(2,)]);
    }
    let epoch = bench.store.take_over(MatchId::from_bits(0)).await.unwrap();
    bench
        .commit([Write { epoch, ..bench.acting(3, false).await }, bench.acting(4, false).await])
        .await;
    assert_eq!(bench.filed().await, [(2,), (3,)]);
    let sql = "SELECT count(*) FROM action_batches";
    assert_eq!(bench.store.read().await.unwrap().one::<(i64,)>(sql, &[]).await.unwrap(), (0,));
}

async fn secret_actions_are_filed_when_their_match_is_over(db: Db) {
    let bench = Bench::started(db).await;
    bench.commit([bench.acting(2, true).await]).await;
    assert_eq!(bench.filed().await, []);
    bench.commit([write(0, 3, [finished(&[0, 1])])]).await;
    assert_eq!(bench.filed().await, [(2,)]);
}
