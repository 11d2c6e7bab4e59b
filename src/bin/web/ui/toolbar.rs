//! Search, filters and grouping.

use nodequake::internal::view::{Command, Frame, Grouping, Key};
use nodequake::internal::{Badge, labels};
use nodequake::report::{Action, Impact};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::bits::{Shared, button, colour, focus, span};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub frame: Shared<Frame>,
    pub search: NodeRef,
    pub tree: NodeRef,
    pub run: Callback<Command>,
}

#[component]
pub fn Toolbar(Props { frame, search, tree, run }: &Props) -> Html {
    let Frame { filter, facets, grouping, .. } = &**frame;
    let actions = use_node_ref();
    // The field runs ahead of the engine while the reader types, so it is only set when they do not.
    use_effect_with((search.clone(), filter.query.clone()), |(search, query)| {
        if let Some(field) =
            search.cast::<HtmlInputElement>().filter(|field| field.matches(":focus") == Ok(false))
        {
            field.set_value(query);
        }
    });
    let chosen = facets
        .actions
        .iter()
        .position(|(action, _)| Some(*action) == filter.action)
        .map_or(0, |index| index as i32 + 1);
    use_effect_with((actions.clone(), chosen), |(actions, chosen)| {
        actions.cast::<HtmlSelectElement>().inspect(|select| select.set_selected_index(*chosen));
    });
    let oninput = run.reform(|event: InputEvent| {
        Command::Search(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let onkeydown = {
        let tree = tree.clone();
        move |event: KeyboardEvent| {
            if matches!(event.key().as_str(), "Enter" | "ArrowDown") {
                event.prevent_default();
                focus(&tree);
            }
        }
    };
    let onchange = run.reform({
        let frame = frame.clone();
        move |event: Event| {
            let index =
                usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index() - 1);
            Command::OnlyAction(
                index.ok().and_then(|index| frame.facets.actions.get(index)).map(|(action, _)| *action),
            )
        }
    });
    let option = |(action, count): &(Action, usize)| html! { <option>{format!("{} ({count})", labels::action(*action))}</option> };
    let toggle = |class: Classes, is_on: bool, command: Command, content: Html| {
        html! {
            <button {class} aria-pressed={is_on.to_string()} onclick={run.reform(move |_| command.clone())}>{content}</button>
        }
    };
    let impact = |&(impact, count): &(Impact, usize)| {
        let content = html! { <>{labels::impact(impact)}{" "}{span("count", count.to_string())}</> };
        toggle(
            classes!("badge", colour(Badge::of_impact(impact).severity)),
            filter.impacts.contains(&impact),
            Command::ToggleImpact(impact),
            content,
        )
    };
    let group =
        |by: Grouping, text: &str| toggle(Classes::new(), *grouping == by, Command::GroupBy(by), text.into());
    html! {
        <div class="toolbar">
            <div class="controls">
                <input ref={search} type="search" aria-label="Search addresses, attributes and values" aria-keyshortcuts="/"
                    placeholder="Search names and values" spellcheck="false" {oninput} {onkeydown} />
                <select ref={actions} aria-label="Terraform's action" {onchange}>
                    <option selected=true>{"Any action"}</option>
                    {for facets.actions.iter().map(option)}
                </select>
                <div class="segments" role="group" aria-label="Grouping">
                    {group(Grouping::Module, "By module")}
                    {group(Grouping::Change, "By change")}
                </div>
                <button aria-keyshortcuts="]" onclick={run.reform(|_| Command::Press(Key::NextFinding))}>
                    {"Next finding "}<kbd aria-hidden="true">{"]"}</kbd>
                </button>
            </div>
            <div class="facets" role="group" aria-label="Impact">
                {for facets.impacts.iter().map(impact)}
                <span class="muted" role="status">
                    if filter.is_active() {
                        {format!("{} of {}{}", facets.shown, facets.total, if filter.finding.is_some() { ", behind one finding" } else { "" })}
                    }
                </span>
                if filter.is_active() { {button("like-link", "Show all", run.reform(|_| Command::ClearFilter))} }
            </div>
        </div>
    }
}
