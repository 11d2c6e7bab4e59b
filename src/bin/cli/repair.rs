//! `repair-state`: pairs plans with states, writes the copies, and says what to run next.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use nodequake::internal::input::{self, Batch};
use nodequake::internal::prose::{count, list, visible};
use nodequake::internal::repair::{Decision, Repair, Repaired, Scope, is_state};

use crate::args::RepairState;
use crate::files::about;
use crate::progress::Progress;
use crate::reader::Reader;
use crate::{Exit, Outcome, files, folder, output};

/// Words in a state's file name that do not identify its workspace.
const STATE_WORDS: &[&str] = &["tfstate", "state", "before"];

const ADVICE: &str =
    "Pause other runs until the push, and keep the pulled state as the backup; states hold secrets.
Read the new plan: differences that the replacement hid come back as updates.
To undo the push, run `terraform state push -force` with the backup.
With OpenTofu, run `tofu` in place of `terraform`.\n";

pub fn run(args: &RepairState) -> Outcome {
    if args.output == Path::new("-") {
        return Err(
            "A state holds secrets, so it is not written to standard output. Give `-o` a path.".into()
        );
    }
    match (args.plan.is_dir(), args.state.is_dir()) {
        (false, false) => repair_file(args),
        (true, true) => repair_folder(args),
        _ => Err("`--plan` and `--state` must both be files, or both be folders.".into()),
    }
}

fn read_plan(path: &Path, args: &RepairState) -> Outcome<Repair> {
    let scope = if args.without_pools { Scope::WithoutPools } else { Scope::Pools };
    let bytes = Reader::default().read(path, &[]).map_err(|message| about(path, message))?;
    Repair::from_plan(&bytes, scope).map_err(|error| about(path, error))
}

fn apply(repair: &Repair, state: &Path) -> Outcome<Option<Repaired>> {
    repair.apply(&files::read_named(state)?).map_err(|error| about(state, error))
}

fn repair_file(args: &RepairState) -> Outcome {
    files::refuse_overwrite(&args.output, [&args.plan, &args.state])?;
    let repair = read_plan(&args.plan, args)?;
    let Some(repaired) = apply(&repair, &args.state)? else {
        print_result(&args.plan, &repair, None)?;
        return Ok(Exit::Done);
    };
    let written = write_state(&args.output, &repaired)?;
    print_result(&args.plan, &repair, Some(&written))?;
    output::print(ADVICE)?;
    Ok(Exit::Done)
}

struct Written {
    name: String,
    serial: u64,
    next_commands: [String; 3],
}

fn write_state(target: &Path, repaired: &Repaired) -> Outcome<Written> {
    let next_commands = next_commands(target)?;
    if target.is_file() {
        protect_existing(target, repaired)?;
    }
    files::write(target, repaired.text.as_bytes(), files::OWNER_ONLY)?;
    Ok(Written { name: files::name(target), serial: repaired.serial, next_commands })
}

/// Lets a script run again, write to a file from `mktemp`, or use one name for each workspace in
/// turn, while a mistyped `-o` loses nothing.
fn protect_existing(target: &Path, repaired: &Repaired) -> Outcome<()> {
    let existing = files::read_named(target)?;
    if existing.is_empty() || existing == repaired.text.as_bytes() {
        return Ok(());
    }
    if !is_state(&existing) {
        return Err(about(
            target,
            "This file exists and is not a state. Remove it, or give `-o` another path.",
        ));
    }
    let backup = unused_backup_path(target);
    files::write(&backup, &existing, files::OWNER_ONLY)?;
    output::note(&about(
        target,
        format!("It held another state, which is kept as {}.", files::code_name(&backup)),
    ));
    Ok(())
}

fn unused_backup_path(target: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let path = target.with_added_extension(format!("{number}.backup"));
        if !path.exists() {
            return path;
        }
        number += 1;
    }
}

/// The commands name the file by its absolute path, since each workspace may have its own folder.
fn next_commands(target: &Path) -> Outcome<[String; 3]> {
    let unusable = || about(target, "This name cannot be written in a command. Give `-o` another.");
    let absolute = std::path::absolute(target).map_err(|_| unusable())?;
    let path = absolute.to_str().ok_or_else(unusable)?;
    if visible(path) != path {
        return Err(unusable());
    }
    let quote = |path: &str| shlex::try_quote(path).map(String::from).map_err(|_| unusable());
    Ok([
        format!("terraform state pull > {}", quote(&format!("{path}.pulled"))?),
        format!("terraform state push {}", quote(path)?),
        "terraform plan".into(),
    ])
}

fn print_result(plan: &Path, repair: &Repair, written: Option<&Written>) -> Outcome<()> {
    let mut lines = vec![files::name(plan)];
    for decision in &repair.decisions {
        lines.extend(describe(decision));
    }
    if let Some(Written { name, serial, next_commands }) = written {
        lines.push(format!("  Wrote {name}, with serial {serial}. In this workspace, run:"));
        lines.extend(next_commands.iter().map(|command| format!("    {command}")));
    } else {
        lines.push("  Nothing to repair, so no state was written.".into());
    }
    let text: String = lines.iter().map(|line| format!("{}\n", visible(line))).collect();
    output::print(text + "\n")
}

