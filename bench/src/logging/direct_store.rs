//! Writes matches and their actions straight to the store, with no server.

use anyhow::{Result, bail};
use bastide_protocol::{
    Action, Digest, Epoch, LoggedAction, MatchId, MatchInfo, Occupant, Options, Player, PlayerKind,
    Seat, Seed, Status,
};
use bastide_store::{
    Actions, Change, Committer, Database, Record, SeatResult, Store, Write, now_ms, rating::Skill,
};
use futures_util::future::join_all;
use tokio_util::task::AbortOnDropHandle;

pub struct DirectStore {
    store: Store,
    committer: Committer,
    _committing: AbortOnDropHandle<()>,
}

impl DirectStore {
    pub async fn open(database: &Database) -> Result<Self> {
        let store = database.open().await?;
        store.migrate().await?;
        let (committer, committing) = Committer::new(store.clone());
        Ok(Self { store, committer, _committing: AbortOnDropHandle::new(tokio::spawn(committing)) })
    }

    pub async fn player(&self, name: &str) -> Result<Player> {
        Ok(self.store.sign_up(name, PlayerKind::Bot, Digest::of(name)).await?.player)
    }

    async fn commit(&self, writes: impl IntoIterator<Item = Write>) -> Result<()> {
        let verdicts = join_all(writes.into_iter().map(|write| self.committer.submit(write))).await;
        match verdicts.into_iter().find(|verdict| !matches!(verdict, Ok(Ok(_)))) {
            Some(refusal) => bail!("a write failed: {refusal:?}"),
            None => Ok(()),
        }
    }

    /// Stores a rated match of these players, which they finished in their order.
    pub async fn hold_match(
        &self,
        id: MatchId,
        game: &str,
        players: &[Player],
    ) -> Result<MatchInfo> {
        let occupant = |(seat, player)| Occupant::new(Seat(seat), player, None, Skill::NEW.shown());
        let seats = (0..).zip(players.iter().cloned()).map(occupant);
        let creator = players.first().map(|player| player.id).unwrap_or_default();
        let mut info = MatchInfo::new(id, game, Options::default(), players.len() as u32, creator);
        (info.status, info.seats, info.created_at_ms) =
            (Status::Running, seats.collect(), now_ms());
        let (seed, epoch) = (Seed::from_number(0), Epoch(1));
        let result =
            |seat: Seat| SeatResult { seat, score: Some(0), rank: seat.0 + 1, ratings: None };
        let (results, seed_hash) =
            (info.seats.iter().map(|it| result(it.seat)).collect(), seed.hash());
        let record = Record {
            info: info.clone(),
            seed,
            epoch,
            game_version: 1,
            forfeit_after: 1,
            rematch_of: None,
            entry_key: None,
            transient: false,
            payer: Default::default(),
            fixture: None,
        };
        let mut changes = vec![Change::Created(record.into())];
        changes.extend(info.seats.iter().cloned().map(|it| Change::Seated(it, None)));
        changes.push(Change::Started { seed_hash, unrated: None });
        changes.push(Change::Finished { results, played: true });
        self.commit([Write { changes, ..Write::new(id, epoch) }]).await.map(|()| info)
    }

    /// Commits a write for each match, with these actions after the number `last`.
    pub async fn log(&self, last: u64, writes: Vec<(&MatchInfo, Vec<Action>)>) -> Result<()> {
        let write = |(info, actions): (&MatchInfo, Vec<Action>)| {
            let numbered =
                (last + 1..).zip(actions).map(|(number, it)| LoggedAction::new(number, None, it));
            let actions = Actions::of(info, false, numbered.collect());
            Write { actions, ..Write::new(info.id, Epoch(1)) }
        };
        self.commit(writes.into_iter().map(write).collect::<Vec<_>>()).await
    }

    pub async fn file(&self) -> Result<()> {
        Ok(self.store.file_actions().await.map(drop)?)
    }
}
