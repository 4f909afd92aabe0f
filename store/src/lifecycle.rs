//! Making, seating, starting and ending matches. Each step is one statement for all the matches of
//! a commit, so a wave of them does not hold up the moves that share it.

use bastide_protocol::{SeatClock, Status, Stream, Unrated};

use crate::rating::Skill;
use crate::{
    Change, Fixture, Record, Write,
    column::{int, now, time_text, word},
    db::Db,
    ratings::{self, Ending},
    tallies,
};

/// What `pick` makes of each change, given its match's id.
pub(crate) fn rows<'a, T>(
    writes: &'a [&mut Write],
    pick: impl Fn(String, &'a Write, &'a Change) -> Option<T>,
) -> Vec<T> {
    let changes = writes.iter().flat_map(|write| write.changes.iter().map(move |it| (write, it)));
    changes.filter_map(|(write, change)| pick(write.match_id.to_string(), write, change)).collect()
}

/// All that comes before a match's end.
pub(crate) async fn begin(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    let created = rows(writes, |id, _, change| match change {
        Change::Created(record) => Some((id, &**record)),
        _ => None,
    });
    create(db, &created).await?;

    let leased = rows(writes, |id, write, change| match change {
        Change::Leased(node) => Some((id, write.stream.0, int(node.0))),
        _ => None,
    });
    let sql = "UPDATE streams SET node_id = n.node FROM n
               WHERE match_id = n.id AND streams.stream = n.stream";
    db.bulk::<()>(("id text, stream bigint, node bigint", &leased), sql, &[]).await?;

    seat(db, writes).await?;

    let started = rows(writes, |id, _, change| match change {
        Change::Started { seed_hash, unrated } => {
            Some((id, seed_hash.to_string(), unrated.map(word)))
        }
        _ => None,
    });
    let sql = "UPDATE matches
               SET status = 'running', seed_hash = n.seed_hash, unrated = n.unrated, started_at = $2
               FROM n WHERE matches.id = n.id";
    db.bulk::<()>(("id text, seed_hash text, unrated text", &started), sql, &[&now()]).await?;

    let clocks = rows(writes, |id, _, change| {
        let &Change::Clock(seat, SeatClock { awaited, due_at_ms, time_left_ms, missed_turns }) =
            change
        else {
            return None;
        };
        Some((id, seat.0, awaited, due_at_ms.and_then(time_text), time_left_ms, missed_turns))
    });
    let sql = "UPDATE seats
        SET awaited = n.awaited, due_at = n.due, time_left_ms = n.time_left, missed_turns = n.missed
        FROM n WHERE match_id = n.id AND seats.seat = n.seat";
    let columns =
        "id text, seat bigint, awaited boolean, due timestamptz, time_left bigint, missed bigint";
    db.bulk::<()>((columns, &clocks), sql, &[]).await?;
    let moved = rows(writes, |id, _, change| match change {
        Change::Moved(seat) => Some((id, seat.0)),
        _ => None,
    });
    let sql = "UPDATE seats SET first_move_at = $2
               FROM n WHERE match_id = n.id AND seats.seat = n.seat AND first_move_at IS NULL";
    db.bulk::<()>(("id text, seat bigint", &moved), sql, &[&now()]).await?;
    let retired = rows(writes, |id, _, change| match change {
        Change::Retired { seat, why } => Some((id, seat.0, word(why))),
        _ => None,
    });
    let sql = "UPDATE seats SET retired = n.why, retired_at = COALESCE(retired_at, $2)
               FROM n WHERE match_id = n.id AND seats.seat = n.seat";
    db.bulk::<()>(("id text, seat bigint, why text", &retired), sql, &[&now()]).await.map(drop)
}

async fn create(db: &mut Db, records: &[(String, &Record)]) -> sqlx::Result<()> {
    let mut matches = Vec::new();
    for (id, Record { info, game_version, forfeit_after, rematch_of, entry_key, .. }) in records {
        matches.push((
            id,
            &info.game,
            game_version,
            &info.options,
            info.size,
            info.open,
            int(info.creator.0),
            info.turn_ms,
            forfeit_after,
            info.code.is_some(),
            info.fast,
            info.unrated.map(word),
            rematch_of.map(|earlier| earlier.to_string()),
            time_text(info.created_at_ms),
            info.scenery.map(|hash| hash.to_string()),
            entry_key,
        ));
    }
    let columns = "id text, game text, game_version bigint, options jsonb, size bigint,
        open_seats boolean, creator_id bigint, turn_ms bigint, forfeit_after bigint, private boolean,
        fast boolean, unrated text, rematch_of text, created_at timestamptz, scenery text,
        entry_key text";
    // Without a WHERE, SQLite would take the ON for a join's.
    let sql = "INSERT INTO matches (id, game, game_version, options, size, open_seats, creator_id,
                   turn_ms, forfeit_after, private, fast, unrated, rematch_of, created_at, scenery, entry_key,
        status)
               SELECT *, 'waiting' FROM n WHERE true ON CONFLICT (id) DO NOTHING";
    db.bulk::<()>((columns, &matches), sql, &[]).await?;

    let secrets: Vec<_> = records
        .iter()
        .map(|(id, it)| (id, it.seed.reveal().to_string(), &it.info.code, int(it.payer.address)))
        .collect();
    let sql = "INSERT INTO match_secrets (match_id, seed, code, address)
               SELECT * FROM n WHERE true ON CONFLICT DO NOTHING";
    db.bulk::<()>(("id text, seed text, code text, address bigint", &secrets), sql, &[]).await?;

    link_to_pairings(db, records).await?;

    let streams: Vec<_> =
        records.iter().map(|(id, it)| (id, Stream::MAIN.0, int(it.epoch.0))).collect();
    let sql = "INSERT INTO streams (match_id, stream, epoch)
               SELECT * FROM n WHERE true ON CONFLICT DO NOTHING";
    db.bulk::<()>(("id text, stream bigint, epoch bigint", &streams), sql, &[]).await.map(drop)
}

