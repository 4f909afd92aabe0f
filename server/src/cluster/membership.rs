//! Keeping a node's lease, expelling the silent, and acting on who has come and gone.

use std::{
    collections::HashSet,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, atomic::Ordering::SeqCst},
    time::Duration,
};

use bastide_protocol::{ServerMessage, limits::LISTED_MATCHES};
use futures_util::{StreamExt, future::select_ok};
use tokio::{
    sync::Notify,
    time::{MissedTickBehavior, interval, sleep, timeout},
};

use super::{Member, Report, Roll, lease::Lease};
use crate::{
    host::Origin,
    node::Node,
    store::{Enrolment, Pulse},
};

/// How often the lease is renewed, and the mail looked for in case a knock was missed.
const BEAT: Duration = Duration::from_millis(400);
/// How often matches without a host are looked for, besides when the nodes change.
const ADOPTING: Duration = Duration::from_secs(5);

pub(crate) struct Membership {
    node: Arc<Node>,
    pulse: Pulse,
    enrolment: Enrolment,
    lease: Lease,
}

impl Membership {
    /// Joins the cluster. Unless it is `public`, the node gets no clients or matches but its own.
    pub async fn join(
        node: &Arc<Node>,
        mut pulse: Pulse,
        listening: SocketAddr,
        seen_at: Option<IpAddr>,
        public: bool,
    ) -> sqlx::Result<Self> {
        let ip = match listening.ip() {
            ip if ip.is_unspecified() => {
                let seen = seen_at.filter(|seen| seen.is_ipv4() || ip.is_ipv6());
                seen.unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST))
            }
            ip => ip,
        };
        let (own, config) = (SocketAddr::new(ip, listening.port()).to_string(), &node.config);
        let trunk = config.cluster.trunk.clone().filter(|_| public).unwrap_or(own.clone());
        let address = public.then(|| config.advertise.clone().unwrap_or(own));
        // Whoever had this address before has died, or this process could not listen on it.
        for earlier in pulse.members().await?.iter().filter(|member| member.trunk == trunk) {
            pulse.expel(earlier.id, Duration::ZERO).await?;
        }
        let term = Duration::from_millis(config.cluster.lease_ms.into());
        let (enrolment, lease) = (Enrolment { trunk, address }, Lease::new(term));
        let mut membership = Self { node: node.clone(), pulse, enrolment, lease };
        membership.renew().await?;
        Ok(membership)
    }

    /// Runs until the node has stopped.
    pub async fn keep(mut self) {
        let (node, knock) = (self.node.clone(), Notify::new());
        let listener = node.store.pulse();
        let listening = async {
            while let Some(pulse) = &listener {
                if let Ok(mut knocks) = pulse.knocks().await {
                    while let Some(Ok(_)) = knocks.next().await {
                        knock.notify_one();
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
                    () = knock.notified() => false,
                };
                let outcome = timeout(self.lease.term(), self.beat(renews)).await;
                if let Err(why) = outcome.unwrap_or(Err(sqlx::Error::PoolTimedOut)) {
                    tracing::debug!("the lease was not renewed: {why}");
                    self.lease.handle_failure();
                }
            }
        };
        tokio::join!(listening, beating, watch_lease(&node), adopt(&node));
    }

    async fn beat(&mut self, renews: bool) -> sqlx::Result<()> {
        if renews {
            self.renew().await?;
        }
        for body in self.pulse.collect(self.node.cluster.own()).await? {
            // A newer release may know other kinds.
            serde_json::from_str(&body).into_iter().for_each(|mail| self.node.receive(mail));
        }
        Ok(())
    }

    async fn renew(&mut self) -> sqlx::Result<()> {
        let node = self.node.clone();
        let (cluster, mut offers) = (&node.cluster, node.presence.offers());
        offers.sort_by_key(|(bot, _)| bot.id);
        offers.truncate(LISTED_MATCHES);
        let report = serde_json::to_string(&Report { figures: node.figures(), offers });
        let (mut own, asked) = (cluster.own(), cluster.started.elapsed());
        let is_leaving = cluster.is_leaving.load(SeqCst);
        if !self.pulse.renew(own, is_leaving, &report.unwrap_or_default()).await? {
            if own.0 > 0 {
                tracing::warn!("this node was taken for dead, and joins anew");
            }
            self.lease.handle_failure();
            own = self.pulse.join(&self.enrolment, is_leaving || cluster.is_draining()).await?;
        }
        self.lease.handle_renewal(asked, cluster.started.elapsed());
        let mut members = self.pulse.members().await?;
        let dead: Vec<_> = members.iter().filter(|it| self.lease.condemns(it.silence)).collect();
        for member in &dead {
            tracing::warn!("node {} at {} is silent, and is expelled", member.id.0, member.trunk);
            self.pulse.expel(member.id, self.lease.term()).await?;
        }
        if !dead.is_empty() {
            members = self.pulse.members().await?;
        }
        self.publish(Roll { own, members });
        Ok(())
    }

    fn publish(&self, roll: Roll) {
        let cluster = &self.node.cluster;
        // The id goes first, so that no host of an earlier one sees the new lease as its own.
        cluster.own.store(roll.own.0, SeqCst);
        cluster.is_draining.store(roll.is_draining(), SeqCst);
        cluster.is_exiled.store(false, SeqCst);
        let is_new = |it: &Member| cluster.started.elapsed() > it.silence;
        cluster.has_had_company.fetch_or(roll.others().any(is_new), SeqCst);
        let was_until_ms = cluster.until_ms.swap(self.lease.until().as_millis() as u64, SeqCst);
        let had_lapsed = cluster.started.elapsed() >= Duration::from_millis(was_until_ms);
        let mut earlier = roll.clone();
        cluster.roll.send_if_modified(|known| {
            std::mem::swap(known, &mut earlier);
            had_lapsed || !known.is_like(&earlier)
        });
        if !roll.is_like(&earlier) {
            self.node.regroup(&earlier, &roll);
        }
    }
}

