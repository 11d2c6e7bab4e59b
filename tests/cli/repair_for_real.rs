//! `repair-state --without-pools` against real Terraform or OpenTofu, with no network. The repair of
//! real pools is proven in tests/remedies.
//!
//! - `NODEQUAKE_TERRAFORM`: the path of the `terraform` (1.4 or later) or `tofu` binary.
//! - `NODEQUAKE_PROVIDERS`: a folder for `init -plugin-dir`, holding
//!   `registry.terraform.io/hashicorp/random/VERSION/OS_ARCH/terraform-provider-random*`.
//!
//! With conda-forge's `opentofu` and `terraform-provider-random` in PREFIX, they are `PREFIX/bin/tofu`
//! and `PREFIX/plugins`.

use std::path::{PathBuf, absolute};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Folder, Run};

/// The pattern of the update-variant modules. What stands in for the pool is appended.
const MODULE: &str = r#"
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "keys" { type = list(string) }
variable "pools" { type = map(map(string)) }

resource "random_id" "name" {
  for_each    = var.pools
  byte_length = 2
  prefix      = "pool-"
  keepers     = { for key in var.keys : key => lookup(each.value, key, "") }
}
"#;

const DATA: &str = r#"
resource "terraform_data" "pool" {
  for_each         = var.pools
  input            = { machine_type = each.value.machine_type }
  triggers_replace = [random_id.name[each.key].hex, lookup(each.value, "network", "")]
  lifecycle { create_before_destroy = true }
}
"#;

const PET: &str = r#"
resource "random_pet" "pool" {
  for_each = var.pools
  prefix   = random_id.name[each.key].hex
  keepers  = { network = lookup(each.value, "network", "") }
}
"#;

const OLD_KEYS: [&str; 2] = ["machine_type", "enable_gcfs"];
const NEW_KEYS: [&str; 2] = ["machine_type", "flex_start"];
/// A key that Terraform must escape in an address.
const ODD: &str = "b \"é\" ${x}";

struct Workspace(Folder);

fn setting(name: &str) -> PathBuf {
    absolute(std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set"))).unwrap()
}

impl Workspace {
    fn applied(pool: &str) -> Self {
        let folder = Folder::new().with(
            "main.tf",
            "module \"gke\" {\nsource = \"./gke\"\nkeys = var.keys\n\
            pools = var.pools\n}\nvariable \"keys\" {}\nvariable \"pools\" {}\n",
        );
        let workspace = Self(folder.with("gke/main.tf", [MODULE, pool].concat())).set(OLD_KEYS, json!({}));
        workspace.terraform(&["init", &format!("-plugin-dir={}", setting("NODEQUAKE_PROVIDERS").display())]);
        workspace.terraform(&["apply", "-auto-approve"]);
        workspace
    }

    /// `edit` holds new settings for the pool `main`.
    fn set(self, keys: [&str; 2], edit: Value) -> Self {
        let pool = json!({"machine_type": "e2-small"});
        let mut main = pool.clone();
        main.as_object_mut().unwrap().extend(edit.as_object().unwrap().clone());
        Self(self.0.with(
            "terraform.tfvars.json",
            json!({"keys": keys, "pools": {"main": main, ODD: pool}}).to_string(),
        ))
    }

    fn terraform(&self, args: &[&str]) -> String {
        let mut command = Command::new(setting("NODEQUAKE_TERRAFORM"));
        command.args(args).current_dir(self.0.path("")).env_clear();
        command.env("HOME", self.0.path("")).env("CHECKPOINT_DISABLE", "1").env("TF_INPUT", "0");
        Run::from(command.output().unwrap()).exits(0).out
    }

    /// Writes plan.json, and returns the addresses that change.
    fn plan(&self) -> Vec<String> {
        self.terraform(&["plan", "-out=tfplan"]);
        let text = self.terraform(&["show", "-json", "tfplan"]);
        std::fs::write(self.0.path("plan.json"), &text).unwrap();
        let plan: Value = serde_json::from_str(&text).unwrap();
        let changes = plan["resource_changes"].as_array().unwrap().iter();
        let changes = changes.filter(|entry| entry["change"]["actions"] != json!(["no-op"]));
        changes
            .map(|entry| format!("{} {}", entry["name"].as_str().unwrap(), entry["index"].as_str().unwrap()))
            .collect()
    }

    /// Plans, pulls, repairs and pushes, then returns what the next plan changes.
    fn repair(&self) -> Vec<String> {
        assert!(self.plan().contains(&format!("name {ODD}")));
        std::fs::write(self.0.path("before.tfstate"), self.terraform(&["state", "pull"])).unwrap();
        self.0
            .run("repair-state --plan plan.json --state before.tfstate -o after.tfstate --without-pools")
            .exits(0)
            .says("Wrote");
        self.terraform(&["state", "push", "after.tfstate"]);
        self.plan()
    }
}

#[test]
#[ignore = "needs NODEQUAKE_TERRAFORM and NODEQUAKE_PROVIDERS"]
fn after_a_module_upgrade_the_next_plan_is_empty() {
    for pool in [DATA, PET, ""] {
        assert_eq!(Workspace::applied(pool).set(NEW_KEYS, json!({})).repair(), [""; 0]);
    }
}

#[test]
#[ignore = "needs NODEQUAKE_TERRAFORM and NODEQUAKE_PROVIDERS"]
fn a_real_edit_still_replaces_its_pool() {
    // A keeper, and a setting that forces replacement without being one.
    for edit in [json!({"machine_type": "e2-medium"}), json!({"network": "other"})] {
        for pool in [DATA, PET] {
            assert_eq!(
                Workspace::applied(pool).set(NEW_KEYS, edit.clone()).repair(),
                ["name main", "pool main"]
            );
        }
    }
}
