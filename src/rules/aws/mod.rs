//! AWS's databases, stores, machines and access rules.

mod access;
mod buckets;
mod databases;
mod machines;
mod security_groups;

use crate::engine::Family;

macro_rules! provider_page {
    ($resource:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/website/docs/r/",
            $resource,
            ".html.markdown"
        )
    };
}
use provider_page;

pub static FAMILY: Family = Family {
    id: "aws",
    title: "AWS databases, stores and machines",
    kinds: &[
        &databases::DATABASE_KIND,
        &databases::SIBLING_KIND,
        &databases::CACHE_KIND,
        &machines::INSTANCE_KIND,
        &machines::VOLUME_KIND,
        &buckets::KIND,
        &access::KIND,
        &security_groups::GROUP_KIND,
        &security_groups::RULE_KIND,
    ],
    relations: &[],
    rules: &[],
};
