//! The tests of a condition that look at values.

use std::borrow::Cow;

use super::cidr::Ranges;
use super::values::{is_hidden, is_lower_version, lists_all, loses_a_range, lost_blocks, number, values_at};
use super::{Answer, Function, Scope};
use crate::catalog::{Change, Condition, List};
use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::plan::Value;

/// What is tested: a changed line, or an attribute.
pub struct Subject<'a> {
    /// Empty for a line.
    attribute: &'a str,
    old: &'a Value,
    new: &'a Value,
    /// The same two, as the elements of every list on the way.
    old_elements: Vec<Cow<'a, Value>>,
    new_elements: Vec<Cow<'a, Value>>,
    /// The path leads through a list of several blocks, so `old` and `new` are only those of the first.
    is_spread: bool,
    is_reordered: bool,
    /// Text leaves out the members of a map that stay.
    hides_members: bool,
}

impl<'a> Subject<'a> {
    pub fn of_line(scope: &Scope, leaf: &'a Leaf, condition: &Condition) -> Self {
        let value = |whole: &'a Value| match (&condition.field, whole) {
            (Some(field), Value::Object(_) | Value::List(_)) => whole.get(field).unwrap_or(&Value::Null),
            _ => whole,
        };
        let (old, new) = (value(&leaf.before), value(&leaf.after));
        Self {
            attribute: Answer::NEW_VALUE,
            old,
            new,
            old_elements: elements(old, &[], &Value::Null),
            new_elements: elements(new, &[], &Value::Null),
            is_spread: false,
            is_reordered: leaf.remark.is_some(),
            hides_members: scope.resource.partial,
        }
    }

    pub fn of_attribute(scope: &Scope<'a>, attribute: &'a str) -> Self {
        let keys: Vec<&str> = attribute.split('.').collect();
        let missing = if lists_all(scope.resource) { &Value::Null } else { &Value::NotShown };
        let whole = |side: &'a Value| {
            side.get(attribute).unwrap_or(if *side == Value::NotShown { side } else { missing })
        };
        let has_several_blocks = |(end, _): (usize, &str)| {
            [scope.before, scope.after]
                .iter()
                .any(|side| side.list(&attribute[..end]).is_some_and(|it| it.len() > 1))
        };
        Self {
            attribute,
            is_spread: attribute.match_indices('.').any(has_several_blocks),
            old: whole(scope.before),
            new: whole(scope.after),
            old_elements: elements(scope.before, &keys, missing),
            new_elements: elements(scope.after, &keys, missing),
            is_reordered: false,
            hides_members: scope.resource.partial,
        }
    }

    pub fn meets(&self, condition: &Condition, function: Option<Function>) -> Answer {
        let wanted = |answer: Answer, holds: bool| if holds { answer } else { answer.negated() };
        let given = |list: &'_ List| !list.is_empty();
        let tests = [
            given(&condition.is).then(|| self.any_matches(&self.new_elements, &condition.is)),
            given(&condition.was).then(|| self.any_matches(&self.old_elements, &condition.was)),
            given(&condition.becomes).then(|| self.becomes(&condition.becomes)),
            given(&condition.loses_block).then(|| self.loses_block(&condition.loses_block)),
            condition.set.map(|holds| wanted(self.any_is_set(&self.new_elements), holds)),
            condition.was_set.map(|holds| wanted(self.any_is_set(&self.old_elements), holds)),
            condition.hidden.map(|holds| (self.new_elements.iter().any(|it| is_hidden(it)) == holds).into()),
            condition.is_world.map(|holds| wanted(self.is_world(), holds)),
            condition.change.map(|change| self.changes(change)),
            self.moves(&condition.moves_up, |old, new| old < new),
            self.moves(&condition.moves_down, |old, new| old > new),
            if let Some(Function::Values(test)) = function { Some(self.compare(&test)) } else { None },
        ];
        tests.into_iter().flatten().min().unwrap_or(Answer::Yes)
    }

    fn unclear(&self) -> Answer {
        Answer::unclear(self.attribute)
    }

    fn any_matches(&self, values: &[Cow<Value>], patterns: &List) -> Answer {
        if values.iter().any(|value| matches(value, patterns)) {
            Answer::Yes
        } else if values.iter().any(|value| is_hidden(value)) {
            self.unclear()
        } else {
            Answer::No
        }
    }

    fn becomes(&self, patterns: &List) -> Answer {
        // A single value that matches already cannot start to.
        if !matches!(self.old, Value::List(_)) && self.old_elements.len() == 1 && is_hidden(self.new) {
            return if matches(self.old, patterns) || self.stays() { Answer::No } else { self.unclear() };
        }
        let old: Distinct<&Value> = self.old_elements.iter().map(|value| &**value).collect();
        let mut gained = self.new_elements.clone();
        gained.retain(|value| **value == Value::Unknown || !old.contains(&**value));
        self.any_matches(&gained, patterns)
    }

    /// Equal masks stand for equal secrets, and text leaves out only what does not change.
    fn stays(&self) -> bool {
        self.old_elements == self.new_elements && !self.new_elements.contains(&Cow::Owned(Value::Unknown))
    }

    fn any_is_set(&self, values: &[Cow<Value>]) -> Answer {
        let mut answer = Answer::No;
        for value in values {
            match &**value {
                Value::Unknown | Value::NotShown => answer = self.unclear(),
                Value::Object(_) if value.is_empty() && self.hides_members => answer = self.unclear(),
                value if !value.is_zero() => return Answer::Yes,
                _ => {}
            }
        }
        answer
    }

    fn is_world(&self) -> Answer {
        if Ranges::of(self.new_elements.iter().filter_map(|range| range.as_str())).is_world() {
            return Answer::Yes;
        }
        // A range that is known only after apply is made by it, but a masked one could be any.
        let could_be_any = |range: &Cow<Value>| range.is_masked() || **range == Value::NotShown;
        if self.new_elements.iter().any(could_be_any) { self.unclear() } else { Answer::No }
    }

    fn compare(&self, test: &dyn Fn(&Value, &Value) -> bool) -> Answer {
        if self.stays() {
            Answer::No
        } else if is_hidden(self.old) || is_hidden(self.new) || self.is_spread {
            self.unclear()
        } else {
            test(self.old, self.new).into()
        }
    }

    fn changes(&self, change: Change) -> Answer {
        let (old, new) = (self.old, self.new);
        let falls =
            |old: &Value, new: &Value| number(old).zip(number(new)).is_some_and(|(old, new)| new < old);
        let all = |values: &[Cow<Value>], test: fn(&Value) -> bool| values.iter().all(|value| test(value));
        let (was_empty, is_empty) =
            (all(&self.old_elements, Value::is_empty), all(&self.new_elements, Value::is_empty));
        let (was_zero, is_zero) =
            (all(&self.old_elements, Value::is_zero), all(&self.new_elements, Value::is_zero));
        match change {
            Change::Any if self.is_spread => (!(self.stays() || was_zero && is_zero)).into(),
            Change::Added if self.is_spread => (was_empty && !is_empty).into(),
            Change::Removed if self.is_spread => (!was_empty && is_empty).into(),
            Change::Lost if self.is_spread => self.narrows(),
            Change::Any => (!(self.stays() || old.is_zero() && new.is_zero())).into(),
            Change::Added => (old.is_empty() && !new.is_empty()).into(),
            Change::Removed => (!old.is_empty() && new.is_empty()).into(),
            Change::Reordered => self.is_reordered.into(),
            Change::Lost if old.is_empty() || self.is_reordered || self.stays() => Answer::No,
            Change::Lost if *new == Value::Unknown => Answer::likely(self.attribute),
            Change::Lost => Answer::Yes,
            Change::Rises => {
                self.compare(&|old, new| falls(new, old) || (old.is_zero() && number(new) > Some(0)))
            }
            Change::Falls if was_zero => Answer::No,
            Change::Falls => self.compare(&falls),
            Change::Tightens => {
                self.compare(&|old, new| !new.is_zero() && (old.is_zero() || falls(old, new)))
            }
            Change::VersionFalls => self.compare(&is_lower_version),
            Change::Narrows => self.narrows(),
        }
    }

    fn narrows(&self) -> Answer {
        let is_whole = |value: &Value| !matches!(value, Value::Unknown | Value::NotShown | Value::Secret(_));
        if self.stays() || self.old_elements.iter().all(|value| value.is_zero()) {
            return Answer::No;
        }
        if !is_whole(self.old) || !is_whole(self.new) {
            return self.unclear();
        }
        let old: Vec<&Value> = self.old_elements.iter().map(|value| &**value).collect();
        let new: Vec<&Value> = self.new_elements.iter().map(|value| &**value).collect();
        loses_a_range(&old, &new)
    }

    fn loses_block(&self, keys: &List) -> Answer {
        if [self.old, self.new].iter().any(|side| !matches!(side, Value::List(_) | Value::Null)) {
            return self.unclear();
        }
        if lost_blocks(self.old, self.new, keys).is_empty() {
            return Answer::No;
        }
        let may_stay = self.new.children().any(|block| values_at(block, keys).into_iter().any(is_hidden));
        if may_stay { Answer::likely(Answer::NEW_VALUE) } else { Answer::Yes }
    }

    /// `None` if no order is given. A value that the order lacks moves nowhere.
    fn moves(&self, order: &[List], test: fn(usize, usize) -> bool) -> Option<Answer> {
        if order.is_empty() {
            return None;
        }
        let rank = |value: &Value| order.iter().position(|equals| matches(value, equals));
        Some(self.compare(&|old, new| rank(old).zip(rank(new)).is_some_and(|(old, new)| test(old, new))))
    }
}

