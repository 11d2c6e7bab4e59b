//! Small pieces that several parts of the viewer share.

use std::ops::Deref;
use std::rc::Rc;

use nodequake::internal::Badge;
use nodequake::internal::prose::spans;
use nodequake::report::Severity;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::host::Host;

/// A prop that is compared by pointer, so that an unchanged part costs nothing to skip.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub fn focus(element: &NodeRef) {
    element.cast::<HtmlElement>().map(|element| element.focus());
}

pub fn span(class: &'static str, text: impl Into<String>) -> Html {
    html! { <span {class}>{text.into()}</span> }
}

pub fn prose(text: &str) -> Html {
    let mut spans = spans(text).peekable();
    let next = || {
        let (is_code, text) = spans.next()?;
        if !is_code {
            return Some(text.into());
        }
        // A name goes to the next line whole, and takes its full stop or comma along.
        let marks = spans.peek_mut().filter(|(is_code, _)| !is_code).map(|(_, after)| {
            let marks;
            (marks, *after) = after.split_at(after.find(|c| !".,:;)".contains(c)).unwrap_or(after.len()));
            marks
        });
        Some(html! { <span class="whole"><code>{text}</code>{marks}</span> })
    };
    std::iter::from_fn(next).collect()
}

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{prose(text)}</p> }
}

pub fn button(class: &'static str, text: impl Into<String>, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{text.into()}</button> }
}

/// The class that gives a severity its colour.
pub fn colour(severity: Severity) -> &'static str {
    match severity {
        Severity::Danger => "danger",
        Severity::Caution => "caution",
        Severity::Calm => "calm",
        _ => "neutral",
    }
}

pub fn badge(badge: &Badge) -> Html {
    html! { <span class={classes!("badge", colour(badge.severity))}>{&badge.text}</span> }
}

pub fn badges(badges: &[Badge]) -> Html {
    badges.iter().map(badge).collect()
}

pub fn logo() -> Html {
    html! { <svg viewBox="0 0 28 20" aria-hidden="true"><path d="M1 11h6l3-8 5 15 3-10 2 3h7" /></svg> }
}

pub fn file_input(open: &Callback<JsValue>) -> Html {
    let onchange =
        open.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().files().into());
    html! { <input type="file" multiple=true class="unseen" {onchange} /> }
}

#[derive(PartialEq, Properties)]
pub struct SnippetProps {
    pub host: Host,
    pub code: AttrValue,
}

/// Something to paste, with a button that copies it.
#[component]
pub fn Snippet(SnippetProps { host, code }: &SnippetProps) -> Html {
    let outcome = use_state(|| (AttrValue::default(), ""));
    let onclick = {
        let (host, code, outcome) = (host.clone(), code.clone(), outcome.clone());
        move |_| {
            let (copied, code, outcome) = (JsFuture::from(host.copy(&code)), code.clone(), outcome.clone());
            spawn_local(async move {
                outcome.set((code, if copied.await.is_ok() { "Copied" } else { "Copy it by hand" }))
            });
        }
    };
    html! {
        <div class="snippet">
            <pre tabindex="0"><code>{code}</code></pre>
            <button {onclick} aria-live="polite">{if outcome.0 == *code { outcome.1 } else { "Copy" }}</button>
        </div>
    }
}
