//! Accounts, their passwords and their tokens.

use bastide_protocol::{BotToken, Digest, Player, PlayerId, PlayerKind, api::Profile};
use chrono::TimeDelta;

use crate::names::{login, logins, spellings, unaccented};
use crate::{
    Store,
    column::{PlayerRow, Time, int, millis, now, word},
    db::Db,
};

/// How far back [`Store::shut_out`] looks. It is asked far more often than this.
pub(crate) const SHUT_OUT_WINDOW: TimeDelta = TimeDelta::minutes(5);

/// The most players that a search gives.
const FOUND: usize = 20;
/// No index finds a part of a name, so that is sought among so many.
const SEARCHED_ACCOUNTS: i64 = 2000;

/// A row of `tokens`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TokenId(pub u64);

/// An account, and the token that opened it.
#[derive(Clone, Debug)]
pub struct Login {
    /// Whose it is.
    pub player: Player,
    /// Which of their tokens.
    pub token: TokenId,
    /// Whether it may moderate.
    pub admin: bool,
    /// Whether it is muted, or its owner is.
    pub muted: bool,
    /// Whether it is banned, or its owner is.
    pub banned: bool,
    /// Whether it is a member, or a member's bot.
    pub is_members: bool,
    /// Whether it is that, or a bot of the host's.
    pub is_insider: bool,
}

row! {
    struct LoginRow {
        ..player,
        token: i64,
        admin: bool,
        muted: bool,
        banned: bool,
        is_members: bool,
        is_hosts: bool,
    }
}

macro_rules! login_where {
    ($condition:literal) => {
        concat!(
            "SELECT t.player_id, p.name, p.kind, t.id AS token, p.admin,
                 p.muted OR COALESCE(o.muted, FALSE) AS muted,
                 COALESCE(p.banned_at, o.banned_at) IS NOT NULL AS banned,
                 p.kind = 'member' OR o.id IS NOT NULL AS is_members, p.kind = 'house_bot' OR p.vouched AS is_hosts
             FROM tokens t JOIN players p ON p.id = t.player_id
             LEFT JOIN players o ON o.id = p.owner_id WHERE t.revoked_at IS NULL AND ",
            $condition
        )
    };
}

impl LoginRow {
    fn read(self) -> sqlx::Result<Login> {
        let Self { player, token, admin, muted, banned, is_members, is_hosts } = self;
        Ok(Login {
            player: player.read()?,
            token: TokenId(token as u64),
            admin,
            muted,
            banned,
            is_members,
            is_insider: is_members || is_hosts,
        })
    }
}

async fn add_player(db: &mut Db, name: &str, kind: PlayerKind) -> sqlx::Result<i64> {
    let sql = "INSERT INTO players (name, kind, created_at) VALUES ($1, $2, $3) RETURNING id";
    Ok(db.one::<(i64,)>(sql, &[&name, &word(kind), &now()]).await?.0)
}

/// Makes `guest`, or else a new account, a member. `None` if a member has the name, or one that looks like it.
pub(crate) async fn make_member(
    db: &mut Db,
    guest: Option<&Login>,
    name: &str,
) -> sqlx::Result<Option<i64>> {
    let player = match guest {
        Some(guest) => int(guest.player.id.0),
        None => add_player(db, name, PlayerKind::Guest).await?,
    };
    let sql = "UPDATE players SET name = $2, login = $3, kind = 'member' WHERE id = $1 AND kind = 'guest'";
    match db.run(sql, &[&player, &name, &login(name)]).await {
        Ok(0) => return Ok(None),
        Err(sqlx::Error::Database(refusal)) if refusal.is_unique_violation() => return Ok(None),
        other => other?,
    };
    Ok(crate::name_keys::claim(db, player, name).await?.then_some(player))
}

/// Adds a token, and commits.
pub(crate) async fn add_token(mut db: Db, player: i64, hash: Digest) -> sqlx::Result<Login> {
    let sql = "INSERT INTO tokens (player_id, hash, created_at) VALUES ($1, $2, $3)";
    db.run(sql, &[&player, &hash.to_string(), &now()]).await?;
    let row: LoginRow = db.one(login_where!("t.hash = $1"), &[&hash.to_string()]).await?;
    db.commit().await?;
    row.read()
}

