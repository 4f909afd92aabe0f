//! Native clients, WebTransport and other nodes, on one endpoint and told apart by ALPN.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use axum::http::{StatusCode, header::ORIGIN};
use bastide_protocol::{ALPN, Encoding, FrameError, Frames, Reason, Rejection, limits};
use bytes::Bytes;
use futures_util::FutureExt;
use quinn::{
    AckFrequencyConfig, Endpoint, EndpointConfig, TransportConfig, VarInt,
    crypto::rustls::{HandshakeData, QuicServerConfig},
};
use quinn_proto::HashedConnectionIdGenerator;
use ring::hmac;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use web_transport_quinn::{RecvStream, Request, SendStream, Session};

use super::{
    Net,
    origin::allows_origin,
    session::{GREETING, Incoming},
    udp::BatchingRuntime,
};
use crate::{
    cluster::trunk::Failure,
    matches::{
        client::{Class, Client},
        remote,
    },
    net::session,
    ops::{
        addresses::Caller,
        identity::{self, Identity, TRUNK_ALPN},
        patient_peers::PatientPeers,
        shares::pool::Claim,
    },
};

/// A silent connection is taken for dead after this long. Native clients ask for less.
const IDLE: VarInt = VarInt::from_u32(30_000);
/// Browsers send nothing of their own accord.
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const RECEIVE_WINDOW: VarInt = VarInt::from_u32(256 * 1024);
const SEND_WINDOW: u64 = 1024 * 1024;
/// Stale movement is worth less than none.
const DATAGRAM_BYTES: usize = 16 * 1024;

/// Asks the client to let its acknowledgements ride with its inputs. One that travels alone costs
/// both ends as much as an input does.
fn sparing_acks() -> AckFrequencyConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(4u8.into()).max_ack_delay(Some(Duration::from_millis(70)));
    acks
}

