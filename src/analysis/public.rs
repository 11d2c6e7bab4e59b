//! Writes the public report from the results. This is the last step, and the only one that spells out every
//! value and every sentence.

use itertools::{Itertools, izip};

use crate::diff::changed_lines;
use crate::diff::reader::Changes;
use crate::judge::{DisturbedWorkload, Finding};
use crate::plan::{Value, VersionRange};
use crate::report::{
    self, Change, Entry, Group, Member, PlanReport, Report, ResourceReport, Rollout, ValueKind, Workload,
};
use crate::results::{EntryResult, PlanResult, ResourceResult, Results};

impl From<Results> for Report {
    fn from(results: Results) -> Self {
        Self {
            report_version: 1,
            verdict: results.verdict,
            severity: results.severity,
            harms: results.harms,
            headline: results.headline,
            groups: results.groups.into_iter().map(|members| group(&results.plans, members)).collect(),
            plans: results.plans.into_iter().map(plan).collect(),
            errors: results.errors,
            skipped: results.skipped,
            warnings: results.warnings,
            gate: results.gate,
        }
    }
}

fn group(plans: &[PlanResult], members: Vec<Member>) -> Group {
    let first = &plans[members[0].plan].resources[members[0].resource].findings[members[0].finding];
    Group {
        rule: first.rule.id.clone(),
        // A finding's title names its resource, so it does not hold for a second one.
        title: if members.len() == 1 { first.title().into() } else { first.rule.summary.clone() },
        impact: first.impact,
        severity: first.severity(),
        apply_fails: first.apply_fails,
        workspaces: members.iter().map(|member| member.plan).dedup().count() as u32,
        members,
    }
}

fn plan(plan: PlanResult) -> PlanReport {
    PlanReport {
        name: plan.name,
        status: plan.status,
        verdict: plan.verdict,
        severity: plan.severity,
        harms: plan.harms,
        headline: plan.headline,
        summary: plan.summary,
        warnings: plan.warnings,
        resources: plan.resources.into_iter().map(resource).collect(),
        drift: plan.drift.into_iter().map(entry).collect(),
        outputs: plan.outputs.into_iter().map(entry).collect(),
        failed_checks: plan.failed_checks,
        workloads: plan.workloads.map(|workloads| workloads.into_iter().map(workload).collect()),
        snapshots: plan.snapshots,
        apply: plan.apply,
    }
}

fn resource(resource: ResourceResult) -> ResourceReport {
    let changes = changes(resource.changes);
    let paths: Vec<&str> = changes.iter().map(|change| change.path.as_str()).collect();
    ResourceReport {
        address: resource.address,
        resource_type: resource.resource_type,
        source: resource.source,
        platform: resource.platform.map(|platform| platform.id.into()),
        cluster: resource.cluster,
        affects: resource.affects,
        deposed: resource.deposed,
        moved_from: resource.moved_from,
        imported: resource.imported,
        name: resource.name,
        action: resource.action,
        order: resource.order,
        forces_replacement: resource.forces_replacement,
        impact: resource.impact,
        untold_impact: resource.untold_impact,
        severity: resource.severity,
        harms: resource.harms,
        perpetual: resource.perpetual,
        apply_fails: resource.apply_fails,
        caused_by: resource.caused_by,
        cause_chain: resource.cause_chain,
        findings: resource.findings.into_iter().map(|found| finding(found, &paths)).collect(),
        access: resource.access,
        rollout: resource.schedule.map(|schedule| Rollout::of(&schedule, &paths)),
        nodes: resource.nodes,
        provider_version: (resource.provider != VersionRange::ANY).then(|| resource.provider.to_string()),
        fingerprint: resource.fingerprint,
        accepted: resource.accepted,
        applied: resource.applied,
        changes,
    }
}

fn entry(entry: EntryResult) -> Entry {
    Entry { address: entry.address, action: entry.action, changes: changes(entry.changes) }
}

fn changes(changes: Changes) -> Vec<Change> {
    let mut written = Vec::with_capacity(changes.leaves.len());
    for (name, leaf, annotation) in izip!(changes.names(), changes.leaves, changes.annotations) {
        let texts = leaf.before.as_str().zip(leaf.after.as_str());
        written.push(Change {
            path: leaf.path.to_string(),
            name,
            before: leaf.before.as_text().map(String::from),
            after: leaf.after.as_text().map(String::from),
            before_kind: kind(&leaf.before),
            after_kind: kind(&leaf.after),
            forces_replacement: leaf.forces,
            annotation,
            remark: leaf.remark.map(String::from),
            lines: texts.map(|(old, new)| changed_lines(old, new)).unwrap_or_default(),
        });
    }
    written
}

fn kind(value: &Value) -> ValueKind {
    match value {
        Value::Null | Value::NotShown => ValueKind::Null,
        Value::String(_) => ValueKind::String,
        Value::Number(_) => ValueKind::Number,
        Value::Bool(_) => ValueKind::Bool,
        Value::Unknown => ValueKind::Unknown,
        Value::Secret(_) => ValueKind::Sensitive,
        Value::List(_) | Value::Object(_) => ValueKind::Json,
    }
}

fn finding(finding: Finding, paths: &[&str]) -> report::Finding {
    report::Finding {
        severity: finding.severity(),
        rule: finding.rule.id.clone(),
        title: finding.title().into(),
        explanation: finding.explanation(),
        sources: finding.sources(),
        impact: finding.impact,
        harms: finding.harms,
        apply_fails: finding.apply_fails,
        perpetual: finding.perpetual,
        evidence: finding.evidence,
        paths: finding.lines.iter().map(|line| paths[line.change].into()).collect(),
        remedies: finding.remedies,
    }
}

fn workload(workload: DisturbedWorkload) -> Workload {
    Workload {
        namespace: workload.namespace,
        kind: workload.kind,
        name: workload.name,
        replicas: workload.replicas,
        down: workload.down,
        blocked: workload.blocked,
        blocked_by: workload.blocked_by,
        stranded: workload.stranded,
        lost: workload.lost,
        severity: workload.severity,
        folded: workload.folded,
        address: workload.address,
        outcome: workload.outcome,
        explanation: workload.explanation,
        remedies: workload.remedies,
    }
}
