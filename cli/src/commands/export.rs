//! `bastide export`.

use anyhow::{Context, Result, ensure};
use bastide_bots::Exec;
use bastide_netcode::Reel;
use bastide_protocol::{Game, MatchId, MatchInfo, Seat, Seed};
use bastide_server::{Archive, MatchLog};
use serde_json::{Map, Value, json};

use crate::{
    games::{self, Offered, with_game},
    output,
    place::Place,
};

#[derive(clap::Args)]
pub struct Args {
    /// The ids of matches. Each record is one line
    #[arg(value_name = "MATCH", required = true)]
    matches: Vec<MatchId>,
    /// Print what this seat, counted from 0, knew and did at each decision, and how it fared
    #[arg(long, value_name = "N")]
    seat: Option<u32>,
    /// Accepted for scripts' sake: a record is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

/// A stored match, without its movement.
pub struct Stored<G: Game> {
    pub info: MatchInfo,
    /// With its scenery in them.
    pub options: G::Options,
    pub log: MatchLog<G::Event>,
}

impl<G: Offered> Stored<G> {
    pub async fn read(archive: &Archive, info: MatchInfo) -> Result<Self> {
        let mut options = info.options.read()?;
        if let Some(hash) = info.scenery {
            let scenery = archive.scenery(hash).await?.context("its scenery is missing")?;
            G::furnish(&mut options, &scenery)?;
        }
        let log = archive.log(info.id).await?;
        Ok(Self { info, options, log })
    }

    pub fn events(&self) -> impl Iterator<Item = &G::Event> {
        self.log.entries.iter().filter_map(|entry| entry.body.event())
    }

    /// The game before its first event. Until the match is over its seed is a secret, and another
    /// stands in for it.
    pub fn opening(&self) -> Result<G> {
        let seed = self.log.seed.map_or([0; 32], |seed| seed.0);
        Ok(G::new(&self.options, self.info.size, &Seed::from_bytes(seed))?)
    }

    /// What a spectator knows after the last event.
    pub fn view(&self) -> Result<G::View> {
        let mut view = self.opening()?.view(None);
        self.events().try_for_each(|event| G::observe(&mut view, event))?;
        Ok(view)
    }

    /// Who had a seat, and how they did by the last [`view`](Self::view).
    pub fn seat_outcome(&self, view: &G::View, seat: Seat) -> Result<Map<String, Value>> {
        let it = self.info.occupant(seat).with_context(|| format!("it has no seat {seat}"))?;
        let mut fields: Map<_, _> = serde_json::from_value(json!({
            "seat": seat, "player": it.player.name, "bot": it.bot, "score": it.score,
            "rank": it.rank, "retired": it.retired,
        }))?;
        fields.extend(G::outcome(view, seat, it.score.unwrap_or_default()).1);
        Ok(fields)
    }

    /// The lines are those that an `exec:` bot is sent, each decision with its answer.
    fn print_seat(&self, reel: &Reel, seat: Seat) -> Result<()> {
        let info = &self.info;
        ensure!(info.status.is_over(), "it is not over");
        let mut end =
            Map::from_iter([("type".into(), "end".into()), ("status".into(), json!(info.status))]);
        end.extend(self.seat_outcome(&self.view()?, seat)?);
        output::line(Exec::greeting(info, seat))?;
        G::decisions(self, reel, seat, |line| Ok(output::line(line)?))?;
        Ok(output::line(Value::Object(end))?)
    }
}

async fn export<G: Offered>(archive: &Archive, info: MatchInfo, seat: Option<u32>) -> Result<()> {
    let stored = Stored::<G>::read(archive, info).await?;
    let is_hidden = G::is_secret(&stored.options) && !stored.info.status.is_over();
    ensure!(!is_hidden, "it is played under fog, and can be read once it is over");
    match seat {
        Some(seat) => stored.print_seat(&archive.reel(stored.info.id).await?, Seat(seat)),
        None => Ok(output::line(G::record(&stored)?)?),
    }
}

pub async fn run(args: Args, place: Place) -> Result<()> {
    let database = place.database()?;
    let archive = Archive::open(&database).await?;
    for id in args.matches {
        let info = archive
            .info(id)
            .await?
            .with_context(|| format!("there is no match {id} in {database}"))?;
        ensure!(info.seed_hash.is_some(), "match {id} has not started, and so has no record");
        with_game!(games::named(&info.game)?, G => export::<G>(&archive, info, args.seat).await)
            .with_context(|| format!("match {id}"))?;
    }
    archive.close().await;
    Ok(())
}
