//! The comments of Atlantis, as Markdown or as copied from the page that shows them.

use super::draft::{Awaited, Draft, Stage};
use crate::groups::Distinct;

/// What one comment says about its projects.
pub struct Comment {
    /// The position of its first draft.
    pub start: usize,
    /// Atlantis heads the projects of an apply or a policy check as it does those of a plan.
    is_of_plans: bool,
    projects: usize,
    /// How many projects have no changes, by the closing summary. They may have no section.
    unchanged: usize,
}

impl Comment {
    /// Reads `Ran Plan for 3 projects:` or ``Ran Plan for dir: `network` workspace: `default` ``.
    pub fn opened_by(line: &str) -> Option<Self> {
        let (command, subject) = line.strip_prefix("Ran ")?.split_once(" for ")?;
        let projects = match subject.split_once(" projects") {
            Some((count, _)) => count.parse().ok()?,
            None => usize::from(project_name(subject).is_some()),
        };
        (projects > 0).then_some(Self { start: 0, is_of_plans: command == "Plan", projects, unchanged: 0 })
    }

    /// Reads `2 projects, 1 with changes, 1 with no changes, 0 failed`.
    pub fn note_summary(&mut self, line: &str) {
        let count = line.split(", ").find_map(|part| part.strip_suffix(" with no changes")?.parse().ok());
        self.unchanged = count.unwrap_or(self.unchanged);
    }

    /// Leaves one draft for each project, so that a project that is missing shows as cut.
    pub fn close(self, drafts: &mut Vec<Draft>) {
        if !self.is_of_plans {
            return;
        }
        // A project is named twice, in the opening list and above its plan.
        let mut own = drafts.split_off(self.start.min(drafts.len()));
        let mut named: Distinct<String> = own.iter().filter(|it| !it.is_blank()).map(Draft::name).collect();
        own.retain(|draft| !draft.is_blank() || named.insert(draft.name()));

        let shown_unchanged = own.iter().filter(|it| it.stage == Stage::Ended && it.totals.is_none()).count();
        let hidden = self.unchanged.saturating_sub(shown_unchanged);
        let unnamed = self.projects.saturating_sub(own.len());
        let blank = own.iter().filter(|draft| draft.is_blank()).count();
        if unnamed.saturating_add(blank) <= hidden {
            for draft in own.iter_mut().filter(|draft| draft.is_blank()) {
                draft.stage = Stage::Ended;
                draft.says_no_changes = true;
            }
        } else if unnamed > 0 {
            own.push(Draft::awaiting(Awaited::Plan));
        }
        drafts.append(&mut own);
    }
}

/// The draft that a line such as ``### 1. project: `a` dir: `network` workspace: `default` `` opens.
pub fn project(line: &str, comment: Option<&Comment>) -> Option<Draft> {
    let fields = match line.strip_prefix("Ran ") {
        Some(rest) => rest.split_once(" for ")?.1,
        None if comment.is_some() || line.starts_with("### ") => {
            line.trim_start_matches(|c: char| c.is_ascii_digit() || "#. ".contains(c))
        }
        None => return None,
    };
    let name = project_name(fields)?;
    let is_of_plans = comment.is_none_or(|comment| comment.is_of_plans);
    let mut draft = Draft::awaiting(if is_of_plans { Awaited::Plan } else { Awaited::Nothing });
    draft.plan.name = name;
    Some(draft)
}

fn project_name(fields: &str) -> Option<String> {
    let (fields, workspace) = fields.rsplit_once(" workspace: ")?;
    let (project, directory) = fields.split_once("dir: ")?;
    let [workspace, directory] = [workspace, directory].map(|field| field.trim_matches(['`', ' ']));
    Some(match project.strip_prefix("project: ") {
        Some(project) => project.trim_matches(['`', ' ']).into(),
        None if !project.is_empty() => return None,
        None if workspace == "default" => directory.into(),
        None => format!("{directory} ({workspace})"),
    })
}
