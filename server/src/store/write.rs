//! What one match stores at one time, all or nothing.
//!
//! When a commit's reply is lost, the write is made again. So every statement here must leave the
//! same rows if it runs twice.

use bastide_protocol::{
    Digest, Epoch, MatchId, Occupant, Rating, Retirement, Seat, Seq, Snapshot, Standing, Stream,
    Unrated, api::Usage, motion::Reel,
};

use super::{
    Actions, CommandRow, Record, best_times,
    column::{int, now},
    db::{Db, Raw},
    lifecycle, services,
};
use crate::cluster::NodeId;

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
    pub usage: Vec<Usage>,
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
            usage: Vec::new(),
            changes,
        }
    }

    /// Stores what is large or rare, with a statement for each.
    async fn apply_singly(&self, db: &mut Db) -> sqlx::Result<()> {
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
        services::store(db, &id, &self.usage).await?;
        for change in &self.changes {
            match *change {
                Change::Unseated(seat) => {
                    let sql = "DELETE FROM seats WHERE match_id = $1 AND seat = $2";
                    db.run(sql, &[&id, &int(seat.0)]).await?;
                }
                Change::Compacted { upto } => {
                    let sql =
                        "DELETE FROM commands WHERE match_id = $1 AND stream = $2 AND seq <= $3";
                    db.run(sql, &[&id, &stream, &int(upto.0)]).await?;
                }
                Change::Timed { seat, time_ms } => {
                    best_times::offer(db, &id, seat, time_ms).await?
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether any of their logs has had a new owner since its writer's epoch. On Postgres, none can get
/// one before the transaction ends.
pub(super) async fn any_is_fenced(db: &mut Db, writes: &[&Write]) -> sqlx::Result<bool> {
    let row = |it: &&Write| (it.match_id.to_string(), it.stream.0, int(it.epoch.0));
    let rows: Vec<_> = writes.iter().map(row).collect();
    let sql = match db.raw() {
        Raw::Postgres(_) => {
            "SELECT s.epoch <> n.epoch FROM n JOIN streams s USING (match_id, stream) FOR SHARE OF s"
        }
        Raw::Sqlite(_) => {
            "SELECT s.epoch <> n.epoch FROM n JOIN streams s USING (match_id, stream)"
        }
    };
    let fenced = db.bulk(("match_id text, stream bigint, epoch bigint", &rows), sql, &[]).await?;
    Ok(fenced.contains(&(true,)))
}

/// Stores all but the rows and the actions.
pub(super) async fn apply(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    lifecycle::begin(db, writes).await?;
    for write in writes.iter() {
        write.apply_singly(db).await?;
    }
    lifecycle::end(db, writes).await
}
