//! [`BareConnection`]: one connection after its hello, over QUIC or a WebSocket, with no reconnecting.

mod carrier;
mod quic;
mod websocket;

use std::{fmt::Display, pin::pin, sync::Arc, time::Duration};

use bastide_protocol::{ClientMessage, Encoding, FrameError, ServerMessage, VERSIONS, limits};
use tokio::time::timeout;

pub(crate) use self::carrier::Carrier;
use self::{quic::Quic, websocket::WebSocket};
use crate::{ClientError, Trust, relay::PeerPool};

const HANDSHAKE: Duration = Duration::from_secs(6);
/// A network that drops UDP says nothing, so a WebSocket is tried too once QUIC has had this long.
const HEAD_START: Duration = Duration::from_secs(2);
/// A silent server is taken for dead after this long.
const IDLE: Duration = Duration::from_secs(12);
const WSS: &str = "wss://";

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// How to reach a server.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    /// QUIC if that answers, and otherwise a WebSocket.
    Either,
    Quic,
    WebSocket,
}

enum Transport {
    Quic(Box<Quic>),
    WebSocket(WebSocket),
}

/// A bare connection: messages in and out, with no matching of replies and no reconnecting.
/// [`Client`](crate::Client) is built on it, and is what most programs want.
pub struct BareConnection {
    address: String,
    trust: Trust,
    transport: Transport,
    /// The service's nodes, as the server last named them.
    pub(crate) nodes: Vec<String>,
}

pub(crate) fn unreachable(address: &str, cause: impl Display) -> ClientError {
    ClientError::Unreachable { address: address.into(), cause: cause.to_string() }
}

fn untrusted(address: &str, cause: String) -> ClientError {
    ClientError::Untrusted { address: address.into(), cause }
}

fn host(address: &str) -> &str {
    address.rsplit_once(':').map_or(address, |it| it.0).trim_matches(['[', ']'])
}

/// `HOST:PORT` of an address as programs give it, and the way that it asks for.
pub(crate) fn resolve(address: &str) -> (String, Way) {
    let Some(rest) = address.strip_prefix(WSS) else { return (address.into(), Way::Either) };
    let authority = rest.split('/').next().unwrap_or_default();
    let has_port = authority.rsplit_once(':').is_some_and(|it| it.1.parse::<u16>().is_ok());
    (format!("{authority}{}", if has_port { "" } else { ":443" }), Way::WebSocket)
}

async fn either(
    address: &str,
    trust: &Trust,
    way: Way,
    relays: bool,
) -> Result<(Transport, Trust), ClientError> {
    let mut quic = pin!(async {
        let opened = timeout(HANDSHAKE, Quic::open(address, trust, relays)).await;
        let (quic, trust) =
            opened.map_err(|_| unreachable(address, "no server answers there over UDP"))??;
        Ok((Transport::Quic(quic.into()), trust))
    });
    let mut socket = Box::pin(async {
        let opened = timeout(HANDSHAKE, WebSocket::open(address, trust)).await;
        let (socket, trust) =
            opened.map_err(|_| unreachable(address, "no server answers there over TCP"))??;
        if way == Way::Either {
            tracing::info!("{address} cannot be used over UDP, so this connection is a WebSocket");
        }
        Ok((Transport::WebSocket(socket), trust))
    });
    match way {
        Way::Quic => return quic.await,
        Way::WebSocket => return socket.await,
        Way::Either => {}
    }
    let failures = match timeout(HEAD_START, &mut quic).await {
        // A proxy with an authority's certificate may have the TCP port.
        Ok(Err(refusal @ ClientError::Untrusted { .. })) => {
            return socket.await.map_err(|_| refusal);
        }
        Ok(outcome) => return outcome,
        Err(_) => tokio::select! {
            first = &mut quic => match first {
                Ok(opened) => return Ok(opened),
                Err(first) => socket.await.map_err(|second| (first, second)),
            },
            second = &mut socket => match second {
                Ok(opened) => return Ok(opened),
                Err(second) => quic.await.map_err(|first| (first, second)),
            },
        },
    };
    failures.map_err(|failures| match failures {
        (
            ClientError::Unreachable { cause, .. },
            ClientError::Unreachable { cause: second, .. },
        ) => unreachable(address, format_args!("{cause}, and a WebSocket failed too ({second})")),
        (ClientError::Unreachable { .. }, told) | (told, _) => told,
    })
}

impl BareConnection {
    /// Connects to `address`, checks the server and agrees on a version. At `HOST:PORT` it uses QUIC, or a
    /// WebSocket if UDP does not get through. At `wss://HOST[:PORT]` it uses a WebSocket.
    pub async fn open(address: &str, trust: &Trust) -> Result<Self, ClientError> {
        let (address, way) = resolve(address);
        Self::open_as(&address, trust, way, false).await
    }

