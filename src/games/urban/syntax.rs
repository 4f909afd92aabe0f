//! `map analyse`, and the space syntax of a map for its preview and for Insights.

use anyhow::Result;
use bastide_cli::output;
use bastide_protocol::RuleError;
use bastide_urban::{
    Options,
    map::syntax::{AxialLine, Radius, Syntax},
};
use serde_json::json;

use super::read_map;

/// The summary lists so many of the most integrated lines, and as many of the least.
const LISTED: usize = 5;
/// The user is told of an analysis that covers less than this share of the streets.
const WHOLE: f64 = 0.95;

#[derive(clap::Args)]
pub struct Analyse {
    /// A town, a seed, or any file that `map import` reads or writes
    map: String,
    /// Print every line in place of the summary
    #[arg(long)]
    lines: bool,
    /// Print a JSON object for the summary, or for each line
    #[arg(long)]
    json: bool,
}

/// What `map draw` colours the streets by.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Integration {
    /// Integration among all lines
    Global,
    /// Integration at radius 3
    R3,
    /// Nothing: the plain map
    None,
}

impl Integration {
    pub fn radius(self) -> Option<Radius> {
        match self {
            Self::Global => Some(Radius::Global),
            Self::R3 => Some(Radius::Three),
            Self::None => None,
        }
    }
}

pub fn run(args: &Analyse) -> Result<()> {
    let map = read_map(&args.map)?;
    let (name, syntax) = (&map.details().name, map.syntax());
    left_out(syntax).inspect(|note| eprintln!("{note}"));
    let mut numbered = Vec::from_iter(syntax.lines.iter().enumerate());
    match (args.lines, args.json) {
        (true, true) => syntax.lines.iter().try_for_each(|line| output::line(json!(line))),
        (true, false) => print_table(&numbered),
        (false, true) => output::line(summary(name, syntax)),
        (false, false) => {
            let (count, lines) =
                (numbered.len(), if numbered.len() == 1 { "line" } else { "lines" });
            output::line(output::printable(&format!("{name}: {count} axial {lines}")))?;
            print_means(syntax)?;
            numbered.sort_by_key(|(_, line)| line.total_depth);
            if numbered.len() > 2 * LISTED {
                numbered.drain(LISTED..numbered.len() - LISTED);
            }
            output::line("\nThe most and the least integrated lines:\n")?;
            print_table(&numbered)
        }
    }
}

fn mean(syntax: &Syntax, figure: fn(&AxialLine) -> f64) -> f64 {
    syntax.lines.iter().fold(0.0, |sum, it| sum + figure(it)) / syntax.lines.len().max(1) as f64
}

fn summary(name: &str, syntax: &Syntax) -> serde_json::Value {
    json!({
        "lines": syntax.lines.len(), "intelligibility": syntax.intelligibility, "synergy": syntax.synergy,
        "crossings": syntax.lines.iter().map(|it| it.connectivity).sum::<u32>() / 2,
        "mean_connectivity": mean(syntax, |it| it.connectivity.into()),
        "mean_integration": mean(syntax, |it| it.integration),
        "mean_integration_r3": mean(syntax, |it| it.integration_r3),
        "coverage": syntax.coverage, "cell_m": syntax.cell_m, "name": name,
    })
}

fn print_means(syntax: &Syntax) -> Result<()> {
    let figures = [
        ("intelligibility", syntax.intelligibility, "r² of connectivity with integration"),
        ("synergy", syntax.synergy, "r² of integration at radius 3 with integration"),
        ("connectivity", mean(syntax, |it| it.connectivity.into()), "mean"),
        ("integration", mean(syntax, |it| it.integration), "mean"),
        ("at radius 3", mean(syntax, |it| it.integration_r3), "mean"),
    ];
    figures
        .iter()
        .try_for_each(|(name, it, what)| output::line(format!("{name:<16}{it:6.3}  {what}")))
}

fn print_table(lines: &[(usize, &AxialLine)]) -> Result<()> {
    let header = [
        "line",
        "from",
        "to",
        "length_m",
        "connectivity",
        "total_depth",
        "integration",
        "integration_r3",
    ];
    let point = |[x, y]: [f64; 2]| format!("{x:.1}, {y:.1}");
    let rows = lines.iter().map(|(number, it)| {
        [
            number.to_string(),
            point(it.from),
            point(it.to),
            format!("{:.1}", it.length_m()),
            it.connectivity.to_string(),
            it.total_depth.to_string(),
            format!("{:.3}", it.integration),
            format!("{:.3}", it.integration_r3),
        ]
    });
    output::line(output::table(header, rows))
}

/// Says so if much of the streets has no lines.
pub fn left_out(syntax: &Syntax) -> Option<String> {
    (syntax.coverage < WHOLE).then(|| {
        format!(
            "the lines cover {:.1}% of the streets: the rest is past the limits of an analysis, or \
             behind gaps too narrow for its cells of {} m",
            100.0 * syntax.coverage,
            syntax.cell_m
        )
    })
}

/// What the colours of a preview mean.
pub fn caption(syntax: &Syntax) -> String {
    format!(
        "of the {} lines of sight, red ones are few turns from everywhere and tend to be busy, and blue \
         ones are out of the way; intelligibility is {:.2}, where 1 means that what you see tells where \
         you are, and 0 is a maze",
        syntax.lines.len(),
        syntax.intelligibility
    )
}

/// What Insights draws under people's movement.
pub fn analysis(options: &Options) -> Result<String, RuleError> {
    serde_json::to_string(options.furnished()?.syntax()).map_err(RuleError::new)
}
