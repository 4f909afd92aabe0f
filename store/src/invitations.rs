//! Invitations, from their offer to their answer. Each is a row of `letters`.
//!
//! An answer is written once. One that follows from a change to the match is written in that change's
//! transaction, so the two never disagree.

use bastide_protocol::{
    Invitation, InvitationKind, InvitationState, InvitationStatus, MatchId, Options, Player,
    PlayerId, Seat,
};
use chrono::{DateTime, TimeDelta};
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    AbortCause, Change, Store, Write,
    column::{Time, int, millis, now, parse, variant, word},
    db::{Db, Param, Raw},
    lifecycle::rows,
};

/// An answer is listed for this long.
const LISTED: TimeDelta = TimeDelta::days(30);

/// An invitation that is to be stored.
pub struct NewInvitation {
    /// How it came about.
    pub kind: InvitationKind,
    /// Who sends it.
    pub from: PlayerId,
    /// Who is asked.
    pub to: PlayerId,
    /// To which match.
    pub match_id: MatchId,
    /// And to which seat.
    pub seat: Option<Seat>,
    /// In milliseconds since 1970.
    pub expires_at_ms: u64,
}

row! {
    struct InvitationRow {
        ..from,
        id: i64,
        how: Option<String>,
        answer: Option<String>,
        to_id: i64,
        to_name: String,
        to_kind: String,
        match_id: String,
        game: String,
        seat: Option<i64>,
        code: Option<String>,
        rematch_of: Option<String>,
        turn_ms: i64,
        options: Json<Options>,
        at: Time,
        expires_at: Option<Time>,
        settled_at: Option<Time>,
    }
}

impl InvitationRow {
    fn read(self) -> sqlx::Result<InvitationStatus> {
        let lapsed_at = self.expires_at.filter(|&at| at <= now());
        let unanswered = lapsed_at.map_or(InvitationState::Offered, |_| InvitationState::Expired);
        let id = PlayerId(self.to_id.cast_unsigned());
        Ok(InvitationStatus {
            id: self.id.cast_unsigned(),
            kind: self.how.map_or(Ok(InvitationKind::Invitation), variant)?,
            state: self.answer.map_or(Ok(unanswered), variant)?,
            from: self.from.read()?,
            to: Player { id, name: self.to_name, kind: variant(self.to_kind)? },
            invitation: Invitation {
                match_id: parse(self.match_id)?,
                game: self.game,
                seat: self.seat.map(|seat| Seat(seat as u32)),
                code: self.code,
                rematch_of: self.rematch_of.map(parse).transpose()?,
                turn_ms: self.turn_ms as u32,
            },
            options: self.options.0,
            sent_at_ms: millis(self.at),
            expires_at_ms: self.expires_at.map(millis),
            settled_at_ms: self.settled_at.or(lapsed_at).map(millis),
        })
    }
}

/// Gives `$answer` to the invitations that are still offered and `$which`. One whose time ran out before
/// `$2` has expired, whatever happens to it afterwards.
macro_rules! answering {
    ($answer:literal, $which:literal) => {
        concat!(
            "UPDATE letters SET answer = CASE WHEN expires_at <= $2 THEN 'expired' ELSE ",
            $answer,
            " END, settled_at = CASE WHEN expires_at <= $2 THEN expires_at ELSE $2 END ",
            $which,
            " AND settled_at IS NULL RETURNING match_id, from_id, to_id"
        )
    };
}

/// Answers the invitations that these writes decide, and adds to each write whom that concerns.
pub(crate) async fn settle(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    let (at, mut settled) = (now(), Vec::<(String, i64, i64)>::new());
    let closed = rows(writes, |_, _, change| match change {
        Change::InvitationClosed { id, answer } => Some((int(*id), word(answer))),
        _ => None,
    });
    let sql = answering!("n.word", "FROM n WHERE letters.id = n.letter");
    settled.extend(db.bulk(("letter bigint, word text", &closed), sql, &[&at]).await?);

    // A bot may be asked for several seats, and a person for one.
    let seated = rows(writes, |id, _, change| {
        let Change::Seated(it, _) = change else { return None };
        Some((id, int(it.player.id.0), it.seat.0, it.player.kind.is_bot()))
    });
    let sql = answering!(
        "CASE WHEN to_id = n.player THEN 'accepted' ELSE 'expired' END",
        "FROM n WHERE match_id = n.game
            AND (seat = n.taken OR (to_id = n.player AND (seat IS NULL OR NOT n.is_bot)))"
    );
    let columns = "game text, player bigint, taken bigint, is_bot boolean";
    settled.extend(db.bulk((columns, &seated), sql, &[&at]).await?);

    let full = rows(writes, |id, _, change| match change {
        Change::Aborted(abort) if abort.cause != AbortCause::Unfilled => {
            Some((id, "cancelled", true))
        }
        Change::Aborted(_) | Change::Finished { .. } => Some((id, "expired", true)),
        Change::Started { .. } => Some((id, "expired", false)),
        _ => None,
    });
    let sql = answering!(
        "n.word",
        "FROM n WHERE match_id = n.game
            AND (n.is_over OR NOT (SELECT open_seats FROM matches m WHERE m.id = n.game))"
    );
    settled.extend(db.bulk(("game text, word text, is_over boolean", &full), sql, &[&at]).await?);

    for write in writes.iter_mut().filter(|_| !settled.is_empty()) {
        let id = write.match_id.to_string();
        let own = settled.iter().filter(|it| it.0 == id).flat_map(|it| [it.1, it.2]);
        let players = Vec::from_iter(own.map(|id| PlayerId(id.cast_unsigned())));
        write.changes.extend((!players.is_empty()).then_some(Change::Answered(players)));
    }
    Ok(())
}

