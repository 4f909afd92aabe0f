//! The JSON Schema of the types whose JSON is written by hand.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Digest, MatchId, Options, Payload};

macro_rules! described {
    ($name:ident, $schema:tt) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

described!(MatchId, {
    "description": "A match's id: ten letters and digits.",
    "type": "string",
    "minLength": 10,
    "maxLength": 10,
});
described!(Digest, {
    "description": "A SHA-256 hash or a seed, as 64 hexadecimal digits.",
    "type": "string",
    "pattern": "^[0-9a-fA-F]{64}$",
});
described!(Options, { "description": "A match's options, which are its game's.", "type": "object" });
described!(Payload, { "description": "A command, an event or a view, which are the game's." });
