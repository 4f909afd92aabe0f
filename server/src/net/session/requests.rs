//! A connection's requests that need the database, done one after another.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use bastide_protocol::{
    InvitationState, Reason, Rejection, Relation, Reply, Request,
    api::{Impose, SanctionKind},
};
use bastide_store::{GameFilter, TokenId, WaitOutcome, rejection};
use futures_util::FutureExt;
use tokio::{
    sync::mpsc,
    time::{Instant, timeout_at},
};

use super::not_signed_in;
use crate::{
    lobby::{Seats, created, entering, friends},
    matches::{
        client::Client,
        presence::Account,
        request::{MatchAction, MatchRequest, SeatingAction},
        responder::Responder,
        scenery::Upload,
    },
    net::Net,
    tournaments::Asker,
};

/// An upload is given up if it has not ended in the first time, or has stalled for the second.
const UPLOAD_TIMES: [Duration; 2] = [Duration::from_secs(300), Duration::from_secs(30)];

pub(super) struct QueuedRequest {
    pub request: Request,
    pub who: Option<Arc<Account>>,
    pub answer: Responder,
}

/// A task apart from its session, so that a request that has begun is never left half done.
pub(super) async fn run(
    net: Arc<Net>,
    client: Arc<Client>,
    mut queue: mpsc::Receiver<Box<QueuedRequest>>,
) {
    let (mut upload, mut deadline) = (None, Instant::now());
    loop {
        let queued = if upload.is_some() {
            timeout_at(deadline.min(Instant::now() + UPLOAD_TIMES[1]), queue.recv()).await
        } else {
            Ok(queue.recv().await.inspect(|_| deadline = Instant::now() + UPLOAD_TIMES[0]))
        };
        let queued = match queued {
            Ok(Some(queued)) if !client.is_closed() => queued,
            Ok(_) => return,
            Err(_) => {
                upload = None;
                continue;
            }
        };
        let QueuedRequest { request, who, answer } = *queued;
        if let (Request::Join { match_id, seat, code }, Some(who)) = (&request, &who) {
            let join =
                SeatingAction::Join { who: Account::clone(who), seat: *seat, code: code.clone() };
            let action = MatchAction::Seating(join);
            match Box::pin(net.lobby.check_welcome(who.player.id, *match_id)).await {
                Ok(()) => net.matches.send(*match_id, MatchRequest { action, answer }),
                Err(refusal) => answer.give(Err(refusal)),
            }
            continue;
        }
        let shuts_out = matches!(
            request,
            Request::LogOut
                | Request::ChangePassword { .. }
                | Request::RevokeToken { .. }
                | Request::Ban { .. }
        );
        // A game's code checks the options of a new match, and its panic must fail that alone.
        let work = Box::pin(
            AssertUnwindSafe(perform(&net, &client, who.as_ref(), &mut upload, request))
                .catch_unwind(),
        );
        let Ok(outcome) = work.await else { continue };
        let done = outcome.is_ok();
        answer.give(outcome);
        if shuts_out && done {
            Box::pin(net.accounts.disconnect_revoked()).await;
        }
        // It may have entered the queue, or a tournament, after its session's end had taken it out.
        if client.is_closed() {
            net.matchmaker.unqueue(client.id, WaitOutcome::Disconnected);
            net.tournaments.disconnect(client.id);
        }
    }
}

pub(super) async fn asker(
    net: &Net,
    who: Option<&Arc<Account>>,
    code: Option<String>,
) -> Result<Asker, Rejection> {
    let login = match who {
        Some(who) => Some(net.accounts.current(who).await?),
        None => None,
    };
    Ok(Asker { login, code })
}

