//! Imports people's own tracks and maps within their share, and keeps those that they name.

mod form;
mod importer;
mod worker;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use base64::prelude::{BASE64_STANDARD, Engine};
use bastide_protocol::{
    Digest, PlayerId, Reason, Rejection,
    api::{ImportForm, ImportRefusal, ImportReport, SaveScenery, SavedScenery, SceneryList},
};
use bastide_store::{Login, Payer, Store, rejection};
use bytes::Bytes;
use futures_util::{Stream, StreamExt};
pub use importer::{ImportFile, ImportRequest, Imported, Importer};
use tokio::time::timeout;
pub use worker::ImportWorker;
use worker::Job;

use crate::{
    matches::Matches,
    ops::{Ops, shares::pool::Claim, text},
};

/// What a request's settings and boundaries may add to its files.
const FORM_BYTES: usize = 64 << 10;
/// The longest that an import's files may take to arrive.
const RECEIVING: Duration = Duration::from_secs(300);

/// By game.
pub(crate) type Importers = BTreeMap<&'static str, (Importer, ImportWorker)>;

pub(crate) struct Imports {
    ops: Arc<Ops>,
    store: Store,
    matches: Arc<Matches>,
    importers: Importers,
}

impl Imports {
    pub fn new(ops: Arc<Ops>, store: Store, matches: Arc<Matches>, importers: Importers) -> Self {
        Self { ops, store, matches, importers }
    }

    /// The most bytes of one import's files.
    pub fn most_bytes(&self) -> usize {
        self.ops.config.limits.import_mib.get().saturating_mul(1 << 20) as usize
    }

    pub async fn list(&self, game: &str, own: Option<PlayerId>) -> Result<SceneryList, Rejection> {
        self.matches.games.rules(game)?;
        let own = match own {
            Some(player) => self.store.saved_sceneries(player, game).await.map_err(rejection)?,
            None => Vec::new(),
        };
        Ok(SceneryList {
            own,
            shared: self.store.shared_sceneries(game).await.map_err(rejection)?,
            hidden: self
                .store
                .service_state()
                .await
                .map_err(rejection)?
                .hidden_sceneries(game)
                .names,
            most_saved: self.ops.config.limits.saved_sceneries.get(),
            import: self.importers.get(game).map(|(importer, _)| ImportForm {
                files: importer.files.into(),
                most_files: importer.most_files,
                most_bytes: self.most_bytes() as u32,
                settings: importer.settings.clone(),
            }),
        })
    }

