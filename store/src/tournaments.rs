//! Stores a tournament's entrants and games.

use bastide_protocol::{MatchId, Options};
use sqlx::types::Json;

use crate::{
    Database, Store, StoreError,
    column::{int, now, parse},
    db::Db,
};

/// One game of a tournament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bout {
    /// From 0.
    pub round: u32,
    /// The entrants, by seat.
    pub entrants: [u32; 2],
    /// The match.
    pub match_id: MatchId,
    /// What the first seat got: 1, 0.5 or 0.
    pub points: f64,
    /// The turns that each seat lost.
    pub lost_turns: [u32; 2],
}

/// What a tournament's results depend on.
pub struct TournamentTerms<'a> {
    /// The game's name.
    pub game: &'a str,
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
pub struct Tournament {
    store: Store,
    name: String,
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
    let sql = "SELECT game, options, seed, build,
                   EXISTS (SELECT 1 FROM tournament_games WHERE tournament = $1)
               FROM tournaments WHERE name = $1";
    let row = db.first::<(String, Json<Options>, i64, Option<String>, bool)>(sql, &[&name]).await?;
    let Some((game, Json(options), seed, build, has_games)) = row else {
        return Ok(Stored::Absent);
    };
    let sql = "SELECT bot, version FROM tournament_entrants WHERE tournament = $1 ORDER BY entrant";
    let entrants: Vec<(String, String)> = db.all(sql, &[&name]).await?;
    let differences = [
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

impl Tournament {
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
        let TournamentTerms { game, options, seed, entrants, build } = terms;
        let sql = "INSERT INTO tournaments (name, game, options, seed, created_at, build)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE SET build = $6";
        db.run(sql, &[&name, game, &Json(options), &int(*seed), &now(), build]).await?;
        for (entrant, (bot, version)) in (0_i64..).zip(*entrants) {
            let sql = "INSERT INTO tournament_entrants (tournament, entrant, bot, version)
                       VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
            db.run(sql, &[&name, &entrant, bot, version]).await?;
        }
        db.commit().await?;
        Ok(Self { store, name })
    }

    /// What it is kept as.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The games that have been played, in order.
    pub async fn bouts(&self) -> Result<Vec<Bout>, StoreError> {
        let sql = "SELECT round, first_entrant, second_entrant, match_id, first_points,
                       COALESCE(first_lost_turns, 0), COALESCE(second_lost_turns, 0)
                   FROM tournament_games WHERE tournament = $1 ORDER BY 1, 2, 3";
        let rows: Vec<(i64, i64, i64, String, f64, i64, i64)> =
            self.store.read().await?.all(sql, &[&self.name]).await?;
        let bout = |(round, first, second, id, points, first_lost, second_lost)| {
            let [entrants, lost_turns] = [[first, second], [first_lost, second_lost]]
                .map(|pair: [i64; 2]| pair.map(|it| it as u32));
            Ok(Bout { round: round as u32, entrants, match_id: parse(id)?, points, lost_turns })
        };
        rows.into_iter().map(bout).collect()
    }

    /// Keeps a game, unless another run has played it meanwhile.
    pub async fn add(&self, bout: Bout) -> Result<(), StoreError> {
        let sql = "INSERT INTO tournament_games (tournament, round, first_entrant, second_entrant,
                       match_id, first_points, at, first_lost_turns, second_lost_turns)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING";
        let ([first, second], lost) = (bout.entrants.map(int), bout.lost_turns.map(int));
        let (round, id) = (int(bout.round), bout.match_id.to_string());
        let mut db = self.store.write().await?;
        db.run(
            sql,
            &[&self.name, &round, &first, &second, &id, &bout.points, &now(), &lost[0], &lost[1]],
        )
        .await?;
        Ok(())
    }

    /// Keeps each entrant's rating and the ends of its interval, and finishes with the database.
    pub async fn close(self, ratings: &[[f64; 3]]) -> Result<(), StoreError> {
        let mut db = self.store.begin().await?;
        for (entrant, [rating, low, high]) in (0_i64..).zip(ratings) {
            let sql =
                "UPDATE tournament_entrants SET rating = $3, rating_low = $4, rating_high = $5
                       WHERE tournament = $1 AND entrant = $2";
            db.run(sql, &[&self.name, &entrant, rating, low, high]).await?;
        }
        db.commit().await?;
        self.store.close().await;
        Ok(())
    }
}
