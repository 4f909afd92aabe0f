//! The API's paths for admins.

use axum::{Json, extract::State, response::NoContent};
use bastide_protocol::{
    ChatLine, Digest, MatchId, MatchInfo, PlayerId, PlayerKind, Reason, Rejection, Status,
    api::{
        AdminAction, Announce, ChatContext, HiddenSceneries, Impose, InvitationLink, IssuedLink,
        MatchCode, MatchRecord, NewInvitationLink, Note, Page, PlayerRecord, Report, SanctionKind,
        UploadRecord,
    },
};
use bastide_store::{Filter, PAGE_ITEMS, Paging};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    extract::{Admin, Answer, Asked, Done, Nothing, Sent, Shared},
    routes::{Access, Routes},
};
use crate::ops::text;

/// A search for matches by a name takes those of so many players.
const SEARCHED_PLAYERS: usize = 5;

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Console", Access::Admins);
    routes.add("GET /admin/players", "Players", players);
    routes.add("GET /admin/players/{id}", "One player", player);
    routes.add("DELETE /admin/players/{id}", "Erases a player and their bots, for good", erase);
    routes.add(
        "PUT /admin/players/{id}/sanctions/{kind}",
        "Mutes or bans a player and their bots",
        impose,
    );
    routes.add("DELETE /admin/players/{id}/sanctions/{kind}", "Lifts a mute or a ban", lift);
    routes.add(
        "POST /admin/players/{id}/reset-link",
        "Makes a link that sets a member's password",
        reset_link,
    );
    routes.add("GET /admin/matches", "Matches, private ones too", matches);
    routes.add("POST /admin/matches/{id}/open", "Gives the code of a private match", open);
    routes.add("POST /admin/matches/{id}/abort", "Ends a match without a result", abort);
    routes.add("GET /admin/chat", "Lines of chat", chat);
    routes.add("GET /admin/chat/{id}", "A line among those around it", chat_context);
    routes.add("GET /admin/uploads", "The tracks and maps that players have brought", uploads);
    routes.add(
        "DELETE /admin/uploads/{hash}",
        "Deletes a track or a map for everyone",
        delete_upload,
    );
    routes.add(
        "DELETE /admin/uploads/{hash}/offer",
        "Takes a track or a map off the lobby",
        withdraw_offer,
    );
    routes.add(
        "PUT /admin/hidden-sceneries/{game}",
        "Chooses the built-in tracks or maps that the lobby leaves out",
        hide,
    );
    routes.add("GET /admin/reports", "Players' reports", reports);
    routes.add("POST /admin/reports/{id}/close", "Closes a report", close_report);
    routes.add("GET /admin/invitations", "The invitation links that still work", invitations);
    routes.add("POST /admin/invitations", "Makes an invitation link", invite);
    routes.add(
        "DELETE /admin/invitations/{id}",
        "Withdraws an invitation link",
        withdraw_invitation,
    );
    routes.add("PUT /admin/notice", "Posts a notice to everyone", post_notice);
    routes.add("DELETE /admin/notice", "Takes the notice down", clear_notice);
    routes.add("GET /admin/log", "What admins have done", log);
}

