//! Narrows down the version of each provider, from its resources and from the configuration's constraints.

use crate::checks;
use crate::groups::Map;
use crate::plan::{Resource, Value, VersionRange};

/// A provider and its beta may be at different versions in one plan, so each is dated by itself.
#[derive(Default)]
pub struct ProviderVersions {
    by_name: Map<String, Provider>,
}

#[derive(Default)]
struct Provider {
    versions: VersionRange,
    /// The positions in the plan of the resources whose rules depend on the version.
    resources: Vec<usize>,
}

impl ProviderVersions {
    pub fn add(&mut self, provider: Option<&str>, index: usize, resource: &Resource) {
        let Some(versions_of) = checks::kind_of(&resource.address).provider_versions else { return };
        // Terraform's own default is the first word of the type.
        let implied = resource.address.kind().split('_').next().unwrap_or_default();
        let name = short_name(provider.unwrap_or(implied));
        let provider = self.by_name.get_or_default(name.into());
        provider.versions = provider.versions.narrowed(versions_of(resource, name));
        provider.resources.push(index);
    }

    /// `configurations` is the plan's `provider_config`.
    pub fn assign(self, configurations: &Value, resources: &mut [Resource]) {
        for (name, mut provider) in self.by_name {
            for block in configurations.children() {
                let is_this_provider =
                    block.text("full_name").or(block.text("name")).map(short_name) == Some(&name);
                if is_this_provider && let Some(constraint) = block.text("version_constraint") {
                    provider.versions = provider.versions.narrowed(VersionRange::from_constraint(constraint));
                }
            }
            for index in provider.resources {
                resources[index].provider = provider.versions;
            }
        }
    }
}

/// The name in `HOST/NAMESPACE/NAME`, or in 0.12's `NAME.ALIAS`.
fn short_name(provider: &str) -> &str {
    provider.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(provider)
}
