//! Runs a [`Bot`] in a turn-based match.

use std::{sync::Arc, time::Duration};

use bastide_client::{Client, ClientError, Table};
use bastide_protocol::{
    Body, Game, GameClock, MatchId, MatchInfo, Reason, Seat, limits::REASONS_CHARS,
};
use tokio::{sync::Mutex, time::Instant};

use super::{call, end, ignore_if_late};
use crate::{Bot, BotError, Conduct, Decision, Turn};

/// Kept back from a bot's time besides the round trip, for the moments that it takes to send.
const MARGIN: Duration = Duration::from_millis(200);
/// Under a game clock a bot is given this part of what is left, and the increment. One that always takes
/// all that it is given then never runs out.
const SHARE_OF_CLOCK: u32 = 10;

pub(crate) async fn play<G: Game>(
    client: Client,
    match_id: MatchId,
    seat: Seat,
    bot: impl Bot<G>,
    conduct: Arc<Conduct>,
) -> Result<MatchInfo, ClientError> {
    let mut table = client.follow::<G>(match_id, Some(seat), None).await?;
    let (bot, mut answered, mut is_out) = (Arc::new(Mutex::new(bot)), None, false);
    // Those of all seats. It stays unknown in a long match that was resumed without its beginning.
    let mut moves = None;
    while let Some(entries) = table.next().await? {
        for entry in entries {
            match entry.body {
                Body::Started { .. } => moves = Some(0),
                Body::Moved { .. } => moves = moves.map(|it| it + 1),
                _ => {}
            }
            match entry.body {
                Body::Retired { seat: whose, .. } => is_out |= whose == seat,
                Body::Moved { seat: whose, .. } if whose != seat || is_out => {}
                Body::Moved { timeout: true, .. } => conduct.note_lost_turn(),
                Body::Moved { .. } => conduct.note_play(),
                _ => {}
            }
        }
        // After a restore, a turn that has been answered may come again.
        let epoch = table.replica().epoch();
        let Some((turn, left)) = table.turn().filter(|&(turn, _)| Some((epoch, turn)) != answered)
        else {
            continue;
        };
        let first = answered.replace((epoch, turn)).is_none();
        let share = |clock: GameClock| left.min(left / SHARE_OF_CLOCK + clock.increment);
        let left = table.info().options.clock().map_or(left, share);
        let margin = (2 * client.round_trip() + MARGIN).min(left / 2);
        let deadline = Instant::now() + left - margin;
        let decision = think(&bot, &table, seat, first, deadline, margin, conduct.clone()).await;
        answer(&mut table, seat, decision, moves.map(|it| it + 1), &conduct).await?;
    }
    let info = table.info().clone();
    if answered.is_some() {
        let told = info.clone();
        end(&bot, &conduct, move |bot| bot.end(&told)).await;
    }
    Ok(info)
}

async fn think<G: Game>(
    bot: &Arc<Mutex<impl Bot<G>>>,
    table: &Table<G>,
    seat: Seat,
    first: bool,
    deadline: Instant,
    margin: Duration,
    conduct: Arc<Conduct>,
) -> Result<Decision<G::Command>, BotError> {
    let view = table.replica().view().ok_or_else(|| BotError::new("there is no view"))?.clone();
    let info = first.then(|| table.info().clone());
    // A little past the bot's own deadline, so that it can be the one to say what went wrong.
    let decide = call(bot, deadline + margin / 4, move |bot| {
        info.inspect(|info| bot.start(info, seat));
        let (legal, time) =
            (G::legal(&view, seat), deadline.saturating_duration_since(Instant::now()));
        if legal.is_empty() {
            return Err(BotError::new("there is no legal move"));
        }
        conduct.timed(|| bot.decide(&Turn::new(seat, &view, &legal, time)))
    });
    decide.await?
}

async fn answer<G: Game>(
    table: &mut Table<G>,
    seat: Seat,
    decision: Result<Decision<G::Command>, BotError>,
    number: Option<u32>,
    conduct: &Conduct,
) -> Result<(), ClientError> {
    let fit = |text: String| text.replace('\0', " ").chars().take(REASONS_CHARS).collect();
    let failure = match decision {
        Ok(Decision { command, reasons }) => {
            match table.propose(Some(command.clone()), reasons.map(fit)).await {
                Err(ClientError::Rejected(why)) if why.reason == Reason::Illegal => {
                    let text = serde_json::json!(command);
                    let which = number.map_or("its move".into(), |it| format!("move {it}"));
                    BotError::new(format_args!("{which}, {text}, is illegal: {}", why.message))
                }
                outcome => return ignore_if_late(outcome.map(drop)),
            }
        }
        Err(failure) => failure,
    };
    conduct.note_failure(&failure);
    let name = conduct.name(table.info(), seat);
    tracing::warn!("{name} loses a turn at seat {seat} of match {}: {failure}", table.info().id);
    ignore_if_late(
        table
            .propose(None, Some(fit(format!("lost its turn: {}", failure.public()))))
            .await
            .map(drop),
    )
}
