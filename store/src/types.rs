//! Stores models of player types, labels, and each player's type.

use bastide_analytics::{Model, UNKNOWN};
use bastide_protocol::{Digest, PlayerId, api::Fit};
use chrono::{DateTime, NaiveDate, TimeDelta};
use serde_json::{Value, value::RawValue};
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    Store,
    column::{Time, damaged, int, millis, now, time_text},
    db::Param,
};

/// A player's type is that of their latest so many actions.
pub(crate) const WINDOW: i64 = 1000;
/// A model's fit is judged by those who have played within this time.
const LATELY: TimeDelta = TimeDelta::days(7);
/// It should be trained again when one in so many of them fits no type, and there are at least so many.
const TOO_MANY: (i64, i64) = (4, 20);

/// To the four decimals that are stored.
pub(crate) fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

/// A player's latest actions, with a line of names for each seat that they had, the oldest first.
pub struct Evidence {
    pub player: PlayerId,
    pub sequences: Vec<String>,
    read_at: Time,
}

/// What a model said of some evidence.
pub struct Finding {
    player: PlayerId,
    read_at: Time,
    name: String,
    confidence: f64,
    fit: f64,
    doubt: Option<&'static str>,
    /// JSON, by type.
    probabilities: String,
    actions: usize,
    /// Whether there was too little to go on, in which case an earlier finding stands.
    is_thin: bool,
    /// The actions that were read, also those that the model does not know.
    read: usize,
}

impl Evidence {
    pub fn judge(&self, model: &Model) -> Finding {
        let verdict = model.classify(self.sequences.iter().map(|line| line.split(' ')));
        let odds = model.types().iter().zip(&verdict.odds);
        Finding {
            player: self.player,
            read_at: self.read_at,
            name: verdict.name().into(),
            confidence: rounded(verdict.confidence),
            fit: rounded(verdict.fit),
            doubt: verdict.doubt.map(|it| it.word()),
            probabilities: Value::from_iter(odds.map(|(own, &odds)| (&own.name, rounded(odds))))
                .to_string(),
            actions: verdict.actions,
            is_thin: verdict.actions < model.least_actions(),
            read: self.sequences.iter().map(|line| line.split(' ').count()).sum(),
        }
    }
}

impl Store {
    /// The version of the game's model in force, and the hash of its file if it is a shipped one.
    pub async fn model_version(&self, game: &str) -> sqlx::Result<Option<(i64, Option<String>)>> {
        let sql = "SELECT version, shipped FROM type_models WHERE game = $1 ORDER BY version DESC LIMIT 1";
        self.read().await?.first(sql, &[&game]).await
    }

    /// One version of a game's model.
    pub async fn model(&self, game: &str, version: i64) -> sqlx::Result<Model> {
        let sql = "SELECT CAST(model AS TEXT) FROM type_models WHERE game = $1 AND version = $2";
        let (text,): (String,) = self.read().await?.one(sql, &[&game, &version]).await?;
        Model::from_json(&text).map_err(damaged)
    }

    /// Puts a model in force, and gives its version.
    pub async fn install_model(
        &self,
        game: &str,
        model: &Model,
        shipped: bool,
    ) -> sqlx::Result<i64> {
        let sql = "INSERT INTO type_models (game, version, shipped, note, created_at, model)
                   SELECT $1, COALESCE(max(version), 0) + 1, $2, $3, $4, $5
                   FROM type_models WHERE game = $1 RETURNING version";
        let file = RawValue::from_string(model.to_json()).map_err(damaged)?;
        let hash = shipped.then(|| Digest::of(file.get()).to_string());
        let mut db = self.write().await?;
        Ok(db.one::<(i64,)>(sql, &[&game, &hash, &model.note(), &now(), &Json(file)]).await?.0)
    }

    /// Puts a shipped model in force, unless it is already, or the host has installed their own.
    pub async fn offer_model(&self, game: &str, model: &Model) -> sqlx::Result<()> {
        let is_outdated = |hash: String| hash != Digest::of(model.to_json()).to_string();
        if self
            .model_version(game)
            .await?
            .is_none_or(|(_, shipped)| shipped.is_some_and(is_outdated))
        {
            self.install_model(game, model, true).await?;
        }
        Ok(())
    }

    /// Sets a player's label in a game, or removes it.
    pub async fn set_label(
        &self,
        player: PlayerId,
        game: &str,
        label: Option<&str>,
    ) -> sqlx::Result<()> {
        let (player, mut db) = (int(player.0), self.begin().await?);
        db.run("DELETE FROM player_labels WHERE player_id = $1 AND game = $2", &[&player, &game])
            .await?;
        if let Some(label) = label {
            let sql = "INSERT INTO player_labels (player_id, game, label) VALUES ($1, $2, $3)";
            db.run(sql, &[&player, &game, &label]).await?;
        }
        db.commit().await
    }

