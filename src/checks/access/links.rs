//! Google names one object by a short name, a path or a URL. These functions give each one spelling.

use crate::plan::Value;

/// How the address of a project's default account ends.
pub const DEFAULT_ACCOUNT: &str = "-compute@developer.gserviceaccount.com";

/// A URL cut down to `projects/...`.
pub fn from_projects(link: &str) -> &str {
    link.find("projects/").map_or(link, |start| &link[start..])
}

/// The part of a path that follows a label, such as `regions`.
pub fn part<'a>(link: &'a str, label: &str) -> Option<&'a str> {
    link.split('/').skip_while(|part| *part != label).nth(1)
}

pub fn last_part(link: &str) -> &str {
    link.rsplit('/').next().unwrap_or(link)
}

/// `project` counts where the link names none.
pub fn network(link: &str, project: &str) -> String {
    format!("projects/{}/global/networks/{}", part(link, "projects").unwrap_or(project), last_part(link))
}

pub fn subnetwork(link: &str, project: &str, region: &str) -> String {
    let (project, region) =
        (part(link, "projects").unwrap_or(project), part(link, "regions").unwrap_or(region));
    format!("projects/{project}/regions/{region}/subnetworks/{}", last_part(link))
}

/// The project of one side of a resource. Text shows the `id` even where it hides the rest.
pub fn project_of(side: &Value) -> &str {
    side.text("project").or_else(|| part(side.text("id")?, "projects")).unwrap_or_default()
}

pub fn region_of(side: &Value) -> &str {
    side.text("region").map(last_part).or_else(|| region_in(side.text("id")?)).unwrap_or_default()
}

/// Most ids are paths, but a NAT gateway's is `PROJECT/REGION/ROUTER/NAME`.
fn region_in(id: &str) -> Option<&str> {
    if id.starts_with("projects/") { part(id, "regions") } else { id.split('/').nth_back(2) }
}

/// The network that one side of a resource is in.
pub fn network_of(side: &Value) -> Option<String> {
    Some(network(side.text("network")?, project_of(side)))
}
