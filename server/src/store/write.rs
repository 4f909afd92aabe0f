//! What one match stores at one time, all or nothing.
//!
//! When a commit's reply is lost, the write is made again. So every statement here must leave the
//! same rows if it runs twice.

use bastide_protocol::{
    Digest, Epoch, MatchId, Occupant, Rating, Retirement, Seat, Seq, Snapshot, Standing, Status,
    Stream, Unrated, motion::Reel,
};
use chrono::DateTime;
use sqlx::types::Json;

use super::{
    Actions, CommandRow, Record, best_times,
    column::{int, now, word},
    db::{Db, Raw},
    ratings,
};
use crate::{cluster::NodeId, rating::Skill};

#[derive(Debug)]
pub(crate) struct Write {
    pub match_id: MatchId,
    pub stream: Stream,
    pub epoch: Epoch,
    pub rows: Vec<CommandRow>,
    pub actions: Option<Actions>,
    pub snapshot: Option<Snapshot>,
    /// The movement up to the snapshot, and its number among this epoch's chunks.
    pub reel: Option<(u64, Reel)>,
    pub changes: Vec<Change>,
}

/// A change to a match outside its log. The store fills the ratings in.
#[derive(Debug)]
pub(crate) enum Change {
    Created(Box<Record>),
    Seated(Occupant),
    Unseated(Seat),
    Started {
        seed_hash: Digest,
        unrated: Option<Unrated>,
    },
    Retired {
        seat: Seat,
        why: Retirement,
    },
    /// `ratings` holds each seat's, before and after, if the match is rated.
    Finished {
        standings: Vec<Standing>,
        ratings: Vec<(Seat, Rating, Rating)>,
    },
    Aborted {
        reason: String,
    },
    /// The entries up to this one are deleted. A snapshot has taken their place.
    Compacted {
        upto: Seq,
    },
    /// The log is now this node's.
    Leased(NodeId),
    /// The seat has set a time, which may be its player's best.
    Timed {
        seat: Seat,
        time_ms: u32,
    },
}

impl Write {
    pub fn new(match_id: MatchId, epoch: Epoch) -> Self {
        let (rows, changes) = (Vec::new(), Vec::new());
        Self {
            match_id,
            stream: Stream::MAIN,
            epoch,
            rows,
            actions: None,
            snapshot: None,
            reel: None,
            changes,
        }
    }

    pub(super) fn only_appends(&self) -> bool {
        self.snapshot.is_none() && self.reel.is_none() && self.changes.is_empty()
    }

    /// Whether the log has had a new owner since this writer's epoch.
    pub(super) async fn is_fenced(&self, db: &mut Db) -> sqlx::Result<bool> {
        let sql = match db.raw() {
            Raw::Postgres(_) => {
                "SELECT epoch FROM streams WHERE match_id = $1 AND stream = $2 FOR SHARE"
            }
            Raw::Sqlite(_) => "SELECT epoch FROM streams WHERE match_id = $1 AND stream = $2",
        };
        let owner: Option<(i64,)> =
            db.first(sql, &[&self.match_id.to_string(), &int(self.stream.0)]).await?;
        Ok(owner.is_some_and(|(epoch,)| epoch != int(self.epoch.0)))
    }

    /// Stores all but the rows and the actions.
    pub(super) async fn apply(&mut self, db: &mut Db) -> sqlx::Result<()> {
        let (id, stream) = (self.match_id.to_string(), int(self.stream.0));
        if let Some(Snapshot { seq, post, game }) = &self.snapshot {
            let sql = "INSERT INTO snapshots (match_id, stream, seq, post, game)
                       VALUES ($1, $2, $3, $4, $5) ON CONFLICT (match_id, stream)
                       DO UPDATE SET seq = excluded.seq, post = excluded.post, game = excluded.game";
            db.run(sql, &[&id, &stream, &int(seq.0), post, game]).await?;
        }
        if let Some((chunk, reel @ Reel { frames, steering, .. })) = &self.reel {
            let sql =
                "INSERT INTO reels (match_id, stream, epoch, chunk, frames, steering, fresh_at)
                       VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
            db.run(
                sql,
                &[
                    &id,
                    &stream,
                    &int(self.epoch.0),
                    &int(*chunk),
                    frames,
                    steering,
                    &reel.is_fresh().then(now),
                ],
            )
            .await?;
        }
        for change in &mut self.changes {
            change.apply(db, &id, stream).await?;
        }
        Ok(())
    }
}

