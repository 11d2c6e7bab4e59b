//! Fits plans into a URL fragment, shedding what matters least until they do.

use super::codec::encode;
use super::wire::Medium;
use super::{FocusKind, Pack, prune, snapshots};
use crate::checks::{self, Snapshots};
use crate::diff::reader::Comparison;
use crate::diff::{self, Leaf, telling};
use crate::groups::Distinct;
use crate::judge::AssessedPlan;
use crate::plan::{Action, Notice, Output, Plan, Resource, Tally, Value};
use crate::report::Impact;
use crate::results::Results;
use crate::roll::MINUTES_PER_WAVE;
use crate::snapshot::Snapshot;

/// What chat tools and mail reliably keep whole.
pub const DEFAULT_BUDGET: usize = 4000;
/// In characters. Even entries that differ only in their index take more.
const SHORTEST_ENTRY: usize = 3;

pub struct LinkOptions<'a> {
    pub viewer_url: &'a str,
    /// In characters, for the whole URL.
    pub budget: usize,
    /// Leaves out every value that no rule reads, whatever the budget.
    pub minimal: bool,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Link {
    pub url: String,
    /// Findings are never shed, so a link may stay over its budget.
    pub fits: bool,
    /// Whether anything was left out to fit.
    pub shed: bool,
}

/// How much a link leaves out. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shed {
    Nothing,
    /// The values of drift, outputs and resources whose impact is `none`.
    HarmlessValues,
    /// Every value that no rule reads, and those that are only read once a snapshot is added.
    UnreadValues,
    /// Drift, outputs and resources whose impact is `none`. Only their counts stay.
    HarmlessResources,
    /// The name and the telling attributes of what is destroyed, where no rule reads them.
    Names,
}

/// A resource that stays in the link with its values.
struct Carried {
    index_in_plan: usize,
    index_in_link: usize,
}

/// The row of one plan that the link points at. It keeps its values.
#[derive(Clone, Copy)]
struct Focus<'a> {
    address: &'a str,
    kind: &'a FocusKind,
}

impl Focus<'_> {
    fn is_resource(self, resource: &Resource) -> bool {
        matches!(self.kind, FocusKind::Resource | FocusKind::Deposed(_))
            && self.address == resource.address.as_str()
    }

    fn is(self, kind: &FocusKind, address: &str) -> bool {
        self.kind == kind && self.address == address
    }
}

/// A comment has no use for a link that does not fit, so one that cannot is not made.
pub fn link_for_comment(pack: &Pack, results: &Results, viewer_url: &str) -> Link {
    let never_shed = results.resources().filter(|resource| resource.impact != Impact::None).count();
    if never_shed * SHORTEST_ENTRY > DEFAULT_BUDGET {
        return Link { url: String::new(), fits: false, shed: false };
    }
    link(pack, &LinkOptions { viewer_url, budget: DEFAULT_BUDGET, minimal: false })
}

pub fn link(pack: &Pack, options: &LinkOptions) -> Link {
    let base = options.viewer_url.split('#').next().unwrap_or_default();
    let all = Snapshots::new(&pack.snapshots);
    let mut assessed = checks::assess_all(&pack.plans, &all, MINUTES_PER_WAVE);
    let snapshots = snapshots::reduce(&pack.snapshots, &assessed);
    let least = if options.minimal { Shed::UnreadValues } else { Shed::Nothing };
    // A link to one plan also holds what it takes to add a snapshot to it later.
    let may_await = matches!(&assessed[..], [only] if only.could_use_a_snapshot());
    let mut link_at = |shed: Shed| {
        if may_await {
            assessed[0].awaits_a_snapshot = shed < Shed::UnreadValues;
        }
        let reduced = reduce_pack(pack, &assessed, &snapshots, shed, options.minimal);
        let url = format!("{base}#{}", encode(&reduced, Medium::Link));
        Link { fits: url.len() <= options.budget, url, shed: shed > least }
    };
    // Each try judges the plans again, so those that list more resources than can fit are not made.
    let listed = pack.plans.iter().flat_map(|plan| &plan.resources).filter(|it| it.is_listed()).count();
    let first = if listed > options.budget / 2 { Shed::HarmlessResources } else { least };
    let mut shortest = link_at(first);
    for shed in [Shed::HarmlessValues, Shed::UnreadValues, Shed::HarmlessResources, Shed::Names] {
        // The names are a few bytes, which are worth giving up only if the link then fits.
        let is_hopeless = shed == Shed::Names && shortest.url.len() / 8 > options.budget;
        if shed <= first || shortest.fits || is_hopeless {
            continue;
        }
        let link = link_at(shed);
        if link.url.len() < shortest.url.len() && (shed < Shed::Names || link.fits) {
            shortest = link;
        }
    }
    shortest
}

