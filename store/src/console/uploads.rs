//! The tracks and maps that players have brought or saved, for admins.

use bastide_protocol::{
    Digest, Reason, Rejection,
    api::{Page, UploadRecord},
};

use super::{Listed, Paging, joined};
use crate::{
    Store,
    column::{Time, millis, parse},
};

const LISTED_NAMES: usize = 10;

row! {
    struct UploadRow {
        id: i64,
        hash: String,
        size: i64,
        created_at: Time,
        uploader_id: Option<i64>,
        name: Option<String>,
        kind: Option<String>,
        game: Option<String>,
        names: Option<String>,
        offered: bool,
    }
}

fn read(row: UploadRow) -> sqlx::Result<Listed<UploadRecord>> {
    let texts = [&row.names, &row.name, &row.game].map(|it| it.as_deref().unwrap_or_default());
    let text = format!("{} {}", texts.join(" "), row.hash);
    let mut names = Vec::from_iter(texts[0].lines().map(String::from));
    names.sort();
    names.dedup();
    names.truncate(LISTED_NAMES);
    let record = UploadRecord {
        scenery: parse(row.hash)?,
        game: row.game,
        uploader: joined(row.uploader_id, row.name, row.kind)?,
        names,
        offered: row.offered,
        bytes: row.size as u64,
        created_at_ms: millis(row.created_at),
    };
    Ok((row.id, text, record))
}

impl Store {
    /// All of them, or only those that the lobby offers.
    pub async fn upload_records(
        &self,
        offered: bool,
        paging: Paging<'_>,
    ) -> sqlx::Result<Page<UploadRecord>> {
        let is_offered =
            "EXISTS (SELECT 1 FROM saved_sceneries v JOIN players o ON o.id = v.player_id
            WHERE v.scenery = s.hash AND v.shared AND o.admin)";
        let sql = format!(
            "SELECT s.*, p.name, p.kind, {is_offered} AS offered,
                 (SELECT string_agg(v.name, $2) FROM saved_sceneries v WHERE v.scenery = s.hash) AS names,
                 COALESCE((SELECT min(game) FROM saved_sceneries WHERE scenery = s.hash),
                     (SELECT game FROM matches WHERE scenery = s.hash LIMIT 1)) AS game
             FROM (SELECT row_number() OVER (ORDER BY created_at, hash) AS id, hash, uploader_id, created_at,
                       CAST(length(bytes) AS BIGINT) AS size
                   FROM sceneries WHERE uploader_id IS NOT NULL
                   OR EXISTS (SELECT 1 FROM saved_sceneries WHERE scenery = hash)) s
             LEFT JOIN players p ON p.id = s.uploader_id
             WHERE s.id < $1 AND ({is_offered} OR NOT $3) ORDER BY s.id DESC"
        );
        self.page((&sql, &[&"\n", &offered]), paging, read).await
    }

    /// Takes a scenery off the lobby, whichever admins share it. Gives whether any did.
    pub async fn withdraw_scenery(&self, hash: Digest) -> sqlx::Result<bool> {
        let sql = "UPDATE saved_sceneries SET shared = FALSE WHERE scenery = $1 AND shared";
        Ok(self.write().await?.run(sql, &[&hash.to_string()]).await? > 0)
    }

    /// Deletes a scenery for everyone, unless a match is in play on it.
    pub async fn delete_scenery(&self, hash: Digest) -> sqlx::Result<Result<(), Rejection>> {
        let (mut db, hash) = (self.begin().await?, hash.to_string());
        let sql = "SELECT (SELECT id FROM matches WHERE scenery = $1 AND ended_at IS NULL LIMIT 1)
                   FROM sceneries WHERE hash = $1";
        match db.first::<(Option<String>,)>(sql, &[&hash]).await? {
            None => return Ok(Err(Reason::NotFound.because("there is no such track or map"))),
            Some((Some(id),)) => {
                let why = format_args!("the match {id} is in play on it; abort that first");
                return Ok(Err(Reason::Taken.because(why)));
            }
            Some((None,)) => {}
        }
        db.run("DELETE FROM saved_sceneries WHERE scenery = $1", &[&hash]).await?;
        crate::sceneries::delete(&mut db, &hash).await?;
        db.commit().await.map(Ok)
    }
}
