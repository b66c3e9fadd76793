//! Ticks from another thread, where the system has no timer for one thread's processor time.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// It goes by the clock, so it must be long enough for a busy machine.
const PERIOD: Duration = Duration::from_secs(4);

/// No tick starts or runs once it has been dropped.
pub struct Ticker {
    is_wanted: Arc<Mutex<bool>>,
    _wakes: Sender<()>,
}

impl Ticker {
    pub fn start(tick: impl Fn() + Send + 'static) -> Ticker {
        let (sender, receiver) = channel();
        let is_wanted = Arc::new(Mutex::new(true));
        let ticker = Ticker { is_wanted: is_wanted.clone(), _wakes: sender };
        std::thread::spawn(move || {
            while receiver.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                let is_wanted = is_wanted.lock().unwrap();
                if *is_wanted {
                    tick();
                }
            }
        });
        ticker
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        *self.is_wanted.lock().unwrap() = false;
    }
}
