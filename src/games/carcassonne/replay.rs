//! `replay`: plays Carcassonne records through the rules, and prints each move.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bastide_carcassonne::{
    Expansion, Hand, Piece,
    record::{self, Entry, Record},
};
use bastide_cli::{files::read_text, output};

/// About a hundred thousand games.
const FILE_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Args {
    /// A file of records, or - for standard input
    file: PathBuf,
    /// Print each record as a line of JSON
    #[arg(long)]
    json: bool,
}

/// A bad record is reported, and those after it are still played.
pub fn run(args: &Args) -> Result<()> {
    let (text, file) = (read_text(&args.file, FILE_BYTES)?, args.file.display());
    let (mut played, mut failed) = (0, 0);
    for record in record::read(&text) {
        played += 1;
        match record {
            Ok(record) if args.json => output::line(serde_json::to_string(&record)?)?,
            Ok(record) => output::line(page(&record, played))?,
            Err(error) if error.game.is_none() => {
                bail!("{file}: {}", output::printable(&error.to_string()))
            }
            Err(error) => {
                failed += 1;
                eprintln!("error: {}", output::printable(&error.to_string()));
            }
        }
    }
    ensure!(failed == 0, "{failed} of the {played} records in {file} failed");
    Ok(())
}

fn list(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// What the player did after laying the tile.
fn deed(entry: &Entry) -> Option<String> {
    let placed = entry.placed?;
    let Some(follower) = placed.follower else {
        return placed.recall.then(|| "abbot recalled".into());
    };
    let at = follower.at.map(|at| format!(" {at}")).unwrap_or_default();
    Some(match follower.piece {
        Piece::Follower => format!("{}{at}", follower.kind),
        piece => format!("{}{at} ({piece})", follower.kind),
    })
}

fn row((number, entry): (usize, &Entry)) -> [String; 9] {
    let place =
        entry.placed.map_or("discarded".into(), |it| format!("{}, {} rot {}", it.x, it.y, it.rot));
    let goods = entry.goods.keys().map(|goods| format!("takes {goods}"));
    let deeds: Vec<_> = deed(entry).into_iter().chain(goods).collect();
    [
        number.to_string(),
        format!("{}{}", entry.player, if entry.extra { " again" } else { "" }),
        entry.tile.to_string(),
        place,
        deeds.join(", "),
        entry.cells.to_string(),
        entry.spots.map(|spots| spots.to_string()).unwrap_or_default(),
        list(&entry.scores),
        list(&entry.supply),
    ]
}

fn page(record: &Record, number: usize) -> String {
    let name = record.id.as_deref().map_or(number.to_string(), output::printable);
    let header =
        ["move", "player", "tile", "place", "follower", "cells", "spots", "scores", "supply"];
    let moves = output::table(header, (1..).zip(&record.moves).map(row));
    let end = match (&record.final_scores, &record.farm_scores) {
        (Some(scores), Some(farms)) => {
            let goods =
                record.goods_scores.as_ref().map(|it| format!("; from goods: {}", list(it)));
            format!(
                "Final scores: {} (from farms: {}{})",
                list(scores),
                list(farms),
                goods.unwrap_or_default()
            )
        }
        _ => format!("The record stops early. Scores so far: {}", list(&record.scores())),
    };
    let fair = if record.seed.is_some() { "\nThe seed matches the tiles drawn." } else { "" };
    let secrets =
        [(record.hand == Hand::Three, "a hand of three"), (record.next_tile, "next tile seen")];
    let secrets = secrets.into_iter().filter_map(|(is_on, words)| is_on.then_some(words));
    let rules = record.sets.iter().map(Expansion::name).chain(secrets);
    let sets: String = rules.map(|rule| format!(", {rule}")).collect();
    format!("Game {name}, {} players{sets}\n{moves}\n{end}{fair}\n", record.players)
}
