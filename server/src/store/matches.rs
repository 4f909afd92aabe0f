//! Reading matches and their seats.

use std::collections::HashMap;

use bastide_protocol::{
    BotModel, Digest, Epoch, MatchId, MatchInfo, Occupant, Options, PlayerId, Seat, Seed, Status,
    Stream,
};
use sqlx::{AssertSqlSafe, types::Json};

use super::{
    Store,
    column::{PlayerRow, Time, int, millis, parse, variant, word},
    db::Param,
    ratings::shown,
};

/// All that is kept of a match besides its log, secrets included.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub info: MatchInfo,
    pub seed: Seed,
    pub epoch: Epoch,
    pub game_version: u32,
    pub forfeit_after: u32,
    pub rematch_of: Option<MatchId>,
    /// Whether it was made on a server that ran for one command, whose own bots played it.
    pub transient: bool,
}

/// Which matches to list.
#[derive(Default)]
pub(crate) struct Filter {
    pub game: Option<String>,
    pub status: Option<Status>,
    /// Only those in which this player sits.
    pub player: Option<PlayerId>,
    /// Only those older than this one.
    pub before: Option<MatchId>,
    /// Only those that are not over.
    pub in_play: bool,
    /// Who asks. A private match is listed only to its creator and its players.
    pub viewer: Option<PlayerId>,
    pub limit: usize,
}

/// The text and parameters of a `WHERE` clause. Values only ever go into the parameters.
#[derive(Default)]
struct Conditions {
    sql: Vec<String>,
    params: Vec<Box<dyn Param + Send>>,
}

impl Conditions {
    /// Adds `sql`, in which `?` stands for `value`, if there is a value.
    fn and(&mut self, sql: &'static str, value: Option<impl Param + Send + 'static>) {
        if let Some(value) = value {
            self.params.push(Box::new(value));
            self.sql.push(sql.replace('?', &format!("${}", self.params.len())));
        }
    }
}

#[derive(sqlx::FromRow)]
struct MatchRow {
    id: String,
    game: String,
    game_version: i64,
    status: String,
    options: Json<Options>,
    size: i64,
    open_seats: bool,
    creator_id: i64,
    turn_ms: i64,
    forfeit_after: i64,
    fast: bool,
    unrated: Option<String>,
    seed_hash: Option<String>,
    abort_reason: Option<String>,
    rematch_of: Option<String>,
    created_at: Time,
    scenery: Option<String>,
    transient: bool,
    secret_seed: String,
    code: Option<String>,
    epoch: i64,
}

impl MatchRow {
    fn read(self, seats: Vec<Occupant>) -> sqlx::Result<Record> {
        let info = MatchInfo {
            id: parse(self.id)?,
            game: self.game,
            options: self.options.0,
            status: variant(self.status)?,
            size: self.size as u32,
            seats,
            creator: PlayerId(self.creator_id.cast_unsigned()),
            turn_ms: self.turn_ms as u32,
            code: self.code,
            unrated: self.unrated.map(variant).transpose()?,
            seed_hash: self.seed_hash.map(parse).transpose()?,
            paused: None,
            abort_reason: self.abort_reason,
            created_at_ms: millis(self.created_at),
            fast: self.fast,
            open: self.open_seats,
            scenery: self.scenery.map(parse).transpose()?,
        };
        Ok(Record {
            info,
            seed: Seed::from_bytes(parse::<Digest>(self.secret_seed)?.0),
            epoch: Epoch(self.epoch.cast_unsigned()),
            game_version: self.game_version as u32,
            forfeit_after: self.forfeit_after as u32,
            rematch_of: self.rematch_of.map(parse).transpose()?,
            transient: self.transient,
        })
    }
}

#[derive(sqlx::FromRow)]
struct SeatRow {
    match_id: String,
    seat: i64,
    #[sqlx(flatten)]
    player: PlayerRow,
    bot_name: Option<String>,
    bot_version: Option<String>,
    retired: Option<String>,
    score: Option<i64>,
    rank: Option<i64>,
    rating_before: f64,
    rated_before: i64,
    rating_after: Option<f64>,
    side: Option<i64>,
}

impl SeatRow {
    fn read(self) -> sqlx::Result<Occupant> {
        Ok(Occupant {
            seat: Seat(self.seat as u32),
            player: self.player.read()?,
            bot: self
                .bot_name
                .zip(self.bot_version)
                .map(|(name, version)| BotModel { name, version }),
            retired: self.retired.map(variant).transpose()?,
            score: self.score,
            rank: self.rank.map(|rank| rank as u32),
            rating: shown(self.rating_before, self.rated_before),
            new_rating: self.rating_after.map(|rating| shown(rating, self.rated_before + 1)),
            side: self.side.map(|side| side as u32),
        })
    }
}

