//! What the readers of all encodings give.

use glam::IVec2;

use super::{Bounds, error::ExtractError, tags::KEYS};

/// A longer value is cut. A name is shown with fewer bytes than this.
const VALUE_BYTES: usize = 255;

/// Those of an element's tags that mean something to a map.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags(Vec<(&'static str, Box<str>)>);

impl Tags {
    pub fn insert(&mut self, key: &str, value: &str) {
        let value = value.trim();
        if !value.is_empty()
            && let Some(key) = KEYS.iter().find(|it| **it == key)
            && self.0.iter().all(|(own, _)| own != key)
        {
            self.0.push((key, value[..value.floor_char_boundary(VALUE_BYTES)].into()));
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value, unless it is missing or `no`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.0.iter().find(|(own, _)| *own == key);
        found.map(|(_, value)| &**value).filter(|value| *value != "no")
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The number with which the value begins.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key)?.split([' ', ';', 'm']).next()?.parse().ok().filter(|it: &f32| it.is_finite())
    }
}

/// One copy of a node, a way or a relation. A file may hold several, each with a part of it.
#[derive(Default)]
pub(super) struct Record<T> {
    pub id: i64,
    /// 0 if the file does not say.
    pub version: u32,
    pub is_deleted: bool,
    pub tags: Tags,
    pub body: T,
}

impl<T> Record<T> {
    pub fn with<U>(self, body: U) -> Record<U> {
        let Self { id, version, is_deleted, tags, .. } = self;
        Record { id, version, is_deleted, tags, body }
    }
}

/// A way's course. A file gives the ids of its nodes, their places, or both.
#[derive(Default)]
pub(super) struct Course {
    pub nodes: Vec<i64>,
    pub places: Vec<Option<IVec2>>,
}

impl Course {
    pub fn len(&self) -> usize {
        self.nodes.len().max(self.places.len())
    }
}

/// A way in a relation.
pub(super) struct Member {
    pub way: i64,
    pub is_inner: bool,
    /// Empty unless the file gives the way's places here.
    pub places: Vec<Option<IVec2>>,
}

pub(super) enum Element {
    Bounds(Bounds),
    Node(Record<Option<IVec2>>),
    Way(Record<Course>),
    Relation(Record<Vec<Member>>),
}

/// What a reader hands each element to.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Element) -> Result<(), ExtractError>;
