//! The line between long work on one thread and whoever waits for it on another.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Says what a job is doing, and lets it be cancelled. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    doing: Mutex<(String, Option<f32>)>,
}

impl Progress {
    /// Asks the job to stop.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether the job should stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// Says what the job is doing now.
    pub fn report(&self, doing: impl Into<String>) {
        *self.0.doing.lock().unwrap_or_else(PoisonError::into_inner) = (doing.into(), None);
    }

    /// Says how many of some things the job has done.
    pub fn count(&self, things: &str, done: usize, total: usize) {
        *self.0.doing.lock().unwrap_or_else(PoisonError::into_inner) =
            (format!("{things}: {done} of {total}"), Some(done as f32 / total.max(1) as f32));
    }

    /// How far the job has come, from 0 to 1, if it has said.
    pub fn share(&self) -> Option<f32> {
        self.0.doing.lock().unwrap_or_else(PoisonError::into_inner).1
    }

    /// What the job last reported.
    pub fn doing(&self) -> String {
        self.0.doing.lock().unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
