//! Falloff curves: how much is left of a value at some share of its radius.

use serde::{Deserialize, Serialize};

/// A falloff from the centre (0) to the radius (1). Its values lie between 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    /// Full strength right up to the radius.
    Constant,
    /// `1 - t`.
    #[default]
    Linear,
    /// `1 - t` to this power, as `1 - tᵖ`: the higher the power, the longer it stays strong.
    Polynomial(f64),
    /// An S of this steepness, which drops half way out.
    Logistic(f64),
    /// Nothing within this share of the radius, then a hump: artillery, which is harmless up close.
    Ring(f64),
}

impl Curve {
    /// One of each kind, with a usual parameter.
    pub const ALL: [Self; 5] =
        [Self::Constant, Self::Linear, Self::Polynomial(2.0), Self::Logistic(10.0), Self::Ring(0.4)];

    /// The value at a share `t` of the radius. From the radius on it is 0.
    pub fn at(self, t: f64) -> f64 {
        let value = match self {
            _ if t >= 1.0 => 0.0,
            Self::Constant => 1.0,
            Self::Linear => 1.0 - t,
            Self::Polynomial(power) => 1.0 - t.powf(power),
            // The logistic function as a tanh, stretched to end on exactly 1 and 0.
            Self::Logistic(steepness) => 0.5 - 0.5 * (steepness * (t - 0.5) / 2.0).tanh() / (steepness / 4.0).tanh(),
            Self::Ring(harmless) => 4.0 * (t - harmless) * (1.0 - t) / (1.0 - harmless).powi(2),
        };
        if value > 0.0 { value.min(1.0) } else { 0.0 }
    }

    /// What it is called, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Linear => "linear",
            Self::Polynomial(_) => "polynomial",
            Self::Logistic(_) => "logistic",
            Self::Ring(_) => "ring",
        }
    }

    /// Points to plot, for a curve of this radius and strength.
    pub fn plot(self, radius: f64, strength: f64) -> Vec<[f64; 2]> {
        (0..=100).map(|step| f64::from(step) / 100.0).map(|t| [t * radius, self.at(t) * strength]).collect()
    }

    /// What is wrong with its parameter.
    pub fn fault(self) -> Option<String> {
        let (name, value, range) = match self {
            Self::Constant | Self::Linear => return None,
            Self::Polynomial(power) => ("power", power, 0.01..=100.0),
            Self::Logistic(steepness) => ("steepness", steepness, 0.01..=100.0),
            Self::Ring(harmless) => ("harmless share", harmless, 0.0..=0.99),
        };
        (!range.contains(&value)).then(|| format!("the {name} must be from {} to {}", range.start(), range.end()))
    }
}
