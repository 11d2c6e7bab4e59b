//! Nodes turning over zone by zone, with the capacity beneath. Time runs left to right, in waves.

use nodequake::internal::prose::{count, visible};
use nodequake::internal::view::{Drawing, Phase, PhaseKind, Wave, WaveChart};
use yew::prelude::*;

use super::bits::span;

/// Up to this many, nodes and waves are ruled off from each other.
const MOST_RULED_NODES: u32 = 12;
const MOST_RULED_WAVES: u32 = 60;

/// A rectangle as part of an SVG path.
fn rectangle(x: u32, y: u32, width: u32, height: u32) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

/// Stretched to the room it has, so that its units are waves and nodes.
fn chart(class: &'static str, width: u32, height: u32, layers: Vec<(&'static str, String)>) -> Html {
    html! {
        <svg {class} viewBox={format!("0 0 {width} {height}")} preserveAspectRatio="none" aria-hidden="true">
            {for layers.into_iter().map(|(class, d)| html! { <path {class} {d} /> })}
        </svg>
    }
}

pub fn bar(start: u32, waves: u32, all: u32) -> Html {
    let mark = if waves == 0 {
        ("tick", format!("M{start} 0v1"))
    } else {
        ("turning", rectangle(start, 0, waves, 1))
    };
    chart("when", all, 1, vec![mark])
}

pub fn roll(drawing: &Drawing) -> Html {
    match drawing {
        Drawing::Waves(chart) => surge(chart),
        Drawing::Phases(phases) => html! { <ol class="phases">{for phases.iter().map(phase)}</ol> },
    }
}

fn surge(roll: &WaveChart) -> Html {
    let (waves, per_zone, all) = (&roll.waves, roll.nodes_per_lane, roll.wave_count);
    let zones = roll.lanes.len() as u32;
    let columns = |height: u32| -> String {
        if all > MOST_RULED_WAVES {
            String::new()
        } else {
            (1..all).map(|x| format!("M{x} 0v{height}")).collect()
        }
    };
    let zone = |zone: u32| {
        let own = || waves.iter().filter(move |wave| wave.lane == zone);
        let band = |wave: &Wave, from: u32, to: u32| {
            rectangle(from, wave.nodes.min, to - from, wave.nodes.max + 1 - wave.nodes.min)
        };
        let rows: String = if per_zone > MOST_RULED_NODES {
            String::new()
        } else {
            (1..per_zone).map(|y| format!("M0 {y}h{all}")).collect()
        };
        let layers = vec![
            ("old", rectangle(0, 0, all, per_zone)),
            ("new", own().map(|wave| band(wave, wave.waves.max + 1, all)).collect()),
            ("turning", own().map(|wave| band(wave, wave.waves.min, wave.waves.max + 1)).collect()),
            ("rule", rows + &columns(per_zone)),
        ];
        html! { <>{span("axis", visible(&roll.lanes[zone as usize]))}{chart(if per_zone > 2 { "zone" } else { "zone small" }, all, per_zone, layers)}</> }
    };
    let nodes = per_zone * zones;
    let top = nodes.saturating_add(roll.peak_extra_vms);
    let bars = |shape: &dyn Fn(&Wave) -> (u32, u32)| -> String {
        let column = |wave: &Wave| {
            let (from, to) = shape(wave);
            rectangle(wave.waves.min, top - to, wave.waves.max + 1 - wave.waves.min, to - from)
        };
        waves.iter().map(column).collect()
    };
    let capacity = vec![
        ("serving", bars(&|wave| (0, nodes - wave.unavailable))),
        ("turning", bars(&|wave| (nodes - wave.unavailable, nodes))),
        ("extra", bars(&|wave| (nodes, nodes.saturating_add(wave.extra_vms).min(top)))),
        ("rule", columns(top)),
    ];
    let lowest = roll.lowest_capacity;
    let description = format!(
        "{} in {}, one zone after another. At least {lowest} can run pods throughout.",
        count(nodes, "node"),
        count(all, "wave")
    );
    let key = |class: &'static str, text: &'static str| html! { <span class={classes!("key", class)}>{text}</span> };
    html! {
        <figure class="drawing">
            <div class="charts" role="img" aria-label={description}>
                {for (0..zones).map(zone)}
                <span class="axis">{"Capacity"}<br />{format!("{lowest} of {nodes}")}</span>
                {chart("capacity", all, top, capacity)}
                <span />
                <span class="axis ends">{span("", "wave 1")}{span("", format!("wave {all}"))}</span>
            </div>
            <figcaption>
                {key("old", "old node")}{key("turning", "drained and recreated")}{key("new", "new node")}
                {key("serving", "can run pods")}{key("extra", "extra VM")}
                if roll.may_be_uneven { {span("", "Zones are drawn equal; the autoscaler may have made them uneven.")} }
            </figcaption>
        </figure>
    }
}

fn phase(phase: &Phase) -> Html {
    let class = match phase.kind {
        PhaseKind::Create => "extra",
        PhaseKind::Drain => "turning",
        PhaseKind::Wait => "serving",
        PhaseKind::Delete => "old",
    };
    html! { <li {class}>{&phase.text}</li> }
}
