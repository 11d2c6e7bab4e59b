//! Reads what an apply runs besides its changes: actions and provisioners.

use super::masks::{self, parse};
use super::wire::{Change, Invocation, Provisioner};
use crate::input::Problem;
use crate::input::secrets::Vault;
use crate::plan::{Action, Address, Resource, Text, Value};

/// Terraform lets a provisioner with `when = destroy` refer to nothing else.
const KNOWN_AT_DESTRUCTION: &[&str] = &["self", "count", "each", "path", "terraform", "tofu"];

pub fn invocation(invocation: &Invocation, vault: &mut Vault) -> Result<Resource, Problem> {
    if invocation.address.is_empty() {
        return Err(Problem::NoAddress);
    }
    let address = Address::lenient(&invocation.address);
    let change = Change {
        after: invocation.config_values.clone(),
        after_unknown: invocation.config_unknown.clone(),
        after_sensitive: invocation.config_sensitive.clone(),
        ..Change::default()
    };
    let (_, settings) =
        masks::sides(&change, None, &mut |mark, value| vault.hide_in_resource(address.kind(), mark, value))?;
    let trigger = parse(&invocation.lifecycle_action_trigger)?;
    Ok(Resource::invocation(address, settings, trigger.text("triggering_resource_address")))
}

/// Gives the resource those provisioners of its block that its action may run.
pub fn add_provisioners(resource: &mut Resource, provisioners: &[Provisioner]) -> Result<(), Problem> {
    let mut may_run = Vec::new();
    for provisioner in provisioners {
        let expressions = parse(&provisioner.expressions)?;
        if resource.action == Action::Delete && !expressions.children().all(is_known_at_destruction) {
            continue;
        }
        let mut members = vec![("type".into(), provisioner.kind.as_str().into())];
        if let Value::Object(expressions) = expressions {
            members.extend(expressions.into_members().into_iter().map(written_form));
        }
        may_run.push(Value::object(members));
    }
    if !may_run.is_empty() {
        resource.set_provisioners(Value::List(may_run));
    }
    Ok(())
}

fn is_known_at_destruction(expression: &Value) -> bool {
    let mut references = expression.texts("references");
    references.all(|name| KNOWN_AT_DESTRUCTION.contains(&name.split(['.', '[']).next().unwrap_or(name)))
}

/// Of an argument that is not a constant, the plan holds only the names that it refers to.
fn written_form((name, expression): (Text, Value)) -> (Text, Value) {
    match expression.get("constant_value") {
        Some(constant) => (name, constant.clone()),
        None => (name, expression),
    }
}
