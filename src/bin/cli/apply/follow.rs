//! Gives Terraform's log and kubectl's snapshots to the follower, as they come.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::screen::Screen;
use crate::Outcome;
use crate::process::{guard, kubectl};
use nodequake::internal::analysis::PlanResult;
use nodequake::internal::follow::Follower;
use nodequake::internal::input::Live;
use nodequake::internal::words::live::status;

const TICK: Duration = Duration::from_millis(200);
const SHORTEST_REST: Duration = Duration::from_secs(3);
/// A cluster that is slow to list is left alone for this many times as long.
const REST_FACTOR: u32 = 4;
/// The outcome does not wait longer for the last snapshot.
const LONGEST_LAST_LOOK: Duration = Duration::from_secs(15);
/// Nor is an older snapshot shown as today's.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

pub struct Scene {
    pub follower: Follower,
    pub live: Live,
    pub plan: PlanResult,
    pub contexts: Vec<String>,
}

pub struct Followed {
    pub follower: Follower,
    /// Everything that Terraform said has reached the screen.
    pub is_all_shown: bool,
}

/// Looks at one cluster on a thread of its own, so that a kubectl that hangs holds nothing up.
struct Lookout {
    name: String,
    /// Each with the moment at which it was asked for.
    looks: Receiver<(Instant, Outcome<Vec<u8>>)>,
    /// Asks for a look at once. The thread ends when this is dropped.
    hurry: Sender<()>,
    last_look: Instant,
}

impl Lookout {
    fn start(context: String) -> Self {
        let ((sender, looks), (hurry, hurried)) = (channel(), channel());
        let name = kubectl::name(&context);
        guard::spawn(move || {
            loop {
                let start = Instant::now();
                _ = sender.send((start, kubectl::snapshot(&context)));
                let rest = (start.elapsed() * REST_FACTOR).clamp(SHORTEST_REST, LONGEST_SILENCE / 2);
                if hurried.recv_timeout(rest) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        });
        Self { name, looks, hurry, last_look: Instant::now() }
    }

    /// A new snapshot or failure, if there is one. Once Terraform has ended, it waits for one from after that.
    fn next(&mut self, ended_at: Option<Instant>) -> Option<Outcome<Vec<u8>>> {
        let no_answer = Err("kubectl does not answer.".into());
        let Some(ended_at) = ended_at else {
            let Some((_, look)) = self.looks.try_iter().last() else {
                return (self.last_look.elapsed() > LONGEST_SILENCE).then_some(no_answer);
            };
            self.last_look = Instant::now();
            return Some(look);
        };
        _ = self.hurry.send(());
        while let Ok((asked_at, look)) =
            self.looks.recv_timeout(LONGEST_LAST_LOOK.saturating_sub(ended_at.elapsed()))
        {
            if asked_at >= ended_at {
                return Some(look);
            }
        }
        Some(no_answer)
    }
}

pub fn follow(scene: Scene, log: &Path, has_ended: &dyn Fn() -> bool) -> io::Result<Followed> {
    let Scene { mut follower, mut live, plan, mut contexts } = scene;
    contexts.retain(|context| follower.watches.iter().any(|watch| watch.name == kubectl::name(context)));
    let mut lookouts: Vec<Lookout> = contexts.into_iter().map(Lookout::start).collect();
    let (mut log, mut line) = (BufReader::new(File::open(log)?), Vec::new());
    let (start, mut screen) = (Instant::now(), Screen::new());
    let now = || start.elapsed().as_secs() as u32;
    loop {
        // It is asked first, so that the log is read once more after Terraform's last word.
        let ended_at = has_ended().then(Instant::now);
        loop {
            log.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") && (ended_at.is_none() || line.is_empty()) {
                break;
            }
            let event = live.event(&std::mem::take(&mut line));
            follower.hear(now(), &event);
            screen.quote(&event);
        }
        for lookout in &mut lookouts {
            if let Some(look) = lookout.next(ended_at) {
                follower.see(now(), &lookout.name, live.snapshot(look));
            }
        }
        screen.show(&status(&follower, &plan, now()), now());
        if ended_at.is_some() {
            return Ok(Followed { follower, is_all_shown: screen.close() });
        }
        std::thread::sleep(TICK);
    }
}
