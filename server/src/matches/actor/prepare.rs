//! Making a match's post, and admitting it by what it is measured to cost.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{Reason, Rejection, RuleError, Seq, limits::CATCH_UP_ENTRIES};
use bastide_store::{Payer, Record, rejection};

use crate::{
    matches::{
        Matches,
        rules::{Rules, post::AnyPost},
        scenery::InUse,
    },
    ops::shares::{CORE, pool::Claim, threads::cpu_time},
};

/// A rehearsal ends once it has as many ticks, and has taken as much CPU time, as one of these.
const REHEARSAL: [(usize, Duration); 3] =
    [(10, Duration::ZERO), (4, Duration::from_millis(150)), (2, Duration::from_secs(1))];

/// What a match holds for as long as it has a post.
pub(super) struct Holding {
    _scenery: Option<Arc<InUse>>,
    _memory: Claim,
    pub cpu: Claim,
}

pub(super) struct Prepared {
    pub post: Box<dyn AnyPost>,
    pub holding: Holding,
}

/// Whether a game's matches may be slow to make, and so are made in their turn on other threads.
pub(super) fn is_costly(rules: &dyn Rules) -> bool {
    rules.is_real_time() || rules.has_scenery()
}

/// Runs a game's code, whose panic is then an error like any other.
pub(super) fn attempt<T>(work: impl FnOnce() -> Result<T, RuleError>) -> Result<T, RuleError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Err(RuleError::new(message.map_or("a panic".into(), |it| format!("a panic: {it}"))))
    })
}

/// Such a match stays as it is stored, for a release that can replay it.
pub(super) fn unplayable(why: impl std::fmt::Display) -> Rejection {
    Reason::Version
        .because(format_args!("this server cannot replay the match, and keeps it as it is: {why}"))
}

/// The share of a core that its ticks take, in the unit of [`CORE`]. It goes by the quickest but for the
/// first, which may only begin the match: a crowd's next few are far slower than the rest.
fn rehearse(post: &dyn AnyPost) -> Result<u64, RuleError> {
    let mut marks = Vec::new();
    let played = post.rehearse(&mut || {
        marks.push(cpu_time());
        !REHEARSAL.iter().any(|&(ticks, time)| marks.len() > ticks && cpu_time() - marks[0] >= time)
    })?;
    let ticks = marks.windows(2).map(|pair| pair[1] - pair[0]);
    let spent = ticks.clone().skip(1).min().unwrap_or_default() * ticks.len() as u32;
    Ok(if played.is_zero() { 0 } else { (spent.div_duration_f64(played) * CORE as f64) as u64 })
}

/// A new post for a match that is waiting, or else the one that its log adds up to, whose clocks start
/// at `now`. `payer` is charged for it. Unless it `must_run`, it is refused if its ticks would take its
/// payer past their share.
pub(super) async fn prepare(
    matches: Arc<Matches>,
    record: Record,
    payer: Payer,
    must_run: bool,
    now: Duration,
) -> Result<Prepared, Rejection> {
    let (id, game, is_stored) =
        (record.info.id, record.info.game.clone(), record.info.seed_hash.is_some());
    let (rules, shares) = (matches.games.rules(&game)?.clone(), &matches.ops.shares);
    let (is_costly, runs) =
        (is_costly(&*rules), rules.is_real_time() && !record.info.status.is_over());
    if runs && !must_run {
        shares.cpu.claim(payer, 1)?;
    }
    let (options, _scenery) =
        matches.sceneries.furnish(&record.info, payer).await.map_err(|why| match why.reason {
            Reason::Invalid | Reason::NotFound | Reason::Internal if is_stored => unplayable(why),
            _ => why,
        })?;
    let footprint = rules.footprint(&options);
    shares.memory.could_hold((footprint.scenery + footprint.state) as u64)?;
    let bytes = footprint.state as u64;
    let _memory =
        if bytes > 0 { shares.memory.claim(payer, bytes)? } else { shares.memory.charge(payer, 0) };
    let (mut snapshot, mut entries) = (None, Vec::new());
    if is_stored {
        snapshot = matches.store.snapshot(id).await.map_err(rejection)?;
        let after =
            snapshot.as_ref().map_or(0, |it| it.seq.0.saturating_sub(CATCH_UP_ENTRIES as u64));
        entries = matches.store.entries(id, Seq(after), u32::MAX).await.map_err(rejection)?;
    }
    let make = move || {
        attempt(|| {
            let post = match is_stored {
                true => rules.recover(&record, &options, snapshot.as_ref(), entries, now)?,
                false => rules.start(&record, &options)?,
            };
            Ok((if runs { rehearse(&*post)? } else { 0 }, post))
        })
    };
    let made = if is_costly { shares.work(&game, payer, make).await? } else { make() };
    let (cost, post) = made.map_err(|cause| {
        if !is_stored {
            return Reason::Invalid.because(cause);
        }
        tracing::error!(%id, "the match cannot be replayed: {cause}");
        unplayable("its log or its saved state does not fit the rules")
    })?;
    let cpu = if runs && !must_run {
        shares.cpu.claim(payer, cost)?
    } else {
        shares.cpu.charge(payer, cost)
    };
    Ok(Prepared { post, holding: Holding { _scenery, _memory, cpu } })
}
