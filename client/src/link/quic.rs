//! A connection over QUIC.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{Frames, limits, write_frame};
use bytes::Bytes;
use futures_util::future::select_ok;
use quinn::{
    AckFrequencyConfig, Connection, Endpoint, EndpointConfig, RecvStream, SendStream, TokioRuntime,
    TransportConfig, VarInt, crypto::rustls::QuicClientConfig,
};
use quinn_proto::RandomConnectionIdGenerator;

use super::{Failure, IDLE, host, unreachable, untrusted};
use crate::{ClientError, Trust, relay::PeerPool, trust::Check};

const KEEP_ALIVE: Duration = Duration::from_secs(3);
const RECEIVE_WINDOW: VarInt = VarInt::from_u32(1024 * 1024);

pub(super) struct Quic {
    endpoint: Endpoint,
    /// If it volunteers to relay.
    pub peer_pool: Option<Arc<PeerPool>>,
    pub connection: Connection,
    send: SendStream,
    unsent: Vec<u8>,
    commands: Reader,
    messages: Option<Reader>,
}

struct Reader {
    stream: RecvStream,
    frames: Frames,
}

impl Reader {
    fn new(stream: RecvStream) -> Self {
        Self { stream, frames: Frames::new(limits::RESPONSE_BYTES) }
    }

    async fn next(&mut self) -> Result<Bytes, Failure> {
        loop {
            if let Some(bytes) = self.frames.poll()? {
                return Ok(bytes);
            }
            let chunk = self.stream.read_chunk(usize::MAX, true).await?;
            self.frames.handle_bytes(&chunk.ok_or("it closed the connection")?.bytes);
        }
    }
}

impl Quic {
    /// If it `relays`, peers can call on its socket. Gives what the server has shown, too.
    pub async fn open(
        address: &str,
        trust: &Trust,
        relays: bool,
    ) -> Result<(Self, Trust), ClientError> {
        let found =
            tokio::net::lookup_host(address).await.map_err(|why| unreachable(address, why))?;
        // A name may have addresses at which nothing listens, so all are tried at once.
        let attempt = |to| {
            Box::pin(async move {
                let check = Check::new(trust, address).map_err(|why| untrusted(address, why))?;
                match dial(to, host(address), &check, relays).await {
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
            select_ok(attempts).await?.0.map_err(|why| untrusted(address, why))?;
        let (send, stream) = connection.open_bi().await.map_err(|why| unreachable(address, why))?;
        let (unsent, commands) = (Vec::new(), Reader::new(stream));
        Ok((
            Self { endpoint, peer_pool, connection, send, unsent, commands, messages: None },
            trust,
        ))
    }

    pub fn send(&mut self, message: &[u8]) {
        write_frame(message, &mut self.unsent);
    }

    pub async fn flush(&mut self) -> Result<(), Failure> {
        while !self.unsent.is_empty() {
            let written = self.send.write(&self.unsent).await?;
            self.unsent.drain(..written);
        }
        Ok(())
    }

    /// The next message of the command stream, or `with_messages` of either. Safe to cancel.
    pub async fn next(&mut self, with_messages: bool) -> Result<Bytes, Failure> {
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
            tokio::select! {
                biased;
                Ok(written) = self.send.write(&self.unsent), if !self.unsent.is_empty() => {
                    self.unsent.drain(..written);
                }
                read = self.commands.next() => return read,
                Some(read) = messages, if with_messages => return Ok(read),
            }
        }
    }

    pub async fn close(self) {
        self.endpoint.close(0u8.into(), b"");
        self.endpoint.wait_idle().await;
    }
}

async fn dial(
    to: SocketAddr,
    host: &str,
    check: &Arc<Check>,
    relays: bool,
) -> Result<(Endpoint, Option<Arc<PeerPool>>, Connection), Failure> {
    // Asks the server to let its acknowledgements ride with its frames, and not travel alone.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(4u8.into()).max_ack_delay(Some(Duration::from_millis(70)));
    let mut transport = TransportConfig::default();
    (transport.max_concurrent_bidi_streams(0u8.into()).max_concurrent_uni_streams(1u8.into()))
        .initial_rtt(Duration::from_millis(100))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .max_idle_timeout(Some(IDLE.try_into()?))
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
