//! What admins do to players, matches and the server. Each action is logged.

use std::sync::Arc;

use bastide_protocol::{
    Digest, MatchId, PlayerId, PlayerKind, Reason, Rejection,
    api::{
        AdminActionKind as Kind, Announce, HiddenSceneries, Impose, IssuedLink, NewInvitationLink,
        Sanction, SanctionKind,
    },
};
use bastide_store::{Login, NewAction, Store, rejection};

use crate::{
    accounts::{Accounts, admin},
    lobby::Lobby,
    matches::{Matches, request::ABORTED_BY_ADMIN},
    ops::text,
};

const MOST_HIDDEN: usize = 100;

/// The caller has checked that `by` is an admin, except where a method says otherwise.
pub(crate) struct Console {
    store: Store,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
    lobby: Arc<Lobby>,
}

fn missing(what: &str) -> Rejection {
    Reason::NotFound.because(format_args!("there is no such {what}"))
}

/// A length of time in the largest unit that fits it.
fn spelled(minutes: u32) -> String {
    let units = [(1440, "day"), (60, "hour")];
    let (size, unit) =
        units.into_iter().find(|it| minutes.is_multiple_of(it.0)).unwrap_or((1, "minute"));
    format!("{} {unit}{}", minutes / size, if minutes == size { "" } else { "s" })
}

impl Console {
    pub fn new(
        store: Store,
        matches: Arc<Matches>,
        accounts: Arc<Accounts>,
        lobby: Arc<Lobby>,
    ) -> Arc<Self> {
        Arc::new(Self { store, matches, accounts, lobby })
    }

    pub async fn log(&self, by: &Login, action: NewAction) -> Result<(), Rejection> {
        self.store.log_action(Some(by.player.id), action).await.map_err(rejection)
    }

    /// The kind of a player who is there, and is not the admin.
    async fn other(&self, by: &Login, player: PlayerId) -> Result<PlayerKind, Rejection> {
        if player == by.player.id {
            return Err(Reason::Invalid.because("an admin cannot do that to themselves"));
        }
        let record = self.store.player_record(player).await.map_err(rejection)?;
        Ok(record.ok_or_else(|| missing("player"))?.player.kind)
    }

    /// Imposes a sanction on these `terms`, or without them lifts it.
    pub async fn sanction(
        &self,
        by: &Login,
        player: PlayerId,
        kind: SanctionKind,
        terms: Option<Impose>,
    ) -> Result<(), Rejection> {
        self.other(by, player).await?;
        let (mut sanction, mut detail) = (None, String::new());
        if let Some(Impose { reason, minutes }) = terms {
            let (reason, until_ms) =
                (text::note(&reason)?, admin::end_ms(bastide_store::now_ms(), minutes)?);
            let length = minutes.map_or("until lifted".into(), |it| format!("for {}", spelled(it)));
            detail = if reason.is_empty() { length } else { format!("{length}: {reason}") };
            sanction = Some(Sanction { reason: reason.into(), until_ms });
        }
        self.store.set_sanction(player, kind, sanction.as_ref()).await.map_err(rejection)?;
        let action = match (kind, sanction.is_some()) {
            (SanctionKind::Mute, true) => Kind::Mute,
            (SanctionKind::Mute, false) => Kind::Unmute,
            (SanctionKind::Ban, true) => Kind::Ban,
            (SanctionKind::Ban, false) => Kind::Unban,
        };
        self.log(by, NewAction::new(action).to(player).saying(detail)).await
    }

    pub async fn erase(&self, by: &Login, player: PlayerId) -> Result<(), Rejection> {
        if self.other(by, player).await? == PlayerKind::HouseBot {
            return Err(
                Reason::Invalid.because("the server would make a house bot anew; ban it instead")
            );
        }
        self.store.erase(player).await.map_err(rejection)?;
        self.log(by, NewAction::new(Kind::Erase).to(player)).await?;
        self.accounts.disconnect_revoked().await;
        Ok(())
    }

