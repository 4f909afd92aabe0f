//! The life cycle of invitations, challenges and rematches.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use bastide_carcassonne::Carcassonne;
use bastide_protocol::{
    Dice, InvitationKind, InvitationState, InvitationStatus, MatchId, MatchSpec, PlayerId, Reason,
    Reply, Request, Seed, Status,
};
use serde_json::json;

use crate::support::{Db, Rig, User, assert_refused, on_each_database, web::Script};

on_each_database!(
    both_sides_agree_whatever_they_do_and_nobody_loses_unseen,
    a_slow_games_invitation_outlasts_a_quick_ones,
);

fn duel(turn_ms: u32) -> MatchSpec {
    let mut spec = MatchSpec::new("carcassonne", 2);
    spec.turn_ms = Some(turn_ms);
    spec
}

/// Three people who do things at random, on a server that is restarted at random.
struct World {
    users: Vec<User>,
    dice: Dice,
    matches: Vec<MatchId>,
    /// Who has followed a match, or has taken a seat by which it may have started.
    seen: HashSet<(PlayerId, MatchId)>,
    states: HashMap<u64, InvitationStatus>,
}

impl World {
    fn pick<T: Clone>(&mut self, from: &[T]) -> Option<T> {
        self.dice.pick(from).cloned()
    }

    /// Many requests come too late or are not allowed. Those must change nothing.
    async fn step(&mut self) {
        let (first, action) = (self.dice.below(3) as usize, self.dice.below(12));
        let second = (first + 1 + self.dice.below(2) as usize) % 3;
        let overview = self.users[first].overview().await;
        let own = self.users[first].id;
        let latest = &overview.invitations[..overview.invitations.len().min(3)];
        let (invitation, playing) = (self.pick(latest), self.pick(&overview.matches));
        let earlier = self.pick(&self.matches.clone());
        let (user, player) = (&self.users[first], self.users[second].id);
        let of = |id| self.users.iter().find(|it| it.id == id).unwrap();
        let mut ask = async |request| {
            if let Ok(Reply::Created { match_id, .. }) = user.request(request).await {
                self.matches.push(match_id);
            }
        };
        match (action, invitation, playing, earlier) {
            (0 | 1, ..) => ask(Request::Challenge { player, spec: duel(100) }).await,
            (2, ..) => {
                let (match_id, _) = user.create(duel(100)).await.unwrap();
                self.matches.push(match_id);
                let _ = user.join(match_id, None, None).await;
                for other in self.users.iter().filter(|it| it.id != own) {
                    let _ = user
                        .request(Request::Invite { match_id, player: other.id, seat: None })
                        .await;
                }
            }
            (3, _, _, Some(match_id)) => ask(Request::Rematch { match_id }).await,
            (4, Some(it), ..) => ask(Request::Decline { invitation: it.id }).await,
            (5, Some(it), ..) => ask(Request::Cancel { invitation: it.id }).await,
            (6, Some(it), ..) => ask(Request::Dismiss { letter: it.id }).await,
            (7..=9, Some(it), ..) => {
                let (to, asked) = (of(it.to.id), it.invitation);
                let cancel = async {
                    if action == 9 {
                        let _ = of(it.from.id).request(Request::Cancel { invitation: it.id }).await;
                    }
                };
                if tokio::join!(to.join(asked.match_id, asked.seat, asked.code), cancel).0.is_ok() {
                    self.seen.insert((to.id, asked.match_id));
                }
            }
            (_, _, Some(info), _) if info.status == Status::Running => {
                let seat = info.seats.iter().find(|it| it.player.id == own).unwrap().seat;
                self.seen.insert((own, info.id));
                let mut table =
                    user.follow::<Carcassonne>(info.id, Some(seat), None).await.unwrap();
                if table.turn().is_some() {
                    let _ =
                        table.propose(Some(table.replica().view().unwrap().legal()[0]), None).await;
                }
            }
            (_, _, Some(info), _) => ask(Request::Abort { match_id: info.id }).await,
            _ => {}
        }
        // Whoever completes a rematch is told so by the reply.
        if action == 3
            && let Some(&id) = self.matches.last()
        {
            let info = user.overview().await.matches.into_iter().find(|it| it.id == id);
            self.seen.extend(info.filter(|it| it.creator != own).map(|_| (own, id)));
        }
    }

    async fn check(&mut self) {
        // Time alone ends invitations, so the sides are compared over a moment in which none ended.
        let mut told = Vec::new();
        loop {
            let earlier = std::mem::take(&mut told);
            for user in &self.users {
                let all = user.overview().await.invitations.into_iter();
                told.push((user.id, HashMap::<_, _>::from_iter(all.map(|it| (it.id, it)))));
            }
            if told == earlier {
                break;
            }
        }
        for it in told.iter().flat_map(|(_, all)| all.values()) {
            for (_, all) in told.iter().filter(|(id, _)| [it.from.id, it.to.id].contains(id)) {
                assert_eq!(all.get(&it.id), Some(it));
            }
            let earlier = self.states.insert(it.id, it.clone()).map(|it| it.state);
            assert!(
                [None, Some(InvitationState::Offered), Some(it.state)].contains(&earlier),
                "{it:?}"
            );
        }
    }
}

async fn both_sides_agree_whatever_they_do_and_nobody_loses_unseen(db: Db) {
    let mut rig = Rig::with(db, |config| {
        (config.matches.waiting_ms, config.matches.arrival_ms) = (1500, 1500);
        (config.matches.resume_grace_ms, config.cluster.lease_ms) = (0, 1500);
        config.limits.messages_per_minute = 10_000.try_into().unwrap();
    })
    .await;
    let seed = std::env::var("SEED").map_or(1, |it| it.parse().unwrap());
    let users = vec![rig.guest("Ada").await, rig.guest("Bo").await, rig.guest("Cy").await];
    let (matches, seen, states) = Default::default();
    let mut world = World { users, dice: Seed::from_number(seed).dice(0), matches, seen, states };
    for round in 0..4 {
        for _ in 0..35 {
            world.step().await;
            world.check().await;
            let wrong = "letters l JOIN matches m ON m.id = l.match_id
                LEFT JOIN seats s ON s.match_id = m.id AND s.player_id = l.to_id
                WHERE (answer IS NULL AND (m.status <> 'waiting' OR s.seat IS NOT NULL))
                    OR (answer = 'accepted' AND s.seat IS NULL)";
            assert_eq!(rig.db.count(wrong).await, 0, "seed {seed}");
        }
        rig = if round == 1 { rig.crash().await } else { rig.restart(async |_| {}).await };
        for user in &mut world.users {
            user.close().await;
            *user = rig.again(user).await;
            user.set_patience(Duration::from_secs(60));
        }
    }
    rig.db.await_count("matches WHERE ended_at IS NULL", 0).await;
    world.check().await;

    let states = Vec::from_iter(world.states.values().map(|it| it.state));
    use InvitationState::{Accepted, Cancelled, Declined, Expired, Offered};
    assert!(
        [Accepted, Declined, Cancelled, Expired].iter().all(|it| states.contains(it)),
        "{states:?}"
    );
    assert!(!states.contains(&Offered));
    let sql = "SELECT player_id, match_id FROM seats s WHERE rank > 1 OR retired IS NOT NULL
        OR EXISTS (SELECT 1 FROM commands c WHERE c.match_id = s.match_id AND c.seat = s.seat AND timeout)";
    let losers: Vec<(PlayerId, MatchId)> = serde_json::from_value(rig.db.rows(sql).await).unwrap();
    assert!(!losers.is_empty() && losers.iter().all(|it| world.seen.contains(it)), "seed {seed}");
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
