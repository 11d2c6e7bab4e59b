//! One stable sort for every type.
//!
//! The standard library's is compiled anew for each call, at about 5 KB of wasm each. Only the sorts in the
//! innermost loops use that one.

use std::cmp::Ordering;

/// Items with equal keys keep their order. Each key is worked out once.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl FnMut(&T) -> K) {
    if items.len() < 2 {
        return;
    }
    let keys: Vec<K> = items.iter().map(key).collect();
    let order = sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    rearrange(order, &mut |a, b| items.swap(a, b));
}

/// Equal items keep their order.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = sorted_positions(items.len(), &|a, b| compare(&items[a], &items[b]));
    rearrange(order, &mut |a, b| items.swap(a, b));
}

/// Each number once, the smallest first.
pub fn ascending(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// Empty if the items are in order already, as most are.
#[inline(never)]
fn sorted_positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut positions: Vec<usize> = (0..length).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings the item at `order[place]` to each place, one cycle of places at a time.
#[inline(never)]
fn rearrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        while order[place] != start {
            let source = order[place];
            swap(place, source);
            order[place] = place;
            place = source;
        }
        order[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn every_short_list_ends_as_the_standard_stable_sort_leaves_it() {
        for length in 0..=6 {
            for keys in std::iter::repeat_n(0..4, length).multi_cartesian_product() {
                let items: Vec<(usize, u8)> = keys.into_iter().enumerate().collect();
                let (mut expected, mut by_key, mut by) = (items.clone(), items.clone(), items);
                expected.sort_by_key(|item| item.1);
                super::by_key(&mut by_key, |item| item.1);
                super::by(&mut by, |a, b| a.1.cmp(&b.1));
                assert_eq!(by_key, expected);
                assert_eq!(by, expected);
            }
        }
    }
}
