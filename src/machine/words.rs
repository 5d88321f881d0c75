//! Numbers as they read in a sentence.

use std::fmt;

use glam::{DVec2, DVec3};

/// A quantity with enough decimals to follow, in metres or in pixels: `18.2`, `1.25`, `0.042`.
#[derive(Clone, Copy, Debug)]
pub struct Num(pub f64);

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            size if size.is_infinite() => f.write_str("∞"),
            size if size < 5e-5 => f.write_str("0"),
            size if size < 0.01 => write!(f, "{:.4}", self.0),
            size if size < 0.1 => write!(f, "{:.3}", self.0),
            size if size < 10.0 => write!(f, "{:.2}", self.0),
            _ => write!(f, "{:.1}", self.0),
        }
    }
}

/// A point: `(12.0, 31.2)`.
#[derive(Clone, Copy, Debug)]
pub struct At<V>(pub V);

impl fmt::Display for At<DVec2> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", Num(self.0.x), Num(self.0.y))
    }
}

impl fmt::Display for At<DVec3> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", Num(self.0.x), Num(self.0.y), Num(self.0.z))
    }
}

/// A number of things, given their singular: `1 edge`, `3 edges`, `2 queries`, `4 leaves`.
#[derive(Clone, Copy, Debug)]
pub struct Count<'a>(pub usize, pub &'a str);

impl fmt::Display for Count<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ENDINGS: [(&str, &str); 5] =
            [("ry", "ries"), ("eaf", "eaves"), ("x", "xes"), ("sh", "shes"), ("ch", "ches")];
        let Self(count, noun) = *self;
        match ENDINGS.iter().find_map(|(one, many)| Some((noun.strip_suffix(one)?, many))) {
            _ if count == 1 => write!(f, "1 {noun}"),
            Some((stem, ending)) => write!(f, "{count} {stem}{ending}"),
            None => write!(f, "{count} {noun}s"),
        }
    }
}
