//! The tournaments that `bastide tournament` keeps by name in its own database, so that the same command
//! goes on with one. If a server on another database holds it, this one has a copy.

use bastide_protocol::{
    MatchId, Options, Seat,
    tournament::{TournamentGame, TournamentStanding, TournamentSystem},
};
use sqlx::{AssertSqlSafe, types::Json};

use super::{GameFilter, entrants::write_standings};
use crate::{
    Database, Store, StoreError,
    column::{int, now, word},
    db::Db,
    secret,
};

/// What a tournament's results depend on.
pub struct TournamentTerms<'a> {
    /// The game's name.
    pub game: &'a str,
    /// How its bots are paired.
    pub system: TournamentSystem,
    /// The rules.
    pub options: &'a Options,
    /// The first round's seed.
    pub seed: u64,
    /// Each bot's name and version.
    pub entrants: &'a [(String, String)],
    /// A hash of all the code that plays, or `None` if some of it cannot be known.
    pub build: Option<String>,
}

/// A tournament in a database.
pub struct NamedTournament {
    store: Store,
    /// What it is kept as.
    pub name: String,
    /// What a server knows it by.
    pub id: String,
    /// What shows a server that it is this command's.
    pub code: String,
}

/// How a stored tournament stands to some terms.
enum Stored {
    Absent,
    Same,
    /// Its bots may have changed in a way that their versions do not show.
    Doubtful,
    Other(&'static str),
}

async fn compare(db: &mut Db, name: &str, terms: &TournamentTerms<'_>) -> sqlx::Result<Stored> {
    let sql =
        "SELECT game, options, seed, build, games > 0, own_bots FROM tournaments WHERE name = $1";
    let row =
        db.first::<(String, Json<Options>, i64, Option<String>, bool, bool)>(sql, &[&name]).await?;
    let Some((game, Json(options), seed, build, has_games, own_bots)) = row else {
        return Ok(Stored::Absent);
    };
    let sql = "SELECT bot, version FROM tournament_entrants WHERE tournament = $1 ORDER BY entrant";
    let entrants: Vec<(String, String)> = db.all(sql, &[&name]).await?;
    let differences = [
        (!own_bots, "entrants from outside"),
        (game != terms.game, "another game"),
        (options != *terms.options, "other options"),
        (seed != int(terms.seed), "another seed"),
        (entrants != terms.entrants, "other bots, or other versions of them"),
    ];
    Ok(match differences.iter().find(|(differs, _)| *differs) {
        Some((_, what)) => Stored::Other(what),
        None if has_games && (build.is_none() || build != terms.build) => Stored::Doubtful,
        None => Stored::Same,
    })
}

impl NamedTournament {
    /// Begins one, or takes it up again if its terms are the same. Where that is in doubt, it goes on
    /// only with `resume`. Otherwise a name that the user has `chosen` is refused, and any other gets
    /// the next free number.
    pub async fn enter(
        database: &Database,
        (stem, chosen): (&str, bool),
        terms: &TournamentTerms<'_>,
        resume: bool,
    ) -> Result<Self, StoreError> {
        let _claim = if database.require().is_err() { database.claim()? } else { None };
        let store = database.open().await?;
        store.migrate().await?;
        let mut db = store.begin().await?;
        let numbered = |number| format!("{stem}-{number}");
        let (mut name, mut next) = (stem.to_string(), 2_u32);
        while !chosen && !matches!(compare(&mut db, &numbered(next), terms).await?, Stored::Absent)
        {
            (name, next) = (numbered(next), next + 1);
        }
        let refusal = |why| Err(StoreError::Database(format!("the tournament {name:?} {why}")));
        match compare(&mut db, &name, terms).await? {
            Stored::Other(what) => {
                return refusal(format!("began with {what}; give another --name"));
            }
            Stored::Doubtful if resume => {}
            Stored::Doubtful if chosen => {
                let why = "has games by bots that may have changed since; give another --name, or \
                           --resume if they have not";
                return refusal(why.into());
            }
            Stored::Doubtful => {
                tracing::warn!(
                    "the bots may have changed since {name}, so all is played anew; --resume would go on with it"
                );
                name = numbered(next);
            }
            Stored::Absent if resume => {
                tracing::warn!("no tournament has these bots and rules, so a new one begins")
            }
            Stored::Absent | Stored::Same => {}
        }
        let TournamentTerms { game, system, options, seed, entrants, build } = terms;
        let sql = "INSERT INTO tournaments (name, title, game, options, seed, created_at, build, id, system)
                   VALUES ($1, $1, $2, $3, $4, $5, $6, $7, $8)
                   ON CONFLICT (name) DO UPDATE SET build = $6, id = COALESCE(tournaments.id, $7) RETURNING id";
        let (id,): (String,) = db
            .one(
                sql,
                &[
                    &name,
                    game,
                    &Json(options),
                    &int(*seed),
                    &now(),
                    build,
                    &secret::id(),
                    &word(system),
                ],
            )
            .await?;
        let sql = "INSERT INTO tournament_secrets (tournament, code) VALUES ($1, $2)
                   ON CONFLICT (tournament) DO UPDATE SET code = tournament_secrets.code RETURNING code";
        let (code,): (String,) = db.one(sql, &[&name, &secret::code()]).await?;
        for (entrant, (bot, version)) in (0_i64..).zip(*entrants) {
            let sql = "INSERT INTO tournament_entrants (tournament, entrant, bot, version)
                       VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
            db.run(sql, &[&name, &entrant, bot, version]).await?;
        }
        db.commit().await?;
        Ok(Self { store, name, id, code })
    }

