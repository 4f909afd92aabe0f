//! What the HTTP API takes and answers about getting in, and about the caller's own account.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Sanction;
use crate::Player;

/// An account that has been opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Session {
    /// The account.
    pub player: Player,
    /// What opens it again, as a bearer token or in `sign_in`.
    pub token: String,
}

/// Opens a member's account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LogIn {
    /// The member's name, in any letter case.
    pub name: String,
    /// Their password.
    pub password: String,
}

/// What a link from an admin does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// It makes a member. Its page is `/join#SECRET`.
    Invitation,
    /// It sets a member's password. Its page is `/reset#SECRET`.
    Reset,
}

/// A link that someone has been given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CheckLink {
    /// What follows its `#`.
    pub secret: String,
}

/// A link that still works.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LinkInfo {
    /// What it does.
    pub kind: LinkKind,
    /// The member whose password it sets.
    pub name: Option<String>,
}

/// Uses an invitation link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Join {
    /// What follows the link's `#`.
    pub secret: String,
    /// The new member's name.
    pub name: String,
    /// Their password.
    pub password: String,
}

/// Uses a reset link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ResetPassword {
    /// What follows the link's `#`.
    pub secret: String,
    /// The new password.
    pub password: String,
}

/// Begins a sign-in at the OpenID provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StartSignIn {
    /// The page's origin. The provider sends the browser back to `ORIGIN/signed-in`.
    pub origin: String,
}

/// A sign-in that has begun.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StartedSignIn {
    /// Where to send the browser.
    pub url: String,
    /// A secret that this browser must keep until it is back.
    pub flow: String,
}

/// Ends a sign-in, with what the provider has put in the address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FinishSignIn {
    /// As when it began.
    pub origin: String,
    /// As it was given then.
    pub flow: String,
    /// The provider's `code`.
    pub code: String,
    /// The provider's `state`.
    pub state: String,
    /// Whether the member whose token the request bears is to sign in this way from now on.
    #[serde(default)]
    pub attach: bool,
}

/// Whom the provider has vouched for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SignInOutcome {
    /// A member.
    Member(Session),
    /// Someone who is not a member yet, and must choose a name.
    Newcomer {
        /// The proof of who they are, for ten minutes.
        ticket: String,
        /// What the provider calls them.
        suggested_name: String,
        /// Whether they need an invitation link to become a member.
        needs_invitation: bool,
    },
}

/// Makes a newcomer from the provider a member. A guest whose token the request bears keeps their history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RegisterNewcomer {
    /// As the end of the sign-in gave it.
    pub ticket: String,
    /// The name that they have chosen.
    pub name: String,
    /// What follows the `#` of an invitation link.
    pub invitation: Option<String>,
}

/// What only its owner is told of an account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AccountInfo {
    /// Whether it has a password.
    pub has_password: bool,
    /// Whether it can sign in at the OpenID provider.
    pub has_provider: bool,
    /// Why and until when it is muted, if it is.
    pub mute: Option<Sanction>,
}

/// Confirms that the caller wants their account erased.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EraseAccount {
    /// The account's password, if it has one.
    pub password: Option<String>,
}
