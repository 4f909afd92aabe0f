//! Random tokens, codes, seeds and ids.

use bastide_protocol::{Digest, MatchId};

/// Bytes from the operating system.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has no randomness to give");
    bytes
}

/// Ten letters and digits that can be read out, such as a tournament's id or its code.
pub fn id() -> String {
    MatchId::from_bits(u64::from_le_bytes(random())).to_string()
}

/// A private match's invitation code.
pub fn code() -> String {
    hex::encode(random::<10>())
}

/// Whether `given` is `code`. Hashes are compared, so the time taken tells nothing of it.
pub fn opens(given: Option<&str>, code: &str) -> bool {
    given.is_some_and(|given| Digest::of(given) == Digest::of(code))
}

/// A token in the clear. Only its hash is kept, and with 256 random bits a fast hash is enough.
pub struct Secret(pub String);

impl Secret {
    /// A new one.
    pub fn token() -> Self {
        Self(format!("bst_{}", hex::encode(random::<32>())))
    }

    /// What is stored of it.
    pub fn hash(&self) -> Digest {
        Digest::of(self.0.trim())
    }
}
