//! Notes when each player first took the steps of the newcomers' funnel, in the commit that holds the step.

use crate::{Change, Write, db::Db, lifecycle::rows};

/// It reads only the seats that have changed, and passes over the players who have taken every step.
const NOTE: &str = "INSERT INTO milestones
        (player_id, asked_at, started_at, moved_at, finished_at, finished_again_at, finished_seat)
    SELECT h.player_id, min(COALESCE(h.seated_at, h.created_at)),
        min(CASE WHEN h.seated_at > h.started_at THEN h.seated_at ELSE h.started_at END),
        min(h.first_move_at), min(h.finished_at),
        CASE WHEN count(DISTINCT h.match_id || h.seat) FILTER (WHERE h.finished_at IS NOT NULL) > 1
            THEN max(h.finished_at) END,
        min(h.match_id || h.seat) FILTER (WHERE h.finished_at IS NOT NULL)
    FROM n CROSS JOIN seat_history h
    WHERE h.match_id = n.id AND h.seat BETWEEN n.low AND n.high
        AND (SELECT finished_again_at FROM milestones k WHERE k.player_id = h.player_id) IS NULL
        AND (SELECT erased_at FROM players p WHERE p.id = h.player_id) IS NULL
    GROUP BY h.player_id ORDER BY h.player_id
    ON CONFLICT (player_id) DO UPDATE SET asked_at = COALESCE(milestones.asked_at, excluded.asked_at),
        started_at = COALESCE(milestones.started_at, excluded.started_at),
        moved_at = COALESCE(milestones.moved_at, excluded.moved_at),
        finished_at = COALESCE(milestones.finished_at, excluded.finished_at),
        finished_seat = COALESCE(milestones.finished_seat, excluded.finished_seat),
        finished_again_at = COALESCE(milestones.finished_again_at, excluded.finished_again_at,
            CASE WHEN milestones.finished_seat <> excluded.finished_seat THEN excluded.finished_at END)";

/// Call it once the changes of `writes` are stored.
pub(crate) async fn note(db: &mut Db, writes: &[&mut Write]) -> sqlx::Result<()> {
    let seats = rows(writes, |id, _, change| match change {
        Change::Seated(occupant, _) => Some((id, occupant.seat.0, occupant.seat.0)),
        Change::Moved(seat) | Change::Retired { seat, .. } => Some((id, seat.0, seat.0)),
        Change::Started { .. } | Change::Finished { .. } | Change::Aborted(_) => {
            Some((id, 0, u32::MAX))
        }
        _ => None,
    });
    db.bulk::<()>(("id text, low bigint, high bigint", &seats), NOTE, &[]).await.map(drop)
}
