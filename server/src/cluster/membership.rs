//! Keeping a node's lease, expelling the silent, and acting on who has come and gone.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, atomic::Ordering::SeqCst},
    time::Duration,
};

use bastide_store::{self as store, Heartbeat, Member, NodeAddresses, Report, Store, StoreError};
use futures_util::{StreamExt, future::select_ok};
use tokio::{
    sync::Notify,
    time::{MissedTickBehavior, interval, sleep, timeout},
};

use super::{Cluster, lease::Lease, members::Members};
use crate::ops::config::Config;

/// How often the lease is renewed, and the mail looked for in case a notification was missed.
const BEAT: Duration = Duration::from_millis(400);

/// What the parts above the cluster tell it, and hear from it.
pub(crate) trait Observer: Send + Sync {
    fn report(&self) -> Report;
    fn handle_mail(&self, body: &str);
    fn handle_members(&self, earlier: &Members, members: &Members);
    /// Sends the clients to other nodes, if they are not to stay.
    fn redirect_clients(&self);
}

pub(crate) struct Membership {
    cluster: Arc<Cluster>,
    observer: Arc<dyn Observer>,
    heartbeat: Heartbeat,
    addresses: NodeAddresses,
    lease: Lease,
    /// Whether another node took its trunk address while it was away.
    has_rival: bool,
}

fn trunk_in_use(trunk: &str) -> String {
    format!(
        "a running node has the trunk address {trunk} already. Give each node a `cluster.trunk` of its own, at \
         which the others reach it"
    )
}

/// Expels the nodes that had this address and have died. It fails if one of them goes on renewing its lease.
async fn take_trunk(
    heartbeat: &mut Heartbeat,
    trunk: &str,
    term: Duration,
) -> Result<(), StoreError> {
    let began = std::time::Instant::now();
    while let Some(earlier) = heartbeat.members().await?.into_iter().find(|it| it.trunk == trunk) {
        if earlier.silence >= term || !heartbeat.is_connected(earlier.id).await? {
            heartbeat.expel(earlier.id, Duration::ZERO).await?;
        } else if earlier.silence + BEAT < began.elapsed() {
            return Err(StoreError::Database(trunk_in_use(trunk)));
        } else {
            sleep(BEAT / 8).await;
        }
    }
    Ok(())
}

