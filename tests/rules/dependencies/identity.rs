use nodequake::internal::input;
use nodequake::internal::pack::{LinkOptions, link};
use nodequake::report::Harm::{AccessLoss, Exposure};
use nodequake::report::Severity::{Calm, Caution, Danger};
use serde_json::json;

use super::{KEY, NODES, beside_cluster, check, private_cluster, web};
use crate::examples::Example;
use crate::plans::{Entry, UNKNOWN, report, resource, to_json};

pub const AGENT: &str = "serviceAccount:service-1@container-engine-robot.iam.gserviceaccount.com";

pub fn grant(role: &str, member: &str) -> Entry {
    resource(
        "google_project_iam_member.a",
        json!({"project": "shop", "role": format!("roles/{role}"), "member": member}),
    )
}

pub fn of_nodes(role: &str) -> Entry {
    grant(role, &format!("serviceAccount:{NODES}"))
}

fn kept(entry: Entry) -> Entry {
    entry.at("google_project_iam_member.kept").actions(&["no-op"])
}

fn binding(role: &str) -> Entry {
    resource(
        "google_project_iam_binding.a",
        json!({"project": "shop", "role": role, "members": ["group:a@example.com"]}),
    )
}

pub fn examples() -> Vec<Example> {
    let pair =
        |rule, fires: Entry, near_miss: Entry| (rule, beside_cluster(&[fires]), beside_cluster(&[near_miss]));
    let removed = |rule, entry: Entry| pair(rule, entry.clone().deleted(), entry.created());
    let account = resource("google_service_account.a", json!({"email": NODES}));
    let defaults =
        resource("google_project_default_service_accounts.a", json!({"project": "shop", "action": "DELETE"}));
    let role = |after| {
        resource("google_project_iam_custom_role.a", json!({})).edit("permissions", json!(["a", "b"]), after)
    };
    let api = |disables: bool| {
        let body =
            json!({"project": "shop", "service": "container.googleapis.com", "disable_on_destroy": disables});
        resource("google_project_service.a", body).deleted()
    };
    let policy = resource("google_project_iam_policy.a", json!({"project": "shop", "policy_data": "{}"}));
    let on_key =
        grant("cloudkms.cryptoKeyEncrypterDecrypter", AGENT).at("google_kms_crypto_key_iam_member.a");
    let viewer = || grant("viewer", "user:a@example.com");
    vec![
        removed("service-account-lost", account),
        removed("service-account-key-lost", resource("google_service_account_key.a", json!({"name": "k"}))),
        pair("default-accounts-lost", defaults.clone().created(), defaults.deleted()),
        pair("custom-role-shrinks", role(json!(["a"])), role(json!(["c", "b", "a"]))),
        pair("api-disabled", api(true), api(false)),
        pair("api-stays-enabled", api(false), api(true)),
        pair("iam-policy-overwrites", policy.clone().created(), policy.edit("etag", "a", UNKNOWN)),
        pair("iam-binding-overwrites", binding("roles/editor").created(), viewer().created()),
        pair(
            "iam-open-to-world",
            grant("viewer", "allUsers").created(),
            grant("viewer", "allUsers").deleted(),
        ),
        removed("iam-role-revoked", viewer()),
        pair(
            "iam-node-role-lost",
            of_nodes("logging.logWriter").deleted(),
            of_nodes("cloudtrace.agent").deleted(),
        ),
        removed("iam-agent-role-lost", grant("container.serviceAgent", AGENT)),
        removed("iam-key-access-lost", on_key.set("crypto_key_id", KEY)),
        removed("iam-workload-identity-lost", grant("viewer", "serviceAccount:shop.svc.id.goog[shop/api]")),
        (
            "iam-same-grant-twice",
            vec![viewer().deleted(), kept(viewer())],
            vec![viewer().deleted(), kept(viewer().set("project", "other"))],
        ),
        pair(
            "iam-removal-harmless",
            grant("viewer", "deleted:user:a@example.com?uid=1").deleted(),
            viewer().deleted(),
        ),
    ]
}

#[test]
fn another_grant_may_cover_a_lost_one() {
    let logs = || of_nodes("logging.logWriter").deleted();
    check(&beside_cluster(&[logs()]), Danger, &[AccessLoss]);
    check(
        &beside_cluster(&[logs(), kept(of_nodes("container.defaultNodeServiceAccount"))]),
        Caution,
        &[AccessLoss],
    );
    check(
        &beside_cluster(&[logs(), kept(of_nodes("editor").set("condition.expression", "x"))]),
        Danger,
        &[AccessLoss],
    );
    let reader = || of_nodes("artifactregistry.reader");
    let on_repository =
        reader().at("google_artifact_registry_repository_iam_member.a").set("repository", "images").deleted();
    check(&beside_cluster(&[on_repository.clone(), kept(reader())]), Calm, &[]);
    check(&beside_cluster(&[on_repository]), Danger, &[AccessLoss]);
}

#[test]
fn default_accounts_and_host_projects_are_joined() {
    let editor = grant("editor", "serviceAccount:1-compute@developer.gserviceaccount.com").deleted();
    assert_eq!(
        report(&[editor.clone(), web().set("node_config.service_account", "default")]).resources[0]
            .affects
            .len(),
        1
    );
    check(&beside_cluster(&[editor]), Danger, &[AccessLoss]);
    let user = grant("compute.networkUser", AGENT).set("project", "host").deleted();
    let shared = private_cluster().set("network", "projects/host/global/networks/main");
    assert_eq!(report(&[user, shared, web()]).resources[0].affects.len(), 2);
}

#[test]
fn a_binding_takes_nothing_on_a_new_parent() {
    let on_bucket =
        || binding("roles/storage.admin").at("google_storage_bucket_iam_binding.a").set("bucket", "new");
    let bucket = resource("google_storage_bucket.a", json!({"name": "new"})).created();
    check(&[on_bucket().created(), bucket.clone()], Calm, &[]);
    check(&[on_bucket().created()], Caution, &[AccessLoss]);
    check(&[on_bucket().set("members", json!(["allUsers"])).created(), bucket], Danger, &[Exposure]);
}

#[test]
fn a_link_leaves_out_the_unchanged_grants_that_nothing_rests_on() {
    let entries =
        beside_cluster(&[of_nodes("editor").deleted(), kept(grant("viewer", "user:bystander@example.com"))]);
    let pack = input::read("plan.json", &to_json(&entries)).unwrap();
    let options = LinkOptions { viewer_url: "https://viewer.example/", budget: usize::MAX, minimal: false };
    let carried = format!("{:?}", input::read("link", link(&pack, &options).url.as_bytes()).unwrap());
    assert!(carried.contains(NODES) && !carried.contains("bystander"));
}

#[test]
fn a_grant_that_moves_to_a_namesake_in_another_project_is_gained() {
    let public = |name: &str| {
        let grant = grant("artifactregistry.reader", "allUsers").set("repository", "images");
        grant.at(&format!("google_artifact_registry_repository_iam_member.{name}")).set("project", name)
    };
    check(&[public("shop").created(), public("other").deleted()], Danger, &[Exposure]);
}

#[test]
fn the_table_lists_no_loss_that_the_project_makes_up_for() {
    let reader = || of_nodes("artifactregistry.reader");
    let on_repository =
        reader().at("google_artifact_registry_repository_iam_member.a").set("repository", "images");
    assert!(report(&[on_repository.deleted(), kept(reader())]).resources[0].access.is_empty());
}
