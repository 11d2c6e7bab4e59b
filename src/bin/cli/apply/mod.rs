//! `nodequake apply`: gates a saved plan, applies that very plan, follows it, and says what came of it.

mod follow;
mod screen;

use std::io::{BufRead, IsTerminal, Write, stderr, stdin};
use std::path::{Path, PathBuf};

use crate::Exit;
use crate::Outcome;
use crate::args::{Apply, Format, Inputs};
use crate::commands;
use crate::configuration;
use crate::files;
use crate::gate::{Criteria, POLICY_FILE};
use crate::inputs::{self, Loaded};
use crate::measured;
use crate::output;
use crate::reader::{Reader, is_saved_plan};
use nodequake::internal::analysis::Results;
use nodequake::internal::follow::Follower;
use nodequake::internal::render::terminal;

pub fn apply(mut args: Apply) -> Outcome {
    commands::check_form(&args.form)?;
    let policy = files::checkout().join(POLICY_FILE);
    if args.gate.policy.is_none() && policy.exists() {
        args.gate.policy = Some(policy);
    }
    let criteria = Criteria::from_disk(&args.gate, &args.context)?;

    // These bytes are both reviewed and applied, whatever becomes of the file meanwhile.
    let bytes = files::read_named(&args.plan)?;
    if str::from_utf8(&bytes).is_ok_and(|text| text.trim_start().starts_with('{')) && !is_saved_plan(&bytes) {
        return Err(format!(
            "{} is JSON. Give the file of `terraform plan -out`.",
            files::code_name(&args.plan)
        ));
    }
    let inputs = Inputs { plans: vec![args.plan.clone()], context: args.context.clone() };
    let (terraform, folder) = (inputs.context.terraform(), configuration::folder_of(&args.plan));
    let mut reader = Reader::new(&inputs.context);
    reader.provide(&args.plan, with_private_copy(&bytes, |copy| terraform.show(copy, folder))?);
    let mut loaded = inputs::load_with(&inputs, criteria, reader);

    let results = commands::in_form(loaded.results(), &args.form);
    let exit = loaded.conclude(results.gate.as_ref());
    if exit != Exit::Done || args.form.format == Format::Text {
        commands::print_report(&loaded.pack, results.clone(), &args.form)?;
    } else {
        // Standard output is kept for the outcome.
        _ = write!(stderr(), "{}", commands::text(&results, args.form.all));
    }
    if exit != Exit::Done {
        output::note("Nothing was applied.");
        return Ok(exit);
    }
    let (Some(live), [plan], [plan_report]) =
        (loaded.live.take(), &loaded.pack.plans[..], &results.plans[..])
    else {
        return Err(format!("{} is not one saved plan.", files::code_name(&args.plan)));
    };
    let follower = Follower::new(plan.clone(), &loaded.pack.snapshots);
    let scene =
        follow::Scene { follower, live, plan: plan_report.clone(), contexts: args.context.cluster.clone() };

    // What can be refused is refused before anything changes.
    if let Some(path) = &args.html {
        loaded.refuse_overwrite(path)?;
        commands::page(&loaded.pack, &results)?;
    }
    if !args.yes {
        confirm()?;
    }
    let log = new_log(&args, &loaded)?;
    output::note(&format!("Terraform writes to {}, which may hold secrets.", log.display()));
    let (status, followed) = with_private_copy(&bytes, |copy| {
        let log_to_follow = log.clone();
        terraform.apply(copy, folder, &args.for_terraform, &log, move |has_ended| {
            follow::follow(scene, &log_to_follow, has_ended)
        })
    })?;

    // From here on the exit status is Terraform's alone.
    let exit = if status.success() { Exit::Done } else { Exit::Failed };
    let mut is_all_shown = false;
    if let Some(followed) = followed {
        is_all_shown = followed.is_all_shown;
        loaded.pack.plans = vec![followed.follower.finish(status.success())];
        loaded.pack.gate = None;
        conclude(&args, &loaded, &loaded.results());
    } else {
        output::error(&format!("The apply was not followed to its end. Terraform ended with {status}."));
    }
    if exit == Exit::Done && is_all_shown && args.log.is_none() {
        _ = std::fs::remove_file(&log);
    } else {
        output::note(&format!("Terraform's whole output is in {}.", log.display()));
    }
    Ok(exit)
}

fn with_private_copy<T>(bytes: &[u8], work: impl FnOnce(&Path) -> Outcome<T>) -> Outcome<T> {
    let folder = files::private_folder()?;
    let copy = folder.path().join("tfplan");
    files::write(&copy, bytes, files::OWNER_ONLY)?;
    work(&copy)
}

fn confirm() -> Outcome<()> {
    if !stdin().is_terminal() {
        return Err("Nothing was applied, because nobody can be asked. Give `--yes` to apply unasked.".into());
    }
    _ = write!(stderr(), "\nApply this plan? Only `yes` does: ");
    match stdin().lock().lines().next() {
        Some(Ok(answer)) if answer.trim() == "yes" => Ok(()),
        _ => Err("Nothing was applied.".into()),
    }
}

fn new_log(args: &Apply, loaded: &Loaded) -> Outcome<PathBuf> {
    let Some(path) = &args.log else { return Ok(files::temporary("nodequake-apply-", ".log")?.1) };
    loaded.refuse_overwrite(path)?;
    files::write(path, b"", files::OWNER_ONLY).map(|()| path.clone())
}

/// Keeps and shows the outcome. The files come first, since the terminal may be gone.
fn conclude(args: &Apply, loaded: &Loaded, results: &Results) {
    let save = |path| loaded.write(path, &commands::page(&loaded.pack, results)?);
    let saved = args.html.as_deref().map_or(Ok(()), save);
    let learnt = measured::learn(&args.context, results);
    let printed = if args.form.format == Format::Text {
        output::print(terminal::render_outcome(results, &commands::terminal_options(args.form.all)))
    } else {
        commands::print_report(&loaded.pack, results.clone(), &args.form)
    };
    for message in [saved, learnt, printed].into_iter().filter_map(Result::err) {
        output::error(&message);
    }
}
