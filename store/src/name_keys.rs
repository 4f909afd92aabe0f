//! The keys that keep two members from having names that look alike.

use crate::names::look_alike_keys;
use crate::{Store, db::Db};

const KEYS_PER_STATEMENT: usize = 5000;

/// Gives the keys that nobody had yet.
async fn insert(db: &mut Db, keys: &[(String, i64)]) -> sqlx::Result<Vec<(String,)>> {
    let sql =
        "INSERT INTO name_keys (name_key, player_id) SELECT name_key, player FROM n WHERE TRUE
               ORDER BY player ON CONFLICT DO NOTHING RETURNING name_key";
    db.bulk(("name_key text, player bigint", keys), sql, &[]).await
}

fn keys_of(player: i64, name: &str) -> impl Iterator<Item = (String, i64)> + use<> {
    look_alike_keys(name).into_iter().map(move |key| (key, player))
}

/// Gives a new member the keys of their name. `false` if another has one of them.
pub(crate) async fn claim(db: &mut Db, player: i64, name: &str) -> sqlx::Result<bool> {
    let keys = Vec::from_iter(keys_of(player, name));
    Ok(insert(db, &keys).await?.len() == keys.len())
}

/// Gives keys to the members who have none. Of those whose names already look alike the first gets
/// them, and all keep their names.
pub(crate) async fn fill_in(db: &mut Db) -> sqlx::Result<()> {
    let sql = "SELECT id, name FROM players WHERE login IS NOT NULL
               AND NOT EXISTS (SELECT 1 FROM name_keys WHERE player_id = players.id) ORDER BY id";
    let members: Vec<(i64, String)> = db.all(sql, &[]).await?;
    let keys = Vec::from_iter(members.iter().flat_map(|(id, name)| keys_of(*id, name)));
    for keys in keys.chunks(KEYS_PER_STATEMENT) {
        insert(db, keys).await?;
    }
    Ok(())
}

impl Store {
    /// Whether a member has this name, or one that looks like it.
    pub async fn is_name_taken(&self, name: &str) -> sqlx::Result<bool> {
        let (keys, login) = (look_alike_keys(name), crate::names::login(name));
        let sql = "SELECT TRUE FROM name_keys WHERE name_key IN ($1, $2)
                   UNION ALL SELECT TRUE FROM players WHERE login = $3";
        let (first, last) = (keys.first().cloned(), keys.last().cloned());
        let found = self.read().await?.first(sql, &[&first, &last, &login]).await?;
        Ok(found == Some((true,)))
    }
}
