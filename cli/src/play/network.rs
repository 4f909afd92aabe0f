//! A simulated network in front of a server: real UDP packets, delayed, lost and counted.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use bastide_netcode::{Conditions, Link};
use bastide_protocol::Seed;
use tokio::{
    net::UdpSocket,
    sync::mpsc,
    task::JoinSet,
    time::{Instant, sleep_until},
};

/// More than any UDP packet holds.
const PACKET_BYTES: usize = 65_536;
const WAITING_PACKETS: usize = 1024;

/// Listens on loopback, and gives each client a link of its own to the server, until it is dropped.
pub struct SimulatedNetwork {
    /// Where clients connect.
    pub address: SocketAddr,
    /// What it has been given to carry.
    pub traffic: Arc<Traffic>,
    _task: JoinSet<()>,
}

/// What all clients and the server have sent so far, lost or not. Bytes are UDP payload.
#[derive(Default)]
pub struct Traffic {
    /// Towards the server.
    pub up: Flow,
    /// Towards the clients.
    pub down: Flow,
}

/// The traffic in one direction.
#[derive(Default)]
pub struct Flow {
    packets: AtomicU64,
    bytes: AtomicU64,
}

impl Flow {
    /// The packets and the bytes so far.
    pub fn totals(&self) -> (u64, u64) {
        (self.packets.load(Relaxed), self.bytes.load(Relaxed))
    }

    fn count(&self, bytes: usize) {
        self.packets.fetch_add(1, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }
}

impl SimulatedNetwork {
    /// Each direction of each link has these `conditions`, and dice of its own from `seed`.
    pub async fn start(server: SocketAddr, conditions: Conditions, seed: Seed) -> io::Result<Self> {
        let front = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?);
        let (address, traffic, mut task) = (front.local_addr()?, Arc::default(), JoinSet::new());
        let router = Router { front, server, conditions, seed, traffic: Arc::clone(&traffic) };
        task.spawn(async {
            if let Err(error) = Arc::new(router).run().await {
                tracing::error!("the simulated link failed: {error}");
            }
        });
        Ok(Self { address, traffic, _task: task })
    }
}

struct Router {
    front: Arc<UdpSocket>,
    server: SocketAddr,
    conditions: Conditions,
    seed: Seed,
    traffic: Arc<Traffic>,
}

impl Router {
    async fn run(self: Arc<Self>) -> io::Result<()> {
        let (mut clients, mut links) = (HashMap::new(), JoinSet::new());
        let mut packet = vec![0; PACKET_BYTES];
        loop {
            let (length, client) = self.front.recv_from(&mut packet).await?;
            if !clients.contains_key(&client) {
                let back = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
                back.connect(self.server).await?;
                let (sender, sent) = mpsc::channel(WAITING_PACKETS);
                links.spawn(self.clone().carry(clients.len() as u64, client, sent, back));
                clients.insert(client, sender);
            }
            let _ = clients[&client].try_send(packet[..length].to_vec());
        }
    }

    /// A packet that cannot be sent or read is one more that is lost.
    async fn carry(
        self: Arc<Self>,
        number: u64,
        client: SocketAddr,
        mut sent: mpsc::Receiver<Vec<u8>>,
        back: UdpSocket,
    ) {
        let link = |way| Link::<Vec<u8>>::new(self.conditions, self.seed.dice(2 * number + way));
        let (mut up, mut down, zero) = (link(0), link(1), Instant::now());
        let mut packet = vec![0; PACKET_BYTES];
        loop {
            while let Some(packet) = up.poll(zero.elapsed()) {
                let _ = back.send(&packet).await;
            }
            while let Some(packet) = down.poll(zero.elapsed()) {
                let _ = self.front.send_to(&packet, client).await;
            }
            let alarm = up.poll_timeout().into_iter().chain(down.poll_timeout()).min();
            tokio::select! {
                Some(packet) = sent.recv() => {
                    self.traffic.up.count(packet.len());
                    up.send(zero.elapsed(), packet);
                }
                read = back.recv(&mut packet) => if let Ok(length) = read {
                    self.traffic.down.count(length);
                    down.send(zero.elapsed(), packet[..length].to_vec());
                },
                () = sleep_until(zero + alarm.unwrap_or_default()), if alarm.is_some() => {}
            }
        }
    }
}
