//! What several plans are called where they stand side by side.

use super::short_name;
use crate::input::folder;
use crate::results::PlanResult;

/// A browser tells its downloads apart only by a number, so such a file is called after what it changes too.
pub fn workspace_names(plans: &[PlanResult]) -> Vec<String> {
    let mut names = Vec::new();
    for (plan, name) in plans.iter().zip(short_names(plans)) {
        let is_telling =
            plan.name.contains('/') || folder::workspace(name).name.contains(char::is_alphabetic);
        let cluster = || plan.resources.iter().find_map(|it| it.cluster.as_ref()?.name.as_deref());
        let subject = if is_telling { None } else { cluster().or(plan.resources.first().map(short_name)) };
        names.push(subject.map_or(name.into(), |subject| format!("{subject} · {name}")));
    }
    names
}

/// The names of the workspaces, without the folders and the file name that they all share.
fn short_names(plans: &[PlanResult]) -> Vec<&str> {
    let mut names: Vec<&str> = plans.iter().map(|plan| plan.name.as_str()).collect();
    while let Some(rests) = without_shared(&names, |name| name.split_once('/')) {
        names = rests;
    }
    let split_off_file = |name| str::rsplit_once(name, '/').map(|(folder, file)| (file, folder));
    without_shared(&names, split_off_file).unwrap_or(names)
}

/// `split` gives a part of a name and the rest. This is `None` unless all the names have the same part.
fn without_shared<'a>(
    names: &[&'a str],
    split: impl Fn(&'a str) -> Option<(&'a str, &'a str)>,
) -> Option<Vec<&'a str>> {
    let (shared, _) = split(names.first()?)?;
    let mut rests = Vec::new();
    for name in names {
        let (part, rest) = split(name)?;
        if part != shared || rest.is_empty() {
            return None;
        }
        rests.push(rest);
    }
    Some(rests)
}
