//! Keeps whatever follows an apply from harming it. The main thread only waits for Terraform and passes
//! signals on. All else runs on other threads, which may block or panic.

use std::io;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Once};
use std::thread;

use super::signals::{TICK, Watched};

const THREAD_NAME: &str = "follower";
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

/// A thread whose panic stops only itself.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            // A release build aborts as soon as this hook returns.
            while thread::current().name() == Some(THREAD_NAME) {
                HAS_PANICKED.store(true, Ordering::Relaxed);
                thread::park();
            }
        }));
    });
    _ = thread::Builder::new().name(THREAD_NAME.into()).spawn(work);
}

/// Waits for the program, and then for `follow`, which is given a way to ask whether the program has ended.
/// The second result is `None` if `follow` failed, or if the user would not wait for it.
pub fn follow<T: Send + 'static>(
    mut program: Watched,
    follow: impl FnOnce(&dyn Fn() -> bool) -> io::Result<T> + Send + 'static,
) -> io::Result<(ExitStatus, Option<T>)> {
    let (has_ended, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), channel());
    let flag = Arc::clone(&has_ended);
    spawn(move || _ = sender.send(follow(&|| flag.load(Ordering::Acquire))));
    let status = program.wait()?;
    has_ended.store(true, Ordering::Release);
    loop {
        match receiver.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout)
                if !HAS_PANICKED.load(Ordering::Relaxed) && !program.is_signalled() => {}
            result => return Ok((status, result.ok().and_then(Result::ok))),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::{Watched, follow};

    /// The hook never returns, which would hold up the test runner, so the test runs in a process of its own.
    #[test]
    fn the_program_is_waited_for_after_a_panic_of_what_follows_it() {
        if std::env::var_os("IS_INNER_TEST").is_some() {
            let mut command = Command::new("sh");
            command.args(["-c", "sleep 0.3; exit 7"]);
            let program = Watched::start(command, true).unwrap();
            if let (status, None) = follow::<()>(program, |_| panic!("a fault")).unwrap() {
                std::process::exit(status.code().unwrap());
            }
        } else {
            let mut inner = Command::new(std::env::current_exe().unwrap());
            let output = inner.arg("after_a_panic").env("IS_INNER_TEST", "1").output().unwrap();
            assert_eq!(output.status.code(), Some(7));
        }
    }
}