fn reduce_pack(
    pack: &Pack,
    assessed: &[AssessedPlan],
    snapshots: &[Snapshot],
    shed: Shed,
    minimal: bool,
) -> Pack {
    let indexed = Snapshots::new(snapshots);
    let (mut plans, mut carried) = (Vec::new(), Vec::new());
    for (index, plan) in pack.plans.iter().enumerate() {
        let focus = match &pack.focus {
            Some((focused_plan, address)) if *focused_plan == index => {
                Some(Focus { address, kind: &pack.focus_kind })
            }
            _ => None,
        };
        let (reduced, with_values) = reduce(plan, &assessed[index], shed, focus, minimal);
        plans.push(reduced);
        carried.push(with_values);
    }
    restore_what_differs(&mut plans, assessed, &indexed, &carried);
    Pack {
        plans,
        snapshots: snapshots.to_vec(),
        errors: pack.errors.clone(),
        skipped: pack.skipped,
        minutes_per_wave: pack.minutes_per_wave,
        focus: pack.focus.clone(),
        focus_kind: pack.focus_kind.clone(),
        ..Pack::default()
    }
}

fn reduce(
    plan: &Plan,
    all: &AssessedPlan,
    shed: Shed,
    focus: Option<Focus>,
    minimal: bool,
) -> (Plan, Vec<Carried>) {
    let mut reduced = Plan {
        name: plan.name.clone(),
        failed_checks: plan.failed_checks.clone(),
        notices: plan.notices.clone(),
        unlisted: plan.unlisted,
        made_at: plan.made_at,
        apply: plan.apply.clone(),
        ..Plan::default()
    };
    let mut emptied = 0;
    let mut dropped = 0;
    let mut carried = Vec::new();
    for (index, assessment) in all.resources.iter().enumerate() {
        let (resource, leaves) = (assessment.change.resource, &assessment.change.leaves);
        if !resource.is_listed() && !all.needs_values(index) {
            continue;
        }
        let is_focus = focus.is_some_and(|focus| focus.is_resource(resource));
        let is_harmless = assessment.impact() == Impact::None;
        // Only its lines show that an update is harmless, so it keeps them for as long as it is listed.
        let is_harmless_update =
            is_harmless && resource.action == Action::Update && !assessment.change.kind.is_state_only;
        let shows_harmlessness = is_harmless_update && (is_focus || shed < Shed::HarmlessResources);
        // Terraform's counts cannot tell a replacement from a creation and a deletion, so it stays listed.
        let may_be_dropped = is_harmless && !is_focus && resource.action != Action::Replace;
        // The verdict names what is destroyed, so that is the last thing to go.
        let shows_destruction =
            assessment.impact() >= Impact::ResourceDestroyed && shed < Shed::Names && !minimal;
        let is_needed =
            all.needs_values(index) || (is_focus && !minimal) || shows_harmlessness || shows_destruction;
        if is_needed || shed == Shed::Nothing || (shed == Shed::HarmlessValues && !is_harmless) {
            carried.push(Carried { index_in_plan: index, index_in_link: reduced.resources.len() });
            let shows_identity = shed < Shed::UnreadValues || shows_destruction || (is_focus && !minimal);
            let is_reported = resource.is_listed() || !assessment.assessment.findings.is_empty();
            reduced.resources.push(if shows_identity && is_reported {
                prune_with_identity(resource, leaves, all.context(index))
            } else {
                prune::to_leaves(resource, leaves, &all.context(index))
            });
        } else if shed >= Shed::HarmlessResources && may_be_dropped {
            count_unlisted(resource, &mut reduced.unlisted);
            dropped += 1;
        } else {
            reduced.resources.push(prune::without_values(resource));
            if !leaves.is_empty() || !deleted(resource).is_empty() {
                emptied += 1;
            }
        }
    }

    let undoing = all.changes().filter(|change| !change.undone.is_empty());
    let undoing: Distinct<&str> = undoing.map(|change| change.resource.address.as_str()).collect();
    for drifted in &plan.drift {
        let is_focus = focus.is_some_and(|focus| focus.is(&FocusKind::Drift, drifted.address.as_str()));
        if shed == Shed::Nothing || (is_focus && !minimal) || undoing.contains(drifted.address.as_str()) {
            reduced.drift.push(prune_drift(drifted));
        } else if shed >= Shed::HarmlessResources && !is_focus {
            reduced.unlisted.drift = reduced.unlisted.drift.saturating_add(1);
            dropped += 1;
        } else {
            reduced.drift.push(prune::without_values(drifted));
            emptied += 1;
        }
    }
    for output in &plan.outputs {
        let is_focus = focus.is_some_and(|focus| focus.is(&FocusKind::Output, &output.name));
        if shed == Shed::Nothing || (is_focus && !minimal) {
            reduced.outputs.push(output.clone());
        } else if shed >= Shed::HarmlessResources && !is_focus {
            reduced.unlisted.outputs = reduced.unlisted.outputs.saturating_add(1);
            dropped += 1;
        } else {
            reduced.outputs.push(output_without_values(output));
            emptied += 1;
        }
    }
    if emptied > 0 {
        reduced.notices.push(Notice::ValuesLeftOut(emptied));
    }
    if dropped > 0 {
        reduced.notices.push(Notice::ResourcesLeftOut(dropped));
    }
    (reduced, carried)
}

