//! Makes the busiest region's super-node fail in one way after another, and then players come and go.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::{Context, Result};
use bastide_protocol::{RegionInfo, Request, Seat, Seed};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::{Instant, interval, sleep};

use crate::harness::{
    Report,
    city::City,
    peer::{PeerMode, Samples},
    quantile, rounded,
};

/// Between faults, for the hierarchy to mend.
const PAUSE: Duration = Duration::from_secs(5);
const ROUNDS: usize = 3;
/// After the churn, views are judged for this long.
const RECOVERY: Duration = Duration::from_secs(10);
/// A view has converged when nineteen in twenty are this close to the truth.
const CONVERGED_M: f64 = 1.0;

/// What a relay sends in place of a chunk, if that is not the chunk. `None` kills it.
type Fault = Option<fn(&[u8]) -> Option<Vec<Vec<u8>>>>;

const FAULTS: [(&str, Fault); 4] = [
    ("killed", None),
    ("silent", Some(|_| Some(Vec::new()))),
    // A chunk begins with its signature, which is as good as chance.
    ("drops a quarter", Some(|chunk| (chunk[0] % 4 == 0).then(Vec::new))),
    (
        "alters a bit",
        Some(|chunk| {
            Some(vec![[&chunk[..chunk.len() - 1], &[chunk[chunk.len() - 1] ^ 1]].concat()])
        }),
    ),
];

fn row(
    city: &City,
    what: &str,
    waits_ms: Vec<f64>,
    demoted: Option<usize>,
    span: &Range<Instant>,
) -> Value {
    json!({
        "what": what, "peers": if waits_ms.is_empty() { city.peers.len() } else { waits_ms.len() },
        "median_wait_ms": quantile(waits_ms.clone(), 0.5), "worst_wait_ms": quantile(waits_ms, 1.0),
        "replaced": demoted.map(|count| format!("{count} of {ROUNDS}")),
        "p99_error_m": quantile(city.errors_m(span), 0.99),
    })
}

/// How long after `fault` a player had news, of all that it shows, from after that.
fn wait_ms(samples: &Samples, fault: Instant) -> Option<f64> {
    let mut later = samples.freshness.iter().skip_while(|sample| sample.at < fault).peekable();
    let first = later.peek()?;
    let ticks = first.ticks - (first.at - fault).div_duration_f64(bastide_urban::TICK);
    let fresh =
        later.find(|sample| sample.heard.0 as f64 > ticks + 1.0).map_or(Instant::now(), |it| it.at);
    Some((fresh - fault).as_secs_f64() * 1e3)
}

/// Gives the wait of each peer below the super-node, and whether that was replaced.
async fn strike(city: &mut City, fault: Fault) -> Result<(Vec<f64>, bool)> {
    let regions = city.observer.regions(city.id).await?;
    let led = regions.into_iter().filter_map(|it| Some((it.super_node?, it)));
    let (top, RegionInfo { id, cliques, .. }) =
        led.max_by_key(|it| it.1.relayed).context("no region is relayed")?;
    let index = city.peers.iter().position(|peer| peer.seat == top).context("a stranger relays")?;
    let (culprit, began) = (city.peers.swap_remove(index), Arc::new(OnceLock::new()));
    let culprit = match fault {
        Some(fault) => {
            let began = began.clone();
            culprit.client.tamper(Box::new(move |chunk| {
                let sent = fault(&chunk).inspect(|_| _ = began.get_or_init(Instant::now));
                sent.unwrap_or(vec![chunk])
            }));
            Some(culprit)
        }
        None => {
            began.get_or_init(Instant::now);
            drop(culprit);
            None
        }
    };
    sleep(PAUSE).await;
    let regions = city.observer.regions(city.id).await?;
    let is_replaced =
        regions.iter().all(|it| it.id != id || it.super_node.is_some_and(|it| it != top));
    let below: Vec<Seat> =
        cliques.into_iter().flat_map(|it| it.members.into_iter().chain([it.head])).collect();
    let (began, peers) = (*began.get().context("the super-node fed nobody")?, city.peers.iter());
    let fed = peers.filter(|it| below.contains(&it.seat));
    let waits_ms = fed.filter_map(|it| it.read(|samples| wait_ms(samples, began))).collect();
    drop(culprit);
    city.admit(true, PeerMode::Killable).await?;
    sleep(PAUSE).await;
    Ok((waits_ms, is_replaced))
}

/// Each second a tenth leave, half of them without a word, and as many come.
async fn churn(city: &mut City, seconds: u64) -> Result<()> {
    let (mut dice, mut clock) = (Seed::from_number(1).dice(0), interval(Duration::from_secs(1)));
    for _ in 0..seconds {
        clock.tick().await;
        dice.shuffle(&mut city.peers);
        let leaving: Vec<_> = city.peers.drain(..city.peers.len().div_ceil(10)).collect();
        let newcomers: Vec<_> =
            leaving.iter().map(|_| city.newcomer(true, PeerMode::Killable)).collect();
        for peer in leaving.into_iter().filter(|_| dice.chance(0.5)) {
            peer.client.request(Request::Leave { match_id: city.id, seat: peer.seat }).await?;
            peer.client.close().await;
        }
        city.peers.extend(try_join_all(newcomers).await?);
    }
    Ok(())
}

pub async fn run(mut city: City, clients: u32, seconds: u64) -> Result<Report> {
    for _ in 0..clients {
        city.admit(true, PeerMode::Killable).await?;
    }
    sleep(2 * PAUSE).await;
    let calm = Instant::now();
    sleep(2 * PAUSE).await;
    let (mut rows, mut headline) =
        (vec![row(&city, "no fault", Vec::new(), None, &(calm..Instant::now()))], 0f64);
    for (what, fault) in FAULTS {
        tracing::info!("a super-node fails {ROUNDS} times: {what}");
        let (began, mut waits_ms, mut demoted) = (Instant::now(), Vec::new(), 0);
        for _ in 0..ROUNDS {
            let (more_ms, is_replaced) = strike(&mut city, fault).await?;
            waits_ms.extend(more_ms);
            demoted += usize::from(is_replaced);
        }
        headline = waits_ms.iter().copied().fold(headline, f64::max);
        rows.push(row(&city, what, waits_ms, Some(demoted), &(began..Instant::now())));
    }
    tracing::info!("a tenth of the players leave each second");
    let began = Instant::now();
    churn(&mut city, seconds).await?;
    let ended = Instant::now();
    sleep(RECOVERY).await;
    rows.push(row(&city, "during churn", Vec::new(), None, &(began..ended)));
    let after = ended..Instant::now();
    let converged_ms = |peer| {
        let mut looks = city.looks(peer, &after).into_iter();
        let is_true = |errors_m: Vec<f64>| quantile(errors_m, 0.95) < CONVERGED_M;
        let at = looks.find_map(|(at, errors_m)| is_true(errors_m).then_some(at));
        (at.unwrap_or(after.end) - ended).as_secs_f64() * 1e3
    };
    let waits_ms = city.peers.iter().map(converged_ms).collect();
    rows.push(row(&city, "until converged", waits_ms, None, &after));
    city.close().await?;
    let unit = "ms at worst from a super-node's fault to a fresh update";
    Ok(Report::new("regions", rows, rounded(headline), unit))
}
