//! Tells Terraform's errors from those of the other tools in a log.

use super::lines::Lines;

/// Errors that Terraform gives before it has printed anything else, and without a line of source.
const EARLY_ERRORS: &[&str] = &[
    "Error acquiring the state lock",
    "Error locking state",
    "Error loading state",
    "Error refreshing state",
    "Failed to load state",
    "Failed to get existing workspaces",
    "Failed to query available provider packages",
    "Failed to install provider",
    "Failed to download module",
    "Failed to load plugin schemas",
    "Failed to read variables file",
    "Failed to read the given file as a state or plan file",
    "Backend initialization required",
    "Backend configuration changed",
    "Inconsistent dependency lock file",
    "Required plugins are not installed",
    "No configuration files",
    "No value for required variable",
    "Saved plan is stale",
    "Unsupported Terraform Core version",
    "Cycle: ",
];

pub fn is_terraforms_wording(summary: &str) -> bool {
    EARLY_ERRORS.iter().any(|start| summary.starts_with(start))
}

/// The reason, if a line that is no diagnostic says that a run failed.
pub fn announced(line: &str) -> Option<&str> {
    let line = line.trim_matches(['!', ' ']);
    let atlantis = line.trim_start_matches('*');
    let is_failure = matches!(line, "TERRAFORM CRASH" | "OPENTOFU CRASH" | "Interrupt received.")
        || matches!(atlantis.split(['*', ':']).next(), Some("Plan Error" | "Plan Failed"))
        || line.starts_with("Stack trace from the terraform-provider-");
    is_failure.then_some(line)
}

/// Whether a shell says that it could not start Terraform.
pub fn is_missing_program(line: &str) -> bool {
    let program = line.strip_suffix(": command not found").or_else(|| line.strip_suffix(": not found"));
    program
        .is_some_and(|program| ["terraform", "tofu", "terragrunt"].iter().any(|name| program.ends_with(name)))
}

/// Whether a runner says that Terraform failed. Exit code 2 only means that there are changes.
pub fn is_runners_report(line: &str) -> bool {
    let line = line.trim_end_matches('.');
    let has_failed = line.ends_with(" code 1") || line.ends_with("non-zero status: 1");
    has_failed && (line.starts_with("Error: ") || line.starts_with("ERROR: ")) && mentions_terraform(line)
}

/// Whether a line of Terragrunt's closing summary counts units that made no plan.
pub fn counts_failed_units(line: &str) -> bool {
    let count = line.strip_prefix("Failed ").or_else(|| line.strip_prefix("Early Exits "));
    count.is_some_and(|count| count.trim().parse::<u32>().is_ok_and(|count| count > 0))
}

pub fn mentions_terraform(text: &str) -> bool {
    ["Terraform", "terraform", "OpenTofu", "tofu"].iter().any(|name| text.contains(name))
}

/// `main.tf line 3`, from the lines after an error's summary.
pub fn place<'a>(following: &Lines<'a>) -> Option<&'a str> {
    let mut nearby = following.ahead(5).take_while(|line| !line.starts_with("Error: "));
    let citation = nearby.find_map(|line| line.strip_prefix("on ").filter(|rest| rest.contains(" line ")))?;
    citation.split([',', ':']).next()
}

/// TFLint prints its findings as Terraform prints errors, but ends each with the name of a rule.
pub fn is_lint(summary: &str) -> bool {
    let Some((_, rule)) = summary.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) else {
        return false;
    };
    rule.contains('_') && rule.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
