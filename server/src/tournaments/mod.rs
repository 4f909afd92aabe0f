//! Tournaments and ladders.
//!
//! Any node takes entries and [`orders`], which only change rows. One node runs a [`director`] for each
//! tournament that has something to do. That pairs by `bastide-tournament`, makes the matches, and reads
//! their results from the store, so whichever node takes over finds all that it needs there.

mod connections;
mod creating;
mod director;
mod entering;
mod orders;
mod organising;
mod rules;
mod supervisor;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bastide_protocol::{
    Player, PlayerKind, Reason, Rejection,
    tournament::{
        TournamentGame, TournamentInfo, TournamentList, TournamentPage, TournamentStanding,
        TournamentStatus, ladder_id,
    },
};
use bastide_store::{GameFilter, Login, Store, TournamentRecord, now_ms, rejection, secret};
use parking_lot::Mutex;
use tokio::sync::Notify;

use self::connections::Connections;
use crate::{
    accounts::Accounts,
    cluster::Cluster,
    lobby::Lobby,
    matches::Matches,
    ops::{Ops, config::ConfigError, patient_peers::PatientPeers, text},
};

/// Who asks, and the code that they give.
pub(crate) struct Asker {
    pub login: Option<Login>,
    pub code: Option<String>,
}

pub(crate) struct Tournaments {
    ops: Arc<Ops>,
    store: Store,
    cluster: Arc<Cluster>,
    matches: Arc<Matches>,
    accounts: Arc<Accounts>,
    lobby: Arc<Lobby>,
    pub connections: Connections,
    /// The ids of those that a server for one command has been asked to hold. It runs no others.
    held_for_commands: Mutex<HashSet<String>>,
    /// Tells the supervisor that one may have become due.
    ordered: Notify,
}

/// Whether an account is an admin's, or one that the command line has made in the server's own database.
fn runs_server(login: &Login) -> bool {
    login.admin || (login.player.kind == PlayerKind::Bot && login.is_insider && !login.is_members)
}

fn no_such_tournament() -> Rejection {
    Reason::NotFound.because("there is no such tournament")
}

impl Tournaments {
    /// Fails if the host's settings give a ladder that cannot be played.
    pub fn new(
        (ops, store, cluster): (Arc<Ops>, Store, Arc<Cluster>),
        (matches, accounts, lobby): (Arc<Matches>, Arc<Accounts>, Arc<Lobby>),
        patient_peers: Arc<PatientPeers>,
    ) -> Result<Arc<Self>, ConfigError> {
        let (connections, (held_for_commands, ordered)) =
            (Connections::new(patient_peers), Default::default());
        let this = Self {
            ops,
            store,
            cluster,
            matches,
            accounts,
            lobby,
            connections,
            held_for_commands,
            ordered,
        };
        this.check_ladder_settings().map(|()| Arc::new(this))
    }

    /// In whose name an account organises: a member's bot does so in its owner's.
    async fn organiser(&self, login: &Login) -> Result<Player, Rejection> {
        let owner = match login.player.kind.is_bot() && login.is_members {
            true => self.accounts.profile(login.player.id).await?.owner,
            false => None,
        };
        Ok(owner.unwrap_or_else(|| login.player.clone()))
    }

    /// The tournament as `asker` is shown it, if they may see it.
    pub async fn find(&self, id: &str, asker: &Asker) -> Result<TournamentRecord, Rejection> {
        let id = text::name(id).map_err(|_| no_such_tournament())?.to_lowercase();
        let record = self.store.tournament(&id).await.map_err(rejection)?;
        let shown = self.show(Vec::from_iter(record), asker).await?;
        shown.into_iter().next().ok_or_else(no_such_tournament)
    }

