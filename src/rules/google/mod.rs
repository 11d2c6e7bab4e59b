//! Google Cloud's databases, stores and machines.

mod redis;
mod sources;

use crate::engine::Family;

pub static FAMILY: Family = Family {
    id: "google",
    title: "Google Cloud databases, stores and machines",
    kinds: &[&redis::INSTANCE_KIND, &redis::CLUSTER_KIND],
    relations: &[],
    rules: &[],
};
