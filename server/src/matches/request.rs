//! The requests that a match takes, and the rule for who may see it.

use std::{sync::Arc, time::Duration};

use bastide_protocol::{
    Audience, Detail, Follow, InvitationState, MatchInfo, Payload, PlayerId, Proposal, Reason,
    Rejection, Seat,
};
use bastide_store::{Payer, secret};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::{
    channel::Channel,
    client::{Client, ClientId},
    presence::Account,
    responder::Responder,
};
use crate::ops::shares::Shares;

pub(crate) struct MatchRequest {
    pub action: MatchAction,
    pub answer: Responder,
}

impl MatchRequest {
    /// Who is charged if the match must be read from the store for it.
    pub(super) fn asker(&self, shares: &Shares) -> Payer {
        let player = match &self.action {
            MatchAction::Follow { who, .. } => who.as_ref().map(|who| who.player.id),
            MatchAction::Propose { player, .. } | MatchAction::Speak { player, .. } => {
                Some(*player)
            }
            MatchAction::Seating(SeatingAction::Join { who, .. }) => Some(who.player.id),
            _ => None,
        };
        self.answer
            .address()
            .map_or(Payer { address: 0, player }, |from| shares.payer(from, player))
    }
}

pub(crate) enum MatchAction {
    Follow {
        client: Arc<Client>,
        who: Option<Arc<Account>>,
        follow: Follow,
    },
    Unfollow {
        client: ClientId,
        seat: Option<Seat>,
    },
    Watch(Watcher),
    Regions(ClientId),
    Propose {
        player: PlayerId,
        proposal: Proposal<Payload>,
    },
    Seating(SeatingAction),
    /// The player's name has been erased from the store.
    Forget(PlayerId),
    Speak {
        player: PlayerId,
        hearers: oneshot::Sender<Audience>,
    },
}

/// An action that changes seats or status. These are done one at a time, each with its commit.
#[derive(Serialize, Deserialize)]
pub(crate) enum SeatingAction {
    Join { who: Account, seat: Option<Seat>, code: Option<String> },
    Leave { player: PlayerId, seat: Seat, resign: bool },
    Abort { player: PlayerId, admin: bool },
    OfferAbort { player: PlayerId, if_all_leave: bool },
    CloseInvitation { id: u64, to: PlayerId, answer: InvitationState },
    CallOff { why: String },
}

pub(crate) fn players(info: &MatchInfo) -> Vec<PlayerId> {
    info.seats.iter().map(|occupant| occupant.player.id).collect()
}

pub(crate) fn are_all_bots(info: &MatchInfo) -> bool {
    info.seats.iter().all(|occupant| occupant.player.kind.is_bot())
}

/// Whether `player` made the match or sits in it.
pub(crate) fn belongs(info: &MatchInfo, player: PlayerId) -> bool {
    info.creator == player || info.seats.iter().any(|occupant| occupant.player.id == player)
}

/// The one rule for who may see or join a match.
pub(crate) fn admits(
    info: &MatchInfo,
    player: Option<PlayerId>,
    code: Option<&str>,
) -> Result<(), Rejection> {
    let Some(own) = &info.code else { return Ok(()) };
    if secret::opens(code, own) || player.is_some_and(|player| belongs(info, player)) {
        return Ok(());
    }
    Err(Reason::CodeNeeded.because("this match is private, and needs its invitation code"))
}

pub(crate) fn no_such_match() -> Rejection {
    Reason::NotFound.because("there is no such match")
}

pub(crate) struct Watcher {
    pub client: Arc<Client>,
    pub seat: Option<Seat>,
    pub channel: Channel,
    pub detail: Detail,
    /// Whether its client's own node can build its frames.
    pub is_mirrored: bool,
}

pub(crate) const ABORTED_BY_ADMIN: &str = "an admin aborted it";

pub(super) fn moved() -> Rejection {
    Reason::Unavailable.because("the match is moving").retry_after(Duration::from_millis(100))
}
