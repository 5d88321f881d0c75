//! Progress on standard error.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::machine::Progress;

/// A bar on standard error, which shows only on a terminal and only if the work takes a while.
pub fn progress_bar(length: u64) -> indicatif::ProgressBar {
    indicatif::ProgressBar::new(length).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Does work of unknown length, and once it has taken a while shows on a terminal what it is doing.
pub fn watched<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, done)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
            while done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(progress.doing());
                spinner.tick();
            }
        });
        let _working = working;
        work(progress)
    })
}
