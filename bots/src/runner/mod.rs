//! Plays one seat of one match with a bot.

pub(crate) mod beats;
mod conduct;
pub(crate) mod turns;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use bastide_client::ClientError;
use bastide_protocol::Reason;
use tokio::{
    sync::Mutex,
    time::{Instant, timeout_at},
};

pub use self::conduct::Conduct;
use crate::BotError;

/// How long a bot that is still busy with a turn is waited for, to tell it of the end.
const BUSY_WAIT: Duration = Duration::from_secs(2);
/// The time that a bot has to save what it has learned.
const SAVING: Duration = Duration::from_secs(3600);

/// Tells a bot of the end, and waits until it has dealt with that.
async fn end<B: Send + 'static>(
    bot: &Arc<Mutex<B>>,
    conduct: &Conduct,
    tell: impl FnOnce(&mut B) + Send + 'static,
) {
    if tokio::time::timeout(BUSY_WAIT, bot.lock()).await.is_ok() {
        conduct.note_saving(true);
        let _ = call(bot, Instant::now() + SAVING, tell).await;
        conduct.note_saving(false);
    }
}

/// Calls the bot on a thread that may block. One that is late keeps its lock until it returns.
async fn call<B: Send + 'static, T: Send + 'static>(
    bot: &Arc<Mutex<B>>,
    deadline: Instant,
    work: impl FnOnce(&mut B) -> T + Send + 'static,
) -> Result<T, BotError> {
    let still_busy = |_| BotError::new("it is still busy with an earlier turn");
    let mut bot = timeout_at(deadline, bot.clone().lock_owned()).await.map_err(still_busy)?;
    let thread =
        tokio::task::spawn_blocking(move || catch_unwind(AssertUnwindSafe(|| work(&mut bot))));
    let returned = timeout_at(deadline, thread)
        .await
        .map_err(|_| BotError::new("it did not answer in time"))?;
    returned.ok().and_then(Result::ok).ok_or_else(|| BotError::new("it panicked"))
}

/// A turn or a match may end while a bot thinks. The table will tell of it.
fn ignore_if_late(outcome: Result<(), ClientError>) -> Result<(), ClientError> {
    use Reason::{Internal, NotRunning, NotSeated, OutOfTurn};
    match outcome {
        Err(ClientError::Rejected(why))
            if matches!(why.reason, OutOfTurn | NotRunning | NotSeated | Internal) =>
        {
            tracing::debug!("a move came too late: {why}");
            Ok(())
        }
        outcome => outcome,
    }
}
