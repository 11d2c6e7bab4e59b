//! Writes HCL with the user's own names in it.

use crate::plan::{Resource, hcl_string};
use crate::prose::visible;

pub fn block(opening: &str, body: &str) -> String {
    let mut text = format!("{opening} {{\n");
    for line in body.lines() {
        if !line.is_empty() {
            text.push_str("  ");
            text.push_str(&visible(line));
        }
        text.push('\n');
    }
    text + "}"
}

/// Lines to add to a block. `# ...` stands for what the user already has there.
pub fn added_to(opening: &str, lines: &str) -> String {
    block(opening, &format!("# ...\n{lines}"))
}

/// Lines to add to the resource's block. `None` when that block is in someone else's module.
pub fn in_resource(resource: &Resource, body: &str) -> Option<String> {
    if !resource.editable {
        return None;
    }
    let address = &resource.address;
    let opening = format!("resource {} {}", hcl_string(address.kind()), hcl_string(address.name()));
    Some(added_to(&opening, body))
}

/// Both addresses are HCL source.
pub fn moved(from: &str, to: &str) -> String {
    block("moved", &format!("from = {from}\nto   = {to}"))
}
