//! The viewer's state, and the frame around its regions.

use nodequake::internal::prose::{code, count};
use nodequake::internal::view::{Command, Detail, Frame, Overview, Reveal, RowKind, Update};
use nodequake::report::Unread;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::by_pointer::ByPointer;
use super::parts::span;
use super::tree::RevealRequest;
use super::verdict::Refusal;
use super::{detail, icons, inputs, rail, share, toolbar, tree, verdict, welcome};
use crate::engine::{FirstView, Opened, UnusedFiles, Updated, to_js};
use crate::host::{Host, answer};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub host: Host,
}

pub enum Message {
    Open(JsValue),
    /// The reader's inputs: snapshots are added to the open plan, and anything else replaces it.
    Offer(JsValue),
    Progress(String),
    /// The answer to the request with this number.
    Opened(u32, Result<Opened, String>),
    Run(Command),
    /// Runs a command that selects a row, and moves the focus to the tree.
    Go(Command),
    FocusTree,
    Updated(Result<Updated, String>),
    /// Has the idle worker get ready for a search, a little at a time.
    PrepareSearch,
    RefusePaste(String),
    /// Stops reading, and goes back to the report that was set aside, or else to the start.
    Cancel,
    Close,
    CallBack(js_sys::Function),
}

enum Stage {
    Empty(Vec<Unread>),
    Loading(String),
    Shown(Shown),
}

struct Shown {
    overview: ByPointer<Overview>,
    unused: ByPointer<UnusedFiles>,
    team_rules: usize,
    frame: ByPointer<Frame>,
    detail: ByPointer<Detail>,
    request: RevealRequest,
    refusal: Option<Refusal>,
}

