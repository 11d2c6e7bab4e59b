//! The verdict, the findings worst first, and the workspaces.

use nodequake::internal::labels;
use nodequake::internal::prose::{code, count};
use nodequake::internal::view::{Command, FindingLine, Overview, PlanLine};
use yew::prelude::*;

use super::bits::{Shared, badge, badges, button, colour, focus, paragraph, prose, span};
use super::welcome::unread;

const FIRST_FINDINGS: usize = 4;
const FIRST_PLANS: usize = 6;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub overview: Shared<Overview>,
    pub takes_focus: bool,
    pub show: Callback<Command>,
}

#[component]
pub fn Verdict(Props { overview, takes_focus, show }: &Props) -> Html {
    let heading = use_node_ref();
    use_effect_with((heading.clone(), *takes_focus), |(heading, takes_focus)| {
        if *takes_focus {
            focus(heading);
        }
    });
    let headline = format!("{} ", overview.headline.main_text());
    let others = overview.headline.others.clone().unwrap_or_default();
    let scope = match overview.plans.as_slice() {
        [plan] => code(&plan.name),
        _ => count(overview.plan_count, "workspace"),
    };
    let findings: Vec<Html> = overview.findings.iter().map(|line| finding(line, show)).collect();
    let plans: Vec<Html> =
        overview.plans.iter().filter(|_| overview.plan_count > 1).map(|line| plan(line, show)).collect();
    html! {
        <>
            <section class={classes!("verdict", colour(overview.standing.severity))} data-verdict={overview.standing.impact.as_str()}>
                <div class="badges">
                    {badges(&overview.standing.badges())}
                    {paragraph("muted", &scope)}
                    {paragraph("muted", &labels::summary(overview.summary))}
                </div>
                <h1 ref={heading} tabindex="-1">{prose(&headline)}{span("others", others)}</h1>
                {for overview.warnings.iter().map(|warning| paragraph("warning", warning))}
            </section>
            {unread(&overview.errors)}
            <div class="overview">
                <Shortlist title="Findings" items={findings} first={FIRST_FINDINGS} total={overview.finding_count} />
                <Shortlist title="Workspaces" items={plans} first={FIRST_PLANS} total={overview.plan_count} />
            </div>
        </>
    }
}

fn finding(line: &FindingLine, show: &Callback<Command>) -> Html {
    let group = line.group;
    let onclick = show.reform(move |_| Command::ShowFinding(group));
    html! {
        <button class="finding-line" {onclick}>
            {badge(&line.badge)}
            <span class="says">
                {prose(&format!("{}. ", line.title))}
                <span class="muted">{prose(&line.spread)}</span>
                if line.likely { {span("chip", "likely")} }
                if line.accepted { {span("chip", "accepted")} }
                if let Some(remedy) = &line.remedy {
                    <span class="instead">{prose(remedy)}</span>
                }
            </span>
        </button>
    }
}

fn plan(line: &PlanLine, show: &Callback<Command>) -> Html {
    let (index, counts) = (line.index, line.summary);
    html! {
        <button class="plan-line" onclick={show.reform(move |_| Command::ShowPlan(index))} title={labels::summary(counts)}>
            <span class="name">{prose(&code(&line.name))}</span>
            {span("muted", format!("+{} ~{} -{}", counts.add, counts.change, counts.destroy))}
            {badges(&line.standing.badges())}
        </button>
    }
}

#[derive(PartialEq, Properties)]
struct ShortlistProps {
    title: &'static str,
    items: Vec<Html>,
    first: usize,
    total: usize,
}

#[component]
fn Shortlist(ShortlistProps { title, items, first, total }: &ShortlistProps) -> Html {
    let is_whole = use_state(|| false);
    // A button that hides one line would take that line's room.
    let is_long = items.len() > first + 1;
    let shown = if *is_whole || !is_long { items.len() } else { *first };
    let toggle = Callback::from({
        let is_whole = is_whole.clone();
        move |_| is_whole.set(!*is_whole)
    });
    html! {
        if !items.is_empty() {
            <section class="shortlist">
                <h2>{*title}</h2>
                <ul>{for items.iter().take(shown).map(|item| html! { <li>{item.clone()}</li> })}</ul>
                if shown == items.len() && *total > shown {
                    {paragraph("muted", &format!("The other {} are in the tree below.", total - shown))}
                }
                if is_long {
                    {button("like-link", if *is_whole { "Show fewer".into() } else { format!("Show {} more", total - shown) }, toggle)}
                }
            </section>
        }
    }
}
