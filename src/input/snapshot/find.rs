//! Finds kubectl's lists in a text, whatever stands around them.

use super::item::{List, Objects};
use super::{SnapshotError, assemble, yaml};
use crate::fields;
use crate::input::text::{is_inside_an_entry, mentions_terraform};
use crate::snapshot::Snapshot;

/// A list shows what it is within this many bytes.
const HEAD_BYTES: usize = 4096;
/// `jq -s` and the like indent a list. The values inside a text plan are indented further.
const DEEPEST_INDENT: usize = 4;

pub struct Found {
    /// `None` if the lists hold other objects, as a manifest does.
    pub piece: Option<Result<Piece, SnapshotError>>,
    /// The text without the lists.
    pub rest: String,
}

/// The lists of one file.
pub struct Piece {
    /// What they give by themselves.
    pub alone: Result<Box<Snapshot>, SnapshotError>,
    pub(super) has_nodes: bool,
    /// It is kept only while a kind is missing, which another file may hold.
    pub(super) json: Option<String>,
}

impl Piece {
    fn new(objects: &Objects, lists: &[&str]) -> Result<Self, SnapshotError> {
        let has_nodes = !objects.nodes.is_empty();
        let alone = if !has_nodes {
            Err(SnapshotError::Lacks("nodes"))
        } else if objects.pods.is_empty() {
            Err(SnapshotError::Lacks("pods"))
        } else {
            Ok(Box::new(assemble(objects)?))
        };
        let lacks_a_kind = alone.is_err() || objects.budgets.is_empty() || objects.volumes.is_empty();
        Ok(Self { alone, has_nodes, json: lacks_a_kind.then(|| lists.join("\n")) })
    }
}

/// `None` if the text holds no list.
pub fn find(text: &str) -> Option<Found> {
    let failed = |error| Some(Found { piece: Some(Err(error)), rest: text.into() });
    if is_table(text) {
        return failed(SnapshotError::Table);
    }
    if !text.contains("items") {
        return None;
    }
    match yaml::with_lists_as_json(text).and_then(|text| read(&text)) {
        Ok(found) => found,
        Err(error) => failed(error),
    }
}

pub(super) fn read(text: &str) -> Result<Option<Found>, SnapshotError> {
    let mut objects = Objects::default();
    let mut lists = Vec::new();
    let mut is_empty = true;
    let mut rest = String::new();
    let (mut copied_until, mut at) = (0, 0);
    while let Some(start) = next_list(text, at) {
        let mut list = List::default();
        at = start + fields::read(&text[start..], &mut list)?;
        let Some(items) = list.items else { continue };
        lists.push(&text[start..at]);
        rest.push_str(&text[copied_until..start]);
        copied_until = at;

        let earlier_nodes = objects.nodes.len();
        for item in items {
            is_empty = false;
            objects.add(item)?;
        }
        if earlier_nodes > 0 && objects.nodes.len() > earlier_nodes {
            return Err(SnapshotError::Several);
        }
    }
    if lists.is_empty() {
        return Ok(None);
    }
    rest.push_str(&text[copied_until..]);
    let is_snapshot = is_empty || objects.is_from_a_cluster || !objects.nodes.is_empty();
    Ok(Some(Found { piece: is_snapshot.then(|| Piece::new(&objects, &lists)), rest }))
}

/// A list starts a line, or follows other JSON at once.
fn next_list(text: &str, from: usize) -> Option<usize> {
    let mut braces = text[from..].match_indices('{').map(|(offset, _)| from + offset);
    braces.find(|&brace| {
        let before =
            text[from..brace].bytes().rev().take(DEEPEST_INDENT + 1).find(|it| !b" \t[,".contains(it));
        let is_at_an_edge = match before {
            Some(byte) => byte == b'\n' || text[..brace].ends_with('}'),
            None => brace - from <= DEEPEST_INDENT,
        };
        is_at_an_edge && opens_list(&text[brace..])
    })
}

pub fn opens_list(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let Some(members) = head.strip_prefix('{') else { return false };
    let first_keys = ["\"apiVersion\"", "\"items\"", "\"kind\"", "\"metadata\""];
    first_keys.iter().any(|key| members.trim_start().starts_with(key))
        && head.contains("\"items\"")
        && head.contains("\"apiVersion\"")
}

/// A log may show a cluster's nodes and then a plan, and is then no snapshot.
fn is_table(text: &str) -> bool {
    let is_heading = |line: &str| {
        (line.starts_with("NAME ") || line.starts_with("NAMESPACE ")) && line.split(' ').any(|it| it == "AGE")
    };
    text[..text.floor_char_boundary(HEAD_BYTES)].lines().any(is_heading) && !mentions_terraform(text)
}

/// Whether a text from which all whole lists were taken still has the end of one.
pub fn has_end_of_a_list(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !is_inside_an_entry(line));
    text.contains("\nkind: List\nmetadata:\n  resourceVersion:")
        || lines.any(|line| line.contains("\"kind\": \"List\"") || line.contains("\"kind\":\"List\""))
}

/// Whether a text holds a cluster's nodes in some other shape than kubectl's.
pub fn mentions_nodes(text: &str) -> bool {
    ["\"kubeletVersion\"", "\"providerID\"", " kubeletVersion: "].iter().any(|key| text.contains(key))
        && text.contains("kubernetes.io/hostname")
}
