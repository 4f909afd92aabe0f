//! Signing up and in, passwords and bots' tokens.

pub mod admin;
pub(crate) mod admission;
pub(crate) mod names;
pub(crate) mod oidc;
pub(crate) mod password;

use std::sync::Arc;

use bastide_protocol::{
    Player, PlayerId, PlayerKind, Reason, Rejection, Reply,
    api::{Profile, SanctionKind},
};
use bastide_store::names::{login, look_alike_keys};
use bastide_store::{ERASED, Login, NO_PASSWORD, Payer, Store, TokenId, rejection, secret::Secret};

use crate::{
    matches::{
        Matches,
        presence::Account,
        request::{MatchAction, MatchRequest},
        responder::Responder,
    },
    ops::{Ops, addresses::Caller, shares::Shares, text},
};

const TOKENS_PER_MEMBER: usize = 100;

/// An account that has been opened, with its token if that is new.
pub(crate) type Opened = (Login, Option<Secret>);

fn revoked() -> Rejection {
    Reason::BadCredentials
        .because("this sign-in has ended: its token is unknown, or has been revoked")
}

pub(crate) fn members_only() -> Rejection {
    Reason::NotSignedIn.because("this server is for its members; sign in first")
}

fn wrong_password() -> Rejection {
    Reason::BadCredentials.because("the name or the password is wrong")
}

fn name_taken() -> Rejection {
    Reason::Taken.because("a member has that name already, or one that looks like it")
}

fn is_reserved(name: &str) -> bool {
    look_alike_keys(name).contains(&look_alike_keys(ERASED)[0])
}

pub(crate) struct Accounts {
    ops: Arc<Ops>,
    store: Store,
    matches: Arc<Matches>,
}

impl Accounts {
    pub fn new(ops: Arc<Ops>, store: Store, matches: Arc<Matches>) -> Arc<Self> {
        Arc::new(Self { ops, store, matches })
    }

    /// What a muted or banned player is told.
    async fn sanctioned(&self, player: PlayerId, kind: SanctionKind) -> Rejection {
        let terms = self.store.sanction(player, kind).await.unwrap_or_default();
        let what = if kind == SanctionKind::Ban { "banned this account" } else { "muted you" };
        let until =
            terms.until_ms.and_then(|ms| chrono::DateTime::from_timestamp_millis(ms as i64));
        let until = until.map(|it| it.format(" until %F %R UTC").to_string()).unwrap_or_default();
        let colon = if terms.reason.is_empty() { "" } else { ": " };
        Reason::Forbidden.because(format_args!("an admin has {what}{until}{colon}{}", terms.reason))
    }

    async fn welcome(&self, login: Option<Login>) -> Result<Login, Rejection> {
        let login = login.ok_or_else(revoked)?;
        if login.banned {
            Err(self.sanctioned(login.player.id, SanctionKind::Ban).await)
        } else if self.ops.config.is_members_only() && !login.is_insider {
            Err(Reason::Forbidden.because("this server is for its members and their bots"))
        } else {
            Ok(login)
        }
    }

    /// The sender under their present name, if they may now put words before others: a name is such a
    /// word too.
    pub async fn writer(&self, who: &Account) -> Result<Player, Rejection> {
        self.ops.rates.messages.spend(who.payer())?;
        let login = self.current(who).await?;
        if login.muted {
            return Err(self.sanctioned(login.player.id, SanctionKind::Mute).await);
        }
        Ok(login.player)
    }

    /// The account as it is now. Rights are read when they are used, so a change needs no new
    /// connection.
    pub async fn current(&self, who: &Account) -> Result<Login, Rejection> {
        self.welcome(self.store.refresh(who.token).await.map_err(rejection)?).await
    }

    /// The same, if it is an admin's.
    pub async fn admin(&self, who: &Account) -> Result<Login, Rejection> {
        let login = self.current(who).await?;
        if login.admin {
            Ok(login)
        } else {
            Err(Reason::Forbidden.because("only an admin may do that"))
        }
    }

    pub async fn profile(&self, player: PlayerId) -> Result<Profile, Rejection> {
        let profile = self.store.profile(player).await.map_err(rejection)?;
        profile.ok_or_else(|| Reason::NotFound.because("there is no such player"))
    }

