//! One match's part of a commit, which is stored whole or not at all.
//!
//! When a commit's reply is lost, the write is made again. So every statement here must leave the
//! same rows if it runs twice.

use bastide_netcode::Reel;
use bastide_protocol::{
    Digest, Epoch, InvitationState, MatchId, Occupant, PlayerId, Rating, Retirement, Seat,
    SeatClock, Seq, Snapshot, Stream, Unrated, Usage,
};
use serde::Serialize;

use crate::{
    Actions, CommandRow, NodeId, Record, best_times,
    column::{int, now},
    commit_queue::Label,
    db::Db,
    invitations, lifecycle, milestones, services,
};

/// So many moves take about as long to store as the making, the start or the end of a match.
const HEAVY_WEIGHT: usize = 12;

/// What one match stores in one commit.
#[derive(Debug)]
pub struct Write {
    /// The match.
    pub match_id: MatchId,
    /// Its log.
    pub stream: Stream,
    /// The writer's. The write is refused if the log has a later one.
    pub epoch: Epoch,
    /// New entries of the log.
    pub rows: Vec<CommandRow>,
    /// What analysts are to see of them.
    pub actions: Option<Actions>,
    /// The state after them.
    pub snapshot: Option<Snapshot>,
    /// The movement up to the snapshot, and its number among this epoch's chunks.
    pub reel: Option<(u64, Reel)>,
    /// The visits to a city's services.
    pub usage: Vec<Usage>,
    /// Changes to seats and status.
    pub changes: Vec<Change>,
    /// Whether it gives way to other matches' writes, as those of a tournament's bots do.
    pub is_patient: bool,
}

/// A change to a match outside its log. The store fills the ratings in.
#[derive(Debug)]
pub enum Change {
    /// The match is new.
    Created(Box<Record>),
    /// A seat is taken, which has this [role](bastide_protocol::Game::role).
    Seated(Occupant, Option<String>),
    /// A seat has made its first move of its own, or has begun to steer.
    Moved(Seat),
    /// A seat is given up before the start.
    Unseated(Seat),
    /// Play begins.
    Started {
        /// The commitment to its seed.
        seed_hash: Digest,
        /// Why it will not be rated.
        unrated: Option<Unrated>,
    },
    /// A seat is out of play.
    Retired {
        /// Which.
        seat: Seat,
        /// How.
        why: Retirement,
    },
    /// It is not rated unless all its seats have `played`.
    Finished {
        /// For each seat.
        results: Vec<SeatResult>,
        /// Whether every seat began to play.
        played: bool,
    },
    /// It ends with no result.
    Aborted(Abort),
    /// The entries up to this one are deleted. A snapshot has taken their place.
    Compacted {
        /// The last to go.
        upto: Seq,
    },
    /// It is aborted if all its players leave.
    Transient,
    /// The log is now this node's.
    Leased(NodeId),
    /// The seat has set a time, which may be its player's best.
    Timed {
        /// Which.
        seat: Seat,
        /// The time.
        time_ms: u32,
    },
    /// The seat's turn has begun or ended, or its player has come.
    Clock(Seat, SeatClock),
    /// An invitation is declined or cancelled, and the match with it.
    InvitationClosed {
        /// Which.
        id: u64,
        /// How.
        answer: InvitationState,
    },
    /// Added by the store: the other changes have answered invitations to or from these players.
    Answered(Vec<PlayerId>),
}

/// Why a match ends with no result.
#[derive(Debug)]
pub struct Abort {
    /// For analysts.
    pub cause: AbortCause,
    /// For its players.
    pub reason: String,
}

/// The kinds of [`Abort`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AbortCause {
    /// Its seats were not taken in time.
    Unfilled,
    /// One of its players never saw it start.
    NoShow,
    /// The challenge or the rematch was declined.
    Declined,
    /// Its creator or its players called it off.
    CalledOff,
    /// All its players have left.
    Abandoned,
    /// An admin ended it.
    Admin,
    /// The server could not go on with it.
    Failed,
}

impl AbortCause {
    /// An abort of this kind.
    pub fn because(self, reason: impl std::fmt::Display) -> Abort {
        Abort { cause: self, reason: reason.to_string() }
    }
}

/// How a seat did.
#[derive(Debug, PartialEq)]
pub struct SeatResult {
    /// Which.
    pub seat: Seat,
    /// `None` if it did not finish.
    pub score: Option<i64>,
    /// From 1.
    pub rank: u32,
    /// Before and after, if the match is rated.
    pub ratings: Option<[Rating; 2]>,
}

impl Write {
    /// One with nothing in it yet.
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
            is_patient: false,
        }
    }

    pub(crate) fn label(&self) -> Label {
        // Each of these takes several statements.
        let is_heavy = |change: &Change| {
            matches!(change, Change::Created(_) | Change::Started { .. } | Change::Finished { .. })
        };
        let weight = if self.changes.iter().any(is_heavy) { HEAVY_WEIGHT } else { 1 };
        Label { match_id: self.match_id, is_patient: self.is_patient, weight }
    }

    /// Whether it has nothing but entries and actions.
    pub(crate) fn only_appends(&self) -> bool {
        self.snapshot.is_none()
            && self.reel.is_none()
            && self.usage.is_empty()
            && self.changes.is_empty()
    }

    /// The entry that must be stored already, if it builds on one.
    pub(crate) fn follows(&self) -> Option<Seq> {
        let before_rows = self.rows.first().map(|row| Seq(row.seq.0 - 1));
        before_rows.or(self.snapshot.as_ref().map(|it| it.seq)).filter(|seq| seq.0 > 0)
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
                        "DELETE FROM log_entries WHERE match_id = $1 AND stream = $2 AND seq <= $3";
                    db.run(sql, &[&id, &stream, &int(upto.0)]).await?;
                }
                Change::Transient => {
                    db.run("UPDATE matches SET transient = TRUE WHERE id = $1", &[&id]).await?;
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

/// Stores all but the rows and the actions.
pub(crate) async fn apply(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    lifecycle::begin(db, writes).await?;
    for write in writes.iter() {
        write.apply_singly(db).await?;
    }
    lifecycle::end(db, writes).await?;
    milestones::note(db, writes).await?;
    invitations::settle(db, writes).await
}
