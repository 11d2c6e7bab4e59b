//! `aws_launch_template`, which touches nothing by itself, and the groups that follow its versions.

use super::{TEMPLATE, VERSIONS, facts};
use crate::catalog::Named;
use crate::diff::Leaf;
use crate::groups::{Groups, distinct};
use crate::judge::{
    AssessedPlan, Assessment, Finding, Functions, Kind, Mention, ResourceChange, Scope, functions, identity,
    ordinary, paths,
};
use crate::plan::{Action, Value};
use crate::prose::{code, list};
use crate::report::Impact;

pub static KIND: Kind = Kind {
    types: &[TEMPLATE],
    reads_values: |resource| resource.action == Action::Update,
    context: |_| paths(&[CONTEXT, REFUSED_SETTINGS].concat()),
    is_read_when_unchanged: true,
    ..Kind::ORDINARY
};

pub static FUNCTIONS: Functions =
    functions![Line(only_seems_to_move), Line(takes_another_version), Placeholder(template_edits)];

const CONTEXT: &[&str] =
    &["id", "name", "image_id", "latest_version", "default_version", "update_default_version"];

/// Attributes of the template itself. An edit of any other makes a version.
const OWN: &[&str] =
    &["arn", "id", "tags", "tags_all", "latest_version", "default_version", "update_default_version"];

/// What a managed node group does not allow in its template.
const REFUSED_SETTINGS: &[&str] =
    &["iam_instance_profile", "instance_market_options", "network_interfaces.subnet_id"];

/// Where a group names its template.
struct Reference {
    id: &'static str,
    name: &'static str,
    version: &'static str,
}

const REFERENCES: &[Reference] = &[
    Reference { id: "launch_template.id", name: "launch_template.name", version: "launch_template.version" },
    Reference {
        id: "mixed_instances_policy.launch_template.launch_template_specification.launch_template_id",
        name: "mixed_instances_policy.launch_template.launch_template_specification.launch_template_name",
        version: "mixed_instances_policy.launch_template.launch_template_specification.version",
    },
];

static NEW_VERSION: Named = Named::new("eks-template-version");
static UNSHOWN_VERSION: Named = Named::new("eks-template-description");

pub fn assess(change: &ResourceChange) -> Assessment {
    if change.resource.action != Action::Update {
        return ordinary::assess(change);
    }
    let mut assessment = ordinary::update(change);
    assessment.harmless.extend(change.lines_under(OWN));
    let (name, lines) = (&change.display_name(), edits(change));
    if lines.is_empty() {
        return assessment;
    }
    let finding = if change.pick(&lines).iter().all(|leaf| leaf.path.is_under("description"))
        && change.resource.after.get("latest_version") != Some(&Value::Unknown)
    {
        UNSHOWN_VERSION
            .finding(Impact::NotAssessed, facts::DescriptionMakesVersion { name })
            .mentioned(Mention::Surprise)
    } else {
        NEW_VERSION.finding(Impact::None, facts::TemplateGetsVersion { name })
    };
    // The general findings on a guard or a tag are about the template's instances, not about itself.
    assessment.findings = vec![finding.on(&lines, facts::MakesVersion)];
    assessment
}

/// The lines that make a version.
fn edits(template: &ResourceChange) -> Vec<usize> {
    template.select(|leaf| !leaf.is_under_any(OWN))
}

/// Whether the plan shows all that differs in the template's next version.
pub fn shows_new_version(template: &ResourceChange) -> bool {
    template.resource.is(TEMPLATE) && !edits(template).is_empty()
}

/// Version numbers that turn unknown with no edit in sight could follow any edit.
fn makes_version(template: &ResourceChange) -> bool {
    let is_own_edit = |leaf: &Leaf| *leaf.after != Value::Unknown || leaf.is_under_any(&["tags", "tags_all"]);
    match template.resource.action {
        Action::NoOp => false,
        Action::Update => !edits(template).is_empty() || !template.leaves.iter().any(is_own_edit),
        _ => true,
    }
}

/// Whether a group's version line takes it to another version. `None` if the plan does not show that.
pub fn moves(scope: &Scope, leaf: &Leaf) -> Option<bool> {
    let differs = |version: Option<&Value>| Some(version?.as_str_or_digits()? != leaf.before.as_str()?);
    let wants_default = leaf.after.reads("$Default");
    if !wants_default && !leaf.after.reads("$Latest") && *leaf.after != Value::Unknown {
        return Some(true);
    }
    let template = scope.template?;
    let (resource, after) = (template.resource, &template.resource.after);
    let default_follows = after.get("default_version") == Some(&Value::Unknown)
        || (resource.action == Action::Update && after.flag("update_default_version") == Some(true));
    if wants_default && !default_follows {
        differs(after.get("default_version"))
    } else if makes_version(template) {
        Some(true)
    } else {
        differs(resource.before.get("latest_version"))
    }
}

/// The version is "known after apply" only because the template is updated, and will be the same.
pub fn only_seems_to_move(scope: &Scope, leaf: &Leaf) -> bool {
    REFERENCES.iter().any(|reference| leaf.path.is_under(reference.version))
        && *leaf.after == Value::Unknown
        && scope.template.is_some_and(|template| template.resource.action == Action::Update)
        && moves(scope, leaf) == Some(false)
}

