//! Many queries on every core.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// A thread takes this many queries at a time: few enough to share the work evenly, and enough to hide the lock.
const SHARE: usize = 16;

/// Searchers for as many threads as there are, each keeping its scratch memory from one batch to the next.
pub struct Pool<S, F> {
    idle: Mutex<Vec<S>>,
    make: F,
}

impl<S: Send, F: Fn() -> S + Sync> Pool<S, F> {
    /// A pool that calls `make` whenever a thread finds no idle searcher.
    pub fn new(make: F) -> Self {
        Self { idle: Mutex::default(), make }
    }

    /// The answers, in the order of the queries.
    pub fn answer<Q: Sync, A: Send>(&self, queries: &[Q], answer: impl Fn(&mut S, &Q) -> A + Sync) -> Vec<A> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let share = |queries: &[Q]| {
            let spare = idle().pop();
            let mut searcher = spare.unwrap_or_else(&self.make);
            let answers: Vec<A> = queries.iter().map(|query| answer(&mut searcher, query)).collect();
            idle().push(searcher);
            answers
        };
        queries.par_chunks(SHARE).flat_map_iter(share).collect()
    }
}
