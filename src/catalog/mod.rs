//! The rules as data: what a file of rules may say, its loader, and the built-in files of the folder `rules`.
//!
//! Nothing here looks at a plan.

mod access;
mod built_in;
mod condition;
mod effect;
mod format;
mod list;
mod load;
pub mod pattern;
#[cfg(feature = "bundle")]
pub mod schema;
mod shared;
pub mod team;
pub mod template;
mod words;
mod yaml;

pub use access::{Access, AccessPattern, label_of, path_of};
pub use built_in::{Named, all, documents, has_rule, of_type, rules_in};
pub use condition::{Change, Condition, IfHidden};
pub use effect::Effect;
pub use format::{Addition, Data, Document, Lines, ListKey, Occasion, Parent, Refuser, Rule};
pub use list::List;
pub use load::{Purpose, load};
pub use shared::{Advice, Source, pages};
pub use words::{Fact, Part as WordsPart, Words, facts};
pub use yaml::Slip;

/// Every key is optional, and one that is not known is an error.
macro_rules! file_format {
    ($($(#[$attribute:meta])* pub struct $name:ident {
        $($(#[$meta:meta])* pub $field:ident $(as $key:literal)?: $kind:ty,)*
    })*) => {$(
        #[derive(Debug, Default)]
        #[cfg_attr(feature = "bundle", derive(schemars::JsonSchema), serde(default, deny_unknown_fields))]
        $(#[$attribute])*
        pub struct $name {
            $($(#[$meta])* $(#[cfg_attr(feature = "bundle", serde(rename = $key))])? pub $field: $kind,)*
        }

        crate::fields::keyed!($name, Refused, $($field $(as $key)?),*);
    )*};
}
use file_format;

/// The documents that hold for one type.
pub struct TypeRules {
    pub documents: Vec<&'static Document>,
    pub rules: Vec<&'static Rule>,
    /// Some document says more of its changes than what holds for a whole provider.
    pub is_described: bool,
}

pub static NO_RULES: &TypeRules =
    &TypeRules { documents: Vec::new(), rules: Vec::new(), is_described: false };

impl TypeRules {
    fn new(documents: Vec<&'static Document>) -> Self {
        let rules = documents.iter().flat_map(|document| &document.rules).collect();
        let describes = |document: &&Document| {
            !document.general && document.rules.len() + document.harmless.len() + document.destroyed.len() > 0
        };
        Self { is_described: documents.iter().any(describes), documents, rules }
    }

    /// The entries of one list, from every document.
    pub fn all<T: 'static>(
        &self,
        list: fn(&'static Document) -> &'static [T],
    ) -> impl Iterator<Item = &'static T> {
        self.documents.iter().flat_map(move |document| list(document))
    }

    pub fn adds(&self) -> bool {
        self.documents.iter().any(|document| document.adds)
    }

    /// Whether rules about other resources read this one even when it does not change.
    pub fn is_read_when_unchanged(&self) -> bool {
        let filters =
            |access: &Access| access.kind == crate::report::AccessKind::Traffic && access.is_whole_resource;
        self.documents.iter().any(|document| {
            document.read_when_unchanged
                || !document.known_by.is_empty()
                || !document.holds.is_empty()
                || document.access.iter().any(filters)
        })
    }

    pub fn data(&self) -> Option<&'static Data> {
        self.documents.iter().find_map(|document| document.data.as_ref())
    }

    pub fn parent(&self) -> Option<&'static Parent> {
        self.documents.iter().find_map(|document| document.child_of.as_ref())
    }
}

impl Document {
    /// The conditions that are asked of a deletion or a replacement, besides those of its rules.
    pub fn destruction_conditions(&self) -> impl Iterator<Item = &Condition> {
        let of_data = self.data.iter().flat_map(|data| data.spared_if.iter().chain(&data.copied_if));
        let of_additions = self.destroyed.iter().flat_map(|addition| &addition.when);
        self.guards.iter().chain(&self.guards_unless_empty).chain(of_data).chain(of_additions)
    }
}

/// The first document of some YAML. Every scalar is text, except `true` and `false`.
pub fn parse_yaml(text: &str) -> Option<crate::plan::Value> {
    crate::plan::Value::from_json(&yaml::documents(text).ok()?.first()?.text)
}
