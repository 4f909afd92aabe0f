//! Guests, members, their bots, and admins.

use bastide_client::{Client, ClientError};
use bastide_protocol::{BotModel, PlayerKind, Reason, Reply, Request, Status};
use serde_json::json;

use crate::support::{
    Db, Duel, Rig, User, assert_refused, on_each_database, process::succeed, soon, take_turn,
    until_over,
};

on_each_database!(
    a_guest_who_registers_keeps_their_history,
    a_revoked_token_ends_its_connection,
    an_admin_aborts_mutes_and_bans,
    names_are_kept_as_typed_or_refused,
);

async fn log_in(rig: &Rig, name: &str, password: &str) -> Result<Client, ClientError> {
    let client = rig.stranger().await;
    client.request(Request::LogIn { name: name.into(), password: password.into() }).await?;
    Ok(client)
}

async fn end_of(client: &Client) -> Option<Reason> {
    loop {
        if let Err(end) = soon(client.notice()).await {
            return end.reason();
        }
    }
}

async fn new_bot(rig: &Rig, owner: &User) -> (u64, String, Client) {
    let made = owner.request(Request::CreateToken { bot: "Mason".into() }).await;
    let Ok(Reply::Token { token, secret }) = made else { panic!("{made:?}") };
    let bot = Client::connect(&rig.address(), rig.trust()).await.unwrap();
    let account =
        bot.sign_in(&secret, Some(BotModel { name: "m".into(), version: "1".into() })).await;
    assert_eq!(account.unwrap().player.kind, PlayerKind::Bot);
    (token.id, secret, bot)
}

async fn a_guest_who_registers_keeps_their_history(db: Db) {
    let rig = Rig::start(db).await;
    let Duel { id, users: [winner, loser], mut tables } = rig.duel().await;
    for table in &mut tables {
        take_turn(table).await;
    }
    tables[1].leave().await.unwrap();

    winner.register("Ébène").await;

    let (_, profile) = rig.get(&format!("/api/players/{}", winner.id), None).await;
    assert_eq!(profile["player"], json!({"id": winner.id, "name": "Ébène", "kind": "member"}));
    assert_eq!(profile["ratings"][0]["wins"], 1);
    assert_eq!(
        rig.get(&format!("/api/matches?player={}", winner.id), None).await.1[0]["id"],
        json!(id)
    );
    assert!(log_in(&rig, " éBÈNE", User::PASSWORD).await.is_ok());
    assert_refused(log_in(&rig, "Ébène", "not the password").await, Reason::BadCredentials);
    let register = |name: &str, password: &str| Request::Register {
        name: name.into(),
        password: password.into(),
    };
    assert_refused(loser.request(register("ébène", User::PASSWORD)).await, Reason::Taken);
    assert_refused(loser.request(register("Other", "short")).await, Reason::Invalid);

    let kept = json!([
        rig.db.rows("SELECT * FROM tokens").await,
        rig.db.rows("SELECT * FROM passwords").await
    ]);
    let kept = kept.to_string();
    assert!(
        kept.contains("$argon2id$")
            && !kept.contains(User::PASSWORD)
            && !kept.contains(&winner.token[4..])
    );
}

async fn a_revoked_token_ends_its_connection(db: Db) {
    let rig = Rig::start(db).await;
    let (owner, other) = (rig.guest("Owner").await, rig.guest("Other").await);
    assert_refused(
        owner.request(Request::CreateToken { bot: "Mason".into() }).await,
        Reason::Forbidden,
    );
    owner.register("Owner").await;
    let ((token, secret, bot), (_, _, twin)) =
        (new_bot(&rig, &owner).await, new_bot(&rig, &owner).await);
    assert_refused(other.request(Request::RevokeToken { token }).await, Reason::NotFound);

    owner.request(Request::RevokeToken { token }).await.unwrap();

    assert_eq!(end_of(&bot).await, Some(Reason::BadCredentials));
    assert_refused(rig.stranger().await.sign_in(&secret, None).await, Reason::BadCredentials);
    assert_eq!(twin.request(Request::Ping).await, Ok(Reply::Done));
    assert!(
        matches!(owner.request(Request::ListTokens).await, Ok(Reply::Tokens(left)) if left.len() == 1)
    );
    assert_eq!(rig.db.count("players WHERE name = 'Mason'").await, 1);
}

