//! Chat, letters and invitations. Each is stored, and then sent to whoever is there.

use std::sync::Arc;

use bastide_protocol::{
    Audience, ChatLine, Content, Invitation, Letter, MatchId, MatchInfo, Player, PlayerId, Reason,
    Rejection, Seat, ServerMessage,
};
use bastide_store::{self as store, Store};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::{
    accounts::Accounts,
    cluster::Cluster,
    matches::{
        Matches,
        client::Client,
        presence::Account,
        request::{MatchAction, MatchRequest},
        responder::Responder,
    },
    ops::text,
};

/// How many letters from one sender may wait for one player.
const LETTERS_PER_SENDER: u32 = 100;

/// What the other nodes are told, for their own clients.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MessageMail {
    Chat(ChatLine, Audience),
    Letter(PlayerId, Letter),
}

pub(crate) struct Messages {
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
}

impl Messages {
    pub fn new(
        store: Store,
        cluster: Arc<Cluster>,
        matches: Arc<Matches>,
        accounts: Arc<Accounts>,
    ) -> Self {
        Self { store, cluster, matches, accounts }
    }

    fn mail_all(&self, mail: MessageMail) {
        self.cluster
            .members
            .borrow()
            .others()
            .for_each(|it| self.cluster.outbox.post(it.id, &mail));
        self.handle_mail(mail);
    }

    pub fn handle_mail(&self, mail: MessageMail) {
        match mail {
            MessageMail::Chat(line, audience) => {
                self.matches.presence.tell_room(
                    line.match_id,
                    &audience,
                    &ServerMessage::Chat(line),
                );
            }
            MessageMail::Letter(to, letter) => {
                let letter = ServerMessage::Letter(letter);
                self.matches.presence.of(to, None).iter().for_each(|client| client.send(&letter));
            }
        }
    }

    pub async fn say(
        &self,
        client: &Client,
        who: &Account,
        match_id: MatchId,
        text: &str,
    ) -> Result<(), Rejection> {
        let text = text::message(text)?.into();
        if !self.matches.presence.is_in_room(client.id, match_id) {
            return Err(Reason::Forbidden.because("follow the match to write in its chat"));
        }
        let from = self.accounts.writer(who).await?;
        let hearers = self.hearers(match_id, from.id).await?;
        let line = self.store.say(match_id, from, text, hearers != Audience::Everyone).await;
        self.mail_all(MessageMail::Chat(line.map_err(store::rejection)?, hearers));
        Ok(())
    }

    /// Who is near enough to hear a player, in a game where that counts.
    async fn hearers(&self, match_id: MatchId, player: PlayerId) -> Result<Audience, Rejection> {
        let ((answer, outcome), (hearers, heard)) = (Responder::awaited(), oneshot::channel());
        let request = MatchRequest { action: MatchAction::Speak { player, hearers }, answer };
        if let Some(request) = self.matches.send_if_running(match_id, request) {
            if self.matches.record(match_id).await?.info.status.is_over() {
                return Ok(Audience::Everyone);
            }
            self.matches.send(match_id, request);
        }
        outcome.await?;
        Ok(heard.await.unwrap_or(Audience::Everyone))
    }

    pub async fn tell(&self, who: &Account, to: PlayerId, text: &str) -> Result<(), Rejection> {
        let content = Content::Text(text::message(text)?.into());
        self.post(self.accounts.writer(who).await?, to, content).await
    }

    pub async fn send_invitation(
        &self,
        from: &Player,
        to: PlayerId,
        info: &MatchInfo,
        seat: Option<Seat>,
        rematch_of: Option<MatchId>,
    ) -> Result<(), Rejection> {
        let (match_id, game, code) = (info.id, info.game.clone(), info.code.clone());
        let invitation =
            Invitation { match_id, game, seat, code, rematch_of, turn_ms: info.turn_ms };
        self.post(from.clone(), to, Content::Invitation(invitation)).await
    }

    pub async fn require_present(&self, player: PlayerId) -> Result<(), Rejection> {
        let is_present = self.store.is_present(player).await.map_err(store::rejection)?;
        is_present
            .then_some(())
            .ok_or_else(|| Reason::NotFound.because("there is no such player any more"))
    }

    async fn post(&self, from: Player, to: PlayerId, content: Content) -> Result<(), Rejection> {
        let posted = self.store.post_letter(from, to, content, LETTERS_PER_SENDER).await;
        let Some(letter) = posted.map_err(store::rejection)? else {
            self.require_present(to).await?;
            let why = format_args!("{LETTERS_PER_SENDER} of your letters wait for them already");
            return Err(Reason::Limit.because(why));
        };
        self.mail_all(MessageMail::Letter(to, letter));
        Ok(())
    }
}
