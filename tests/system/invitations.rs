//! The life cycle of invitations, challenges and rematches.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{
    InvitationKind, InvitationState, InvitationStatus, MatchId, MatchSpec, PlayerId, Reason, Reply,
    Request, Seed, Status,
};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Db, Rig, User, assert_refused, on_each_database, take_turn, web::Script};

on_each_database!(
    both_sides_agree_whatever_they_do_and_nobody_loses_unseen,
    a_slow_games_invitation_outlasts_a_quick_ones,
);

fn duel(turn_ms: u32) -> MatchSpec {
    let mut spec = MatchSpec::new("carcassonne", 2);
    spec.turn_ms = Some(turn_ms);
    spec
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Challenge,
    InviteBoth,
    Rematch,
    Accept,
    AcceptAsItIsCancelled,
    Decline,
    Dismiss,
    Cancel,
    Abort,
    Play,
}

/// Three people, and what they have been told so far.
#[derive(Default)]
struct World {
    users: Vec<User>,
    matches: Vec<MatchId>,
    /// Who has followed a match, or has taken a seat by which it may have started.
    seen: HashSet<(PlayerId, MatchId)>,
    invitations: BTreeMap<u64, InvitationStatus>,
}

impl World {
    /// Acts on the match or the invitation that is `back` from the latest. Many requests then come too
    /// late, and must change nothing. `first` and `second` are two of the users.
    async fn act(&mut self, action: Action, [first, second]: [usize; 2], back: usize) {
        let (user, player) = (&self.users[first], self.users[second].id);
        let of = |id| self.users.iter().find(|it| it.id == id).unwrap();
        let invitation = self.invitations.values().nth_back(back).cloned();
        let earlier = self.matches.iter().nth_back(back).copied();
        match (action, invitation, earlier) {
            (Action::Challenge, ..) => {
                self.matches.push(user.made(Request::Challenge { player, spec: duel(100) }).await)
            }
            (Action::InviteBoth, ..) => {
                let (match_id, _) = user.create(duel(100)).await.unwrap();
                self.matches.push(match_id);
                user.join(match_id, None, None).await.unwrap();
                for player in self.users.iter().map(|it| it.id) {
                    user.request(Request::Invite { match_id, player, seat: None }).await.unwrap();
                }
            }
            (Action::Rematch, _, Some(match_id)) => {
                let asked = user.request(Request::Rematch { match_id }).await;
                let Ok(Reply::Created { match_id, .. }) = asked else { return };
                match self.matches.contains(&match_id) {
                    true => drop(self.seen.insert((user.id, match_id))),
                    false => self.matches.push(match_id),
                }
            }
            (Action::Accept | Action::AcceptAsItIsCancelled, Some(it), _) => {
                let (to, asked) = (of(it.to.id), it.invitation);
                let cancel = async {
                    if action != Action::Accept {
                        let _ = of(it.from.id).request(Request::Cancel { invitation: it.id }).await;
                    }
                };
                if tokio::join!(to.join(asked.match_id, asked.seat, asked.code), cancel).0.is_ok() {
                    self.seen.insert((to.id, asked.match_id));
                }
            }
            (Action::Decline, Some(it), _) => {
                drop(of(it.to.id).request(Request::Decline { invitation: it.id }).await)
            }
            (Action::Dismiss, Some(it), _) => {
                of(it.to.id).request(Request::Dismiss { letter: it.id }).await.unwrap();
            }
            (Action::Cancel, Some(it), _) => {
                drop(of(it.from.id).request(Request::Cancel { invitation: it.id }).await)
            }
            (Action::Abort, _, Some(match_id)) => {
                drop(user.request(Request::Abort { match_id }).await)
            }
            (Action::Play, ..) => {
                let matches = user.overview().await.matches;
                let Some(info) = matches.iter().find(|it| it.status == Status::Running) else {
                    return;
                };
                let seat = info.seats.iter().find(|it| it.player.id == user.id).unwrap().seat;
                self.seen.insert((user.id, info.id));
                let mut table =
                    user.follow::<Carcassonne>(info.id, Some(seat), None).await.unwrap();
                // The clocks end it, and a move makes it count for the ratings.
                while table.info().paused.is_none() && table.next().await.unwrap().is_some() {
                    if table.turn().is_some() {
                        let _ = table
                            .propose(Some(table.replica().view().unwrap().legal()[0]), None)
                            .await;
                        break;
                    }
                }
            }
            _ => {}
        }
    }

