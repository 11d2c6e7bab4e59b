//! Words the parts of a row, with the names that the rest of the plan gives them.

use foldhash::HashMap;

use super::entry::{Limit, Test};
use super::party::Party;
use super::{Row, facts};
use crate::catalog::{Fact, label_of, path_of};
use crate::judge::{AssessedPlan, ResourceChange, Role, identity};
use crate::plan::Value;
use crate::prose::{code, list};

/// So many resources are named for one value.
const MOST_OWNERS: usize = 8;

struct Owner<'a> {
    change: &'a ResourceChange<'a>,
    /// Such as "the pod range". It is empty where the value is the resource's id.
    relation: &'static str,
}

/// The resources that each id, range or role belongs to.
pub struct Names<'a>(HashMap<&'a str, Vec<Owner<'a>>>);

impl<'a> Names<'a> {
    pub fn of(plan: &'a AssessedPlan<'a>) -> Self {
        let mut names: HashMap<&str, Vec<Owner>> = HashMap::default();
        for change in plan.changes() {
            for entry in change.rules.all(|document| &document.known_by) {
                let relation = label_of(entry);
                let Some(value) = change.resource.first_side().get(path_of(entry)) else { continue };
                for text in
                    value.children().chain([value]).filter_map(Value::as_str).filter(|it| !it.is_empty())
                {
                    let owners = names.entry(key(text)).or_default();
                    if owners.len() < MOST_OWNERS {
                        owners.push(Owner { change, relation });
                    }
                }
            }
        }
        Self(names)
    }

    fn owners(&self, party: &Party) -> &[Owner<'a>] {
        self.0.get(key(party.text())).map_or(&[], Vec::as_slice)
    }

    /// The positions of the resources that a row's words rest on.
    pub fn read_for(&self, row: &Row) -> impl Iterator<Item = usize> {
        let owners = [&row.who, &row.can, &row.on, &row.was]
            .into_iter()
            .chain(&row.target)
            .flat_map(|party| self.owners(party));
        owners.map(|owner| owner.change.index)
    }

    /// The positions of the clusters and pools that run as a principal.
    pub fn running_as(&self, who: &Party) -> impl Iterator<Item = usize> {
        let owners = self.owners(who).iter().filter(|owner| owner.change.kind.role != Role::Other);
        owners.map(|owner| owner.change.index)
    }

    /// An account of the very project that the grant is on needs no domain.
    pub fn who(&self, row: &Row) -> String {
        let domain = format!("@{}.iam.gserviceaccount.com", row.on.text());
        match row.who.text().strip_suffix(&domain) {
            Some(account) => format!("{} {}", row.who.noun, code(account)),
            None => self.with_noun(&row.who),
        }
    }

    /// "role `nodes` (the node role of `apps`)".
    pub fn with_noun(&self, party: &Party) -> String {
        let noun = party.noun.trim_start_matches("wildcard ").trim_start_matches("private ");
        match noun {
            _ if party.text().is_empty() => self.bare(party),
            "every principal" => facts::EveryPrincipal.phrase(),
            _ if noun.starts_with("every ") => noun.into(),
            "" | "internet" | "range" | "address" | "member" | "resource" => self.bare(party),
            _ => format!("{noun} {}", self.bare(party)),
        }
    }

    pub fn bare(&self, party: &Party) -> String {
        let noun = (!party.noun.is_empty()).then_some(party.noun.as_str());
        match &party.name {
            Value::Null => return facts::AnyObject.phrase(),
            Value::Unknown => return facts::UnknownParty { noun }.phrase(),
            _ if party.text().is_empty() => return facts::HiddenParty { noun }.phrase(),
            _ if party.noun.ends_with("ports") => return party.text().into(),
            _ => {}
        }
        let owners = self.owners(party);
        let name_of = |Owner { change, .. }: &Owner| {
            let name = change.name.or(identity::display_name(change.resource));
            code(name.unwrap_or(change.resource.address.local()))
        };
        let shown = code(without_arn_start(party));
        match owners.first() {
            None => shown,
            Some(owner) if owner.relation.is_empty() => name_of(owner),
            Some(first) => {
                let alike = owners.iter().filter(|owner| owner.relation == first.relation);
                let owners = &list(alike.map(name_of));
                facts::OwnedParty { party: &shown, relation: first.relation, owners }.phrase()
            }
        }
    }

    /// The permission, the ports, or where a route leads.
    pub fn can(&self, row: &Row) -> String {
        let mut words =
            if row.can.name == Value::Null { facts::AnyPermission.phrase() } else { self.bare(&row.can) };
        if row.was.name != Value::Null {
            words = facts::MovedTarget { new: &words, old: &self.bare(&row.was) }.phrase();
        }
        words
    }
}

/// The permissions, with the first two of their conditions.
pub fn limited(can: String, limits: &[Limit]) -> String {
    let Some(first) = limits.first() else { return can };
    let second = limits.get(1).map(condition);
    facts::Limited { can: &can, first: &condition(first), second: second.as_deref() }.phrase()
}

fn condition(limit: &Limit) -> String {
    let key = &code(limit.key.rsplit('/').next().unwrap_or_default());
    let shown = |value: &Value| code(value.as_str().map_or_else(|| value.to_json(), String::from));
    let values = &list(limit.values.iter().map(shown));
    match &limit.test {
        Test::Matches => facts::KeyMatches { key, values }.phrase(),
        Test::Differs => facts::KeyDiffers { key, values }.phrase(),
        Test::Other(test) => facts::KeyTested { key, test: &code(test), values }.phrase(),
    }
}

/// A role is named by its ARN in some places, and by its name in others.
fn key(text: &str) -> &str {
    if text.starts_with("arn:") { text.rsplit('/').next().unwrap_or(text) } else { text }
}

/// The account of a principal matters, so that keeps its whole ARN.
fn without_arn_start(party: &Party) -> &str {
    let text = party.text();
    match party.noun.as_str() {
        "policy" | "access policy" if text.starts_with("arn:") => party.short_name(),
        "resource" => text.strip_prefix("arn:aws:s3:::").unwrap_or(text),
        "network" | "backend" | "Azure role" => party.short_name(),
        _ => text,
    }
}
