//! For `#[serde(with)]` on a field that JSON carries and the binary encoding does not. JSON
//! may gain fields, while the binary form of a released message is fixed.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writes the field in JSON, and nothing in the binary encoding.
pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() { value.serialize(to) } else { to.serialize_unit() }
}

/// Reads the field from JSON. In the binary encoding it has its default.
pub fn deserialize<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    if from.is_human_readable() { T::deserialize(from) } else { Ok(T::default()) }
}
