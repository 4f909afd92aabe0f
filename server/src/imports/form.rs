//! Reads an import's files and settings from a `multipart/form-data` body.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::stream;
use multer::Multipart;

use super::{ImportFile, ImportRequest, Importer};
use crate::ops::text;

/// The longest value of a setting, which leaves room for a PROJ string.
const VALUE_BYTES: usize = 1000;

pub(super) async fn read(
    importer: &Importer,
    content_type: &str,
    body: Bytes,
) -> Result<ImportRequest, String> {
    let damaged = |why| format!("the request is not multipart/form-data: {why}");
    let boundary = multer::parse_boundary(content_type).map_err(damaged)?;
    let mut form = Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let mut request = ImportRequest::default();
    while let Some(field) = form.next_field().await.map_err(damaged)? {
        let key = field.name().unwrap_or_default().to_owned();
        let file = field.file_name().map(String::from);
        let bytes = field.bytes().await.map_err(damaged)?;
        match file {
            Some(name) => request.files.push(ImportFile { name, bytes }),
            None => set(importer, &mut request, key, &bytes)?,
        }
        if request.files.len() > importer.most_files.into() {
            return Err(format!("there are too many files. {}", importer.files));
        }
    }
    if request.files.is_empty() {
        return Err(format!("there is no file. {}", importer.files));
    }
    Ok(request)
}

fn set(
    importer: &Importer,
    request: &mut ImportRequest,
    key: String,
    value: &[u8],
) -> Result<(), String> {
    if key != "name" && !importer.settings.iter().any(|it| it.key == key) {
        return Err(format!("there is no setting \"{key:.48}\""));
    }
    let value = str::from_utf8(value).ok().filter(|it| it.len() <= VALUE_BYTES);
    let value = value.ok_or_else(|| format!("--{key} is text of at most {VALUE_BYTES} bytes"))?;
    match value.trim() {
        "" => {}
        name if key == "name" => request.name = Some(text::label(name).map_err(|it| it.message)?),
        value => _ = request.settings.insert(key, value.into()),
    }
    Ok(())
}
