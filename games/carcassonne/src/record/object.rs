//! A JSON object that is taken apart key by key, so that every complaint names its key.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use super::RecordError;

/// The keys not yet taken. Unlike a map, it still shows a key that was given twice.
pub(super) struct Object<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(raw: &'a RawValue, what: &str) -> Result<Self, RecordError> {
        serde_json::from_str(raw.get())
            .map_err(|_| RecordError::new(format!("{what} is a JSON object, not {}", brief(raw))))
    }

    /// The text of the value of `key`. Null counts as absent.
    pub fn raw(&mut self, key: &str) -> Result<Option<&'a RawValue>, RecordError> {
        let values: Vec<_> = self.0.extract_if(.., |(name, _)| name == key).collect();
        match values[..] {
            [] => Ok(None),
            [(_, raw)] => Ok(Some(raw).filter(|raw| raw.get() != "null")),
            _ => Err(RecordError::new(format!("`{key}` is given more than once"))),
        }
    }

    /// The value of `key`, which must be as `expected` says.
    pub fn take<T: DeserializeOwned>(
        &mut self,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>, RecordError> {
        self.take_as(key, expected, |value| T::deserialize(value).ok())
    }

    /// Like [`take`](Self::take), for one of a set of names, in either case.
    pub fn name<T: DeserializeOwned>(
        &mut self,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>, RecordError> {
        self.take_as(key, expected, |value| {
            let name = value.as_str()?.trim();
            let spellings = [name.to_ascii_uppercase(), name.to_ascii_lowercase()];
            spellings.into_iter().find_map(|name| T::deserialize(Value::String(name)).ok())
        })
    }

    pub fn take_as<T>(
        &mut self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Result<Option<T>, RecordError> {
        let Some(raw) = self.raw(key)? else { return Ok(None) };
        match serde_json::from_str(raw.get()).ok().map(whole).and_then(convert) {
            Some(value) => Ok(Some(value)),
            None => {
                Err(RecordError::new(format!("`{key}` must be {expected}, not {}", brief(raw))))
            }
        }
    }

    /// Refuses a key that nobody took: ignoring a misspelt `follower` would change the game.
    pub fn finish(self) -> Result<(), RecordError> {
        match self.0.first() {
            Some((key, _)) => {
                Err(RecordError::new(format!("unknown key `{}`", key.escape_debug())))
            }
            None => Ok(()),
        }
    }
}

/// Reads 2.0 as 2, which is how a data frame writes a column of integers that has holes.
fn whole(value: Value) -> Value {
    match value.as_f64() {
        Some(number) if value.is_f64() && number == f64::from(number as i32) => {
            (number as i32).into()
        }
        _ => match value {
            Value::Array(items) => items.into_iter().map(whole).collect(),
            Value::Object(items) => items.into_iter().map(|(key, it)| (key, whole(it))).collect(),
            other => other,
        },
    }
}

/// The start of a value, on one line.
fn brief(raw: &RawValue) -> String {
    const SHOWN: usize = 40;
    let mut letters = raw.get().chars().filter(|letter| !letter.is_control());
    let start: String = letters.by_ref().take(SHOWN).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
