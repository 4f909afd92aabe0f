//! The ways in besides an open registration: links from an admin, and an OpenID provider.

use std::time::Duration;

use bastide_protocol::{
    Digest, PlayerId,
    api::{InvitationLink, IssuedLink, LinkInfo, LinkKind},
};

use crate::{
    Login, Store,
    column::{Time, int, millis, now},
    db::Db,
    players::{add_token, make_member, put_password},
    secret::{self, Secret},
};

/// In place of the hash, for a member who has no password. It is the hash of nothing.
pub const NO_PASSWORD: &str = "!";

/// Whom an OpenID provider knows someone as.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    /// The provider.
    pub issuer: String,
    /// Its id for them.
    pub subject: String,
}

/// Someone who is to become a member.
pub struct Applicant<'a> {
    /// The guest that they have been, whose history they keep.
    pub guest: Option<&'a Login>,
    /// Their name.
    pub name: &'a str,
    /// That of their password, or [`NO_PASSWORD`].
    pub password_hash: &'a str,
    /// The hash of the invitation link that they use up.
    pub invitation: Option<Digest>,
    /// How they sign in at a provider.
    pub identity: Option<&'a Identity>,
}

/// Why an applicant has not become a member. Nothing has changed.
pub enum NotAdmitted {
    /// The link is unknown, used up or expired.
    Link,
    /// A member has the name, or one that looks like it.
    Name,
    /// A member has the identity.
    Identity,
}

async fn attach(
    db: &mut Db,
    player: i64,
    Identity { issuer, subject }: &Identity,
) -> sqlx::Result<bool> {
    let sql =
        "INSERT INTO identities (issuer, subject, player_id, created_at) VALUES ($1, $2, $3, $4)
               ON CONFLICT DO NOTHING";
    Ok(db.run(sql, &[issuer, subject, &player, &now()]).await? > 0)
}

impl Store {
    /// Makes a link that sets `player`'s password, in place of any earlier one, or else one that makes
    /// members. Gives its id too.
    pub async fn issue_link(
        &self,
        player: Option<PlayerId>,
        note: &str,
        uses: u32,
        life: Duration,
    ) -> sqlx::Result<(u64, IssuedLink)> {
        let (secret, expires_at) = (Secret(hex::encode(secret::random::<20>())), now() + life);
        let (mut db, player) = (self.begin().await?, player.map(|it| int(it.0)));
        let sql =
            "DELETE FROM account_links WHERE player_id = $1 OR expires_at <= $2 OR uses_left = 0";
        db.run(sql, &[&player, &now()]).await?;
        let sql = "INSERT INTO account_links (hash, player_id, note, uses_left, expires_at)
                   VALUES ($1, $2, $3, $4, $5) RETURNING id";
        let hash = secret.hash().to_string();
        let (id,): (i64,) = db.one(sql, &[&hash, &player, &note, &int(uses), &expires_at]).await?;
        db.commit().await?;
        let path = format!("/{}#{}", if player.is_some() { "reset" } else { "join" }, secret.0);
        Ok((id as u64, IssuedLink { path, expires_at_ms: millis(expires_at) }))
    }

    /// The link with this hash, if it still works.
    pub async fn link(&self, hash: Digest) -> sqlx::Result<Option<LinkInfo>> {
        let sql = "SELECT p.name FROM account_links l LEFT JOIN players p ON p.id = l.player_id
                   WHERE hash = $1 AND uses_left > 0 AND expires_at > $2";
        let row = self.read().await?.first(sql, &[&hash.to_string(), &now()]).await?;
        Ok(row.map(|(name,): (Option<String>,)| LinkInfo {
            kind: if name.is_some() { LinkKind::Reset } else { LinkKind::Invitation },
            name,
        }))
    }

    /// The newest 1,000 invitation links that still work.
    pub async fn invitation_links(&self) -> sqlx::Result<Vec<InvitationLink>> {
        let sql = "SELECT id, note, uses_left, expires_at FROM account_links
                   WHERE player_id IS NULL AND uses_left > 0 AND expires_at > $1 ORDER BY id DESC LIMIT 1000";
        let read = |(id, note, uses, expires_at): (i64, String, i64, Time)| InvitationLink {
            id: id as u64,
            note,
            uses_left: uses as u32,
            expires_at_ms: millis(expires_at),
        };
        Ok(self.read().await?.all(sql, &[&now()]).await?.into_iter().map(read).collect())
    }

