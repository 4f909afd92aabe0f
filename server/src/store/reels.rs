//! Reading the movement of real-time matches.

use bastide_protocol::{MatchId, Stream, motion::Reel};

use super::{Store, column::int};

impl Store {
    /// All that has been recorded of a match. It is empty if nothing has.
    pub async fn reel(&self, match_id: MatchId) -> sqlx::Result<Reel> {
        let sql = "SELECT frames, steering FROM reels WHERE match_id = $1 AND stream = $2
                   ORDER BY epoch, chunk";
        let chunks: Vec<(Vec<u8>, Vec<u8>)> =
            self.read().await?.all(sql, &[&match_id.to_string(), &int(Stream::MAIN.0)]).await?;
        let (frames, steering): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
        Ok(Reel::new(frames.concat(), steering.concat()))
    }
}