pub struct App {
    stage: Stage,
    /// Counts the requests to open a plan.
    last_request: u32,
    /// The last report, while the inputs that are being read may turn out to be bad snapshots.
    set_aside: Option<Shown>,
    open: Callback<JsValue>,
    run: Callback<Command>,
    go: Callback<Command>,
    focus_tree: Callback<()>,
    on_progress: Closure<dyn Fn(String)>,
    root: NodeRef,
    search: NodeRef,
    tree: NodeRef,
    /// The headline, or the welcome screen's drop zone.
    landing: NodeRef,
    /// Where the focus goes once the next answer is drawn. The element that had it may be gone by then.
    next_focus: Option<NodeRef>,
    /// A new plan takes the focus on the page, but in an element only if the reader was working in it.
    may_take_focus: bool,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let link = context.link().clone();
        Self {
            stage: Stage::Empty(Vec::new()),
            last_request: 0,
            set_aside: None,
            open: link.callback(Message::Offer),
            run: link.callback(Message::Run),
            go: link.callback(Message::Go),
            focus_tree: link.callback(|()| Message::FocusTree),
            on_progress: Closure::new(move |text| link.send_message(Message::Progress(text))),
            root: NodeRef::default(),
            search: NodeRef::default(),
            tree: NodeRef::default(),
            landing: NodeRef::default(),
            next_focus: None,
            may_take_focus: false,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (host, link) = (&context.props().host, context.link());
        if self.is_stale(&message) {
            return false;
        }
        match message {
            Message::Open(source) => self.load(context, &source, false),
            Message::Offer(source) => self.load(context, &source, true),
            Message::Progress(text) => self.stage = Stage::Loading(text),
            Message::Opened(_, Ok(Opened::Report(first))) => {
                if first.update.should_prepare_search {
                    link.send_message(Message::PrepareSearch);
                }
                self.show_report(host, *first);
            }
            Message::Opened(_, Ok(Opened::Kept(errors))) => self.take_back(&errors),
            Message::Opened(_, Ok(Opened::Refused(errors))) => self.fail(host, errors),
            Message::Opened(_, Err(message)) | Message::Updated(Err(message)) => {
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
            Message::Go(command) => {
                focus(host, &self.tree);
                // While nothing matches, the tree is hidden and cannot take the focus yet.
                self.next_focus = Some(self.tree.clone());
                link.send_message(Message::Run(command));
                return false;
            }
            Message::FocusTree => {
                focus(host, &self.tree);
                if let Stage::Shown(shown) = &mut self.stage {
                    shown.request_reveal(Reveal::InWindow);
                }
            }
            Message::Updated(Ok(Updated(update))) => self.show_update(host, *update),
            Message::PrepareSearch => {
                let Ok(command) = to_js(&Command::PrepareSearch) else { return false };
                let (updated, link) = (answer::<Updated>(host.run(&command)), link.clone());
                spawn_local(async move {
                    if updated.await.is_ok_and(|Updated(update)| update.should_prepare_search) {
                        link.send_message(Message::PrepareSearch);
                    }
                });
                return false;
            }
            Message::RefusePaste(reason) => {
                if let Stage::Shown(shown) = &mut self.stage {
                    shown.refusal = Some(Refusal { what: "The paste was not read", reason });
                }
            }
            Message::Cancel if self.set_aside.is_some() => host.cancel(),
            Message::Cancel | Message::Close => {
                if !matches!(self.stage, Stage::Empty(_)) && (host.is_page() || self.has_focus()) {
                    self.next_focus = Some(self.landing.clone());
                }
                host.close();
                self.set_aside = None;
                self.stage = Stage::Empty(Vec::new());
            }
            Message::CallBack(callback) => {
                let _ = callback.call0(&JsValue::NULL);
                return false;
            }
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, _is_first: bool) {
        if let Some(target) = self.next_focus.take() {
            focus(&context.props().host, &target);
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let host = &context.props().host;
        let close = context.link().callback(|_| Message::Close);
        let body = match &self.stage {
            Stage::Empty(errors) => html! {
                <welcome::Welcome host={host.clone()} errors={errors.clone()} open={&self.open} landing={&self.landing} />
            },
            Stage::Loading(text) => welcome::loading(text, context.link().callback(|_| Message::Cancel)),
            Stage::Shown(shown) => self.review(shown, host),
        };
        html! {
            <div ref={&self.root} class="viewer" tabindex="-1" onkeydown={self.shortcuts()}>
                if host.is_page() { {self.bar(host, close)} }
                <div role={host.is_page().then_some("main")}>{body}</div>
            </div>
        }
    }
}

impl Shown {
    fn request_reveal(&mut self, reveal: Reveal) {
        if reveal != Reveal::NotAtAll {
            self.request = RevealRequest { serial: self.request.serial.wrapping_add(1), reveal };
        }
    }
}

impl App {
    /// The host stops answering for a plan once it is closed or replaced, but on a busy page an answer can
    /// already be waiting behind the message that does so.
    fn is_stale(&self, message: &Message) -> bool {
        let is_loading = matches!(self.stage, Stage::Loading(_));
        match message {
            Message::Opened(request, _) => !is_loading || *request != self.last_request,
            Message::Progress(_) => !is_loading,
            Message::Updated(_) | Message::PrepareSearch => !matches!(self.stage, Stage::Shown(_)),
            _ => false,
        }
    }

    fn has_focus(&self) -> bool {
        self.root.cast::<Element>().is_some_and(|root| root.matches(":focus-within") == Ok(true))
    }

    fn load(&mut self, context: &Context<Self>, source: &JsValue, may_add: bool) {
        let host = &context.props().host;
        self.may_take_focus = host.is_page() || self.has_focus();
        // The last verdict must not stay up while another plan is read, or fails to be.
        let last = std::mem::replace(&mut self.stage, Stage::Loading("Reading".into()));
        self.set_aside = match last {
            Stage::Shown(shown) if may_add => Some(shown),
            _ => None,
        };
        let opened = answer(host.load(source, self.on_progress.as_ref(), may_add));
        self.last_request += 1;
        let request = self.last_request;
        context.link().send_future(async move { Message::Opened(request, opened.await) });
    }

    fn take_back(&mut self, errors: &[Unread]) {
        let Some(mut shown) = self.set_aside.take() else { return };
        let mut reason = String::new();
        for Unread { name, message, .. } in errors.iter().take(inputs::FIRST_UNREAD) {
            if !name.is_empty() {
                reason += &format!("{}: ", code(name));
            }
            reason += &format!("{message} ");
        }
        shown.refusal = Some(Refusal { what: "Nothing was added", reason });
        shown.request.reveal = Reveal::InTree;
        if self.may_take_focus {
            self.next_focus = Some(self.landing.clone());
        }
        self.stage = Stage::Shown(shown);
    }

    fn show_report(&mut self, host: &Host, FirstView { overview, update, unused, team_rules }: FirstView) {
        self.set_aside = None;
        let standing = &overview.review.standing;
        host.shown(
            standing.impact.as_str(),
            standing.caveat.map(|caveat| caveat.text()),
            &overview.review.headline,
        );
        // An element never scrolls its host's page by itself.
        let reveal = if host.is_page() { update.reveal } else { Reveal::InTree };
        if self.may_take_focus {
            let target = if reveal == Reveal::WithLines { &self.tree } else { &self.landing };
            self.next_focus = Some(target.clone());
        }
        self.stage = Stage::Shown(Shown {
            overview: ByPointer::new(overview),
            unused: ByPointer::new(unused),
            team_rules,
            frame: ByPointer::new(update.frame),
            detail: ByPointer::new(update.detail.unwrap_or_default()),
            request: RevealRequest { serial: 0, reveal },
            refusal: None,
        });
    }

    fn fail(&mut self, host: &Host, errors: Vec<Unread>) {
        let messages: Vec<&str> = errors.iter().map(|unread| unread.message.as_str()).collect();
        host.failed(&messages.join("\n"));
        self.set_aside = None;
        if self.may_take_focus {
            self.next_focus = Some(self.landing.clone());
        }
        self.stage = Stage::Empty(errors);
    }

    fn show_update(&mut self, host: &Host, update: Update) {
        let Stage::Shown(shown) = &mut self.stage else { return };
        shown.frame = ByPointer::new(update.frame);
        shown.request_reveal(update.reveal);
        let Some(detail) = update.detail else { return };
        // A resource stays the same row when the tree is grouped anew, though its node does not.
        let is_other_node = detail.address.is_none() && detail.node != shown.detail.node;
        if detail.plan != shown.detail.plan || detail.address != shown.detail.address || is_other_node {
            host.selected(detail.plan.as_deref(), detail.address.as_deref());
        }
        shown.detail = ByPointer::new(detail);
    }

    fn bar(&self, host: &Host, close: Callback<MouseEvent>) -> Html {
        let snapshot = |line| html! { <span class="inputs snapshot">{inputs::snapshot_line(line, host, &self.open)}</span> };
        html! {
            <header class="bar">
                <button class="brand" onclick={close} title="Back to the start">{icons::logo()}{"nodequake"}</button>
                if let Stage::Shown(shown) = &self.stage {
                    {span("inputs", &shown.overview.inputs)}
                    if shown.team_rules > 0 {
                        {span("inputs", count(shown.team_rules, "team rule"))}
                    }
                    {for shown.overview.snapshots.listed.iter().map(snapshot)}
                    if shown.overview.snapshots.invitation.is_some() {
                        {inputs::snapshot_button("inputs snapshot", "+ Cluster snapshot".into(), host, &self.open)}
                    }
                    <share::Share host={host.clone()} open={&self.open}
                        selected={shown.frame.cursor.as_ref().map(|row| row.position.id)}
                        can_point={shown.frame.cursor.as_ref().is_some_and(|row| !matches!(row.kind, RowKind::Group | RowKind::Module))} />
                }
            </header>
        }
    }

    fn review(&self, shown: &Shown, host: &Host) -> Html {
        let Shown { overview, unused, frame, detail, request, refusal, .. } = shown;
        let is_fleet = overview.review.place.workspaces > 1;
        let has_nothing_to_do = overview.review.problems.is_empty() && overview.gate.is_none();
        let has_changes = frame.total_rows > 0 || frame.filter.is_active();
        html! {
            <div class={classes!("review", is_fleet.then_some("fleet"), has_nothing_to_do.then_some("nothing-to-do"))}>
                <verdict::Verdict overview={overview.clone()} unused={unused.clone()}
                    refusal={refusal.clone()} heading={&self.landing} />
                <rail::Rail overview={overview.clone()} host={host.clone()} go={&self.go} open={&self.open} />
                if has_changes {
                    <section class="changes">
                        <h2 class="unseen">{"Changes"}</h2>
                        <toolbar::Toolbar frame={frame.clone()} {is_fleet} search={&self.search} run={&self.run}
                            leave_search={&self.focus_tree} />
                        <tree::Tree frame={frame.clone()} overview={overview.clone()} request={*request}
                            element={&self.tree} host={host.clone()} run={&self.run} go={&self.go} />
                    </section>
                    <detail::Pane detail={detail.clone()} host={host.clone()} run={&self.run} go={&self.go} />
                }
            </div>
        }
    }

    /// Keys that work wherever the focus is inside the viewer, except in a field.
    fn shortcuts(&self) -> Callback<KeyboardEvent> {
        let (go, search) = (self.go.clone(), self.search.clone());
        Callback::from(move |event: KeyboardEvent| {
            let Some(search) = search.cast::<HtmlElement>() else { return };
            let target = event.target_unchecked_into::<Element>();
            let is_in_field = target.matches("input, textarea, select") == Ok(true);
            // Many layouts type brackets with AltGr, which browsers report as Control and Alt.
            let is_chord = event.meta_key() || (event.ctrl_key() && !event.alt_key());
            if is_in_field || is_chord {
                return;
            }
            match event.key().as_str() {
                "]" => go.emit(Command::NextFinding),
                "[" => go.emit(Command::PreviousFinding),
                "/" => search.focus().unwrap_or_default(),
                _ => return,
            }
            event.prevent_default();
        })
    }
}

fn focus(host: &Host, target: &NodeRef) {
    if let Some(element) = target.cast::<HtmlElement>() {
        host.focus(&element);
    }
}
