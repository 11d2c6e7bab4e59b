//! Keeps a text field in step with the engine.

use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The field runs ahead of the engine while the reader types, so it is only set when they do not.
/// That is done on every draw, because the text may change and change back before an effect runs.
#[hook]
pub fn use_text_unless_typing(field: NodeRef, text: String) {
    use_effect(move || {
        if let Some(field) = field.cast::<HtmlInputElement>()
            && field.matches(":focus") == Ok(false)
        {
            field.set_value(&text);
        }
    });
}
