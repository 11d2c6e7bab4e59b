//! Remedies that suit any resource type.

use super::hcl::{block, in_resource};
use crate::groups::distinct;
use crate::plan::{Path, Resource, Version};
use crate::report::Remedy;

/// `None` when the resource's block is in someone else's module.
pub fn ignore_changes(resource: &Resource, title: &str, paths: &[Path]) -> Option<Remedy> {
    let references = distinct(paths.iter().map(Path::to_string)).join(", ");
    let code = in_resource(resource, &block("lifecycle", &format!("ignore_changes = [{references}]")))?;
    let scope = if resource.address.key().is_empty() { "" } else { ", on every instance of this block" };
    let text =
        format!("Terraform then leaves the live value alone, and also ignores later edits to it{scope}.");
    Some(Remedy::plain(title, &text).with_code("hcl", Some(code)))
}

/// `provider` is the name of one of HashiCorp's providers.
pub fn upgrade_provider(provider: &str, version: Version, why: &str) -> Remedy {
    let requirement = block(
        &format!("{provider} ="),
        &format!("source  = \"hashicorp/{provider}\"\nversion = \">= {version}\""),
    );
    let title = format!("Upgrade the provider to {version} or later");
    let text = format!("{why} Run `terraform init -upgrade`, then plan again.");
    let code = block("terraform", &block("required_providers", &requirement));
    Remedy::plain(&title, &text).with_code("hcl", Some(code))
}