/// Sets a password, and revokes the account's reset link and its tokens other than `keep`.
pub(crate) async fn put_password(
    db: &mut Db,
    player: i64,
    hash: &str,
    keep: Option<TokenId>,
) -> sqlx::Result<()> {
    let sql = "INSERT INTO passwords (player_id, hash) VALUES ($1, $2)
               ON CONFLICT (player_id) DO UPDATE SET hash = excluded.hash";
    db.run(sql, &[&player, &hash]).await?;
    db.run("DELETE FROM account_links WHERE player_id = $1", &[&player]).await?;
    let sql = "UPDATE tokens SET revoked_at = $3
               WHERE player_id = $1 AND id <> $2 AND revoked_at IS NULL";
    db.run(sql, &[&player, &keep.map_or(0, |token| int(token.0)), &now()]).await.map(drop)
}

impl Store {
    /// Makes an account with one token.
    pub async fn sign_up(
        &self,
        name: &str,
        kind: PlayerKind,
        token: Digest,
    ) -> sqlx::Result<Login> {
        let mut db = self.begin().await?;
        let player = add_player(&mut db, name, kind).await?;
        add_token(db, player, token).await
    }

    /// Gives the house bot of this name, which it makes if need be, a token in place of its last.
    pub async fn house_bot(&self, name: &str, token: Digest) -> sqlx::Result<Login> {
        let mut db = self.begin().await?;
        let sql = "SELECT id FROM players WHERE name = $1 AND kind = 'house_bot'";
        let player = match db.first::<(i64,)>(sql, &[&name]).await? {
            Some((player,)) => player,
            None => add_player(&mut db, name, PlayerKind::HouseBot).await?,
        };
        db.run("DELETE FROM tokens WHERE player_id = $1", &[&player]).await?;
        add_token(db, player, token).await
    }

    /// The account of the token with this hash, unless that is revoked.
    pub async fn sign_in(&self, token: Digest) -> sqlx::Result<Option<Login>> {
        let row =
            self.read().await?.first(login_where!("t.hash = $1"), &[&token.to_string()]).await?;
        row.map(LoginRow::read).transpose()
    }

    /// The account of a token as it is now, unless the token has been revoked.
    pub async fn refresh(&self, token: TokenId) -> sqlx::Result<Option<Login>> {
        let row = self.read().await?.first(login_where!("t.id = $1"), &[&int(token.0)]).await?;
        row.map(LoginRow::read).transpose()
    }

    /// `None` if the member's password is no longer the one with `password_hash`.
    pub async fn new_token(
        &self,
        player: PlayerId,
        password_hash: &str,
        token: Digest,
    ) -> sqlx::Result<Option<Login>> {
        let (mut db, player) = (self.begin().await?, int(player.0));
        // An update, so that a change of password waits and then revokes this token too.
        let sql = "UPDATE passwords SET hash = hash WHERE player_id = $1 AND hash = $2";
        match db.run(sql, &[&player, &password_hash]).await? {
            0 => Ok(None),
            _ => add_token(db, player, token).await.map(Some),
        }
    }

    /// Makes `guest` a member, who keeps their token, or else a new account with `token`. `None`
    /// if a member has the name, or one that looks like it.
    pub async fn register(
        &self,
        guest: Option<&Login>,
        name: &str,
        password_hash: &str,
        token: Digest,
    ) -> sqlx::Result<Option<Login>> {
        let mut db = self.begin().await?;
        let Some(player) = make_member(&mut db, guest, name).await? else { return Ok(None) };
        put_password(&mut db, player, password_hash, guest.map(|guest| guest.token)).await?;
        let Some(guest) = guest else { return add_token(db, player, token).await.map(Some) };
        let row: LoginRow = db.one(login_where!("t.id = $1"), &[&int(guest.token.0)]).await?;
        db.commit().await?;
        row.read().map(Some)
    }

