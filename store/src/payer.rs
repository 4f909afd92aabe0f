//! Who is charged for a cost, and how much they hold.

use bastide_protocol::PlayerId;

/// Who caused a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Payer {
    /// A keyed hash of an address, so that it can be stored.
    pub address: u64,
    /// All of an address who are not signed in count as one account.
    pub player: Option<PlayerId>,
}

/// What is held, or would be, as one payer sees it.
#[derive(Clone, Copy, Debug)]
pub struct Holdings {
    /// By all, by its address, and by its account.
    pub held: [u64; 3],
    /// The addresses that hold any, and the accounts at its address that do.
    pub holders: [u64; 2],
}
