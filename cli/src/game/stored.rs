//! Reads a stored match, and prints it for `export`.

use anyhow::{Context, Result, ensure};
use bastide_bots::Exec;
use bastide_netcode::{RealTime, Reel};
use bastide_protocol::{Body, Game, MatchInfo, Seat, Seed, Snapshot};
use bastide_store::{MatchLog, Store};
use serde_json::{Value, json};

use super::rules::{Hooks, with_fields};
use crate::output;

pub type PrintDecisions<G> = fn(&StoredMatch<G>, &Reel, Seat) -> Result<()>;

/// A stored match, without its movement.
pub struct StoredMatch<G: Game> {
    /// Its seats, status and options as sent.
    pub info: MatchInfo,
    /// Its options, with its scenery in them.
    pub options: G::Options,
    /// Its public entries, and its seed.
    pub log: MatchLog<G::Event>,
    snapshot: Option<Snapshot>,
}

impl<G: Game> StoredMatch<G> {
    /// Reads the match that `info` describes.
    pub async fn read(store: &Store, info: MatchInfo) -> Result<Self> {
        let mut options = info.options.read()?;
        if let Some(hash) = info.scenery {
            let scenery = store.scenery(hash).await?.context("its scenery is missing")?;
            G::furnish(&mut options, &scenery)?;
        }
        let (log, snapshot) = (store.public_log(info.id).await?, store.snapshot(info.id).await?);
        Ok(Self { info, options, log, snapshot })
    }

    /// Its public events, in order.
    pub fn events(&self) -> impl Iterator<Item = &G::Event> {
        self.log.entries.iter().filter_map(|entry| entry.body.event())
    }

    /// Until the match is over its seed is a secret, and another stands in for it.
    fn seed(&self) -> Seed {
        Seed::from_bytes(self.log.seed.map_or([0; 32], |seed| seed.0))
    }

    /// The game before its first event, as this release would set it up.
    fn opening(&self) -> Result<G> {
        Ok(G::new(&self.options, self.info.size, &self.seed())?)
    }

    /// What a spectator knew when the match was last saved. It has whatever the release that played
    /// the match set up without logging it.
    pub fn saved_view(&self) -> Result<G::View> {
        let Some(snapshot) = &self.snapshot else { return self.view() };
        Ok(snapshot.restore::<G>(&self.options, &self.seed())?.view(None))
    }

    /// What a spectator knows before the first event.
    pub fn first_view(&self) -> Result<G::View> {
        Ok(self.opening()?.view(None))
    }

    /// What a spectator knows after the last event.
    pub fn view(&self) -> Result<G::View> {
        let mut view = self.first_view()?;
        self.events().try_for_each(|event| G::observe(&mut view, event))?;
        Ok(view)
    }

    pub(super) async fn export(
        self,
        hooks: &Hooks<G>,
        from: &Store,
        seat: Option<Seat>,
    ) -> Result<()> {
        let info = &self.info;
        let is_hidden = G::is_secret(&self.options) && !info.status.is_over();
        ensure!(!is_hidden, "it is played under fog, and can be read once it is over");
        let Some(seat) = seat else {
            return output::line(hooks.record.map_or_else(|| self.record(hooks), |it| it(&self))?);
        };
        // The lines are those that an `exec:` bot is sent, each decision with its answer.
        ensure!(info.status.is_over(), "it is not over");
        let (reel, result) =
            (from.reel(info.id, None).await?, self.result(hooks, &self.view()?, seat)?);
        output::line(Exec::greeting(info, seat))?;
        (hooks.decisions)(&self, &reel, seat)?;
        output::line(with_fields(json!({"type": "end", "status": info.status}), &result))
    }

    /// Who had a seat, and how they did by the last view.
    fn result(&self, hooks: &Hooks<G>, view: &G::View, seat: Seat) -> Result<Value> {
        let it = self.info.occupant(seat).with_context(|| format!("it has no seat {seat}"))?;
        let result = json!({
            "seat": seat, "player": it.player.name, "bot": it.bot, "score": it.score,
            "rank": it.rank, "retired": it.retired,
        });
        Ok(with_fields(result, &(hooks.outcome)(view, seat, it.score.unwrap_or_default()).1))
    }

    fn record(&self, hooks: &Hooks<G>) -> Result<String> {
        let (info, view) = (&self.info, self.view()?);
        let seats = info.seats.iter().map(|it| self.result(hooks, &view, it.seat));
        let record = json!({
            "version": 1, "match": info.id, "game": info.game, "status": info.status,
            "options": info.options, "scenery": info.scenery,
            "seats": seats.collect::<Result<Vec<_>>>()?, "events": Vec::from_iter(self.events()),
        });
        Ok(record.to_string())
    }

    /// Prints each turn of a seat: its view, its legal commands and its choice, or that it was lost.
    pub(super) fn print_turns(&self, _: &Reel, own: Seat) -> Result<()> {
        let (mut game, mut number, mut is_out) = (self.opening()?, 0, false);
        for entry in &self.log.entries {
            // The public log lacks what chance gave to one seat alone.
            while let Some(secret) = game.chance().filter(|it| !G::audience(it).includes(None)) {
                game.apply(&secret)?;
            }
            number += u32::from(matches!(entry.body, Body::Moved { .. }));
            is_out |= matches!(entry.body, Body::Retired { seat, .. } if seat == own);
            if let Body::Moved { seat, ref event, timeout } = entry.body
                && seat == own
                && !is_out
            {
                let (view, logged) = (game.view(Some(seat)), json!(event));
                let legal = G::legal(&view, seat);
                let is_made = |it: &&_| game.decide(seat, it).is_ok_and(|it| json!(it) == logged);
                let made = G::usual_command(&view, event);
                let made = made.as_ref().or_else(|| legal.iter().find(is_made));
                output::line(match timeout {
                    false => {
                        json!({"type": "turn", "move": number, "view": view, "legal": legal, "command": made})
                    }
                    true => {
                        json!({"type": "lost_turn", "move": number, "view": view, "legal": legal})
                    }
                })?;
            }
            entry.body.event().map_or(Ok(()), |event| game.apply(event))?;
        }
        Ok(())
    }
}

/// Prints each input of a seat in a real-time match.
pub fn print_inputs<G: RealTime>(reel: &Reel, seat: Seat) -> Result<()> {
    reel.inputs(seat)?.into_iter().try_for_each(|(tick, controls)| {
        output::line(json!({"type": "tick", "tick": tick, "input": G::input(controls)}))
    })
}
