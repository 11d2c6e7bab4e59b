//! The named functions of the rules for Google Cloud's databases, stores and machines.

mod buckets;
mod dns;
mod expiry;
mod sql;
pub mod sql_flags;
mod tables;

use crate::judge::Family;

pub static FAMILY: Family = Family {
    relations: &[dns::relate],
    functions: &[
        buckets::FUNCTIONS,
        expiry::FUNCTIONS,
        sql::FUNCTIONS,
        sql_flags::FUNCTIONS,
        tables::FUNCTIONS,
    ],
    ..Family::EMPTY
};
