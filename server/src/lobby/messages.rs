//! Chat and letters. Each is stored, and then sent to whoever is there.

use std::sync::Arc;

use bastide_protocol::{
    Audience, ChatLine, Letter, MatchId, PlayerId, Reason, Rejection, ServerMessage,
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

fn no_such_player() -> Rejection {
    Reason::NotFound.because("there is no such player any more")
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

    pub fn mail_all(&self, mail: MessageMail) {
        self.cluster.mail_others(&mail);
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
        let line = self.store.say(match_id, from, text, &hearers).await;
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
        let (text, from) = (text::message(text)?.into(), self.accounts.writer(who).await?);
        self.check_receiver(from.id, to).await?;
        let letter = self.store.post_letter(from, to, text).await.map_err(store::rejection)?;
        self.mail_all(MessageMail::Letter(to, letter.ok_or_else(no_such_player)?));
        Ok(())
    }

    /// Refuses a letter or an invitation that its receiver cannot get, or does not want.
    pub async fn check_receiver(&self, from: PlayerId, to: PlayerId) -> Result<(), Rejection> {
        let (store, failed) = (&self.store, store::rejection);
        if !store.is_present(to).await.map_err(failed)? {
            Err(no_such_player())
        } else if store.has_blocked(to, from).await.map_err(failed)? {
            Err(Reason::Forbidden.because("that player does not want to hear from you"))
        } else if store.letters_waiting(from, to).await.map_err(failed)? >= LETTERS_PER_SENDER {
            let why = format_args!("{LETTERS_PER_SENDER} of your letters wait for them already");
            Err(Reason::Limit.because(why))
        } else {
            Ok(())
        }
    }
}
