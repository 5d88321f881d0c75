//! The director's decisions in words.

use super::Traffic;
use crate::machine::{Num, Subject};
use crate::traffic::layers::{DRIVER, HIGHWAY, node};
use crate::traffic::{Decision, Jam};

pub(super) fn driver(id: u32) -> Subject {
    Subject { kind: DRIVER, id }
}

pub(super) fn percent(share: impl Into<f64>) -> String {
    format!("{:.0}%", 100.0 * share.into())
}

impl Traffic {
    /// A decision of the director's as a sentence.
    pub fn tell(&self, decision: Decision) -> String {
        let limit = percent(self.setup.limit);
        match decision {
            Decision::Jammed(jam, load) => {
                format!("The load on {} is {}, over the limit of {limit}.", self.jam_name(jam), percent(load))
            }
            Decision::Cleared(jam, load) => {
                format!("The load on {} is down to {}, so the jam is over.", self.jam_name(jam), percent(load))
            }
            Decision::Diverted(id, jam, [old, new]) => format!(
                "Driver {id} is sent round {}: the secondary route should take {new:.1} s instead of {old:.1} s.",
                self.jam_name(jam)
            ),
            Decision::Door(door, is_closed) => {
                format!(
                    "The way through {} is {}.",
                    self.jam_name(Jam::Choke(door)),
                    ["open", "closed"][usize::from(is_closed)]
                )
            }
            Decision::Rerouted(id, length) => {
                format!("A closed door bars driver {id}, so it takes another route, {} long.", Num(length))
            }
            Decision::Stranded(id) => format!("Driver {id} has no way round a closed door, and gives up."),
            Decision::Posted(id, cover, distance) => {
                format!(
                    "Driver {id} gets {}, the nearest that is hidden and free, {} away.",
                    self.called(cover),
                    Num(distance)
                )
            }
            Decision::Moved(id, cover, distance) => format!(
                "The threat sees the cover of driver {id}, which moves to {}, {} away.",
                self.called(cover),
                Num(distance)
            ),
        }
    }

    /// A decision in a few words, and what it concerns.
    pub(super) fn headline(&self, decision: Decision) -> (String, Subject) {
        let place = |jam| match jam {
            Jam::Highway(id) => Subject { kind: HIGHWAY, id },
            Jam::Choke(site) => node(self.setup.graph.sites()[site as usize].node),
        };
        match decision {
            Decision::Jammed(jam, _) => (format!("{} jams", self.jam_name(jam)), place(jam)),
            Decision::Cleared(jam, _) => (format!("{} clears", self.jam_name(jam)), place(jam)),
            Decision::Door(door, is_closed) => {
                let door = Jam::Choke(door);
                (format!("{} {}", self.jam_name(door), if is_closed { "closes" } else { "opens" }), place(door))
            }
            Decision::Diverted(id, jam, _) => (format!("{id} avoids {}", self.jam_name(jam)), driver(id)),
            Decision::Rerouted(id, _) => (format!("{id} avoids a door"), driver(id)),
            Decision::Stranded(id) => (format!("{id} gives up"), driver(id)),
            Decision::Posted(id, cover, _) | Decision::Moved(id, cover, _) => {
                (format!("{id} gets {}", self.called(cover)), driver(id))
            }
        }
    }

    pub(super) fn jam_name(&self, jam: Jam) -> String {
        match jam {
            Jam::Highway(highway) => format!("highway {highway}"),
            Jam::Choke(site) => self.setup.graph.sites()[site as usize].title(),
        }
    }

    pub(super) fn called(&self, node: u32) -> String {
        let site = self.setup.graph.sites().iter().find(|site| site.node == node);
        site.map_or_else(|| format!("node {node}"), |site| site.title())
    }
}
