//! Gathers the rows of an event log into a sequence for each player.

use std::{borrow::Cow, collections::HashMap};

use anyhow::{Context, Result, bail, ensure};
use bastide_analytics::name_key;

use super::{
    Format, Gaps, Sequence, Sink,
    cells::{identifier, parts, single_spaced, tidied},
    columns::Columns,
    lists::{self, Cell},
    missing::Missing,
    order::{Event, Order},
    quoted, ties,
    times::{Times, is_rounded, looks_like_time},
};
use crate::csv_table::{CsvTable, Row};

/// Texts, numbered in the order in which they first came.
#[derive(Default)]
struct Numbered {
    texts: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl Numbered {
    fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let next = self.texts.len() as u32;
            self.numbers.insert(text.into(), next);
            self.texts.push(text.into());
            next
        })
    }
}

#[derive(Default)]
struct Player {
    /// With the line that first gave it.
    label: Option<(String, u64)>,
    events: Vec<Event>,
}

/// Which value of a second column of players goes with which player, and the other way round.
#[derive(Default)]
struct Pairing {
    values: Numbered,
    value_of_player: HashMap<u32, u32>,
    player_of_value: HashMap<u32, u32>,
}

impl Pairing {
    /// Whether the two columns still group the rows alike.
    fn add(&mut self, player: u32, value: &str) -> bool {
        let value = self.values.number(&identifier(value));
        *self.value_of_player.entry(player).or_insert(value) == value
            && *self.player_of_value.entry(value).or_insert(player) == player
    }
}

/// An event log as far as it has been read.
struct Log<'a> {
    headings: &'a [String],
    columns: &'a Columns,
    format: &'a Format,
    missing: Missing<'a>,
    names: Numbered,
    players: Vec<Player>,
    pairings: Vec<Pairing>,
    actions: Numbered,
    sessions: Numbered,
    times: Vec<Times>,
    /// Those that every row so far has a value in.
    counters: Vec<Times>,
    /// The line of each row that has an action.
    lines: Vec<u64>,
    gaps: Gaps,
}

/// Gives `each` the players in the order of their names, so that the order of the rows changes nothing.
pub fn read(table: &CsvTable, columns: &Columns, format: &Format, each: Sink) -> Result<Gaps> {
    let mut log = Log {
        headings: &table.headings,
        columns,
        format,
        missing: Missing(format.missing.as_deref()),
        names: Numbered::default(),
        players: Vec::new(),
        pairings: columns.other_players.iter().map(|_| Pairing::default()).collect(),
        actions: Numbered::default(),
        sessions: Numbered::default(),
        times: columns.times.iter().map(|&at| Times::new(at)).collect(),
        counters: columns.counters.iter().map(|&at| Times::new(at)).collect(),
        lines: Vec::new(),
        gaps: Gaps::default(),
    };
    table.rows(&columns.required(), |row| log.add(row))?;
    log.times.iter_mut().for_each(Times::finish);
    let is_named = !format.time_column.is_empty();
    let order = Order::new(&log.times, &log.counters, log.headings, &log.lines, is_named);
    let mut players: Vec<_> = log.names.texts.iter().zip(log.players).collect();
    players.sort_by_key(|(name, _)| by_number(name));
    let (count, mut tied) = (players.len(), Vec::new());
    for (_, player) in &mut players {
        let (events, runs) = order.sorted(std::mem::take(&mut player.events))?;
        player.events = events;
        tied.extend(runs);
    }
    ties::check(table, columns, format, &tied)?;
    for (name, Player { label, events }) in players {
        let action = |event: &Event| log.actions.texts[event.action as usize].as_str();
        let actions: Vec<_> = events.iter().map(action).collect();
        let label = label.as_ref().map(|it| it.0.as_str());
        each(Sequence { player: name, label, actions: &actions })
            .with_context(|| format!("player {}", quoted(name)))?;
    }
    tracing::info!("read {} events of {count} players, {}", log.lines.len(), order.describe());
    Ok(log.gaps)
}

