//! The tree. Only the rows in sight exist; the focus stays on the tree itself, which names its
//! active row, so scrolling cannot lose it.

use nodequake::internal::labels;
use nodequake::internal::view::{Command, Frame, Key, ROWS_IN_SIGHT, Row, RowKind};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::bits::{Shared, badges, paragraph, span};

/// In pixels. The style sheet takes it from here.
const ROW_HEIGHT: usize = 32;
const TYPING_PAUSE_MS: f64 = 700.0;
const DEEPEST_INDENT: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub frame: Shared<Frame>,
    pub moves: u32,
    pub element: NodeRef,
    pub run: Callback<Command>,
}

#[component]
pub fn Tree(Props { frame, moves, element, run }: &Props) -> Html {
    let typed = use_mut_ref(|| (String::new(), 0.0));
    let first = frame.rows.first().map_or(0, |row| row.index);
    let all_rows = use_node_ref();
    // A variable would be inherited, and so restyle every row on each scroll.
    use_effect_with((all_rows.clone(), first, frame.total_rows), |(all_rows, first, total)| {
        if let Some(all_rows) = all_rows.cast::<HtmlElement>() {
            set_rows(&all_rows, "padding-top", *first);
            set_rows(&all_rows, "height", *total);
        }
    });
    use_effect_with(*moves, {
        let (element, cursor) = (element.clone(), frame.cursor.as_ref().map(|row| row.index));
        move |_| {
            if let Some((tree, index)) = element.cast::<Element>().zip(cursor) {
                bring_into_sight(&tree, index);
            }
        }
    });
    let onscroll = run.reform(|event: Event| {
        Command::Scroll(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT)
    });
    let onkeydown = {
        let run = run.clone();
        move |event: KeyboardEvent| {
            if let Some(key) = key(&event, &mut typed.borrow_mut()) {
                event.prevent_default();
                run.emit(Command::Press(key));
            }
        }
    };
    let cursor = frame.cursor.as_ref();
    let out_of_sight = cursor.filter(|cursor| frame.rows.iter().all(|row| row.index != cursor.index));
    let rows = frame.rows.iter().map(|row| (row, false)).chain(out_of_sight.map(|row| (row, true))).map(
        |(row, is_parked)| {
            let is_active = cursor.is_some_and(|cursor| cursor.index == row.index);
            // By place, so that new rows reuse the old ones' elements.
            let key = if is_parked { usize::MAX } else { row.index };
            html! { <Item {key} row={row.clone()} {is_active} {is_parked} {run} /> }
        },
    );
    html! {
        <div class="tree-pane">
            <div ref={element} class="tree" role="tree" tabindex="0" aria-label="Changes" hidden={frame.total_rows == 0}
                aria-activedescendant={cursor.map(id)} {onscroll} {onkeydown}>
                <div ref={all_rows} role="presentation">{for rows}</div>
            </div>
            if frame.total_rows == 0 { {paragraph("muted nothing", "Nothing matches.")} }
        </div>
    }
}

/// Must come before the first tree: an effect may run a frame late, and rows would have no height in it.
pub fn share_sizes(root: &HtmlElement) {
    set_rows(root, "--row", 1);
    set_rows(root, "--tallest-tree", ROWS_IN_SIGHT);
}

/// Sets a length. A `style` attribute would need a laxer Content Security Policy.
fn set_rows(element: &HtmlElement, property: &str, rows: usize) {
    element.style().set_property(property, &format!("{}px", rows * ROW_HEIGHT)).unwrap_or_default();
}

fn id(row: &Row) -> String {
    format!("row-{}-{}", row.spot.node, row.spot.change.map_or(0, |line| line + 1))
}

fn bring_into_sight(tree: &Element, index: usize) {
    let (top, bottom) = ((index * ROW_HEIGHT) as i32, ((index + 1) * ROW_HEIGHT) as i32);
    let (scrolled, height) = (tree.scroll_top(), tree.client_height());
    if top < scrolled - height || bottom > scrolled + 2 * height {
        tree.set_scroll_top(top - height / 3);
    } else if top < scrolled {
        tree.set_scroll_top(top);
    } else if bottom > scrolled + height {
        tree.set_scroll_top(bottom - height);
    }
}

fn key(event: &KeyboardEvent, (typed, typed_at): &mut (String, f64)) -> Option<Key> {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    Some(match event.key().as_str() {
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "Home" => Key::Home,
        "End" => Key::End,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "Enter" | " " => Key::Enter,
        "*" => Key::OpenSiblings,
        "/" | "[" | "]" => return None,
        letter if letter.chars().count() == 1 => {
            if event.time_stamp() - std::mem::replace(typed_at, event.time_stamp()) > TYPING_PAUSE_MS {
                typed.clear();
            }
            typed.push_str(letter);
            Key::Typed(typed.clone())
        }
        _ => return None,
    })
}

#[derive(PartialEq, Properties)]
struct ItemProps {
    row: Row,
    is_active: bool,
    /// The active row, kept out of sight while the reader scrolls elsewhere.
    is_parked: bool,
    run: Callback<Command>,
}

#[component]
fn Item(ItemProps { row, is_active, is_parked, run }: &ItemProps) -> Html {
    let spot = row.spot;
    let onclick = run.reform(move |event: MouseEvent| {
        let is_twisty = event.target_unchecked_into::<Element>().matches(".twisty") == Ok(true);
        if is_twisty { Command::Toggle(spot) } else { Command::Select(spot) }
    });
    let kind = match row.kind {
        RowKind::Branch => "branch",
        RowKind::Resource | RowKind::Aside => "entry",
        RowKind::Attribute => "attribute",
    };
    let (start, end) = row.label.split_at(row.expendable_start);
    html! {
        <div id={id(row)} class={classes!("row", kind, is_parked.then_some("unseen"))} role="treeitem" {onclick}
            data-address={row.address.clone()} data-indent={row.level.min(DEEPEST_INDENT).to_string()} title={row.label.clone()}
            aria-level={row.level.to_string()} aria-posinset={row.position.to_string()} aria-setsize={row.siblings.to_string()}
            aria-expanded={row.open.map(|open| open.to_string())} aria-selected={is_active.to_string()}>
            <span class="twisty" />
            if let Some((action, order)) = row.action {
                <span class="symbol" role="img" aria-label={labels::action(action)} title={labels::action(action)}
                    data-action={labels::action(action)}>{labels::symbol(action, order)}</span>
            }
            <span class="label">{span("start", start)}{span("end", end)}</span>
            {span("aside", row.aside.clone())}
            {badges(&row.badges)}
        </div>
    }
}
