//! Players' names: which are valid, which are the same, and which look alike.

use bastide_protocol::{Reason, Rejection};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::text;

/// The spellings of a text that Unicode holds to be equal, with the one that was typed first.
pub(crate) fn spellings(text: &str) -> [String; 4] {
    [text.into(), text.nfkc().collect(), text.nfc().collect(), text.nfd().collect()]
}

/// What a new member logs in by: one form for every letter case and spelling of the name.
pub(crate) fn login(name: &str) -> String {
    name.trim().nfkc().collect::<String>().to_lowercase().nfkc().collect()
}

/// The logins that a typed name may mean, the likeliest first. Members of the first release have
/// theirs as they spelled it.
pub(crate) fn logins(name: &str) -> [String; 4] {
    let [typed, _, composed, decomposed] = spellings(&name.trim().to_lowercase());
    [typed, login(name), composed, decomposed]
}

/// Two names look alike if they share a key. These are the skeletons of Unicode's TS 39, with the
/// case folded before and after, since `I` is both a capital `i` and the likeness of `l`.
pub(crate) fn look_alike_keys(name: &str) -> Vec<String> {
    let skeleton = |text: &str| String::from_iter(unicode_security::skeleton(text));
    let key = |text: &str| {
        let key = skeleton(&login(text)).to_lowercase();
        key.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let mut keys = vec![key(name), key(&skeleton(&String::from_iter(name.nfkc())))];
    keys.dedup();
    keys
}

fn is_blank(letter: char) -> bool {
    const EMPTY_BRAILLE_CELL: char = '\u{2800}';
    letter.is_whitespace() || letter == EMPTY_BRAILLE_CELL
}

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

    fn look_alike(one: &str, other: &str) -> bool {
        look_alike_keys(one).iter().any(|key| look_alike_keys(other).contains(key))
    }

    #[test]
    fn names_that_read_the_same_share_a_key() {
        let masons =
            ["mason", "M\u{430}son", "\u{41C}\u{410}SON", "Ｍａｓｏｎ", "Ma\u{AD}son", "MAS0N"];
        masons.iter().for_each(|name| assert!(look_alike("Mason", name), "{name}"));
        for (one, other) in
            [("Ian", "lan"), ("Ian", "ian"), ("A B", "A \u{A0}B"), ("é", "e\u{301}")]
        {
            assert!(look_alike(one, other), "{one} {other}");
        }
        for (one, other) in [("Renée", "Renee"), ("Ali", "All"), ("Маша", "Masha"), ("李", "季")]
        {
            assert!(!look_alike(one, other), "{one} {other}");
        }
    }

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
