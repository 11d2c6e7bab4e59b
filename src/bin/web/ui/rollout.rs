//! A roll: its drawing, its figures, the calls of the update, and other settings to try.

use nodequake::internal::view::{CallLine, Command, Drawing, RolloutPanel, Setting, TrialField};
use nodequake::internal::words::Figure;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{heading, not_listed, paragraph, prose, small, span};
use super::typing::use_text_unless_typing;
use super::{chart, icons, snippet, workloads};
use crate::host::Host;

pub fn panel(panel: &RolloutPanel, host: &Host, run: &Callback<Command>) -> Html {
    let figure = |Figure { name, value }: &Figure| html! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    let length = match &panel.drawing {
        Some(Drawing::Waves(chart)) => chart.axis.length_minutes,
        _ => 0,
    };
    html! {
        <div class="rollout">
            {heading(&panel.title, &panel.subtitle)}
            if let Some(drawing) = &panel.drawing { {chart::roll(drawing)} }
            if let Some(disturbed) = &panel.workloads { {workloads::panel(disturbed, length, host)} }
            if !panel.figures.is_empty() { <dl class="figures">{for panel.figures.iter().map(figure)}</dl> }
            {paragraph("muted", &panel.caveats)}
            {calls(panel, run)}
            if !panel.fields.is_empty() { {trial(panel, run)} }
            <p role="status" class="danger">{prose(panel.trial_error.as_deref().unwrap_or_default())}</p>
            if panel.is_trial {
                {paragraph("", "This section is for your settings. The rest of the page is about the plan.")}
            }
            if let Some(remedy) = &panel.trial_remedy { {snippet::remedy(remedy, host)} }
        </div>
    }
}

/// One line for each call. Its bar shows when it runs, in waves since the first.
fn calls(panel: &RolloutPanel, run: &Callback<Command>) -> Html {
    let has_choice = panel.calls.iter().filter(|call| call.recreates_nodes).count() > 1;
    let item = |(index, call): (usize, &CallLine)| {
        let is_drawn = has_choice && panel.drawn_call == Some(index);
        html! {
            <li aria-current={is_drawn.then_some("step")}>
                <span>
                    if has_choice && call.recreates_nodes {
                        <button class="like-link" title="Draw this roll" onclick={run.reform(move |_| Command::DrawCall(index))}>
                            {prose(&call.settings)}
                        </button>
                    } else {
                        {prose(&call.settings)}
                    }
                    {small(&call.how)}
                </span>
                <span>if call.waves > 0 { {chart::bar(call.first_wave, call.waves, panel.wave_count)} }</span>
                {icons::label(&call.label)}
            </li>
        }
    };
    html! {
        if !panel.calls.is_empty() {
            <ol class="calls" aria-label="API calls, in order">{for panel.calls.iter().enumerate().map(item)}</ol>
            {for not_listed("muted", panel.calls_left_out, "call", "")}
        }
    }
}

fn trial(panel: &RolloutPanel, run: &Callback<Command>) -> Html {
    let field = |field: &TrialField| html! { <Field field={field.clone()} {run} /> };
    html! {
        <div class="trial" role="group" aria-label="Try other settings">
            <h3>{"Try other settings"}</h3>
            {for panel.fields.iter().map(field)}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    field: TrialField,
    run: Callback<Command>,
}

#[component]
fn Field(FieldProps { field, run }: &FieldProps) -> Html {
    let input = use_node_ref();
    use_text_unless_typing(input.clone(), field.text.clone());
    let setting = field.setting;
    let oninput = run.reform(move |event: InputEvent| Command::Try {
        setting,
        text: event.target_unchecked_into::<HtmlInputElement>().value(),
    });
    let name = match setting {
        Setting::MaxSurge => prose("`max_surge`"),
        Setting::MaxUnavailable => prose("`max_unavailable`"),
        Setting::FastestWave => "Minutes a wave".into(),
        Setting::SlowestWave => html! { <>{span("unseen", "Minutes a wave, up ")}{"to"}</> },
    };
    html! {
        <label>
            {name}
            <input ref={input} inputmode="numeric" autocomplete="off" aria-invalid={(!field.is_valid).to_string()} {oninput} />
        </label>
    }
}
