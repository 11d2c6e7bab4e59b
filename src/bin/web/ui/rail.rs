//! Beside the review: what to do, the gate, and what it all rests on.

use nodequake::internal::prose::count;
use nodequake::internal::view::{Command, Overview, Tone};
use nodequake::internal::words::review::{Basis, Problem, Step, Variant};
use nodequake::internal::words::{GateLine, GateText, Snapshots};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::by_pointer::ByPointer;
use super::parts::{external_link, folded, not_listed, paragraph, prose, small, span};
use super::snippet::snippet;
use super::{icons, inputs};
use crate::host::Host;

/// Any more steps, blocked changes or variants of a step are folded, so that the rail fits on a screen.
const FIRST_STEPS: usize = 4;
const FIRST_BLOCKED: usize = 2;
const FIRST_VARIANTS: usize = 1;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub overview: ByPointer<Overview>,
    pub host: Host,
    pub go: Callback<Command>,
    pub open: Callback<JsValue>,
}

#[component]
pub fn Rail(Props { overview, host, go, open }: &Props) -> Html {
    html! {
        <div class="rail">
            if !overview.review.problems.is_empty() { {what_to_do(overview, host, go)} }
            if let Some(panel) = &overview.gate { {gate(panel, host)} }
            {workloads(&overview.snapshots, host, open)}
            <section class="basis">
                <h2>{"What this rests on"}</h2>
                <dl>{for overview.review.basis.iter().map(basis)}</dl>
            </section>
        </div>
    }
}

fn what_to_do(overview: &Overview, host: &Host, go: &Callback<Command>) -> Html {
    let review = &overview.review;
    let mut steps = Vec::new();
    for (index, entry) in review.problems.iter().enumerate() {
        steps.push(problem(entry, index, review.place.workspaces > 1, host, go));
    }
    let later_steps = steps.split_off(steps.len().min(FIRST_STEPS));
    let more = count(later_steps.len() + review.problems_left_out, "more step");
    html! {
        <section class="todo">
            <h2>{review.advice_heading()}</h2>
            <ol class="steps">{for steps}</ol>
            if !later_steps.is_empty() {
                <details>
                    <summary>{more}</summary>
                    <ol class="steps" start={(FIRST_STEPS + 1).to_string()}>{for later_steps}</ol>
                    {for left_out(review.problems_left_out, "step")}
                </details>
            }
            if !review.applies.is_empty() {
                <h3>{review.applies_heading()}</h3>
                <ol class="applies">{for review.applies.iter().map(|apply| html! { <li>{prose(apply)}</li> })}</ol>
            }
            if let Some(then) = &review.then {
                <p class="then">
                    if overview.is_calm_after_fixes { {icons::tone(Tone::Calm)} }
                    <span><b>{"Then: "}</b>{prose(then)}</span>
                </p>
            }
        </section>
    }
}

fn problem(problem: &Problem, index: usize, is_in_fleet: bool, host: &Host, go: &Callback<Command>) -> Html {
    let what_is_wrong = if problem.resources.is_empty() {
        paragraph("", &problem.title)
    } else {
        let onclick = go.reform(move |_| Command::ShowProblem(index));
        let place = if is_in_fleet { format!(", in {}", problem.workspaces()) } else { String::new() };
        html! { <button class="like-link problem" title="Show in the tree" {onclick}>{prose(&format!("{}{place}", problem.title))}{icons::chevron()}</button> }
    };
    html! {
        <li>
            <span class="number" aria-hidden="true">{index + 1}</span>
            <div class="remedy">
                <h3>{prose(&problem.fix.title)}</h3>
                {what_is_wrong}
                {variants(&problem.fix, host)}
            </div>
            {other_ways(problem, host)}
        </li>
    }
}

