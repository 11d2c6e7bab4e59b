//! Remembers an answer about a text. A plan repeats the same few keys and values thousands of times.

use crate::plan::Text;

/// Longer texts seldom repeat, and would cost memory.
const LONGEST_TEXT: usize = 256;
/// A full memo starts again. What repeats most is soon back, and a resource's two sides are read in a row.
const MOST_TEXTS: usize = 8192;

pub struct Memo<T>(foldhash::HashMap<Text, T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(foldhash::HashMap::default())
    }
}

impl<T: Copy> Memo<T> {
    pub fn get(&self, text: &str) -> Option<T> {
        if text.len() <= LONGEST_TEXT { self.0.get(text).copied() } else { None }
    }

    pub fn set(&mut self, text: &str, answer: T) {
        if self.0.len() == MOST_TEXTS {
            self.0.clear();
        }
        if text.len() <= LONGEST_TEXT {
            self.0.insert(text.into(), answer);
        }
    }
}
