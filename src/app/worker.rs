//! Work off the drawing thread, where the newest request wins.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::machine::Progress;

/// A job that is this young may finish though a newer one waits, so that a drag shows results on its way.
const PATIENCE: Duration = Duration::from_millis(400);
/// A frame waits this long for a new job, so that a quick one shows in the very frame that asked for it.
const GRACE: Duration = Duration::from_millis(6);
/// Quicker jobs are not worth a mention.
const NOTICEABLE: Duration = Duration::from_millis(150);

type Job<T> = Box<dyn FnOnce(&Progress) -> T + Send>;

struct Running<T> {
    result: Receiver<T>,
    progress: Progress,
    began: Instant,
}

/// Runs one job at a time on another thread.
pub struct Worker<T> {
    running: Option<Running<T>>,
    waiting: Option<Job<T>>,
    /// How long the latest finished job took.
    pub took: Duration,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { running: None, waiting: None, took: Duration::ZERO }
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Asks for a job, in place of any that is still waiting.
    pub fn submit(&mut self, job: impl FnOnce(&Progress) -> T + Send + 'static) {
        self.waiting = Some(Box::new(job));
    }

    /// Call this every frame. It returns each job's result once, unless the job was cancelled.
    pub fn poll(&mut self) -> Option<T> {
        if self.waiting.is_some()
            && self.running.as_ref().is_some_and(|running| running.began.elapsed() > PATIENCE)
            && let Some(running) = &self.running
        {
            running.progress.cancel();
        }
        if let Some(job) = self.waiting.take_if(|_| self.running.is_none()) {
            let ((sender, result), progress) = (mpsc::channel(), Progress::default());
            self.running = Some(Running { result, progress: progress.clone(), began: Instant::now() });
            std::thread::spawn(move || sender.send(job(&progress)));
        }
        let running = self.running.as_ref()?;
        let result = match running.result.recv_timeout(GRACE.saturating_sub(running.began.elapsed())) {
            Err(RecvTimeoutError::Timeout) => return None,
            result => result.ok().filter(|_| !running.progress.is_cancelled()),
        };
        (self.took, self.running) = (running.began.elapsed(), None);
        result
    }
}

impl<T> Worker<T> {
    /// Drops whatever is running or waiting.
    pub fn cancel(&mut self) {
        self.waiting = None;
        self.running.take().inspect(|running| running.progress.cancel());
    }

    /// How far the job has come, from 0 to 1, if it says.
    pub fn share(&self) -> Option<f32> {
        self.running.as_ref()?.progress.share()
    }

    /// `None` when idle. Otherwise what the job is doing, which is empty until it has taken a while.
    pub fn doing(&self) -> Option<String> {
        let noticed = self.running.as_ref().filter(|running| running.began.elapsed() > NOTICEABLE);
        let doing = noticed.map(|running| {
            Some(running.progress.doing()).filter(|doing| !doing.is_empty()).unwrap_or("Working".into())
        });
        (self.running.is_some() || self.waiting.is_some()).then(|| doing.unwrap_or_default())
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
