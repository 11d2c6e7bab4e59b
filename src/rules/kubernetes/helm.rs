//! Helm releases. A plan shows their inputs, but not the objects that they make.

use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::{NotEstablished, Source};
use crate::rules::any::service::{ANY_LINE, DOWNTIME, Row, Service, harmful, kind, unassessed};

pub static KIND: Kind = Kind { types: &["helm_release"], rules: &[&[&UNINSTALLED]], ..kind!(RELEASE) };

const PAGE: &str =
    "https://github.com/hashicorp/terraform-provider-helm/blob/v3.1.2/docs/resources/release.md";
const RECREATE_PODS: &str = "recreate_pods";
const FORCE_UPDATE: &str = "force_update";

static RELEASE: Service = Service {
    subject: "A Helm release",
    table: Table { title: "Helm release attributes", rows: &[ROWS] },
    computed: &["manifest", "metadata", "resources", "status"],
    context: &[RECREATE_PODS, FORCE_UPDATE],
    destroyed: |_, loss| loss.set(&UNINSTALLED, DOWNTIME),
    ..Service::PLAIN
};

static UNINSTALLED: Rule = Rule {
    id: "helm-uninstalled",
    summary: "A Helm release is deleted or replaced",
    explanation: "All its objects go at once. So does data, if the chart templates claims or resource \
                  definitions, which the plan cannot tell.",
    evidence: Source,
    sources: &[PAGE],
    remedy: advice("Keep its name and namespace", "If only its address changed, add a `moved` block."),
};

static ROWS: &[Row] = &[
    unassessed(
        &[
            "chart",
            "postrender",
            "repository",
            "set",
            "set_list",
            "set_sensitive",
            "set_wo_revision",
            "values",
            "version",
        ],
        Rule {
            id: "helm-upgraded",
            summary: "A Helm release is upgraded, which may roll pods",
            explanation: "The plan does not show which objects change.",
            evidence: NotEstablished,
            sources: &[PAGE],
            remedy: advice(
                "Look at the objects",
                "`helm diff upgrade` shows what the new chart and values do.",
            ),
        },
    )
    .refine(|edit, _, finding| {
        if edit.after_is(FORCE_UPDATE, "true") == Some(true) {
            finding.say("With `force_update` they are overwritten whole, and may be deleted and recreated.");
        }
        // Few releases set it, so text that hides it is not cause enough for an alarm.
        if edit.after(RECREATE_PODS).is_none() {
            finding.say("Nor does it show `recreate_pods`, with which every pod is deleted at once.");
        }
    }),
    harmful(
        DOWNTIME,
        ANY_LINE,
        Rule {
            id: "helm-recreates-pods",
            summary: "A Helm release deletes all its pods at once",
            explanation: "With `recreate_pods`, any update does that, whatever the workloads' strategies.",
            evidence: Source,
            sources: &[PAGE],
            remedy: advice(
                "Turn `recreate_pods` off",
                "Put a checksum of the configuration in the pod template.",
            ),
        },
    )
    .only_if(|edit, _| edit.after_is(RECREATE_PODS, "true") == Some(true)),
];
