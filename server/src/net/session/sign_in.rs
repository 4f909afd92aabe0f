//! The requests that change for whom a connection acts. Later requests wait for them.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{BotModel, Reason, Rejection, Reply, Request, ServerMessage};
use bastide_store::{self as store, Login, WaitOutcome, secret::Secret};

use super::{Session, not_signed_in};
use crate::{
    accounts::{Opened, names},
    matches::{presence::Account, responder::Responder},
};

pub(super) fn changes_account(request: &Request) -> bool {
    use Request::{LogIn, Register, Rename, SignIn, SignUp};
    matches!(
        request,
        SignUp { .. } | SignIn { .. } | Rename { .. } | Register { .. } | LogIn { .. }
    )
}

fn checked(bot: Option<BotModel>) -> Result<Option<BotModel>, Rejection> {
    let check = |bot: BotModel| {
        Ok(BotModel {
            name: names::valid(&bot.name)?.into(),
            version: names::valid(&bot.version)?.into(),
        })
    };
    bot.map(check).transpose()
}

impl Session {
    pub(super) async fn change_account(&mut self, request: Request, answer: Responder) {
        let ((login, secret), bot) = match self.open(request).await {
            Ok(opened) => opened,
            Err(rejection) => return answer.give(Err(rejection)),
        };
        let Login { player, token, admin, .. } = login;
        let most = self.net.ops.config.limits.connections_per_player.get();
        let mut others = self.net.matches.presence.of(player.id, None);
        others.retain(|other| other.id != self.client.id);
        if others.len() >= most as usize {
            let why = format_args!("an account may have {most} connections");
            return answer
                .give(Err(Reason::Limit.because(why).retry_after(Duration::from_secs(5))));
        }
        let address = self.net.ops.shares.payer(self.client.from.address, None).address;
        let account = Arc::new(Account { player: player.clone(), token, bot, address });
        let dropped = self.net.matches.presence.sign_in(&self.client, &account);
        self.net.analytics.visits.sign_in(self.client.id, player.id);
        let earlier = self.account.replace(account).map(|earlier| earlier.player.id);
        if earlier.is_some_and(|earlier| earlier != player.id) {
            self.net.matchmaker.unqueue(self.client.id, WaitOutcome::Cancelled);
            self.net.tournaments.disconnect(self.client.id);
        }
        for (match_id, seats) in dropped {
            for seat in seats {
                self.unfollow(match_id, seat, Responder::unwanted());
            }
        }
        // Read once the player is present, so that no letter falls between the two ways of coming.
        let letters = match earlier == Some(player.id) {
            true => Ok(Vec::new()),
            false => self.net.store.letters(player.id).await,
        };
        answer.give(Ok(Reply::SignedIn { player, token: secret.map(|secret| secret.0), admin }));
        self.net.share_notice(&self.client);
        match letters {
            Ok(letters) => {
                letters.into_iter().for_each(|it| self.client.send(&ServerMessage::Letter(it)))
            }
            Err(error) => self.client.dismiss(store::rejection(error)),
        }
    }

    async fn open(&self, request: Request) -> Result<(Opened, Option<BotModel>), Rejection> {
        let (accounts, from, who) = (&self.net.accounts, self.client.from, self.account.as_deref());
        Ok(match request {
            Request::SignUp { name, bot } => {
                let bot = checked(bot)?;
                (accounts.sign_up(from, &name, bot.is_some()).await?, bot)
            }
            Request::SignIn { token, bot } => {
                let (bot, login) = (checked(bot)?, accounts.sign_in(from, Secret(token)).await?);
                if bot.is_some() && !login.player.kind.is_bot() {
                    return Err(
                        Reason::Forbidden.because("a bot needs a bot's token, not a person's")
                    );
                }
                ((login, None), bot)
            }
            Request::Rename { name } => {
                ((accounts.rename(who.ok_or_else(not_signed_in)?, &name).await?, None), None)
            }
            Request::Register { name, password } => {
                (accounts.register(from, who, &name, password).await?, None)
            }
            Request::LogIn { name, password } => {
                (accounts.log_in(from, &name, password).await?, None)
            }
            _ => return Err(Reason::Malformed.because("that request opens no account")),
        })
    }
}
