//! Decides whether two forms make the same changes.
//!
//! Text hides unchanged values and list positions, so the sides cannot be compared as they are. What
//! both forms do show is which values go and which come, under which keys.

use crate::groups::{Distinct, Map};
use crate::plan::{Action, Notice, PROVISIONER, Plan, Resource, UNKNOWN, Value};
use crate::sort;

/// What CI writes over a secret.
const CI_MASKS: &[&str] = &["***", "[MASKED]"];
/// JSON inside a string is compared by structure, through this many layers, as text prints it.
const MOST_LAYERS: usize = 4;

/// Both plans must list the same addresses with the same actions.
pub fn agree(kept: &Plan, other: &Plan) -> bool {
    let is_json = |plan: &Plan| !plan.notices.contains(&Notice::FromText);
    if is_json(kept) && is_json(other) {
        // Unchanged values, such as the size of a pool, can change the verdict too.
        return kept.resources == other.resources;
    }
    if !invoked(kept).eq(invoked(other)) {
        return false;
    }
    let counterparts: Map<_, _> = kept.resources.iter().map(|it| ((&it.address, &it.deposed), it)).collect();
    other.resources.iter().filter(|it| it.is_listed() && it.action != Action::Invoke).all(|resource| {
        let counterpart = counterparts.get(&(&resource.address, &resource.deposed));
        counterpart.is_some_and(|counterpart| is_same_change(counterpart, resource))
    })
}

/// The type and the name of each action, in a fixed order.
fn invoked(plan: &Plan) -> impl Iterator<Item = (&str, &str)> {
    let mut actions: Vec<_> = plan.invocations().map(|it| (it.address.kind(), it.address.name())).collect();
    sort::by(&mut actions, Ord::cmp);
    actions.into_iter()
}

/// Whether both plans change one existing object, which two workspaces would not.
pub fn share_an_object(first: &Plan, second: &Plan) -> bool {
    let ids: Distinct<&str> = first.resources.iter().filter_map(id).collect();
    second.resources.iter().filter_map(id).any(|id| ids.contains(id))
}

fn id(resource: &Resource) -> Option<&str> {
    resource.before.text("id").filter(|id| !is_masked_by_ci(id))
}

fn is_masked_by_ci(text: &str) -> bool {
    CI_MASKS.iter().any(|mask| text.contains(mask))
}

fn is_same_change(first: &Resource, second: &Resource) -> bool {
    if first.action != second.action || first.order != second.order {
        return false;
    }
    if let (Some(first), Some(second)) = (id(first), id(second))
        && first != second
    {
        return false;
    }
    if !matches!(first.action, Action::Create | Action::Update | Action::Replace) {
        return true;
    }
    let (first_tally, second_tally) = (Tally::of(first), Tally::of(second));
    let hidden: Distinct<&str> =
        first_tally.hidden.iter().chain(second_tally.hidden.iter()).map(String::as_str).collect();
    let (first, second) =
        (first_tally.changes(&hidden, first.action), second_tally.changes(&hidden, second.action));
    first.len() == second.len() && first.iter().all(|change| second.contains(change))
}

/// For each path of keys and each value under it, how many more there are after than before.
#[derive(Default)]
struct Tally {
    counts: Map<(String, String), i64>,
    /// Paths whose values this form masks.
    hidden: Distinct<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Change<'a> {
    Value {
        path: &'a str,
        value: &'a str,
        is_added: bool,
    },
    /// Something changes under a path that one of the forms masks.
    Hidden {
        path: &'a str,
    },
}

impl Tally {
    fn of(resource: &Resource) -> Self {
        let mut tally = Self::default();
        tally.add(&resource.before, "", -1, 0);
        tally.add(&resource.after, "", 1, 0);
        tally
    }

    fn add(&mut self, value: &Value, path: &str, sign: i64, layers: usize) {
        // Providers store "unset" as any of the zero values, and text leaves some of them out.
        if value.is_zero() {
            return;
        }
        match value {
            Value::Object(object) => {
                for (key, member) in object.members() {
                    // Only JSON shows provisioners.
                    if !(path.is_empty() && key == PROVISIONER) {
                        self.add(member, &format!("{path}\n{key}"), sign, layers);
                    }
                }
            }
            Value::List(items) => {
                for item in items {
                    self.add(item, path, sign, layers);
                }
            }
            Value::String(text) => match value.embedded_json() {
                Some(document) if layers < MOST_LAYERS => self.add(&document, path, sign, layers + 1),
                _ => self.add_text(text, path, sign),
            },
            Value::Number(digits) => self.count(path, digits, sign),
            Value::Bool(_) => self.count(path, "true", sign),
            Value::Unknown => self.count(path, UNKNOWN, sign),
            Value::Secret(number) => {
                self.hidden.insert(path.into());
                self.count(path, &number.to_string(), sign);
            }
            Value::Null | Value::NotShown => {}
        }
    }

    /// Text plans change the indentation of a string of several lines.
    fn add_text(&mut self, text: &str, path: &str, sign: i64) {
        if is_masked_by_ci(text) {
            self.hidden.insert(path.into());
        }
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.count(path, line, sign);
        }
    }

    fn count(&mut self, path: &str, value: &str, sign: i64) {
        *self.counts.get_or_default((path.into(), value.into())) += sign;
    }

    fn changes(&self, hidden: &Distinct<&str>, action: Action) -> Distinct<Change<'_>> {
        let mut changes = Distinct::default();
        for ((path, value), &count) in self.counts.iter() {
            if count == 0 {
                continue;
            }
            let mut parents = path.match_indices('\n').map(|(end, _)| &path[..end]).chain([path.as_str()]);
            let change = match parents.find(|parent| hidden.contains(parent)) {
                // The forms of a new object differ in which unset secrets and computed values they show.
                Some(_) if action != Action::Update => continue,
                None if action != Action::Update && value == UNKNOWN => continue,
                Some(path) => Change::Hidden { path },
                None => Change::Value { path, value, is_added: count > 0 },
            };
            changes.insert(change);
        }
        changes
    }
}
