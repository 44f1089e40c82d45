//! Keeps the message that the HUD shows, and the notices that the viewer's caller has yet to get.

use std::time::{Duration, Instant};

const MESSAGE_TIME: Duration = Duration::from_secs(12);

/// Something that the viewer's user may also want in a terminal or a log. [`run`](crate::viewer::run) passes each to
/// its `notify`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The first frame is on screen. It comes once.
    Opened,
    /// A line for the user, such as a benchmark's result, where a file went, or why an edit was refused. When a pack
    /// cannot be reloaded, each of its problems is one.
    Message(String),
}

struct Shown {
    text: String,
    since: Instant,
}

#[derive(Default)]
pub(super) struct Messages {
    shown: Option<Shown>,
    notices: Vec<Notice>,
}

impl Messages {
    /// Tells both the HUD and the caller.
    pub fn say(&mut self, text: String) {
        self.notify(Notice::Message(text.clone()));
        self.show(text);
    }

    /// Like [`say`](Self::say), unless the HUD shows this text already.
    pub fn say_once(&mut self, text: String) {
        if self.shown() != Some(&text) {
            self.say(text);
        }
    }

    /// Tells only the HUD.
    pub fn show(&mut self, text: String) {
        self.shown = Some(Shown { text, since: Instant::now() });
    }

    /// Tells only the caller.
    pub fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    /// A pack's error has a line for each problem, and each is a notice.
    pub fn notify_of(&mut self, error: &impl ToString) {
        for line in error.to_string().lines() {
            self.notify(Notice::Message(line.to_owned()));
        }
    }

    pub fn shown(&self) -> Option<&str> {
        self.shown.as_ref().map(|shown| shown.text.as_str())
    }

    /// Takes the message off the HUD once there has been time to read it.
    pub fn expire(&mut self) {
        self.shown.take_if(|shown| shown.since.elapsed() > MESSAGE_TIME);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}
