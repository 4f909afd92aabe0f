//! Carcassonne on the command line.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bastide_bots::{
    Contestant, Exec, Random,
    carcassonne::{
        Greedy, Persona, Utility, Weights,
        search::{self, Budget, Search, Value},
    },
};
use bastide_carcassonne::{Carcassonne, record};
use bastide_netcode::Reel;
use bastide_protocol::{Body, Game, Seat};
use bastide_server::Builder;
use serde_json::json;

use super::Offered;
use crate::{
    export::Stored,
    model::{self, Model},
    place::read_text,
};

const WEIGHTS_BYTES: u64 = 64 * 1024;

fn budget(word: &str) -> Option<Budget> {
    let count = |unit| word.strip_suffix(unit)?.parse::<u32>().ok().map(u64::from);
    count("ms")
        .map(|ms| Budget::Time(Duration::from_millis(ms)))
        .or(count("nodes").map(Budget::Nodes))
}

/// `settings` are a budget, a file, both or neither.
fn searcher(spec: &str, settings: &str) -> Result<Model<Carcassonne>> {
    const HINT: &str = "after `search:` comes a budget such as 50ms or 5000nodes, a file from `bastide train carcassonne`, or both";
    let (first, rest) = settings.split_once(':').unwrap_or((settings, ""));
    let (budget, file) = budget(first).map_or((Budget::default(), settings), |it| (it, rest));
    let model = |name, value: Value| {
        Model::new(name, move |_| Ok(Contestant::bot(Search::new(value.clone(), budget))))
    };
    if file.is_empty() {
        return Ok(model(spec, Value::default()));
    }
    let (value, text) = model::load(file, HINT, Value::from_json)?;
    Ok(model("search:custom", value).told_apart_by(spec, text.as_bytes()))
}

impl Offered for Carcassonne {
    const HOUSE: &[(&str, &str)] = &[
        ("Easy bot", "utility:easy"),
        ("Medium bot", "utility:medium"),
        ("Hard bot", "utility:hard"),
        ("Expert bot", "search"),
    ];
    /// Each takes a core for 200 ms a move.
    const FEWER_SEATS: &[(&str, usize)] = &[("search", 16)];
    const HOUSE_SEATS: usize = 2000;
    const TYPES: &str = include_str!("../types/carcassonne.json");
    const MODELS: &str = "random, greedy, utility, utility:easy, utility:medium, utility:hard, utility:FILE, \
         search[:50ms|:5000nodes][:FILE], builder, farmer, invader, blocker";

    fn host(builder: Builder) -> Builder {
        builder.game::<Self>().review::<Self>(search::review)
    }

    fn exec(program: Exec) -> Contestant<Self> {
        Contestant::bot(program)
    }

    fn model(spec: &str) -> Result<Option<Model<Self>>> {
        if let Some(&(name, persona)) = Persona::NAMED.iter().find(|(name, _)| *name == spec) {
            return Ok(Some(Model::new(name, move |seed| {
                Ok(Contestant::bot(persona.player(seed)))
            })));
        }
        let utility = |name, weights: Weights| {
            Model::new(name, move |seed| Ok(Contestant::bot(Utility::new(weights, seed))))
        };
        Ok(Some(match spec.split_once(':').unwrap_or((spec, "")) {
            ("random", "") => Model::new(spec, |seed| Ok(Contestant::bot(Random::new(seed)))),
            ("greedy", "") => Model::new(spec, |seed| Ok(Contestant::bot(Greedy::new(seed)))),
            ("search", settings) => searcher(spec, settings)?,
            ("utility", "" | "hard") => utility(spec, Weights::hard()),
            ("utility", "medium") => utility(spec, Weights::medium()),
            ("utility", "easy") => utility(spec, Weights::easy()),
            ("utility", file) => {
                let text = read_text(Path::new(file), WEIGHTS_BYTES)
                    .context("after `utility:` comes easy, medium, hard or a file of weights")?;
                let weights = Weights::from_toml(&text).with_context(|| file.to_string())?;
                utility("utility:custom", weights).told_apart_by(spec, text.as_bytes())
            }
            _ => return Ok(None),
        }))
    }

    fn record(stored: &Stored<Self>) -> Result<String> {
        let (Stored { info, options, log, .. }, id) = (stored, stored.info.id.to_string());
        let events: Vec<_> = stored.events().cloned().collect();
        let record =
            record::from_events(&id, options, info.size, &events, info.seed_hash, log.seed)?;
        Ok(serde_json::to_string(&record)?)
    }

    fn decisions(
        stored: &Stored<Self>,
        _reel: &Reel,
        own: Seat,
        mut line: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let mut game = stored.opening()?;
        for entry in &stored.log.entries {
            if let Body::Moved { seat, ref event, timeout: false, .. } = entry.body
                && seat == own
            {
                let view = game.view(Some(seat));
                let legal = Self::legal(&view, seat);
                let made = legal.iter().find(|it| game.decide(seat, it).as_ref() == Ok(event));
                let turn = json!({"type": "turn", "view": view, "legal": legal, "command": made});
                line(turn.to_string())?;
            }
            entry.body.event().map_or(Ok(()), |event| game.apply(event))?;
        }
        Ok(())
    }
}
