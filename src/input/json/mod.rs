//! Reads the output of `terraform show -json PLAN`.

pub mod apply;
mod carry;
mod commands;
mod defaults;
mod documents;
mod events;
mod masks;
mod modules;
mod originals;
mod provider;
mod wire;

use serde::de::IgnoredAny;

pub use documents::in_log;
pub use events::Events;

use super::Problem;
use super::secrets::Vault;
use crate::checks;
use crate::fields::{self, Fault};
use crate::groups::Map;
use crate::plan::{Action, Address, Check, Notice, Order, Output, Path, Plan, Reason, Resource, Text, Value};
use masks::parse;
use wire::{Document, Entry};

/// Reads text that is one JSON document and nothing else.
pub fn read(text: &str, is_lossy: bool, vault: &mut Vault) -> Result<Plan, Problem> {
    match document(text) {
        Ok(document) => plan(&document, is_lossy, vault),
        Err(Problem::Cut) => Err(Problem::Cut),
        // Editors and linters keep their settings in JSON with comments, which is no broken plan.
        Err(_) if !mentions_a_plan(text) => Err(Problem::OtherJson),
        Err(problem) => Err(problem),
    }
}

fn document(json: &str) -> Result<Document<'_>, Problem> {
    let mut document = Document::default();
    if fields::read(json, &mut document)? < json.len() {
        // This tells where the text goes on after the JSON.
        serde_json::from_str::<IgnoredAny>(json).map_err(Fault::from)?;
    }
    Ok(document)
}

fn mentions_a_plan(text: &str) -> bool {
    ["format_version", "resource_changes", "planned_values"].iter().any(|key| text.contains(key))
}

fn recognise(document: &Document) -> Result<(), Problem> {
    let version =
        [&document.format_version, &document.plan_format_version].into_iter().find(|it| it.is_set());
    let major = version.and_then(|raw| raw.json().trim_matches('"').split('.').next()?.parse::<u32>().ok());
    let has_plan_section = document.resource_changes.is_some()
        || document.planned_values.is_some()
        // HCP Terraform leaves out every empty section, so a plan with no changes has only this.
        || document.plan_format_version.is_set()
        || (version.is_some()
            && (document.output_changes.is_some()
                || document.resource_drift.is_some()
                || document.errored.is_some()));
    Err(match document {
        _ if major.is_some_and(|major| major >= 2) => Problem::NewerFormat,
        _ if has_plan_section => return Ok(()),
        Document { ui_module: Some(_), .. } => Problem::Stream,
        Document { encrypted_data: Some(_), .. } => Problem::Encrypted,
        Document { remote_plan_format: Some(_), .. } => Problem::RemotePlan,
        Document { lineage: Some(_), .. } => Problem::State,
        Document { valid: Some(_), .. } | Document { provider_schemas: Some(_), .. } => Problem::OtherJson,
        Document { configuration: None, .. } if version.is_some() => Problem::ShownState,
        _ => Problem::OtherJson,
    })
}

fn plan(document: &Document, is_lossy: bool, vault: &mut Vault) -> Result<Plan, Problem> {
    recognise(document)?;
    if is_lossy {
        return Err(Problem::Encoding);
    }
    let made_at = crate::plan::unix_time(document.timestamp.json().trim_matches('"'));
    let mut plan = Plan { notices: notices(document), made_at, ..Plan::default() };
    let configuration = document.configuration.as_ref();
    let root_module = configuration.and_then(|configuration| configuration.root_module.as_ref());
    let providers = configuration.map_or(Ok(Value::Null), |it| parse(&it.provider_config))?;
    let mut modules = modules::Modules::new(root_module);
    let mut versions = provider::ProviderVersions::default();

    for entry in document.entries() {
        if is_idle(entry) {
            originals::remember_idle(&entry.change, vault)?;
            continue;
        }
        let mut resource = resource(entry, None, vault)?;
        modules.describe(&mut resource)?;
        // HCP Terraform leaves the configuration out.
        if document.plan_format_version.is_set() && configuration.is_none() {
            resource.note_hidden_provisioners();
        }
        versions.add(entry.provider_name.as_deref(), plan.resources.len(), &resource);
        plan.resources.push(resource);
    }
    versions.assign(&providers, &mut plan.resources);
    for invocation in &document.action_invocations {
        plan.resources.push(commands::invocation(invocation, vault)?);
    }

    if let Some(drift) = &document.resource_drift {
        // Drift is marked from the state alone, which may not know what the configuration marks.
        let planned: Map<_, _> =
            document.entries().iter().map(|entry| (entry.address(), &entry.change)).collect();
        for entry in drift {
            plan.drift.push(resource(entry, planned.get(&entry.address()).copied(), vault)?);
        }
    }
    for deferred in &document.deferred_changes {
        masks::sides(&deferred.resource_change.change, None, &mut |mark, value| vault.remember(mark, value))?;
    }
    let state = &document.prior_state.values;
    // Before 0.15 an output's change has no mask, and only these say that it is sensitive.
    let declarations = [
        document.planned_values.as_ref().map(|values| &values.outputs),
        Some(&state.outputs),
        root_module.map(|root| &root.outputs),
    ];
    for (name, change) in document.output_changes.iter().flat_map(Map::sorted) {
        let (mut before, mut after) =
            masks::sides(change, None, &mut |_, value| vault.hide_output(name, value))?;
        let mut flags = declarations.iter().flatten().filter_map(|outputs| outputs.get(name));
        if flags.any(|output| output.sensitive) {
            vault.hide_output(name, &mut before);
            vault.hide_output(name, &mut after);
        }
        let action = actions(change).action;
        if action != Action::NoOp {
            plan.outputs.push(Output { name: name.to_string(), action, before, after });
        }
    }
    for check in &document.checks {
        add_failures(check, &mut plan.failed_checks);
    }

    originals::remember_variables(&document.variables, root_module, vault)?;
    originals::remember_providers(&providers, vault);
    if let Some(module) = &state.root_module {
        originals::remember_state(module, vault)?;
    }
    Ok(plan)
}