    pub async fn sign_up(
        &self,
        from: Caller,
        name: &str,
        is_bot: bool,
    ) -> Result<Opened, Rejection> {
        let (name, open) = (names::legible(name)?, &self.ops.config.accounts);
        let kind = match is_bot {
            true if open.bots => PlayerKind::Bot,
            false if open.guests => PlayerKind::Guest,
            true => return Err(Reason::Forbidden.because("here a bot needs a token from a member")),
            false => return Err(Reason::Forbidden.because("this server takes no guests")),
        };
        self.ops.rates.sign_ups.spend(&from.address.into())?;
        if kind == PlayerKind::Guest {
            self.check_name_is_free(name).await?;
        }
        let (name, token) = (names::valid(name)?, Secret::token());
        Ok((self.store.sign_up(name, kind, token.hash()).await.map_err(rejection)?, Some(token)))
    }

    fn password_queue(&self, from: Caller) -> (&Shares, Payer) {
        (&self.ops.shares, self.ops.shares.payer(from.address, None))
    }

    /// It comes before [`names::valid`], so that a member's name with something hidden in it is `taken`.
    async fn check_name_is_free(&self, name: &str) -> Result<(), Rejection> {
        let is_taken = self.store.is_name_taken(name).await.map_err(rejection)?;
        if is_taken || is_reserved(name) { Err(name_taken()) } else { Ok(()) }
    }

    pub async fn sign_in(&self, from: Caller, token: Secret) -> Result<Login, Rejection> {
        let login =
            self.welcome(self.store.sign_in(token.hash()).await.map_err(rejection)?).await?;
        if login.is_members {
            from.require_secure()?;
        }
        Ok(login)
    }

    pub async fn rename(&self, who: &Account, name: &str) -> Result<Login, Rejection> {
        let name = names::legible(name)?;
        self.writer(who).await?;
        if who.player.kind == PlayerKind::Guest {
            self.check_name_is_free(name).await?;
        }
        names::valid(name)?;
        if !self.store.rename_guest(who.player.id, name).await.map_err(rejection)? {
            return Err(Reason::Forbidden.because("only a guest can change their name"));
        }
        self.current(who).await
    }

    async fn check_may_rename(&self, guest: Option<&Login>, name: &str) -> Result<(), Rejection> {
        match guest.filter(|guest| guest.muted && guest.player.name != name) {
            Some(guest) => Err(self.sanctioned(guest.player.id, SanctionKind::Mute).await),
            None => Ok(()),
        }
    }

    pub async fn register(
        &self,
        from: Caller,
        who: Option<&Account>,
        name: &str,
        password: String,
    ) -> Result<Opened, Rejection> {
        if !self.ops.config.accounts.registration {
            return Err(Reason::Forbidden.because("registration is closed on this server"));
        }
        from.require_secure()?;
        let name = names::legible(name)?;
        let guest = match who {
            Some(who) => Some(self.current(who).await?),
            None => None,
        };
        let guest = guest.filter(|login| login.player.kind == PlayerKind::Guest);
        self.check_may_rename(guest.as_ref(), name).await?;
        self.ops.rates.passwords_from.spend(&from.address.into())?;
        self.check_name_is_free(name).await?;
        names::valid(name)?;
        let (hash, token) =
            (password::hash(self.password_queue(from), password).await?, Secret::token());
        let login = self.store.register(guest.as_ref(), name, &hash, token.hash()).await;
        Ok((login.map_err(rejection)?.ok_or_else(name_taken)?, guest.is_none().then_some(token)))
    }

    /// The member whose password this is, and its hash. Where members' names are public, an unknown
    /// one is refused without the pretence of hashing.
    async fn member(
        &self,
        from: Caller,
        name: &str,
        password: String,
    ) -> Result<(PlayerId, String), Rejection> {
        from.require_secure()?;
        let name = text::name(name).map_err(|_| wrong_password())?;
        self.ops.rates.passwords_from.spend(&from.address.into())?;
        self.ops.rates.passwords_for.spend(&login(name))?;
        let member =
            self.store.member(name).await.map_err(rejection)?.filter(|it| it.1 != NO_PASSWORD);
        if member.is_none() && self.ops.config.is_members_only() {
            password::hash(self.password_queue(from), "takes as long".into()).await?;
        }
        let (player, hash) = member.ok_or_else(wrong_password)?;
        password::verify(self.password_queue(from), password, hash.clone())
            .await?
            .then_some((player, hash))
            .ok_or_else(wrong_password)
    }

