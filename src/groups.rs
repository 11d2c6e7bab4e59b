//! A set, a map and a map of lists that keep their order, and that share one hash table for every type.
//!
//! The standard library's tables and trees are compiled anew for each type of key and value, at 2 to 6 KB of wasm
//! each.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::iter::Zip;
use std::ops::Deref;
use std::{slice, vec};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::sort;

/// Each item once, in the order in which they first came. It reads as a slice.
#[derive(Clone, Debug)]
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
        self.position(item).is_some()
    }

    #[inline(never)]
    pub fn position<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> Option<usize>
    where
        T: Borrow<Q>,
    {
        self.table.find(self.table.hasher.hash_one(item), &|position| self.items[position].borrow() == item)
    }

    #[inline(never)]
    pub fn position_or_insert(&mut self, item: T) -> usize {
        let hash = self.table.hasher.hash_one(&item);
        if let Some(position) = self.table.find(hash, &|position| self.items[position] == item) {
            return position;
        }
        let position = self.items.len();
        self.table.add(hash, position);
        self.items.push(item);
        position
    }
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), table: Table::default() }
    }
}

impl<T> Deref for Distinct<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Hash + Eq> FromIterator<T> for Distinct<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut distinct = Self::default();
        distinct.extend(items);
        distinct
    }
}

impl<T> IntoIterator for Distinct<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Distinct<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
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

/// Values by their keys, in the order in which the keys first came.
#[derive(Clone, Debug)]
pub struct Map<K, V> {
    keys: Distinct<K>,
    values: Vec<V>,
}

impl<K: Hash + Eq, V> Map<K, V> {
    /// A key that is there keeps its place, and gets the new value.
    pub fn insert(&mut self, key: K, value: V) {
        match self.values.get_mut(self.keys.position_or_insert(key)) {
            Some(old) => *old = value,
            None => self.values.push(value),
        }
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce(&K) -> V) -> &mut V {
        let position = self.keys.position_or_insert(key);
        if position == self.values.len() {
            self.values.push(value(&self.keys[position]));
        }
        &mut self.values[position]
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, |_| V::default())
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.values.get(self.keys.position(key)?)
    }

    pub fn get_mut<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.values.get_mut(self.keys.position(key)?)
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.keys.contains(key)
    }

    pub fn keys(&self) -> slice::Iter<'_, K> {
        self.keys.iter()
    }

    pub fn values(&self) -> slice::Iter<'_, V> {
        self.values.iter()
    }

    pub fn into_values(self) -> Vec<V> {
        self.values
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The entries in the order of their keys.
    pub fn into_sorted(self) -> Vec<(K, V)>
    where
        K: Ord,
    {
        let mut entries = Vec::from_iter(self);
        sort::by(&mut entries, |a, b| a.0.cmp(&b.0));
        entries
    }

    pub fn sorted(&self) -> Vec<(&K, &V)>
    where
        K: Ord,
    {
        let mut entries: Vec<_> = self.iter().collect();
        sort::by(&mut entries, |a, b| a.0.cmp(b.0));
        entries
    }

    pub fn iter(&self) -> Zip<slice::Iter<'_, K>, slice::Iter<'_, V>> {
        self.keys.iter().zip(&self.values)
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { keys: Distinct::default(), values: Vec::new() }
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = Zip<vec::IntoIter<K>, vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.into_iter().zip(self.values)
    }
}

/// Members by their keys. Keys and members stay in the order in which they came.
pub struct Groups<K, V>(Map<K, Vec<V>>);

impl<K: Hash + Eq, V> Groups<K, V> {
    pub fn add(&mut self, key: K, member: V) {
        self.0.get_or_insert_with(key, |_| Vec::with_capacity(1)).push(member);
    }

    /// It is empty for a key that never came.
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> &[V]
    where
        K: Borrow<Q>,
    {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// Takes a key's members out. The key stays.
    pub fn take<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Vec<V>
    where
        K: Borrow<Q>,
    {
        self.0.get_mut(key).map(std::mem::take).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &Vec<V>)> {
        self.0.iter()
    }

    pub fn into_values(self) -> Vec<Vec<V>> {
        self.0.values
    }
}

impl<K, V> Default for Groups<K, V> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K, V> IntoIterator for Groups<K, V> {
    type Item = (K, Vec<V>);
    type IntoIter = Zip<vec::IntoIter<K>, vec::IntoIter<Vec<V>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// The hash and the position of each item.
#[derive(Clone, Debug, Default)]
struct Table {
    hasher: RandomState,
    entries: HashTable<(u64, usize)>,
}

impl Table {
    #[inline(never)]
    fn find(&self, hash: u64, is_sought: &dyn Fn(usize) -> bool) -> Option<usize> {
        let found = self.entries.find(hash, |&(own, position)| own == hash && is_sought(position));
        found.map(|&(_, position)| position)
    }

    #[inline(never)]
    fn add(&mut self, hash: u64, position: usize) {
        self.entries.insert_unique(hash, (hash, position), |&(hash, _)| hash);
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
    fn a_map_finds_every_key_as_it_grows() {
        let mut map = Map::default();
        for number in 0..1000 {
            assert_eq!(map.get(&number), None);
            map.insert(number, 0);
            map.insert(number / 2, number);
        }
        assert!((0..500).all(|number| map.get(&number) == Some(&(number * 2 + 1))));
        assert!(map.keys().copied().eq(0..1000));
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
