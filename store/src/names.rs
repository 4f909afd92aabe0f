//! The forms in which players' names are compared.

use unicode_normalization::UnicodeNormalization;

/// The spellings of a text that Unicode holds to be equal, with the one that was typed first.
pub fn spellings(text: &str) -> [String; 4] {
    [text.into(), text.nfkc().collect(), text.nfc().collect(), text.nfd().collect()]
}

/// What a new member logs in by: one form for every letter case and spelling of the name.
pub fn login(name: &str) -> String {
    // By way of capitals, so that `ß` is `ss` and Turkish has one `i`. Keyboards differ in whether an
    // emoji has its selector.
    let folded = name.trim().nfkc().collect::<String>().to_uppercase().to_lowercase();
    folded.replace("i\u{307}", "i").replace('\u{FE0F}', "").nfkc().collect()
}

/// What a search compares: a login without its accents.
pub fn unaccented(name: &str) -> String {
    login(name).nfd().filter(|&it| !unicode_normalization::char::is_combining_mark(it)).collect()
}

/// The logins that a typed name may mean, the likeliest first. Members of the first release have
/// theirs as they spelled it.
pub fn logins(name: &str) -> [String; 4] {
    let [typed, _, composed, decomposed] = spellings(&name.trim().to_lowercase());
    [typed, login(name), composed, decomposed]
}

/// Two names look alike if they share a key. These are the skeletons of Unicode's TS 39, with the
/// case folded before and after, since `I` is both a capital `i` and the likeness of `l`.
pub fn look_alike_keys(name: &str) -> Vec<String> {
    let skeleton = |text: &str| String::from_iter(unicode_security::skeleton(text));
    let key = |text: &str| {
        let key = skeleton(&login(text)).to_lowercase();
        key.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let mut keys = vec![key(name), key(&skeleton(&String::from_iter(name.nfkc())))];
    keys.dedup();
    keys
}

/// Whether it takes up room and shows nothing.
pub fn is_blank(letter: char) -> bool {
    const EMPTY_BRAILLE_CELL: char = '\u{2800}';
    letter.is_whitespace() || letter == EMPTY_BRAILLE_CELL
}

#[cfg(test)]
mod tests {
    use super::*;

    fn look_alike(one: &str, other: &str) -> bool {
        look_alike_keys(one).iter().any(|key| look_alike_keys(other).contains(key))
    }

    #[test]
    fn a_login_is_the_same_in_any_letter_case() {
        for (one, other) in
            [("Straße", "STRASSE"), ("Işık", "IŞIK"), ("İpek", "ipek"), ("❤\u{FE0F}", "❤")]
        {
            assert_eq!(login(one), login(other));
        }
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
}
