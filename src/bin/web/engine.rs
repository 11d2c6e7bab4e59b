//! Reads plans and answers the viewer's questions about them.

use js_sys::Uint8Array;
use nodequake::internal::input::Batch;
use nodequake::internal::view::{Overview, Session, Update};
use nodequake::internal::{analysis, input};
use nodequake::report::Unread;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize)]
pub enum Opened {
    Report(Box<(Overview, Update)>),
    /// No input held a plan.
    Refused(Vec<Unread>),
}

/// Gives the same shapes as `JSON.parse` of the CLI's output.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    input: Vec<u8>,
    batch: Batch,
    session: Option<Session>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts an input, unless it is too large: then it is noted as refused.
    pub fn begin(&mut self, name: &str, bytes: f64) -> bool {
        if let Err(error) = input::check_size(bytes as u64) {
            self.batch.refuse(name, error);
            return false;
        }
        // Growing wasm memory is slow, so room for the file and its plan is made in one step, not hundreds.
        std::hint::black_box(Vec::<u8>::with_capacity(bytes as usize / 2 * 3));
        self.input = vec![0; bytes as usize];
        true
    }

    pub fn write(&mut self, chunk: &Uint8Array, offset: usize) {
        chunk.copy_to(&mut self.input[offset..][..chunk.length() as usize]);
    }

    pub fn end(&mut self, name: &str) {
        self.batch.add(name, &std::mem::take(&mut self.input));
    }

    pub fn refuse(&mut self, name: &str, message: &str) {
        self.batch.refuse(name, message);
    }

    pub fn report(&mut self) -> Result<JsValue, JsError> {
        match &self.session {
            Some(session) => to_js(session.report()),
            None => to_js(&analysis::report(&std::mem::take(&mut self.batch).finish())),
        }
    }

    pub fn open(&mut self) -> Result<JsValue, JsError> {
        let pack = std::mem::take(&mut self.batch).finish();
        if pack.plans.is_empty() {
            return to_js(&Opened::Refused(pack.errors));
        }
        let session = self.session.insert(Session::new(pack));
        to_js(&Opened::Report(Box::new((session.overview(), session.start()))))
    }

    pub fn run(&mut self, command: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.session()?.run(serde_wasm_bindgen::from_value(command)?))
    }

    pub fn link(&mut self, viewer_url: &str, minimal: bool, to_selection: bool) -> Result<JsValue, JsError> {
        to_js(&self.session()?.link(viewer_url, minimal, to_selection))
    }

    pub fn saved(&mut self, page: &str) -> Result<String, JsError> {
        self.session()?.saved(page).ok_or_else(|| JsError::new("This page has no place for a report."))
    }

    fn session(&mut self) -> Result<&mut Session, JsError> {
        self.session.as_mut().ok_or_else(|| JsError::new("No plan is open."))
    }
}
