//! Removes what surrounds Terraform's output in a log or a comment, and separates the units that a
//! log interleaves.

mod clean;
mod clock;
mod labels;
mod prefixes;
mod terragrunt;

use super::part::Unit;
use crate::groups::Map;

/// The lines that one unit wrote, as it wrote them.
pub struct Stream {
    pub unit: Unit,
    pub text: String,
    /// Some of Terraform's lines still stand behind a prefix, so no reader will see them.
    pub has_hidden_lines: bool,
}

pub fn streams(log: &str) -> Vec<Stream> {
    let log = clean::whole_log(log);
    let mut streams = Streams::default();
    for line in log.lines() {
        let line = clean::without_colour(line);
        let labelled = labels::remove(&line);
        if let Some(record) = terragrunt::Record::parse(labelled.text) {
            let unit = Unit { name: record.unit().into(), is_workspace: !record.unit().is_empty() };
            streams.text_of(labelled.key() + &unit.name, || unit).push_str(&record.output());
            continue;
        }
        let text = streams.text_of(labelled.key(), || labelled.unit());
        if labelled.is_error {
            text.push_str("Error: ");
        }
        clean::push_line(text, labelled.text);
    }
    streams.all.into_iter().flat_map(prefixes::split).collect()
}

#[derive(Default)]
struct Streams {
    all: Vec<Stream>,
    positions: Map<String, usize>,
}

impl Streams {
    fn text_of(&mut self, key: String, unit: impl FnOnce() -> Unit) -> &mut String {
        let position = *self.positions.get_or_insert_with(key, |_| {
            self.all.push(Stream { unit: unit(), text: String::new(), has_hidden_lines: false });
            self.all.len() - 1
        });
        &mut self.all[position].text
    }
}
