//! What the insights page reads.

use std::collections::BTreeMap;

use bastide_analytics::UNKNOWN;
use bastide_protocol::{
    Digest, Options, Player, PlayerId,
    api::{Places, TypeSpell},
};
use chrono::TimeDelta;
use sqlx::types::Json;

use crate::{
    Store,
    column::{Time, int, millis, now, parse},
};

const MIX_SPAN: TimeDelta = TimeDelta::days(30);
const MIX_STEPS: u64 = 60;
const CELL_M: f64 = 4.0;
/// The places are those of at most this many actions, of the latest so many matches.
const PLACED_ACTIONS: i64 = 200_000;
const PLACED_MATCHES: i64 = 100;

row! {
    struct SpellRow {
        ..player,
        r#type: String,
        confidence: f64,
        doubt: Option<String>,
        model_version: i64,
        since: Time,
    }
}

impl SpellRow {
    fn read(self) -> sqlx::Result<(Player, TypeSpell)> {
        let Self { player, r#type: name, confidence, doubt, model_version, since } = self;
        let (model_version, since_ms) = (model_version as u32, millis(since));
        let confidence = (name != UNKNOWN).then_some(confidence);
        Ok((player.read()?, TypeSpell { name, confidence, doubt, model_version, since_ms }))
    }
}

macro_rules! spells_where {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, name, kind, type, confidence, doubt, model_version, since
             FROM player_types t JOIN players p ON p.id = player_id WHERE game = $1 AND ",
            $rest
        )
    };
}

impl Store {
    /// Some moments, and how many players had each type at each.
    pub async fn type_mix(&self, game: &str) -> sqlx::Result<(Vec<u64>, Vec<(String, Vec<u32>)>)> {
        let sql = "SELECT type, since, until FROM player_types WHERE game = $1 AND (until IS NULL OR until > $2)";
        let earliest = now() - MIX_SPAN;
        let spells: Vec<(String, Time, Option<Time>)> =
            self.read().await?.all(sql, &[&game, &earliest]).await?;
        let Some(first) = spells.iter().map(|spell| spell.1).min() else {
            return Ok(Default::default());
        };
        let first = millis(first.max(earliest));
        let span = millis(now()).saturating_sub(first);
        let times: Vec<_> = (0..=MIX_STEPS).map(|step| first + span * step / MIX_STEPS).collect();
        let mut mix = BTreeMap::new();
        for (name, since, until) in spells {
            let step = |time| times.partition_point(|&it| it < millis(time));
            let counts = mix.entry(name).or_insert_with(|| vec![0; times.len()]);
            let lasting = counts.iter_mut().take(until.map_or(times.len(), step)).skip(step(since));
            lasting.for_each(|count| *count += 1);
        }
        Ok((times, mix.into_iter().collect()))
    }

    /// The bots that were typed last, or with `people` all players.
    pub async fn typed_last(
        &self,
        game: &str,
        people: bool,
    ) -> sqlx::Result<Vec<(Player, TypeSpell)>> {
        let sql = spells_where!(
            "until IS NULL AND erased_at IS NULL AND ($2 OR kind IN ('bot', 'house_bot'))
             ORDER BY checked_at DESC, player_id LIMIT 100"
        );
        let rows = self.read().await?.all(sql, &[&game, &people]).await?;
        rows.into_iter().map(SpellRow::read).collect()
    }

    /// The types that a player has had, the latest first.
    pub async fn type_history(&self, game: &str, player: PlayerId) -> sqlx::Result<Vec<TypeSpell>> {
        let sql = spells_where!("player_id = $2 ORDER BY since DESC, t.id DESC LIMIT 20");
        let rows: Vec<SpellRow> = self.read().await?.all(sql, &[&game, &int(player.0)]).await?;
        rows.into_iter().map(|row| Ok(row.read()?.1)).collect()
    }

    /// The tracks or maps that public matches were played on.
    pub async fn played_sceneries(&self, game: &str) -> sqlx::Result<Vec<(Digest, Options)>> {
        let sql = "SELECT scenery, options FROM matches
                   WHERE game = $1 AND scenery IS NOT NULL AND NOT private AND started_at IS NOT NULL
                   ORDER BY created_at DESC LIMIT $2";
        let rows: Vec<(String, Json<Options>)> =
            self.read().await?.all(sql, &[&game, &PLACED_MATCHES]).await?;
        let mut sceneries: Vec<(Digest, Options)> = Vec::new();
        for (hash, Json(options)) in rows {
            let hash = parse(hash)?;
            if sceneries.iter().all(|(known, _)| *known != hash) {
                sceneries.push((hash, options));
            }
        }
        Ok(sceneries)
    }

    /// Where on a track or map the actions happened.
    pub async fn places(&self, game: &str, scenery: Digest) -> sqlx::Result<Places> {
        let sql = "SELECT id FROM matches WHERE scenery = $1 AND game = $2 AND NOT private
                   ORDER BY created_at DESC LIMIT $3";
        let services = self.busiest_services(game, scenery, PLACED_MATCHES).await?;
        let mut db = self.read().await?;
        let matches: Vec<(String,)> =
            db.all(sql, &[&scenery.to_string(), &game, &PLACED_MATCHES]).await?;
        let (mut cells, mut left) = (BTreeMap::new(), PLACED_ACTIONS);
        for (id,) in matches {
            let sql = "SELECT action, round(x / $3), round(y / $3), count(*) FROM (
                           SELECT action, x, y FROM actions WHERE match_id = $1 AND x IS NOT NULL
                           ORDER BY seat DESC LIMIT $2
                       ) latest GROUP BY 1, 2, 3";
            for (action, x, y, count) in
                db.all::<(String, f64, f64, i64)>(sql, &[&id, &left, &CELL_M]).await?
            {
                *cells.entry((action, x as i32, y as i32)).or_insert(0) += count as u32;
                left -= count;
            }
        }
        let cells = cells.into_iter().map(|((action, x, y), count)| (action, x, y, count));
        Ok(Places { cell_m: CELL_M, cells: cells.collect(), services })
    }
}
