//! What it costs when a member loses a role.

use itertools::Itertools;

use super::roles::{self, CLUSTER_AGENT, COMPUTE_AGENT, GROUPS_AGENT};
use super::{GRANTS, account, facts, parent_name};
use crate::catalog::facts::access::{Likely, NoAccessLost};
use crate::catalog::{Fact, Named, Rule, Words};
use crate::checks::access::google_iam::is_agent_role;
use crate::checks::access::parent::Parent;
use crate::checks::access::{GRANT_STAYS, Lasts, Party, Row, SAME_TWICE};
use crate::checks::dependencies::case::Case;
use crate::checks::dependencies::links;
use crate::groups::distinct;
use crate::judge::dependents::Need;
use crate::judge::destruction;
use crate::prose::{code, list};
use crate::report::{AccessVerb, Evidence, Harm, Impact};
use crate::sort;

static REVOKED: Named = Named::new("iam-role-revoked");
static WORKLOAD_REVOKED: Named = Named::new("access-workload-revoked");
static NODE_ROLE: Named = Named::new("iam-node-role-lost");
static AGENT_ROLE: Named = Named::new("iam-agent-role-lost");
static KEY_ROLE: Named = Named::new("iam-key-access-lost");
static WORKLOAD_ROLE: Named = Named::new("iam-workload-identity-lost");

/// What losing one grant means.
struct Cost {
    rule: &'static Rule,
    is_mild: bool,
    causes_downtime: bool,
    needs: Vec<Need>,
    /// What happens to those that have the needs.
    effect: Words,
}

impl Cost {
    fn new(rule: &'static Rule, needs: Vec<Need>, effect: impl Fact) -> Self {
        Self { rule, is_mild: false, causes_downtime: false, needs, effect: effect.words() }
    }

    /// A person's offboarding is routine. What runs as an account breaks.
    fn ordinary(grant: &Row, needs: Vec<Need>) -> Self {
        let is_mild = is_person(&grant.who);
        let rule: &Rule = if is_mild { &REVOKED } else { &WORKLOAD_REVOKED };
        Self { is_mild, ..Self::new(rule, needs, facts::NodesRunAsMember) }
    }
}

/// The grants that fall under one rule, and their costs together.
struct Revocation<'a> {
    grants: Vec<&'a Row>,
    cost: Cost,
}

pub fn judge(case: &mut Case, parent: &Parent, rows: &[Row]) {
    let hides_new = rows.iter().any(|row| row.verb == AccessVerb::Gains && row.who.is_unknown())
        && !case.resource.is_destroyed();
    let mut revocations: Vec<Revocation> = Vec::new();
    for grant in rows.iter().filter(|row| row.verb == AccessVerb::Loses && row.who.noun != "deleted") {
        let cost = cost_of(case, parent, grant);
        match revocations.iter_mut().find(|known| known.cost.rule.id == cost.rule.id) {
            Some(known) => {
                known.grants.push(grant);
                known.cost.is_mild &= cost.is_mild;
                known.cost.causes_downtime |= cost.causes_downtime;
                known.cost.needs.extend(cost.needs);
            }
            None => revocations.push(Revocation { grants: vec![grant], cost }),
        }
    }
    if revocations.is_empty() && case.resource.is_destroyed() {
        case.add(GRANT_STAYS.finding(Impact::None, NoAccessLost { name: &case.name() }), &[]);
    }
    // The last finding on a line is the one that annotates it.
    sort::by_key(&mut revocations, |revocation| !revocation.cost.is_mild);
    for revocation in revocations {
        report(case, parent, revocation, hides_new);
    }
}

fn report(case: &mut Case, parent: &Parent, Revocation { grants, cost }: Revocation, hides_new: bool) {
    let named = |texts: Vec<String>, otherwise: String| {
        let names = list(distinct(texts).into_iter().filter(|text| !text.is_empty()).map(code));
        if names.is_empty() { otherwise } else { names }
    };
    let members =
        named(grants.iter().map(|grant| member_name(&grant.who)).collect(), facts::HiddenMember.phrase());
    let roles =
        named(grants.iter().map(|grant| grant.can.text().into()).collect(), facts::HiddenRole.phrase());
    let is_likely = hides_new || cost.rule.evidence == Evidence::Likely;
    let (likely, parent) = (&is_likely.then_some(Likely).phrase(), &parent_name(case, parent));
    let fact = if grants.iter().map(|grant| &grant.who).all_equal() {
        facts::MemberLosesRoles { member: &members, likely, roles: &roles, parent }.words()
    } else {
        facts::MembersLoseRoles { members: &members, likely, roles: &roles, parent }.words()
    };
    let harms: &[Harm] =
        if cost.causes_downtime { &[Harm::AccessLoss, Harm::Downtime] } else { &[Harm::AccessLoss] };
    let mut finding = case.finding(cost.rule, harms, fact);
    finding.is_mild = cost.is_mild;
    if hides_new {
        finding.add(facts::NewMembersUnknown);
    }
    finding.add(destruction::why(case.resource));
    let users = case.users(cost.needs);
    if !users.is_empty() || !cost.is_mild {
        case.tell(&mut finding, &users, cost.effect);
    }
    if users.is_empty() && cost.rule.id == NODE_ROLE.id {
        finding.add(facts::NoPoolShown);
    }
    case.add(finding, GRANTS);
}

fn is_person(member: &Party) -> bool {
    matches!(member.noun.as_str(), "user" | "group" | "domain")
}

