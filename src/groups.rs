//! A set and a map of lists that keep their order, and that share one hash table for every type.
//!
//! The standard library's table is compiled anew for each type of key and value, at 2 to 6 KB of wasm each.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::RandomState;

/// Each item once, in the order in which they first came.
pub struct Distinct<T> {
    items: Vec<T>,
    table: Table,
}

impl<T: Hash + Eq> Distinct<T> {
    /// Whether the item is new.
    pub fn insert(&mut self, item: T) -> bool {
        let length = self.items.len();
        self.position_or_insert(item) == length
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.insert(item);
        }
    }

    pub fn contains<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.search(item).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    fn position_or_insert(&mut self, item: T) -> usize {
        self.search(&item).unwrap_or_else(|slot| {
            let position = self.items.len();
            self.table.fill(slot, position);
            self.items.push(item);
            position
        })
    }

    fn search<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> Result<usize, FreeSlot>
    where
        T: Borrow<Q>,
    {
        self.table.search(self.table.hasher.hash_one(item), &|position| self.items[position].borrow() == item)
    }
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), table: Table::default() }
    }
}

impl<T: Hash + Eq> FromIterator<T> for Distinct<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut distinct = Self::default();
        distinct.extend(items);
        distinct
    }
}

/// The items without their repetitions.
pub fn distinct<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    Distinct::from_iter(items).items
}

/// The items that have equal keys. The groups are in the order of their first items.
pub fn groups<T: Copy, K: Hash + Eq>(items: &[T], key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let mut groups = Groups::default();
    for &item in items {
        groups.add(key(item), item);
    }
    groups.into_values()
}

/// The first item with each key.
pub fn firsts<T: Copy, K: Hash + Eq>(items: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    let mut seen = Distinct::default();
    items.iter().copied().filter(|&item| seen.insert(key(item))).collect()
}

/// Members by their keys. Keys and members stay in the order in which they came.
pub struct Groups<K, V> {
    keys: Distinct<K>,
    members: Vec<Vec<V>>,
}

impl<K: Hash + Eq, V> Groups<K, V> {
    pub fn add(&mut self, key: K, member: V) {
        let position = self.keys.position_or_insert(key);
        match self.members.get_mut(position) {
            Some(members) => members.push(member),
            None => self.members.push(vec![member]),
        }
    }

    /// It is empty for a key that never came.
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> &[V]
    where
        K: Borrow<Q>,
    {
        self.keys.search(key).map_or(&[], |position| &self.members[position])
    }

    /// Takes a key's members out. The key stays.
    pub fn take<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Vec<V>
    where
        K: Borrow<Q>,
    {
        self.keys.search(key).map_or(Vec::new(), |position| std::mem::take(&mut self.members[position]))
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &Vec<V>)> {
        self.keys.items.iter().zip(&self.members)
    }

    pub fn into_values(self) -> Vec<Vec<V>> {
        self.members
    }
}

impl<K, V> Default for Groups<K, V> {
    fn default() -> Self {
        Self { keys: Distinct::default(), members: Vec::new() }
    }
}

impl<K, V> IntoIterator for Groups<K, V> {
    type Item = (K, Vec<V>);
    type IntoIter = std::iter::Zip<std::vec::IntoIter<K>, std::vec::IntoIter<Vec<V>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.items.into_iter().zip(self.members)
    }
}

/// The position of each item, under its hash. An item whose hash is taken gets the next free number.
#[derive(Default)]
struct Table {
    hasher: RandomState,
    positions: HashMap<u64, usize>,
}

struct FreeSlot(u64);

impl Table {
    #[inline(never)]
    fn search(&self, hash: u64, is_sought: &dyn Fn(usize) -> bool) -> Result<usize, FreeSlot> {
        let mut slot = hash;
        while let Some(&position) = self.positions.get(&slot) {
            if is_sought(position) {
                return Ok(position);
            }
            slot = slot.wrapping_add(1);
        }
        Err(FreeSlot(slot))
    }

    #[inline(never)]
    fn fill(&mut self, FreeSlot(slot): FreeSlot, position: usize) {
        self.positions.insert(slot, position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Eq)]
    struct Colliding(u8);

    impl Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }

    #[test]
    fn items_with_one_hash_stay_apart() {
        assert_eq!(distinct([3, 1, 3, 2, 1].map(Colliding)), [3, 1, 2].map(Colliding));
    }

    #[test]
    fn keys_and_members_keep_their_order() {
        let mut groups = Groups::default();
        for word in ["bee", "ant", "bat", "cow"] {
            groups.add(&word[..1], word);
        }
        assert_eq!(groups.get("b"), ["bee", "bat"]);
        assert!(groups.get("z").is_empty());
        assert_eq!(groups.take("c"), ["cow"]);
        assert_eq!(groups.into_values(), [vec!["bee", "bat"], vec!["ant"], vec![]]);
    }
}
