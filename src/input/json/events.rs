//! The event stream of `terraform plan -json` or `apply -json`. It names each change but holds no values,
//! so it can only add to a plan that is there in another form.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Deserialize;

use crate::follow::ApplyLog;
use crate::plan::{Action, Plan, Status};

#[derive(Default)]
pub struct Events {
    changes: BTreeSet<(String, Action)>,
    /// The id of each object that was refreshed, by address.
    ids: HashMap<String, String>,
    invocations: usize,
    failed: bool,
    /// Its closing summary was seen.
    ended: bool,
    is_init: bool,
    pub log: ApplyLog,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event {
    #[serde(rename = "@level")]
    level: String,
    #[serde(rename = "@module")]
    module: String,
    #[serde(rename = "type")]
    kind: String,
    change: EventChange,
    hook: EventChange,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EventChange {
    resource: EventResource,
    action: String,
    id_value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EventResource {
    addr: String,
}

impl Event {
    /// The lines of `TF_LOG=json` look much the same, but come from other modules.
    pub fn is_debug_log(&self) -> bool {
        !self.module.is_empty() && !self.module.ends_with(".ui")
    }

    /// Every run opens with the version of Terraform.
    pub fn opens_a_run(&self) -> bool {
        self.kind == "version"
    }
}

impl Events {
    pub fn add(&mut self, event: Event) {
        self.failed |= event.level == "error";
        self.ended |= event.kind == "change_summary";
        self.is_init |= event.kind == "init_output";
        self.invocations += usize::from(event.kind == "planned_action_invocation");
        if event.kind == "refresh_start" && !event.hook.id_value.is_empty() {
            self.ids.insert(event.hook.resource.addr, event.hook.id_value);
        }
        if event.kind != "planned_change" {
            return;
        }
        let action = match event.change.action.as_str() {
            "create" => Action::Create,
            "update" => Action::Update,
            "replace" => Action::Replace,
            "delete" => Action::Delete,
            "read" => Action::Read,
            "remove" | "forget" => Action::Forget,
            "noop" | "move" | "import" => Action::NoOp,
            _ => Action::Unrecognised,
        };
        self.changes.insert((event.change.resource.addr, action));
    }

    /// Whether these are the events of a `terraform init -json` that went well.
    pub fn is_only_init(&self) -> bool {
        self.is_init && !self.failed && self.changes.is_empty()
    }

    pub fn listing(&self) -> Vec<(String, Action)> {
        self.changes.iter().cloned().collect()
    }

    /// For a plan with the same listing: whether the stream is of the same objects, and ended as it did.
    pub fn adds_nothing_to(&self, plan: &Plan) -> bool {
        for resource in &plan.resources {
            if let (Some(own), Some(planned)) =
                (self.ids.get(resource.address.as_str()), resource.before.text("id"))
                && own != planned
            {
                return false;
            }
        }
        if self.invocations > plan.invocations().count() {
            return false;
        }
        if self.log.has_begun() {
            return self.log.belongs_to(plan) && plan.apply.is_none();
        }
        if self.failed { plan.status() == Status::Errored } else { self.ended }
    }
}
