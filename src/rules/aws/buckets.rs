//! The lifecycle rules of an S3 bucket.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{Action, Value};
use crate::report::Evidence::Likely;
use crate::rules::any::service::{Answer, DATA_LOSS, Edit, Row, Service, harmful, is_hidden, kind, number};

pub static KIND: Kind = Kind { types: &["aws_s3_bucket_lifecycle_configuration"], ..kind!(LIFECYCLE) };

const RULES: &str = "rule";
const OF_LIVE_OBJECTS: &[&str] = &["expiration.days", "expiration.date"];
const OF_OLD_VERSIONS: &[&str] = &["noncurrent_version_expiration.noncurrent_days"];
const PREFIXES: &[&str] = &["filter.prefix", "filter.and.prefix", "prefix"];
/// Conditions that narrow a rule further. Two rules are comparable only if they agree on them.
const FILTERS: &[&str] = &[
    "filter.and.object_size_greater_than",
    "filter.and.object_size_less_than",
    "filter.and.tags",
    "filter.object_size_greater_than",
    "filter.object_size_less_than",
    "filter.tag",
    "noncurrent_version_expiration.newer_noncurrent_versions",
];
/// Rules are compared in pairs, so a longer list counts as not shown.
const MOST_RULES: usize = 100;

static LIFECYCLE: Service = Service {
    subject: "An S3 lifecycle configuration",
    table: Table { title: "S3 lifecycle attributes", rows: &[ROWS] },
    context: &[RULES],
    ..Service::PLAIN
};

static ROWS: &[Row] = &[harmful(
    DATA_LOSS,
    &[RULES],
    Rule {
        id: "aws-bucket-expires-more",
        summary: "An S3 lifecycle configuration deletes more objects",
        explanation: "Objects that already match go too. With versioning, a noncurrent copy stays.",
        evidence: Likely,
        sources: &[provider_page!("s3_bucket_lifecycle_configuration")],
        remedy: advice("Check the filter", "List what it matches today, and copy what must stay."),
    },
)
.when(|edit| expires_more(edit, OF_LIVE_OBJECTS).or(expires_more(edit, OF_OLD_VERSIONS)))
.refine(|edit, _, finding| finding.facts.is_mild = expires_more(edit, OF_LIVE_OBJECTS) == Answer::No)
.also_on_creation()];

fn expires_more(edit: &Edit, limits: &[&str]) -> Answer {
    let (Some(old), Some(new)) = (active(edit.before(RULES)), active(edit.after(RULES))) else {
        return Answer::Unclear(RULES);
    };
    let is_edited_text = edit.resource.partial && edit.resource.action == Action::Update;
    let mut answer = Answer::No;
    for rule in new {
        for limit in limits {
            // Text hides the expiry of a rule whose filter or status is edited.
            if is_edited_text && rule.get(limit).is_none() && shows_scope(rule) {
                answer = answer.or(Answer::Unclear("rule.expiration"));
            }
            let Some(days) = set(rule, limit) else { continue };
            let expires_as_soon = |old: &Value| set(old, limit).is_some_and(|own| is_no_later(own, days));
            if old.iter().any(|old| expires_as_soon(old) && covers(old, rule)) {
                continue;
            }
            answer = answer.or(if is_hidden(days) { Answer::Unclear(Edit::NEW_VALUE) } else { Answer::Yes });
        }
    }
    answer
}

fn shows_scope(rule: &Value) -> bool {
    ["filter", "prefix", "status"].iter().any(|key| rule.get(key).is_some())
}

fn active(rules: Option<&Value>) -> Option<Vec<&Value>> {
    let rules: Vec<&Value> =
        rules?.children().filter(|rule| rule.text("status") != Some("Disabled")).collect();
    (rules.len() <= MOST_RULES).then_some(rules)
}

fn set<'a>(rule: &'a Value, path: &str) -> Option<&'a Value> {
    rule.get(path).filter(|value| !value.is_zero())
}

/// Compares two numbers of days, or two dates.
fn is_no_later(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Number(_), Value::Number(_)) => number(first) <= number(second),
        (Value::String(first), Value::String(second)) => first <= second,
        _ => first == second,
    }
}

/// Whether `wide` applies to every object that `narrow` does.
fn covers(wide: &Value, narrow: &Value) -> bool {
    let prefix = |rule| PREFIXES.iter().find_map(|path| Value::text(rule, path)).unwrap_or_default();
    let is_no_stricter = |path: &&str| set(wide, path).is_none_or(|filter| set(narrow, path) == Some(filter));
    prefix(narrow).starts_with(prefix(wide)) && FILTERS.iter().all(is_no_stricter)
}
