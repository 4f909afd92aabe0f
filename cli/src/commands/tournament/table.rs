//! Prints a tournament's table.

use anyhow::Result;
use bastide_protocol::tournament::{
    EntrantState, Estimate, Sprt, TestState, TournamentInfo, TournamentStanding,
    TournamentSystem as System,
};
use serde_json::json;

use crate::{game::with_fields, output};

fn games(line: &TournamentStanding) -> u32 {
    line.wins + line.draws + line.losses
}

pub fn progress_of_test(TestState { llr, lower, upper, .. }: &TestState) -> String {
    format!("LLR {llr:.2} ({lower:.2} to {upper:.2})")
}

fn verdict(name: &str, Sprt { elo0, elo1, .. }: Sprt, state: &TestState) -> String {
    let verdict = match state.passed {
        Some(true) => format!("{name} passes: its lead is more than {elo0} Elo"),
        Some(false) => format!("{name} fails: its lead is less than {elo1} Elo"),
        None => format!("It is not clear yet whether {name} leads by {elo0} or by {elo1} Elo"),
    };
    let plural = if state.meetings == 1 { "" } else { "s" };
    format!("{verdict}. {} after {} meeting{plural}.", progress_of_test(state), state.meetings)
}

/// The cells of a line, each with its heading. A column that is empty in every line is not printed.
fn cells(
    info: &TournamentInfo,
    name: String,
    line: &TournamentStanding,
) -> Vec<(&'static str, String)> {
    let (rules, mut cells) = (&info.rules, Vec::new());
    let number = |it: Option<f64>| it.map(output::points).unwrap_or_default();
    // Where all meet all, each has as many games, and the share says all.
    let has_share = rules.own_bots.is_some()
        && rules.seats == 2
        && matches!(rules.system, System::RoundRobin | System::Gauntlet);
    cells.extend((!has_share).then(|| ("place", number(line.place.map(f64::from)))));
    cells.push((if rules.own_bots.is_some() { "bot" } else { "entrant" }, name));
    match rules.system {
        _ if has_share => {}
        System::Ladder => cells.push(("version", line.version.clone().unwrap_or_default())),
        _ => cells.push(("points", number(Some(line.points)))),
    }
    if rules.system == System::Swiss {
        cells.extend([
            ("Buchholz cut 1", number(line.buchholz_cut1)),
            ("Buchholz", number(line.buchholz)),
            ("Sonneborn-Berger", number(line.sonneborn_berger)),
        ]);
    }
    let interval = line.rating.map(|Estimate { low, high, .. }| format!("{low} to {high}"));
    cells.extend([
        ("rating", number(line.rating.map(|it| it.points))),
        ("95% interval", interval.unwrap_or_default()),
    ]);
    let counts = [("wins", line.wins), ("draws", line.draws), ("losses", line.losses)];
    cells.extend(counts.map(|(heading, count)| (heading, count.to_string())));
    cells.extend(has_share.then(|| {
        ("points", format!("{:.1}%", 100.0 * line.points / f64::from(games(line).max(1))))
    }));

    let rare = [("byes and forfeit wins", line.unopposed), ("forfeited", line.missed)];
    cells.extend(
        rare.map(|(heading, count)| (heading, number((count > 0).then_some(count.into())))),
    );
    cells.push(("lost turns", line.lost_turns.to_string()));
    let state =
        json!(line.state).as_str().filter(|_| line.state != EntrantState::Active).map(String::from);
    cells.push(("state", state.unwrap_or_default()));
    cells
}

/// Prints the `standings` of the tournament that is kept as `key`. An entrant without a `label` has its
/// account's name.
pub fn print(
    info: &TournamentInfo,
    (key, mut standings): (&str, Vec<TournamentStanding>),
    label: impl Fn(&TournamentStanding) -> Option<String>,
    as_json: bool,
) -> Result<()> {
    if info.rules.own_bots.is_some()
        && info.rules.system == System::RoundRobin
        && info.rules.seats == 2
    {
        // That is the order of their points too, unless the round robin was cut short.
        let rating = |it: &TournamentStanding| it.rating.map_or(f64::MIN, |it| it.points);
        standings.sort_by(|a, b| rating(b).total_cmp(&rating(a)));
    }
    let name = |line: &TournamentStanding| label(line).unwrap_or_else(|| line.player.name.clone());
    let candidate = standings.iter().min_by_key(|it| it.entrant).zip(info.test.as_ref());
    if !as_json {
        let lines: Vec<_> = standings.iter().map(|line| cells(info, name(line), line)).collect();
        let Some(first) = lines.first() else { return output::line("Nobody has entered.") };
        let is_used = |&column: &usize| lines.iter().any(|cells| !cells[column].1.is_empty());
        let used = Vec::from_iter((0..first.len()).filter(is_used));
        let rows = lines.iter().map(|cells| used.iter().map(|&column| &cells[column].1));
        output::line(output::table(used.iter().map(|&column| first[column].0), rows))?;
        let Some(((line, state), test)) = candidate.zip(info.rules.test) else { return Ok(()) };
        return output::line(format_args!(
            "\n{}",
            verdict(&output::printable(&name(line)), test, state)
        ));
    }
    for line in &standings {
        let rating = json!(line.rating);
        let object = json!({
            "tournament": key, "bot": name(line), "place": line.place, "points": line.points, "games": games(line),
            "rating": rating["points"], "rating_low": rating["low"], "rating_high": rating["high"],
            "wins": line.wins, "draws": line.draws, "losses": line.losses, "lost_turns": line.lost_turns,
            "unopposed": line.unopposed, "missed": line.missed, "state": line.state,
            "version": line.version, "buchholz_cut1": line.buchholz_cut1, "buchholz": line.buchholz,
            "sonneborn_berger": line.sonneborn_berger,
        });
        let test = candidate.filter(|it| it.0.entrant == line.entrant);
        let test = json!(test.map(|(_, it)| json!({"llr": it.llr, "passed": it.passed})));
        output::write_json(&mut std::io::stdout().lock(), &with_fields(object, &test))?;
    }
    Ok(())
}