/// Sorts `p9` before `p10`.
fn by_number(name: &str) -> (&str, usize, &str) {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    (stem, name.len(), name)
}

impl Log<'_> {
    fn add(&mut self, row: &Row) -> Result<()> {
        let player = self.player(row)?;
        self.label(player, row)?;
        let cell = self.missing.value(row.cell(self.columns.action))?;
        let Some(cell) = cell else {
            self.gaps.add(row.line);
            return Ok(());
        };
        if self.lines.is_empty() && self.times.is_empty() && self.format.time_column.is_empty() {
            self.refuse_unnamed_time(row)?;
        }
        for times in &mut self.times {
            let heading = &self.headings[times.column];
            let pushed = times.push(row.line, row.cell(times.column), self.format);
            pushed.with_context(|| format!("{heading:?}, taken as --time-column"))?;
        }
        self.counters.retain_mut(|it| it.push(row.line, row.cell(it.column), self.format).is_ok());
        let session =
            self.columns.session.map_or(0, |at| self.sessions.number(&identifier(row.cell(at))));
        for name in actions_in(cell)? {
            if self.missing.is_exactly(&name) {
                self.gaps.add(row.line);
                continue;
            }
            let (row, action) = (self.lines.len() as u32, self.actions.number(&name));
            self.players[player].events.push(Event { row, session, action });
        }
        self.lines.push(row.line);
        Ok(())
    }

    fn player(&mut self, row: &Row) -> Result<usize> {
        let name = row.cell(self.columns.player);
        ensure!(!name.is_empty(), "it names no player");
        ensure!(
            !self.missing.is_exactly(name),
            "it names no player, but {name}; if that is a name, give --missing without it"
        );
        ensure!(
            !is_rounded(name),
            "a spreadsheet has rounded the player {name}; export it as text"
        );
        let player = self.names.number(&identifier(name));
        self.players.resize_with(self.names.texts.len(), Player::default);
        for (pairing, &at) in self.pairings.iter_mut().zip(&self.columns.other_players) {
            ensure!(
                self.missing.is_exactly(row.cell(at)) || pairing.add(player, row.cell(at)),
                "{:?} and {:?} make different players of the rows; choose one with --player-column",
                self.headings[self.columns.player],
                self.headings[at]
            );
        }
        Ok(player as usize)
    }

    /// One row's label is that of all the player's rows.
    fn label(&mut self, player: usize, row: &Row) -> Result<()> {
        let Some(at) = self.columns.label else { return Ok(()) };
        let Some(label) = self.missing.label(row.cell(at))? else { return Ok(()) };
        let own = &mut self.players[player].label;
        let (first, line) = own.get_or_insert_with(|| (label.to_string(), row.line));
        ensure!(
            *first == label || name_key(first) == name_key(&label),
            "{} has the label {} here, and {} on line {line}; if {:?} holds no labels of players, \
             give --label-column another column, or none",
            quoted(&self.names.texts[player]),
            quoted(&label),
            quoted(first),
            self.headings[at]
        );
        Ok(())
    }

    /// The file's order is not taken for granted beside a column that seems to hold times.
    fn refuse_unnamed_time(&self, row: &Row) -> Result<()> {
        let Columns { player, action, other_players, .. } = self.columns;
        let is_free = |at: &usize| at != player && at != action && !other_players.contains(at);
        match (0..self.headings.len()).filter(is_free).find(|&at| looks_like_time(row.cell(at))) {
            Some(at) => bail!(
                "a column seems to hold times; give --time-column {:?} to order the actions by it, \
                 or --time-column none",
                self.headings[at]
            ),
            None => Ok(()),
        }
    }
}

/// A cell is one action, unless it is a list.
fn actions_in(cell: &str) -> Result<Vec<Cow<'_, str>>> {
    Ok(match lists::parse(cell)? {
        Cell::Text(name) => vec![single_spaced(name)],
        Cell::BareList(inside) => parts(inside).map(single_spaced).collect(),
        Cell::List(items) => tidied(items),
    })
}