    /// Makes and stores a scenery from a form. The outer error is no fault of its files or settings.
    pub async fn import<E>(
        &self,
        game: &str,
        payer: Payer,
        content_type: &str,
        body: impl Stream<Item = Result<Bytes, E>> + Unpin,
    ) -> Result<Result<ImportReport, ImportRefusal>, Rejection> {
        self.matches.games.rules(game)?;
        let no_importer = || Reason::Invalid.because(format_args!("{game} has no importer"));
        let (_, worker) = self.importers.get(game).ok_or_else(no_importer)?;
        self.matches.sceneries.admit_upload(payer, 0).await?;
        let mut memory = self.ops.shares.memory.charge(payer, 0);
        let too_slow =
            |_| Reason::Invalid.because(format_args!("the files took over {RECEIVING:?}"));
        let body =
            timeout(RECEIVING, self.receive(body, &mut memory)).await.map_err(too_slow)??;

        let limits = &self.ops.config.limits;
        let (memory_mib, seconds) = (limits.import_memory_mib.get(), limits.import_seconds.get());
        let job = Job { content_type: content_type.into(), memory_mib, seconds };
        let turn = self.ops.shares.imports.turn(payer).await?;
        memory.grow(u64::from(memory_mib) << 20)?;
        let outcome = worker.run(&job, body).await.map_err(|error| {
            if error.kind() == std::io::ErrorKind::TimedOut {
                return Reason::Unavailable.because("the server is too busy to finish an import");
            }
            tracing::error!(%error, "cannot run an importer");
            Reason::Internal.because("the server cannot run its importer")
        })?;
        drop(turn);
        let Imported { name, summary, notes, scenery, preview } = match outcome {
            Ok(imported) => imported,
            Err(refusal) => return Ok(Err(refusal)),
        };
        memory.set((scenery.len() + preview.len()) as u64);
        let scenery = self.matches.sceneries.keep_upload(game, scenery.into(), payer).await?;
        let preview = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(preview));
        Ok(Ok(ImportReport { scenery, name, summary, notes, preview }))
    }

    async fn receive<E>(
        &self,
        mut body: impl Stream<Item = Result<Bytes, E>> + Unpin,
        memory: &mut Claim,
    ) -> Result<Vec<u8>, Rejection> {
        let (mut bytes, most) = (Vec::new(), self.most_bytes());
        while let Some(piece) = body.next().await {
            let piece = piece.map_err(|_| Reason::Malformed.because("the request is cut off"))?;
            if bytes.len() + piece.len() > most + FORM_BYTES {
                return Err(Reason::TooLarge.because(format_args!(
                    "an import's files may have {} MiB together (limits.import_mib)",
                    most >> 20
                )));
            }
            memory.grow(piece.len() as u64)?;
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }

    pub async fn save(
        &self,
        (login, payer): (&Login, Payer),
        game: &str,
        hash: Digest,
        SaveScenery { name, shared }: SaveScenery,
    ) -> Result<SavedScenery, Rejection> {
        if !self.matches.games.rules(game)?.has_scenery() {
            return Err(Reason::Invalid.because(format_args!("{game} has no scenery")));
        } else if shared && !login.admin {
            return Err(Reason::Forbidden.because("only an admin may share one with everyone"));
        }
        let saving = SaveScenery { name: text::label(&name)?, shared };
        self.ops.rates.sceneries.spend(payer)?;
        self.matches.sceneries.check_stored(game, hash, payer).await?;
        let most = self.ops.config.limits.saved_sceneries.get();
        let offered_as = self.offered_as(login, game, hash).await?;
        let saved = self.store.save_scenery((login.player.id, game, hash), &saving, most).await;
        let saved = saved.map_err(rejection)??;
        if offered_as.as_ref() != shared.then_some(&saved.name) {
            self.log_sharing(login, hash, shared, &saved.name).await?;
        }
        Ok(saved)
    }

    /// The name under which the lobby offers a scenery as this admin's.
    async fn offered_as(
        &self,
        login: &Login,
        game: &str,
        hash: Digest,
    ) -> Result<Option<String>, Rejection> {
        if !login.admin {
            return Ok(None);
        }
        let own = self.store.saved_sceneries(login.player.id, game).await.map_err(rejection)?;
        Ok(own.into_iter().find(|it| it.scenery == hash && it.shared).map(|it| it.name))
    }

    async fn log_sharing(
        &self,
        login: &Login,
        hash: Digest,
        shared: bool,
        name: &str,
    ) -> Result<(), Rejection> {
        use bastide_protocol::api::AdminActionKind::{OfferScenery, WithdrawScenery};
        let action =
            bastide_store::NewAction::new(if shared { OfferScenery } else { WithdrawScenery });
        self.store
            .log_action(Some(login.player.id), action.on(hash).saying(name))
            .await
            .map_err(rejection)
    }

    pub async fn delete(
        &self,
        (login, payer): (&Login, Payer),
        game: &str,
        hash: Digest,
    ) -> Result<(), Rejection> {
        self.matches.games.rules(game)?;
        self.ops.rates.sceneries.spend(payer)?;
        let was_shared = self.offered_as(login, game, hash).await?.is_some();
        match self.store.unsave_scenery((login.player.id, game, hash)).await.map_err(rejection)? {
            true if was_shared => self.log_sharing(login, hash, false, "").await,
            true => Ok(()),
            false => Err(Reason::NotFound.because("you have saved no such scenery")),
        }
    }
}
