//! The bots that `serve` runs. They are clients like any other, and know only what their seats are told.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::Terms;
use bastide_client::{Client, ClientError, Trust};
use bastide_protocol::{BotModel, Digest, PlayerId, Reason, Request};
use bastide_server::Server;
use tokio::{runtime::Runtime, task::JoinSet, time::sleep};

use crate::game::{AnyBot, AnyGame};

/// A banned one asks this often whether it may come back.
const ASKING_AGAIN: Duration = Duration::from_secs(3);

/// What a house bot needs to come online.
struct Login {
    address: String,
    fingerprint: Digest,
    token: String,
    model: BotModel,
    game: &'static str,
}

impl Login {
    async fn connect(&self) -> Result<(Client, PlayerId), ClientError> {
        let client = Client::connect(&self.address, Trust::Fingerprint(self.fingerprint)).await?;
        client.set_patience(Duration::MAX);
        let player = client.sign_in(&self.token, Some(self.model.clone())).await?.player;
        // So that whoever opens the printed address at once finds it there.
        client.request(Request::Offer { game: self.game.into() }).await?;
        Ok((client, player.id))
    }

    /// `None` once its token is revoked, as it is when another node runs the house bots.
    async fn come_back(&self) -> Option<(Client, PlayerId)> {
        loop {
            sleep(ASKING_AGAIN).await;
            match self.connect().await {
                Err(refusal) if refusal.reason() == Some(Reason::BadCredentials) => return None,
                Err(_) => {}
                Ok(online) => return Some(online),
            }
        }
    }
}

/// The bot of this kind, with its file in the folder `data` if it has one. A file that cannot be used
/// must not keep the server from starting.
fn house_bot(game: &AnyGame, name: &str, spec: &str, data: &Path) -> Result<AnyBot> {
    let Some((_, file)) = game.house_files.iter().find(|it| it.0 == spec) else {
        return game.built_in_bot(spec);
    };
    let with_file = || {
        std::fs::create_dir_all(data).with_context(|| format!("cannot make {}", data.display()))?;
        let data = data.to_str().context("the data folder's name is not UTF-8")?;
        game.built_in_bot(&format!("{spec}:{}", Path::new(data).join(file).display()))
    };
    with_file().or_else(|why| {
        tracing::warn!("{name} starts afresh, and will not keep what it learns: {why:#}");
        game.built_in_bot(spec)
    })
}

/// Starts `count` of a game's house bots.
pub(super) async fn seat(
    game: &AnyGame,
    (server, data): (&Server, &Path),
    count: u32,
    default_clock: Duration,
    (bots, threads): (&mut JoinSet<()>, &Runtime),
) -> Result<()> {
    let (kinds, count) = (game.house_bots.len(), count as usize);
    let regular = game.house_bots.iter().cycle().take(count).enumerate();
    let extra = game.extra_house_bots.iter().filter(|_| count >= kinds.max(1));
    let all = regular.map(|(index, bot)| (index / kinds, bot)).chain(extra.map(|bot| (0, bot)));
    for (round, (name, spec, seats)) in all {
        let name = if round == 0 { name.clone() } else { format!("{name} {}", round + 1) };
        let (bot, token) = (house_bot(game, &name, spec, data)?, server.house_token(&name).await?);
        let (address, fingerprint) = (server.address().to_string(), server.fingerprint());
        let login =
            Login { address, fingerprint, token, model: bot.model.clone(), game: game.name };
        // An admin's ban on one bot must not keep the server from starting.
        let mut online = login.connect().await;
        let mut terms = Terms::default();
        (terms.seats, terms.seats_for_newcomers) = (*seats, seats / 2);
        terms.shortest_turn = terms.shortest_turn.min(default_clock);
        let attending = async move {
            loop {
                let why = match online {
                    Ok((client, player)) => {
                        bot.maker.attend(&client, player, terms.clone(), &|_| ()).await
                    }
                    Err(refusal) => refusal,
                };
                tracing::warn!("{name} is away: {why}");
                let Some(back) = login.come_back().await else { return };
                tracing::info!("{name} is back");
                online = Ok(back);
            }
        };
        bots.spawn_on(attending, threads.handle());
    }
    Ok(())
}
