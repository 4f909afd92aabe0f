//! Chat and letters.

use bastide_protocol::{
    Audience, ChatLine, Content, Invitation, Letter, MatchId, Player, PlayerId, Seat,
};

use crate::{
    Store,
    column::{Time, int, millis, now, parse},
};

/// How many of a chat's latest lines a new follower gets.
const CHAT_HISTORY: i64 = 100;
/// They are sought among so many, since in a city most were said out of earshot.
const CHAT_SEARCHED: i64 = 5000;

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
        audience: &Audience,
    ) -> sqlx::Result<ChatLine> {
        let sql = "INSERT INTO chat (match_id, player_id, text, at, nearby, hearers)
            VALUES ($1, $2, $3, $4, $5, $6) RETURNING id";
        let hearers = match audience {
            Audience::Seats(all) => {
                Some(all.iter().fold(" ".into(), |to, it| format!("{to}{it} ")))
            }
            _ => None::<String>,
        };
        let (at, nearby, mut db) = (now(), *audience != Audience::Everyone, self.write().await?);
        let (id,): (i64,) = db
            .one(sql, &[&match_id.to_string(), &int(from.id.0), &text, &at, &nearby, &hearers])
            .await?;
        Ok(ChatLine { id: id as u64, match_id, from, text, at_ms: millis(at) })
    }

    /// The latest lines that a seat or a spectator heard, oldest first.
    pub async fn chat(&self, match_id: MatchId, seat: Option<Seat>) -> sqlx::Result<Vec<ChatLine>> {
        let sql = "SELECT c.id, player_id, name, kind, text, at
            FROM (SELECT * FROM chat WHERE match_id = $1 ORDER BY id DESC LIMIT $4) c
            JOIN players p ON p.id = player_id
            WHERE NOT nearby OR hearers LIKE $3 ORDER BY c.id DESC LIMIT $2";
        let (id, heard) = (match_id.to_string(), seat.map(|seat| format!("% {seat} %")));
        let rows =
            self.read().await?.all(sql, &[&id, &CHAT_HISTORY, &heard, &CHAT_SEARCHED]).await?;
        let read = |ChatRow { id, from, text, at }| {
            Ok(ChatLine { id: id as u64, match_id, from: from.read()?, text, at_ms: millis(at) })
        };
        rows.into_iter().rev().map(read).collect()
    }

    /// How many letters and invitations from one player wait for another.
    pub async fn letters_waiting(&self, from: PlayerId, to: PlayerId) -> sqlx::Result<u32> {
        let sql = "SELECT count(*) FROM letters WHERE to_id = $1 AND from_id = $2
            AND settled_at IS NULL AND (expires_at > $3) IS NOT FALSE";
        let (count,): (i64,) =
            self.read().await?.one(sql, &[&int(to.0), &int(from.0), &now()]).await?;
        Ok(count as u32)
    }

    /// Keeps a letter, unless `to` does not exist or is erased.
    pub async fn post_letter(
        &self,
        from: Player,
        to: PlayerId,
        text: String,
    ) -> sqlx::Result<Option<Letter>> {
        let sql = "INSERT INTO letters (to_id, from_id, text, at)
            SELECT id, $2, $3, $4 FROM players WHERE id = $1 AND erased_at IS NULL RETURNING id";
        let (at, mut db) = (now(), self.write().await?);
        let id: Option<(i64,)> = db.first(sql, &[&int(to.0), &int(from.id.0), &text, &at]).await?;
        let content = Content::Text(text);
        Ok(id.map(|(id,)| Letter { id: id as u64, from, at_ms: millis(at), content }))
    }

    /// A player's oldest letters, with the invitations that are still offered.
    pub async fn letters(&self, to: PlayerId) -> sqlx::Result<Vec<Letter>> {
        let sql = "SELECT l.id, l.from_id AS player_id, p.name, p.kind, l.at, l.text, l.match_id,
                       m.game, l.seat, x.code, m.rematch_of, m.turn_ms
                   FROM letters l JOIN players p ON p.id = l.from_id
                   LEFT JOIN matches m ON m.id = l.match_id
                   LEFT JOIN match_secrets x ON x.match_id = l.match_id
                   WHERE l.to_id = $1 AND l.settled_at IS NULL AND (l.expires_at > $2) IS NOT FALSE
            ORDER BY l.id LIMIT 500";
        let rows = self.read().await?.all(sql, &[&int(to.0), &now()]).await?;
        rows.into_iter().map(LetterRow::read).collect()
    }

    /// Deletes a letter that its receiver has dealt with, unless it is an invitation.
    pub async fn dismiss(&self, to: PlayerId, letter: u64) -> sqlx::Result<()> {
        let sql = "DELETE FROM letters WHERE to_id = $1 AND id = $2 AND match_id IS NULL";
        self.write().await?.run(sql, &[&int(to.0), &int(letter)]).await.map(drop)
    }
}
