//! Making, checking and handing out tracks and maps.

use std::sync::Arc;

use bastide_protocol::{
    Digest, MatchInfo, Options, PlayerId, Reason, Rejection, Reply, RuleError, limits,
};
use bytes::Bytes;
use quick_cache::sync::Cache;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{
    node::{Node, STOPPING, unavailable},
    rules::{Furnished, Rules},
    store::rejection,
};

/// How many sceneries stay in memory when no match uses them.
const CACHED: usize = 32;
/// How many sets of options are remembered with the hash of their scenery.
const REMEMBERED: usize = 4096;
/// How many sceneries are made or checked at once, each on a thread.
const WORKERS: usize = 2;
/// How many uploads may be under way.
const UPLOADS: usize = 64;
const PIECE_BYTES: usize = 256 * 1024;

/// A game's name and a match's options, as text.
type Recipe = String;

fn recipe(game: &str, options: &Options) -> Recipe {
    serde_json::json!([game, options]).to_string()
}

pub(crate) struct Sceneries {
    bytes: Cache<Digest, Bytes>,
    made: Cache<Recipe, Digest>,
    furnished: Cache<(Recipe, Digest), Furnished>,
    workers: Semaphore,
    uploads: Arc<Semaphore>,
}

impl Sceneries {
    pub fn new() -> Self {
        Self {
            bytes: Cache::new(CACHED),
            made: Cache::new(REMEMBERED),
            furnished: Cache::new(CACHED),
            workers: Semaphore::new(WORKERS),
            uploads: Semaphore::new(UPLOADS).into(),
        }
    }
}

/// The pieces of a scenery that one connection has sent so far.
pub(crate) struct Upload {
    total: usize,
    bytes: Vec<u8>,
    _place: OwnedSemaphorePermit,
}

impl Node {
    /// Runs a game's slow code away from the network's threads. Its panic fails this call alone.
    async fn labour<T: Send + 'static>(
        &self,
        game: &str,
        work: impl FnOnce(&dyn Rules) -> Result<T, RuleError> + Send + 'static,
    ) -> Result<T, Rejection> {
        let rules = self.rules(game)?.clone();
        let _turn = self.sceneries.workers.acquire().await.map_err(|_| unavailable(STOPPING))?;
        let done = tokio::task::spawn_blocking(move || work(&*rules)).await;
        let done = done.map_err(|_| Reason::Internal.because("the game failed at this scenery"))?;
        done.map_err(|why| Reason::Invalid.because(why))
    }

    pub async fn scenery(&self, hash: Digest) -> Result<Bytes, Rejection> {
        let read = async {
            let bytes = self.store.scenery(hash).await.map_err(rejection)?;
            bytes
                .map(Bytes::from)
                .ok_or_else(|| Reason::NotFound.because("there is no such scenery"))
        };
        self.sceneries.bytes.get_or_insert_async(&hash, read).await
    }

    /// The stored scenery that a new match's options stand for, if its game has any.
    pub async fn make_scenery(
        &self,
        game: &str,
        options: &Options,
        creator: PlayerId,
    ) -> Result<Option<Digest>, Rejection> {
        if !self.rules(game)?.has_scenery() {
            return Ok(None);
        }
        let make = async {
            self.rates.sceneries.spend(&creator)?;
            let options = options.clone();
            let bytes = self.labour(game, move |rules| rules.scenery(&options)).await?;
            self.store.keep_scenery(&bytes, None).await.map_err(rejection)
        };
        self.sceneries.made.get_or_insert_async(&recipe(game, options), make).await.map(Some)
    }

    /// The options of a match, ready for its game.
    pub async fn furnish(&self, info: &MatchInfo) -> Result<Furnished, Rejection> {
        let Some(hash) = info.scenery else {
            let furnished = self.rules(&info.game)?.furnish(&info.options, None);
            return furnished.map_err(|why| Reason::Invalid.because(why));
        };
        let furnish = async {
            let (options, bytes) = (info.options.clone(), self.scenery(hash).await?);
            self.labour(&info.game, move |rules| rules.furnish(&options, Some(&bytes))).await
        };
        let key = (recipe(&info.game, &info.options), hash);
        self.sceneries.furnished.get_or_insert_async(&key, furnish).await
    }

    pub async fn download(&self, hash: Digest, offset: u32) -> Result<Reply, Rejection> {
        let whole = self.scenery(hash).await?;
        let past_the_end = || Reason::Invalid.because("the offset is past the scenery's end");
        let rest = whole.get(offset as usize..).ok_or_else(past_the_end)?;
        let bytes = rest[..rest.len().min(PIECE_BYTES)].to_vec();
        Ok(Reply::Piece { total: whole.len() as u32, bytes })
    }

    /// Adds a piece to a connection's upload. A refusal ends the upload.
    pub async fn upload(
        &self,
        slot: &mut Option<Upload>,
        player: PlayerId,
        game: &str,
        [total, offset]: [usize; 2],
        piece: &[u8],
    ) -> Result<Reply, Rejection> {
        let mut upload = match slot.take() {
            _ if offset == 0 => self.begin_upload(player, game, total)?,
            Some(upload) if (upload.total, upload.bytes.len()) == (total, offset) => upload,
            _ => return Err(Reason::Invalid.because("the piece continues no upload; start again")),
        };
        if offset + piece.len() > total {
            return Err(Reason::Invalid.because("the pieces are longer than their total"));
        }
        upload.bytes.extend_from_slice(piece);
        if upload.bytes.len() < total {
            *slot = Some(upload);
            return Ok(Reply::Done);
        }
        let bytes = upload.bytes;
        let check = move |rules: &dyn Rules| {
            rules.furnish(&Options::default(), Some(&bytes)).map(|_| bytes)
        };
        let bytes = self.labour(game, check).await?;
        self.store.keep_scenery(&bytes, Some(player)).await.map(Reply::Uploaded).map_err(rejection)
    }

    fn begin_upload(
        &self,
        player: PlayerId,
        game: &str,
        total: usize,
    ) -> Result<Upload, Rejection> {
        if !self.rules(game)?.has_scenery() {
            return Err(Reason::Invalid.because(format_args!("{game} has no scenery")));
        }
        if total > limits::SCENERY_BYTES {
            let why = format_args!("a scenery is at most {} bytes", limits::SCENERY_BYTES);
            return Err(Reason::TooLarge.because(why));
        }
        let place = self.sceneries.uploads.clone().try_acquire_owned();
        let place =
            place.map_err(|_| unavailable("the server is taking all the uploads it can"))?;
        self.rates.sceneries.spend(&player)?;
        Ok(Upload { total, bytes: Vec::new(), _place: place })
    }
}
