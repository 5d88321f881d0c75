//! How much traffic each lane and each highway carries.

use super::{Driver, Lane, Waypoints};

/// The share that a new reading has in a running figure. With two a second, figures follow within about two seconds.
const FRESH: f32 = 0.25;
/// Even the shortest lane counts as holding this many, so that one agent is never a jam.
const LEAST_ROOM: f64 = 3.0;

/// The figures of a lane or a highway.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Meter {
    /// How many drivers were on it at the latest reading.
    pub count: u32,
    /// How many pass along it in a second.
    pub rate: f32,
    /// The count as a share of how many can stand on it, given its length and its width.
    pub load: f32,
}

/// Every meter.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// One for each lane.
    pub lanes: Vec<Meter>,
    /// One for each highway.
    pub highways: Vec<Meter>,
    /// For each lane, how many have left it since the latest reading.
    passed: Vec<u32>,
}

impl Flow {
    pub(super) fn new(graph: &Waypoints) -> Self {
        let (lanes, highways) = (graph.lanes().len(), graph.highways().len());
        Self {
            lanes: vec![Meter::default(); lanes],
            highways: vec![Meter::default(); highways],
            passed: vec![0; lanes],
        }
    }

    pub(super) fn pass(&mut self, lane: u32) {
        self.passed[lane as usize] += 1;
    }

    /// Takes a reading, `seconds` after the last.
    pub(super) fn read<'a>(&mut self, graph: &Waypoints, drivers: impl Iterator<Item = &'a Driver>, seconds: f64) {
        let room = |lane: &Lane| (f64::from(lane.files) * lane.length / graph.floor().gap()).max(LEAST_ROOM) as f32;
        let mut counts = vec![0; self.lanes.len()];
        for lane in drivers.filter_map(|driver| driver.lane) {
            counts[lane as usize] += 1;
        }
        // Figures are cut off near zero, so that a lane that is no longer used goes dark.
        let blend = |old: f32, new: f32| Some(old + FRESH * (new - old)).filter(|figure| *figure > 1e-3).unwrap_or(0.0);
        for (index, count) in counts.into_iter().enumerate() {
            let (old, passed) = (self.lanes[index], std::mem::take(&mut self.passed[index]));
            self.lanes[index] = Meter {
                count,
                rate: blend(old.rate, passed as f32 / seconds as f32),
                load: blend(old.load, count as f32 / room(&graph.lanes()[index])),
            };
        }
        for (whole, highway) in self.highways.iter_mut().zip(graph.highways()) {
            let rooms: f32 = highway.lanes.iter().map(|lane| room(graph.lane(*lane))).sum();
            *whole = Meter::default();
            for (lane, meter) in highway.lanes.iter().map(|lane| (graph.lane(*lane), self.lanes[*lane as usize])) {
                let share = (lane.length / highway.length) as f32;
                whole.count += meter.count;
                whole.rate += meter.rate * share;
                whole.load += meter.load * room(lane) / rooms;
            }
        }
    }

    /// The load of the fullest lane that leads to a node.
    pub fn load_before(&self, node: u32, graph: &Waypoints) -> f32 {
        graph.entering(node).map(|lane| self.lanes[lane as usize].load).fold(0.0, f32::max)
    }
}
