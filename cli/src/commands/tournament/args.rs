//! The flags of `tournament`, and the tournament that they describe.

use bastide_protocol::{
    MatchSpec,
    tournament::{OpenTo, Sprt, TournamentOrder, TournamentSpec, TournamentSystem},
};
use clap::{ValueEnum, value_parser};

use crate::play::PlayArgs;

const OWN: &str = "With only your own bots";
const GAUNTLET: &str = "A gauntlet's test";
const OTHERS: &str = "For others to enter";
const EXISTING: &str = "A tournament that exists";
/// The flags that take the command out of a tournament of its own bots.
const NOT_OWN: [&str; 2] = ["entry", "id"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum System {
    /// In each round every two meet
    RoundRobin,
    /// In each round those with like scores meet
    Swiss,
    /// Whoever is free is paired at once
    Arena,
    /// The first bot meets each other one, until it is clear whether it is stronger
    Gauntlet,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Entry {
    Open,
    Code,
}

#[derive(Clone, Copy, ValueEnum)]
enum Entrants {
    People,
    Bots,
    Both,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Order {
    Start,
    Pause,
    Finish,
    Cancel,
}

#[derive(clap::Args)]
#[command(mut_arg("bots", |bots| bots.required(false).required_unless_present_any(NOT_OWN)))]
pub struct Args {
    #[command(flatten)]
    pub play: PlayArgs,
    /// How entrants are paired
    #[arg(long, value_enum, default_value_t = System::RoundRobin, conflicts_with = "id")]
    pub system: System,
    /// Bots who meet play twice, with their seats swapped [default: 10, or 1 with --entry; 5 in a Swiss; at
    /// most 1000 in a gauntlet]
    #[arg(long, value_name = "N", conflicts_with = "id", value_parser = value_parser!(u32).range(1..=100_000))]
    pub rounds: Option<u32>,
    /// How long an arena pairs [default: 60 with --entry, and otherwise until its rounds are played]
    #[arg(long, value_name = "N", conflicts_with = "id")]
    pub minutes: Option<u32>,
    /// The most entrants in one game. With more than 2 the games are heats [default: 2; with --entry, 8 in a race]
    #[arg(long, value_name = "N", conflicts_with = "id")]
    pub seats: Option<u32>,
    /// Its title. With only your own bots, the same name goes on where it stopped [default: from the rules]
    #[arg(long, conflicts_with = "id")]
    pub name: Option<String>,
    /// Print a JSON object for each entrant in place of the table
    #[arg(long)]
    pub json: bool,

    /// Round r, counted from 0, has the seed S + r
    #[arg(long, value_name = "S", default_value_t = 1, conflicts_with_all = NOT_OWN, help_heading = OWN)]
    pub seed: u64,
    /// Keep the games played so far, though an exec: bot or this program may have changed since
    #[arg(long, conflicts_with_all = NOT_OWN, help_heading = OWN)]
    pub resume: bool,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", conflicts_with_all = NOT_OWN, help_heading = OWN, value_parser = value_parser!(u32).range(1..=1000))]
    pub parallel: Option<u32>,

    /// The lead in Elo points that is to fail [default: 0]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true, help_heading = GAUNTLET)]
    elo0: Option<f64>,
    /// The lead that is to pass [default: 50]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true, help_heading = GAUNTLET)]
    elo1: Option<f64>,
    /// How often a bot with a lead of elo0 may pass [default: 0.05]
    #[arg(long, value_name = "RATE", help_heading = GAUNTLET)]
    alpha: Option<f64>,
    /// How often a bot with a lead of elo1 may fail [default: 0.05]
    #[arg(long, value_name = "RATE", help_heading = GAUNTLET)]
    beta: Option<f64>,

    /// Make a tournament that anyone may enter, or whoever has its code, and print its id
    #[arg(long, value_enum, conflicts_with_all = ["id", "fast"], help_heading = OTHERS)]
    pub entry: Option<Entry>,
    /// Who may enter [default: both]
    #[arg(long = "for", value_name = "WHOM", value_enum, requires = "entry", help_heading = OTHERS)]
    entrants: Option<Entrants>,
    /// When it starts, such as 2030-05-17T19:00+02:00 [default: when you say]
    #[arg(long, value_name = "TIME", requires = "entry", value_parser = time_ms, help_heading = OTHERS)]
    starts_at: Option<u64>,
    /// The same, in minutes from now
    #[arg(long, value_name = "MINUTES", requires = "entry", conflicts_with = "starts_at", help_heading = OTHERS)]
    starts_in: Option<u32>,
    /// The time to come to a game [default: 60]
    #[arg(long, value_name = "SECONDS", requires = "entry", help_heading = OTHERS)]
    arrival_s: Option<u32>,
    /// The time between an entrant's games [default: 20; 5 in an arena; 0 for bots]
    #[arg(long, value_name = "SECONDS", requires = "entry", help_heading = OTHERS)]
    rest_s: Option<u32>,
    /// With --server: a token from your account page, by which you are its organiser [env: BASTIDE_TOKEN]
    #[arg(long, requires = "server", help_heading = OTHERS)]
    pub token: Option<String>,
    /// Print the table once it is over. With --bots the command always waits
    #[arg(long, help_heading = OTHERS)]
    pub wait: bool,

    /// Print the table of this tournament, or of the `ladder`. With --bots, enter them first
    #[arg(long, conflicts_with_all = ["set", "turn_ms", "fast"], help_heading = EXISTING)]
    pub id: Option<String>,
    /// Its code, if it is private
    #[arg(long, requires = "id", help_heading = EXISTING)]
    pub code: Option<String>,
    /// Give it an order, as its organiser
    #[arg(long, value_enum, requires = "id", help_heading = EXISTING)]
    pub order: Option<Order>,
}

/// A server and its organiser may be in different time zones, so a time must name its own.
fn time_ms(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replacen(' ', "T", 1);
    let time = ["%FT%R%#z", "%FT%T%#z"]
        .iter()
        .find_map(|it| chrono::DateTime::parse_from_str(&text, it).ok());
    let advice = "expected a day, a time and its offset from UTC, such as 2030-05-17T19:00+02:00";
    time.and_then(|it| it.timestamp_millis().try_into().ok()).ok_or(advice)
}

impl From<Order> for TournamentOrder {
    fn from(order: Order) -> Self {
        match order {
            Order::Start => Self::Start,
            Order::Pause => Self::Pause,
            Order::Finish => Self::Finish,
            Order::Cancel => Self::Cancel,
        }
    }
}

impl Args {
    /// The tournament that the flags describe, of matches like `matches`.
    pub fn spec(&self, title: String, matches: &MatchSpec) -> TournamentSpec {
        let (usual, given) = (Sprt::default(), [self.elo0, self.elo1, self.alpha, self.beta]);
        let test = Sprt {
            elo0: self.elo0.unwrap_or(usual.elo0),
            elo1: self.elo1.unwrap_or(usual.elo1),
            alpha: self.alpha.unwrap_or(usual.alpha),
            beta: self.beta.unwrap_or(usual.beta),
        };
        let from_now = |minutes| bastide_store::now_ms() + u64::from(minutes) * 60_000;
        TournamentSpec {
            title,
            game: matches.game.clone(),
            system: match self.system {
                System::RoundRobin => TournamentSystem::RoundRobin,
                System::Swiss => TournamentSystem::Swiss,
                System::Arena => TournamentSystem::Arena,
                System::Gauntlet => TournamentSystem::Gauntlet,
            },
            options: Some(matches.options.clone()),
            turn_ms: matches.turn_ms,
            scenery: matches.scenery,
            open_to: self.entrants.map(|it| match it {
                Entrants::People => OpenTo::People,
                Entrants::Bots => OpenTo::Bots,
                Entrants::Both => OpenTo::Both,
            }),
            private: self.entry.map(|it| it == Entry::Code),
            starts_at_ms: self.starts_at.or(self.starts_in.map(from_now)),
            rounds: self.rounds,
            minutes: self.minutes,
            seats: self.seats,
            both_seats: None,
            arrival_s: self.arrival_s,
            rest_s: self.rest_s,
            test: given.iter().any(Option::is_some).then_some(test),
            own_bots: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::time_ms;

    #[test]
    fn a_time_is_read_with_its_offset_and_refused_without() {
        for text in ["2030-05-17T19:00+02:00", "2030-05-17 17:00Z", "2030-05-17T12:00:00-05"] {
            assert_eq!(time_ms(text), Ok(1_905_267_600_000), "{text}");
        }
        assert!(time_ms("2030-05-17 19:00").is_err());
    }
}
