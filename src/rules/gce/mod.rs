//! Compute Engine's managed instance groups.

mod instance_group;
mod instance_template;

use crate::engine::Family;
use crate::report::facts::Platform;

pub static FAMILY: Family = Family {
    id: "gce",
    title: "Compute Engine instance groups",
    kinds: &[&instance_group::KIND, &instance_template::KIND],
    relations: &[],
    rules: &[],
};

static PLATFORM: Platform = Platform {
    id: "gce",
    name: "Compute Engine",
    node: "VM",
    pool: "instance group",
    later: "over time",
    wrapper_blocks: &[],
};
