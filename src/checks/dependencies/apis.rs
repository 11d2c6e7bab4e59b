//! `google_project_service`.

use super::case::Case;
use super::links::project_of;
use super::{SHARED, context};
use crate::catalog::Named;
use crate::judge::Kind;
use crate::judge::dependents::{Need, Users};
use crate::judge::values::shown_flag;
use crate::report::Harm::{AccessLoss, DataLoss, Downtime};
use crate::report::{Harm, Impact};

const FLAGS: &[&str] =
    &["disable_on_destroy", "disable_dependent_services", "check_if_service_has_usage_on_destroy"];

pub static KIND: Kind = Kind {
    types: &["google_project_service"],
    context: |resource| context(resource, &["service", "disable_on_destroy", "disable_dependent_services"]),
    name: |resource| if resource.is_destroyed() { resource.before.text("service") } else { None },
    ..SHARED
};

static DISABLED: Named = Named::new("api-disabled");
static KEPT: Named = Named::new("api-stays-enabled");

/// An API whose loss does more than refuse calls.
struct Api {
    name: &'static str,
    harms: &'static [Harm],
    note: &'static str,
    /// What happens to the project's clusters, if they need it.
    on_clusters: Option<&'static str>,
}

const EVERYTHING: &[Harm] = &[AccessLoss, DataLoss, Downtime];

const APIS: &[Api] = &[
    Api {
        name: "container",
        harms: EVERYTHING,
        note: "Every cluster of the project is suspended, and deleted after 30 days. Coming back takes \
               up to a day.",
        on_clusters: Some("they stop."),
    },
    Api {
        name: "compute",
        harms: EVERYTHING,
        note: "The project's VMs, disks and networks likely stop, and are later deleted.",
        on_clusters: Some("they likely stop."),
    },
    Api { name: "run", harms: EVERYTHING, note: "Cloud Run's resources are deleted.", on_clusters: None },
    Api { name: "logging", harms: &[AccessLoss], note: "", on_clusters: Some("their logs likely stop.") },
    Api {
        name: "monitoring",
        harms: &[AccessLoss],
        note: "",
        on_clusters: Some("their metrics likely stop."),
    },
    Api {
        name: "artifactregistry",
        harms: &[AccessLoss],
        note: "",
        on_clusters: Some("they likely cannot pull the project's images."),
    },
];

pub fn judge(case: &mut Case) {
    case.explain(FLAGS);
    let resource = case.resource;
    if !resource.is_destroyed() {
        return;
    }
    let disables = shown_flag(resource, &resource.before, "disable_on_destroy");
    if disables == Some(false) {
        if case.loss(&KEPT, &[]).refused_by.is_some() {
            return case.destroy_plainly();
        }
        let title = format!("{} leaves the state, but stays enabled", case.name());
        return case.add(KEPT.finding(Impact::None, title), &[]);
    }
    // The `id` is the project and the service.
    let (id_project, id_service) = resource.before.text("id").and_then(|id| id.split_once('/')).unzip();
    let service = resource.before.text("service").or(id_service).unwrap_or_default();
    let api = APIS.iter().find(|api| service.strip_suffix(".googleapis.com") == Some(api.name));
    let mut loss = case.loss(&DISABLED, api.map_or(&[AccessLoss], |api| api.harms));
    if let Some(api) = api.filter(|api| !api.note.is_empty()) {
        loss.note(api.note);
    }
    if resource.before.flag("disable_dependent_services") != Some(true) {
        loss.note("The apply fails instead if an enabled API depends on this one.");
    }
    if disables.is_none() {
        loss.doubt = Some("disable_on_destroy".into());
    }
    let effect = api.and_then(|api| api.on_clusters);
    let project = id_project.unwrap_or(project_of(&resource.before));
    let users = if effect.is_some() { case.users([Need::Project(project.into())]) } else { Users::default() };
    case.destroy(loss, &users, effect.unwrap_or_default());
}
