//! Making, checking, sharing and handing out tracks and maps.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use bastide_protocol::{Digest, MatchInfo, Options, Reason, Rejection, Reply, RuleError, limits};
use bastide_store::{Holdings, Payer, Store, now_ms, rejection};
use bytes::Bytes;
use parking_lot::Mutex;
use quick_cache::{
    OptionsBuilder, Weighter,
    sync::{Cache, DefaultLifecycle},
};

use super::rules::{Games, LoadedOptions, Rules};
use crate::ops::{Ops, shares::pool::Claim};

/// What stays in memory when no match uses it: of sceneries as they are stored, and of decoded ones.
const CACHED_BYTES: [u64; 2] = [64 << 20, 192 << 20];
/// How many sets of options are remembered with the hash of their scenery, and how many hashes as sound.
const REMEMBERED: usize = 4096;
/// One that the game has made is made again after this long, which keeps it from expiring.
const REMEMBERING: Duration = Duration::from_secs(3600);
const PIECE_BYTES: usize = 256 * 1024;

/// A game's name and a scenery's hash.
type Key = (String, Digest);

/// A cache of values, each with its size.
pub(crate) type Weighed<K, V> = Cache<K, (V, usize), BySize>;

#[derive(Clone)]
pub(crate) struct BySize;

impl<K, V> Weighter<K, (V, usize)> for BySize {
    fn weight(&self, _: &K, (_, bytes): &(V, usize)) -> u64 {
        *bytes as u64 + 1
    }
}

/// It has one shard, since no value may be larger than a shard.
pub(crate) fn weighed<K: Eq + std::hash::Hash, V: Clone>(bytes: u64) -> Weighed<K, V> {
    let options =
        OptionsBuilder::new().shards(1).estimated_items_capacity(32).weight_capacity(bytes).build();
    let options = options.expect("both capacities are given");
    Cache::with_options(options, BySize, Default::default(), DefaultLifecycle::default())
}

/// A decoded scenery that matches are using. Its memory is charged once, to whoever needed it first.
pub(crate) struct InUse {
    decoded: LoadedOptions,
    _memory: Claim,
}

pub(crate) struct Sceneries {
    ops: Arc<Ops>,
    store: Store,
    games: Arc<Games>,
    bytes: Weighed<Digest, Bytes>,
    /// By game, options and period.
    made: Cache<String, Digest>,
    /// Those that their game has read without a fault.
    sound: Cache<Key, ()>,
    /// The default options, furnished.
    decoded: Weighed<Key, LoadedOptions>,
    in_use: Mutex<HashMap<Key, Weak<InUse>>>,
}

/// The pieces of a scenery that one connection has sent so far.
pub(crate) struct Upload {
    total: usize,
    bytes: Vec<u8>,
    memory: Claim,
}

fn no_such_scenery() -> Rejection {
    Reason::NotFound
        .because("there is no such scenery; one that no match has used is kept for a day")
}

impl Sceneries {
    pub fn new(ops: Arc<Ops>, store: Store, games: Arc<Games>) -> Arc<Self> {
        Arc::new(Self {
            ops,
            store,
            games,
            bytes: weighed(CACHED_BYTES[0]),
            made: Cache::new(REMEMBERED),
            sound: Cache::new(REMEMBERED),
            decoded: weighed(CACHED_BYTES[1]),
            in_use: Mutex::default(),
        })
    }

    fn in_use(&self, key: &Key) -> Option<Arc<InUse>> {
        self.in_use.lock().get(key)?.upgrade()
    }