    /// The players whom this version has not seen, or not within `rest` and since they last acted.
    /// It looks at those who played today or yesterday, or else at `everyone`. The latest come last.
    pub async fn untyped(
        &self,
        game: &str,
        version: i64,
        rest: TimeDelta,
        everyone: bool,
    ) -> sqlx::Result<Vec<PlayerId>> {
        let sql = "SELECT d.player_id FROM player_days d LEFT JOIN player_types t
                       ON t.player_id = d.player_id AND t.game = d.game AND t.until IS NULL
                   WHERE d.game = $1 AND d.day >= $2 AND (t.id IS NULL OR t.model_version <> $3
                       OR (t.checked_at <= d.filed_at AND t.checked_at <= $4) OR ($5 AND t.probabilities IS NULL))
                   GROUP BY d.player_id ORDER BY max(d.filed_at)";
        let since = if everyone { DateTime::UNIX_EPOCH } else { now() - TimeDelta::days(1) };
        let first: NaiveDate = since.date_naive();
        let rows: Vec<(i64,)> = self
            .read()
            .await?
            .all(sql, &[&game, &first, &version, &(now() - rest), &everyone])
            .await?;
        Ok(rows.into_iter().map(|(id,)| PlayerId(id.cast_unsigned())).collect())
    }

    /// The latest actions, by which a player is typed.
    pub async fn evidence(&self, player: PlayerId, game: &str) -> sqlx::Result<Evidence> {
        let (read_at, mut db) = (now(), self.read().await?);
        // Postgres would sort all of a long sequence.
        let actions = db.either(
            "LATERAL (SELECT * FROM sequence_actions WHERE sequence_id = q.id ORDER BY number DESC LIMIT $3)",
            "sequence_actions",
        );
        let sql = format!(
            "SELECT string_agg(action, ' ' ORDER BY number) FROM (
                 SELECT q.id, number, action FROM sequences q CROSS JOIN {actions} a
                 WHERE q.player_id = $1 AND q.game = $2 AND a.sequence_id = q.id
                 ORDER BY q.id DESC, number DESC LIMIT $3
             ) latest GROUP BY id ORDER BY id"
        );
        let rows: Vec<(String,)> =
            db.all(AssertSqlSafe(sql), &[&int(player.0), &game, &WINDOW]).await?;
        Ok(Evidence { player, sequences: rows.into_iter().map(|(line,)| line).collect(), read_at })
    }

    /// How well this version fits those who have played lately.
    pub async fn model_fit(&self, game: &str, version: i64) -> sqlx::Result<Fit> {
        let sql = "SELECT count(*), count(*) FILTER (WHERE doubt = 'fits_no_type') FROM player_types
                   WHERE game = $1 AND until IS NULL AND model_version = $2
                       AND COALESCE(doubt, '') <> 'too_few_actions'
                       AND player_id IN (SELECT player_id FROM player_days WHERE game = $1 AND day > $3)";
        let since = (now() - LATELY).date_naive();
        let (players, unfit): (i64, i64) =
            self.read().await?.one(sql, &[&game, &version, &since]).await?;
        let train_again = unfit * TOO_MANY.0 >= players && players >= TOO_MANY.1;
        Ok(Fit { players: players as u32, fit_no_type: unfit as u32, train_again })
    }

    /// A player's spell goes on if its type and version are the finding's. Otherwise a new one begins,
    /// unless the actions on which the spell rests have been deleted and too few are left.
    pub async fn note_types<'a>(
        &self,
        game: &str,
        version: i64,
        findings: &'a [Finding],
    ) -> sqlx::Result<()> {
        let row = |it: &'a Finding| {
            let Finding { player, read_at, name, confidence, actions, is_thin, read, .. } = it;
            let (player, read_at) = (int(player.0), time_text(millis(*read_at)));
            (
                player,
                read_at,
                name,
                confidence,
                actions,
                is_thin,
                read,
                it.fit,
                it.doubt,
                &it.probabilities,
            )
        };
        let (mut db, mut rows) = (self.begin().await?, Vec::from_iter(findings.iter().map(row)));
        let columns =
            "player bigint, read_at timestamptz, name text, sureness float8, counted bigint,
                       is_thin boolean, seen bigint, usual float8, why text, odds text";
        let stands = "UPDATE player_types SET checked_at = n.read_at FROM n
            WHERE n.is_thin AND player_id = n.player AND game = $2 AND until IS NULL
                AND (model_version = $3 OR actions > n.seen) AND type <> $4 RETURNING player_id";
        let goes_on = "UPDATE player_types SET checked_at = n.read_at, confidence = n.sureness, actions = n.counted,
                fit = n.usual, doubt = n.why, probabilities = n.odds
            FROM n WHERE player_id = n.player AND game = $2 AND until IS NULL
                AND model_version = $3 AND type = n.name RETURNING player_id";
        let params: [&dyn Param; 3] = [&game, &version, &UNKNOWN];
        for (sql, params) in [(stands, &params[..]), (goes_on, &params[..2])] {
            let done: Vec<(i64,)> = db.bulk((columns, &rows), sql, params).await?;
            rows.retain(|row| !done.contains(&(row.0,)));
        }
        let sql = "UPDATE player_types SET until = n.read_at FROM n
                   WHERE player_id = n.player AND game = $2 AND until IS NULL";
        db.bulk::<()>((columns, &rows), sql, &params[..1]).await?;
        let sql = "INSERT INTO player_types
                (player_id, game, model_version, since, checked_at, type, confidence, actions, fit, doubt, probabilities)
            SELECT player, $2, $3, read_at, read_at, name, sureness, counted, usual, why, odds FROM n";
        db.bulk::<()>((columns, &rows), sql, &params[..2]).await?;
        db.commit().await
    }
}
