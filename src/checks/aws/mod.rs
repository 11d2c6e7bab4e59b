//! The named functions of the rules for AWS's databases, stores and machines.

mod buckets;
mod databases;
mod machines;
mod tags;

use crate::judge::Family;

pub static FAMILY: Family = Family {
    functions: &[buckets::FUNCTIONS, databases::FUNCTIONS, machines::FUNCTIONS, tags::FUNCTIONS],
    ..Family::EMPTY
};
