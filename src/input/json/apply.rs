//! One line of `terraform apply -json`, as an event of the apply.

use itertools::Itertools;

use crate::fields::{self, Raw, fields};
use crate::follow::{Event, EventKind, Operation};
use crate::groups::Map;
use crate::plan::{Address, SENSITIVE, Text, Value};

fields! {
    struct Line<'json> {
        "@message" => message: Text,
        "type" => kind: Text,
        "hook" => hook: Hook,
        "diagnostic" => diagnostic: Diagnostic,
        "changes" => changes: Changes,
        "outputs" => outputs: Map<Text, Output<'json>>,
    }
    struct Hook {
        "resource" => resource: Resource,
        "action" => action: Text,
        "id_key" => id_key: Text,
        "elapsed_seconds" => elapsed_seconds: u32,
    }
    struct Resource {
        "addr" => addr: Text,
    }
    struct Diagnostic {
        "severity" => severity: Text,
        "summary" => summary: Text,
        "detail" => detail: Text,
        "address" => address: Option<Text>,
    }
    struct Changes {
        "operation" => operation: Text,
    }
    struct Output<'json> {
        "sensitive" => sensitive: bool,
        "value" => value: Raw<'json>,
    }
}

/// Nothing is masked yet. A line that is not understood, such as a wrapper's or a crash's, is only text.
pub fn event(line: &str) -> Event {
    let Some(line) = fields::parse::<Line>(line).filter(|line| !line.kind.is_empty()) else {
        return Event { kind: EventKind::Other, text: strip_ansi_escapes::strip_str(line) };
    };
    let Line { message, hook, diagnostic, .. } = &line;
    let address = |printed: &str| Address::lenient(printed).to_string();
    let operation = |operation| match hook.action.as_str() {
        "create" | "update" | "replace" | "delete" => {
            EventKind::Operation(address(&hook.resource.addr), operation)
        }
        _ => EventKind::Other,
    };
    // The id of a new object may be a secret that the plan could not know, as that of a random string is.
    let without_id = || match message.split_once(&format!(" [{}=", hook.id_key)) {
        Some((start, _)) => start.into(),
        None => message.to_string(),
    };
    let seconds = hook.elapsed_seconds;
    let (kind, text) = match line.kind.as_str() {
        "apply_start" => (operation(Operation::Started), without_id()),
        "apply_progress" => (operation(Operation::Running(seconds)), String::new()),
        "apply_complete" => (operation(Operation::Finished(seconds)), without_id()),
        "apply_errored" => (operation(Operation::Failed(seconds)), without_id()),
        "diagnostic" if diagnostic.severity == "error" => {
            let text = format!("{}\n{}", diagnostic.summary, diagnostic.detail);
            (EventKind::Error(diagnostic.address.as_deref().map(address)), text)
        }
        "diagnostic" => (EventKind::Other, format!("{message}\n{}", diagnostic.detail)),
        "change_summary" if line.changes.operation != "plan" => (EventKind::Completed, message.to_string()),
        "log" if message.contains("Interrupt received") => (EventKind::Interrupted, message.to_string()),
        "outputs" => (EventKind::Other, line.outputs.sorted().into_iter().map(output).join("\n")),
        "version" | "planned_change" | "change_summary" => (EventKind::Other, String::new()),
        _ => (EventKind::Other, message.to_string()),
    };
    Event { kind, text: text.trim().into() }
}

fn output((name, output): (&Text, &Output)) -> String {
    let value = Value::from_json(output.value.json()).unwrap_or_default();
    format!("{name} = {}", if output.sensitive { SENSITIVE.into() } else { value.to_json() })
}
