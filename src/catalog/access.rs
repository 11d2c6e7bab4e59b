//! How a type grants, filters or routes, and how a rule picks out the changes in that.

use super::file_format;
use super::list::List;
use crate::report::{AccessKind, AccessVerb, Action};

file_format! {
    /// Where a type holds its grants, its rules for traffic or its routes.
    ///
    /// An attribute is written `PATH as NOUN`, and a noun in braces is read from that attribute. Inside `each`,
    /// a path that starts with `/` is the resource's own, and `.` is the element. One after `else` counts only if
    /// none before it is set. A test is `PATH=VALUE`, or `true`.
    pub struct Access {
        pub kind: AccessKind,
        /// A list of blocks, or a YAML or JSON list in a string, of which each element is read by itself.
        pub each: Option<String>,
        /// The principals of a grant, the other end of traffic, or what a route is for.
        pub who: List,
        /// The permissions of a grant, or the targets of a route.
        pub can: List,
        /// The object of a grant, or what holds the rule or the route.
        pub on: List,
        /// An AWS policy document. Its statements give whatever `who` and `on` leave open.
        pub policy: Option<String>,
        /// It is one of Google's members, bindings or policies, which need no further key.
        pub google_iam: bool,
        /// It is one of Google's firewall rules, which need none either.
        pub google_firewall: bool,
        /// The rules on what clusters depend on take its rows, and judge those that are only listed.
        pub has_dependents: bool,
        /// Attributes that limit a grant to some conditions.
        pub limits: List,
        /// The two ends of traffic, for a type that does not have the other end in `who`. None is anywhere.
        pub from: List,
        pub to: List,
        /// The protocol, by name or number.
        pub protocol: List,
        /// Ports, and ranges such as `80-89`. None is every port.
        pub ports: List,
        /// The first and the last port.
        pub port_range: List,
        /// The rule with the lowest number decides.
        pub priority: Option<String>,
        pub outbound_if: Option<String>,
        pub denies_if: Option<String>,
        /// The resource is nothing but these entries, so their loss is all that its deletion does.
        pub is_whole_resource: bool,
        /// Two resources with the same entry share one object, which the deletion of either removes.
        pub is_shared: bool,
        /// Changes that other rules judge, and that are only listed.
        pub only_listed: Vec<AccessVerb>,
    }

    /// Some changes of access. Every key that is given must hold. A part is `NOUN` or `NOUN=NAME`, with `*`
    /// for any text. A name `*` makes the noun `every NOUN`, and one that ends in `:*` makes it `wildcard NOUN`.
    pub struct AccessPattern {
        pub kind: Option<AccessKind>,
        pub change: Vec<AccessVerb>,
        pub types: List,
        pub action: Vec<Action>,
        pub who: List,
        pub can: List,
        pub on: List,
        /// Where a route led before.
        pub was: List,
        /// A condition of the grant narrows one of these keys.
        pub limited_by: List,
        /// It comes of a denial that is added or removed. That must be asked for.
        pub denial: bool,
        pub outbound: Option<bool>,
        /// The apply creates the object that it is on.
        pub on_new: Option<bool>,
        /// The plan shows what the role or policy allows, because it creates that too.
        pub defined: Option<bool>,
        /// The route has other targets as well.
        pub has_others: Option<bool>,
        /// None of these fits.
        pub except: Vec<AccessPattern>,
    }
}

/// The path of `PATH as NOUN` or `PATH=VALUE`.
pub fn path_of(entry: &str) -> &str {
    entry.trim_start_matches("else ").split([' ', '=']).next().unwrap_or(entry)
}

/// What follows the path in `PATH as LABEL`. It is empty if there is none.
pub fn label_of(entry: &str) -> &str {
    entry.split_once(" as ").map_or("", |(_, label)| label)
}

impl Access {
    /// The attributes of the resource that it reads. Those of an element stand beneath `each`.
    pub fn attributes(&self) -> Vec<String> {
        let lists = [&self.who, &self.can, &self.on, &self.limits, &self.from, &self.to];
        let lists = lists
            .into_iter()
            .chain([&self.protocol, &self.ports, &self.port_range])
            .flat_map(|list| list.iter());
        let singles = [&self.policy, &self.priority, &self.outbound_if, &self.denies_if];
        let mut attributes = Vec::new();
        for entry in lists.chain(singles.into_iter().flatten()) {
            let noun_path = entry.split_once('{').map(|(_, rest)| rest.split('}').next().unwrap_or(rest));
            for path in
                [path_of(entry)].into_iter().chain(noun_path).filter(|path| !matches!(*path, "true" | "."))
            {
                attributes.push(match (path.strip_prefix('/'), &self.each) {
                    (None, Some(each)) => format!("{each}.{path}"),
                    (own, _) => own.unwrap_or(path).into(),
                });
            }
        }
        attributes
    }
}
