//! Checks the length and the characters of users' text, which is never altered inside.

use bastide_protocol::{Reason, Rejection, limits};
use unicode_normalization::UnicodeNormalization;

fn one_line<'a>(text: &'a str, what: &str, most: usize) -> Result<&'a str, Rejection> {
    let text = text.trim();
    // An accent counts with its letter, however it was typed.
    if text.is_empty() || (text.chars().count() > most && text.nfc().nth(most).is_some()) {
        return Err(Reason::Invalid.because(format_args!("{what} has 1 to {most} characters")));
    }
    match text.chars().find(|letter| letter.is_control()) {
        Some(control) => Err(Reason::Invalid.because(format_args!(
            "{what} cannot hold the control character U+{:04X}",
            u32::from(control)
        ))),
        None => Ok(text),
    }
}

/// A name to look up, without the space around it. A new one must also be [`crate::names::valid`].
pub(crate) fn name(text: &str) -> Result<&str, Rejection> {
    one_line(text, "a name", limits::NAME_CHARS)
}

/// The name of a track or a map, composed, since a game counts each accent as a character.
pub(crate) fn label(text: &str) -> Result<String, Rejection> {
    Ok(name(text)?.nfc().take(limits::NAME_CHARS).collect())
}

/// The title of a tournament.
pub(crate) fn title(text: &str) -> Result<String, Rejection> {
    Ok(one_line(text, "a title", limits::NAME_CHARS)?.nfc().take(limits::NAME_CHARS).collect())
}

/// A line of chat or a letter, without the space around it.
pub(crate) fn message(text: &str) -> Result<&str, Rejection> {
    one_line(text, "a message", limits::TEXT_CHARS)
}

/// The same, or nothing.
pub(crate) fn note(text: &str) -> Result<&str, Rejection> {
    if text.trim().is_empty() { Ok("") } else { one_line(text, "a note", limits::TEXT_CHARS) }
}

/// A move's reasons may run over several lines.
pub(crate) fn reasons(text: &str) -> Result<(), Rejection> {
    let most = limits::REASONS_CHARS;
    if text.contains('\0') || (text.len() > most && text.chars().count() > most) {
        let why = format_args!("a move's reasons have at most {most} characters, and no NUL");
        return Err(Reason::Invalid.because(why));
    }
    Ok(())
}
