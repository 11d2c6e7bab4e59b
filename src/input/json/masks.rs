//! Folds `after_unknown` and the sensitivity masks into values, and gathers the secrets that sit in
//! sections which are never shown.

use super::wire::{Change, Raw, StateModule};
use crate::input::Problem;
use crate::input::secrets::Vault;
use crate::plan::Value;

pub fn parse(raw: Raw) -> Result<Value, Problem> {
    // The text was already checked as JSON, which leaves depth, or half a surrogate pair.
    let problem = |error: serde_json::Error| if error.is_data() { Problem::TooDeep } else { Problem::Escape };
    raw.map_or(Ok(Value::Null), |raw| Value::parse(raw.get()).map_err(problem))
}

/// Most masks mark nothing, and need no parsing to show it.
fn marks(mask: Raw) -> Raw {
    // Masks are too short to repay the set-up of `contains`.
    mask.filter(|mask| mask.get().as_bytes().array_windows().any(|word| word == b"true"))
}

/// The value before and after. What is marked on either side, or in `twin`, is hidden on both.
pub fn sides(
    change: &Change,
    twin: Option<&Change>,
    hide: &mut dyn FnMut(&mut Value),
) -> Result<(Value, Value), Problem> {
    let (mut before, mut after) = (parse(change.before)?, parse(change.after)?);
    add_unknowns(&mut after, &parse(marks(change.after_unknown))?);
    for marked in [change].into_iter().chain(twin) {
        for mask in [marked.before_sensitive, marked.after_sensitive] {
            let mask = parse(marks(mask))?;
            for_each_marked(&mut before, &mask, hide);
            for_each_marked(&mut after, &mask, hide);
        }
    }
    Ok((before, after))
}

/// An unknown member is missing from `after`, and an unknown element is null.
fn add_unknowns(value: &mut Value, mask: &Value) {
    if !is_marked(mask) {
        return;
    }
    *value = match (std::mem::take(value), mask) {
        (_, Value::Bool(_)) => Value::Unknown,
        (Value::List(mut items), Value::List(masks)) => {
            items.resize(items.len().max(masks.len()), Value::Null);
            items.iter_mut().zip(masks).for_each(|(item, mask)| add_unknowns(item, mask));
            Value::List(items)
        }
        (Value::Object(mut object), Value::Object(masks)) => {
            let mut missing = Vec::new();
            for (key, mask) in masks.members() {
                match object.get_mut(key) {
                    Some(member) => add_unknowns(member, mask),
                    None if is_marked(mask) => missing.push((key.clone(), unknowns_alone(mask))),
                    None => {}
                }
            }
            missing.extend(object.into_members());
            Value::object(missing)
        }
        (Value::Null, _) => unknowns_alone(mask),
        (other, _) => other,
    };
}

fn unknowns_alone(mask: &Value) -> Value {
    let mut value = match mask {
        Value::List(_) => Value::List(Vec::new()),
        _ => Value::object(Vec::new()),
    };
    add_unknowns(&mut value, mask);
    value
}

fn is_marked(mask: &Value) -> bool {
    matches!(mask, Value::Bool(true)) || mask.children().any(is_marked)
}

fn for_each_marked(value: &mut Value, mask: &Value, visit: &mut dyn FnMut(&mut Value)) {
    match (value, mask) {
        (Value::List(items), Value::List(masks)) => {
            items.iter_mut().zip(masks).for_each(|(item, mask)| for_each_marked(item, mask, visit));
        }
        (Value::Object(object), Value::Object(masks)) => {
            for (key, mask) in masks.members() {
                object.get_mut(key).into_iter().for_each(|member| for_each_marked(member, mask, visit));
            }
        }
        // Where the shapes disagree, a mark anywhere beneath covers the whole value.
        (value, mask) if is_marked(mask) => visit(value),
        _ => {}
    }
}

fn remember_marked(values: Raw, mask: Raw, vault: &mut Vault) -> Result<(), Problem> {
    if let mask @ Some(_) = marks(mask) {
        for_each_marked(&mut parse(values)?, &parse(mask)?, &mut |value| vault.remember(value));
    }
    Ok(())
}

/// An unchanged resource is not shown, but a copy of its secret may be.
pub fn remember_idle(change: &Change, vault: &mut Vault) -> Result<(), Problem> {
    if change.before_sensitive.is_none() {
        // Plans before 0.15 mark nothing.
        vault.remember_named(parse(change.before)?);
    }
    remember_marked(change.before, change.before_sensitive, vault)?;
    let after_mask = change
        .after_sensitive
        .filter(|after| change.before_sensitive.is_none_or(|before| before.get() != after.get()));
    remember_marked(change.after, after_mask, vault)
}

pub fn remember_state(module: &StateModule, vault: &mut Vault) -> Result<(), Problem> {
    for resource in module.resources.iter().flatten() {
        remember_marked(resource.values, resource.sensitive_values, vault)?;
    }
    module.child_modules.iter().flatten().try_for_each(|child| remember_state(child, vault))
}

/// A variable's value is in one section, and its `sensitive` flag in another.
pub fn remember_variables(values: Raw, declarations: Raw, vault: &mut Vault) -> Result<(), Problem> {
    let (Value::Object(values), declarations) = (parse(values)?, parse(declarations)?) else { return Ok(()) };
    let mut named = Vec::new();
    for (name, variable) in values.members() {
        let value = variable.get("value").cloned().unwrap_or_default();
        if declarations.get(name).and_then(|declaration| declaration.flag("sensitive")) == Some(true) {
            vault.remember(&value);
        }
        named.push((name.clone(), value));
    }
    vault.remember_named(Value::object(named));
    Ok(())
}

/// Provider blocks hold literal credentials, with no mask.
pub fn remember_providers(providers: &Value, vault: &mut Vault) {
    for expressions in providers.children().filter_map(|provider| provider.get("expressions")) {
        if let Value::Object(expressions) = expressions {
            let constants = expressions.members().iter().filter_map(|(name, expression)| {
                Some((name.clone(), expression.get("constant_value")?.clone()))
            });
            vault.remember_named(Value::object(constants.collect()));
        }
    }
}
