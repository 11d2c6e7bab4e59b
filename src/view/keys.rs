//! How keys move through the tree: the WAI-ARIA tree pattern.

use serde::{Deserialize, Serialize};

use super::tree::Tree;
use crate::results::Results;

/// One less than the rows that the tree shows at its usual height.
const PAGE_ROWS: usize = 14;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    OpenSiblings,
    /// What has been typed in quick succession.
    Typed(String),
}

pub fn press(tree: &mut Tree, results: &Results, key: &Key) {
    let Some(last) = tree.rows.len().checked_sub(1) else { return };
    let current = tree.cursor.unwrap_or(0);
    let row = tree.rows[current];
    let is_open = tree.is_open(results, row.id);
    let target = match key {
        Key::Enter => return tree.toggle(results, row.id),
        Key::Right if is_open == Some(false) => return tree.toggle(results, row.id),
        Key::Left if is_open == Some(true) => return tree.toggle(results, row.id),
        Key::OpenSiblings => return tree.open_siblings(results, row.id),
        Key::Right if is_open.is_none() => current,
        Key::Down | Key::Right => current + 1,
        Key::Up => current.saturating_sub(1),
        Key::Left => {
            tree.rows[..current].iter().rposition(|above| above.level < row.level).unwrap_or(current)
        }
        Key::Home => 0,
        Key::End => last,
        Key::PageUp => current.saturating_sub(PAGE_ROWS),
        Key::PageDown => current + PAGE_ROWS,
        Key::Typed(text) => row_starting_with(tree, results, text, current).unwrap_or(current),
    };
    tree.cursor = Some(target.min(last));
}

/// One letter, however often it is repeated, moves on. A longer word may match the current row.
fn row_starting_with(tree: &Tree, results: &Results, typed: &str, current: usize) -> Option<usize> {
    let mut prefix = typed.to_lowercase();
    let mut start = current;
    let first = prefix.chars().next()?;
    if prefix.chars().all(|letter| letter == first) {
        prefix = first.to_string();
        start += 1;
    }
    let matches =
        |&index: &usize| tree.label(results, tree.rows[index].id).to_lowercase().starts_with(&prefix);
    (start..tree.rows.len()).chain(0..start).find(matches)
}
