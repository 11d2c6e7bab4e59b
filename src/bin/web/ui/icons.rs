//! The shapes. Each tone has its own, so that colour is never the only signal.

use nodequake::internal::view::{Label, Tone};
use yew::prelude::*;

fn icon(colour: &'static str, line: &'static str, path: &'static str) -> Html {
    html! {
        <svg class={classes!("icon", colour)} viewBox="0 0 12 12" aria-hidden="true"><path class={line} d={path} /></svg>
    }
}

pub fn tone(tone: Tone) -> Html {
    let ring = "M6 1.3a4.7 4.7 0 1 1 0 9.4 4.7 4.7 0 1 1 0-9.4";
    match tone {
        Tone::Harm => icon("danger", "", "M6 .8 11.7 11H.3z"),
        Tone::Failure => icon("danger", "stroke thick", "m2.2 2.2 7.6 7.6m0-7.6L2.2 9.8"),
        Tone::Churn => icon("caution", "", "M6 .6 11.4 6 6 11.4.6 6z"),
        Tone::Unknown => icon("caution", "stroke dashed", ring),
        Tone::Unassessed => icon("muted", "stroke dashed", ring),
        Tone::Cause => icon("muted", "stroke", "M2.5 1.5v6h7.5M7.5 5 10 7.5 7.5 10"),
        Tone::Calm => icon("calm", "stroke", "m1.8 6.4 2.9 2.9 5.5-6.2"),
    }
}

/// The class for a tone's words. Only what needs attention has coloured text.
pub fn colour(tone: Tone) -> &'static str {
    match tone {
        Tone::Harm | Tone::Failure => "danger",
        Tone::Churn | Tone::Unknown => "caution",
        Tone::Unassessed | Tone::Cause | Tone::Calm => "",
    }
}

/// A tone's shape and its word.
pub fn label(label: &Label) -> Html {
    html! { <span class={classes!("label", colour(label.tone))}>{tone(label.tone)}{&label.text}</span> }
}

pub fn chevron() -> Html {
    icon("", "stroke", "M4.5 2.5 8 6 4.5 9.5")
}

pub fn search() -> Html {
    icon("", "stroke", "M8.3 8.3 11 11M9.2 5.2a4 4 0 1 1-8 0 4 4 0 0 1 8 0")
}

pub fn copy() -> Html {
    icon("", "stroke thin", "M4 4h7v7H4zM8 2V1H1v7h1")
}

pub fn lock() -> Html {
    icon("", "", "M2 5h1.1V3.5a2.9 2.9 0 0 1 5.8 0V5H10v6H2zM4.5 5h3V3.5a1.5 1.5 0 0 0-3 0z")
}

pub fn logo() -> Html {
    html! { <svg viewBox="0 0 28 20" aria-hidden="true"><path d="M1 11h6l3-8 5 15 3-10 2 3h7" /></svg> }
}
