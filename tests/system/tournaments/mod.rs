//! Tournaments and ladders.

mod command_line;
mod entering;
mod failures;
mod systems;

use std::time::Duration;

use bastide_bots::{Contestant, Entry, Random, compete};
use bastide_carcassonne::Carcassonne;
use bastide_client::{Client, ClientError, Notice};
use bastide_protocol::{
    MatchId, Request, Seat, Seed,
    tournament::{TournamentInfo, TournamentNews, TournamentOrder},
};
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use crate::support::{Db, Rig, User, notice, soon};

/// A tournament, and its organiser.
struct Event {
    organiser: User,
    id: String,
    code: Option<String>,
}

impl Event {
    /// A Swiss of Carcassonne without rests, unless `fields` say otherwise.
    async fn by(organiser: User, fields: Value) -> Self {
        let mut spec =
            json!({"title": "Cup", "game": "carcassonne", "system": "swiss", "rest_s": 0});
        spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let made =
            organiser.create_tournament(serde_json::from_value(spec).unwrap(), None).await.unwrap();
        Self { organiser, id: made.id, code: made.code }
    }

    async fn on(rig: &Rig, fields: Value) -> Self {
        let organiser = rig.guest("Olga").await;
        organiser.register("Olga").await;
        Self::by(organiser, fields).await
    }

    async fn ask(
        &self,
        who: &Client,
        order: TournamentOrder,
    ) -> Result<TournamentInfo, ClientError> {
        who.tournament(&self.id, self.code.as_deref(), Some(order)).await
    }

    async fn order(&self, order: TournamentOrder) {
        self.ask(&self.organiser, order).await.unwrap();
    }

    async fn until(&self, done: impl Fn(&TournamentInfo) -> bool) -> TournamentInfo {
        soon(async {
            loop {
                match self.organiser.tournament(&self.id, None, None).await.unwrap() {
                    info if done(&info) => return info,
                    _ => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        })
        .await
    }

    /// Starts it once so many have entered.
    async fn start(&self, entrants: u32) {
        self.until(|it| it.entrants == entrants).await;
        self.order(TournamentOrder::Start).await;
    }

    /// Enters a bot that plays at random.
    fn play(&self, bot: &User) -> JoinHandle<Result<TournamentInfo, ClientError>> {
        play_at_random(bot, Entry::new(&self.id, self.code.clone()))
    }
}

fn play_at_random(bot: &Client, entry: Entry) -> JoinHandle<Result<TournamentInfo, ClientError>> {
    let (bot, make) =
        (bot.clone(), |_: &_| Ok(Contestant::bot(Random::new(&Seed::from_number(1)))));
    tokio::spawn(async move { compete::<Carcassonne>(&bot, &entry, make).await })
}

/// The next seat that a connection is called to, other than one in the match `known`.
async fn call(who: &Client, known: Option<MatchId>) -> (MatchId, Seat) {
    loop {
        if let Notice::Tournament { news: TournamentNews::Call(call), .. } = notice(who).await
            && Some(call.info.id) != known
        {
            return (call.info.id, call.seat);
        }
    }
}

async fn resign(who: &Client, (match_id, seat): (MatchId, Seat)) {
    who.request(Request::Resign { match_id, seat }).await.unwrap();
}

/// Each entrant's points equal those that its matches and byes give, and no pairing was played twice.
async fn assert_table_follows_from_matches(db: &Db) {
    let afresh = "SELECT e.entrant, CAST(2 * (SELECT count(*) FROM tournament_results r
                WHERE r.entrant = e.entrant AND r.match_id IS NULL AND r.outcome = 'unopposed')
            + (SELECT COALESCE(sum(CASE s.outcome WHEN 'won' THEN 2 WHEN 'drawn' THEN 1 ELSE 0 END), 0)
                FROM seats s JOIN tournament_matches USING (match_id) WHERE s.player_id = e.player_id) AS INTEGER)
        FROM tournament_entrants e ORDER BY 1";
    let table = "SELECT entrant, CAST(2 * points AS INTEGER) FROM tournament_standings ORDER BY 1";
    assert_eq!(db.rows(table).await, db.rows(afresh).await);
    let twice =
        "(SELECT 1 FROM tournament_matches JOIN matches ON id = match_id WHERE status <> 'aborted'
                  GROUP BY tournament, pairing HAVING count(*) > 1) twice";
    assert_eq!(db.count(twice).await, 0);
}
