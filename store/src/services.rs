//! How much the services of a map are used.

use bastide_protocol::{Digest, Usage};

use crate::{Store, db::Db};

const LISTED: i64 = 12;

type Row = (i64, Option<String>, String, f64, f64, i64, f64);

pub(crate) async fn store(db: &mut Db, match_id: &str, usage: &[Usage]) -> sqlx::Result<()> {
    let row = |it: &Usage| {
        (it.service, it.name.clone(), it.trade.clone(), it.at[0], it.at[1], it.visits, it.appeal)
    };
    let rows: Vec<_> = usage.iter().map(row).collect();
    let columns =
        "service bigint, name text, trade text, x float8, y float8, visits bigint, appeal float8";
    let sql = "INSERT INTO service_usage (match_id, service, name, trade, x, y, visits, appeal)
               SELECT $2, service, name, trade, x, y, visits, appeal FROM n WHERE TRUE
               ON CONFLICT (match_id, service)
               DO UPDATE SET visits = excluded.visits, appeal = excluded.appeal";
    db.bulk::<(i64,)>((columns, &rows), sql, &[&match_id]).await.map(drop)
}

impl Store {
    /// The most visited in the latest so many public matches on a map.
    pub(crate) async fn busiest_services(
        &self,
        game: &str,
        scenery: Digest,
        matches: i64,
    ) -> sqlx::Result<Vec<Usage>> {
        let sql = "SELECT service, name, trade, x, y, CAST(sum(visits) AS BIGINT), avg(appeal)
                   FROM service_usage WHERE visits > 0 AND match_id IN (
                       SELECT id FROM matches WHERE scenery = $1 AND game = $2 AND NOT private
                       ORDER BY created_at DESC LIMIT $3
                   ) GROUP BY 1, 2, 3, 4, 5 ORDER BY 6 DESC, 1 LIMIT $4";
        let rows: Vec<Row> =
            self.read().await?.all(sql, &[&scenery.to_string(), &game, &matches, &LISTED]).await?;
        let usage = rows.into_iter().map(|(service, name, trade, x, y, visits, appeal)| Usage {
            service: service as u32,
            name,
            trade,
            at: [x as f32, y as f32],
            visits: visits as u64,
            appeal: appeal as f32,
        });
        Ok(usage.collect())
    }
}
