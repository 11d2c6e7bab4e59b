//! Compute Engine's managed instance groups.

mod instance_group;

use crate::catalog::facts::gce as facts;
use crate::judge::{Family, Platform};

pub static FAMILY: Family =
    Family { kinds: &[&instance_group::KIND], assess: instance_group::assess, ..Family::EMPTY };

static PLATFORM: Platform = Platform {
    id: "gce",
    name: "Compute Engine",
    node: "VM",
    pool: "instance group",
    later: "over time",
    wrapper_blocks: &[],
};
