//! Google Cloud's databases, stores and machines.

mod alloydb;
mod bigquery;
mod bigtable;
mod buckets;
mod disks;
mod dns;
mod machines;
mod pubsub;
mod redis;
mod secrets;
pub mod sources;
mod spanner;
pub mod sql;

use crate::engine::Family;

pub static FAMILY: Family = Family {
    id: "google",
    title: "Google Cloud databases, stores and machines",
    kinds: &[
        &sql::KIND,
        &sql::USER_KIND,
        &alloydb::KIND,
        &spanner::KIND,
        &bigtable::TABLE_KIND,
        &bigtable::POLICY_KIND,
        &bigquery::TABLE_KIND,
        &bigquery::DATASET_KIND,
        &bigquery::ENTRY_KIND,
        &redis::INSTANCE_KIND,
        &redis::CLUSTER_KIND,
        &buckets::KIND,
        &buckets::OBJECT_KIND,
        &machines::KIND,
        &disks::DISK_KIND,
        &disks::SHARE_KIND,
        &pubsub::KIND,
        &secrets::SECRET_KIND,
        &secrets::VERSION_KIND,
        &dns::KIND,
    ],
    relations: &[dns::relate],
    rules: &[],
};
