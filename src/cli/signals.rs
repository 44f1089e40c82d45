//! Ctrl+C and its kin in, a flag out, so that a command can end tidily.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::{consts, flag};

/// A second signal ends the program at once. Without handlers the first does, which is no reason not to start.
pub fn interruption() -> Arc<AtomicBool> {
    let raised = Arc::<AtomicBool>::default();
    for &signal in consts::TERM_SIGNALS {
        let _ = flag::register_conditional_default(signal, raised.clone());
        let _ = flag::register(signal, raised.clone());
    }
    raised
}

/// Also raises a flag when the terminal closes, which may hang up twice.
pub fn or_hangup(raised: Arc<AtomicBool>) -> Arc<AtomicBool> {
    #[cfg(unix)]
    let _ = flag::register(consts::SIGHUP, raised.clone());
    raised
}
