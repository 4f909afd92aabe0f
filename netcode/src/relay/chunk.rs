//! Signs and verifies the chunks in which a region's updates are relayed.

use std::{
    collections::{HashSet, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use bastide_protocol::{Digest, Encoding, Epoch, MatchId, RegionId, Tick};
use ed25519_dalek::{Signer, SigningKey, Verifier, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::wire;
use crate::replication::CYCLE;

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

/// What checks a signature, as it is sent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SigningContext {
    key: [u8; 32],
    epoch: Epoch,
}

/// The latest signatures that were found good. Relays in one process that share this check each
/// chunk once, which is the greater part of their work.
#[derive(Default)]
pub struct VerifiedChunks(Mutex<[HashSet<Digest>; 2]>);

impl VerifiedChunks {
    /// It keeps at least this many, and at most twice as many.
    const KEPT: usize = 8192;

    fn check(&self, claim: Digest, verify: impl FnOnce() -> bool) -> bool {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known().iter().any(|claims| claims.contains(&claim)) {
            return true;
        } else if !verify() {
            return false;
        }
        let [newer, older] = &mut *known();
        if newer.len() >= Self::KEPT {
            *older = std::mem::take(newer);
        }
        newer.insert(claim);
        true
    }
}

/// A signing context with its key unpacked, which is a tenth of a check's work.
pub(super) struct ChunkVerifier {
    key: VerifyingKey,
    match_id: MatchId,
    epoch: Epoch,
}

impl ChunkVerifier {
    pub fn new(SigningContext { key, epoch }: SigningContext, match_id: MatchId) -> Option<Self> {
        Some(Self { key: VerifyingKey::from_bytes(&key).ok()?, match_id, epoch })
    }

    pub fn open(&self, bytes: &[u8], verified: &VerifiedChunks) -> Option<Chunk> {
        let (signature, body) = bytes.split_first_chunk::<SIGNATURE_BYTES>()?;
        let signed = signed(self.match_id, self.epoch, body);
        let claim = Digest::of([self.key.as_bytes(), &signature[..], &signed].concat());
        verified
            .check(claim, || self.key.verify(&signed, &signature.into()).is_ok())
            .then_some(())?;
        Chunk::read(bytes)
    }
}

pub(super) struct ChunkSigner {
    key: SigningKey,
    match_id: MatchId,
    pub signing: SigningContext,
}

impl ChunkSigner {
    pub fn new(secret: Digest, match_id: MatchId, epoch: Epoch) -> Self {
        let key = SigningKey::from_bytes(&secret.0);
        Self {
            signing: SigningContext { key: key.verifying_key().to_bytes(), epoch },
            key,
            match_id,
        }
    }

    pub fn sign(&self, chunk: &Chunk) -> Vec<u8> {
        let body = wire::encode(chunk);
        let signature = self.key.sign(&signed(self.match_id, self.signing.epoch, &body));
        [&signature.to_bytes()[..], &body].concat()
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
