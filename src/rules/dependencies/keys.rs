//! Cloud KMS keys and their versions.

use super::case::Case;
use super::links::from_projects;
use super::sources::*;
use super::{SHARED, context};
use crate::engine::dependents::Need;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{Action, Resource};
use crate::report::{Evidence, Harm};
use crate::rules::any::{destruction, hidden};

const KEY: &str = "google_kms_crypto_key";

pub static KIND: Kind = Kind {
    types: &[KEY, "google_kms_crypto_key_version"],
    rules: &[&[&DESTROYED, &DISABLED, &NAME_KEPT]],
    context: |resource| context(resource, &["crypto_key", "key_ring"]),
    ..SHARED
};

static DESTROYED: Rule = Rule {
    id: "kms-key-destroyed",
    summary: "An encryption key is destroyed",
    explanation: "It is unusable at once, and scheduled for destruction. Deleting a key does that to every \
                  version.",
    evidence: Evidence::Source,
    sources: &[provider_page!("kms_crypto_key"), SECRETS],
    remedy: advice(
        "Keep the key",
        "Undo the edit, or encrypt everything with another key first. Versions can be restored within \
         `destroy_scheduled_duration`.",
    ),
};

static DISABLED: Rule = Rule {
    id: "kms-version-disabled",
    summary: "A key version is disabled",
    explanation: "Nothing that it encrypted can be read until it is enabled again. A rotation does not \
                  encrypt old data anew.",
    evidence: Evidence::Documented,
    sources: &[SECRETS],
    remedy: advice(
        "Rewrite the data first",
        "Write each Secret or object again, so that it uses the new version.",
    ),
};

static NAME_KEPT: Rule = Rule {
    id: "kms-name-never-freed",
    summary: "The apply fails, because a key's name is never freed",
    explanation: "The old key's versions are destroyed first, and then the new key finds its name taken.",
    evidence: Evidence::Likely,
    sources: &[provider_page!("kms_crypto_key")],
    remedy: advice("Undo the edit", "If the setting must change, add a second key under another name."),
};

pub const CLUSTERS_STOP: &str =
    "it encrypts their Secrets or boot disks, so Secrets cannot be read or nodes cannot boot.";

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
        case.destroy(loss, &users, CLUSTERS_STOP);
        let moves = case.change.leaves.iter().any(|leaf| leaf.forces && leaf.path.is_under("key_ring"));
        if gets_that_far && resource.is(KEY) && destruction::keeps_its_name(resource) && !moves {
            let title = format!("The apply likely fails, because the name {} is never freed", case.name());
            let mut failure = NAME_KEPT.failure(title);
            failure.facts.fails_after_deleting = true;
            case.add(failure, &[]);
        }
        return;
    }
    let state = resource.after.text("state");
    if resource.action == Action::Update && case.changes(&["state"]) && state != Some("ENABLED") {
        if state.is_some_and(|state| state.starts_with("DESTROY")) {
            harms.push(Harm::DataLoss);
        }
        let mut finding = case.finding(&DISABLED, &harms, format!("{} is disabled", case.name()));
        if state.is_none() {
            finding.doubt(&hidden::sentence("state"));
        }
        case.tell(&mut finding, &users, CLUSTERS_STOP);
        case.add(finding, &["state"]);
    }
}
