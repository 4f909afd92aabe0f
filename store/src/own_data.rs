//! What the database holds about one player, for that player.

use bastide_protocol::PlayerId;
use serde_json::{Map, Value};

use crate::{Cell, Store, column::int};

/// The most rows of one part.
const MOST_ROWS: usize = 100_000;

/// Each part's name and its query, in which `ID` is the player. Long parts give the newest first.
const PARTS: [(&str, &str); 22] = [
    ("account", "SELECT id, name, kind, admin, muted, banned_at, created_at FROM players WHERE id = ID"),
    ("bots", "SELECT id, name, created_at FROM players WHERE owner_id = ID"),
    ("sign_ins", "SELECT created_at, revoked_at FROM tokens WHERE player_id = ID ORDER BY id DESC"),
    ("identities", "SELECT issuer, subject, created_at FROM identities WHERE player_id = ID"),
    ("sanctions", "SELECT action, detail, at FROM admin_actions
         WHERE player_id = ID AND action IN ('mute', 'unmute', 'ban', 'unban') ORDER BY id DESC"),
    ("ratings", "SELECT game, rating, uncertainty, matches, wins FROM ratings WHERE player_id = ID"),
    (
        "matches",
        "SELECT match_id, game, status, created_at, ended_at, seat, score, rank, outcome, retired, rating_after
         FROM seats JOIN matches ON id = match_id WHERE player_id = ID ORDER BY created_at DESC",
    ),
    (
        "tournaments_entered",
        "SELECT t.id, title, game, entered_at, state, place, points
         FROM tournament_entrants JOIN tournaments t ON name = tournament WHERE player_id = ID ORDER BY entered_at DESC",
    ),
    (
        "tournaments_organised",
        "SELECT id, title, game, system, status, created_at FROM tournaments
         WHERE organiser_id = ID ORDER BY created_at DESC",
    ),
("best_times", "SELECT game, scenery, time_ms, match_id, at FROM best_times WHERE player_id = ID"),
    ("chat", "SELECT match_id, text, at FROM chat WHERE player_id = ID ORDER BY id DESC"),
    (
        "letters",
        "SELECT from_id, to_id, text, match_id, answer, at FROM letters
         WHERE from_id = ID OR to_id = ID ORDER BY id DESC",
    ),
    ("friends_and_blocks", "SELECT other_id, blocked, at FROM relations WHERE player_id = ID"),
    ("reports", "SELECT about_id, text, match_id, at, closed_at FROM reports WHERE from_id = ID ORDER BY id DESC"),
    (
        "tracks_and_maps",
        "SELECT hash AS scenery, name, s.created_at FROM sceneries s
         LEFT JOIN saved_sceneries v ON v.scenery = hash AND v.player_id = ID
         WHERE hash IN (SELECT hash FROM sceneries WHERE uploader_id = ID
             UNION SELECT scenery FROM saved_sceneries WHERE player_id = ID)",
    ),
    ("days", "SELECT game, day FROM player_days WHERE player_id = ID ORDER BY day DESC"),
    (
        "visits",
        "SELECT began_at, ended_at, transport, connections, round_trip_ms, loss FROM visits
         WHERE player_id = ID ORDER BY number DESC",
    ),
    (
        "queue_waits",
        "SELECT game, began_at, wait_s, outcome, match_id FROM queue_waits WHERE player_id = ID ORDER BY began_at DESC",
    ),
    ("match_types", "SELECT match_id, seat, type, confidence FROM match_types WHERE player_id = ID ORDER BY at DESC"),
    ("labels", "SELECT game, label FROM player_labels WHERE player_id = ID"),
    ("types", "SELECT game, type, confidence, since, until FROM player_types WHERE player_id = ID ORDER BY id DESC"),
    (
        "actions",
        "SELECT match_id, game, seat, action, at, tick, x, y FROM actions WHERE player_id = ID ORDER BY at DESC",
    ),
];

impl Store {
    /// A JSON object with a list of rows for each part. `cut` names the parts that had too many.
    pub async fn own_data(&self, player: PlayerId) -> sqlx::Result<String> {
        let (mut json, mut cut) = (String::from("{\n"), Vec::new());
        for (part, sql) in PARTS {
            let sql = sql.replace("ID", &int(player.0).to_string());
            let (names, rows) =
                self.read().await?.cells(format!("{sql} LIMIT {}", MOST_ROWS + 1)).await?;
            let object = |row: Vec<Cell>| {
                let pairs = names.iter().cloned().zip(row.into_iter().map(Value::from));
                Value::from(Map::from_iter(pairs)).to_string()
            };
            let mut rows = Vec::from_iter(rows.into_iter().map(object));
            cut.extend((rows.len() > MOST_ROWS).then_some(part));
            rows.truncate(MOST_ROWS);
            json += &format!("\"{part}\": [{}],\n", rows.join(",\n  "));
        }
        Ok(json + &format!("\"cut\": {}\n}}\n", Value::from(cut)))
    }
}
