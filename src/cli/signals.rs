//! Ctrl-C, and the signals with which `timeout` and job schedulers end a run.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::{consts, flag};

use crate::engine::Limits;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [consts::SIGINT, consts::SIGTERM];

/// As in a shell, a run that a signal ended exits with this plus the signal's number.
const SIGNAL_EXITS: usize = 128;
/// After a signal, a run that is stuck waiting for input ends anyway once this has passed.
const GRACE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub(super) struct Signals {
    raised: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
}

impl Signals {
    /// Takes over each signal that is not ignored, as `nohup` and a script's background jobs ignore some.
    pub fn catch() -> Signals {
        let signals = Signals::default();
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            // Without a handler, the signal still ends the run.
            let _ = flag::register_usize(signal, Arc::clone(&signals.number), signal as usize);
            let _ = flag::register(signal, Arc::clone(&signals.raised));
        }
        let watched = signals.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(BETWEEN_LOOKS);
                if let Some(code) = watched.exit_code() {
                    std::thread::sleep(GRACE);
                    std::process::exit(code.into());
                }
            }
        });
        signals
    }

    /// Limits that are reached once a signal comes.
    pub fn limits(&self) -> Limits {
        Limits::default().flag(Arc::clone(&self.raised))
    }

    /// `None` until a signal comes.
    pub fn exit_code(&self) -> Option<u8> {
        match self.number.load(Ordering::Relaxed) {
            0 => None,
            number => Some((SIGNAL_EXITS + number) as u8),
        }
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "there is no safe way to ask for a signal's action")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