impl Store {
    /// Stores an invitation, unless its match takes no players or its receiver is gone.
    pub async fn invite(&self, new: NewInvitation) -> sqlx::Result<Option<InvitationStatus>> {
        let (mut db, from) = (self.begin().await?, int(new.from.0));
        // The match cannot start or end unseen before this is committed.
        let lock = if matches!(db.raw(), Raw::Postgres(_)) { "FOR SHARE OF m" } else { "" };
        let sql = format!(
            "INSERT INTO letters (to_id, from_id, match_id, seat, kind, at, expires_at)
            SELECT p.id, $2, m.id, $4, $5, $6, $7 FROM players p, matches m
            WHERE p.id = $1 AND p.erased_at IS NULL AND m.id = $3
                AND (m.status = 'waiting' OR (m.status = 'running' AND m.open_seats)) {lock}
            RETURNING id"
        );
        let kind = (new.kind != InvitationKind::Invitation).then(|| word(new.kind));
        let (match_id, seat) = (new.match_id.to_string(), new.seat.map(|seat| int(seat.0)));
        let expires_at = DateTime::from_timestamp_millis(int(new.expires_at_ms));
        let params: [&dyn Param; 7] =
            [&int(new.to.0), &from, &match_id, &seat, &kind, &now(), &expires_at];
        let id: Option<(i64,)> = db.first(AssertSqlSafe(sql), &params).await?;
        let stored = read(&mut db, "l.id = $1", &[&id.map(|it| it.0)]).await?.pop();
        db.commit().await.map(|()| stored)
    }

    /// The invitation with this id.
    pub async fn invitation(&self, id: u64) -> sqlx::Result<Option<InvitationStatus>> {
        Ok(read(&mut self.read().await?, "l.id = $1", &[&int(id)]).await?.pop())
    }

    /// Whether an invitation of a player to this match, and to this seat, is offered.
    pub async fn is_invited(
        &self,
        to: PlayerId,
        match_id: MatchId,
        seat: Option<Seat>,
    ) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM letters WHERE match_id = $1 AND to_id + 0 = $2
            AND COALESCE(seat, -1) = $3 AND settled_at IS NULL AND (expires_at > $4) IS NOT FALSE";
        let seat = seat.map_or(-1, |seat| int(seat.0));
        let params: [&dyn Param; 4] = [&match_id.to_string(), &int(to.0), &seat, &now()];
        Ok(self.read().await?.first::<(bool,)>(sql, &params).await?.is_some())
    }

    /// Those to and from a player that have no answer, and the latest that have. Newest first.
    pub async fn invitations(&self, player: PlayerId) -> sqlx::Result<Vec<InvitationStatus>> {
        let part = |side, which| {
            format!(
                "SELECT * FROM (SELECT id FROM letters
                    WHERE {side} = $1 AND match_id IS NOT NULL AND {which}) part"
            )
        };
        let [open, answered] = [
            "settled_at IS NULL ORDER BY id DESC LIMIT 500",
            "settled_at > $2 ORDER BY settled_at DESC LIMIT 50",
        ];
        let parts = ["to_id", "from_id"].map(|side| [part(side, open), part(side, answered)]);
        let condition = format!("l.id IN ({})", parts.as_flattened().join(" UNION ALL "));
        read(&mut self.read().await?, &condition, &[&int(player.0), &(now() - LISTED)]).await
    }

    /// Answers an invitation that is still offered, and leaves its match alone.
    pub async fn answer_invitation(&self, id: u64, answer: InvitationState) -> sqlx::Result<()> {
        let sql = answering!("$3", "WHERE id = $1 AND match_id IS NOT NULL");
        let params: [&dyn Param; 3] = [&int(id), &now(), &word(answer)];
        self.write().await?.all::<(String, i64, i64)>(sql, &params).await.map(drop)
    }
}

async fn read(
    db: &mut Db,
    condition: &str,
    params: &[&dyn Param],
) -> sqlx::Result<Vec<InvitationStatus>> {
    let sql = format!(
        "SELECT l.id, l.kind AS how, l.answer, l.from_id AS player_id, f.name, f.kind, l.to_id,
            t.name AS to_name, t.kind AS to_kind, l.match_id, m.game, l.seat, x.code, m.rematch_of,
            m.turn_ms, m.options, l.at, l.expires_at, l.settled_at
        FROM letters l JOIN players f ON f.id = l.from_id JOIN players t ON t.id = l.to_id
        JOIN matches m ON m.id = l.match_id JOIN match_secrets x ON x.match_id = l.match_id
        WHERE {condition} ORDER BY l.id DESC"
    );
    db.all(AssertSqlSafe(sql), params).await?.into_iter().map(InvitationRow::read).collect()
}
