//! Reads Terraform's configuration, to tell where each change is written and which modules are roots.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::files;
use hcl_edit::Span;
use hcl_edit::structure::Block;
use nodequake::internal::analysis::PlanResult;
use nodequake::internal::gate::tidy;
use nodequake::internal::plan::Address;
use nodequake::report::Source;

/// The blocks of one folder.
#[derive(Default)]
pub struct Module {
    /// By address.
    places: HashMap<String, Source>,
    /// Terraform refuses a folder that has a block twice, so no plan was made of this one.
    has_repeats: bool,
    /// The folder of each call of a local module, by its name.
    pub calls: HashMap<String, PathBuf>,
    pub has_backend: bool,
}

impl Module {
    /// A file that cannot be read or parsed is left out.
    pub fn read(folder: &Path) -> Self {
        let mut module = Self::default();
        for path in files_of(folder) {
            let name = tidy(&files::name(&path));
            let Ok(text) = std::fs::read_to_string(&path) else { continue };
            let text = text.trim_start_matches('\u{feff}');
            let Ok(body) = hcl_edit::parser::parse_body(text) else { continue };
            let is_override = path
                .file_stem()
                .is_some_and(|stem| stem == "override" || stem.to_string_lossy().ends_with("_override"));
            let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
            for block in body.blocks().filter(|_| !is_override) {
                let start = block.ident.span().map_or(0, |span| span.start);
                let mut source = Source::default();
                source.file = name.clone();
                source.line = 1 + line_ends.partition_point(|&end| end < start);
                module.add(block, source, folder);
            }
        }
        module
    }

    fn add(&mut self, block: &Block, source: Source, folder: &Path) {
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        let address = match (block.ident.as_str(), labels.as_slice()) {
            ("resource", [kind, name]) => format!("{kind}.{name}"),
            ("data", [kind, name]) => format!("data.{kind}.{name}"),
            ("module", [name]) => {
                let from = block.body.get_attribute("source").and_then(|it| it.value.as_str());
                if let Some(path) = from.filter(|path| path.starts_with("./") || path.starts_with("../")) {
                    self.calls.insert((*name).into(), folder.join(path));
                }
                format!("module.{name}")
            }
            ("terraform", []) => {
                self.has_backend |= block.body.has_blocks("backend") || block.body.has_blocks("cloud");
                return;
            }
            _ => return,
        };
        self.has_repeats |= self.places.insert(address, source).is_some();
    }

    fn place(&self, address: &str) -> Option<Source> {
        self.places.get(address).filter(|_| !self.has_repeats).cloned()
    }
}

/// Each folder is read once.
#[derive(Default)]
pub struct Modules(HashMap<PathBuf, Module>);

impl Modules {
    pub fn locate_changes(&mut self, plan: &mut PlanResult, root: &Path) {
        if is_module(root) {
            for resource in &mut plan.resources {
                resource.source = self.locate(&Address::lenient(&resource.address), root);
            }
        }
    }

    /// The resource's own block, or else the last module call on the way that is in the user's files.
    fn locate(&mut self, address: &Address, root: &Path) -> Option<Source> {
        let (mut folder, mut call) = (root.to_owned(), None);
        for name in address.module_names() {
            let module = self.at(&folder);
            call = module.place(&format!("module.{name}")).or(call);
            let Some(next) = module.calls.get(name) else { return call };
            folder = next.clone();
        }
        let mode = if address.is_data() { "data." } else { "" };
        self.at(&folder).place(&format!("{mode}{}.{}", address.kind(), address.name())).or(call)
    }

    fn at(&mut self, folder: &Path) -> &Module {
        self.0.entry(folder.into()).or_insert_with(|| Module::read(folder))
    }
}

/// The folder in which a plan was made: its own if that holds configuration, and else the working folder.
pub fn folder_of(plan: &Path) -> &Path {
    let has_configuration = |folder: &&Path| is_module(folder) || is_for_terragrunt(folder);
    plan.parent()
        .filter(|folder| *folder != Path::new(""))
        .filter(has_configuration)
        .unwrap_or(Path::new("."))
}

pub fn is_module(folder: &Path) -> bool {
    !files_of(folder).is_empty()
}

pub fn is_for_terragrunt(folder: &Path) -> bool {
    folder.join("terragrunt.hcl").is_file()
}

pub fn is_for_opentofu(folder: &Path) -> bool {
    let locks = std::fs::read_to_string(folder.join(".terraform.lock.hcl")).unwrap_or_default();
    locks.contains("\"tofu init\"") || files_of(folder).iter().any(|path| has_extension(path, "tofu"))
}

fn files_of(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| (has_extension(path, "tf") || has_extension(path, "tofu")) && path.is_file())
        .collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}
