//! Gathers the secrets from the sections of a plan that are never shown, since their copies may be.

use super::masks::{has_marks, parse, visit_marked};
use super::wire::{Change, Module, StateModule};
use crate::fields::Raw;
use crate::groups::Distinct;
use crate::input::Problem;
use crate::input::secrets::{Mark, Vault};
use crate::plan::{Text, Value};

fn remember_marked(values: &Raw, mask: &Raw, vault: &mut Vault) -> Result<(), Problem> {
    if has_marks(mask) {
        visit_marked(&mut parse(values)?, &parse(mask)?, &mut |mark, value| vault.remember(mark, value));
    }
    Ok(())
}

/// Gathers the secrets of a resource that does not change.
pub fn remember_idle(change: &Change, vault: &mut Vault) -> Result<(), Problem> {
    if vault.may_find_named_in(change.before.json()) {
        vault.remember_named(parse(&change.before)?);
    }
    remember_marked(&change.before, &change.before_sensitive, vault)?;
    if change.before_sensitive != change.after_sensitive {
        remember_marked(&change.after, &change.after_sensitive, vault)?;
    }
    Ok(())
}

pub fn remember_state(module: &StateModule, vault: &mut Vault) -> Result<(), Problem> {
    for resource in &module.resources {
        remember_marked(&resource.values, &resource.sensitive_values, vault)?;
    }
    for child in &module.child_modules {
        remember_state(child, vault)?;
    }
    Ok(())
}

/// A variable's value is in one section, and its `sensitive` flag in another.
pub fn remember_variables(values: &Raw, root: Option<&Module>, vault: &mut Vault) -> Result<(), Problem> {
    let sensitive = match root {
        Some(root) => remember_module(root, vault)?,
        None => Distinct::default(),
    };
    for (name, variable) in parse(values)?.members() {
        remember_variable(name, variable.get("value"), &sensitive, vault);
    }
    Ok(())
}

/// Gathers the defaults of a module's variables and the constants that it gives to other modules.
/// Returns its variables that are sensitive, or that it passes on to a sensitive one.
fn remember_module(module: &Module, vault: &mut Vault) -> Result<Distinct<Text>, Problem> {
    let mut sensitive = Distinct::default();
    for (_, call) in module.module_calls.sorted() {
        let Some(child) = &call.module else { continue };
        let sensitive_in_child = remember_module(child, vault)?;
        for (name, expression) in parse(&call.expressions)?.members() {
            remember_variable(name, expression.get("constant_value"), &sensitive_in_child, vault);
            if sensitive_in_child.contains(name) {
                sensitive.extend(only_variable_in(expression));
            }
        }
    }
    for (name, declaration) in parse(&module.variables)?.members() {
        if declaration.flag("sensitive") == Some(true) {
            sensitive.insert(name.clone());
        }
        remember_variable(name, declaration.get("default"), &sensitive, vault);
    }
    Ok(sensitive)
}

/// The variable that an expression refers to, if it refers to nothing else.
fn only_variable_in(expression: &Value) -> Option<Text> {
    let [reference] = expression.list("references")? else { return None };
    reference.as_str()?.strip_prefix("var.").map(Text::from)
}

fn remember_variable(name: &Text, value: Option<&Value>, sensitive: &Distinct<Text>, vault: &mut Vault) {
    let Some(value) = value else { return };
    if sensitive.contains(name) {
        vault.remember(Mark::named(name), value);
    } else {
        vault.remember_named(Value::object(vec![(name.clone(), value.clone())]));
    }
}

/// Provider blocks hold literal credentials, with no mask.
pub fn remember_providers(providers: &Value, vault: &mut Vault) {
    for expressions in providers.children().filter_map(|provider| provider.get("expressions")) {
        vault.remember_named(constants(expressions));
    }
}

/// A block of the configuration, with each expression replaced by its constant value.
fn constants(expressions: &Value) -> Value {
    match expressions {
        Value::List(blocks) => Value::List(blocks.iter().map(constants).collect()),
        Value::Object(object) => match object.get("constant_value") {
            Some(constant) => constant.clone(),
            None => Value::object(
                object.members().iter().map(|(name, inner)| (name.clone(), constants(inner))).collect(),
            ),
        },
        _ => Value::Null,
    }
}