    pub async fn log_in(
        &self,
        from: Caller,
        name: &str,
        password: String,
    ) -> Result<Opened, Rejection> {
        let ((player, hash), token) = (self.member(from, name, password).await?, Secret::token());
        let login = self.store.new_token(player, &hash, token.hash()).await.map_err(rejection)?;
        Ok((self.welcome(Some(login.ok_or_else(wrong_password)?)).await?, Some(token)))
    }

    async fn as_member(&self, who: &Account) -> Result<Login, Rejection> {
        let login = self.current(who).await?;
        if login.player.kind != PlayerKind::Member {
            return Err(Reason::Forbidden.because("that is for members; register first"));
        }
        Ok(login)
    }

    pub async fn change_password(
        &self,
        from: Caller,
        who: &Account,
        old: String,
        new: String,
    ) -> Result<(), Rejection> {
        let (player, _) = self.member(from, &self.as_member(who).await?.player.name, old).await?;
        let hash = password::hash(self.password_queue(from), new).await?;
        self.store.set_password(player, &hash, Some(who.token)).await.map_err(rejection)
    }

    pub async fn create_token(
        &self,
        from: Caller,
        who: &Account,
        bot: &str,
    ) -> Result<Reply, Rejection> {
        from.require_secure()?;
        let (bot, owner) = (names::valid(bot)?, self.as_member(who).await?.player.id);
        self.writer(who).await?;
        if self.store.bot_tokens(owner).await.map_err(rejection)?.len() >= TOKENS_PER_MEMBER {
            let why =
                format_args!("a member may have {TOKENS_PER_MEMBER} tokens; revoke one first");
            return Err(Reason::Limit.because(why));
        }
        let secret = Secret::token();
        let token = self.store.bot_token(owner, bot, secret.hash()).await.map_err(rejection)?;
        Ok(Reply::Token { token, secret: secret.0 })
    }

    pub async fn revoke(&self, who: &Account, token: TokenId) -> Result<(), Rejection> {
        let found = self.store.revoke(who.player.id, token).await.map_err(rejection)?;
        found.then_some(()).ok_or_else(|| Reason::NotFound.because("you have no such token"))
    }

    /// Erases an account at its owner's wish, who must give its password if it has one.
    pub async fn erase_own(
        &self,
        from: Caller,
        login: &Login,
        password: Option<String>,
    ) -> Result<(), Rejection> {
        if login.player.kind.is_bot() && login.is_insider {
            return Err(Reason::Forbidden.because("a bot is erased with its owner, or by an admin"));
        } else if login.admin {
            return Err(
                Reason::Forbidden.because("an admin is erased by another admin, or by the host")
            );
        } else if login.muted {
            // It would end the mute, and delete what led to it.
            return Err(Reason::Forbidden
                .because("while you are muted, only an admin can erase your account"));
        }
        self.ops.rates.exports.spend(&from.address.into())?;
        if self.store.ways_in(login.player.id, "").await.map_err(rejection)?.0 {
            let checked = self.member(from, &login.player.name, password.unwrap_or_default()).await;
            checked.map_err(|why| match why.reason {
                Reason::BadCredentials => Reason::Forbidden.because("the password is wrong"),
                _ => why,
            })?;
        }
        self.store.erase(login.player.id).await.map(drop).map_err(rejection)
    }

    /// Ends the connections of revoked tokens and banned accounts. It goes by the database, so it
    /// also catches what the command line did there.
    pub async fn disconnect_revoked(&self) {
        // If the database is away, the next round makes up for this one.
        for (player, token) in self.store.shut_out().await.unwrap_or_default() {
            let clients = self.matches.presence.of(player, token);
            let why = match token {
                None if !clients.is_empty() => self.sanctioned(player, SanctionKind::Ban).await,
                _ => revoked(),
            };
            clients.iter().for_each(|client| client.dismiss(why.clone()));
        }
        for (match_id, player) in self.store.erased_seats().await.unwrap_or_default() {
            let request = MatchRequest {
                action: MatchAction::Forget(player),
                answer: Responder::awaited().0,
            };
            self.matches.send_if_running(match_id, request);
        }
    }
}
