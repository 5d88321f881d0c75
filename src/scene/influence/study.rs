//! The Influence lab without a window.

use std::sync::Arc;

use crate::influence::{Battle, Painting};
use crate::machine::{Count, Machine, Progress, Timeline};
use crate::scene::check::Checked;
use crate::scene::{LabError, Level, Overrides, Scene, Simulation, Study, Tracked};

pub(in crate::scene) struct InfluenceStudy;

impl Study for InfluenceStudy {
    fn validate(&self, scene: &Scene) -> Checked {
        scene.influence.validate(&scene.plan())
    }

    fn configure(&self, scene: &mut Scene, overrides: &mut Overrides) -> Result<(), LabError> {
        let own = &mut scene.influence;
        own.cell = overrides.cell.take().or(own.cell);
        own.radius = overrides.radius.take().or(own.radius);
        Ok(())
    }

    fn summary(&self, scene: &Scene) -> Option<String> {
        let own = &scene.influence;
        let counts = [
            (own.units.as_ref().map_or(0, Vec::len), "unit"),
            (own.recipes.len(), "recipe"),
            (own.paint.len(), "stroke"),
        ];
        let listed =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| Count(count, noun).to_string());
        listed.reduce(|all, next| format!("{all}, {next}"))
    }

    fn timeline(&self, level: &Level, progress: &Progress) -> Result<Timeline, LabError> {
        let ground = level.scene.influence_ground()?;
        match level.scene.influence_stamping(&ground) {
            Some(stamping) => Timeline::record(stamping, progress).ok_or(LabError::Cancelled),
            None => {
                let setup = level.scene.influence_setup(ground, &Painting::default());
                Ok(Timeline::simulate(Battle::new(Arc::new(setup)), Battle::TICK))
            }
        }
    }

    fn simulation(&self, level: &Level) -> Result<Box<dyn Simulation>, LabError> {
        let setup = level.scene.influence_setup(level.scene.influence_ground()?, &Painting::default());
        Ok(Box::new(Battle::new(Arc::new(setup))))
    }
}

impl Simulation for Battle {
    fn tick_seconds(&self) -> f64 {
        Self::TICK
    }

    fn tick(&mut self) {
        self.step(&mut ());
    }

    fn agents(&self) -> Vec<Tracked> {
        let units = (0..).zip(self.units()).zip(&self.setup().units);
        units
            .map(|((id, unit), orders)| Tracked {
                id,
                role: orders.duty.name(),
                at: unit.body.position.extend(0.0).into(),
            })
            .collect()
    }

    fn summary(&self) -> String {
        let (units, catches, [enemies, allies]) =
            (Count(self.units().len(), "unit"), Count(self.catches() as usize, "catch"), self.hits());
        if self.setup().units.iter().any(|orders| orders.weapon.is_some()) {
            format!("{units}, {catches}, enemies hit {enemies}, allies hit {allies}")
        } else {
            format!("{units}, {catches}")
        }
    }
}
