//! What it costs when a member loses a role.

use itertools::Itertools;

use super::grants::{Grant, Held, Parent};
use super::roles::{self, CLUSTER_AGENT, COMPUTE_AGENT, GROUPS_AGENT};
use super::{GRANTS, facts, parent_name};
use crate::catalog::facts::access::{Likely, NoAccessLost};
use crate::catalog::{Fact, Named, Rule, Words};
use crate::checks::access::{GRANT_STAYS, SAME_TWICE};
use crate::checks::dependencies::case::Case;
use crate::checks::dependencies::links;
use crate::groups::distinct;
use crate::judge::dependents::Need;
use crate::judge::destruction;
use crate::judge::values::is_hidden;
use crate::plan::{Order, Value};
use crate::prose::{code, list};
use crate::report::{Evidence, Harm, Impact};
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
    fn ordinary(grant: &Grant, needs: Vec<Need>) -> Self {
        let is_mild = ["user:", "group:", "domain:"].iter().any(|sort| grant.member().starts_with(sort));
        let rule: &Rule = if is_mild { &REVOKED } else { &WORKLOAD_REVOKED };
        Self { is_mild, ..Self::new(rule, needs, facts::NodesRunAsMember) }
    }
}

/// The grants that fall under one rule, and their costs together.
struct Revocation<'a> {
    grants: Vec<&'a Grant>,
    cost: Cost,
}

/// `lost` are the grants that the resource takes away, and `new` those that it gives afterwards.
pub fn judge(case: &mut Case, parent: &Parent, lost: Vec<&Grant>, new: &[Grant]) {
    let hides_new = new.iter().any(|grant| grant.member == Value::Unknown) && !case.resource.is_destroyed();
    let mut revocations: Vec<Revocation> = Vec::new();
    for grant in lost {
        let Some(cost) = cost_of(case, parent, grant) else { continue };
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
    let named = |texts: Vec<&str>, otherwise: String| {
        let names = list(distinct(texts).into_iter().filter(|text| !text.is_empty()).map(code));
        if names.is_empty() { otherwise } else { names }
    };
    let members = named(
        grants.iter().map(|grant| grant.account().unwrap_or(grant.member())).collect(),
        facts::HiddenMember.phrase(),
    );
    let roles = named(grants.iter().map(|grant| grant.role.as_str()).collect(), facts::HiddenRole.phrase());
    let is_likely = hides_new || cost.rule.evidence == Evidence::Likely;
    let (likely, parent) = (&is_likely.then_some(Likely).phrase(), &parent_name(case, parent));
    let fact = if grants.iter().map(|grant| &grant.member).all_equal() {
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

/// `None` if the member loses nothing.
fn cost_of(case: &mut Case, parent: &Parent, grant: &Grant) -> Option<Cost> {
    if grant.member().starts_with("deleted:") {
        return None;
    }
    let (index, resource) = (case.change.index, case.resource);
    let mut kept = case.around.holdings().of_member(&grant.member);
    kept.retain(|held| held.parent.contains(parent) && !held.grant.role.is_empty());
    // A replacement that comes second leaves a gap, so it covers nothing.
    let leaves_gap = resource.order == Some(Order::DestroyFirst);
    let comes_back = leaves_gap
        && kept.iter().any(|held| {
            held.resource == index && held.grant.role == grant.role && held.grant.condition.is_empty()
        });
    kept.retain(|held| held.resource != index || !leaves_gap);
    let is_twin = |held: &&Held| held.grant == *grant && held.parent.is_same(parent);
    let twin = kept.iter().copied().find(is_twin);
    kept.retain(|held| !is_twin(held) && held.grant.condition.is_empty());
    if let Some(wider) = kept.iter().find(|held| roles::includes(held.grant.role_name(), grant.role_name())) {
        case.rest_on(wider.resource);
        return None;
    }

    let mut cost = of_agent(case, parent, grant)
        .or_else(|| of_workload(case, grant))
        .unwrap_or_else(|| of_account(case, parent, grant, &kept));
    cost.is_mild |= comes_back;
    if let Some(twin) = twin {
        case.rest_on(twin.resource);
        cost.rule = &SAME_TWICE;
    }
    Some(cost)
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

fn of_agent(case: &Case, parent: &Parent, grant: &Grant) -> Option<Cost> {
    let (account, role) = (grant.account().unwrap_or_default(), grant.role_name());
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
    } else if is_agent && (roles::is_agent_role(role) || role == "editor") {
        vec![Need::Project(project())]
    } else if roles::is_agent_role(role) && (account.starts_with("service-") || is_hidden(&grant.member)) {
        Vec::new()
    } else {
        return None;
    };
    Some(Cost::new(&AGENT_ROLE, needs, facts::ClustersNeedAgent))
}

fn of_workload(case: &Case, grant: &Grant) -> Option<Cost> {
    let in_brackets = grant.account().and_then(|account| account.split_once('[')).map(|(pool, _)| pool);
    let pool = in_brackets
        .or(links::part(grant.member(), "workloadIdentityPools"))
        .filter(|pool| pool.ends_with(".id.goog"))?;
    let needs = vec![Need::WorkloadIdentities(pool.into())];
    let is_mild = case.users(needs.clone()).is_empty() && !case.hides_users();
    Some(Cost { is_mild, ..Cost::new(&WORKLOAD_ROLE, needs, facts::PodsMayRunThere) })
}

/// `kept` are the member's other grants that hold on the same parent.
fn of_account(case: &mut Case, parent: &Parent, grant: &Grant, kept: &[&Held]) -> Cost {
    let mut needs: Vec<Need> = grant.as_node_account().into_iter().collect();
    // A cluster does not hold its project's number, so only the grant's project tells whose account this is.
    if grant.member().ends_with(links::DEFAULT_ACCOUNT) {
        needs.push(Need::DefaultAccount(parent.project.clone()));
    }
    let role = grant.role_name();
    let may_run_nodes = !case.users(needs.clone()).is_empty()
        || roles::is_only_for_nodes(role)
        || is_hidden(&grant.member)
        || (case.hides_users() && grant.account().is_some());
    let serves_nodes = parent.is_hierarchy()
        || matches!(parent.kind.as_str(), "google_artifact_registry_repository" | "google_storage_bucket");
    if !may_run_nodes || !serves_nodes {
        return Cost::ordinary(grant, needs);
    }
    let mut lost = Vec::new();
    for ability in roles::abilities(role) {
        match kept.iter().find(|held| roles::abilities(held.grant.role_name()).contains(ability)) {
            Some(cover) => case.rest_on(cover.resource),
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
