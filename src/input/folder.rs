//! Chooses among the files of a folder, which may also hold configuration, state, and one plan in
//! several forms. The command line, the page and the element all ask here.
//!
//! Paths have forward slashes.

use super::Problem;

/// Tools keep other projects' files in these, with plans among their tests.
const FOREIGN_FOLDERS: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    ".terraform",
    ".terraform.d",
    ".external_modules",
    ".venv",
    ".idea",
    ".vscode",
    "node_modules",
    "__MACOSX",
];
/// Terragrunt runs Terraform in a copy of the module, so a relative `-out` lands in here.
const TERRAGRUNT_CACHE: &str = ".terragrunt-cache";

const TEXT_EXTENSIONS: &[&str] = &["json", "jsonl", "ndjson", "txt", "log", "out"];
const BINARY_EXTENSIONS: &[&str] = &["tfplan", "plan"];
/// A file that ends in one of these is no plan, whatever else its name says.
const OTHER_EXTENSIONS: &[&str] = &["tf", "tofu", "tfvars", "tfstate", "backup", "hcl", "html"];
/// Before `.json`, these mark configuration that is written as JSON.
const CONFIGURATION_EXTENSIONS: &[&str] = &["tf", "tofu", "tfvars", "tftest", "tfstate"];
/// Words in a file's name that tell its form, and not its workspace.
const FORM_WORDS: &[&str] = &[
    "plan",
    "tfplan",
    "planfile",
    "terraform",
    "tf",
    "tofu",
    "apply",
    "show",
    "output",
    "ansi",
    "console",
    "stream",
    "bin",
    "binary",
    "cache",
    "md",
];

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
    let name = Name::of(path);
    let is_telling = |word: &&str| !FORM_WORDS.contains(word) && !TEXT_EXTENSIONS.contains(word);
    let words: Vec<&str> = name.words().filter(is_telling).collect();
    Workspace { folder: outside_cache.join("/"), name: words.join("-") }
}

/// Whether a folder can hold a file that is worth opening. The path is relative to the chosen folder.
pub fn is_worth_entering(relative_path: &str) -> bool {
    !relative_path.split('/').any(|name| FOREIGN_FOLDERS.contains(&name))
}

/// Whether a file may be a plan, so that its content must decide. The path is relative to the
/// chosen folder.
pub fn is_worth_opening(relative_path: &str) -> bool {
    let name = Name::of(relative_path);
    // macOS writes a `._NAME` beside each file on a foreign disk.
    if !is_worth_entering(relative_path) || name.ends_in(OTHER_EXTENSIONS) || name.0.starts_with("._") {
        return false;
    }
    if relative_path.split('/').any(|folder| folder == TERRAGRUNT_CACHE) {
        return name.is_called_plan() && name.ends_in(&["json", "txt", "log"]);
    }
    name.is_called_plan() || (name.ends_in(TEXT_EXTENSIONS) && !name.0.starts_with('.'))
}

/// Only a file that is plainly something else, and is not named as a plan, may be skipped.
pub(super) fn may_skip(path: &str, problem: &Problem) -> bool {
    let name = Name::of(path);
    if name.promises_a_plan() {
        return false;
    }
    match problem {
        Problem::State | Problem::OtherJson | Problem::NotAPlan => true,
        Problem::ShownState => name.0.contains("state"),
        // A failed run leaves its output empty, and a good one its standard error.
        Problem::Empty => name.words().any(|word| matches!(word, "stderr" | "err" | "error" | "errors")),
        _ => false,
    }
}

/// The last part of a path, in lower case.
struct Name(String);

impl Name {
    fn of(path: &str) -> Self {
        Self(path.rsplit('/').next().unwrap_or(path).to_lowercase())
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    }

    fn ends_in(&self, extensions: &[&str]) -> bool {
        self.0.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    }

    fn is_called_plan(&self) -> bool {
        self.words().any(|word| word.ends_with("plan") || word == "planfile")
    }

    /// True for `plan.json` and `tfplan`, but not for `plan.sh` or `plan.tfvars.json`.
    fn promises_a_plan(&self) -> bool {
        let stem = self.0.strip_suffix(".json");
        if stem.is_some_and(|stem| Self(stem.into()).ends_in(CONFIGURATION_EXTENSIONS)) {
            return false;
        }
        let has_plan_ending = self.ends_in(TEXT_EXTENSIONS) || self.ends_in(BINARY_EXTENSIONS);
        self.is_called_plan() && (has_plan_ending || !self.0.contains('.'))
    }
}
