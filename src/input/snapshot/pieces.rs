//! Joins the lists of one cluster that were saved in several files.

use super::find::{self, Piece};
use crate::groups::Groups;
use crate::input::folder;

/// Words in a file's name that tell what it lists, and not its cluster.
const KIND_WORDS: &[&str] = &[
    "node",
    "nodes",
    "pod",
    "pods",
    "pdb",
    "pdbs",
    "budgets",
    "pv",
    "pvs",
    "volumes",
    "jobs",
    "replicasets",
    "and",
    "snapshot",
    "yaml",
    "yml",
];

/// Gives each piece without nodes to the one in its folder that has them, and leaves `None` in its place.
/// Where several have nodes, the names must tell which is meant.
pub fn join(pieces: &mut [(&str, &mut Option<Piece>)]) {
    let places: Vec<(String, String)> = pieces.iter().map(|(path, _)| place(path)).collect();
    let has_nodes = |index: usize| pieces[index].1.as_ref().map(|piece| piece.has_nodes);
    let mut hosts_by_folder = Groups::default();
    for host in (0..pieces.len()).filter(|&index| has_nodes(index) == Some(true)) {
        hosts_by_folder.add(&places[host].0, host);
    }
    let mut guests_of = vec![Vec::new(); pieces.len()];
    for guest in (0..pieces.len()).filter(|&index| has_nodes(index) == Some(false)) {
        let (folder, cluster) = &places[guest];
        let mut candidates = hosts_by_folder.get(&folder).to_vec();
        let is_alone = candidates.len() == 1;
        let may_differ =
            |own: &str| folder::is_for_an_environment(own) && folder::is_for_an_environment(cluster);
        candidates.retain(|&host| places[host].1 == *cluster || (is_alone && !may_differ(&places[host].1)));
        if let [host] = candidates[..] {
            guests_of[host].push(guest);
        }
    }
    for (host, guests) in guests_of.into_iter().enumerate().filter(|(_, guests)| !guests.is_empty()) {
        let json_of = |index: &usize| pieces[*index].1.as_ref()?.json.as_deref();
        let Some(lists) = [host].iter().chain(&guests).map(json_of).collect::<Option<Vec<_>>>() else {
            continue;
        };
        if let Ok(Some(find::Found { piece: Some(Ok(joined)), .. })) = find::read(&lists.join("\n")) {
            *pieces[host].1 = Some(joined);
            for guest in guests {
                *pieces[guest].1 = None;
            }
        }
    }
}

/// The folder, and the words of the name that may tell the cluster.
fn place(path: &str) -> (String, String) {
    let workspace = folder::workspace(path);
    let words: Vec<&str> = workspace.name.split('-').filter(|word| !KIND_WORDS.contains(word)).collect();
    (workspace.folder, words.join("-"))
}
