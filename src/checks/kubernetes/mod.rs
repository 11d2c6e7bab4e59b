//! The named functions of the rules for Kubernetes objects, and the kinds of `kubernetes_manifest`.

mod fixed_fields;
mod helm;
mod helm_sizes;
mod manifest;
mod objects;
pub mod settings;
mod workloads;

use crate::judge::Family;

pub static FAMILY: Family = Family {
    kinds: &[&manifest::KIND, &manifest::KUBECTL_KIND, &fixed_fields::CLASS_KIND],
    relations: &[fixed_fields::relate],
    functions: &[
        fixed_fields::FUNCTIONS,
        helm::FUNCTIONS,
        helm_sizes::FUNCTIONS,
        manifest::FUNCTIONS,
        objects::FUNCTIONS,
        workloads::FUNCTIONS,
    ],
    ..Family::EMPTY
};
