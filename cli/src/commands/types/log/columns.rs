//! Finds the columns of a player log by their headings.

use anyhow::{Context, Result, bail, ensure};
use bastide_analytics::name_key;

use super::{Format, quoted};
use crate::csv_table::{CsvTable, TITLE_LINES};

/// Headings as their [`key`]s, in ranks. A rank counts only if the file has none of an earlier one.
type Ranks = &'static [&'static [&'static str]];

const PLAYERS: Ranks = &[
    &[
        "player",
        "playerid",
        "playername",
        "playeruuid",
        "user",
        "userid",
        "username",
        "useruuid",
        "uid",
        "accountid",
        "distinctid",
        "actor",
        "actorid",
        "gamertag",
        "nickname",
        "steamid",
    ],
    &[
        "players",
        "account",
        "memberid",
        "characterid",
        "customerid",
        "visitorid",
        "clientid",
        "userpseudoid",
        "anonymousid",
        "deviceid",
        "participant",
        "participantid",
        "subject",
        "subjectid",
        "caseid",
        "pid",
    ],
];
const ACTIONS: Ranks = &[
    &["actions"],
    &[
        "action",
        "actionname",
        "actiontype",
        "event",
        "eventname",
        "eventtype",
        "eventaction",
        "activity",
        "activityname",
        "events",
        "actionsequence",
        "eventsequence",
        "actionlist",
    ],
    &["verb", "command", "commands", "moves", "sequence", "activities"],
];
/// The headings of actions that speak of more than one.
const PLURALS: [&str; 9] = [
    "actions",
    "events",
    "actionsequence",
    "eventsequence",
    "actionlist",
    "commands",
    "moves",
    "sequence",
    "activities",
];
const LABELS: Ranks = &[
    &["label"],
    &[
        "labels",
        "playerlabel",
        "userlabel",
        "playertype",
        "bartletype",
        "persona",
        "archetype",
        "playstyle",
    ],
    &["type", "usertype", "class", "segment"],
];
const MATCHES: Ranks =
    &[&["match", "matchid", "gameid", "round", "roundid", "episode"], &["session", "sessionid"]];
/// The heading of a time is one of these, after any of [`TIME_PREFIXES`] and before a [`TIME_UNITS`].
const TIMES: [&str; 10] =
    ["timestamp", "datetime", "time", "date", "ts", "t", "at", "on", "when", "epoch"];
const TIME_PREFIXES: [&str; 19] = [
    "client", "server", "event", "action", "logged", "log", "game", "match", "unix", "utc",
    "local", "created", "occurred", "happened", "recorded", "received", "sent", "inserted",
    "elapsed",
];
const TIME_UNITS: [&str; 15] = [
    "",
    "s",
    "sec",
    "secs",
    "seconds",
    "ms",
    "millis",
    "milliseconds",
    "us",
    "micros",
    "ns",
    "utc",
    "local",
    "unix",
    "iso",
];
/// These order a log that has no time, and the rows of one time in a log that has.
const COUNTERS: Ranks = &[&[
    "tick",
    "frame",
    "step",
    "turn",
    "seq",
    "seqno",
    "sequence",
    "sequencenumber",
    "order",
    "eventindex",
    "eventnumber",
    "elapsed",
    "seconds",
    "ms",
]];
/// What a flag takes for no column.
const NONE: &str = "none";

/// A heading without letter case, punctuation, and a unit in brackets: `User ID` is `user_id`.
fn key(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name_key(name).chars().filter(|it| it.is_alphanumeric()).collect()
}

fn is_time(key: &str) -> bool {
    let mut rest = key;
    while let Some(shorter) = TIME_PREFIXES.iter().find_map(|it| rest.strip_prefix(it)) {
        rest = shorter;
    }
    TIMES.iter().any(|it| rest.strip_prefix(it).is_some_and(|unit| TIME_UNITS.contains(&unit)))
}

/// The columns with the heading that a flag gives: letter for letter, or else by its [`key`].
fn named(headings: &[String], name: &str) -> Vec<usize> {
    let find = |key: fn(&str) -> String| -> Vec<_> {
        let wanted = key(name.trim());
        (0..headings.len()).filter(|&at| key(&headings[at]) == wanted).collect()
    };
    Some(find(name_key)).filter(|it| !it.is_empty()).unwrap_or_else(|| find(key))
}

/// The columns of the first rank that has any, but for those that are `taken`.
fn usual(headings: &[String], ranks: Ranks, taken: &[usize]) -> Vec<usize> {
    let keys: Vec<_> = headings.iter().map(|it| key(it)).collect();
    let free = (0..keys.len()).filter(|at| !taken.contains(at));
    let of_rank = |rank: &&[&str]| free.clone().filter(|&at| rank.contains(&&*keys[at])).collect();
    ranks.iter().map(of_rank).find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
}

/// Finds the header: the first line with a column of players and one of actions.
pub fn open<'a>(text: &'a str, format: &Format) -> Result<CsvTable<'a>> {
    let has = |headings: &[String], flag: &Option<String>, ranks| match flag {
        Some(name) => !named(headings, name).is_empty(),
        None => !usual(headings, ranks, &[]).is_empty(),
    };
    let has_player = |headings: &[String]| has(headings, &format.player_column, PLAYERS);
    let has_action = |headings: &[String]| has(headings, &format.action_column, ACTIONS);
    CsvTable::open(text, |it| it.len() > 1 && has_player(it) && has_action(it)).with_context(|| {
        let player = format.player_column.as_deref().unwrap_or("player");
        let actions = format.action_column.as_deref().unwrap_or("actions");
        let nearest = CsvTable::open(text, |it| it.len() > 1 && (has_player(it) || has_action(it)));
        let flags = match &nearest {
            Some(it) if has_player(&it.headings) => "--action-column",
            Some(_) => "--player-column",
            None => "--player-column and --action-column",
        };
        let seen = nearest.map_or(String::new(), |it| {
            format!("line {} has {}; ", it.header_line, quoted(&it.headings.join(", ")))
        });
        format!(
            "none of its first {TITLE_LINES} lines is a header with the columns {player}, \
             {actions}; {seen}name other headings with {flags}"
        )
    })
}