    /// Its games from the number `from` up, in order, as many as one answer has.
    pub async fn games(&self, from: u64) -> Result<Vec<TournamentGame>, StoreError> {
        let filter = GameFilter { from: Some(from), ..GameFilter::default() };
        Ok(self.store.pairings(&self.name, filter).await?.into_iter().map(|it| it.game).collect())
    }

    /// Copies games that have ended on another server, unless it has them already.
    pub async fn add_games(&self, games: &[TournamentGame]) -> Result<(), StoreError> {
        Ok(self.store.add_tournament_games(&self.name, games).await.map(drop)?)
    }

    /// Copies the table from another server.
    pub async fn set_standings(&self, standings: &[TournamentStanding]) -> Result<(), StoreError> {
        Ok(write_standings(&mut self.store.write().await?, &self.name, standings).await?)
    }

    /// Keeps how often each seat's bot failed in a real-time match, which no server can see. Gives each
    /// entrant's lost turns in all.
    pub async fn add_failures(
        &self,
        seats: &[(MatchId, Seat, u32)],
    ) -> Result<Vec<u32>, StoreError> {
        let mut db = self.store.begin().await?;
        let sql = "UPDATE tournament_seats SET lost_turns = n.failures FROM n, tournament_pairings p
                   WHERE p.tournament = $2 AND p.match_id = n.id AND tournament_seats.tournament = $2
                   AND tournament_seats.pairing = p.pairing AND tournament_seats.seat = n.seat";
        db.bulk::<()>(("id text, seat bigint, failures bigint", seats), sql, &[&self.name]).await?;
        let sql = "UPDATE tournament_entrants SET lost_turns = (SELECT COALESCE(sum(lost_turns), 0)
                       FROM tournament_seats s WHERE s.tournament = $1 AND s.entrant = tournament_entrants.entrant)
                   WHERE tournament = $1 RETURNING entrant, lost_turns";
        let mut totals: Vec<(i64, i64)> = db.all(sql, &[&self.name]).await?;
        db.commit().await?;
        totals.sort_unstable();
        Ok(totals.into_iter().map(|it| it.1 as u32).collect())
    }

    /// Deletes it if it has no games and no server here holds it, so that one which was refused keeps no name.
    pub async fn discard_if_unused(&self) -> Result<(), StoreError> {
        let mut db = self.store.begin().await?;
        let unused = "SELECT name FROM tournaments WHERE name = $1 AND rules IS NULL AND games = 0";
        for rows in [
            "tournament_entrants WHERE tournament",
            "tournament_secrets WHERE tournament",
            "tournaments WHERE name",
        ] {
            db.run(AssertSqlSafe(format!("DELETE FROM {rows} IN ({unused})")), &[&self.name])
                .await?;
        }
        Ok(db.commit().await?)
    }

    /// Finishes with the database.
    pub async fn close(self) {
        self.store.close().await;
    }
}