    /// The member of this name, in any letter case and Unicode form, and the hash of their password.
    pub async fn member(&self, name: &str) -> sqlx::Result<Option<(PlayerId, String)>> {
        let sql = "SELECT id, hash FROM players JOIN passwords ON player_id = id
                   WHERE login IN ($1, $2, $3, $4) ORDER BY login <> $1, id";
        let [a, b, c, d] = logins(name);
        let row: Option<(i64, String)> = self.read().await?.first(sql, &[&a, &b, &c, &d]).await?;
        Ok(row.map(|(id, hash)| (PlayerId(id.cast_unsigned()), hash)))
    }

    /// Also revokes the member's tokens other than `keep`.
    pub async fn set_password(
        &self,
        player: PlayerId,
        hash: &str,
        keep: Option<TokenId>,
    ) -> sqlx::Result<()> {
        let mut db = self.begin().await?;
        put_password(&mut db, int(player.0), hash, keep).await?;
        db.commit().await
    }

    /// Gives whether the player is a guest.
    pub async fn rename_guest(&self, player: PlayerId, name: &str) -> sqlx::Result<bool> {
        let sql = "UPDATE players SET name = $2 WHERE id = $1 AND kind = 'guest'";
        Ok(self.write().await?.run(sql, &[&int(player.0), &name]).await? > 0)
    }

    /// Adds a token for `owner`'s bot of this name, and the bot if it is new.
    pub async fn bot_token(
        &self,
        owner: PlayerId,
        name: &str,
        token: Digest,
    ) -> sqlx::Result<BotToken> {
        let (mut db, [_, _, composed, decomposed]) = (self.begin().await?, spellings(name));
        let sql = "SELECT name FROM players WHERE owner_id = $1 AND name IN ($2, $3, $4)
                   ORDER BY name <> $2";
        let known = db.first(sql, &[&int(owner.0), &name, &composed, &decomposed]).await?;
        let (name,): (String,) = known.unwrap_or((name.into(),));
        let sql =
            "INSERT INTO players (name, kind, owner_id, created_at) VALUES ($1, 'bot', $2, $3)
                   ON CONFLICT (owner_id, name) WHERE owner_id IS NOT NULL
                   DO UPDATE SET name = excluded.name RETURNING id";
        let (bot,) = db.one(sql, &[&name, &int(owner.0), &now()]).await?;
        let login = add_token(db, bot, token).await?;
        Ok(BotToken { id: login.token.0, bot: login.player, created_at_ms: millis(now()) })
    }

    /// The valid tokens of a member's bots.
    pub async fn bot_tokens(&self, owner: PlayerId) -> sqlx::Result<Vec<BotToken>> {
        row! {
            struct Row {
                ..bot,
                id: i64,
                created_at: Time,
            }
        }
        let sql = "SELECT player_id, t.id, t.created_at, name, kind
                   FROM tokens t JOIN players p ON p.id = player_id
                   WHERE owner_id = $1 AND revoked_at IS NULL ORDER BY t.id";
        let read = |Row { bot, id, created_at: at }| {
            Ok(BotToken { id: id.cast_unsigned(), bot: bot.read()?, created_at_ms: millis(at) })
        };
        self.read().await?.all(sql, &[&int(owner.0)]).await?.into_iter().map(read).collect()
    }

    /// Revokes a token of `player` or of one of their bots. Gives whether there is one.
    pub async fn revoke(&self, player: PlayerId, token: TokenId) -> sqlx::Result<bool> {
        let sql = "UPDATE tokens SET revoked_at = COALESCE(revoked_at, $3) WHERE id = $2 AND EXISTS
                   (SELECT 1 FROM players p WHERE p.id = player_id AND $1 IN (p.id, p.owner_id))";
        Ok(self.write().await?.run(sql, &[&int(player.0), &int(token.0), &now()]).await? > 0)
    }

    /// Who has lately lost the right to be connected: by one token, or by all if it is `None`.
    pub async fn shut_out(&self) -> sqlx::Result<Vec<(PlayerId, Option<TokenId>)>> {
        let sql = "SELECT player_id, id FROM tokens WHERE revoked_at > $1
                   UNION ALL SELECT id, NULL FROM players WHERE banned_at > $1
                   UNION ALL SELECT b.id, NULL FROM players o JOIN players b ON b.owner_id = o.id
                       WHERE o.banned_at > $1";
        let rows: Vec<(i64, Option<i64>)> =
            self.read().await?.all(sql, &[&(now() - SHUT_OUT_WINDOW)]).await?;
        let read = |(player, token): (i64, Option<i64>)| {
            (PlayerId(player.cast_unsigned()), token.map(|token| TokenId(token.cast_unsigned())))
        };
        Ok(rows.into_iter().map(read).collect())
    }

