//! Turns the gate's flags into its terms, and its decision into words and an exit status.

use itertools::Itertools;
use nodequake::internal::gate::{self, Terms, Threshold};
use nodequake::internal::prose::{code, count};
use nodequake::report::{Gate, GateEntry};

use crate::{Exit, Outcome, args, files, output};

/// A job's log shows this many reasons. The report has them all.
const MOST_REASONS: usize = 20;

/// `None` if the command line asks for no gate.
pub fn terms(args: &args::Gate) -> Outcome<Option<Terms>> {
    let mut terms = Terms { fail_on: args.fail_on.clone(), policy: None, approved: args.approve.clone() };
    if let Some(path) = &args.policy {
        let policy =
            files::read(path).and_then(|bytes| gate::read_policy(&bytes).map_err(|it| it.to_string()));
        terms.policy = Some(policy.map_err(|message| format!("{}: {message}", files::name(path)))?);
    }
    if terms.policy.is_some() || !terms.fail_on.is_empty() {
        return Ok(Some(terms));
    }
    if !terms.approved.is_empty() {
        output::note("`--approve` has no effect without `--policy` or `--fail-on`.");
    }
    Ok(None)
}

/// Says on standard error what blocked, because the report may have gone to a file.
pub fn conclude(terms: &Terms, gate: &Gate) -> Exit {
    for fingerprint in &gate.unused_approvals {
        output::note(&format!("No change has the approved fingerprint {}.", code(fingerprint)));
    }
    if gate.passed {
        return Exit::Done;
    }
    if terms.policy.is_none() {
        let thresholds = terms.fail_on.iter().map(Threshold::name).join(",");
        output::note(&format!("`--fail-on {thresholds}` was reached."));
        return Exit::Blocked;
    }
    for entry in gate.blocked.iter().take(MOST_REASONS) {
        output::note(&blocked(entry));
    }
    if gate.blocked.len() > MOST_REASONS {
        let rest = count(gate.blocked.len() - MOST_REASONS, "more reason");
        output::note(&format!("The report has {rest}."));
    }
    Exit::Blocked
}

fn blocked(entry: &GateEntry) -> String {
    let place = entry.address.iter().chain(&entry.plan).map(code).join(" in ");
    let mut text = if place.is_empty() { "Blocked".into() } else { format!("Blocked at {place}") };
    text += &format!(". {}", entry.reason);
    if let Some(fingerprint) = &entry.fingerprint {
        text += &format!(" `--approve {fingerprint}` lets it pass.");
    }
    text
}
