//! Playing one match between signed-in bots, or calling it off.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::{BotError, Conduct, Contestant};
use bastide_client::ClientError;
use bastide_protocol::{Digest, MatchId, MatchInfo, MatchSpec, Request, Seat, Seed, Status};
use futures_util::future::join_all;
use tokio::{task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

use super::arena::{Entrant, ticks};
use crate::{games::Offered, model, serve::stop_signal};

/// The longest that a server is waited for, to call a match off.
const CALLING_OFF: Duration = Duration::from_secs(8);

/// The time for the bots of an aborted match to hear of it.
const HEARING: Duration = Duration::from_secs(1);

/// A match that is over.
pub struct Played<G: Offered> {
    pub info: MatchInfo,
    /// The last view of a real-time one.
    pub view: Option<G::View>,
    /// By seat.
    pub conduct: Vec<Arc<Conduct>>,
}

impl<G: Offered> Played<G> {
    /// The first seat whose bot never played, and why. Such a match says nothing of its bots.
    pub fn absentee(&self) -> Option<(usize, &BotError)> {
        self.conduct.iter().enumerate().find_map(|(seat, it)| Some((seat, it.never_played()?)))
    }
}

/// `None` if `stop` came first. A match that is left, for that or for an error, is aborted, so that it
/// counts for nothing.
pub async fn play<G: Offered>(
    spec: MatchSpec,
    seated: &[&Entrant<G>],
    stop: &CancellationToken,
) -> Result<Option<Played<G>>> {
    let own_seed =
        |seat| spec.seed.map(|seed| Seed::from_bytes(Digest::of(format!("{seed} {seat}")).0));
    let bots = (0..).zip(seated).map(|(seat, entrant)| entrant.model.make(own_seed(seat)));
    let bots = bots.collect::<Result<Vec<_>, _>>()?;
    let conduct: Vec<_> = bots.iter().map(Contestant::conduct).collect();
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
        None => timeout(CALLING_OFF / 4, creating).await.ok().and_then(Result::ok),
    };
    let Some((match_id, _)) = created else { return Ok(None) };
    let is_open = spec.options.read().is_ok_and(|it| G::seating(&it).is_ok_and(|it| it.open));
    let mut running = Box::pin(run(match_id, is_open, seated, bots));
    let (info, view) = match stop.run_until_cancelled(&mut running).await {
        Some(Ok(ended)) => ended,
        left => {
            let finished = timeout(CALLING_OFF, call_off(match_id, seated)).await.ok().flatten();
            left.transpose().with_context(|| format!("match {match_id}"))?;
            tokio::select! {
                _ = running => {}
                () = saving(&conduct) => {}
                () = stop_signal()? => {}
            }
            let Some(info) = finished else { return Ok(None) };
            (info, None)
        }
    };
    Ok(Some(Played { info, view, conduct }))
}

async fn saving(bots: &[Arc<Conduct>]) {
    tokio::time::sleep(HEARING).await;
    while bots.iter().any(|bot| bot.is_saving()) {
        tokio::time::sleep(HEARING / 20).await;
    }
}

async fn run<G: Offered>(
    match_id: MatchId,
    is_open: bool,
    seated: &[&Entrant<G>],
    bots: Vec<Contestant<G>>,
) -> Result<(MatchInfo, Option<G::View>)> {
    let (client, mut spectator) = (&seated[0].client, None);
    if ticks::<G>() {
        let table = spectator.insert(client.follow::<G>(match_id, None, None).await?);
        // Now, so that no clock runs during the download.
        client.options::<G>(table.info()).await?;
    }
    // A program is sent `start` ahead, since it may load only once it knows the match.
    let is_program = |entrant: &&Entrant<G>| entrant.model.public.name == model::EXEC;
    let upcoming = match !is_open && seated.iter().any(is_program) {
        true => Some(client.follow::<G>(match_id, None, None).await?.info().clone()),
        false => None,
    };
    let watching = async {
        let Some(table) = &mut spectator else { return Ok(None) };
        while table.next().await?.is_some() {}
        anyhow::Ok(table.replica().view().cloned())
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
async fn call_off<G: Offered>(match_id: MatchId, seated: &[&Entrant<G>]) -> Option<MatchInfo> {
    let creator = &seated[0].client;
    let all = async |request: &dyn Fn(Seat) -> Request| {
        let seats = (0..).map(Seat).zip(seated);
        join_all(seats.map(|(seat, entrant)| entrant.client.request(request(seat)))).await;
    };
    if creator.request(Request::Abort { match_id }).await.is_ok() {
        return None;
    }
    all(&|_| Request::OfferAbort { match_id, if_all_leave: false }).await;
    let info = creator.follow::<G>(match_id, None, None).await.ok()?.info().clone();
    if info.status == Status::Running {
        all(&|seat| Request::Leave { match_id, seat }).await;
    }
    (info.status == Status::Finished).then_some(info)
}
