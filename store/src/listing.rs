//! Lists matches. Every part of a listing is a range of one index, so its cost does not grow with
//! the matches that are stored.

use bastide_protocol::{MatchId, MatchInfo, PlayerId, Status};

use crate::{
    Store,
    column::{int, word},
    db::Param,
};

/// With more private matches than this, those that a viewer shares with a player are sought among the
/// player's.
const MANY_PRIVATE: u32 = 200;

/// Which matches to list.
#[derive(Default)]
pub struct Filter {
    /// Those of any of these.
    pub games: Vec<String>,
    /// Only those with this status.
    pub status: Option<Status>,
    /// Only those in which this player sits.
    pub player: Option<PlayerId>,
    /// Only those older than this one.
    pub before: Option<MatchId>,
    /// Only those that are not over.
    pub in_play: bool,
    /// Who asks. A private match is listed only to its creator and its players.
    pub viewer: Option<PlayerId>,
    /// Whether every private match is listed, as it is in the admins' console.
    pub with_private: bool,
    /// The most to list.
    pub limit: usize,
}

impl Filter {
    /// Tables with conditions, which have no match in common, each with its column of ids. `$1` is the
    /// viewer and `$2` the player, and the games begin at `$4`.
    fn parts(&self, viewer_has_many: bool) -> Vec<(String, &'static str)> {
        let sits = |who, id| {
            format!(
                "EXISTS (SELECT 1 FROM seats s WHERE s.match_id = m.{id} AND s.player_id + 0 = {who})"
            )
        };
        let with_player =
            |id| self.player.map(|_| format!("AND {}", sits("$2", id))).unwrap_or_default();
        let games: Vec<_> = (0..self.games.len()).map(|index| format!("${}", index + 4)).collect();
        let mut parts = Vec::new();
        if self.status.is_none_or(|status| !status.is_over()) {
            let status =
                self.status.map(|it| format!("AND status = '{}'", word(it))).unwrap_or_default();
            // A rematch that waits for its players is as good as private.
            let in_play = format!(
                "matches m WHERE ended_at IS NULL AND game IN ({}) {status} {} AND (creator_id = $1 OR {}
                     OR {} OR NOT (private OR (status = 'waiting' AND rematch_of IS NOT NULL)))",
                games.join(","),
                with_player("id"),
                sits("$1", "id"),
                self.with_private,
            );
            parts.push((in_play, "id"));
        }
        let ends = [Status::Finished, Status::Aborted].into_iter();
        for status in ends.filter(|&end| !self.in_play && self.status.is_none_or(|it| it == end)) {
            for game in &games {
                let ended = format!("game = {game} AND status = '{}'", word(status));
                let own = |who, role, more: &str| {
                    (
                        format!(
                            "player_matches m WHERE player_id = {who} AND role = '{role}' AND {ended} {more}"
                        ),
                        "match_id",
                    )
                };
                parts.push(match self.player {
                    Some(_) => own("$2", "played", ""),
                    None => (
                        format!("matches m WHERE ended_at IS NOT NULL AND NOT private AND {ended}"),
                        "id",
                    ),
                });
                if self.with_private {
                    parts.push(match self.player {
                        Some(_) => own("$2", "played_privately", ""),
                        None => (
                            format!("matches m WHERE ended_at IS NOT NULL AND private AND {ended}"),
                            "id",
                        ),
                    });
                    continue;
                } else if viewer_has_many {
                    let made = "(SELECT creator_id FROM matches WHERE id = m.match_id) = $1";
                    let shared = format!("AND ({made} OR {})", sits("$1", "match_id"));
                    parts.push(own("$2", "played_privately", &shared));
                    continue;
                }
                let roles = ["played_privately", "made_privately"]
                    .into_iter()
                    .filter(|_| self.viewer.is_some());
                parts.extend(roles.map(|role| own("$1", role, &with_player("match_id"))));
            }
        }
        parts
    }
}

impl Store {
    async fn has_many_private(&self, player: PlayerId) -> sqlx::Result<bool> {
        let sql = "SELECT TRUE FROM player_matches
                   WHERE player_id = $1 AND role IN ('played_privately', 'made_privately') LIMIT 1 OFFSET $2";
        let params: [&dyn Param; 2] = [&int(player.0), &int(MANY_PRIVATE)];
        Ok(self.read().await?.first::<(bool,)>(sql, &params).await?.is_some())
    }

    /// The matches in play in which the player has a seat that is not retired, newest first.
    pub async fn matches_of(&self, player: PlayerId, limit: usize) -> sqlx::Result<Vec<MatchInfo>> {
        let sql = "SELECT DISTINCT match_id FROM seats s
            WHERE player_id = $1 AND rank IS NULL AND retired IS NULL
            AND (SELECT ended_at FROM matches m WHERE m.id = s.match_id) IS NULL LIMIT $2";
        let ids: Vec<(String,)> =
            self.read().await?.all(sql, &[&int(player.0), &(limit as i64)]).await?;
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let places = Vec::from_iter((1..=ids.len()).map(|place| format!("${place}"))).join(",");
        let ids = Vec::from_iter(ids.iter().map(|(id,)| id as _));
        let records = self.records(&format!("m.id IN ({places})"), &ids).await?;
        Ok(records.into_iter().map(|it| it.info).filter(|it| !it.status.is_over()).collect())
    }

    /// Newest first.
    pub async fn matches(&self, filter: Filter) -> sqlx::Result<Vec<MatchInfo>> {
        let viewer_has_many = match filter.player.and(filter.viewer) {
            Some(viewer) => self.has_many_private(viewer).await?,
            None => false,
        };
        let (parts, limit) = (filter.parts(viewer_has_many), filter.limit);
        if parts.is_empty() || filter.games.is_empty() {
            return Ok(Vec::new());
        }
        let newest = |(rows, id): (String, &str)| {
            let before = format!(
                "AND (created_at, {id}) < ((SELECT created_at FROM matches WHERE id = $3), $3)"
            );
            format!(
                "SELECT * FROM (SELECT {id} AS id, created_at FROM {rows} {}
                     ORDER BY created_at DESC, {id} DESC LIMIT {limit}) part",
                filter.before.map_or("", |_| &before)
            )
        };
        let all = parts.into_iter().map(newest).collect::<Vec<_>>().join(" UNION ALL ");
        let condition = format!(
            "m.id IN (SELECT id FROM ({all}) parts ORDER BY created_at DESC, id DESC LIMIT {limit})"
        );
        let [viewer, player] =
            [filter.viewer, filter.player].map(|it| it.map(|player| int(player.0)));
        let before = filter.before.map(|before| before.to_string());
        let mut params: Vec<&dyn Param> = vec![&viewer, &player, &before];
        params.extend(filter.games.iter().map(|game| game as &dyn Param));
        Ok(self.records(&condition, &params).await?.into_iter().map(|record| record.info).collect())
    }
}
