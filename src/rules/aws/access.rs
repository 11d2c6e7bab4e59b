//! Resources that own a whole set of permissions.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::Likely;
use crate::rules::any::service::remedies::CHECK_USERS;
use crate::rules::any::service::{ACCESS_LOSS, Answer, Edit, Row, Service, harmful, kind, mild};

const BUCKET_POLICY: &str = "aws_s3_bucket_policy";

pub static KIND: Kind =
    Kind { types: &["aws_iam_policy_attachment", "aws_iam_*_exclusive", BUCKET_POLICY], ..kind!(OWNER) };

const PAGE: &str = provider_page!("iam_policy_attachment");
const HOLDERS: &[&str] = &["groups", "policy_arns", "policy_names", "roles", "users"];

static OWNER: Service = Service {
    subject: "An exclusive policy or attachment",
    table: Table { title: "Exclusive policy attributes", rows: &[ROWS] },
    context: HOLDERS,
    ..Service::PLAIN
};

static ROWS: &[Row] = &[
    harmful(
        ACCESS_LOSS,
        &[],
        Rule {
            id: "aws-policy-overwrites",
            summary: "An exclusive policy or attachment removes the permissions that it does not list",
            explanation: "It owns the whole set. Whatever was granted elsewhere goes, which the plan does \
                      not show.",
            evidence: Likely,
            sources: &[PAGE, provider_page!("s3_bucket_policy")],
            remedy: advice(
                "Import it first",
                "The plan then shows what goes. `aws_iam_role_policy_attachment` leaves other grants alone.",
            ),
        },
    )
    // This is the usual way to give a bucket its first policy.
    .refine(|edit, _, finding| finding.facts.is_mild = edit.resource.is(BUCKET_POLICY))
    .only_on_creation(),
    mild(
        ACCESS_LOSS,
        HOLDERS,
        Rule {
            id: "aws-policy-detached",
            summary: "An exclusive policy or attachment revokes a permission",
            explanation: "Whatever leaves its list is detached or deleted.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: CHECK_USERS,
        },
    )
    .when(|edit| HOLDERS.iter().map(|path| loses_a_holder(edit, path)).fold(Answer::No, Answer::or)),
];

fn loses_a_holder(edit: &Edit, path: &'static str) -> Answer {
    if !edit.changes(path) {
        return Answer::No;
    }
    let Some((old, new)) = edit.before(path).zip(edit.after(path)) else { return Answer::Unclear(path) };
    edit.loses_a_range(&old.children().collect::<Vec<_>>(), &new.children().collect::<Vec<_>>())
}
