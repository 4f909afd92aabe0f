//! Tournaments that a server holds: making, finding and listing them, and an organiser's orders.
//!
//! The tables know a tournament by its `name`, and users by its `id`. The two differ only where
//! `bastide tournament` has named one in its own database.

mod entrants;
mod named;
mod pairings;
mod progress;

use bastide_protocol::{
    Player, PlayerId,
    tournament::{TestState, TournamentInfo, TournamentRules, TournamentStatus},
};
pub use entrants::{EntrantRecord, Entry};
pub use named::{NamedTournament, TournamentTerms};
pub use pairings::{GameFilter, Pairing};
pub use progress::{EndedMatch, EndedSeat, Step, WaitingSeat};
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    NodeId, Payer, Store,
    column::{Time, int, millis, now, time, variant, word},
    db::{Db, Param},
};

/// The condition of the index `tournaments_in_play`.
const IN_PLAY: &str = "(status IN ('coming', 'running') OR next_status IS NOT NULL \
                       OR (status = 'paused' AND NOT own_bots))";
/// The most that one list of tournaments has.
const LISTED: usize = 200;
const PAST_PER_PAGE: usize = 50;

/// All that is kept of a tournament besides its entrants and games, secrets included.
#[derive(Clone, Debug)]
pub struct TournamentRecord {
    /// Its key in the tables.
    pub name: String,
    /// What clients are told, without what depends on who asks.
    pub info: TournamentInfo,
    /// The code of a private one, or of one command's bots.
    pub code: Option<String>,
    /// Who is charged for its matches.
    pub payer: Payer,
    /// Raised by each order.
    pub revision: u64,
    /// Since when it has been paused, in milliseconds since 1970.
    pub paused_at_ms: Option<u64>,
}

/// A tournament that is to be held.
pub struct NewTournament<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its title.
    pub title: &'a str,
    /// Its rules.
    pub rules: &'a TournamentRules,
    /// Its organiser, and from where.
    pub payer: Payer,
    /// Its code.
    pub code: Option<&'a str>,
    /// Whether strangers find it in the list.
    pub is_listed: bool,
    /// Its first status.
    pub status: TournamentStatus,
    /// When it starts.
    pub starts_at_ms: Option<u64>,
    /// The node that is to run it in place of the leader.
    pub node: Option<NodeId>,
}

row! {
    struct TournamentRow {
        name: String,
        id: String,
        title: String,
        organiser_id: Option<i64>,
        organiser_name: Option<String>,
        organiser_kind: Option<String>,
        rules: Json<TournamentRules>,
        private: bool,
        status: String,
        next_status: Option<String>,
        note: Option<String>,
        starts_at: Option<Time>,
        started_at: Option<Time>,
        paused_at: Option<Time>,
        ends_at: Option<Time>,
        ended_at: Option<Time>,
        rounds_begun: i64,
        games: i64,
        sprt: Option<Json<TestState>>,
        revision: i64,
        entrants: i64,
        code: Option<String>,
        address: Option<i64>,
    }
}

impl TournamentRow {
    fn read(self) -> sqlx::Result<TournamentRecord> {
        let id = self.organiser_id.map(|it| PlayerId(it.cast_unsigned()));
        let kind = self.organiser_kind.map(variant).transpose()?;
        let organiser = id.zip(self.organiser_name).zip(kind);
        let info = TournamentInfo {
            id: self.id,
            title: self.title,
            organiser: organiser.map(|((id, name), kind)| Player { id, name, kind }),
            rules: self.rules.0,
            code: self.code.clone().filter(|_| self.private),
            status: variant(self.status)?,
            next_status: self.next_status.map(variant).transpose()?,
            note: self.note,
            starts_at_ms: self.starts_at.map(millis),
            started_at_ms: self.started_at.map(millis),
            ends_at_ms: self.ends_at.map(millis),
            ended_at_ms: self.ended_at.map(millis),
            rounds_begun: self.rounds_begun as u32,
            entrants: self.entrants as u32,
            games: self.games.cast_unsigned(),
            test: self.sprt.map(|it| it.0),
            own: None,
            may_organise: false,
        };
        Ok(TournamentRecord {
            name: self.name,
            info,
            code: self.code,
            payer: Payer { address: self.address.unwrap_or_default().cast_unsigned(), player: id },
            revision: self.revision.cast_unsigned(),
            paused_at_ms: self.paused_at.map(millis),
        })
    }
}

/// Raises a tournament's revision, and on Postgres locks it until the transaction ends.
async fn revise(db: &mut Db, name: &str) -> sqlx::Result<i64> {
    let sql = "UPDATE tournaments SET revision = revision + 1 WHERE name = $1 RETURNING revision";
    Ok(db.one::<(i64,)>(sql, &[&name]).await?.0)
}

