//! Remedies that suit any resource type.

use super::facts;
use super::hcl::{block, in_resource};
use crate::catalog::Fact;
use crate::groups::distinct;
use crate::plan::{Path, Resource, Version};
use crate::report::Remedy;

/// The phrase of `purpose` is the title. `None` when the resource's block is in someone else's module.
pub fn ignore_changes(resource: &Resource, purpose: impl Fact, paths: &[Path]) -> Option<Remedy> {
    let references = distinct(paths.iter().map(Path::to_string)).join(", ");
    let code = in_resource(resource, &block("lifecycle", &format!("ignore_changes = [{references}]")))?;
    let title = &purpose.phrase();
    let has_instances = !resource.address.key().is_empty();
    let remedy = if has_instances {
        facts::IgnoreOnInstances { title }.remedy()
    } else {
        facts::Ignore { title }.remedy()
    };
    Some(remedy.with_code("hcl", Some(code)))
}

/// `provider` is the name of one of HashiCorp's providers.
pub fn upgrade_provider(provider: &str, version: Version, why: &str) -> Remedy {
    let requirement = block(
        &format!("{provider} ="),
        &format!("source  = \"hashicorp/{provider}\"\nversion = \">= {version}\""),
    );
    let code = block("terraform", &block("required_providers", &requirement));
    facts::UpgradeProvider { version: &version.to_string(), why }.remedy().with_code("hcl", Some(code))
}
