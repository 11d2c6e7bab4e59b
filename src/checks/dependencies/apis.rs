//! `google_project_service`.

use super::case::Case;
use super::links::project_of;
use super::{SHARED, context, facts};
use crate::catalog::{Fact, Named, Words};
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

const EVERYTHING: &[Harm] = &[AccessLoss, DataLoss, Downtime];

/// What the loss of an API does.
struct Api {
    harms: &'static [Harm],
    /// What it does besides refusing calls.
    on_project: Option<Words>,
    /// What happens to the project's clusters, if they need it.
    on_clusters: Option<Words>,
}

impl Api {
    fn of(service: &str) -> Self {
        let (harms, on_project, on_clusters): (&[Harm], _, _) = match service.strip_suffix(".googleapis.com")
        {
            Some("container") => {
                (EVERYTHING, Some(facts::ClustersSuspended.words()), Some(facts::ClustersStop.words()))
            }
            Some("compute") => (EVERYTHING, Some(facts::VmsStop.words()), Some(facts::NodesStop.words())),
            Some("run") => (EVERYTHING, Some(facts::CloudRunDeleted.words()), None),
            Some("logging") => (&[AccessLoss], None, Some(facts::LogsStop.words())),
            Some("monitoring") => (&[AccessLoss], None, Some(facts::MetricsStop.words())),
            Some("artifactregistry") => (&[AccessLoss], None, Some(facts::PullsStop.words())),
            _ => (&[AccessLoss], None, None),
        };
        Self { harms, on_project, on_clusters }
    }
}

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
        let fact = facts::StaysEnabled { name: &case.name() };
        return case.add(KEPT.finding(Impact::None, fact), &[]);
    }
    // The `id` is the project and the service.
    let (id_project, id_service) = resource.before.text("id").and_then(|id| id.split_once('/')).unzip();
    let service = resource.before.text("service").or(id_service).unwrap_or_default();
    let api = Api::of(service);
    let mut loss = case.loss(&DISABLED, api.harms);
    loss.state(api.on_project);
    if resource.before.flag("disable_dependent_services") != Some(true) {
        loss.state(facts::KeepsDependentApis);
    }
    if disables.is_none() {
        loss.doubt = Some("disable_on_destroy".into());
    }
    let project = id_project.unwrap_or(project_of(&resource.before));
    let users = if api.on_clusters.is_some() {
        case.users([Need::Project(project.into())])
    } else {
        Users::default()
    };
    case.destroy(loss, &users, api.on_clusters);
}
