//! What a plan's configuration says of the modules in which a resource lies.

use super::commands::add_provisioners;
use super::defaults;
use super::wire::{Block, Module, ModuleCall};
use crate::checks;
use crate::groups::Map;
use crate::input::Problem;
use crate::plan::{Action, Address, PublishedModule, Resource, Value};

pub struct Modules<'a, 'json> {
    root: Option<&'a Module<'json>>,
    /// By the names of the calls on the way, because thousands of resources may share one.
    known: Map<String, (Home, Blocks<'a, 'json>)>,
}

/// Each by its address, with its expressions once they have been read.
type Blocks<'a, 'json> = Map<&'a str, (&'a Block<'json>, Option<Value>)>;

/// Whose files a resource's block is in.
#[derive(Clone)]
enum Home {
    Own,
    Published(PublishedModule),
    Other,
}

impl<'a, 'json> Modules<'a, 'json> {
    pub fn new(root: Option<&'a Module<'json>>) -> Self {
        Self { root, known: Map::default() }
    }

    pub fn describe(&mut self, resource: &mut Resource) -> Result<(), Problem> {
        let names: Vec<&str> = resource.address.module_names().collect();
        let look_up = |_: &_| (home(&names, self.root), blocks(&names, self.root));
        let (home, blocks) = self.known.get_or_insert_with(names.join("."), look_up);
        match home {
            Home::Own => resource.editable = true,
            Home::Published(module) => resource.published_module = Some(module.clone()),
            Home::Other => {}
        }
        resource.removed_module_depth = removed_depth(&resource.address, self.root);
        let address = &resource.address;
        let block = &address.without_key()[address.as_str().len() - address.local().len()..];
        let Some((block, expressions)) = blocks.get_mut(block) else {
            return add_provisioners(resource, &[]);
        };
        if resource.action == Action::Create {
            let read = || Value::from_json(block.expressions.json()).unwrap_or_default();
            resource.defaults = defaults::of(&resource.after, expressions.get_or_insert_with(read));
        }
        add_provisioners(resource, &block.provisioners)
    }
}

fn blocks<'a, 'json>(names: &[&str], root: Option<&'a Module<'json>>) -> Blocks<'a, 'json> {
    let mut module = root;
    for &name in names {
        module = module.and_then(|module| module.module_calls.get(name)?.module.as_ref());
    }
    let mut by_block = Map::default();
    for block in module.into_iter().flat_map(|module| &module.resources) {
        by_block.insert(block.address.as_str(), (block, None));
    }
    by_block
}

/// The user's own files end at the first call that is not to a local path.
fn home(names: &[&str], root: Option<&Module>) -> Home {
    let mut module = root;
    for (depth, &name) in names.iter().enumerate() {
        let Some(call) = module.and_then(|module| module.module_calls.get(name)) else {
            return Home::Other;
        };
        let Some(source) = &call.source else { return Home::Other };
        let is_local = source.starts_with("./") || source.starts_with("../");
        // A source can hold a token, so only what the rules make of it is kept.
        let remote_source = (!is_local).then_some(source.as_str());
        if let Some(published) = checks::recognise_module(remote_source, &variable_names(call), depth) {
            return Home::Published(published);
        }
        if !is_local {
            return Home::Other;
        }
        module = call.module.as_ref();
    }
    Home::Own
}

fn variable_names(call: &ModuleCall) -> Vec<String> {
    let variables = call.module.as_ref().and_then(|module| Value::from_json(module.variables.json()));
    variables.unwrap_or_default().members().iter().map(|(name, _)| name.to_string()).collect()
}

/// `None` if every module on the way is still called, or if the plan holds no configuration.
fn removed_depth(address: &Address, root: Option<&Module>) -> Option<u8> {
    let mut module = root?;
    for (depth, name) in address.module_names().enumerate() {
        match module.module_calls.get(name) {
            Some(call) => module = call.module.as_ref()?,
            None => return depth.try_into().ok(),
        }
    }
    None
}
