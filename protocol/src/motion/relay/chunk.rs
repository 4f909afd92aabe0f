//! An issue of a bulletin, encoded and signed once for all its receivers.

use std::{collections::VecDeque, sync::Arc};

use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

use super::{bulletin::CYCLE, wire};
use crate::{Digest, Encoding, Epoch, MatchId, RegionId, Tick};

const SIGNATURE_BYTES: usize = 64;
/// More than a cycle is kept, so that a reader who starts a cycle back is not overtaken.
const KEPT: usize = CYCLE as usize + 50;

/// Why a chunk was refused. An honest peer causes none of these, so the link is of no further use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It is forged or altered, or of another match or an earlier run of the server.
    #[error("the chunk does not bear this match's signature")]
    Forged,
    /// It is of another region, or its link has ended.
    #[error("the chunk does not belong on this link")]
    Stray,
    /// It has come before.
    #[error("the chunk is a replay")]
    Replayed,
    /// One before it was left out.
    #[error("a chunk was withheld")]
    Gap,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk {
    pub region: RegionId,
    pub issue: u64,
    pub tick: Tick,
    /// Whether it tells of all, and so needs none before it.
    pub whole: bool,
    pub sections: Vec<Vec<u8>>,
}

/// The match and the epoch are signed, but need not be sent.
fn signed(match_id: MatchId, epoch: Epoch, body: &[u8]) -> Vec<u8> {
    [&wire::encode(&("bastide chunk 1", match_id, epoch)), body].concat()
}

impl Chunk {
    /// Without a look at the signature.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        Encoding::Binary.decode(bytes.get(SIGNATURE_BYTES..)?).ok()
    }
}

/// What checks a signature.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Seal {
    key: [u8; 32],
    epoch: Epoch,
}

impl Seal {
    pub fn open(&self, match_id: MatchId, bytes: &[u8]) -> Result<Chunk, Refusal> {
        let (signature, body) = bytes.split_at_checked(SIGNATURE_BYTES).ok_or(Refusal::Forged)?;
        let key = UnparsedPublicKey::new(&ED25519, self.key);
        let checked = key.verify(&signed(match_id, self.epoch, body), signature);
        checked.ok().and_then(|()| Chunk::read(bytes)).ok_or(Refusal::Forged)
    }
}

pub(super) struct Signet {
    pair: Ed25519KeyPair,
    match_id: MatchId,
    pub seal: Seal,
}

impl Signet {
    pub fn new(secret: Digest, match_id: MatchId, epoch: Epoch) -> Self {
        let pair = Ed25519KeyPair::from_seed_unchecked(&secret.0).expect("any 32 bytes are a key");
        let key = pair.public_key().as_ref().try_into().expect("a public key is 32 bytes");
        Self { pair, match_id, seal: Seal { key, epoch } }
    }

    pub fn sign(&self, chunk: &Chunk) -> Vec<u8> {
        let body = wire::encode(chunk);
        [self.pair.sign(&signed(self.match_id, self.seal.epoch, &body)).as_ref(), &body].concat()
    }
}

/// A region's latest chunks, without a gap.
#[derive(Default)]
pub(super) struct History {
    chunks: VecDeque<Arc<[u8]>>,
    /// The issue after the latest, or 0 before any.
    pub next: u64,
    /// Whether they tell of all.
    pub is_complete: bool,
}

impl History {
    pub fn push(&mut self, chunk: &Chunk, bytes: &[u8]) {
        if chunk.whole || chunk.issue != self.next {
            *self = Self { is_complete: chunk.whole, ..Self::default() };
        } else if self.chunks.len() == KEPT {
            self.chunks.pop_front();
        }
        self.chunks.push_back(bytes.into());
        self.is_complete |= self.chunks.len() as u64 >= CYCLE;
        self.next = chunk.issue + 1;
    }

    fn first(&self) -> u64 {
        self.next - self.chunks.len() as u64
    }

    /// Whether a reader who wants this issue next can go on with no gap.
    pub fn reaches(&self, wanted: u64) -> bool {
        wanted >= self.first().max(1)
    }

    /// The next chunk for a reader, who starts a cycle back if it cannot go on.
    pub fn read(&self, wanted: &mut u64) -> Option<&Arc<[u8]>> {
        let afresh = self.first().max(self.next.saturating_sub(CYCLE));
        let issue = if self.reaches(*wanted) { *wanted } else { afresh };
        let chunk = self.chunks.get(usize::try_from(issue - self.first()).ok()?)?;
        *wanted = issue + 1;
        Some(chunk)
    }
}
