//! Parses YAML into nodes that know where they stand in the text. Aliases are never expanded.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::groups::Map;
use crate::plan::MAX_DEPTH;

pub type NodeId = usize;

pub enum Kind {
    Scalar(String),
    Sequence(Vec<NodeId>),
    /// Keys and values in turn.
    Mapping(Vec<NodeId>),
    Alias(NodeId),
}

pub struct Node {
    pub kind: Kind,
    /// In bytes. A collection reaches from its first child to its last.
    pub span: Range<usize>,
    pub is_key: bool,
    pub is_literal_block: bool,
    /// A scalar that has no quotes and is no block, so that it may be a number, a flag or null.
    pub is_plain: bool,
    /// Such as `!Ref`.
    pub tag: Option<String>,
}

impl Node {
    pub fn into_scalar(self) -> Option<String> {
        match self.kind {
            Kind::Scalar(value) => Some(value),
            _ => None,
        }
    }
}

/// The nodes of every document in a text.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The first node of each document.
    pub roots: Vec<NodeId>,
    has_collection: bool,
}

impl Tree {
    /// `None` if the text is not YAML, or nests deeper than [`MAX_DEPTH`].
    pub fn parse(text: &str) -> Option<Self> {
        // The parser counts characters.
        let offsets: Option<Vec<usize>> =
            (!text.is_ascii()).then(|| text.char_indices().map(|(offset, _)| offset).collect());
        let offset_of = |index: usize| match &offsets {
            Some(offsets) => offsets.get(index).copied().unwrap_or(text.len()),
            None => index.min(text.len()),
        };
        // The parser takes a NUL for the end of the text, and would not read what follows it.
        if text.contains('\0') {
            return None;
        }
        let mut tree = Self::default();
        let mut open: Vec<NodeId> = Vec::new();
        let mut anchors: Map<usize, NodeId> = Map::default();
        for event in Parser::new_from_iter(text.chars()) {
            let (event, span) = event.ok()?;
            let start = offset_of(span.start.index());
            let span = start..offset_of(span.end.index()).max(start);
            let is_literal_block = matches!(event, Event::Scalar(_, ScalarStyle::Literal, ..));
            let is_plain = matches!(event, Event::Scalar(_, ScalarStyle::Plain, ..));
            let tag = match &event {
                Event::Scalar(.., tag) | Event::SequenceStart(_, tag) | Event::MappingStart(_, tag) => {
                    tag.as_ref().map(|tag| format!("{}{}", tag.handle, tag.suffix))
                }
                _ => None,
            };
            let (kind, anchor) = match event {
                Event::Scalar(value, _, anchor, _) => (Kind::Scalar(value.into_owned()), anchor),
                Event::SequenceStart(anchor, _) => (Kind::Sequence(Vec::new()), anchor),
                Event::MappingStart(anchor, _) => (Kind::Mapping(Vec::new()), anchor),
                Event::Alias(anchor) => (Kind::Alias(*anchors.get(&anchor)?), 0),
                Event::SequenceEnd | Event::MappingEnd => {
                    tree.close(open.pop()?);
                    continue;
                }
                _ => continue,
            };
            let id = tree.nodes.len();
            // Anchors are numbered from 1.
            if anchor != 0 {
                anchors.insert(anchor, id);
            }
            if open.is_empty() {
                tree.roots.push(id);
            }
            let is_key = open.last().is_some_and(|&parent| tree.add_child(parent, id));
            if matches!(kind, Kind::Sequence(_) | Kind::Mapping(_)) {
                tree.has_collection = true;
                open.push(id);
            }
            if open.len() > MAX_DEPTH {
                return None;
            }
            tree.nodes.push(Node { kind, span, is_key, is_literal_block, is_plain, tag });
        }
        Some(tree)
    }

    /// Returns whether the child is a key.
    fn add_child(&mut self, parent: NodeId, child: NodeId) -> bool {
        match &mut self.nodes[parent].kind {
            Kind::Mapping(children) => {
                children.push(child);
                children.len() % 2 == 1
            }
            Kind::Sequence(children) => {
                children.push(child);
                false
            }
            _ => false,
        }
    }

    fn close(&mut self, id: NodeId) {
        let (Kind::Sequence(children) | Kind::Mapping(children)) = &self.nodes[id].kind else { return };
        // A value that is left out has no place of its own.
        let mut written = children.iter().filter(|&&child| self.scalar(child) != Some(""));
        if let Some(&first) = written.next() {
            let last = written.next_back().map_or(first, |&last| last);
            self.nodes[id].span = self.nodes[first].span.start..self.nodes[last].span.end;
        }
    }

    /// Any text is a YAML scalar, so only a mapping or a sequence shows that YAML was meant.
    pub fn has_collection(&self) -> bool {
        self.has_collection
    }

    pub fn scalar(&self, id: NodeId) -> Option<&str> {
        match &self.nodes[id].kind {
            Kind::Scalar(value) => Some(value),
            _ => None,
        }
    }

    /// The keys of a mapping with their values. Nothing for any other node.
    pub fn members(&self, id: NodeId) -> impl Iterator<Item = (&str, NodeId)> {
        let children = match &self.nodes[id].kind {
            Kind::Mapping(children) => children.as_slice(),
            _ => &[],
        };
        children.chunks_exact(2).filter_map(|pair| Some((self.scalar(pair[0])?, pair[1])))
    }

    pub fn member(&self, id: NodeId, key: &str) -> Option<NodeId> {
        self.members(id).find(|(name, _)| *name == key).map(|(_, value)| value)
    }
}
