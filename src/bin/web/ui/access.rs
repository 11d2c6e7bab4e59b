//! A table of who gains or loses access.

use nodequake::internal::prose::count;
use nodequake::internal::view::Tone;
use nodequake::internal::words::{AccessRow, AccessTable};
use yew::prelude::*;

use super::icons;
use super::parts::{folded, not_listed, prose};

/// Any more rows are folded, so that they do not push the tree off the screen.
const FIRST_ROWS: usize = 3;

pub fn table(table: &AccessTable) -> Html {
    let (first, rest) = table.rows.split_at(table.rows.len().min(FIRST_ROWS));
    let draw = |rows: &[AccessRow]| {
        html! {
            <table class="access">
                <tr>
                    <th scope="col">{&table.title}</th>
                    {for table.headings.iter().map(|heading| html! { <th scope="col">{heading}</th> })}
                </tr>
                {for rows.iter().map(row)}
            </table>
        }
    };
    let mut more = Vec::from_iter((!rest.is_empty()).then(|| draw(rest)));
    more.extend(not_listed("muted", table.left_out, "row", ""));
    html! { <>{draw(first)}{folded(&count(rest.len() + table.left_out, "more row"), more)}</> }
}

fn row(row: &AccessRow) -> Html {
    let tone = Tone::of_severity(row.severity);
    html! {
        <tr>
            <td class={icons::colour(tone)}>{icons::tone(tone)}{" "}{&row.verb}</td>
            {for row.cells.iter().map(|cell| html! { <td>{prose(cell)}</td> })}
        </tr>
    }
}
