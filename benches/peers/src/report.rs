//! Timing, and the table.

use std::hint::black_box;

use cpu_time::ProcessTime;

/// The CPU time of one run, in seconds, with its result.
pub fn once<T>(job: impl FnOnce() -> T) -> (f64, T) {
    let began = ProcessTime::now();
    let result = black_box(job());
    (began.elapsed().as_secs_f64(), result)
}

/// The least CPU time of three runs, in seconds, with the last run's result.
pub fn time<T>(mut job: impl FnMut() -> T) -> (f64, T) {
    let earlier = once(&mut job).0.min(once(&mut job).0);
    let (last, result) = once(job);
    (earlier.min(last), result)
}

/// Prints rows as they are measured.
pub struct Report {
    /// The ratios since the last summary.
    ratios: Vec<f64>,
}

impl Report {
    pub fn begin() -> Self {
        println!("| Job | Input | navlab | Peer | Ratio | Target |\n|---|---|--:|--:|--:|--:|");
        Self { ratios: Vec::new() }
    }

    /// One input, timed on both sides.
    pub fn versus(&mut self, job: &str, input: &str, ours: f64, peer: f64) {
        self.ratios.push(peer / ours);
        let digits = if peer < ours { 2 } else { 1 };
        println!("| {job} | {input} | {} | {} | {:.digits$}x | |", duration(ours), duration(peer), peer / ours);
    }

    /// The geometric mean of the rows since the last summary, beside its target.
    pub fn summary(&mut self, job: &str, target: f64) {
        let ratios = std::mem::take(&mut self.ratios);
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("| **{job}** | geometric mean | | | **{mean:.1}x** | {target}x |");
    }

    /// A figure that has no peer, such as a tick's time or a volume's memory.
    pub fn alone(&mut self, job: &str, input: &str, figure: &str, target: &str) {
        println!("| {job} | {input} | {figure} | | | {target} |");
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        _ if seconds < 1e-6 => format!("{:.0} ns", seconds * 1e9),
        _ if seconds < 1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
