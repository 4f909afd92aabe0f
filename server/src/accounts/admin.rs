//! Accounts that the host makes in the database, whatever the settings allow and whether or not a
//! server is running.

use bastide_protocol::{PlayerId, PlayerKind};
use bastide_store::{Store, StoreError, secret::Secret};

use super::{names, password};

fn valid(name: &str) -> Result<&str, StoreError> {
    names::valid(name).map_err(|why| StoreError::Database(why.message))
}

/// Makes a bot that belongs to nobody, and gives its token.
pub async fn add_bot(store: &Store, name: &str) -> Result<String, StoreError> {
    let token = Secret::token();
    store.sign_up(valid(name)?, PlayerKind::Bot, token.hash()).await?;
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
