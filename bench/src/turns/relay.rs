//! The baseline of `turns`: a quinn server with the real one's settings, and no rules, accounts or
//! database. It plays one game through a post before it starts. From then on it answers each move,
//! unread, with the very bytes that the post gave for it.

use std::{
    collections::HashMap,
    net::Ipv4Addr,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use bastide_carcassonne::{Carcassonne, Options};
use bastide_cli::output;
use bastide_protocol::{
    ALPN, ClientMessage, Encoding, Frames, MatchId, NODE_NAME, Post, Proposal, Replica, Reply,
    Request, Seat, Seed, ServerMessage, Setup, Viewer, limits, write_frame,
};
use bytes::Bytes;
use quinn::{
    AckFrequencyConfig, Endpoint, Incoming, RecvStream, SendStream, TransportConfig,
    crypto::rustls::QuicServerConfig,
};
use rustls::pki_types::PrivatePkcs8KeyDer;

use crate::harness::duels::choice;

/// What each seat is sent: first for its follow, and then for each move.
type Script = Vec<[Bytes; 2]>;

#[derive(Default)]
struct Room {
    seats: [Option<SendStream>; 2],
    moves: usize,
}

type Rooms = Mutex<HashMap<MatchId, Arc<tokio::sync::Mutex<Room>>>>;

fn framed(messages: impl IntoIterator<Item = ServerMessage>) -> Result<Bytes> {
    let mut frames = Vec::new();
    for message in messages {
        write_frame(&Encoding::Binary.encode(&message)?, &mut frames);
    }
    Ok(frames.into())
}

fn script() -> Result<Script> {
    let setup =
        Setup::new(MatchId::from_bits(u64::MAX), Options::default(), 2, Seed::from_number(1));
    let (mut post, mut replica) =
        (Post::<Carcassonne>::start(setup)?, Replica::<Carcassonne>::default());
    let (mut script, mut replies) = (Script::new(), [Some(Reply::Done), Some(Reply::Done)]);
    loop {
        post.poll_commit();
        post.handle_committed(Duration::ZERO);
        let after = replica.last();
        let mut told = |seat: Seat| {
            let mut viewer = Viewer::new(Some(seat), Encoding::Binary);
            viewer.after = after;
            let update = post.announce(&viewer, Duration::ZERO)?.context("nothing is committed")?;
            replica.handle_update(&update)?;
            let reply =
                replies[seat.index()].take().map(|reply| ServerMessage::Reply { id: 1, reply });
            framed([ServerMessage::Update(update)].into_iter().chain(reply))
        };
        script.push([told(Seat(0))?, told(Seat(1))?]);
        let Some(due) = replica.clocks().first() else { return Ok(script) };
        let command = replica.view().and_then(|position| choice(position, due.turn));
        let (seat, id) = (due.seat, due.turn.0);
        let seq = post.propose(Proposal { seat, id, turn: None, command, reasons: None })?;
        replies[seat.index()] = Some(Reply::Accepted(seq));
    }
}

/// The settings that bear on cost are the server's, above all acknowledgements that ride with
/// the answers.
fn endpoint() -> Result<Endpoint> {
    let own = rcgen::generate_simple_self_signed([NODE_NAME.into()])?;
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der());
    #[expect(deprecated, reason = "the server uses ring too")]
    let provider = rustls::crypto::ring::default_provider();
    let mut tls = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![own.cert.into()], key.into())?;
    tls.alpn_protocols = vec![ALPN.into()];
    let (mut transport, mut acks) = (TransportConfig::default(), AckFrequencyConfig::default());
    acks.ack_eliciting_threshold(4u8.into()).max_ack_delay(Some(Duration::from_millis(70)));
    (transport.max_concurrent_bidi_streams(2u8.into()).max_concurrent_uni_streams(4u8.into()))
        .keep_alive_interval(Some(Duration::from_secs(10)))
        .ack_frequency_config(Some(acks));
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport.into());
    let socket = std::net::UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket2::SockRef::from(&socket).set_recv_buffer_size(4 << 20)?;
    Ok(Endpoint::new(Default::default(), Some(config), socket, Arc::new(quinn::TokioRuntime))?)
}

pub async fn run() -> Result<()> {
    let endpoint = endpoint()?;
    let (script, rooms) = (Arc::new(script()?), Arc::new(Rooms::default()));
    output::line(endpoint.local_addr()?)?;
    // Off the main thread, as the real server's accepting is.
    let accepting = tokio::spawn(async move {
        while let Some(incoming) = endpoint.accept().await {
            tokio::spawn(relay(incoming, script.clone(), rooms.clone()));
        }
    });
    Ok(accepting.await?)
}

async fn next(stream: &mut RecvStream, frames: &mut Frames) -> Result<Bytes> {
    loop {
        if let Some(message) = frames.poll()? {
            return Ok(message);
        }
        let chunk = stream.read_chunk(limits::REQUEST_BYTES, true).await?;
        frames.handle_bytes(&chunk.context("closed")?.bytes);
    }
}

async fn relay(incoming: Incoming, script: Arc<Script>, rooms: Arc<Rooms>) -> Result<()> {
    let (mut send, mut recv) = incoming.await?.accept_bi().await?;
    let mut frames = Frames::new(limits::REQUEST_BYTES);
    next(&mut recv, &mut frames).await?;
    send.write_chunk(framed([ServerMessage::Hello { version: 1 }])?).await?;
    let request = Encoding::Binary.decode(&next(&mut recv, &mut frames).await?)?;
    let ClientMessage::Request { request: Request::Follow(follow), .. } = request else {
        bail!("a player of the relay begins by following");
    };
    let seat = follow.seat.map_or(0, |seat| seat.index().min(1));
    let room =
        rooms.lock().map_err(|_| anyhow!("poisoned"))?.entry(follow.match_id).or_default().clone();
    send.write_chunk(script[0][seat].clone()).await?;
    room.lock().await.seats[seat] = Some(send);
    loop {
        next(&mut recv, &mut frames).await?;
        let mut room = room.lock().await;
        room.moves += 1;
        let answers = script.get(room.moves).context("the game is over")?;
        for (stream, bytes) in room.seats.iter_mut().flatten().zip(answers) {
            stream.write_chunk(bytes.clone()).await?;
        }
    }
}
