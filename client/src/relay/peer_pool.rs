//! Connections to peers, over the socket that the server knows, so that a NAT keeps its mapping.

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr, UdpSocket},
    sync::Arc,
    time::Duration,
};

use bastide_netcode::relay::{ALPN, PeerLink, Ticket};
use bastide_protocol::{Digest, NODE_NAME};
use parking_lot::Mutex;
use quinn::{
    Connection, Endpoint, EndpointConfig, Incoming, RecvStream, SendStream, TokioRuntime,
    TransportConfig, VarInt,
    crypto::rustls::{QuicClientConfig, QuicServerConfig},
};
use quinn_proto::RandomConnectionIdGenerator;
use rcgen::{CertificateParams, KeyPair, PublicKeyData};
use tokio::{sync::mpsc, task::JoinSet, time::timeout};

use super::peer_link::Failure;
use crate::{
    Trust,
    trust::{Check, PROVIDER},
};

/// The time for a handshake and its ticket.
const OPENING: Duration = Duration::from_secs(5);
/// Calls are ignored while this many are being answered.
const OPENINGS: usize = 256;
const WINDOW: VarInt = VarInt::from_u32(256 * 1024);

/// What a dishonest relay sends in place of a chunk.
pub(crate) type Tamper = Box<dyn Fn(Vec<u8>) -> Vec<Vec<u8>> + Send>;

pub(crate) struct PeerPool {
    pub endpoint: Endpoint,
    pub fingerprint: Digest,
    pub tamper: Mutex<Option<Tamper>>,
    server: IpAddr,
    expected: Mutex<HashMap<Ticket, (IpAddr, mpsc::Sender<Wire>)>>,
    /// The connections that may be open, and the bytes sent and received on all others.
    connections: Mutex<(Vec<Connection>, [u64; 2])>,
}

/// A connection whose ticket was accepted. Dropping it closes that.
pub(super) struct Wire {
    pub send: SendStream,
    pub recv: RecvStream,
    _open: Open,
}

struct Open(Connection);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.close(0u8.into(), b"");
    }
}

/// The wait for one peer's call.
pub(super) struct Calls<'a> {
    board: &'a PeerPool,
    ticket: Ticket,
    wires: mpsc::Receiver<Wire>,
}

impl Calls<'_> {
    /// A ticket opens one call, so after that it waits for ever.
    pub async fn next(&mut self) -> Wire {
        match self.wires.recv().await {
            Some(wire) => wire,
            None => std::future::pending().await,
        }
    }
}

impl Drop for Calls<'_> {
    fn drop(&mut self) {
        self.board.expected.lock().remove(&self.ticket);
    }
}

/// How far an address reaches: this machine, a private network, or the world.
fn scope(address: IpAddr) -> Option<u8> {
    match address.to_canonical() {
        ip if ip.is_unspecified() || ip.is_multicast() => None,
        ip if ip.is_loopback() => Some(0),
        IpAddr::V4(ip) if ip.is_broadcast() => None,
        IpAddr::V4(ip) if ip.is_private() || ip.is_link_local() => Some(1),
        // The range of carriers' NATs, 100.64.0.0/10.
        IpAddr::V4(ip) if ip.to_bits() >> 22 == 0x191 => Some(1),
        IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => Some(1),
        _ => Some(2),
    }
}

/// What a distant server sees as its own machine or network is not this client's, so no server can
/// send a client knocking at home.
fn may_dial(server: IpAddr, peer: IpAddr) -> bool {
    scope(peer).is_some_and(|peer| scope(server) <= Some(peer))
}

fn transport() -> Arc<TransportConfig> {
    let mut transport = TransportConfig::default();
    (transport.max_concurrent_bidi_streams(1u8.into()).max_concurrent_uni_streams(0u8.into()))
        .initial_rtt(Duration::from_millis(100))
        .keep_alive_interval(Some(Duration::from_secs(3)))
        .max_idle_timeout(Some(VarInt::from_u32(10_000).into()))
        .receive_window(WINDOW)
        .stream_receive_window(WINDOW)
        .send_window(WINDOW.into_inner())
        .mtu_discovery_config(None)
        .datagram_receive_buffer_size(None);
    transport.into()
}

