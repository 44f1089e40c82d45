//! Turns Ctrl+C and its kin into a flag, so that a command can end tidily.
//!
//! Without handlers a signal ends the program at once, so failing to install one is no reason not to start.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::{consts, flag};

/// Raises the flag on Ctrl+C, on a request to end, and when the terminal closes. A second Ctrl+C ends the program at once.
pub fn raise_on_any(raised: &Arc<AtomicBool>) {
    raise_on_interruption(raised);
    raise_on_hangup(raised);
}

/// The same, but a command that was started with `nohup` still outlives its terminal.
pub fn raise_on_any_unless_ignored(raised: &Arc<AtomicBool>) {
    raise_on_interruption(raised);
    if !ignores_hangup() {
        raise_on_hangup(raised);
    }
}

fn raise_on_interruption(raised: &Arc<AtomicBool>) {
    for &signal in consts::TERM_SIGNALS {
        let _ = flag::register_conditional_default(signal, raised.clone());
        let _ = flag::register(signal, raised.clone());
    }
}

/// A terminal may hang up twice, so a second signal changes nothing.
#[cfg(unix)]
fn raise_on_hangup(raised: &Arc<AtomicBool>) {
    let _ = flag::register(consts::SIGHUP, raised.clone());
}

/// Windows ends the program as soon as its handler for a closing console returns. tokio's never
/// does, which leaves the five seconds that Windows allows.
#[cfg(windows)]
fn raise_on_hangup(raised: &Arc<AtomicBool>) {
    let listen = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut closing = runtime.block_on(async { tokio::signal::windows::ctrl_close() })?;
        let raised = raised.clone();
        std::thread::Builder::new().name("tileloom-console".to_owned()).spawn(move || {
            while runtime.block_on(closing.recv()).is_some() {
                raised.store(true, std::sync::atomic::Ordering::Relaxed);
            }
        })
    };
    let _ = listen();
}

#[cfg(target_os = "linux")]
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (consts::SIGHUP - 1) & 1 != 0)
}

/// Safe code cannot ask these systems, but `nohup` always takes stderr off the terminal.
#[cfg(not(target_os = "linux"))]
fn ignores_hangup() -> bool {
    cfg!(unix) && !std::io::IsTerminal::is_terminal(&std::io::stderr())
}
