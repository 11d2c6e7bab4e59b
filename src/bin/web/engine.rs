//! Reads plans and answers the viewer's questions about them.

use crate::compact;
use nodequake::internal::input::Batch;
use nodequake::internal::view::{Overview, Session, Update};
use nodequake::internal::{analysis, input};
use nodequake::report::Unread;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize)]
pub enum Opened {
    Report(#[serde(with = "compact")] Box<FirstView>),
    /// No input held a plan.
    Refused(Vec<Unread>),
    /// The inputs could not be added to the open report, which stays. Only the host says this.
    Kept(Vec<Unread>),
}

/// The answer to a command.
#[derive(Serialize, Deserialize)]
pub struct Updated(#[serde(with = "compact")] pub Box<Update>);

#[derive(Serialize, Deserialize)]
pub struct FirstView {
    pub overview: Overview,
    pub update: Update,
    pub unused: UnusedFiles,
    pub team_rules: usize,
}

/// The files of a dropped folder that were opened and gave no plan of their own.
#[derive(Serialize, Deserialize)]
pub struct UnusedFiles {
    pub skipped: Vec<String>,
    pub repeats: Vec<String>,
}

#[wasm_bindgen]
pub fn is_worth_entering(relative_path: &str) -> bool {
    input::folder::is_worth_entering(relative_path)
}

#[wasm_bindgen]
pub fn is_worth_opening(relative_path: &str) -> bool {
    input::folder::is_worth_opening(relative_path)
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

    /// Reviews a small plan apart from its own inputs. A browser compiles each function when it is first called, and that
    /// takes longer than a usual plan does.
    pub fn warm_up(&self) -> Result<JsValue, JsError> {
        let mut engine = Self::default();
        engine.batch.add("warm-up", include_bytes!("warm-up.json"));
        engine.open()
    }

    /// Starts an input, unless it is too large: then it is noted as refused.
    pub fn begin(&mut self, name: &str, bytes: f64) -> bool {
        if let Err(error) = input::check_size(bytes as u64) {
            self.batch.refuse(name, error);
            return false;
        }
        // The allocator would grow the memory page by page, and each step costs the browser a collection.
        let mut room = Vec::<u8>::new();
        _ = room.try_reserve_exact(bytes as usize * 2);
        drop(std::hint::black_box(room));
        // Its pages are first touched as the chunks come, while the browser reads the next ones.
        self.input = Vec::with_capacity(bytes as usize);
        true
    }

    pub fn write(&mut self, chunk: &[u8]) {
        self.input.extend_from_slice(chunk);
    }

    pub fn end(&mut self, name: &str, is_in_folder: bool) {
        let bytes = std::mem::take(&mut self.input);
        if is_in_folder {
            self.batch.add_found(name, &bytes);
        } else {
            self.batch.add(name, &bytes);
        }
    }

    pub fn end_folder(&mut self, name: &str, files: usize) {
        self.batch.end_folder(name, files);
    }

    pub fn refuse(&mut self, name: &str, message: &str) {
        self.batch.refuse(name, message);
    }

    pub fn skip(&mut self, path: &str) {
        self.batch.skip(path);
    }

    pub fn remove_snapshot(&mut self, name: &str) {
        self.batch.remove_snapshot(name);
    }

    pub fn has_a_snapshot(&self) -> bool {
        self.batch.has_a_snapshot()
    }

    pub fn needs_a_plan(&self) -> bool {
        self.batch.needs_a_plan()
    }

    pub fn refusals(&self) -> Result<JsValue, JsError> {
        to_js(&self.batch.refusals())
    }

    pub fn report(&mut self) -> Result<JsValue, JsError> {
        match &self.session {
            Some(session) => to_js(&session.report()),
            None => to_js(&analysis::report(&std::mem::take(&mut self.batch).finish())),
        }
    }

    pub fn open(&mut self) -> Result<JsValue, JsError> {
        let finished = std::mem::take(&mut self.batch).finish_with_files();
        if finished.pack.plans.is_empty() {
            return to_js(&Opened::Refused(finished.pack.errors));
        }
        let unused = UnusedFiles { skipped: finished.skipped, repeats: finished.repeats };
        let session = self.session.insert(Session::new(finished.pack));
        let first = FirstView {
            overview: session.overview().clone(),
            update: session.start(),
            unused,
            team_rules: finished.team_rules,
        };
        to_js(&Opened::Report(Box::new(first)))
    }

    pub fn run(&mut self, command: JsValue) -> Result<JsValue, JsError> {
        let update = self.session()?.run(serde_wasm_bindgen::from_value(command)?);
        to_js(&Updated(Box::new(update)))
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
