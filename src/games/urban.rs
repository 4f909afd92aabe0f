//! Urban agents on the command line.

use std::{path::Path, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use bastide_bots::{
    Contestant, Exec,
    urban::{Imitation, Lair, Style, Urbanite},
};
use bastide_protocol::{
    Options, Seat, Seed, limits,
    motion::{RealTime, Reel},
};
use bastide_server::Builder;
use bastide_urban::{
    Map, Scenario, Urban, View,
    map::{Bounds, Omissions},
    scenario::Part,
};
use serde_json::{Value, json};

use super::{Offered, is_file};
use crate::{
    export::Stored,
    model::{self, Model},
    place::{read_bytes, read_text},
};

const MAP_BYTES: u64 = 1 << 30;
const SCENARIO_BYTES: u64 = 64 << 10;
/// How long bots play an open city that has no time limit, unless the user says 0 for none.
const ROAM_S: u32 = 300;

/// All monsters of a process are one pack.
static LAIR: LazyLock<Lair> = LazyLock::new(|| Lair::new(&Seed::from_number(0), u32::MAX));

/// A file's name without its folder and its endings.
fn label(file: &str) -> String {
    let stem = Path::new(file).file_prefix().unwrap_or_default().to_string_lossy();
    stem.chars().take(limits::NAME_CHARS).collect()
}

/// The map that a user names: a built-in town, a seed, or a file of any kind that can be imported.
pub fn map(name: &str, title: Option<&str>, bounds: Option<Bounds>) -> Result<Map> {
    map_with_omissions(name, title, bounds).map(|(map, _)| map)
}

/// That map, and what of its file is not on it.
pub fn map_with_omissions(
    name: &str,
    title: Option<&str>,
    bounds: Option<Bounds>,
) -> Result<(Map, Omissions)> {
    if !is_file(name, &Map::NAMES) {
        ensure!(bounds.is_none(), "only an OpenStreetMap extract can be cut to a box");
        return Ok((Map::named(name)?, Omissions::default()));
    }
    let bytes = read_bytes(Path::new(name), MAP_BYTES)?;
    Map::import_with_omissions(&bytes, title.unwrap_or(&label(name)), bounds)
        .with_context(|| name.to_string())
}

fn is_scenario_file(name: &str) -> bool {
    is_file(name, &Scenario::BUILT_IN.iter().map(|(name, _)| *name).collect::<Vec<_>>())
}

/// The scenario that a user names: a built-in one, or a file.
pub fn scenario(name: &str) -> Result<Scenario> {
    if !is_scenario_file(name) {
        return Ok(Scenario::named(name)?);
    }
    let text = read_text(Path::new(name), SCENARIO_BYTES)?;
    Scenario::from_toml(&text).with_context(|| name.to_string())
}

impl Offered for Urban {
    const HOUSE: &[(&str, &str)] = &[
        ("Squad bot", "squad"),
        ("Town bot", "townsfolk"),
        ("Beeline bot", "beeline"),
        ("Monster", "monster"),
    ];
    const HOUSE_SEATS: usize = 128;
    const TYPES: &str = include_str!("types/urban.json");
    const MODELS: &str = "squad, beeline, killer, achiever, explorer, socialiser, townsfolk, monster, imitation:FILE";

    fn host(builder: Builder) -> Builder {
        builder.real_time::<Self>(Self::policy())
    }

    fn exec(program: Exec) -> Contestant<Self> {
        Contestant::driver(program)
    }

    fn model(spec: &str) -> Result<Option<Model<Self>>> {
        if spec == "monster" {
            return Ok(Some(Model::new(spec, |seed| Ok(Contestant::driver(LAIR.monster(seed))))));
        } else if let Some(file) = spec.strip_prefix("imitation:") {
            let (learned, text) = model::load(file, model::IMITATION, Imitation::from_json)?;
            let model =
                Model::new("imitation", move |seed| Ok(Contestant::driver(learned.player(seed))));
            return Ok(Some(model.told_apart_by(spec, text.as_bytes())));
        }
        Ok(Style::NAMED.iter().find(|(name, _)| *name == spec).map(|&(name, style)| {
            Model::new(name, move |seed| Ok(Contestant::driver(Urbanite::new(style, seed))))
        }))
    }

    fn own_files(options: &mut Options) -> Result<Option<Vec<u8>>> {
        let Ok(mut typed) = options.read::<bastide_urban::Options>() else { return Ok(None) };
        if is_scenario_file(&typed.scenario) {
            typed.rules = Some(scenario(&typed.scenario)?);
            typed.scenario = label(&typed.scenario);
        }
        let own =
            is_file(&typed.map, &Map::NAMES).then(|| map(&typed.map, None, None)).transpose()?;
        own.iter().for_each(|map| typed.map.clone_from(&map.details().name));
        if typed.resolved()?.time_limit_s == 0 && typed.time_limit_s.is_none() {
            tracing::info!("playing for {ROAM_S} s; --set time_limit_s=0 keeps the city open");
            typed.time_limit_s = Some(ROAM_S);
        }
        *options = Options::of(&typed)?;
        Ok(own.map(|map| map.to_bytes()))
    }

    fn outcome(view: &View, seat: Seat, score: i64) -> (String, serde_json::Map<String, Value>) {
        let Some(squad) = view.progress.squads.get(seat.index()) else {
            return (score.to_string(), Default::default());
        };
        let (role, home, lost) = (view.scenario.role(seat), squad.home.len(), squad.lost.len());
        let fate = match role.part {
            Part::Traveller => format!(", {home} of {} home", role.squad),
            Part::Leader | Part::Steward => String::new(),
            _ => format!(", {lost} of {} lost", role.squad),
        };
        let fields = [("role", json!(role.name)), ("home", json!(home)), ("lost", json!(lost))];
        let fields = fields.into_iter().map(|(key, value)| (key.into(), value));
        (format!("{score} ({}{fate})", crate::output::inert(&role.name)), fields.collect())
    }

    fn decisions(
        _stored: &Stored<Self>,
        reel: &Reel,
        seat: Seat,
        mut line: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        reel.inputs(seat)?.into_iter().try_for_each(|(tick, orders)| {
            line(json!({"type": "tick", "tick": tick, "input": Self::input(orders)}).to_string())
        })
    }
}
