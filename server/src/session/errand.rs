//! A connection's requests that need the database, done one after another.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use bastide_protocol::{Reason, Rejection, Reply, Request};
use futures_util::FutureExt;
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

use super::not_signed_in;
use crate::{
    lobby::{Seats, created},
    node::Node,
    peer::{Answer, Peer},
    presence::Account,
    scenery::Upload,
    store::{TokenId, rejection},
};

/// An upload is given up if it has not ended in the first time, or has stalled for the second.
const UPLOAD_TIMES: [Duration; 2] = [Duration::from_secs(300), Duration::from_secs(30)];

pub(super) struct Errand {
    pub request: Request,
    pub who: Option<Arc<Account>>,
    pub answer: Answer,
}

/// A task apart from its session, so that an errand that has begun is never left half done.
pub(super) async fn run(node: Arc<Node>, peer: Arc<Peer>, mut queue: mpsc::Receiver<Box<Errand>>) {
    let (mut upload, mut deadline) = (None, Instant::now());
    loop {
        let errand = if upload.is_some() {
            timeout_at(deadline.min(Instant::now() + UPLOAD_TIMES[1]), queue.recv()).await
        } else {
            Ok(queue.recv().await.inspect(|_| deadline = Instant::now() + UPLOAD_TIMES[0]))
        };
        let errand = match errand {
            Ok(Some(errand)) if !peer.is_closed() => errand,
            Ok(_) => return,
            Err(_) => {
                upload = None;
                continue;
            }
        };
        let Errand { request, who, answer } = *errand;
        let shuts_out = matches!(
            request,
            Request::LogOut
                | Request::ChangePassword { .. }
                | Request::RevokeToken { .. }
                | Request::Ban { .. }
        );
        // A game's code checks the options of a new match, and its panic must fail that alone.
        let work = Box::pin(
            AssertUnwindSafe(perform(&node, &peer, who.as_ref(), &mut upload, request))
                .catch_unwind(),
        );
        let Ok(outcome) = work.await else { continue };
        let done = outcome.is_ok();
        answer.give(outcome);
        if shuts_out && done {
            Box::pin(node.shut_out()).await;
        }
        // It may have entered the queue after its session's end had taken it out.
        if peer.is_closed() {
            node.unqueue(peer.id);
        }
    }
}

async fn perform(
    node: &Arc<Node>,
    peer: &Arc<Peer>,
    who: Option<&Arc<Account>>,
    upload: &mut Option<Upload>,
    request: Request,
) -> Result<Reply, Rejection> {
    let player = who.map(|who| who.player.id);
    let payer = who.map_or_else(|| node.shares.payer(peer.from.address, None), |who| who.payer());
    match request {
        Request::ListGames => return Ok(Reply::Games(node.game_infos())),
        Request::ListBots => {
            let list = async |node: Arc<Node>| node.list_bots().await.map(Reply::Bots);
            return peer.while_open(node.browse(payer, list)).await;
        }
        Request::ListMatches => {
            let list =
                async move |node: Arc<Node>| node.list_matches(player).await.map(Reply::Matches);
            return peer.while_open(node.browse(payer, list)).await;
        }
        Request::Download { scenery, offset } => {
            let download = async move |node: Arc<Node>| node.download(scenery, offset).await;
            return peer.while_open(node.browse(payer, download)).await;
        }
        _ => {}
    }
    let who = who.ok_or_else(not_signed_in)?;
    let own = who.player.id;
    match request {
        Request::Create(spec) => {
            let draft = peer.while_open(node.draft(spec, who)).await?;
            return node.create(draft, Seats::Open).await.map(created);
        }
        Request::Rematch { match_id } => return node.rematch(who, match_id).await,
        Request::Upload { game, total, offset, bytes } => {
            let place = [total as usize, offset as usize];
            return peer.while_open(node.upload(upload, payer, &game, place, &bytes)).await;
        }
        Request::CreateToken { bot } => return node.create_token(peer.from, who, &bot).await,
        Request::ListTokens => {
            return node.store.bot_tokens(own).await.map(Reply::Tokens).map_err(rejection);
        }
        Request::Abort { match_id } => node.abort(who, match_id).await?,
        Request::Offer { game } if who.player.kind.is_bot() => {
            node.rules(&game)?;
            node.presence.offer(peer.id, &who.player, game);
        }
        Request::Offer { .. } => {
            return Err(Reason::Forbidden.because("only a bot takes challenges"));
        }
        Request::Queue { game } => node.enqueue(peer.id, who, game).await?,
        Request::Unqueue => node.unqueue(peer.id),
        Request::Invite { match_id, player, seat } => {
            node.invite(who, match_id, player, seat).await?
        }
        Request::Say { match_id, text } => node.say(peer, who, match_id, &text).await?,
        Request::Tell { player, text } => node.tell(who, player, &text).await?,
        Request::Dismiss { letter } => node.store.dismiss(own, letter).await.map_err(rejection)?,
        Request::LogOut => node.revoke(who, who.token).await?,
        Request::RevokeToken { token } => node.revoke(who, TokenId(token)).await?,
        Request::ChangePassword { old, new } => {
            node.change_password(peer.from, who, old, new).await?
        }
        Request::Mute { player, muted } => node.mute(who, player, muted).await?,
        Request::Ban { player, banned } => node.ban(who, player, banned).await?,
        _ => return Err(Reason::Version.because("this server does not know that request")),
    }
    Ok(Reply::Done)
}
