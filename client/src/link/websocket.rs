//! A connection over a WebSocket with TLS, for networks and proxies that pass no UDP.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{BINARY_SUBPROTOCOL, Lane, Rejection, limits};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use tokio::{
    net::TcpStream,
    sync::mpsc,
    task::JoinSet,
    time::{Instant, MissedTickBehavior, interval, timeout},
};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

use super::{Failure, IDLE, WSS, host, unreachable, untrusted};
use crate::{ClientError, Trust, trust::Check};

/// Pings measure the round trip, and keep a proxy from closing the connection.
const PING: Duration = Duration::from_secs(1);
/// Past so many that wait, datagrams are lost.
const DATAGRAMS: usize = 64;
/// Past so many that wait, the socket is not read. All of a player's letters may come before a reply.
const MESSAGES: usize = 1024;

type Stream = WebSocketStream<TlsStream<TcpStream>>;

pub(super) struct WebSocket {
    pub shared: Arc<Shared>,
    /// Bounded by the callers, who each wait for their answer.
    requests: mpsc::UnboundedSender<Bytes>,
    commands: mpsc::Receiver<Result<Bytes, Failure>>,
    messages: mpsc::Receiver<Bytes>,
    task: JoinSet<()>,
}

pub(crate) struct Shared {
    pub(super) arrivals: tokio::sync::Mutex<mpsc::Receiver<Bytes>>,
    pub(super) departures: mpsc::Sender<Bytes>,
    pub(super) counts: Mutex<Counts>,
}

#[derive(Default)]
pub(super) struct Counts {
    pub received: u64,
    pub sent: u64,
    pub round_trip: Duration,
}

async fn dial(address: &str, check: &Arc<Check>) -> Result<(Stream, Duration), Failure> {
    let began = Instant::now();
    let tcp = TcpStream::connect(address).await?;
    let round_trip = began.elapsed();
    tcp.set_nodelay(true)?;
    // Our own protocol stays on offer, so that the server shows what it shows over QUIC.
    let mut tls = check.tls()?;
    tls.alpn_protocols.push(b"http/1.1".into());
    let stream = TlsConnector::from(Arc::new(tls))
        .connect(host(address).to_owned().try_into()?, tcp)
        .await?;
    let url = format!("{WSS}{}/ws", address.trim_end_matches(":443"));
    let request = ClientRequestBuilder::new(url.parse()?).with_sub_protocol(BINARY_SUBPROTOCOL);
    let config = WebSocketConfig::default()
        .read_buffer_size(16 * 1024)
        .max_message_size(Some(limits::RESPONSE_BYTES + 1));
    Ok((client_async_with_config(request, stream, Some(config)).await?.0, round_trip))
}

/// The server's own words, if it refused to open the socket.
fn rejection(failure: &Failure) -> Option<Rejection> {
    let tungstenite::Error::Http(response) = failure.downcast_ref()? else { return None };
    bastide_protocol::Encoding::Json.decode(response.body().as_ref()?).ok()
}

impl WebSocket {
    /// Gives what the server has shown, too.
    pub async fn open(address: &str, trust: &Trust) -> Result<(Self, Trust), ClientError> {
        let check = Check::new(trust, address).map_err(|why| untrusted(address, why))?;
        let (stream, round_trip) = dial(address, &check).await.map_err(|why| {
            match (check.refusal(), rejection(&why)) {
                (Some(refusal), _) => untrusted(address, refusal),
                (None, Some(rejection)) => ClientError::Dismissed(rejection),
                (None, None) => unreachable(address, why),
            }
        })?;
        let trust = check.conclude(address).map_err(|why| untrusted(address, why))?;
        let ((requests, unsent), (departures, leaving)) =
            (mpsc::unbounded_channel(), mpsc::channel(DATAGRAMS));
        let ((to_commands, commands), (to_messages, messages)) =
            (mpsc::channel(MESSAGES), mpsc::channel(MESSAGES));
        let (to_arrivals, arrivals) = mpsc::channel(DATAGRAMS);
        let counts = Counts { round_trip, ..Counts::default() }.into();
        let shared = Arc::new(Shared { arrivals: arrivals.into(), departures, counts });
        let pump = Pump {
            shared: shared.clone(),
            began: Instant::now(),
            to_commands,
            to_messages,
            to_arrivals,
        };
        let mut task = JoinSet::new();
        task.spawn(pump.run(stream, unsent, leaving));
        Ok((Self { shared, requests, commands, messages, task }, trust))
    }

