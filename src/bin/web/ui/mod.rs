//! The viewer. It holds no plan: it draws what the engine sends, and passes on what the reader does.

mod bits;
mod changes;
mod detail;
mod drawing;
mod rollout;
mod share;
mod toolbar;
mod tree;
mod verdict;
mod welcome;

use std::rc::Rc;

use nodequake::internal::view::{Command, Detail, Frame, Key, Overview, Update};
use nodequake::report::Unread;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::engine::{FirstView, Opened, UnusedFiles, to_js};
use crate::host::{Host, answer};
use bits::Shared;
pub use tree::share_sizes;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
}

pub enum Message {
    Open(JsValue),
    Progress(String),
    Opened(Result<Opened, String>),
    Run(Command),
    Updated(Result<Box<Update>, String>),
    Close,
}

enum Stage {
    Empty(Vec<Unread>),
    Loading(String),
    Shown(Shown),
}

struct Shown {
    overview: Shared<Overview>,
    frame: Shared<Frame>,
    detail: Shared<Detail>,
    /// Counts the times that the cursor was moved, so that the tree knows when to scroll to it.
    moves: u32,
    unused: UnusedFiles,
}

pub struct App {
    stage: Stage,
    open: Callback<JsValue>,
    run: Callback<Command>,
    show: Callback<Command>,
    search: NodeRef,
    tree: NodeRef,
    on_progress: Closure<dyn Fn(String)>,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (link, tree) = (context.link().clone(), NodeRef::default());
        let run = link.callback(Message::Run);
        let show = Callback::from({
            let (run, tree) = (run.clone(), tree.clone());
            move |command| {
                run.emit(command);
                bits::focus(&tree);
            }
        });
        Self {
            stage: Stage::Empty(Vec::new()),
            open: link.callback(Message::Open),
            run,
            show,
            search: NodeRef::default(),
            tree,
            on_progress: Closure::new(move |text| link.send_message(Message::Progress(text))),
        }
    }

    /// The host never answers for a plan that has been closed or replaced, so no answer is stale.
    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (host, link) = (&context.props().host, context.link());
        match message {
            Message::Open(source) => {
                // The last verdict must not stay up while another plan is read, or fails to be.
                self.stage = Stage::Loading("Reading".into());
                let opened = answer(host.load(&source, self.on_progress.as_ref()));
                link.send_future(async { Message::Opened(opened.await) });
            }
            Message::Progress(text) => self.stage = Stage::Loading(text),
            Message::Opened(Ok(Opened::Report(opened))) => {
                let FirstView { overview, update, unused } = *opened;
                let caveat = overview.standing.caveat.map(|caveat| caveat.text());
                host.shown(overview.standing.impact.as_str(), caveat, &overview.headline.text());
                let (frame, detail) =
                    (Shared(Rc::new(update.frame)), Shared(Rc::new(update.detail.unwrap_or_default())));
                self.stage = Stage::Shown(Shown {
                    overview: Shared(Rc::new(overview)),
                    frame,
                    detail,
                    moves: 0,
                    unused,
                });
            }
            Message::Opened(Ok(Opened::Refused(errors))) => self.fail(host, errors),
            Message::Opened(Err(message)) | Message::Updated(Err(message)) => {
                let mut unread = Unread::default();
                unread.message = message;
                self.fail(host, vec![unread]);
            }
            Message::Run(command) => {
                if let Ok(command) = to_js(&command) {
                    let updated = answer(host.run(&command));
                    link.send_future(async { Message::Updated(updated.await) });
                }
                return false;
            }
            Message::Updated(Ok(update)) => self.show_update(host, *update),
            Message::Close => {
                host.close();
                self.stage = Stage::Empty(Vec::new());
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let host = &context.props().host;
        let close = context.link().callback(|_| Message::Close);
        let body = match &self.stage {
            Stage::Empty(errors) => {
                html! { <welcome::Welcome host={host.clone()} errors={errors.clone()} open={&self.open} /> }
            }
            Stage::Loading(text) => welcome::loading(text, close.clone()),
            Stage::Shown(Shown { overview, frame, detail, moves, unused }) => html! {
                <>
                    <verdict::Verdict overview={overview.clone()} takes_focus={host.is_page()} show={&self.show} />
                    {welcome::unused_files(unused)}
                    if frame.facets.total > 0 || frame.total_rows > 0 || frame.filter.is_active() {
                        <toolbar::Toolbar frame={frame.clone()} search={&self.search} tree={&self.tree} run={&self.run} />
                        <div class="panes">
                            <tree::Tree frame={frame.clone()} moves={*moves} element={&self.tree} run={&self.run} />
                            <detail::Pane detail={detail.clone()} host={host.clone()} run={&self.run} />
                        </div>
                    }
                </>
            },
        };
        html! {
            <div class="viewer" tabindex="-1" onkeydown={self.shortcuts()}>
                if host.is_page() {
                    <header class="bar">
                        <button class="brand" onclick={close} title="Back to the start">{bits::logo()}{"nodequake"}</button>
                        if matches!(self.stage, Stage::Shown(_)) {
                            <share::Share host={host.clone()} open={&self.open} />
                        }
                    </header>
                }
                <div class="body" role={host.is_page().then_some("main")}>{body}</div>
            </div>
        }
    }
}

impl App {
    fn fail(&mut self, host: &Host, errors: Vec<Unread>) {
        host.failed(&errors.iter().map(|unread| unread.message.as_str()).collect::<Vec<_>>().join("\n"));
        self.stage = Stage::Empty(errors);
    }

    fn show_update(&mut self, host: &Host, update: Update) {
        let Stage::Shown(shown) = &mut self.stage else { return };
        shown.frame = Shared(Rc::new(update.frame));
        shown.moves += u32::from(update.follow);
        if let Some(detail) = update.detail {
            if (&detail.plan, &detail.title) != (&shown.detail.plan, &shown.detail.title) {
                host.selected(
                    detail.plan.as_deref(),
                    detail.resource.as_ref().map(|resource| resource.address.as_str()),
                );
            }
            shown.detail = Shared(Rc::new(detail));
        }
    }

    /// Keys that work wherever the focus is inside the viewer, except in a field.
    fn shortcuts(&self) -> Callback<KeyboardEvent> {
        let (show, search) = (self.show.clone(), self.search.clone());
        Callback::from(move |event: KeyboardEvent| {
            let in_field = event
                .target_dyn_into::<Element>()
                .is_some_and(|target| target.matches("input, textarea, select") == Ok(true));
            // Many layouts type brackets with AltGr, which browsers report as Control and Alt.
            let is_chord = event.meta_key() || (event.ctrl_key() && !event.alt_key());
            if in_field || is_chord || search.cast::<HtmlElement>().is_none() {
                return;
            }
            match event.key().as_str() {
                "]" => show.emit(Command::Press(Key::NextFinding)),
                "[" => show.emit(Command::Press(Key::PreviousFinding)),
                "/" => bits::focus(&search),
                _ => return,
            }
            event.prevent_default();
        })
    }
}
