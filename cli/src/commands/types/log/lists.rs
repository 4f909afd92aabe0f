//! Lists in cells, as Python, numpy, JSON, R and Postgres write them.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::quoted;

const BRACKETS: [(&str, char); 6] =
    [("[", ']'), ("{", '}'), ("(", ')'), ("c(", ')'), ("list(", ')'), ("ARRAY[", ']')];
/// What Python may write before a string's quote.
const PREFIXES: [&str; 5] = ["", "np.str_(", "np.bytes_(b", "u", "b"];
const SHORTENED: &str = "the list was shortened with `...`, and the actions there are lost; \
    export it whole, as with numpy's tolist()";

/// What a cell holds.
#[derive(Debug, PartialEq)]
pub enum Cell<'a> {
    /// No list.
    Text(&'a str),
    /// The inside of a list that has no quotes.
    BareList(&'a str),
    /// The items of a list that has.
    List(Vec<Cow<'a, str>>),
}

pub fn parse(cell: &str) -> Result<Cell<'_>> {
    if cell == "character(0)" {
        return Ok(Cell::List(Vec::new()));
    }
    // `array(['a', 'b'], dtype=object)`
    let array = cell.strip_prefix("array(").and_then(|it| Some(&it[..=it.rfind(']')?]));
    let text = array.unwrap_or(cell);
    let opened =
        |&(open, close): &(&'static str, char)| Some((open, text.strip_prefix(open)?, close));
    let Some((open, rest, close)) = BRACKETS.iter().find_map(opened) else {
        return Ok(Cell::Text(cell));
    };
    let rest = rest.trim_start();
    ensure!(
        !rest.starts_with(['[', '{']) && !rest.starts_with("('"),
        "{} has lists or objects within it, where names of actions should be",
        quoted(cell)
    );
    let Some(inside) = rest.strip_suffix(close) else {
        // Such as `[Shop] Open`.
        let is_name = rest.contains(close) && opening_quote(rest).is_none();
        ensure!(is_name, "the list {} is never closed", quoted(cell));
        return Ok(Cell::Text(cell));
    };
    ensure!(
        open != "{" || !inside.starts_with('\''),
        "{} is a set or a dictionary, which keeps no order of actions",
        quoted(cell)
    );
    let words = || inside.split(|it: char| it == ',' || it.is_whitespace());
    if words().any(|word| opening_quote(word).is_some()) {
        return items(inside, open == "{").map(Cell::List).with_context(|| quoted(cell));
    }
    ensure!(!words().any(|word| word == "..." || word == "…"), SHORTENED);
    // Such as `[start] walk [end]`.
    let opening = open.chars().last();
    let is_name =
        inside.find(close).is_some_and(|at| !inside[..at].chars().any(|it| Some(it) == opening));
    Ok(if is_name { Cell::Text(cell) } else { Cell::BareList(inside.trim()) })
}

/// The quote with which a string begins here, what follows it, and whether a bracket closes it too.
fn opening_quote(text: &str) -> Option<(char, &str, bool)> {
    PREFIXES.into_iter().find_map(|prefix| {
        let mut rest = text.strip_prefix(prefix)?.chars();
        let quote = rest.next().filter(|it| matches!(it, '\'' | '"'))?;
        Some((quote, rest.as_str(), prefix.contains('(')))
    })
}

/// Commas or spaces part the items. Only Postgres leaves out the quotes of some names.
fn items(mut rest: &str, is_postgres: bool) -> Result<Vec<Cow<'_, str>>> {
    let is_gap = |it: char| it == ',' || it.is_whitespace();
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() {
            return Ok(items);
        } else if let Some((quote, after, is_wrapped)) = opening_quote(rest) {
            let (item, after) = string(after, quote)?;
            rest = after.strip_prefix(')').filter(|_| is_wrapped).unwrap_or(after);
            ensure!(rest.is_empty() || rest.starts_with(is_gap), "it is no list of names");
            items.push(item);
        } else {
            let end = if is_postgres { rest.find(',') } else { rest.find(is_gap) };
            let (item, after) = rest.split_at(end.unwrap_or(rest.len()));
            ensure!(item != "..." && item != "…", SHORTENED);
            ensure!(!item.contains(['[', '{', '"', '=']) || is_postgres, "it is no list of names");
            items.push(item.trim().into());
            rest = after;
        }
    }
}

/// The string that ends at `quote`, and the text after it.
fn string(text: &str, quote: char) -> Result<(Cow<'_, str>, &str)> {
    let mut is_escaped = false;
    let end = text.find(|it| {
        let is_end = it == quote && !is_escaped;
        is_escaped = it == '\\' && !is_escaped;
        is_end
    });
    let Some(end) = end else { bail!("a quote in the list is never closed") };
    let (raw, after) = (&text[..end], &text[end + 1..]);
    if !raw.contains('\\') {
        return Ok((raw.into(), after));
    }
    // The escapes of Python and R, spelled as JSON's.
    let as_json = |part: &str| {
        part.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\"").replace("\\x", "\\u00")
    };
    let json = raw.split("\\\\").map(as_json).collect::<Vec<_>>().join("\\\\");
    let item = serde_json::from_str::<String>(&format!("\"{json}\""));
    Ok((item.ok().with_context(|| format!("{} has an unknown escape", quoted(raw)))?.into(), after))
}
