//! The limits of the Traffic lab's section.

use super::{PlaceSettings, TrafficSettings};
use crate::machine::Num;
use crate::scene::check::{self, Checked, Within};
use crate::scene::{Obstacle, Plan};
use crate::traffic::{Kind, RouteTable, Traffic};

const MAX_NODES: usize = 200_000;
const MAX_PLACES: usize = 2000;
const MAX_ZONES: usize = 500;
const MAX_SECONDARY: f64 = 8.0;
/// The most of one spawn's agents.
const MAX_COUNT: f64 = 100_000.0;
/// The level is at most this many times as long as the spacing or the range of generated nodes.
const FINEST: f64 = 250.0;

impl TrafficSettings {
    pub(super) fn validate(&self, plan: &Plan) -> Checked {
        let least = if self.nodes.is_none() { plan.bounds.extent() / FINEST } else { 0.0 };
        let coarse = |length: Option<f64>| {
            let too_fine = || format!("must be at least {}, a {FINEST}th of the level", Num(least));
            check::positive(length).and(check::that(length.is_none_or(|length| length >= least), too_fine))
        };
        check::size(self.radius).within("radius")?;
        check::points(self.from).within("from")?;
        check::points(self.to).within("to")?;
        check::range(self.secondary.map(f64::from), 0.0..=MAX_SECONDARY).within("secondary")?;
        check::positive(self.loop_length).within("loop_length")?;
        coarse(self.spacing).within("spacing")?;
        coarse(self.range).within("range")?;
        check::size(self.width).within("width")?;
        check::range(self.detour, 0.0..=2.0).within("detour")?;
        check::range(self.table_limit.map(f64::from), 0.0..=RouteTable::MAX_NODES as f64).within("table_limit")?;
        check::positive(self.speed).within("speed")?;
        check::range(self.limit, 0.05..=1.0).within("limit")?;
        check::points(self.threat).within("threat")?;
        check::count(self.places.len(), MAX_PLACES, "places").within("places")?;
        check::each(&self.places, PlaceSettings::validate).within("places")?;
        check::count(self.zones.len(), MAX_ZONES, "zones").within("zones")?;
        check::each(&self.zones, |zone| Obstacle::new(zone.shape.clone()).validate()).within("zones")?;
        let nodes = self.nodes.as_deref().unwrap_or_default();
        check::count(nodes.len(), MAX_NODES, "nodes").and(check::each(nodes, |at| check::points([*at]))).within("nodes")
    }
}

impl PlaceSettings {
    fn validate(&self) -> Checked {
        let fields = [
            ("rate", self.rate.is_some(), Kind::Spawn),
            ("count", self.count.is_some(), Kind::Spawn),
            ("to", self.to.is_some(), Kind::Spawn),
            ("patrol", self.patrol.is_some(), Kind::Spawn),
            ("closed", self.closed.is_some(), Kind::Door),
            ("every", self.every.is_some(), Kind::Door),
        ];
        for (field, is_set, kind) in fields {
            check::that(!is_set || self.kind == kind, || format!("only a {kind} has this")).within(field)?;
        }
        check::points([self.at]).within("at")?;
        check::range(self.rate, 0.0..=Traffic::TICK.recip()).within("rate")?;
        check::range(self.count.map(f64::from), 0.0..=MAX_COUNT).within("count")?;
        let both = || "a spawn has either `to` or `patrol`".into();
        check::positive(self.patrol)
            .and(check::that(self.patrol.is_none() || self.to.is_none(), both))
            .within("patrol")?;
        check::range(self.every, 0.5..=3600.0).within("every")
    }
}
