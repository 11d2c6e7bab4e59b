//! The inputs of one run. They are masked together, so that a secret that one input marks is also
//! masked where another repeats it.

use super::file::Read;
use super::folder::{self, PlanNames, Workspace};
use super::opening::{self, File, Origin, State};
use super::part::{Content, Unit};
use super::secrets::Vault;
use super::team::Team;
use super::{Live, Part, Problem, forms, snapshot};
use crate::catalog::team::TeamRules;
use crate::gate::accept::Acceptance;
use crate::groups::Map;
use crate::pack::Pack;
use crate::plan::{Plan, Value};
use crate::report::Unread;
use crate::snapshot::Snapshot;

/// Takes one input's bytes at a time. It keeps only those of a snapshot that another file may complete.
#[derive(Default)]
pub struct Batch {
    vault: Vault,
    files: Vec<File>,
    accepted: Vec<Acceptance>,
    team: Team,
    /// Where each input starts among the files, since an archive gives several.
    starts: Vec<usize>,
    /// The names of snapshots to leave out, each with the position of the first file to which that applies.
    removals: Vec<(String, usize)>,
}

/// The plans of a run, and what became of each file.
#[derive(Default)]
pub struct Finished {
    pub pack: Pack,
    /// For each of the pack's plans, the name of the file that it came from.
    pub sources: Vec<String>,
    /// Files in folders that are other forms of those plans.
    pub repeats: Vec<String>,
    /// Files in folders that are something else. Those that had to be opened come first.
    pub skipped: Vec<String>,
    /// How many rules of a team were applied.
    pub team_rules: usize,
    /// For what comes in while one of the plans is applied. A link or a saved report gives none.
    pub live: Option<Live>,
}

