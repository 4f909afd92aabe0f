//! Passwords, hashed by Argon2id with its default costs: 19 MiB and two passes.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use bastide_protocol::{
    Reason, Rejection,
    limits::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS},
};
use bastide_store::names::spellings;
use bastide_store::{Payer, StoreError, secret};

use crate::ops::shares::Shares;

fn digest(password: &str) -> Result<String, String> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|hash| hash.to_string()).map_err(|error| format!("cannot hash a password: {error}"))
}

/// One hash at a time, so that a crowd at the door leaves the other cores to the matches.
async fn off_thread<T: Send + 'static>(
    (shares, payer): (&Shares, Payer),
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Rejection> {
    let turn = shares.passwords.turn(payer).await?;
    tokio::task::spawn_blocking(|| (work(), turn).0)
        .await
        .map_err(|error| Reason::Internal.because(error))
}

/// The hash of a new password, if it is an acceptable one. Keyboards differ in how they spell an
/// accent, so it is normalised first.
pub(crate) async fn hash(line: (&Shares, Payer), password: String) -> Result<String, Rejection> {
    let [_, password, composed, _] = spellings(&password);
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&composed.chars().count()) {
        return Err(Reason::Invalid.because(format_args!(
            "a password has {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters"
        )));
    }
    off_thread(line, move || digest(&password)).await?.map_err(|why| Reason::Internal.because(why))
}

/// The first release hashed passwords as they were typed, so each spelling is tried.
pub(crate) async fn verify(
    line: (&Shares, Payer),
    password: String,
    hash: String,
) -> Result<bool, Rejection> {
    off_thread(line, move || {
        let (Ok(hash), spellings) = (PasswordHash::new(&hash), spellings(&password)) else {
            return false;
        };
        let fits =
            |password: &String| Argon2::default().verify_password(password.as_bytes(), &hash);
        let mut spellings = Vec::from(spellings);
        spellings.sort();
        spellings.dedup();
        spellings.iter().any(|password| fits(password).is_ok())
    })
    .await
}

/// A random password, and its hash.
pub(crate) fn generate() -> Result<(String, String), StoreError> {
    let password = secret::code();
    let hash = digest(&password).map_err(StoreError::Database)?;
    Ok((password, hash))
}