async fn perform(
    net: &Arc<Net>,
    client: &Arc<Client>,
    who: Option<&Arc<Account>>,
    upload: &mut Option<Upload>,
    request: Request,
) -> Result<Reply, Rejection> {
    let player = who.map(|who| who.player.id);
    let payer =
        who.map_or_else(|| net.ops.shares.payer(client.from.address, None), |who| who.payer());
    match request {
        Request::ListGames => return Ok(Reply::Games(net.matches.games.infos())),
        Request::ListBots => {
            let lobby = net.lobby.clone();
            let list = async move { lobby.list_bots().await.map(Reply::Bots) };
            return client.while_open(net.ops.shares.browse(payer, list)).await;
        }
        Request::ListMatches => {
            let lobby = net.lobby.clone();
            let list = async move { lobby.list_matches(player).await.map(Reply::Matches) };
            return client.while_open(net.ops.shares.browse(payer, list)).await;
        }
        Request::Download { scenery, offset } => {
            let sceneries = net.matches.sceneries.clone();
            let download = async move { sceneries.download(scenery, offset).await };
            return client.while_open(net.ops.shares.browse(payer, download)).await;
        }
        Request::Tournament { id, code, order: None } => {
            let asker = asker(net, who, code).await?;
            return Ok(Reply::Tournament(net.tournaments.find(&id, &asker).await?.info.into()));
        }
        Request::Standings { id, code } => {
            let (tournaments, asker) = (net.tournaments.clone(), asker(net, who, code).await?);
            let read =
                async move { tournaments.standings(&id, &asker).await.map(Reply::Standings) };
            return client.while_open(net.ops.shares.browse(payer, read)).await;
        }
        Request::TournamentGames { id, code, from } => {
            let (tournaments, asker) = (net.tournaments.clone(), asker(net, who, code).await?);
            let filter = GameFilter { from: Some(from), ..GameFilter::default() };
            let read = async move {
                tournaments.games(&id, &asker, filter).await.map(Reply::TournamentGames)
            };
            return client.while_open(net.ops.shares.browse(payer, read)).await;
        }
        _ => {}
    }
    let who = who.ok_or_else(not_signed_in)?;
    let own = who.player.id;
    match request {
        Request::Create(spec) => {
            let draft = client.while_open(net.lobby.draft(spec, who)).await?;
            return net.lobby.create(draft, Seats::Open).await.map(created);
        }
        Request::CreateTournament { spec, key } => {
            return Ok(Reply::Tournament(net.tournaments.create(who, *spec, key).await?.into()));
        }
        Request::Tournament { id, code, order: Some(order) } => {
            let info = net.tournaments.order((who, Some(client)), &id, code, order).await?;
            return Ok(Reply::Tournament(info.into()));
        }
        Request::Rematch { match_id } => return net.invitations.rematch(who, match_id).await,
        Request::Challenge { player, spec } => {
            return net.invitations.challenge(who, player, spec).await;
        }
        Request::Enter(spec) => return entering::enter(&net.lobby, who, spec).await,
        Request::Overview => {
            net.matches.presence.keep_overview(client.id, own);
            let lobby = net.lobby.clone();
            let read = async move { Ok(Reply::Overview(lobby.overview(own).await?.into())) };
            return client.while_open(net.ops.shares.browse(payer, read)).await;
        }
        Request::ListFriends => {
            let list = net.ops.shares.browse(payer, friends::online(net.lobby.clone(), own));
            return client.while_open(list).await.map(Reply::Friends);
        }
        Request::Upload { game, total, offset, bytes } => {
            let place = [total as usize, offset as usize];
            return client
                .while_open(net.matches.sceneries.upload(upload, payer, &game, place, &bytes))
                .await;
        }
        Request::CreateToken { bot } => {
            return net.accounts.create_token(client.from, who, &bot).await;
        }
        Request::ListTokens => {
            return net.store.bot_tokens(own).await.map(Reply::Tokens).map_err(rejection);
        }
        Request::Abort { match_id } => {
            net.console.abort(&net.accounts.current(who).await?, match_id, "").await?
        }
        Request::Offer { game } if who.player.kind.is_bot() => {
            net.matches.games.rules(&game)?;
            net.matches.presence.offer(client.id, &who.player, game);
        }
        Request::Offer { .. } => {
            return Err(Reason::Forbidden.because("only a bot takes challenges"));
        }
        Request::Queue { game } => net.matchmaker.enqueue(client.id, who, game).await?,
        Request::Unqueue => net.matchmaker.unqueue(client.id, WaitOutcome::Cancelled),
        Request::Invite { match_id, player, seat } => {
            net.invitations.invite(who, match_id, player, seat).await?
        }
        Request::Decline { invitation } => {
            net.invitations.close(own, invitation, InvitationState::Declined).await?
        }
        Request::Cancel { invitation } => {
            net.invitations.close(own, invitation, InvitationState::Cancelled).await?
        }
        Request::Relate { player, relation } => {
            friends::relate(&net.lobby, who, player, relation).await?;
            if relation == Relation::Blocked {
                net.invitations.close_all(own, player).await?;
            }
        }
        Request::Say { match_id, text } => {
            net.lobby.messages.say(client, who, match_id, &text).await?
        }
        Request::Tell { player, text } => net.lobby.messages.tell(who, player, &text).await?,
        Request::Dismiss { letter } => net.invitations.dismiss(own, letter).await?,
        Request::LogOut => net.accounts.revoke(who, who.token).await?,
        Request::RevokeToken { token } => net.accounts.revoke(who, TokenId(token)).await?,
        Request::ChangePassword { old, new } => {
            net.accounts.change_password(client.from, who, old, new).await?
        }
        Request::Mute { player, muted: is_on } | Request::Ban { player, banned: is_on } => {
            let kind = if matches!(request, Request::Mute { .. }) {
                SanctionKind::Mute
            } else {
                SanctionKind::Ban
            };
            let terms = is_on.then(|| Impose { reason: String::new(), minutes: None });
            net.console.sanction(&net.accounts.admin(who).await?, player, kind, terms).await?
        }
        _ => return Err(Reason::Version.because("this server does not know that request")),
    }
    Ok(Reply::Done)
}
