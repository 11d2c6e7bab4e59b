//! What clusters on Google Cloud depend on: accounts, grants, APIs, networks, keys and registries.
//!
//! Most of these changes cannot be judged alone, so one relation judges them with the whole plan in view.

mod accounts;
mod apis;
mod case;
mod firewall;
mod gateways;
mod iam;
mod keys;
mod nat;
mod networks;
mod registry;

use super::access;
pub use super::access::links;
use crate::catalog::facts::dependencies as facts;
use crate::judge::{
    AssessedPlan, Assessment, Family, Kind, Relation, ResourceChange, identity, ordinary, paths,
};
use crate::plan::{Action, Resource};
use case::{Case, Surroundings};

pub static FAMILY: Family = Family {
    kinds: &[
        &accounts::KIND,
        &accounts::KEY_KIND,
        &accounts::DEFAULTS_KIND,
        &accounts::ROLE_KIND,
        &iam::KIND,
        &apis::KIND,
        &networks::KIND,
        &networks::ADDRESS_KIND,
        &nat::KIND,
        &nat::ROUTER_KIND,
        &firewall::KIND,
        &keys::KIND,
        &registry::KIND,
    ],
    relations: &[relate, iam::orphans::relate],
    assess,
    ..Family::EMPTY
};

type Judge = fn(&mut Case);

static JUDGES: &[(&Kind, Judge)] = &[
    (&accounts::KIND, accounts::judge),
    (&accounts::KEY_KIND, accounts::judge_key),
    (&accounts::DEFAULTS_KIND, accounts::judge_defaults),
    (&accounts::ROLE_KIND, accounts::judge_role),
    (&iam::KIND, iam::judge),
    (&apis::KIND, apis::judge),
    (&networks::KIND, networks::judge),
    (&networks::ADDRESS_KIND, networks::judge_address),
    (&nat::KIND, nat::judge),
    (&nat::ROUTER_KIND, nat::judge_router),
    (&firewall::KIND, firewall::judge),
    (&keys::KIND, keys::judge),
    (&registry::KIND, registry::judge),
];

/// What the descriptors share. Their creations, updates and deletions are left to [`relate`].
const SHARED: Kind = Kind {
    reads_values: |resource| resource.is_destroyed() || resource.action == Action::Update,
    name,
    ..Kind::ORDINARY
};

fn is_judged(resource: &Resource) -> bool {
    matches!(resource.action, Action::Create | Action::Update | Action::Delete | Action::Replace)
}

/// Only a resource whose values every link carries is named, so that a link reads as its plan does.
fn name(resource: &Resource) -> Option<&str> {
    let is_carried = resource.is_destroyed() || resource.action == Action::Update;
    if is_carried { identity::display_name(resource) } else { None }
}

fn context(resource: &Resource, own: &[&str]) -> Vec<String> {
    let mut context = identity::context(resource);
    context.extend(paths(&["id", "project", "region"]));
    context.extend(paths(own));
    context
}

/// What `relate` judges is left empty here.
fn assess(change: &ResourceChange) -> Assessment {
    if is_judged(change.resource) { Assessment::default() } else { ordinary::assess(change) }
}

fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let outcomes = access::outcomes(plan, |access| access.has_dependents);
    let surroundings = Surroundings::of(plan, &outcomes);
    let mut judged = Vec::new();
    for change in plan.changes().filter(|change| is_judged(change.resource)) {
        if let Some((_, judge)) = JUDGES.iter().find(|(kind, _)| std::ptr::eq(*kind, change.kind)) {
            let mut case = Case::new(change, &surroundings);
            judge(&mut case);
            judged.push((change.index, Box::new(case.finish())));
        }
    }
    let findings_of = |position| match judged.binary_search_by_key(&position, |(of, _)| *of) {
        Ok(found) => judged[found].1.findings.as_slice(),
        Err(_) => &[],
    };
    // The general rules add the tables, and judge what is gained.
    let additions = access::judge(plan, &outcomes, &findings_of);
    let assessments = judged.into_iter().map(|(of, assessment)| Relation::Assessment { of, assessment });
    assessments.chain(additions).collect()
}
