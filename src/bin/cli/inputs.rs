//! Reads what the PLAN arguments name.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use crate::Exit;
use crate::Outcome;
use crate::args::{Gate, Inputs, is_url};
use crate::configuration::{self, Modules};
use crate::files;
use crate::folder;
use crate::gate;
use crate::gate::Criteria;
use crate::output;
use crate::process::kubectl;
use crate::progress::Progress;
use crate::reader::Reader;
use nodequake::internal::analysis;
use nodequake::internal::analysis::{ResourceResult, Results};
use nodequake::internal::input::{Batch, Finished, Live};
use nodequake::internal::pack::Pack;
use nodequake::report::{self, Impact};

pub struct Loaded {
    pub pack: Pack,
    /// Masks what comes in during an apply.
    pub live: Option<Live>,
    /// Every file that was an input.
    files: Vec<PathBuf>,
    /// The name of each plan's file.
    sources: Vec<String>,
    /// Whether the command line set the pack's gate. That of a saved report is only shown.
    is_gated: bool,
}

impl Loaded {
    /// It names the line of each change, where the configuration is at hand.
    pub fn results(&self) -> Results {
        let mut results = analysis::results(&self.pack);
        let mut modules = Modules::default();
        for (plan, source) in results.plans.iter_mut().zip(&self.sources) {
            let folder = configuration::folder_of(Path::new(source));
            // Several plans from elsewhere cannot all be of the working folder.
            if self.sources.len() == 1 || folder != Path::new(".") || !source.contains('/') {
                modules.locate_changes(plan, folder);
            }
        }
        results
    }

    pub fn status(&self) -> Exit {
        if self.pack.errors.is_empty() { Exit::Done } else { Exit::Failed }
    }

    /// The exit status, with what the gate decided.
    pub fn conclude(&self, decision: Option<&report::Gate>) -> Exit {
        match (&self.pack.gate, decision) {
            (Some(terms), Some(decision)) if self.is_gated && self.pack.errors.is_empty() => {
                gate::conclude(terms, decision)
            }
            _ => self.status(),
        }
    }

    pub fn refuse_overwrite(&self, path: &Path) -> Outcome<()> {
        files::refuse_overwrite(path, &self.files)
    }

    /// Writes an output, but never over an input.
    pub fn write(&self, path: &Path, text: &str) -> Outcome<()> {
        self.refuse_overwrite(path)?;
        files::write(path, text.as_bytes(), files::SHARED)
    }
}

pub fn load(inputs: &Inputs, gate: &Gate) -> Outcome<Loaded> {
    Ok(load_with(inputs, Criteria::from_disk(gate, &inputs.context)?, Reader::new(&inputs.context)))
}

/// Reports each unreadable input on standard error, and in the pack.
pub fn load_with(inputs: &Inputs, criteria: Criteria, mut reader: Reader) -> Loaded {
    let (mut finished, mut files) = read(inputs, &criteria, &[], &mut reader);
    let contexts = &inputs.context.cluster;
    if !contexts.is_empty() {
        let results = analysis::results(&finished.pack);
        if results.plans.iter().flat_map(|plan| &plan.resources).any(touches_nodes) {
            // A snapshot is masked and matched together with the plans, so they are read again.
            (finished, files) = read(inputs, &criteria, contexts, &mut reader);
        }
    }
    folder::note_skipped(&finished.skipped);
    let mut pack = finished.pack;
    for unread in &pack.errors {
        output::error(&format!("{}: {}", unread.name, unread.message));
    }
    let is_gated = criteria.is_gate();
    if is_gated {
        // A saved report carries acceptances and approvals too, but only the command line may open the gate.
        pack.accepted.truncate(criteria.acceptances.len());
        pack.gate = Some(criteria.terms);
    }
    gate::locate_plans(&mut pack, &finished.sources);
    pack.minutes_per_wave = inputs.context.minutes_per_wave.or(pack.minutes_per_wave);
    if inputs.context.minutes_per_wave.is_some() {
        for resource in pack.plans.iter_mut().flat_map(|plan| &mut plan.resources) {
            resource.measured_wave = None;
        }
    } else if !criteria.measured.is_empty() {
        let results = analysis::results(&pack);
        // An outcome keeps the prediction that it was applied with.
        for (plan, result) in
            pack.plans.iter_mut().zip(&results.plans).filter(|(plan, _)| plan.apply.is_none())
        {
            criteria.measured.give_to(plan, result);
        }
    }
    files.extend(criteria.files);
    Loaded { pack, live: finished.live, files, sources: finished.sources, is_gated }
}

fn touches_nodes(resource: &ResourceResult) -> bool {
    let leaves_pods_alone = [Impact::None, Impact::NodesAdded, Impact::ControlPlane];
    resource.platform.is_some() && !leaves_pods_alone.contains(&resource.impact)
}

/// Reads the arguments, and a snapshot of each of kubectl's contexts.
fn read(
    inputs: &Inputs,
    criteria: &Criteria,
    contexts: &[String],
    reader: &mut Reader,
) -> (Finished, Vec<PathBuf>) {
    let progress = Progress::start();
    let mut batch = Batch::default();
    batch.accept(criteria.acceptances.clone());
    batch.use_rules(criteria.rules.clone());
    let mut files = Vec::new();
    for path in &inputs.plans {
        if path.is_dir() {
            files.extend(folder::read(path, &mut batch, reader, &progress));
        } else {
            add_named(path, &mut batch, reader, &progress);
            files.push(path.clone());
        }
    }
    for context in contexts {
        let name = kubectl::name(context);
        progress.show(&format!("Reading the {name}"));
        match kubectl::snapshot(context) {
            Ok(bytes) => batch.add(&name, &bytes),
            Err(message) => batch.refuse(&name, message),
        }
    }
    (batch.finish_with_files(), files)
}

/// Adds a file, standard input or a link.
fn add_named(path: &Path, batch: &mut Batch, reader: &mut Reader, progress: &Progress) {
    let text = path.to_string_lossy();
    let (name, bytes) = if text == "-" {
        if !stdin().is_terminal() {
            progress.show("Reading standard input");
        }
        ("stdin".into(), reader.read(path, &[]))
    } else if (is_url(&text) || text.contains("#v")) && !path.exists() {
        ("link".into(), Ok(text.as_bytes().to_vec().into()))
    } else {
        let name = files::name(path);
        progress.show(&format!("Reading {name}"));
        (name, reader.read(path, &[]))
    };
    match bytes {
        Ok(bytes) => batch.add(&name, &bytes),
        Err(message) => batch.refuse(&name, message),
    }
}