/// Where a file has what.
pub struct Columns {
    pub player: usize,
    /// Other columns that may name the players, which an event log must then agree with.
    pub other_players: Vec<usize>,
    pub action: usize,
    /// Whether its heading speaks of several actions.
    pub is_plural: bool,
    pub label: Option<usize>,
    /// Those that order an event log.
    pub times: Vec<usize>,
    /// Those that may order the events of one time.
    pub counters: Vec<usize>,
    /// The match or session, with each of which a count of time may start again.
    pub session: Option<usize>,
}

impl Columns {
    pub fn find(table: &CsvTable, format: &Format) -> Result<Self> {
        let mut finder = Finder { table, taken: Vec::new() };
        let player = finder.flagged("--player-column", format.player_column.as_deref())?;
        let action = finder.flagged("--action-column", format.action_column.as_deref())?;
        let label = finder.flagged("--label-column", format.label_column.as_deref())?;
        let mut times = Vec::new();
        for name in &format.time_column {
            times.extend(finder.flagged("--time-column", Some(name))?);
        }
        let mut players = player.map_or_else(|| finder.take(PLAYERS), |it| vec![it]);
        players.sort_by_key(|&at| key(&table.headings[at]) != "player");
        let (&player, others) =
            players.split_first().context("--player-column must name a column")?;
        table.column(&table.headings[player])?;
        let action = match action {
            Some(at) => at,
            None => finder
                .only(ACTIONS, "--action-column")?
                .context("--action-column must name a column")?,
        };
        let label = match format.label_column {
            Some(_) => label,
            None => finder.only(LABELS, "--label-column")?,
        };
        let (mut session, mut counters) = (None, Vec::new());
        if format.time_column.is_empty() {
            (times, session) = (finder.times(), finder.take(MATCHES).first().copied());
            counters = finder.take(COUNTERS);
        }
        let is_plural = PLURALS.contains(&&*key(&table.headings[action]));
        Ok(Self {
            player,
            other_players: others.into(),
            action,
            is_plural,
            label,
            times,
            counters,
            session,
        })
    }

    /// Whether a column is none of players, actions, labels, times or matches.
    pub fn is_spare(&self, at: usize) -> bool {
        ![Some(self.player), Some(self.action), self.label, self.session].contains(&Some(at))
            && !self.other_players.contains(&at)
            && !self.times.contains(&at)
    }

    /// Those that every row must reach.
    pub fn required(&self) -> [usize; 2] {
        [self.player, self.action]
    }
}

/// Hands out each column once.
struct Finder<'a> {
    table: &'a CsvTable<'a>,
    taken: Vec<usize>,
}

impl Finder<'_> {
    fn flagged(&mut self, flag: &str, name: Option<&str>) -> Result<Option<usize>> {
        let Some(name) = name.filter(|it| *it != NONE) else { return Ok(None) };
        let (headings, line) = (&self.table.headings, self.table.header_line);
        match named(headings, name)[..] {
            [] => bail!("{flag}: line {line} has no column {name}, but {:?}", headings.join(", ")),
            [at] => {
                ensure!(!self.taken.contains(&at), "{flag}: another flag names {name} too");
                self.taken.push(at);
                Ok(Some(at))
            }
            ref several => bail!("line {line}: {} columns are named {name}", several.len()),
        }
    }

    fn take(&mut self, ranks: Ranks) -> Vec<usize> {
        let found = usual(&self.table.headings, ranks, &self.taken);
        self.taken.extend(&found);
        found
    }

    fn only(&mut self, ranks: Ranks, flag: &str) -> Result<Option<usize>> {
        let (found, table) = (self.take(ranks), self.table);
        // `label` wins over `label (old)`.
        if let Some(at) = table.column(ranks[0][0])?.filter(|at| found.contains(at)) {
            return Ok(Some(at));
        }
        if let [first, second, ..] = found[..] {
            let [first, second] = [first, second].map(|at| &table.headings[at]);
            table.column(first)?;
            bail!(
                "line {}: both {first:?} and {second:?} may be meant; choose one with {flag}",
                table.header_line
            );
        }
        Ok(found.first().copied())
    }

    fn times(&mut self) -> Vec<usize> {
        let headings = &self.table.headings;
        let is_free_time = |at: &usize| !self.taken.contains(at) && is_time(&key(&headings[*at]));
        let times: Vec<_> = (0..headings.len()).filter(is_free_time).collect();
        if times.is_empty() { self.take(COUNTERS) } else { times }
    }
}
