//! The entries of matches' logs as rows, and reading them.

use bastide_protocol::{
    Audience, Body, Digest, Entry, Logged, MatchId, Seat, Seq, Snapshot, Stream,
};

use serde::de::DeserializeOwned;
use sqlx::types::Json;

use crate::{
    Store,
    column::{Time, damaged, int, millis},
};

/// A stored match. `E` is its game's event.
#[derive(Clone, Debug)]
pub struct MatchLog<E> {
    /// The entries that everyone may know, in order.
    pub entries: Vec<Entry<E>>,
    /// The seed, if the match has started and is over.
    pub seed: Option<Digest>,
}

/// An entry on its way into `commands`.
#[derive(Debug)]
pub struct CommandRow {
    /// Its place in the log.
    pub seq: Seq,
    /// Its word in SQL.
    pub kind: &'static str,
    /// Whose it is.
    pub seat: Option<Seat>,
    /// The id that its client gave it.
    pub proposal: Option<u64>,
    /// Whether the server moved for the seat.
    pub timeout: bool,
    /// JSON: the seats that may know, or `None` for everyone.
    pub audience: Option<String>,
    /// JSON.
    pub body: String,
    /// Why a bot made the move.
    pub reasons: Option<String>,
}

impl CommandRow {
    /// The columns `event` and `whole_body`, of which one is stored. The view `commands` puts back what is
    /// taken off here.
    pub(crate) fn stored_body(&self) -> [Option<&str>; 2] {
        let (head, tail) = match self.seat {
            None => (format!(r#"{{"happened":{{"{}":"#, self.kind), "}}"),
            Some(seat) => {
                let Self { timeout, kind, .. } = self;
                (
                    format!(r#"{{"moved":{{"seat":{seat},"timeout":{timeout},"event":{{"{kind}":"#),
                    "}}}",
                )
            }
        };
        let event = self.body.strip_prefix(&head).and_then(|rest| rest.strip_suffix(tail));
        [event, event.is_none().then_some(&self.body)]
    }
}

row! {
    /// An entry on its way out.
    pub struct StoredEntry {
        seq: i64,
        proposal: Option<i64>,
        audience: Option<Json<Vec<Seat>>>,
        body: String,
        reasons: Option<String>,
        at: Time,
    }
}

impl StoredEntry {
    /// When it was stored.
    pub fn at_ms(&self) -> u64 {
        millis(self.at)
    }

    /// The entry, with its event as an `E`.
    pub fn read<E: DeserializeOwned>(self) -> serde_json::Result<Logged<E>> {
        let body: Body<E> = serde_json::from_str(&self.body)?;
        let audience = self.audience.map_or(Audience::Everyone, |seats| Audience::Seats(seats.0));
        let mut logged = Logged::new(Entry { seq: Seq(self.seq.cast_unsigned()), body }, audience);
        (logged.proposal, logged.reasons) = (self.proposal.map(i64::cast_unsigned), self.reasons);
        Ok(logged)
    }
}

impl Store {
    /// Up to `limit` entries of a match's main log that come after `after`.
    pub async fn entries(
        &self,
        match_id: MatchId,
        after: Seq,
        limit: u32,
    ) -> sqlx::Result<Vec<StoredEntry>> {
        let sql = "SELECT seq, proposal, audience, CAST(body AS TEXT) AS body, reasons, at
                   FROM commands WHERE match_id = $1 AND stream = $2 AND seq > $3
                   ORDER BY seq LIMIT $4";
        let (stream, after) = (int(Stream::MAIN.0), int(after.0.min(i64::MAX.cast_unsigned())));
        self.read().await?.all(sql, &[&match_id.to_string(), &stream, &after, &int(limit)]).await
    }

    /// The match's public log so far.
    pub async fn public_log<E: DeserializeOwned>(
        &self,
        match_id: MatchId,
    ) -> sqlx::Result<MatchLog<E>> {
        let (record, mut entries) = (self.record(match_id).await?, Vec::<Entry<E>>::new());
        for stored in self.entries(match_id, Seq(0), u32::MAX).await? {
            let logged = stored.read().map_err(damaged)?;
            entries.extend(logged.audience.includes(None).then_some(logged.entry));
        }
        let started = entries.first().is_some_and(|it| matches!(it.body, Body::Started { .. }));
        let record = record.filter(|record| started && record.info.status.is_over());
        Ok(MatchLog { entries, seed: record.map(|record| record.seed.reveal()) })
    }

    /// The match's latest snapshot.
    pub async fn snapshot(&self, match_id: MatchId) -> sqlx::Result<Option<Snapshot>> {
        let sql = "SELECT seq, post, game FROM snapshots WHERE match_id = $1 AND stream = $2";
        let row: Option<(i64, _, _)> =
            self.read().await?.first(sql, &[&match_id.to_string(), &int(Stream::MAIN.0)]).await?;
        Ok(row.map(|(seq, post, game)| Snapshot { seq: Seq(seq.cast_unsigned()), post, game }))
    }
}
