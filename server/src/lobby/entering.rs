//! Brings all who ask for the same kind of open match, such as a city, into the same one.
//!
//! Each such match has a key that no other in play may have, so of two who make it at once, at any nodes,
//! one is refused and joins the other.

use bastide_protocol::{Digest, MatchSpec, Reason, Rejection, Reply};
use bastide_store::{Record, rejection};

use super::{Lobby, Seats, created};
use crate::matches::{presence::Account, request::players};

/// When one is full or too busy the next is opened, up to so many.
const OF_A_KIND: usize = 16;

pub(crate) async fn enter(
    lobby: &Lobby,
    who: &Account,
    mut spec: MatchSpec,
) -> Result<Reply, Rejection> {
    let (options, seating) = lobby.check_options(&spec)?;
    if !seating.open || spec.private || spec.fast || spec.seed.is_some() {
        let why = "only a public match that is joined while it runs, with no seed, can be entered";
        return Err(Reason::Invalid.because(why));
    }
    spec.seats = seating.min.max(1);
    let kind = Digest::of(serde_json::json!([spec.game, options, spec.scenery]).to_string());
    let keys = Vec::from_iter((0..OF_A_KIND).map(|number| format!("{kind:.32}-{number}")));
    let in_play =
        async |keys: &[String]| lobby.store.with_entry_keys(keys).await.map_err(rejection);
    let known = in_play(&keys).await?;
    if let Some(own) = known.iter().find(|it| players(&it.info).contains(&who.player.id)) {
        return Ok(created(own.info.clone()));
    }
    for key in &keys {
        let info = match known.iter().find(|it| it.entry_key.as_ref() == Some(key)) {
            Some(record) => record.info.clone(),
            None => {
                let (record, place) = lobby.draft(spec.clone(), who).await?;
                let record = Record { entry_key: Some(key.clone()), ..record };
                let other =
                    async || in_play(std::slice::from_ref(key)).await.map(|mut it| it.pop());
                // Making its scenery may have taken a while.
                match other().await? {
                    Some(record) => record.info,
                    None => match lobby.create((record, place), Seats::Open).await {
                        Ok(info) => info,
                        Err(refusal) => other().await?.ok_or(refusal)?.info,
                    },
                }
            }
        };
        match lobby.seat(who, &info, None).await {
            Ok(()) => return Ok(created(info)),
            // Another would fare no better.
            Err(refusal) if known.iter().all(|it| it.info.id != info.id) => return Err(refusal),
            Err(_) => {}
        }
    }
    Err(Reason::Taken.because("every match of that kind is full"))
}
