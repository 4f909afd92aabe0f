//! Chat and letters.

use bastide_protocol::{ChatLine, Content, Invitation, Letter, MatchId, Player, PlayerId, Seat};

use crate::{
    Store,
    column::{Time, int, millis, now, parse},
};

/// How many of a chat's latest lines a new follower gets.
const CHAT_HISTORY: i64 = 100;

row! {
    struct ChatRow {
        ..from,
        id: i64,
        text: String,
        at: Time,
    }
}

row! {
    struct LetterRow {
        ..from,
        id: i64,
        at: Time,
        text: Option<String>,
        match_id: Option<String>,
        game: Option<String>,
        seat: Option<i64>,
        code: Option<String>,
        rematch_of: Option<String>,
        turn_ms: Option<i64>,
    }
}

impl LetterRow {
    fn read(self) -> sqlx::Result<Letter> {
        let content = match self.match_id.zip(self.game) {
            None => Content::Text(self.text.unwrap_or_default()),
            Some((match_id, game)) => Content::Invitation(Invitation {
                match_id: parse(match_id)?,
                game,
                seat: self.seat.map(|seat| Seat(seat as u32)),
                code: self.code,
                rematch_of: self.rematch_of.map(parse).transpose()?,
                turn_ms: self.turn_ms.unwrap_or_default() as u32,
            }),
        };
        Ok(Letter { id: self.id as u64, from: self.from.read()?, at_ms: millis(self.at), content })
    }
}

impl Store {
    /// Stores a line of chat.
    pub async fn say(
        &self,
        match_id: MatchId,
        from: Player,
        text: String,
        nearby: bool,
    ) -> sqlx::Result<ChatLine> {
        let sql = "INSERT INTO chat (match_id, player_id, text, at, nearby)
                   VALUES ($1, $2, $3, $4, $5) RETURNING id";
        let (at, mut db) = (now(), self.write().await?);
        let (id,): (i64,) =
            db.one(sql, &[&match_id.to_string(), &int(from.id.0), &text, &at, &nearby]).await?;
        Ok(ChatLine { id: id as u64, match_id, from, text, at_ms: millis(at) })
    }

    /// The latest lines that the whole match heard, oldest first.
    pub async fn chat(&self, match_id: MatchId) -> sqlx::Result<Vec<ChatLine>> {
        let sql = "SELECT c.id, player_id, name, kind, text, at
                   FROM chat c JOIN players p ON p.id = player_id
                   WHERE match_id = $1 AND NOT nearby ORDER BY c.id DESC LIMIT $2";
        let rows = self.read().await?.all(sql, &[&match_id.to_string(), &CHAT_HISTORY]).await?;
        let read = |ChatRow { id, from, text, at }| {
            Ok(ChatLine { id: id as u64, match_id, from: from.read()?, text, at_ms: millis(at) })
        };
        rows.into_iter().rev().map(read).collect()
    }

    /// Keeps a letter, unless `to` does not exist, is erased, or already holds `most` from this sender.
    pub async fn post_letter(
        &self,
        from: Player,
        to: PlayerId,
        content: Content,
        most: u32,
    ) -> sqlx::Result<Option<Letter>> {
        let (text, invitation) = match &content {
            Content::Invitation(invitation) => (None, Some(invitation)),
            Content::Text(text) => (Some(text.clone()), None),
            _ => (None, None),
        };
        let match_id = invitation.map(|invitation| invitation.match_id.to_string());
        let seat = invitation.and_then(|invitation| invitation.seat).map(|seat| int(seat.0));
        let sql = "INSERT INTO letters (to_id, from_id, text, match_id, seat, at)
                   SELECT id, $2, $3, $4, $5, $6 FROM players WHERE id = $1 AND erased_at IS NULL
                   AND (SELECT count(*) FROM letters WHERE to_id = $1 AND from_id = $2) < $7
                   RETURNING id";
        let (at, mut db) = (now(), self.write().await?);
        let (to, sender, most) = (int(to.0), int(from.id.0), int(most));
        let id: Option<(i64,)> =
            db.first(sql, &[&to, &sender, &text, &match_id, &seat, &at, &most]).await?;
        Ok(id.map(|(id,)| Letter { id: id as u64, from, at_ms: millis(at), content }))
    }

    /// A player's oldest letters, without the invitations that can no longer be accepted.
    pub async fn letters(&self, to: PlayerId) -> sqlx::Result<Vec<Letter>> {
        let sql = "SELECT l.id, l.from_id AS player_id, p.name, p.kind, l.at, l.text, l.match_id,
                       m.game, l.seat, x.code, m.rematch_of, m.turn_ms
                   FROM letters l JOIN players p ON p.id = l.from_id
                   LEFT JOIN matches m ON m.id = l.match_id
                   LEFT JOIN match_secrets x ON x.match_id = l.match_id
                   WHERE l.to_id = $1 AND (l.match_id IS NULL OR (
                       (m.status = 'waiting' OR (m.status = 'running' AND m.open_seats))
                       AND NOT EXISTS (SELECT 1 FROM seats s WHERE s.match_id = l.match_id
                           AND (s.seat = l.seat OR (l.seat IS NULL AND s.player_id = $1)))))
                   ORDER BY l.id LIMIT 500";
        let rows = self.read().await?.all(sql, &[&int(to.0)]).await?;
        rows.into_iter().map(LetterRow::read).collect()
    }

    /// Deletes a letter that its receiver has dealt with.
    pub async fn dismiss(&self, to: PlayerId, letter: u64) -> sqlx::Result<()> {
        let sql = "DELETE FROM letters WHERE to_id = $1 AND id = $2";
        self.write().await?.run(sql, &[&int(to.0), &int(letter)]).await.map(drop)
    }
}
