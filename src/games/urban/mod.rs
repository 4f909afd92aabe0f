//! The city's plugin, with its bots, maps and results, and the subcommands `map`, `mission` and `scenario`.

mod decisions;
mod importer;
mod map;
mod mission;
mod syntax;

use std::{path::Path, sync::LazyLock};

use anyhow::{Context, Result, ensure};
use bastide_bots::{
    Contestant,
    urban::{Imitation, MonsterPack, named},
};
use bastide_cli::{
    BotFactory, Outcome, Plugin,
    files::{read_bytes, read_text},
    model_files::ModelFiles,
    output,
    storage::Storage,
};
use bastide_protocol::{Options, Seat, Seed};
use bastide_urban::{
    Map, Scenario, Urban, View,
    map::{Bounds, Omissions},
    moods::Moods,
    scenario::Part,
};
use serde_json::{Value, json};

use super::{IMITATION_HINT, built_in, is_file, label, read_model};

const BOTS: &str = "squad, imploding, beeline, killer, achiever, explorer, socialiser, townsfolk, \
    monster, monster:FILE, imitation:FILE";
const HOUSE_SEATS: usize = 128;
const MAP_BYTES: u64 = 1 << 30;
const SCENARIO_BYTES: u64 = 64 << 10;
/// How long bots play an open city that has no time limit, unless the user says 0 for none.
const ROAM_S: u32 = 300;

/// All monsters of a process that name no file are one pack, and so are all that name the same file.
static MONSTERS: LazyLock<MonsterPack> = LazyLock::new(new_pack);
static PACKS: ModelFiles<MonsterPack> =
    ModelFiles::new(new_pack, MonsterPack::from_json, MonsterPack::to_json);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Import, draw, analyse and route city maps
    #[command(subcommand)]
    Map(map::Action),
    /// Weigh a city's mission without playing it
    #[command(subcommand)]
    Mission(mission::Action),
    /// Print a city's scenario as TOML, to change and give to `--set scenario=FILE`
    Scenario {
        /// escort, roam or protest; or moods, for the rules of feeling that any of them may end with
        name: String,
    },
}

pub async fn run(command: Command, _: Storage) -> Result<()> {
    match command {
        Command::Map(action) => map::run(action),
        Command::Mission(action) => mission::run(action),
        Command::Scenario { name } if name.eq_ignore_ascii_case("moods") => {
            output::line(Moods::TEXT.trim_end())
        }
        Command::Scenario { name } => output::line(Scenario::text(&name)?.trim_end()),
    }
}

pub fn plugin() -> Plugin<Urban> {
    Plugin::real_time(Urban::policy())
        .bots(BOTS, bot)
        .house_bots(&[
            ("Squad bot", "squad", HOUSE_SEATS),
            ("Town bot", "townsfolk", HOUSE_SEATS),
            ("Beeline bot", "beeline", HOUSE_SEATS),
            ("Monster", "monster", HOUSE_SEATS),
        ])
        .extra_house_bots(&[
            ("Odile the baker", "achiever", HOUSE_SEATS),
            ("Marlow the carter", "explorer", HOUSE_SEATS),
            ("Pia the crier", "socialiser", HOUSE_SEATS),
            ("Brand the smith", "killer", HOUSE_SEATS),
            ("Tansy the weaver", "townsfolk", HOUSE_SEATS),
            ("Gargoyle", "monster", HOUSE_SEATS),
        ])
        .house_file("monster", "monsters.json")
        .player_types(include_str!("../types/urban.json"))
        .option_examples("scenario=roam, map=FILE")
        .option_files(option_files)
        .importer(importer::importer())
        .analysis(syntax::analysis)
        .outcome(outcome)
        .decisions(decisions::print)
}

/// The map that a user names: a built-in town, a seed, or a file of any kind that can be imported.
pub fn read_map(name: &str) -> Result<Map> {
    Ok(import_map(name, None, None)?.0)
}

/// That map, and what of its file is not on it.
fn import_map(name: &str, title: Option<&str>, bounds: Option<Bounds>) -> Result<(Map, Omissions)> {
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
pub fn read_scenario(name: &str) -> Result<Scenario> {
    if !is_scenario_file(name) {
        return Ok(Scenario::named(name)?);
    }
    let text = read_text(Path::new(name), SCENARIO_BYTES)?;
    Scenario::from_toml(&text).with_context(|| name.to_string())
}

fn new_pack() -> MonsterPack {
    MonsterPack::new(&Seed::from_number(0), u32::MAX)
}

fn bot(spec: &str) -> Result<Option<BotFactory<Urban>>> {
    if spec == "monster" {
        return Ok(Some(BotFactory::new(spec, |seed| {
            Ok(Contestant::driver(MONSTERS.monster(seed)))
        })));
    } else if let Some(file) = spec.strip_prefix("monster:") {
        ensure!(!file.is_empty(), "after `monster:` comes the file in which to keep the pack");
        let pack = PACKS.open(Path::new(file))?;
        let make = move |seed: &Seed| Ok(Contestant::driver(pack.model().monster(seed)));
        return Ok(Some(BotFactory::new("monster", make).with_account_for(spec)));
    } else if let Some(file) = spec.strip_prefix("imitation:") {
        let (learned, text) = read_model(file, IMITATION_HINT, Imitation::from_json)?;
        let model =
            BotFactory::new("imitation", move |seed| Ok(Contestant::driver(learned.player(seed))));
        return Ok(Some(model.identified_by(spec, text.as_bytes())));
    }
    Ok(built_in(spec, named, Contestant::driver))
}

fn option_files(options: &mut Options) -> Result<Option<Vec<u8>>> {
    let Ok(mut typed) = options.read::<bastide_urban::Options>() else { return Ok(None) };
    if is_scenario_file(&typed.scenario) {
        typed.rules = Some(read_scenario(&typed.scenario)?);
        typed.scenario = label(&typed.scenario);
    }
    let own = is_file(&typed.map, &Map::NAMES).then(|| read_map(&typed.map)).transpose()?;
    own.iter().for_each(|map| typed.map.clone_from(&map.details().name));
    if typed.resolved()?.time_limit_s == 0 && typed.time_limit_s.is_none() {
        tracing::info!("playing for {ROAM_S} s; --set time_limit_s=0 keeps the city open");
        typed.time_limit_s = Some(ROAM_S);
    }
    *options = Options::of(&typed)?;
    Ok(own.map(|map| map.to_bytes()))
}

fn outcome(view: &View, seat: Seat, score: i64) -> Outcome {
    let Some(squad) = view.progress.squads.get(seat.index()) else {
        return (score.to_string(), Value::Null);
    };
    let (role, home, lost) = (view.scenario.role(seat), squad.home.len(), squad.lost.len());
    let fate = match role.part {
        Part::Traveller => format!(", {home} of {} home", role.squad),
        Part::Leader | Part::Steward => String::new(),
        _ => format!(", {lost} of {} lost", role.squad),
    };
    let fields = json!({"role": role.name, "home": home, "lost": lost});
    (format!("{score} ({}{fate})", output::printable(&role.name)), fields)
}
