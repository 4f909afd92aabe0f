//! What each account and address may take of the server, so that none can hurt the others.
//!
//! Every cost has a [`Payer`]. What is held for a time, such as memory, is claimed from a [`Pool`].
//! What is done once, such as a query, waits for its turn in a [`FairQueue`], and runs on threads that
//! give way to those that serve moves.

pub(crate) mod pool;
pub(crate) mod queue;
pub(crate) mod threads;

use std::{collections::BTreeMap, io, net::IpAddr, sync::Arc};

use bastide_protocol::{Digest, PlayerId, Reason, Rejection};
use bastide_store::{self as store, Payer};
use tokio::runtime::Handle;

use self::{
    pool::{Pool, Quota, Sharing},
    queue::FairQueue,
    threads::Threads,
};
use super::{config::Config, rates::Source};

/// A whole core, in the unit of [`Shares::cpu`]: microseconds in each second.
pub(crate) const CORE: u64 = 1_000_000;
const MIB: u64 = 1 << 20;

pub(crate) struct Shares {
    address_key: [u8; 32],
    pub connections: Arc<Pool>,
    /// Matches that are not over.
    pub matches: Arc<Pool>,
    /// Bytes of decoded sceneries, running matches, uploads under way and answers not yet read.
    pub memory: Arc<Pool>,
    /// What real-time matches need to keep to real time.
    pub cpu: Arc<Pool>,
    /// Bytes of new sceneries in a day. They outlive the process, so the store counts them.
    pub disk: Quota,
    /// A busier node commits less often, so a wave of new matches slows itself down, and not those in
    /// play.
    pub new_matches: Arc<FairQueue>,
    /// Matches that are read from the store because someone asked.
    pub loads: Arc<FairQueue>,
    pub passwords: Arc<FairQueue>,
    /// Apart from other slow work, so that no new match waits for one.
    pub imports: Arc<FairQueue>,
    browsing: Arc<FairQueue>,
    /// By game, so that no race waits for a city's map.
    work: BTreeMap<&'static str, Arc<FairQueue>>,
    /// For real-time matches that are cheap and within their share. They are apart from the network's,
    /// so that a crowd of handshakes delays no tick and a tick no packet.
    pub ticking: Handle,
    /// For all other real-time matches, and for slow work.
    pub background: Handle,
    browser: Handle,
}

impl Shares {
    /// The shares, and the threads that must live for as long. A `transient` server has one user, whose
    /// matches nothing is kept from.
    pub fn new(
        config: &Config,
        games: impl Iterator<Item = &'static str>,
        address_key: [u8; 32],
        transient: bool,
    ) -> io::Result<(Self, [Threads; 3])> {
        let (limits, cores) = (&config.limits, std::thread::available_parallelism()?.get());
        let quota = |what, unit, keys, amounts: [std::num::NonZeroU32; 3], scale: u64| {
            let limits = amounts
                .map(|it| if transient { u64::MAX / 8 } else { u64::from(it.get()) * scale });
            Quota { what, unit, keys, limits, sharing: Sharing::Reserve, frees_soon: [true; 3] }
        };
        let matches = [limits.matches, limits.matches_per_address, limits.matches_per_player];
        let matches =
            quota("matches that are not over", ("", 1), ["limits.matches"; 2], matches, 1);
        let memory =
            [limits.memory_mib, limits.memory_mib_per_address, limits.memory_mib_per_player];
        let memory = quota(
            "memory for maps, tracks and matches",
            (" MiB of", MIB),
            ["limits.memory_mib"; 2],
            memory,
            MIB,
        );
        let disk =
            [limits.uploads_mib, limits.uploads_mib_per_address, limits.uploads_mib_per_player];
        let disk = quota(
            "new maps and tracks in a day",
            (" MiB of", MIB),
            ["limits.uploads_mib"; 2],
            disk,
            MIB,
        );
        let most = config.load.most_percent.try_into().unwrap_or(std::num::NonZeroU32::MIN);
        let cpu = [most, limits.cpu_percent_per_address, limits.cpu_percent_per_player];
        let cpu = quota(
            "a core for real-time matches",
            ("% of", CORE / 100),
            ["load.most_percent", "limits.cpu_percent"],
            cpu,
            cores as u64 * CORE / 100,
        );
        let [all, own] = [limits.connections, limits.connections_per_address];
        let connections = Quota {
            limits: [all.get().into(), own.get().into(), u64::MAX],
            sharing: Sharing::FirstCome,
            ..quota("connections", ("", 1), ["limits.connections"; 2], [all; 3], 1)
        };
        let threads = [
            Threads::start("tick", cores, false)?,
            Threads::start("background", cores, !transient)?,
            Threads::start("browse", cores.min(store::BROWSING_CONNECTIONS), !transient)?,
        ];
        let [ticking, background, browser] = threads.each_ref().map(|it| it.handle.clone());
        let workers = (cores / 2).max(2);
        let shares = Self {
            address_key,
            connections: Pool::new(connections),
            matches: Pool::new(Quota { frees_soon: [true, true, false], ..matches }),
            memory: Pool::new(memory),
            cpu: Pool::new(Quota { sharing: Sharing::Elastic, ..cpu }),
            // Room comes with the hours, which no client should wait for.
            disk: Quota { frees_soon: [false; 3], ..disk },
            new_matches: FairQueue::new("new matches", 128, 128),
            loads: FairQueue::new("requests for stored matches", 3, 3),
            passwords: FairQueue::new("passwords", 1, 1),
            imports: FairQueue::new("imports", workers, workers / 2),
            browsing: FairQueue::new("requests to browse", store::BROWSING_CONNECTIONS, 1),
            work: games
                .map(|game| {
                    (game, FairQueue::new("maps, tracks and reviews", workers, workers / 2))
                })
                .collect(),
            ticking,
            background,
            browser,
        };
        Ok((shares, threads))
    }

    pub fn payer(&self, address: IpAddr, player: Option<PlayerId>) -> Payer {
        let hash = Digest::of(
            [&self.address_key[..], Source::from(address).to_string().as_bytes()].concat(),
        );
        Payer { address: hash.0.first_chunk().map_or(0, |it| u64::from_le_bytes(*it)), player }
    }

    /// Runs a game's slow code in its turn, unless the caller has gone by then. Its panic fails this
    /// call alone.
    pub async fn work<T: Send + 'static>(
        &self,
        game: &str,
        payer: Payer,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Rejection> {
        let failed = || Reason::Internal.because("the game failed on the server");
        let turn = self.work.get(game).ok_or_else(failed)?.turn(payer).await?;
        let working = self.background.spawn_blocking(move || (work(), turn).0);
        working.await.map_err(|_| failed())
    }

    /// Runs `reading` in its turn, unless the caller has gone by then. It gets connections of its own to
    /// the database, and so never those that sign-ins and play need.
    pub async fn browse<T: Send + 'static>(
        &self,
        payer: Payer,
        reading: impl Future<Output = Result<T, Rejection>> + Send + 'static,
    ) -> Result<T, Rejection> {
        let turn = self.browsing.turn(payer).await?;
        let reading = self.browser.spawn(async { (store::browsing(reading).await, turn).0 });
        reading.await.map_err(|_| Reason::Internal.because("the server failed at this request"))?
    }
}
