//! Shared, unchanging parts of a document that know their hash, so that planning and copying never read them.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::operations::Transform;
use crate::sculpt::{Dab, Stroke};

/// Names content within one build of the engine. It is never stored.
pub fn hash_of(content: &impl Serialize) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(&serde_json::to_vec(content).expect("plain data"));
    hasher.finish()
}

/// Every edit chains every layer, so this is only the last steps of SplitMix64.
#[inline(always)]
pub fn chain(key: u64, hash: u64) -> u64 {
    let bits = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ hash).wrapping_add(1);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hashed<T> {
    hash: u64,
    content: Arc<T>,
}

impl<T: Serialize> Hashed<T> {
    pub fn new(content: T) -> Self {
        Self { hash: hash_of(&content), content: Arc::new(content) }
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }
}

impl<T> Deref for Hashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T: Serialize> Serialize for Hashed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.content.serialize(serializer)
    }
}

impl<'a, T: Serialize + Deserialize<'a>> Deserialize<'a> for Hashed<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}

/// Oldest first, each with the hash of itself and all before it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Arc<Stroke>>")]
pub struct Strokes(Arc<Vec<(u64, Arc<Stroke>)>>);

impl Strokes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&Arc<Stroke>> {
        self.0.get(index).map(|(_, stroke)| stroke)
    }

    /// How many strokes at the start the two have in common.
    pub fn shared_with(&self, other: &Self) -> usize {
        let shorter = self.len().min(other.len());
        (0..shorter).rfind(|&index| self.0[index].0 == other.0[index].0).map_or(0, |last| last + 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Stroke>> {
        self.0.iter().map(|(_, stroke)| stroke)
    }

    /// `start`, chained with the first `count` strokes if there are any.
    pub fn hash_after(&self, start: u64, count: usize) -> u64 {
        count.checked_sub(1).map_or(start, |last| chain(start, self.0[last].0))
    }

    pub fn push(&mut self, stroke: Arc<Stroke>) {
        let hash = chain(self.0.last().map_or(0, |last| last.0), hash_of(&stroke));
        Arc::make_mut(&mut self.0).push((hash, stroke));
    }

    pub fn pop(&mut self) -> Option<Arc<Stroke>> {
        Arc::make_mut(&mut self.0).pop().map(|(_, stroke)| stroke)
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        self.iter().map(|stroke| Arc::new(stroke.transformed(transform))).collect::<Vec<_>>().into()
    }

    pub fn bytes(&self) -> usize {
        self.iter().map(|stroke| stroke_bytes(stroke)).sum()
    }
}

/// With an allowance for its settings.
pub fn stroke_bytes(stroke: &Stroke) -> usize {
    2048 + stroke.dabs.capacity() * size_of::<Dab>()
}

impl From<Vec<Arc<Stroke>>> for Strokes {
    fn from(list: Vec<Arc<Stroke>>) -> Self {
        let mut strokes = Self::default();
        list.into_iter().for_each(|stroke| strokes.push(stroke));
        strokes
    }
}

impl Serialize for Strokes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
