//! The pane beside the tree: changed lines, cause, findings with their remedies, and the rollout.

use nodequake::internal::prose::{code, list, visible};
use nodequake::internal::view::{Command, Detail};
use nodequake::internal::{Badge, labels};
use nodequake::report::{Action, Cause, Finding, Impact, Remedy, ResourceReport, Severity};
use web_sys::Element;
use yew::prelude::*;

use super::bits::{Shared, Snippet, badge, badges, button, colour, paragraph, prose, span};
use super::{changes, rollout};
use crate::host::Host;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub detail: Shared<Detail>,
    pub host: Host,
    pub run: Callback<Command>,
}

#[component]
pub fn Pane(Props { detail, host, run }: &Props) -> Html {
    let wanted = use_node_ref();
    use_effect_with((detail.clone(), wanted.clone()), |(detail, wanted)| {
        if let Some(card) = wanted.cast::<Element>().filter(|_| detail.finding.is_some()) {
            card.set_attribute("open", "").unwrap_or_default();
            card.scroll_into_view_with_bool(false);
        }
    });
    if detail.title.is_empty() {
        return Html::default();
    }
    let tally =
        |&(impact, count): &(Impact, usize)| html! { <li>{badge(&Badge::of_impact(impact))}{count}</li> };
    let resource = detail.resource.as_ref();
    let toggle = match (detail.unchanged.is_some(), resource.map(|resource| resource.action)) {
        (_, None | Some(Action::Create | Action::Read)) => None,
        (true, _) => Some("Hide the other attributes"),
        (false, Some(Action::Delete | Action::Forget)) => Some("Show its attributes"),
        (false, _) => Some("Show unchanged attributes"),
    };
    // Calls that recreate nothing matter less than the findings, and so follow them.
    let rollout = |has_rolls: bool| {
        let panel = detail.rollout.clone().filter(|panel| panel.chosen.is_some() == has_rolls)?;
        // The key starts the what-if afresh for each resource.
        let key = format!("{:?}{}", detail.plan, detail.title);
        Some(html! { <div><rollout::Panel {key} {panel} host={host.clone()} run={run.clone()} /></div> })
    };
    html! {
        <section class="detail" aria-label="Detail">
            <h2 class="address">{visible(&detail.title).into_owned()}</h2>
            {resource.map(|resource| facts(resource, detail))}
            {for detail.prose.iter().map(|text| paragraph("", text))}
            {for detail.messages.iter().map(|message| html! { <pre class="message">{message}</pre> })}
            if !detail.impacts.is_empty() { <ul class="tally">{for detail.impacts.iter().map(tally)}</ul> }
            {changes::changed(&detail.changes, detail.marked)}
            <div class="more">
                {toggle.map(|text| button("like-link", text, run.reform(|_| Command::ToggleUnchanged)))}
                if detail.is_cut { {button("like-link", "Some of this is cut short: show more", run.reform(|_| Command::MoreChanges))} }
            </div>
            {detail.unchanged.as_deref().map(changes::unchanged)}
            if let Some(resource) = resource {
                {chain(&resource.cause_chain, run)}
                {effects(&detail.effects, run)}
                {rollout(true)}
                {findings(resource, detail.finding.map(|index| (index, &wanted)), host)}
                {rollout(false)}
            }
        </section>
    }
}

fn facts(resource: &ResourceReport, detail: &Detail) -> Html {
    let fact = |name: &'static str, value: Html| html! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    let text = |name, value: Option<String>| value.map(|value| fact(name, prose(&value)));
    let effect = html! {
        <>
            {badges(&detail.badges)}
            if resource.perpetual { {span("chip", "permanent diff")} }
        </>
    };
    html! {
        <>
            <dl class="facts">
                {fact("Terraform says", labels::planned(resource).into())}
                {fact("Real effect", effect)}
                {text("Workspace", detail.plan.as_ref().filter(|_| detail.is_among_plans).map(code))}
                {text("Moved from", resource.moved_from.as_ref().map(code))}
                {text("Provider", resource.provider_version.clone())}
                {text("In the apply log", detail.applied.clone())}
                {resource.accepted.as_ref().map(|reason| fact("Accepted because", visible(reason).into_owned().into()))}
            </dl>
            if let Some(error) = resource.applied.as_ref().and_then(|applied| applied.error.as_ref()) { <pre class="message">{error}</pre> }
            if resource.impact == Impact::NotAssessed {
                {paragraph("muted", "No rule covers this change. Read the change yourself.")}
            }
        </>
    }
}

