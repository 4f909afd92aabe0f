//! The API's paths for getting in, and for the caller's own account.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::NoContent,
};
use bastide_protocol::{
    Reason,
    api::{
        AccountInfo, CheckLink, EraseAccount, FinishSignIn, Join, LinkInfo, LogIn, NewReport,
        RegisterNewcomer, ResetPassword, SanctionKind, Session, SignInOutcome, StartSignIn,
        StartedSignIn,
    },
};

use super::{
    Refusal,
    extract::{Answer, Document, Done, Own, Sent, Shared, Viewer},
    routes::{Access, Routes},
};
use crate::{
    net::origin::allows_origin,
    ops::{addresses::Caller, text},
};

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Getting in", Access::Everyone);
    routes.add("POST /login", "Gives a member a token for their password", log_in);
    routes.add("POST /links/check", "What a link from an admin does", check_link);
    routes.add("POST /links/join", "Becomes a member by an invitation link", join);
    routes.add("POST /links/reset", "Sets a password by a reset link", reset);
    routes.add("POST /oidc/start", "Begins a sign-in at the OpenID provider", start);
    routes.add("POST /oidc/finish", "Ends a sign-in at the OpenID provider", finish);
    routes.add("POST /oidc/register", "Makes a newcomer from the provider a member", register);
    routes.section("Your account", Access::Accounts);
    routes.add("GET /account", "How the account signs in, and whether it is muted", account);
    routes.add("GET /account/export", "What the server holds about the account", export);
    routes.add("POST /account/erase", "Erases the account and its bots, for good", erase);
    routes.add("POST /reports", "Tells the admins about a player", report);
}

/// A token that no longer works must not keep its bearer from getting in anew.
type Lenient = Result<Viewer, Refusal>;

async fn log_in(State(http): Shared, from: Caller, Sent(asked): Sent<LogIn>) -> Answer<Session> {
    let (login, token) = http.accounts.log_in(from, &asked.name, asked.password).await?;
    Ok(Json(Session { player: login.player, token: token.map(|it| it.0).unwrap_or_default() }))
}

async fn check_link(
    State(http): Shared,
    from: Caller,
    Sent(link): Sent<CheckLink>,
) -> Answer<LinkInfo> {
    Ok(Json(http.admission.link(from, &link.secret).await?))
}

async fn join(
    State(http): Shared,
    from: Caller,
    viewer: Lenient,
    Sent(asked): Sent<Join>,
) -> Answer<Session> {
    Ok(Json(http.admission.join(from, viewer.as_ref().ok().and_then(Viewer::guest), asked).await?))
}

async fn reset(
    State(http): Shared,
    from: Caller,
    Sent(asked): Sent<ResetPassword>,
) -> Answer<Session> {
    Ok(Json(http.admission.reset(from, asked).await?))
}

async fn start(
    State(http): Shared,
    from: Caller,
    headers: HeaderMap,
    Sent(asked): Sent<StartSignIn>,
) -> Answer<StartedSignIn> {
    let provider = http.admission.provider(from)?;
    let target = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !allows_origin(&http.ops.config, &http.cluster, Some(asked.origin.as_bytes()), target) {
        let why = "a sign-in cannot lead back to that origin; the host can list it under `origins`";
        return Err(Reason::Forbidden.because(why).into());
    }
    Ok(Json(provider.start(&asked.origin).await?))
}

async fn finish(
    State(http): Shared,
    from: Caller,
    viewer: Lenient,
    Sent(asked): Sent<FinishSignIn>,
) -> Answer<SignInOutcome> {
    let own = viewer.ok().and_then(|it| it.0);
    Ok(Json(http.admission.finish(from, own.as_ref(), asked).await?))
}

async fn register(
    State(http): Shared,
    from: Caller,
    viewer: Lenient,
    Sent(asked): Sent<RegisterNewcomer>,
) -> Answer<Session> {
    Ok(Json(
        http.admission.register(from, viewer.as_ref().ok().and_then(Viewer::guest), asked).await?,
    ))
}

async fn account(State(http): Shared, Own(own): Own) -> Answer<AccountInfo> {
    let issuer = http.ops.config.oidc.as_ref().map_or("", |it| &it.issuer);
    let (has_password, has_provider) = http.store.ways_in(own.player.id, issuer).await?;
    let mute = match own.muted {
        true => Some(http.store.sanction(own.player.id, SanctionKind::Mute).await?),
        false => None,
    };
    Ok(Json(AccountInfo { has_password, has_provider, mute }))
}

async fn export(State(http): Shared, from: Caller, Own(own): Own) -> Result<Document, Refusal> {
    http.ops.rates.exports.spend(&from.address.into())?;
    Ok(Document(http.store.own_data(own.player.id).await?.into()))
}

async fn erase(
    State(http): Shared,
    from: Caller,
    Own(own): Own,
    Sent(asked): Sent<EraseAccount>,
) -> Done {
    http.accounts.erase_own(from, &own, asked.password).await?;
    Ok(NoContent)
}

/// A muted player may report too.
async fn report(
    State(http): Shared,
    from: Caller,
    Own(own): Own,
    Sent(asked): Sent<NewReport>,
) -> Done {
    let report = NewReport { text: text::message(&asked.text)?.into(), ..asked };
    if report.player == own.player.id {
        return Err(Reason::Invalid.because("you cannot report yourself").into());
    } else if !http.store.is_present(report.player).await? {
        return Err(Reason::NotFound.because("there is no such player").into());
    }
    http.ops.rates.messages.spend(http.ops.shares.payer(from.address, Some(own.player.id)))?;
    http.store.add_report(own.player.id, &report).await??;
    Ok(NoContent)
}
