//! Marks the words in which two lines differ.

use super::Words;
use crate::diff::subsequence::{anchored, gaps};

/// In bytes. A longer word is cut up, so that what two long encoded values share can be left out.
const LONGEST_WORD: usize = 40;
/// Changes with no more bytes than these between them read as one.
const LONGEST_JOINT: usize = 2;

pub fn compare(old: &str, new: &str) -> [Words; 2] {
    let (old_words, new_words) = (split(old), split(new));
    let offsets = |words: &[&str]| -> Vec<usize> {
        let mut offsets = vec![0];
        for word in words {
            offsets.push(offsets[offsets.len() - 1] + word.len());
        }
        offsets
    };
    let offsets = [offsets(&old_words), offsets(&new_words)];
    let mut sides = [Words::from(old), Words::from(new)];
    for gap in gaps(&anchored(&old_words, &new_words), old_words.len(), new_words.len()) {
        for (side, words) in gap.into_iter().enumerate() {
            let bytes = offsets[side][words.start]..offsets[side][words.end];
            match sides[side].changed.last_mut() {
                Some(last) if bytes.start - last.end <= LONGEST_JOINT => last.end = bytes.end,
                _ => sides[side].changed.push(bytes),
            }
        }
    }
    sides
}

/// Versions and hyphenated names are words. Any other sign is a word by itself.
fn split(text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let mut words = Vec::new();
    let mut start = 0;
    let mut goes_on = true;
    for (at, c) in text.char_indices() {
        if at > start && !(goes_on && is_in_word(c) && at - start < LONGEST_WORD) {
            words.push(&text[start..at]);
            start = at;
        }
        goes_on = is_in_word(c);
    }
    words.extend((start < text.len()).then(|| &text[start..]));
    words
}
