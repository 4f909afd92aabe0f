//! The tracks and maps that accounts keep under a name.

use bastide_protocol::{
    Digest, PlayerId, Reason, Rejection,
    api::{SaveScenery, SavedScenery},
};

use crate::{
    Store,
    column::{Time, int, millis, now, parse},
    db::Db,
};

/// The most shared ones that are listed for a game.
const LISTED_SHARED: i64 = 100;

type SavedRow = (String, String, bool, Time);

fn read((hash, name, shared, created_at): SavedRow) -> sqlx::Result<SavedScenery> {
    Ok(SavedScenery { scenery: parse(hash)?, name, shared, created_at_ms: millis(created_at) })
}

/// Has a scenery expire as an upload does, at no cost to anyone.
async fn let_expire(db: &mut Db, hash: &String) -> sqlx::Result<()> {
    let sql = "INSERT INTO uploads (hash, address, size, at) VALUES ($1, 0, 0, $2)
               ON CONFLICT DO NOTHING";
    db.run(sql, &[hash, &now()]).await.map(drop)
}

/// Deletes all of an account's names.
pub(crate) async fn erase(db: &mut Db, player: &i64) -> sqlx::Result<()> {
    let sql = "DELETE FROM saved_sceneries WHERE player_id = $1 RETURNING scenery";
    for (hash,) in db.all::<(String,)>(sql, &[player]).await? {
        let_expire(db, &hash).await?;
    }
    Ok(())
}

impl Store {
    /// A player's own for a game, by name.
    pub async fn saved_sceneries(
        &self,
        player: PlayerId,
        game: &str,
    ) -> sqlx::Result<Vec<SavedScenery>> {
        let sql = "SELECT scenery, name, shared, created_at FROM saved_sceneries
                   WHERE player_id = $1 AND game = $2 ORDER BY lower(name), scenery";
        let rows = self.read().await?.all(sql, &[&int(player.0), &game]).await?;
        rows.into_iter().map(read).collect()
    }

    /// Those that admins share, by name.
    pub async fn shared_sceneries(&self, game: &str) -> sqlx::Result<Vec<SavedScenery>> {
        let sql = "SELECT s.scenery, s.name, s.shared, s.created_at
                   FROM saved_sceneries s JOIN players p ON p.id = s.player_id
                   WHERE s.game = $1 AND s.shared AND p.admin
                   ORDER BY lower(s.name), s.scenery LIMIT $2";
        let rows = self.read().await?.all(sql, &[&game, &LISTED_SHARED]).await?;
        rows.into_iter().map(read).collect()
    }

    /// Saves a stored scenery or changes its name, unless the player would then have over `most`.
    pub async fn save_scenery(
        &self,
        (player, game, hash): (PlayerId, &str, Digest),
        SaveScenery { name, shared }: &SaveScenery,
        most: u32,
    ) -> sqlx::Result<Result<SavedScenery, Rejection>> {
        let (mut db, player, hash) = (self.begin().await?, int(player.0), hash.to_string());
        // The player's row is locked, so that two requests cannot both take the last place.
        let sql = "UPDATE players SET admin = admin WHERE id = $1 AND erased_at IS NULL";
        if db.run(sql, &[&player]).await? == 0 {
            return Ok(Err(Reason::NotFound.because("there is no such player")));
        }
        let sql = "SELECT count(*), count(*) FILTER (WHERE game = $2 AND scenery = $3),
                       count(*) FILTER (WHERE game = $2 AND scenery <> $3 AND name = $4)
                   FROM saved_sceneries WHERE player_id = $1";
        let (all, same, namesakes): (i64, i64, i64) =
            db.one(sql, &[&player, &game, &hash, name]).await?;
        if same == 0 && all >= most.into() {
            return Ok(Err(Reason::Limit.because(format_args!(
                "a player may save {most} tracks and maps; delete one first (limits.saved_sceneries)"
            ))));
        } else if namesakes > 0 {
            return Ok(Err(Reason::Taken.because("you have saved another under that name")));
        }
        let sql = "INSERT INTO saved_sceneries (player_id, game, scenery, name, shared, created_at)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player_id, game, scenery)
                   DO UPDATE SET name = excluded.name, shared = excluded.shared
                   RETURNING scenery, name, shared, created_at";
        let row = db.one(sql, &[&player, &game, &hash, name, shared, &now()]).await?;
        db.commit().await?;
        read(row).map(Ok)
    }

    /// Takes a scenery off a player's list, and says whether it was there.
    pub async fn unsave_scenery(
        &self,
        (player, game, hash): (PlayerId, &str, Digest),
    ) -> sqlx::Result<bool> {
        let (mut db, hash) = (self.begin().await?, hash.to_string());
        let sql = "DELETE FROM saved_sceneries WHERE player_id = $1 AND game = $2 AND scenery = $3";
        let was_saved = db.run(sql, &[&int(player.0), &game, &hash]).await? > 0;
        if was_saved {
            let_expire(&mut db, &hash).await?;
        }
        db.commit().await.map(|()| was_saved)
    }
}
