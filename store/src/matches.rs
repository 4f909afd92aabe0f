//! Reading matches and their seats.

use std::{collections::HashMap, time::Duration};

use bastide_protocol::{
    BotModel, Digest, Epoch, MatchId, MatchInfo, Occupant, Options, PlayerId, Seat, SeatClock,
    Seed, Stream,
};
use sqlx::{AssertSqlSafe, types::Json};

use crate::{
    Payer, Store,
    column::{Time, int, millis, parse, variant},
    db::Param,
    ratings::shown,
};

/// All that is kept of a match besides its log, secrets included.
#[derive(Clone, Debug)]
pub struct Record {
    /// What clients are told.
    pub info: MatchInfo,
    /// The source of all its chance.
    pub seed: Seed,
    /// Raised by each new owner of its log.
    pub epoch: Epoch,
    /// The `VERSION` of the rules that it began under.
    pub game_version: u32,
    /// The timeouts in a row that forfeit a seat.
    pub forfeit_after: u32,
    /// The match that it follows.
    pub rematch_of: Option<MatchId>,
    /// What those who enter it ask for. No two matches in play have the same.
    pub entry_key: Option<String>,
    /// Whether its players have agreed that it is aborted if they all leave.
    pub transient: bool,
    /// Its creator, and from where.
    pub payer: Payer,
    /// Its place in a tournament.
    pub fixture: Option<Fixture>,
}

/// A match's place in a tournament.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// The tournament's name.
    pub tournament: String,
    /// Its pairing's number.
    pub pairing: u64,
    /// Which of that pairing's matches it is.
    pub attempt: u32,
    /// The time that its players have to come.
    pub arrival: Duration,
}

row! {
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
        entry_key: Option<String>,
        created_at: Time,
        scenery: Option<String>,
        transient: bool,
        secret_seed: String,
        code: Option<String>,
        address: Option<i64>,
        epoch: i64,
        tournament: Option<String>,
        tournament_id: Option<String>,
        pairing: Option<i64>,
        attempt: Option<i64>,
        arrival_ms: Option<i64>,
    }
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
            slowed: None,
            tournament: self.tournament_id,
            scenery: self.scenery.map(parse).transpose()?,
        };
        // Where no address is kept, its creator counts as one.
        let address = self.address.unwrap_or(self.creator_id).cast_unsigned();
        let number = |cell: Option<i64>| cell.unwrap_or_default().cast_unsigned();
        let fixture = self.tournament.map(|tournament| Fixture {
            tournament,
            pairing: number(self.pairing),
            attempt: number(self.attempt) as u32,
            arrival: Duration::from_millis(number(self.arrival_ms)),
        });
        Ok(Record {
            fixture,
            payer: Payer { address, player: Some(info.creator) },
            info,
            seed: Seed::from_bytes(parse::<Digest>(self.secret_seed)?.0),
            epoch: Epoch(self.epoch.cast_unsigned()),
            game_version: self.game_version as u32,
            forfeit_after: self.forfeit_after as u32,
            rematch_of: self.rematch_of.map(parse).transpose()?,
            entry_key: self.entry_key,
            transient: self.transient,
        })
    }
}

row! {
    struct SeatRow {
        ..player,
        match_id: String,
        seat: i64,
        bot_name: Option<String>,
        bot_version: Option<String>,
        retired: Option<String>,
        score: Option<i64>,
        rank: Option<i64>,
        rating_before: f64,
        rated_before: i64,
        rating_after: Option<f64>,
        side: Option<i64>,
        awaited: bool,
        due_at: Option<Time>,
        time_left_ms: Option<i64>,
        missed_turns: i64,
    }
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
            clock: SeatClock {
                awaited: self.awaited,
                due_at_ms: self.due_at.map(millis),
                time_left_ms: self.time_left_ms.map(|ms| ms as u32),
                missed_turns: self.missed_turns as u32,
            }
            .if_any(),
        })
    }
}

impl Store {
    /// The match with this id.
    pub async fn record(&self, match_id: MatchId) -> sqlx::Result<Option<Record>> {
        Ok(self.records("m.id = $1", &[&match_id.to_string()]).await?.pop())
    }

    /// The rematch of a match, if anyone has asked for one.
    pub async fn rematch(&self, of: MatchId) -> sqlx::Result<Option<Record>> {
        Ok(self.records("m.rematch_of = $1", &[&of.to_string()]).await?.pop())
    }

    /// The matches in play that have one of these entry keys.
    pub async fn with_entry_keys(&self, keys: &[String]) -> sqlx::Result<Vec<Record>> {
        let places = Vec::from_iter((1..=keys.len()).map(|place| format!("${place}"))).join(",");
        let condition =
            format!("m.entry_key IS NOT NULL AND m.ended_at IS NULL AND m.entry_key IN ({places})");
        self.records(&condition, &Vec::from_iter(keys.iter().map(|key| key as _))).await
    }

    /// Newest first.
    pub(crate) async fn records(
        &self,
        condition: &str,
        params: &[&dyn Param],
    ) -> sqlx::Result<Vec<Record>> {
        let sql = format!(
            "SELECT m.*, x.seed AS secret_seed, x.code, x.address, s.epoch,
                 f.tournament, f.pairing, f.attempt, f.arrival_ms,
                 (SELECT t.id FROM tournaments t WHERE t.name = f.tournament) AS tournament_id
             FROM matches m
             JOIN match_secrets x ON x.match_id = m.id
             JOIN streams s ON s.match_id = m.id AND s.stream = {}
             LEFT JOIN tournament_matches f ON f.match_id = m.id
             WHERE {condition} ORDER BY m.created_at DESC, m.id DESC",
            Stream::MAIN
        );
        let mut db = self.read().await?;
        let rows: Vec<MatchRow> = db.all(AssertSqlSafe(sql), params).await?;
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
        let sql = "SELECT id FROM matches WHERE ended_at IS NULL ORDER BY created_at";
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