/// `name` must be this node's alone, and the same after a restart.
pub(crate) fn endpoint(
    socket: std::net::UdpSocket,
    identity: &Arc<Identity>,
    name: &str,
    patient_peers: Arc<PatientPeers>,
) -> Result<Endpoint, Failure> {
    let mut transport = TransportConfig::default();
    // HTTP/3 takes one stream to open a session, and three that run one way.
    (transport.max_concurrent_bidi_streams(2u8.into()).max_concurrent_uni_streams(4u8.into()))
        .max_idle_timeout(Some(IDLE.into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .receive_window(RECEIVE_WINDOW)
        .stream_receive_window(RECEIVE_WINDOW)
        .send_window(SEND_WINDOW)
        .datagram_receive_buffer_size(Some(DATAGRAM_BYTES))
        .datagram_send_buffer_size(DATAGRAM_BYTES)
        .ack_frequency_config(Some(sparing_acks()));
    let tls =
        identity::tls(identity.clone(), &[ALPN, web_transport_quinn::ALPN.as_bytes(), TRUNK_ALPN])?;
    let mut server = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    server.transport_config(transport.into());

    // With the same keys as before a crash, the server can tell a client of its last run at once
    // that the connection is gone, and the client need not wait for a timeout. No other node may
    // have them, or it would give anyone the token that ends a connection here.
    let derive = |purpose| identity.derive(&format!("{purpose} of {name}"));
    let reset_key = hmac::Key::new(hmac::HMAC_SHA256, &derive("stateless reset"));
    let id_key = derive("connection ids").first_chunk().map_or(0, |key| u64::from_le_bytes(*key));
    let mut config = EndpointConfig::new(Arc::new(reset_key));
    (config.cid_generator(move || Box::new(HashedConnectionIdGenerator::from_key(id_key))))
        .min_reset_interval(Duration::from_micros(100));
    Ok(Endpoint::new(config, Some(server), socket, Arc::new(BatchingRuntime::new(patient_peers)))?)
}

pub(crate) async fn accept(net: Arc<Net>, endpoint: Endpoint) {
    while let Some(incoming) = endpoint.accept().await {
        let (address, is_proven) = (incoming.remote_address(), incoming.remote_address_validated());
        // A forged address can thus hold few places, and use up little of its owner's allowance.
        let is_pressed = net.handshakes.load(Relaxed) >= net.ops.config.limits.unproven_handshakes;
        if is_pressed && !is_proven {
            net.ops.metrics.quic_retries.inc();
            let _ = incoming.retry();
            continue;
        } else if net.ops.rates.handshakes.spend(&address.ip().into()).is_err() {
            // The client repeats its first packet by itself, a little later each time.
            net.ops.metrics.refused_connections.inc();
            incoming.ignore();
            continue;
        }
        let Ok(permit) = net.admit(address.ip()) else {
            incoming.refuse();
            continue;
        };
        net.handshakes.fetch_add(1, Relaxed);
        let (net, incoming) = (net.clone(), Box::new(incoming));
        tokio::spawn(async move {
            let opened = timeout(GREETING, Box::pin(open(&net, incoming))).await;
            net.handshakes.fetch_sub(1, Relaxed);
            match opened {
                Ok(Ok(Opened::Client(streams))) => serve(net, streams, permit),
                Ok(Ok(Opened::Node(connection))) => {
                    drop(tokio::spawn(remote::serve(net.matches.clone(), connection)))
                }
                Ok(Err(error)) => tracing::debug!(%address, %error, "a handshake failed"),
                Err(_) => tracing::debug!(%address, "a handshake took too long"),
            }
        });
    }
}

enum Opened {
    Client(Box<ClientStreams>),
    Node(quinn::Connection),
}

struct ClientStreams {
    session: Session,
    encoding: Encoding,
    streams: (SendStream, RecvStream),
}

async fn open(net: &Net, incoming: Box<quinn::Incoming>) -> Result<Opened, Failure> {
    let connection = (*incoming).await?;
    let handshake =
        connection.handshake_data().and_then(|data| data.downcast::<HandshakeData>().ok());
    let protocol = handshake.and_then(|data| data.protocol).unwrap_or_default();
    if protocol == TRUNK_ALPN {
        return net.cluster.trunks.verify(&connection).await.map(|()| Opened::Node(connection));
    }
    let (session, encoding) = if protocol == ALPN {
        (Session::raw(connection), Encoding::Binary)
    } else {
        let request = Request::accept(connection.clone()).await?;
        let page = request.headers.get(ORIGIN).map(|origin| origin.as_bytes());
        let refusal = match request.url.path() {
            "/wt"
                if allows_origin(&net.ops.config, &net.cluster, page, request.url.authority()) =>
            {
                None
            }
            "/wt" => Some(StatusCode::FORBIDDEN),
            _ => Some(StatusCode::NOT_FOUND),
        };
        if let Some(status) = refusal {
            request.reject(status).await?;
            // The refusal is lost if this side closes first.
            connection.closed().await;
            return Err(status.to_string().into());
        }
        (request.ok().await?, Encoding::Json)
    };
    Ok(Opened::Client(Box::new(ClientStreams {
        streams: session.accept_bi().await?,
        session,
        encoding,
    })))
}

/// Each way has a small task of its own, so that a packet wakes only the one that it concerns.
fn serve(net: Arc<Net>, streams: Box<ClientStreams>, permit: Claim) {
    let ClientStreams { session, encoding, streams: (send, recv) } = *streams;
    let session = Arc::new(session);
    let backlog = net.ops.config.limits.backlog_bytes.get() as usize;
    let from = Caller { address: session.remote_address().ip(), is_secure: true };
    let client = Client::new(encoding, from, Some(session.clone()), backlog);
    let commands = AbortOnDropHandle::new(tokio::spawn(write_commands(client.clone(), send)));
    let others = [
        tokio::spawn(write_messages(client.clone(), session.clone())),
        tokio::spawn(read_datagrams(client.clone(), session.clone())),
    ]
    .map(AbortOnDropHandle::new);
    let incoming = Stream { recv, frames: Frames::new(limits::REQUEST_BYTES) };
    tokio::spawn(async move {
        session::run(net, client, incoming, commands.map(drop)).await;
        drop((others, permit));
        session.close(0, b"");
    });
}

async fn write_commands(client: Arc<Client>, mut send: SendStream) -> Option<()> {
    while let Some(frames) = client.take(Class::Command).await {
        send.write_chunk(frames.into()).await.ok()?;
    }
    send.finish().ok()?;
    Box::pin(send.stopped()).await.ok().map(drop)
}

/// Most connections never get a message, so the stream is opened for the first.
async fn write_messages(client: Arc<Client>, session: Arc<Session>) -> Option<()> {
    let mut frames = client.take(Class::Message).await?;
    let mut stream = Box::new(Box::pin(session.open_uni()).await.ok()?);
    stream.set_priority(-1).ok()?;
    loop {
        stream.write_chunk(frames.into()).await.ok()?;
        frames = client.take(Class::Message).await?;
    }
}

/// The connection is asked for its round trip once in so many datagrams.
const DATAGRAMS_PER_ROUND_TRIP: u32 = 4;

async fn read_datagrams(client: Arc<Client>, session: Arc<Session>) -> Option<()> {
    loop {
        let datagram = session.read_datagram().await.ok()?;
        client.note_round_trip(quinn::Connection::stats(&session).path.rtt);
        client.channels.deliver(datagram);
        for _ in 1..DATAGRAMS_PER_ROUND_TRIP {
            client.channels.deliver(session.read_datagram().await.ok()?);
        }
    }
}

struct Stream {
    recv: RecvStream,
    frames: Frames,
}

fn refused(error: FrameError) -> Rejection {
    let too_large = matches!(error, FrameError::TooLarge { .. });
    if too_large { Reason::TooLarge } else { Reason::Malformed }.because(error)
}

impl Incoming for Stream {
    async fn next(&mut self) -> Result<Option<Bytes>, Rejection> {
        loop {
            if let Some(message) = self.frames.poll().map_err(refused)? {
                return Ok(Some(message));
            }
            match self.recv.read_chunk(limits::REQUEST_BYTES, true).await {
                Ok(Some(chunk)) => self.frames.handle_bytes(&chunk.bytes),
                Ok(None) => return self.frames.handle_end().map(|()| None).map_err(refused),
                Err(_) => return Ok(None),
            }
        }
    }
}
