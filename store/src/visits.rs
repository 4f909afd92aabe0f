//! Stores visits. The nodes report parts of connections, and those of one player that lie close together
//! become one visit.

use std::collections::{BTreeSet, HashMap};

use bastide_protocol::PlayerId;
use serde::Serialize;

use crate::{
    Store,
    column::{Time, day, int, variant, who, word},
    db::Db,
};

/// A player who is back within this time goes on with the same visit.
const GAP_MS: u64 = 5 * 60_000;

/// What carries a connection.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    /// The SDKs' own.
    Quic,
    /// A browser's QUIC.
    WebTransport,
    /// TCP.
    WebSocket,
}

/// What a connection has done since it was last reported.
#[derive(Clone, Copy, Debug)]
pub struct VisitPart {
    /// `None` for a page that never signed in.
    pub player: Option<PlayerId>,
    /// What carries it.
    pub transport: Transport,
    /// When the part begins, in milliseconds since 1970.
    pub from_ms: u64,
    /// When it ends.
    pub until_ms: u64,
    /// Whether it is its connection's first.
    pub is_first: bool,
    /// Whether the connection goes on as another account's.
    pub changes_account: bool,
    /// At its end, if one has been measured.
    pub round_trip_us: Option<u32>,
    /// Those that the server sent.
    pub packets: u64,
    /// Those of them that did not arrive.
    pub lost_packets: u64,
}

/// What is added to one row of `player_visits`.
#[derive(Default)]
struct Addition {
    player: Option<i64>,
    number: i64,
    who: String,
    transport: String,
    began_ms: u64,
    ended_ms: u64,
    connections: u64,
    round_trips: u64,
    round_trips_us: u64,
    packets: u64,
    lost_packets: u64,
}

const COLUMNS: &str = "player bigint, number bigint, who text, transport text, began bigint, ended bigint, day date,
    connections bigint, round_trips bigint, round_trips_us bigint, packets bigint, lost_packets bigint";
const ADD: &str =
    "INSERT INTO player_visits (player_id, number, who, transport, began_ms, ended_ms, day,
        connections, round_trips, round_trips_us, packets, lost_packets)
    SELECT * FROM n WHERE true ON CONFLICT (player_id, number) DO UPDATE
    SET ended_ms = CASE WHEN excluded.ended_ms > player_visits.ended_ms
            THEN excluded.ended_ms ELSE player_visits.ended_ms END,
        connections = player_visits.connections + excluded.connections,
        round_trips = player_visits.round_trips + excluded.round_trips,
        round_trips_us = player_visits.round_trips_us + excluded.round_trips_us,
        packets = player_visits.packets + excluded.packets,
        lost_packets = player_visits.lost_packets + excluded.lost_packets";

impl Addition {
    fn new(part: &VisitPart, number: i64, who: String) -> Self {
        let (player, transport) = (part.player.map(|it| int(it.0)), word(part.transport));
        Self { player, number, who, transport, began_ms: part.from_ms, ..Self::default() }
    }

    fn add(&mut self, part: &VisitPart) {
        self.ended_ms = self.ended_ms.max(part.until_ms);
        self.connections += u64::from(part.is_first);
        self.round_trips += u64::from(part.round_trip_us.is_some());
        self.round_trips_us += u64::from(part.round_trip_us.unwrap_or_default());
        self.packets += part.packets;
        self.lost_packets += part.lost_packets;
    }

    /// In the order of [`COLUMNS`].
    fn row(self) -> impl Serialize + Send + Sync {
        (
            self.player,
            self.number,
            self.who,
            self.transport,
            self.began_ms,
            self.ended_ms,
            day(self.began_ms).to_string(),
            self.connections,
            self.round_trips,
            self.round_trips_us,
            self.packets,
            self.lost_packets,
        )
    }
}

/// A player's id, kind and first moment, and the number and end of their latest visit.
type Visitor = (i64, String, Time, Option<i64>, Option<i64>);

