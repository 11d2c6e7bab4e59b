//! Choosing files, and naming those that gave no plan.

use nodequake::internal::prose::{code, count};
use nodequake::report::Unread;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{folded, paragraph, prose};
use crate::engine::UnusedFiles;
use crate::host::Host;

/// Any more unread inputs are folded, so that they do not push the tree off the screen.
const FIRST_UNREAD: usize = 5;

fn chosen_files(event: &Event) -> JsValue {
    event.target_unchecked_into::<HtmlInputElement>().files().into()
}

pub fn file_input(open: &Callback<JsValue>) -> Html {
    let onchange = open.reform(|event: Event| chosen_files(&event));
    html! { <input type="file" multiple=true class="unseen" {onchange} /> }
}

/// The host makes the folder's input, so that the page holds only one file input for scripts to find.
pub fn folder_button(host: &Host, open: &Callback<JsValue>) -> Html {
    let (host, open) = (host.clone(), open.clone());
    let onclick = move |_| {
        let (chosen, open) = (JsFuture::from(host.choose_folder()), open.clone());
        spawn_local(async move {
            if let Ok(folder) = chosen.await {
                open.emit(folder);
            }
        });
    };
    html! { <button class="like-link" {onclick}>{"choose a folder"}</button> }
}

pub fn unread(errors: &[Unread]) -> Html {
    let (first, rest) = errors.split_at(errors.len().min(FIRST_UNREAD));
    let summary = format!("{} not read", count(rest.len(), "more input"));
    html! {
        if !errors.is_empty() {
            <div class="notice" role="alert">
                {for first.iter().map(unread_line)}
                {folded(&summary, rest.iter().map(unread_line).collect())}
            </div>
        }
    }
}

fn unread_line(unread: &Unread) -> Html {
    if unread.name.is_empty() {
        return paragraph("", &unread.message);
    }
    html! { <p><b>{prose(&code(&unread.name))}{" was not read. "}</b>{prose(&unread.message)}</p> }
}

pub fn unused(files: &UnusedFiles) -> Html {
    html! {
        <>
            {skipped(&files.skipped, "with no plan")}
            {skipped(&files.repeats, "with another form of a plan that is shown")}
        </>
    }
}

fn skipped(names: &[String], reason: &str) -> Html {
    let lines = names.iter().map(|name| paragraph("", &code(name))).collect();
    folded(&format!("Skipped {} {reason}", count(names.len(), "file")), lines)
}
