//! A tournament's entrants, and their lines in its table.

use std::collections::HashMap;

use bastide_protocol::{
    BotModel, Player, PlayerId, limits,
    tournament::{EntrantState, Estimate, TournamentStanding, TournamentSystem},
};
use sqlx::AssertSqlSafe;

use super::{TournamentRecord, revise};
use crate::{
    Store,
    column::{int, now, variant, word},
    db::{Db, Param},
    rating::Skill,
};

/// The most versions of bots that a ladder keeps.
const LADDER_ENTRANTS: i64 = 100_000;

/// An entrant, as it is stored.
#[derive(Clone, Debug)]
pub struct EntrantRecord {
    /// What clients are told.
    pub standing: TournamentStanding,
    /// A bot's program.
    pub bot: Option<BotModel>,
    /// Its lobby rating when it entered.
    pub strength: f64,
    /// As in its last [`Entry`].
    pub connection: Option<u64>,
}

/// Someone who enters, or comes back.
pub struct Entry<'a> {
    /// Who.
    pub player: &'a Player,
    /// A bot's program.
    pub bot: Option<&'a BotModel>,
    /// The number to take, in a tournament of one command's bots.
    pub entrant: Option<u32>,
    /// A number for a bot's connection, so that the end of an earlier one does not pause it.
    pub connection: Option<u64>,
}

row! {
    struct EntrantRow {
        ..player,
        tournament: String,
entrant: i64,
        version: String,
        bot_name: Option<String>,
        state: String,
        strength: f64,
        connection: Option<i64>,
        place: Option<i64>,
        points: f64,
        wins: i64,
        draws: i64,
        losses: i64,
        unopposed: i64,
        missed: i64,
        lost_turns: i64,
        buchholz_cut1: Option<f64>,
        buchholz: Option<f64>,
        sonneborn_berger: Option<f64>,
        rating: Option<f64>,
        rating_low: Option<f64>,
        rating_high: Option<f64>,
    }
}

impl EntrantRow {
    fn read(self) -> sqlx::Result<EntrantRecord> {
        let version = Some(self.version).filter(|it| !it.is_empty());
        let rating = self.rating.zip(self.rating_low).zip(self.rating_high);
        Ok(EntrantRecord {
            bot: self
                .bot_name
                .zip(version.clone())
                .map(|(name, version)| BotModel { name, version }),
            strength: self.strength,
            connection: self.connection.map(i64::cast_unsigned),
            standing: TournamentStanding {
                entrant: self.entrant as u32,
                player: self.player.read()?,
                version,
                state: variant(self.state)?,
                place: self.place.map(|it| it as u32),
                points: self.points,
                wins: self.wins as u32,
                draws: self.draws as u32,
                losses: self.losses as u32,
                unopposed: self.unopposed as u32,
                missed: self.missed as u32,
                lost_turns: self.lost_turns as u32,
                buchholz_cut1: self.buchholz_cut1,
                buchholz: self.buchholz,
                sonneborn_berger: self.sonneborn_berger,
                rating: rating.map(|((points, low), high)| Estimate { points, low, high }),
            },
        })
    }
}

/// Stores all that follows from the games.
pub(super) async fn write_standings(
    db: &mut Db,
    name: &str,
    standings: &[TournamentStanding],
) -> sqlx::Result<()> {
    let row = |it: &TournamentStanding| {
        let rating = |part: fn(Estimate) -> f64| it.rating.map(part);
        (
            it.entrant,
            it.place,
            it.points,
            it.wins,
            it.draws,
            it.losses,
            it.unopposed,
            it.missed,
            it.lost_turns,
            it.buchholz_cut1,
            it.buchholz,
            it.sonneborn_berger,
            rating(|it| it.points),
            rating(|it| it.low),
            rating(|it| it.high),
        )
    };
    let columns =
        "entrant bigint, place bigint, points float8, wins bigint, draws bigint, losses bigint,
        unopposed bigint, missed bigint, lost bigint, cut1 float8, buchholz float8, berger float8,
        rating float8, low float8, high float8";
    let sql = "UPDATE tournament_entrants SET place = n.place, points = n.points, wins = n.wins, draws = n.draws,
                   losses = n.losses, unopposed = n.unopposed, missed = n.missed, lost_turns = n.lost,
                   buchholz_cut1 = n.cut1, buchholz = n.buchholz,
                   sonneborn_berger = n.berger, rating = n.rating, rating_low = n.low, rating_high = n.high
               FROM n WHERE tournament = $2 AND tournament_entrants.entrant = n.entrant";
    db.bulk::<()>((columns, &Vec::from_iter(standings.iter().map(row))), sql, &[&name])
        .await
        .map(drop)
}

impl Store {
    async fn entrants(
        &self,
        rest: &str,
        params: &[&dyn Param],
    ) -> sqlx::Result<Vec<EntrantRecord>> {
        let sql = format!(
            "SELECT e.*, p.name, p.kind FROM tournament_entrants e JOIN players p ON p.id = e.player_id
             WHERE e.tournament = $1 {rest}"
        );
        let rows = self.read().await?.all(AssertSqlSafe(sql), params).await?;
        rows.into_iter().map(EntrantRow::read).collect()
    }

