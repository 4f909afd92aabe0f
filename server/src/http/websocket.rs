//! WebSocket, for pages that have no WebTransport and for scripts: a JSON message in each text
//! frame, and a datagram in each binary one. The SDKs ask for a subprotocol in which all is binary.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, header},
    response::Response,
};
use bastide_protocol::{BINARY_SUBPROTOCOL, Encoding, Frames, Lane, Reason, Rejection, limits};
use bytes::Bytes;
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::time::{Instant, interval_at, timeout};

use super::{Http, Refusal};
use crate::{
    matches::client::{Class, Client},
    net::{
        origin::allows_origin,
        session::{self, Incoming},
    },
    ops::addresses::Caller,
};

/// A request and its lane's byte.
const FRAME_BYTES: usize = limits::REQUEST_BYTES + 1;
const PING: Duration = Duration::from_secs(20);
/// The first comes sooner, so that a short visit has a round trip too.
const FIRST_PING: Duration = Duration::from_secs(5);
/// A connection that does not even answer pings is taken for dead after this long.
const IDLE: Duration = Duration::from_secs(65);

/// When the ping that awaits its pong was sent. It is kept here, for a client could forge a time that
/// travelled in the ping.
type Pinged = Arc<parking_lot::Mutex<Option<Instant>>>;

pub(crate) async fn upgrade(
    State(http): State<Arc<Http>>,
    from: Caller,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let target = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !allows_origin(
        &http.ops.config,
        &http.cluster,
        headers.get(header::ORIGIN).map(|it| it.as_bytes()),
        target,
    ) {
        let why = "pages from that origin may not connect; the host can list it under `origins`";
        return Err(Reason::Forbidden.because(why).into());
    }
    http.ops.rates.handshakes.spend(&from.address.into())?;
    let permit = http.net.admit(from.address)?;
    let upgrade = upgrade.max_message_size(FRAME_BYTES).max_frame_size(FRAME_BYTES);
    let upgrade = upgrade.protocols([BINARY_SUBPROTOCOL]);
    let encoding =
        if upgrade.selected_protocol().is_some() { Encoding::Binary } else { Encoding::Json };
    Ok(upgrade.read_buffer_size(4096).on_upgrade(async move |socket| {
        let backlog = http.ops.config.limits.backlog_bytes.get() as usize;
        let (client, (sink, stream)) = (Client::new(encoding, from, None, backlog), socket.split());
        let pinged = Pinged::default();
        let incoming = Socket { stream, client: client.clone(), pinged: pinged.clone() };
        session::run(http.net.clone(), client.clone(), incoming, async {
            drop(write(&client, sink, &pinged).await)
        })
        .await;
        drop(permit);
    }))
}

async fn write(
    client: &Client,
    mut sink: SplitSink<WebSocket, Message>,
    pinged: &Pinged,
) -> Result<(), axum::Error> {
    let mut pings = interval_at(Instant::now() + FIRST_PING, PING);
    loop {
        let (bytes, lane) = tokio::select! {
            biased;
            commands = client.take(Class::Command) => match commands {
                Some(bytes) => (bytes, Lane::Command),
                None => return sink.close().await,
            },
            Some(bytes) = client.take(Class::Direct) => (bytes, Lane::Datagram),
            Some(bytes) = client.take(Class::Message) => (bytes, Lane::Message),
            _ = pings.tick() => {
                *pinged.lock() = Some(Instant::now());
                sink.send(Message::Ping(Bytes::new())).await?;
                continue;
            }
        };
        let mut frames = Frames::new(usize::MAX);
        frames.handle_bytes(&bytes);
        while let Some(message) = frames.poll().map_err(axum::Error::new)? {
            sink.feed(match (client.encoding, lane) {
                (Encoding::Binary, _) => Message::Binary(lane.frame(&message)),
                (Encoding::Json, Lane::Datagram) => Message::Binary(message),
                (Encoding::Json, _) => Message::Text(message.try_into().map_err(axum::Error::new)?),
            })
            .await?;
        }
        sink.flush().await?;
    }
}

struct Socket {
    stream: SplitStream<WebSocket>,
    client: Arc<Client>,
    pinged: Pinged,
}

impl Socket {
    fn handle_pong(&self) {
        if let Some(sent) = self.pinged.lock().take() {
            self.client.note_round_trip(sent.elapsed());
        }
    }
}

impl Incoming for Socket {
    async fn next(&mut self) -> Result<Option<Bytes>, Rejection> {
        loop {
            return match timeout(IDLE, self.stream.next()).await {
                Ok(Some(Ok(Message::Ping(_)))) => continue,
                Ok(Some(Ok(Message::Pong(_)))) => {
                    self.handle_pong();
                    continue;
                }
                Ok(Some(Ok(Message::Binary(frame)))) => {
                    let datagram = match (self.client.encoding, Lane::split(&frame)) {
                        (Encoding::Json, _) => frame,
                        (Encoding::Binary, Some((Lane::Datagram, datagram))) => datagram,
                        (Encoding::Binary, Some((Lane::Command, message))) => {
                            return Ok(Some(message));
                        }
                        _ => return Err(Reason::Malformed.because("a frame begins with 0 or 2")),
                    };
                    self.client.channels.deliver(datagram);
                    tokio::task::coop::consume_budget().await;
                    continue;
                }
                Ok(Some(Ok(Message::Close(_))) | None) | Err(_) => Ok(None),
                Ok(Some(Ok(message))) => Ok(Some(message.into_data())),
                Ok(Some(Err(error))) => {
                    Err(match error.into_inner().downcast().map(|error| *error) {
                        Ok(tungstenite::Error::Capacity(cause)) => Reason::TooLarge.because(cause),
                        Ok(cause) => Reason::Malformed.because(cause),
                        Err(cause) => Reason::Malformed.because(cause),
                    })
                }
            };
        }
    }
}