    /// Gives whether there was such a link.
    pub async fn withdraw_link(&self, id: u64) -> sqlx::Result<bool> {
        Ok(self.write().await?.run("DELETE FROM account_links WHERE id = $1", &[&int(id)]).await?
            > 0)
    }

    /// Makes a member with a new `token`.
    pub async fn admit(
        &self,
        applicant: Applicant<'_>,
        token: Digest,
    ) -> sqlx::Result<Result<Login, NotAdmitted>> {
        let mut db = self.begin().await?;
        let sql = "UPDATE account_links SET uses_left = uses_left - 1
                   WHERE hash = $1 AND player_id IS NULL AND uses_left > 0 AND expires_at > $2 RETURNING id, note";
        let mut link: Option<(i64, String)> = None;
        if let Some(hash) = applicant.invitation {
            link = db.first(sql, &[&hash.to_string(), &now()]).await?;
            if link.is_none() {
                return Ok(Err(NotAdmitted::Link));
            }
        }
        let Some(player) = make_member(&mut db, applicant.guest, applicant.name).await? else {
            return Ok(Err(NotAdmitted::Name));
        };
        if let Some(identity) = applicant.identity
            && !attach(&mut db, player, identity).await?
        {
            return Ok(Err(NotAdmitted::Identity));
        }
        if let Some((id, note)) = link {
            let sql = "INSERT INTO invitees (player_id, link_id, note) VALUES ($1, $2, $3)";
            db.run(sql, &[&player, &id, &note]).await?;
        }
        put_password(&mut db, player, applicant.password_hash, None).await?;
        add_token(db, player, token).await.map(Ok)
    }

    /// Uses a reset link up: sets the password, and leaves the member `token` alone.
    pub async fn reset_password(
        &self,
        link: Digest,
        password_hash: &str,
        token: Digest,
    ) -> sqlx::Result<Option<Login>> {
        let mut db = self.begin().await?;
        let sql = "DELETE FROM account_links WHERE hash = $1 AND player_id IS NOT NULL AND expires_at > $2
                   RETURNING player_id";
        let Some((player,)) = db.first(sql, &[&link.to_string(), &now()]).await? else {
            return Ok(None);
        };
        put_password(&mut db, player, password_hash, None).await?;
        add_token(db, player, token).await.map(Some)
    }

    /// Gives the member with this identity a new `token`.
    pub async fn sign_in_as(
        &self,
        identity: &Identity,
        token: Digest,
    ) -> sqlx::Result<Option<Login>> {
        let mut db = self.begin().await?;
        let sql = "SELECT player_id FROM identities WHERE issuer = $1 AND subject = $2";
        match db.first(sql, &[&identity.issuer, &identity.subject]).await? {
            Some((player,)) => add_token(db, player, token).await.map(Some),
            None => Ok(None),
        }
    }

    /// Lets a member sign in with this identity, in place of any other at its provider. `false` if it is
    /// another member's.
    pub async fn attach_identity(
        &self,
        player: PlayerId,
        identity: &Identity,
    ) -> sqlx::Result<bool> {
        let (mut db, player) = (self.begin().await?, int(player.0));
        let sql = "DELETE FROM identities WHERE player_id = $1 AND issuer = $2";
        db.run(sql, &[&player, &identity.issuer]).await?;
        if !attach(&mut db, player, identity).await? {
            return Ok(false);
        }
        db.commit().await.map(|()| true)
    }

    /// Whether a player has a password, and whether they have an identity at `issuer`.
    pub async fn ways_in(&self, player: PlayerId, issuer: &str) -> sqlx::Result<(bool, bool)> {
        let sql = "SELECT EXISTS (SELECT 1 FROM passwords WHERE player_id = $1 AND hash <> $2),
                       EXISTS (SELECT 1 FROM identities WHERE player_id = $1 AND issuer = $3)";
        self.read().await?.one(sql, &[&int(player.0), &NO_PASSWORD, &issuer]).await
    }

    /// Has a server for members only let in the bot whose token the host holds.
    pub async fn vouch_for(&self, token: Digest) -> sqlx::Result<()> {
        let sql = "UPDATE players SET vouched = TRUE
                   WHERE id = (SELECT player_id FROM tokens WHERE hash = $1) AND kind = 'bot' AND NOT vouched";
        self.write().await?.run(sql, &[&token.to_string()]).await.map(drop)
    }
}
