//! Stores waits in the queue that have ended.

use bastide_protocol::{MatchId, PlayerId};
use serde::Serialize;

use crate::{
    Store,
    column::{day, int, time_text, word},
};

/// A player who cancels and sits down elsewhere within this time has not given up.
pub const OTHER_MATCH_MS: u64 = 5000;

/// How a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitOutcome {
    /// The queue seated the player in this match.
    Matched(MatchId),
    /// The player left the queue.
    Cancelled,
    /// Their connection ended.
    Disconnected,
    /// The server stopped.
    ServerStopped,
}

/// One player's time in the queue of one game.
#[derive(Clone, Debug)]
pub struct Wait {
    /// Whose it is.
    pub player: PlayerId,
    /// The game.
    pub game: String,
    /// In milliseconds since 1970.
    pub began_ms: u64,
    /// The same.
    pub ended_ms: u64,
    /// Whether they were offered a bot meanwhile.
    pub bot_offered: bool,
    /// How it ended.
    pub outcome: WaitOutcome,
}

impl Store {
    /// Stores waits, unless their players have been erased. Doing that twice does no harm.
    pub async fn note_waits(&self, waits: &[Wait]) -> sqlx::Result<()> {
        let row = |wait: &Wait| {
            let &Wait { player, ref game, began_ms, ended_ms, bot_offered, outcome } = wait;
            let (outcome, match_id) = match outcome {
                WaitOutcome::Matched(id) => ("matched".into(), Some(id.to_string())),
                _ => (word(outcome), None),
            };
            let [began_at, until] = [began_ms, ended_ms + OTHER_MATCH_MS].map(time_text);
            let (player, day) = (int(player.0), day(began_ms).to_string());
            (
                player,
                began_ms,
                ended_ms,
                day,
                bot_offered,
                game.clone(),
                outcome,
                match_id,
                began_at,
                until,
            )
        };
        let columns =
            "player bigint, began bigint, ended bigint, day date, offered boolean, game text,
            outcome text, match_id text, began_at timestamptz, until timestamptz";
        let (rows, mut db) = (Vec::from_iter(waits.iter().map(row)), self.begin().await?);
        let sql = format!(
            "INSERT INTO player_waits (player_id, began_ms, ended_ms, day, bot_offered, game, match_id, who, outcome)
             SELECT player, began, ended, day, offered, game, n.match_id,
                 CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END,
                 CASE WHEN n.outcome = 'cancelled' AND EXISTS (SELECT 1 FROM seats s
                     WHERE s.player_id = p.id AND s.seated_at BETWEEN n.began_at AND n.until)
                 THEN 'other_match' ELSE n.outcome END
             FROM n JOIN players p ON p.id = n.player WHERE p.erased_at IS NULL {} ON CONFLICT DO NOTHING",
            db.either("FOR SHARE OF p", "")
        );
        db.bulk::<()>((columns, &rows), &sql, &[]).await?;
        let sql = "INSERT INTO milestones (player_id, asked_at)
            SELECT player, min(began_at) FROM n JOIN players p ON p.id = n.player
            WHERE p.erased_at IS NULL
                AND NOT EXISTS (SELECT 1 FROM milestones WHERE player_id = p.id AND asked_at <= n.began_at)
            GROUP BY player ORDER BY player
            ON CONFLICT (player_id) DO UPDATE SET asked_at = excluded.asked_at";
        db.bulk::<()>((columns, &rows), sql, &[]).await?;
        db.commit().await
    }
}