fn count_unlisted(resource: &Resource, tally: &mut Tally) {
    resource.count_into(&mut tally.summary);
    for (count, applies) in [
        (&mut tally.moves, resource.moved_from.is_some()),
        (&mut tally.imports, resource.imported),
        (&mut tally.forgets, resource.action == Action::Forget),
        (&mut tally.reads, resource.action == Action::Read),
    ] {
        *count = count.saturating_add(applies.into());
    }
}

fn deleted(resource: &Resource) -> Vec<Leaf<'_>> {
    telling::deleted(resource, checks::kind_of(&resource.address).sets)
}

/// Also keeps what the resource is called, and what a deletion shows of it.
fn prune_with_identity(resource: &Resource, leaves: &[Leaf], mut context: Vec<String>) -> Resource {
    context.extend(telling::NAMES.iter().map(|&name| name.into()));
    context.extend(crate::gate::object_attributes(resource).into_iter().map(String::from));
    context.extend(paths_for_diff(resource, leaves));
    let mut kept = deleted(resource);
    kept.extend_from_slice(leaves);
    prune::to_leaves(resource, &kept, &context)
}

fn paths_for_diff(resource: &Resource, leaves: &[Leaf]) -> Vec<String> {
    Comparison::of_resource(resource, checks::hints(&resource.address)).paths_read(leaves)
}

fn output_without_values(output: &Output) -> Output {
    Output { name: output.name.clone(), action: output.action, before: Value::Null, after: Value::Null }
}

fn prune_drift(drifted: &Resource) -> Resource {
    let leaves = if drifted.after == Value::Null {
        Vec::new()
    } else {
        diff::between(&drifted.before, &drifted.after, checks::kind_of(&drifted.address).sets)
    };
    prune::to_leaves(drifted, &leaves, &paths_for_diff(drifted, &leaves))
}

/// Pruning must not change what a resource means. Where it would, the resource goes in whole.
fn restore_what_differs(
    reduced: &mut [Plan],
    originals: &[AssessedPlan],
    snapshots: &Snapshots,
    carried: &[Vec<Carried>],
) {
    let mut differing = Vec::new();
    for (plan, again) in checks::assess_all(reduced, snapshots, MINUTES_PER_WAVE).iter().enumerate() {
        for resource in &carried[plan] {
            let (old, new) = (
                &originals[plan].resources[resource.index_in_plan],
                &again.resources[resource.index_in_link],
            );
            if !new.agrees_with(old) || !are_same_leaves(&new.change.leaves, &old.change.leaves) {
                differing.push((plan, resource.index_in_link, old.change.resource));
            }
        }
    }
    for (plan, index, whole) in differing {
        reduced[plan].resources[index] = whole.clone();
    }
}

fn are_same_leaves(a: &[Leaf], b: &[Leaf]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| {
            (&a.path, &a.before, &a.after, a.forces) == (&b.path, &b.before, &b.after, b.forces)
        })
}