    /// Both sides are told the same, an answer never changes, and it fits the match.
    async fn check(&mut self, rig: &Rig) {
        let told = join_all(self.users.iter().map(User::overview)).await;
        for it in told.iter().flat_map(|overview| &overview.invitations) {
            for (user, overview) in self.users.iter().zip(&told) {
                let is_party = [it.from.id, it.to.id].contains(&user.id);
                assert_eq!(overview.invitations.contains(it), is_party, "{it:?}");
            }
            let earlier = self.invitations.insert(it.id, it.clone()).map(|it| it.state);
            assert!([None, Some(InvitationState::Offered), Some(it.state)].contains(&earlier));
        }
        let wrong = "letters l JOIN matches m ON m.id = l.match_id
            LEFT JOIN seats s ON s.match_id = m.id AND s.player_id = l.to_id
            WHERE (answer IS NULL AND (m.status <> 'waiting' OR s.seat IS NOT NULL))
                OR (answer = 'accepted' AND s.seat IS NULL)";
        assert_eq!(rig.db.count(wrong).await, 0);
    }

    async fn come_back(&mut self, rig: &Rig) {
        for user in &mut self.users {
            *user = rig.again(user).await;
            user.set_patience(Duration::from_secs(60));
        }
    }
}

/// `SEED=N` tries another sequence.
async fn both_sides_agree_whatever_they_do_and_nobody_loses_unseen(db: Db) {
    use Action::*;
    let mut rig = Rig::with(db, |config| {
        (config.matches.resume_grace_ms, config.cluster.lease_ms) = (0, 1500);
    })
    .await;
    let seed = std::env::var("SEED").map_or(1, |it| it.parse().unwrap());
    println!("seed {seed}");
    let users = vec![rig.guest("Ada").await, rig.guest("Bo").await, rig.guest("Cy").await];
    let (mut world, mut dice) =
        (World { users, ..World::default() }, Seed::from_number(seed).dice(0));
    let all = [
        Challenge,
        InviteBoth,
        Rematch,
        Accept,
        AcceptAsItIsCancelled,
        Decline,
        Dismiss,
        Cancel,
        Abort,
        Play,
    ];
    // So that every seed has each answer, a lost match, and one that its creator never sees.
    let opening = [Challenge, Decline, Challenge, Cancel, Challenge, Accept, Play];
    let ending = [Challenge, Accept, Challenge];
    for (round, scripted) in [&opening[..], &[], &ending].into_iter().enumerate() {
        let mut random = |_| {
            let first = dice.below(3) as usize;
            let users = [first, (first + 1 + dice.below(2) as usize) % 3];
            (*dice.pick(&all).unwrap(), users, dice.below(3) as usize)
        };
        let random = Vec::from_iter((0..20).map(&mut random));
        for (action, users, back) in
            random.into_iter().chain(scripted.iter().map(|&it| (it, [0, 1], 0)))
        {
            world.act(action, users, back).await;
            world.check(&rig).await;
        }
        if round == 2 {
            (rig.config.matches.waiting_ms, rig.config.matches.arrival_ms) = (0, 1000);
        }
        rig = if round == 1 { rig.crash().await } else { rig.restart(async |_| {}).await };
        world.come_back(&rig).await;
    }
    rig.db.await_count("matches WHERE ended_at IS NULL", 0).await;
    world.check(&rig).await;

    let states = Vec::from_iter(world.invitations.values().map(|it| it.state));
    use InvitationState::{Accepted, Cancelled, Declined, Expired, Offered};
    assert!([Accepted, Declined, Cancelled, Expired].iter().all(|it| states.contains(it)));
    assert!(!states.contains(&Offered));
    let sql = "SELECT player_id, match_id FROM seats s WHERE rank > 1 OR retired IS NOT NULL
        OR EXISTS (SELECT 1 FROM commands c WHERE c.match_id = s.match_id AND c.seat = s.seat AND timeout)";
    let losers: Vec<(PlayerId, MatchId)> = serde_json::from_value(rig.db.rows(sql).await).unwrap();
    assert!(
        !losers.is_empty(),
        "{}",
        rig.db.rows("SELECT id, status, abort_reason FROM matches").await
    );
    let unseen = Vec::from_iter(losers.iter().filter(|it| !world.seen.contains(it)));
    let all = "SELECT m.id, status, abort_reason, unrated, player_id, rank, retired, awaited
        FROM matches m JOIN seats s ON s.match_id = m.id WHERE seed_hash IS NOT NULL";
    assert!(unseen.is_empty(), "{unseen:?} in {}", rig.db.rows(all).await);
    assert!(rig.db.count("matches WHERE abort_reason LIKE '%never came'").await > 0);
}

