//! [`BareConnection`]: one QUIC connection after its hello, with no reconnecting.

use std::{
    fmt::Display,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{
    ClientMessage, Encoding, Frames, ServerMessage, VERSIONS, limits, write_frame,
};
use futures_util::future::select_ok;
use quinn::{
    AckFrequencyConfig, Connection, Endpoint, EndpointConfig, RecvStream, SendStream, TokioRuntime,
    TransportConfig, VarInt, crypto::rustls::QuicClientConfig,
};
use quinn_proto::RandomConnectionIdGenerator;

use crate::{ClientError, Trust, relay::PeerPool, trust::Check};

const HANDSHAKE: Duration = Duration::from_secs(6);
const KEEP_ALIVE: Duration = Duration::from_secs(3);
const IDLE: VarInt = VarInt::from_u32(12_000);
const RECEIVE_WINDOW: VarInt = VarInt::from_u32(1024 * 1024);

/// A bare connection: messages in and out, with no matching of replies and no reconnecting.
/// [`Client`](crate::Client) is built on it, and is what most programs want.
pub struct BareConnection {
    address: String,
    trust: Trust,
    endpoint: Endpoint,
    /// If it volunteers to relay.
    pub(crate) peer_pool: Option<Arc<PeerPool>>,
    connection: Connection,
    send: SendStream,
    unsent: Vec<u8>,
    commands: Reader,
    messages: Option<Reader>,
    /// The service's nodes, as the server last named them.
    pub(crate) nodes: Vec<String>,
}

struct Reader {
    stream: RecvStream,
    frames: Frames,
}

impl Reader {
    fn new(stream: RecvStream) -> Self {
        Self { stream, frames: Frames::new(limits::RESPONSE_BYTES) }
    }

    /// The outer error is the connection's, and the inner the message's.
    async fn next(&mut self) -> Result<Result<ServerMessage, ClientError>, String> {
        loop {
            match self.frames.poll() {
                Ok(Some(bytes)) => {
                    return Ok(Encoding::Binary.decode(&bytes).map_err(ClientError::protocol));
                }
                Ok(None) => {}
                Err(error) => return Ok(Err(ClientError::protocol(error))),
            }
            let chunk =
                self.stream.read_chunk(usize::MAX, true).await.map_err(|why| why.to_string())?;
            self.frames.handle_bytes(&chunk.ok_or("it closed the connection")?.bytes);
        }
    }
}

pub(crate) fn unreachable(address: &str, cause: impl Display) -> ClientError {
    ClientError::Unreachable { address: address.into(), cause: cause.to_string() }
}

fn unless_goodbye(message: ServerMessage) -> Result<ServerMessage, ClientError> {
    match message {
        ServerMessage::Goodbye(why) => Err(ClientError::Dismissed(why)),
        message => Ok(message),
    }
}

impl BareConnection {
    /// Connects to `address` (`HOST:PORT`), checks the server and agrees on a version.
    pub async fn open(address: &str, trust: &Trust) -> Result<Self, ClientError> {
        Self::open_as(address, trust, false).await
    }

    /// If it `relays`, peers can call on its socket.
    pub(crate) async fn open_as(
        address: &str,
        trust: &Trust,
        relays: bool,
    ) -> Result<Self, ClientError> {
        let opened = tokio::time::timeout(HANDSHAKE, Self::greet(address, trust, relays)).await;
        opened.map_err(|_| unreachable(address, "no server answers there over UDP"))?
    }

    async fn greet(address: &str, trust: &Trust, relays: bool) -> Result<Self, ClientError> {
        let untrusted = |cause| ClientError::Untrusted { address: address.into(), cause };
        let found =
            tokio::net::lookup_host(address).await.map_err(|why| unreachable(address, why))?;
        let host = address.rsplit_once(':').map_or(address, |it| it.0).trim_matches(['[', ']']);
        // A name may have addresses at which nothing listens, so all are tried at once.
        let attempt = |to| {
            Box::pin(async move {
                let check = Check::new(trust, address).map_err(untrusted)?;
                match dial(to, host, &check, relays).await {
                    Ok(dialled) => Ok(check.conclude(address).map(|trust| (dialled, trust))),
                    Err(why) => check.refusal().map(Err).ok_or_else(|| unreachable(address, why)),
                }
            })
        };
        let attempts: Vec<_> = found.map(attempt).collect();
        if attempts.is_empty() {
            return Err(unreachable(address, "the name has no address"));
        }
        let ((endpoint, peer_pool, connection), trust) =
            select_ok(attempts).await?.0.map_err(untrusted)?;
        let (send, stream) = connection.open_bi().await.map_err(|why| unreachable(address, why))?;
        let (unsent, commands) = (Vec::new(), Reader::new(stream));
        let mut link = Self {
            address: address.into(),
            trust,
            endpoint,
            peer_pool,
            connection,
            send,
            unsent,
            commands,
            messages: None,
            nodes: Vec::new(),
        };
        link.send(&ClientMessage::Hello {
            min_version: *VERSIONS.start(),
            max_version: *VERSIONS.end(),
        })?;
        match link.next().await? {
            ServerMessage::Hello { .. } => Ok(link),
            _ => Err(ClientError::protocol("the server did not answer the hello")),
        }
    }

    /// Queues a message. It goes out during [`next`](Self::next) or [`flush`](Self::flush).
    pub fn send(&mut self, message: &ClientMessage) -> Result<(), ClientError> {
        let bytes = Encoding::Binary.encode(message).map_err(ClientError::protocol)?;
        if bytes.len() > limits::REQUEST_BYTES {
            let (bytes, limit) = (bytes.len(), limits::REQUEST_BYTES);
            let why = format_args!("a request of {bytes} bytes is past the limit of {limit}");
            return Err(bastide_protocol::Reason::TooLarge.because(why).into());
        }
        write_frame(&bytes, &mut self.unsent);
        Ok(())
    }

    /// Hands all that is queued to the connection.
    pub async fn flush(&mut self) -> Result<(), ClientError> {
        while !self.unsent.is_empty() {
            let written = self.send.write(&self.unsent).await;
            self.unsent.drain(..written.map_err(|why| unreachable(&self.address, why))?);
        }
        Ok(())
    }

    /// The next message. A goodbye comes as [`ClientError::Dismissed`]. Safe to cancel.
    pub async fn next(&mut self) -> Result<ServerMessage, ClientError> {
        loop {
            let messages = async {
                match &mut self.messages {
                    Some(reader) => reader.next().await.ok(),
                    None => {
                        let stream = self.connection.accept_uni().await.ok()?;
                        self.messages.insert(Reader::new(stream)).next().await.ok()
                    }
                }
            };
            // If the other branches fail, the command stream will tell why.
            let read = tokio::select! {
                biased;
                Ok(written) = self.send.write(&self.unsent), if !self.unsent.is_empty() => {
                    self.unsent.drain(..written);
                    continue;
                }
                read = self.commands.next() => read.map_err(|why| unreachable(&self.address, why))?,
                Some(read) = messages => read,
            };
            return read.and_then(unless_goodbye);
        }
    }

    /// The next message of the command stream alone, besides the list of nodes, which it keeps.
    pub(crate) async fn next_command(&mut self) -> Result<ServerMessage, ClientError> {
        loop {
            let read = self.commands.next().await.map_err(|why| unreachable(&self.address, why))?;
            match read.and_then(unless_goodbye)? {
                ServerMessage::Nodes(nodes) => self.nodes = nodes,
                message => return Ok(message),
            }
        }
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    pub(crate) fn connection(&self) -> Connection {
        self.connection.clone()
    }

    /// The smoothed time to the server and back.
    pub fn round_trip(&self) -> Duration {
        self.connection.rtt()
    }

    /// What the server showed: an authority's certificate, or a key.
    pub fn trust(&self) -> &Trust {
        &self.trust
    }

    /// Tells the server that the client has gone.
    pub async fn close(self) {
        self.endpoint.close(0u8.into(), b"");
        let _ = tokio::time::timeout(Duration::from_millis(100), self.endpoint.wait_idle()).await;
    }
}

async fn dial(
    to: SocketAddr,
    host: &str,
    check: &Arc<Check>,
    relays: bool,
) -> Result<(Endpoint, Option<Arc<PeerPool>>, Connection), Box<dyn std::error::Error + Send + Sync>>
{
    // Asks the server to let its acknowledgements ride with its frames, and not travel alone.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(4u8.into()).max_ack_delay(Some(Duration::from_millis(70)));
    let mut transport = TransportConfig::default();
    (transport.max_concurrent_bidi_streams(0u8.into()).max_concurrent_uni_streams(1u8.into()))
        .initial_rtt(Duration::from_millis(100))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .max_idle_timeout(Some(IDLE.into()))
        .stream_receive_window(RECEIVE_WINDOW)
        .datagram_receive_buffer_size(Some(64 * 1024))
        .datagram_send_buffer_size(16 * 1024)
        .ack_frequency_config(Some(acks));
    let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(check.tls()?)?));
    config.transport_config(transport.into());
    let any =
        if to.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = std::net::UdpSocket::bind(SocketAddr::new(any, 0))?;
    let (endpoint, peer_pool) = if relays {
        let peer_pool = PeerPool::new(socket, to)?;
        (peer_pool.endpoint.clone(), Some(peer_pool.into()))
    } else {
        // The socket has one connection, which thus needs no id: eight bytes less in every packet.
        let mut own = EndpointConfig::default();
        own.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
        (Endpoint::new(own, None, socket, Arc::new(TokioRuntime))?, None)
    };
    let connection = endpoint.connect_with(config, to, host)?.await?;
    Ok((endpoint, peer_pool, connection))
}
