//! The browser client's message types and tile data are generated from the Rust ones.
//! `UPDATE_GENERATED=1 cargo test --test web_types` writes them anew.

use std::{collections::BTreeMap, fs, path::Path};

use bastide_carcassonne as carcassonne;
use bastide_protocol::{ClientMessage, ServerMessage, api, limits, tournament};
use ts_rs::{Config, TS, TypeVisitor};

/// The declarations of some types and of all that they name.
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), text);
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

macro_rules! module {
    ($($root:ty),+; $tail:expr) => {{
        let mut declarations = Declarations(BTreeMap::new());
        $(declarations.visit::<$root>();)+
        let body = declarations.0.into_values().collect::<Vec<_>>().join("\n");
        let body = body.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        format!("// Generated from the Rust types by tests/web_types.rs. Do not edit.\n\n{body}\n\n{}", $tail)
    }};
}

fn check(name: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("client/web/src/generated").join(name);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, expected).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap();
    assert!(committed == expected, "{name} is out of date; see the top of {}", file!());
}

#[test]
fn the_protocols_types_are_current() {
    let limits = [
        ("NAME_CHARS", limits::NAME_CHARS),
        ("TEXT_CHARS", limits::TEXT_CHARS),
        ("MIN_PASSWORD_CHARS", limits::MIN_PASSWORD_CHARS),
        ("MAX_PASSWORD_CHARS", limits::MAX_PASSWORD_CHARS),
        ("RESPONSE_BYTES", limits::RESPONSE_BYTES),
    ];
    let limits = limits.map(|(name, value)| format!("export const {name} = {value};\n")).concat();
    check(
        "protocol.ts",
        &module!(ClientMessage, ServerMessage, api::ServerInfo, api::LogPage, api::Remark, api::Profile, api::Board, api::Charts, api::Topic, api::Who, api::Insights, api::PlayerInsights, api::Places, api::NodeInfo, api::SceneryList, api::SaveScenery, api::ImportReport, api::ImportRefusal,
            api::AccountInfo, api::CheckLink, api::EraseAccount, api::FinishSignIn, api::Join, api::LinkInfo, api::RegisterNewcomer, api::ResetPassword, api::SignInOutcome, api::StartSignIn, api::StartedSignIn,
            api::Page<api::AdminAction>, api::Announce, api::ChatContext, api::HiddenSceneries, api::Impose, api::InvitationLink, api::IssuedLink, api::MatchCode, api::MatchRecord, api::NewInvitationLink, api::NewReport, api::Note, api::PlayerRecord, api::Report, api::SanctionKind, api::UploadRecord,
            tournament::TournamentList, tournament::TournamentPage; limits),
    );
}

#[test]
fn carcassonnes_types_and_tiles_are_current() {
    use carcassonne::{Event, Move, Tile, TileSpec, View};
    let tile = |tile: &Tile| format!("  {},\n", serde_json::to_string(&tile.spec()).unwrap());
    let tiles: String = Tile::ALL.iter().map(tile).collect();
    let tiles = format!("export const TILES: TileSpec[] = [\n{tiles}];\n");
    check("carcassonne.ts", &module!(Event, Move, View, TileSpec; tiles));
}

#[test]
fn the_types_of_motocross_are_current() {
    use bastide_motocross::{Command, Details, Event, Input, Options, Track, View};
    let tracks = format!("export const TRACKS = {:?};\n", Track::NAMES);
    check("motocross.ts", &module!(Command, Details, Event, Input, Options, View; tracks));
}

#[test]
fn the_types_of_the_city_are_current() {
    use bastide_urban::{self as urban, Command, Event, Map, Options, Order, View, map};
    let ground = |it: &map::Ground| {
        let colour = it.colour().map(|part| format!("{part:02x}")).concat();
        let (name, solid, opaque) = (serde_json::json!(it), it.is_solid(), it.is_opaque());
        format!("  {{ name: {name}, colour: \"#{colour}\", solid: {solid}, opaque: {opaque} }},\n")
    };
    let grounds: String = map::Ground::ALL.iter().map(ground).collect();
    let numbers = [
        ("FIRST_ITEM", urban::FIRST_ITEM),
        ("FIRST_AGENT", urban::FIRST_AGENT),
        ("SQUAD", urban::SQUAD),
    ];
    let tail = format!(
        "export const GROUNDS = [\n{grounds}] as const;\nexport const TOWNS = {:?};\n\
         export const TICK_MS = {};\n{}",
        Map::NAMES,
        urban::TICK.as_millis(),
        numbers.map(|(name, value)| format!("export const {name} = {value};\n")).concat()
    );
    check(
        "urban.ts",
        &module!(Command, Event, Options, Order, View, map::MapFile, map::syntax::Syntax; tail),
    );
}