impl Change {
    async fn apply(&mut self, db: &mut Db, id: &String, stream: i64) -> sqlx::Result<()> {
        match self {
            Self::Created(record) => create(db, id, record).await?,
            Self::Seated(occupant) => occupant.rating = seat(db, id, occupant).await?,
            Self::Unseated(seat) => {
                let sql = "DELETE FROM seats WHERE match_id = $1 AND seat = $2";
                db.run(sql, &[id, &int(seat.0)]).await?;
            }
            Self::Started { seed_hash, unrated } => {
                let sql = "UPDATE matches
                           SET status = 'running', seed_hash = $2, unrated = $3, started_at = $4
                           WHERE id = $1";
                db.run(sql, &[id, &seed_hash.to_string(), &unrated.map(word), &now()]).await?;
            }
            Self::Retired { seat, why } => {
                let sql = "UPDATE seats SET retired = $3 WHERE match_id = $1 AND seat = $2";
                db.run(sql, &[id, &int(seat.0), &word(why)]).await?;
            }
            Self::Finished { standings, ratings } => {
                *ratings = match end(db, id, Status::Finished, None).await? {
                    Some((game, rated)) => ratings::settle(db, id, &game, rated, standings).await?,
                    None => ratings::settled(db, id).await?,
                };
            }
            Self::Aborted { reason } => drop(end(db, id, Status::Aborted, Some(reason)).await?),
            Self::Compacted { upto } => {
                let sql = "DELETE FROM commands WHERE match_id = $1 AND stream = $2 AND seq <= $3";
                db.run(sql, &[id, &stream, &int(upto.0)]).await?;
            }
            Self::Leased(node) => {
                let sql = "UPDATE streams SET node_id = $3 WHERE match_id = $1 AND stream = $2";
                db.run(sql, &[id, &stream, &int(node.0)]).await?;
            }
            Self::Timed { seat, time_ms } => best_times::offer(db, id, *seat, *time_ms).await?,
        }
        Ok(())
    }
}

async fn create(db: &mut Db, id: &String, record: &Record) -> sqlx::Result<()> {
    let info = &record.info;
    let sql = "INSERT INTO matches (id, game, game_version, status, options, size, open_seats,
                   creator_id, turn_ms, forfeit_after, private, fast, unrated, rematch_of, created_at,
                   scenery)
               VALUES ($1, $2, $3, 'waiting', $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
               ON CONFLICT (id) DO NOTHING";
    db.run(
        sql,
        &[
            id,
            &info.game,
            &int(record.game_version),
            &Json(&info.options),
            &int(info.size),
            &info.open,
            &int(info.creator.0),
            &int(info.turn_ms),
            &int(record.forfeit_after),
            &info.code.is_some(),
            &info.fast,
            &info.unrated.map(word),
            &record.rematch_of.map(|earlier| earlier.to_string()),
            &DateTime::from_timestamp_millis(int(info.created_at_ms)),
            &info.scenery.map(|hash| hash.to_string()),
        ],
    )
    .await?;
    let sql = "INSERT INTO match_secrets (match_id, seed, code) VALUES ($1, $2, $3)
               ON CONFLICT DO NOTHING";
    db.run(sql, &[id, &record.seed.reveal().to_string(), &info.code]).await?;
    let sql = "INSERT INTO streams (match_id, stream, epoch) VALUES ($1, $2, $3)
               ON CONFLICT DO NOTHING";
    db.run(sql, &[id, &int(Stream::MAIN.0), &int(record.epoch.0)]).await.map(drop)
}

async fn seat(db: &mut Db, id: &String, occupant: &Occupant) -> sqlx::Result<Rating> {
    let sql = "INSERT INTO seats (match_id, seat, player_id, bot_name, bot_version,
                   rating_before, uncertainty_before)
               SELECT m.id, $2, $3, $4, $5, COALESCE(r.rating, $6), COALESCE(r.uncertainty, $7)
               FROM matches m LEFT JOIN ratings r ON r.player_id = $3 AND r.game = m.game
               WHERE m.id = $1
               ON CONFLICT (match_id, seat) DO UPDATE SET player_id = excluded.player_id
               RETURNING CAST(rating_before AS DOUBLE PRECISION),
                   CAST(uncertainty_before AS DOUBLE PRECISION)";
    let (seat, player, bot) =
        (int(occupant.seat.0), int(occupant.player.id.0), occupant.bot.as_ref());
    let (name, version) = (bot.map(|bot| bot.name.clone()), bot.map(|bot| bot.version.clone()));
    let Skill { rating, uncertainty } = Skill::NEW;
    let (rating, uncertainty) =
        db.one(sql, &[id, &seat, &player, &name, &version, &rating, &uncertainty]).await?;
    Ok(Skill { rating, uncertainty }.shown())
}

/// Ends the match and reveals its seed. Gives its game and whether it is rated, unless it had
/// ended before. A rematch that never started makes way for another.
async fn end(
    db: &mut Db,
    id: &String,
    status: Status,
    reason: Option<&String>,
) -> sqlx::Result<Option<(String, bool)>> {
    db.run("DELETE FROM letters WHERE match_id = $1", &[id]).await?;
    let sql = "UPDATE matches SET status = $2, abort_reason = $3, ended_at = $4,
                   seed = (SELECT seed FROM match_secrets WHERE match_id = $1),
                   rematch_of = CASE WHEN started_at IS NOT NULL THEN rematch_of END
               WHERE id = $1 AND ended_at IS NULL
               RETURNING game, unrated IS NULL AND NOT open_seats";
    db.first(sql, &[id, &word(status), &reason.cloned(), &now()]).await
}
