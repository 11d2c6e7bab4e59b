//! The viewer before it has a plan.

use nodequake::internal::prose::{code, count};
use nodequake::report::Unread;
use wasm_bindgen::JsValue;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::bits::{Snippet, button, file_input, paragraph, prose, span};
use crate::engine::UnusedFiles;
use crate::host::{Example, Host};

/// Any more unread inputs are folded, so that they do not push the findings off the screen.
const FIRST_UNREAD: usize = 5;
const MAKE_PLAN: &str = "terraform plan -out=tfplan\nterraform show -json tfplan > plan.json";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
    pub errors: Vec<Unread>,
    pub open: Callback<JsValue>,
}

#[component]
pub fn Welcome(Props { host, errors, open }: &Props) -> Html {
    let text = use_node_ref();
    let read_text = open.reform({
        let text = text.clone();
        move |_| text.cast::<HtmlTextAreaElement>().map(|field| field.value()).unwrap_or_default().into()
    });
    let example = |Example { title, blurb, link }| {
        html! {
            <li><button onclick={open.reform(move |_| link.as_str().into())}><strong>{prose(&title)}</strong><span>{prose(&blurb)}</span></button></li>
        }
    };
    html! {
        <div class="welcome">
            if host.is_page() {
                <h1>{"What will this plan really do to GKE?"}</h1>
                {paragraph("lead", "nodequake reads a Terraform plan and says which nodes it recreates, why, and how to avoid it. The plan never leaves this page.")}
            }
            {unread(errors)}
            <div class="drop">
                <label>
                    {file_input(open)}
                    <strong>{"Drop plans or a folder here, or "}{span("like-link", "choose files")}</strong>
                    {span("muted", "Plan JSON, plan text or a CI log. One workspace or many.")}
                </label>
                <div class="paste">
                    <textarea ref={text} rows="1" aria-label="Plan text" placeholder="Or paste a plan, a log or a link" spellcheck="false" />
                    {button("", "Read", read_text)}
                </div>
            </div>
            if host.is_page() {
                <h2>{"Make a plan file"}</h2>
                <Snippet host={host.clone()} code={MAKE_PLAN} />
                <h2>{"Or open an example"}</h2>
                <ul class="examples">{for host.examples().into_iter().map(example)}</ul>
            }
        </div>
    }
}

pub fn unread(errors: &[Unread]) -> Html {
    let line = |unread: &Unread| match unread.name.as_str() {
        "" => paragraph("", &unread.message),
        name => {
            html! { <p><strong>{prose(&code(name))}{" was not read. "}</strong>{prose(&unread.message)}</p> }
        }
    };
    let (first, rest) = errors.split_at(errors.len().min(FIRST_UNREAD));
    html! {
        if !errors.is_empty() {
            <div class="notice danger" role="alert">
                {for first.iter().map(line)}
                {folded(format!("{} not read", count(rest.len(), "more input")), rest.iter().map(line).collect())}
            </div>
        }
    }
}

pub fn unused_files(UnusedFiles { skipped, repeats }: &UnusedFiles) -> Html {
    let list = |names: &[String], reason: &str| {
        let lines = names.iter().map(|name| paragraph("", &code(name))).collect();
        folded(format!("Skipped {} {reason}", count(names.len(), "file")), lines)
    };
    html! { <>{list(skipped, "with no plan")}{list(repeats, "with another form of a plan that is shown")}</> }
}

fn folded(summary: String, lines: Vec<Html>) -> Html {
    html! { if !lines.is_empty() { <details class="folded"><summary>{summary}</summary>{for lines}</details> } }
}

pub fn loading(text: &str, cancel: Callback<MouseEvent>) -> Html {
    html! {
        <div class="loading">
            <h1 aria-live="polite">{text}{"…"}</h1>
            <progress aria-label="Progress" />
            {button("", "Cancel", cancel)}
        </div>
    }
}