    /// If it `relays`, peers can call on its socket.
    pub(crate) async fn open_as(
        address: &str,
        trust: &Trust,
        way: Way,
        relays: bool,
    ) -> Result<Self, ClientError> {
        let (transport, trust) = Box::pin(either(address, trust, way, relays)).await?;
        let mut link = Self { address: address.into(), trust, transport, nodes: Vec::new() };
        link.send(&ClientMessage::Hello {
            min_version: *VERSIONS.start(),
            max_version: *VERSIONS.end(),
        })?;
        match timeout(HANDSHAKE, link.next())
            .await
            .map_err(|_| unreachable(address, "it does not greet"))??
        {
            ServerMessage::Hello { .. } => Ok(link),
            _ => Err(ClientError::protocol("the server did not answer the hello")),
        }
    }

    /// Queues a message. It goes out during [`next`](Self::next) or [`flush`](Self::flush), at the latest.
    pub fn send(&mut self, message: &ClientMessage) -> Result<(), ClientError> {
        let bytes = Encoding::Binary.encode(message).map_err(ClientError::protocol)?;
        if bytes.len() > limits::REQUEST_BYTES {
            let (bytes, limit) = (bytes.len(), limits::REQUEST_BYTES);
            let why = format_args!("a request of {bytes} bytes is past the limit of {limit}");
            return Err(bastide_protocol::Reason::TooLarge.because(why).into());
        }
        match &mut self.transport {
            Transport::Quic(quic) => quic.send(&bytes),
            Transport::WebSocket(socket) => socket.send(&bytes),
        }
        Ok(())
    }

    /// Hands all that is queued to the connection.
    pub async fn flush(&mut self) -> Result<(), ClientError> {
        let Transport::Quic(quic) = &mut self.transport else { return Ok(()) };
        quic.flush().await.map_err(|why| unreachable(&self.address, why))
    }

    async fn read(&mut self, with_messages: bool) -> Result<ServerMessage, ClientError> {
        let read = match &mut self.transport {
            Transport::Quic(quic) => quic.next(with_messages).await,
            Transport::WebSocket(socket) => socket.next(with_messages).await,
        };
        let bytes = read.map_err(|why| match why.is::<FrameError>() {
            true => ClientError::protocol(why),
            false => unreachable(&self.address, why),
        })?;
        match Encoding::Binary.decode(&bytes).map_err(ClientError::protocol)? {
            ServerMessage::Goodbye(why) => Err(ClientError::Dismissed(why)),
            message => Ok(message),
        }
    }

    /// The next message. A goodbye comes as [`ClientError::Dismissed`]. Safe to cancel.
    pub async fn next(&mut self) -> Result<ServerMessage, ClientError> {
        self.read(true).await
    }

    /// The next message of the command stream alone, besides the list of nodes, which it keeps.
    pub(crate) async fn next_command(&mut self) -> Result<ServerMessage, ClientError> {
        loop {
            match self.read(false).await? {
                ServerMessage::Nodes(nodes) => self.nodes = nodes,
                message => return Ok(message),
            }
        }
    }

    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    /// Whether it is a WebSocket, and not QUIC.
    pub fn is_websocket(&self) -> bool {
        matches!(self.transport, Transport::WebSocket(_))
    }

    pub(crate) fn carrier(&self) -> Carrier {
        match &self.transport {
            Transport::Quic(quic) => Carrier::Quic(quic.connection.clone()),
            Transport::WebSocket(socket) => Carrier::WebSocket(socket.shared.clone()),
        }
    }

    /// If it volunteers to relay.
    pub(crate) fn peer_pool(&self) -> Option<Arc<PeerPool>> {
        let Transport::Quic(quic) = &self.transport else { return None };
        quic.peer_pool.clone()
    }

    /// The smoothed time to the server and back.
    pub fn round_trip(&self) -> Duration {
        match &self.transport {
            Transport::Quic(quic) => quic.connection.rtt(),
            Transport::WebSocket(socket) => socket.shared.counts.lock().round_trip,
        }
    }

    /// What the server showed: an authority's certificate, or a key.
    pub fn trust(&self) -> &Trust {
        &self.trust
    }

    /// Tells the server that the client has gone.
    pub async fn close(self) {
        let closing = async {
            match self.transport {
                Transport::Quic(quic) => quic.close().await,
                Transport::WebSocket(socket) => socket.close().await,
            }
        };
        let _ = timeout(Duration::from_millis(100), closing).await;
    }
}
