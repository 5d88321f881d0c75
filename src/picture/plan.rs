//! The plan as shapes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::geometry::{Bounds2, Filled};
use crate::machine::{Layer, Role, Sketch};
use crate::scene::{Obstacle, Plan};

/// What is solid.
pub const OBSTACLES: Layer = Layer::new("Obstacles", Role::Obstacle);

/// Draws plans, and triangulates only the obstacles that changed since the last one.
#[derive(Clone, Debug, Default)]
pub struct PlanPicture {
    plan: Option<Arc<Plan>>,
    sketch: Arc<Sketch>,
    /// By the obstacle's address, which `plan` keeps from being reused.
    filled: HashMap<usize, Arc<(Filled, Bounds2)>>,
}

impl PlanPicture {
    /// The floor and the obstacles. The same `Arc` comes back while the plan is the same.
    pub fn of(&mut self, plan: &Arc<Plan>) -> &Arc<Sketch> {
        if !self
            .plan
            .as_ref()
            .is_some_and(|drawn| Arc::ptr_eq(drawn, plan) || (plan.obstacles.is_empty() && drawn == plan))
        {
            let mut sketch = Sketch::default();
            sketch.on(Role::Ground).fan(&plan.bounds.corners());
            sketch.on(Role::Mesh).outline(&plan.bounds.corners());
            let (marks, known) = (sketch.on(OBSTACLES), std::mem::take(&mut self.filled));
            for obstacle in &plan.obstacles {
                let filled = known
                    .get(&address(obstacle))
                    .cloned()
                    .unwrap_or_else(|| Arc::new((Filled::of(&obstacle.shape), obstacle.shape.bounds())));
                marks.fill(&filled.0).outlines(&filled.0.rings);
                self.filled.insert(address(obstacle), filled);
            }
            (self.plan, self.sketch) = (Some(Arc::clone(plan)), Arc::new(sketch));
        }
        &self.sketch
    }

    /// The resolved outline of an obstacle of the latest plan.
    pub fn filled(&self, obstacle: &Arc<Obstacle>) -> Option<&Filled> {
        self.filled.get(&address(obstacle)).map(|known| &known.0)
    }

    /// The bounds of an obstacle of the latest plan.
    pub fn bounds(&self, obstacle: &Arc<Obstacle>) -> Bounds2 {
        self.filled.get(&address(obstacle)).map_or(Bounds2::EMPTY, |known| known.1)
    }
}

fn address(obstacle: &Arc<Obstacle>) -> usize {
    Arc::as_ptr(obstacle).addr()
}