/// The group takes the version that this apply makes of its template.
fn takes_new_version(scope: &Scope, leaf: &Leaf) -> bool {
    let is_number = leaf.after.as_str().is_some_and(|version| !version.starts_with('$'));
    !is_number && moves(scope, leaf) == Some(true)
}

pub fn is_refused(scope: &Scope, leaf: &Leaf) -> bool {
    let Some(template) = scope.template.filter(|template| template.resource.action == Action::Update) else {
        return false;
    };
    let is_misfit = |edit: &Leaf| {
        if edit.path.is_under("image_id") {
            edit.before.is_empty() != edit.after.is_empty()
        } else {
            edit.is_under_any(REFUSED_SETTINGS) && !edit.after.is_zero()
        }
    };
    takes_new_version(scope, leaf) && template.leaves.iter().any(is_misfit)
}

pub fn has_own_image(scope: &Scope) -> bool {
    let is_in_template = scope.template.is_some_and(|template| {
        let before = &template.resource.before;
        let latest = before.get("latest_version").and_then(Value::as_str_or_digits);
        before.text("image_id").is_some() && latest == scope.before.text("launch_template.version")
    });
    is_in_template || scope.before.text("ami_type") == Some("CUSTOM")
}

/// The template's edited attributes, ready for a sentence, if the group follows them.
fn template_edits(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let template = scope.template.filter(|template| template.resource.action == Action::Update)?;
    let lines = template.pick(&edits(template));
    if lines.is_empty() || !version_lines(scope.change).any(|leaf| takes_new_version(scope, leaf)) {
        return None;
    }
    Some(list(distinct(lines.iter().filter_map(|leaf| leaf.path.keys().next()).map(code))))
}

fn has_only_unknown_edits(template: &ResourceChange) -> bool {
    template.pick(&edits(template)).iter().all(|leaf| *leaf.after == Value::Unknown)
}

fn takes_another_version(scope: &Scope, leaf: &Leaf) -> bool {
    moves(scope, leaf) == Some(true)
}

/// Says what the new version holds.
pub fn explain(scope: &Scope, finding: &mut Finding) {
    if scope.template.is_some() && version_lines(scope.change).any(|leaf| moves(scope, leaf).is_none()) {
        finding.add(facts::VersionIsHidden);
    }
    let (Some(template), Some(edits)) = (scope.template, template_edits(scope, &[])) else { return };
    finding.rests_on.push(template.index);
    finding.add(facts::VersionHoldsEdits { template: &template.display_name(), edits: &edits });
    if has_only_unknown_edits(template) {
        finding.add(facts::EditsAreUnknown);
    }
    let tags_instances = template.edits(&["tag_specifications"]);
    if tags_instances && template.resource.published_module.is_some() {
        finding.add(facts::ModuleTagsInstances);
    }
}

fn version_lines<'a>(group: &'a ResourceChange) -> impl Iterator<Item = &'a Leaf<'a>> {
    group.leaves.iter().filter(|leaf| REFERENCES.iter().any(|it| leaf.path.is_under(it.version)))
}

/// The attributes by which a group names its template.
pub fn reference_context() -> Vec<String> {
    REFERENCES.iter().flat_map(|it| paths(&[it.id, it.name, it.version])).collect()
}

/// Whether the template's change brings the group's about.
pub fn follows(scope: &Scope, template: &ResourceChange) -> bool {
    let new_default = template.resource.after.get("default_version").and_then(Value::as_str_or_digits);
    let takes_it = |leaf: &Leaf| {
        takes_new_version(scope, leaf) || new_default.is_some_and(|version| leaf.after.reads(version))
    };
    match template.resource.action {
        Action::Update => version_lines(scope.change).any(takes_it),
        Action::Replace => scope.change.edits(&["launch_template"]),
        _ => false,
    }
}

/// Each template under its id and under its name.
pub struct Templates<'a>(Groups<(&'static str, &'a Value), &'a ResourceChange<'a>>);

impl<'a> Templates<'a> {
    pub fn of(plan: &'a AssessedPlan<'a>) -> Self {
        let mut templates = Groups::default();
        for template in plan.changes().filter(|change| change.resource.is(TEMPLATE)) {
            for key in ["id", "name"] {
                if let Some(value) = identity::known(&template.resource.before, key) {
                    templates.add((key, value), template);
                }
            }
        }
        Self(templates)
    }

    /// Names repeat across regions and accounts, so a name counts only where the id is not shown.
    pub fn used_by(&self, group: &ResourceChange<'a>) -> Option<&'a ResourceChange<'a>> {
        let (before, after) = (&group.resource.before, &group.resource.after);
        if !group.edits(VERSIONS) && !group.edits(&["mixed_instances_policy"]) {
            return None;
        }
        for reference in REFERENCES {
            let by_id = identity::known(before, reference.id).map(|id| ("id", id));
            let by_name = identity::known(before, reference.name).map(|name| ("name", name));
            let Some(&template) = by_id.or(by_name).and_then(|key| self.0.get(&key).last()) else { continue };
            let keeps_it = [reference.id, reference.name].iter().all(|key| before.get(key) == after.get(key));
            if keeps_it || template.resource.action == Action::Replace {
                return Some(template);
            }
        }
        None
    }
}
