//! Runs Terraform, OpenTofu or a wrapper such as Terragrunt.

use std::fs::File;
use std::io::{self, IsTerminal, stdin};
use std::path::{Path, PathBuf, absolute};
use std::process::{ChildStdout, Command, ExitStatus, Stdio};

use nodequake::internal::prose::code;

use super::signals::Watched;
use super::{cannot_start, capture, guard, program};
use crate::{Outcome, configuration, files};

/// The value of `--terraform`, if there is one.
#[derive(Clone, Copy, Default)]
pub struct Terraform<'a>(pub Option<&'a str>);

impl Terraform<'_> {
    /// Saves a plan of the working folder. `read_output` gets standard output; the user keeps the rest.
    pub fn plan(self, file: &Path, args: &[String], read_output: fn(ChildStdout)) -> Outcome<ExitStatus> {
        let mut command = self.command(Path::new("."))?;
        command.arg("plan").arg(format!("-out={}", whole(file)?.display())).args(args).stdout(Stdio::piped());
        let mut terraform = start(command, !stdin().is_terminal())?;
        let reader = terraform.take_stdout().map(|out| std::thread::spawn(move || read_output(out)));
        let status = terraform.wait().map_err(|error| error.to_string())?;
        _ = reader.map(|thread| thread.join());
        Ok(status)
    }

    /// Applies a saved plan while `follow` runs, as [`guard::follow`] describes. Terraform writes to a file,
    /// which unlike a pipe or a terminal neither fills up nor closes.
    pub fn apply<T: Send + 'static>(
        self,
        file: &Path,
        folder: &Path,
        args: &[String],
        log: &Path,
        follow: impl FnOnce(&dyn Fn() -> bool) -> io::Result<T> + Send + 'static,
    ) -> Outcome<(ExitStatus, Option<T>)> {
        let open =
            || File::options().append(true).open(log).map_err(|error| format!("{}: {error}", log.display()));
        let mut command = self.command(folder)?;
        command.args(["apply", "-json"]).args(args).arg(whole(file)?);
        command.stdin(Stdio::null()).stdout(open()?).stderr(open()?);
        guard::follow(start(command, true)?, follow).map_err(|error| error.to_string())
    }

    /// The JSON of a saved plan. Only the folder that made it has the providers that can read it.
    pub fn show(self, file: &Path, folder: &Path) -> Outcome<Vec<u8>> {
        let mut command = self.command(folder)?;
        command.args(["show", "-json"]).arg(whole(file)?);
        capture(command).map_err(|message| {
            let is_initialised = [".terraform", ".terragrunt-cache"].iter().any(|it| folder.join(it).exists());
            if is_initialised || !message.contains(" failed: ") {
                return message;
            }
            format!(
                "{message} The folder {} is not initialised: run `terraform init` there, or give the plan's JSON.",
                files::code_name(folder)
            )
        })
    }

    fn command(self, folder: &Path) -> Outcome<Command> {
        let words = self.words(folder)?;
        // A path to the program is the user's, and must hold in another folder.
        let program = Path::new(&words[0]);
        let mut command =
            Command::new(if program.components().count() > 1 { whole(program)? } else { program.into() });
        // Terragrunt otherwise puts a prefix before each line, and holds prompts back.
        command.args(&words[1..]).env("TG_TF_FORWARD_STDOUT", "true");
        if !words.iter().any(|word| word.starts_with("-chdir=")) {
            command.current_dir(folder);
        }
        Ok(command)
    }

    /// There is at least one.
    fn words(self, folder: &Path) -> Outcome<Vec<String>> {
        match self.0 {
            Some(path) if Path::new(path).is_file() => Ok(vec![path.into()]),
            Some(line) => shlex::split(line)
                .filter(|words| !words.is_empty())
                .ok_or_else(|| format!("`--terraform` needs a command, and {} is none.", code(line))),
            None => {
                // Neither can read the other's plans, so the folder's own comes first.
                let names = if configuration::is_for_opentofu(folder) {
                    ["tofu", "terraform"]
                } else {
                    ["terraform", "tofu"]
                };
                let name = names.into_iter().find(|name| is_on_path(name)).ok_or(
                    "Neither `terraform` nor `tofu` is on the `PATH`. Install one or name it with `--terraform`, \
                     or give the JSON of `terraform show -json tfplan`.",
                )?;
                Ok(vec![name.into()])
            }
        }
    }
}

fn start(command: Command, is_apart: bool) -> Outcome<Watched> {
    let name = program(&command);
    Watched::start(command, is_apart).map_err(|error| cannot_start(&name, &error))
}

fn is_on_path(name: &str) -> bool {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}

/// Terragrunt runs Terraform in another folder, where a relative path would mean another file.
fn whole(path: &Path) -> Outcome<PathBuf> {
    absolute(path).map_err(|error| files::about(path, error))
}
