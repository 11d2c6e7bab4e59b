//! The event stream of `terraform plan -json` or `apply -json`. It names each change but holds no values,
//! so it can only add to a plan that is there in another form.

use crate::fields::fields;

use crate::follow::ApplyLog;
use crate::groups::{Distinct, Map};
use crate::plan::{Action, Plan, Status, Text};
use crate::sort;

#[derive(Default)]
pub struct Events {
    changes: Distinct<(String, Action)>,
    /// The id of each object that was refreshed, by address.
    ids: Map<Text, Text>,
    invocations: usize,
    failed: bool,
    /// Its closing summary was seen.
    ended: bool,
    is_init: bool,
    pub log: ApplyLog,
}

fields! {
    struct Event {
        "@level" => level: Text,
        "@module" => module: Text,
        "type" => kind: Text,
        "change" => change: EventChange,
        "hook" => hook: EventChange,
    }
    struct EventChange {
        "resource" => resource: EventResource,
        "action" => action: Text,
        "id_value" => id_value: Text,
    }
    struct EventResource {
        "addr" => addr: Text,
    }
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
        self.changes.insert((event.change.resource.addr.into(), action));
    }

    /// Whether these are the events of a `terraform init -json` that went well.
    pub fn is_only_init(&self) -> bool {
        self.is_init && !self.failed && self.changes.is_empty()
    }

    pub fn listing(&self) -> Vec<(String, Action)> {
        let mut listing = self.changes.to_vec();
        sort::by(&mut listing, Ord::cmp);
        listing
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