/// A person or a group is named as the grant has it, such as `user:ben@example.com`.
fn member_name(member: &Party) -> String {
    if is_person(member) { format!("{}:{}", member.noun, member.text()) } else { member.text().into() }
}

fn is_hidden(member: &Party) -> bool {
    member.is_hidden() || member.is_unknown()
}

/// A predefined role without `roles/`.
fn role_name(role: &Party) -> &str {
    role.text().trim_start_matches("roles/")
}

fn cost_of(case: &mut Case, parent: &Parent, grant: &Row) -> Cost {
    let mut cost = of_agent(case, parent, grant)
        .or_else(|| of_workload(case, grant))
        .unwrap_or_else(|| of_account(case, parent, grant));
    cost.is_mild |= grant.lasts == Lasts::Briefly;
    if grant.has_others {
        cost.rule = &SAME_TWICE;
    }
    cost
}

/// What a cluster needs if it depends on the parent itself.
pub fn need_of(parent: &Parent) -> Option<Need> {
    match parent.kind.as_str() {
        "google_compute_subnetwork" => {
            Some(Need::Occupies(links::subnetwork(&parent.link, &parent.project, &parent.location)))
        }
        "google_kms_crypto_key" | "google_kms_key_ring" => Some(Need::Key(key_path(&parent.link))),
        _ => None,
    }
}

/// The provider also accepts `PROJECT/LOCATION/RING` and `PROJECT/LOCATION/RING/KEY`.
fn key_path(link: &str) -> String {
    if link.contains("/keyRings/") {
        return links::from_projects(link).into();
    }
    let labels = ["projects", "locations", "keyRings", "cryptoKeys"];
    labels.into_iter().zip(link.split('/')).map(|(label, name)| format!("{label}/{name}")).join("/")
}

fn of_agent(case: &Case, parent: &Parent, grant: &Row) -> Option<Cost> {
    let (account, role) = (account(&grant.who).unwrap_or_default(), role_name(&grant.can));
    let is_one_of = |agents: &[&str]| agents.iter().any(|agent| account.ends_with(agent));
    let project = || parent.project.clone();
    if role == roles::USES_KEYS && is_one_of(&[CLUSTER_AGENT, COMPUTE_AGENT]) {
        let needs = vec![need_of(parent).unwrap_or_else(|| Need::Key(project()))];
        let causes_downtime = is_one_of(&[CLUSTER_AGENT]) || !case.users(needs.clone()).is_empty();
        return Some(Cost { causes_downtime, ..Cost::new(&KEY_ROLE, needs, facts::EncryptsClusters) });
    }
    let is_agent = is_one_of(&[CLUSTER_AGENT, COMPUTE_AGENT, GROUPS_AGENT]);
    let needs = if is_agent && roles::ON_HOST_PROJECT.contains(&role) {
        vec![need_of(parent).unwrap_or_else(|| Need::HostProject(project()))]
    } else if is_agent && (is_agent_role(role) || role == "editor") {
        vec![Need::Project(project())]
    } else if is_agent_role(role) && (account.starts_with("service-") || is_hidden(&grant.who)) {
        Vec::new()
    } else {
        return None;
    };
    Some(Cost::new(&AGENT_ROLE, needs, facts::ClustersNeedAgent))
}

fn of_workload(case: &Case, grant: &Row) -> Option<Cost> {
    let in_brackets = account(&grant.who).and_then(|account| account.split_once('[')).map(|(pool, _)| pool);
    let pool = in_brackets
        .or(links::part(grant.who.text(), "workloadIdentityPools"))
        .filter(|pool| pool.ends_with(".id.goog"))?;
    let needs = vec![Need::WorkloadIdentities(pool.into())];
    let is_mild = case.users(needs.clone()).is_empty() && !case.hides_users();
    Some(Cost { is_mild, ..Cost::new(&WORKLOAD_ROLE, needs, facts::PodsMayRunThere) })
}

fn of_account(case: &mut Case, parent: &Parent, grant: &Row) -> Cost {
    let mut needs = Vec::from_iter(account(&grant.who).map(|account| Need::Account(account.to_lowercase())));
    // A cluster does not hold its project's number, so only the grant's project tells whose account this is.
    if grant.who.text().ends_with(links::DEFAULT_ACCOUNT) {
        needs.push(Need::DefaultAccount(parent.project.clone()));
    }
    let role = role_name(&grant.can);
    let may_run_nodes = !case.users(needs.clone()).is_empty()
        || roles::is_only_for_nodes(role)
        || is_hidden(&grant.who)
        || (case.hides_users() && account(&grant.who).is_some());
    let serves_nodes = parent.is_hierarchy()
        || matches!(parent.kind.as_str(), "google_artifact_registry_repository" | "google_storage_bucket");
    if !may_run_nodes || !serves_nodes {
        return Cost::ordinary(grant, needs);
    }
    let mut lost = Vec::new();
    for ability in roles::abilities(role) {
        match grant.kept.iter().find(|(_, kept)| roles::abilities(role_name(kept)).contains(ability)) {
            Some((giver, _)) => case.rest_on(*giver),
            None => lost.push(ability.phrase()),
        }
    }
    if lost.is_empty() {
        let is_covered = !roles::abilities(role).is_empty();
        let cost = Cost::ordinary(grant, needs);
        return Cost { is_mild: cost.is_mild || is_covered, ..cost };
    }
    let abilities = lost.into_iter().reduce(|one, other| facts::Either { one: &one, other: &other }.phrase());
    Cost::new(&NODE_ROLE, needs, facts::NodesNeedRole { abilities: &abilities.unwrap_or_default() })
}
