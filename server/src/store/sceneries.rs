//! Tracks and maps, by hash.

use bastide_protocol::{Digest, PlayerId};

use super::{
    Store,
    column::{int, now},
};

impl Store {
    /// Stores a scenery, unless it is there already, and gives its hash.
    pub async fn keep_scenery(
        &self,
        bytes: &[u8],
        uploader: Option<PlayerId>,
    ) -> sqlx::Result<Digest> {
        let sql = "INSERT INTO sceneries (hash, uploader_id, created_at, bytes)
                   VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let (hash, uploader) = (Digest::of(bytes), uploader.map(|player| int(player.0)));
        self.write().await?.run(sql, &[&hash.to_string(), &uploader, &now(), &bytes]).await?;
        Ok(hash)
    }

    pub async fn scenery(&self, hash: Digest) -> sqlx::Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM sceneries WHERE hash = $1";
        let row: Option<(Vec<u8>,)> = self.read().await?.first(sql, &[&hash.to_string()]).await?;
        Ok(row.map(|(bytes,)| bytes))
    }
}
