//! The findings that "Next finding" goes through: worst first, and identical ones once.

use serde::{Deserialize, Serialize};

use super::subject::{Entry, Subject};
use super::tree::Tree;
use crate::report::Member;
use crate::results::Results;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// "3 of 7".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub number: usize,
    pub total: usize,
}

/// The finding after or before the one that is open, which is `open_finding` of the selected resource.
pub fn step(
    results: &Results,
    tree: &Tree,
    open_finding: usize,
    direction: Direction,
) -> Option<(Member, Stop)> {
    let mut stops = Vec::new();
    let mut current = None;
    for group in &results.groups {
        let is_shown = |member: &&Member| tree.applied.passes(results, subject(member));
        let Some(first) = group.iter().find(is_shown) else { continue };
        let is_open =
            |member: &Member| Some(subject(member)) == tree.subject() && member.finding == open_finding;
        if group.iter().any(is_open) {
            current = Some(stops.len());
        }
        stops.push(*first);
    }
    let last = stops.len().checked_sub(1)?;
    let next = match (direction, current) {
        (Direction::Forwards, Some(index)) if index < last => index + 1,
        (Direction::Forwards, _) => 0,
        (Direction::Backwards, Some(index)) if index > 0 => index - 1,
        (Direction::Backwards, _) => last,
    };
    Some((stops[next], Stop { number: next + 1, total: stops.len() }))
}

pub fn subject(member: &Member) -> Subject {
    Subject::Resource(Entry::from(*member))
}
