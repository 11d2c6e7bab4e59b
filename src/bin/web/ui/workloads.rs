//! The workloads that a change disturbs, each with its lane of ready replicas where there is a time axis.

use nodequake::internal::prose::visible;
use nodequake::internal::view::{Fold, Lane, Span, WorkloadLine, WorkloadsPanel};
use yew::prelude::*;

use super::chart::{percent, rectangle};
use super::parts::{folded, heading, not_listed, prose, small};
use super::{icons, snippet};
use crate::host::Host;

/// The height of a lane's drawing, in its own units.
const HEIGHT: u32 = 18;

/// `length` is that of the time axis in minutes, and matters only to lanes.
pub fn panel(panel: &WorkloadsPanel, length: u32, host: &Host) -> Html {
    let list = |lines: &[WorkloadLine]| {
        html! { if !lines.is_empty() { <ul>{for lines.iter().map(|entry| line(entry, length, host))}</ul> } }
    };
    let fold = |Fold { title, lines, left_out }: &Fold| {
        let mut content = vec![list(lines)];
        content.extend(not_listed(
            "muted",
            *left_out,
            "workload",
            "`nodequake explain --format json` lists them all.",
        ));
        folded(title, content)
    };
    html! {
        <div class="workloads">
            {heading("Workloads", &panel.note)}
            {list(&panel.troubled)}
            {for panel.folds.iter().map(fold)}
        </div>
    }
}

fn line(line: &WorkloadLine, length: u32, host: &Host) -> Html {
    let name = visible(&line.name).into_owned();
    let fixes = line.remedies.iter().map(|remedy| snippet::remedy(remedy, host)).collect();
    html! {
        <li data-workload={name.clone()}>
            <div>{icons::tone(line.tone)}<span>{name}{small(&line.about)}</span></div>
            <div>
                if let Some(drawn) = &line.lane { {lane(drawn, length)} }
                <p>
                    <b class={icons::colour(line.tone)}>{prose(&line.outcome)}{". "}</b>
                    {prose(&line.explanation)}
                </p>
                {folded("How to fix it", fixes)}
            </div>
        </li>
    }
}

/// The sentence beneath it says all that it shows, so a screen reader skips it.
fn lane(lane: &Lane, length: u32) -> Html {
    let most = lane.levels.first().map_or(1, |today| today.ready.max(1));
    let mut area = String::new();
    let mut edge = String::new();
    for (index, level) in lane.levels.iter().enumerate() {
        let width =
            lane.levels.get(index + 1).map_or(length, |next| next.minute).saturating_sub(level.minute);
        let height = level.ready.saturating_mul(HEIGHT).div_ceil(most).min(HEIGHT);
        area += &rectangle(level.minute, HEIGHT - height, width, height);
        edge += &rectangle(level.minute, HEIGHT - height, width, height.min(2));
    }
    let mark = |class: &'static str, text: &'static str, span: &Span| {
        let Span { minutes, is_certain } = *span;
        // A short span has no room for its text, which then follows it.
        let is_lasting = minutes.max == length;
        let text_minute = if is_lasting { minutes.min } else { minutes.max };
        html! {
            <g class={classes!(class, (!is_certain).then_some("maybe"), is_lasting.then_some("lasting"))}>
                <rect x={percent(minutes.min, length)} width={percent(minutes.max - minutes.min, length)} />
                <text x={percent(text_minute, length)} dx="4" y="13">{text}</text>
            </g>
        }
    };
    html! {
        <svg class="replicas" aria-hidden="true">
            <svg viewBox={format!("0 0 {length} {HEIGHT}")} preserveAspectRatio="none">
                <path class="ready" d={area} />
                <path class="level" d={edge} />
            </svg>
            if let Some(span) = &lane.doubt { {mark("doubt", if lane.outage.is_some() { "" } else { "?" }, span)} }
            if let Some(span) = &lane.outage { {mark("down", if span.is_certain { "0" } else { "0?" }, span)} }
            {for lane.holds.iter().map(|span| mark("held", "", span))}
        </svg>
    }
}