fn other_ways(problem: &Problem, host: &Host) -> Html {
    let number = problem.other_ways.len() + problem.other_ways_left_out;
    if let ([only], 1) = (problem.other_ways.as_slice(), number) {
        let content = html! { <div class="remedy">{variants(only, host)}</div> };
        return folded(&format!("Or: {}", only.title), vec![content]);
    }
    let way =
        |way: &Step| html! { <div class="remedy"><h3>{prose(&way.title)}</h3>{variants(way, host)}</div> };
    let mut ways: Vec<Html> = problem.other_ways.iter().map(way).collect();
    ways.extend(left_out(problem.other_ways_left_out, "way"));
    folded(&count(number, "other way"), ways)
}

fn variants(step: &Step, host: &Host) -> Html {
    let mut variants: Vec<Html> = step.variants.iter().map(|entry| variant(entry, host)).collect();
    let mut later_variants = variants.split_off(variants.len().min(FIRST_VARIANTS));
    let more = count(later_variants.len() + step.variants_left_out, "more part");
    later_variants.extend(left_out(step.variants_left_out, "part"));
    html! { <>{for variants}{folded(&format!("This step has {more}"), later_variants)}</> }
}

fn variant(variant: &Variant, host: &Host) -> Html {
    let scope = variant.only_for.as_ref().map(|names| format!("For {names}: ")).unwrap_or_default();
    html! {
        <>
            {paragraph("", &format!("{scope}{}", variant.text))}
            if let Some(code) = &variant.code { {snippet(host, code)} }
        </>
    }
}

fn left_out(number: usize, noun: &str) -> Option<Html> {
    not_listed("", number, noun, "Select a resource in the tree to read its own remedies.")
}

fn gate(panel: &GateText, host: &Host) -> Html {
    let mut blocked: Vec<Html> = panel.blocked.iter().map(|line| gate_line(line, host)).collect();
    let later_blocked = blocked.split_off(blocked.len().min(FIRST_BLOCKED));
    let approved: Vec<Html> = panel.approved.iter().map(|line| gate_line(line, host)).collect();
    let (colour, icon) =
        if panel.passed { ("calm", icons::tone(Tone::Calm)) } else { ("danger", icons::lock()) };
    html! {
        <section class="gate">
            <h2>{"Gate "}<span class={classes!("label", colour)}>{icon}{&panel.status}</span></h2>
            {for blocked}
            {folded(&format!("{} more blocked", later_blocked.len()), later_blocked)}
            {folded(&format!("{} approved", approved.len()), approved)}
            {paragraph("remark", &panel.advice)}
            {for panel.remarks.iter().map(|remark| paragraph("remark", &remark.text))}
        </section>
    }
}

fn gate_line(line: &GateLine, host: &Host) -> Html {
    html! {
        <div class="gate-line">
            {paragraph("", &line.text)}
            if let Some(label) = &line.label { {snippet(host, label)} }
        </div>
    }
}

fn workloads(snapshots: &Snapshots, host: &Host, open: &Callback<JsValue>) -> Html {
    let Snapshots { listed, summary, invitation, needs_json } = snapshots;
    if summary.is_empty() && invitation.is_none() && !needs_json && listed.is_empty() {
        return Html::default();
    }
    let line = |line| html! { <p class="taken">{inputs::snapshot_line(line, host, open)}</p> };
    let face = html! { <>{span("like-link", "Drop snapshot.json, or choose it")}{small("It stays in your browser.")}</> };
    html! {
        <section class="snapshots">
            <h2>{"Which workloads go down?"}</h2>
            {paragraph("", summary)}
            {for listed.iter().map(line)}
            if *needs_json {
                {paragraph("", "Text hides which cluster this is, so no snapshot can be matched to it. Open the plan's JSON first:")}
                {snippet(host, "terraform show -json tfplan > plan.json")}
            }
            if let Some(command) = invitation {
                {paragraph("", "A plan does not list pods. Run this against the cluster:")}
                {snippet(host, command)}
                {inputs::snapshot_button("invitation", face, host, open)}
            }
        </section>
    }
}

fn basis(basis: &Basis) -> Html {
    html! {
        <>
            <dt>{&basis.topic}</dt>
            <dd>
                {paragraph("", &basis.text_and_advice())}
                {for basis.sources.iter().map(|source| external_link(&source.url, &source.label))}
            </dd>
        </>
    }
}
