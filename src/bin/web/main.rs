//! The one wasm module behind the page, the element and `analyze()`. Loading it does nothing:
//! www/js calls `mount` on the main thread, and drives an `Engine` in a worker.

mod compact;
mod engine;
mod host;
mod ui;

use wasm_bindgen::prelude::*;
use yew::AppHandle;

use host::Host;
use ui::{App, Message, Props};

/// A plan is many small values, for which this is quicker than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct Viewer(AppHandle<App>);

#[wasm_bindgen]
impl Viewer {
    /// Shows whatever the host can read plans from; null empties the viewer.
    pub fn open(&self, source: JsValue) {
        self.0.send_message(if source.is_null() || source.is_undefined() {
            Message::Close
        } else {
            Message::Open(source)
        });
    }

    /// Like `open`, but cluster snapshots are added to what is open.
    pub fn offer(&self, source: JsValue) {
        self.0.send_message(Message::Offer(source));
    }

    pub fn refuse_paste(&self, reason: String) {
        self.0.send_message(Message::RefusePaste(reason));
    }

    /// Calls back once the host has heard of every earlier request. On a busy page that takes several tasks.
    pub fn when_caught_up(&self, callback: js_sys::Function) {
        self.0.send_message(Message::CallBack(callback));
    }

    pub fn destroy(self) {
        self.0.destroy();
    }
}

#[wasm_bindgen]
pub fn mount(root: web_sys::HtmlElement, host: Host) -> Viewer {
    ui::limit_height(&root);
    Viewer(yew::Renderer::<App>::with_root_and_props(root.into(), Props { host }).render())
}

fn main() {}
