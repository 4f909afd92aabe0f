//! What the readers of both encodings give.

use glam::IVec2;

use super::Bounds;

#[derive(Clone, Debug, Default)]
pub(super) struct Tags(pub Vec<(String, String)>);

impl Tags {
    /// The value, unless it is missing or `no`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.0.iter().find(|(own, _)| own == key);
        found.map(|(_, value)| value.as_str()).filter(|value| *value != "no")
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The number with which the value begins.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key)?.split([' ', ';', 'm']).next()?.parse().ok().filter(|it: &f32| it.is_finite())
    }
}

pub(super) enum Element {
    Bounds(Bounds),
    Node {
        id: i64,
        place: IVec2,
        tags: Tags,
    },
    Way {
        id: i64,
        nodes: Vec<i64>,
        tags: Tags,
    },
    /// Of its members, the ways alone, each with whether it is an inner ring.
    Relation {
        id: i64,
        ways: Vec<(i64, bool)>,
        tags: Tags,
    },
}
