//! Which names an account may have.

use bastide_protocol::{Reason, Rejection};
use bastide_store::names::is_blank;
use unicode_normalization::char::is_combining_mark;

use crate::ops::text;

/// A skeleton leaves out what Unicode calls default ignorable.
fn is_invisible(letter: char) -> bool {
    unicode_security::skeleton(letter.encode_utf8(&mut [0; 4])).next().is_none()
}

/// Joiners, variation selectors and tags, without which emoji and some scripts cannot be written.
fn shapes_its_neighbours(letter: char) -> bool {
    matches!(letter, '\u{180B}'..='\u{180F}' | '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}')
        || matches!(letter, '\u{E0020}'..='\u{E007F}' | '\u{E0100}'..='\u{E01EF}')
}

fn changes_direction(letter: char) -> bool {
    matches!(letter, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn refuse(name: &str, is_bad: impl Fn(char) -> bool, what: &str) -> Result<(), Rejection> {
    let Some(bad) = name.chars().find(|&letter| is_bad(letter)).map(u32::from) else {
        return Ok(());
    };
    Err(Reason::Invalid.because(format_args!("a name cannot hold U+{bad:04X}, which {what}")))
}

/// A name that can be read, without the space around it.
pub(crate) fn legible(text: &str) -> Result<&str, Rejection> {
    let name = text::name(text)?;
    refuse(name, changes_direction, "changes the direction of writing")?;
    refuse(name, |letter| matches!(letter, '\u{2028}' | '\u{2029}'), "breaks the line")?;
    if name.chars().all(|it| is_blank(it) || is_invisible(it) || is_combining_mark(it)) {
        return Err(Reason::Invalid.because("a name needs a character that can be seen"));
    }
    Ok(name)
}

/// A name that an account may be given: legible, and with nothing hidden in it.
pub(crate) fn valid(text: &str) -> Result<&str, Rejection> {
    let name = legible(text)?;
    refuse(name, |it| is_invisible(it) && !shapes_its_neighbours(it), "is invisible")?;
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_every_script_are_valid_and_hidden_ones_are_not() {
        for name in ["علی\u{200C}رضا", "שרה", "👩\u{200D}🚀", "❤\u{FE0F}", "क्षमा", "O'Neil", "_"]
        {
            assert_eq!(valid(name), Ok(name));
        }
        let hidden = ["\u{200B}", "\u{3164}", "\u{2800}", "\u{200D}", "\u{301}", "A\u{2060}da"];
        for name in hidden.into_iter().chain(["\u{202E}adA", "A\u{2067}da", "A\u{2028}da"]) {
            assert_eq!(valid(name).unwrap_err().reason, Reason::Invalid, "{name:?}");
        }
    }
}