/// Declares a listing's query: a search, a page, and its own filters.
macro_rules! listing {
    ($name:ident, $before:ty, { $($filters:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        struct $name {
            /// A part of a name or a text, in any letter case.
            #[serde(default)]
            search: String,
            /// The `next` of the page before.
            before: Option<$before>,
            $($filters)*
        }
    };
}

fn paging(search: &str, before: Option<i64>) -> Result<Paging<'_>, Rejection> {
    Ok(Paging { search: text::note(search)?, before })
}

listing!(PlayerQuery, i64, {
    kind: Option<PlayerKind>,
    /// Only those who are muted or banned.
    #[serde(default)]
    sanctioned: bool,
});

async fn players(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, PlayerQuery>,
) -> Answer<Page<PlayerRecord>> {
    if let Some(id) = query.search.trim().strip_prefix('#').and_then(|id| id.parse().ok()) {
        return Ok(Json(Page {
            items: Vec::from_iter(http.store.player_record(PlayerId(id)).await?),
            next: None,
        }));
    }
    Ok(Json(
        http.store
            .player_records((query.kind, query.sanctioned), paging(&query.search, query.before)?)
            .await?,
    ))
}

async fn player(
    State(http): Shared,
    Asked(id, _): Asked<PlayerId, Nothing>,
) -> Answer<PlayerRecord> {
    let record = http.store.player_record(id).await?;
    Ok(Json(record.ok_or_else(|| Reason::NotFound.because("there is no such player"))?))
}

async fn erase(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<PlayerId, Nothing>,
) -> Done {
    http.console.erase(&by, id).await?;
    Ok(NoContent)
}

async fn impose(
    State(http): Shared,
    Admin(by): Admin,
    Asked((id, kind), _): Asked<(PlayerId, SanctionKind), Nothing>,
    Sent(terms): Sent<Impose>,
) -> Done {
    http.console.sanction(&by, id, kind, Some(terms)).await?;
    http.accounts.disconnect_revoked().await;
    Ok(NoContent)
}

async fn lift(
    State(http): Shared,
    Admin(by): Admin,
    Asked((id, kind), _): Asked<(PlayerId, SanctionKind), Nothing>,
) -> Done {
    http.console.sanction(&by, id, kind, None).await?;
    Ok(NoContent)
}

async fn reset_link(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<PlayerId, Nothing>,
) -> Answer<IssuedLink> {
    Ok(Json(http.console.reset_link(&by, id).await?))
}

listing!(MatchQuery, MatchId, {
    game: Option<String>,
    status: Option<Status>,
    /// Only those in which this player sits.
    player: Option<PlayerId>,
});

async fn matches(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, MatchQuery>,
) -> Answer<Page<MatchRecord>> {
    let MatchQuery { search, before, game, status, player } = query;
    game.as_deref().map(|game| http.matches.games.rules(game)).transpose()?;
    let record = |mut info: MatchInfo| MatchRecord { private: info.code.take().is_some(), info };
    if let Ok(id) = search.trim().parse()
        && let Ok(found) = http.matches.record(id).await
    {
        return Ok(Json(Page { items: vec![record(found.info)], next: None }));
    }
    let mut players = vec![player];
    if player.is_none() && !search.trim().is_empty() {
        let found = http.store.search_players(text::name(&search)?).await?;
        players = found.iter().take(SEARCHED_PLAYERS).map(|it| Some(it.id)).collect();
    }
    let games =
        game.map_or_else(|| http.matches.games.names().map(String::from).collect(), |it| vec![it]);
    let mut all = Vec::new();
    for player in players {
        let (games, limit) = (games.clone(), PAGE_ITEMS + 1);
        let filter = Filter {
            games,
            status,
            player,
            before,
            limit,
            with_private: true,
            ..Filter::default()
        };
        all.extend(http.store.matches(filter).await?);
    }
    all.sort_by_cached_key(|it| std::cmp::Reverse((it.created_at_ms, it.id.to_string())));
    all.dedup_by_key(|it| it.id);
    let next = (all.len() > PAGE_ITEMS).then(|| all[PAGE_ITEMS - 1].id.to_string());
    Ok(Json(Page { items: all.into_iter().take(PAGE_ITEMS).map(record).collect(), next }))
}

async fn open(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<MatchId, Nothing>,
) -> Answer<MatchCode> {
    Ok(Json(MatchCode { code: http.console.open(&by, id).await? }))
}

async fn abort(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<MatchId, Nothing>,
    Sent(note): Sent<Note>,
) -> Done {
    http.console.abort(&by, id, &note.text).await?;
    Ok(NoContent)
}

listing!(ChatQuery, i64, {
    match_id: Option<MatchId>,
    /// Only this player's lines.
    player: Option<PlayerId>,
});

async fn chat(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, ChatQuery>,
) -> Answer<Page<ChatLine>> {
    Ok(Json(
        http.store
            .all_chat((query.match_id, query.player), paging(&query.search, query.before)?)
            .await?,
    ))
}

async fn chat_context(
    State(http): Shared,
    Asked(id, _): Asked<u64, Nothing>,
) -> Answer<ChatContext> {
    let lines = Some(http.store.chat_around(id).await?).filter(|it| !it.is_empty());
    Ok(Json(ChatContext {
        lines: lines.ok_or_else(|| Reason::NotFound.because("there is no such line any more"))?,
    }))
}

listing!(UploadQuery, i64, {
    /// Only those that the lobby offers.
    #[serde(default)]
    offered: bool,
});

async fn uploads(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, UploadQuery>,
) -> Answer<Page<UploadRecord>> {
    Ok(Json(http.store.upload_records(query.offered, paging(&query.search, query.before)?).await?))
}

async fn delete_upload(
    State(http): Shared,
    Admin(by): Admin,
    Asked(hash, _): Asked<Digest, Nothing>,
) -> Done {
    http.console.delete_scenery(&by, hash).await?;
    Ok(NoContent)
}

async fn withdraw_offer(
    State(http): Shared,
    Admin(by): Admin,
    Asked(hash, _): Asked<Digest, Nothing>,
) -> Done {
    http.console.withdraw_scenery(&by, hash).await?;
    Ok(NoContent)
}

async fn hide(
    State(http): Shared,
    Admin(by): Admin,
    Asked(game, _): Asked<String, Nothing>,
    Sent(hidden): Sent<HiddenSceneries>,
) -> Done {
    http.console.hide_sceneries(&by, &game, &hidden).await?;
    Ok(NoContent)
}

listing!(ReportQuery, i64, {
    /// Only those that are open, or only those that are closed.
    open: Option<bool>,
    /// Only those about this player.
    player: Option<PlayerId>,
});

async fn reports(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, ReportQuery>,
) -> Answer<Page<Report>> {
    Ok(Json(
        http.store
            .reports((query.open, query.player), paging(&query.search, query.before)?)
            .await?,
    ))
}

async fn close_report(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<u64, Nothing>,
    Sent(note): Sent<Note>,
) -> Done {
    http.console.close_report(&by, id, &note.text).await?;
    Ok(NoContent)
}

async fn invitations(State(http): Shared, _: Admin) -> Answer<Vec<InvitationLink>> {
    Ok(Json(http.store.invitation_links().await?))
}

async fn invite(
    State(http): Shared,
    Admin(by): Admin,
    Sent(asked): Sent<NewInvitationLink>,
) -> Answer<IssuedLink> {
    Ok(Json(http.console.invite(&by, &asked).await?))
}

async fn withdraw_invitation(
    State(http): Shared,
    Admin(by): Admin,
    Asked(id, _): Asked<u64, Nothing>,
) -> Done {
    http.console.withdraw_invitation(&by, id).await?;
    Ok(NoContent)
}

async fn post_notice(State(http): Shared, Admin(by): Admin, Sent(notice): Sent<Announce>) -> Done {
    http.console.announce(&by, Some(&notice)).await?;
    Ok(NoContent)
}

async fn clear_notice(State(http): Shared, Admin(by): Admin) -> Done {
    http.console.announce(&by, None).await?;
    Ok(NoContent)
}

listing!(LogQuery, i64, {
    /// Only what was done to this player.
    player: Option<PlayerId>,
});

async fn log(
    State(http): Shared,
    Asked(Nothing {}, query): Asked<Nothing, LogQuery>,
) -> Answer<Page<AdminAction>> {
    Ok(Json(http.store.admin_actions(query.player, paging(&query.search, query.before)?).await?))
}