    async fn work_on<T: Send + 'static>(
        &self,
        game: &str,
        payer: Payer,
        work: impl FnOnce(&dyn Rules) -> Result<T, RuleError> + Send + 'static,
    ) -> Result<T, Rejection> {
        let rules = self.games.rules(game)?.clone();
        self.ops
            .shares
            .work(game, payer, move || work(&*rules))
            .await?
            .map_err(|why| Reason::Invalid.because(why))
    }

    /// The store is asked first, since it may have been erased or have expired there.
    pub async fn require_scenery(&self, hash: Digest) -> Result<(), Rejection> {
        self.store
            .has_scenery(hash)
            .await
            .map_err(rejection)?
            .then_some(())
            .ok_or_else(no_such_scenery)
    }

    pub async fn scenery(&self, hash: Digest) -> Result<Bytes, Rejection> {
        self.require_scenery(hash).await?;
        let read = async {
            let bytes =
                self.store.scenery(hash).await.map_err(rejection)?.ok_or_else(no_such_scenery)?;
            let size = bytes.len();
            Ok::<_, Rejection>((bytes.into(), size))
        };
        Ok(self.bytes.get_or_insert_async(&hash, read).await?.0)
    }

    fn quota(&self) -> impl Fn(Holdings, u64) -> Result<(), Rejection> {
        |holdings, amount| self.ops.shares.disk.check(holdings, amount)
    }

    async fn keep_scenery(
        &self,
        bytes: &[u8],
        payer: Payer,
        is_upload: bool,
    ) -> Result<Digest, Rejection> {
        let kept = self.store.keep_scenery(bytes, payer, is_upload, &self.quota()).await;
        kept.map_err(rejection)?
    }

    /// The stored scenery that a new match's options stand for, if its game has any.
    pub async fn make_scenery(
        &self,
        game: &str,
        options: &Options,
        payer: Payer,
    ) -> Result<Option<Digest>, Rejection> {
        if !self.games.rules(game)?.has_scenery() {
            return Ok(None);
        }
        let period = now_ms() / REMEMBERING.as_millis() as u64;
        let key = serde_json::json!([game, options, period]).to_string();
        // Askers do not wait for each other here, since the first may be far back in the line.
        if let Some(hash) = self.made.get(&key) {
            return Ok(Some(hash));
        }
        self.ops.rates.sceneries.spend(payer)?;
        let options = options.clone();
        let bytes = self.work_on(game, payer, move |rules| rules.scenery(&options)).await?;
        let hash = self.keep_scenery(&bytes, payer, false).await?;
        self.made.insert(key, hash);
        self.sound.insert((game.into(), hash), ());
        Ok(Some(hash))
    }

    /// Refuses a new match whose scenery is not there, or is not its game's.
    pub async fn check_scenery(
        self: &Arc<Self>,
        info: &MatchInfo,
        payer: Payer,
    ) -> Result<(), Rejection> {
        let Some(hash) = info.scenery else { return Ok(()) };
        self.check_stored(&info.game, hash, payer).await
    }

    /// Refuses a scenery that is not there, or is not this game's.
    pub async fn check_stored(
        self: &Arc<Self>,
        game: &str,
        hash: Digest,
        payer: Payer,
    ) -> Result<(), Rejection> {
        self.require_scenery(hash).await?;
        let key = (game.into(), hash);
        if self.sound.get(&key).is_none() {
            self.decoded(&key, payer).await?;
        }
        Ok(())
    }

    /// The default options furnished with a scenery, and the bytes that it takes.
    pub async fn decoded(
        self: &Arc<Self>,
        key: &Key,
        payer: Payer,
    ) -> Result<(LoadedOptions, usize), Rejection> {
        if let Some(decoded) = self.decoded.get(key) {
            return Ok(decoded);
        }
        let (hash, matches) = (key.1, self.clone());
        let bytes =
            self.ops.shares.browse(payer, async move { matches.scenery(hash).await }).await?;
        let _memory = self.ops.shares.memory.claim(payer, bytes.len() as u64)?;
        self.decode(key, bytes, payer).await
    }

    async fn decode(
        self: &Arc<Self>,
        key: &Key,
        bytes: Bytes,
        payer: Payer,
    ) -> Result<(LoadedOptions, usize), Rejection> {
        let (matches, own) = (self.clone(), key.clone());
        let decode = move |rules: &dyn Rules| {
            // Another may have done it while this one waited.
            let decoded = matches.decoded.get_or_insert_with(&own, || {
                let decoded = rules.furnish(&Options::default(), Some(&bytes))?;
                let size = rules.footprint(&decoded).scenery.max(bytes.len());
                Ok::<_, RuleError>((decoded, size))
            });
            decoded.inspect(|_| matches.sound.insert(own, ()))
        };
        self.work_on(&key.0, payer, decode).await
    }

    /// The options of a match, ready for its game, and what keeps its scenery charged to someone.
    pub async fn furnish(
        self: &Arc<Self>,
        info: &MatchInfo,
        payer: Payer,
    ) -> Result<(LoadedOptions, Option<Arc<InUse>>), Rejection> {
        let (rules, invalid) = (self.games.rules(&info.game)?, |why| Reason::Invalid.because(why));
        let Some(hash) = info.scenery else {
            return Ok((rules.furnish(&info.options, None).map_err(invalid)?, None));
        };
        let key = (info.game.clone(), hash);
        let in_use = match self.in_use(&key) {
            Some(in_use) => in_use,
            None => {
                let (decoded, size) = self.decoded(&key, payer).await?;
                let mut all = self.in_use.lock();
                all.retain(|_, it| it.strong_count() > 0);
                match all.get(&key).and_then(Weak::upgrade) {
                    Some(in_use) => in_use,
                    None => {
                        let _memory = self.ops.shares.memory.claim(payer, size as u64)?;
                        let in_use = Arc::new(InUse { decoded, _memory });
                        all.insert(key, Arc::downgrade(&in_use));
                        in_use
                    }
                }
            }
        };
        let options = match rules.share_scenery(&info.options, &in_use.decoded).map_err(invalid)? {
            Some(options) => options,
            None => {
                let (options, bytes) = (info.options.clone(), self.scenery(hash).await?);
                self.work_on(&info.game, payer, move |rules| rules.furnish(&options, Some(&bytes)))
                    .await?
            }
        };
        Ok((options, Some(in_use)))
    }

    pub async fn download(&self, hash: Digest, offset: u32) -> Result<Reply, Rejection> {
        let whole = self.scenery(hash).await?;
        let past_the_end = || Reason::Invalid.because("the offset is past the scenery's end");
        let rest = whole.get(offset as usize..).ok_or_else(past_the_end)?;
        let bytes = rest[..rest.len().min(PIECE_BYTES)].to_vec();
        Ok(Reply::Piece { total: whole.len() as u32, bytes })
    }

    /// Adds a piece to a connection's upload. A refusal ends the upload, so only that of its first piece
    /// invites another try.
    pub async fn upload(
        self: &Arc<Self>,
        slot: &mut Option<Upload>,
        payer: Payer,
        game: &str,
        [total, offset]: [usize; 2],
        piece: &[u8],
    ) -> Result<Reply, Rejection> {
        let upload = match slot.take() {
            _ if offset == 0 => self.begin_upload(payer, game, total).await?,
            Some(upload) if (upload.total, upload.bytes.len()) == (total, offset) => upload,
            _ => return Err(Reason::Invalid.because("the piece continues no upload; start again")),
        };
        let added = self.add_piece(slot, upload, payer, game, piece).await;
        added.map_err(|why| if offset == 0 { why } else { why.reason.because(why.message) })
    }

    async fn add_piece(
        self: &Arc<Self>,
        slot: &mut Option<Upload>,
        mut upload: Upload,
        payer: Payer,
        game: &str,
        piece: &[u8],
    ) -> Result<Reply, Rejection> {
        if upload.bytes.len() + piece.len() > upload.total {
            return Err(Reason::Invalid.because("the pieces are longer than their total"));
        }
        upload.bytes.extend_from_slice(piece);
        let unclaimed = upload.bytes.capacity() as u64 - upload.memory.amount();
        upload.memory.grow(unclaimed)?;
        if upload.bytes.len() < upload.total {
            *slot = Some(upload);
            return Ok(Reply::Done);
        }
        self.keep_upload(game, upload.bytes.into(), payer).await.map(Reply::Uploaded)
    }

    /// Stores a player's scenery, if its game can read it and a match could hold it.
    pub async fn keep_upload(
        self: &Arc<Self>,
        game: &str,
        bytes: Bytes,
        payer: Payer,
    ) -> Result<Digest, Rejection> {
        let whole = bytes.clone();
        let key = (game.into(), self.work_on(game, payer, move |_| Ok(Digest::of(whole))).await?);
        if self.sound.get(&key).is_none() {
            let (_, size) = self.decode(&key, bytes.clone(), payer).await?;
            self.ops.shares.memory.could_hold(size as u64)?;
        }
        self.keep_scenery(&bytes, payer, true).await
    }

    /// Spends the payer's rate, and refuses if so many bytes more would be past their share.
    pub async fn admit_upload(&self, payer: Payer, bytes: usize) -> Result<(), Rejection> {
        self.ops.rates.sceneries.spend(payer)?;
        self.store.check_uploads(payer, bytes, &self.quota()).await.map_err(rejection)?
    }

    async fn begin_upload(
        &self,
        payer: Payer,
        game: &str,
        total: usize,
    ) -> Result<Upload, Rejection> {
        if !self.games.rules(game)?.has_scenery() {
            return Err(Reason::Invalid.because(format_args!("{game} has no scenery")));
        }
        if total > limits::SCENERY_BYTES {
            let why = format_args!("a scenery is at most {} bytes", limits::SCENERY_BYTES);
            return Err(Reason::TooLarge.because(why));
        }
        self.admit_upload(payer, total).await?;
        Ok(Upload { total, bytes: Vec::new(), memory: self.ops.shares.memory.charge(payer, 0) })
    }
}