impl Membership {
    /// Joins the cluster. Unless it is `public`, the node gets no clients or matches but its own.
    pub async fn join(
        (cluster, observer): (Arc<Cluster>, Arc<dyn Observer>),
        config: &Config,
        mut heartbeat: Heartbeat,
        listening: SocketAddr,
        seen_at: Option<IpAddr>,
        public: bool,
    ) -> Result<Self, StoreError> {
        let ip = match listening.ip() {
            ip if ip.is_unspecified() => {
                let seen = seen_at.filter(|seen| seen.is_ipv4() || ip.is_ipv6());
                seen.unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST))
            }
            ip => ip,
        };
        let own = SocketAddr::new(ip, listening.port()).to_string();
        let trunk = config.cluster.trunk.clone().filter(|_| public).unwrap_or(own.clone());
        let address = public.then(|| config.advertise.clone().unwrap_or(own));
        let term = Duration::from_millis(config.cluster.lease_ms.into());
        take_trunk(&mut heartbeat, &trunk, term).await?;
        let (addresses, lease) = (NodeAddresses { trunk, address }, Lease::new(term));
        let mut membership =
            Self { cluster, observer, heartbeat, addresses, lease, has_rival: false };
        membership.renew().await?;
        Ok(membership)
    }

    /// Runs until the node has stopped.
    pub async fn keep(mut self, store: Store) {
        let (cluster, observer, notified) =
            (self.cluster.clone(), self.observer.clone(), Notify::new());
        let listener = store.heartbeat();
        let listening = async {
            while let Some(heartbeat) = &listener {
                if let Ok(mut notifications) = heartbeat.notifications().await {
                    while let Some(Ok(_)) = notifications.next().await {
                        notified.notify_one();
                    }
                }
                sleep(BEAT).await;
            }
        };
        let beating = async {
            let mut beats = interval(BEAT);
            beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                let renews = tokio::select! {
                    biased;
                    _ = beats.tick() => true,
                    () = notified.notified() => false,
                };
                let outcome = timeout(self.lease.term(), self.beat(renews)).await;
                if let Err(why) = outcome.unwrap_or(Err(store::Error::PoolTimedOut)) {
                    tracing::debug!("the lease was not renewed: {why}");
                    self.lease.handle_failure();
                }
            }
        };
        tokio::join!(listening, beating, watch_lease(&cluster, &*observer));
    }

    async fn beat(&mut self, renews: bool) -> store::Result<()> {
        if renews {
            self.renew().await?;
        }
        for body in self.heartbeat.collect(self.cluster.own()).await? {
            self.observer.handle_mail(&body);
        }
        Ok(())
    }

    async fn renew(&mut self) -> store::Result<()> {
        let (cluster, report) =
            (self.cluster.clone(), serde_json::to_string(&self.observer.report()));
        let (mut own, asked) = (cluster.own(), cluster.started.elapsed());
        let is_leaving = cluster.is_leaving.load(SeqCst);
        if !self.heartbeat.renew(own, is_leaving, &report.unwrap_or_default()).await? {
            let is_rival =
                |it: &Member| it.trunk == self.addresses.trunk && it.silence < self.lease.term();
            if let Some(rival) = self.heartbeat.members().await?.into_iter().find(is_rival)
                && self.heartbeat.is_connected(rival.id).await?
            {
                let why = trunk_in_use(&self.addresses.trunk);
                if !std::mem::replace(&mut self.has_rival, true) {
                    tracing::error!("this node cannot join the cluster: {why}");
                }
                return Err(std::io::Error::other(why).into());
            }
            self.has_rival = false;
            if own.0 > 0 {
                tracing::warn!("this node was taken for dead, and joins anew");
            }
            self.lease.handle_failure();
            own = self.heartbeat.join(&self.addresses, is_leaving || cluster.is_draining()).await?;
        }
        self.lease.handle_renewal(asked, cluster.started.elapsed());
        let mut members = self.heartbeat.members().await?;
        let dead: Vec<_> =
            members.iter().filter(|it| self.lease.should_expel(it.silence)).collect();
        for member in &dead {
            tracing::warn!("node {} at {} is silent, and is expelled", member.id.0, member.trunk);
            self.heartbeat.expel(member.id, self.lease.term()).await?;
        }
        if !dead.is_empty() {
            members = self.heartbeat.members().await?;
        }
        self.publish(Members { own, members });
        Ok(())
    }

    fn publish(&self, members: Members) {
        let cluster = &self.cluster;
        // The id goes first, so that no actor of an earlier one sees the new lease as its own.
        cluster.own.store(members.own.0, SeqCst);
        cluster.is_draining.store(members.is_draining(), SeqCst);
        cluster.is_cut_off.store(false, SeqCst);
        let is_new = |it: &Member| cluster.started.elapsed() > it.silence;
        cluster.has_had_company.fetch_or(members.others().any(is_new), SeqCst);
        let was_until_ms = cluster.until_ms.swap(self.lease.until().as_millis() as u64, SeqCst);
        let had_lapsed = cluster.started.elapsed() >= Duration::from_millis(was_until_ms);
        let mut earlier = members.clone();
        cluster.members.send_if_modified(|known| {
            std::mem::swap(known, &mut earlier);
            had_lapsed || !known.is_like(&earlier)
        });
        if !members.is_like(&earlier) {
            let addresses = members.addresses();
            tracing::info!(
                "this is node {}, and these take clients: {}",
                members.own.0,
                addresses.join(", ")
            );
            cluster.addresses.lock().extend(addresses);
            cluster.trunks.keep_only(&members);
            self.observer.handle_members(&earlier, &members);
        }
    }
}

/// Wakes the actors when the lease runs out. The node cannot tell then whether the store is away for
/// all, so it asks the others whether they have gone on without it.
async fn watch_lease(cluster: &Cluster, observer: &dyn Observer) {
    let mut was_leased = true;
    loop {
        sleep(BEAT / 2).await;
        let is_leased = cluster.is_leased();
        if std::mem::replace(&mut was_leased, is_leased) != is_leased {
            cluster.notify_matches();
        }
        if is_leased || cluster.is_cut_off.load(SeqCst) {
            continue;
        }
        let (own, others): (_, Vec<_>) =
            (cluster.own(), cluster.members.borrow().others().map(|it| it.id).collect());
        let asking: Vec<_> =
            others.iter().map(|&it| Box::pin(cluster.has_expelled(it, own))).collect();
        if !asking.is_empty() && matches!(timeout(BEAT, select_ok(asking)).await, Ok(Ok(_))) {
            cluster.is_cut_off.store(!cluster.is_leased(), SeqCst);
            observer.redirect_clients();
        }
    }
}
