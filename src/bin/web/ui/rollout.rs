//! The calls of an update in order, their figures, and what other surge settings would change.

use nodequake::internal::prose::count;
use nodequake::internal::view::{CallLine, Command, Figure, RolloutPanel, Trial, TrialOutcome};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::bits::{Snippet, badge, paragraph, prose, span};
use super::drawing;
use crate::host::Host;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: RolloutPanel,
    pub host: Host,
    pub run: Callback<Command>,
}

#[component]
pub fn Panel(Props { panel, host, run }: &Props) -> Html {
    let trial = use_mut_ref(Trial::default);
    let edit = {
        let (trial, run) = (trial.clone(), run.clone());
        move |change: &dyn Fn(&mut Trial)| {
            change(&mut trial.borrow_mut());
            run.emit(Command::Try(*trial.borrow()));
        }
    };
    let choose = {
        let edit = edit.clone();
        Callback::from(move |index| edit(&|trial| trial.call = Some(index)))
    };
    if panel.chosen.is_none() {
        return html! { <><h3>{"Rollout"}</h3>{timeline(panel, &choose)}</> };
    }
    let field = |name: &'static str, initial: Option<u32>, least: u32, set: fn(&mut Trial, Option<u32>)| {
        let edit = edit.clone();
        let oninput = Callback::from(move |event: InputEvent| {
            let number = event.target_unchecked_into::<HtmlInputElement>().value().parse().ok();
            edit(&|trial| set(trial, number));
        });
        html! { <label>{name}<Number {initial} {least} {oninput} /></label> }
    };
    let figure = |Figure { name, value }: &Figure| html! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    html! {
        <section class="rollout" aria-label="Rollout">
            <h3>{"Rollout"}if panel.trial_outcome.is_some() { {span("chip", "with your trial settings")} }</h3>
            if !panel.figures.is_empty() { <dl class="figures">{for panel.figures.iter().map(figure)}</dl> }
            {timeline(panel, &choose)}
            {panel.drawing.as_ref().map(drawing::roll)}
            if let Some(planned) = panel.planned {
                <fieldset class="what-if">
                    <legend>{"Try other settings"}</legend>
                    if planned.max_surge.is_some() && planned.max_unavailable.is_some() {
                        {field("max_surge", planned.max_surge, 0, |trial, number| trial.max_surge = number)}
                        {field("max_unavailable", planned.max_unavailable, 0, |trial, number| trial.max_unavailable = number)}
                    }
                    <div>
                        {field("minutes a wave", planned.fastest_wave, 1, |trial, number| trial.fastest_wave = number)}
                        {field("to", planned.slowest_wave, 1, |trial, number| trial.slowest_wave = number)}
                    </div>
                </fieldset>
            }
            {panel.trial_outcome.as_ref().map(|outcome| trial_outcome(outcome, host))}
            {paragraph("muted", &panel.caveats)}
        </section>
    }
}

fn trial_outcome(outcome: &TrialOutcome, host: &Host) -> Html {
    match outcome {
        TrialOutcome::NoProgress => {
            paragraph("warning", "A roll needs at least one of `max_surge` and `max_unavailable` above 0.")
        }
        TrialOutcome::Settings { hcl } => html! {
            <>
                {paragraph("", "Apply this by itself first: a roll that is in the same plan still uses the old settings.")}
                if let Some(code) = hcl { <Snippet host={host.clone()} code={code.clone()} /> }
            </>
        },
    }
}

#[derive(PartialEq, Properties)]
struct NumberProps {
    initial: Option<u32>,
    least: u32,
    oninput: Callback<InputEvent>,
}

/// The browser owns the value once it is drawn, so that the reader can empty it on the way to another number.
#[component]
fn Number(NumberProps { initial, least, oninput }: &NumberProps) -> Html {
    let field = use_node_ref();
    use_effect_with((field.clone(), *initial), |(field, initial)| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_default_value(&initial.map(|number| number.to_string()).unwrap_or_default());
        }
    });
    html! { <input ref={field} type="number" inputmode="numeric" min={least.to_string()} max="999" {oninput} /> }
}

/// One line for each call. Its bar shows when it runs, in waves since the first.
fn timeline(panel: &RolloutPanel, choose: &Callback<usize>) -> Html {
    let has_choice = panel.calls.iter().filter(|call| call.how.is_some()).count() > 1;
    let line = |(index, call): (usize, &CallLine)| {
        html! {
            <li aria-current={(has_choice && panel.chosen == Some(index)).then_some("step")}>
                <span class="call">
                    if has_choice && call.how.is_some() {
                        <button class="like-link" title="Draw this roll" onclick={choose.reform(move |_| index)}>{prose(&call.settings)}</button>
                    } else {
                        {prose(&call.settings)}
                    }
                    if let Some(how) = &call.how { {span("muted", how)} }
                </span>
                if let (Some(all @ 1..), 2..) = (panel.wave_count, panel.calls.len()) { {drawing::bar(call.first_wave, call.waves, all)} }
                {badge(&call.badge)}
            </li>
        }
    };
    let label = format!("{}, in order", count(panel.calls.len(), "API call"));
    html! { <ol class="timeline" aria-label={label}>{for panel.calls.iter().enumerate().map(line)}</ol> }
}
