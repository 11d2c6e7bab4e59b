//! The symbol before a severity.

use crate::report::Severity;
use crate::results::Standing;

/// Each tone has a shape of its own, so that colour is never the only signal.
pub fn mark(standing: &Standing) -> &'static str {
    match standing.colour() {
        _ if standing.is_only_a_cause => "↳",
        Severity::Danger if standing.effect_severity < Severity::Danger => "❌",
        severity => severity_mark(severity),
    }
}

pub fn severity_mark(severity: Severity) -> &'static str {
    match severity {
        Severity::Danger => "🔺",
        Severity::Caution => "🔶",
        Severity::Unassessed => "⚪",
        Severity::Calm => "✓",
    }
}
