//! Reading the movement of real-time matches.

use bastide_netcode::Reel;
use bastide_protocol::{MatchId, Stream};

use crate::{Store, column::int};

impl Store {
    /// All that is kept of a match, or only what follows the `spells`-th last fresh chunk. It is
    /// empty if nothing has been recorded.
    pub async fn reel(&self, match_id: MatchId, spells: Option<u32>) -> sqlx::Result<Reel> {
        let (id, stream, mut db) = (match_id.to_string(), int(Stream::MAIN.0), self.read().await?);
        let sql = "SELECT epoch, chunk FROM reels
                   WHERE match_id = $1 AND stream = $2 AND fresh_at IS NOT NULL
                   ORDER BY fresh_at DESC LIMIT 1 OFFSET $3";
        let first: Option<(i64, i64)> = match spells {
            Some(spells) => db.first(sql, &[&id, &stream, &int(spells.saturating_sub(1))]).await?,
            None => None,
        };
        let (epoch, chunk) = first.unwrap_or_default();
        let sql = "SELECT frames, steering FROM reels
                   WHERE match_id = $1 AND stream = $2 AND (epoch, chunk) >= ($3, $4)
                   ORDER BY epoch, chunk";
        let chunks: Vec<(Vec<u8>, Vec<u8>)> = db.all(sql, &[&id, &stream, &epoch, &chunk]).await?;
        let (frames, steering): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
        Ok(Reel::new(frames.concat(), steering.concat()))
    }
}
