//! The disc that walks the path.

use std::sync::Arc;

use glam::DVec2;

use crate::machine::Marks;
use crate::navmesh::{NavMesh, Pathfinder};
use crate::steering::{Body, Follower, Limits};

const TICK: f64 = 1.0 / 120.0;
/// It crosses the level in this many seconds.
const CROSSING_TIME: f64 = 5.0;

pub struct Walker {
    mesh: Arc<NavMesh>,
    body: Body<DVec2>,
    follower: Follower<DVec2>,
    limits: Limits,
    owed: f64,
}

impl Walker {
    /// Sets off along a finished query's path. If it takes over from a walker, it keeps that one's motion.
    pub fn along(finder: &Pathfinder, earlier: Option<&Self>) -> Option<Self> {
        let (mesh, points) = (Arc::clone(finder.mesh()), finder.path().points);
        let resting = Body::at(*points.first()?).facing(*points.get(1)?);
        let limits = Limits::for_speed(mesh.bounds().extent() / CROSSING_TIME);
        let body = earlier.map_or(resting, |walker| Body { position: resting.position, ..walker.body });
        Some(Self { follower: Follower::new(points, limits.look_ahead()), mesh, body, limits, owed: 0.0 })
    }

    pub fn position(&self) -> DVec2 {
        self.body.position
    }

    /// Returns whether it is still on its way.
    pub fn walk(&mut self, seconds: f64) -> bool {
        self.owed += seconds.min(0.1);
        while self.owed >= TICK {
            self.follower.drive(&mut self.body, &self.limits, TICK, self.mesh.as_ref());
            self.owed -= TICK;
        }
        !self.follower.has_arrived(&self.body) && !self.follower.is_lost()
    }

    pub fn draw(&self, marks: &mut Marks, radius: f64) {
        marks.disc(self.body.position, radius).dart(self.body.position, self.body.heading, 1.2 * radius);
    }
}