    /// The one rule for who may see a tournament, and who may give it orders.
    async fn show(
        &self,
        mut records: Vec<TournamentRecord>,
        Asker { login, code }: &Asker,
    ) -> Result<Vec<TournamentRecord>, Rejection> {
        let (mut lines, mut organiser) = (HashMap::new(), None);
        if let Some(login) = login {
            let names = Vec::from_iter(records.iter().map(|it| it.name.clone()));
            lines = self.store.lines_of(login.player.id, &names).await.map_err(rejection)?;
            organiser = Some(self.organiser(login).await?.id);
        }
        // It may have been typed from a projector.
        let code = code.as_ref().map(|code| code.trim().to_lowercase());
        let is_admin = login.as_ref().is_some_and(runs_server);
        for TournamentRecord { name, info, code: own_code, payer, .. } in &mut records {
            let has_code = own_code
                .as_ref()
                .is_some_and(|own| secret::opens(code.as_deref(), &own.to_lowercase()));
            let is_organiser = organiser.is_some() && payer.player == organiser;
            info.own = lines.remove(name);
            info.may_organise =
                is_organiser || is_admin || (has_code && info.rules.own_bots.is_some());
            // An admin sees it without its code, which would also open its matches.
            let withheld = info.code.take_if(|_| !has_code && !is_organiser && info.own.is_none());
            if withheld.is_some() && !is_admin {
                return Err(
                    Reason::CodeNeeded.because("this tournament is private, and needs its code")
                );
            }
        }
        Ok(records)
    }

    async fn show_all(
        &self,
        records: Vec<TournamentRecord>,
        asker: &Asker,
    ) -> Result<Vec<TournamentInfo>, Rejection> {
        Ok(self.show(records, asker).await?.into_iter().map(|it| it.info).collect())
    }

    pub async fn list(
        &self,
        asker: &Asker,
        before: Option<&str>,
    ) -> Result<TournamentList, Rejection> {
        let (viewer, before) =
            (asker.login.as_ref().map(|it| it.player.id), before.map(text::name));
        let current = self.store.current_tournaments(viewer).await.map_err(rejection)?;
        let current = self.show_all(current, asker).await?.into_iter();
        let (mut coming, running): (Vec<_>, _) =
            current.partition(|it| it.status == TournamentStatus::Coming);
        coming.sort_by_key(|it| it.starts_at_ms.unwrap_or(u64::MAX));
        let past = self.store.past_tournaments(viewer, before.transpose()?).await;
        let (past, has_more) = past.map_err(rejection)?;
        let past = self.show_all(past, asker).await?;
        let next = past.last().filter(|_| has_more).map(|it| it.id.clone());
        let mut ladders = Vec::new();
        for game in self.matches.games.names() {
            ladders.extend(self.store.tournament(&ladder_id(game)).await.map_err(rejection)?);
        }
        let ladders = Some(self.show_all(ladders, asker).await?);
        let ladders = ladders.filter(|_| self.ops.config.ladder.matches > 0);
        Ok(TournamentList { coming, running, past, next, ladders })
    }

    pub async fn page(&self, id: &str, asker: &Asker) -> Result<TournamentPage, Rejection> {
        let TournamentRecord { name, info, .. } = self.find(id, asker).await?;
        let open = GameFilter { from: Some(0), open: true, ..GameFilter::default() };
        Ok(TournamentPage {
            now_ms: now_ms(),
            tournament: info,
            standings: self.store.standings(&name).await.map_err(rejection)?,
            open_games: self.games_of(&name, open).await?,
        })
    }

    pub async fn standings(
        &self,
        id: &str,
        asker: &Asker,
    ) -> Result<Vec<TournamentStanding>, Rejection> {
        self.store.standings(&self.find(id, asker).await?.name).await.map_err(rejection)
    }

    pub async fn games(
        &self,
        id: &str,
        asker: &Asker,
        filter: GameFilter,
    ) -> Result<Vec<TournamentGame>, Rejection> {
        self.games_of(&self.find(id, asker).await?.name, filter).await
    }

    async fn games_of(
        &self,
        name: &str,
        filter: GameFilter,
    ) -> Result<Vec<TournamentGame>, Rejection> {
        let pairings = self.store.pairings(name, filter).await.map_err(rejection)?;
        Ok(pairings.into_iter().map(|it| it.game).collect())
    }
}