    /// Gives or takes the right to moderate.
    pub async fn set_admin(&self, player: PlayerId, admin: bool) -> sqlx::Result<()> {
        let sql = "UPDATE players SET admin = $2 WHERE id = $1";
        self.write().await?.run(sql, &[&int(player.0), &admin]).await.map(drop)
    }

    /// The member of this name first, then others who have exactly this name.
    pub async fn players_named(&self, name: &str) -> sqlx::Result<Vec<Player>> {
        let sql = "SELECT id AS player_id, name, kind FROM players WHERE id IN (
                       SELECT id FROM players WHERE login IN ($1, $2, $3, $4)
                       UNION ALL SELECT * FROM (SELECT id FROM players
                           WHERE name = $5 AND erased_at IS NULL ORDER BY id DESC LIMIT 20) composed
                       UNION ALL SELECT * FROM (SELECT id FROM players
                           WHERE name = $6 AND erased_at IS NULL ORDER BY id DESC LIMIT 20) decomposed
                       UNION ALL SELECT * FROM (SELECT id FROM players
                           WHERE name = $7 AND erased_at IS NULL ORDER BY id DESC LIMIT 20) typed)
                   ORDER BY login IS NULL, id DESC LIMIT 20";
        let ([a, b, c, d], [_, _, composed, decomposed]) = (logins(name), spellings(name));
        let params: [&dyn crate::db::Param; 7] = [&a, &b, &c, &d, &composed, &decomposed, &name];
        let rows = self.read().await?.all(sql, &params).await?;
        rows.into_iter().map(PlayerRow::read).collect()
    }

    /// Those with exactly this name, then members whose names begin with it, then those among the newest
    /// accounts whose names hold it. Letter case does not count.
    pub async fn search_players(&self, text: &str) -> sqlx::Result<Vec<Player>> {
        let (mut found, sought) = (self.players_named(text).await?, login(text));
        let mut db = self.read().await?;
        let sql = "SELECT id AS player_id, name, kind FROM players WHERE login >= $1
            ORDER BY login LIMIT $2";
        let members: Vec<PlayerRow> = db.all(sql, &[&sought, &(FOUND as i64)]).await?;
        let sql = "SELECT id AS player_id, name, kind FROM players WHERE erased_at IS NULL
            ORDER BY id DESC LIMIT $1";
        let part = unaccented(text);
        for row in members.into_iter().chain(db.all(sql, &[&SEARCHED_ACCOUNTS]).await?) {
            let player = row.read()?;
            if found.len() < FOUND
                && unaccented(&player.name).contains(&part)
                && !found.contains(&player)
            {
                found.push(player);
            }
        }
        Ok(found)
    }

    /// A player with their ratings.
    pub async fn profile(&self, player: PlayerId) -> sqlx::Result<Option<Profile>> {
        row! {
            struct Row {
                ..row,
                owner: Option<i64>,
                at: Time,
                muted: bool,
                banned: bool,
            }
        }
        let sql = "SELECT id AS player_id, name, kind, owner_id AS owner, created_at AS at, muted,
                       banned_at IS NOT NULL AS banned FROM players WHERE id = $1";
        let mut db = self.read().await?;
        let Some(Row { row, owner, at, muted, banned }) = db.first(sql, &[&int(player.0)]).await?
        else {
            return Ok(None);
        };
        let owner = match owner {
            Some(owner) => Some(db.one::<PlayerRow>(sql, &[&owner]).await?.read()?),
            None => None,
        };
        drop(db);
        let (ratings, created_at_ms) = (self.ratings(player).await?, millis(at));
        Ok(Some(Profile { player: row.read()?, owner, created_at_ms, muted, banned, ratings }))
    }
}
