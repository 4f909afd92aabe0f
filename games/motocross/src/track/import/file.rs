//! Unpacks a user's file and decodes its text.

use std::{
    borrow::Cow,
    io::{Cursor, Read},
};

/// The most files in a zip archive.
const ENTRIES: usize = 10_000;

/// A file as it was before it was packed.
pub(super) struct Unpacked<'a> {
    /// Its name in an archive.
    pub name: Option<String>,
    pub bytes: Cow<'a, [u8]>,
}

/// Undoes gzip, or takes from a zip archive its one file with one of the `extensions`.
pub(super) fn unpack<'a>(
    bytes: &'a [u8],
    extensions: &[&str],
    limit: u64,
) -> Result<Unpacked<'a>, String> {
    let file = match bytes {
        [0x1f, 0x8b, ..] => {
            let bytes = inflate(flate2::read::MultiGzDecoder::new(bytes), limit)?;
            Unpacked { name: None, bytes }
        }
        [b'P', b'K', 3, 4, ..] => unzip(bytes, extensions, limit)?,
        _ => Unpacked { name: None, bytes: bytes.into() },
    };
    if file.bytes.len() as u64 > limit {
        return Err(format!("it is larger than {} MiB", limit >> 20));
    }
    Ok(file)
}

fn inflate(source: impl Read, limit: u64) -> Result<Cow<'static, [u8]>, String> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(not_unpacked)?;
    Ok(bytes.into())
}

fn not_unpacked(why: impl std::fmt::Display) -> String {
    format!("it cannot be unpacked: {why}")
}

fn unzip(bytes: &[u8], extensions: &[&str], limit: u64) -> Result<Unpacked<'static>, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(not_unpacked)?;
    if archive.len() > ENTRIES {
        return Err(format!("the zip archive has more than {ENTRIES} files"));
    }
    let names = archive.file_names().map(|it| it.map(String::from));
    let names: Vec<_> = names.collect::<Result<_, _>>().map_err(not_unpacked)?;
    if names.iter().any(|it| it == "xl/workbook.xml" || it == "content.xml") {
        return Err("it is a spreadsheet; save it as CSV".into());
    }
    let is_wanted = |index: &usize| {
        let name = names[*index].to_lowercase();
        !name.starts_with("__macosx/") && extensions.iter().any(|it| name.ends_with(it))
    };
    match (0..names.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
        [] => Err(format!("the zip archive has no file that ends in {}", extensions.join(", "))),
        [index] => {
            let bytes = inflate(archive.by_index(index).map_err(not_unpacked)?, limit)?;
            Ok(Unpacked { name: Some(names[index].clone()), bytes })
        }
        [first, second, ..] => Err(format!(
            "the zip archive has both {} and {}; unpack it and give the one to use",
            quoted(&names[first]),
            quoted(&names[second])
        )),
    }
}

/// UTF-8, or what a byte-order mark says. Lines that end in CR alone end in LF instead.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\n') { text } else { text.replace('\r', "\n").into() }
}

/// The start of a word from a file, fit for a message.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(48).collect::<String>())
}