    /// A tournament's table, best first. Those who withdrew before they had a result are left out, and so
    /// are a ladder's lowest versions past the most entrants.
    pub async fn standings(&self, name: &str) -> sqlx::Result<Vec<TournamentStanding>> {
        let rest = format!(
            "AND (state <> 'withdrawn' OR EXISTS (
                 SELECT 1 FROM tournament_seats s WHERE s.tournament = e.tournament AND s.entrant = e.entrant))
             ORDER BY place NULLS LAST, entrant LIMIT {}",
            limits::ENTRANTS
        );
        Ok(self.entrants(&rest, &[&name]).await?.into_iter().map(|it| it.standing).collect())
    }

    /// The entrants that an order has changed after `revision`, or all.
    pub async fn entrants_since(
        &self,
        name: &str,
        revision: Option<u64>,
    ) -> sqlx::Result<Vec<EntrantRecord>> {
        self.entrants("AND e.revision > $2 ORDER BY entrant", &[&name, &revision.map_or(-1, int)])
            .await
    }

    /// A player's entrants, newest first. Only on a ladder can there be several.
    pub async fn entrants_of(
        &self,
        name: &str,
        player: PlayerId,
    ) -> sqlx::Result<Vec<EntrantRecord>> {
        self.entrants("AND e.player_id = $2 ORDER BY entrant DESC", &[&name, &int(player.0)]).await
    }

    /// A player's newest line in each of these tournaments that they have entered, by its name.
    pub async fn lines_of(
        &self,
        player: PlayerId,
        names: &[String],
    ) -> sqlx::Result<HashMap<String, TournamentStanding>> {
        let sql = "SELECT e.*, p.name, p.kind FROM n
                   JOIN tournament_entrants e ON e.player_id = $2 AND e.tournament = n.tournament
                   JOIN players p ON p.id = e.player_id ORDER BY entrant";
        let names = Vec::from_iter(names.iter().map(|name| (name,)));
        let rows: Vec<EntrantRow> =
            self.read().await?.bulk(("tournament text", &names), sql, &[&int(player.0)]).await?;
        rows.into_iter().map(|row| Ok((row.tournament.clone(), row.read()?.standing))).collect()
    }

    /// Makes an entrant active, and first adds it if it is new. Gives its number, or `None` if there is no room.
    pub async fn enter_tournament(
        &self,
        tournament: &TournamentRecord,
        entry: &Entry<'_>,
    ) -> sqlx::Result<Option<u32>> {
        let (name, rules, player) =
            (&tournament.name, &tournament.info.rules, int(entry.player.id.0));
        let is_ladder = rules.system == TournamentSystem::Ladder;
        let (version, bot_name) =
            (entry.bot.map_or("", |it| &it.version), entry.bot.map(|it| it.name.clone()));
        let mut db = self.begin().await?;
        let revision = revise(&mut db, name).await?;
        let sql = "SELECT max(entrant) FILTER (WHERE player_id = $2 AND (version = $3 OR NOT $4)),
                       COALESCE(max(entrant) + 1, 0), count(*) FILTER (WHERE state = 'active')
                   FROM tournament_entrants WHERE tournament = $1";
        let (known, next, active): (Option<i64>, i64, i64) =
            db.one(sql, &[name, &player, &version, &is_ladder]).await?;
        let entrant = entry.entrant.map(int).or(known).unwrap_or(next);
        let most = int(limits::ENTRANTS);
        if entrant >= if is_ladder { LADDER_ENTRANTS } else { most }
            || (is_ladder && active >= most)
        {
            return Ok(None);
        }
        // With one command's bots the lobby's ratings are left out, so that a seed gives the same pairings.
        let sql = "INSERT INTO tournament_entrants (tournament, entrant, bot, version, player_id, bot_name,
                       connection, revision, entered_at, strength)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9,
                       COALESCE((SELECT rating FROM ratings WHERE player_id = $5 AND game = $10), $11))
                   ON CONFLICT (tournament, entrant) DO UPDATE SET version = $4, player_id = $5, bot_name = $6,
                       connection = $7, revision = $8, state = 'active'
                   WHERE tournament_entrants.state <> 'removed'";
        let params: [&dyn Param; 11] = [
            name,
            &entrant,
            &if entry.player.kind.is_bot() { entry.player.name.as_str() } else { "" },
            &version,
            &player,
            &bot_name,
            &entry.connection.map(int),
            &revision,
            &now(),
            &rules.own_bots.is_none().then(|| rules.game.clone()),
            &Skill::NEW.rating,
        ];
        db.run(sql, &params).await?;
        db.commit().await.map(|()| Some(entrant as u32))
    }

    /// Gives an entrant the state `to`, if it has one of the states `from`, and has last entered by
    /// `connection` if that is given. Gives whether it did.
    pub async fn set_entrant_state(
        &self,
        (name, entrant): (&str, u32),
        from: &[EntrantState],
        to: EntrantState,
        connection: Option<u64>,
    ) -> sqlx::Result<bool> {
        let mut db = self.begin().await?;
        let revision = revise(&mut db, name).await?;
        let from = Vec::from_iter(from.iter().map(|it| format!("'{}'", word(it)))).join(",");
        let sql = format!(
            "UPDATE tournament_entrants SET state = $3, revision = $4
             WHERE tournament = $1 AND entrant = $2 AND state IN ({from}) AND ($5 IS NULL OR connection = $5)"
        );
        let params: [&dyn Param; 5] =
            [&name, &int(entrant), &word(to), &revision, &connection.map(int)];
        let changed = db.run(AssertSqlSafe(sql), &params).await?;
        db.commit().await.map(|()| changed > 0)
    }
}
