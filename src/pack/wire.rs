//! The stored form. Version 2 is version 1 with the workloads of cluster snapshots, and version 3 also has
//! the findings of a team's rules.
//!
//! Every later release must read it, so nothing here is ever renamed or given a new meaning.
//! docs/formats.md says what may change.

use std::num::ParseIntError;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{FocusKind, Pack, prune};
use crate::fields::keyed;
use crate::gate::Terms;
use crate::gate::accept::Acceptance;
use crate::plan::{
    Action, Address, Applied, Check, Notice, Order, Output, Path, Plan, PublishedModule, Reason, Resource,
    Step, Summary, Tally, TeamFinding, Value, Version, VersionRange,
};
use crate::report::{Apply, Range, SeenNodes, Unread};
use crate::snapshot::Snapshot;

const NOT_CARRIED: &str = "A link does not carry the message.";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares structs whose fields have short names and are left out at their default.
macro_rules! compact {
    ($(struct $name:ident { $($key:literal $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Default, PartialEq, Serialize)]
        struct $name {
            $(#[serde(rename = $key, skip_serializing_if = "is_default")] $field: $kind,)*
        }

        keyed!($name, Ignored, $($field as $key),*);
    )*};
}

compact! {
    struct WirePack {
        "p" plans: Vec<WirePlan>,
        // Version 1 has only the names of those that matched no plan.
        "s" snapshots: Vec<Snapshot>,
        "e" errors: Vec<(String, String)>,
        "i" skipped: u32,
        "a" accepted: Vec<Acceptance>,
        "g" gate: Option<Terms>,
        "m" minutes_per_wave: Option<(u32, u32)>,
        "f" focus: Option<(usize, String)>,
        "k" focus_kind: FocusKind,
    }
    struct WirePlan {
        "n" name: String,
        "r" resources: Vec<WireResource>,
        "d" drift: Vec<WireResource>,
        "o" outputs: Vec<WireResource>,
        "c" failed_checks: Vec<(String, Vec<String>)>,
        "w" notices: Vec<WireNotice>,
        "u" unlisted: [u32; 3],
        // Moves, imports, forgets, reads, outputs, drifted resources and other entries that were shed.
        "v" other_unlisted: [u32; 7],
        "x" failures: Vec<String>,
        "t" made_at: Option<u64>,
        "a" apply: Option<Apply>,
    }
    struct WireResource {
        "n" address: String,
        "x" action: Action,
        // Its action is stored as `unrecognised`, which is what an older viewer shows.
        "j" is_invoked: bool,
        "o" order: Option<Order>,
        "k" deposed: Option<String>,
        "m" moved_from: Option<String>,
        "i" imported: bool,
        "g" forgets_old: bool,
        "y" reason: Option<WireReason>,
        "b" before: WireValue,
        "a" after: WireValue,
        "s" is_same_after: bool,
        "f" replace_paths: Vec<Vec<WireValue>>,
        "h" partial: bool,
        "v" provider: Option<[u16; 6]>,
        "e" editable: bool,
        // Its id, how many calls lie outside the user's call of it, and the inputs that a remedy may name.
        "l" published_module: Option<(String, usize, Vec<String>)>,
        "d" removed_module_depth: Option<u8>,
        "u" defaults: Vec<String>,
        // Its seconds, whether it finished, and its error.
        "t" applied: Option<(Option<u32>, bool, Option<String>)>,
        "r" team_findings: Vec<TeamFinding>,
        "z" timed_out: bool,
        "w" seen_nodes: Option<SeenNodes>,
        "q" measured_wave: Option<(u32, u32)>,
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WireReason {
    Tainted,
    Requested,
    Triggered,
    NotInConfiguration,
    KeyGone,
}

impl From<Reason> for WireReason {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Tainted => Self::Tainted,
            Reason::Requested => Self::Requested,
            Reason::Triggered => Self::Triggered,
            Reason::NotInConfiguration => Self::NotInConfiguration,
            Reason::KeyGone => Self::KeyGone,
        }
    }
}

impl From<WireReason> for Reason {
    fn from(reason: WireReason) -> Self {
        match reason {
            WireReason::Tainted => Self::Tainted,
            WireReason::Requested => Self::Requested,
            WireReason::Triggered => Self::Triggered,
            WireReason::NotInConfiguration => Self::NotInConfiguration,
            WireReason::KeyGone => Self::KeyGone,
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WireNotice {
    Errored,
    Targeted,
    Deferred(String),
    Trimmed,
    Miscounted([u32; 3]),
    Cut,
    Unreadable(String),
    FromText,
    /// Only older data has this. An invoked action is now an entry.
    Invokes(u32),
    ValuesLeftOut(u32),
    ResourcesLeftOut(u32),
}

/// JSON in which `~?` is unknown, `~.` not shown, `~N` a secret, and a real leading `~` is doubled.
#[derive(Default, PartialEq)]
struct WireValue(Value);

impl Serialize for WireValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = self.0.to_json_with(&|value| match value {
            Value::Unknown => Some("~?".into()),
            Value::NotShown => Some("~.".into()),
            Value::Secret(number) => Some(format!("~{number}")),
            Value::String(text) if text.starts_with('~') => Some(format!("~{text}")),
            _ => None,
        });
        RawValue::from_string(json).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WireValue {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let mut value = Value::parse(json).map_err(serde::de::Error::custom)?;
        restore(&mut value).map_err(serde::de::Error::custom)?;
        Ok(Self(value))
    }
}

/// Turns the strings that start with `~` back into what they stand for.
fn restore(value: &mut Value) -> Result<(), ParseIntError> {
    for child in value.children_mut() {
        restore(child)?;
    }
    if let Some(mark) = value.as_str().and_then(|text| text.strip_prefix('~')) {
        *value = match mark {
            "?" => Value::Unknown,
            "." => Value::NotShown,
            escaped if escaped.starts_with('~') => escaped.into(),
            number => Value::Secret(number.parse()?),
        };
    }
    Ok(())
}

/// Where data comes from. Anyone can forge a link, so only a saved report carries prose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Link,
    Saved,
}

pub fn write(pack: &Pack, medium: Medium) -> String {
    let mut wire = WirePack {
        plans: pack.plans.iter().map(WirePlan::from).collect(),
        snapshots: pack.snapshots.clone(),
        errors: pack.errors.iter().map(|unread| (unread.name.clone(), unread.message.clone())).collect(),
        skipped: pack.skipped,
        accepted: pack.accepted.clone(),
        gate: pack.gate.clone(),
        minutes_per_wave: pack.minutes_per_wave.map(|range| (range.min, range.max)),
        focus: pack.focus.clone(),
        focus_kind: pack.focus_kind.clone(),
    };
    if medium == Medium::Link {
        wire.replace_prose("");
    }
    serde_json::to_string(&wire).unwrap_or_default()
}

pub fn read(json: &[u8], medium: Medium) -> Option<Pack> {
    let mut wire: WirePack = serde_json::from_str(str::from_utf8(json).ok()?).ok()?;
    if medium == Medium::Link {
        wire.replace_prose(NOT_CARRIED);
    }
    let resources = wire.plans.iter().flat_map(|plan| &plan.resources);
    let mut paces = resources.filter_map(|resource| resource.measured_wave).chain(wire.minutes_per_wave);
    // Data with no plan in it must not read as a plan with no changes.
    let is_valid = !(wire.plans.is_empty() && wire.errors.is_empty())
        && paces.all(|(min, max)| 0 < min && min <= max)
        && wire.snapshots.iter().all(Snapshot::is_consistent)
        && wire.focus.as_ref().is_none_or(|(plan, _)| *plan < wire.plans.len());
    if !is_valid {
        return None;
    }
    Some(Pack {
        plans: wire.plans.into_iter().map(Plan::from).collect(),
        snapshots: wire.snapshots,
        errors: wire.errors.into_iter().map(|(name, message)| Unread { name, message }).collect(),
        skipped: wire.skipped,
        accepted: wire.accepted,
        gate: wire.gate,
        minutes_per_wave: wire.minutes_per_wave.map(|(min, max)| Range::new(min, max)),
        focus: wire.focus,
        focus_kind: wire.focus_kind,
    })
}

impl WirePack {
    /// Anyone can forge a link, so it carries no sentence that the report would show as its own.
    fn replace_prose(&mut self, stand_in: &str) {
        self.accepted.clear();
        self.gate = None;
        for (_, message) in &mut self.errors {
            *message = stand_in.into();
        }
        for plan in &mut self.plans {
            plan.failures.clear();
            for error in plan.apply.iter_mut().flat_map(|apply| &mut apply.errors) {
                *error = stand_in.into();
            }
            for (_, messages) in &mut plan.failed_checks {
                messages.clear();
            }
            for resource in &mut plan.resources {
                resource.team_findings.iter_mut().for_each(TeamFinding::quote);
                if let Some((_, _, Some(error))) = &mut resource.applied {
                    *error = stand_in.into();
                }
            }
        }
    }
}

fn counts(Summary { add, change, destroy }: Summary) -> [u32; 3] {
    [add, change, destroy]
}

fn summary([add, change, destroy]: [u32; 3]) -> Summary {
    Summary { add, change, destroy }
}

impl From<&Plan> for WirePlan {
    fn from(plan: &Plan) -> Self {
        let output = |output: &Output| WireResource {
            address: output.name.clone(),
            action: output.action,
            before: WireValue(output.before.clone()),
            after: WireValue(output.after.clone()),
            ..WireResource::default()
        };
        let notice = |notice: &Notice| match notice {
            Notice::Errored => WireNotice::Errored,
            Notice::Targeted => WireNotice::Targeted,
            Notice::Deferred(address) => WireNotice::Deferred(address.to_string()),
            Notice::Trimmed => WireNotice::Trimmed,
            Notice::Miscounted(stated) => WireNotice::Miscounted(counts(*stated)),
            Notice::Cut => WireNotice::Cut,
            Notice::Unreadable(address) => WireNotice::Unreadable(address.to_string()),
            Notice::FromText => WireNotice::FromText,
            Notice::ValuesLeftOut(count) => WireNotice::ValuesLeftOut(*count),
            Notice::ResourcesLeftOut(count) => WireNotice::ResourcesLeftOut(*count),
        };
        let Tally { summary, moves, imports, forgets, reads, outputs, drift, others } = plan.unlisted;
        Self {
            name: plan.name.clone(),
            resources: plan.resources.iter().map(WireResource::from).collect(),
            drift: plan.drift.iter().map(WireResource::from).collect(),
            outputs: plan.outputs.iter().map(output).collect(),
            failed_checks: plan
                .failed_checks
                .iter()
                .map(|check| (check.address.clone(), check.messages.clone()))
                .collect(),
            notices: plan.notices.iter().map(notice).collect(),
            unlisted: counts(summary),
            other_unlisted: [moves, imports, forgets, reads, outputs, drift, others],
            failures: plan.failures.clone(),
            made_at: plan.made_at,
            apply: plan.apply.clone(),
        }
    }
}

impl From<WirePlan> for Plan {
    fn from(plan: WirePlan) -> Self {
        let output = |wire: WireResource| Output {
            name: wire.address,
            action: wire.action,
            before: wire.before.0,
            after: wire.after.0,
        };
        let mut resources: Vec<Resource> = plan.resources.into_iter().map(Resource::from).collect();
        let [moves, imports, forgets, reads, outputs, drift, others] = plan.other_unlisted;
        let mut unlisted =
            Tally { summary: summary(plan.unlisted), moves, imports, forgets, reads, outputs, drift, others };
        let mut notices = Vec::new();
        for notice in plan.notices {
            notices.push(match notice {
                WireNotice::Errored => Notice::Errored,
                WireNotice::Targeted => Notice::Targeted,
                WireNotice::Deferred(address) => Notice::Deferred(Address::lenient(&address)),
                WireNotice::Trimmed => Notice::Trimmed,
                WireNotice::Miscounted(stated) => Notice::Miscounted(summary(stated)),
                WireNotice::Cut => Notice::Cut,
                WireNotice::Unreadable(address) => Notice::Unreadable(Address::lenient(&address)),
                WireNotice::FromText => Notice::FromText,
                WireNotice::Invokes(_) => {
                    let address = Address::lenient("action.not_stored.all");
                    resources.push(Resource::invocation(address, Value::NotShown, None));
                    continue;
                }
                WireNotice::ValuesLeftOut(count) => Notice::ValuesLeftOut(count),
                WireNotice::ResourcesLeftOut(count) => {
                    // Older links count only what the `Plan:` line does.
                    if unlisted == Tally::default() {
                        unlisted.others = count;
                    }
                    Notice::ResourcesLeftOut(count)
                }
            });
        }
        Self {
            name: plan.name,
            resources,
            drift: plan.drift.into_iter().map(Resource::from).collect(),
            outputs: plan.outputs.into_iter().map(output).collect(),
            failed_checks: plan
                .failed_checks
                .into_iter()
                .map(|(address, messages)| Check { address, messages })
                .collect(),
            notices,
            unlisted,
            failures: plan.failures,
            made_at: plan.made_at,
            apply: plan.apply,
        }
    }
}

impl From<&Resource> for WireResource {
    fn from(resource: &Resource) -> Self {
        let step = |step: &Step| match step {
            Step::Key(key) => WireValue(Value::String(key.clone())),
            Step::Index(index) => WireValue(Value::Number(index.to_string().into())),
        };
        // A resource without values is stored with neither side, which says all that there is to say.
        let has_values = !prune::has_no_values(resource);
        let is_same_after = has_values && resource.before == resource.after;
        let before = if has_values { resource.before.clone() } else { Value::Null };
        let after = if has_values && !is_same_after { resource.after.clone() } else { Value::Null };
        let VersionRange { from, below } = resource.provider;
        Self {
            address: resource.address.to_string(),
            // An older viewer knows no invocation, and shows this one as not known.
            action: if resource.action == Action::Invoke { Action::Unrecognised } else { resource.action },
            is_invoked: resource.action == Action::Invoke,
            order: resource.order,
            deposed: resource.deposed.clone(),
            moved_from: resource.moved_from.as_ref().map(ToString::to_string),
            imported: resource.imported,
            forgets_old: resource.forgets_old,
            reason: resource.reason.map(WireReason::from),
            before: WireValue(before),
            after: WireValue(after),
            is_same_after,
            replace_paths: resource
                .replace_paths
                .iter()
                .map(|path| path.0.iter().map(step).collect())
                .collect(),
            partial: has_values && resource.partial,
            provider: (resource.provider != VersionRange::ANY)
                .then_some([from.0, from.1, from.2, below.0, below.1, below.2]),
            editable: resource.editable,
            published_module: resource.published_module.as_ref().map(|module| {
                (module.id.to_string(), module.depth, module.inputs.iter().map(ToString::to_string).collect())
            }),
            removed_module_depth: resource.removed_module_depth,
            defaults: resource.defaults.iter().map(ToString::to_string).collect(),
            applied: resource
                .applied
                .clone()
                .map(|applied| (applied.seconds, applied.finished, applied.error)),
            team_findings: resource.team_findings.clone(),
            timed_out: resource.applied.as_ref().is_some_and(|applied| applied.timed_out),
            seen_nodes: resource.applied.as_ref().and_then(|applied| applied.nodes.clone()),
            measured_wave: resource.measured_wave.map(|range| (range.min, range.max)),
        }
    }
}

impl From<WireResource> for Resource {
    fn from(wire: WireResource) -> Self {
        let path = |steps: Vec<WireValue>| Path::from_steps(steps.iter().map(|step| &step.0));
        let versions =
            |[a, b, c, d, e, f]: [u16; 6]| VersionRange::between(Version(a, b, c), Version(d, e, f));
        let resource = Self {
            address: Address::lenient(&wire.address),
            deposed: wire.deposed,
            moved_from: wire.moved_from.as_deref().map(Address::lenient),
            imported: wire.imported,
            action: if wire.is_invoked { Action::Invoke } else { wire.action },
            order: wire.order,
            forgets_old: wire.forgets_old,
            reason: wire.reason.map(Reason::from),
            after: if wire.is_same_after { wire.before.0.clone() } else { wire.after.0 },
            before: wire.before.0,
            replace_paths: wire.replace_paths.into_iter().map(path).collect(),
            partial: wire.partial,
            provider: wire.provider.map_or(VersionRange::ANY, versions),
            editable: wire.editable,
            published_module: wire.published_module.map(|(id, depth, inputs)| PublishedModule {
                id: id.into(),
                depth,
                inputs: inputs.into_iter().map(Into::into).collect(),
            }),
            removed_module_depth: wire.removed_module_depth,
            defaults: wire.defaults.into_iter().map(Into::into).collect(),
            team_findings: wire.team_findings,
            applied: wire.applied.map(|(seconds, finished, error)| Applied {
                seconds,
                finished,
                error,
                timed_out: wire.timed_out,
                nodes: wire.seen_nodes,
            }),
            measured_wave: wire.measured_wave.map(|(min, max)| Range::new(min, max)),
        };
        if prune::has_no_values(&resource) { prune::without_values(&resource) } else { resource }
    }
}