async fn a_slow_games_invitation_outlasts_a_quick_ones(db: Db) {
    let rig = Rig::with(db, |config| config.matches.waiting_ms = 1500).await;
    let (ada, bo) = (rig.guest("Ada").await, rig.guest("Bo").await);
    for turn_ms in [86_400_000, 60_000] {
        ada.made(Request::Challenge { player: bo.id, spec: duel(turn_ms) }).await;
    }
    rig.db.await_count("matches WHERE status = 'aborted'", 1).await;
    let all = bo.overview().await.invitations;
    assert!(all.iter().map(|it| it.state).eq([InvitationState::Expired, InvitationState::Offered]));
    assert!(all[1].expires_at_ms.unwrap() > all[1].sent_at_ms + 13 * 86_400_000);
}

#[tokio::test]
async fn a_declined_rematch_is_called_off_and_its_sender_is_told_at_once() {
    let rig = Rig::start(Db::sqlite()).await;
    let duel = rig.duel().await;
    duel.tables[0].leave().await.unwrap();
    let [ada, bo] = &duel.users;
    let sequel = ada.made(Request::Rematch { match_id: duel.id }).await;
    let mut page = Script::connect(&rig).await;
    page.ask(json!({"sign_in": {"token": ada.token}})).await.unwrap();
    page.ask(json!("overview")).await.unwrap();

    let offer = bo.overview().await.invitations.remove(0);
    assert_eq!((offer.kind, offer.invitation.match_id), (InvitationKind::Rematch, sequel));
    let decline = Request::Decline { invitation: offer.id };
    assert_refused(ada.request(decline.clone()).await, Reason::NotFound);
    bo.request(decline).await.unwrap();
    page.wait_for("changed").await;
    let told = &page.ask(json!("overview")).await.unwrap()["overview"];
    assert_eq!(
        (&told["invitations"][0]["state"], &told["matches"]),
        (&json!("declined"), &json!([]))
    );
    assert_refused(ada.request(Request::Cancel { invitation: offer.id }).await, Reason::Taken);
}

#[tokio::test]
async fn a_bot_is_challenged_only_at_what_it_offers() {
    let rig = Rig::start(Db::sqlite()).await;
    let (ada, bot) = (rig.guest("Ada").await, rig.bot("Rider").await);
    let challenge = Request::Challenge { player: bot.id, spec: duel(60_000) };
    assert_refused(ada.request(challenge.clone()).await, Reason::Invalid);
    bot.request(Request::Offer { game: "motocross".into() }).await.unwrap();
    assert_refused(ada.request(challenge.clone()).await, Reason::Invalid);
    assert_eq!(rig.db.count("matches").await, 0);
    let (match_id, _) = ada.create(duel(60_000)).await.unwrap();
    let invite = Request::Invite { match_id, player: bot.id, seat: None };
    assert_refused(ada.request(invite).await, Reason::Invalid);
    bot.request(Request::Offer { game: "carcassonne".into() }).await.unwrap();
    ada.made(challenge).await;
}

#[tokio::test]
async fn a_turn_outdates_the_overview_only_of_a_page_that_does_not_follow_the_match() {
    let rig = Rig::start(Db::sqlite()).await;
    let mut duel = rig.duel().await;
    take_turn(&mut duel.tables[0]).await;
    let [mut lobby, mut board] = [Script::connect(&rig).await, Script::connect(&rig).await];
    for page in [&mut lobby, &mut board] {
        page.ask(json!({"sign_in": {"token": duel.users[0].token}})).await.unwrap();
        page.ask(json!("overview")).await.unwrap();
    }
    board.ask(json!({"follow": {"match_id": duel.id, "seat": 0}})).await.unwrap();

    take_turn(&mut duel.tables[1]).await;
    lobby.wait_for("changed").await;
    assert_eq!(board.wait_for("update").await["clocks"][0]["seat"], 0);
    board.ask(json!("ping")).await.unwrap();
    assert!(board.heard.iter().all(|message| message.get("changed").is_none()));
}
