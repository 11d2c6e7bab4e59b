//! Which lists are sets. A plan does not say, so they are known by name.

/// Names that stand for a set in the types of several providers or services.
const COMMON: &[&str] = &[
    "cidr_blocks",
    "destination_ranges",
    "members",
    "scopes",
    "security_groups",
    "source_ranges",
    "source_tags",
    "subnet_ids",
    "tags",
    "taint",
    "target_tags",
    "vpc_security_group_ids",
];

/// The lists of one resource type whose order means nothing to the API, besides the common ones.
#[derive(Clone, Copy)]
pub struct Sets(pub &'static [&'static str]);

impl Sets {
    pub const ONLY_COMMON: Self = Self(&[]);

    pub(super) fn contains(self, name: &str) -> bool {
        COMMON.contains(&name) || self.0.contains(&name)
    }
}