async fn an_admin_aborts_mutes_and_bans(db: Db) {
    let rig = Rig::start(db).await;
    let Duel { id: match_id, users: [rude, calm], mut tables } = rig.duel().await;
    rude.register("Rude").await;
    let (_, _, bot) = new_bot(&rig, &rude).await;
    let (password, _) = succeed(&rig.db, &["admin", "grant", "Warden"]).await;
    let admin = log_in(&rig, "Warden", password.trim()).await.unwrap();
    let (mute, ban) = (Request::Mute { player: rude.id, muted: true }, |banned| Request::Ban {
        player: rude.id,
        banned,
    });
    for request in [mute.clone(), ban(true), Request::Abort { match_id }] {
        assert_refused(calm.request(request).await, Reason::Forbidden);
    }

    admin.request(mute).await.unwrap();
    assert_refused(
        rude.request(Request::Say { match_id, text: "boo".into() }).await,
        Reason::Forbidden,
    );
    assert_refused(
        bot.request(Request::Tell { player: calm.id, text: "boo".into() }).await,
        Reason::Forbidden,
    );

    admin.request(Request::Abort { match_id }).await.unwrap();
    until_over(&mut tables[1]).await;
    assert_eq!((tables[1].info().status, rig.db.count("ratings").await), (Status::Aborted, 0));

    admin.request(ban(true)).await.unwrap();
    assert_eq!([end_of(&rude).await, end_of(&bot).await], [Some(Reason::Forbidden); 2]);
    assert_refused(log_in(&rig, "Rude", User::PASSWORD).await, Reason::Forbidden);
    admin.request(ban(false)).await.unwrap();
    assert!(log_in(&rig, "Rude", User::PASSWORD).await.is_ok());
}

async fn names_are_kept_as_typed_or_refused(db: Db) {
    let rig = Rig::start(db).await;
    for name in ["<img src=x onerror=alert(1)>", "'; drop table players; --", "👩‍👩‍👧 $1 ?", "مرحبا x"]
    {
        let id = rig.guest(name).await.id;
        let query: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let found = rig.get(&format!("/api/players?name={query}"), None).await.1;
        assert_eq!(found, json!([{"id": id, "name": name, "kind": "guest"}]));
    }
    let client = rig.stranger().await;
    for name in ["nul\0", "two\nlines", " ", &"long".repeat(13)] {
        assert_refused(client.sign_up(name, None).await, Reason::Invalid);
        let model = BotModel { name: name.into(), version: "1".into() };
        assert_refused(client.sign_up("Bot", Some(model)).await, Reason::Invalid);
    }
    assert_eq!(rig.get("/api/players?name=a%00", None).await.0, 400);
}

#[tokio::test]
async fn a_password_reset_from_the_command_line_signs_the_member_out() {
    let rig = Rig::start(Db::sqlite()).await;
    let member = rig.guest("Forgetful").await;
    member.register("Forgetful").await;

    let (password, _) = succeed(&rig.db, &["admin", "reset-password", "forgetful"]).await;

    assert_eq!(end_of(&member).await, Some(Reason::BadCredentials));
    assert_refused(log_in(&rig, "Forgetful", User::PASSWORD).await, Reason::BadCredentials);
    let here = log_in(&rig, "Forgetful", password.trim()).await.unwrap();
    let elsewhere = log_in(&rig, "Forgetful", password.trim()).await.unwrap();
    here.request(Request::ChangePassword {
        old: password.trim().into(),
        new: User::PASSWORD.into(),
    })
    .await
    .unwrap();
    assert_eq!(end_of(&elsewhere).await, Some(Reason::BadCredentials));
    assert_eq!(here.request(Request::LogOut).await, Ok(Reply::Done));
    assert_eq!(end_of(&here).await, Some(Reason::BadCredentials));
}

#[tokio::test]
async fn guessing_passwords_is_cut_short() {
    let rig = Rig::with(Db::sqlite(), |config| {
        config.limits.passwords_per_minute = 3.try_into().unwrap()
    })
    .await;
    rig.guest("Target").await.register("Target").await;
    for _ in 0..2 {
        assert_refused(log_in(&rig, "Target", "a wrong guess").await, Reason::BadCredentials);
    }
    assert_refused(log_in(&rig, "Target", User::PASSWORD).await, Reason::Limit);
}

#[tokio::test]
async fn a_host_can_close_each_door() {
    let close = |config: &mut bastide_server::Config| {
        (config.accounts.guests, config.accounts.registration, config.accounts.bots) =
            (false, false, false);
    };
    let rig = Rig::with(Db::sqlite(), close).await;
    let client = rig.stranger().await;
    assert_refused(client.sign_up("Guest", None).await, Reason::Forbidden);
    let model = BotModel { name: "m".into(), version: "1".into() };
    assert_refused(client.sign_up("Bot", Some(model)).await, Reason::Forbidden);
    let register = Request::Register { name: "Member".into(), password: User::PASSWORD.into() };
    assert_refused(client.request(register).await, Reason::Forbidden);

    let (password, _) = succeed(&rig.db, &["admin", "add", "Invited"]).await;
    assert!(log_in(&rig, "Invited", password.trim()).await.is_ok());
}
