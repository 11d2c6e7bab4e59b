//! Chooses among the files of a folder or an archive, which may also hold configuration, state, and one
//! plan in several forms. The command line, the page and the element all ask here.
//!
//! Paths have forward slashes.

mod evidence;
mod name;

pub(super) use evidence::{Evidence, was_meant_as_a_snapshot};
use name::Name;

use crate::groups::Distinct;

/// Tools keep other projects' files in these, with plans among their tests.
const FOREIGN_FOLDERS: &str = ".git .hg .svn .terraform .terraform.d .external_modules .venv .idea .vscode node_modules __MACOSX __pycache__";
/// Prose in these quotes plans and errors.
const MANUAL_FOLDERS: &str = "doc docs documentation .github .gitlab .changes .changelog";
/// Terragrunt runs Terraform in a copy of the module, so a relative `-out` lands in here.
const TERRAGRUNT_CACHE: &str = ".terragrunt-cache";

/// Whether a word is one of those that spaces separate in `list`.
fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Files with the same workspace may be forms of one plan.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Workspace {
    pub folder: String,
    /// The words of the file's name that do not tell its form, joined by `-`. It is `prod` for
    /// `prod.tfplan` and for `plan-prod.json`, and empty for `plan.json`.
    pub name: String,
}

pub fn workspace(path: &str) -> Workspace {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let outside_cache: Vec<&str> = folder.split('/').take_while(|name| *name != TERRAGRUNT_CACHE).collect();
    Workspace { folder: outside_cache.join("/"), name: Name::of(path).workspace() }
}

/// Whether a folder can hold a file that is worth opening. The path is relative to the chosen folder.
pub fn is_worth_entering(relative_path: &str) -> bool {
    !relative_path.split('/').any(|name| is_among(name, FOREIGN_FOLDERS) || name.ends_with(".dist-info"))
}

/// False only if its path shows a file to be something else. The path is relative to the chosen folder.
pub fn is_worth_opening(relative_path: &str) -> bool {
    let name = Name::of(relative_path);
    let lies_in = |folders| relative_path.split('/').any(|folder| is_among(folder, folders));
    if !is_worth_entering(relative_path) || name.is_of_something_else() {
        return false;
    }
    if lies_in(TERRAGRUNT_CACHE) {
        return name.promises_a_plan();
    }
    !(name.is_prose() && lies_in(MANUAL_FOLDERS))
}

pub(super) fn is_for_an_environment(path: &str) -> bool {
    Name::of(path).is_for_an_environment()
}

pub(super) fn is_called_plan(path: &str) -> bool {
    Name::of(path).is_called_plan()
}

/// How the plans of a run are named. A file that is named like them was meant to be one.
#[derive(Default)]
pub(super) struct PlanNames {
    file_names: Distinct<Name>,
    /// The folders and extensions of those that are named for their workspace.
    series: Distinct<(String, String)>,
}

impl PlanNames {
    pub fn add(&mut self, path: &str) {
        let (name, workspace) = (Name::of(path), workspace(path));
        if !workspace.name.is_empty() && !name.is_called_plan() {
            self.series.insert((workspace.folder, name.extension().into()));
        }
        self.file_names.insert(name);
    }

    pub fn fit(&self, path: &str) -> bool {
        let name = Name::of(path);
        self.series.contains(&(workspace(path).folder, name.extension().into()))
            || self.file_names.contains(&name)
    }
}
