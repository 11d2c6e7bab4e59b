//! Writes the top of the comment, its notices and its gate.

use super::changes::located_name;
use super::escape::{code, prose};
use super::layout::Frame;
use super::marks::mark;
use crate::results::Results;
use crate::words::review::{Fact, Review};
use crate::words::{self, GateLine, GateText, labels};

pub fn heading(review: &Review, gate: Option<&GateText>) -> String {
    let blocked = gate.map_or("", |gate| &gate.lead);
    format!("### {} {blocked}{}\n\n", mark(&review.standing), prose(&review.headline))
}

pub fn place(review: &Review) -> String {
    let mut parts = Vec::new();
    parts.extend(review.place.incomplete.as_ref().map(|text| format!("**{text}**")));
    parts.extend(review.place.text().map(|text| prose(&text)));
    if review.place.workspaces > 0 {
        parts.push(labels::summary(review.summary));
    }
    parts.join(" · ") + "\n\n"
}

pub fn facts(review: &Review) -> String {
    let line = |fact: &Fact| format!("{} **{}**", fact.lead(), prose(&fact.value));
    // The notes of an outcome hold the prediction.
    if review.is_outcome {
        let note = |fact: &Fact| {
            if fact.note.is_empty() { String::new() } else { format!(" · {}", prose(&fact.note)) }
        };
        let items: Vec<String> =
            review.facts.iter().map(|fact| format!("- {}{}\n", line(fact), note(fact))).collect();
        return items.concat() + "\n";
    }
    let facts: Vec<String> = review.facts.iter().map(line).collect();
    if facts.is_empty() { String::new() } else { facts.join(" · ") + "\n\n" }
}

/// The unread inputs, the warnings and the failed checks, each as an item of a list.
pub fn notices(results: &Results) -> Vec<String> {
    let mut items = Vec::new();
    for unread in &results.errors {
        items.push(format!("- **Not read:** {}. {}\n", code(&unread.name), prose(&unread.message)));
    }
    for warning in words::all_warnings(results) {
        items.push(format!("- **Note:** {}\n", prose(&warning)));
    }
    for plan in &results.plans {
        for check in &plan.failed_checks {
            let messages: String =
                check.messages.iter().take(3).map(|text| format!(" {}", code(text))).collect();
            items.push(format!(
                "- **Failed check** on {}.{messages}\n",
                located_name(results, plan, &check.address)
            ));
        }
    }
    items
}

/// GitHub draws this quotation as an alert. Elsewhere it is still a quotation.
pub fn gate_frame(gate: Option<&GateText>) -> Frame {
    let is_blocked = gate.is_some_and(|gate| !gate.passed);
    Frame::new(if is_blocked { "> [!CAUTION]\n" } else { "> [!NOTE]\n" }, "\n")
}

pub fn gate_result(gate: &GateText) -> String {
    format!("> **{}** {}", gate.result, prose(&gate.advice)).trim_end().to_owned() + "\n"
}

pub fn gate_line(line: &GateLine) -> String {
    let label = line.label.as_ref().map(|label| format!(" Label: {}", code(label))).unwrap_or_default();
    format!("> - {}{label}\n", prose(&line.text))
}
