//! Uploads, downloads and caches tracks and maps.

use std::{
    any::{Any, TypeId},
    sync::{Arc, LazyLock},
};

use bastide_protocol::{Digest, Game, MatchInfo, Reason, Reply, Request, limits};
use bytes::Bytes;
use quick_cache::{
    Weighter,
    sync::{Cache, DefaultLifecycle},
};

use crate::{Client, ClientError, client::unexpected};

/// What is kept of sceneries as they came, and again of those that are decoded.
const CACHED_BYTES: [u64; 2] = [64 << 20, 256 << 20];
/// What fits in a request, with room for its other fields.
const PIECE_BYTES: usize = limits::REQUEST_BYTES - 256;

/// All clients of a process share these. That is safe, because a download is checked against its hash.
static BYTES: LazyLock<Weighed<Digest, Bytes>> = LazyLock::new(|| weighed(CACHED_BYTES[0]));
/// By game and hash, the options of the first match that needed it.
static FURNISHED: LazyLock<Weighed<(TypeId, Digest), Arc<dyn Any + Send + Sync>>> =
    LazyLock::new(|| weighed(CACHED_BYTES[1]));

/// A cache of values, each with its size.
type Weighed<K, V> = Cache<K, (V, usize), BySize>;

#[derive(Clone)]
struct BySize;

impl<K, V> Weighter<K, (V, usize)> for BySize {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        *bytes as u64 + 1
    }
}

/// It has one shard, since no value may be larger than a shard.
fn weighed<K: Eq + std::hash::Hash, V: Clone>(bytes: u64) -> Weighed<K, V> {
    let mut options = quick_cache::OptionsBuilder::new();
    let options = options.shards(1).estimated_items_capacity(32).weight_capacity(bytes).build();
    let options = options.expect("both capacities are given");
    Cache::with_options(options, BySize, Default::default(), DefaultLifecycle::default())
}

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
            Ok((Bytes::copy_from_slice(&whole), whole.len()))
        };
        Ok(BYTES.get_or_insert_async(&hash, download).await?.0)
    }

    /// The options of a match of `G`, [furnished](Game::furnish) with its scenery if it has one.
    pub async fn options<G: Game>(&self, info: &MatchInfo) -> Result<G::Options, ClientError> {
        let mut options: G::Options = info.options.read().map_err(ClientError::protocol)?;
        let Some(hash) = info.scenery else { return Ok(options) };
        let furnish = async |mut options: G::Options| {
            let scenery = self.download(hash).await?;
            let work = move || G::furnish(&mut options, &scenery).map(|()| options);
            let done = tokio::task::spawn_blocking(work).await.map_err(ClientError::protocol)?;
            done.map_err(|why| ClientError::from(Reason::Invalid.because(why)))
        };
        let first = async {
            let first = furnish(options.clone()).await?;
            let bytes = G::footprint(&first).scenery.max(limits::SCENERY_BYTES / 8);
            Ok::<_, ClientError>((Arc::new(first) as _, bytes))
        };
        let (first, _) = FURNISHED.get_or_insert_async(&(TypeId::of::<G>(), hash), first).await?;
        let first = first.downcast_ref().expect("the key names the type");
        if G::share_scenery(&mut options, first) { Ok(options) } else { furnish(options).await }
    }
}
