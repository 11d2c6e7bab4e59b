//! The loss of something that a cluster on AWS or Azure depends on. There every object has one id, by which the
//! cluster refers to it.

use crate::catalog::Named;
use crate::catalog::facts::dependencies as facts;
use crate::groups::{Distinct, Groups};
use crate::judge::dependents::{Dependent, Need, Users};
use crate::judge::values::is_hidden;
use crate::judge::{AssessedPlan, Assessment, Finding, Relation, ResourceChange, Role, Scope, destruction};
use crate::plan::{Action, Order, Resource, Value};
use crate::report::{Harm, Impact, Range};

static IN_USE: Named = Named::new("cluster-network-in-use");
static IDENTITY_LOST: Named = Named::new("cluster-identity-lost");
static KEY_LOST: Named = Named::new("cluster-key-lost");
static WAY_OUT_LOST: Named = Named::new("cluster-nat-lost");

/// Each change names this many clusters and pools.
const MOST_USERS: usize = 32;

/// Azure does not keep the case of an id.
pub fn id(text: &str) -> String {
    text.trim_end_matches('/').to_lowercase()
}

/// A key's address without its version.
pub fn key_id(text: &str) -> String {
    id(text).split('/').take(5).collect::<Vec<_>>().join("/")
}

/// The ids at a path that the resource holds today, and does not give up in this apply.
pub fn kept<'a>(resource: &'a Resource, path: &str) -> Vec<&'a str> {
    let texts = |side: &'a Value| -> Vec<&str> {
        let value = side.get(path).unwrap_or(&Value::Null);
        value.as_str().into_iter().chain(value.children().filter_map(Value::as_str)).collect()
    };
    // An id that turns unknown belongs to something that is replaced, and that is deleted first.
    let is_waiting = resource.after.get(path).is_some_and(is_hidden);
    let planned: Distinct<&str> = texts(&resource.after).into_iter().collect();
    let mut ids = texts(&resource.before);
    ids.retain(|id| !id.is_empty() && (is_waiting || planned.contains(id)));
    ids
}

/// Whether it is there before, during and after the apply.
pub fn stays(change: &ResourceChange) -> bool {
    matches!(change.resource.action, Action::NoOp | Action::Update)
}

pub fn dependent(
    change: &ResourceChange,
    cluster: Option<&ResourceChange>,
    nodes: Option<u32>,
    needs: Vec<Need>,
) -> Dependent {
    Dependent {
        resource: change.index,
        cluster: cluster.map(|cluster| cluster.index).filter(|&cluster| cluster != change.index),
        name: change.short_name().into(),
        is_pool: change.kind.role != Role::Cluster,
        nodes: nodes.map(Range::exactly),
        needs,
    }
}

pub fn relate(plan: &AssessedPlan) -> Vec<Relation> {
    let mut ways_out = None;
    let mut relations = Vec::new();
    for change in plan.changes().filter(|change| is_lost(change)) {
        let resource = change.resource;
        let own = |attribute: &str, need: fn(String) -> Need| {
            Vec::from_iter(resource.before.text(attribute).map(id).map(need))
        };
        let mut rests_on = Vec::new();
        let (rule, needs) = match resource.address.kind() {
            // With the new one first, Terraform moves the cluster over before it deletes the old one.
            _ if resource.order == Some(Order::CreateFirst) && !resource.is("aws_kms_key") => continue,
            "aws_security_group" | "aws_subnet" | "aws_vpc" => (&IN_USE, own("id", Need::Occupies)),
            "azurerm_subnet" | "azurerm_virtual_network" => (&IN_USE, own("id", Need::Occupies)),
            "aws_iam_role" => (&IDENTITY_LOST, own("arn", Need::Account)),
            "azurerm_user_assigned_identity" => (&IDENTITY_LOST, own("id", Need::Account)),
            "aws_kms_key" => (&KEY_LOST, own("arn", Need::Key)),
            "azurerm_key_vault" => (&KEY_LOST, own("vault_uri", Need::Key)),
            "azurerm_key_vault_key" => (&KEY_LOST, own("id", |id| Need::Key(key_id(&id)))),
            "azurerm_subnet_nat_gateway_association" => (&WAY_OUT_LOST, own("subnet_id", Need::PrivateIn)),
            "aws_nat_gateway" | "azurerm_nat_gateway" => {
                let ways_out = ways_out.get_or_insert_with(|| WaysOut::of(plan));
                let gateway = id(resource.before.text("id").unwrap_or_default());
                (&WAY_OUT_LOST, ways_out.needs_behind(gateway, &mut rests_on))
            }
            _ => continue,
        };
        let users = plan.dependents.needing(&needs, MOST_USERS);
        if users.is_empty() {
            continue;
        }
        let finding = finding(rule, change, &users);
        let tells_the_deletion = !finding.apply_fails;
        let added = Box::new(Assessment {
            affects: users.resources().collect(),
            affects_elsewhere: users.elsewhere().collect(),
            rests_on,
            ..Assessment::of(vec![finding])
        });
        relations.push(Relation::Addition { to: change.index, added, tells_the_deletion });
    }
    relations
}

