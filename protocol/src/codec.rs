//! The two encodings of every message.

use std::fmt;

use bincode::config::{self, Configuration, Limit, LittleEndian, Varint};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned},
    ser,
};
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::GameClock;

use crate::limits;

/// Without a limit, eight bytes can ask for more memory than there is. bincode counts a number at
/// its size in memory, up to eight times its size on the wire.
const DECODED_BYTES: usize = 8 * limits::RESPONSE_BYTES;
const BINARY: Configuration<LittleEndian, Varint, Limit<DECODED_BYTES>> =
    config::standard().with_limit();

/// How messages are written on one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// bincode 2 with variable-length little-endian integers, for native clients.
    Binary,
    /// JSON, for browsers and scripts.
    Json,
}

/// A value that could not be encoded, or bytes that are not the expected value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CodecError(String);

impl CodecError {
    fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl Encoding {
    /// The bytes of `value`.
    pub fn encode<T: Serialize>(self, value: &T) -> Result<Vec<u8>, CodecError> {
        let mut bytes = Vec::with_capacity(128);
        match self {
            Self::Binary => {
                bincode::serde::encode_into_std_write(value, &mut bytes, BINARY)
                    .map_err(CodecError::new)?;
            }
            Self::Json => serde_json::to_writer(&mut bytes, value).map_err(CodecError::new)?,
        }
        Ok(bytes)
    }

    /// The value that `bytes` hold, with nothing left over.
    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, CodecError> {
        match self {
            Self::Binary => match bincode::serde::borrow_decode_from_slice(bytes, BINARY) {
                Ok((value, used)) if used == bytes.len() => Ok(value),
                Ok((_, used)) => Err(CodecError(format!("{} bytes too many", bytes.len() - used))),
                Err(bincode::error::DecodeError::UnexpectedEnd { .. }) => {
                    Err(CodecError::new("it is cut short"))
                }
                Err(error) => Err(CodecError::new(error)),
            },
            Self::Json => serde_json::from_slice(bytes).map_err(CodecError::new),
        }
    }
}

/// A game's command, event or view inside a message, in that message's encoding: plain JSON in
/// JSON, and a byte string in the binary encoding.
#[derive(Clone, Debug, TS)]
#[ts(type = "unknown")]
pub struct Payload(Encoded);

#[derive(Clone, Debug)]
enum Encoded {
    Binary(Vec<u8>),
    Json(Box<RawValue>),
}

impl Payload {
    /// `value`, for a message in `encoding`.
    pub fn new<T: Serialize>(encoding: Encoding, value: &T) -> Result<Self, CodecError> {
        Ok(Self(match encoding {
            Encoding::Binary => Encoded::Binary(encoding.encode(value)?),
            Encoding::Json => {
                Encoded::Json(serde_json::value::to_raw_value(value).map_err(CodecError::new)?)
            }
        }))
    }

    /// The value inside.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, CodecError> {
        let (encoding, bytes) = self.parts();
        encoding.decode(bytes)
    }

    /// The encoding of the messages that can hold it.
    pub fn encoding(&self) -> Encoding {
        self.parts().0
    }

    fn parts(&self) -> (Encoding, &[u8]) {
        match &self.0 {
            Encoded::Binary(bytes) => (Encoding::Binary, bytes),
            Encoded::Json(json) => (Encoding::Json, json.get().as_bytes()),
        }
    }
}

impl PartialEq for Payload {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.0, serializer.is_human_readable()) {
            (Encoded::Binary(bytes), false) => serializer.serialize_bytes(bytes),
            (Encoded::Json(json), true) => json.serialize(serializer),
            _ => Err(ser::Error::custom("a payload is not in its message's encoding")),
        }
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(if deserializer.is_human_readable() {
            Encoded::Json(Deserialize::deserialize(deserializer)?)
        } else {
            Encoded::Binary(<&[u8]>::deserialize(deserializer)?.to_vec())
        }))
    }
}

/// A match's options: a JSON object in both encodings, so that a game can gain options freely.
#[derive(Clone, Debug, Default, PartialEq, Eq, TS)]
#[ts(type = "Record<string, unknown>")]
pub struct Options(serde_json::Map<String, serde_json::Value>);

impl Options {
    /// The options that `typed` spells out.
    pub fn of<T: Serialize>(typed: &T) -> Result<Self, CodecError> {
        serde_json::to_value(typed).and_then(serde_json::from_value).map_err(CodecError::new)
    }

    /// The options as a game's own type. The [clock](Self::clock) is the server's, and is left out.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, CodecError> {
        let mut own = self.0.clone();
        own.retain(|key, _| key != GameClock::OPTION || self.clock().is_none());
        serde_path_to_error::deserialize(own).map_err(|error| {
            let (option, cause) = (error.path().to_string(), error.inner().to_string());
            let is_named = option == "." || cause.contains(&option);
            CodecError::new(if is_named { cause } else { format!("`{option}`: {cause}") })
        })
    }

    /// The clock for the whole game, if the match has one.
    pub fn clock(&self) -> Option<GameClock> {
        self.get(GameClock::OPTION)?.as_str()?.parse().ok()
    }

    /// One option.
    pub fn get(&self, key: &str) -> Option<&serde_json::Value> {
        self.0.get(key)
    }

    /// Sets one option.
    pub fn set(&mut self, key: impl Into<String>, value: impl Into<serde_json::Value>) {
        self.0.insert(key.into(), value.into());
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            serde_json::to_string(&self.0).map_err(ser::Error::custom)?.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Deserialize::deserialize(deserializer).map(Self)
        } else {
            let text = <&str>::deserialize(deserializer)?;
            serde_json::from_str(text).map(Self).map_err(de::Error::custom)
        }
    }
}

/// For serde's `deserialize_with`: an option that is a name or a seed, with or without quotes.
pub fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    struct Either;

    impl de::Visitor<'_> for Either {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a name, or a whole number that is not negative")
        }

        fn visit_str<E>(self, name: &str) -> Result<String, E> {
            Ok(name.into())
        }

        fn visit_u64<E>(self, seed: u64) -> Result<String, E> {
            Ok(seed.to_string())
        }
    }

    if deserializer.is_human_readable() {
        deserializer.deserialize_any(Either)
    } else {
        String::deserialize(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_declared_length_is_an_error_and_not_an_allocation() {
        let bytes = [253, 255, 255, 255, 255, 255, 255, 255, 127];
        assert!(Encoding::Binary.decode::<String>(&bytes).is_err());
        assert!(Encoding::Binary.decode::<Vec<u64>>(&bytes).is_err());
        assert!(Encoding::Binary.decode::<Payload>(&bytes).is_err());
    }

    #[test]
    fn bytes_after_the_value_are_an_error() {
        assert_eq!(
            Encoding::Binary.decode::<u8>(&[1, 2]),
            Err(CodecError::new("1 bytes too many"))
        );
        assert!(Encoding::Json.decode::<u8>(b"1 2").is_err());
    }

    #[test]
    fn deeply_nested_options_are_an_error() {
        let text = format!("{{\"a\":{}{}}}", "[".repeat(5000), "]".repeat(5000));
        assert!(Encoding::Json.decode::<Options>(text.as_bytes()).is_err());
        let binary = Encoding::Binary.encode(&text).unwrap();
        assert!(Encoding::Binary.decode::<Options>(&binary).is_err());
    }
}
