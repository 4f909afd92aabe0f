//! `replay`: plays Carcassonne records through the rules, and prints each move.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bastide_carcassonne::record::{self, Entry, Record};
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

fn row((number, entry): (usize, &Entry)) -> [String; 9] {
    let place =
        entry.placed.map_or("discarded".into(), |it| format!("{}, {} rot {}", it.x, it.y, it.rot));
    let follower = entry.placed.and_then(|placed| placed.follower).map(|follower| {
        let kind = format!("{:?}", follower.kind).to_lowercase();
        follower.at.map_or(kind.clone(), |at| format!("{kind} {at:?}"))
    });
    [
        number.to_string(),
        entry.player.to_string(),
        entry.tile.to_string(),
        place,
        follower.unwrap_or_default(),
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
            format!("Final scores: {} (from farms: {})", list(scores), list(farms))
        }
        _ => format!("The record stops early. Scores so far: {}", list(&record.scores())),
    };
    let fair = if record.seed.is_some() { "\nThe seed matches the tiles drawn." } else { "" };
    format!("Game {name}, {} players\n{moves}\n{end}{fair}\n", record.players)
}