impl Store {
    pub async fn record(&self, match_id: MatchId) -> sqlx::Result<Option<Record>> {
        let mut conditions = Conditions::default();
        conditions.and("m.id = ?", Some(match_id.to_string()));
        Ok(self.records(conditions, 1).await?.pop())
    }

    /// The rematch of a match, if anyone has asked for one.
    pub async fn rematch(&self, of: MatchId) -> sqlx::Result<Option<Record>> {
        let mut conditions = Conditions::default();
        conditions.and("m.rematch_of = ?", Some(of.to_string()));
        Ok(self.records(conditions, 1).await?.pop())
    }

    /// Newest first.
    pub async fn matches(&self, filter: Filter) -> sqlx::Result<Vec<MatchInfo>> {
        let mut all = Conditions::default();
        // A rematch that waits for its players is as good as private.
        all.and(
            "(NOT (m.private OR (m.status = 'waiting' AND m.rematch_of IS NOT NULL))
              OR m.creator_id = ?
              OR EXISTS (SELECT 1 FROM seats WHERE match_id = m.id AND player_id = ?))",
            Some(filter.viewer.map(|viewer| int(viewer.0))),
        );
        all.and("m.game = ?", filter.game);
        all.and("m.status = ?", filter.status.map(word));
        all.and(
            "m.id IN (SELECT match_id FROM seats WHERE player_id = ?)",
            filter.player.map(|player| int(player.0)),
        );
        all.and(
            "(m.created_at, m.id) < (SELECT created_at, id FROM matches WHERE id = ?)",
            filter.before.map(|before| before.to_string()),
        );
        if filter.in_play || filter.status.is_some_and(|status| !status.is_over()) {
            // As a subquery, so that the few in play are found by their index and then sorted.
            all.sql.push("m.id IN (SELECT id FROM matches WHERE ended_at IS NULL)".into());
        }
        let records = self.records(all, filter.limit).await?;
        Ok(records.into_iter().map(|record| record.info).collect())
    }

    async fn records(&self, conditions: Conditions, limit: usize) -> sqlx::Result<Vec<Record>> {
        let (params, conditions) = (conditions.params, conditions.sql.join(" AND "));
        let sql = format!(
            "SELECT m.*, x.seed AS secret_seed, x.code, s.epoch FROM matches m
             JOIN match_secrets x ON x.match_id = m.id
             JOIN streams s ON s.match_id = m.id AND s.stream = {}
             WHERE {conditions} ORDER BY m.created_at DESC, m.id DESC LIMIT {limit}",
            Stream::MAIN
        );
        let mut db = self.read().await?;
        let params: Vec<&dyn Param> = params.iter().map(|param| &**param as _).collect();
        let rows: Vec<MatchRow> = db.all(AssertSqlSafe(sql), &params).await?;
        if rows.is_empty() {
            return Ok(Vec::new());
        }

        // An open match may have seen any number of players, and shows those who are in it.
        let places: Vec<_> = (1..=rows.len()).map(|place| format!("${place}")).collect();
        let sql = format!(
            "SELECT s.*, p.name, p.kind FROM seats s
             JOIN players p ON p.id = s.player_id JOIN matches m ON m.id = s.match_id
             WHERE s.match_id IN ({}) AND (s.retired IS NULL OR NOT m.open_seats) ORDER BY s.seat",
            places.join(",")
        );
        let ids: Vec<&dyn Param> = rows.iter().map(|row| &row.id as _).collect();
        let mut seats: HashMap<String, Vec<Occupant>> = HashMap::new();
        for row in db.all::<SeatRow>(AssertSqlSafe(sql), &ids).await? {
            seats.entry(row.match_id.clone()).or_default().push(row.read()?);
        }
        let read = |row: MatchRow| {
            let seats = seats.remove(&row.id).unwrap_or_default();
            row.read(seats)
        };
        rows.into_iter().map(read).collect()
    }

    /// The matches that are not over.
    pub async fn in_play(&self) -> sqlx::Result<Vec<MatchId>> {
        let sql = "SELECT id FROM matches WHERE ended_at IS NULL";
        let rows: Vec<(String,)> = self.read().await?.all(sql, &[]).await?;
        rows.into_iter().map(|(id,)| parse(id)).collect()
    }

    /// Makes the caller the owner of a match's log, under the epoch that it gives. From here on
    /// the writes of every earlier owner are refused.
    pub async fn take_over(&self, match_id: MatchId) -> sqlx::Result<Epoch> {
        let sql = "UPDATE streams SET epoch = epoch + 1 WHERE match_id = $1 AND stream = $2
                   RETURNING epoch";
        let (epoch,): (i64,) =
            self.write().await?.one(sql, &[&match_id.to_string(), &int(Stream::MAIN.0)]).await?;
        Ok(Epoch(epoch.cast_unsigned()))
    }
}
