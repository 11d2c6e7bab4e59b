//! The questions that a row asks of a change. None of them answers "no" about a value that is hidden.

use crate::diff::Leaf;
use crate::plan::{Action, Resource, Value};

/// Whether a row holds. The two doubtful answers name the attribute that the plan does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    /// It holds only if the attribute has an unusual value. The change is `unknown`, without the harm.
    Unclear(&'static str),
    /// It holds unless the attribute has an unusual value. The harm stands, as "likely".
    Likely(&'static str),
    Yes,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl Answer {
    pub fn or_unclear(holds: Option<bool>, attribute: &'static str) -> Self {
        holds.map_or(Self::Unclear(attribute), Self::from)
    }

    pub fn or_likely(holds: Option<bool>, attribute: &'static str) -> Self {
        holds.map_or(Self::Likely(attribute), Self::from)
    }

    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    pub fn or(self, other: Self) -> Self {
        self.max(other)
    }
}

/// A resource, and those of its changed lines that one row covers.
pub struct Edit<'a> {
    pub resource: &'a Resource,
    pub lines: Vec<&'a Leaf<'a>>,
}

impl<'a> Edit<'a> {
    /// Stands in an [`Answer`] for the attribute that the row's own lines change.
    pub const NEW_VALUE: &'static str = "";

    /// Today's value: null if it is not set, and `None` if the plan hides it.
    pub fn before(&self, path: &str) -> Option<&'a Value> {
        shown(self.resource, &self.resource.before, path)
    }

    /// The planned value: null if it is not set, and `None` if the plan hides it.
    pub fn after(&self, path: &str) -> Option<&'a Value> {
        shown(self.resource, &self.resource.after, path)
    }

    /// Whether the attribute has this value afterwards. See [`Value::reads`].
    pub fn after_is(&self, path: &str, expected: &str) -> Option<bool> {
        Some(self.after(path)?.reads(expected))
    }

    pub fn before_is(&self, path: &str, expected: &str) -> Option<bool> {
        Some(self.before(path)?.reads(expected))
    }

    /// Whether one of the lines is this attribute, or lies beneath it.
    pub fn changes(&self, path: &str) -> bool {
        self.lines.iter().any(|line| line.path.is_under(path))
    }

    /// Whether the test holds of the old and the new value of any line.
    pub fn any(&self, test: fn(&Value, &Value) -> bool) -> Answer {
        let mut answer = Answer::No;
        for line in &self.lines {
            if is_hidden(&line.before) || is_hidden(&line.after) {
                answer = Answer::Unclear(Self::NEW_VALUE);
            } else if test(&line.before, &line.after) {
                return Answer::Yes;
            }
        }
        answer
    }

    /// Whether any line gets this value.
    pub fn becomes(&self, expected: &str) -> Answer {
        let mut answer = Answer::No;
        for line in &self.lines {
            if line.after.reads(expected) {
                return Answer::Yes;
            }
            if is_hidden(&line.after) && !line.before.reads(expected) {
                answer = Answer::Unclear(Self::NEW_VALUE);
            }
        }
        answer
    }

    /// Whether any line takes away or overwrites a value, rather than adding one.
    pub fn loses_a_value(&self) -> Answer {
        let mut answer = Answer::No;
        for line in self.lines.iter().filter(|line| !line.before.is_empty() && line.remark.is_none()) {
            if *line.after != Value::Unknown {
                return Answer::Yes;
            }
            answer = Answer::Likely(Self::NEW_VALUE);
        }
        answer
    }

    /// Whether any line lowers a number that was set.
    pub fn lowers(&self) -> Answer {
        if self.lines.iter().all(|line| line.before.is_zero()) {
            return Answer::No;
        }
        self.any(|old, new| {
            !new.is_zero() && number(old).zip(number(new)).is_some_and(|(old, new)| new < old)
        })
    }

    /// Whether any line sets a limit where there was none, or lowers it. Zero stands for no limit.
    pub fn sets_or_lowers(&self) -> Answer {
        self.any(|old, new| old.is_zero() && !new.is_zero()).or(self.lowers())
    }
}

/// One side's value: null if it is not set, and `None` if it is unknown, masked or left out of the input.
pub fn shown<'a>(resource: &Resource, side: &'a Value, path: &str) -> Option<&'a Value> {
    // Text lists everything that a creation or a deletion has, but only what changes otherwise.
    let lists_all = !resource.partial || matches!(resource.action, Action::Create | Action::Delete);
    match side.get(path) {
        Some(Value::Unknown | Value::NotShown | Value::Secret(_)) => None,
        Some(text @ Value::String(_)) if text.is_masked() => None,
        Some(value) => Some(value),
        None if lists_all && *side != Value::NotShown && !lacks_context(resource) => Some(&Value::Null),
        None => None,
    }
}

/// A link that was made before the type had rules holds the changed lines alone, without even a name.
fn lacks_context(resource: &Resource) -> bool {
    let before = &resource.before;
    matches!(before, Value::Object(_))
        && super::NAMES.iter().chain(&["id"]).all(|key| before.get(key).is_none())
}

/// Whether all or part of a value is unknown, masked or left out.
pub fn is_hidden(value: &Value) -> bool {
    match value {
        Value::Unknown | Value::NotShown | Value::Secret(_) => true,
        Value::String(_) => value.is_masked(),
        _ => value.children().any(is_hidden),
    }
}

/// The whole number that a value starts with, as in `30`, `"30"` or `"86400s"`.
pub fn number(value: &Value) -> Option<u64> {
    value.as_str_or_digits()?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The numbers in a version such as `MYSQL_8_0_36`, in order.
pub fn version_numbers(version: &Value) -> Vec<u64> {
    let parts = version.as_str_or_digits().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

/// Whether the new version is older, as far as both are spelled out: `8_0` is not older than `8_0_36`.
pub fn is_lower_version(old: &Value, new: &Value) -> bool {
    let (old_numbers, new_numbers) = (version_numbers(old), version_numbers(new));
    let length = old_numbers.len().min(new_numbers.len());
    !is_hidden(old) && !is_hidden(new) && new_numbers[..length] < old_numbers[..length]
}
