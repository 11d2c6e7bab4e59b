//! Cloud KMS keys and their versions.

use super::case::Case;
use super::links::from_projects;
use super::{SHARED, context, facts};
use crate::catalog::Named;
use crate::judge::dependents::Need;
use crate::judge::{Kind, destruction, hidden};
use crate::plan::{Action, Resource};
use crate::report::Harm;

const KEY: &str = "google_kms_crypto_key";

pub static KIND: Kind = Kind {
    types: &[KEY, "google_kms_crypto_key_version"],
    context: |resource| context(resource, &["crypto_key", "key_ring"]),
    ..SHARED
};

static DESTROYED: Named = Named::new("kms-key-destroyed");
static DISABLED: Named = Named::new("kms-version-disabled");
static NAME_KEPT: Named = Named::new("kms-name-never-freed");

/// The path of the key, or of the key that a version belongs to.
fn key_of(resource: &Resource) -> Option<&str> {
    let link = resource.before.text("crypto_key").or(resource.before.text("id"))?;
    from_projects(link).split("/cryptoKeyVersions/").next()
}

pub fn judge(case: &mut Case) {
    case.explain(&["rotation_period", "state"]);
    let resource = case.resource;
    let users = case.users(key_of(resource).map(|key| Need::Key(key.into())));
    let mut harms = vec![Harm::AccessLoss];
    if !users.is_empty() {
        harms.push(Harm::Downtime);
    }
    if resource.is_destroyed() {
        harms.push(Harm::DataLoss);
        let loss = case.loss(&DESTROYED, &harms);
        let gets_that_far = loss.refused_by.is_none() && case.is_deleted();
        case.destroy(loss, &users, facts::EncryptsClusters);
        let moves = case.change.is_forced_by("key_ring");
        if gets_that_far && resource.is(KEY) && destruction::keeps_its_name(resource) && !moves {
            let mut failure = NAME_KEPT.failure(facts::KeyNameKept { name: &case.name() });
            failure.fails_after_deleting = true;
            case.add(failure, &[]);
        }
        return;
    }
    let state = resource.after.text("state");
    if resource.action == Action::Update && case.changes(&["state"]) && state != Some("ENABLED") {
        if state.is_some_and(|state| state.starts_with("DESTROY")) {
            harms.push(Harm::DataLoss);
        }
        let mut finding = case.finding(&DISABLED, &harms, facts::VersionDisabled { name: &case.name() });
        if state.is_none() {
            hidden::doubt(&mut finding, "state");
        }
        case.tell(&mut finding, &users, facts::EncryptsClusters);
        case.add(finding, &["state"]);
    }
}