impl Batch {
    /// Adds a file that the user named. If it holds no plan, the pack lists it as unread.
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        if self.team.take(name, bytes) {
            return;
        }
        self.starts.push(self.files.len());
        opening::open(name, bytes, Origin::Named, &mut self.files, &mut self.vault);
    }

    /// Adds a file that was found in a folder and passed [`super::folder::is_worth_opening`]. Its path has
    /// forward slashes, and names it in the report.
    pub fn add_found(&mut self, path: &str, bytes: &[u8]) {
        self.starts.push(self.files.len());
        opening::open(path, bytes, Origin::Found, &mut self.files, &mut self.vault);
    }

    /// Counts a file of a folder that was not worth opening. [`Self::end_folder`] is not told of it.
    pub fn skip(&mut self, path: &str) {
        self.files.push(File::new(path, Origin::Found, State::Unopened));
    }

    /// Adds acceptances, whose reasons may quote a secret. They come first in the pack.
    pub fn accept(&mut self, acceptances: Vec<Acceptance>) {
        self.accepted.extend(acceptances);
    }

    /// Call this before the first input.
    pub fn use_rules(&mut self, rules: TeamRules) {
        self.team.rules = rules;
    }

    /// Lists an input whose bytes could not be had as unread.
    pub fn refuse(&mut self, name: &str, message: impl ToString) {
        self.starts.push(self.files.len());
        self.files.push(File::new(name, Origin::Named, State::Refused(message.to_string())));
    }

    /// Leaves out the snapshots of this name in the inputs that follow.
    pub fn remove_snapshot(&mut self, name: &str) {
        self.removals.push((name.into(), self.files.len()));
    }

    /// Call this after the last file of a folder, or of an empty one. A folder that gave nothing is
    /// listed as unread, so that it cannot vanish beside another input.
    pub fn end_folder(&mut self, name: &str, files_added: usize) {
        let start = self.starts.get(self.starts.len().saturating_sub(files_added));
        if start.is_none_or(|&start| self.files[start..].iter().all(File::is_something_else)) {
            self.refuse(name, Problem::EmptyFolder);
        }
    }

    /// Whether the inputs only add rules, or add or remove cluster snapshots, sound or not, and so need a plan from
    /// elsewhere.
    pub fn needs_a_plan(&self) -> bool {
        (self.has_a_snapshot() || !self.removals.is_empty() || self.team.is_among_inputs)
            && self.files.iter().all(|file| file.is_snapshot() || file.is_something_else())
    }

    pub fn has_a_snapshot(&self) -> bool {
        self.files.iter().any(File::is_snapshot)
    }

    /// The inputs so far that could not be read.
    pub fn refusals(&self) -> Vec<Unread> {
        let mut refusals = self.team.refusals.clone();
        for File { name, state, .. } in self.files.iter().filter(|file| !file.seems_unrelated) {
            if let State::Refused(message) | State::BadSnapshot(message) = state {
                refusals.push(Unread { name: name.clone(), message: message.clone() });
            }
        }
        refusals
    }

    pub fn finish(self) -> Pack {
        self.finish_with_files().pack
    }

    /// Merges the forms of each plan, names the plans and masks their secrets.
    pub fn finish_with_files(mut self) -> Finished {
        self.skip_unrelated();
        self.apply_removals();
        self.join_snapshots();
        self.pair_applies();
        self.merge_workspaces();
        self.excuse_converted();
        // A link or a saved report was masked when it was made. Only other input can add a secret.
        let is_unmasked =
            |file: &File| matches!(file.state, State::Read(Read::Parts(_)) | State::Snapshot(_));
        let needs_masking = self.files.iter().any(is_unmasked);

        // A saved report's gate was set for its own plans, and says nothing of others beside them.
        let may_hold_plans = |file: &&File| !file.is_something_else() && !file.is_snapshot();
        let is_alone = self.files.iter().filter(may_hold_plans).count() == 1;

        let mut finished = Finished::default();
        let mut unopened = Vec::new();
        let mut are_stored = Vec::new();
        for File { name, state, .. } in self.files {
            let is_stored = matches!(state, State::Read(Read::Stored(_)));
            let pack = &mut finished.pack;
            match state {
                State::Read(Read::Parts(parts)) => add_parts(pack, &name, parts),
                State::Read(Read::Stored(mut stored)) => {
                    if needs_masking {
                        for plan in &mut stored.plans {
                            renumber_secrets(plan, &mut self.vault);
                        }
                    }
                    if is_alone {
                        pack.gate = stored.gate.take();
                    }
                    pack.add(&name, Ok::<_, Problem>(*stored));
                }
                State::Snapshot(piece) => match piece.map(|piece| piece.alone) {
                    Some(Ok(snapshot)) => pack.snapshots.push(Snapshot { name: name.clone(), ..*snapshot }),
                    Some(Err(error)) => pack.add(&name, Err(error)),
                    None => {}
                },
                State::Refused(message) | State::BadSnapshot(message) => pack.add(&name, Err(message)),
                State::NeedsConverting(problem, _) => pack.add(&name, Err(problem)),
                State::Repeat => finished.repeats.push(name.clone()),
                State::Skipped => finished.skipped.push(name.clone()),
                State::Unopened => unopened.push(name.clone()),
            }
            are_stored.resize(finished.pack.plans.len(), is_stored);
            finished.sources.resize(finished.pack.plans.len(), name);
        }
        finished.pack.accepted.splice(0..0, self.accepted);
        finished.skipped.append(&mut unopened);
        finished.pack.skipped = finished.pack.skipped.saturating_add(finished.skipped.len() as u32);
        if needs_masking {
            finished.live = Some(Live(self.vault.redact(&mut finished.pack)));
        } else {
            self.vault.redact_acceptances(&mut finished.pack.accepted);
        }
        snapshot::settle(&mut finished.pack);
        finished.team_rules = self.team.rules.rules().count();
        self.team.apply(&mut finished.pack, &are_stored);
        finished
    }

    fn skip_unrelated(&mut self) {
        let mut plan_names = PlanNames::default();
        for file in self.files.iter().filter(|file| !file.seems_unrelated && plans_in(file).next().is_some())
        {
            plan_names.add(&file.name);
        }
        for file in &mut self.files {
            if std::mem::take(&mut file.seems_unrelated) && !plan_names.fit(&file.name) {
                file.state = State::Skipped;
            }
        }
    }

    fn apply_removals(&mut self) {
        for (name, start) in &self.removals {
            for file in &mut self.files[*start..] {
                if let State::Read(Read::Stored(stored)) = &mut file.state {
                    stored.snapshots.retain(|snapshot| snapshot.name != *name);
                } else if file.is_snapshot() && file.name == *name {
                    file.state = State::Snapshot(None);
                }
            }
        }
    }

    fn join_snapshots(&mut self) {
        let mut pieces = Vec::new();
        for file in &mut self.files {
            if let State::Snapshot(piece) = &mut file.state {
                pieces.push((file.name.as_str(), piece));
            }
        }
        snapshot::join(&mut pieces);
    }

    /// Puts the log of an apply that the user named into the workspace of its plan: the only one that was
    /// named, or else the only one that is named like it.
    fn pair_applies(&mut self) {
        let named = self.files.iter().enumerate().filter(|(_, file)| file.workspace.is_none());
        let (mut plans, mut applies) = (Map::<_, Vec<usize>>::default(), Vec::new());
        for (index, file) in named {
            if plans_in(file).next().is_some() {
                plans.get_or_default(folder::workspace(&file.name)).push(index);
            } else if matches!(file.state, State::Read(Read::Parts(_))) {
                applies.push(index);
            }
        }
        for apply in applies {
            let own = folder::workspace(&self.files[apply].name);
            let candidates = if plans.len() == 1 {
                plans.iter().next()
            } else {
                plans.get(&own).map(|indexes| (&own, indexes))
            };
            if let Some((workspace, indexes)) = candidates
                && let [plan] = indexes[..]
            {
                self.files[plan].workspace = Some(workspace.clone());
                self.files[apply].workspace = Some(workspace.clone());
            }
        }
    }

    /// Lets the files of each workspace in a folder give their plan once.
    fn merge_workspaces(&mut self) {
        let mut workspaces: Map<Workspace, Vec<Part>> = Map::default();
        for file in &mut self.files {
            if let (Some(workspace), State::Read(Read::Parts(parts))) = (&file.workspace, &mut file.state) {
                workspaces.get_or_default(workspace.clone()).append(parts);
                file.state = State::Repeat;
            }
        }
        for part in
            workspaces.into_sorted().into_iter().flat_map(|(_, parts)| forms::merge_in_workspace(parts))
        {
            match &mut self.files[part.file].state {
                State::Read(Read::Parts(parts)) => parts.push(part),
                state => *state = State::Read(Read::Parts(vec![part])),
            }
        }
    }

    /// A binary plan needs no error when a readable plan that was made from it lies beside it.
    fn excuse_converted(&mut self) {
        let mut by_folder: Map<&str, Vec<(&Workspace, &Plan)>> = Map::default();
        for file in &self.files {
            if let Some(workspace) = &file.workspace {
                by_folder
                    .get_or_default(&workspace.folder)
                    .extend(plans_in(file).map(|plan| (workspace, plan)));
            }
        }
        let mut converted = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let (Some(own), State::NeedsConverting(problem, outline)) = (&file.workspace, &file.state) else {
                continue;
            };
            let is_made_from_it = |(workspace, plan): &(&Workspace, &Plan)| match outline {
                // A bare `tfplan` may have been converted under any name.
                Some(outline) => (*workspace == own || own.name.is_empty()) && outline.is_of(plan),
                // Of an encrypted or remote plan, only the name can be compared.
                None => *workspace == own && problem.needs_converting(),
            };
            if by_folder.get(own.folder.as_str()).is_some_and(|plans| plans.iter().any(is_made_from_it)) {
                converted.push(index);
            }
        }
        for index in converted {
            self.files[index].state = State::Repeat;
        }
    }
}

