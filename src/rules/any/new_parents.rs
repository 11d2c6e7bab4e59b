//! A policy that is created together with what it governs overwrites nothing and cuts nobody off.

use std::collections::HashMap;

use super::service;
use crate::engine::{AssessedPlan, Assessment, Relation};
use crate::plan::{Action, Resource, Value};

struct Child {
    kind: &'static str,
    /// The attribute that names its parent.
    attribute: &'static str,
    parent: &'static str,
}

const fn child(kind: &'static str, attribute: &'static str, parent: &'static str) -> Child {
    Child { kind, attribute, parent }
}

const CHILDREN: &[Child] = &[
    child("aws_iam_group_policies_exclusive", "group_name", "aws_iam_group"),
    child("aws_iam_group_policy_attachments_exclusive", "group_name", "aws_iam_group"),
    child("aws_iam_policy_attachment", "policy_arn", "aws_iam_policy"),
    child("aws_iam_role_policies_exclusive", "role_name", "aws_iam_role"),
    child("aws_iam_role_policy_attachments_exclusive", "role_name", "aws_iam_role"),
    child("aws_iam_user_policies_exclusive", "user_name", "aws_iam_user"),
    child("aws_iam_user_policy_attachments_exclusive", "user_name", "aws_iam_user"),
    child("aws_s3_bucket_lifecycle_configuration", "bucket", "aws_s3_bucket"),
    child("aws_s3_bucket_policy", "bucket", "aws_s3_bucket"),
    child(
        "azurerm_postgresql_flexible_server_configuration",
        "server_id",
        "azurerm_postgresql_flexible_server",
    ),
    child("google_bigtable_gc_policy", "table", "google_bigtable_table"),
    child("kubernetes_manifest", "manifest.metadata.namespace", "kubernetes_namespace"),
    child("kubernetes_network_policy", "metadata.namespace", "kubernetes_namespace"),
];

fn kind(resource: &Resource) -> &str {
    resource.address.kind().trim_end_matches("_v1")
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    // The position of each new parent, by its type and its name, and by its type alone.
    let mut parents: HashMap<(&str, Option<&str>), usize> = HashMap::new();
    for change in plan.changes().filter(|change| change.resource.action == Action::Create) {
        let resource = change.resource;
        let kind = kind(resource);
        if CHILDREN.iter().any(|child| child.parent == kind) {
            parents.entry((kind, None)).or_insert(change.index);
            parents.entry((kind, service::name(resource))).or_insert(change.index);
        }
    }

    let mut relations = Vec::new();
    for assessed in plan.resources.iter().filter(|assessed| !assessed.assessment.findings.is_empty()) {
        let resource = assessed.change.resource;
        let kind = kind(resource);
        let Some(child) = CHILDREN.iter().find(|child| child.kind == kind) else { continue };
        let name = match resource.after.get(child.attribute) {
            Some(Value::String(name)) => Some(name.as_str()),
            Some(Value::Unknown) => None,
            _ => continue,
        };
        if resource.action == Action::Create
            && let Some(&parent) = parents.get(&(child.parent, name))
        {
            let assessment = Box::new(Assessment { rests_on: vec![parent], ..Assessment::default() });
            relations.push(Relation::Assessment { of: assessed.change.index, assessment });
        }
    }
    relations
}