fn describe(decision: &Decision) -> Vec<String> {
    let verb = if decision.skipped.is_some() { "Skipped" } else { "Updated" };
    let mut lines = vec![format!("  {verb} {}", decision.address)];
    if !decision.difference.is_empty() {
        lines.push(format!("          Keepers: {}.", decision.difference));
    }
    if let Some(reason) = decision.skipped {
        lines.push(format!("          It is still replaced: {reason}."));
    }
    lines
}

/// Gives `prod` for `prod/plan.json`, `prod.json`, `prod/before.tfstate` and `prod.tfstate`.
fn workspace(root: &Path, file: &Path) -> PathBuf {
    let workspace = input::folder::workspace(&folder::relative(root, file));
    let words: Vec<_> = workspace.name.split('-').filter(|word| !STATE_WORDS.contains(word)).collect();
    Path::new(&workspace.folder).join(words.join("-"))
}

/// Every file below `root` that is a plan, and every one that should be a plan but cannot be read.
fn find_plans(root: &Path) -> Vec<folder::Entry> {
    let mut batch = Batch::default();
    let opened = folder::read(root, &mut batch, &mut Reader::default(), &Progress::start());
    let mut opened: HashMap<_, _> = opened.into_iter().map(|path| (files::name(&path), path)).collect();
    let found = batch.finish_with_files();
    folder::note_skipped(&found.skipped);
    let mut plans = Vec::new();
    for unread in found.pack.errors {
        let path = opened.remove(&unread.name).unwrap_or_else(|| unread.name.into());
        plans.push(folder::Entry { path, error: Some(unread.message) });
    }
    for name in &found.sources {
        if let Some(path) = opened.remove(name) {
            plans.push(folder::Entry { path, error: None });
        }
    }
    plans.sort_by(|a, b| a.path.cmp(&b.path));
    plans
}

/// The files of both folders, indexed once so that the work for a workspace does not grow with them.
#[derive(Default)]
struct Inputs {
    plans_by_workspace: HashMap<PathBuf, usize>,
    states_by_workspace: HashMap<PathBuf, Vec<PathBuf>>,
    /// With symbolic links resolved. A hard link needs no check: a write replaces only its name.
    real_paths: HashSet<PathBuf>,
}

impl Inputs {
    fn index(args: &RepairState, plans: &[folder::Entry]) -> Self {
        let mut inputs = Self::default();
        for plan in plans {
            *inputs.plans_by_workspace.entry(workspace(&args.plan, &plan.path)).or_default() += 1;
            inputs.real_paths.extend(plan.path.canonicalize());
        }
        for folder::Entry { path, .. } in folder::walk(&args.state) {
            if path.extension() == Some("tfstate".as_ref()) {
                inputs.real_paths.extend(path.canonicalize());
                inputs.states_by_workspace.entry(workspace(&args.state, &path)).or_default().push(path);
            }
        }
        inputs
    }

    fn state_of(&self, workspace: &Path) -> Outcome<&Path> {
        match self.states_by_workspace.get(workspace).map(Vec::as_slice) {
            None => Err("No `.tfstate` file has the same place or name in the folder of states.".into()),
            Some([state]) => Ok(state),
            Some(several) => {
                let names = list(several.iter().map(|path| files::code_name(path)));
                Err(format!("It is not clear which state goes with it: {names}."))
            }
        }
    }
}

/// Returns whether a state was written.
fn repair_workspace(args: &RepairState, inputs: &Inputs, plan: &folder::Entry) -> Outcome<bool> {
    if let Some(message) = &plan.error {
        return Err(about(&plan.path, message));
    }
    let plan = &plan.path;
    let workspace = workspace(&args.plan, plan);
    if inputs.plans_by_workspace[&workspace] > 1 {
        return Err(about(plan, "This workspace has several plans that differ. Keep only the newest."));
    }
    let repair = read_plan(plan, args)?;
    let mut written = None;
    if repair.is_needed() {
        let state = inputs.state_of(&workspace).map_err(|message| about(plan, message))?;
        let target = args.output.join(state.strip_prefix(&args.state).unwrap_or(state));
        if target.canonicalize().is_ok_and(|real_path| inputs.real_paths.contains(&real_path)) {
            return Err(about(&target, "Writing it would overwrite the input. Give `-o` another folder."));
        }
        if let Some(repaired) = apply(&repair, state)? {
            let folder = target.parent().unwrap_or(&args.output);
            std::fs::create_dir_all(folder).map_err(|error| about(folder, error))?;
            written = Some(write_state(&target, &repaired)?);
        }
    }
    print_result(plan, &repair, written.as_ref())?;
    Ok(written.is_some())
}

fn repair_folder(args: &RepairState) -> Outcome {
    let plans = find_plans(&args.plan);
    let inputs = Inputs::index(args, &plans);
    let (mut written, mut unchanged, mut refused) = (0, 0, 0);
    for plan in &plans {
        match repair_workspace(args, &inputs, plan) {
            Ok(true) => written += 1,
            Ok(false) => unchanged += 1,
            Err(message) => {
                output::error(&message);
                refused += 1;
            }
        }
    }
    let all = count(plans.len(), "workspace");
    output::print(format!(
        "{all}: {written} written, {unchanged} with nothing to repair, {refused} refused.\n"
    ))?;
    if written > 0 {
        output::print(ADVICE)?;
    }
    Ok(if refused > 0 { Exit::Failed } else { Exit::Done })
}