    pub fn send(&self, message: &[u8]) {
        // If the connection has ended, reading tells why.
        let _ = self.requests.send(Lane::Command.frame(message));
    }

    /// The next message of the command lane, or `with_messages` of either. Safe to cancel.
    pub async fn next(&mut self, with_messages: bool) -> Result<Bytes, Failure> {
        tokio::select! {
            biased;
            read = self.commands.recv() => read.ok_or("it closed the connection")?,
            Some(read) = self.messages.recv(), if with_messages => Ok(read),
        }
    }

    pub async fn close(self) {
        let Self { requests, mut task, .. } = self;
        drop(requests);
        task.join_next().await;
    }
}

/// Carries frames between the socket and the queues.
struct Pump {
    shared: Arc<Shared>,
    began: Instant,
    to_commands: mpsc::Sender<Result<Bytes, Failure>>,
    to_messages: mpsc::Sender<Bytes>,
    to_arrivals: mpsc::Sender<Bytes>,
}

impl Pump {
    async fn run(
        self,
        stream: Stream,
        mut unsent: mpsc::UnboundedReceiver<Bytes>,
        mut leaving: mpsc::Receiver<Bytes>,
    ) {
        let (mut sink, mut source) = stream.split();
        let writing = async {
            let mut pings = interval(PING);
            pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                let message = tokio::select! {
                    biased;
                    request = unsent.recv() => match request {
                        Some(request) => Message::Binary(request),
                        None => return sink.close().await,
                    },
                    Some(datagram) = leaving.recv() => Message::Binary(datagram),
                    _ = pings.tick() => Message::Ping((self.began.elapsed().as_micros() as u64).to_be_bytes().to_vec().into()),
                };
                self.shared.counts.lock().sent += message.len() as u64;
                sink.send(message).await?;
            }
        };
        let reading = async {
            while let Some(message) =
                timeout(IDLE, source.next()).await.map_err(|_| "it has fallen silent")?
            {
                self.sort(message?).await?;
            }
            Ok::<_, Failure>(())
        };
        // When writing fails, a goodbye may still be there to read.
        tokio::select! {
            Ok(()) = writing => {}
            read = reading => if let Err(why) = read {
                let _ = self.to_commands.send(Err(why)).await;
            },
        }
    }

    async fn sort(&self, message: Message) -> Result<(), Failure> {
        self.shared.counts.lock().received += message.len() as u64;
        match message {
            Message::Binary(frame) => {
                match Lane::split(&frame).ok_or("it sent a frame with no lane")? {
                    (Lane::Command, bytes) => {
                        self.to_commands.send(Ok(bytes)).await.map_err(|_| "the client has gone")?
                    }
                    (Lane::Message, bytes) => self.to_messages.send(bytes).await?,
                    (Lane::Datagram, bytes) => drop(self.to_arrivals.try_send(bytes)),
                }
            }
            Message::Pong(echo) => {
                let Ok(sent_us) = (*echo).try_into().map(u64::from_be_bytes) else { return Ok(()) };
                let sample = self.began.elapsed().saturating_sub(Duration::from_micros(sent_us));
                let round_trip = &mut self.shared.counts.lock().round_trip;
                *round_trip = (*round_trip * 3 + sample) / 4;
            }
            _ => {}
        }
        Ok(())
    }
}