impl PeerPool {
    /// With a key that is made for this connection alone.
    pub fn new(socket: UdpSocket, server: SocketAddr) -> Result<Self, Failure> {
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let certificate = CertificateParams::default().self_signed(&key)?;
        let fingerprint = Digest::of(key.subject_public_key_info());
        let mut tls = rustls::ServerConfig::builder_with_provider(PROVIDER.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], key.into())?;
        (tls.alpn_protocols, tls.send_tls13_tickets) = (vec![ALPN.to_vec()], 0);
        let mut answering =
            quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
        // A peer that moves could point its stream at a stranger.
        answering.transport_config(transport()).migration(false).max_incoming(OPENINGS);
        let mut own = EndpointConfig::default();
        own.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(3)));
        let endpoint = Endpoint::new(own, Some(answering), socket, Arc::new(TokioRuntime))?;
        let (tamper, expected, connections) = Default::default();
        Ok(Self { endpoint, fingerprint, tamper, server: server.ip(), expected, connections })
    }

    /// The UDP payload sent to peers, and received from them.
    pub fn traffic(&self) -> [u64; 2] {
        let add = |[sent, received]: [u64; 2], connection: &Connection| {
            let stats = connection.stats();
            [sent + stats.udp_tx.bytes, received + stats.udp_rx.bytes]
        };
        let (open, past) = &mut *self.connections.lock();
        *past = open
            .extract_if(.., |it| it.close_reason().is_some())
            .fold(*past, |sum, it| add(sum, &it));
        open.iter().fold(*past, add)
    }

    fn keep(&self, connection: Connection) -> Open {
        self.traffic();
        self.connections.lock().0.push(connection.clone());
        Open(connection)
    }

    pub(super) fn expect(&self, line: &PeerLink) -> Result<Calls<'_>, Failure> {
        if !may_dial(self.server, line.address.ip()) {
            return Err("its address is nearer than the server's".into());
        }
        let (caller, wires) = mpsc::channel(1);
        self.expected.lock().insert(line.ticket, (line.address.ip().to_canonical(), caller));
        Ok(Calls { board: self, ticket: line.ticket, wires })
    }

    /// The ticket is shown only to the holder of the key that the server has named.
    pub(super) async fn dial(&self, line: &PeerLink) -> Result<Wire, Failure> {
        let mut tls = Check::new(&Trust::Fingerprint(line.fingerprint), "")?.tls()?;
        tls.alpn_protocols = vec![ALPN.to_vec()];
        let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
        config.transport_config(transport());
        let dialling = async {
            let open =
                self.keep(self.endpoint.connect_with(config, line.address, NODE_NAME)?.await?);
            let (mut send, mut recv) = open.0.open_bi().await?;
            send.write_all(&line.ticket.0).await?;
            recv.read_exact(&mut [0]).await?;
            Ok(Wire { send, recv, _open: open })
        };
        timeout(OPENING, dialling).await?
    }

    /// Answers the peers that are expected, until this is dropped. Strangers get no reply at all.
    pub async fn answer(self: Arc<Self>) {
        let mut openings = JoinSet::new();
        while let Some(incoming) = self.endpoint.accept().await {
            while openings.try_join_next().is_some() {}
            let caller = incoming.remote_address().ip().to_canonical();
            if openings.len() < OPENINGS && self.expected.lock().values().any(|it| it.0 == caller) {
                openings.spawn(timeout(OPENING, self.clone().admit(incoming)));
            } else {
                incoming.ignore();
            }
        }
    }

    async fn admit(self: Arc<Self>, incoming: Incoming) -> Result<(), Failure> {
        let open = self.keep(incoming.await?);
        let ((mut send, mut recv), mut ticket) = (open.0.accept_bi().await?, Ticket::default());
        recv.read_exact(&mut ticket.0).await?;
        let (_, line) = self.expected.lock().remove(&ticket).ok_or("the ticket is unknown")?;
        send.write_all(&[1]).await?;
        line.try_send(Wire { send, recv, _open: open }).map_err(|_| "the line has ended".into())
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_server_cannot_send_a_client_to_an_address_nearer_than_its_own() {
        let allowed =
            |server: &str, peer: &str| may_dial(server.parse().unwrap(), peer.parse().unwrap());
        for peer in
            ["127.0.0.1", "::ffff:127.0.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.9", "fd00::1"]
        {
            assert!(!allowed("203.0.113.5", peer), "{peer}");
            assert!(allowed("127.0.0.1", peer), "{peer}");
        }
        assert!(allowed("203.0.113.5", "198.51.100.7") && allowed("10.0.0.1", "10.0.0.2"));
        assert!(!allowed("10.0.0.1", "127.0.0.1") && !allowed("127.0.0.1", "224.0.0.1"));
    }

    fn board() -> Arc<PeerPool> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = socket.local_addr().unwrap();
        let board = Arc::new(PeerPool::new(socket, server).unwrap());
        tokio::spawn(board.clone().answer());
        board
    }

    fn line(ticket: u8, to: &PeerPool, fingerprint: Digest) -> PeerLink {
        let address = to.endpoint.local_addr().unwrap();
        let fields = (Ticket([ticket; 16]), 1u32, true, address, fingerprint);
        let encoding = bastide_protocol::Encoding::Binary;
        encoding.decode(&encoding.encode(&fields).unwrap()).unwrap()
    }

    #[tokio::test]
    async fn a_call_from_one_end_opens_with_the_right_key_and_ticket_and_only_once() {
        let (caller, called) = (board(), board());
        let mut calls = called.expect(&line(1, &caller, caller.fingerprint)).unwrap();
        let _other = called.expect(&line(3, &caller, caller.fingerprint)).unwrap();
        assert!(caller.dial(&line(2, &called, called.fingerprint)).await.is_err());
        assert!(caller.dial(&line(1, &called, caller.fingerprint)).await.is_err());

        let mut wire = caller.dial(&line(1, &called, called.fingerprint)).await.unwrap();
        wire.send.write_all(b"hi").await.unwrap();
        let mut heard = [0; 2];
        calls.next().await.recv.read_exact(&mut heard).await.unwrap();
        assert_eq!(&heard, b"hi");
        assert!(caller.dial(&line(1, &called, called.fingerprint)).await.is_err());
    }
}
