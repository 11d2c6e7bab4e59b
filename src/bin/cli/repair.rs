//! `repair-state`: pairs plans with states, writes the copies, and says what to run next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nodequake::internal::input::{self, Batch};
use nodequake::internal::prose::{code, count, list, visible};
use nodequake::internal::repair::{Decision, Repair};

use crate::args::RepairState;
use crate::progress::Progress;
use crate::{Exit, Outcome, files, folder, output};

/// Words in a state's file name that do not tell its workspace.
const STATE_WORDS: &[&str] = &["tfstate", "state", "before"];

const ADVICE: &str =
    "Pause other runs until the push, and keep the pulled state as the backup; states hold secrets.
Read the new plan: differences that the replacement hid come back as updates.
With OpenTofu, run `tofu` in place of `terraform`.\n";

pub fn run(args: &RepairState) -> Outcome {
    match (args.plan.is_dir(), args.state.is_dir()) {
        (false, false) => {
            files::refuse_overwrite(&args.output, [&args.plan, &args.state])?;
            let is_written = one(&args.plan, &read_plan(&args.plan)?, Some((&args.state, &args.output)))?;
            output::print(if is_written { ADVICE } else { "" }).map(|()| Exit::Done)
        }
        (true, true) => many(args),
        _ => Err("`--plan` and `--state` must both be files, or both be folders.".into()),
    }
}

fn about(path: &Path, message: impl ToString) -> String {
    format!("{}: {}", files::name(path), message.to_string())
}

fn read_plan(path: &Path) -> Outcome<Repair> {
    let bytes = files::read(path).map_err(|message| about(path, message))?;
    Repair::from_plan(&bytes).map_err(|error| about(path, error))
}

/// Returns whether a state was written.
fn one(plan: &Path, repair: &Repair, paths: Option<(&Path, &Path)>) -> Outcome<bool> {
    let mut lines = vec![files::name(plan)];
    lines.extend(repair.decisions.iter().flat_map(describe));
    let mut is_written = false;
    if let Some((state, target)) = paths {
        let bytes = files::read(state).map_err(|message| about(state, message))?;
        if let Some(repaired) = repair.apply(&bytes).map_err(|error| about(state, error))? {
            let commands = commands(target)?;
            files::write(target, repaired.text.as_bytes(), files::OWNER_ONLY)?;
            let name = files::name(target);
            lines.push(format!("  Wrote {name}, with serial {}. In this workspace, run:", repaired.serial));
            lines.extend(commands.map(|command| format!("    {command}")));
            is_written = true;
        }
    }
    if !is_written {
        lines.push("  Nothing to repair, so no state was written.".into());
    }
    output::print(lines.iter().map(|line| format!("{}\n", visible(line))).collect::<String>() + "\n")?;
    Ok(is_written)
}

fn describe(Decision { address, difference, left, .. }: &Decision) -> Vec<String> {
    let mut lines = vec![format!("  {} {address}", if left.is_none() { "Updated" } else { "Left   " })];
    lines.extend((!difference.is_empty()).then(|| format!("          Keepers: {difference}.")));
    lines.extend(left.map(|why| format!("          It is still replaced: {why}.")));
    lines
}

/// With an absolute path, since each workspace may have a folder of its own.
fn commands(target: &Path) -> Outcome<[String; 3]> {
    let path = std::path::absolute(target).ok().and_then(|path| path.into_os_string().into_string().ok());
    let quote = |suffix: &str| {
        let path = path.as_ref().filter(|path| visible(path) == **path);
        let quoted =
            path.and_then(|path| Some(shlex::try_quote(&format!("{path}{suffix}")).ok()?.into_owned()));
        quoted.ok_or_else(|| about(target, "This name cannot be written in a command. Give `-o` another."))
    };
    Ok([
        format!("terraform state pull > {}", quote(".pulled")?),
        format!("terraform state push {}", quote("")?),
        "terraform plan".into(),
    ])
}

/// `prod` for `prod/plan.json`, `prod.json`, `prod/before.tfstate` and `prod.tfstate`.
fn workspace(root: &Path, file: &Path) -> PathBuf {
    let workspace = input::folder::workspace(&folder::relative(root, file));
    let words: Vec<_> = workspace.name.split('-').filter(|word| !STATE_WORDS.contains(word)).collect();
    Path::new(&workspace.folder).join(words.join("-"))
}

fn many(args: &RepairState) -> Outcome {
    let mut states: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    for folder::Entry { path, .. } in folder::walk(&args.state) {
        if path.extension() == Some("tfstate".as_ref()) {
            states.entry(workspace(&args.state, &path)).or_default().push(path);
        }
    }
    let mut batch = Batch::default();
    let opened = folder::read(&args.plan, &mut batch, &Progress::start());
    let mut opened: HashMap<_, _> = opened.into_iter().map(|path| (files::name(&path), path)).collect();
    let found = batch.finish_with_files();
    folder::note_skipped(&found.skipped);
    let mut plans: Vec<(PathBuf, Outcome<()>)> = Vec::new();
    for unread in found.pack.errors {
        plans.push((opened.remove(&unread.name).unwrap_or_else(|| unread.name.into()), Err(unread.message)));
    }
    plans.extend(found.sources.iter().filter_map(|name| opened.remove(name)).map(|path| (path, Ok(()))));
    plans.sort();
    let inputs = || plans.iter().map(|(path, _)| path).chain(states.values().flatten());

    let repair_pair = |plan: &Path| {
        let name = workspace(&args.plan, plan);
        if plans.iter().any(|(other, _)| other != plan && workspace(&args.plan, other) == name) {
            return Err(about(plan, "This workspace has several plans that differ. Keep only the newest."));
        }
        let repair = read_plan(plan)?;
        match states.get(&name).map_or(&[][..], Vec::as_slice) {
            _ if !repair.is_needed() => one(plan, &repair, None),
            [state] => {
                let target = args.output.join(state.strip_prefix(&args.state).unwrap_or(state));
                files::refuse_overwrite(&target, inputs())?;
                let folder = target.parent().unwrap_or(&args.output);
                std::fs::create_dir_all(folder).map_err(|error| about(folder, error))?;
                one(plan, &repair, Some((state, &target)))
            }
            [] => Err(about(plan, "No `.tfstate` file has the same place or name in the folder of states.")),
            several => {
                let names = list(several.iter().map(|path| code(files::name(path))));
                Err(about(plan, format!("It is not clear which state goes with it: {names}.")))
            }
        }
    };
    let (mut written, mut failed) = (0, 0);
    for (plan, read) in &plans {
        match read.as_ref().map_err(|message| about(plan, message)).and_then(|()| repair_pair(plan)) {
            Ok(is_written) => written += usize::from(is_written),
            Err(message) => {
                output::error(&message);
                failed += 1;
            }
        }
    }
    let (all, idle) = (count(plans.len(), "workspace"), plans.len() - written - failed);
    let advice = if written > 0 { ADVICE } else { "" };
    output::print(format!(
        "{all}: {written} written, {idle} with nothing to repair, {failed} refused.\n{advice}"
    ))?;
    Ok(if failed > 0 { Exit::Failed } else { Exit::Done })
}