/// A new browser is given a guest's account. If its user only logs in as someone else, that guest was no
/// newcomer and made no visit.
async fn forget_unused_guests(db: &mut Db, parts: &[VisitPart]) -> sqlx::Result<()> {
    let left =
        parts.iter().filter(|it| it.changes_account).filter_map(|it| Some((int(it.player?.0),)));
    let sql = "INSERT INTO milestones (player_id)
               SELECT p.id FROM n JOIN players p ON p.id = n.player WHERE p.kind = 'guest' AND p.erased_at IS NULL
               ON CONFLICT DO NOTHING RETURNING player_id";
    for (id,) in db.bulk::<(i64,)>(("player bigint", &Vec::from_iter(left)), sql, &[]).await? {
        erase(db, id).await?;
    }
    Ok(())
}

/// Deletes a player's visits, and their days in the cohorts.
pub(crate) async fn erase(db: &mut Db, player: i64) -> sqlx::Result<()> {
    let (created_at,): (Time,) =
        db.one("SELECT created_at FROM players WHERE id = $1", &[&player]).await?;
    let sql = "DELETE FROM visit_days WHERE who IN ('people', 'bots') AND first_day = $2 AND player_id = $1";
    db.run(sql, &[&player, &created_at.date_naive()]).await?;
    db.run("DELETE FROM player_visits WHERE player_id = $1", &[&player]).await.map(drop)
}

impl Store {
    /// Adds parts to their players' visits, unless those players have been erased.
    pub async fn note_visits(&self, parts: &[VisitPart]) -> sqlx::Result<()> {
        let mut parts = parts.to_vec();
        parts.sort_by_key(|part| (part.player, part.from_ms));
        let ids = BTreeSet::from_iter(parts.iter().filter_map(|it| Some((int(it.player?.0),))));
        let mut db = self.begin().await?;
        // The lock keeps an erasure from passing between the reading and the writing.
        let sql = format!(
            "SELECT p.id, p.kind, p.created_at, v.number, v.ended_ms FROM n JOIN players p ON p.id = n.player
             LEFT JOIN player_visits v ON v.player_id = p.id
                 AND v.number = (SELECT max(number) FROM player_visits WHERE player_id = p.id)
             WHERE p.erased_at IS NULL {}",
            db.either("FOR SHARE OF p", "")
        );
        let known: Vec<Visitor> =
            db.bulk(("player bigint", &Vec::from_iter(ids)), &sql, &[]).await?;
        let known: HashMap<_, _> = known.into_iter().map(|it| (it.0, it)).collect();

        let (mut additions, mut days) = (Vec::<Addition>::new(), BTreeSet::new());
        for own in parts.chunk_by(|a, b| a.player.is_some() && a.player == b.player) {
            let Some(player) = own[0].player else {
                additions.push_mut(Addition::new(&own[0], 1, "anonymous".into())).add(&own[0]);
                continue;
            };
            let Some((id, kind, created_at, number, ended_ms)) = known.get(&int(player.0)) else {
                continue;
            };
            let (who, first_day) = (who(variant(kind.clone())?), created_at.date_naive());
            let (mut number, mut ended_ms) =
                (number.unwrap_or(0), ended_ms.map(i64::cast_unsigned));
            for part in own {
                number += i64::from(ended_ms.is_none_or(|it| it + GAP_MS < part.from_ms));
                ended_ms = ended_ms.max(Some(part.until_ms));
                match additions
                    .last_mut()
                    .filter(|it| (it.player, it.number) == (Some(*id), number))
                {
                    Some(addition) => addition.add(part),
                    None => additions.push_mut(Addition::new(part, number, who.clone())).add(part),
                }
                for day in [first_day, day(part.from_ms), day(part.until_ms)] {
                    let later = (day - first_day).num_days().max(0);
                    days.insert((who.clone(), first_day.to_string(), later, *id));
                }
            }
        }
        let additions = Vec::from_iter(additions.into_iter().map(Addition::row));
        db.bulk::<()>((COLUMNS, &additions), ADD, &[]).await?;
        let sql = "UPDATE player_visits SET next_ms = n.began FROM n
                   WHERE player_id = n.player AND player_visits.number = n.number - 1 AND next_ms IS NULL";
        db.bulk::<()>((COLUMNS, &additions), sql, &[]).await?;
        let sql = "INSERT INTO visit_days SELECT * FROM n WHERE true ON CONFLICT DO NOTHING";
        let columns = "who text, first_day date, later bigint, player bigint";
        db.bulk::<()>((columns, &Vec::from_iter(days)), sql, &[]).await?;
        forget_unused_guests(&mut db, &parts).await?;
        db.commit().await
    }
}
