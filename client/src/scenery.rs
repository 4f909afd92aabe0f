//! Tracks and maps: up to a server, and down from it.

use std::{
    any::{Any, TypeId},
    sync::{Arc, LazyLock},
};

use bastide_protocol::{Digest, Game, MatchInfo, Reason, Reply, Request, limits};
use bytes::Bytes;
use quick_cache::sync::Cache;

use crate::{Client, ClientError, client::unexpected};

const CACHED: usize = 32;
/// What fits in a request, with room for its other fields.
const PIECE_BYTES: usize = limits::REQUEST_BYTES - 256;

/// All clients of a process share these. That is safe, because a download is checked against its hash.
static BYTES: LazyLock<Cache<Digest, Bytes>> = LazyLock::new(|| Cache::new(CACHED));
static FURNISHED: LazyLock<Cache<Recipe, Arc<dyn Any + Send + Sync>>> =
    LazyLock::new(|| Cache::new(CACHED));

/// A game, its options as text, and their scenery.
type Recipe = (TypeId, String, Digest);

impl Client {
    /// Stores a scenery for matches of `game`, and gives the hash for a
    /// [`MatchSpec`](bastide_protocol::MatchSpec). A connection makes one upload at a time.
    pub async fn upload(&self, game: &str, scenery: &[u8]) -> Result<Digest, ClientError> {
        let total = u32::try_from(scenery.len()).unwrap_or(u32::MAX);
        let mut offset = 0;
        loop {
            let bytes = scenery[offset..scenery.len().min(offset + PIECE_BYTES)].to_vec();
            let end = offset + bytes.len();
            let piece = Request::Upload { game: game.into(), total, offset: offset as u32, bytes };
            match self.request(piece).await? {
                Reply::Uploaded(hash) => return Ok(hash),
                Reply::Done if end < scenery.len() => offset = end,
                other => return Err(unexpected(other)),
            }
        }
    }

    /// The scenery with this hash, from the server unless this process has it already.
    pub async fn download(&self, hash: Digest) -> Result<Bytes, ClientError> {
        let download = async {
            let mut whole = Vec::new();
            loop {
                let offset = whole.len() as u32;
                let reply = self.request(Request::Download { scenery: hash, offset }).await?;
                let Reply::Piece { total, bytes } = reply else { return Err(unexpected(reply)) };
                whole.extend_from_slice(&bytes);
                if bytes.is_empty() || whole.len() >= limits::SCENERY_BYTES.min(total as usize) {
                    break;
                }
            }
            if Digest::of(&whole) != hash {
                return Err(ClientError::protocol("the scenery does not match its hash"));
            }
            Ok(whole.into())
        };
        BYTES.get_or_insert_async(&hash, download).await
    }

    /// The options of a match of `G`, [furnished](Game::furnish) with its scenery if it has one.
    pub async fn options<G: Game>(&self, info: &MatchInfo) -> Result<G::Options, ClientError> {
        let mut options: G::Options = info.options.read().map_err(ClientError::protocol)?;
        let Some(hash) = info.scenery else { return Ok(options) };
        let furnish = async {
            let scenery = self.download(hash).await?;
            let work = move || G::furnish(&mut options, &scenery).map(|()| options);
            let done = tokio::task::spawn_blocking(work).await.map_err(ClientError::protocol)?;
            Ok::<_, ClientError>(Arc::new(done.map_err(|why| Reason::Invalid.because(why))?) as _)
        };
        let recipe = (TypeId::of::<G>(), format!("{:?}", info.options), hash);
        let furnished = FURNISHED.get_or_insert_async(&recipe, furnish).await?;
        Ok(furnished.downcast_ref::<G::Options>().expect("the key names the type").clone())
    }
}
