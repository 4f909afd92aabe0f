//! The file of servers that have been met: a line of `HOST:PORT`, a space, and either a
//! fingerprint or `authority`.

use std::{
    fs::{self, OpenOptions},
    io::{ErrorKind, Write},
    path::Path,
};

use crate::Trust;

const HEADER: &str = "# Bastide's known servers, version 1\n";
const AUTHORITY: &str = "authority";

/// How `address` was trusted when it was first met.
pub(crate) fn look_up(file: &Path, address: &str) -> Result<Option<Trust>, String> {
    let text = match fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| format!("cannot read {}: {error}", file.display()))?,
    };
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        // A line that cannot be read may be this server's, so it is never passed over.
        let trust = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [first, ..] if first.starts_with('#') => continue,
            [known, _] if !known.eq_ignore_ascii_case(address) => continue,
            [_, word] if word.eq_ignore_ascii_case(AUTHORITY) => Some(Trust::Authority),
            [_, word] => word.parse().ok().map(Trust::Fingerprint),
            _ => None,
        };
        let unreadable =
            || format!("line {number} of {} is not HOST:PORT and a fingerprint", file.display());
        return trust.map(Some).ok_or_else(unreadable);
    }
    Ok(None)
}

pub(crate) fn remember(file: &Path, address: &str, trust: &Trust) -> Result<(), String> {
    let word = match trust {
        Trust::Fingerprint(fingerprint) => fingerprint.to_string(),
        _ => AUTHORITY.into(),
    };
    let replace = || {
        let is_its = |line: &&str| {
            let first = line.trim_start_matches('\u{feff}').split_whitespace().next();
            first.is_some_and(|it| it.eq_ignore_ascii_case(address))
        };
        let text = fs::read_to_string(file)?;
        let others: String = text.split_inclusive('\n').filter(|line| !is_its(line)).collect();
        // In one step, so that no other bot ever finds the file without its pins.
        let draft = file.with_added_extension(std::process::id().to_string());
        fs::write(&draft, format!("{}\n{address} {word}\n", others.trim_end()))?;
        fs::rename(draft, file)
    };
    let append = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        let mut out = OpenOptions::new().create(true).append(true).open(file)?;
        let before = match fs::read(file)?.last() {
            None => HEADER,
            Some(b'\n') => "",
            Some(_) => "\n",
        };
        out.write_all(format!("{before}{address} {word}\n").as_bytes())
    };
    let written =
        if look_up(file, address)?.is_some_and(|it| it != *trust) { replace() } else { append() };
    written.map_err(|error| format!("cannot write {}: {error}", file.display()))
}

#[cfg(test)]
mod tests {
    use bastide_protocol::Digest;

    use super::*;

    #[test]
    fn a_file_that_an_editor_has_saved_keeps_its_pins() {
        let (folder, key) = (tempfile::tempdir().unwrap(), Digest::of("key"));
        let file = folder.path().join("known");
        let upper = key.to_string().to_uppercase();
        fs::write(&file, format!("\u{feff}A.example:1\t{upper}\r\n\r\nb.example:1 Authority"))
            .unwrap();
        remember(&file, "c.example:1", &Trust::Fingerprint(key)).unwrap();
        assert_eq!(look_up(&file, "a.example:1"), Ok(Some(Trust::Fingerprint(key))));
        assert_eq!(look_up(&file, "b.example:1"), Ok(Some(Trust::Authority)));
        assert_eq!(look_up(&file, "c.example:1"), Ok(Some(Trust::Fingerprint(key))));
        assert_eq!(look_up(&file, "d.example:1"), Ok(None));
        remember(&file, "a.example:1", &Trust::Fingerprint(Digest::of("next"))).unwrap();
        assert_eq!(look_up(&file, "a.example:1"), Ok(Some(Trust::Fingerprint(Digest::of("next")))));
        assert_eq!(look_up(&file, "b.example:1"), Ok(Some(Trust::Authority)));
    }

    #[test]
    fn a_damaged_line_is_an_error_and_not_a_first_use() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "a.example:1,abc\n").unwrap();
        assert!(look_up(file.path(), "a.example:1").unwrap_err().contains("line 1"));
    }
}