/// Takes an erased player out of their tournaments. Their results stay.
pub(crate) async fn erase(db: &mut Db, player: i64) -> sqlx::Result<()> {
    let sql = "SELECT DISTINCT tournament FROM tournament_entrants WHERE player_id = $1 ORDER BY 1";
    for (name,) in db.all::<(String,)>(sql, &[&player]).await? {
        let revision = revise(db, &name).await?;
        let sql = "UPDATE tournament_entrants
                   SET bot = '', version = '', bot_name = NULL, state = 'withdrawn', revision = $3
                   WHERE tournament = $1 AND player_id = $2";
        db.run(sql, &[&name, &player, &revision]).await?;
    }
    let sql = "UPDATE tournaments SET title = 'Tournament', revision = revision + 1,
                   next_status = CASE WHEN status = 'coming' THEN 'cancelled' ELSE next_status END
               WHERE organiser_id = $1";
    db.run(sql, &[&player]).await.map(drop)
}

impl Store {
    /// The tournaments that this server holds, and that meet `rest`.
    async fn tournaments(
        &self,
        rest: &str,
        params: &[&dyn Param],
    ) -> sqlx::Result<Vec<TournamentRecord>> {
        let sql = format!(
            "SELECT t.*, p.name AS organiser_name, p.kind AS organiser_kind, x.code, x.address,
                 (SELECT count(*) FROM tournament_entrants e WHERE e.tournament = t.name AND (state = 'active'
                     OR (t.system <> 'ladder' AND state IN ('paused', 'absent')))) AS entrants
             FROM tournaments t JOIN tournament_secrets x ON x.tournament = t.name
             LEFT JOIN players p ON p.id = t.organiser_id WHERE t.rules IS NOT NULL AND {rest}"
        );
        let rows = self.read().await?.all(AssertSqlSafe(sql), params).await?;
        rows.into_iter().map(TournamentRow::read).collect()
    }

    /// The tournament with this id.
    pub async fn tournament(&self, id: &str) -> sqlx::Result<Option<TournamentRecord>> {
        Ok(self.tournaments("t.id = $1", &[&id]).await?.pop())
    }

