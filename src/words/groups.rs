//! Gathers the items that have equal keys.
//!
//! A map is compiled anew for each type of key, at about 3 KB of wasm each. These functions share one.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The groups are in the order of their first items, and each keeps its own order.
pub fn groups<T: Copy, K: Hash + Eq>(items: &[T], key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let keys: Vec<K> = items.iter().map(|&item| key(item)).collect();
    let hash = |position: usize, mut hasher: &mut dyn Hasher| keys[position].hash(&mut hasher);
    items_at(items, grouped_positions(keys.len(), &hash, &|a, b| keys[a] == keys[b]))
}

/// The first item of each group.
pub fn firsts<T: Copy, K: Hash + Eq>(items: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    groups(items, key).iter().map(|group| group[0]).collect()
}

fn items_at<T: Copy>(items: &[T], groups: Vec<Vec<usize>>) -> Vec<Vec<T>> {
    groups.iter().map(|group| group.iter().map(|&position| items[position]).collect()).collect()
}

#[inline(never)]
fn grouped_positions(
    length: usize,
    hash: &dyn Fn(usize, &mut dyn Hasher),
    are_equal: &dyn Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut groups_by_hash: HashMap<u64, Vec<usize>> = HashMap::new();
    for position in 0..length {
        let mut hasher = DefaultHasher::new();
        hash(position, &mut hasher);
        let candidates = groups_by_hash.entry(hasher.finish()).or_default();
        if let Some(&group) = candidates.iter().find(|&&group| are_equal(groups[group][0], position)) {
            groups[group].push(position);
        } else {
            candidates.push(groups.len());
            groups.push(vec![position]);
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_keep_their_order_even_if_all_hashes_are_equal() {
        let words = ["pear", "fig", "plum", "yam", "apple"];
        assert_eq!(super::groups(&words, str::len), [&["pear", "plum"][..], &["fig", "yam"], &["apple"]]);
        assert_eq!(super::grouped_positions(4, &|_, _| (), &|a, b| a % 2 == b % 2), [[0, 2], [1, 3]]);
    }
}
