//! Says on stderr what the command is busy with, once that takes long enough to notice.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;

/// A terminal's line appears after this long, and is redrawn as often.
const REDRAW: Duration = Duration::from_millis(200);
const FIRST_LOG_DELAY: Duration = Duration::from_secs(1);
const LOG_PERIOD: Duration = Duration::from_secs(10);
const STEPS: u64 = 1000;

/// One task. A thread of its own shows it, since the task may be one long call. Dropping it clears its line.
pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender stops the thread.
    reporter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(task: &'static str) -> Self {
        let (bar, (stop, stopped)) = (ProgressBar::hidden().with_message(task), channel());
        let lasts = move |delay| stopped.recv_timeout(delay) == Err(RecvTimeoutError::Timeout);
        let shown = bar.clone();
        let show =
            move || if ProgressDrawTarget::stderr().is_hidden() { log(&shown, lasts) } else { draw(&shown, lasts) };
        // Without a thread there is no progress, which is no reason to stop.
        let thread = std::thread::Builder::new().name("tileloom-progress".to_owned()).spawn(show).ok();
        Self { bar, reporter: thread.map(|thread| (stop, thread)) }
    }

    /// Sets the share that is done, from 0 to 1.
    pub fn set(&self, share: f64) {
        self.bar.update(|state| {
            state.set_len(STEPS);
            state.set_pos((share * STEPS as f64) as u64);
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.reporter.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

/// Runs `work` as a task.
pub fn during<T>(task: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    work(&Progress::start(task))
}

fn draw(bar: &ProgressBar, lasts: impl Fn(Duration) -> bool) {
    while lasts(REDRAW) {
        let template = match bar.length() {
            Some(_) => "{spinner} {msg} {wide_bar} {percent}% {elapsed}",
            None => "{spinner} {msg} {elapsed}",
        };
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.tick();
    }
    bar.finish_and_clear();
}

fn log(bar: &ProgressBar, lasts: impl Fn(Duration) -> bool) {
    let mut delay = FIRST_LOG_DELAY;
    while lasts(delay) {
        let share = bar.length().map(|steps| format!(" {}%", 100 * bar.position() / steps)).unwrap_or_default();
        output::note(format_args!("{}...{share} ({} s)", bar.message(), bar.elapsed().as_secs()));
        delay = LOG_PERIOD;
    }
}