fn plans_in(file: &File) -> impl Iterator<Item = &Plan> {
    let parts = match &file.state {
        State::Read(Read::Parts(parts)) => parts.as_slice(),
        _ => &[],
    };
    parts.iter().filter_map(|part| match &part.content {
        Content::Plan(plan, _) => Some(&**plan),
        _ => None,
    })
}

/// A plan is named after its file, with its unit or a number when the file holds several.
fn add_parts(pack: &mut Pack, file: &str, parts: Vec<Part>) {
    let is_alone = parts.len() == 1;
    let mut plans_so_far = 0;
    for Part { unit: Unit { name: unit, .. }, content, .. } in parts {
        let name = if is_alone || unit.is_empty() { file.into() } else { format!("{file}: {unit}") };
        match content.into_plan() {
            Ok(plan) => {
                plans_so_far += 1;
                let name =
                    if is_alone || !unit.is_empty() { name } else { format!("{file} #{plans_so_far}") };
                pack.plans.push(Plan { name, ..plan });
            }
            Err(problem) => pack.errors.push(Unread { name, message: problem.to_string() }),
        }
    }
}

/// A stored plan numbered its secrets in another run, and those numbers mean other secrets here.
fn renumber_secrets(plan: &mut Plan, vault: &mut Vault) {
    let mut pending: Vec<&mut Value> = Vec::new();
    for resource in plan.resources.iter_mut().chain(&mut plan.drift) {
        pending.extend([&mut resource.before, &mut resource.after]);
    }
    for output in &mut plan.outputs {
        pending.extend([&mut output.before, &mut output.after]);
    }
    let mut renumbered: Map<u32, Value> = Map::default();
    while let Some(value) = pending.pop() {
        match value {
            Value::Secret(old) => *value = renumbered.get_or_insert_with(*old, |_| vault.unseen()).clone(),
            _ => pending.extend(value.children_mut()),
        }
    }
}
