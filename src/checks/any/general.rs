//! The named functions that suit any type.

use crate::diff::Leaf;
use crate::groups::Distinct;
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::{Order, Path, Value};

pub static FUNCTIONS: Functions =
    functions![Values(loses_a_line), Line(becomes_unknown), Line(was_absent), Whole(is_created_first)];

/// Whether some line of a text is gone.
fn loses_a_line(old: &Value, new: &Value) -> bool {
    let (old, new) = (old.as_str().unwrap_or_default(), new.as_str().unwrap_or_default());
    let kept: Distinct<&str> = new.lines().map(str::trim).collect();
    old.lines().map(str::trim).any(|line| !line.is_empty() && !kept.contains(line))
}

fn becomes_unknown(_: &Scope, leaf: &Leaf) -> bool {
    *leaf.after == Value::Unknown
}

fn is_created_first(scope: &Scope) -> Answer {
    (scope.resource.order == Some(Order::CreateFirst)).into()
}

/// Whether a block that was there gains an attribute of which the state has no value at all.
fn was_absent(scope: &Scope, leaf: &Leaf) -> bool {
    let Some((_, steps)) = leaf.path.0.split_last() else { return false };
    let had_the_block = || matches!(scope.resource.before.at(&Path(steps.to_vec())), Some(Value::Object(_)));
    *leaf.before == Value::Null
        && !leaf.after.is_empty()
        && leaf.whole_element_at.is_none()
        && had_the_block()
}
