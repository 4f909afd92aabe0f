//! What the host does in the database, whatever the settings allow and whether or not a server is running.
//! `by` is the admin who asks in the console, or `None` for the command line.

use std::time::Duration;

use bastide_protocol::{
    PlayerId, PlayerKind, Reason, Rejection,
    api::{AdminActionKind as Kind, Announce, Announcement, IssuedLink, NewInvitationLink},
};
use bastide_store::{NewAction, Store, StoreError, now_ms, rejection, secret::Secret};

use super::{names, password};
use crate::ops::text;

const DAY: Duration = Duration::from_secs(24 * 3600);
const MOST_USES: u32 = 10_000;
const MOST_DAYS: u32 = 365;
const MOST_MINUTES: u32 = 10 * 365 * 24 * 60;

/// When something that lasts so many minutes ends, if it does.
pub(crate) fn end_ms(start_ms: u64, minutes: Option<u32>) -> Result<Option<u64>, Rejection> {
    if minutes.is_some_and(|it| !(1..=MOST_MINUTES).contains(&it)) {
        return Err(Reason::Invalid.because("give a time from one minute to ten years"));
    }
    Ok(minutes.map(|it| start_ms + u64::from(it) * 60_000))
}

/// Makes a link by which people become members.
pub async fn invite(
    store: &Store,
    by: Option<PlayerId>,
    asked: &NewInvitationLink,
) -> Result<IssuedLink, Rejection> {
    let &NewInvitationLink { ref note, uses, days } = asked;
    if !(1..=MOST_USES).contains(&uses) || !(1..=MOST_DAYS).contains(&days) {
        let why =
            format_args!("a link is for 1 to {MOST_USES} people, and lasts 1 to {MOST_DAYS} days");
        return Err(Reason::Invalid.because(why));
    }
    let note = text::note(note)?;
    let (id, link) = store.issue_link(None, note, uses, DAY * days).await.map_err(rejection)?;
    let action = NewAction::new(Kind::Invite).on(id).saying(note);
    store.log_action(by, action).await.map_err(rejection).map(|()| link)
}

/// Makes a link by which a member sets a new password, once and within a day.
pub async fn reset_link(
    store: &Store,
    by: Option<PlayerId>,
    member: PlayerId,
) -> Result<IssuedLink, Rejection> {
    let (_, link) = store.issue_link(Some(member), "", 1, DAY).await.map_err(rejection)?;
    store
        .log_action(by, NewAction::new(Kind::ResetLink).to(member))
        .await
        .map_err(rejection)
        .map(|()| link)
}

/// Posts a notice to everyone, or takes it down.
pub async fn announce(
    store: &Store,
    by: Option<PlayerId>,
    asked: Option<&Announce>,
) -> Result<(), Rejection> {
    let (mut notice, mut action) = (None, NewAction::new(Kind::ClearNotice));
    if let Some(Announce { text, minutes }) = asked {
        let (text, at_ms) = (text::message(text)?, now_ms());
        notice =
            Some(Announcement { text: text.into(), at_ms, until_ms: end_ms(at_ms, *minutes)? });
        action = NewAction::new(Kind::PostNotice).saying(text);
    }
    store.set_notice(notice.as_ref()).await.map_err(rejection)?;
    store.log_action(by, action).await.map_err(rejection)
}

fn valid(name: &str) -> Result<&str, StoreError> {
    names::valid(name).map_err(|why| StoreError::Database(why.message))
}

/// Makes a bot that belongs to nobody, and gives its token.
pub async fn add_bot(store: &Store, name: &str) -> Result<String, StoreError> {
    let token = Secret::token();
    store.sign_up(valid(name)?, PlayerKind::Bot, token.hash()).await?;
    store.vouch_for(token.hash()).await?;
    Ok(token.0)
}

/// Makes a member, and gives their new password. `None` if the name is taken.
pub async fn add_member(store: &Store, name: &str) -> Result<Option<String>, StoreError> {
    let (password, hash) = password::generate()?;
    let member = store.register(None, valid(name)?, &hash, Secret::token().hash()).await?;
    Ok(member.map(|_| password))
}

/// Gives a member a new password, which it returns, and signs them out everywhere.
pub async fn reset_password(store: &Store, member: PlayerId) -> Result<String, StoreError> {
    let (password, hash) = password::generate()?;
    store.set_password(member, &hash, None).await?;
    Ok(password)
}