impl Node {
    fn regroup(self: &Arc<Self>, earlier: &Roll, roll: &Roll) {
        let addresses = roll.addresses();
        tracing::info!(
            "this is node {}, and these take clients: {}",
            roll.own.0,
            addresses.join(", ")
        );
        self.cluster.addresses.lock().extend(addresses.clone());
        self.trunks.keep_only(roll);
        if addresses != earlier.addresses() {
            let news = ServerMessage::Nodes(addresses);
            self.presence.everyone().iter().for_each(|peer| peer.send(&news));
        }
        self.requeue(earlier, roll);
        self.send_away();
    }

    /// Redirects every client, if they are not to stay.
    fn send_away(&self) {
        for peer in self.presence.everyone() {
            let Some(address) = self.cluster.elsewhere(peer.id.0) else { return };
            peer.close(Some(&ServerMessage::Redirect { address, match_id: None }));
        }
    }
}

/// Wakes the hosts when the lease runs out. The node cannot tell then whether the store is away for
/// all, so it asks the others whether they have gone on without it.
async fn watch_lease(node: &Arc<Node>) {
    let (cluster, mut was_leased) = (&node.cluster, true);
    loop {
        sleep(BEAT / 2).await;
        let is_leased = cluster.is_leased();
        if std::mem::replace(&mut was_leased, is_leased) != is_leased {
            cluster.stir();
        }
        if is_leased || cluster.is_exiled.load(SeqCst) {
            continue;
        }
        let (own, others): (_, Vec<_>) =
            (cluster.own(), cluster.roll.borrow().others().map(|it| it.id).collect());
        let asking: Vec<_> =
            others.iter().map(|&it| Box::pin(node.has_expelled(it, own))).collect();
        if !asking.is_empty() && matches!(timeout(BEAT, select_ok(asking)).await, Ok(Ok(_))) {
            cluster.is_exiled.store(!cluster.is_leased(), SeqCst);
            node.send_away();
        }
    }
}

/// Hosts the matches that have fallen to this node.
async fn adopt(node: &Arc<Node>) {
    let (mut roll, mut tried) = (node.cluster.roll.subscribe(), HashSet::new());
    loop {
        let known = roll.borrow_and_update().clone();
        if known.serving().any(|member| member.id == known.own)
            && let Ok(found) = node.store.unattended(known.own).await
        {
            let due = found.into_iter().filter(|&(id, is_own)| {
                (is_own || known.heir(id) == Some(known.own)) && !node.hosts.has(id)
            });
            // One that could not be hosted last time is not tried until the nodes change.
            let due: HashSet<_> = due.map(|(id, _)| id).collect();
            due.difference(&tried).for_each(|&id| drop(node.host(id, Origin::Resumed)));
            tried = due;
        }
        if timeout(ADOPTING, roll.changed()).await.is_ok() {
            tried.clear();
        }
    }
}
