//! Plays one match between signed-in bots, or aborts it.

use std::{rc::Rc, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::Conduct;
use bastide_client::{Client, ClientError};
use bastide_protocol::{MatchId, MatchInfo, MatchSpec, Request, Seat, Status};
use futures_util::future::join_all;
use tokio::{task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    game::{AnyBot, AnyContestant, AnyGame, Outcomes, seat_seed},
    process::stop_signal,
};

/// The longest that a server is waited for, to abort a match.
const ABORT_TIMEOUT: Duration = Duration::from_secs(8);

/// The time for the bots of an aborted match to hear of it.
const ABORT_NOTICE: Duration = Duration::from_secs(1);

/// A bot that is signed in.
pub struct Entrant {
    pub label: String,
    /// The name of its account, unless it has a token.
    pub account: String,
    pub bot: Rc<AnyBot>,
    pub client: Client,
}

/// A match that is over.
pub struct Played {
    pub info: MatchInfo,
    /// From the last view of a real-time one.
    pub outcomes: Option<Outcomes>,
    /// By seat.
    pub labels: Vec<String>,
    pub conduct: Vec<Arc<Conduct>>,
}

impl Played {
    /// Names the first bot that never played, and why. Such a match says nothing of its bots.
    pub fn absence(&self) -> Option<String> {
        let mut seats = self.labels.iter().zip(&self.conduct);
        let (bot, why) = seats.find_map(|(bot, it)| Some((bot, it.never_played()?)))?;
        Some(format!("{bot} never played in {}: {why}", self.info.id))
    }
}

/// `None` if `stop` came first. A match that is left, for that or for an error, is aborted, so that it
/// counts for nothing.
pub async fn play(
    game: &AnyGame,
    spec: MatchSpec,
    seated: &[&Entrant],
    stop: &CancellationToken,
) -> Result<Option<Played>> {
    let own_seed = |seat| spec.seed.map(|seed| seat_seed(seed, Seat(seat)));
    let bots = (0..)
        .zip(seated)
        .map(|(seat, entrant)| entrant.bot.maker.make(&entrant.label, own_seed(seat)));
    let bots = bots.collect::<Result<Vec<_>, _>>()?;
    let conduct: Vec<_> = bots.iter().map(|bot| bot.conduct()).collect();
    let creating = async {
        loop {
            match seated[0].client.create(spec.clone()).await {
                // If it was made after all, nobody joins it and it expires.
                Err(ClientError::Interrupted) => {}
                created => break created.context("cannot make a match"),
            }
        }
    };
    tokio::pin!(creating);
    let created = match stop.run_until_cancelled(&mut creating).await {
        Some(created) => Some(created?),
        None => timeout(ABORT_TIMEOUT / 4, creating).await.ok().and_then(Result::ok),
    };
    let Some((match_id, _)) = created else { return Ok(None) };
    let is_open = game.rules.seating(&spec.options).is_some_and(|it| it.open);
    let mut running = Box::pin(run(game, match_id, is_open, seated, bots));
    let (info, outcomes) = match stop.run_until_cancelled(&mut running).await {
        Some(Ok(ended)) => ended,
        left => {
            let finished = timeout(ABORT_TIMEOUT, abort(game, match_id, seated)).await;
            left.transpose().with_context(|| format!("match {match_id}"))?;
            tokio::select! {
                _ = running => {}
                () = saving(&conduct) => {}
                () = stop_signal()? => {}
            }
            let Ok(Some(info)) = finished else { return Ok(None) };
            (info, None)
        }
    };
    let labels = seated.iter().map(|it| it.label.clone()).collect();
    Ok(Some(Played { info, outcomes, labels, conduct }))
}

/// Waits until the bots of aborted matches have heard of that, and have saved.
pub async fn saving(bots: &[Arc<Conduct>]) {
    tokio::time::sleep(ABORT_NOTICE).await;
    while bots.iter().any(|bot| bot.is_saving()) {
        tokio::time::sleep(ABORT_NOTICE / 20).await;
    }
}

async fn run(
    game: &AnyGame,
    match_id: MatchId,
    is_open: bool,
    seated: &[&Entrant],
    bots: Vec<Box<dyn AnyContestant>>,
) -> Result<(MatchInfo, Option<Outcomes>)> {
    let client = &seated[0].client;
    // Before the seats are taken, so that no clock runs while the scenery is downloaded.
    let watching = match game.rules.ticks() {
        true => game.rules.watch(client, match_id).await?,
        false => Box::pin(async { Ok(None) }),
    };
    // A program is sent `start` ahead, since it may load only once it knows the match.
    let upcoming = match !is_open && seated.iter().any(|it| it.bot.is_exec()) {
        true => Some(game.rules.info(client, match_id).await?),
        false => None,
    };
    // Each seat is a task, so that the bots' own physics runs on all cores.
    let mut seats = JoinSet::new();
    for ((seat, entrant), bot) in (0..).map(Seat).zip(seated).zip(bots) {
        let (client, upcoming) = (entrant.client.clone(), upcoming.clone());
        seats.spawn(async move {
            let bot = bot.load(upcoming.map(|info| (info, seat))).await?;
            client.join(match_id, Some(seat), None).await?;
            if !is_open {
                // So that it counts for nothing if this process is killed. It is refused if it is over.
                let _ = client.request(Request::OfferAbort { match_id, if_all_leave: true }).await;
            }
            anyhow::Ok(bot.play(&client, match_id, seat).await?)
        });
    }
    let playing = async {
        let mut end = None;
        while let Some(played) = seats.join_next().await {
            end = Some(played??);
        }
        end.context("a match has no seats")
    };
    tokio::try_join!(playing, watching)
}

/// Gives the match if it has finished meanwhile. Where others play too, as in an open city, it goes on
/// without these bots.
async fn abort(game: &AnyGame, match_id: MatchId, seated: &[&Entrant]) -> Option<MatchInfo> {
    let creator = &seated[0].client;
    let all = async |request: &dyn Fn(Seat) -> Request| {
        let seats = (0..).map(Seat).zip(seated);
        join_all(seats.map(|(seat, entrant)| entrant.client.request(request(seat)))).await;
    };
    if creator.request(Request::Abort { match_id }).await.is_ok() {
        return None;
    }
    all(&|_| Request::OfferAbort { match_id, if_all_leave: false }).await;
    let info = game.rules.info(creator, match_id).await.ok()?;
    if info.status == Status::Running {
        all(&|seat| Request::Leave { match_id, seat }).await;
    }
    (info.status == Status::Finished).then_some(info)
}