    /// Those that are not over and that `viewer` is shown, newest first. Ladders are not among them.
    pub async fn current_tournaments(
        &self,
        viewer: Option<PlayerId>,
    ) -> sqlx::Result<Vec<TournamentRecord>> {
        let rest = format!(
            "{IN_PLAY} AND t.system <> 'ladder' AND (listed OR organiser_id = $1
                 OR t.name IN (SELECT tournament FROM tournament_entrants WHERE player_id = $1))
             ORDER BY t.created_at DESC LIMIT {LISTED}"
        );
        self.tournaments(&rest, &[&viewer.map(|it| int(it.0))]).await
    }

    /// A page of the others that `viewer` is shown, newest first, and whether more follow.
    pub async fn past_tournaments(
        &self,
        viewer: Option<PlayerId>,
        before: Option<&str>,
    ) -> sqlx::Result<(Vec<TournamentRecord>, bool)> {
        let older =
            "AND (created_at, id) < ((SELECT created_at FROM tournaments WHERE id = $2), $2)";
        let (older, limit) = (before.map_or("", |_| older), PAST_PER_PAGE + 1);
        let part = |shown: &str| {
            format!(
                "SELECT * FROM (SELECT name FROM tournaments WHERE {shown} AND NOT {IN_PLAY} {older}
                     ORDER BY created_at DESC, id DESC LIMIT {limit}) part"
            )
        };
        let entered = "name IN (SELECT tournament FROM tournament_entrants WHERE player_id = $1)";
        let parts =
            ["listed AND games > 0", "organiser_id = $1", entered].map(part).join(" UNION ");
        let rest =
            format!("t.name IN ({parts}) ORDER BY t.created_at DESC, t.id DESC LIMIT {limit}");
        let mut page = self
            .tournaments(&rest, &[&viewer.map(|it| int(it.0)), &before.map(String::from)])
            .await?;
        let has_more = page.len() > PAST_PER_PAGE;
        page.truncate(PAST_PER_PAGE);
        Ok((page, has_more))
    }

    /// How many tournaments are in play in all, from the payer's address, and of the payer's own. Those of
    /// one command's bots are counted apart from the others.
    pub async fn count_tournaments(&self, payer: Payer, own_bots: bool) -> sqlx::Result<[u32; 3]> {
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE address = $1), count(*) FILTER (WHERE organiser_id = $2)
             FROM tournaments JOIN tournament_secrets ON tournament = name WHERE {IN_PLAY} AND own_bots = $3"
        );
        let params: [&dyn Param; 3] =
            [&int(payer.address), &payer.player.map(|it| int(it.0)), &own_bots];
        let counts: (i64, i64, i64) = self.read().await?.one(AssertSqlSafe(sql), &params).await?;
        Ok(<[i64; 3]>::from(counts).map(|it| it as u32))
    }

    /// Stores a new tournament. One of a command's own bots that has this id and this code already is given
    /// the new rules, and is paused if it runs. Gives `false` if the id is another's.
    pub async fn hold_tournament(&self, new: &NewTournament<'_>) -> sqlx::Result<bool> {
        let &NewTournament { id, title, rules, payer, is_listed, .. } = new;
        let code = new.code.map(String::from);
        let (own_bots, address) = (rules.own_bots.is_some(), int(payer.address));
        let (seed, mut db) = (int(rules.own_bots.map_or(0, |it| it.seed)), self.begin().await?);
        let sql = "INSERT INTO tournaments (name, id, game, options, seed, created_at, own_bots)
                   VALUES ($1, $1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
        let is_new = db
            .run(sql, &[&id, &rules.game, &Json(&rules.options), &seed, &now(), &own_bots])
            .await?
            > 0;
        if is_new {
            db.run("INSERT INTO tournament_secrets VALUES ($1, $2, NULL)", &[&id, &code]).await?;
        } else if !own_bots {
            return Ok(false);
        }
        let sql = "UPDATE tournaments SET title = $3, organiser_id = $4, system = $5, rules = $6, scenery = $7,
                       private = $8, listed = $9, starts_at = $10, node_id = $11, revision = revision + 1,
                       status = COALESCE(status, $12),
                       next_status = CASE WHEN status = 'running' THEN 'paused' END
                   WHERE id = $1 AND game = $13 AND own_bots = $14
                   AND (SELECT code FROM tournament_secrets WHERE tournament = name) IS NOT DISTINCT FROM $2
                   RETURNING name";
        let params: [&dyn Param; 14] = [
            &id,
            &code,
            &title,
            &payer.player.map(|it| int(it.0)),
            &word(rules.system),
            &Json(rules),
            &rules.scenery.map(|hash| hash.to_string()),
            &(code.is_some() && !own_bots),
            &is_listed,
            &new.starts_at_ms.map(time),
            &new.node.map(|it| int(it.0)),
            &word(new.status),
            &rules.game,
            &own_bots,
        ];
        let Some((name,)) = db.first::<(String,)>(sql, &params).await? else { return Ok(false) };
        let sql = "UPDATE tournament_secrets SET address = $2 WHERE tournament = $1";
        db.run(sql, &[&name, &address]).await?;
        db.commit().await.map(|()| true)
    }

    /// Gives a ladder the rules that the host's settings have now.
    pub async fn set_tournament_rules(
        &self,
        name: &str,
        rules: &TournamentRules,
    ) -> sqlx::Result<()> {
        let sql = "UPDATE tournaments SET rules = $2, options = $3, revision = revision + 1 WHERE name = $1";
        self.write().await?.run(sql, &[&name, &Json(rules), &Json(&rules.options)]).await.map(drop)
    }

    /// Tells a tournament to take a status, unless it is over or is being cancelled. One of a command's own
    /// bots can be started again.
    pub async fn order_tournament(&self, name: &str, status: TournamentStatus) -> sqlx::Result<()> {
        let sql = "UPDATE tournaments SET next_status = $2, revision = revision + 1
                   WHERE name = $1 AND next_status IS DISTINCT FROM 'cancelled'
                   AND (ended_at IS NULL OR (own_bots AND $2 = 'running'))";
        self.write().await?.run(sql, &[&name, &word(status)]).await.map(drop)
    }

    /// Gives a tournament another title.
    pub async fn rename_tournament(&self, name: &str, title: &str) -> sqlx::Result<()> {
        let sql = "UPDATE tournaments SET title = $2 WHERE name = $1";
        self.write().await?.run(sql, &[&name, &title]).await.map(drop)
    }

    /// Changes when a tournament starts, unless it has.
    pub async fn reschedule_tournament(&self, name: &str, at_ms: Option<u64>) -> sqlx::Result<()> {
        let sql = "UPDATE tournaments SET starts_at = $2, revision = revision + 1
                   WHERE name = $1 AND status = 'coming'";
        self.write().await?.run(sql, &[&name, &at_ms.map(time)]).await.map(drop)
    }

    /// The tournaments that have something to do: the id and the game of each, and the node that has asked to
    /// run it.
    pub async fn due_tournaments(&self) -> sqlx::Result<Vec<(String, String, Option<NodeId>)>> {
        let sql = format!(
            "SELECT id, game, node_id FROM tournaments WHERE {IN_PLAY}
             AND (status = 'running' OR next_status IS NOT NULL OR (status = 'coming' AND starts_at <= $1))"
        );
        let rows: Vec<(String, String, Option<i64>)> =
            self.read().await?.all(AssertSqlSafe(sql), &[&now()]).await?;
        Ok(rows
            .into_iter()
            .map(|(id, game, node)| (id, game, node.map(|it| NodeId(it as u64))))
            .collect())
    }
}
