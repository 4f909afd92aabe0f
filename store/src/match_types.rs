//! Stores the type that each seat's actions show, apart from its player's other matches.

use bastide_analytics::Model;

use crate::{
    Store,
    column::int,
    now_ms,
    types::{WINDOW, rounded},
};

const SEATS_PER_COMMIT: i64 = 200;
/// A seat that stays in play is typed when it has done nothing for this long.
const QUIET_MS: u64 = 10 * 60_000;

/// A seat's latest actions.
pub struct SeatEvidence {
    id: i64,
    last_number: i64,
    /// `None` if they have been deleted.
    actions: Option<String>,
}

/// What a model said of them: the seat's id and last number, its type, confidence, fit, doubt and actions.
#[derive(serde::Serialize)]
pub struct SeatFinding(i64, i64, Option<String>, f64, f64, Option<&'static str>, usize);

impl SeatEvidence {
    /// Later seats have higher ones.
    pub fn id(&self) -> i64 {
        self.id
    }

    /// Types the seat.
    pub fn judge(&self, model: &Model) -> SeatFinding {
        let verdict = model.classify(self.actions.iter().map(|line| line.split(' ')));
        let name = self.actions.as_ref().map(|_| verdict.name().into());
        let (confidence, fit) = (rounded(verdict.confidence), rounded(verdict.fit));
        let doubt = verdict.doubt.map(|it| it.word());
        SeatFinding(self.id, self.last_number, name, confidence, fit, doubt, verdict.actions)
    }
}

macro_rules! seats_where {
    ($rest:literal) => {
        concat!(
            "SELECT id, last_number, (SELECT string_agg(action, ' ' ORDER BY number) FROM (
                 SELECT action, number FROM sequence_actions WHERE sequence_id = q.id ORDER BY number DESC LIMIT $4
             ) latest) FROM sequences q WHERE ",
            $rest,
            " LIMIT $5"
        )
    };
}

impl Store {
    async fn seats(
        &self,
        sql: &'static str,
        game: &str,
        [first, second]: [i64; 2],
    ) -> sqlx::Result<Vec<SeatEvidence>> {
        let rows: Vec<(i64, i64, Option<String>)> = self
            .read()
            .await?
            .all(sql, &[&game, &first, &second, &WINDOW, &SEATS_PER_COMMIT])
            .await?;
        let seat = |(id, last_number, actions)| SeatEvidence { id, last_number, actions };
        Ok(rows.into_iter().map(seat).collect())
    }

    /// Some of the seats after the id `after` that have stopped acting and are yet to be typed, in order.
    pub async fn seats_due(&self, game: &str, after: i64) -> sqlx::Result<Vec<SeatEvidence>> {
        let sql = seats_where!(
            "game = $1 AND is_due AND id > $2 AND (last_ms < $3
                 OR (SELECT ended_at FROM matches m WHERE m.id = q.match_id) IS NOT NULL
                 OR (SELECT retired FROM seats s WHERE s.match_id = q.match_id AND s.seat = q.seat) IS NOT NULL)
             ORDER BY id"
        );
        self.seats(sql, game, [after, int(now_ms() - QUIET_MS)]).await
    }

    /// Some of the seats before the id `before` that this version has not seen, the latest first.
    pub async fn seats_outdated(
        &self,
        game: &str,
        version: i64,
        before: i64,
    ) -> sqlx::Result<Vec<SeatEvidence>> {
        let sql = seats_where!(
            "id < $2 AND game = $1 AND NOT is_due AND COALESCE(model_version, 0) <> $3
                 AND (SELECT number FROM sequence_actions WHERE sequence_id = q.id LIMIT 1) IS NOT NULL
             ORDER BY id DESC"
        );
        self.seats(sql, game, [before, version]).await
    }

    /// A seat that has acted again meanwhile stays due.
    pub async fn note_seat_types(
        &self,
        version: i64,
        findings: &[SeatFinding],
    ) -> sqlx::Result<()> {
        let columns =
            "sequence bigint, number bigint, name text, sureness float8, usual float8, why text,
            counted bigint";
        let sql = "UPDATE sequences SET is_due = last_number <> n.number, model_version = $2, type = n.name,
                       confidence = n.sureness, fit = n.usual, doubt = n.why, actions = n.counted
                   FROM n WHERE id = n.sequence";
        self.write().await?.bulk::<()>((columns, findings), sql, &[&version]).await.map(drop)
    }
}