fn notices(document: &Document) -> Vec<Notice> {
    let deferred = document.deferred_changes.iter();
    let mut notices: Vec<_> =
        deferred.map(|entry| Notice::Deferred(Address::lenient(&entry.resource_change.address()))).collect();
    if document.errored == Some(true) {
        notices.insert(0, Notice::Errored);
    } else if notices.is_empty() && !document.complete.unwrap_or_else(|| covers_its_state(document)) {
        notices.push(Notice::Targeted);
    }
    if document.entries().is_empty() && document.count_planned() > Some(0) {
        notices.push(Notice::Trimmed);
    }
    notices
}

/// OpenTofu, and Terraform before 1.8, do not say that a plan was made with `-target`. But a whole plan has an
/// entry for every object in its state, even one that does not change.
fn covers_its_state(document: &Document) -> bool {
    let (Some(state), Some(planned)) = (&document.prior_state.values.root_module, document.count_planned())
    else {
        return true;
    };
    let entries = document.entries();
    let existing = entries.iter().filter(|entry| entry.change.before.is_set()).count();
    // A refresh-only plan has no entries.
    if entries.is_empty() || state.count_managed() <= existing {
        return true;
    }
    // Where a filter took out the no-ops, the planned values still have them.
    planned > entries.iter().filter(|entry| entry.change.after.is_set()).count()
}

/// A no-op that neither the report nor any rule looks at.
fn is_idle(entry: &Entry) -> bool {
    actions(&entry.change).action == Action::NoOp
        && entry.change.importing.is_none()
        && entry.previous_address.is_none()
        && !checks::is_read_when_unchanged(&Address::lenient(&entry.address()))
}

/// What a change's list of actions comes to.
struct Actions {
    action: Action,
    /// Only a replacement has one.
    order: Option<Order>,
    /// A create that forgets its predecessor.
    forgets_old: bool,
}

fn actions(change: &wire::Change) -> Actions {
    let mut words = change.actions.iter().map(Text::as_str);
    let plain = |action| Actions { action, order: None, forgets_old: false };
    let replace = |order| Actions { order: Some(order), ..plain(Action::Replace) };
    match (words.next(), words.next(), words.next()) {
        (Some("no-op" | "open"), None, _) => plain(Action::NoOp),
        (Some("create"), None, _) => plain(Action::Create),
        (Some("update"), None, _) => plain(Action::Update),
        (Some("delete"), None, _) => plain(Action::Delete),
        (Some("read"), None, _) => plain(Action::Read),
        (Some("forget"), None, _) => plain(Action::Forget),
        (Some("delete"), Some("create"), None) => replace(Order::DestroyFirst),
        (Some("create"), Some("delete"), None) => replace(Order::CreateFirst),
        (Some("create"), Some("forget"), None) | (Some("forget"), Some("create"), None) => {
            Actions { forgets_old: true, ..plain(Action::Create) }
        }
        _ => plain(Action::Unrecognised),
    }
}

fn reason(word: &str) -> Option<Reason> {
    Some(match word {
        "replace_because_tainted" => Reason::Tainted,
        "replace_by_request" => Reason::Requested,
        "replace_by_triggers" => Reason::Triggered,
        "delete_because_no_resource_config"
        | "delete_because_no_module"
        | "delete_because_no_move_target" => Reason::NotInConfiguration,
        "delete_because_count_index"
        | "delete_because_each_key"
        | "delete_because_wrong_repetition"
        | "delete_because_enabled_false" => Reason::KeyGone,
        _ => return None,
    })
}

fn resource(entry: &Entry, twin: Option<&wire::Change>, vault: &mut Vault) -> Result<Resource, Problem> {
    let Actions { action, order, forgets_old } = actions(&entry.change);
    if entry.address().is_empty() {
        return Err(Problem::NoAddress);
    }
    let mut resource = Resource {
        address: Address::lenient(&entry.address()),
        deposed: parse(&entry.deposed)?.as_str().filter(|key| !key.is_empty()).map(Into::into),
        moved_from: entry
            .previous_address
            .as_deref()
            .filter(|old| *old != entry.address())
            .map(Address::lenient),
        imported: entry.change.importing.is_some(),
        action,
        order,
        forgets_old,
        reason: reason(&entry.action_reason),
        replace_paths: parse(&entry.change.replace_paths)?
            .children()
            .map(|path| Path::from_steps(path.children()))
            .collect(),
        partial: action == Action::Update && !(entry.change.before.is_set() && entry.change.after.is_set()),
        ..Resource::default()
    };
    let kind = resource.address.kind();
    (resource.before, resource.after) =
        masks::sides(&entry.change, twin, &mut |mark, value| vault.hide_in_resource(kind, mark, value))?;
    Ok(resource)
}

fn add_failures(check: &wire::Check, failures: &mut Vec<Check>) {
    for instance in &check.instances {
        add_failures(instance, failures);
    }
    if check.instances.is_empty() && matches!(check.status.as_str(), "fail" | "error") {
        failures.push(Check {
            address: check.address.to_display.clone(),
            messages: check.problems.iter().map(|problem| problem.message.clone()).collect(),
        });
    }
}