fn go_to(address: &str, run: &Callback<Command>) -> Html {
    let command = Command::ShowAddress(address.into());
    button("like-link mono", visible(address), run.reform(move |_| command.clone()))
}

fn effects(effects: &[(String, Impact)], run: &Callback<Command>) -> Html {
    let line = |(address, impact): &(String, Impact)| html! { <li>{badge(&Badge::of_impact(*impact))}{go_to(address, run)}</li> };
    html! { if !effects.is_empty() { <h3>{"Causes"}</h3><ul class="tally">{for effects.iter().map(line)}</ul> } }
}

fn chain(links: &[Cause], run: &Callback<Command>) -> Html {
    let link = |(index, cause): (usize, &Cause)| {
        let what = match list(cause.attributes.iter().map(code)) {
            attributes if attributes.is_empty() => String::new(),
            attributes => format!(" is replaced because of {attributes}"),
        };
        html! {
            <li>
                if index + 1 < links.len() {
                    {go_to(&cause.address, run)}
                } else {
                    {if what.is_empty() { "So this resource changes" } else { "So this resource" }}
                }
                {prose(&what)}
            </li>
        }
    };
    html! { if !links.is_empty() { <h3>{"Cause"}</h3><ol class="chain">{for links.iter().enumerate().map(link)}</ol> } }
}

fn findings(resource: &ResourceReport, wanted: Option<(usize, &NodeRef)>, host: &Host) -> Html {
    let card = |(index, finding): (usize, &Finding)| {
        let source = |url: &String| {
            let address = url.split('#').next().unwrap_or(url);
            let last = address.rsplit('/').next().unwrap_or(url);
            let name = match address.split_once("/docs/") {
                _ if last.starts_with(|c: char| c.is_ascii_digit()) => format!("#{last}"),
                Some((_, page)) if page.len() <= 44 => page.into(),
                _ => last.into(),
            };
            html! { <a href={url.clone()} title={url.clone()} target="_blank" rel="noopener noreferrer">{name}</a> }
        };
        let node =
            wanted.filter(|(wanted, _)| *wanted == index).map(|(_, node)| node.clone()).unwrap_or_default();
        // A finding without an impact may describe the cause of another change, so it is never drawn as calm.
        let least = if finding.impact == Impact::None { Severity::Unassessed } else { Severity::Calm };
        let tone = finding.severity.max(least);
        // The worst starts open; the rest of a long list is there to skim.
        let is_open = index == 0
            || finding.apply_fails
            || (resource.findings.len() <= 2 && finding.impact >= Impact::ControlPlane);
        html! {
            <details ref={node} key={format!("{}{index}", resource.address)} open={is_open} data-rule={finding.rule.clone()}
                class={classes!("finding", colour(tone))}>
                <summary>{prose(&finding.title)}</summary>
                {paragraph("", &finding.explanation)}
                {for finding.remedies.iter().map(|entry| remedy(entry, host))}
                <p class="sources">
                    {span("", format!("Evidence: {}", labels::evidence(finding.evidence)))}
                    {for finding.sources.iter().map(source)}
                    {span("", format!("Rule: {}", finding.rule))}
                </p>
            </details>
        }
    };
    html! {
        if !resource.findings.is_empty() {
            <h3>{"Why, and what to do"}</h3>
            <div>{for resource.findings.iter().enumerate().map(card)}</div>
        }
    }
}

fn remedy(remedy: &Remedy, host: &Host) -> Html {
    html! {
        <div class="remedy">
            <p><strong>{prose(&remedy.title)}{". "}</strong>{prose(&remedy.text)}</p>
            if let Some(code) = &remedy.code { <Snippet host={host.clone()} code={code.clone()} /> }
        </div>
    }
}
