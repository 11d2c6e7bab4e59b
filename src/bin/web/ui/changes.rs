//! Changed lines, each with what it does.

use nodequake::internal::digest;
use nodequake::internal::prose::visible;
use nodequake::report::{Change, Line, LineKind, ValueKind};
use yew::prelude::*;

use super::bits::{colour, prose, span};

pub fn changed(changes: &[Change], marked: Option<usize>) -> Html {
    let line = |(index, change): (usize, &Change)| {
        let note = digest::note(change);
        html! {
            <li class={classes!(note.as_ref().map(|note| colour(note.severity)), (marked == Some(index)).then_some("marked"))} data-path={change.path.clone()}>
                {span("path", visible(&change.path))}
                if change.lines.is_empty() { {values(change)} }
                if let Some(note) = &note { <span class="note">{prose(&note.text)}</span> }
                if !change.lines.is_empty() { <div class="lines">{for change.lines.iter().map(text_line)}</div> }
            </li>
        }
    };
    html! { if !changes.is_empty() { <ul class="changes">{for changes.iter().enumerate().map(line)}</ul> } }
}

pub fn unchanged(changes: &[Change]) -> Html {
    let line = |change: &Change| {
        html! {
            <li>{span("path", visible(&change.path))}{span("values", value(change.after.as_deref(), change.after_kind).unwrap_or_default())}</li>
        }
    };
    html! {
        if changes.is_empty() {
            <p class="muted">{"This input holds no other values."}</p>
        } else {
            <ul class="changes same">{for changes.iter().map(line)}</ul>
        }
    }
}

fn value(text: Option<&str>, kind: ValueKind) -> Option<String> {
    let text = text?.split('\n').map(visible).collect::<Vec<_>>().join("\n");
    Some(if kind == ValueKind::String { format!("\"{text}\"") } else { text })
}

fn values(change: &Change) -> Html {
    let (before, after) = (
        value(change.before.as_deref(), change.before_kind),
        value(change.after.as_deref(), change.after_kind),
    );
    html! {
        <span class="values">
            {match (before, after) {
                (Some(before), Some(after)) => html! { <><del>{before}</del>{" → "}<ins>{after}</ins></> },
                (Some(before), None) => html! { <>{"− "}<del>{before}</del></> },
                (None, after) => html! { <>{"+ "}<ins>{after}</ins></> },
            }}
        </span>
    }
}

fn text_line(line: &Line) -> Html {
    let text = visible(&line.text.replace('\t', "    ")).into_owned();
    match line.kind {
        LineKind::Removed => html! { <del>{"- "}{text}</del> },
        LineKind::Added => html! { <ins>{"+ "}{text}</ins> },
        LineKind::Gap => span("muted", "  …"),
        _ => span("", format!("  {text}")),
    }
}
