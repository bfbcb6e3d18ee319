//! Keeps what was used last, up to so many bytes.

use std::cell::RefCell;
use std::rc::Rc;

struct Entry<Key, Value> {
    key: Key,
    value: Rc<Value>,
    bytes: usize,
}

pub struct Cache<Key, Value> {
    /// The one that has waited longest is first.
    entries: RefCell<Vec<Entry<Key, Value>>>,
    most_bytes: usize,
}

impl<Key: PartialEq, Value> Cache<Key, Value> {
    pub fn new(most_bytes: usize) -> Self {
        Self { entries: RefCell::default(), most_bytes }
    }

    pub fn get(&self, key: &Key) -> Option<Rc<Value>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.key == *key)?;
        entries[index..].rotate_left(1);
        entries.last().map(|entry| entry.value.clone())
    }

    pub fn keep(&self, key: Key, value: Value, bytes: usize) -> Rc<Value> {
        let mut entries = self.entries.borrow_mut();
        let mut total = bytes + entries.iter().map(|entry| entry.bytes).sum::<usize>();
        while total > self.most_bytes && !entries.is_empty() {
            total -= entries.remove(0).bytes;
        }
        let value = Rc::new(value);
        entries.push(Entry { key, value: value.clone(), bytes });
        value
    }
}