fn is_lost(change: &ResourceChange) -> bool {
    let resource = change.resource;
    let is_disabled = resource.is("aws_kms_key")
        && resource.action == Action::Update
        && Scope::of(change).changes("is_enabled")
        && resource.after.flag("is_enabled") == Some(false);
    resource.is_destroyed() || is_disabled
}

fn finding(rule: &'static Named, change: &ResourceChange, users: &Users) -> Finding {
    let (name, users) = (&change.display_name(), &users.names());
    if std::ptr::eq(rule, &IN_USE) {
        return rule.failure(facts::ClusterOccupiesIt { name, users });
    }
    let mut finding = if change.resource.is_destroyed() {
        destruction::finding_by(rule, Impact::ResourceDestroyed, change)
    } else {
        let switch = change.lines_under(&["is_enabled"]);
        rule.finding(Impact::Disrupted, facts::ClusterKeyIsDisabled { name })
            .on(&switch, facts::DisablesClusterKey)
    };
    finding.add(facts::LossReachesClusters { users });
    finding.harm(&[Harm::AccessLoss, Harm::Downtime]);
    finding.leading()
}

/// What leads from a NAT gateway to the subnets behind it. Each step has the position of the resource that says so.
#[derive(Default)]
struct WaysOut {
    tables_by_gateway: Groups<String, (String, usize)>,
    /// On Azure a gateway serves its subnets without a table.
    subnets_by_table_or_gateway: Groups<String, (String, usize)>,
}

impl WaysOut {
    fn of(plan: &AssessedPlan) -> Self {
        let mut ways = Self::default();
        for change in plan.changes().filter(|change| !change.resource.address.is_data()) {
            let side = &change.resource.before;
            let step = |steps: &mut Groups<String, _>, from: Option<&str>, to: &str| {
                if let Some((from, to)) = from.zip(side.text(to)) {
                    steps.add(id(from), (id(to), change.index));
                }
            };
            let (tables, subnets) = (&mut ways.tables_by_gateway, &mut ways.subnets_by_table_or_gateway);
            match change.resource.address.kind() {
                "aws_route" => step(tables, side.text("nat_gateway_id"), "route_table_id"),
                "aws_route_table" => {
                    for route in side.list("route").unwrap_or_default() {
                        step(tables, route.text("nat_gateway_id"), "id");
                    }
                }
                "aws_route_table_association" => step(subnets, side.text("route_table_id"), "subnet_id"),
                // An association that goes has a finding of its own.
                "azurerm_subnet_nat_gateway_association" if stays(change) => {
                    step(subnets, side.text("nat_gateway_id"), "subnet_id");
                }
                _ => {}
            }
        }
        ways
    }

    /// Each step is taken out as it is used, so that the work stays in proportion to the plan.
    fn needs_behind(&mut self, gateway: String, rests_on: &mut Vec<usize>) -> Vec<Need> {
        let mut starts = Vec::new();
        for (table, position) in self.tables_by_gateway.take(&gateway) {
            starts.push(table);
            rests_on.push(position);
        }
        starts.push(gateway);
        let mut needs = Vec::new();
        for start in &starts {
            for (subnet, position) in self.subnets_by_table_or_gateway.take(start) {
                needs.push(Need::PrivateIn(subnet));
                rests_on.push(position);
            }
        }
        needs
    }
}
