//! What a column holds, on either database.

/// The type of a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer.
    Whole,
    /// Any other number.
    Real,
    /// A truth value.
    Truth,
    /// Text.
    Text,
    /// JSON.
    Json,
    /// Bytes.
    Bytes,
    /// A moment.
    Time,
    /// A date.
    Day,
}

impl Kind {
    /// What a column of this name holds, if SQLite has it as text.
    pub fn of_text(name: &str) -> Self {
        match name {
            "options" | "audience" | "body" | "model" | "rules" | "sprt" => Self::Json,
            "day" | "first_day" => Self::Day,
            "at" | "since" | "until" => Self::Time,
            name if name.ends_with("_at") => Self::Time,
            _ => Self::Text,
        }
    }

    /// From SQLite's declaration, which says less than Postgres's, and so needs the name too.
    pub(crate) fn in_sqlite(declared: &str, name: &str) -> Self {
        match declared {
            "INTEGER" => Self::Whole,
            "REAL" => Self::Real,
            "BOOLEAN" => Self::Truth,
            "BLOB" => Self::Bytes,
            _ => Self::of_text(name),
        }
    }

    /// A `numeric` counts as whole, since only its values can tell.
    pub(crate) fn in_postgres(declared: &str) -> Self {
        match declared {
            "INT2" | "INT4" | "INT8" | "NUMERIC" => Self::Whole,
            "FLOAT4" | "FLOAT8" => Self::Real,
            "BOOL" => Self::Truth,
            "BYTEA" => Self::Bytes,
            "JSON" | "JSONB" => Self::Json,
            "TIMESTAMPTZ" | "TIMESTAMP" => Self::Time,
            "DATE" => Self::Day,
            _ => Self::Text,
        }
    }
}