    pub async fn reset_link(&self, by: &Login, player: PlayerId) -> Result<IssuedLink, Rejection> {
        if self.other(by, player).await? != PlayerKind::Member {
            return Err(Reason::Invalid.because("only a member has a password"));
        }
        admin::reset_link(&self.store, Some(by.player.id), player).await
    }

    pub async fn invite(
        &self,
        by: &Login,
        asked: &NewInvitationLink,
    ) -> Result<IssuedLink, Rejection> {
        admin::invite(&self.store, Some(by.player.id), asked).await
    }

    pub async fn withdraw_invitation(&self, by: &Login, id: u64) -> Result<(), Rejection> {
        self.store
            .withdraw_link(id)
            .await
            .map_err(rejection)?
            .then_some(())
            .ok_or_else(|| missing("link"))?;
        self.log(by, NewAction::new(Kind::WithdrawInvitation).on(id)).await
    }

    /// The code of a private match.
    pub async fn open(&self, by: &Login, match_id: MatchId) -> Result<Option<String>, Rejection> {
        let code = self.matches.record(match_id).await?.info.code;
        if code.is_some() {
            self.log(by, NewAction::new(Kind::OpenMatch).on(match_id)).await?;
        }
        Ok(code)
    }

    /// Anyone may ask. It is logged if it took an admin's right.
    pub async fn abort(&self, by: &Login, match_id: MatchId, note: &str) -> Result<(), Rejection> {
        let note = text::note(note)?;
        self.lobby.abort(by.player.id, by.admin, match_id).await?;
        if by.admin
            && self.matches.record(match_id).await?.info.abort_reason.as_deref()
                == Some(ABORTED_BY_ADMIN)
        {
            self.log(by, NewAction::new(Kind::AbortMatch).on(match_id).saying(note)).await?;
        }
        Ok(())
    }

    pub async fn withdraw_scenery(&self, by: &Login, hash: Digest) -> Result<(), Rejection> {
        let was_offered = self.store.withdraw_scenery(hash).await.map_err(rejection)?;
        was_offered.then_some(()).ok_or_else(|| missing("track or map in the lobby"))?;
        self.log(by, NewAction::new(Kind::WithdrawScenery).on(hash)).await
    }

    pub async fn delete_scenery(&self, by: &Login, hash: Digest) -> Result<(), Rejection> {
        self.store.delete_scenery(hash).await.map_err(rejection)??;
        self.log(by, NewAction::new(Kind::DeleteScenery).on(hash)).await
    }

    pub async fn hide_sceneries(
        &self,
        by: &Login,
        game: &str,
        HiddenSceneries { names, instead }: &HiddenSceneries,
    ) -> Result<(), Rejection> {
        self.matches.games.rules(game)?;
        if names.len() > MOST_HIDDEN {
            return Err(Reason::Invalid.because(format_args!("give {MOST_HIDDEN} names at most")));
        }
        let names = names.iter().map(|it| text::label(it)).collect::<Result<Vec<_>, _>>()?;
        let hidden =
            HiddenSceneries { names, instead: instead.as_deref().map(text::label).transpose()? };
        self.store.hide_sceneries(game, &hidden).await.map_err(rejection)?;
        self.log(by, NewAction::new(Kind::HideSceneries).on(game).saying(hidden.names.join(", ")))
            .await
    }

    pub async fn close_report(&self, by: &Login, id: u64, note: &str) -> Result<(), Rejection> {
        let note = text::note(note)?;
        let about = self.store.close_report(id, note).await.map_err(rejection)?;
        let about =
            about.ok_or_else(|| missing("open report; another admin may have closed it"))?;
        self.log(by, NewAction::new(Kind::CloseReport).to(about).on(id).saying(note)).await
    }

    pub async fn announce(&self, by: &Login, notice: Option<&Announce>) -> Result<(), Rejection> {
        admin::announce(&self.store, Some(by.player.id), notice).await
    }
}
