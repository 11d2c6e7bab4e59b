//! Security groups, whose rules are written inside them or as resources of their own.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule};
use crate::plan::{Action, Path, Resource, Value};
use crate::report::Evidence::Likely;
use crate::rules::any::destruction::Loss;
use crate::rules::any::service::remedies::CLIENTS_FIRST;
use crate::rules::any::service::{ACCESS_LOSS, Answer, Edit, Row, Service, harmful, is_hidden, kind, number};
use crate::rules::dependencies::cidr::Ranges;

pub static GROUP_KIND: Kind = Kind { types: &["aws_security_group"], ..kind!(GROUP) };
pub static RULE_KIND: Kind = Kind {
    types: &[
        "aws_security_group_rule",
        "aws_vpc_security_group_egress_rule",
        "aws_vpc_security_group_ingress_rule",
    ],
    rules: &[&[&RULE_DELETED]],
    ..kind!(RULE)
};

const PAGE: &str = provider_page!("security_group");
const DIRECTIONS: &[&str] = &["egress", "ingress"];
/// Rules are compared in pairs, so a longer list counts as not shown.
const MOST_RULES: usize = 200;

/// Everything that decides what a rule allows: first the traffic, and then the other end.
const SETTINGS: &[&str] = &[
    "from_port",
    "ip_protocol",
    "protocol",
    "to_port",
    "cidr_blocks",
    "cidr_ipv4",
    "cidr_ipv6",
    "ipv6_cidr_blocks",
    "prefix_list_id",
    "prefix_list_ids",
    "referenced_security_group_id",
    "security_groups",
    "self",
    "source_security_group_id",
];
const PEERS: &[&str] = SETTINGS.split_at(4).1;

static GROUP: Service = Service {
    subject: "A security group",
    table: Table { title: "Security group attributes", rows: &[ROWS] },
    context: DIRECTIONS,
    ..Service::PLAIN
};

static RULE: Service = Service {
    subject: "A security group",
    table: Table { title: "Security group attributes", rows: &[ROWS] },
    context: SETTINGS,
    destroyed: rule_loss,
    ..Service::PLAIN
};

static RULE_DELETED: Rule = Rule {
    id: "aws-rule-deleted",
    summary: "A rule of a security group is deleted or replaced",
    explanation: "The traffic that it allows is blocked, unless another rule allows it too.",
    evidence: Likely,
    sources: &[PAGE],
    remedy: CLIENTS_FIRST,
};

static ROWS: &[Row] = &[harmful(
    ACCESS_LOSS,
    &["cidr_ipv4", "cidr_ipv6", "egress", "from_port", "ingress", "ip_protocol", "to_port"],
    Rule {
        id: "aws-group-allows-less",
        summary: "A security group blocks traffic that it allows today",
        explanation: "None of its other rules here covers it. A rule that was added by hand is removed too.",
        evidence: Likely,
        sources: &[PAGE],
        remedy: CLIENTS_FIRST,
    },
)
// No row says that opening it to everyone is safe.
.only_if(|_, leaf| leaf.path.is_under("egress") || !Ranges::of(leaf.after.as_str()).is_world())
.when(allows_less)];

fn allows_less(edit: &Edit) -> Answer {
    let resource = edit.resource;
    if !resource.is("aws_security_group") {
        return blocks(edit, &resource.before, &[&resource.after]);
    }
    let mut answer = Answer::No;
    for &direction in DIRECTIONS {
        if !edit.changes(direction) {
            continue;
        }
        let (Some(old), Some(new)) = (rules(edit.before(direction)), rules(edit.after(direction))) else {
            answer = answer.or(Answer::Unclear(direction));
            continue;
        };
        for rule in old {
            answer = answer.or(blocks(edit, rule, &new));
        }
    }
    answer
}

/// `None` if the list is hidden or too long.
fn rules(list: Option<&Value>) -> Option<Vec<&Value>> {
    let rules: Vec<&Value> = list?.children().collect();
    if rules.len() > MOST_RULES { None } else { Some(rules) }
}

/// Whether the new rules block any of what the old one allows.
fn blocks(edit: &Edit, old: &Value, new: &[&Value]) -> Answer {
    let wider: Vec<&Value> = new.iter().copied().filter(|rule| covers_traffic(rule, old)).collect();
    if wider.is_empty() && !is_hidden(old) {
        return Answer::Yes;
    }
    edit.loses_a_range(&peers(old), &wider.into_iter().flat_map(peers).collect::<Vec<_>>())
}

fn peers(rule: &Value) -> Vec<&Value> {
    let mut peers = Vec::new();
    for value in PEERS.iter().filter_map(|key| rule.get(key)) {
        match value {
            Value::List(items) => peers.extend(items),
            _ => peers.push(value),
        }
    }
    peers
}

fn covers_traffic(wide: &Value, narrow: &Value) -> bool {
    let protocol = |rule| Value::text(rule, "protocol").or(Value::text(rule, "ip_protocol"));
    let port = |rule: &Value, key| rule.get(key).and_then(number);
    let is_everything = matches!(protocol(wide), Some("-1" | "all"));
    is_everything
        || (protocol(wide) == protocol(narrow)
            && port(wide, "from_port") <= port(narrow, "from_port")
            && port(wide, "to_port") >= port(narrow, "to_port"))
}

fn rule_loss(resource: &Resource, loss: &mut Loss) {
    loss.set(&RULE_DELETED, ACCESS_LOSS);
    let edit = Edit { resource, lines: Vec::new() };
    let is_moved = |path: &Path| !SETTINGS.contains(&path.keys().next().unwrap_or_default());
    if resource.action == Action::Replace
        && !resource.replace_paths.iter().any(is_moved)
        && blocks(&edit, &resource.before, &[&resource.after]) == Answer::No
    {
        loss.is_mild = true;
        loss.note("Its replacement allows as much, so only the gap between them blocks anything.");
    }
}