/// An unset value reads as `false` and as the empty text, and matches no pattern.
fn matches(value: &Value, patterns: &List) -> bool {
    match value {
        Value::Null => patterns.iter().any(|pattern| pattern == "false" || pattern.is_empty()),
        Value::Bool(flag) => patterns.iter().any(|pattern| pattern == if *flag { "true" } else { "false" }),
        Value::String(text) if text.is_empty() => patterns.iter().any(String::is_empty),
        _ => value.as_str_or_digits().is_some_and(|text| patterns.matches(text)),
    }
}

/// The values at a path, through every element of each list and through JSON inside a string.
fn elements<'a>(value: &'a Value, keys: &[&str], missing: &'a Value) -> Vec<Cow<'a, Value>> {
    match (value, keys) {
        (Value::List(items), _) => items.iter().flat_map(|item| elements(item, keys, missing)).collect(),
        (_, []) | (Value::Unknown | Value::NotShown | Value::Secret(_), _) => vec![Cow::Borrowed(value)],
        (Value::Object(object), ["*", rest @ ..]) => {
            object.members().iter().flat_map(|(_, member)| elements(member, rest, missing)).collect()
        }
        (Value::Object(object), [key, rest @ ..]) => match object.get(key) {
            Some(member) => elements(member, rest, missing),
            // The key of a map may hold dots itself.
            None => match object.get(&keys.join(".")) {
                Some(member) => elements(member, &[], missing),
                None => elements(missing, rest, missing),
            },
        },
        _ => {
            let Some(document) = value.embedded_json() else { return Vec::new() };
            let inside = elements(&document, keys, &Value::Null);
            inside.into_iter().map(|value| Cow::Owned(value.into_owned())).collect()
        }
    }
}
