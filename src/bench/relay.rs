//! The baseline of `turns`: a quinn server with the real one's settings, and no rules, accounts or
//! database. It plays one game through a post before it starts. From then on it answers each move,
//! unread, with the very bytes that the post gave for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use bastide_carcassonne::{Carcassonne, Options};
use bastide_protocol::{
    ClientMessage, Encoding, Frames, MatchId, Post, Proposal, Replica, Reply, Request, Seat, Seed,
    ServerMessage, Setup, Viewer, limits, write_frame,
};
use bytes::Bytes;
use quinn::{Incoming, RecvStream, SendStream};

use super::load::choice;
use crate::output;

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
        let seq = post.propose(Proposal {
            seat: due.seat,
            id: due.turn.0,
            turn: None,
            command,
            reasons: None,
        })?;
        replies[due.seat.index()] = Some(Reply::Accepted(seq));
    }
}

pub async fn run() -> Result<()> {
    let (endpoint, _) = bastide_server::bare_endpoint().map_err(|error| anyhow!(error))?;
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
        frames.handle_bytes(
            &stream.read_chunk(limits::REQUEST_BYTES, true).await?.context("closed")?.bytes,
        );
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
