//! Structs that are read from a row by their fields' names.
//!
//! sqlx has a derive for this, but its macros compile both drivers, TLS and SQLite a second time.

/// `..name` as the first field is a `PlayerRow`, from three of the row's columns.
macro_rules! row {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $(..$player:ident,)? $($field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        $vis struct $name { $($player: $crate::column::PlayerRow,)? $($field: $kind,)* }
        row!(@from sqlx::postgres::PgRow, $name, [$($player)?], $($field)*);
        row!(@from sqlx::sqlite::SqliteRow, $name, [$($player)?], $($field)*);
    };
    (@from $row:ty, $name:ident, [$($player:ident)?], $($field:ident)*) => {
        impl sqlx::FromRow<'_, $row> for $name {
            fn from_row(row: &$row) -> sqlx::Result<Self> {
                Ok(Self {
                    $($player: sqlx::FromRow::from_row(row)?,)?
                    $($field: sqlx::Row::try_get(row, stringify!($field).trim_start_matches("r#"))?,)*
                })
            }
        }
    };
}
