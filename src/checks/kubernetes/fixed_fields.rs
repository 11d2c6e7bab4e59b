//! The edits that Kubernetes refuses although a provider plans them in place.

use super::settings::{self, Settings};
use crate::catalog::Named;
use crate::catalog::facts::kubernetes as facts;
use crate::diff::Leaf;
use crate::groups::{Groups, distinct};
use crate::judge::{AssessedPlan, Functions, Kind, Relation, Scope, functions, paths, words};
use crate::plan::{Action, Value};
use crate::prose::{code, list};

pub static FUNCTIONS: Functions = functions![Line(changes_a_fixed_field), Placeholder(fixed_fields)];

pub static CLASS_KIND: Kind = Kind {
    types: &["kubernetes_storage_class", "kubernetes_storage_class_v1"],
    is_read_when_unchanged: true,
    context: |_| paths(&[EXPANSION, "metadata.name"]),
    ..Kind::ORDINARY
};

static CANNOT_GROW: Named = Named::new("kubernetes-claim-cannot-grow");

const EXPANSION: &str = "allow_volume_expansion";

fn fixed_in(kind: &str, is_immutable: bool) -> &'static [&'static str] {
    match kind {
        "ConfigMap" | "Secret" if is_immutable => &["binaryData", "data", "immutable", "stringData"],
        "DaemonSet" | "Deployment" => &["spec.selector"],
        "Service" => &["spec.clusterIP"],
        "StatefulSet" => {
            &["spec.podManagementPolicy", "spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"]
        }
        "StorageClass" => &["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"],
        _ => &[],
    }
}

/// The server may already have these, as its defaults, so writing or dropping one proves nothing.
const DEFAULTED: &[&str] =
    &["clusterIP", "podManagementPolicy", "reclaimPolicy", "volumeBindingMode", "volumeMode"];

fn fixed_field(scope: &Scope, leaf: &Leaf) -> Option<&'static str> {
    if leaf.path.is_under("yaml_body_parsed") {
        return fixed_field_in_text(scope);
    }
    if leaf.remark.is_some() || *leaf.after == Value::Unknown {
        return None;
    }
    if leaf.path.is_under("spec.selector") {
        return Some("spec.selector");
    }
    if DEFAULTED.contains(&leaf.path.last_key()) && (leaf.before.is_empty() || leaf.after.is_empty()) {
        return None;
    }
    let is_immutable = scope.before.flag("manifest.immutable") == Some(true);
    let fields = fixed_in(scope.before.text("manifest.kind")?, is_immutable);
    fields.iter().copied().find(|field| leaf.path.tail(1).is_under(field))
}

fn fixed_field_in_text(scope: &Scope) -> Option<&'static str> {
    let read = |side: &Value| {
        let mut all = Settings::default();
        settings::read_into(&mut all, side.get("yaml_body_parsed")?.as_str()?).map(|()| all)
    };
    let (old, new) = (read(scope.before)?, read(scope.after)?);
    let is_immutable = old.get("immutable").is_some_and(|flag| flag.reads("true"));
    let fields = fixed_in(scope.before.text("kind")?, is_immutable);
    let is_default = |path: &&str| {
        DEFAULTED.iter().any(|key| path.ends_with(key)) && old.contains_key(*path) != new.contains_key(*path)
    };
    settings::changed(&old, &new).filter(|path| !is_default(path)).find_map(|path| {
        let is_under =
            |field: &&str| path.strip_prefix(field).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        fields.iter().copied().find(is_under)
    })
}

fn changes_a_fixed_field(scope: &Scope, leaf: &Leaf) -> bool {
    fixed_field(scope, leaf).is_some()
}

fn fixed_fields(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    Some(list(distinct(leaves.iter().filter_map(|leaf| fixed_field(scope, leaf)).map(code))))
}

/// A claim that is resized beside a class that does not allow it.
pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut fixed_classes = Groups::default();
    for class in plan.changes().filter(|change| std::ptr::eq(change.kind, &CLASS_KIND)) {
        let after = &class.resource.after;
        if let (Some(false), Some(name)) = (after.flag(EXPANSION), after.text("metadata.name")) {
            fixed_classes.add(name, class.index);
        }
    }
    let mut relations = Vec::new();
    for claim in plan.changes().filter(|change| change.resource.action == Action::Update) {
        let resource = claim.resource;
        let class =
            resource.before.text("spec.storage_class_name").and_then(|name| fixed_classes.get(name).last());
        let lines = claim.lines_under(&["spec.resources.requests.storage"]);
        if let Some(&class) = class.filter(|_| !lines.is_empty()) {
            let fact = facts::ClassForbidsGrowth { name: &claim.display_name() };
            let finding = CANNOT_GROW.failure(fact).resting_on(class);
            relations.push(Relation::finding(claim.index, words::noted(finding, &lines)));
        }
    }
    relations
}
