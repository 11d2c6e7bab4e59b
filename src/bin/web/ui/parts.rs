//! Text and buttons, as every region draws them.

use nodequake::internal::prose::{count, spans};
use yew::prelude::*;

pub fn span(class: &'static str, text: impl Into<String>) -> Html {
    html! { <span {class}>{text.into()}</span> }
}

/// Draws the names between backticks as code.
pub fn prose(text: &str) -> Html {
    let mut nodes = Vec::new();
    for (is_code, part) in spans(text) {
        nodes.push(if is_code {
            html! { <code>{part}</code> }
        } else {
            part.into()
        });
    }
    nodes.into_iter().collect()
}

/// Draws nothing for an empty text.
pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { if !text.is_empty() { <p {class}>{prose(text)}</p> } }
}

/// Draws nothing for an empty text.
pub fn small(text: &str) -> Html {
    html! { if !text.is_empty() { <small>{prose(text)}</small> } }
}

/// `None` if nothing is left out. `advice` says where to find the rest, and may be empty.
pub fn not_listed(class: &'static str, number: usize, noun: &str, advice: &str) -> Option<Html> {
    let text = format!("Not listed: {}. {advice}", count(number, &format!("more {noun}")));
    (number > 0).then(|| paragraph(class, text.trim_end()))
}

pub fn heading(title: &str, subtitle: &str) -> Html {
    html! { <header><h2>{prose(title)}</h2>{paragraph("muted", subtitle)}</header> }
}

pub fn button(class: &'static str, text: impl Into<String>, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{text.into()}</button> }
}

/// Draws nothing without content.
pub fn folded(summary: &str, content: Vec<Html>) -> Html {
    html! {
        if !content.is_empty() {
            <details class="folded"><summary>{prose(summary)}</summary>{for content}</details>
        }
    }
}

pub fn external_link(url: &str, text: &str) -> Html {
    html! { <a href={url.to_owned()} title={url.to_owned()} target="_blank" rel="noopener noreferrer">{text}</a> }
}