/// Ties new matches to their pairings. It fails if one has a match for that attempt already.
async fn link_to_pairings(db: &mut Db, records: &[(String, &Record)]) -> sqlx::Result<()> {
    let links = records.iter().filter_map(|(id, record)| {
        let Fixture { tournament, pairing, attempt, arrival } = record.fixture.as_ref()?;
        Some((tournament, pairing, attempt, id, arrival.as_millis() as u64))
    });
    let columns = "tournament text, pairing bigint, attempt bigint, id text, arrival bigint";
    let sql = "INSERT INTO tournament_matches SELECT * FROM n
               WHERE NOT EXISTS (SELECT 1 FROM tournament_matches WHERE match_id = n.id)";
    db.bulk::<()>((columns, &Vec::from_iter(links)), sql, &[]).await.map(drop)
}

/// Stores the new occupants, and fills their ratings in.
async fn seat(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    let seated = rows(writes, |id, _, change| {
        let Change::Seated(it, role) = change else { return None };
        let (name, version) = it.bot.as_ref().map(|bot| (&bot.name, &bot.version)).unzip();
        Some((id, it.seat.0, int(it.player.id.0), name, version, it.side, role))
    });
    let columns = "id text, seat bigint, player bigint, bot_name text, bot_version text, side bigint, role text";
    let sql = "INSERT INTO seats (match_id, seat, player_id, bot_name, bot_version, side, role,
                   rating_before, uncertainty_before, rated_before, seated_at)
               SELECT n.*, COALESCE(r.rating, $2), COALESCE(r.uncertainty, $3), COALESCE(r.matches, 0), $4
               FROM n JOIN matches m ON m.id = n.id
               LEFT JOIN ratings r ON r.player_id = n.player AND r.game = m.game WHERE true
               ON CONFLICT (match_id, seat) DO UPDATE SET player_id = excluded.player_id
               RETURNING match_id, seat, CAST(rating_before AS DOUBLE PRECISION), rated_before";
    let Skill { rating, uncertainty, .. } = Skill::NEW;
    let stored: Vec<(String, i64, f64, i64)> =
        db.bulk((columns, &seated), sql, &[&rating, &uncertainty, &now()]).await?;
    for write in writes {
        for change in &mut write.changes {
            if let Change::Seated(occupant, _) = change {
                let id = write.match_id.to_string();
                let row = stored.iter().find(|row| row.0 == id && row.1 == int(occupant.seat.0));
                let &(_, _, rating, matches) = row.ok_or(sqlx::Error::RowNotFound)?;
                occupant.rating = ratings::shown(rating, matches);
            }
        }
    }
    Ok(())
}

/// Ends the matches that are over, reveals their seeds, and fills the new ratings in. A rematch that
/// never started makes way for another.
pub(crate) async fn end(db: &mut Db, writes: &mut [&mut Write]) -> sqlx::Result<()> {
    let over = rows(writes, |id, _, change| match change {
        Change::Finished { played, .. } => Some((
            id,
            word(Status::Finished),
            None,
            None,
            (!played).then(|| word(Unrated::NotPlayed)),
        )),
        Change::Aborted(abort) => {
            Some((id, word(Status::Aborted), Some(word(abort.cause)), Some(&abort.reason), None))
        }
        _ => None,
    });
    let over = ("id text, status text, cause text, reason text, why_unrated text", &over[..]);

    let sql = "UPDATE matches SET status = n.status, abort_cause = n.cause, abort_reason = n.reason, ended_at = $2,
                   unrated = CASE WHEN open_seats THEN unrated ELSE COALESCE(n.why_unrated, unrated) END,
                   seed = (SELECT seed FROM match_secrets WHERE match_id = n.id),
                   rematch_of = CASE WHEN started_at IS NOT NULL THEN rematch_of END
               FROM n WHERE matches.id = n.id AND ended_at IS NULL
               RETURNING matches.id, game, unrated IS NULL AND NOT open_seats";
    let ended: Vec<(String, String, bool)> = db.bulk(over, sql, &[&now()]).await?;
    let mut endings = Vec::new();
    for write in writes {
        for change in &mut write.changes {
            let Change::Finished { results, .. } = change else { continue };
            let id = write.match_id.to_string();
            match ended.iter().find(|it| it.0 == id) {
                Some((id, game, rated)) => {
                    let rated = *rated && results.len() > 1;
                    endings.push(Ending { id, game, rated, results });
                }
                None => ratings::settled(db, &id, results).await?,
            }
        }
    }
    ratings::settle(db, &mut endings).await?;
    tallies::count(db, &Vec::from_iter(endings.iter().map(|it| (it.id,)))).await
}
