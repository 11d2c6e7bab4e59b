//! What code knows of a resource type before anything is judged. It reads only the plan's values.

use super::Place;
use crate::catalog::{Named, TypeRules};
use crate::diff::reader::Hints;
use crate::diff::{Leaf, Sets};
use crate::plan::{Resource, Value, VersionRange};
use crate::report::Remedy;

/// What code adds to the catalogue for one resource type, or for several that behave alike.
pub struct Kind {
    /// Terraform's names for it. One `*` in a name stands for any text.
    pub types: &'static [&'static str],
    pub platform: Option<&'static Platform>,
    pub role: Role,
    /// Tells the kinds of object that one type can hold apart. The catalogue calls each `TYPE/VARIANT`.
    pub variant: fn(&Resource) -> Option<&str>,
    /// Most providers store "unset" as `false` or `0`, so that going from one to the other is no change.
    pub zero_is_unset: bool,
    /// Whether code reads this entry's values. A link may leave out values that no rule reads.
    pub reads_values: fn(&Resource) -> bool,
    /// The unchanged attributes that code reads, which a link must therefore carry.
    pub context: fn(&Resource) -> Vec<String>,
    /// The attributes that say what a cluster or pool depends on. A link carries them only if the plan
    /// changes something that one depends on.
    pub dependency_context: fn() -> Vec<String>,
    /// The attributes that a link carries only together with a cluster snapshot.
    pub snapshot_context: fn() -> Vec<String>,
    /// Rules about other resources read this one even when it does not change.
    pub is_read_when_unchanged: bool,
    /// It exists only in the state, so nothing real changes with it.
    pub is_state_only: bool,
    /// Its lists whose order means nothing.
    pub sets: Sets,
    /// Its name in the cloud.
    pub name: fn(&Resource) -> Option<&str>,
    /// Whether something other than Terraform may change the size of one side of a pool.
    pub autoscales: fn(&Value) -> bool,
    /// The cluster that one side of the resource is, or belongs to.
    pub place: fn(&Value) -> Option<Place>,
    /// Corrects what the plan says, or fails to say, about the lines that force a replacement.
    pub correct_forcing: for<'a> fn(&'a Resource, &mut Vec<Leaf<'a>>),
    /// The provider versions whose schema fits the resource, given the provider's short name.
    pub provider_versions: Option<fn(&Resource, &str) -> VersionRange>,
    /// A rule of its own for being destroyed only because its address changed.
    pub address_changed: Option<&'static Named>,
    /// How to give one of its pools the surge settings that a reader has tried.
    pub surge_remedy: Option<fn(&Resource, SurgeEdit) -> Remedy>,
}

/// Other surge settings for one pool.
#[derive(Clone, Copy)]
pub struct SurgeEdit<'a> {
    /// The pool's name, if the resource holds several.
    pub pool: Option<&'a str>,
    pub max_surge: u32,
    pub max_unavailable: u32,
}

impl Kind {
    /// A type that the catalogue alone judges. Every other descriptor ends with `..Kind::ORDINARY`.
    pub const ORDINARY: Self = Self {
        types: &[],
        platform: None,
        role: Role::Other,
        variant: |_| None,
        zero_is_unset: true,
        reads_values: |_| false,
        context: |_| Vec::new(),
        dependency_context: Vec::new,
        snapshot_context: Vec::new,
        is_read_when_unchanged: false,
        is_state_only: false,
        sets: Sets::ONLY_COMMON,
        name: |_| None,
        autoscales: |_| false,
        place: |_| None,
        correct_forcing: |_, _| {},
        provider_versions: None,
        address_changed: None,
        surge_remedy: None,
    };

    pub fn hints(&self, rules: &'static TypeRules) -> Hints {
        let wrapper_blocks: &[&str] =
            self.platform.map_or(&["manifest", "settings", "spec"], |platform| platform.wrapper_blocks);
        Hints { sets: self.sets, rules, wrapper_blocks }
    }
}

/// Attribute paths for [`Kind::context`].
pub fn paths(dotted: &[&str]) -> Vec<String> {
    dotted.iter().map(|&path| path.into()).collect()
}

/// A service that runs nodes, and its words for them.
#[derive(Debug)]
pub struct Platform {
    /// The name in the JSON report.
    pub id: &'static str,
    /// The name in a sentence.
    pub name: &'static str,
    /// What it calls one machine.
    pub node: &'static str,
    /// What it calls a set of machines that are alike.
    pub pool: &'static str,
    /// When it recreates the nodes that it does not recreate now, to end a sentence.
    pub later: &'static str,
    /// Blocks that hold most of its settings, and so say nothing in a setting's name.
    pub wrapper_blocks: &'static [&'static str],
}

/// What a resource is to the nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Cluster,
    /// A node pool, or another group of machines that are alike.
    Pool,
    #[default]
    Other,
}
