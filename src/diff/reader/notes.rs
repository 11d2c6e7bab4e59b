//! Finds the row for what the rules say of a leaf. Leaves pair the elements of a list in another way than
//! rows do, so their indexes alone do not tell.

use std::borrow::Cow;

use super::difference::Difference;
use crate::diff::{LONGEST_PATH, Leaf};
use crate::groups::{Distinct, Map};
use crate::plan::{Path, Step, Value};
use crate::report::{Annotation, Severity};

/// A leaf that has a note or forces the replacement.
pub struct NotedLeaf<'a> {
    pub leaf: &'a Leaf<'a>,
    pub annotation: Option<&'a Annotation>,
}

#[derive(Clone, Copy, Default)]
pub struct Noted<'a> {
    pub annotation: Option<&'a Annotation>,
    pub forces: bool,
}

impl<'a> Noted<'a> {
    /// The rule, if it raises an alarm.
    pub fn alarm(&self) -> Option<&'a str> {
        self.annotation.filter(|note| note.severity >= Severity::Caution).map(|note| note.rule.as_str())
    }
}

/// One for each difference.
pub fn attach<'a>(differences: &[Difference], leaves: &[NotedLeaf<'a>]) -> Vec<Noted<'a>> {
    if leaves.is_empty() {
        return vec![Noted::default(); differences.len()];
    }
    let index = Index::new(leaves);
    let mut noted: Vec<Noted> = differences.iter().map(|it| index.noted(it)).collect();

    // No alarm may be lost. One that has found no row goes to the nearest that is free.
    let mut placed: Distinct<&str> =
        noted.iter().filter_map(|it| Some(it.annotation?.rule.as_str())).collect();
    for &NotedLeaf { leaf, annotation } in leaves {
        let Some(annotation) = annotation else { continue };
        if annotation.severity < Severity::Caution || !placed.insert(&annotation.rule) {
            continue;
        }
        let nearness = |row: &usize| {
            let keys = differences[*row].place.path.keys().zip(leaf.path.keys());
            (keys.take_while(|(a, b)| a == b).count(), differences[*row].noise.is_none())
        };
        let is_free = |row: &usize| noted[*row].alarm().is_none();
        let nearest = (0..noted.len()).rev().filter(is_free).max_by_key(nearness);
        if let Some(row) = nearest.filter(|row| nearness(row).0 > 0) {
            noted[row].annotation = Some(annotation);
        }
    }
    noted
}

#[derive(Default)]
struct Index<'a> {
    by_path: Map<&'a [Step], Vec<(&'a Leaf<'a>, &'a Annotation)>>,
    /// By the keys of the path, a value, and whether that is the new one.
    by_value: Map<(String, Cow<'a, str>, bool), &'a Annotation>,
    /// The keys of the forcing leaves, and of everything above them.
    forcing: Distinct<String>,
    above_forcing: Distinct<String>,
}

impl<'a> Index<'a> {
    fn new(leaves: &[NotedLeaf<'a>]) -> Self {
        let mut index = Self::default();
        for &NotedLeaf { leaf, annotation } in leaves {
            let mut prefixes = key_prefixes(&leaf.path);
            let keys = prefixes.pop().unwrap_or_default();
            if let Some(annotation) = annotation {
                index.by_path.get_or_default(&leaf.path.0).push((leaf, annotation));
                for (value, is_new) in [(&leaf.before, false), (&leaf.after, true)] {
                    if let Some(text) = value.as_text() {
                        index.by_value.insert((keys.clone(), text, is_new), annotation);
                    }
                }
            }
            if leaf.forces {
                index.forcing.insert(keys);
                index.above_forcing.extend(prefixes);
            }
        }
        index
    }

    fn noted(&self, difference: &Difference) -> Noted<'a> {
        let path = &difference.place.path;
        let prefixes = key_prefixes(path);
        let is_exact = prefixes.last().is_some_and(|keys| self.forcing.contains(keys));
        let is_related = prefixes.iter().any(|keys| self.forcing.contains(keys))
            || prefixes.last().is_some_and(|keys| self.above_forcing.contains(keys));

        let mut found = Vec::new();
        if !self.by_path.is_empty() {
            self.add_notes(&mut path.clone(), &difference.after, true, &mut found);
            if found.is_empty() {
                self.add_notes(&mut path.clone(), &difference.before, false, &mut found);
            }
        }
        // A leaf may be a whole document, or a whole element of a set.
        let mut holders = (1..path.0.len()).filter_map(|length| self.by_path.get(&path.0[..length]));
        let of_holder = || Some(holders.next()?[0].1);
        let annotation = found.into_iter().rev().max_by_key(|it| (it.severity, it.impact)).or_else(of_holder);
        Noted { annotation, forces: if difference.noise.is_some() { is_exact } else { is_related } }
    }

    /// Adds the notes of the leaves that have this value, or a part of it, on the same side.
    fn add_notes(&self, path: &mut Path, value: &Value, is_new: bool, found: &mut Vec<&'a Annotation>) {
        let Some(text) = value.as_text() else { return };
        let has_value = |(leaf, _): &&(&Leaf, _)| {
            let side = if is_new { &leaf.after } else { &leaf.before };
            side.as_text().as_ref() == Some(&text)
        };
        let here = self.by_path.get(path.0.as_slice()).and_then(|leaves| leaves.iter().find(has_value));
        let keys = key_prefixes(path).pop().unwrap_or_default();
        let elsewhere = || self.by_value.get(&(keys, text.clone(), is_new)).copied();
        found.extend(here.map(|(_, annotation)| *annotation).or_else(elsewhere));
        let steps: Vec<Step> = match value {
            _ if path.byte_length() > LONGEST_PATH => return,
            Value::Object(object) => object.members().iter().map(|(key, _)| Step::Key(key.clone())).collect(),
            _ => (0..value.children().count()).map(Step::Index).collect(),
        };
        for (step, child) in steps.into_iter().zip(value.children()) {
            path.0.push(step);
            self.add_notes(path, child, is_new, found);
            path.0.pop();
        }
    }
}

/// The first key of a path, the first two, and so on.
fn key_prefixes(path: &Path) -> Vec<String> {
    let mut prefixes: Vec<String> = Vec::new();
    for key in path.keys() {
        prefixes.push(format!("{}\0{key}", prefixes.last().map_or("", String::as_str)));
    }
    prefixes
}
