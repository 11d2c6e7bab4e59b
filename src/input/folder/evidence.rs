//! Whether a file that was opened in a folder is shown to be neither a plan, a snapshot nor a failed run.

use serde::de::IgnoredAny;

use crate::fields;
use crate::groups::Map;
use crate::plan::Text;

use super::is_among;
use super::name::Name;
use crate::decode::decode;
use crate::input::part::Content;
use crate::input::{Part, Problem, text};
use crate::plan::Status;

/// What a server answers in place of a file is shorter than this, and a failure stands this near the end.
const SHORT_BYTES: usize = 2048;
const REPLY_KEYS: &str = "message msg error errors errormessage fault detail reason code status statuscode";
const FAILURE_WORDS: &[&str] = &[
    "error",
    "fail",
    "fatal",
    "panic",
    "denied",
    "forbidden",
    "unauthorized",
    "not found",
    "no such",
    "unable to",
    "cannot ",
    "could not",
    "killed",
    "terminated",
    "cancel",
    "timed out",
    "timeout",
    "expired",
    "refused",
    "exit code",
    "exit status",
    "usage:",
];
/// How the output starts when kubectl gets no list.
const KUBECTL_FAILURES: &[&str] = &[
    "error: ",
    "Error from server",
    "Unable to connect to the server",
    "The connection to the server",
    "No resources found",
    "E0",
    "E1",
];
const OTHER_COMMANDS_ENDINGS: &[&str] = &["successfully initialized!", "Success! The configuration is valid"];

/// How sure it is that a file is something else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    None,
    /// Enough, unless the file is named like the plans around it.
    Weak,
    Strong,
}

impl Evidence {
    /// Prose and configuration quote Terraform's commands and errors without being a run.
    pub fn of_parts(path: &str, parts: &[Part]) -> Self {
        let name = Name::of(path);
        let is_only_quoted = |part: &Part| match &part.content {
            Content::Plan(plan, _) => plan.resources.is_empty() && plan.status() != Status::Complete,
            _ => false,
        };
        let is_document = name.is_yaml() || (name.is_prose() && !name.is_for_an_environment());
        if is_document && parts.iter().all(is_only_quoted) { Self::Weak } else { Self::None }
    }

    pub fn of_problem(path: &str, bytes: &[u8], problem: &Problem) -> Self {
        let name = Name::of(path);
        let is_shown = |is_shown| if is_shown { Self::Strong } else { Self::None };
        match problem {
            // A failed run leaves its output empty, and a good one its standard error.
            Problem::Empty if name.has_word("stderr err error errors") => Self::Strong,
            _ if name.promises_a_plan() => Self::None,
            Problem::State | Problem::ShownState => is_shown(name.has_word("state tfstate backup")),
            Problem::Empty | Problem::Binary if name.is_output() || name.promises_a_snapshot() => Self::None,
            Problem::Empty | Problem::Binary => Self::unless_for_an_environment(&name),
            Problem::OtherJson | Problem::NotAPlan => match Self::of_text(&name, decode(bytes).text.trim()) {
                Self::Weak if name.hints_at_something_else() => Self::Strong,
                evidence => evidence,
            },
            _ => Self::None,
        }
    }

    fn of_text(name: &Name, text: &str) -> Self {
        if is_kubectls_failure(text) {
            return Self::None;
        }
        let is_manifest = name.is_yaml() && text.lines().any(|line| line.starts_with("kind: "));
        if name.promises_a_snapshot() && (!is_manifest || text.contains("\nkind: Config")) {
            return Self::None;
        }
        if name.is_yaml() || text.starts_with("#!") || text.starts_with("-----BEGIN ") {
            return Self::Strong;
        }
        if opens_json(text) {
            let is_vacant = matches!(text, "{}" | "[]") && !name.hints_at_something_else();
            return if is_vacant || is_error_reply(text) { Self::None } else { Self::Weak };
        }
        if !name.is_output() && !name.extension().is_empty() {
            return Self::unless_for_an_environment(name);
        }
        let end = text[text.floor_char_boundary(text.len().saturating_sub(SHORT_BYTES))..].to_lowercase();
        let is_written_by_hand = name.extension() == "txt" && name.has_word("notes todo requirements");
        if is_written_by_hand || ends_another_command(text) {
            return Self::Strong;
        }
        let is_log_of_terraform = name.extension() != "txt" && text::mentions_terraform(text);
        let has_failed = FAILURE_WORDS.iter().any(|word| end.contains(word));
        if name.extension() == "json" || name.has_word("stdout") || is_log_of_terraform || has_failed {
            return Self::None;
        }
        Self::unless_for_an_environment(name)
    }

    fn unless_for_an_environment(name: &Name) -> Self {
        let may_be_a_run = name.is_output() || name.is_prose() || name.extension().is_empty();
        if may_be_a_run && name.is_for_an_environment() { Self::None } else { Self::Weak }
    }
}

/// For a file that holds neither a plan nor a snapshot.
pub fn was_meant_as_a_snapshot(path: &str, bytes: &[u8]) -> bool {
    let start = decode(&bytes[..bytes.len().min(SHORT_BYTES)]).text;
    Name::of(path).promises_a_snapshot() || (is_kubectls_failure(&start) && start.contains(" server"))
}

fn is_kubectls_failure(text: &str) -> bool {
    KUBECTL_FAILURES.iter().any(|start| text.starts_with(start))
}

/// Also with comments or a template's holes, as settings and definitions have them.
fn opens_json(text: &str) -> bool {
    let first_item = text.strip_prefix('[').map(str::trim_start);
    ["{", "//", "/*"].iter().any(|start| text.starts_with(start))
        || first_item.is_some_and(|item| item.starts_with(['{', '[', ']', '"']))
}

fn is_error_reply(text: &str) -> bool {
    if text.len() > SHORT_BYTES {
        return false;
    }
    let members: Map<Text, IgnoredAny> = fields::parse(text).unwrap_or_default();
    !members.contains_key("report_version")
        && members.keys().any(|key| is_among(&key.to_lowercase(), REPLY_KEYS))
}

/// Whether `terraform init` or `validate` went well, and no failure follows.
fn ends_another_command(text: &str) -> bool {
    OTHER_COMMANDS_ENDINGS.iter().filter_map(|ending| text.rsplit_once(ending)).any(|(_, after)| {
        let after = after.to_lowercase();
        !FAILURE_WORDS.iter().any(|word| after.contains(word))
    })
}
