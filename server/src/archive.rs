//! Administration of a database from the command line, whether or not a server is running.

use bastide_analytics::Model;
use bastide_netcode::Reel;
use bastide_protocol::{
    Body, Digest, Entry, MatchId, MatchInfo, Player, PlayerId, PlayerKind, Seq, api::NodeInfo,
};
use bastide_store::{Database, Member, NodeId, Store, StoreError, secret::Secret};
use serde::de::DeserializeOwned;

use crate::accounts::{names, password};

/// A server's database, opened by someone with the host's own access.
pub struct Archive(Store);

/// A stored match. `E` is its game's event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchLog<E> {
    /// The entries that everyone may know, in order.
    pub entries: Vec<Entry<E>>,
    /// The seed, if the match has started and is over.
    pub seed: Option<Digest>,
}

impl Archive {
    /// Opens a database that a server has made, and upgrades it if that was an earlier release's.
    pub async fn open(database: &Database) -> Result<Self, StoreError> {
        Ok(Self(database.open_existing().await?))
    }

    /// Makes a bot that belongs to nobody, whatever the server's settings allow, and gives its token.
    pub async fn add_bot(&self, name: &str) -> Result<String, StoreError> {
        let name = names::valid(name).map_err(|why| StoreError::Database(why.message))?;
        let token = Secret::token();
        self.0.sign_up(name, PlayerKind::Bot, token.hash()).await?;
        Ok(token.0)
    }

    /// The match with this id, if there is one.
    pub async fn info(&self, match_id: MatchId) -> Result<Option<MatchInfo>, StoreError> {
        Ok(self.0.record(match_id).await?.map(|record| record.info))
    }

    /// Its log so far.
    pub async fn log<E: DeserializeOwned>(
        &self,
        match_id: MatchId,
    ) -> Result<MatchLog<E>, StoreError> {
        let record = self.0.record(match_id).await?;
        let mut entries: Vec<Entry<E>> = Vec::new();
        for stored in self.0.entries(match_id, Seq(0), u32::MAX).await? {
            let logged = stored.read().map_err(|why| bastide_store::Error::Decode(why.into()))?;
            entries.extend(logged.audience.includes(None).then_some(logged.entry));
        }
        let started =
            entries.first().is_some_and(|entry| matches!(entry.body, Body::Started { .. }));
        let record = record.filter(|record| started && record.info.status.is_over());
        Ok(MatchLog { entries, seed: record.map(|record| record.seed.reveal()) })
    }

    /// The movement of a real-time match so far.
    pub async fn reel(&self, match_id: MatchId) -> Result<Reel, StoreError> {
        Ok(self.0.reel(match_id, None).await?)
    }

    /// The track or map with this hash, if there is one.
    pub async fn scenery(&self, hash: Digest) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.scenery(hash).await?)
    }

    /// The member with this name, in any letter case.
    pub async fn member(&self, name: &str) -> Result<Option<PlayerId>, StoreError> {
        Ok(self.0.member(name).await?.map(|(player, _)| player))
    }

    /// Makes a member, even if registration is closed, and gives their new password. `None` if the
    /// name is taken.
    pub async fn add_member(&self, name: &str) -> Result<Option<String>, StoreError> {
        let name = names::valid(name).map_err(|why| StoreError::Database(why.message))?;
        let (password, hash) = password::generate()?;
        let member = self.0.register(None, name, &hash, Secret::token().hash()).await?;
        Ok(member.map(|_| password))
    }

    /// Gives a member a new password, which it returns, and signs them out everywhere.
    pub async fn reset_password(&self, member: PlayerId) -> Result<String, StoreError> {
        let (password, hash) = password::generate()?;
        self.0.set_password(member, &hash, None).await?;
        Ok(password)
    }

    /// Gives or takes the right to abort matches, mute and ban.
    pub async fn set_admin(&self, member: PlayerId, admin: bool) -> Result<(), StoreError> {
        self.0.set_admin(member, admin).await?;
        Ok(())
    }

    /// The player with this id, if there is one.
    pub async fn player(&self, player: PlayerId) -> Result<Option<Player>, StoreError> {
        Ok(self.0.profile(player).await?.map(|profile| profile.player))
    }

    /// Up to 20 players of any kind who have this name.
    pub async fn players_named(&self, name: &str) -> Result<Vec<Player>, StoreError> {
        Ok(self.0.players_named(name).await?)
    }

    /// Erases the name, credentials and words of a player and of their bots, and leaves their moves.
    /// Gives the number of accounts.
    pub async fn erase(&self, player: PlayerId) -> Result<usize, StoreError> {
        Ok(self.0.erase(player).await?)
    }

    /// Lets a Postgres role read what analysts may. If the role is new, gives its password.
    pub async fn admit_analyst(&self, role: &str) -> Result<Option<String>, StoreError> {
        self.0.admit_analyst(role).await
    }

    /// Sets a player's label in a game, or removes it.
    pub async fn set_label(
        &self,
        player: PlayerId,
        game: &str,
        label: Option<&str>,
    ) -> Result<(), StoreError> {
        Ok(self.0.set_label(player, game, label).await?)
    }

    /// The actions by which the server types a player, with a line of names for each of their seats.
    pub async fn latest_actions(
        &self,
        player: PlayerId,
        game: &str,
    ) -> Result<Vec<String>, StoreError> {
        Ok(self.0.evidence(player, game).await?.sequences)
    }

    /// The game's model of types that is in force, if there is one.
    pub async fn model(&self, game: &str) -> Result<Option<Model>, StoreError> {
        let Some((version, _)) = self.0.model_version(game).await? else { return Ok(None) };
        Ok(Some(self.0.model(game, version).await?))
    }

    /// Puts a model in force, and gives its version. A running server takes it over in seconds.
    pub async fn install_model(&self, game: &str, model: &Model) -> Result<u32, StoreError> {
        Ok(self.0.install_model(game, model, false).await? as u32)
    }

    /// The nodes that are running on Postgres, the eldest first.
    pub async fn nodes(&self) -> Result<Vec<NodeInfo>, StoreError> {
        self.require_cluster()?;
        Ok(self.0.members().await?.iter().map(Member::info).collect())
    }

    /// Has a node hand its matches and clients to the others, or take some again. Gives whether
    /// there is such a node.
    pub async fn set_draining(&self, node: u64, draining: bool) -> Result<bool, StoreError> {
        self.require_cluster()?;
        Ok(self.0.set_draining(NodeId(node), draining).await?)
    }

    fn require_cluster(&self) -> Result<(), StoreError> {
        let refusal = || StoreError::Database("only servers on Postgres form a cluster".into());
        self.0.heartbeat().map(drop).ok_or_else(refusal)
    }

    /// Finishes with the database.
    pub async fn close(self) {
        self.0.close().await;
    }
}
