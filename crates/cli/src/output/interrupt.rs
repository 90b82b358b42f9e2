//! Puts off Ctrl-C while a file is written, so that no temporary file is left behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Flags {
    /// While this is set, a signal ends the program as it usually does.
    idle: Arc<AtomicBool>,
    /// The signal that is waiting, or 0.
    waiting: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { idle: Arc::new(true.into()), waiting: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Without handlers, files are still whole.
        flag::register_conditional_default(signal, Arc::clone(&flags.idle))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&flags.waiting), signal as usize))
            .ok();
    }
    flags
});

/// Does some short work, and only then obeys a signal that came meanwhile.
pub(super) fn hold<T>(work: impl FnOnce() -> T) -> T {
    FLAGS.idle.store(false, SeqCst);
    let result = work();
    FLAGS.idle.store(true, SeqCst);
    if let signal @ 1.. = FLAGS.waiting.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
    result
}
