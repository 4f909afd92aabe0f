//! Parses a database's address. No message made here shows a password.

use std::path::Path;

use sqlx::{postgres::PgConnectOptions, sqlite::SqliteConnectOptions};
use url::Url;

use crate::StoreError;

const FILE: &str = "bastide.db";

/// Where a database is.
#[derive(Clone)]
pub struct Database {
    pub(crate) address: Address,
    /// Where its address came from, such as `DATABASE_URL`.
    origin: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Address {
    Postgres(Box<PgConnectOptions>),
    Sqlite(Box<SqliteConnectOptions>),
}

/// A raw `/`, `?` or `#` ends a password early, and its rest would be shown as a host or a name.
fn postgres(text: &str) -> Result<PgConnectOptions, &'static str> {
    const FORM: &str = "write it as postgres://USER:PASSWORD@HOST:PORT/NAME, and percent-encode a \
        password's / ? # @ and % as %2F %3F %23 %40 and %25";
    let url = Url::parse(text).map_err(|_| FORM)?;
    let strays = |(key, value): (std::borrow::Cow<str>, std::borrow::Cow<str>)| {
        key.contains('@') || (value.contains('@') && !matches!(&*key, "user" | "password"))
    };
    let is_cut =
        url.path().contains('@') || url.fragment().is_some() || url.query_pairs().any(strays);
    if is_cut || !url.has_authority() {
        return Err(FORM);
    }
    let options: PgConnectOptions = text
        .parse()
        .map_err(|_| "one of its parameters has a value that Postgres does not take")?;
    // An empty PGHOST is taken at its word.
    Ok(if options.get_host().is_empty() { options.host("localhost") } else { options })
}

impl Database {
    /// The database at `url` (`postgres://…` or `sqlite:PATH`), or else the SQLite file in `data`.
    pub fn new(url: Option<&str>, data: &Path) -> Result<Self, StoreError> {
        Self::given(url, None, data)
    }

    /// The same, with the `origin` of the address for errors to name.
    pub fn given(url: Option<&str>, origin: Option<&str>, data: &Path) -> Result<Self, StoreError> {
        let Some(url) = url else { return Ok(Self::file(&data.join(FILE))) };
        let address = match url.split(':').next() {
            Some("sqlite") => url
                .parse()
                .map(|it| Address::Sqlite(Box::new(it)))
                .map_err(|_| "write it as sqlite:PATH"),
            Some("postgres" | "postgresql") => postgres(url).map(|it| Address::Postgres(it.into())),
            _ => Err("it begins with postgres:// or sqlite:"),
        };
        let origin = origin.map(String::from);
        match address {
            Ok(address) => Ok(Self { address, origin }),
            Err(advice) => Err(StoreError::Address { origin: from(origin.as_deref()), advice }),
        }
    }

    /// The SQLite file at `path`.
    pub fn file(path: &Path) -> Self {
        let address = Address::Sqlite(SqliteConnectOptions::new().filename(path).into());
        Self { address, origin: None }
    }

    /// Its file, if it is SQLite.
    pub fn path(&self) -> Option<&Path> {
        let Address::Sqlite(options) = &self.address else { return None };
        Some(options.get_filename())
    }

    /// Its name with where that came from, for an error that a wrong address may cause.
    pub(crate) fn with_origin(&self) -> String {
        format!("{self}{}", from(self.origin.as_deref()))
    }

    /// Fails if it is an SQLite file that no server has made yet.
    pub(crate) fn require(&self) -> Result<(), StoreError> {
        let missing = self.path().filter(|path| !path.exists());
        missing.map_or(Ok(()), |path| Err(StoreError::Missing(path.into())))
    }
}

fn from(origin: Option<&str>) -> String {
    origin.map(|origin| format!(" (from {origin})")).unwrap_or_default()
}

impl std::fmt::Display for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.address {
            Address::Sqlite(options) => options.get_filename().display().fmt(f),
            Address::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "postgres://{}:{}/{name}", options.get_host(), options.get_port())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_shows_its_password() {
        for url in [
            "postgres://ada:12/secret@db/play",
            "postgres://ada:12?secret@db/play",
            "postgres://ada:12?a=secret@db/play",
            "postgres://ada:1#secret@db/play",
            "postgres://ada:se@cret/secret@db/play",
            "postgres://ada:secret/play",
            "postgres:/ada:secret@db/play",
            "postgres:ada:secret",
            "postgres://ada@db/play?sslmode=secret",
            "mysql://ada:secret@db/play",
        ] {
            let error = Database::given(Some(url), Some("DATABASE_URL"), Path::new("")).err();
            let error = error.expect(url).to_string();
            assert!(!error.contains("secret") && error.contains("DATABASE_URL"), "{error}");
        }
        for url in ["postgres://ada:a/b@db/play", "postgres://ada:a#b@db", "postgres://ada:/b@db/a"]
        {
            let error = Database::new(Some(url), Path::new("")).err().expect(url).to_string();
            assert!(error.contains("percent-encode"), "{error}");
        }
        for url in
            ["postgres://ada:a%2Fsecret@db/play", "postgres://db/play?user=a@b&password=secret@"]
        {
            assert_eq!(
                Database::new(Some(url), Path::new("")).unwrap().to_string(),
                "postgres://db:5432/play"
            );
        }
    }
}
