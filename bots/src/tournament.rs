//! Plays a bot in a tournament or on a ladder.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use bastide_client::{Client, ClientError, Notice};
use bastide_protocol::{
    Game, MatchId, MatchInfo, Reason, Request, Seat,
    tournament::{
        Call, TournamentInfo, TournamentNews, TournamentOrder, TournamentRules, ladder_id,
    },
};
use tokio::{
    task::{Id, JoinSet},
    time::{Instant, sleep, sleep_until},
};

use crate::{BotError, Contestant, online::report};

/// News can be lost with a node, so the bot asks how things stand this often.
const ASKING: Duration = Duration::from_secs(30);
/// A connection on which nothing is asked takes long to notice that its node has died.
const PINGING: Duration = Duration::from_secs(2);
/// A call is repeated until the bot has come, and so may arrive after its match has ended.
const REMEMBERED_SEATS: usize = 64;

/// The tournament that a bot is to play in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its id, or `ladder` for the ladder of the bot's game.
    pub tournament: String,
    /// The code of a private one.
    pub code: Option<String>,
    /// The bot's place in the list, where one command runs all the bots.
    pub entrant: Option<u32>,
    /// As in [`Terms`](crate::Terms::later_rules).
    pub later_rules: bool,
}

impl Entry {
    /// `tournament` may also be the link to its page, with the code in it.
    pub fn new(tournament: &str, code: Option<String>) -> Self {
        let (path, query) = tournament.trim().split_once('?').unwrap_or((tournament, ""));
        let linked = query.split('&').find_map(|it| it.strip_prefix("code="));
        let id = path.rsplit("/tournaments/").next().and_then(|it| it.split('/').next());
        Self {
            tournament: id.unwrap_or(path).into(),
            code: code.or(linked.map(Into::into)),
            entrant: None,
            later_rules: true,
        }
    }

    /// The tournament's id, for a bot of `game`.
    pub fn id(&self, game: &str) -> String {
        match self.tournament.trim().to_lowercase() {
            id if id == "ladder" => ladder_id(game),
            id => id,
        }
    }
}

/// Enters the client's bot in a tournament of `G`, and plays each of its games with a contestant from `make`.
/// Gives the tournament once it is over, which a ladder never is. It enters again after every reconnection
/// and every game that it has missed.
pub async fn compete<G: Game>(
    client: &Client,
    entry: &Entry,
    mut make: impl FnMut(&Call) -> Result<Contestant<G>, BotError>,
) -> Result<TournamentInfo, ClientError> {
    let (id, code) = (entry.id(G::NAME), entry.code.as_deref());
    if id != ladder_id(G::NAME) {
        let TournamentRules { game, options, .. } = client.tournament(&id, code, None).await?.rules;
        if game != G::NAME {
            let why = format_args!("that tournament is for {game}, and this bot plays {}", G::NAME);
            return Err(Reason::Invalid.because(why).into());
        }
        if let Some(needed) =
            options.read().ok().and_then(|it| G::requirement(&it)).filter(|_| !entry.later_rules)
        {
            let why = format_args!(
                "that tournament is played with {}, for which a program needs `--expansions`, and a Python policy `carcassonne.extended`",
                needed.rules
            );
            return Err(Reason::Version.because(why).into());
        }
    }
    let order = entry
        .entrant
        .map_or(TournamentOrder::Enter, |entrant| TournamentOrder::EnterAs { entrant });
    let (mut seats, mut ask_at, mut has_entered) = (Seats::default(), Instant::now(), false);
    let outcome = loop {
        tokio::select! {
            () = sleep_until(ask_at) => match client.tournament(&id, code, Some(order.clone())).await {
                Ok(info) if !info.status.is_over() || info.next_status.is_some() => {
                    if !std::mem::replace(&mut has_entered, true) {
                        tracing::info!("entered {:?}, and waiting to be called", info.title);
                    }
                    ask_at = Instant::now() + ASKING;
                }
                outcome => break outcome,
            },
            notice = client.notice() => match notice? {
                Notice::Tournament { id: of, news: TournamentNews::Call(call) } if of == id => {
                    seats.take(client, *call, &mut make);
                }
                Notice::Tournament { .. } | Notice::Reconnected => ask_at = Instant::now(),
                _ => {}
            },
            true = seats.next_end() => {}
            () = sleep(PINGING), if seats.games.is_empty() => drop(client.request_once(Request::Ping).await),
        }
    };
    // Its opponents are not left waiting, and it may save what it has learned.
    while seats.next_end().await {}
    outcome
}

/// The seats that a bot plays, and those that it has just played.
#[derive(Default)]
struct Seats {
    games: JoinSet<Result<MatchInfo, ClientError>>,
    held: HashMap<Id, (MatchId, Seat)>,
    ended: VecDeque<(MatchId, Seat)>,
}

impl Seats {
    /// Loads a bot and follows the match, which tells the server that it has come. One that cannot start resigns.
    fn take<G: Game>(
        &mut self,
        client: &Client,
        call: Call,
        make: impl FnOnce(&Call) -> Result<Contestant<G>, BotError>,
    ) {
        let own @ (match_id, seat) = (call.info.id, call.seat);
        if self.held.values().chain(&self.ended).any(|it| *it == own) {
            return;
        }
        let (client, bot, info) = (client.clone(), make(&call), call.info);
        let game = self.games.spawn(async move {
            let upcoming = (!info.open).then(|| (info.clone(), seat));
            match async { bot?.load(upcoming).await }.await {
                Ok(bot) => bot.play(&client, match_id, seat).await,
                Err(why) => {
                    tracing::error!("resigning match {match_id}, as the bot cannot start: {why}");
                    client.request(Request::Resign { match_id, seat }).await.map(|_| info)
                }
            }
        });
        self.held.insert(game.id(), own);
    }

    /// Waits until a game has ended, and gives `false` if there is none. Safe to cancel.
    async fn next_end(&mut self) -> bool {
        let Some(ended) = self.games.join_next_with_id().await else { return false };
        let Some(own) = self.held.remove(&ended.as_ref().map_or_else(|it| it.id(), |it| it.0))
        else {
            return true;
        };
        // One that was lost from sight is taken up again at the next call.
        if matches!(ended, Ok((_, Ok(_)))) {
            self.ended.push_front(own);
            self.ended.truncate(REMEMBERED_SEATS);
        }
        report(own, ended.map(|(_, outcome)| outcome));
        true
    }
}
